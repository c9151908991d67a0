/* Signals, from when they are sent to when a thread takes them. The track is that thread. */
#include "state/analyses/spans/source.h"
#include "state/rules/constant-names.h"

#include <glib/gi18n.h>

/* Of each lower signal, only one can be pending. From this one on they queue, behind any that the
 * trace does not show, so a delivery cannot be matched with its sending. */
#define FIRST_REALTIME_SIGNAL 32

/* The results of signal_generate that leave a signal pending. */
#define QUEUED 0
#define QUEUED_WITHOUT_INFO 4

/* The fields of the rules. */
enum
{
  SIGNAL,
  CODE,
  TARGET,
  IS_FOR_PROCESS,
  RESULT
};

typedef struct
{
  TlOpenSpan open;
  gint32 code; /* How it was sent, such as by kill() or by a timer. */
} Pending;

static gint32
get_field (const TlSpanBinding *binding, const TlEvent *event, guint field)
{
  return tl_event_get_int (event, binding->bound.fields[field]);
}

/* Each thread has a queue of pending signals, and each process has one that its threads share. */
static TlRecordKey
get_queue (const TlSpanBinding *binding, gint32 tid, gboolean is_shared, guint32 signal)
{
  const TlThread *thread = tl_kernel_state_find_thread (binding->state, binding->host, tid);

  if (is_shared && thread != NULL && thread->identity.pid != TL_TID_NONE)
    {
      tid = thread->identity.pid;
      thread = tl_kernel_state_find_thread (binding->state, binding->host, tid);
    }

  /* The birth tells apart two threads that had one TID. */
  return (TlRecordKey){ thread ? thread->identity.birth : TL_TIME_NONE,
                        (guint64) tid << 32 | signal << 1 | is_shared };
}

static TlHookResult
on_generate (const TlEvent *event, gpointer binding)
{
  gint32 signal = get_field (binding, event, SIGNAL);
  gint32 result = get_field (binding, event, RESULT);
  TlRecordKey queue = get_queue (binding, get_field (binding, event, TARGET),
                                 get_field (binding, event, IS_FOR_PROCESS) != 0, signal);

  if (signal >= FIRST_REALTIME_SIGNAL || (result != QUEUED && result != QUEUED_WITHOUT_INFO))
    return TL_HOOK_CONTINUE;

  /* If one still seems pending, sigwait() or a signalfd took it, which leaves no event. */
  tl_span_take (binding, tl_span_find (binding, queue));

  Pending *pending = tl_span_begin (binding, event, queue, tl_span_get_thread (binding, event));

  if (pending != NULL)
    pending->code = get_field (binding, event, CODE);
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_deliver (const TlEvent *event, gpointer data)
{
  const TlSpanBinding *binding = data;
  gint32 signal = get_field (binding, event, SIGNAL);
  gint64 tid = tl_kernel_state_get_event_tid (binding->state, event);
  Pending *pending = NULL;

  /* A thread takes from its own queue first. */
  for (int is_shared = FALSE; is_shared <= TRUE && pending == NULL; is_shared++)
    {
      pending = tl_span_find (binding, get_queue (binding, tid, is_shared, signal));
      while (pending != NULL && pending->code != get_field (binding, event, CODE))
        pending = tl_span_find_next (pending);
    }

  /* Without the receiver's process, this may have been any signal that seems pending. */
  if (pending == NULL && tl_kernel_state_get_event_pid (binding->state, event) == TL_ID_NONE)
    tl_span_forget_all (binding);

  TlSpan span = tl_span_take (binding, pending);

  span.key = span.type = signal;
  tl_span_obtain_track (binding, tid, tl_span_get_thread (binding, event), &span.track);
  tl_span_end (binding, event, span);
  return TL_HOOK_CONTINUE;
}

static const TlRule rules[] = {
  { "signal_generate", on_generate, { "sig", "code", "pid", "group|grp", "result|res" } },
  { "signal_deliver", on_deliver, { "sig", "code" }, .is_essential = TRUE },
  { NULL },
};

/* The architectures that have their own error numbers also have their own signal numbers. */
static char *
name_signal (const TlCatalog *catalog, const TlSpanTrack *track, const TlSpan *span)
{
  char *name = tl_name_signal (
      track->error_numbering == TL_ERRORS_GENERIC ? TL_FAMILY_COMMON : TL_FAMILY_OTHER, span->type);

  return name ? name : g_strdup_printf ("signal %u", span->type);
}

const TlSpanSource tl_signal_spans = {
  .id = "signal",
  .command = "signals",
  .title = N_ ("Signals"),
  .plural = N_ ("Signal deliveries"),
  .singular = N_ ("Signal"),
  .summary = N_ ("Tell which signals were delivered, and how long they were pending"),
  .needs = N_ ("This view needs the kernel’s signal_generate and signal_deliver events."),
  .enabled_by = "'signal_*,sched_*'",
  .events = "signal_*",
  .rules = rules,
  .name_span = name_signal,
  .open_size = sizeof (Pending),
};
