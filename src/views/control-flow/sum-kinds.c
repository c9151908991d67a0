#include "views/control-flow/sum-kinds.h"

#include "views/control-flow/event-rows.h"
#include "views/control-flow/row-keys.h"
#include "views/kernel/colours.h"
#include "views/kernel/styles.h"

#include <glib/gi18n.h>

/* Combining */

static TlPayload
combine_threads (const guint n_rows[TL_N_STATES])
{
  static const TlThreadStatus by_activity[] = {
    TL_THREAD_USER,     TL_THREAD_SYSCALL, TL_THREAD_RUNNING, TL_THREAD_INTERRUPTED,
    TL_THREAD_WAIT_CPU, TL_THREAD_UNKNOWN, TL_THREAD_BLOCKED,
  };

  for (gsize i = 0; i < G_N_ELEMENTS (by_activity); i++)
    if (n_rows[by_activity[i]] > 0)
      return (TlPayload){ .state = by_activity[i] };
  return (TlPayload){ .state = TL_STATE_NONE };
}

static TlPayload
combine_cpus (const guint n_rows[TL_N_STATES])
{
  if (n_rows[TL_OCCUPANT_THREAD] + n_rows[TL_OCCUPANT_IDLE] == 0)
    return (TlPayload){ .state = TL_STATE_NONE };
  return (TlPayload){ .number = n_rows[TL_OCCUPANT_THREAD], .state = TL_STATE_COUNTING };
}

static TlPayload
combine_events (const guint n_rows[TL_N_STATES])
{
  return (TlPayload){ .state = n_rows[TL_THREAD_EVENT] > 0 ? TL_THREAD_EVENT : TL_STATE_NONE };
}

static int
compare_ids (gconstpointer a, gconstpointer b)
{
  return (*(const TlRowId *) a > *(const TlRowId *) b) -
         (*(const TlRowId *) a < *(const TlRowId *) b);
}

TlRowSum
tl_sum_list_terms (TlRowTree *tree, TlRowNode top, const TlCatalog *catalog)
{
  TlRowSum terms = { .rows = g_array_new (FALSE, FALSE, sizeof (TlRowId)) };

  for (TlRowNode node = top; (node = tl_row_tree_walk (tree, top, node, TRUE));)
    {
      TlRow row = tl_row_tree_get_row (tree, node);

      if (row.style == NULL || row.flags & TL_ROW_IS_PART)
        continue;

      terms.history = row.history;
      terms.combine = row.style == &tl_thread_style ? combine_threads : combine_events;
      if (row.style == &tl_cpu_style)
        {
          row.id = tl_catalog_get_cpu (catalog, row.cpu)->thread_row;
          terms.combine = combine_cpus;
          terms.kind = TL_ROW_COUNTER;
        }
      g_array_append_val (terms.rows, row.id);
    }
  g_array_sort (terms.rows, compare_ids);
  return terms;
}

/* Looks */

static void
describe_threads (const TlRow *row, const TlInterval *interval, TlDetails *details)
{
  tl_details_add (details, _ ("Most active thread"), "%s",
                  _ (row->style->states[interval->payload.state].name));
}

static gboolean
is_known (const TlRow *row, TlTime time)
{
  TlInterval interval;

  return tl_row_find (row, time, &interval) && interval.payload.state != TL_THREAD_UNKNOWN;
}

static TlOpenEdges
find_open_edges (const TlRow *row, const TlInterval *interval)
{
  if (interval->payload.state == TL_THREAD_UNKNOWN)
    return 0;
  return (is_known (row, interval->range.begin - 1) ? 0 : TL_OPEN_START) |
         (is_known (row, interval->range.end) ? 0 : TL_OPEN_END);
}

static const TlRowStyle *
get_style (const TlRowSum *sum)
{
  static const TlRowStyle cpus_style = {
    .kind = TL_ROW_COUNTER,
    .states[TL_STATE_COUNTING] = { N_ ("CPUs seen running a thread"), TL_COLOURS_COUNTER, 1 },
    .losses = TL_LOSSES_OF_ROW_CPU,
  };
  static TlRowStyle threads_style = { .losses = TL_LOSSES_WHERE_UNKNOWN,
                                      .describe = describe_threads,
                                      .find_open_edges = find_open_edges };

  if (sum->combine != combine_threads)
    return sum->combine == combine_cpus ? &cpus_style : &tl_event_row_style;
  memcpy (threads_style.states, tl_thread_style.states, sizeof threads_style.states);
  return &threads_style;
}

static void
draw_waiting (const TlRow *row, TlScene *scene, TlCanvas *canvas, TlBox box)
{
  tl_canvas_text (canvas, box, 0.5, _ ("Adding up…"), scene->palette.dim_text);
}

/* The range may have moved since these threads were found asleep. Returns: (nullable) */
static const char *
describe_sleep (const TlRow *row, TlRange visible)
{
  TlSummary summary;

  tl_history_summarize (row->history, row->id, visible, &summary);
  for (guint state = TL_THREAD_USER; state <= TL_THREAD_WAIT_CPU; state++)
    if (summary.time[state] > 0)
      return NULL;
  if (summary.time[TL_THREAD_UNKNOWN] > 0)
    return _ ("not seen running");
  return summary.time[TL_THREAD_BLOCKED] > 0 ? _ ("asleep here") : _ ("not alive here");
}

void
tl_sum_dress (const TlRowSum *sum, TlHistory *history, TlRowId id, TlRange visible, TlRow *row)
{
  static const TlRowStyle waiting_style = { .decorate = draw_waiting };

  row->style = history ? get_style (sum) : &waiting_style;
  if (history == NULL)
    return;

  row->history = history;
  row->id = id;
  if (tl_control_flow_key_is_for_sleepers (row->key))
    row->note = describe_sleep (row, visible);
  else if (sum->kind == TL_ROW_COUNTER)
    row->note = _ ("how many are busy");
}
