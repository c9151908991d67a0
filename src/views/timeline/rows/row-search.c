/* The search of a TlRowTree. */
#include "views/timeline/rows/row-tree-private.h"

static gboolean
number_begins_with (gint64 number, const char *digits)
{
  char *end;
  gint64 wanted = *digits >= '1' && *digits <= '9' ? g_ascii_strtoll (digits, &end, 10) : 0;

  if (wanted == 0 || *end != '\0')
    return FALSE;
  while (number > wanted)
    number /= 10;
  return number == wanted;
}

static gboolean
matches_search (TlRowTree *self, const TlRow *row)
{
  for (char **needle = self->needles; *needle != NULL; needle++)
    if (**needle != '\0' &&
        (strcasestr (row->name, *needle) || number_begins_with (row->number, *needle)))
      return TRUE;
  return FALSE;
}

void
tl_row_tree_apply_search (TlRowTree *self)
{
  for (guint i = 0; i < self->order->len; i++)
    {
      TlRowLinks *links = LINKS (ORDER (i));

      if (links->flags & TL_ROW_IS_PART)
        links->flags |= LINKS (links->parent)->flags & TL_ROW_IS_HIDDEN;
      links->has_match_below = FALSE;
      links->is_match = self->needles == NULL || LINKS (links->parent)->is_match;
      if (self->needles == NULL || links->flags & (TL_ROW_IS_HIDDEN | TL_ROW_IS_MINOR) ||
          (links->is_match && links->flags & TL_ROW_IS_PART) ||
          !matches_search (self, ROW (ORDER (i))))
        continue;

      links->is_match = TRUE;
      for (TlRowNode above = links->parent; above && !LINKS (above)->has_match_below;
           above = LINKS (above)->parent)
        LINKS (above)->has_match_below = TRUE;
    }
}

void
tl_row_tree_search (TlRowTree *self, const char *text)
{
  g_clear_pointer (&self->needles, g_strfreev);
  g_hash_table_remove_all (self->search_folds);
  if (text[strspn (text, ", ")] != '\0')
    {
      self->needles = g_strsplit (text, ",", -1);
      for (char **needle = self->needles; *needle != NULL; needle++)
        g_strstrip (*needle);
    }
  tl_row_tree_apply_search (self);
  tl_row_tree_lay_out (self);
}

gboolean
tl_row_tree_is_searched (TlRowTree *self)
{
  return self->needles != NULL;
}
