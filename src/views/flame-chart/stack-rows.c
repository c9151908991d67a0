#include "views/flame-chart/stack-rows.h"

#include "state/analyses/timelines/names.h"
#include "views/calls/describe.h"
#include "views/calls/looks.h"
#include "views/kernel/links.h"
#include "views/kernel/styles.h"

#include <glib/gi18n.h>

#define MARK_RADIUS 5
#define PART_SIZE 85
#define COUNTER_SIZE 200

/* The low half of a key. The high half is a task, or the index of a counter or a tracefile. */
enum
{
  SLOT_MISSING,
  SLOT_PROCESS,
  SLOT_COUNTER,
  SLOT_KERNEL,
  SLOT_MARKS,
  SLOT_FIRST_CALL,
};

const TlGutterColumn tl_stack_columns[] = {
  [TL_THREAD_COLUMN_NAME] = { N_ ("Thread") },
  [TL_THREAD_COLUMN_TID] = { N_ ("TID"), "000000" },
  { NULL },
};

static guint64
make_key (guint32 owner, guint32 slot)
{
  return (guint64) owner << 32 | slot;
}

guint64
tl_stack_rows_get_key (TlTaskId task, guint depth)
{
  return make_key (task, SLOT_FIRST_CALL + depth);
}

static const TlTask *
get_task (const TlStacks *stacks, TlTaskId id)
{
  return tl_call_catalog_get_task (stacks->calls, id);
}

/* Styles */

static TlColour
pick_call_colour (const TlRow *row, const TlPayload *payload, const TlPalette *palette)
{
  return tl_palette_pick_for_name (palette, tl_stacks_get_name (row->data, payload->detail));
}

static void
label_call (const TlRow *row, const TlPayload *payload, GString *text)
{
  g_string_append (text, tl_stacks_get_name (row->data, payload->detail));
}

static TlTime
measure_self_time (const TlRow *row, TlRange range)
{
  TlTime self_ns = tl_range_length (range);
  TlSummary callees;

  tl_history_summarize (row->history, tl_stacks_get_row (row->data, row->subject, row->level + 1),
                        range, &callees);
  for (guint kind = TL_FUNCTION_USER; kind <= TL_FUNCTION_SCHEDULE; kind++)
    self_ns -= callees.time[kind];
  return self_ns;
}

static gboolean
is_interrupted (const TlRow *row, const TlInterval *call)
{
  const TlStacks *stacks = row->data;

  return tl_interruptions_contain (stacks->interruptions, row->subject, row->level, call->range);
}

static TlOpenEdges
find_open_edges (const TlRow *row, const TlInterval *call)
{
  const TlStacks *stacks = row->data;
  gboolean is_unfinished =
      tl_interruptions_contain (stacks->unfinished, row->subject, row->level, call->range);

  return (call->payload.link & (TL_CALL_CLIPPED | TL_CALL_INHERITED) ? TL_OPEN_START : 0) |
         (is_unfinished ? TL_OPEN_END : 0);
}

static TlHidden
get_hidden_by (const TlRow *row, const TlGap *gap)
{
  const TlStacks *stacks = row->data;
  const TlTask *task = get_task (stacks, row->subject);
  TlTraceset *traceset = tl_model_get_traceset (stacks->kernel->model);

  if (gap->tracefile == TL_GAP_NO_TRACEFILE || (task->n_levels == 0 && !task->was_hidden))
    return TL_HIDES_NOTHING;
  return tl_task_get_hidden_by (task, tl_traceset_get_tracefile (traceset, task->stream),
                                tl_traceset_get_tracefile (traceset, gap->tracefile));
}

static gboolean
suffers_gap (const TlRow *row, const TlGap *gap)
{
  return get_hidden_by (row, gap) != TL_HIDES_NOTHING;
}

static gboolean
has_self_time (const TlRow *row, const TlInterval *call)
{
  const TlStacks *stacks = row->data;

  for (guint i = 0; i < stacks->gaps->len; i++)
    {
      const TlGap *gap = &g_array_index (stacks->gaps, TlGap, i);

      if (tl_gap_touches (gap, call->range) && get_hidden_by (row, gap) == TL_HIDES_KERNEL)
        return FALSE;
    }
  return !is_interrupted (row, call);
}

static void
describe_call (const TlRow *row, const TlInterval *interval, TlDetails *details)
{
  const TlTask *task = get_task (row->data, row->subject);
  g_autofree char *name =
      g_strdup_printf ("%s %" G_GINT64_FORMAT, tl_stacks_get_task_name (row->data, task),
                       tl_id_or_minus_one (task->tid));
  TlTarget thread = tl_target_thread (task->thread, interval->range);

  tl_details_set_title (details, tl_stacks_get_name (row->data, interval->payload.detail));
  if (interval->payload.link & TL_CALL_INHERITED)
    tl_details_say (details, _ ("It began in the parent process."), NULL);
  tl_details_add_link (details, _ ("Thread"), name,
                       task->thread != TL_THREAD_NONE ? &thread : NULL);
  details->subject = (TlSubject){ is_interrupted (row, interval) ? 0 : TL_ASPECT_PATH, task->thread,
                                  interval->range };
  if (!has_self_time (row, interval))
    return;

  g_autofree char *self_time = tl_duration_format (measure_self_time (row, interval->range));

  tl_details_add (details, _ ("Self time"),
                  find_open_edges (row, interval) != 0 ? _ ("at least %s") : "%s", self_time);
}

static void
fill_cell (const TlRow *row, guint column, TlScene *scene, GString *text)
{
  const TlTask *task = get_task (row->data, row->subject);

  if (!(row->flags & TL_ROW_IS_PART) && column == TL_THREAD_COLUMN_TID && task->tid != TL_ID_NONE)
    g_string_append_printf (text, "%" G_GINT64_FORMAT, task->tid);
}

const TlRowStyle tl_call_style = {
  .title = N_ ("Calls"),
  .states = TL_CALL_LOOKS,
  .losses = TL_LOSSES_PICKED,
  .pick_colour = pick_call_colour,
  .label = label_call,
  .describe = describe_call,
  .lacks_end = is_interrupted,
  .find_open_edges = find_open_edges,
  .suffers_gap = suffers_gap,
  .cell = fill_cell,
};

static gboolean
is_own_gap (const TlRow *row, const TlGap *gap)
{
  return gap->tracefile == row->subject;
}

static const TlRowStyle missing_style = { .losses = TL_LOSSES_PICKED, .suffers_gap = is_own_gap };

static void
label_mark (const TlRow *row, const TlPayload *payload, GString *text)
{
  const TlStacks *stacks = row->data;

  g_string_append (text, tl_string_table_get (stacks->kernel->strings, payload->detail));
}

static void
describe_mark (const TlRow *row, const TlInterval *interval, TlDetails *details)
{
  const TlStacks *stacks = row->data;

  tl_details_set_title (details,
                        tl_string_table_get (stacks->kernel->strings, interval->payload.detail));
}

/* A mark has no width to be seen by. */
static void
point_at_marks (const TlRow *row, TlScene *scene, TlCanvas *canvas, TlBox box)
{
  g_autoptr (GArray) slices = g_array_new (FALSE, FALSE, sizeof (TlSlice));
  TlColour colour = tl_state_look_get_colour (&row->style->states[1], &scene->palette);

  tl_history_sample (row->history, row->id, tl_axis_get_visible (scene->axis), MAX (1, box.width),
                     slices);
  for (guint i = 0; i < slices->len; i++)
    {
      const TlSlice *slice = &g_array_index (slices, TlSlice, i);
      double x = box.x + slice->column + 0.5;
      const TlPoint corners[] = { { x - MARK_RADIUS, box.y },
                                  { x + MARK_RADIUS, box.y },
                                  { x, box.y + 2 * MARK_RADIUS } };

      if (slice->interval.payload.state != TL_STATE_NONE)
        tl_canvas_triangle (canvas, corners, colour);
    }
}

const TlRowStyle tl_mark_style = {
  .title = N_ ("Instants"),
  .states[1] = { N_ ("Mark"), TL_COLOURS_COUNTER, 1 },
  .has_instants = TRUE,
  .label = label_mark,
  .describe = describe_mark,
  .decorate = point_at_marks,
};

static const TlRowStyle counter_style = {
  .kind = TL_ROW_COUNTER,
  .states[TL_STATE_COUNTING] = { N_ ("Value"), TL_COLOURS_COUNTER, 1 },
};

/* Rows */

/* Returns: (nullable) */
static const char *
get_program_name (const TlStacks *stacks, const TlTask *task)
{
  TlStringId name = task->program < stacks->calls->programs->len
                        ? tl_call_catalog_get_program (stacks->calls, task->program)->name
                        : 0;

  return name ? tl_string_table_get (stacks->kernel->strings, name) : NULL;
}

static void
add_task (TlStacks *stacks, TlRowTree *tree, TlRowNode process, const TlTask *task)
{
  const TlThreadInfo *thread = tl_catalog_get_thread (stacks->kernel, task->thread);
  const char *name = tl_stacks_get_task_name (stacks, task);
  TlRow row = {
    .key = tl_stack_rows_get_key (task->id, 0),
    .name = *name != '\0' ? name : _ ("Unnamed thread"),
    .style = &tl_call_style,
    .history = stacks->kernel->history,
    .id = tl_stacks_get_row (stacks, task->id, 0),
    .flags = TL_ROW_IS_HEADING,
    .thread = task->thread,
    .number = task->tid,
    .subject = task->id,
    .data = stacks,
    .group = get_program_name (stacks, task),
  };
  TlRowNode top = tl_row_tree_add (tree, process, &row);

  row.flags = TL_ROW_IS_PART;
  row.number = 0;
  row.group = NULL;
  for (guint depth = 1; depth < task->n_levels; depth++)
    {
      g_autofree char *level = g_strdup_printf (_ ("Depth %u"), depth);

      row.key = tl_stack_rows_get_key (task->id, depth);
      row.name = level;
      row.level = depth;
      row.id = tl_stacks_get_row (stacks, task->id, depth);
      tl_row_tree_add (tree, top, &row);
    }

  TlRowId marks = g_array_index (stacks->marks, TlRowId, task->id);

  if (marks != TL_ROW_NONE)
    tl_row_tree_add (tree, top,
                     &(TlRow){ make_key (task->id, SLOT_MARKS), _ ("Marks"), &tl_mark_style,
                               row.history, marks, TL_ROW_IS_PART, task->thread, .data = stacks });
  if (thread != NULL && thread->row != TL_ROW_NONE && stacks->kernel->n_cpus > 0)
    tl_row_tree_add (tree, top,
                     &(TlRow){ make_key (task->id, SLOT_KERNEL), _ ("Kernel state"),
                               &tl_thread_style, row.history, thread->row, TL_ROW_IS_PART,
                               task->thread, .data = stacks->kernel });
}

static void
add_counters (TlStacks *stacks, TlRowTree *tree, TlRowNode process, const TlTask *member)
{
  for (guint i = 0; i < stacks->counters->len; i++)
    {
      const TlCallCounter *counter = &g_array_index (stacks->counters, TlCallCounter, i);

      if (counter->process == member->process)
        tl_row_tree_add (tree, process,
                         &(TlRow){ make_key (i, SLOT_COUNTER),
                                   tl_string_table_get (stacks->kernel->strings, counter->name),
                                   &counter_style, stacks->kernel->history, counter->row });
    }
}

static TlRowNode
add_process (TlStacks *stacks, TlRowTree *tree, const TlTask *member)
{
  const char *program = get_program_name (stacks, member);
  g_autofree char *name =
      tl_thread_name_format (program ? program : _ ("Process"), tl_id_or_minus_one (member->pid));
  g_autofree char *title = tl_catalog_dup_name_in_trace (stacks->kernel, name, member->trace);

  return tl_row_tree_add (tree, TL_ROW_ROOT,
                          &(TlRow){ make_key (member->id, SLOT_PROCESS), title,
                                    .flags = TL_ROW_IS_HEADING, .number = member->pid,
                                    .alias = program });
}

static gboolean
share_process (const TlTask *a, const TlTask *b)
{
  return a->trace == b->trace && a->process == b->process;
}

static int
compare_tasks (gconstpointer first, gconstpointer second)
{
  const TlTask *a = *(const TlTask *const *) first;
  const TlTask *b = *(const TlTask *const *) second;

  if (a->trace != b->trace)
    return a->trace < b->trace ? -1 : 1;
  if (a->pid != b->pid)
    return a->pid < b->pid ? -1 : 1;
  if (a->process != b->process)
    return a->process < b->process ? -1 : 1;
  if (a->tid != b->tid)
    return a->tid < b->tid ? -1 : 1;
  return (a->track > b->track) - (a->track < b->track);
}

static gboolean
has_rows (const TlStacks *stacks, const TlTask *task)
{
  return task->n_levels > 0 || task->was_hidden ||
         g_array_index (stacks->marks, TlRowId, task->id) != TL_ROW_NONE;
}

/* A thread whose whole file is missing has no task, so its row goes by the file's name. */
static void
add_missing_threads (TlStacks *stacks, TlRowTree *tree)
{
  TlTraceset *traceset = tl_model_get_traceset (stacks->kernel->model);

  for (guint i = 0; i < stacks->gaps->len; i++)
    {
      const TlGap *gap = &g_array_index (stacks->gaps, TlGap, i);

      if (gap->loss.cause == TL_GAP_MISSING_FILE && gap->cpu_number == TL_CPU_NONE &&
          tl_trace_find_event_class (tl_traceset_get_trace (traceset, gap->trace),
                                     TL_EVENT_FUNCTION_ENTRY, NULL) != NULL)
        tl_row_tree_add (tree, TL_ROW_ROOT,
                         &(TlRow){ make_key (gap->tracefile + 1, SLOT_MISSING), gap->stream,
                                   &missing_style, stacks->kernel->history, TL_ROW_NONE,
                                   TL_ROW_IS_HEADING, .subject = gap->tracefile });
    }
}

/* A lone process needs no row of its own. */
void
tl_stack_rows_fill (TlStacks *stacks, TlRowTree *tree)
{
  g_autoptr (GPtrArray) sorted = g_ptr_array_new ();

  for (TlTaskId id = 0; id < stacks->calls->tasks->len; id++)
    if (has_rows (stacks, get_task (stacks, id)) || stacks->counters->len > 0)
      g_ptr_array_add (sorted, (gpointer) get_task (stacks, id));
  g_ptr_array_sort (sorted, compare_tasks);

  const TlTask **tasks = (const TlTask **) sorted->pdata;
  TlRowNode process = TL_ROW_ROOT;

  for (guint i = 0; i < sorted->len; i++)
    {
      if (i == 0 || !share_process (tasks[i - 1], tasks[i]))
        {
          if (!share_process (tasks[0], tasks[sorted->len - 1]))
            process = add_process (stacks, tree, tasks[i]);
          add_counters (stacks, tree, process, tasks[i]);
        }
      if (has_rows (stacks, tasks[i]))
        add_task (stacks, tree, process, tasks[i]);
    }
  add_missing_threads (stacks, tree);
}

/* Parts of a thread's row in another timeline */

void
tl_stack_rows_add_calls (TlStacks *stacks, TlRowTree *tree, TlRowNode node, const TlTask *task)
{
  guint64 owner = tl_row_tree_get_row (tree, node).key;
  const char *title = task->track != 0 ? tl_stacks_get_task_name (stacks, task) : _ ("Calls");
  TlRow row = { .style = &tl_call_style,
                .history = stacks->kernel->history,
                .flags = TL_ROW_IS_PART,
                .thread = task->thread,
                .subject = task->id,
                .data = stacks,
                .size = PART_SIZE };

  for (; row.level < task->n_levels; row.level++)
    {
      g_autofree char *level = g_strdup_printf (_ ("Depth %u"), row.level);

      row.key = tl_row_key_derive (owner, tl_stack_rows_get_key (task->id, row.level));
      row.name = row.level == 0 ? title : "";
      row.alias = row.level == 0 ? NULL : g_intern_string (level);
      row.id = tl_stacks_get_row (stacks, task->id, row.level);
      tl_row_tree_add (tree, node, &row);
    }

  TlRowId marks = g_array_index (stacks->marks, TlRowId, task->id);

  if (marks != TL_ROW_NONE)
    tl_row_tree_add (tree, node,
                     &(TlRow){ tl_row_key_derive (owner, make_key (task->id, SLOT_MARKS)),
                               _ ("Marks"), &tl_mark_style, row.history, marks, TL_ROW_IS_PART,
                               task->thread, .data = stacks });
}

void
tl_stack_rows_add_counters (TlStacks *stacks, TlRowTree *tree, TlRowNode node, const TlTask *task)
{
  guint64 owner = tl_row_tree_get_row (tree, node).key;

  for (guint i = 0; i < stacks->counters->len; i++)
    {
      const TlCallCounter *counter = &g_array_index (stacks->counters, TlCallCounter, i);

      if (counter->process == task->process)
        tl_row_tree_add (tree, node,
                         &(TlRow){ tl_row_key_derive (owner, make_key (i, SLOT_COUNTER)),
                                   tl_string_table_get (stacks->kernel->strings, counter->name),
                                   &counter_style, stacks->kernel->history, counter->row,
                                   TL_ROW_IS_PART, task->thread, .size = COUNTER_SIZE,
                                   .note = _ ("of the process") });
    }
}

void
tl_stack_rows_select_call (TlTimeline *timeline)
{
  TlAxis *axis = tl_timeline_get_scene (timeline)->axis;
  TlTime time = tl_axis_get_t1 (axis);
  TlInterval call;
  TlRow row;

  if (tl_timeline_get_selected (timeline, &row) != TL_ROW_INDEX_NONE &&
      row.style == &tl_call_style && time != TL_TIME_NONE && time == tl_axis_get_t2 (axis) &&
      tl_row_find (&row, time, &call))
    tl_axis_select (axis, call.range.begin, call.range.end);
}

/* Dimming */

static gboolean
is_call_row (const TlRow *row, gpointer stacks)
{
  return row->style == &tl_call_style && row->subject < ((TlStacks *) stacks)->calls->tasks->len;
}

static gboolean
describe_to_filter (const TlRow *row, const TlInterval *interval, TlFilterInterval *subject,
                    gpointer stacks)
{
  const TlTask *task = get_task (stacks, row->subject);

  subject->tid = task->tid;
  subject->pid = task->pid;
  subject->host = tl_catalog_get_host_name (
      ((TlStacks *) stacks)->kernel,
      tl_catalog_get_trace_host (((TlStacks *) stacks)->kernel, task->trace));
  subject->comm = tl_stacks_get_task_name (stacks, task);
  subject->name = tl_stacks_get_name (stacks, interval->payload.detail);
  return TRUE;
}

const TlMatcher tl_call_matcher = { is_call_row, describe_to_filter,
                                    (GDestroyNotify) tl_stacks_unref };

void
tl_stack_rows_dim (TlStacks *stacks, TlHighlight *highlight, TlFilter *filter)
{
  if (*tl_filter_get_text (filter) == '\0')
    tl_highlight_clear (highlight);
  else
    tl_highlight_set (highlight, filter, &tl_call_matcher, tl_stacks_ref (stacks));
}
