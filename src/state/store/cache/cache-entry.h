/* The cache file of one traceset.
 *
 * Its name comes from the traceset's fingerprint and from the code that computes the results, so a
 * stale one is never found. It is written as a draft, gets its name only when complete, and has a
 * checksum, so a crash or a second program cannot cause wrong results. Trouble with the cache is a
 * warning on the traceset, never a failure. */
#pragma once

#include "core/trace/traceset.h"
#include "state/store/history/block-file.h"

typedef struct _TlCacheEntry TlCacheEntry;

/* Unless @is_wanted, its file is temporary, and nothing stays in the cache. */
TlCacheEntry *tl_cache_entry_new (TlTraceset *traceset, gboolean is_wanted);
/* An extra file for the traceset of @owner, which must outlive it. Adding it never evicts the file
 * of @owner. Returns: NULL if that traceset is not cached. */
TlCacheEntry *tl_cache_entry_new_beside (TlCacheEntry *owner, const char *key);
void tl_cache_entry_free (TlCacheEntry *self);

/* Returns: (nullable): what an earlier run committed. */
TlBlockFile *tl_cache_entry_open (TlCacheEntry *self, GBytes **trailer);

/* Returns: an empty store, in a draft if one can be made. */
TlBlockFile *tl_cache_entry_create (TlCacheEntry *self);

/* Whether there is a draft to commit. */
gboolean tl_cache_entry_is_wanted (TlCacheEntry *self);
void tl_cache_entry_commit (TlCacheEntry *self, TlBlockFile *blocks, GBytes *trailer);
