/* Replay: every call in time order, indented. It follows T1 and sets it. */
#include "core/base/name-pattern.h"
#include "core/text/count-format.h"
#include "views/call-listing/line-inquiry.h"
#include "views/call-listing/line-table.h"
#include "views/calls/filter-options.h"
#include "views/calls/missing.h"
#include "views/calls/scope.h"
#include "views/calls/symbols-bar.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define PROGRESS_MILLISECONDS 100
#define MAX_COPIED_LINES 20000

G_DECLARE_FINAL_TYPE (TlCallListingView, tl_call_listing_view, TL, CALL_LISTING_VIEW, TlView)

struct _TlCallListingView
{
  TlView parent_instance;

  TlCallListing *shown;
  TlCallListing *latest; /* It takes the other's place once it reaches what is in sight. */
  TlTime wanted;         /* The time to scroll to and select, or TL_TIME_NONE. */
  TlTime own_t1;         /* Where a click here put the cursor. */

  TlQuery *filling;
  guint progress_source;
  TlQuery *inquiry;

  TlVirtualTable *table;
  GtkWidget *count_label;
};

G_DEFINE_FINAL_TYPE (TlCallListingView, tl_call_listing_view, TL_TYPE_VIEW)

/* The selected line */

static gboolean
get_line (TlCallListingView *self, guint64 row, TlCallLine *line)
{
  g_autoptr (GArray) lines = self->shown ? tl_call_listing_dup_lines (self->shown, row, 1) : NULL;

  if (lines == NULL || lines->len == 0)
    return FALSE;
  *line = g_array_index (lines, TlCallLine, 0);
  return TRUE;
}

static gboolean
get_focused_line (TlCallListingView *self, TlCallLine *line)
{
  return get_line (self, tl_virtual_table_get_focus (self->table), line);
}

static void
enable_commands (TlCallListingView *self)
{
  static const char *const on_function[] = { "backtrace", "only-function", "skip-function" };
  TlCallLine line;
  gboolean has_line = get_focused_line (self, &line);

  tl_view_set_command_enabled (TL_VIEW (self), "show-call", has_line);
  tl_view_set_command_enabled (TL_VIEW (self), "copy", has_line);
  for (gsize i = 0; i < G_N_ELEMENTS (on_function); i++)
    tl_view_set_command_enabled (TL_VIEW (self), on_function[i],
                                 has_line && line.kind != TL_LINE_NOTE);
}

static void
on_line_selected (TlCallListingView *self)
{
  TlCallLine line;

  enable_commands (self);
  if (!get_focused_line (self, &line))
    return;

  self->wanted = TL_TIME_NONE;
  tl_line_inquiry_start (self->inquiry, &line, TL_SHOW_IN_DETAILS);
  if (!tl_call_scope_follows_selection (TL_VIEW (self)))
    {
      self->own_t1 = line.time;
      tl_axis_select (tl_view_get_axis (TL_VIEW (self)), line.time, line.time);
    }
}

/* Listing */

static void
show_lines (TlCallListingView *self)
{
  if (self->shown != NULL)
    tl_line_table_show (self->table, tl_view_get_document (TL_VIEW (self)), self->shown);
}

static void
show_count (TlCallListingView *self, guint64 n_lines, gboolean is_complete)
{
  TlView *view = TL_VIEW (self);
  g_autofree char *count = tl_count_format ((gint64) n_lines);
  g_autofree char *text = is_complete
                              ? g_strdup_printf (ngettext ("%s line", "%s lines", n_lines), count)
                              : g_strdup_printf (_ ("%s lines so far"), count);

  gtk_label_set_text (GTK_LABEL (self->count_label), text);
  if (n_lines > 0)
    tl_view_show_content (view);
  else if (is_complete && tl_model_has_calls (tl_view_get_model (view)))
    tl_show_empty_scope (view);
  else if (is_complete)
    tl_show_missing_calls (view);
}

/* Shows the latest listing, scrolled to the selected line if that is in sight, or else to the first
 * that is. It waits until the listing has got that far, and the user may scroll on meanwhile. */
static void
swap_listings (TlCallListingView *self, gboolean is_complete)
{
  TlRowSpan visible = tl_virtual_table_get_visible (self->table);
  guint64 focus = tl_virtual_table_get_focus (self->table);
  gboolean is_selected = tl_row_span_contains (visible, focus);
  guint64 offset = is_selected ? focus - visible.first : 0;
  guint64 row = 0;
  TlCallLine line;

  if ((is_selected || visible.first > 0) && get_line (self, visible.first + offset, &line) &&
      !tl_call_listing_find (self->latest, line.time, &row))
    row = tl_call_listing_get_n_lines (self->latest);

  guint64 n_lines = tl_call_listing_get_n_lines (self->latest);

  if (!is_complete && row + visible.count >= n_lines)
    return;

  g_clear_pointer (&self->shown, tl_call_listing_unref);
  self->shown = tl_call_listing_ref (self->latest);
  tl_virtual_table_unselect (self->table);
  tl_virtual_table_set_n_rows (self->table, n_lines);
  if (is_selected && n_lines > 0)
    tl_virtual_table_select (self->table, (TlRowSpan){ MIN (row, n_lines - 1), 1 });
  tl_virtual_table_scroll_to (self->table, row - MIN (row, offset));
}

static void
catch_up (TlCallListingView *self)
{
  gboolean is_complete = !tl_query_is_running (self->filling);

  show_count (self, tl_call_listing_get_n_lines (self->latest), is_complete);
  if (self->shown != self->latest)
    swap_listings (self, is_complete);
  if (self->shown != self->latest)
    return;

  guint64 row = G_MAXUINT64;
  gboolean is_reached = tl_call_listing_find (self->shown, self->wanted, &row);
  guint64 n_lines = tl_call_listing_get_n_lines (self->shown);

  tl_virtual_table_set_n_rows (self->table, n_lines);
  if (self->wanted != TL_TIME_NONE && (is_reached || is_complete) && n_lines > 0)
    {
      tl_virtual_table_select (self->table, (TlRowSpan){ MIN (row, n_lines - 1), 1 });
      self->wanted = TL_TIME_NONE;
    }
  enable_commands (self);
}

static gboolean
on_progress (gpointer self)
{
  catch_up (self);
  return G_SOURCE_CONTINUE;
}

static void
start_listing (TlCallListingView *self)
{
  g_autoptr (TlCallScope) scope = tl_call_scope_new_for_view (TL_VIEW (self));

  g_clear_pointer (&self->latest, tl_call_listing_unref);
  self->latest = tl_call_listing_new (scope->model, &scope->query);

  tl_query_start (self->filling, tl_call_listing_ref (self->latest));
  if (self->progress_source == 0)
    self->progress_source = g_timeout_add (PROGRESS_MILLISECONDS, on_progress, self);
}

static gpointer
fill_listing (TlModel *model, gpointer listing, GCancellable *cancellable, GError **error)
{
  tl_call_listing_fill (listing, cancellable, error);
  return NULL;
}

static void
finish_listing (TlView *view, gpointer result)
{
  TlCallListingView *self = TL_CALL_LISTING_VIEW (view);

  g_clear_handle_id (&self->progress_source, g_source_remove);
  catch_up (self);
  tl_symbols_bar_update (view);
}

static void
follow_cursor (TlCallListingView *self)
{
  TlAxis *axis = tl_view_get_axis (TL_VIEW (self));
  TlTime time = MIN (tl_axis_get_t1 (axis), tl_axis_get_t2 (axis));

  if (time != TL_TIME_NONE && time != self->own_t1)
    {
      self->wanted = time;
      self->own_t1 = TL_TIME_NONE;
    }
}

static void
show_options (TlView *view)
{
  g_autoptr (TlCallFilter) filter =
      tl_filter_options_parse (tl_view_get_document (view), tl_view_get_model (view));

  tl_view_set_toggle (view, "merge", !filter->without_merging);
  tl_view_set_toggle (view, "comments", !filter->without_comments);
}

static void
tl_call_listing_view_refresh (TlView *view, TlChanges changes)
{
  TlCallListingView *self = TL_CALL_LISTING_VIEW (view);

  if (changes & TL_CHANGE_SELECTION)
    follow_cursor (self);
  if (changes & TL_CHANGE_MODEL)
    {
      show_options (view);
      if (!tl_query_postpone (self->filling))
        start_listing (self);
    }
  if (changes & (TL_CHANGE_SELECTION | TL_CHANGE_TIME_STYLE))
    catch_up (self);
}

/* Commands */

static void
set_merging (TlView *view, gboolean is_on)
{
  tl_filter_options_switch (tl_view_get_document (view), "--no-merge", !is_on);
}

static void
set_comments (TlView *view, gboolean is_on)
{
  tl_filter_options_switch (tl_view_get_document (view), "--no-comment", !is_on);
}

static void
show_call (TlView *view)
{
  TlCallListingView *self = TL_CALL_LISTING_VIEW (view);
  TlCallLine line;

  if (get_focused_line (self, &line))
    tl_line_inquiry_start (self->inquiry, &line, TL_SHOW_IN_FLAME_CHART);
}

/* @letter is that of the option: F, N, or T for backtraces. */
static void
filter_by_function (TlView *view, int letter)
{
  const char flag[] = { '-', (char) letter, '\0' };
  TlCallLine line;

  if (!get_focused_line (TL_CALL_LISTING_VIEW (view), &line))
    return;

  g_autofree char *pattern = tl_name_pattern_quote (line.name);
  g_autofree char *value = g_strconcat (pattern, letter == 'T' ? "@backtrace" : NULL, NULL);

  tl_filter_options_add (tl_view_get_document (view), flag, value);
}

static void
copy_lines (TlView *view)
{
  TlCallListingView *self = TL_CALL_LISTING_VIEW (view);
  TlRowSpan rows = tl_virtual_table_get_selection (self->table);
  g_autofree char *text = tl_line_table_to_text (
      self->shown, (TlRowSpan){ rows.first, MIN (rows.count, MAX_COPIED_LINES) });
  g_autofree char *limit = tl_count_format (MAX_COPIED_LINES);

  tl_widget_copy_text (GTK_WIDGET (view), text);
  if (rows.count > MAX_COPIED_LINES)
    tl_document_inform (tl_view_get_document (view),
                        _ ("Copied the first %s lines; tracelight-cli replay prints them all"),
                        limit);
}

/* The view */

static void
tl_call_listing_view_constructed (GObject *object)
{
  static const TlQueryFuncs funcs = { fill_listing, finish_listing,
                                      (GDestroyNotify) tl_call_listing_unref };
  TlCallListingView *self = TL_CALL_LISTING_VIEW (object);
  TlView *view = TL_VIEW (object);

  G_OBJECT_CLASS (tl_call_listing_view_parent_class)->constructed (object);
  self->filling = tl_query_new (view, &funcs);
  self->inquiry = tl_line_inquiry_new (view);
  self->table = tl_line_table_new (view);
  self->count_label = tl_label_new ("", "dim-label");
  tl_view_set_content (view, GTK_WIDGET (self->table));
  tl_view_add_tool (view, self->count_label, _ ("Number of lines"), GTK_PACK_END);
  tl_symbols_bar_add (view);
  tl_call_scope_attach (view);
  enable_commands (self);

  tl_connect_swapped (self->table, "scrolled", show_lines, self);
  tl_connect_swapped (self->table, "selected", on_line_selected, self);
  tl_connect_swapped (self->table, "activated", show_call, self);
}

static void
tl_call_listing_view_dispose (GObject *object)
{
  TlCallListingView *self = TL_CALL_LISTING_VIEW (object);

  g_clear_handle_id (&self->progress_source, g_source_remove);
  G_OBJECT_CLASS (tl_call_listing_view_parent_class)->dispose (object);
  g_clear_pointer (&self->shown, tl_call_listing_unref);
  g_clear_pointer (&self->latest, tl_call_listing_unref);
}

static void
tl_call_listing_view_class_init (TlCallListingViewClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = tl_call_listing_view_constructed;
  G_OBJECT_CLASS (klass)->dispose = tl_call_listing_view_dispose;
  TL_VIEW_CLASS (klass)->refresh = tl_call_listing_view_refresh;
}

static void
tl_call_listing_view_init (TlCallListingView *self)
{
  self->wanted = self->own_t1 = TL_TIME_NONE;
}

static const TlCommand commands[] = {
  { "merge", NULL, N_ ("Merge"), N_ ("Give a Call That Makes No Other One Line; Off Is --no-merge"),
    "m", NULL, set_merging, TL_COMMAND_STARTS_GROUP | TL_COMMAND_STARTS_ON },
  { "comments", NULL, N_ ("Comments"), N_ ("Repeat the Name at an Exit; Off Is --no-comment"), "o",
    NULL, set_comments, TL_COMMAND_STARTS_ON },
  { "show-call", NULL, N_ ("Show Call"), N_ ("Show the Call in the Flame Chart"), "bracketright",
    show_call, NULL, TL_COMMAND_STARTS_GROUP | TL_COMMAND_IN_CONTEXT },
  { "backtrace", NULL, N_ ("Backtraces"), N_ ("List the Callers Before Each Call of This Function"),
    "t", .flags = TL_COMMAND_IN_CONTEXT, .activate_with = filter_by_function, .argument = 'T' },
  { "only-function", NULL, N_ ("Keep Only This Function"),
    .flags = TL_COMMAND_IN_MENU | TL_COMMAND_IN_CONTEXT, .activate_with = filter_by_function,
    .argument = 'F' },
  { "skip-function", NULL, N_ ("Leave Out This Function"),
    .flags = TL_COMMAND_IN_MENU | TL_COMMAND_IN_CONTEXT, .activate_with = filter_by_function,
    .argument = 'N' },
  { "copy", "edit-copy-symbolic", N_ ("Copy"), N_ ("Copy the Selected Lines"), "<Control>c",
    copy_lines, NULL, TL_COMMAND_IN_CONTEXT },
  { NULL },
};

const TlViewInfo tl_call_listing_view_info = {
  .id = "replay",
  .title = N_ ("Replay"),
  .summary = N_ ("Every call in time order, with its arguments and return value"),
  .kind = TL_VIEW_ANALYSIS,
  .get_type = tl_call_listing_view_get_type,
  .commands = { tl_call_scope_commands_without_base, commands },
  .has_data = tl_model_has_calls,
};
