/* Finds the events that match a document's filter, in the background and as the document grows.
 *
 * Signal "changed": there is another list of matches, the list has grown, or the search ended. */
#pragma once

#include "state/analyses/events/event-list.h"
#include "views/base/document.h"

#define TL_TYPE_EVENT_SEARCH (tl_event_search_get_type ())
G_DECLARE_FINAL_TYPE (TlEventSearch, tl_event_search, TL, EVENT_SEARCH, GObject)

/* Returns: (transfer none): the one that @document owns. */
TlEventSearch *tl_event_search_get (TlDocument *document);

/* Returns: (transfer none) (nullable): NULL unless the filter says something about events. */
TlEventList *tl_event_search_get_matches (TlEventSearch *self);

gboolean tl_event_search_is_running (TlEventSearch *self);
double tl_event_search_get_progress (TlEventSearch *self);

/* Stopping keeps the matches so far, and resuming goes on from there. */
void tl_event_search_stop (TlEventSearch *self);
void tl_event_search_resume (TlEventSearch *self);
gboolean tl_event_search_is_stopped (TlEventSearch *self);
