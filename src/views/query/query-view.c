/* The Query view: an editor for SQL above its result, beside lists of queries and tables. */
#include "state/sql/examples.h"
#include "state/sql/schema.h"
#include "views/base/dialog.h"
#include "views/base/query-progress.h"
#include "views/query/editor.h"
#include "views/query/library.h"
#include "views/query/result-rows.h"
#include "views/query/result-table.h"
#include "views/query/sidebar.h"
#include "widgets/file-dialog.h"
#include "widgets/layout.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define DRAFT_KEY "query.text"

#define TL_TYPE_QUERY_VIEW (tl_query_view_get_type ())
G_DECLARE_FINAL_TYPE (TlQueryView, tl_query_view, TL, QUERY_VIEW, TlView)

struct _TlQueryView
{
  TlView parent_instance;
  TlSqlEditor *editor;
  TlQuerySidebar *sidebar;
  GtkLabel *status;
  GtkWidget *table_box;
  TlQuery *query, *export;

  TlSqlResult *result;   /* Nullable. */
  TlVirtualTable *table; /* NULL unless that has run without a mistake. */
  gboolean is_partial;   /* The latest run began before the trace was loaded. */
  gboolean has_tables;

  /* The query that was last chosen or saved. Both are nullable. */
  char *name, *named_text;
};

G_DEFINE_FINAL_TYPE (TlQueryView, tl_query_view, TL_TYPE_VIEW)

static void
report_error (TlQueryView *self, const GError *error)
{
  tl_document_report_error (tl_view_get_document (TL_VIEW (self)), error);
}

static void
set_name (TlQueryView *self, const char *name, const char *text)
{
  g_free (self->name);
  g_free (self->named_text);
  self->name = g_strdup (name);
  self->named_text = g_strdup (text);
}

/* Returns: (nullable): the name of @text, unless it has been edited since it was chosen. */
static const char *
get_name (TlQueryView *self, const char *text)
{
  return g_strcmp0 (text, self->named_text) == 0 ? self->name : NULL;
}

/* Showing a result */

static char *
describe_mistake (const TlSqlResult *result)
{
  if (!result->has_place)
    return g_strdup (result->mistake);

  g_autofree char *place = tl_sql_span_describe (result->place, result->request->text);

  return g_strdup_printf (_ ("At %s: %s"), place, result->mistake);
}

static char *
describe_rows (const TlQueryView *self, const TlSqlResult *result)
{
  g_autofree char *elapsed = tl_duration_format (result->elapsed);
  GString *text = g_string_new (NULL);

  if (result->is_cut)
    g_string_printf (text, _ ("Only the first %'u rows. Export as CSV writes all of them"),
                     result->n_rows);
  else
    g_string_printf (text, ngettext ("%'u row in %s", "%'u rows in %s", result->n_rows),
                     result->n_rows, elapsed);
  if (self->is_partial)
    g_string_append_printf (text, " · %s", _ ("only of the part of the trace that was loaded"));
  for (char **warning = result->warnings; *warning != NULL; warning++)
    g_string_append_printf (text, " · %s", *warning);
  return g_string_free (text, FALSE);
}

/* Takes over @result, which can be NULL. */
static void
set_result (TlQueryView *self, TlSqlResult *result, const char *status)
{
  TlView *view = TL_VIEW (self);
  GtkStyleContext *style = gtk_widget_get_style_context (GTK_WIDGET (self->status));
  gboolean has_failed = result != NULL && result->mistake != NULL;

  tl_container_clear (self->table_box);
  g_clear_pointer (&self->result, tl_sql_result_free);
  self->result = result;
  self->table = result && !has_failed ? tl_result_table_new (view, result) : NULL;
  if (self->table != NULL)
    gtk_box_pack_start (GTK_BOX (self->table_box), GTK_WIDGET (self->table), TRUE, TRUE, 0);
  gtk_widget_show_all (self->table_box);

  gtk_label_set_text (self->status, status);
  gtk_style_context_remove_class (style, has_failed ? "dim-label" : "error");
  gtk_style_context_add_class (style, has_failed ? "error" : "dim-label");
  tl_view_set_command_enabled (view, "copy", self->table != NULL);
  tl_view_set_command_enabled (view, "export-csv", self->table != NULL);
  tl_view_set_command_enabled (view, "add-row",
                               self->table && tl_sql_result_fits_timeline (result, TL_ROW_STATES));
  tl_view_set_command_enabled (view, "add-counter",
                               self->table && tl_sql_result_fits_timeline (result, TL_ROW_COUNTER));
}

static void
show_result (TlView *view, gpointer data)
{
  TlQueryView *self = TL_QUERY_VIEW (view);
  TlSqlResult *result = data;
  g_autofree char *status =
      result->mistake ? describe_mistake (result) : describe_rows (self, result);

  set_result (self, result, status);
  if (result->has_place)
    tl_sql_editor_mark_mistake (self->editor, result->request->text, result->place);

  /* The sidebar reports a file that cannot be read, and the history is not worth a second error. */
  if (result->mistake == NULL && g_strcmp0 (result->request->text, self->named_text) != 0 &&
      tl_query_library_add (NULL, result->request->text, NULL))
    tl_query_sidebar_reload (self->sidebar);
}

/* Running */

static gpointer
run_request (TlModel *model, gpointer request, GCancellable *cancellable, GError **error)
{
  return tl_sql_result_new (model, request, cancellable, error);
}

static void
run (TlView *view)
{
  TlQueryView *self = TL_QUERY_VIEW (view);
  g_autofree char *text = tl_sql_editor_dup_text (self->editor);

  self->is_partial = !tl_model_is_loaded (tl_view_get_model (view));
  set_result (self, NULL, _ ("No result yet"));
  tl_query_start (self->query, tl_sql_request_new (text, tl_view_get_scope (view)));
  tl_query_show_progress (self->query, view, _ ("Running"), FALSE);
}

static void
on_query_chosen (TlQueryView *self, const char *text, const char *name)
{
  set_name (self, name, text);
  tl_sql_editor_set_text (self->editor, text);
  run (TL_VIEW (self));
}

static void
on_name_chosen (TlQueryView *self, const char *name)
{
  tl_sql_editor_insert (self->editor, name);
  gtk_widget_grab_focus (GTK_WIDGET (self->editor));
}

static void
keep_draft (TlQueryView *self)
{
  g_autofree char *text = tl_sql_editor_dup_text (self->editor);

  tl_document_set_state (tl_view_get_document (TL_VIEW (self)), DRAFT_KEY,
                         (const char *[]){ text, NULL });
}

/* Using a result */

static void
add_to_timeline (TlView *view, int kind)
{
  TlQueryView *self = TL_QUERY_VIEW (view);

  tl_result_rows_add (tl_view_get_document (view), self->result, kind,
                      get_name (self, self->result->request->text));
}

static void
copy_rows (TlView *view)
{
  TlQueryView *self = TL_QUERY_VIEW (view);
  TlRowSpan selected = tl_virtual_table_get_selection (self->table);
  g_autofree char *csv = selected.count > 0
                             ? tl_sql_result_to_csv (self->result, selected.first, selected.count)
                             : tl_sql_result_to_csv (self->result, 0, self->result->n_rows);

  tl_widget_copy_text (GTK_WIDGET (view), csv);
  tl_document_inform (tl_view_get_document (view), "%s",
                      selected.count > 0 ? _ ("Copied the selected rows") : _ ("Copied the table"));
}

static gpointer
run_export (TlModel *model, gpointer data, GCancellable *cancellable, GError **error)
{
  const TlSqlRequest *request = data;

  return tl_sql_request_export (request, model, cancellable, error)
             ? g_filename_display_name (request->path)
             : NULL;
}

static void
on_exported (TlView *view, gpointer name)
{
  tl_document_inform (tl_view_get_document (view), _ ("Exported the table to %s"), (char *) name);
  g_free (name);
}

static void
export_to (GtkWidget *widget, const char *path)
{
  TlQueryView *self = TL_QUERY_VIEW (widget);

  if (self->result == NULL ||
      !tl_document_check_output (tl_view_get_document (TL_VIEW (self)), path))
    return;

  TlSqlRequest *request =
      tl_sql_request_new (self->result->request->text, self->result->request->focus);

  request->path = g_strdup (path);
  tl_query_start (self->export, request);
  tl_query_show_progress (self->export, TL_VIEW (self), _ ("Exporting"), FALSE);
}

static void
export_rows (TlView *view)
{
  tl_choose_file_to_save (GTK_WIDGET (view), _ ("Export Table as CSV"), "query.csv", export_to);
}

/* Saved queries */

static void
on_save_response (GtkWidget *dialog, int response, TlQueryView *self)
{
  g_autofree char *name =
      g_strdup (gtk_entry_get_text (g_object_get_data (G_OBJECT (dialog), "entry")));
  g_autofree char *text = tl_sql_editor_dup_text (self->editor);
  g_autoptr (GError) error = NULL;

  if (response == GTK_RESPONSE_ACCEPT && *g_strstrip (name) == '\0')
    {
      gtk_widget_error_bell (dialog);
      return;
    }

  gtk_widget_destroy (dialog);
  if (response != GTK_RESPONSE_ACCEPT)
    return;

  set_name (self, name, text);
  if (tl_query_library_add (name, text, &error))
    tl_query_sidebar_reload (self->sidebar);
  else
    report_error (self, error);
}

/* The button says when saving would replace a query. */
static void
on_name_typed (GtkEntry *entry, GtkDialog *dialog)
{
  g_autoptr (GArray) stored = tl_query_library_read (NULL);
  g_autofree char *name = g_strstrip (g_strdup (gtk_entry_get_text (entry)));
  gboolean is_taken = FALSE;

  for (guint i = 0; stored != NULL && i < stored->len; i++)
    is_taken |= g_strcmp0 (g_array_index (stored, TlStoredQuery, i).name, name) == 0;
  gtk_button_set_label (
      GTK_BUTTON (gtk_dialog_get_widget_for_response (dialog, GTK_RESPONSE_ACCEPT)),
      is_taken ? _ ("_Replace") : _ ("_Save"));
}

static void
save (TlView *view)
{
  TlQueryView *self = TL_QUERY_VIEW (view);
  GtkWidget *dialog = tl_view_dialog_new (view, _ ("Save Query"), _ ("_Save"), 380, -1);
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "activates-default", TRUE, "margin", 18, NULL);

  tl_widget_describe (entry, _ ("Name of the query"));
  g_signal_connect (entry, "changed", G_CALLBACK (on_name_typed), dialog);
  gtk_entry_set_text (GTK_ENTRY (entry), self->name ? self->name : _ ("My query"));
  gtk_container_add (GTK_CONTAINER (gtk_dialog_get_content_area (GTK_DIALOG (dialog))), entry);
  g_object_set_data (G_OBJECT (dialog), "entry", entry);
  g_signal_connect (dialog, "response", G_CALLBACK (on_save_response), self);
  gtk_widget_show_all (dialog);
  gtk_widget_grab_focus (entry);
}

/* Of the selected saved query, or else of the history. */
static void
delete_stored (TlView *view, int is_saved)
{
  TlQueryView *self = TL_QUERY_VIEW (view);
  g_autofree char *name = is_saved ? tl_query_sidebar_dup_saved_name (self->sidebar) : NULL;
  g_autoptr (GError) error = NULL;

  if (is_saved && name == NULL)
    tl_document_inform (tl_view_get_document (view), "%s", _ ("Select a saved query first"));
  else if (tl_query_library_remove (name, &error))
    tl_query_sidebar_reload (self->sidebar);
  else
    report_error (self, error);
}

/* The view */

static void
tl_query_view_refresh (TlView *view, TlChanges changes)
{
  TlQueryView *self = TL_QUERY_VIEW (view);

  if (!(changes & TL_CHANGE_MODEL) ||
      (self->has_tables && tl_document_is_loading (tl_view_get_document (view))))
    return;

  g_autoptr (GPtrArray) tables = tl_sql_list_tables (tl_view_get_model (view));

  if (!self->has_tables)
    tl_query_sidebar_reload (self->sidebar);
  self->has_tables = TRUE;
  tl_query_sidebar_set_tables (self->sidebar, tables);
  tl_sql_editor_set_tables (self->editor, tables);
}

static void
tl_query_view_constructed (GObject *object)
{
  static const TlQueryFuncs query_funcs = { run_request, show_result,
                                            (GDestroyNotify) tl_sql_request_free,
                                            (GDestroyNotify) tl_sql_result_free };
  static const TlQueryFuncs export_funcs = { run_export, on_exported,
                                             (GDestroyNotify) tl_sql_request_free, g_free };
  TlQueryView *self = TL_QUERY_VIEW (object);
  TlView *view = TL_VIEW (object);

  G_OBJECT_CLASS (tl_query_view_parent_class)->constructed (object);
  tl_view_set_content (view, tl_layout_load (TL_LAYOUT ("query"), "editor", &self->editor,
                                             "sidebar", &self->sidebar, "status", &self->status,
                                             "table_box", &self->table_box, NULL));
  self->query = tl_query_new (view, &query_funcs);
  self->export = tl_query_new (view, &export_funcs);

  const char *draft = *tl_document_get_state (tl_view_get_document (view), DRAFT_KEY);

  set_name (self, _ (tl_sql_examples->title), tl_sql_examples->text);
  tl_sql_editor_set_text (self->editor, draft ? draft : tl_sql_examples->text);
  set_result (self, NULL, _ ("Press Ctrl+Enter to run the query, or choose an example."));

  tl_connect_swapped (self->editor, "run", run, self);
  tl_connect_swapped (gtk_text_view_get_buffer (GTK_TEXT_VIEW (self->editor)), "changed",
                      keep_draft, self);
  tl_connect_swapped (self->sidebar, "query-chosen", on_query_chosen, self);
  tl_connect_swapped (self->sidebar, "name-chosen", on_name_chosen, self);
  tl_connect_swapped (self->sidebar, "failed", report_error, self);
}

static void
tl_query_view_finalize (GObject *object)
{
  set_name (TL_QUERY_VIEW (object), NULL, NULL);
  g_clear_pointer (&TL_QUERY_VIEW (object)->result, tl_sql_result_free);
  G_OBJECT_CLASS (tl_query_view_parent_class)->finalize (object);
}

static void
tl_query_view_class_init (TlQueryViewClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = tl_query_view_constructed;
  G_OBJECT_CLASS (klass)->finalize = tl_query_view_finalize;
  TL_VIEW_CLASS (klass)->refresh = tl_query_view_refresh;
}

static void
tl_query_view_init (TlQueryView *self)
{
  gtk_source_init ();
  g_type_ensure (TL_TYPE_SQL_EDITOR);
  g_type_ensure (TL_TYPE_QUERY_SIDEBAR);
}

static const TlCommand commands[] = {
  { "run", NULL, N_ ("Run"), N_ ("Run the query"), "<Control>Return", run },
  { "save", NULL, N_ ("Save…"), N_ ("Save the query under a name, for every trace"), NULL, save },
  { "add-row", NULL, N_ ("Add as Row"),
    N_ ("Show a result that has a time and a duration as bars on the timeline"),
    .flags = TL_COMMAND_STARTS_GROUP, .activate_with = add_to_timeline, .argument = TL_ROW_STATES },
  { "add-counter", NULL, N_ ("Add as Counter"),
    N_ ("Plot a result that has a time and a number on the timeline"),
    .activate_with = add_to_timeline, .argument = TL_ROW_COUNTER },
  { "copy", "edit-copy-symbolic", N_ ("Copy Rows"),
    N_ ("Copy the selected rows, or all of them, as CSV"), "<Control>c", copy_rows, NULL,
    TL_COMMAND_STARTS_GROUP },
  { "export-csv", "document-save-symbolic", N_ ("Export as CSV…"), NULL, "<Control><Shift>e",
    export_rows },
  { "delete-saved", NULL, N_ ("Delete Saved Query"),
    .flags = TL_COMMAND_IN_MENU | TL_COMMAND_STARTS_GROUP, .activate_with = delete_stored,
    .argument = TRUE },
  { "clear-history", NULL, N_ ("Clear History"), .flags = TL_COMMAND_IN_MENU,
    .activate_with = delete_stored, .argument = FALSE },
  { NULL },
};

const TlViewInfo tl_query_view_info = {
  .id = "query",
  .title = N_ ("Query"),
  .summary = N_ ("Ask anything in SQL"),
  .kind = TL_VIEW_ANALYSIS,
  .get_type = tl_query_view_get_type,
  .commands = { commands },
};
