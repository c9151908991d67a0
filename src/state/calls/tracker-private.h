/* What the parts of the call tracker share: tracker.c keeps the tasks and processes, stack.c their
 * stacks, and tracker-events.c and binding.c read the events. */
#pragma once

#include "state/calls/pair-map.h"
#include "state/calls/tracker.h"

#define TL_LEVEL_NONE (-1)

typedef struct
{
  TlCall call;        /* While it is open, its syscall_ns and waiting_ns are the task's at entry. */
  TlTime children_ns; /* In the calls that it made. */
  guint64 address;
  gint32 level; /* The depth that the tracer recorded, or TL_LEVEL_NONE. */
  guint8 kind;  /* TlFunctionKind */
} TlFrame;

/* Where the numbers of threads and processes are unique: a host for LTTng, else a trace. */
typedef struct
{
  gint64 scope;
  gint64 pid;
  gint64 tid;
  gint64 track;
} TlTaskKey;

typedef struct _TlProcess TlProcess;

struct _TlProcess
{
  TlTaskKey key;
  guint32 space; /* Changes whenever an address can come to mean another function. */
  TlProgramId program;
  gboolean has_program;
  GPtrArray *stacks;
  TlProcess *parent; /* From its fork until it has inherited its calls. */
  GPtrArray *forks;  /* Copies of its stacks, as arrays of TlFrame, that no child has claimed. */
};

typedef enum
{
  TL_DOING_RUNNING,
  TL_DOING_SYSCALL,
  TL_DOING_WAITING,
  TL_N_DOINGS,
} TlDoing;

/* A task, as it is now. */
typedef struct
{
  TlTaskKey key;
  TlTaskId id;
  TlProcess *process;
  TlFrame *frames;
  guint depth;
  guint capacity;
  TlTime last;         /* Of its latest event. */
  gboolean has_levels; /* Its tracer records depths, and leaves no doubt about where it stops. */
  gboolean has_ended;  /* Its TID is free for another. */

  TlDoing doing;
  TlTime doing_since;
  TlTime spent[TL_N_DOINGS];
} TlStack;

struct _TlCallTracker
{
  TlKernelState *state;
  TlStringTable *strings;
  TlCallCatalog *catalog;
  TlCallObserver observer;
  gpointer data;

  GPtrArray *stacks;        /* By TlTaskId. */
  GPtrArray *thread_stacks; /* By TlThreadId, with holes. */
  GHashTable *living;       /* TlTaskKey → TlStack */
  GHashTable *processes;    /* TlTaskKey → TlProcess */
  TlRecordTable by_address; /* (address, space) → function */
  TlRecordTable by_name;    /* (address, name) → function */
  gboolean has_kernel_trace;
  guint32 n_spaces;
  guint64 n_calls;
  guint64 epoch; /* From 1. It grows when a task may have ended, or may need preparing again. */
};

static inline TlTask *
tl_tracker_get_task (TlCallTracker *self, const TlStack *stack)
{
  return tl_call_catalog_get_task (self->catalog, stack->id);
}

/* tracker.c */

TlProcess *tl_tracker_ensure_process (TlCallTracker *self, gint64 scope, gint64 pid);
TlStack *tl_tracker_add_stack (TlCallTracker *self, const TlTaskKey *key, TlProcess *process,
                               TlTrace *trace);
void tl_tracker_link_thread (TlCallTracker *self, TlStack *stack, const TlThread *thread,
                             TlTime now);
void tl_tracker_start_program (TlCallTracker *self, TlProcess *process, TlStringId name,
                               TlStringId session);
/* Adds @function, unless it has a name and is there already. */
TlFunctionId tl_tracker_intern_function (TlCallTracker *self, const TlFunction *function);

/* stack.c */

void tl_stack_set_doing (TlStack *stack, TlDoing doing, TlTime now);
void tl_stack_clip (TlStack *stack, TlTime time);

/* @level is as recorded, modulo TL_DEPTH_MODULUS, or TL_LEVEL_NONE. */
void tl_stack_enter (TlCallTracker *self, TlStack *stack, TlFunctionId function, gint32 level,
                     const TlEvent *event);
/* Ends the innermost call. */
void tl_stack_pop (TlCallTracker *self, TlStack *stack, TlTime end, TlCallFlags flags,
                   const TlEvent *event);
void tl_stack_unwind (TlCallTracker *self, TlStack *stack, guint depth, TlTime end,
                      TlCallFlags flags);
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

/* tracker-events.c */

void tl_tracker_bind_class (TlTracesetContext *context, const TlEventClass *klass, gpointer data);
