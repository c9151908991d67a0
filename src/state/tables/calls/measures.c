#include "state/tables/calls/measures.h"

#include "state/tables/arguments.h"

/* The key that sorts by name. */
#define BY_FUNCTION TL_N_MEASURES

static const char *const measure_words[] = {
  "total",    "total-avg", "total-min",   "total-max", "total-stddev", "self", "self-avg",
  "self-min", "self-max",  "self-stddev", "cpu",       "calls",        NULL,
};

gint64
tl_call_stats_get_figure (const TlCallStats *stats, TlMeasure measure)
{
  return tl_call_stats_has_measure (stats, measure) ? tl_call_stats_measure (stats, measure)
                                                    : TL_TIME_NONE;
}

void
tl_function_row_set_figures (TlFunctionRow *self, const TlCallStats *stats)
{
  for (TlMeasure measure = 0; measure < TL_N_MEASURES; measure++)
    self->figures[measure] = tl_call_stats_get_figure (stats, measure);
}

gint64
tl_function_row_get_whole (gconstpointer row)
{
  return ((const TlFunctionRow *) row)->whole;
}

GArray *
tl_measures_parse (TlTableCursor *cursor, const char *parameter, const char *usual,
                   const char *const *extras, GError **error)
{
  const char *list = tl_table_cursor_get_text (cursor, parameter);
  g_autofree char *option = g_strconcat ("--", parameter, NULL);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  g_strv_builder_addv (builder, (const char **) measure_words);
  if (extras != NULL)
    g_strv_builder_addv (builder, (const char **) extras);

  g_auto (GStrv) words = g_strv_builder_end (builder);

  return tl_choose_several (option, list ? list : usual, (const char *const *) words, error);
}

void
tl_measures_keep_columns (TlTableCursor *cursor, guint n_fixed, guint n_each, GArray *measures)
{
  g_array_set_size (cursor->columns, n_fixed);
  for (guint i = 0; i < measures->len; i++)
    g_array_append_vals (cursor->columns,
                         &cursor->def->columns[n_fixed + n_each * g_array_index (measures, int, i)],
                         n_each);
}

gboolean
tl_measures_choose_columns (TlTableCursor *cursor, guint n_fixed, const char *usual,
                            const char *const *extras, GError **error)
{
  g_autoptr (GArray) measures = tl_measures_parse (cursor, "columns", usual, extras, error);

  if (measures == NULL)
    return FALSE;
  if (tl_table_cursor_get_text (cursor, "columns") != NULL)
    {
      tl_measures_keep_columns (cursor, n_fixed, 1, measures);
      return TRUE;
    }

  g_auto (GStrv) shown = g_strsplit (usual, ",", -1);

  g_array_set_size (cursor->columns, n_fixed + TL_N_MEASURES);
  for (TlMeasure measure = 0; measure < TL_N_MEASURES; measure++)
    if (!g_strv_contains ((const char *const *) shown, measure_words[measure]))
      tl_table_cursor_get_column (cursor, n_fixed + measure)->title = NULL;
  return TRUE;
}

GArray *
tl_measures_parse_sort (TlTableCursor *cursor, const char *usual, GError **error)
{
  return tl_measures_parse (cursor, "sort", usual, (const char *[]){ "function", NULL }, error);
}

static double
get_figure (const TlRowOrder *self, gconstpointer row, TlMeasure measure)
{
  if (self->get_figure != NULL)
    return self->get_figure (row, measure, self->data);
  return (double) tl_call_stats_measure (&((const TlReportRow *) row)->stats, measure);
}

static int
compare_rows (gconstpointer a, gconstpointer b, gpointer data)
{
  const TlRowOrder *self = data;
  int order = 0;

  for (guint i = 0; i < self->keys->len && order == 0; i++)
    {
      int key = g_array_index (self->keys, int, i);

      if (key == BY_FUNCTION)
        order = strcmp (*(const char *const *) a, *(const char *const *) b);
      else
        {
          double first = get_figure (self, a, key), second = get_figure (self, b, key);

          order = (first < second) - (first > second);
        }
    }
  return self->is_reversed ? -order : order;
}

void
tl_row_order_sort (const TlRowOrder *self, GArray *rows)
{
  g_array_sort_with_data (rows, compare_rows, (gpointer) self);
}
