/* Worker threads, shared by decoding, the analyses and passes. There is one for each core, except
 * for the core that runs the hooks. Nobody ever waits for a worker to be free, so a step can use
 * other jobs. */
#pragma once

#include <glib.h>

typedef struct _TlJob TlJob;

/* Work that is done one step at a time, by a worker or by the thread that needs its result. */
struct _TlJob
{
  /* Both are called with the mutex locked. A step unlocks it while it works. */
  gboolean (*has_step) (TlJob *self);
  void (*take_step) (TlJob *self);

  GMutex mutex; /* It guards the fields of the job's owner, too. */

  /*< private >*/
  GCond changed;
  gboolean is_stepping;
  gboolean is_scheduled; /* A worker has it, or soon will. */
  gboolean is_ending;
};

void tl_job_init (TlJob *self, gboolean (*has_step) (TlJob *), void (*take_step) (TlJob *));
/* Waits for a step that is running. Steps that have not begun are dropped. */
void tl_job_clear (TlJob *self);

guint tl_workers_count (void);

/* From now on, the workers run at a lower priority than the main thread. */
void tl_workers_lower_priority (void);

/* Call the rest with the mutex locked. */

static inline gboolean
tl_job_is_stepping (const TlJob *self)
{
  return self->is_stepping;
}

/* Has a worker run the job's steps until none is left. */
void tl_job_schedule (TlJob *self);

/* Waits for the running step or, if none is running, runs the next one on this thread. */
void tl_job_advance (TlJob *self);

void tl_job_wait_for_step (TlJob *self);
