#include "readers/ctf-cases.h"

#define FIXED(class, length, more)                                                                 \
  "{'type':'fixed-length-" class "','length':" #length ",'byte-order':'little-endian'" more "}"
#define ROLE(length, role) FIXED ("unsigned-integer", length, ",'roles':['" role "']")
#define MEMBER(name, class) "{'name':'" name "','field-class':" class "}"
#define STRUCT(members) "{'type':'structure','member-classes':[" members "]}"
#define SEQUENCE(location)                                                                         \
  "{'type':'dynamic-length-array','element-field-class':'u8','length-field-location':" location "}"

/* clang-format off */
#define PREAMBLE                                                                                   \
  "|{'type':'preamble','version':2}"                                                               \
  "|{'type':'field-class-alias','name':'u8','field-class':"                                        \
      FIXED ("unsigned-integer", 8, ",'alignment':8") "}"
#define EVENT(members)                                                                             \
  "|{'type':'data-stream-class'}"                                                                  \
  "|{'type':'event-record-class','name':'e','payload-field-class':" STRUCT (members) "}"

const TlCtfCase tl_ctf2_cases[] = {
  { "bits",
    PREAMBLE EVENT (
      MEMBER ("_yes", FIXED ("boolean", 3, "")) ","
      MEMBER ("array", FIXED ("bit-array", 5, "")) ","
      MEMBER ("map", FIXED ("bit-map", 8, ",'flags':{'A':[[0,0]],'B':[[1,2]],'C':[[7,7]]}")) ","
      MEMBER ("reversed", FIXED ("unsigned-integer", 8, ",'bit-order':'last-to-first'"))),
    "fa 84 01", "0 e _yes=true, array=0x1f, map=0x84 (B | C), reversed=128\n" },
  { "mappings",
    PREAMBLE EVENT (
      MEMBER ("s", FIXED ("signed-integer", 8, ",'mappings':{'small':[[-2,2]]}")) ","
      MEMBER ("u", FIXED ("unsigned-integer", 64, ",'preferred-display-base':16,"
                          "'mappings':{'max':[[18446744073709551615,18446744073709551615]]}"))),
    "ff ffffffffffffffff", "0 e s=-1 (small), u=0xffffffffffffffff (max)\n" },
  { "variable-length-integers",
    PREAMBLE EVENT (
      MEMBER ("u", "{'type':'variable-length-unsigned-integer'}") ","
      MEMBER ("s", "{'type':'variable-length-signed-integer'}")),
    "e58e26 c0bb78  ffffffffffffffffff01 3f",
    "0 e u=624485, s=-123456\n1 e u=18446744073709551615, s=63\n" },
  { "floats",
    PREAMBLE EVENT (
      MEMBER ("h", FIXED ("floating-point-number", 16, "")) ","
      MEMBER ("f", FIXED ("floating-point-number", 32, "")) ","
      MEMBER ("d", FIXED ("floating-point-number", 64, "")) ","
      MEMBER ("q", FIXED ("floating-point-number", 128, ""))),
    "003e 0000c03f 000000000000f83f 0000000000000000 000000000080ffbf",
    "0 e h=1.5, f=1.5, d=1.5, q=-1.5\n" },
  { "strings",
    PREAMBLE EVENT (
      MEMBER ("a", "{'type':'null-terminated-string','encoding':'utf-16le'}") ","
      MEMBER ("b", "{'type':'static-length-string','length':8,'encoding':'utf-32be'}") ","
      MEMBER ("n", "'u8'") ","
      MEMBER ("c", "{'type':'dynamic-length-string','length-field-location':{'path':['n']}}")),
    "4100 34d81edd 0000  000000e9 00000000  02 'hi'", "0 e a=\"A𝄞\", b=\"é\", n=2, c=\"hi\"\n" },
  { "blobs",
    PREAMBLE EVENT (
      MEMBER ("a", "{'type':'static-length-blob','length':2}") ","
      MEMBER ("n", "'u8'") ","
      MEMBER ("b", "{'type':'dynamic-length-blob','length-field-location':{'path':['n']}}")),
    "00ff 01 ab", "0 e a=<00ff>, n=1, b=<ab>\n" },
  { "arrays",
    PREAMBLE EVENT (
      MEMBER ("n", "'u8'") ","
      MEMBER ("a", "{'type':'static-length-array','length':2,'minimum-alignment':16,"
                   "'element-field-class':" SEQUENCE ("{'path':['n']}") "}")),
    "01 ff 02 03", "0 e n=1, a=[[2], [3]]\n" },
  { "optionals",
    PREAMBLE EVENT (
      MEMBER ("has", FIXED ("boolean", 8, "")) ","
      MEMBER ("a", "{'type':'optional','field-class':'u8',"
                   "'selector-field-location':{'path':['has']}}") ","
      MEMBER ("n", "'u8'") ","
      MEMBER ("b", "{'type':'optional','field-class':'u8','selector-field-ranges':[[0,1]],"
                   "'selector-field-location':{'path':['n']}}")),
    "02 07 05  00 00 08", "0 e has=true, a=7, n=5, b=none\n1 e has=false, a=none, n=0, b=8\n" },
  { "length-inside-a-variant",
    PREAMBLE EVENT (
      MEMBER ("tag", "'u8'") ","
      MEMBER ("v", "{'type':'variant','selector-field-location':{'path':['tag']},'options':["
                   "{'selector-field-ranges':[[0,0],[9,9]],'field-class':"
                     STRUCT (MEMBER ("n", "'u8'")) "},"
                   "{'selector-field-ranges':[[1,1]],'field-class':"
                     STRUCT (MEMBER ("x", "'u8'") "," MEMBER ("n", "'u8'")) "}]}") ","
      MEMBER ("a", SEQUENCE ("{'origin':'event-record-payload','path':['v','n']}"))),
    "09 01 05  01 07 02 0506", "0 e tag=9, v={n=1}, a=[5]\n1 e tag=1, v={x=7, n=2}, a=[5, 6]\n" },
  { "alias-resolved-at-each-use",
    PREAMBLE "|{'type':'field-class-alias','name':'box','field-class':"
      STRUCT (MEMBER ("a", SEQUENCE ("{'path':[null,'n']}"))) "}"
    EVENT (
      MEMBER ("n", "'u8'") "," MEMBER ("outer", "'box'") ","
      MEMBER ("s", STRUCT (MEMBER ("n", "'u8'") "," MEMBER ("inner", "'box'")))),
    "01 07 02 0809", "0 e n=1, outer={a=[7]}, s={n=2, inner={a=[8, 9]}}\n" },
  { "roles",
    PREAMBLE
    "|{'type':'trace-class','packet-header-field-class':" STRUCT (
        MEMBER ("m", ROLE (32, "packet-magic-number")) ","
        MEMBER ("c", ROLE (8, "data-stream-class-id"))) "}"
    "|{'type':'clock-class','id':'c','frequency':1000,"
      "'offset-from-origin':{'seconds':-1,'cycles':500}}"
    "|{'type':'data-stream-class','id':4,'default-clock-class-id':'c',"
      "'packet-context-field-class':" STRUCT (
        MEMBER ("s", ROLE (8, "packet-total-length")) "," MEMBER ("cpu_id", "'u8'")) ","
      "'event-record-header-field-class':" STRUCT (
        MEMBER ("i", ROLE (8, "event-record-class-id")) ","
        MEMBER ("t", "{'type':'variable-length-unsigned-integer',"
                     "'roles':['default-clock-timestamp']}")) "}"
    "|{'type':'event-record-class','id':2,'data-stream-class-id':4}",
    "c11ffcc1 04 58 03  02 7f  02 01", "-373000000 cpu3 event_2\n-371000000 cpu3 event_2\n" },
  { NULL },
};
/* clang-format on */
