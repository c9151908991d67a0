/* The cache file of one traceset.
 *
 * Its name comes from the traceset's fingerprint and from the code that computes the results, so a
 * stale one is never found. It is written as a draft, gets its name only when complete, and has a
 * checksum, so a crash or a second program cannot cause wrong results. Trouble with the cache is a
 * warning on the traceset, never a failure. */
#pragma once

#include "core/trace/traceset.h"
#include "state/store/cache/keeper.h"
#include "state/store/history/block-file.h"

typedef struct _TlCacheEntry TlCacheEntry;

/* Unless @is_wanted, its file is temporary, and nothing stays in the cache. */
TlCacheEntry *tl_cache_entry_new (TlTraceset *traceset, gboolean is_wanted);
/* An extra file for the traceset of @owner, which must outlive it. Adding it never evicts the file
 * of @owner. It is temporary if that one is. */
TlCacheEntry *tl_cache_entry_new_beside (TlCacheEntry *owner, const char *key);
void tl_cache_entry_free (TlCacheEntry *self);

/* Returns: (nullable): what an earlier run committed. */
TlBlockFile *tl_cache_entry_open (TlCacheEntry *self, GBytes **trailer);
/* The same, for a @keeper that can be made without the blocks: it reads the trailer. */
TlBlockFile *tl_cache_entry_restore (TlCacheEntry *self, TlKeeper *keeper);

/* Returns: an empty store, in a draft if one can be made. */
TlBlockFile *tl_cache_entry_create (TlCacheEntry *self);

/* Ends the draft, if there is one, with the things of @keeper, and gives it its name. */
void tl_cache_entry_commit (TlCacheEntry *self, TlBlockFile *blocks, TlKeeper *keeper);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlCacheEntry, tl_cache_entry_free)
