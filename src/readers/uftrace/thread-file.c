/* A thread's records: a time, and a word of bit fields that values can follow. */

#include "core/base/hints.h"
#include "readers/uftrace/stream.h"
#include "readers/uftrace/values.h"

#define RECORD_SIZE 16
#define ALIGNMENT 8
#define LENGTH_SIZE 2

#define TYPE(word) ((word) &3)
#define HAS_PAYLOAD(word) ((word) >> 2 & 1)
#define IS_VALID(word) (((word) >> 3 & 7) == 5)
#define DEPTH(word) ((word) >> 6 & 0x3ff)
#define ADDRESS(word) ((word) >> 16)

/* After damage, a record is believed only if it is no later than this after the last good one. */
#define MAX_SILENCE (TL_SECOND * 60 * 60 * 24)

#define UNKNOWN_SIZE G_MAXSIZE

enum
{
  TYPE_ENTRY,
  TYPE_EXIT,
  TYPE_LOST,
  TYPE_EVENT,
};

static inline guint64
get_word (const TlUftraceChunk *chunk, gsize position)
{
  return tl_uftrace_get_uint (chunk->recording->folder, chunk->bytes + position, 8);
}

static inline void
add_record (TlUftraceChunk *chunk, const TlEventClass *klass, gsize position)
{
  guint8 *record = chunk->bytes + position;
  guint64 word = get_word (chunk, position + 8);

  tl_uftrace_chunk_add (chunk, klass, get_word (chunk, position), record, chunk->stream->pid,
                        chunk->stream->tid);
  tl_uftrace_put_uint (record + TL_UFTRACE_DEPTH, ADDRESS (word) << 16 | DEPTH (word), 8);
}

/* Returns: the size of the record at @position with its payload, or UNKNOWN_SIZE. */
static gsize
measure (const TlUftraceChunk *chunk, gsize position, guint64 word)
{
  TlUftraceRecording *recording = chunk->recording;
  const guint8 *payload = chunk->bytes + position + RECORD_SIZE;
  gsize size;

  if (!HAS_PAYLOAD (word) || TYPE (word) == TYPE_LOST)
    return RECORD_SIZE;

  if (TYPE (word) == TYPE_EVENT)
    size = LENGTH_SIZE + tl_uftrace_get_uint (recording->folder, payload, LENGTH_SIZE);
  else
    {
      /* The time is the one that the event will have, so that decoding finds the same items. */
      TlTime time = tl_uftrace_chunk_place (chunk, get_word (chunk, position));
      TlUftraceSymbol symbol = tl_uftrace_sessions_find_symbol (
          recording->sessions, chunk->stream->pid, time, ADDRESS (word));
      GArray *items =
          tl_uftrace_specs_get_items (recording->specs, symbol, TYPE (word) == TYPE_EXIT);

      if (items == NULL)
        return UNKNOWN_SIZE;
      size = tl_uftrace_values_measure (recording->folder, items, payload,
                                        chunk->size - position - RECORD_SIZE);
    }
  return RECORD_SIZE + (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static void
add_note (TlUftraceChunk *chunk, gsize position, guint64 word, gsize size)
{
  TlUftraceRecording *recording = chunk->recording;
  const TlUftraceNote *note =
      g_hash_table_lookup (recording->notes, GUINT_TO_POINTER ((guint) ADDRESS (word)));

  if (note == NULL ||
      (note->n_numbers > 0 && TL_UFTRACE_NOTE_DATA + note->n_numbers * note->size > size))
    {
      if (HAS_PAYLOAD (word))
        tl_trace_warn (chunk->stream->tracefile.trace, NULL, TL_OFFSET_NONE,
                       "Events of an unknown kind are shown as uftrace:event, without their data.");
      add_record (chunk, recording->classes[TL_UFTRACE_CLASS_OTHER_NOTE], position);
      return;
    }

  for (guint i = 0; i < note->n_numbers; i++)
    {
      guint8 *number = chunk->bytes + position + TL_UFTRACE_NOTE_DATA + i * note->size;

      tl_uftrace_put_uint (number, tl_uftrace_get_uint (recording->folder, number, note->size),
                           note->size);
    }
  add_record (chunk, note->klass, position);
}

/* Returns: the next place after @position that looks like a record, or the chunk's end. */
static gsize
find_record (const TlUftraceChunk *chunk, gsize position)
{
  for (position += ALIGNMENT; position + RECORD_SIZE <= chunk->size; position += ALIGNMENT)
    {
      guint64 silence = get_word (chunk, position) - chunk->time + chunk->shift;

      if (IS_VALID (get_word (chunk, position + 8)) && (chunk->time == 0 || silence < MAX_SILENCE))
        return position;
    }
  return chunk->is_last ? chunk->size : position;
}

/* When a gap ends that is followed by the record at @position. Where that is not at hand, the gap
 * takes no time: its place among the records still tells which calls it cuts. */
static guint64
find_end_of_gap (const TlUftraceChunk *chunk, gsize position)
{
  if (position + RECORD_SIZE > chunk->size)
    return chunk->is_last ? TL_TIME_MAX : chunk->time;
  return IS_VALID (get_word (chunk, position + 8)) ? get_word (chunk, position)
                                                   : (guint64) chunk->time;
}

gsize
tl_uftrace_parse_thread (TlUftraceChunk *chunk)
{
  const TlEventClass *const *classes = chunk->recording->classes;
  gsize position = 0;

  while (position + RECORD_SIZE <= chunk->size && !chunk->has_gap)
    {
      guint64 word = get_word (chunk, position + 8);

      if (TL_LIKELY (IS_VALID (word) && !HAS_PAYLOAD (word) && TYPE (word) <= TYPE_EXIT))
        {
          add_record (chunk, classes[TL_UFTRACE_CLASS_ENTRY + TYPE (word)], position);
          position += RECORD_SIZE;
          continue;
        }

      gsize size = IS_VALID (word) ? measure (chunk, position, word) : 0;

      if (size == UNKNOWN_SIZE)
        {
          add_record (chunk, classes[TL_UFTRACE_CLASS_ENTRY + TYPE (word)], position);
          tl_trace_warn (chunk->stream->tracefile.trace, NULL, TL_OFFSET_NONE,
                         "Some arguments and return values are left out, since their types are not "
                         "in it. Copy the folder with all its .sym and .dbg files.");
          position = find_record (chunk, position + ALIGNMENT);
          continue;
        }

      if (size == 0 || (position == 0 && size > chunk->size && !chunk->is_last))
        {
          gsize next = find_record (chunk, position);

          tl_uftrace_chunk_add_damage (chunk, position, find_end_of_gap (chunk, next),
                                       "This is not a record. Reading goes on at the next one.");
          return next;
        }
      if (position + size > chunk->size)
        break;

      if (TYPE (word) == TYPE_LOST)
        {
          tl_uftrace_chunk_add_loss (chunk, ADDRESS (word),
                                     find_end_of_gap (chunk, position + size));
          return position + size;
        }

      if (TYPE (word) == TYPE_EVENT)
        add_note (chunk, position, word, size);
      else
        add_record (chunk, classes[TL_UFTRACE_CLASS_ENTRY_WITH_VALUES + TYPE (word)], position);
      position += size;
    }
  return position;
}
