/* The text columns of a virtual table. Their widths start from sample text, since the table holds
 * only the visible rows, and can grow with what is scrolled into sight. */
#pragma once

#include <gtk/gtk.h>

typedef struct
{
  const char *title;  /* Marked with N_(). */
  const char *sample; /* Text that sets the initial width. */
  float alignment;
  PangoEllipsizeMode ellipsize;
  double max_share; /* It grows with its text up to this share of the table. 0 for never. */
} TlTextColumn;

/* Adds a column for the next of the store's strings. The last takes the width that is left.
 * @column must be static. Returns: (transfer none): its cell. */
GtkCellRenderer *tl_text_column_append (GtkTreeView *tree, const TlTextColumn *column,
                                        gboolean is_last);

/* Makes it as wide as @sample, unless the user has set its width. */
void tl_text_column_fit (GtkTreeView *tree, guint index, const char *sample);
