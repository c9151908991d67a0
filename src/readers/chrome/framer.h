/* Finds the text of each event in a trace-event file, by following quotes and brackets alone.
 *
 * An event that is not valid JSON therefore does not affect its neighbours. Whatever comes between
 * two events or after the last is ignored, since producers leave out commas and closing
 * brackets. */
#pragma once

#include <glib.h>

#define TL_CHROME_NO_EVENT (-1)

typedef struct
{
  /* Also for an event that is broken off. Text past the limit is cut, to one byte more than it. */
  void (*found_event) (const GString *text, gint64 offset, gpointer data);
  /* Optional. For each non-empty member of the top-level object other than "traceEvents". */
  void (*skipped_member) (const char *key, gint64 offset, gpointer data);
  gpointer data;

  /* Of the bytes so far. */
  gboolean has_event_list; /* They have a member "traceEvents". */
  gint64 event_offset;     /* Of the unfinished event that they end in, or TL_CHROME_NO_EVENT. */

  /*< private >*/
  GString *event;
  gint64 offset;
  gint64 depth;
  gint64 list_depth; /* Inside the list of events; 0 for events that stand alone, one a line. */
  gboolean is_in_string;
  gboolean is_escaped;

  /* The latest member of the outermost object. */
  GString *key;
  gboolean is_in_value;
  gboolean has_content;
} TlChromeFramer;

/* Call it once the callbacks are set, and the other members are zeros. */
void tl_chrome_framer_init (TlChromeFramer *self);
void tl_chrome_framer_clear (TlChromeFramer *self);

void tl_chrome_framer_feed (TlChromeFramer *self, const char *bytes, gsize size);

/* Whether the bytes so far end inside "traceEvents". At the end of a file that means it is cut
 * short, whereas a bare array may be left open. */
gboolean tl_chrome_framer_is_in_event_list (TlChromeFramer *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TlChromeFramer, tl_chrome_framer_clear)
