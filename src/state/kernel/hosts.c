/* Which traces share a host, and the CPUs of a host. */
#include "core/base/hints.h"
#include "state/kernel/machine.h"

#include "state/kernel/survey.h"
#include "state/rules/architecture.h"
#include "state/rules/dialect.h"

void
tl_host_free (TlHost *host)
{
  for (guint i = 0; i < G_N_ELEMENTS (host->tid_pages); i++)
    g_free (host->tid_pages[i]);
  g_ptr_array_unref (host->threads);
  g_ptr_array_unref (host->cpus);
  g_free (host->name);
  g_free (host);
}

GHashTable *
tl_host_get_followed_tids (const TlHost *host)
{
  const TlSurvey *survey = host->scheduler_trace ? tl_survey_get (host->scheduler_trace) : NULL;

  return survey ? survey->followed_tids : NULL;
}

static TlHost *
add_host (TlKernelState *state, TlTrace *trace)
{
  TlHost *host = g_new0 (TlHost, 1);

  host->index = state->hosts->len;
  host->first_trace = trace;
  host->lost_until = TL_TIME_MIN;
  host->next_start = TL_TIME_MAX;
  host->cpus = g_ptr_array_new ();
  host->threads = g_ptr_array_new_with_free_func (g_free);
  g_ptr_array_add (state->hosts, host);
  return host;
}

static gboolean
has_switches (TlTrace *trace)
{
  return tl_trace_is_from_kernel (trace) && tl_dialect_find_class (trace, "sched_switch") != NULL;
}

static gsize
common_prefix_length (const char *a, const char *b)
{
  gsize length = 0;

  while (a[length] != '\0' && a[length] == b[length])
    length++;
  return length;
}

/* Two recordings of one machine's scheduler cannot share its CPUs, so each is a host of its own.
 * Any other trace joins the one of its machine that is nearest on disk. */
static TlHost *
choose_host (TlKernelState *state, TlTrace *trace)
{
  const char *machine = tl_trace_get_machine_name (trace);
  gboolean is_scheduler = has_switches (trace);
  TlHost *best = NULL;
  gsize best_nearness = 0;

  for (guint i = 0; i < state->hosts->len; i++)
    {
      TlHost *host = tl_machine_get_host (state, i);
      TlTrace *other = host->scheduler_trace;
      gsize nearness =
          other ? common_prefix_length (tl_trace_get_path (trace), tl_trace_get_path (other)) : 0;

      if (strcmp (tl_trace_get_machine_name (host->first_trace), machine) == 0 &&
          !(is_scheduler && other) && (best == NULL || nearness > best_nearness))
        {
          best = host;
          best_nearness = nearness;
        }
    }

  best = best ? best : add_host (state, trace);
  if (is_scheduler)
    best->scheduler_trace = trace;

  /* The CPUs of a live trace appear with their first events. */
  if (is_scheduler && !tl_traceset_is_live (tl_trace_get_traceset (trace)))
    best->next_start = TL_TIME_MIN;
  return best;
}

static void
assign_new_traces (TlKernelState *state, TlTraceset *traceset)
{
  guint first = state->trace_hosts->len;
  guint first_host = state->hosts->len;
  guint n_traces = tl_traceset_get_n_traces (traceset);

  g_ptr_array_set_size (state->trace_hosts, n_traces);

  /* Scheduler traces go first, so that the others have them to choose from. Live traces go as they
   * came, so that a replay numbers the hosts alike. */
  for (guint i = first; i < n_traces && !tl_traceset_is_live (traceset); i++)
    if (has_switches (tl_traceset_get_trace (traceset, i)))
      state->trace_hosts->pdata[i] = choose_host (state, tl_traceset_get_trace (traceset, i));

  for (guint i = first; i < n_traces; i++)
    if (state->trace_hosts->pdata[i] == NULL)
      state->trace_hosts->pdata[i] = choose_host (state, tl_traceset_get_trace (traceset, i));

  tl_machine_name_hosts (state, first_host);
}

TlHost *
tl_machine_get_trace_host (TlKernelState *state, TlTrace *trace)
{
  guint index = tl_trace_get_index (trace);

  if (TL_UNLIKELY (index >= state->trace_hosts->len))
    assign_new_traces (state, tl_trace_get_traceset (trace));

  return g_ptr_array_index (state->trace_hosts, index);
}

TlCpu *
tl_machine_add_cpu (TlKernelState *state, TlHost *host, gint32 number)
{
  if (number < 0 || number >= TL_CPU_LIMIT || state->cpus->len == TL_CPU_ID_NONE)
    return NULL;

  TlCpu *cpu = g_new0 (TlCpu, 1);

  cpu->id = state->cpus->len;
  cpu->host = host->index;
  cpu->number = number;
  cpu->error_numbering =
      host->scheduler_trace ? tl_error_numbering_of (host->scheduler_trace) : TL_ERRORS_UNKNOWN;
  cpu->lost_until = TL_TIME_MIN;
  cpu->queue_known_from = tl_host_get_followed_tids (host) ? TL_TIME_MAX : host->lost_until;
  g_ptr_array_add (state->cpus, cpu);
  g_ptr_array_set_size (host->cpus, MAX ((gint32) host->cpus->len, number + 1));
  host->cpus->pdata[number] = cpu;

  cpu->idle = tl_machine_new_thread (state, host, 0);
  cpu->idle->cpu = cpu->id;
  cpu->idle->identity.pid = 0;
  cpu->idle->identity.is_kernel_thread = TRUE;
  g_snprintf (cpu->idle->identity.name, sizeof cpu->idle->identity.name, "swapper/%d", number);

  tl_machine_update_cpu (state, cpu);
  tl_machine_announce_thread (state, cpu->idle);
  return cpu;
}
