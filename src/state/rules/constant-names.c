#include "state/rules/constant-names.h"

#define ACCESS_MODE_MASK 3
#define PERMISSIONS_MASK 07777
#define MAPPING_TYPE_MASK 3
#define EXIT_SIGNAL_MASK 0xff
#define FUTEX_COMMAND_MASK 0x7f
#define CURRENT_DIRECTORY (-100)
#define MINOR_BITS 20

#define ON(family) (1u << TL_FAMILY_##family)
#define ON_KNOWN (ON (COMMON) | ON (ARM) | ON (POWERPC))

/* A table ends with an empty entry. Among flags, one of several bits comes before its parts. */
typedef struct
{
  guint32 value;
  const char *name;
  guint families; /* 0 if it is the same everywhere. */
} Constant;

static gboolean
exists_on (const Constant *constant, TlFamily family)
{
  return constant->families == 0 || constant->families & 1u << family;
}

static char *
name_value (const Constant *table, TlFamily family, guint32 value)
{
  for (; table->name != NULL; table++)
    if (table->value == value && exists_on (table, family))
      return g_strdup (table->name);
  return NULL;
}

/* @first, which can be NULL and is freed, goes before the flags. */
static char *
name_flags (char *first, const Constant *table, TlFamily family, guint32 flags)
{
  g_autoptr (GString) text = g_string_new (first);

  g_free (first);
  for (; table->name != NULL; table++)
    if ((flags & table->value) == table->value && exists_on (table, family))
      {
        g_string_append_printf (text, "%s%s", text->len > 0 ? " | " : "", table->name);
        flags &= ~table->value;
      }

  if (text->len == 0)
    return NULL;
  if (flags != 0)
    g_string_append_printf (text, " | 0x%x", flags);
  return g_strdup (text->str);
}

/* The bits of @mask hold one of @values, and the others are @flags. */
static char *
name_value_and_flags (const Constant *values, guint32 mask, const Constant *flags, TlFamily family,
                      guint32 number)
{
  char *first = name_value (values, family, number & mask);

  return name_flags (first, flags, family, first ? number & ~mask : number);
}

/* clang-format off */
static const Constant signals[] = {
  { 1, "SIGHUP" }, { 2, "SIGINT" }, { 3, "SIGQUIT" }, { 4, "SIGILL" }, { 5, "SIGTRAP" },
  { 6, "SIGABRT" }, { 7, "SIGBUS", ON_KNOWN }, { 8, "SIGFPE" }, { 9, "SIGKILL" },
  { 10, "SIGUSR1", ON_KNOWN }, { 11, "SIGSEGV" }, { 12, "SIGUSR2", ON_KNOWN }, { 13, "SIGPIPE" },
  { 14, "SIGALRM" }, { 15, "SIGTERM" }, { 16, "SIGSTKFLT", ON_KNOWN }, { 17, "SIGCHLD", ON_KNOWN },
  { 18, "SIGCONT", ON_KNOWN }, { 19, "SIGSTOP", ON_KNOWN }, { 20, "SIGTSTP", ON_KNOWN },
  { 21, "SIGTTIN", ON_KNOWN }, { 22, "SIGTTOU", ON_KNOWN }, { 23, "SIGURG", ON_KNOWN },
  { 24, "SIGXCPU", ON_KNOWN }, { 25, "SIGXFSZ", ON_KNOWN }, { 26, "SIGVTALRM", ON_KNOWN },
  { 27, "SIGPROF", ON_KNOWN }, { 28, "SIGWINCH", ON_KNOWN }, { 29, "SIGIO", ON_KNOWN },
  { 30, "SIGPWR", ON_KNOWN }, { 31, "SIGSYS", ON_KNOWN }, { 0 },
};

static const Constant open_modes[] = {
  { 0, "O_RDONLY" }, { 1, "O_WRONLY" }, { 2, "O_RDWR" }, { 0 },
};

static const Constant open_flags[] = {
  { 0100, "O_CREAT", ON_KNOWN }, { 0200, "O_EXCL", ON_KNOWN }, { 0400, "O_NOCTTY", ON_KNOWN },
  { 01000, "O_TRUNC", ON_KNOWN }, { 02000, "O_APPEND", ON_KNOWN },
  { 04000, "O_NONBLOCK", ON_KNOWN }, { 04010000, "O_SYNC", ON_KNOWN },
  { 010000, "O_DSYNC", ON_KNOWN }, { 020000, "O_ASYNC", ON_KNOWN },

  { 020200000, "O_TMPFILE", ON (COMMON) }, { 020040000, "O_TMPFILE", ON (ARM) | ON (POWERPC) },
  { 0200000, "O_DIRECTORY", ON (COMMON) }, { 040000, "O_DIRECTORY", ON (ARM) | ON (POWERPC) },
  { 0400000, "O_NOFOLLOW", ON (COMMON) }, { 0100000, "O_NOFOLLOW", ON (ARM) | ON (POWERPC) },
  { 040000, "O_DIRECT", ON (COMMON) }, { 0200000, "O_DIRECT", ON (ARM) },
  { 0400000, "O_DIRECT", ON (POWERPC) },
  { 0100000, "O_LARGEFILE", ON (COMMON) }, { 0400000, "O_LARGEFILE", ON (ARM) },
  { 0200000, "O_LARGEFILE", ON (POWERPC) },

  { 01000000, "O_NOATIME", ON_KNOWN }, { 02000000, "O_CLOEXEC", ON_KNOWN },
  { 010000000, "O_PATH", ON_KNOWN }, { 0 },
};

static const Constant access_modes[] = { { 4, "R_OK" }, { 2, "W_OK" }, { 1, "X_OK" }, { 0 } };

static const Constant seek_origins[] = {
  { 0, "SEEK_SET" }, { 1, "SEEK_CUR" }, { 2, "SEEK_END" }, { 3, "SEEK_DATA" }, { 4, "SEEK_HOLE" },
  { 0 },
};

static const Constant protections[] = {
  { 1, "PROT_READ" }, { 2, "PROT_WRITE" }, { 4, "PROT_EXEC" }, { 0 },
};

static const Constant mapping_types[] = {
  { 1, "MAP_SHARED" }, { 2, "MAP_PRIVATE" }, { 3, "MAP_SHARED_VALIDATE" }, { 0 },
};

static const Constant mapping_flags[] = {
  { 0x10, "MAP_FIXED", ON_KNOWN }, { 0x20, "MAP_ANONYMOUS", ON_KNOWN },
  { 0x100, "MAP_GROWSDOWN", ON_KNOWN }, { 0x800, "MAP_DENYWRITE", ON_KNOWN },
  { 0x2000, "MAP_LOCKED", ON (COMMON) | ON (ARM) }, { 0x80, "MAP_LOCKED", ON (POWERPC) },
  { 0x4000, "MAP_NORESERVE", ON (COMMON) | ON (ARM) }, { 0x40, "MAP_NORESERVE", ON (POWERPC) },
  { 0x8000, "MAP_POPULATE", ON_KNOWN }, { 0x10000, "MAP_NONBLOCK", ON_KNOWN },
  { 0x20000, "MAP_STACK", ON_KNOWN }, { 0x40000, "MAP_HUGETLB", ON_KNOWN },
  { 0x100000, "MAP_FIXED_NOREPLACE", ON_KNOWN }, { 0 },
};

/* Bits that kernels have used for several flags are left out. */
static const Constant clone_flags[] = {
  { 0x100, "CLONE_VM" }, { 0x200, "CLONE_FS" }, { 0x400, "CLONE_FILES" },
  { 0x800, "CLONE_SIGHAND" }, { 0x2000, "CLONE_PTRACE" }, { 0x4000, "CLONE_VFORK" },
  { 0x8000, "CLONE_PARENT" }, { 0x10000, "CLONE_THREAD" }, { 0x20000, "CLONE_NEWNS" },
  { 0x40000, "CLONE_SYSVSEM" }, { 0x80000, "CLONE_SETTLS" }, { 0x100000, "CLONE_PARENT_SETTID" },
  { 0x200000, "CLONE_CHILD_CLEARTID" }, { 0x800000, "CLONE_UNTRACED" },
  { 0x1000000, "CLONE_CHILD_SETTID" }, { 0x4000000, "CLONE_NEWUTS" }, { 0x8000000, "CLONE_NEWIPC" },
  { 0x10000000, "CLONE_NEWUSER" }, { 0x20000000, "CLONE_NEWPID" }, { 0x40000000, "CLONE_NEWNET" },
  { 0x80000000, "CLONE_IO" }, { 0 },
};

static const Constant futex_commands[] = {
  { 0, "FUTEX_WAIT" }, { 1, "FUTEX_WAKE" }, { 3, "FUTEX_REQUEUE" }, { 4, "FUTEX_CMP_REQUEUE" },
  { 5, "FUTEX_WAKE_OP" }, { 6, "FUTEX_LOCK_PI" }, { 7, "FUTEX_UNLOCK_PI" },
  { 8, "FUTEX_TRYLOCK_PI" }, { 9, "FUTEX_WAIT_BITSET" }, { 10, "FUTEX_WAKE_BITSET" },
  { 11, "FUTEX_WAIT_REQUEUE_PI" }, { 12, "FUTEX_CMP_REQUEUE_PI" }, { 13, "FUTEX_LOCK_PI2" }, { 0 },
};

static const Constant futex_flags[] = {
  { 0x80, "FUTEX_PRIVATE_FLAG" }, { 0x100, "FUTEX_CLOCK_REALTIME" }, { 0 },
};

static const Constant clocks[] = {
  { 0, "CLOCK_REALTIME" }, { 1, "CLOCK_MONOTONIC" }, { 2, "CLOCK_PROCESS_CPUTIME_ID" },
  { 3, "CLOCK_THREAD_CPUTIME_ID" }, { 4, "CLOCK_MONOTONIC_RAW" }, { 5, "CLOCK_REALTIME_COARSE" },
  { 6, "CLOCK_MONOTONIC_COARSE" }, { 7, "CLOCK_BOOTTIME" }, { 11, "CLOCK_TAI" }, { 0 },
};

static const Constant address_families[] = {
  { 1, "AF_UNIX" }, { 2, "AF_INET" }, { 10, "AF_INET6" }, { 16, "AF_NETLINK" }, { 17, "AF_PACKET" },
  { 0 },
};

static const Constant block_flags[] = {
  { 1 << 0, "write" }, { 1 << 1, "discard" }, { 1 << 2, "read" }, { 1 << 3, "read-ahead" },
  { 1 << 4, "barrier" }, { 1 << 5, "sync" }, { 1 << 6, "metadata" }, { 1 << 7, "secure" },
  { 1 << 8, "flush" }, { 1 << 9, "FUA" }, { 1 << 10, "preflush" }, { 0 },
};
/* clang-format on */

char *
tl_name_signal (TlFamily family, guint32 number)
{
  return name_value (signals, family, number);
}

char *
tl_name_open_flags (TlFamily family, guint32 flags)
{
  return name_value_and_flags (open_modes, ACCESS_MODE_MASK, open_flags, family, flags);
}

char *
tl_name_descriptor_flags (TlFamily family, guint32 flags)
{
  return name_flags (NULL, open_flags, family, flags);
}

char *
tl_name_directory_descriptor (TlFamily family, guint32 descriptor)
{
  return (gint32) descriptor == CURRENT_DIRECTORY ? g_strdup ("AT_FDCWD") : NULL;
}

char *
tl_name_file_mode (TlFamily family, guint32 mode)
{
  return mode != 0 && mode <= PERMISSIONS_MASK ? g_strdup_printf ("0%o", mode) : NULL;
}

char *
tl_name_access_mode (TlFamily family, guint32 mode)
{
  return mode == 0 ? g_strdup ("F_OK") : name_flags (NULL, access_modes, family, mode);
}

char *
tl_name_seek_origin (TlFamily family, guint32 whence)
{
  return name_value (seek_origins, family, whence);
}

char *
tl_name_protection (TlFamily family, guint32 protection)
{
  return protection == 0 ? g_strdup ("PROT_NONE")
                         : name_flags (NULL, protections, family, protection);
}

char *
tl_name_mapping_flags (TlFamily family, guint32 flags)
{
  return name_value_and_flags (mapping_types, MAPPING_TYPE_MASK, mapping_flags, family, flags);
}

char *
tl_name_clone_flags (TlFamily family, guint32 flags)
{
  return name_value_and_flags (signals, EXIT_SIGNAL_MASK, clone_flags, family, flags);
}

char *
tl_name_futex_operation (TlFamily family, guint32 operation)
{
  return name_value_and_flags (futex_commands, FUTEX_COMMAND_MASK, futex_flags, family, operation);
}

char *
tl_name_clock (TlFamily family, guint32 clock)
{
  return name_value (clocks, family, clock);
}

char *
tl_name_address_family (TlFamily family, guint32 number)
{
  return name_value (address_families, family, number);
}

char *
tl_name_block_flags (TlFamily family, guint32 flags)
{
  return name_flags (NULL, block_flags, family, flags);
}

char *
tl_name_device (TlFamily family, guint32 device)
{
  return g_strdup_printf ("%u:%u", device >> MINOR_BITS, device & ((1u << MINOR_BITS) - 1));
}
