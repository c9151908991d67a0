/* A uftrace data folder: its files, and the header that says how to read them. */
#pragma once

#include "core/traceset.h"

typedef struct
{
  char *path;
  gboolean is_big_endian;
  guint word_size;
  gboolean has_relative_symbols; /* They count from the start of their module. */
  GStrv info;                    /* The header's "key:value" lines. */
} TlUftraceFolder;

gboolean tl_uftrace_folder_recognize (const char *path);

TlUftraceFolder *tl_uftrace_folder_open (const char *path, GError **error);
void tl_uftrace_folder_free (TlUftraceFolder *self);

/* Returns: (nullable): the terminated content of a regular file in it. @size can be NULL. */
char *tl_uftrace_folder_read (const TlUftraceFolder *self, const char *name, gsize *size);
/* Returns: (transfer full): its lines; none if it cannot be read. */
GStrv tl_uftrace_folder_read_lines (const TlUftraceFolder *self, const char *name);

/* What follows @prefix in the header's line that begins so. Returns: (nullable) */
const char *tl_uftrace_folder_get_info (const TlUftraceFolder *self, const char *prefix);

/* Sets the trace's environment to what the header says of the system and the process. */
void tl_uftrace_folder_describe (const TlUftraceFolder *self, TlTrace *trace);

/* An integer of up to 8 bytes, in the recorder's byte order. */
static inline guint64
tl_uftrace_get_uint (const TlUftraceFolder *self, const guint8 *bytes, guint size)
{
  guint64 bits = 0;

  memcpy (&bits, bytes, size);
  return self->is_big_endian ? GUINT64_FROM_BE (bits) >> (64 - 8 * size) : GUINT64_FROM_LE (bits);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlUftraceFolder, tl_uftrace_folder_free)
