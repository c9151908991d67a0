/* Outliers: a sentence for each cause of slow cases, above the cases of the selected one. */
#include "state/analyses/calls/calls.h"
#include "state/analyses/latency/latency.h"
#include "state/analyses/outliers/sentences.h"
#include "state/analyses/spans/user-spans.h"
#include "state/tables/outliers-table.h"
#include "state/tables/registry.h"
#include "views/base/query.h"
#include "views/outliers/outlier-link.h"
#include "views/table/table.h"
#include "widgets/layout.h"
#include "widgets/split.h"
#include "widgets/widgets.h"

#define CAUSES_FRACTION 0.55

/* Each is a widget. */
#define MAX_CAUSES 200

#define TL_TYPE_OUTLIERS_VIEW (tl_outliers_view_get_type ())
G_DECLARE_FINAL_TYPE (TlOutliersView, tl_outliers_view, TL, OUTLIERS_VIEW, TlView)

struct _TlOutliersView
{
  TlView parent_instance;

  GtkComboBox *kind_box;
  GtkListBox *causes;
  GtkLabel *limits;
  GtkLabel *scope_label;
  TlTable *cases;
  TlQuery *query;

  TlOutliers *outliers; /* Nullable. */
  TlRange scope;
};

G_DEFINE_FINAL_TYPE (TlOutliersView, tl_outliers_view, TL_TYPE_VIEW)

#define KEY_COLUMN 1

static const TlTableLayout layout = {
  &tl_outliers_table,
  N_ ("Slow cases"),
  NULL,
  { "name", "key", "duration_ns", "usual_ns", "tid", "start_ns", "culprit_tid" },
  "duration_ns",
};

/* The kinds */

typedef struct
{
  TlLatencyKind kind;
  const char *title;
} Kind;

static const Kind own_kinds[] = {
  { TL_LATENCY_SPAN, N_ ("Spans") },
  { TL_LATENCY_FUNCTION, N_ ("Functions") },
  { TL_LATENCY_SYSCALL, N_ ("System calls") },
  { TL_LATENCY_SCHED, N_ ("Scheduling") },
};

/* The sources of spans follow those. */
#define N_KINDS (G_N_ELEMENTS (own_kinds) + TL_N_SPAN_SOURCES)

static Kind
get_kind (guint index)
{
  if (index < G_N_ELEMENTS (own_kinds))
    return own_kinds[index];

  const TlSpanSource *source = tl_span_sources[index - G_N_ELEMENTS (own_kinds)];

  return (Kind){ tl_latency_kind_of_spans (source), source->plural };
}

/* The cases */

static const TlOutlierGroup *
get_group (TlOutliersView *self, GtkListBoxRow *row)
{
  return &g_array_index (self->outliers->groups, TlOutlierGroup, gtk_list_box_row_get_index (row));
}

static const TlOutlier *
get_outlier (TlOutliersView *self, const TlTableRow *row)
{
  const TlOutlierRow *data = row->data;

  return &g_array_index (self->outliers->groups, TlOutlierGroup, data->group - 1)
              .members[data->member];
}

static void
describe (TlOutliersView *self, const TlOutlier *outlier)
{
  tl_document_set_details (tl_view_get_document (TL_VIEW (self)),
                           tl_outlier_describe (outlier, tl_view_get_model (TL_VIEW (self))));
}

static void
on_case_selected (TlOutliersView *self, const TlTableRow *row)
{
  if (row != NULL)
    describe (self, get_outlier (self, row));
}

static void
on_case_activated (TlOutliersView *self, const TlTableRow *row)
{
  tl_outlier_reveal (get_outlier (self, row), tl_view_get_document (TL_VIEW (self)));
}

/* Lists the cases of the groups from @first up to @end. */
static void
show_cases (TlOutliersView *self, guint first, guint end)
{
  TlModel *model = tl_view_get_model (TL_VIEW (self));
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  g_autoptr (GArray) rows = tl_outliers_table_list (self->outliers, first, end, catalog);

  tl_table_select (self->cases, NULL);
  tl_table_show_column (self->cases, KEY_COLUMN, self->outliers->has_keys);
  tl_table_set_rows (self->cases, tl_table_layout_read_rows (&layout, model, rows));
}

/* The causes */

static void
on_cause_selected (TlOutliersView *self, GtkListBoxRow *row)
{
  if (row == NULL)
    return;

  show_cases (self, gtk_list_box_row_get_index (row), gtk_list_box_row_get_index (row) + 1);
  describe (self, get_group (self, row)->members);
}

static void
on_cause_activated (TlOutliersView *self, GtkListBoxRow *row)
{
  tl_outlier_reveal (get_group (self, row)->members, tl_view_get_document (TL_VIEW (self)));
}

static void
add_cause (TlOutliersView *self, const TlOutlierGroup *group, const TlCatalog *catalog)
{
  GtkLabel *cost, *sentence;
  GtkWidget *row =
      tl_layout_load (TL_LAYOUT ("outlier-cause"), "cost", &cost, "sentence", &sentence, NULL);
  g_autofree char *excess = tl_duration_format (group->excess);
  g_autofree char *text = tl_outlier_group_describe (group, catalog);

  gtk_label_set_text (cost, excess);
  gtk_label_set_text (sentence, text);
  tl_widget_set_accessible_name (row, text);
  gtk_container_add (GTK_CONTAINER (self->causes), row);
}

static void
set_header (GtkListBoxRow *row, GtkListBoxRow *before, gpointer data)
{
  TlOutliersView *self = data;
  gboolean is_inner = get_group (self, row)->is_inner;
  GtkWidget *header;

  if (before != NULL && get_group (self, before)->is_inner == is_inner)
    header = gtk_separator_new (GTK_ORIENTATION_HORIZONTAL);
  else
    {
      GtkLabel *title;

      header = tl_layout_load (TL_LAYOUT ("outlier-heading"), "title", &title, NULL);
      gtk_label_set_text (title,
                          is_inner ? _ ("Parts of the cases above") : _ ("Time lost, by cause"));
    }
  gtk_list_box_row_set_header (row, header);
}

static void
show_limits (TlOutliersView *self)
{
  g_autofree char *text = tl_outliers_describe_limits (self->outliers);

  if (self->outliers->groups->len == 0)
    {
      tl_view_show_empty (TL_VIEW (self), _ ("No outliers"), text, NULL);
      return;
    }

  if (text == NULL && self->outliers->groups->len > MAX_CAUSES)
    text = g_strdup_printf (_ ("These are the first %d of %u causes. A shorter range has fewer."),
                            MAX_CAUSES, self->outliers->groups->len);
  gtk_label_set_text (self->limits, text);
  gtk_widget_set_visible (GTK_WIDGET (self->limits), text != NULL);
  tl_view_show_content (TL_VIEW (self));
}

static void
show_scope (TlOutliersView *self)
{
  gboolean is_whole = self->scope.begin == TL_TIME_MIN;
  g_autofree char *length = is_whole ? NULL : tl_duration_format (tl_range_length (self->scope));
  g_autofree char *text = is_whole ? g_strdup (_ ("In the whole trace"))
                                   : g_strdup_printf (_ ("In the selected %s"), length);

  gtk_label_set_text (self->scope_label, text);
}

static void
show_outliers (TlView *view, gpointer outliers)
{
  TlOutliersView *self = TL_OUTLIERS_VIEW (view);
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (tl_view_get_model (view));

  g_signal_handlers_block_by_func (self->causes, on_cause_selected, self);
  tl_container_clear (GTK_WIDGET (self->causes));
  tl_table_select (self->cases, NULL);
  g_clear_pointer (&self->outliers, tl_outliers_free);
  self->outliers = outliers;

  GArray *groups = self->outliers->groups;

  for (guint i = 0; i < MIN (groups->len, MAX_CAUSES); i++)
    add_cause (self, &g_array_index (groups, TlOutlierGroup, i), catalog);
  gtk_list_box_select_row (self->causes, gtk_list_box_get_row_at_index (self->causes, 0));
  g_signal_handlers_unblock_by_func (self->causes, on_cause_selected, self);

  show_cases (self, 0, MIN (groups->len, 1));
  show_limits (self);
  show_scope (self);
}

/* The view */

static gpointer
find (TlModel *model, gpointer request, GCancellable *cancellable, GError **error)
{
  TlOutlierQuery *query = request;

  query->source = query->kind == TL_LATENCY_SPAN ? tl_user_spans_get (model, NULL)
                                                 : tl_latency_kind_get_source (query->kind);
  return tl_outliers_find (model, query, cancellable, error);
}

static void
start_query (TlOutliersView *self)
{
  TlOutlierQuery query = { get_kind (gtk_combo_box_get_active (self->kind_box)).kind,
                           .range = self->scope };

  tl_query_start (self->query, g_memdup2 (&query, sizeof query));
}

/* Going to a case selects it, which must not shrink the list to that one case. */
static gboolean
is_case_selected (TlOutliersView *self, TlRange selection)
{
  for (guint i = 0; self->outliers != NULL && i < self->outliers->cases->len; i++)
    {
      const TlOutlier *outlier = &g_array_index (self->outliers->cases, TlOutlier, i);
      const TlRange places[] = { outlier->latency.range, outlier->usual_range,
                                 outlier->cause.longest };

      for (guint j = 0; j < G_N_ELEMENTS (places); j++)
        if (selection.begin == places[j].begin && selection.end == places[j].end)
          return TRUE;
    }
  return FALSE;
}

static void
tl_outliers_view_refresh (TlView *view, TlChanges changes)
{
  TlOutliersView *self = TL_OUTLIERS_VIEW (view);
  TlRange scope = tl_view_get_scope (view);
  const TlDetails *details = tl_document_get_details (tl_view_get_document (view));
  gboolean is_one_thing = details != NULL && memcmp (&scope, &details->range, sizeof scope) == 0;
  gboolean has_new_scope = memcmp (&scope, &self->scope, sizeof scope) != 0 && !is_one_thing &&
                           !is_case_selected (self, scope);

  if (has_new_scope)
    self->scope = scope;
  if (has_new_scope || (changes & TL_CHANGE_MODEL && !tl_query_postpone (self->query)))
    start_query (self);
}

/* The text of a target is a kind, such as "span". It is shown for the whole trace. */
static void
tl_outliers_view_reveal (TlView *view, const TlTarget *target)
{
  TlOutliersView *self = TL_OUTLIERS_VIEW (view);

  if (target->text == NULL)
    return;

  self->scope = TL_RANGE_ALL;
  gtk_combo_box_set_active_id (self->kind_box, target->text);
  start_query (self);
}

static void
add_tools (TlOutliersView *self)
{
  TlView *view = TL_VIEW (self);
  GtkWidget *box = gtk_combo_box_text_new ();

  self->kind_box = GTK_COMBO_BOX (box);
  for (guint i = 0; i < N_KINDS; i++)
    gtk_combo_box_text_append (GTK_COMBO_BOX_TEXT (box),
                               tl_latency_kind_to_string (get_kind (i).kind),
                               _ (get_kind (i).title));
  gtk_combo_box_set_active_id (self->kind_box, tl_latency_kind_to_string (tl_outliers_choose_kind (
                                                   tl_view_get_model (view))));
  tl_connect_swapped (box, "changed", start_query, self);
  tl_view_add_tool (view, box, _ ("Kind of Case"), GTK_PACK_START);
  self->scope_label = tl_view_add_remark (view, _ ("What the List Covers"));
}

static void
tl_outliers_view_constructed (GObject *object)
{
  static const TlQueryFuncs funcs = { find, show_outliers, g_free,
                                      (GDestroyNotify) tl_outliers_free };
  TlOutliersView *self = TL_OUTLIERS_VIEW (object);
  TlView *view = TL_VIEW (object);
  GtkWidget *scroller = tl_layout_load (TL_LAYOUT ("outliers"), "causes", &self->causes, "limits",
                                        &self->limits, NULL);

  G_OBJECT_CLASS (tl_outliers_view_parent_class)->constructed (object);
  self->query = tl_query_new (view, &funcs);
  self->cases = tl_table_new (view, &layout);
  g_object_connect (self->cases, "swapped-signal::row-selected", on_case_selected, self,
                    "swapped-signal::row-clicked", on_case_activated, self,
                    "swapped-signal::row-activated", on_case_activated, self, NULL);
  g_object_connect (self->causes, "swapped-signal::row-selected", on_cause_selected, self,
                    "swapped-signal::row-activated", on_cause_activated, self, NULL);
  gtk_list_box_set_header_func (self->causes, set_header, self, NULL);
  gtk_container_set_focus_vadjustment (
      GTK_CONTAINER (self->causes),
      gtk_scrolled_window_get_vadjustment (GTK_SCROLLED_WINDOW (scroller)));
  add_tools (self);
  tl_view_set_content (view, tl_split_new (GTK_ORIENTATION_VERTICAL, scroller,
                                           GTK_WIDGET (self->cases), CAUSES_FRACTION));
}

static void
tl_outliers_view_finalize (GObject *object)
{
  g_clear_pointer (&TL_OUTLIERS_VIEW (object)->outliers, tl_outliers_free);
  G_OBJECT_CLASS (tl_outliers_view_parent_class)->finalize (object);
}

static void
tl_outliers_view_class_init (TlOutliersViewClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = tl_outliers_view_constructed;
  G_OBJECT_CLASS (klass)->finalize = tl_outliers_view_finalize;
  TL_VIEW_CLASS (klass)->refresh = tl_outliers_view_refresh;
  TL_VIEW_CLASS (klass)->reveal = tl_outliers_view_reveal;
}

static void
tl_outliers_view_init (TlOutliersView *self)
{
  self->scope = TL_RANGE_ALL;
}

static void
copy_causes (TlView *view)
{
  const TlOutliers *outliers = TL_OUTLIERS_VIEW (view)->outliers;
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (tl_view_get_model (view));
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; outliers != NULL && i < outliers->groups->len; i++)
    {
      g_autofree char *sentence =
          tl_outlier_group_describe (&g_array_index (outliers->groups, TlOutlierGroup, i), catalog);

      g_string_append_printf (text, "%s\n", sentence);
    }
  tl_widget_copy_text (GTK_WIDGET (view), text->str);
}

static const TlCommand commands[] = {
  { "copy-causes", NULL, N_ ("Copy Causes"), .activate = copy_causes, .flags = TL_COMMAND_IN_MENU },
  { NULL },
};

static gboolean
has_data (TlModel *model)
{
  return tl_model_has_cpus (model) || tl_calls_get_n_functions (model) > 0 ||
         tl_model_has_user_spans (model);
}

const TlViewInfo tl_outliers_view_info = {
  .id = "outliers",
  .title = N_ ("Outliers"),
  .summary = N_ ("Which spans and calls were unusually slow, and why"),
  .kind = TL_VIEW_ANALYSIS,
  .get_type = tl_outliers_view_get_type,
  .commands = { tl_table_commands, commands },
  .has_data = has_data,
};
