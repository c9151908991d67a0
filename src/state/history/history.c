/* The writing side of the history. The writer only appends to a log; a worker sorts the log into
 * the rows and encodes them, which takes that work off the state machine's thread. */
#include "state/history/walk.h"

#define LOG_LENGTH 8192
#define MAX_LOGS 16

/* A change to TL_ROW_NONE stands for one of these, with its argument in the bits. */
typedef enum
{
  OP_ADD_ROW = 1,
  OP_RETIRE_ROW,
} Op;

typedef struct
{
  TlTime end;
  guint length;
  TlChange changes[LOG_LENGTH];
} Log;

struct _TlHistory
{
  /* The writer's. */
  TlLogCursor cursor;
  Log *log;
  TlRowId last_row;
  TlTime published;
  guint n_logs;

  GThreadPool *worker; /* NULL if the writer does that work itself. */
  GAsyncQueue *empty_logs;
  TlBlockFile *blocks;
  gboolean owns_blocks;

  /* What readers see. The gap keeps it out of the writer's cache line. */
  char gap[64];
  GMutex mutex;
  GArray *rows; /* TlRow; the first stands for TL_ROW_NONE. */
  TlTime end;
};

/* Whatever is more than adding to a row that has room. */
G_GNUC_NO_INLINE static void
apply_slowly (TlHistory *self, const TlChange *change)
{
  if (change->row != TL_ROW_NONE)
    tl_row_set (&g_array_index (self->rows, TlRow, change->row), self->blocks, change);
  else if (change->cpu_and_state == OP_ADD_ROW)
    g_array_append_vals (self->rows, &(TlRow){ .is_counter = change->bits == TL_ROW_COUNTER }, 1);
  else if (change->cpu_and_state == OP_RETIRE_ROW)
    tl_row_retire (&g_array_index (self->rows, TlRow, change->bits), self->blocks);
}

static void
apply_log (gpointer data, gpointer user_data)
{
  TlHistory *self = user_data;
  Log *log = data;

  g_mutex_lock (&self->mutex);

  TlRow *rows = (TlRow *) self->rows->data;

  for (const TlChange *change = log->changes, *end = change + log->length; change < end; change++)
    if (G_UNLIKELY (!tl_row_try_append (&rows[change->row], change)))
      {
        apply_slowly (self, change);
        rows = (TlRow *) self->rows->data;
      }
  self->end = log->end;
  g_mutex_unlock (&self->mutex);

  g_async_queue_push (self->empty_logs, log);
}

static void
begin_log (TlHistory *self, Log *log)
{
  self->n_logs += log == NULL;
  self->log = log ? log : g_new (Log, 1);
  self->cursor = (TlLogCursor){ self->log->changes, self->log->changes + LOG_LENGTH };
}

void
tl_log_cursor_submit (TlLogCursor *cursor)
{
  TlHistory *self = (TlHistory *) cursor;

  self->log->length = cursor->next - self->log->changes;
  self->log->end = self->published;
  if (self->worker != NULL)
    g_thread_pool_push (self->worker, self->log, NULL);
  else
    apply_log (self->log, self);

  /* Waiting for a log holds the writer back when the worker falls behind. */
  begin_log (self, self->n_logs < MAX_LOGS ? g_async_queue_try_pop (self->empty_logs)
                                           : g_async_queue_pop (self->empty_logs));
}

TlHistory *
tl_history_new (TlBlockFile *blocks)
{
  TlHistory *self = g_new0 (TlHistory, 1);

  begin_log (self, NULL);
  self->published = self->end = TL_TIME_MIN;
  self->empty_logs = g_async_queue_new_full (g_free);
  self->owns_blocks = blocks == NULL;
  self->blocks = blocks ? blocks : tl_block_file_new (-1);
  if (blocks != NULL && g_get_num_processors () > 1)
    self->worker = g_thread_pool_new (apply_log, self, 1, FALSE, NULL);

  g_mutex_init (&self->mutex);
  self->rows = g_array_new (FALSE, TRUE, sizeof (TlRow));
  g_array_set_clear_func (self->rows, (GDestroyNotify) tl_row_clear);
  g_array_set_size (self->rows, 1);
  return self;
}

void
tl_history_free (TlHistory *self)
{
  if (self->worker != NULL)
    g_thread_pool_free (self->worker, FALSE, TRUE);
  if (self->owns_blocks)
    tl_block_file_free (self->blocks);
  g_array_unref (self->rows);
  g_mutex_clear (&self->mutex);
  g_async_queue_unref (self->empty_logs);
  g_free (self->log);
  g_free (self);
}

TlRowId
tl_history_add_row (TlHistory *self, TlRowKind kind)
{
  tl_log_cursor_append (&self->cursor, 0, kind, OP_ADD_ROW, TL_ROW_NONE);
  return ++self->last_row;
}

void
tl_history_retire_row (TlHistory *self, TlRowId row)
{
  tl_log_cursor_append (&self->cursor, 0, row, OP_RETIRE_ROW, TL_ROW_NONE);
}

void
tl_history_publish (TlHistory *self, TlTime end)
{
  self->published = end;
  tl_log_cursor_submit (&self->cursor);
}

void
tl_history_sync (TlHistory *self)
{
  /* The worker is done when every log but the writer's has come back. */
  for (; self->n_logs > 1; self->n_logs--)
    g_free (g_async_queue_pop (self->empty_logs));
}

void
tl_history_write (TlHistory *self, GByteArray *out)
{
  for (TlRowId row = 1; row <= self->last_row; row++)
    tl_history_retire_row (self, row);
  tl_log_cursor_submit (&self->cursor);
  tl_history_sync (self);

  /* Only the worker changes the rows, so they need no lock now. */
  tl_bytes_put_int (out, self->end);
  tl_bytes_put_uint (out, self->last_row);
  for (TlRowId row = 1; row <= self->last_row; row++)
    tl_row_write (&g_array_index (self->rows, TlRow, row), out);
}

void
tl_history_read (TlHistory *self, TlByteReader *reader)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  self->published = self->end = tl_bytes_take_int (reader);
  self->last_row = tl_bytes_take_count (reader);
  g_array_set_size (self->rows, self->last_row + 1);
  for (TlRowId row = 1; row <= self->last_row && !reader->failed; row++)
    tl_row_read (&g_array_index (self->rows, TlRow, row), reader);
}

void
tl_history_copy_row (TlHistory *self, TlRowId row, TlRowCopy *copy)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  tl_row_copy (row < self->rows->len ? &g_array_index (self->rows, TlRow, row) : NULL, self->blocks,
               self->end, copy);
}
