/* Shared by the files of the call tracker. tracker.c keeps the tasks and processes, and stack.c
 * their stacks. tracker-events.c and binding.c read events, owners.c finds each event's task,
 * tracker-gaps.c applies lost events, tracker-saved.c saves and restores checkpoints, and
 * tracker-excerpt.c the start of an excerpt. */
#pragma once

#include "state/analyses/calls/tracker/pair-map.h"
#include "state/analyses/calls/tracker/tracker.h"

#define TL_LEVEL_NONE (-1)

typedef struct
{
  TlCall call;        /* While it is open, its times in states are the task's at entry. */
  TlTime children_ns; /* In the calls that it made. */
  guint64 address;
  gint32 level; /* The depth that the tracer recorded, or TL_LEVEL_NONE. */
  guint8 kind;  /* TlFunctionKind */
} TlFrame;

/* Where the numbers of threads and processes are unique: a host for LTTng, else a trace. */
typedef struct
{
  gint64 scope; /* Negative for a host. */
  gint64 pid_ns;
  gint64 pid;
  gint64 tid;
  gint64 track;
} TlTaskKey;

typedef struct _TlTrackedProcess TlTrackedProcess;

struct _TlTrackedProcess
{
  TlTaskKey key;
  guint32 id;
  guint32 space; /* Changes whenever an address can come to mean another function. */
  TlProgramId program;
  gboolean has_program;

  /* Checkpoints copy the members above, so pointers go below. */
  TlTrackedProcess *namesake; /* Another with the same key, or NULL. */
  GPtrArray *stacks;
  TlTrackedProcess *parent; /* From its fork until it has inherited its calls. */
  GPtrArray *forks; /* Copies of its stacks, as arrays of TlFrame, that no child has claimed. */
};

typedef enum
{
  TL_DOING_RUNNING,
  TL_DOING_SYSCALL,
  TL_DOING_WAITING,
  TL_DOING_UNKNOWN,
  TL_N_DOINGS,
} TlDoing;

/* A task, as it is now. */
typedef struct _TlStack TlStack;

struct _TlStack
{
  TlTaskKey key;
  TlTaskId id;
  TlStringId procname; /* What tells it from those, or 0. */
  /* The kernel has another TID for it, and its events do not say which namespace theirs is of. */
  gboolean is_in_container;
  guint depth;
  TlTime last;         /* Of its latest event. */
  gboolean has_levels; /* Its tracer records depths, and leaves no doubt about where it stops. */
  gboolean has_ended;  /* Its TID is free for another. */

  gboolean is_located; /* A kernel trace shows that it is on @cpu, or on none. */
  gint32 cpu;
  gboolean lacks_callers; /* A gap has interrupted it. */
  TlTime confused_at;     /* When an event could have been a namesake's, or TL_TIME_NONE. */
  TlCallFlags doubts;     /* What would be unknown of a call that began now. */

  TlDoing doing;
  TlTime doing_since;
  TlTime spent[TL_N_DOINGS];

  /* Checkpoints copy the members above, so pointers go below. */
  TlTrace *trace;
  const TlTracefile *stream; /* One that has its calls; NULL before the first. */
  TlStack *namesake;         /* An older one with the same key, or NULL. */
  TlTrackedProcess *process;
  TlFrame *frames;
  guint capacity;
};

typedef struct
{
  const TlTracefile *stream;
  TlTime end;
} TlOpenGap;

struct _TlCallTracker
{
  TlTraceset *traceset;
  TlKernelState *state;
  TlStringTable *strings;
  TlCallCatalog *catalog;
  TlCallObserver observer;
  gpointer data;

  GPtrArray *stacks;           /* By TlTaskId. */
  GPtrArray *thread_stacks;    /* By TlThreadId, with holes. */
  GHashTable *living;          /* TlTaskKey → the newest TlStack, which may have ended. */
  GHashTable *processes;       /* TlTaskKey → TlTrackedProcess */
  GPtrArray *all_processes;    /* By their id. */
  TlRecordTable by_address;    /* (address, space) → function */
  TlRecordTable by_name;       /* (address, name) → function */
  TlTime *trace_ends;          /* By trace. */
  guint n_ended_traces;        /* None of a live session. */
  GArray *gaps;                /* TlOpenGap: those that have begun, and may not have ended. */
  TlTime gaps_end;             /* The latest of their ends. */
  GPtrArray *awaited_excerpts; /* The traces whose excerpts have tasks, and have not begun. */
  gboolean has_kernel_trace;
  guint32 n_spaces;
  guint64 n_calls;
  guint64 epoch; /* From 1. It grows when a task may have ended, or may need preparing again. */
};

static inline gboolean
tl_stack_is_of_lttng (const TlStack *stack)
{
  return stack->key.scope < 0;
}

static inline TlTask *
tl_tracker_get_task (TlCallTracker *self, const TlStack *stack)
{
  return tl_call_catalog_get_task (self->catalog, stack->id);
}

/* When it stopped recording, or TL_TIME_MAX if that is not known. */
static inline TlTime
tl_tracker_get_end_of_trace (const TlCallTracker *self, TlTrace *trace)
{
  guint index = tl_trace_get_index (trace);

  return index < self->n_ended_traces ? self->trace_ends[index] : TL_TIME_MAX;
}

/* tracker.c */

TlTrackedProcess *tl_tracker_add_process (TlCallTracker *self, const TlTaskKey *key);
TlTrackedProcess *tl_tracker_ensure_process (TlCallTracker *self, const TlTaskKey *key);
TlTrackedProcess *tl_tracker_add_namesake_process (TlCallTracker *self, TlTrackedProcess *first);
TlStack *tl_tracker_add_stack (TlCallTracker *self, const TlTaskKey *key, TlTrackedProcess *process,
                               TlTrace *trace);
/* Returns: (nullable) */
TlStack *tl_tracker_find_thread_stack (TlCallTracker *self, const TlThread *thread);
/* Has the kernel state report the changes of @thread to @stack. */
void tl_tracker_watch_thread (TlCallTracker *self, TlStack *stack, TlThreadId thread);
void tl_tracker_link_thread (TlCallTracker *self, TlStack *stack, const TlThread *thread,
                             TlTime now);
void tl_tracker_start_program (TlCallTracker *self, TlTrackedProcess *process, TlStringId name,
                               TlStringId session);
/* Adds @function, unless it has a name and is there already. */
TlFunctionId tl_tracker_intern_function (TlCallTracker *self, const TlFunction *function);
void tl_tracker_add_address (TlCallTracker *self, TlFunctionAddress address);

/* stack.c */

void tl_stack_set_doing (TlStack *stack, TlDoing doing, TlTime now);
/* Marks the open calls, and those that begin while it stays among the doubts. */
void tl_stack_add_doubt (TlStack *stack, TlCallFlags doubt, TlTime now);
void tl_stack_clip (TlStack *stack, TlTime time);

/* @level is as recorded, modulo TL_DEPTH_MODULUS, or TL_LEVEL_NONE. */
void tl_stack_enter (TlCallTracker *self, TlStack *stack, TlFunctionId function, gint32 level,
                     const TlEvent *event);
/* Opens, at @now, a call of the function and level of @frame, whose entry was not seen. */
void tl_stack_reopen (TlCallTracker *self, TlStack *stack, const TlFrame *frame, TlTime now,
                      TlCallFlags flags);
/* Ends the innermost call. */
void tl_stack_pop (TlCallTracker *self, TlStack *stack, TlTime end, TlCallFlags flags,
                   const TlEvent *event);
void tl_stack_unwind (TlCallTracker *self, TlStack *stack, guint depth, TlTime end,
                      TlCallFlags flags);
/* Ends all its calls: at @end, or with their trace if that is sooner. */
void tl_stack_finish (TlCallTracker *self, TlStack *stack, TlTime end, TlCallFlags flags);
/* Ends the innermost call of @function, if there is one. */
void tl_stack_leave (TlCallTracker *self, TlStack *stack, TlFunctionId function,
                     const TlEvent *event);
/* Ends the call that was recorded at @level. */
void tl_stack_leave_level (TlCallTracker *self, TlStack *stack, TlFunctionId function, gint32 level,
                           const TlEvent *event);

/* Keeps a copy of the stack for a child process. */
void tl_stack_bequeath (TlStack *stack);
/* Opens, at @now, the @n_frames calls that a forked process begins in. */
void tl_stack_inherit (TlCallTracker *self, TlStack *stack, guint n_frames, TlTime now);

/* tracker-gaps.c */

void tl_tracker_on_loss (TlTracefile *stream, const TlLoss *loss, gpointer data);
/* Notes where the kernel trace has the thread of @stack. */
void tl_tracker_locate (TlCallTracker *self, TlStack *stack, const TlThread *thread, TlTime now);
TlHidden tl_tracker_apply_gaps (TlCallTracker *self, TlStack *stack, TlTime now);
/* Ends all its calls, whose ends will not be seen. */
void tl_stack_interrupt (TlCallTracker *self, TlStack *stack, TlTime now);

/* Call it at each event that can change the stack. Returns: what the gaps hide of it now. */
static inline TlHidden
tl_tracker_check_gaps (TlCallTracker *self, TlStack *stack, TlTime now)
{
  if (now >= self->gaps_end && !(stack->doubts & TL_CALL_SELF_UNKNOWN))
    return TL_HIDES_NOTHING;
  return tl_tracker_apply_gaps (self, stack, now);
}

/* tracker-excerpt.c */

void tl_tracker_watch_excerpts (TlCallTracker *self, TlTracesetContext *context);
void tl_tracker_end_excerpts (TlCallTracker *self);

/* tracker-events.c */

void tl_tracker_bind_class (TlTracesetContext *context, const TlEventClass *klass, gpointer data);
