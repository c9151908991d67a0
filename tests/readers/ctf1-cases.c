#include "readers/ctf-cases.h"

#define TYPES                                                                                      \
  "typealias integer { size = 8; } := u8; typealias integer { size = 16; } := u16;"                \
  "typealias integer { size = 32; } := u32; typealias integer { size = 64; } := u64;"              \
  "typealias integer { size = 8; encoding = UTF8; } := char;"
#define LITTLE TYPES "trace { byte_order = le; };"
#define BIG TYPES "trace { byte_order = be; };"
#define EVENT(fields) "event { name = e; fields := struct { " fields " }; };"
#define BITS "integer { size = 3; } a; integer { size = 13; } b;"
#define NINE_BYTES "integer { size = 4; } a; integer { size = 64; align = 1; base = x; } b; u8 c;"
#define FLOATS                                                                                     \
  "floating_point { exp_dig = 8; mant_dig = 24; } f;"                                              \
  "floating_point { exp_dig = 11; mant_dig = 53; } d;"
#define COMPACT_HEADER                                                                             \
  "stream { event.header := struct {"                                                              \
  "  enum : integer { size = 5; } { compact = 0 ... 30, extended = 31 } id;"                       \
  "  variant <id> {"                                                                               \
  "    struct { integer { size = 27; } timestamp; } compact;"                                      \
  "    struct { u32 id; u64 timestamp; } extended;"                                                \
  "  } v; } align(8); };"                                                                          \
  "event { name = a; id = 1; }; event { name = b; id = 70000; };"

/* clang-format off */
const TlCtfCase tl_ctf1_cases[] = {
  { "bit-fields-little", LITTLE EVENT (BITS), "b53c", "0 e a=5, b=1942\n" },
  { "bit-fields-big", BIG EVENT (BITS), "b53c", "0 e a=5, b=5436\n" },
  { "bit-fields-as-in-c", LITTLE EVENT ("u8 a:3; u16 b:13;"), "b53c", "0 e a=5, b=1942\n" },
  { "nine-bytes-little", LITTLE EVENT (NINE_BYTES), "1032547698badcfe01 07",
    "0 e a=0, b=0x1fedcba987654321, c=7\n" },
  { "nine-bytes-big", BIG EVENT (NINE_BYTES), "0123456789abcdef10 07",
    "0 e a=0, b=0x123456789abcdef1, c=7\n" },
  { "byte-order-of-a-field",
    LITTLE EVENT ("u16 a; integer { size = 16; byte_order = network; } b;"),
    "0102 0102", "0 e a=513, b=258\n" },
  { "signed",
    LITTLE EVENT ("integer { size = 24; signed = true; } a; integer { size = 8; signed = 1; } b;"),
    "feffff 7f", "0 e a=-2, b=127\n" },
  { "floats-little", LITTLE EVENT (FLOATS), "0000c03f 00000000000002c0", "0 e f=1.5, d=-2.25\n" },
  { "floats-big", BIG EVENT (FLOATS), "7f800000 3fb999999999999a", "0 e f=inf, d=0.1\n" },
  { "alignment",
    LITTLE EVENT ("u8 a; integer { size = 8; align = 32; } b[0]; u8 c; struct { u8 d; } align(16) s;"),
    "01 ffffff 02 ff 03", "0 e a=1, b=[], c=2, s={d=3}\n" },
  { "text", LITTLE EVENT ("char a[4]; char b[2]; u8 n; char c[n]; string s;"),
    "'ab' 00 'x' 'cd' 03 'efg' 'hi' 00", "0 e a=\"ab\", b=\"cd\", n=3, c=\"efg\", s=\"hi\"\n" },
  { "sequences", LITTLE EVENT ("u8 _n; struct { u8 m; u16 v[m]; } _s[_n]; u8 grid[2][_n];"),
    "02 01 0500 00 01020304  00",
    "0 e n=2, s=[{m=1, v=[5]}, {m=0, v=[]}], grid=[[1, 2], [3, 4]]\n1 e n=0, s=[], grid=[[], []]\n" },
  { "lengths-from-other-scopes",
    LITTLE "env { size = 2; };"
    "stream { packet.context := struct { u8 p; }; event.header := struct { u8 h; };"
    "         event.context := struct { u8 c; }; };"
    EVENT ("u8 a[stream.packet.context.p]; u8 b[stream.event.header.h]; u8 d[c]; u8 f[env.size];"),
    "01 02 00 0a 0b0c 0d0e", "0 e a=[10], b=[11, 12], d=[], f=[13, 14] {p=1, c=0}\n" },
  { "variants",
    LITTLE EVENT ("enum : u8 { none, number = 5 ... 7, \"text\", } tag;"
                  "variant <tag> { struct {} none; u16 _number; string text; } v;"),
    "06 0100  08 'a' 00  00",
    "0 e tag=6 (number), v=1\n1 e tag=8 (text), v=\"a\"\n2 e tag=0 (none), v={}\n" },
  { "named-types",
    LITTLE "typealias u8 := int; typealias u16 := unsigned long; typealias u8 := void *;"
    "typedef u8 pair[2]; enum side { left, right }; variant either { u8 left; pair right; };"
    "struct point { u8 x, y; }; /* A comment. */ // Another.\n"
    EVENT ("enum side s; variant either <s> v; struct point p; const unsigned long l; void *q;"),
    "01 0203 0405 0600 07", "0 e s=1 (right), v=[2, 3], p={x=4, y=5}, l=6, q=7\n" },
  { "escapes",
    LITTLE "event { name = \"a\\x42\\103\\\"\"; fields := struct { u8 __x; }; };",
    "01", "0 aBC\" _x=1\n" },
  { "contexts",
    LITTLE "stream { event.context := struct { string s; u16 _vtid; char _name[2]; }; };"
    "event { name = e; context := struct { u8 own; }; fields := struct { u8 a; }; };",
    "'x' 00 0201 'ab' 03 04", "0 e a=4 {s=\"x\", vtid=258, name=\"ab\", own=3}\n" },
  { "compact-header-little", LITTLE COMPACT_HEADER,
    "e1ffffff 21000000 1f 70110100 0000000001000000 41000000",
    "134217727 a\n134217729 a\n4294967296 b\n4294967298 a\n" },
  { "compact-header-big", BIG COMPACT_HEADER,
    "0fffffff 08000001 f8 00011170 0000000100000000 08000002",
    "134217727 a\n134217729 a\n4294967296 b\n4294967298 a\n" },
  { "slow-clock",
    LITTLE "clock { name = c; freq = 3; offset_s = 10; offset = -1; };"
    "stream { event.header := struct { integer { size = 8; map = clock.c.value; } t; }; };"
    "event { name = e; };",
    "00 01 05", "9666666666 e\n10000000000 e\n11333333333 e\n" },
  { "narrow-packet-times",
    LITTLE "stream { packet.context := struct { u8 timestamp_begin; u8 packet_size; };"
    "                event.header := struct { u8 timestamp; }; }; event { name = e; };",
    "f0 20 f1 02  10 18 11", "241 e\n258 e\n273 e\n" },
  { "cpu-of-a-sample",
    LITTLE "stream { packet.context := struct { u8 cpu_id; }; };"
    "event { name = e; fields := struct { u8 perf_cpu; }; };",
    "00 03 05", "0 cpu3 e perf_cpu=3\n1 cpu5 e perf_cpu=5\n" },
  { "bits-that-fill-the-last-byte", LITTLE EVENT ("integer { size = 3; } a;"), "11",
    "0 e a=1\n1 e a=2\n" },
  { "firmware-without-packets",
    LITTLE "typealias enum : u32 { take = 1 } := call;"
    "stream { event.header := struct { u32 timestamp; u8 id; }; };"
    "event { name = mutex; id = 0x2B; fields := struct { call c; char name[4]; }; };",
    "ffffffff 2b 01000000 'io' 0000  01000000 2b 02000000 'main'",
    "4294967295 mutex c=1 (take), name=\"io\"\n4294967297 mutex c=2, name=\"main\"\n" },
  { "padding-after-the-last-event",
    LITTLE "stream { packet.context := struct { u32 cpu_id; char name[4]; };"
    "  event.header := struct { integer { size = 48; align = 1; } timestamp; u16 id; } align(64); };"
    EVENT ("u8 a;"),
    "02000000 'rx' 0000  050000000000 0000 07 00000000000000", "5 cpu2 e a=7 {name=\"rx\"}\n" },
  { NULL },
};
/* clang-format on */
