#include "state/notes/trace-marks.h"

#include "core/text/value-format.h"
#include "core/trace/excerpt.h"

#define MAX_TRACES 32
#define MAX_STREAMS_PER_TRACE 8
#define MARK_LENGTH 16

/* A date to the nanosecond tells recordings apart. Other clocks can begin at 0 in every run. */
#define UNDATED_EVENTS 256

static void
describe_event (GString *text, const TlEvent *event, TlTrace *trace)
{
  g_string_append_printf (text, "%" G_GINT64_FORMAT " %s\n",
                          event->time - tl_trace_get_time_offset (trace), event->klass->name);
  if (tl_trace_get_clock (trace) == TL_CLOCK_NONE)
    tl_event_append_content (text, event);
}

/* An excerpt can begin with the same events as its original, or as another that came with other
 * notes. It numbers its threads differently, so it must not take their notes for its own. */
static void
describe_excerpt (GString *text, TlTrace *trace)
{
  const TlExcerpt *excerpt = tl_trace_get_excerpt (trace);
  const char *notes = tl_traceset_get_shared_notes (tl_trace_get_traceset (trace));

  if (excerpt != NULL)
    g_string_append_printf (text, "%" G_GINT64_FORMAT "\n%s", tl_range_length (excerpt->extent),
                            notes ? notes : "");
}

/* Returns: (nullable): NULL for a stream without events. */
static char *
compute_mark (TlTracefile *tracefile)
{
  guint n_left = tl_trace_get_clock (tracefile->trace) == TL_CLOCK_EPOCH ? 1 : UNDATED_EVENTS;
  g_autoptr (TlBatch) batch = tl_batch_new (tracefile);
  g_autoptr (GString) text = g_string_new (NULL);

  for (TlMark from = { 0 }; n_left > 0 && tl_tracefile_read (tracefile, from, batch);
       from = batch->next)
    for (guint i = 0; i < batch->n_records && n_left > 0; i++)
      if (batch->records[i].klass != NULL)
        {
          describe_event (text, &batch->records[i], tracefile->trace);
          n_left--;
        }

  if (text->len == 0)
    return NULL;
  describe_excerpt (text, tracefile->trace);

  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, text->str, text->len);

  return g_strndup (digest, MARK_LENGTH);
}

static void
add_marks (GStrvBuilder *marks, TlTrace *trace)
{
  guint n_marks = 0;

  for (guint i = 0; i < tl_trace_get_n_tracefiles (trace) && n_marks < MAX_STREAMS_PER_TRACE; i++)
    {
      g_autofree char *mark = compute_mark (tl_trace_get_tracefile (trace, i));

      if (mark != NULL)
        {
          g_strv_builder_add (marks, mark);
          n_marks++;
        }
    }
}

GStrv
tl_trace_marks_compute (TlTraceset *traceset)
{
  g_autoptr (GStrvBuilder) marks = g_strv_builder_new ();
  guint n_traces = tl_traceset_is_live (traceset) ? 0 : tl_traceset_get_n_traces (traceset);

  for (guint i = 0; i < MIN (n_traces, MAX_TRACES); i++)
    add_marks (marks, tl_traceset_get_trace (traceset, i));
  return g_strv_builder_end (marks);
}

gboolean
tl_trace_marks_are_related (const char *const *a, const char *const *b)
{
  guint n_shared = 0;

  for (const char *const *mark = a; *mark != NULL; mark++)
    n_shared += g_strv_contains (b, *mark);
  return 2 * n_shared > MIN (g_strv_length ((char **) a), g_strv_length ((char **) b));
}
