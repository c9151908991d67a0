/* The events of a model, or those that match a filter, as numbered rows that can be read anywhere.
 *
 * It keeps no event, and for a filter only one entry for each few thousand: rows are found again by
 * replaying. It is thread-safe; the functions that take a cancellable block, and when cancelled
 * return early with a useless answer. */
#pragma once

#include "core/filter/filter.h"
#include "state/analyses/events/match-map.h"
#include "state/model/replay.h"

typedef struct _TlEventList TlEventList;

/* @filter is nullable. */
TlEventList *tl_event_list_new (TlModel *model, TlFilter *filter);
TlEventList *tl_event_list_ref (TlEventList *self);
void tl_event_list_unref (TlEventList *self);

/* Returns: (nullable) */
TlFilter *tl_event_list_get_filter (TlEventList *self);

/* Where the matches so far are. It is empty without a filter. */
TlMatchMap *tl_event_list_get_map (TlEventList *self);

/* Without a filter, all the events that the model has loaded; with one, the matches so far. */
guint64 tl_event_list_get_n_rows (TlEventList *self);
/* How many events those rows were chosen from. */
guint64 tl_event_list_get_n_searched (TlEventList *self);
gboolean tl_event_list_is_complete (TlEventList *self);

/* Searches on through the model's events, for about a tenth of a second. One thread at a time. */
void tl_event_list_extend (TlEventList *self, GCancellable *cancellable);

/* Calls @hook, which must not stop, on each of these rows. @replay is of no use afterwards. */
void tl_event_list_walk (TlEventList *self, TlReplay *replay, guint64 first_row, guint64 n_rows,
                         TlEventHook hook, gpointer data, GCancellable *cancellable);

/* The ordinal of a row's event, or TL_ORDINAL_UNKNOWN past the last. */
guint64 tl_event_list_get_ordinal (TlEventList *self, guint64 row, GCancellable *cancellable);
/* How many rows come before the event @ordinal: its own row, if it has one. */
guint64 tl_event_list_count_before (TlEventList *self, guint64 ordinal, GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlEventList, tl_event_list_unref)
