#include "readers/chrome/tracks.h"

struct _TlChromeTracks
{
  GPtrArray *all;
  GHashTable *threads; /* A set of tracks, by PID and TID. */
  GHashTable *pools;   /* From a thread and a name to an array of unused tracks. */
  GHashTable *by_key;
  guint n_numbered;
};

static void
track_free (gpointer data)
{
  TlChromeTrack *track = data;

  g_array_unref (track->spans);
  g_string_free (track->names, TRUE);
  g_free (track->key);
  g_free (track);
}

static guint
hash_thread (gconstpointer data)
{
  const TlChromeTrack *track = data;

  return g_int64_hash (&track->pid) * 31 + g_int64_hash (&track->tid);
}

static gboolean
is_same_thread (gconstpointer first, gconstpointer second)
{
  const TlChromeTrack *a = first, *b = second;

  return a->pid == b->pid && a->tid == b->tid;
}

TlChromeTracks *
tl_chrome_tracks_new (void)
{
  TlChromeTracks *self = g_new0 (TlChromeTracks, 1);

  self->all = g_ptr_array_new_with_free_func (track_free);
  self->threads = g_hash_table_new (hash_thread, is_same_thread);
  self->pools =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  self->by_key = g_hash_table_new (g_str_hash, g_str_equal);
  return self;
}

void
tl_chrome_tracks_free (TlChromeTracks *self)
{
  g_hash_table_unref (self->by_key);
  g_hash_table_unref (self->pools);
  g_hash_table_unref (self->threads);
  g_ptr_array_unref (self->all);
  g_free (self);
}

static TlChromeTrack *
add_track (TlChromeTracks *self, gint64 pid, gint64 tid, GPtrArray *pool)
{
  TlChromeTrack *track = g_new0 (TlChromeTrack, 1);

  track->pid = pid;
  track->tid = tid;
  track->number = pool ? ++self->n_numbered : 0;
  track->spans = g_array_new (FALSE, FALSE, sizeof (TlChromeSpan));
  track->names = g_string_new (NULL);
  track->pool = pool;
  g_ptr_array_add (self->all, track);
  return track;
}

TlChromeTrack *
tl_chrome_tracks_get_thread (TlChromeTracks *self, gint64 pid, gint64 tid)
{
  TlChromeTrack *track = g_hash_table_lookup (self->threads, &(TlChromeTrack){ pid, tid });

  if (track == NULL)
    {
      track = add_track (self, pid, tid, NULL);
      g_hash_table_add (self->threads, track);
    }
  return track;
}

TlChromeTrack *
tl_chrome_tracks_acquire (TlChromeTracks *self, const TlChromeTrack *thread, const char *name,
                          const char *key, gboolean *is_new)
{
  g_autofree char *pool_key = g_strdup_printf ("%p %s", (gconstpointer) thread, name);
  GPtrArray *pool = g_hash_table_lookup (self->pools, pool_key);

  if (pool == NULL)
    {
      pool = g_ptr_array_new ();
      g_hash_table_insert (self->pools, g_steal_pointer (&pool_key), pool);
    }

  *is_new = pool->len == 0;

  TlChromeTrack *track = *is_new ? add_track (self, thread->pid, thread->tid, pool)
                                 : g_ptr_array_steal_index (pool, pool->len - 1);

  track->key = g_strdup (key);
  if (key != NULL)
    g_hash_table_insert (self->by_key, track->key, track);
  return track;
}

TlChromeTrack *
tl_chrome_tracks_find (TlChromeTracks *self, const char *key)
{
  return g_hash_table_lookup (self->by_key, key);
}

void
tl_chrome_tracks_release (TlChromeTracks *self, TlChromeTrack *track)
{
  if (track->pool == NULL || track->spans->len > 0)
    return;

  if (track->key != NULL)
    g_hash_table_remove (self->by_key, track->key);
  g_clear_pointer (&track->key, g_free);
  g_ptr_array_add (track->pool, track);
}
