/* The kernel's function graph on one CPU: raw pages of the ftrace ring buffer. */

#include "readers/common/lexer.h"
#include "readers/uftrace/stream.h"

#define MIN_PAGE_SIZE 1024
#define MAX_PAGE_SIZE (1024 * 1024)

/* A page begins with a time, and a long that has the size of its data and some flags. */
#define TIME_SIZE 8
#define DATA_SIZE_MASK ((1 << 27) - 1)
#define FLAG_EVENTS_MISSED (1u << 31)

/* An item begins with a word that has its type, or its length in words, and a step in time. */
#define WORD_SIZE 4
#define TYPE_BITS 5
#define STEP_BITS 27

enum
{
  TYPE_LONG_EVENT = 0,
  TYPE_PADDING = 29,
  TYPE_LONG_STEP,
  TYPE_TIME,
};

#define EVENT_TID_OFFSET 4

/* The number after the first @key that follows @section, or 0. */
static guint
find_number (const char *text, const char *section, const char *key)
{
  return g_ascii_strtoull (tl_lex_find_after (tl_lex_find_after (text, section), key), NULL, 10);
}

gboolean
tl_uftrace_kernel_read_format (const TlUftraceFolder *folder, TlUftraceKernelFormat *format)
{
  static const char *const sections[] = { "name: funcgraph_entry", "name: funcgraph_exit" };
  g_autofree char *text = tl_uftrace_folder_read (folder, "kernel_header", NULL);

  if (text == NULL)
    return FALSE;

  format->page_size = find_number (text, "", "PAGE_SIZE: ");
  format->long_size = find_number (text, "", "LONG_SIZE: ");
  for (gsize i = 0; i < G_N_ELEMENTS (sections); i++)
    {
      format->ids[i] = find_number (text, sections[i], "ID: ");
      format->address_offsets[i] = find_number (text, sections[i], " func;\toffset:");
    }

  return format->page_size >= MIN_PAGE_SIZE && format->page_size <= MAX_PAGE_SIZE &&
         (format->long_size == 4 || format->long_size == 8) && format->address_offsets[0] > 0 &&
         format->address_offsets[1] > 0;
}

static void
add_event (TlUftraceChunk *chunk, guint64 time, guint8 *data, gsize size)
{
  TlUftraceRecording *recording = chunk->recording;
  const TlUftraceKernelFormat *format = &chunk->stream->kernel;

  if (size < TL_UFTRACE_NUMBER + sizeof (guint64))
    return;

  guint id = tl_uftrace_get_uint (recording->folder, data, 2);
  guint side = id == format->ids[1];
  gint32 tid = tl_uftrace_get_uint (recording->folder, data + EVENT_TID_OFFSET, 4);
  gint32 pid = tl_uftrace_sessions_get_pid (recording->sessions, tid);

  if (id != format->ids[side])
    tl_trace_warn (chunk->stream->tracefile.trace, NULL, TL_OFFSET_NONE,
                   "Of the kernel’s events, only its function calls are read. The others are left "
                   "out; “uftrace replay” shows them.");
  if (id != format->ids[side] || pid == 0 ||
      format->address_offsets[side] > size - format->long_size)
    return;

  tl_uftrace_put_uint (data + TL_UFTRACE_NUMBER,
                       tl_uftrace_get_uint (recording->folder, data + format->address_offsets[side],
                                            format->long_size),
                       8);
  tl_uftrace_chunk_add (chunk, recording->classes[TL_UFTRACE_CLASS_KERNEL_ENTRY + side], time, data,
                        pid, tid);
}

/* Returns: FALSE if an item runs past the end. */
static gboolean
add_items (TlUftraceChunk *chunk, guint64 time, guint8 *item, const guint8 *end)
{
  const TlUftraceFolder *folder = chunk->recording->folder;

  while (end - item >= 2 * WORD_SIZE)
    {
      guint32 word = tl_uftrace_get_uint (folder, item, WORD_SIZE);
      guint64 next = tl_uftrace_get_uint (folder, item + WORD_SIZE, WORD_SIZE);
      guint type = folder->is_big_endian ? word >> STEP_BITS : word % (1 << TYPE_BITS);
      guint32 step = folder->is_big_endian ? word % (1 << STEP_BITS) : word >> TYPE_BITS;
      guint64 size = (guint64) type * WORD_SIZE;

      if (type == TYPE_PADDING && step == 0)
        break;

      time =
          (type == TYPE_TIME ? 0 : time) + step + (type >= TYPE_LONG_STEP ? next << STEP_BITS : 0);
      if (type >= TYPE_LONG_STEP)
        size = WORD_SIZE;
      else if (type == TYPE_LONG_EVENT || type == TYPE_PADDING)
        size = next;

      item += WORD_SIZE;
      if (size < WORD_SIZE || size > (gsize) (end - item))
        return FALSE;

      if (type == TYPE_LONG_EVENT)
        add_event (chunk, time, item + WORD_SIZE, size - WORD_SIZE);
      else if (type < TYPE_PADDING)
        add_event (chunk, time, item, size);
      item += size;
    }
  return TRUE;
}

/* Returns: the time of the page at @position, which can be beyond the chunk, or TL_TIME_MAX. */
static guint64
read_page_time (const TlUftraceChunk *chunk, gsize position)
{
  guint8 bytes[TIME_SIZE];

  if (tl_pooled_file_read (chunk->stream->file, bytes, sizeof bytes, chunk->offset + position,
                           NULL) != sizeof bytes)
    return TL_TIME_MAX;
  return tl_uftrace_get_uint (chunk->recording->folder, bytes, TIME_SIZE);
}

gsize
tl_uftrace_parse_kernel (TlUftraceChunk *chunk)
{
  const TlUftraceFolder *folder = chunk->recording->folder;
  const TlUftraceKernelFormat *format = &chunk->stream->kernel;
  gsize position = 0;

  for (; position + format->page_size <= chunk->size; position += format->page_size)
    {
      guint8 *page = chunk->bytes + position;
      guint8 *data = page + TIME_SIZE + format->long_size;
      guint64 commit = tl_uftrace_get_uint (folder, page + TIME_SIZE, format->long_size);
      gsize size = commit & DATA_SIZE_MASK;
      guint64 time = tl_uftrace_get_uint (folder, page, TIME_SIZE);

      /* A batch has one loss at most, so one ends it or begins it. */
      if ((commit & FLAG_EVENTS_MISSED) && position > 0)
        break;
      if (commit & FLAG_EVENTS_MISSED)
        tl_uftrace_chunk_add_loss (chunk, 0, time);

      gboolean is_sound = size <= format->page_size - (gsize) (data - page) &&
                          add_items (chunk, time, data, data + size);

      /* The damage takes the place of the loss, and so of the page's first events too. */
      if (!is_sound && (commit & FLAG_EVENTS_MISSED))
        {
          chunk->batch->n_records = 0;
          chunk->has_gap = FALSE;
          chunk->time = chunk->batch->loss.range.begin;
        }
      if (!is_sound)
        tl_uftrace_chunk_add_damage (chunk, position,
                                     read_page_time (chunk, position + format->page_size),
                                     "This page is damaged. Reading goes on at the next one.");
      if (chunk->has_gap)
        return position + format->page_size;
    }
  return position;
}
