#include "core/threads/workers.h"

#include "core/threads/cores.h"

/* The hooks cannot keep more busy. */
#define MAX_WORKERS 8

/* After this many steps, a job lets the others have their turn. */
#define STEPS_IN_TURN 8

static gint are_lowered;
static GAsyncQueue *waiting; /* The jobs that are scheduled, until a worker takes them. */

static void
step (TlJob *self)
{
  self->is_stepping = TRUE;
  self->take_step (self);
  self->is_stepping = FALSE;
  g_cond_broadcast (&self->changed);
}

static gboolean
can_step (TlJob *self)
{
  return !self->is_ending && !self->is_stepping && self->has_step (self);
}

static void
take_turn (TlJob *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  for (guint i = 0; i < STEPS_IN_TURN && can_step (self); i++)
    step (self);

  self->is_scheduled = FALSE;
  tl_job_schedule (self);
  g_cond_broadcast (&self->changed);
}

static gpointer
work (gpointer unused)
{
  gboolean is_lowered = FALSE;

  for (TlJob *job; (job = g_async_queue_pop (waiting)) != NULL; take_turn (job))
    if (!is_lowered && g_atomic_int_get (&are_lowered))
      {
        tl_lower_thread_priority ();
        is_lowered = TRUE;
      }
  return NULL;
}

guint
tl_workers_count (void)
{
  return CLAMP (tl_count_cores () - 1, 1, MAX_WORKERS);
}

/* Not a GThreadPool, which cannot take a job back. */
static gpointer
start_workers (gpointer unused)
{
  waiting = g_async_queue_new ();
  for (guint i = tl_workers_count (); i > 0; i--)
    g_thread_unref (g_thread_new ("worker", work, NULL));
  return waiting;
}

void
tl_workers_lower_priority (void)
{
  g_atomic_int_set (&are_lowered, TRUE);
}

void
tl_job_init (TlJob *self, gboolean (*has_step) (TlJob *), void (*take_step) (TlJob *))
{
  *self = (TlJob){ .has_step = has_step, .take_step = take_step };
  g_mutex_init (&self->mutex);
  g_cond_init (&self->changed);
}

void
tl_job_clear (TlJob *self)
{
  g_mutex_lock (&self->mutex);
  self->is_ending = TRUE;
  if (self->is_scheduled && g_async_queue_remove (waiting, self))
    self->is_scheduled = FALSE;
  while (self->is_scheduled)
    g_cond_wait (&self->changed, &self->mutex);
  g_mutex_unlock (&self->mutex);

  g_cond_clear (&self->changed);
  g_mutex_clear (&self->mutex);
}

void
tl_job_schedule (TlJob *self)
{
  static GOnce workers = G_ONCE_INIT;

  if (self->is_scheduled || !can_step (self))
    return;

  self->is_scheduled = TRUE;
  g_async_queue_push (g_once (&workers, start_workers, NULL), self);
}

void
tl_job_advance (TlJob *self)
{
  if (self->is_stepping)
    g_cond_wait (&self->changed, &self->mutex);
  else
    step (self);
}

void
tl_job_wait_for_step (TlJob *self)
{
  while (self->is_stepping)
    g_cond_wait (&self->changed, &self->mutex);
}
