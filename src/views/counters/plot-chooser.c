#include "views/counters/plot-chooser.h"

#include "core/text/text.h"
#include "state/analyses/census/census.h"
#include "views/base/dialog.h"
#include "views/base/query.h"
#include "widgets/layout.h"

#include <glib/gi18n.h>

#define CHOOSER_KEY "tl-plot-chooser"
#define DIALOG_WIDTH 760
#define DIALOG_HEIGHT 440

/* As in plot-chooser.ui. */
enum
{
  COLUMN_TEXT,
  COLUMN_VALUE, /* The same bytes, which need not be printable. */
};

/* A view has one, which outlasts each dialog. */
typedef struct
{
  TlView *view;
  TlPlotChosenFunc chosen;
  TlQuery *query;
  GtkWidget *dialog;
  GtkWidget *search;
  GtkTreeView *events, *fields, *splits;
} Chooser;

typedef struct
{
  GPtrArray *numbers, *strings;
} Fields;

static GtkListStore *
get_store (GtkTreeView *list)
{
  return GTK_LIST_STORE (gtk_tree_view_get_model (list));
}

static void
append (GtkTreeView *list, const char *text, const char *value)
{
  g_autofree char *printable = tl_text_to_printable (text, -1);

  gtk_list_store_insert_with_values (get_store (list), NULL, -1, COLUMN_TEXT, printable,
                                     COLUMN_VALUE, value, -1);
}

const char *
tl_plot_shorten_field (const char *field)
{
  return field + (g_str_has_prefix (field, "fields.") ? strlen ("fields.") : 0);
}

static void
append_all (GtkTreeView *list, const GPtrArray *names)
{
  for (guint i = 0; i < names->len; i++)
    append (list, tl_plot_shorten_field (names->pdata[i]), names->pdata[i]);
}

static void
select_first (GtkTreeView *list)
{
  g_autoptr (GtkTreePath) first = gtk_tree_path_new_first ();

  gtk_tree_view_set_cursor (list, first, NULL, FALSE);
}

/* Returns: (nullable) */
static char *
dup_selected (GtkTreeView *list)
{
  GtkTreeModel *model;
  GtkTreeIter iter;
  char *value = NULL;

  if (gtk_tree_selection_get_selected (gtk_tree_view_get_selection (list), &model, &iter))
    gtk_tree_model_get (model, &iter, COLUMN_VALUE, &value, -1);
  return value;
}

static gpointer
run_query (TlModel *model, gpointer event, GCancellable *cancellable, GError **error)
{
  Fields *fields = g_new (Fields, 1);

  *fields =
      (Fields){ g_ptr_array_new_with_free_func (g_free), g_ptr_array_new_with_free_func (g_free) };
  tl_counters_list_fields (model, event, fields->numbers, fields->strings, cancellable, error);
  return fields;
}

static void
free_fields (gpointer data)
{
  Fields *fields = data;

  g_ptr_array_unref (fields->numbers);
  g_ptr_array_unref (fields->strings);
  g_free (fields);
}

static void
show_fields (TlView *view, gpointer result)
{
  Chooser *self = g_object_get_data (G_OBJECT (view), CHOOSER_KEY);
  Fields *fields = result;

  append_all (self->fields, fields->numbers);
  append (self->splits, _ ("One row for all"), "");
  append (self->splits, _ ("CPU"), TL_SPLIT_BY_CPU);
  append_all (self->splits, fields->strings);
  append_all (self->splits, fields->numbers);
  select_first (self->fields);
  select_first (self->splits);
  gtk_dialog_set_response_sensitive (GTK_DIALOG (self->dialog), GTK_RESPONSE_ACCEPT,
                                     fields->numbers->len > 0);
  free_fields (fields);
}

static void
on_event_selected (Chooser *self)
{
  if (self->dialog == NULL)
    return;

  char *event = dup_selected (self->events);

  gtk_list_store_clear (get_store (self->fields));
  gtk_list_store_clear (get_store (self->splits));
  gtk_dialog_set_response_sensitive (GTK_DIALOG (self->dialog), GTK_RESPONSE_ACCEPT, FALSE);
  if (event != NULL)
    tl_query_start (self->query, event);
  else
    tl_query_cancel (self->query);
}

/* Returns: (transfer container): the sorted names that hold @part, of the events that occur. */
static GList *
find_event_names (TlModel *model, const char *part)
{
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);
  TlTraceset *traceset = tl_model_get_traceset (model);

  for (guint t = 0; t < tl_traceset_get_n_traces (traceset); t++)
    {
      TlTrace *trace = tl_traceset_get_trace (traceset, t);

      for (guint id = 0; id < tl_trace_get_n_event_classes (trace); id++)
        {
          const TlEventClass *klass = tl_trace_get_event_class (trace, id);

          if (tl_census_count_class (model, klass) > 0 && strcasestr (klass->name, part) != NULL)
            g_hash_table_add (names, klass->name);
        }
    }
  return g_list_sort (g_hash_table_get_keys (names), (GCompareFunc) strcmp);
}

static void
list_events (Chooser *self)
{
  g_autoptr (GList) names = find_event_names (tl_view_get_model (self->view),
                                              gtk_entry_get_text (GTK_ENTRY (self->search)));

  gtk_list_store_clear (get_store (self->events));
  for (GList *name = names; name != NULL; name = name->next)
    append (self->events, name->data, name->data);
  select_first (self->events);
}

static void
on_response (Chooser *self, int response)
{
  g_autofree char *event = dup_selected (self->events);
  g_autofree char *field = dup_selected (self->fields);
  g_autofree char *split = dup_selected (self->splits);

  gtk_widget_destroy (self->dialog);
  if (response == GTK_RESPONSE_ACCEPT && event != NULL && field != NULL)
    self->chosen (self->view, &(TlPlot){ event, field, split ? split : "" });
}

static void
on_dialog_destroyed (Chooser *self)
{
  self->dialog = NULL;
  tl_query_cancel (self->query);
}

static Chooser *
get_chooser (TlView *view)
{
  static const TlQueryFuncs funcs = { run_query, show_fields, g_free, free_fields };
  Chooser *self = g_object_get_data (G_OBJECT (view), CHOOSER_KEY);

  if (self == NULL)
    {
      self = g_new (Chooser, 1);
      *self = (Chooser){ view, .query = tl_query_new (view, &funcs) };
      g_object_set_data_full (G_OBJECT (view), CHOOSER_KEY, self, g_free);
    }
  return self;
}

void
tl_choose_plot (TlView *view, TlPlotChosenFunc chosen)
{
  Chooser *self = get_chooser (view);
  GtkWidget *content =
      tl_layout_load (TL_LAYOUT ("plot-chooser"), "search", &self->search, "events", &self->events,
                      "fields", &self->fields, "splits", &self->splits, NULL);

  self->chosen = chosen;
  self->dialog =
      tl_view_dialog_new (view, _ ("Add Counter"), _ ("_Plot"), DIALOG_WIDTH, DIALOG_HEIGHT);
  gtk_container_add (GTK_CONTAINER (gtk_dialog_get_content_area (GTK_DIALOG (self->dialog))),
                     content);

  g_signal_connect_swapped (self->search, "changed", G_CALLBACK (list_events), self);
  g_signal_connect_swapped (gtk_tree_view_get_selection (self->events), "changed",
                            G_CALLBACK (on_event_selected), self);
  g_signal_connect_swapped (self->dialog, "response", G_CALLBACK (on_response), self);
  g_signal_connect_swapped (self->dialog, "destroy", G_CALLBACK (on_dialog_destroyed), self);
  gtk_dialog_set_response_sensitive (GTK_DIALOG (self->dialog), GTK_RESPONSE_ACCEPT, FALSE);
  list_events (self);
  gtk_widget_show_all (self->dialog);
}
