/* All that is known about a traceset: its history and the results of every analysis, from one pass
 * over its events or from the cache.
 *
 * One thread loads, and any thread can ask meanwhile. There is one rule for the model's lock: an
 * analysis takes it inside each function that it exports, and returns values, copies or snapshots,
 * never pointers into what the loader changes. So callers never lock, and two answers in a row may
 * be of different moments. Threads, CPUs and hosts are in a snapshot, TlCatalog. The functions
 * here, the history, the strings and replays need no lock. */
#pragma once

#include "state/model/analysis.h"
#include "state/store/cache/cache-entry.h"
#include "state/store/history/history.h"

#include <gio/gio.h>

#define TL_TYPE_MODEL (tl_model_get_type ())
G_DECLARE_FINAL_TYPE (TlModel, tl_model, TL, MODEL, GObject)

typedef enum
{
  TL_MODEL_DEFAULT = 0,
  TL_MODEL_NO_CACHE = 1 << 0, /* Neither read the cache nor leave one. */
} TlModelFlags;

/* Takes its results from the cache if that matches, so it can block: call it where the traceset
 * was opened. @analyses is static and ends with an empty one. They subscribe in that order, which
 * must be the same for all models that share a cache. */
TlModel *tl_model_new_with_analyses (TlTraceset *traceset, TlModelFlags flags,
                                     const TlAnalysis *analyses);

/* Reads the events, unless the results came from the cache. It blocks until the last event, or
 * until a growing traceset stops growing. It fails only if cancelled, and keeps what it has
 * read. */
gboolean tl_model_load (TlModel *self, GCancellable *cancellable, GError **error);

/* Before loading: how many events to put in a segment, at the least. */
void tl_model_set_segment_length (TlModel *self, guint64 n_events);

gboolean tl_model_is_loaded (TlModel *self);
gboolean tl_model_is_from_cache (TlModel *self);
double tl_model_get_progress (TlModel *self);

/* From the first event to the last that has been read. Intervals end there; the last event itself
 * is at the range's end. Both are 0 without events. */
TlRange tl_model_get_range (TlModel *self);
guint64 tl_model_get_n_events (TlModel *self);

/* Segments follow one another from the range's start, each with some tens of thousands of events.
 * The last of a loaded model ends one nanosecond after the last event. */
guint tl_model_get_n_segments (TlModel *self);
TlRange tl_model_get_segment (TlModel *self, guint index);

TlTraceset *tl_model_get_traceset (TlModel *self);
TlHistory *tl_model_get_history (TlModel *self);
TlStringTable *tl_model_get_strings (TlModel *self);
TlBlockFile *tl_model_get_blocks (TlModel *self);

/* Returns: (transfer full): a cache file for the analysis on demand that @key names. */
TlCacheEntry *tl_model_new_cache_entry (TlModel *self, const char *key);

/* Returns: (transfer none): the analysis that has @key as its type or its variant. */
gpointer tl_model_get_analysis (TlModel *self, gconstpointer key);

/* For an analysis to read its own fields. Readers share the lock, and can nest it. Taking it waits
 * for no more than a batch of events; holding it pauses loading.
 *
 *   g_autoptr (TlModelLock) lock = tl_model_lock (model);
 */
typedef struct _TlModelLock TlModelLock;
TlModelLock *tl_model_lock (TlModel *self);
void tl_model_unlock (TlModelLock *lock);

/* With the lock: a number that differs whenever the loader may have changed an analysis. */
guint64 tl_model_get_revision (TlModel *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlModelLock, tl_model_unlock)
