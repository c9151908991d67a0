#include "state/analyses/digests/cpu-holders.h"

#include "state/analyses/timelines/catalog.h"
#include "state/store/cache/record-table.h"

typedef struct
{
  TlHistory *history;
  const TlCpuInfo *cpu;
  TlRange range;
  GCancellable *cancellable;
  TlRecordTable keys;
  GArray *holders;

  /* From one switch to the next. */
  TlRange turn;
  TlThreadId thread;
} Tally;

static gboolean
add_activity (const TlInterval *interval, gpointer data)
{
  Tally *tally = data;
  TlPayload payload = interval->payload;
  TlRange range = tl_range_intersect (interval->range, tally->turn);
  gboolean has_thread = payload.state != TL_CPU_IDLE && payload.state != TL_CPU_UNKNOWN;
  TlCpuHolder fresh = { payload.state, has_thread ? tally->thread : TL_THREAD_NONE,
                        payload.detail };

  if (payload.state == TL_CPU_ABSENT)
    return TRUE;

  guint index = tl_record_table_obtain (
      &tally->keys, (TlRecordKey){ (guint64) fresh.thread << 32 | fresh.submode, fresh.status });

  if (index == tally->holders->len)
    g_array_append_val (tally->holders, fresh);

  TlCpuHolder *holder = &g_array_index (tally->holders, TlCpuHolder, index);

  holder->total += tl_range_length (range);
  if (tl_range_length (range) > tl_range_length (holder->longest))
    holder->longest = range;
  return !g_cancellable_is_cancelled (tally->cancellable);
}

static gboolean
add_turn (const TlInterval *turn, gpointer data)
{
  Tally *tally = data;

  tally->turn = tl_range_intersect (turn->range, tally->range);
  tally->thread = turn->payload.state == TL_OCCUPANT_THREAD ? turn->payload.detail : TL_THREAD_NONE;
  tl_history_foreach (tally->history, tally->cpu->row, tally->turn, 0, add_activity, tally);
  return !g_cancellable_is_cancelled (tally->cancellable);
}

static int
compare_largest_first (gconstpointer left, gconstpointer right)
{
  const TlCpuHolder *a = left, *b = right;

  return (a->total < b->total) - (a->total > b->total);
}

GArray *
tl_cpu_list_holders (TlModel *model, TlCpuId cpu, TlRange range, guint limit, TlTime *rest,
                     GCancellable *cancellable)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  GArray *holders = g_array_new (FALSE, FALSE, sizeof (TlCpuHolder));
  Tally tally = { catalog->history, tl_catalog_get_cpu (catalog, cpu), range, cancellable,
                  .holders = holders };

  tl_record_table_init (&tally.keys, sizeof (TlRecordKey));
  if (tally.cpu != NULL)
    tl_history_foreach (catalog->history, tally.cpu->thread_row, range, 0, add_turn, &tally);
  tl_record_table_clear (&tally.keys);

  g_array_sort (holders, compare_largest_first);
  *rest = 0;
  for (guint i = limit; i < holders->len; i++)
    *rest += g_array_index (holders, TlCpuHolder, i).total;
  return g_array_set_size (holders, MIN (holders->len, limit));
}
