#include "readers/babeltrace/edges.h"

#include "core/trace/traceset.h"
#include "readers/common/missing-stream.h"
#include "readers/common/own-exports.h"

/* Far more than LTTng takes to stop all the streams of a channel. */
#define STOP_TOLERANCE (100 * TL_MILLISECOND)

/* A CPU number beyond this is damage, not a sign of so many missing files. */
#define MAX_MISSING_CPU 1024

typedef struct
{
  TlTrace *trace;
  GPtrArray *extents;
  TlTime begin, first_event, last_event;
} Edges;

static TlTracefile *
get_tracefile (const TlBtExtent *extent)
{
  return TL_TRACEFILE (extent->spooled);
}

static void
measure (Edges *self)
{
  self->begin = self->first_event = TL_TIME_MAX;
  self->last_event = TL_TIME_MIN;

  for (guint i = 0; i < self->extents->len; i++)
    {
      const TlBtExtent *extent = self->extents->pdata[i];

      if (extent->has_packets)
        self->begin = MIN (self->begin, extent->packets_begin);
      if (extent->has_events)
        {
          self->first_event = MIN (self->first_event, extent->first_event);
          self->last_event = MAX (self->last_event, extent->last_event);
        }
    }
  self->begin = MIN (self->begin, self->first_event);
}

/* An export states its gaps itself. */
static gboolean
is_recorded_by_lttng (TlTrace *trace)
{
  const char *tracer = tl_trace_get_env (trace, "tracer_name");

  return tracer != NULL && g_str_has_prefix (tracer, "lttng-") &&
         tl_provenance_find (tl_trace_get_path (trace)) == TL_PROVENANCE_RECORDED;
}

static gboolean
is_at_least (TlTrace *trace, gint64 minor)
{
  gint64 major = tl_trace_get_env_int (trace, "tracer_major", 0);

  return major > 2 || (major == 2 && tl_trace_get_env_int (trace, "tracer_minor", 0) >= minor);
}

/* LTTng closes a packet in every stream when it stops. Before 2.11 that does not show: it either
 * did not, or libbabeltrace2 moves the end of the last packet to its last event. */
static gboolean
ends_early (const Edges *self, const TlBtExtent *extent)
{
  if (is_at_least (self->trace, 11))
    return self->last_event > extent->packets_end;
  return extent->ends_full &&
         self->last_event > tl_time_shift (extent->packets_end, STOP_TOLERANCE);
}

/* All of a trace's buffers are made before its first event. */
static void
add_gaps (const Edges *self, const TlBtExtent *extent)
{
  TlTime begin =
      MIN (extent->packets_begin, extent->has_events ? extent->first_event : TL_TIME_MAX);

  if (ends_early (self, extent))
    tl_spool_stream_add_loss (
        extent->spooled,
        (TlLoss){ { extent->packets_end, self->last_event + 1 }, .cause = TL_GAP_ENDED });
  if (begin > self->first_event)
    tl_spool_stream_prepend_loss (extent->spooled,
                                  (TlLoss){ { self->begin, begin }, .cause = TL_GAP_OVERWRITTEN });
}

static gboolean
has_stream (const Edges *self, guint64 channel, gint32 cpu)
{
  for (guint i = 0; i < tl_trace_get_n_tracefiles (self->trace); i++)
    if (tl_trace_get_tracefile (self->trace, i)->channel == channel &&
        tl_trace_get_tracefile (self->trace, i)->cpu == cpu)
      return TRUE;
  return FALSE;
}

/* In user space, a channel has a stream for every possible CPU. */
static void
add_missing_streams_below (const Edges *self, const TlTracefile *sibling)
{
  for (gint32 cpu = MIN (sibling->cpu, MAX_MISSING_CPU) - 1;
       cpu >= 0 && !has_stream (self, sibling->channel, cpu); cpu--)
    {
      g_autofree char *name = g_strdup_printf ("%s_%d", sibling->channel_name, cpu);

      tl_trace_warn (self->trace, NULL, TL_OFFSET_NONE,
                     "%s is missing, so what happened on CPU %d is unknown", name, cpu);
      tl_missing_stream_add (self->trace, name, sibling->channel_name, sibling->channel, cpu,
                             (TlRange){ self->begin, self->last_event + 1 });
    }
}

/* A stream was recording from its first packet, and not only from its first event. */
static void
widen_bounds (const Edges *self, const TlBtExtent *extent)
{
  TlRange *bounds = &get_tracefile (extent)->bounds;
  TlRange packets = { MAX (extent->packets_begin, self->first_event),
                      MIN (extent->packets_end, self->last_event) + 1 };

  *bounds = tl_range_union (*bounds, packets);
}

static void
finish_trace (Edges *self)
{
  measure (self);

  gboolean has_events = self->first_event <= self->last_event;
  gboolean is_lttng = has_events && is_recorded_by_lttng (self->trace);
  gboolean has_all_cpus = is_lttng && is_at_least (self->trace, 8) &&
                          g_strcmp0 (tl_trace_get_env (self->trace, "domain"), "ust") == 0;

  for (guint i = 0; i < self->extents->len; i++)
    {
      const TlBtExtent *extent = self->extents->pdata[i];

      if (is_lttng && extent->has_packets)
        add_gaps (self, extent);
      tl_spool_stream_finish (extent->spooled);
      if (has_events && extent->has_packets)
        widen_bounds (self, extent);
      if (has_all_cpus)
        add_missing_streams_below (self, get_tracefile (extent));
    }
}

void
tl_bt_finish_streams (GPtrArray *extents)
{
  g_autoptr (GHashTable) finished = g_hash_table_new (NULL, NULL);

  for (guint first = 0; first < extents->len; first++)
    {
      TlTrace *trace = get_tracefile (extents->pdata[first])->trace;

      if (!g_hash_table_add (finished, trace))
        continue;

      g_autoptr (GPtrArray) own = g_ptr_array_new ();

      for (guint i = first; i < extents->len; i++)
        if (get_tracefile (extents->pdata[i])->trace == trace)
          g_ptr_array_add (own, extents->pdata[i]);
      finish_trace (&(Edges){ trace, own });
    }
}
