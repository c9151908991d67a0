/* The traced machine's architecture, which decides the numbers of its system calls and errors. */
#pragma once

#include "core/trace/trace.h"
#include "state/rules/error-names.h"

#define TL_UNNAMED_SYSCALL_PREFIX "syscall "

/* Architectures that agree on the numbers of signals, and on the flags of open() and mmap(). */
typedef enum
{
  TL_FAMILY_OTHER, /* Or unknown. */
  TL_FAMILY_COMMON,
  TL_FAMILY_ARM,
  TL_FAMILY_POWERPC,
} TlFamily;

typedef struct
{
  const char *patterns; /* For the machine's name in uname, separated by "|". */
  guint bits;           /* Of its kernel; 0 if that is not known. */
  /* libseccomp's names for the calls of its 64-bit and 32-bit programs. Both are nullable. */
  const char *calls_64;
  const char *calls_32;
  TlErrorNumbering errors;
  gboolean renumbers_exec; /* The exit of exec has exec's number in the new program's ABI. */
  TlFamily family;
} TlArchitecture;

/* Returns: one with no names if the trace does not say. */
const TlArchitecture *tl_architecture_of (TlTrace *trace);

/* That architecture's family. If the trace names none, events that only x86 has can still tell. */
TlFamily tl_family_of (TlTrace *trace);
/* That architecture's or that family's, or else as much as the tracer tells. */
TlErrorNumbering tl_error_numbering_of (TlTrace *trace);

/* Returns: (transfer full): "read", or "syscall 0" if the name is not known. */
char *tl_architecture_name_syscall (const TlArchitecture *self, gboolean is_32_bit, gint32 number);
