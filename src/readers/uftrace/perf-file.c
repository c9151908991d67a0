/* What the kernel's perf interface told uftrace of one CPU: switches, renames and exits. */

#include "readers/uftrace/stream.h"

#include <linux/perf_event.h>

/* A record is a type, flags and a size; a body; and a PID, a TID and a time. */
#define HEADER_SIZE 8
#define TRAILER_SIZE 16
#define MIN_SIZE (HEADER_SIZE + TRAILER_SIZE)

/* The bodies of a rename (PID, TID, name), an exit (PID, PPID, TID, PTID, time) and a loss (ID,
 * count). */
#define MIN_RENAME_SIZE (MIN_SIZE + 16)
#define EXIT_SIZE (MIN_SIZE + 24)
#define LOST_SIZE (MIN_SIZE + 16)

typedef struct
{
  guint32 type;
  guint16 flags;
  guint16 size;
} Header;

static Header
get_header (const TlUftraceFolder *folder, const guint8 *bytes)
{
  return (Header){ tl_uftrace_get_uint (folder, bytes, 4),
                   tl_uftrace_get_uint (folder, bytes + 4, 2),
                   tl_uftrace_get_uint (folder, bytes + 6, 2) };
}

static void
add_record (TlUftraceChunk *chunk, Header header, guint8 *record)
{
  const TlUftraceFolder *folder = chunk->recording->folder;
  guint8 *trailer = record + header.size - TRAILER_SIZE;
  guint64 time = tl_uftrace_get_uint (folder, trailer + 8, 8);
  const guint8 *tid_bytes = trailer + 4;
  gboolean flag = FALSE;
  TlUftraceClass klass;

  if (header.type == PERF_RECORD_SWITCH)
    {
      klass = header.flags & PERF_RECORD_MISC_SWITCH_OUT ? TL_UFTRACE_CLASS_SWITCH_OUT
                                                         : TL_UFTRACE_CLASS_SWITCH_IN;
      flag = (header.flags & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT) != 0;
    }
  else if (header.type == PERF_RECORD_COMM && header.size >= MIN_RENAME_SIZE)
    {
      klass = TL_UFTRACE_CLASS_NAME;
      flag = (header.flags & PERF_RECORD_MISC_COMM_EXEC) != 0;
      tid_bytes = record + HEADER_SIZE + 4;
      *trailer = '\0';
    }
  else if (header.type == PERF_RECORD_EXIT && header.size >= EXIT_SIZE)
    {
      klass = TL_UFTRACE_CLASS_TASK_EXIT;
      tid_bytes = record + HEADER_SIZE + 8;
      time = tl_uftrace_get_uint (folder, record + HEADER_SIZE + 16, 8);
    }
  else
    return;

  gint32 tid = tl_uftrace_get_uint (folder, tid_bytes, 4);
  gint32 pid = tl_uftrace_sessions_get_pid (chunk->recording->sessions, tid);

  if (pid == 0 || chunk->recording->classes[klass] == NULL)
    return;

  tl_uftrace_put_uint (record + TL_UFTRACE_NUMBER, flag, 8);
  tl_uftrace_chunk_add (chunk, chunk->recording->classes[klass], time, record, pid, tid);
}

gsize
tl_uftrace_parse_perf (TlUftraceChunk *chunk)
{
  const TlUftraceFolder *folder = chunk->recording->folder;
  gsize position = 0;

  while (position + HEADER_SIZE <= chunk->size && !chunk->has_gap)
    {
      guint8 *record = chunk->bytes + position;
      Header header = get_header (folder, record);

      if (header.size < MIN_SIZE)
        {
          tl_uftrace_chunk_add_damage (chunk, position, TL_TIME_MAX,
                                       "This is not a record. The rest of the file is left out.");
          return chunk->stream->file->size - chunk->offset;
        }
      if (position + header.size > chunk->size)
        break;

      position += header.size;
      if (header.type == PERF_RECORD_LOST)
        {
          tl_uftrace_chunk_add_loss (
              chunk, tl_uftrace_get_uint (folder, record + HEADER_SIZE + 8, 8),
              header.size >= LOST_SIZE ? tl_uftrace_get_uint (folder, record + header.size - 8, 8)
                                       : (guint64) chunk->time);
          break;
        }
      add_record (chunk, header, record);
    }
  return position;
}

gboolean
tl_uftrace_perf_has_switches (TlUftraceStream *stream)
{
  guint8 bytes[HEADER_SIZE];
  Header header = { 0 };

  for (guint64 offset = 0;
       tl_pooled_file_read (stream->file, bytes, sizeof bytes, offset, NULL) == sizeof bytes;
       offset += header.size)
    {
      header = get_header (stream->recording->folder, bytes);
      if (header.type == PERF_RECORD_SWITCH || header.size < MIN_SIZE)
        break;
    }
  return header.type == PERF_RECORD_SWITCH;
}
