#include "views/control-flow/event-rows.h"

#include "state/analyses/timelines/names.h"
#include "views/calls/describe.h"
#include "views/kernel/colours.h"

#include <glib/gi18n.h>
#include <math.h>

#define COLUMN_WIDTH 2
#define LABEL_PADDING 4
/* A column with one event has this much of the row's height, and one with FULL_COUNT has all. */
#define LEAST_HEIGHT 0.4
#define FULL_COUNT 1000.0

static const char *
get_event_name (const TlRow *row, const TlPayload *payload)
{
  return row->data ? ((const TlThreadEvents *) row->data)->names->pdata[payload->detail] : "";
}

static void
describe_event (const TlRow *row, const TlInterval *interval, TlDetails *details)
{
  if (row->data == NULL)
    return;
  tl_details_set_title (details, get_event_name (row, &interval->payload));
  tl_details_add (details, _ ("Thread"), "%s", row->name);
}

static void
fill_cell (const TlRow *row, guint column, TlScene *scene, GString *text)
{
  if (column == TL_THREAD_COLUMN_TID && row->data != NULL && row->number > 0)
    g_string_append_printf (text, "%" G_GINT64_FORMAT, row->number);
}

/* A lone event has its name beside it, where that fits before the next. */
static void
draw_events (const TlRow *row, TlScene *scene, TlCanvas *canvas, TlBox box)
{
  g_autoptr (GArray) slices = g_array_new (FALSE, FALSE, sizeof (TlSlice));
  TlColour colour =
      tl_state_look_get_colour (&row->style->states[TL_THREAD_EVENT], &scene->palette);
  guint n_columns = MAX (1, box.width / COLUMN_WIDTH);
  double width = box.width / n_columns, next = box.x + box.width;

  tl_history_sample (row->history, row->id, tl_axis_get_visible (scene->axis), n_columns, slices);
  for (guint i = slices->len; i-- > 0;)
    {
      const TlSlice *slice = &g_array_index (slices, TlSlice, i);

      if (slice->share[TL_THREAD_EVENT] == 0)
        continue;

      double crowding = MIN (1, log (MAX (1, slice->count)) / log (FULL_COUNT));
      double height = round (box.height * (LEAST_HEIGHT + (1 - LEAST_HEIGHT) * crowding));
      TlBox bar = { box.x + slice->column * width, box.y + box.height - height,
                    slice->n_columns * width, height };
      TlBox label = { bar.x + bar.width + LABEL_PADDING, box.y, 0, box.height };
      const char *name = get_event_name (row, &slice->interval.payload);

      tl_canvas_fill (canvas, bar, colour);
      label.width = next - label.x - LABEL_PADDING;
      if (slice->count == 1 && label.width > 0 &&
          tl_font_measure (scene->font, name) <= label.width)
        tl_canvas_text (canvas, label, 0, name, scene->palette.dim_text);
      next = bar.x;
    }
}

const TlRowStyle tl_event_row_style = {
  .title = N_ ("Events"),
  .states[TL_THREAD_EVENT] = { N_ ("Event"), TL_COLOURS_COUNTER, LEAST_HEIGHT },
  .losses = TL_LOSSES_ALL,
  .has_instants = TRUE,
  .describe = describe_event,
  .cell = fill_cell,
  .decorate = draw_events,
};

/* Rows */

typedef struct
{
  guint64 key;
  const TlEventThread *leader; /* The thread with its PID, or else its first. */
  guint n_threads;
  guint64 n_events;
  TlRowNode node;
} Process;

typedef struct
{
  const TlEventThread *thread;
  Process *process;
} Member;

static guint64
get_thread_key (const TlEventThread *thread)
{
  return tl_row_key_derive (tl_row_key_derive (thread->host, thread->cpu), thread->tid);
}

static Process *
join_process (GHashTable *processes, const TlEventThread *thread)
{
  guint64 key = thread->pid == TL_ID_NONE || thread->tid == TL_ID_NONE
                    ? get_thread_key (thread)
                    : tl_row_key_derive (thread->host, thread->pid);
  Process *process = g_hash_table_lookup (processes, &key);

  if (process == NULL)
    {
      process = g_memdup2 (&(Process){ key, thread }, sizeof *process);
      g_hash_table_insert (processes, &process->key, process);
    }
  if (thread->tid == thread->pid)
    process->leader = thread;
  process->n_threads++;
  process->n_events += thread->n_events;
  return process;
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int
compare_threads (const TlEventThread *a, const TlEventThread *b, TlThreadColumn column)
{
  int order = 0;

  if (column == TL_THREAD_COLUMN_NAME)
    order = g_ascii_strcasecmp (a->name, b->name);
  else if (column == TL_THREAD_COLUMN_BUSIEST)
    order = COMPARE (b->n_events, a->n_events);
  if (order == 0)
    order = a->tid != b->tid ? COMPARE (a->tid, b->tid) : COMPARE (a->cpu, b->cpu);
  return order != 0 ? order : COMPARE (a->host, b->host);
}

static int
compare_members (gconstpointer first, gconstpointer second, gpointer data)
{
  const TlThreadLayout *layout = data;
  const Member *a = layout->is_descending ? second : first;
  const Member *b = layout->is_descending ? first : second;

  if (a->process == b->process)
    return compare_threads (a->thread, b->thread, layout->sorted_column);
  if (layout->sorted_column == TL_THREAD_COLUMN_BUSIEST &&
      a->process->n_events != b->process->n_events)
    return COMPARE (b->process->n_events, a->process->n_events);
  return compare_threads (a->process->leader, b->process->leader, layout->sorted_column);
}

static char *
dup_name (const TlEventThread *thread)
{
  if (thread->tid != TL_ID_NONE)
    return g_strdup (*thread->name ? thread->name : _ ("(unnamed)"));
  return thread->cpu != TL_CPU_NONE ? tl_cpu_name_format (thread->cpu) : g_strdup (_ ("Events"));
}

static void
add_member (TlThreadEvents *events, const TlCatalog *catalog, TlRowTree *tree, const Member *member,
            TlThreadParts *parts)
{
  const TlEventThread *thread = member->thread;
  Process *process = member->process;

  if (process->n_threads > 1 && process->node == TL_ROW_ROOT)
    {
      g_autofree char *name = dup_name (process->leader);
      g_autofree char *title = tl_catalog_dup_device_name (catalog, thread->host, name);

      process->node = tl_row_tree_add (
          tree, TL_ROW_ROOT,
          &(TlRow){ process->key, title, .flags = TL_ROW_IS_HEADING, .number = thread->pid });
    }

  g_autofree char *name = dup_name (thread);
  g_autofree char *title = tl_catalog_dup_device_name (catalog, thread->host, name);
  TlRow row = { get_thread_key (thread),
                process->node ? name : title,
                &tl_event_row_style,
                events->history,
                thread->row,
                .number = thread->tid,
                .data = events,
                .group = process->leader->name };

  if (thread->tid == TL_ID_NONE)
    row.note = _ ("no thread recorded");
  row.flags = TL_ROW_HAS_MORE | (tl_row_tree_was_unfolded (tree, row.key) ? TL_ROW_IS_FILLED : 0);

  TlRowNode node = tl_row_tree_add (tree, process->node, &row);

  if (row.flags & TL_ROW_IS_FILLED && !tl_thread_parts_fill (parts, tree, node, thread->host))
    tl_row_tree_add (tree, node,
                     &(TlRow){ tl_row_key_derive (row.key, 0), _ ("No calls or spans"),
                               .flags = TL_ROW_IS_PART | TL_ROW_IS_MINOR });
}

void
tl_event_rows_fill (TlThreadEvents *events, const TlCatalog *catalog, TlRowTree *tree,
                    const TlThreadLayout *layout)
{
  g_autoptr (GHashTable) processes =
      g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, g_free);
  g_autoptr (GArray) members = g_array_new (FALSE, FALSE, sizeof (Member));

  for (guint i = 0; i < events->threads->len; i++)
    {
      Member member = { events->threads->pdata[i],
                        join_process (processes, events->threads->pdata[i]) };

      g_array_append_val (members, member);
    }
  g_array_sort_with_data (members, compare_members, (gpointer) layout);
  for (guint i = 0; i < members->len; i++)
    add_member (events, catalog, tree, &g_array_index (members, Member, i), layout->parts);
}
