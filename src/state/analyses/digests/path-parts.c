#include "state/analyses/digests/path-parts.h"

#include "state/store/cache/record-table.h"

static TlRecordKey
get_key (const TlPathSegment *segment)
{
  guint64 syscall = segment->cause != TL_PATH_WAIT_CPU ? segment->syscall : 0;
  gboolean is_asleep = segment->cause != TL_PATH_RUNNING && segment->cause != TL_PATH_WAIT_CPU;

  return (TlRecordKey){ (guint64) segment->thread * TL_N_STATES + segment->cause,
                        syscall << 32 | (is_asleep ? segment->function : 0) };
}

static void
add_segment (TlPathPart *part, const TlPathSegment *segment)
{
  part->total += tl_range_length (segment->range);
  if (tl_range_length (segment->range) > tl_range_length (part->longest.range))
    part->longest.range = segment->range;
  if (segment->syscall != part->longest.syscall)
    part->longest.syscall = 0;
  if (segment->function != part->longest.function)
    part->longest.function = TL_FUNCTION_NONE;
}

static int
compare_largest_first (gconstpointer left, gconstpointer right)
{
  const TlPathPart *a = left, *b = right;

  return (a->total < b->total) - (a->total > b->total);
}

GArray *
tl_path_list_parts (GArray *path, guint limit, TlTime *rest)
{
  GArray *parts = g_array_new (FALSE, FALSE, sizeof (TlPathPart));
  g_auto (TlRecordTable) keys;

  tl_record_table_init (&keys, sizeof (TlRecordKey));
  for (guint i = 0; i < path->len; i++)
    {
      const TlPathSegment *segment = &g_array_index (path, TlPathSegment, i);
      guint index = tl_record_table_obtain (&keys, get_key (segment));

      if (index == parts->len)
        g_array_append_vals (parts, &(TlPathPart){ *segment }, 1);
      add_segment (&g_array_index (parts, TlPathPart, index), segment);
    }

  g_array_sort (parts, compare_largest_first);
  *rest = 0;
  for (guint i = limit; i < parts->len; i++)
    *rest += g_array_index (parts, TlPathPart, i).total;
  return g_array_set_size (parts, MIN (parts->len, limit));
}
