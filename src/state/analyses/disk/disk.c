/* Follows block requests from their submission, through their issue, to their completion. A span
 * lasts from the issue on, its track is the device, and its thread is the one that submitted it. */
#include "state/analyses/disk/in-flight.h"
#include "state/analyses/disk/submissions.h"
#include "state/analyses/timelines/names.h"
#include "state/rules/dialect.h"

#include <glib/gi18n.h>

#define MINOR_BITS 20

/* Each comes from the thread that submits. The first that a trace records is used. */
enum
{
  GET_REQUEST,
  QUEUE_BIO,
  INSERT_REQUEST
};

/* What a binding's trace records. */
enum
{
  HAS_REQUEUES = 1 << 0,
  HAS_EVERY_SUBMISSION = 1 << 1, /* A request that is issued at once has no block_rq_insert. */
};

/* The source's data is an array of these, by track. */
typedef struct
{
  TlSubmissions *submissions;
  guint host;
} Queue;

static TlSubmissions *
get_submissions (const TlBlockEvent *event)
{
  GArray *queues = event->binding->data;

  g_array_set_size (queues, MAX (queues->len, event->device + 1));

  Queue *queue = &g_array_index (queues, Queue, event->device);

  if (queue->submissions == NULL)
    *queue = (Queue){ tl_submissions_new (), event->binding->host };
  return queue->submissions;
}

static TlSpanTrack *
obtain_device (const TlSpanBinding *binding, const TlEvent *event, guint32 *index)
{
  guint32 number = tl_event_get_int (event, binding->bound.fields[TL_BLOCK_DEV]);

  return tl_span_obtain_track (binding, number, TL_THREAD_NONE, index);
}

static TlBlockEvent
read_event (const TlSpanBinding *binding, const TlEvent *event)
{
  const TlCpu *cpu = tl_kernel_state_get_event_cpu (binding->state, event);
  TlBlockEvent self = { binding, event, tl_extent_read (&binding->bound, event),
                        .cpu = cpu ? cpu->id : TL_CPU_ID_NONE,
                        .has_requeues = (binding->flags & HAS_REQUEUES) != 0 };

  obtain_device (binding, event, &self.device);
  return self;
}

static gboolean
is_work (TlExtent extent)
{
  return extent.n_sectors > 0 || extent.operation == TL_DISK_FLUSH;
}

/* The block layer issues requests for others from its workers, named as "kworker/1:1H" is. */
static gboolean
is_dispatcher (const TlThread *thread)
{
  const char *name = thread->identity.name;

  return tl_thread_is_idle (thread) || g_str_has_prefix (name, "irq/") ||
         g_str_has_prefix (name, "ksoftirqd/") ||
         (g_str_has_prefix (name, "kworker/") && g_str_has_suffix (name, "H"));
}

/* Whether the event comes from an interrupt, or from a thread that only passes requests on. */
static gboolean
is_on_behalf (const TlSpanBinding *binding, const TlEvent *event)
{
  const TlThread *thread = tl_kernel_state_get_event_thread (binding->state, event);

  return tl_span_is_in_interrupt (binding, event) || (thread != NULL && is_dispatcher (thread));
}

static TlThreadId
get_submitter (const TlSpanBinding *binding, const TlEvent *event)
{
  return is_on_behalf (binding, event) ? TL_THREAD_NONE : tl_span_get_thread (binding, event);
}

static TlHookResult
on_submit (const TlEvent *event, gpointer data)
{
  const TlSpanBinding *binding = data;
  TlBlockEvent submit = read_event (binding, event);

  /* A request that was handed back is inserted again. */
  gboolean is_repeated =
      binding->bound.rule->variant == INSERT_REQUEST && tl_in_flight_find (&submit, TRUE) != NULL;

  if (!tl_span_is_in_gap (binding, event) && !is_repeated)
    tl_submissions_add (get_submissions (&submit), submit.extent, get_submitter (binding, event));
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_issue (const TlEvent *event, gpointer data)
{
  const TlSpanBinding *binding = data;
  TlBlockEvent issue = read_event (binding, event);

  if (!is_work (issue.extent) || tl_span_is_in_gap (binding, event))
    return TL_HOOK_CONTINUE;

  TlSubmitter submitter = { TL_THREAD_NONE };
  gboolean has_every_submission = (binding->flags & HAS_EVERY_SUBMISSION) != 0;

  if (tl_in_flight_find (&issue, TRUE) != NULL ||
      !tl_submissions_take (get_submissions (&issue), issue.extent, &submitter))
    {
      if (tl_in_flight_reissue (&issue,
                                issue.extent.operation == TL_DISK_FLUSH ||
                                    !(has_every_submission || is_on_behalf (binding, event))))
        return TL_HOOK_CONTINUE;

      /* One that was submitted before the trace or in a gap can be issued by anyone. */
      submitter.thread = has_every_submission ? TL_THREAD_NONE : get_submitter (binding, event);
    }

  tl_in_flight_issue (&issue, submitter.thread, submitter.is_forced && !issue.extent.is_forced);
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_requeue (const TlEvent *event, gpointer binding)
{
  TlBlockEvent requeue = read_event (binding, event);
  TlFlight *flight = tl_in_flight_find (&requeue, FALSE);

  if (flight != NULL)
    flight->is_requeued = TRUE;
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_complete (const TlEvent *event, gpointer data)
{
  const TlSpanBinding *binding = data;
  TlBlockEvent part = read_event (binding, event);
  gint32 error = tl_bound_rule_get_int (&binding->bound, event, TL_BLOCK_ERROR, 0);
  TlFlight flight;
  TlSpan *span = &flight.open.span;

  /* The empty write that asks for a flush also completes, but is no work. */
  if (!is_work (part.extent) || !tl_in_flight_complete (&part, error, &flight))
    return TL_HOOK_CONTINUE;

  if (flight.needs_flush_after)
    tl_submissions_add (get_submissions (&part), (TlExtent){ .needs_flush = TRUE }, span->thread);

  span->track = part.device;
  span->type = part.extent.operation;
  span->key = part.extent.sector + part.extent.n_sectors - flight.n_sectors_done;
  if (span->type < TL_N_SPAN_DIRECTIONS)
    span->bytes = (guint64) flight.n_sectors_done * TL_SECTOR_BYTES;
  tl_span_end (binding, event, *span);
  return TL_HOOK_CONTINUE;
}

static TlHookResult
on_device_dump (const TlEvent *event, gpointer data)
{
  const TlSpanBinding *binding = data;
  guint32 index;
  gsize length;
  const char *name = tl_event_get_text (event, binding->bound.fields[TL_BLOCK_DEV + 1], &length);

  obtain_device (binding, event, &index)->label =
      tl_string_table_intern (binding->strings, name, length);
  return TL_HOOK_CONTINUE;
}

static void
prepare (gpointer data)
{
  TlSpanBinding *binding = data;
  TlTrace *trace = binding->bound.klass->trace;
  int chosen = tl_dialect_has_event (trace, "block_getrq")       ? GET_REQUEST
               : tl_dialect_has_event (trace, "block_bio_queue") ? QUEUE_BIO
                                                                 : INSERT_REQUEST;

  binding->flags = (tl_dialect_has_event (trace, "block_rq_requeue") ? HAS_REQUEUES : 0) |
                   (chosen != INSERT_REQUEST ? HAS_EVERY_SUBMISSION : 0);
  if (binding->bound.hook == on_submit && binding->bound.rule->variant != chosen)
    binding->bound.hook = NULL;
}

static const TlRule rules[] = {
  { "block_getrq", on_submit, TL_BLOCK_FIELDS, prepare, GET_REQUEST },
  { "block_bio_queue", on_submit, TL_BLOCK_FIELDS, prepare, QUEUE_BIO },
  { "block_rq_insert", on_submit, TL_BLOCK_FIELDS, prepare, INSERT_REQUEST },
  { "block_rq_issue", on_issue, TL_BLOCK_FIELDS, prepare },
  { "block_rq_requeue", on_requeue, TL_BLOCK_FIELDS },
  { "block_rq_complete", on_complete, TL_BLOCK_FIELDS, prepare },
  { NULL },
};

static const TlRule label_rules[] = {
  { "lttng_statedump_block_device", on_device_dump, { "dev", "diskname" } },
  { NULL },
};

/* "vda", or "254,0" if the trace has no state dump. */
static char *
name_device (const TlCatalog *catalog, const TlSpanTrack *device)
{
  g_autofree char *number = g_strdup_printf ("%u,%u", (guint) device->number >> MINOR_BITS,
                                             (guint) device->number % (1u << MINOR_BITS));

  return tl_catalog_dup_device_name (
      catalog, device->host,
      device->label ? tl_string_table_get (catalog->strings, device->label) : number);
}

static char *
name_request (const TlCatalog *catalog, const TlSpanTrack *device, const TlSpan *request)
{
  static const char *const words[TL_DISK_N_OPERATIONS] = { "read", "write", "flush", "other" };
  g_autofree char *name = name_device (catalog, device);

  return g_strjoin (" ", name, words[MIN (request->type, TL_DISK_OTHER)], NULL);
}

static void
queue_clear (gpointer queue)
{
  g_clear_pointer (&((Queue *) queue)->submissions, tl_submissions_free);
}

static gpointer
queues_new (TlKeeper *keeper)
{
  GArray *queues = g_array_new (FALSE, TRUE, sizeof (Queue));

  g_array_set_clear_func (queues, queue_clear);
  return queues;
}

static void
forget_submissions (gpointer data, guint host)
{
  GArray *queues = data;

  for (guint i = 0; i < queues->len; i++)
    if (g_array_index (queues, Queue, i).host == host)
      queue_clear (&g_array_index (queues, Queue, i));
}

const TlSpanSource tl_disk_spans = {
  .id = "disk",
  .command = "disk",
  .title = N_ ("Disk"),
  .plural = N_ ("Disk requests"),
  .singular = N_ ("Disk request"),
  .summary = N_ ("Tell the throughput and request latency of each block device"),
  .needs = N_ ("This view needs the kernel’s block_rq_issue and block_rq_complete events."),
  .enabled_by = "'block_rq_*,lttng_statedump_block_device'",
  .events = "block_rq_*",
  .rules = rules,
  .name_span = name_request,
  .label_rules = label_rules,
  .is_eager = TRUE,
  .can_fail = TRUE,
  .moves_bytes = TRUE,
  .name_track = name_device,
  .open_size = sizeof (TlFlight),
  .data_new = queues_new,
  .data_free = (GDestroyNotify) g_array_unref,
  .forget_host = forget_submissions,
};
