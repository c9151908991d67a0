#include "views/events/groups-pane.h"

#include "state/tables/groups-table.h"
#include "state/tables/registry.h"
#include "views/base/query-progress.h"
#include "views/events/field-menu.h"
#include "views/table/table.h"
#include "widgets/layout.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>
#include <math.h>

#define PANE_KEY "tl-groups-pane"
#define MAX_SHARE_OF_VIEW 0.7

/* Both the request and, once it has run, the result. Counted. */
typedef struct
{
  TlTableCursor *cursor; /* It owns the strings of the groups in the table's rows. */
  TlTableRow *root;
  GError *error;
} Reading;

struct _TlGroupsPane
{
  TlView *view;
  TlListFieldsFunc list_fields;
  TlQuery *query;
  GtkWidget *root, *status, *retry_button, *by_button, *sum_button, *close_button;
  GtkLabel *status_label;
  TlTable *table;

  char *by;       /* NULL while nothing is grouped. */
  char *summed;   /* Nullable. */
  TlFilter *base; /* The filter whose matches are grouped. */
  char *narrowed; /* Nullable: the filter that the selected group has set. */
  Reading *shown; /* Nullable. */
};

static const TlTableLayout layout = { &tl_groups_table, N_ ("Groups"), .sort_key = "count" };

char *
tl_filter_text_narrow (const char *filter, const char *condition)
{
  gboolean has_or = g_regex_match_simple ("\\|\\||\\bor\\b", filter, G_REGEX_CASELESS, 0);

  return *filter ? g_strdup_printf (has_or ? "(%s) && %s" : "%s && %s", filter, condition)
                 : g_strdup (condition);
}

/* Reading the groups */

static void
clear_reading (gpointer data)
{
  Reading *reading = data;

  tl_table_cursor_free (reading->cursor);
  g_clear_pointer (&reading->root, tl_table_row_free);
  g_clear_error (&reading->error);
}

static void
release_reading (gpointer reading)
{
  g_atomic_rc_box_release_full (reading, clear_reading);
}

/* The column of values holds text, in which 10 would come before 9. */
static void
sort_values_as_numbers (TlTableRow *root)
{
  for (guint i = 0; i < tl_table_row_count_children (root); i++)
    {
      TlTableRow *row = root->children->pdata[i];
      const TlEventGroup *group = row->data;

      row->cells[0].has_number = !isnan (group->number);
      row->cells[0].real = isnan (group->number) ? 0 : group->number;
    }
}

static gpointer
read_groups (TlModel *model, gpointer request, GCancellable *cancellable, GError **error)
{
  Reading *reading = request;
  TlRange loaded = { TL_TIME_MIN, tl_time_shift (tl_model_get_range (model).end, 1) };

  if (tl_table_cursor_open (reading->cursor, model, loaded, cancellable, &reading->error))
    reading->root = tl_table_layout_read (&layout, reading->cursor, &reading->error);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;

  if (reading->root != NULL)
    sort_values_as_numbers (reading->root);
  return g_atomic_rc_box_acquire (reading);
}

static void
show_status (TlGroupsPane *self, const char *text, gboolean offers_retry)
{
  gtk_label_set_text (self->status_label, text);
  gtk_widget_set_visible (self->status, *text != '\0');
  gtk_widget_set_visible (self->retry_button, offers_retry);
}

static void
clear_rows (TlGroupsPane *self)
{
  tl_table_set_rows (self->table, tl_table_layout_read_rows (&layout, NULL, NULL));
  g_clear_pointer (&self->shown, release_reading);
  gtk_widget_hide (GTK_WIDGET (self->table));
}

static void
widen_to_table (TlGroupsPane *self)
{
  GtkPaned *paned = GTK_PANED (gtk_widget_get_parent (self->root));
  int room = gtk_widget_get_allocated_width (GTK_WIDGET (paned)) * MAX_SHARE_OF_VIEW;
  int width = MIN (tl_table_get_least_width (self->table), room);

  gtk_paned_set_position (paned, MAX (width, gtk_paned_get_position (paned)));
}

static void
take_groups (TlView *view, gpointer result)
{
  TlGroupsPane *self = g_object_get_data (G_OBJECT (view), PANE_KEY);
  Reading *reading = result;

  if (reading->root == NULL)
    {
      clear_rows (self);
      show_status (self, reading->error->message, FALSE);
    }
  else
    {
      show_status (self, ((const TlTableReading *) reading->root->data)->warning, FALSE);
      tl_table_set_rows (self->table, g_steal_pointer (&reading->root));
      gtk_widget_show (GTK_WIDGET (self->table));
      widen_to_table (self);
    }
  g_clear_pointer (&self->shown, release_reading);
  self->shown = reading;
}

static const TlQueryFuncs query_funcs = { read_groups, take_groups, release_reading,
                                          release_reading };

static void
start_reading (TlGroupsPane *self)
{
  const char *arguments[] = { "by", self->by, self->summed ? "sum" : NULL, self->summed, NULL };
  g_autoptr (GError) error = NULL;
  TlTableCursor *cursor = tl_table_cursor_new (&tl_groups_table, arguments, &error);

  if (cursor == NULL)
    {
      show_status (self, error->message, FALSE);
      return;
    }

  Reading *reading = g_atomic_rc_box_new0 (Reading);

  reading->cursor = cursor;
  tl_groups_table_set_filter (cursor, self->base);
  tl_query_start (self->query, reading);
  tl_query_show_progress (self->query, self->view, _ ("Grouping"), FALSE);
}

/* The old groups go at once, so that none are left to mislead if the reading is cancelled. */
static void
regroup (TlGroupsPane *self)
{
  tl_query_cancel (self->query);
  clear_rows (self);
  show_status (self, _ ("The groups appear once all the events are read."), TRUE);
  if (self->by != NULL)
    start_reading (self);
}

static void
follow_filter (TlGroupsPane *self)
{
  g_clear_pointer (&self->base, tl_filter_unref);
  g_clear_pointer (&self->narrowed, g_free);
  self->base = tl_document_dup_parsed_filter (tl_view_get_document (self->view));
}

void
tl_groups_pane_refresh (TlGroupsPane *self, TlChanges changes)
{
  const char *filter = tl_document_get_filter (tl_view_get_document (self->view));

  if (self->by == NULL)
    return;

  if ((changes & TL_CHANGE_FILTER) && g_str_equal (filter, tl_filter_get_text (self->base)))
    {
      g_clear_pointer (&self->narrowed, g_free);
      tl_table_select (self->table, NULL);
    }
  else if ((changes & TL_CHANGE_FILTER) && g_strcmp0 (filter, self->narrowed) != 0)
    {
      follow_filter (self);
      regroup (self);
      return;
    }
  if ((changes & TL_CHANGE_MODEL) && !tl_query_postpone (self->query))
    start_reading (self);
}

/* The user's choices */

static void
show_group (TlGroupsPane *self, const TlTableRow *row)
{
  TlDocument *document = tl_view_get_document (self->view);
  const TlEventGroup *group = row ? row->data : NULL;

  if (group != NULL && group->condition == NULL)
    tl_document_inform (document, "%s", _ ("A filter cannot spell the name of this field"));
  else if (group != NULL)
    {
      g_free (self->narrowed);
      self->narrowed = tl_filter_text_narrow (tl_filter_get_text (self->base), group->condition);
      tl_document_set_filter (document, self->narrowed);
    }
}

static void
label_button (GtkWidget *button, const char *path, const char *unset, const char *prefix)
{
  g_autofree char *title = path ? tl_field_dup_title (path) : NULL;
  g_autofree char *text = path ? g_strjoin (" ", prefix, title, NULL) : g_strdup (unset);

  gtk_label_set_text (GTK_LABEL (gtk_bin_get_child (GTK_BIN (button))), text);
}

static void
show_choices (TlGroupsPane *self)
{
  label_button (self->by_button, self->by, _ ("Group By…"), _ ("Grouped by:"));
  label_button (self->sum_button, self->summed, _ ("Sum Of…"), _ ("Sum of:"));
  gtk_widget_set_visible (self->sum_button, self->by != NULL);
  gtk_widget_set_visible (self->close_button, self->by != NULL);
  gtk_widget_set_visible (self->root, self->by != NULL);
}

/* Choosing the field that is checked turns it off. */
static void
toggle_path (char **chosen, const char *path)
{
  g_autofree char *old = *chosen;

  *chosen = g_strcmp0 (old, path) == 0 ? NULL : g_strdup (path);
}

static void
group_by (const char *path, gpointer data)
{
  TlGroupsPane *self = data;

  toggle_path (&self->by, path);
  follow_filter (self);
  show_choices (self);
  regroup (self);
}

static void
sum_up (const char *path, gpointer data)
{
  TlGroupsPane *self = data;

  toggle_path (&self->summed, path);
  show_choices (self);
  regroup (self);
}

void
tl_groups_pane_choose (TlGroupsPane *self, const char *const *offered, GtkWidget *button)
{
  TlFieldMenu menu = { _ ("Group the Matches By"), offered, (const char *[]){ self->by, NULL },
                       group_by, self };

  tl_field_menu_pop_up (&menu, self->view, button);
}

static void
on_by_clicked (TlGroupsPane *self)
{
  g_auto (GStrv) offered = self->list_fields (self->view, FALSE);

  tl_groups_pane_choose (self, (const char *const *) offered, self->by_button);
}

static void
on_sum_clicked (TlGroupsPane *self)
{
  g_auto (GStrv) offered = self->list_fields (self->view, TRUE);
  TlFieldMenu menu = { _ ("Show the Sum and Extremes Of"), (const char *const *) offered,
                       (const char *[]){ self->summed, NULL }, sum_up, self };

  tl_field_menu_pop_up (&menu, self->view, self->sum_button);
}

static void
on_close_clicked (TlGroupsPane *self)
{
  group_by (NULL, self);
}

void
tl_groups_pane_copy (TlGroupsPane *self)
{
  TlDocument *document = tl_view_get_document (self->view);

  if (tl_table_row_count_children (tl_table_get_rows (self->table)) == 0)
    {
      tl_document_inform (document, "%s", _ ("There are no groups"));
      return;
    }

  g_autofree char *csv = tl_table_to_csv (self->table, FALSE);

  tl_widget_copy_text (GTK_WIDGET (self->view), csv);
  tl_document_inform (document, "%s", _ ("Copied the groups"));
}

/* The pane */

static void
free_pane (gpointer data)
{
  g_autofree TlGroupsPane *self = data;

  g_free (self->by);
  g_free (self->summed);
  g_free (self->narrowed);
  g_clear_pointer (&self->base, tl_filter_unref);
  g_clear_pointer (&self->shown, release_reading);
}

/* It replaces the view's context menu, whose commands are about an event. */
static void
attach_context_menu (TlTable *table)
{
  g_autoptr (GMenu) model = g_menu_new ();

  g_menu_append (model, _ ("Copy the Groups as CSV"), "view.copy-groups");
  gtk_menu_attach_to_widget (GTK_MENU (gtk_menu_new_from_model (G_MENU_MODEL (model))),
                             gtk_bin_get_child (GTK_BIN (table)), NULL);
}

GtkWidget *
tl_groups_pane_get_widget (TlGroupsPane *self)
{
  return self->root;
}

TlGroupsPane *
tl_groups_pane_new (TlView *view, TlListFieldsFunc list_fields)
{
  TlGroupsPane *self = g_new (TlGroupsPane, 1);

  *self = (TlGroupsPane){ view, list_fields, tl_query_new (view, &query_funcs) };
  g_object_set_data_full (G_OBJECT (view), PANE_KEY, self, free_pane);

  self->root = tl_layout_load (TL_LAYOUT ("groups-pane"), "status", &self->status, "status-label",
                               &self->status_label, "retry", &self->retry_button, NULL);
  self->table = tl_table_new (view, &layout);
  attach_context_menu (self->table);
  gtk_box_pack_start (GTK_BOX (self->root), GTK_WIDGET (self->table), TRUE, TRUE, 0);
  gtk_widget_show_all (GTK_WIDGET (self->table));
  tl_view_add_tool (view,
                    tl_layout_load (TL_LAYOUT ("groups-tools"), "by", &self->by_button, "sum",
                                    &self->sum_button, "close", &self->close_button, NULL),
                    _ ("Group the matches by a field"), GTK_PACK_START);
  show_choices (self);

  g_signal_connect_swapped (self->table, "row-selected", G_CALLBACK (show_group), self);
  g_signal_connect_swapped (self->retry_button, "clicked", G_CALLBACK (regroup), self);
  g_signal_connect_swapped (self->by_button, "clicked", G_CALLBACK (on_by_clicked), self);
  g_signal_connect_swapped (self->sum_button, "clicked", G_CALLBACK (on_sum_clicked), self);
  g_signal_connect_swapped (self->close_button, "clicked", G_CALLBACK (on_close_clicked), self);
  return self;
}
