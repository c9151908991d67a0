#include "core/threads/workers.h"

#include "core/threads/cores.h"

/* The hooks cannot keep more busy. */
#define MAX_WORKERS 8

/* After this many steps, a job lets the others have their turn. */
#define STEPS_IN_TURN 8

static gint are_lowered;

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
take_turn (gpointer job, gpointer unused)
{
  static _Thread_local gboolean is_lowered;
  TlJob *self = job;

  if (!is_lowered && g_atomic_int_get (&are_lowered))
    {
      tl_lower_thread_priority ();
      is_lowered = TRUE;
    }

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  for (guint i = 0; i < STEPS_IN_TURN && can_step (self); i++)
    step (self);

  self->is_scheduled = FALSE;
  tl_job_schedule (self);
  g_cond_broadcast (&self->changed);
}

static gpointer
create_workers (gpointer unused)
{
  /* The threads are exclusive: GLib gives a shared one the main thread's priority, which only root
   * may do from a loader that has lowered its own. */
  return g_thread_pool_new (take_turn, NULL, CLAMP ((int) tl_count_cores () - 1, 1, MAX_WORKERS),
                            TRUE, NULL);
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
  g_thread_pool_push (g_once (&workers, create_workers, NULL), self, NULL);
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
