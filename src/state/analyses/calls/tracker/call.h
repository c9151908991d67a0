/* Calls, and the functions, tasks and programs that they belong to. They hold no pointers, so they
 * can be cached. */
#pragma once

#include "core/base/ids.h"
#include "core/trace/event.h"
#include "core/trace/function-events.h"
#include "state/kernel/entities.h"

/* How the name of a call begins that stands for time off the CPUs. */
#define TL_SCHEDULE_NAME "linux:schedule"

/* All three are dense from 0, and the same in every pass over a traceset. */
typedef guint32 TlFunctionId;
typedef guint32 TlTaskId;
typedef guint32 TlProgramId;

typedef enum
{
  TL_ROLE_PLAIN,
  TL_ROLE_FORK,   /* It returns in a second process too. */
  TL_ROLE_SETJMP, /* It can return again. */
} TlFunctionRole;

/* A function as the trace knows it. Several can have one name: see tl_symbols_name_function(). */
typedef struct
{
  guint64 address; /* 0 if the trace gives none. */
  TlTime seen;     /* With @pid, it tells which binary held the address. */
  TlStringId name; /* 0 if the trace gives none. */
  gint32 pid;
  guint32 pid_ns;
  guint16 host;
  guint8 kind; /* TlFunctionKind */
  guint8 role; /* TlFunctionRole */
} TlFunction;

/* The function that an address stands for in one address space. */
typedef struct
{
  guint64 address;
  guint32 space;
  TlFunctionId function;
} TlFunctionAddress;

/* What has a call stack: a thread, or a track of asynchronous spans beside one. */
typedef struct
{
  gint64 tid; /* This and @pid can be TL_ID_NONE. */
  gint64 pid;
  guint64 track; /* 0 for the thread itself. */
  TlTaskId id;
  guint32 process;        /* Our own number, since PIDs are reused. */
  guint32 pid_ns;         /* The namespace of its PID and TID, or 0. */
  TlProgramId program;    /* The latest that it ran. */
  TlThreadId thread;      /* Its kernel thread, or TL_THREAD_NONE. */
  TlStringId name;        /* The latest; 0 if unknown. */
  guint32 trace;          /* Its index in the traceset. */
  guint32 n_levels;       /* How deep its stack went: 0 if it made no call. */
  guint32 stream;         /* The index of the tracefile that had its latest call, if it made any. */
  guint8 keeps_to_stream; /* All its calls are there, whichever CPU it runs on. */
  guint8 was_hidden;      /* A gap hid some of its calls, or may have. */
  guint8 has_cpu_time;    /* The trace tells when it was off the CPUs. */
} TlTask;

/* One run of an executable, with the processes that it forked. */
typedef struct
{
  TlStringId name;
  TlStringId session; /* What the tracer calls the run, or 0. */
  gint64 pid;
} TlProgram;

typedef enum
{
  /* How it began, if not by an entry. */
  TL_CALL_INHERITED = 1 << 0, /* It was open in the parent when its process was forked. */
  TL_CALL_CLIPPED = 1 << 1,   /* It was open when the range began. */
  /* setjmp() returned again. Such a call is only left, never entered, and takes over the time of
   * those that the jump abandoned. */
  TL_CALL_RESUMED = 1 << 2,

  /* How it ended, if not by an exit. */
  TL_CALL_UNFINISHED = 1 << 3,  /* Its thread or the trace ended. */
  TL_CALL_ABANDONED = 1 << 4,   /* By exec() or longjmp(). Statistics leave it out. */
  TL_CALL_CUT = 1 << 5,         /* The range ended, or its exit is missing. */
  TL_CALL_INTERRUPTED = 1 << 6, /* A gap hides the rest. Statistics leave it out. */

  /* A gap in the kernel's events makes its CPU time or its self time unknown. */
  TL_CALL_CPU_UNKNOWN = 1 << 7,
  TL_CALL_SELF_UNKNOWN = 1 << 8,

  /* What a filter says of this entry or exit. */
  TL_CALL_MUTED = 1 << 9,      /* A trigger has turned tracing off. */
  TL_CALL_BACKTRACE = 1 << 10, /* A trigger asks for its callers. */
} TlCallFlags;

typedef struct
{
  TlRange range; /* Its end, and the times below, are known when it is left. */
  TlTime self_ns;
  TlTime syscall_ns; /* On a CPU, in system calls. */
  TlTime waiting_ns; /* Off the CPUs. */
  TlTime unknown_ns; /* Only with TL_CALL_CPU_UNKNOWN: in no known state. */
  guint64 ordinal;   /* How many calls of the traceset began before it. */
  TlFunctionId function;
  guint32 depth;
  TlCallFlags flags;
} TlCall;

/* Hooks on calls; each is optional. Within a task, entries and exits nest. @event is NULL for one
 * that is inferred. The pointers last until the hook returns. */
typedef struct
{
  void (*entered) (gpointer data, const TlTask *task, const TlCall *call, const TlEvent *event);
  void (*left) (gpointer data, const TlTask *task, const TlCall *call, const TlEvent *event);
  /* Any other event of the task, which then had @depth calls open. */
  void (*noted) (gpointer data, const TlTask *task, guint depth, const TlEvent *event);
} TlCallObserver;

/* What a gap can hide of a task. Each includes the one before. */
typedef enum
{
  TL_HIDES_NOTHING,
  TL_HIDES_KERNEL, /* Its switches, and the kernel's calls within its own. */
  TL_HIDES_CALLS,
} TlHidden;

/* For a gap in @gapped, and a task that has a call in @stream. */
TlHidden tl_task_get_hidden_by (const TlTask *task, const TlTracefile *stream,
                                const TlTracefile *gapped);

/* The functions, tasks and programs seen so far. Their TlStringIds are the model's. */
typedef struct
{
  GArray *functions; /* TlFunction */
  GArray *addresses; /* TlFunctionAddress */
  GArray *tasks;     /* TlTask */
  GArray *programs;  /* TlProgram */
} TlCallCatalog;

TlCallCatalog *tl_call_catalog_new (void);
TlCallCatalog *tl_call_catalog_copy (const TlCallCatalog *self);
void tl_call_catalog_free (TlCallCatalog *self);

static inline TlFunction *
tl_call_catalog_get_function (const TlCallCatalog *self, TlFunctionId id)
{
  return &g_array_index (self->functions, TlFunction, id);
}

static inline TlTask *
tl_call_catalog_get_task (const TlCallCatalog *self, TlTaskId id)
{
  return &g_array_index (self->tasks, TlTask, id);
}

static inline TlProgram *
tl_call_catalog_get_program (const TlCallCatalog *self, TlProgramId id)
{
  return &g_array_index (self->programs, TlProgram, id);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlCallCatalog, tl_call_catalog_free)
