#include "views/details/words.h"

/* Laying out more would stall the window. Copying gives all of it. */
#define MAX_SHOWN_CHARS 2000

static const TlDetailsItem *
get_item (GArray *items, guint index)
{
  return &g_array_index (items, TlDetailsItem, index);
}

static char *
dup_value (const TlDetailsItem *item, TlAxis *axis)
{
  return item->text ? g_strdup (item->text) : tl_axis_format_time (axis, item->time);
}

static void
append_value_markup (const TlDetailsItem *item, TlAxis *axis, GString *markup, GPtrArray *links)
{
  g_autofree char *text = dup_value (item, axis);
  gboolean is_cut = g_utf8_strlen (text, -1) > MAX_SHOWN_CHARS;
  g_autofree char *escaped = g_markup_escape_text (
      text, is_cut ? g_utf8_offset_to_pointer (text, MAX_SHOWN_CHARS) - text : -1);

  if (item->link != NULL)
    {
      g_string_append_printf (markup, "<a href=\"%u\"><span underline=\"none\">%s</span></a>",
                              links->len, escaped);
      g_ptr_array_add (links, item->link);
    }
  else
    {
      g_string_append (markup, escaped);
    }
  if (is_cut)
    g_string_append (markup, "…");
}

void
tl_item_append_markup (const TlDetailsItem *item, TlAxis *axis, GString *markup, GPtrArray *links)
{
  if (item->words == NULL)
    append_value_markup (item, axis, markup, links);
  for (guint i = 0; item->words != NULL && i < item->words->len; i++)
    append_value_markup (get_item (item->words, i), axis, markup, links);
}

static void
append_words (GArray *words, GString *text)
{
  for (guint i = 0; i < words->len; i++)
    g_string_append (text, get_item (words, i)->text);
}

static void
append_row (const TlDetailsItem *item, TlAxis *axis, GString *text)
{
  if (item->kind == TL_ITEM_HEADING)
    {
      g_string_append_printf (text, "\n%s\n", item->key);
    }
  else if (item->kind == TL_ITEM_ROW)
    {
      g_autofree char *value = dup_value (item, axis);

      g_string_append_printf (text, "%s: %s\n", item->key, value);
    }
  else if (item->words != NULL)
    {
      append_words (item->words, text);
      if (item->kind == TL_ITEM_SHARE)
        g_string_append_printf (text, ": %s", item->text);
      g_string_append_c (text, '\n');
    }
}

void
tl_details_append_text (const TlDetails *details, TlAxis *axis, GString *text)
{
  if (details->title != NULL)
    g_string_append_printf (text, "%s\n", details->title);
  append_words (details->sentence, text);
  if (details->sentence->len > 0)
    g_string_append_c (text, '\n');
  for (guint i = 0; i < details->rows->len; i++)
    append_row (get_item (details->rows, i), axis, text);
}
