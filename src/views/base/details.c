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

static void
append_item (GArray *items, const char *key, const char *text, TlTime time, TlTarget *link)
{
  TlDetailsItem item = { copy_printable (key), copy_printable (text), time, link };

  g_array_append_val (items, item);
}

TlDetails *
tl_details_new (const char *title)
{
  TlDetails *self = g_new (TlDetails, 1);

  self->title = copy_printable (title);
  self->sentence = new_item_array ();
  self->rows = new_item_array ();
  self->link_strings = g_string_chunk_new (LINK_STRINGS_SIZE);
  return self;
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
tl_details_say (TlDetails *self, const char *words, const TlTarget *link)
{
  append_item (self->sentence, NULL, words, TL_TIME_NONE, copy_link (self, link));
}

void
tl_details_add_section (TlDetails *self, const char *heading)
{
  append_item (self->rows, heading, NULL, TL_TIME_NONE, NULL);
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
  tl_details_add_time (self, _ ("Start"), range.begin);
  tl_details_add_time (self, _ ("Stop"), range.end);
  tl_details_take (self, _ ("Duration"), tl_duration_format_exact (tl_range_length (range)));
}
