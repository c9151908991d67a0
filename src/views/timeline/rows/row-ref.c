#include "views/timeline/rows/row-ref.h"

#define VERSION "1"
#define N_REF_FIELDS 3

void
tl_row_ref_clear (TlRowRef *self)
{
  g_clear_pointer (&self->name, g_free);
}

GStrv
tl_row_ref_parse (TlRowRef *self, const char *line, guint n_values)
{
  g_auto (GStrv) fields = g_strsplit (line, "\t", -1);

  if (g_strv_length (fields) != N_REF_FIELDS + n_values)
    return NULL;

  *self = (TlRowRef){ g_ascii_strtoull (fields[0], NULL, 16), g_ascii_strtoll (fields[1], NULL, 10),
                      g_strcompress (fields[2]) };
  return g_strdupv (fields + N_REF_FIELDS);
}

char *
tl_row_line_dup_name (const char *line)
{
  g_auto (GStrv) fields = g_strsplit (line, "\t", -1);

  return g_strv_length (fields) > N_REF_FIELDS ? g_strcompress (fields[2]) : g_strdup ("");
}

GPtrArray *
tl_row_lines_new (void)
{
  GPtrArray *lines = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  g_ptr_array_add (lines, g_strdup (VERSION));
  return lines;
}

void
tl_row_lines_add (GPtrArray *lines, const TlRowRef *ref, const char *values)
{
  g_autofree char *name = g_strescape (ref->name, NULL);

  g_ptr_array_add (lines, g_strdup_printf ("%" G_GINT64_MODIFIER "x\t%" G_GINT64_FORMAT "\t%s\t%s",
                                           ref->key, ref->number, name, values));
}

const char *const *
tl_row_lines_open (const char *const *lines)
{
  static const char *const none[] = { NULL };

  return g_strcmp0 (lines[0], VERSION) == 0 ? lines + 1 : none;
}

gboolean
tl_row_lines_are_under (const char *state_key)
{
  return g_str_equal (state_key, TL_PINS_KEY) || g_str_has_suffix (state_key, TL_ROWS_KEY_SUFFIX);
}

GStrv
tl_row_lines_dup_by_name (const char *const *lines)
{
  GPtrArray *copy = tl_row_lines_new ();

  for (const char *const *line = tl_row_lines_open (lines); *line != NULL; line++)
    {
      g_autofree char *name = tl_row_line_dup_name (*line);

      /* Without its key, a row that has no name would stand for all rows. */
      if (*name != '\0' || g_str_has_prefix (*line, "0\t"))
        g_ptr_array_add (copy, g_strconcat ("0", strchr (*line, '\t'), NULL));
    }
  return (GStrv) g_ptr_array_free (copy, FALSE);
}
