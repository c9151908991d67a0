#include "control/recording/buffer-meter.h"

#include "control/recording/presets.h"
#include "control/recording/recorded-events.h"
#include "core/context/traceset-context.h"

#define EVENTS_PER_STEP 100000
#define PERMILLE 1000

/* The events of one class in one buffer. The last event of a packet has no known size. */
typedef struct
{
  guint64 n_events, n_sized, bytes;
} Tally;

typedef struct
{
  TlBuffer buffer;
  GHashTable *tallies; /* From a class to its Tally. */
  GArray *recorded;    /* The TlRanges of its streams. */
  GArray *gaps;        /* TlRanges. */
  TlTime gap_end;      /* The latest so far. */
} Account;

typedef struct
{
  Account *account; /* NULL if the stream is not read. */

  /* The previous event, whose size is the distance to the next in its packet. */
  Tally *tally; /* NULL if it did not count. */
  guint64 packet;
  gint64 offset;
} Stream;

typedef struct
{
  GPtrArray *accounts;
  Stream *streams;      /* By the tracefile's index. */
  TlRange *activity;    /* By the trace's index: from the first event that recurs to the last. */
  GHashTable *one_offs; /* The classes that do not count. */
  TlBufferUse *use;
} Meter;

static void
free_account (gpointer data)
{
  Account *account = data;

  g_hash_table_unref (account->tallies);
  g_array_unref (account->recorded);
  g_array_unref (account->gaps);
  g_free (account);
}

static TlHookResult
check_trace (TlTraceContext *context, gpointer data)
{
  return tl_trace_is_from_lttng (tl_trace_context_get_trace (context)) ? TL_HOOK_CONTINUE
                                                                       : TL_HOOK_STOP;
}

/* A trace may have several channels, or buffers for each process. A recording of ours has one. */
static Account *
obtain_account (Meter *self, TlTracefile *tracefile)
{
  const char *host = tl_trace_get_env (tracefile->trace, "hostname") ?: "";
  gboolean is_kernel = g_strcmp0 (tl_trace_get_env (tracefile->trace, "domain"), "kernel") == 0;
  Account *account;

  for (guint i = 0; i < self->accounts->len; i++)
    {
      account = self->accounts->pdata[i];
      if (account->buffer.cpu == tracefile->cpu && account->buffer.is_kernel == is_kernel &&
          g_str_equal (account->buffer.host, host))
        return account;
    }

  account = g_new (Account, 1);
  *account = (Account){
    .buffer = { (char *) host, is_kernel, tracefile->cpu },
    .tallies = g_hash_table_new_full (NULL, NULL, NULL, g_free),
    .recorded = g_array_new (FALSE, FALSE, sizeof (TlRange)),
    .gaps = g_array_new (FALSE, FALSE, sizeof (TlRange)),
    .gap_end = TL_TIME_MIN,
  };
  g_ptr_array_add (self->accounts, account);
  return account;
}

static TlHookResult
before_tracefile (TlTracefileContext *context, gpointer data)
{
  Meter *self = data;
  TlTracefile *tracefile = tl_tracefile_context_get_tracefile (context);

  self->streams[tracefile->index].account = obtain_account (self, tracefile);
  return TL_HOOK_CONTINUE;
}

static void
on_class (TlTracesetContext *context, const TlEventClass *klass, gpointer data)
{
  if (tl_is_state_event (klass->name))
    g_hash_table_add (((Meter *) data)->one_offs, (gpointer) klass);
}

static Tally *
count_event (Account *account, const TlEvent *event)
{
  Tally *tally = g_hash_table_lookup (account->tallies, event->klass);

  if (tally == NULL)
    {
      tally = g_new0 (Tally, 1);
      g_hash_table_insert (account->tallies, (gpointer) event->klass, tally);
    }

  tally->n_events++;
  return tally;
}

static TlHookResult
on_event (const TlEvent *event, gpointer data)
{
  Meter *self = data;
  Stream *stream = &self->streams[event->batch->tracefile->index];
  const char *file;
  gint64 offset = tl_event_locate (event, &file);

  if (stream->tally != NULL && stream->packet == event->batch->mark.packet &&
      offset > stream->offset)
    {
      stream->tally->n_sized++;
      stream->tally->bytes += offset - stream->offset;
    }
  *stream = (Stream){ stream->account, NULL, event->batch->mark.packet, offset };

  if (g_hash_table_contains (self->one_offs, event->klass))
    return TL_HOOK_CONTINUE;

  TlRange *activity = &self->activity[tl_trace_get_index (event->klass->trace)];

  *activity =
      (TlRange){ tl_range_is_empty (*activity) ? event->time : activity->begin, event->time + 1 };
  if (event->time >= stream->account->gap_end)
    stream->tally = count_event (stream->account, event);
  return TL_HOOK_CONTINUE;
}

static void
on_loss (TlTracefile *tracefile, const TlLoss *loss, gpointer data)
{
  Meter *self = data;
  Account *account = self->streams[tracefile->index].account;

  g_array_append_val (account->gaps, loss->range);
  account->gap_end = MAX (account->gap_end, loss->range.end);
  self->use->has_lost_events |= loss->cause == TL_GAP_LOST && loss->n_events > 0;
}

/* A session records for a while before its program starts and after it ends. That idle time would
 * make the rates too low. */
static TlHookResult
after_tracefile (TlTracefileContext *context, gpointer data)
{
  Meter *self = data;
  TlTracefile *tracefile = tl_tracefile_context_get_tracefile (context);
  TlTime shift = tl_trace_get_time_offset (tracefile->trace);
  TlRange range = self->activity[tl_trace_get_index (tracefile->trace)];

  if (!tl_range_is_empty (tracefile->bounds))
    range = tl_range_intersect (range, (TlRange){ tl_time_shift (tracefile->bounds.begin, shift),
                                                  tl_time_shift (tracefile->bounds.end, shift) });

  g_array_append_val (self->streams[tracefile->index].account->recorded, range);
  return TL_HOOK_CONTINUE;
}

static int
compare_ranges (gconstpointer left, gconstpointer right)
{
  TlTime a = ((const TlRange *) left)->begin, b = ((const TlRange *) right)->begin;

  return (a > b) - (a < b);
}

/* The time that is in any of @ranges. */
static guint64
measure_union (GArray *ranges)
{
  TlTime end = TL_TIME_MIN;
  guint64 length = 0;

  g_array_sort (ranges, compare_ranges);
  for (guint i = 0; i < ranges->len; i++)
    {
      TlRange range =
          tl_range_intersect (g_array_index (ranges, TlRange, i), (TlRange){ end, TL_TIME_MAX });

      if (tl_range_is_empty (range))
        continue;
      length += (guint64) range.end - (guint64) range.begin;
      end = range.end;
    }

  return length;
}

/* Returns: 0 if no size is known. */
static double
get_mean_size (const Account *account)
{
  GHashTableIter iter;
  Tally *tally, sum = { 0 };

  for (g_hash_table_iter_init (&iter, account->tallies);
       g_hash_table_iter_next (&iter, NULL, (gpointer *) &tally);)
    {
      sum.n_sized += tally->n_sized;
      sum.bytes += tally->bytes;
    }

  return sum.n_sized > 0 ? (double) sum.bytes / sum.n_sized : 0;
}

static void
close_account (Account *account, TlBufferUse *use)
{
  g_autoptr (GPtrArray) loads =
      g_ptr_array_new_with_free_func ((GDestroyNotify) tl_event_load_free);
  double mean_size = get_mean_size (account);
  GHashTableIter iter;
  const TlEventClass *klass;
  Tally *tally;

  g_array_append_vals (account->recorded, account->gaps->data, account->gaps->len);
  account->buffer.covered = measure_union (account->recorded) - measure_union (account->gaps);
  if (account->buffer.covered <= 0 || mean_size == 0)
    return;

  for (g_hash_table_iter_init (&iter, account->tallies);
       g_hash_table_iter_next (&iter, (gpointer *) &klass, (gpointer *) &tally);)
    {
      double rate = (double) tally->n_events * TL_SECOND / account->buffer.covered;
      double size = tally->n_sized > 0 ? (double) tally->bytes / tally->n_sized : mean_size;
      TlEventLoad load = { tl_dup_event_group (klass), rate, rate * size };

      g_ptr_array_add (loads, g_memdup2 (&load, sizeof load));
    }

  account->buffer.loads = loads;
  tl_buffer_use_add (use, &account->buffer);
}

static void
subscribe (Meter *self, TlTracesetContext *context)
{
  const int priority = TL_PRIORITY_DEFAULT;

  tl_traceset_context_add_trace_hook (context, TL_STAGE_CHECK, priority, check_trace, self, NULL);
  tl_traceset_context_add_tracefile_hook (context, TL_STAGE_BEFORE, priority, before_tracefile,
                                          self, NULL);
  tl_traceset_context_add_class_hook (context, on_class, self, NULL);
  tl_traceset_context_add_event_hook (context, NULL, priority, on_event, self, NULL);
  tl_traceset_context_add_loss_hook (context, priority, on_loss, self, NULL);
  tl_traceset_context_add_tracefile_hook (context, TL_STAGE_AFTER, priority, after_tracefile, self,
                                          NULL);
}

TlBufferUse *
tl_measure_buffer_use (TlTraceset *traceset, int *permille, GCancellable *cancellable)
{
  g_return_val_if_fail (!tl_traceset_is_growing (traceset), NULL);

  g_autoptr (TlBufferUse) use = tl_buffer_use_new ();
  g_autoptr (GPtrArray) accounts = g_ptr_array_new_with_free_func (free_account);
  g_autoptr (GHashTable) one_offs = g_hash_table_new (NULL, NULL);
  g_autofree Stream *streams = g_new0 (Stream, tl_traceset_get_n_tracefiles (traceset));
  g_autofree TlRange *activity = g_new0 (TlRange, tl_traceset_get_n_traces (traceset));
  g_autoptr (TlTracesetContext) context = tl_traceset_context_new (traceset);
  Meter self = { accounts, streams, activity, one_offs, use };
  TlRange bounds = tl_traceset_get_bounds (traceset);

  subscribe (&self, context);
  tl_traceset_context_set_read_ahead (context, TRUE);
  tl_traceset_context_begin (context);
  while (!g_cancellable_is_cancelled (cancellable) &&
         tl_traceset_context_middle (context, TL_LIMIT_COUNT (EVENTS_PER_STEP)) ==
             TL_STOPPED_AT_COUNT)
    if (tl_range_contains (bounds, tl_traceset_context_get_time (context)))
      g_atomic_int_set (permille,
                        (int) ((double) (tl_traceset_context_get_time (context) - bounds.begin) *
                               PERMILLE / tl_range_length (bounds)));
  tl_traceset_context_end (context);

  if (g_cancellable_is_cancelled (cancellable))
    return NULL;

  for (guint i = 0; i < accounts->len; i++)
    close_account (accounts->pdata[i], use);
  return g_steal_pointer (&use);
}
