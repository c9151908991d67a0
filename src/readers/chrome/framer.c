#include "readers/chrome/framer.h"

#include "readers/chrome/omissions.h"

#include <string.h>

#define LIST_KEY "traceEvents"
#define MAX_KEY_LENGTH 63
#define NO_LIST G_MAXINT64

/* The depths of the events in a bare array, and in the list within an object. */
#define ARRAY_DEPTH 1
#define LIST_DEPTH 2

void
tl_chrome_framer_init (TlChromeFramer *self)
{
  self->event_offset = TL_CHROME_NO_EVENT;
  self->event = g_string_new (NULL);
  self->key = g_string_new (NULL);
}

void
tl_chrome_framer_clear (TlChromeFramer *self)
{
  g_string_free (self->event, TRUE);
  g_string_free (self->key, TRUE);
}

static void
begin_event (TlChromeFramer *self, char bracket)
{
  self->event_offset = self->offset;
  g_string_append_c (g_string_truncate (self->event, 0), bracket);
}

static void
end_event (TlChromeFramer *self)
{
  self->found_event (self->event, self->event_offset, self->data);
  self->event_offset = TL_CHROME_NO_EVENT;
}

/* Whether the latest byte is in an outermost object, and not in its list of events. */
static gboolean
is_beside_list (TlChromeFramer *self)
{
  return self->depth > 0 && (self->list_depth == 0 || self->list_depth == NO_LIST);
}

static void
note_content (TlChromeFramer *self)
{
  if (self->is_in_value && !self->has_content && self->skipped_member != NULL)
    self->skipped_member (self->key->str, self->offset, self->data);
  self->has_content = TRUE;
}

static void
step_in_string (TlChromeFramer *self, char byte)
{
  if (byte == '\n')
    {
      /* No string holds a line break, so a quote is missing: the next line is a fresh start. */
      self->is_in_string = FALSE;
      if (self->event_offset != TL_CHROME_NO_EVENT)
        {
          self->depth = self->list_depth;
          self->is_in_value = FALSE;
          end_event (self);
        }
    }
  else if (byte == '"' && !self->is_escaped)
    self->is_in_string = FALSE;
  else if (self->is_in_value)
    note_content (self);
  else if (is_beside_list (self) && self->key->len < MAX_KEY_LENGTH)
    g_string_append_c (self->key, byte);

  self->is_escaped = byte == '\\' && !self->is_escaped;
}

static void
enter_list (TlChromeFramer *self, gint64 depth)
{
  self->depth = self->list_depth = depth;
  self->has_event_list |= depth == LIST_DEPTH;
  self->event_offset = TL_CHROME_NO_EVENT;
  self->is_in_value = FALSE;
}

static void
open_bracket (TlChromeFramer *self, char bracket)
{
  if (bracket == '[' && self->depth == 0)
    enter_list (self, ARRAY_DEPTH);
  else if (bracket == '[' && self->depth == 1 && is_beside_list (self) &&
           g_str_equal (self->key->str, LIST_KEY))
    enter_list (self, LIST_DEPTH);
  else
    {
      /* An object without a key is an event, so the list was closed too early. */
      if (self->depth == 1 && self->list_depth == NO_LIST && !self->is_in_value)
        enter_list (self, LIST_DEPTH);
      if (self->depth++ == self->list_depth)
        begin_event (self, bracket);
    }
}

static void
close_bracket (TlChromeFramer *self, char bracket)
{
  /* Between two events, a brace has nothing to close. */
  if (self->depth == 0 || (bracket == '}' && self->depth == self->list_depth))
    return;

  if (--self->depth == 0)
    self->is_in_value = FALSE;

  if (self->event_offset != TL_CHROME_NO_EVENT && self->depth == self->list_depth)
    end_event (self);
  else if (self->depth < self->list_depth)
    self->list_depth = self->depth == 0 ? 0 : NO_LIST;
}

static void
step (TlChromeFramer *self, char byte)
{
  switch (byte)
    {
    case '"':
      self->is_in_string = TRUE;
      if (!self->is_in_value && self->depth == 1)
        g_string_truncate (self->key, 0);
      break;

    case '[':
    case '{':
      open_bracket (self, byte);
      break;

    case ']':
    case '}':
      close_bracket (self, byte);
      break;

    case ':':
    case ',':
      if (self->depth == 1 && is_beside_list (self))
        {
          self->is_in_value = byte == ':';
          self->has_content = FALSE;
        }
      break;

    default:
      if (self->is_in_value && self->depth > 1 && !g_ascii_isspace (byte))
        note_content (self);
    }
}

void
tl_chrome_framer_feed (TlChromeFramer *self, const char *bytes, gsize size)
{
  for (gsize i = 0; i < size; i++, self->offset++)
    {
      if (self->event_offset != TL_CHROME_NO_EVENT && self->event->len <= TL_CHROME_MAX_EVENT_SIZE)
        g_string_append_c (self->event, bytes[i]);

      if (self->is_in_string)
        step_in_string (self, bytes[i]);
      else
        step (self, bytes[i]);
    }
}

gboolean
tl_chrome_framer_is_in_event_list (TlChromeFramer *self)
{
  return self->list_depth == LIST_DEPTH;
}
