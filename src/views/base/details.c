#include "views/base/details.h"

#include "core/text/text.h"
#include "core/text/time-format.h"

#include <glib/gi18n.h>

#define LINK_STRINGS_SIZE 64

static void
clear_item (gpointer data)
{
  TlDetailsItem *item = data;

  g_free (item->key);
  g_free (item->text);
  g_free (item->link);
  g_clear_pointer (&item->words, g_array_unref);
}

static GArray *
new_item_array (void)
{
  GArray *items = g_array_new (FALSE, FALSE, sizeof (TlDetailsItem));

  g_array_set_clear_func (items, clear_item);
  return items;
}

static char *
copy_printable (const char *text)
{
  return text ? tl_text_to_printable (text, -1) : NULL;
}

static TlTarget *
copy_link (TlDetails *self, const TlTarget *link)
{
  if (link == NULL)
    return NULL;

  TlTarget *copy = g_memdup2 (link, sizeof *link);

  copy->view = link->view ? g_string_chunk_insert (self->link_strings, link->view) : NULL;
  copy->text = link->text ? g_string_chunk_insert (self->link_strings, link->text) : NULL;
  return copy;
}

/* Returns: (transfer none): the new item, until the next is appended. */
static TlDetailsItem *
append_item (GArray *items, const char *key, const char *text, TlTime time, TlTarget *link)
{
  TlDetailsItem item = { copy_printable (key), copy_printable (text), time, link };

  g_array_append_val (items, item);
  return &g_array_index (items, TlDetailsItem, items->len - 1);
}

TlDetails *
tl_details_new (const char *title)
{
  TlDetails *self = g_new0 (TlDetails, 1);

  self->title = copy_printable (title);
  self->sentence = new_item_array ();
  self->rows = new_item_array ();
  self->link_strings = g_string_chunk_new (LINK_STRINGS_SIZE);
  self->n_tooltip_rows = G_MAXUINT;
  self->range = (TlRange){ TL_TIME_NONE, TL_TIME_NONE };
  return self;
}

static TlDetailsItem *
append_copy (TlDetails *self, GArray *items, const TlDetailsItem *original)
{
  TlDetailsItem item = *original;

  item.key = g_strdup (item.key);
  item.text = g_strdup (item.text);
  item.link = copy_link (self, item.link);
  item.words = item.words ? new_item_array () : NULL;
  g_array_append_val (items, item);
  return &g_array_index (items, TlDetailsItem, items->len - 1);
}

static void
copy_items (TlDetails *self, GArray *items, GArray *originals)
{
  for (guint i = 0; i < originals->len; i++)
    {
      const TlDetailsItem *original = &g_array_index (originals, TlDetailsItem, i);
      TlDetailsItem *item = append_copy (self, items, original);

      for (guint j = 0; item->words != NULL && j < original->words->len; j++)
        append_copy (self, item->words, &g_array_index (original->words, TlDetailsItem, j));
    }
}

TlDetails *
tl_details_copy (const TlDetails *self)
{
  TlDetails *copy = tl_details_new (NULL);

  copy->title = g_strdup (self->title);
  copy_items (copy, copy->sentence, self->sentence);
  copy_items (copy, copy->rows, self->rows);
  copy->n_tooltip_rows = self->n_tooltip_rows;
  copy->subject = self->subject;
  copy->range = self->range;
  return copy;
}

void
tl_details_free (TlDetails *self)
{
  g_free (self->title);
  g_array_unref (self->sentence);
  g_array_unref (self->rows);
  g_string_chunk_free (self->link_strings);
  g_free (self);
}

void
tl_details_set_title (TlDetails *self, const char *title)
{
  g_free (self->title);
  self->title = copy_printable (title);
}

void
tl_details_say (TlDetails *self, const char *words, const TlTarget *link)
{
  append_item (self->sentence, NULL, words, TL_TIME_NONE, copy_link (self, link));
}

void
tl_details_add_section (TlDetails *self, const char *heading)
{
  append_item (self->rows, heading, NULL, TL_TIME_NONE, NULL)->kind = TL_ITEM_HEADING;
}

void
tl_details_take (TlDetails *self, const char *key, char *text)
{
  tl_details_add_link (self, key, text, NULL);
  g_free (text);
}

void
tl_details_add (TlDetails *self, const char *key, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  tl_details_take (self, key, g_strdup_vprintf (format, arguments));
  va_end (arguments);
}

void
tl_details_add_link (TlDetails *self, const char *key, const char *text, const TlTarget *link)
{
  append_item (self->rows, key, text, TL_TIME_NONE, copy_link (self, link));
}

void
tl_details_add_time (TlDetails *self, const char *key, TlTime time)
{
  append_item (self->rows, key, NULL, time, NULL);
}

void
tl_details_add_range (TlDetails *self, TlRange range)
{
  self->range = range;
  tl_details_add_time (self, _ ("Start"), range.begin);
  tl_details_add_time (self, _ ("Stop"), range.end);
  tl_details_take (self, _ ("Duration"), tl_duration_format_exact (tl_range_length (range)));
}

void
tl_details_add_note (TlDetails *self, const char *sign)
{
  TlDetailsItem *item = append_item (self->rows, sign, NULL, TL_TIME_NONE, NULL);

  item->kind = TL_ITEM_NOTE;
  item->words = new_item_array ();
}

void
tl_details_add_share (TlDetails *self, char *figure, double fraction, const TlSwatch *swatch)
{
  TlDetailsItem *item = append_item (self->rows, NULL, figure, TL_TIME_NONE, NULL);

  item->kind = TL_ITEM_SHARE;
  item->words = new_item_array ();
  item->fraction = CLAMP (fraction, 0, 1);
  item->has_swatch = swatch != NULL;
  if (swatch != NULL)
    item->swatch = *swatch;
  g_free (figure);
}

void
tl_details_append (TlDetails *self, const TlTarget *link, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *words = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  append_item (g_array_index (self->rows, TlDetailsItem, self->rows->len - 1).words, NULL, words,
               TL_TIME_NONE, copy_link (self, link));
}

void
tl_details_add_button (TlDetails *self, const char *label, const TlTarget *link)
{
  append_item (self->rows, NULL, label, TL_TIME_NONE, copy_link (self, link))->kind =
      TL_ITEM_BUTTON;
}
