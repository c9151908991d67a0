#include "state/kernel/snapshot.h"

#include "core/base/long-number.h"
#include "state/kernel/machine.h"

/* How many threads ahead one is fetched. */
#define LOOKAHEAD 12

guint
tl_kernel_state_count_threads (TlKernelState *self, gboolean whole)
{
  guint count = 0;

  for (guint i = 0; i < self->hosts->len; i++)
    count += tl_machine_get_host (self, i)->threads->len;

  return whole ? count : self->changed_tids->len;
}

/* Threads and handlers hold no pointers, and the cache is only read by the build that wrote it.
 * Threads are so alike that each is stored as the bits in which its words differ from the last. */
typedef union
{
  TlThread thread;
  guint64 words[sizeof (TlThread) / sizeof (guint64)];
} ThreadImage;

G_STATIC_ASSERT (sizeof (TlThread) % sizeof (guint64) == 0);

static void
write_tid (guint host, gint32 tid, const TlThread *thread, ThreadImage *last, TlByteWriter *writer)
{
  guint8 *out = tl_byte_writer_reserve (writer, (G_N_ELEMENTS (last->words) + 3) * TL_VARINT_MAX);

  out = tl_varint_put (tl_varint_put (out, host), tid);
  out = tl_varint_put (out, thread != NULL);
  for (gsize i = 0; thread != NULL && i < G_N_ELEMENTS (last->words); i++)
    {
      guint64 word;

      memcpy (&word, (const guint8 *) thread + i * sizeof word, sizeof word);
      out = tl_long_number_put (out, word ^ last->words[i]);
      last->words[i] = word;
    }
  writer->next = out;
}

static void
write_all_threads (TlKernelState *self, GByteArray *out)
{
  g_auto (TlByteWriter) writer = tl_byte_writer (out);
  ThreadImage last = { .words = { 0 } };

  for (guint i = 0; i < self->hosts->len; i++)
    {
      GPtrArray *threads = tl_machine_get_host (self, i)->threads;

      for (guint slot = 0; slot < threads->len; slot++)
        {
          const TlThread *thread = g_ptr_array_index (threads, slot);

          tl_prefetch_bytes (threads->pdata[MIN (slot + LOOKAHEAD, threads->len - 1)],
                             sizeof *thread);
          write_tid (i, thread->identity.tid, thread, &last, &writer);
        }
    }
}

static const TlThread *
find_changed_thread (TlKernelState *self, guint index)
{
  TlChangedTid changed = g_array_index (self->changed_tids, TlChangedTid, index);

  return tl_kernel_state_find_thread (self, changed.host, changed.tid);
}

static void
write_changed_threads (TlKernelState *self, GByteArray *out)
{
  g_auto (TlByteWriter) writer = tl_byte_writer (out);
  ThreadImage last = { .words = { 0 } };

  for (guint i = 0; i < self->changed_tids->len; i++)
    {
      TlChangedTid changed = g_array_index (self->changed_tids, TlChangedTid, i);
      const TlThread *later =
          find_changed_thread (self, MIN (i + LOOKAHEAD, self->changed_tids->len - 1));

      if (later != NULL)
        tl_prefetch_bytes (later, sizeof *later);
      write_tid (changed.host, changed.tid, find_changed_thread (self, i), &last, &writer);
    }
}

static void
write_cpu (const TlCpu *cpu, GByteArray *out)
{
  tl_bytes_put_uint (out, cpu->host);
  tl_bytes_put_uint (out, cpu->number);
  tl_bytes_put_blob (out, cpu->idle, sizeof *cpu->idle);
  tl_bytes_put_int (out, cpu->current ? cpu->current->identity.tid : TL_TID_NONE);

  tl_bytes_put_uint (out, cpu->n_waiting);
  tl_bytes_put_int (out, cpu->queue_known_from);
  tl_bytes_put_uint (out, cpu->raised);
  tl_bytes_put_uint (out, cpu->frequency);
  tl_bytes_put_int (out, cpu->lost_until);
  tl_bytes_put_uint (out, cpu->timer_depth);
  tl_bytes_put_uint (out, cpu->has_started);
  tl_bytes_put_uint (out, cpu->is_unplugging);
  tl_bytes_put_blob (out, cpu->handlers, cpu->depth * sizeof (TlHandler));
  tl_bytes_put_blob (out, cpu->suspended, cpu->n_suspended * sizeof (TlSuspendedSoftirq));
}

void
tl_kernel_state_write_snapshot (TlKernelState *self, gboolean whole, GByteArray *out)
{
  /* Running threads change without being touched. */
  for (guint id = 0; id < self->cpus->len; id++)
    if (tl_kernel_state_get_cpu (self, id)->current != NULL)
      tl_machine_touch (self, tl_kernel_state_get_cpu (self, id)->current);

  tl_bytes_put_uint (out, whole);
  tl_bytes_put_uint (out, self->hosts->len);
  for (guint i = 0; i < self->hosts->len; i++)
    {
      tl_bytes_put_int (out, tl_machine_get_host (self, i)->next_start);
      tl_bytes_put_int (out, tl_machine_get_host (self, i)->lost_until);
    }

  tl_bytes_put_uint (out, tl_kernel_state_count_threads (self, whole));
  if (whole)
    write_all_threads (self, out);
  else
    write_changed_threads (self, out);

  tl_bytes_put_uint (out, self->cpus->len);
  for (guint id = 0; id < self->cpus->len; id++)
    write_cpu (tl_kernel_state_get_cpu (self, id), out);

  tl_bytes_put_int (out, self->now);
  tl_bytes_put_uint (out, self->last_thread);
  tl_bytes_put_uint (out, self->n_contradictions);

  g_array_set_size (self->changed_tids, 0);
  self->epoch++;
}

/* A checkpoint goes on after its threads, so each long number has readable bytes after it. */
static void
read_tid (TlKernelState *self, ThreadImage *last, TlByteReader *reader)
{
  TlHost *host = tl_machine_get_host (self, tl_bytes_take_uint (reader));
  TlThread *thread = tl_host_find_thread (host, tl_bytes_take_uint (reader));

  if (tl_bytes_take_uint (reader) == 0)
    {
      if (thread != NULL)
        tl_host_remove_thread (host, thread);
      return;
    }

  for (gsize i = 0; i < G_N_ELEMENTS (last->words); i++)
    last->words[i] ^= tl_long_number_take (&reader->next);

  if (thread == NULL)
    {
      tl_host_insert_thread (host, g_memdup2 (&last->thread, sizeof *thread));
      return;
    }

  guint32 slot = thread->slot;

  *thread = last->thread;
  thread->slot = slot;
}

static void
read_cpu (TlKernelState *self, TlByteReader *reader)
{
  TlHost *host = tl_machine_get_host (self, tl_bytes_take_uint (reader));
  TlCpu *cpu = tl_machine_ensure_cpu (self, host, tl_bytes_take_uint (reader));

  tl_bytes_take_into (reader, cpu->idle, sizeof *cpu->idle);

  gint64 tid = tl_bytes_take_int (reader);

  cpu->current = tid == 0 ? cpu->idle : tl_host_find_thread (host, tid);
  cpu->current_id = cpu->current ? cpu->current->identity.id : TL_THREAD_NONE;
  cpu->n_waiting = tl_bytes_take_uint (reader);
  cpu->queue_known_from = tl_bytes_take_int (reader);
  cpu->raised = tl_bytes_take_uint (reader);
  cpu->frequency = tl_bytes_take_uint (reader);
  cpu->lost_until = tl_bytes_take_int (reader);
  cpu->timer_depth = tl_bytes_take_uint (reader);
  cpu->has_started = tl_bytes_take_uint (reader);
  cpu->is_unplugging = tl_bytes_take_uint (reader);
  cpu->depth =
      tl_bytes_take_into (reader, cpu->handlers, sizeof cpu->handlers) / sizeof (TlHandler);
  cpu->n_suspended = tl_bytes_take_into (reader, cpu->suspended, sizeof cpu->suspended) /
                     sizeof (TlSuspendedSoftirq);
  tl_machine_update_cpu (self, cpu);
}

/* CPUs that the snapshot has too keep their addresses. */
static void
remove_later_cpus (TlKernelState *self, guint n_cpus)
{
  while (self->cpus->len > n_cpus)
    {
      const TlCpu *cpu = tl_kernel_state_get_cpu (self, self->cpus->len - 1);
      GPtrArray *by_number = tl_machine_get_host (self, cpu->host)->cpus;

      by_number->pdata[cpu->number] = NULL;
      while (by_number->len > 0 && by_number->pdata[by_number->len - 1] == NULL)
        g_ptr_array_set_size (by_number, by_number->len - 1);
      g_ptr_array_set_size (self->cpus, self->cpus->len - 1);
    }
}

void
tl_kernel_state_read_snapshot (TlKernelState *self, TlByteReader *reader)
{
  gboolean was_muted = self->is_muted;
  gboolean whole = tl_bytes_take_uint (reader);
  guint n_saved_hosts = tl_bytes_take_uint (reader);

  tl_kernel_state_set_muted (self, TRUE);

  /* A live traceset may have gained hosts since. */
  for (guint i = 0; i < tl_kernel_state_get_n_hosts (self); i++)
    {
      TlHost *host = tl_machine_get_host (self, i);

      host->next_start = i < n_saved_hosts ? tl_bytes_take_int (reader) : TL_TIME_MAX;
      host->lost_until = i < n_saved_hosts ? tl_bytes_take_int (reader) : TL_TIME_MIN;
      while (whole && host->threads->len > 0)
        tl_host_remove_thread (host, g_ptr_array_index (host->threads, host->threads->len - 1));
    }

  ThreadImage last = { .words = { 0 } };

  for (guint n_tids = tl_bytes_take_count (reader); n_tids > 0; n_tids--)
    read_tid (self, &last, reader);

  guint n_cpus = tl_bytes_take_count (reader);

  remove_later_cpus (self, n_cpus);
  for (guint id = 0; id < n_cpus; id++)
    read_cpu (self, reader);

  self->now = tl_bytes_take_int (reader);
  self->last_thread = tl_bytes_take_uint (reader);
  self->n_contradictions = tl_bytes_take_uint (reader);
  tl_kernel_state_set_muted (self, was_muted);
  tl_machine_await_start (self);
}

void
tl_kernel_state_reset (TlKernelState *self)
{
  g_autoptr (TlTracesetContext) context =
      tl_traceset_context_new (tl_traceset_context_get_traceset (self->context));
  g_autoptr (TlKernelState) fresh = tl_kernel_state_new (context, self->strings);
  g_autoptr (GByteArray) bytes = g_byte_array_new ();

  tl_traceset_context_begin (context);
  tl_kernel_state_write_snapshot (fresh, TRUE, bytes);

  TlByteReader reader = tl_byte_reader (bytes->data, bytes->len);

  tl_kernel_state_read_snapshot (self, &reader);
}
