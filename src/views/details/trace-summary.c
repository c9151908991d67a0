#include "views/details/trace-summary.h"

#include "core/text/count-format.h"
#include "state/analyses/coverage/coverage.h"

#include <glib/gi18n.h>

/* Each row is a pair of widgets, and a damaged traceset can have thousands of these. */
#define MAX_WARNINGS 40
#define MAX_TRACES 8

static void
add_size (TlDetails *details, TlModel *model)
{
  g_autoptr (GArray) gaps = tl_coverage_list_gaps (model, TL_RANGE_ALL);
  guint64 n_lost = tl_coverage_count_lost_events (model);

  tl_details_take (details, _ ("Events"), tl_count_format (tl_model_get_n_events (model)));
  if (n_lost > 0)
    tl_details_take (details, _ ("Lost events"), tl_count_format (n_lost));
  if (gaps->len > 0)
    tl_details_add (details, _ ("Gaps"), "%u", gaps->len);
  if (tl_model_get_n_events (model) > 0)
    tl_details_add_range (details, tl_model_get_range (model));
}

static void
add_remainder (TlDetails *details, guint n_items, guint n_shown)
{
  if (n_items > n_shown)
    tl_details_add (details, "…", _ ("%u more: tracelight-cli info lists them all"),
                    n_items - n_shown);
}

static void
add_warnings (TlDetails *details, TlTraceset *traceset)
{
  g_autoptr (GPtrArray) warnings = tl_traceset_list_warnings (traceset);

  if (warnings->len > 0)
    tl_details_add_section (details, _ ("Warnings"));
  for (guint i = 0; i < MIN (warnings->len, MAX_WARNINGS); i++)
    {
      g_autofree char *number = g_strdup_printf ("%u", i + 1);

      tl_details_take (details, number, tl_warning_to_string (warnings->pdata[i]));
    }
  add_remainder (details, warnings->len, MAX_WARNINGS);
}

static void
add_trace (TlDetails *details, TlTraceset *traceset, TlTrace *trace)
{
  static const struct
  {
    const char *key;
    const char *label;
  } facts[] = {
    { "hostname", N_ ("Host") },
    { "kernel_release", N_ ("Kernel") },
    { "tracer_name", N_ ("Tracer") },
  };

  tl_details_add_section (details, tl_trace_get_name (trace));
  tl_details_add (details, _ ("Format"), "%s", tl_trace_get_format (trace));
  for (guint i = 0; i < G_N_ELEMENTS (facts); i++)
    if (tl_trace_get_env (trace, facts[i].key) != NULL)
      tl_details_add (details, _ (facts[i].label), "%s", tl_trace_get_env (trace, facts[i].key));

  if (tl_trace_get_time_offset (trace) != 0)
    tl_details_take (details, _ ("Time offset"),
                     tl_duration_format_exact (tl_trace_get_time_offset (trace)));
  tl_details_take (details, _ ("Path"),
                   tl_traceset_name_originals (traceset, tl_trace_get_path (trace)));
}

static TlDetails *
fill (TlDetails *details, TlDocument *document)
{
  TlModel *model = tl_document_get_model (document);
  TlTraceset *traceset = tl_model_get_traceset (model);
  guint n_traces = tl_traceset_get_n_traces (traceset);

  add_size (details, model);
  add_warnings (details, traceset);
  for (guint i = 0; i < MIN (n_traces, MAX_TRACES); i++)
    add_trace (details, traceset, tl_traceset_get_trace (traceset, i));
  add_remainder (details, n_traces, MAX_TRACES);
  return details;
}

TlDetails *
tl_trace_summary_new (TlDocument *document)
{
  return fill (tl_details_new (tl_document_get_title (document)), document);
}

TlDetails *
tl_trace_summary_new_section (TlDocument *document)
{
  TlDetails *details = tl_details_new (NULL);

  tl_details_add_section (details, _ ("Trace summary"));
  return fill (details, document);
}
