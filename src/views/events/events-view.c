/* The Events view: a table of all events or of the filter's matches, which follows T1 and sets it.
 */
#include "core/text/count-format.h"
#include "views/base/commands.h"
#include "views/base/event-search.h"
#include "views/base/query.h"
#include "views/events/columns.h"
#include "views/events/cursor.h"
#include "views/events/export.h"
#include "views/events/field-columns.h"
#include "views/events/groups-pane.h"
#include "views/events/locate.h"
#include "views/events/row-actions.h"
#include "views/spans/span-dialog.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define GROUPS_WIDTH 300

G_DECLARE_FINAL_TYPE (TlEventsView, tl_events_view, TL, EVENTS_VIEW, TlView)

struct _TlEventsView
{
  TlView parent_instance;

  TlVirtualTable *table;
  GtkWidget *count_label;
  TlEventSearch *search;
  TlEventCursor *cursor;
  TlEventExporter *exporter;
  TlGroupsPane *groups;
  TlQuery *paging;
  TlQuery *locating;

  TlEventList *all;
  TlEventList *list; /* What the table shows: @all or the matches. */
  TlFilter *marks;
  GStrv columns; /* The paths of the fields that are columns. */
  TlEventPage *page;
  gboolean must_locate; /* The table has not caught up with the cursor or T1. */
};

G_DEFINE_FINAL_TYPE (TlEventsView, tl_events_view, TL_TYPE_VIEW)

/* Showing rows */

static void
fill_row (GtkListStore *store, GtkTreeIter *iter, guint64 row, gpointer data)
{
  TlEventsView *self = data;

  tl_event_columns_fill (store, iter, tl_event_page_get_row (self->page, row),
                         tl_view_get_document (TL_VIEW (self)));
}

/* A page that is being read is left to finish, or a long drag would show nothing until it ends. */
static void
show_visible_rows (TlEventsView *self)
{
  TlRowSpan visible = tl_virtual_table_get_visible (self->table);

  if (visible.count == 0 || (self->page && tl_event_page_covers (self->page, visible)))
    tl_virtual_table_show_rows (self->table, visible, fill_row, self);
  else if (!tl_query_is_running (self->paging))
    {
      guint64 first = visible.first - MIN (visible.first, visible.count);
      guint64 end = MIN (visible.first + 2 * visible.count, tl_event_list_get_n_rows (self->list));

      tl_query_start (self->paging, tl_event_page_new (self->list, self->marks, self->columns,
                                                       (TlRowSpan){ first, end - first }));
    }
}

static void
take_page (TlView *view, gpointer page)
{
  TlEventsView *self = TL_EVENTS_VIEW (view);

  g_clear_pointer (&self->page, tl_event_page_free);
  self->page = page;

  /* The scrollbar may have moved on; these rows are still nearer than those that are shown. */
  TlRowSpan nearest = tl_virtual_table_get_visible (self->table);
  TlRowSpan read = self->page->rows;

  nearest.count = MIN (nearest.count, read.count);
  nearest.first = CLAMP (nearest.first, read.first, read.first + read.count - nearest.count);
  tl_virtual_table_show_rows (self->table, nearest, fill_row, self);
  show_visible_rows (self);
}

static const TlQueryFuncs paging_funcs = { tl_event_page_read, take_page,
                                           (GDestroyNotify) tl_event_page_free,
                                           (GDestroyNotify) tl_event_page_free };

static const TlEventRow *
get_focused_row (TlEventsView *self)
{
  return self->page ? tl_event_page_get_row (self->page, tl_virtual_table_get_focus (self->table))
                    : NULL;
}

static void
enable_commands (TlEventsView *self)
{
  static const char *const on_selection[] = {
    "copy",      "export-selection-csv", "export-selection-text", "only-type",
    "hide-type", "only-thread",          "show-thread",
  };
  TlView *view = TL_VIEW (self);
  gboolean has_filter = tl_event_search_get_matches (self->search) != NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (on_selection); i++)
    tl_view_set_command_enabled (view, on_selection[i],
                                 tl_virtual_table_get_selection (self->table).count > 0);
  tl_view_set_command_enabled (view, "only-matches", has_filter);
}

/* Following the cursor and T1 */

static void locate (TlEventsView *self);

static void
take_location (TlView *view, gpointer result)
{
  TlEventsView *self = TL_EVENTS_VIEW (view);
  g_autofree TlEventLocation *location = result;

  self->must_locate = !location->is_final;
  tl_virtual_table_set_n_rows (self->table, tl_event_list_get_n_rows (self->list));
  if (location->is_final)
    tl_virtual_table_select (self->table, location->rows);
  /* Otherwise it is tried again when the list grows, or at once if the list is complete by now. */
  else if (!tl_document_is_loading (tl_view_get_document (view)) &&
           tl_event_list_is_complete (self->list))
    locate (self);
  enable_commands (self);
}

static const TlQueryFuncs locating_funcs = { tl_event_locate_row, take_location,
                                             (GDestroyNotify) tl_event_question_free, g_free };

static void
locate (TlEventsView *self)
{
  if (!self->must_locate || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  self->must_locate = FALSE;
  tl_query_start (self->locating,
                  tl_event_question_new (self->list, tl_event_cursor_get_ordinal (self->cursor),
                                         tl_view_get_document (TL_VIEW (self))));
}

static void
on_cursor_moved (TlEventsView *self)
{
  self->must_locate = !tl_event_cursor_is_from_rows (self->cursor);
  if (tl_axis_get_t1 (tl_view_get_axis (TL_VIEW (self))) == TL_TIME_NONE)
    {
      self->must_locate = FALSE;
      tl_query_cancel (self->locating);
      tl_virtual_table_unselect (self->table);
      enable_commands (self);
    }
  locate (self);
}

/* Only now does a snapshot's visible range move to where it is covered. A table that is still at
 * its first row moves with it. */
static void
on_loaded (TlEventsView *self)
{
  self->must_locate |= tl_virtual_table_get_visible (self->table).first == 0 &&
                       tl_axis_get_t1 (tl_view_get_axis (TL_VIEW (self))) == TL_TIME_NONE;
  locate (self);
}

static void
on_rows_selected (TlEventsView *self)
{
  self->must_locate = FALSE;
  tl_query_cancel (self->locating);
  tl_event_cursor_select_rows (self->cursor, self->list, tl_virtual_table_get_anchor (self->table),
                               tl_virtual_table_get_focus (self->table));
  enable_commands (self);
}

/* Following the search */

static void
show_count (TlEventsView *self, TlEventList *matches)
{
  TlEventList *list = matches ? matches : self->all;
  guint64 n_events = tl_event_list_get_n_searched (list);
  g_autofree char *events = tl_count_format ((gint64) n_events);
  g_autofree char *rows = tl_count_format ((gint64) tl_event_list_get_n_rows (list));
  g_autofree char *text = NULL;

  if (matches == NULL)
    text = g_strdup_printf (ngettext ("%s event", "%s events", n_events), events);
  else if (tl_event_list_is_complete (matches))
    text = g_strdup_printf (_ ("%s of %s events match"), rows, events);
  else
    text = g_strdup_printf (_ ("%s of the first %s events match"), rows, events);
  gtk_label_set_text (GTK_LABEL (self->count_label), text);
}

static void
show_table_or_why_not (TlEventsView *self)
{
  TlView *view = TL_VIEW (self);

  if (tl_event_list_get_n_rows (self->list) > 0 || tl_event_search_is_running (self->search))
    tl_view_show_content (view);
  else if (tl_event_list_get_n_rows (self->all) == 0)
    tl_view_show_empty (view, _ ("No events"),
                        _ ("Nothing was recorded, or none of it can be read."),
                        "lttng enable-event --kernel --all");
  else if (tl_event_search_is_stopped (self->search))
    tl_view_show_empty (view, _ ("The search was stopped"),
                        _ ("Press Enter in the search box to go on."), NULL);
  else
    tl_view_show_empty (view, _ ("No event matches"), _ ("Change the search, or clear it."), NULL);
}

static void
set_list (TlEventsView *self, TlEventList *list, TlFilter *marks)
{
  if (list == self->list && marks == self->marks)
    return;

  g_clear_pointer (&self->list, tl_event_list_unref);
  g_clear_pointer (&self->marks, tl_filter_unref);
  g_clear_pointer (&self->page, tl_event_page_free);
  self->list = tl_event_list_ref (list);
  self->marks = marks ? tl_filter_ref (marks) : NULL;
  self->must_locate = TRUE;

  tl_query_cancel (self->paging);
  tl_query_cancel (self->locating);
  tl_virtual_table_set_n_rows (self->table, 0);
}

/* The table follows the end of a live trace while the timelines do and nothing is selected. */
static void
follow_live_end (TlEventsView *self)
{
  TlAxis *axis = tl_view_get_axis (TL_VIEW (self));
  gboolean follows =
      tl_traceset_is_live (tl_model_get_traceset (tl_view_get_model (TL_VIEW (self)))) &&
      tl_axis_get_visible (axis).end == tl_axis_get_bounds (axis).end &&
      tl_axis_get_t1 (axis) == TL_TIME_NONE;

  tl_virtual_table_set_tailing (self->table, follows);
  if (follows)
    {
      self->must_locate = FALSE;
      tl_query_cancel (self->locating);
    }
}

static void
update_rows (TlEventsView *self)
{
  TlEventList *matches = tl_event_search_get_matches (self->search);

  if (matches && tl_view_get_toggle (TL_VIEW (self), "only-matches"))
    set_list (self, matches, NULL);
  else
    set_list (self, self->all, matches ? tl_event_list_get_filter (matches) : NULL);

  follow_live_end (self);
  tl_virtual_table_set_n_rows (self->table, tl_event_list_get_n_rows (self->list));
  show_count (self, matches);
  show_table_or_why_not (self);
  enable_commands (self);
  locate (self);
}

/* Fields as columns and as groups */

static void
show_columns (TlEventsView *self)
{
  g_strfreev (self->columns);
  self->columns = tl_field_columns_dup (tl_view_get_document (TL_VIEW (self)));
  tl_event_columns_show_fields (tl_virtual_table_get_tree (self->table), self->columns);
  tl_query_cancel (self->paging);
  g_clear_pointer (&self->page, tl_event_page_free);
  show_visible_rows (self);
}

static GStrv
list_fields_in_sight (TlView *view, gboolean only_numbers)
{
  TlEventsView *self = TL_EVENTS_VIEW (view);

  return tl_event_page_list_fields (self->page, tl_virtual_table_get_visible (self->table),
                                    only_numbers);
}

/* Those of the selected event, or else of all in sight. */
static GStrv
list_fields_at_hand (TlEventsView *self)
{
  if (tl_virtual_table_get_selection (self->table).count == 0 || get_focused_row (self) == NULL)
    return list_fields_in_sight (TL_VIEW (self), FALSE);
  return tl_event_page_list_fields (
      self->page, (TlRowSpan){ tl_virtual_table_get_focus (self->table), 1 }, FALSE);
}

static void
on_heading_clicked (TlView *view, GtkWidget *heading)
{
  g_auto (GStrv) fields = list_fields_in_sight (view, FALSE);

  tl_field_columns_choose (view, (const char *const *) fields, heading);
}

static void
choose_columns (TlView *view)
{
  g_auto (GStrv) fields = list_fields_at_hand (TL_EVENTS_VIEW (view));

  tl_field_columns_choose (view, (const char *const *) fields, NULL);
}

static void
choose_grouping (TlView *view)
{
  g_auto (GStrv) fields = list_fields_at_hand (TL_EVENTS_VIEW (view));

  tl_groups_pane_choose (TL_EVENTS_VIEW (view)->groups, (const char *const *) fields, NULL);
}

static void
copy_groups (TlView *view)
{
  tl_groups_pane_copy (TL_EVENTS_VIEW (view)->groups);
}

/* Commands */

static void
toggle_only_matches (TlView *view, gboolean is_on)
{
  update_rows (TL_EVENTS_VIEW (view));
}

static void
copy_selection (TlView *view)
{
  TlEventsView *self = TL_EVENTS_VIEW (view);

  tl_event_exporter_copy (self->exporter, self->list, tl_virtual_table_get_selection (self->table));
}

static void
export_selection (TlView *view, int format)
{
  TlEventsView *self = TL_EVENTS_VIEW (view);

  tl_event_exporter_save (self->exporter, self->list, tl_virtual_table_get_selection (self->table),
                          format);
}

static void
export_matches (TlView *view, int format)
{
  TlEventsView *self = TL_EVENTS_VIEW (view);
  TlEventList *matches = tl_event_search_get_matches (self->search);

  tl_event_exporter_save (self->exporter, matches ? matches : self->all, TL_ROWS_ALL, format);
}

/* Returns: (nullable) */
static const TlEventRow *
require_focused_row (TlView *view)
{
  const TlEventRow *row = get_focused_row (TL_EVENTS_VIEW (view));

  if (row == NULL)
    tl_document_inform (tl_view_get_document (view), "%s", _ ("Select an event that is in sight"));
  return row;
}

static void
narrow_by_type (TlView *view, gboolean keeps)
{
  const TlEventRow *row = require_focused_row (view);

  if (row != NULL)
    tl_event_row_narrow_by_type (row, tl_view_get_document (view), keeps);
}

static void
keep_thread (TlView *view)
{
  const TlEventRow *row = require_focused_row (view);

  if (row != NULL)
    tl_event_row_keep_thread (row, tl_view_get_document (view));
}

static void
new_span (TlView *view)
{
  const TlEventRow *row = require_focused_row (view);

  if (row != NULL)
    tl_span_dialog_show (view, row->klass);
}

static void
show_thread (TlView *view)
{
  const TlEventRow *row = require_focused_row (view);

  if (row != NULL)
    tl_event_row_show_thread (row, tl_view_get_document (view));
}

#define GROUP TL_COMMAND_STARTS_GROUP
#define MENU TL_COMMAND_IN_MENU
#define CONTEXT (MENU | TL_COMMAND_IN_CONTEXT)

static const TlCommand commands[] = {
  { "only-matches", "tl-filter-symbolic", N_ ("Only Matches"),
    N_ ("Show only the events that match the search"), "m", NULL, toggle_only_matches,
    TL_COMMAND_STARTS_ON },
  { "copy", "edit-copy-symbolic", N_ ("Copy"), N_ ("Copy the selected events"), "<Control>c",
    copy_selection, NULL, TL_COMMAND_IN_CONTEXT },
  { "only-type", NULL, N_ ("Keep Only This Type"), NULL, NULL, NULL, NULL, CONTEXT | GROUP, NULL,
    narrow_by_type, TRUE },
  { "hide-type", NULL, N_ ("Leave Out This Type"), NULL, NULL, NULL, NULL, CONTEXT, NULL,
    narrow_by_type, FALSE },
  { "only-thread", NULL, N_ ("Keep Only This Thread"), NULL, NULL, keep_thread, NULL, CONTEXT },
  { "show-thread", NULL, N_ ("Show the Thread in Control Flow"), NULL, NULL, show_thread, NULL,
    CONTEXT },
  { "new-span", NULL, N_ ("New Span…"), NULL, NULL, new_span, NULL, CONTEXT },
  { "choose-columns", NULL, N_ ("Show a Field as a Column…"), NULL, NULL, choose_columns, NULL,
    CONTEXT | GROUP },
  { "choose-grouping", NULL, N_ ("Group by a Field…"), NULL, NULL, choose_grouping, NULL, CONTEXT },
  { "copy-groups", NULL, N_ ("Copy the Groups as CSV"), NULL, NULL, copy_groups, NULL, MENU },
  { "export-selection-csv", NULL, N_ ("Export the Selection as CSV…"), NULL, NULL, NULL, NULL,
    MENU | GROUP, NULL, export_selection, TL_FORMAT_CSV },
  { "export-selection-text", NULL, N_ ("Export the Selection as Text…"), NULL, NULL, NULL, NULL,
    MENU, NULL, export_selection, TL_FORMAT_TEXT },
  { "export-matches-csv", NULL, N_ ("Export All Matches as CSV…"), NULL, NULL, NULL, NULL, MENU,
    NULL, export_matches, TL_FORMAT_CSV },
  { "export-matches-text", NULL, N_ ("Export All Matches as Text…"), NULL, NULL, NULL, NULL, MENU,
    NULL, export_matches, TL_FORMAT_TEXT },
  { NULL },
};

/* The view */

static void
tl_events_view_refresh (TlView *view, TlChanges changes)
{
  TlEventsView *self = TL_EVENTS_VIEW (view);

  if (changes & (TL_CHANGE_MODEL | TL_CHANGE_TIME_STYLE))
    tl_event_columns_fit (tl_virtual_table_get_tree (self->table), tl_view_get_document (view));
  if (changes & (TL_CHANGE_MODEL | TL_CHANGE_TIME_STYLE | TL_CHANGE_FILTER))
    update_rows (self);
  tl_groups_pane_refresh (self->groups, changes);
  locate (self);
}

static void
tl_events_view_reveal (TlView *view, const TlTarget *target)
{
  if (target->text)
    {
      tl_document_set_filter (tl_view_get_document (view), target->text);
      tl_view_set_toggle (view, "only-matches", TRUE);
    }
}

static void
build_table (TlEventsView *self)
{
  GtkPaned *paned = g_object_new (GTK_TYPE_PANED, "position", GROUPS_WIDTH, NULL);

  self->table = tl_virtual_table_new (tl_event_columns_create_store ());
  self->groups = tl_groups_pane_new (TL_VIEW (self), list_fields_in_sight);
  gtk_paned_pack1 (paned, tl_groups_pane_get_widget (self->groups), FALSE, FALSE);
  gtk_paned_pack2 (paned, GTK_WIDGET (self->table), TRUE, FALSE);
  tl_view_set_content (TL_VIEW (self), GTK_WIDGET (paned));
  tl_event_columns_add (tl_virtual_table_get_tree (self->table), on_heading_clicked,
                        TL_VIEW (self));
  tl_widget_set_accessible_name (GTK_WIDGET (tl_virtual_table_get_tree (self->table)),
                                 _ ("Event table"));

  tl_connect_swapped (self->table, "scrolled", show_visible_rows, self);
  tl_connect_swapped (self->table, "selected", on_rows_selected, self);
  tl_connect_swapped (self->table, "activated", show_thread, self);
  tl_connect_swapped (self->table, "popup-menu", tl_commands_pop_up, self);
}

static void
tl_events_view_constructed (GObject *object)
{
  TlEventsView *self = TL_EVENTS_VIEW (object);
  TlView *view = TL_VIEW (object);

  G_OBJECT_CLASS (tl_events_view_parent_class)->constructed (object);

  self->search = tl_event_search_get (tl_view_get_document (view));
  self->cursor = tl_event_cursor_get (tl_view_get_document (view));
  self->all = tl_event_list_new (tl_view_get_model (view), NULL);
  self->paging = tl_query_new (view, &paging_funcs);
  self->locating = tl_query_new (view, &locating_funcs);
  self->exporter = tl_event_exporter_new (view);
  self->count_label = tl_label_new ("", "dim-label");
  tl_view_add_tool (view, self->count_label, _ ("Number of events"), GTK_PACK_END);
  build_table (self);
  show_columns (self);
  set_list (self, self->all, NULL);

  tl_connect_swapped (self->search, "changed", update_rows, self);
  tl_connect_swapped (self->cursor, "moved", on_cursor_moved, self);
  tl_connect_swapped (tl_view_get_document (view), "loaded", on_loaded, self);
  tl_connect_swapped (tl_view_get_document (view), "state-changed::" TL_FIELD_COLUMNS_KEY,
                      show_columns, self);
}

static void
tl_events_view_finalize (GObject *object)
{
  TlEventsView *self = TL_EVENTS_VIEW (object);

  g_strfreev (self->columns);
  tl_event_list_unref (self->all);
  tl_event_list_unref (self->list);
  g_clear_pointer (&self->marks, tl_filter_unref);
  g_clear_pointer (&self->page, tl_event_page_free);
  G_OBJECT_CLASS (tl_events_view_parent_class)->finalize (object);
}

static void
tl_events_view_class_init (TlEventsViewClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = tl_events_view_constructed;
  G_OBJECT_CLASS (klass)->finalize = tl_events_view_finalize;
  TL_VIEW_CLASS (klass)->refresh = tl_events_view_refresh;
  TL_VIEW_CLASS (klass)->reveal = tl_events_view_reveal;
}

static void
tl_events_view_init (TlEventsView *self)
{
}

const TlViewInfo tl_events_view_info = {
  .id = "events",
  .title = N_ ("Events"),
  .summary = N_ ("Every event, with its thread and its fields"),
  .kind = TL_VIEW_BOTTOM,
  .get_type = tl_events_view_get_type,
  .commands = { commands },
};
