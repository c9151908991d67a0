#include "state/sql/vtab/stream.h"

#include "state/model/scan.h"

#define MAX_QUEUED_BYTES (1024 * 1024)
#define PROGRESS_INTERVAL (20 * G_TIME_SPAN_MILLISECOND)

struct _TlSqlStream
{
  TlSqlScan *scan;
  GCancellable *of_query; /* Nullable. */
  GThread *thread;

  GMutex mutex;
  GCond changed;
  GQueue chunks;
  gsize n_queued_bytes;
  gboolean has_ended;
  GError *error;
};

static void
queue_rows (const guint8 *rows, gsize size, gpointer data)
{
  TlSqlStream *self = data;

  g_mutex_lock (&self->mutex);
  while (self->n_queued_bytes > MAX_QUEUED_BYTES &&
         !g_cancellable_is_cancelled (self->scan->cancellable))
    g_cond_wait (&self->changed, &self->mutex);
  if (!g_cancellable_is_cancelled (self->scan->cancellable))
    g_queue_push_tail (&self->chunks, g_bytes_new (rows, size));
  self->n_queued_bytes += size;
  g_cond_broadcast (&self->changed);
  g_mutex_unlock (&self->mutex);
}

static gpointer
run_scan (gpointer data)
{
  TlSqlStream *self = data;

  self->scan->table->scan (self->scan, &self->error);
  g_mutex_lock (&self->mutex);
  self->has_ended = TRUE;
  g_cond_broadcast (&self->changed);
  g_mutex_unlock (&self->mutex);
  return NULL;
}

TlSqlStream *
tl_sql_stream_new (TlSqlScan *scan)
{
  TlSqlStream *self = g_new0 (TlSqlStream, 1);

  self->scan = scan;
  self->of_query = scan->cancellable;
  g_mutex_init (&self->mutex);
  g_cond_init (&self->changed);
  scan->cancellable = g_cancellable_new ();
  scan->take_rows = queue_rows;
  scan->data = self;
  self->thread = g_thread_new ("tl-sql-scan", run_scan, self);
  return self;
}

void
tl_sql_stream_free (TlSqlStream *self)
{
  g_mutex_lock (&self->mutex);
  g_cancellable_cancel (self->scan->cancellable);
  g_cond_broadcast (&self->changed);
  g_mutex_unlock (&self->mutex);
  g_thread_join (self->thread);

  g_clear_object (&self->scan->cancellable);
  g_queue_clear_full (&self->chunks, (GDestroyNotify) g_bytes_unref);
  g_clear_error (&self->error);
  g_cond_clear (&self->changed);
  g_mutex_clear (&self->mutex);
  g_free (self);
}

GBytes *
tl_sql_stream_read (TlSqlStream *self, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  while (!g_cancellable_set_error_if_cancelled (self->of_query, error))
    {
      GBytes *chunk = g_queue_pop_head (&self->chunks);

      tl_scan_set_progress (self->of_query, tl_scan_get_progress (self->scan->cancellable));
      if (chunk != NULL)
        {
          self->n_queued_bytes -= g_bytes_get_size (chunk);
          g_cond_broadcast (&self->changed);
          return chunk;
        }
      if (self->has_ended)
        {
          if (self->error != NULL)
            g_propagate_error (error, g_steal_pointer (&self->error));
          break;
        }
      g_cond_wait_until (&self->changed, &self->mutex, g_get_monotonic_time () + PROGRESS_INTERVAL);
    }
  return NULL;
}
