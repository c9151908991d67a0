#include "readers/chrome/framer.h"

#include <string.h>

#define LIST_KEY "traceEvents"
#define NO_LIST G_MAXINT64
#define NO_EVENT (-1)

struct _TlChromeFramer
{
  TlChromeFrameFunc func;
  gpointer data;

  gint64 offset;
  gint64 depth;
  gint64 list_depth; /* Inside the list of events; 0 for events that stand alone, one a line. */
  gboolean is_in_string;
  gboolean is_escaped;

  char key[sizeof LIST_KEY]; /* The start of the last string in the outermost object. */
  gsize key_length;

  gint64 event_offset;
  GString *event;
};

TlChromeFramer *
tl_chrome_framer_new (TlChromeFrameFunc func, gpointer data)
{
  TlChromeFramer *self = g_new0 (TlChromeFramer, 1);

  self->func = func;
  self->data = data;
  self->event_offset = NO_EVENT;
  self->event = g_string_new (NULL);
  return self;
}

void
tl_chrome_framer_free (TlChromeFramer *self)
{
  g_string_free (self->event, TRUE);
  g_free (self);
}

static void
end_event (TlChromeFramer *self, gboolean is_whole)
{
  self->func (is_whole ? self->event : NULL, self->event_offset, self->data);
  self->event_offset = NO_EVENT;
}

static void
step_in_string (TlChromeFramer *self, char byte)
{
  if (byte == '\n')
    {
      /* No string holds a line break, so a quote is missing: the next line is a fresh start. */
      self->is_in_string = FALSE;
      if (self->event_offset != NO_EVENT)
        {
          self->depth = self->list_depth;
          end_event (self, FALSE);
        }
    }
  else if (byte == '"' && !self->is_escaped)
    self->is_in_string = FALSE;
  else if (self->depth == 1 && self->key_length < sizeof self->key)
    self->key[self->key_length++] = byte;

  self->is_escaped = byte == '\\' && !self->is_escaped;
}

static gboolean
follows_list_key (TlChromeFramer *self)
{
  return self->depth == 1 && self->list_depth != 1 && self->key_length == strlen (LIST_KEY) &&
         memcmp (self->key, LIST_KEY, self->key_length) == 0;
}

static void
step (TlChromeFramer *self, char byte)
{
  switch (byte)
    {
    case '"':
      self->is_in_string = TRUE;
      self->key_length = 0;
      break;

    case '[':
      if (self->depth == 0 || follows_list_key (self))
        {
          self->list_depth = self->depth + 1;
          self->event_offset = NO_EVENT;
        }
      self->depth++;
      break;

    case '{':
      if (self->depth++ == self->list_depth)
        {
          self->event_offset = self->offset;
          g_string_assign (self->event, "{");
        }
      break;

    case ']':
    case '}':
      self->depth = MAX (self->depth - 1, 0);
      if (self->event_offset != NO_EVENT && self->depth == self->list_depth)
        end_event (self, self->event->len <= TL_CHROME_MAX_EVENT_SIZE);
      else if (self->depth < self->list_depth)
        self->list_depth = self->depth == 0 ? 0 : NO_LIST;
      break;

    default:
      break;
    }
}

void
tl_chrome_framer_feed (TlChromeFramer *self, const char *bytes, gsize size)
{
  for (gsize i = 0; i < size; i++, self->offset++)
    {
      if (self->event_offset != NO_EVENT && self->event->len <= TL_CHROME_MAX_EVENT_SIZE)
        g_string_append_c (self->event, bytes[i]);

      if (self->is_in_string)
        step_in_string (self, bytes[i]);
      else
        step (self, bytes[i]);
    }
}

gint64
tl_chrome_framer_get_open_event (TlChromeFramer *self)
{
  return self->event_offset;
}
