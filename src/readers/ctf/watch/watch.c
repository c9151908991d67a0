#include "readers/ctf/watch/watch.h"

#include "core/base/errors.h"
#include "readers/ctf/watch/chunks.h"

/* The pause between two chunks. It grows while nothing happens, since each chunk is a folder. */
#define SHORTEST_PAUSE (400 * G_TIME_SPAN_MILLISECOND)
#define LONGEST_PAUSE (3 * G_TIME_SPAN_SECOND)

/* It also grows with each chunk, so that a day's watch leaves about 10,000 folders, not 100,000. */
#define PAUSE_PER_CHUNK (2 * G_TIME_SPAN_MILLISECOND)
#define LONGEST_PAUSE_BY_AGE (15 * G_TIME_SPAN_SECOND)

/* How often to see, during a pause, whether anyone still wants the events. */
#define CHECK_PERIOD (50 * G_TIME_SPAN_MILLISECOND)

typedef struct
{
  GWeakRef traceset;
  char *url;
  GCancellable *released; /* Cancelled when the traceset is gone. */
  TlChunkSource *source;
  TlCtfChunks *chunks;
  GTimeSpan pause;
  guint n_rounds; /* Those that brought a chunk. */
} Watcher;

gboolean
tl_watch_is_url (const char *path)
{
  return g_str_has_prefix (path, TL_SESSION_URL_PREFIX);
}

static void
watcher_free (Watcher *self)
{
  self->source->free (self->source);
  tl_ctf_chunks_free (self->chunks);
  g_object_unref (self->released);
  g_free (self->url);
  g_weak_ref_clear (&self->traceset);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Watcher, watcher_free)

/* Returns: (transfer full) (nullable): the traceset, if it is still to be fed. */
static TlTraceset *
ref_traceset (Watcher *self)
{
  g_autoptr (TlTraceset) traceset = g_weak_ref_get (&self->traceset);

  return traceset != NULL && tl_traceset_is_growing (traceset) ? g_steal_pointer (&traceset) : NULL;
}

/* Returns: FALSE if nobody wants more. */
static gboolean
wait_for_next_chunk (Watcher *self)
{
  GTimeSpan pause = MAX (self->pause, MIN (self->n_rounds * PAUSE_PER_CHUNK, LONGEST_PAUSE_BY_AGE));

  for (GTimeSpan waited = 0; waited < pause; waited += CHECK_PERIOD)
    {
      g_usleep (CHECK_PERIOD);

      g_autoptr (TlTraceset) traceset = ref_traceset (self);

      if (traceset == NULL)
        return FALSE;
    }

  return TRUE;
}

/* Adds the chunks that are new. Returns: whether there can be more. */
static gboolean
feed (Watcher *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);
  TlSessionState state = self->source->collect (self->source, folders, cancellable, error);
  g_autoptr (TlTraceset) traceset = ref_traceset (self);
  gboolean has_records = FALSE;

  if (traceset == NULL)
    return FALSE;

  for (guint i = 0; i < folders->len && !g_cancellable_is_cancelled (cancellable); i++)
    has_records |= tl_ctf_chunks_add (self->chunks, traceset, folders->pdata[i]);

  if (state == TL_SESSION_PAUSED)
    tl_ctf_chunks_release (self->chunks, traceset);

  self->n_rounds += folders->len > 0;
  self->pause =
      has_records || folders->len == 0 ? SHORTEST_PAUSE : MIN (2 * self->pause, LONGEST_PAUSE);
  return state == TL_SESSION_RECORDS || state == TL_SESSION_PAUSED;
}

static gpointer
feed_in_thread (gpointer data)
{
  g_autoptr (Watcher) self = data;
  g_autoptr (GError) error = NULL;

  while (wait_for_next_chunk (self) && feed (self, self->released, &error))
    ;

  g_autoptr (TlTraceset) traceset = ref_traceset (self);

  if (traceset != NULL && error != NULL)
    tl_traceset_warn (traceset, self->url, TL_OFFSET_NONE,
                      "later events are not shown, though the session may go on. %s",
                      error->message);
  if (traceset != NULL)
    tl_traceset_set_growing (traceset, FALSE);
  return NULL;
}

static void
cancel_and_unref (gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
  g_object_unref (cancellable);
}

static gboolean
check_usage (TlTraceset *traceset, const char *url, TlChunkSourceOpener opener, GError **error)
{
  if (opener == NULL)
    g_set_error (error, TL_ERROR, TL_ERROR_UNSUPPORTED,
                 "Cannot watch %s: this program does not control LTTng", url);
  else if (!g_regex_match_simple ("^" TL_SESSION_URL_PREFIX ".*/[^/]+$", url, G_REGEX_RAW, 0))
    g_set_error (error, TL_ERROR, TL_ERROR_USAGE,
                 "Cannot watch %s: write lttng:///SESSION, or lttng://HOST/SESSION", url);
  else if (tl_traceset_is_growing (traceset))
    g_set_error (error, TL_ERROR, TL_ERROR_USAGE,
                 "Cannot watch %s together with another session: open it by itself", url);
  else
    return TRUE;

  return FALSE;
}

gboolean
tl_watch_open (TlTraceset *traceset, const char *url, TlChunkSourceOpener opener,
               TlTime time_offset, GCancellable *cancellable, GError **error)
{
  TlChunkSource *source = check_usage (traceset, url, opener, error)
                              ? opener (url, traceset, cancellable, error)
                              : NULL;

  if (source == NULL)
    return FALSE;

  g_autoptr (Watcher) self = g_new0 (Watcher, 1);
  g_autoptr (GError) failure = NULL;

  g_weak_ref_init (&self->traceset, traceset);
  self->url = g_strdup (url);
  self->released = g_cancellable_new ();
  self->source = source;
  self->chunks = tl_ctf_chunks_new (strrchr (url, '/') + 1, time_offset);
  self->pause = SHORTEST_PAUSE;
  g_object_set_data_full (G_OBJECT (traceset), "watch-released", g_object_ref (self->released),
                          cancel_and_unref);
  tl_traceset_set_growing (traceset, TRUE);

  gboolean has_more = feed (self, cancellable, &failure);

  if (failure != NULL || g_cancellable_set_error_if_cancelled (cancellable, &failure))
    {
      g_propagate_prefixed_error (error, g_steal_pointer (&failure), "Cannot watch %s. ", url);
      return FALSE;
    }

  if (has_more)
    g_thread_unref (g_thread_new ("watch", feed_in_thread, g_steal_pointer (&self)));
  else
    tl_traceset_set_growing (traceset, FALSE);
  return TRUE;
}
