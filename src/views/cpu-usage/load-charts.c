#include "views/cpu-usage/load-charts.h"

#include "state/analyses/timelines/cpu-usage.h"
#include "state/analyses/timelines/load-format.h"
#include "state/analyses/timelines/names.h"
#include "views/kernel/colours.h"

#include <glib/gi18n.h>

#define TOTAL_KEY G_MAXUINT32

static const TlCpuStatus layer_statuses[TL_N_LOAD_LAYERS] = {
  TL_CPU_USER, TL_CPU_SYSCALL, TL_CPU_RUNNING, TL_CPU_SOFTIRQ, TL_CPU_IRQ, TL_CPU_UNKNOWN,
};

const TlStateLook tl_load_layers[TL_N_LOAD_LAYERS] = {
  { N_ ("User mode"), TL_COLOURS_USER },
  { N_ ("System call"), TL_COLOURS_SYSCALL },
  { N_ ("Kernel or unknown mode"), TL_COLOURS_RUNNING },
  { N_ ("Softirq"), TL_COLOURS_SOFTIRQ },
  { N_ ("IRQ"), TL_COLOURS_INTERRUPT },
  { N_ ("Unknown"), TL_COLOURS_UNKNOWN, .flags = TL_LOOK_DOTTED },
};

static char *
format_percent (double percent)
{
  return g_strdup_printf ("%.3g%%", percent);
}

static const TlAreaStyle area_style = { tl_load_layers, TL_N_LOAD_LAYERS, format_percent };

/* Some CPUs' time by bin. */
typedef struct
{
  guint n_cpus;
  TlTime (*statuses)[TL_N_STATES];
  TlTime *thread; /* Nullable. */
  TlCpuTimes in_scope;
} Load;

static TlChart *
create_chart (guint64 key, const char *name, const TlLoadRequest *request, const Load *load,
              const char *thread_name)
{
  TlBins bins = request->bins;
  TlAreaChart *chart = tl_area_chart_new (key, name, &area_style, bins);

  chart->ceiling = 100;
  chart->line = load->thread ? g_new (double, bins.n_bins) : NULL;
  chart->line_name = g_strdup (thread_name);

  for (guint bin = 0; bin < bins.n_bins; bin++)
    {
      double percent_per_ns =
          100.0 / load->n_cpus / MAX (tl_range_length (tl_bins_get (bins, bin)), 1);

      for (guint i = 0; i < TL_N_LOAD_LAYERS; i++)
        chart->values[bin * TL_N_LOAD_LAYERS + i] =
            load->statuses[bin][layer_statuses[i]] * percent_per_ns;
      if (chart->line != NULL)
        chart->line[bin] = load->thread[bin] * percent_per_ns;
    }

  chart->chart.summary =
      tl_load_format (load->in_scope.busy_ns, load->in_scope.unknown_ns, load->in_scope.total_ns);
  return &chart->chart;
}

static int
compare_cpus (gconstpointer a, gconstpointer b)
{
  const TlCpuInfo *first = a, *second = b;

  return first->host != second->host ? first->host - second->host : first->number - second->number;
}

static void
add_load (Load *sum, const Load *part, guint n_bins)
{
  tl_cpu_times_add (&sum->in_scope, &part->in_scope);
  for (guint bin = 0; bin < n_bins; bin++)
    {
      for (guint status = 0; status < TL_N_STATES; status++)
        sum->statuses[bin][status] += part->statuses[bin][status];
      if (part->thread != NULL)
        sum->thread[bin] += part->thread[bin];
    }
}

gpointer
tl_load_charts_find (TlModel *model, gpointer data, GCancellable *cancellable, GError **error)
{
  const TlLoadRequest *request = data;
  guint n_bins = request->bins.n_bins;
  gboolean has_thread = request->thread != TL_THREAD_NONE;
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  g_autoptr (GArray) cpus = g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (TlCpuInfo)),
                                                 catalog->cpus, catalog->n_cpus);
  g_autoptr (GPtrArray) charts = tl_charts_new ();
  g_autofree TlTime (*statuses)[TL_N_STATES] = g_malloc0_n (n_bins, sizeof *statuses);
  g_autofree TlTime *thread_times = g_new0 (TlTime, (gsize) (cpus->len + 1) * n_bins);
  const char *thread_name =
      has_thread ? tl_catalog_get_thread (catalog, request->thread)->identity.name : NULL;
  Load total = { cpus->len, statuses, has_thread ? thread_times + cpus->len * n_bins : NULL };

  g_array_sort (cpus, compare_cpus);
  if (has_thread)
    tl_cpu_usage_add_thread (model, request->thread, request->bins, cpus->len, thread_times);

  for (guint i = 0; i < cpus->len; i++)
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;

      const TlCpuInfo *cpu = &g_array_index (cpus, TlCpuInfo, i);
      g_autofree TlTime (*own)[TL_N_STATES] = g_malloc0_n (n_bins, sizeof *own);
      g_autofree char *name = tl_catalog_dup_cpu_name (catalog, cpu->host, cpu->number);
      Load load = { 1, own, has_thread ? thread_times + cpu->id * n_bins : NULL,
                    tl_cpu_usage_measure (model, cpu->id, request->scope) };

      tl_cpu_usage_add_cpu (model, cpu->id, request->bins, own);
      add_load (&total, &load, n_bins);
      g_ptr_array_add (charts, create_chart (cpu->id + 1, name, request, &load, thread_name));
      ((TlChart *) charts->pdata[i])->cpu = cpu->id;
    }

  if (cpus->len > 1)
    g_ptr_array_insert (charts, 0,
                        create_chart (TOTAL_KEY, _ ("All CPUs"), request, &total, thread_name));
  return g_steal_pointer (&charts);
}
