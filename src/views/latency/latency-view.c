/* The Latency view: a scatter plot of the visible range, with the figures, the histogram and the
 * longest cases of the selection or the whole trace. */
#include "state/analyses/calls/calls.h"
#include "state/analyses/census/census.h"
#include "state/analyses/spans/user-spans.h"
#include "views/charts/case-link.h"
#include "views/charts/chart-view.h"
#include "views/latency/histogram-chart.h"
#include "views/latency/latency-job.h"
#include "widgets/layout.h"
#include "widgets/split.h"
#include "widgets/widgets.h"

#define CHART_FRACTION 0.38
#define GROUPS_FRACTION 0.6

#define TL_TYPE_LATENCY_VIEW (tl_latency_view_get_type ())
G_DECLARE_FINAL_TYPE (TlLatencyView, tl_latency_view, TL, LATENCY_VIEW, TlChartView)

typedef struct
{
  const char *id;
  const char *title;
  TlLatencyKind kinds;
  const char *events; /* Nullable: a pattern for the events that it cannot do without. */
} Subject;

static const Subject subjects[] = {
  { "syscall", N_ ("System calls"), TL_LATENCY_SYSCALL, "*sys*_exit*" },
  { "sched", N_ ("Scheduling"), TL_LATENCY_SCHED, "*sched_wak*" },
  { "irq", N_ ("IRQs and softirqs"), TL_LATENCY_HANDLERS, "*irq*_exit" },
  { "span", N_ ("Spans"), TL_LATENCY_SPAN },
  { "function", N_ ("Functions"), TL_LATENCY_FUNCTION },
};

/* The sources of spans follow those. */
#define N_SUBJECTS (G_N_ELEMENTS (subjects) + TL_N_SPAN_SOURCES)

static Subject
describe_subject (guint index)
{
  if (index < G_N_ELEMENTS (subjects))
    return subjects[index];

  const TlSpanSource *source = tl_span_sources[index - G_N_ELEMENTS (subjects)];

  return (Subject){ source->id, source->plural, tl_latency_kind_of_spans (source) };
}

struct _TlLatencyView
{
  TlChartView parent_instance;

  GtkComboBox *subject_box;
  GtkComboBox *grouping_box;
  GtkLabel *scope_label;
  TlSplit *split;
  TlTable *groups;
  TlTable *cases;
  TlHistogramChart *histogram;
  TlQuery *group_query, *case_query, *next_query;

  TlRange scope;
  TlLatencies *latencies; /* Of the groups that are shown; nullable. */
  TlLatencyFilter filter; /* That of the selected group. */
  TlTime last_found;      /* Where the search for a bar's next case goes on. */
};

G_DEFINE_FINAL_TYPE (TlLatencyView, tl_latency_view, TL_TYPE_CHART_VIEW)

static Subject
get_subject (TlLatencyView *self)
{
  return describe_subject (gtk_combo_box_get_active (self->subject_box));
}

static TlLatencyJob *
job_new (TlLatencyView *self, TlRange range, TlLatencies *latencies)
{
  TlLatencyJob *job = g_atomic_rc_box_new0 (TlLatencyJob);

  job->kinds = get_subject (self).kinds;
  job->source =
      (TlScatterSource){ latencies ? tl_latencies_ref (latencies) : NULL, self->filter, range };
  return job;
}

#define JOB_FUNCS(run, done)                                                                       \
  {                                                                                                \
    run, done, (GDestroyNotify) tl_latency_job_unref, (GDestroyNotify) tl_latency_job_unref        \
  }

/* The scatter plot */

static void
show_points (TlView *view, gpointer result)
{
  g_autoptr (TlLatencyJob) job = result;

  tl_chart_view_take_charts (view, g_steal_pointer (&job->charts));

  /* While the trace loads, a replay would only slow it down, and be out of date. */
  if (job->source.is_preview && !tl_document_is_loading (tl_view_get_document (view)))
    {
      job->source.is_preview = FALSE;
      tl_chart_view_request (TL_CHART_VIEW (view), g_steal_pointer (&job));
    }
}

static void
update_points (TlChartView *view)
{
  TlLatencyView *self = TL_LATENCY_VIEW (view);
  const TlTableRow *group = tl_table_get_selected (self->groups);
  gboolean is_narrowed = self->filter.name != 0 || self->filter.thread != 0;
  TlLatencyJob *job = job_new (self, tl_chart_view_get_range (view), NULL);

  job->title = g_strdup (group && is_narrowed ? group->cells[TL_GROUP_COLUMN_NAME].text
                                              : _ (get_subject (self).title));
  job->source.width = tl_chart_view_get_width (view);
  job->source.is_preview = TRUE;
  tl_chart_view_request (view, job);
}

/* The histogram and the longest cases */

static void
show_cases (TlView *view, gpointer result)
{
  TlLatencyView *self = TL_LATENCY_VIEW (view);
  g_autoptr (TlLatencyJob) job = result;

  tl_table_show_column (self->cases, TL_CASE_COLUMN_THREAD, job->kinds != TL_LATENCY_SCHED);
  tl_table_show_column (self->cases, TL_CASE_COLUMN_RESULT, tl_latency_kind_can_fail (job->kinds));
  tl_table_show_column (self->cases, TL_CASE_COLUMN_ERROR, tl_latency_kind_can_fail (job->kinds));
  tl_table_show_column (self->cases, TL_CASE_COLUMN_PRIORITY,
                        tl_model_has_cpus (tl_view_get_model (view)));
  tl_table_set_rows (self->cases, g_steal_pointer (&job->rows));
  tl_histogram_chart_set (self->histogram, tl_latency_job_get_all (job));
}

static void
on_case_selected (TlView *view, const TlTableRow *row)
{
  if (row != NULL)
    tl_document_set_details (tl_view_get_document (view),
                             tl_latency_case_describe (row->data, tl_view_get_model (view)));
}

static void
on_case_activated (TlChartView *view, const TlTableRow *row)
{
  tl_chart_view_reveal_case (view, row->data);
}

static void
show_next (TlView *view, gpointer result)
{
  g_autoptr (TlLatencyJob) job = result;

  if (job->found.kind == 0)
    return;

  TL_LATENCY_VIEW (view)->last_found = job->found.range.end;
  tl_chart_view_reveal_case (TL_CHART_VIEW (view), &job->found);
}

static void
on_bar_activated (TlLatencyView *self, const TlRange *durations)
{
  TlLatencyJob *job = job_new (self, self->scope, self->latencies);

  job->durations = *durations;
  job->after = self->last_found;
  tl_query_start (self->next_query, job);
}

/* The groups */

/* Returns: the filter that lets the cases of a group's row through. */
static TlLatencyFilter
get_filter (const TlTableRow *row)
{
  if (row == NULL || row->flags & TL_TABLE_ROW_TOTAL)
    return (TlLatencyFilter){ 0 };

  const TlLatencyGroupRow *data = row->data;
  const TlLatencyCase *member = &data->group.longest;
  TlLatencyFilter filter = { 0 };

  if (data->kind != NULL)
    filter = (TlLatencyFilter){ .kinds = member->kind, .name = data->name };
  if (data->is_of_thread)
    filter.thread = member->thread ? member->thread : TL_LATENCY_UNKNOWN_THREAD;
  return filter;
}

static void
follow_selected_group (TlLatencyView *self)
{
  TlLatencyFilter filter = get_filter (tl_table_get_selected (self->groups));
  gboolean has_changed = memcmp (&filter, &self->filter, sizeof filter) != 0;

  self->filter = filter;
  self->last_found = TL_TIME_MIN;
  tl_query_start (self->case_query, job_new (self, self->scope, self->latencies));
  if (has_changed)
    update_points (TL_CHART_VIEW (self));
}

static void
on_group_activated (TlChartView *view, const TlTableRow *row)
{
  tl_chart_view_reveal_case (view, &((const TlLatencyGroupRow *) row->data)->group.longest);
}

static void
show_scope (TlLatencyView *self, gboolean has_cases)
{
  gboolean is_whole = self->scope.begin == TL_TIME_MIN;
  g_autofree char *length = is_whole ? NULL : tl_duration_format (tl_range_length (self->scope));
  g_autofree char *text =
      is_whole ? g_strdup (has_cases ? _ ("In the whole trace") : _ ("None in the whole trace"))
               : g_strdup_printf (
                     has_cases ? _ ("In the selected %s") : _ ("None in the selected %s"), length);

  gtk_label_set_text (self->scope_label, text);
}

/* The columns of the groups matter more than the last ones of the cases, which give way. */
static void
show_group_columns (TlLatencyView *self, const TlLatencyJob *job)
{
  gboolean can_fail = tl_latency_kind_can_fail (job->kinds);

  tl_table_show_column (self->groups, TL_GROUP_COLUMN_TID, job->grouping == TL_LATENCY_BY_THREAD);
  tl_table_show_column (self->groups, TL_GROUP_COLUMN_ERRORS, can_fail);
  tl_table_show_column (self->groups, TL_GROUP_COLUMN_PRIORITY, job->kinds == TL_LATENCY_SCHED);
  tl_split_set_least (self->split, tl_table_get_least_width (self->groups));
}

static void
show_groups (TlView *view, gpointer result)
{
  TlLatencyView *self = TL_LATENCY_VIEW (view);
  g_autoptr (TlLatencyJob) job = result;

  g_clear_pointer (&self->latencies, tl_latencies_unref);
  self->latencies = tl_latencies_ref (job->source.latencies);

  show_scope (self, tl_latency_job_get_all (job) != NULL);
  show_group_columns (self, job);
  tl_table_set_rows (self->groups, g_steal_pointer (&job->rows));
  follow_selected_group (self);
}

static void
update_groups (TlLatencyView *self)
{
  TlLatencyJob *job = job_new (self, self->scope, NULL);

  job->grouping = gtk_combo_box_get_active (self->grouping_box) == 0 ? TL_LATENCY_BY_NAME
                                                                     : TL_LATENCY_BY_THREAD;
  if (self->latencies == NULL)
    show_group_columns (self, job);
  tl_query_start (self->group_query, job);
}

static void
on_subject_changed (TlLatencyView *self)
{
  self->filter = (TlLatencyFilter){ 0 };
  tl_table_select (self->groups, NULL);
  update_groups (self);
  update_points (TL_CHART_VIEW (self));
}

/* The view */

static gboolean
has_subject (TlModel *model, const Subject *subject)
{
  if (subject->events != NULL)
    return tl_census_has_events (model, subject->events);
  return subject->kinds == TL_LATENCY_SPAN ? tl_model_has_user_spans (model)
                                           : tl_calls_get_n_functions (model) > 0;
}

/* Returns: the first subject that the trace has events for, or -1. */
static int
find_subject (TlModel *model)
{
  for (guint i = 0; i < G_N_ELEMENTS (subjects); i++)
    if (has_subject (model, &subjects[i]))
      return i;

  for (guint i = 0; i < TL_N_SPAN_SOURCES; i++)
    if (tl_spans_exist (model, tl_span_sources[i]))
      return (int) (G_N_ELEMENTS (subjects) + i);

  return -1;
}

static gboolean
has_data (TlModel *model)
{
  return find_subject (model) >= 0;
}

static void
refresh_pane (TlView *view, TlChanges changes)
{
  TlLatencyView *self = TL_LATENCY_VIEW (view);
  TlRange scope = tl_view_get_scope (view);
  /* Going to a case selects it, which must not shrink the figures to that one case. */
  gboolean has_new_scope = memcmp (&scope, &self->scope, sizeof scope) != 0 &&
                           !tl_chart_view_has_selected_case (TL_CHART_VIEW (view));

  if (has_new_scope)
    self->scope = scope;
  if (has_new_scope || (changes & TL_CHANGE_MODEL))
    update_groups (self);
}

/* The text of a target is a subject's id, such as "sched". */
static void
tl_latency_view_reveal (TlView *view, const TlTarget *target)
{
  if (target->text != NULL)
    gtk_combo_box_set_active_id (TL_LATENCY_VIEW (view)->subject_box, target->text);
}

static GtkWidget *
create_pane (TlChartView *view)
{
  TlLatencyView *self = TL_LATENCY_VIEW (view);

  self->groups = tl_table_new (TL_VIEW (view), &tl_latency_group_layout);
  g_object_connect (self->groups, "swapped-signal::row-selected", follow_selected_group, self,
                    "swapped-signal::row-activated", on_group_activated, self, NULL);
  return GTK_WIDGET (self->groups);
}

/* The histogram and the longest cases go beside both the plot and the groups. */
static GtkWidget *
tl_latency_view_wrap (TlTimelineView *view, GtkWidget *timeline)
{
  TlLatencyView *self = TL_LATENCY_VIEW (view);
  GtkWidget *plot = TL_TIMELINE_VIEW_CLASS (tl_latency_view_parent_class)->wrap (view, timeline);

  self->histogram = g_object_new (TL_TYPE_HISTOGRAM_CHART, NULL);
  self->cases = tl_table_new (TL_VIEW (view), &tl_latency_case_layout);
  g_object_connect (self->cases, "swapped-signal::row-selected", on_case_selected, self,
                    "swapped-signal::row-clicked", on_case_activated, self,
                    "swapped-signal::row-activated", on_case_activated, self, NULL);
  g_signal_connect_swapped (self->histogram, "bar-activated", G_CALLBACK (on_bar_activated), self);

  GtkWidget *side = tl_split_new (GTK_ORIENTATION_VERTICAL, GTK_WIDGET (self->histogram),
                                  GTK_WIDGET (self->cases), CHART_FRACTION);

  self->split = TL_SPLIT (tl_split_new (GTK_ORIENTATION_HORIZONTAL, plot, side, GROUPS_FRACTION));
  return GTK_WIDGET (self->split);
}

static void
add_tools (TlLatencyView *self)
{
  TlView *view = TL_VIEW (self);
  GtkWidget *tools = tl_layout_load (TL_LAYOUT ("latency-tools"), "subject", &self->subject_box,
                                     "grouping", &self->grouping_box, NULL);

  for (guint i = 0; i < N_SUBJECTS; i++)
    gtk_combo_box_text_append (GTK_COMBO_BOX_TEXT (self->subject_box), describe_subject (i).id,
                               _ (describe_subject (i).title));
  gtk_combo_box_set_active (self->subject_box, MAX (find_subject (tl_view_get_model (view)), 0));
  tl_connect_swapped (self->subject_box, "changed", on_subject_changed, self);
  tl_connect_swapped (self->grouping_box, "changed", update_groups, self);

  tl_view_add_tool (view, tools, _ ("Options"), GTK_PACK_START);
  tl_table_add_filter_entry (self->groups, _ ("Filter rows"));
  self->scope_label = tl_view_add_remark (view, _ ("What the Tables and the Histogram Cover"));
}

static void
tl_latency_view_constructed (GObject *object)
{
  static const TlQueryFuncs group_funcs = JOB_FUNCS (tl_latency_job_find_groups, show_groups);
  static const TlQueryFuncs case_funcs = JOB_FUNCS (tl_latency_job_find_cases, show_cases);
  static const TlQueryFuncs next_funcs = JOB_FUNCS (tl_latency_job_find_next, show_next);
  TlLatencyView *self = TL_LATENCY_VIEW (object);

  G_OBJECT_CLASS (tl_latency_view_parent_class)->constructed (object);
  self->group_query = tl_query_new (TL_VIEW (self), &group_funcs);
  self->case_query = tl_query_new (TL_VIEW (self), &case_funcs);
  self->next_query = tl_query_new (TL_VIEW (self), &next_funcs);
  add_tools (self);
}

static void
tl_latency_view_finalize (GObject *object)
{
  g_clear_pointer (&TL_LATENCY_VIEW (object)->latencies, tl_latencies_unref);
  G_OBJECT_CLASS (tl_latency_view_parent_class)->finalize (object);
}

static void
tl_latency_view_class_init (TlLatencyViewClass *klass)
{
  static const TlChartSetup setup = {
    .columns = TL_CHART_COLUMNS (N_ ("Visible range"), N_ ("Cases"), "00,000,000", "00000 ms"),
    .fraction = CHART_FRACTION,
    .key = { &tl_scatter_looks[1], 1 },
    .query = JOB_FUNCS (tl_latency_job_find_points, show_points),
    .update = update_points,
    .create_pane = create_pane,
    .refresh_pane = refresh_pane,
    .empty = { N_ ("No latencies"),
               N_ ("This view needs the kernel’s system calls, wake-ups or interrupts."),
               "lttng enable-event --kernel --syscall --all\n"
               "lttng enable-event --kernel 'sched_*,irq_*'" },
  };

  G_OBJECT_CLASS (klass)->constructed = tl_latency_view_constructed;
  G_OBJECT_CLASS (klass)->finalize = tl_latency_view_finalize;
  TL_VIEW_CLASS (klass)->reveal = tl_latency_view_reveal;
  TL_TIMELINE_VIEW_CLASS (klass)->wrap = tl_latency_view_wrap;
  tl_chart_view_class_set_up (TL_CHART_VIEW_CLASS (klass), &setup);
}

static void
tl_latency_view_init (TlLatencyView *self)
{
  self->scope = TL_RANGE_ALL;
}

const TlViewInfo tl_latency_view_info = {
  .id = "latency",
  .title = N_ ("Latency"),
  .summary = N_ ("How long system calls, functions, spans, waits for a CPU and handlers take"),
  .kind = TL_VIEW_ANALYSIS,
  .get_type = tl_latency_view_get_type,
  .commands = TL_CHART_COMMANDS,
  .events = "syscall_entry_*,sched_switch,sched_wakeup,irq_*",
  .has_data = has_data,
};
