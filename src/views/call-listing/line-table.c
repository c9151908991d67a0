#include "views/call-listing/line-table.h"

#include "core/text/text.h"
#include "state/analyses/calls/calls.h"
#include "state/analyses/timelines/names.h"
#include "views/base/commands.h"
#include "widgets/text-column.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

/* Deep calls would be indented out of sight, so the lines move left by so many levels at a time. */
#define LEVELS_PER_SHIFT 16
#define DURATION_WIDTH 10

enum
{
  COLUMN_TIME,
  COLUMN_THREAD,
  COLUMN_DEPTH,
  COLUMN_DURATION,
  COLUMN_FUNCTION,
  COLUMN_STYLE,
};

static const TlTextColumn columns[] = {
  [COLUMN_TIME] = { N_ ("Time"), "00:00:00.000 000 000 0", 1, PANGO_ELLIPSIZE_START },
  [COLUMN_THREAD] = { N_ ("Thread"), "worker-0 (00000)", 0, PANGO_ELLIPSIZE_END, 0.3 },
  [COLUMN_DEPTH] = { N_ ("Depth"), "000000", 1, PANGO_ELLIPSIZE_NONE },
  [COLUMN_DURATION] = { N_ ("Duration"), "0000.00 ms", 1, PANGO_ELLIPSIZE_NONE },
  [COLUMN_FUNCTION] = { N_ ("Function"), "some_function_name()", 0, PANGO_ELLIPSIZE_END },
};

typedef struct
{
  TlDocument *document;
  const TlCallFilter *filter;
  GArray *lines;
  guint64 first;
  guint shift; /* The depth that is not indented. */
} Page;

TlVirtualTable *
tl_line_table_new (TlView *view)
{
  TlVirtualTable *table = tl_virtual_table_new (
      gtk_list_store_new (COLUMN_STYLE + 1, G_TYPE_STRING, G_TYPE_STRING, G_TYPE_STRING,
                          G_TYPE_STRING, G_TYPE_STRING, PANGO_TYPE_STYLE));
  GtkTreeView *tree = tl_virtual_table_get_tree (table);

  for (guint i = 0; i < COLUMN_FUNCTION; i++)
    tl_text_column_append (tree, &columns[i], FALSE);

  GtkCellRenderer *cell = tl_text_column_append (tree, &columns[COLUMN_FUNCTION], TRUE);

  g_object_set (cell, "family", "monospace", NULL);
  gtk_tree_view_column_add_attribute (gtk_tree_view_get_column (tree, COLUMN_FUNCTION), cell,
                                      "style", COLUMN_STYLE);
  tl_widget_set_accessible_name (GTK_WIDGET (tree), _ ("Calls in time order"));
  tl_connect_swapped (table, "popup-menu", tl_commands_pop_up, view);
  return table;
}

static char *
format_duration (const TlCallLine *line)
{
  if (line->kind == TL_LINE_BACKTRACE)
    return g_strdup (_ ("backtrace"));
  return tl_call_line_has_duration (line) ? tl_duration_format (line->duration) : g_strdup ("");
}

static char *
format_thread_on_host (TlModel *model, const TlCallLine *line)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  g_autofree char *thread =
      tl_thread_name_format (tl_string_table_get (catalog->strings, line->thread), line->tid);
  /* The listing can be ahead of a model that is loading. */
  guint trace = line->task < tl_calls_get_n_tasks (model)
                    ? tl_calls_get_task (model, line->task).trace
                    : G_MAXUINT;
  g_autofree char *text = trace != G_MAXUINT ? tl_catalog_dup_name_in_trace (catalog, thread, trace)
                                             : g_strdup (thread);

  return tl_text_to_printable (text, -1);
}

static void
fill_row (GtkListStore *store, GtkTreeIter *iter, guint64 row, gpointer data)
{
  const Page *page = data;
  const TlCallLine *line = &g_array_index (page->lines, TlCallLine, row - page->first);
  g_autofree char *time = tl_axis_format_time (tl_document_get_axis (page->document), line->time);
  g_autofree char *thread = format_thread_on_host (tl_document_get_model (page->document), line);
  g_autofree char *depth = g_strdup_printf ("%u", line->depth);
  g_autofree char *duration = format_duration (line);
  g_autoptr (GString) text = g_string_new (NULL);
  gboolean is_remark = line->is_schedule || line->kind >= TL_LINE_NOTE;

  tl_call_line_append_text (line, line->depth - page->shift, page->filter, text);
  gtk_list_store_set (store, iter, COLUMN_TIME, time, COLUMN_THREAD, thread, COLUMN_DEPTH, depth,
                      COLUMN_DURATION, duration, COLUMN_FUNCTION, text->str, COLUMN_STYLE,
                      is_remark ? PANGO_STYLE_ITALIC : PANGO_STYLE_NORMAL, -1);
}

void
tl_line_table_show (TlVirtualTable *table, TlDocument *document, TlCallListing *listing)
{
  TlRowSpan rows = tl_virtual_table_get_visible (table);
  g_autoptr (GArray) lines = tl_call_listing_dup_lines (listing, rows.first, rows.count);
  Page page = { document, tl_call_listing_get_filter (listing), lines, rows.first, G_MAXUINT };

  for (guint i = 0; i < lines->len; i++)
    page.shift = MIN (page.shift, g_array_index (lines, TlCallLine, i).depth);
  page.shift -= page.shift % LEVELS_PER_SHIFT;
  tl_virtual_table_show_rows (table, (TlRowSpan){ rows.first, lines->len }, fill_row, &page);
}

char *
tl_line_table_to_text (TlCallListing *listing, TlRowSpan rows)
{
  g_autoptr (GArray) lines = tl_call_listing_dup_lines (listing, rows.first, rows.count);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < lines->len; i++)
    {
      const TlCallLine *line = &g_array_index (lines, TlCallLine, i);
      g_autofree char *duration = format_duration (line);
      int padding = MAX (DURATION_WIDTH - (int) tl_text_get_width (duration, -1), 0);

      g_string_append_printf (text, "%*s%s [%6" G_GINT64_FORMAT "] | ", padding, "", duration,
                              tl_id_or_minus_one (line->tid));
      tl_call_line_append_text (line, line->depth, tl_call_listing_get_filter (listing), text);
      g_string_append_c (text, '\n');
    }
  return g_string_free (text, FALSE);
}
