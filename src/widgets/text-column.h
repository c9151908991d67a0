/* The columns of a virtual table, whose widths cannot come from its few rows. */
#pragma once

#include <gtk/gtk.h>

typedef struct
{
  const char *title;  /* Marked with N_(). */
  const char *sample; /* It makes the column's first width. */
  float alignment;
  PangoEllipsizeMode ellipsize;
  double max_share; /* Unless 0, it gives up some width to keep to this share of a narrow table. */
} TlTextColumn;

/* Adds a column for the next of the store's strings. The last takes the width that is left.
 * @column must be static. Returns: (transfer none): its cell. */
GtkCellRenderer *tl_text_column_append (GtkTreeView *tree, const TlTextColumn *column,
                                        gboolean is_last);

/* Makes it as wide as @sample, unless the user has set its width. */
void tl_text_column_fit (GtkTreeView *tree, guint index, const char *sample);
