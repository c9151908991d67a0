/* The header and the context with which a packet begins. */
#pragma once

#include "core/trace/trace.h"
#include "readers/common/file-pool.h"
#include "readers/ctf/decode/cursor.h"
#include "readers/ctf/decode/layout.h"
#include "readers/ctf/metadata/limits.h"

#define TL_CTF_MAGIC 0xc1fc1fc1

typedef struct
{
  const TlCtfLayout *layout;

  /* Of the packet that was read last. */
  const TlCtfStreamLayout *stream;
  TlCtfCursor cursor; /* At the first event, with the preamble's roles and slots. */
  guint64 context_position;
  guint64 content_end; /* Bits. */
  guint64 size;        /* Bytes. It can go past the end of the file. */

  /*< private >*/
  guint8 *bytes;
} TlCtfPreamble;

void tl_ctf_preamble_init (TlCtfPreamble *self, const TlCtfLayout *layout);
void tl_ctf_preamble_clear (TlCtfPreamble *self);

/* The packet must be of the stream class @expected, unless that is NULL. An error gives the cause
 * but not the file's name. It is in TL_ERROR if no such packet begins at @offset, and in
 * G_FILE_ERROR if the file cannot be read. */
gboolean tl_ctf_preamble_read (TlCtfPreamble *self, TlPooledFile *file, guint64 offset,
                               const TlCtfStreamLayout *expected, GError **error);

gint32 tl_ctf_preamble_get_cpu (const TlCtfPreamble *self);

static inline gint32
tl_ctf_to_cpu (guint64 number)
{
  return number <= TL_CTF_MAX_CPU ? (gint32) number : TL_CPU_NONE;
}

/* Warns if @number is past the limit, unless it is -1, by which a tracer means no CPU. */
void tl_ctf_warn_of_cpu (TlTrace *trace, guint64 number);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlCtfPreamble, tl_ctf_preamble_clear)
