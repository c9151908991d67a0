#include "state/analyses/events/counters.h"

#include "core/text/value-format.h"
#include "state/analyses/events/field-path.h"
#include "state/model/pass.h"

#define PLOT_SEPARATOR "\t"

TlPlot *
tl_plot_new (const char *event, const char *field, const char *split)
{
  return g_memdup2 (&(TlPlot){ g_strdup (event), g_strdup (field), g_strdup (split) },
                    sizeof (TlPlot));
}

void
tl_plot_free (TlPlot *self)
{
  g_free (self->event);
  g_free (self->field);
  g_free (self->split);
  g_free (self);
}

char *
tl_plot_to_string (const TlPlot *self)
{
  g_autofree char *event = g_strescape (self->event, NULL);
  g_autofree char *field = g_strescape (self->field, NULL);
  g_autofree char *split = g_strescape (self->split, NULL);

  return g_strjoin (PLOT_SEPARATOR, event, field, split, NULL);
}

TlPlot *
tl_plot_parse (const char *text)
{
  g_auto (GStrv) parts = g_strsplit (text, PLOT_SEPARATOR, -1);

  if (g_strv_length (parts) != 3)
    return NULL;

  TlPlot *self = g_new (TlPlot, 1);

  *self = (TlPlot){ g_strcompress (parts[0]), g_strcompress (parts[1]), g_strcompress (parts[2]) };
  return self;
}

typedef struct
{
  TlModel *model;
  TlCounters *counters;
  GPtrArray *rows;      /* For each host and plot, a table from label to TlRowId. */
  TlKernelState *hosts; /* For their names. */
  TlTime last;
} Recorder;

/* Reads one slice. A record is a time and a key. The key is 0 for the slice's last event; else it
 * is 1 more than an index in the recorder's rows, and a label and a number follow. */
typedef struct
{
  GPtrArray *plots;
  TlKernelState *state;
  GString *label;
  GByteArray *out;
} Sampler;

/* One plot's hook on one class. */
typedef struct
{
  Sampler *sampler;
  guint key;
  TlFieldPath field;
  TlFieldPath split; /* Without a field unless the plot is split by one. */
  gboolean splits_by_cpu;
} Probe;

static void
write_label (const Probe *probe, const TlEvent *event, GString *label)
{
  const TlValue *value = probe->split.field ? tl_field_path_get_value (&probe->split, event) : NULL;

  g_string_truncate (label, 0);
  if (value != NULL)
    tl_value_append_text (label, value);
  else if (probe->splits_by_cpu && event->cpu != TL_CPU_NONE)
    tl_value_append_text (
        label, &(TlValue){ .i = event->cpu, .span = 1, .type = TL_VALUE_SIGNED, .base = 10 });
}

static TlHookResult
sample (const TlEvent *event, gpointer data)
{
  const Probe *probe = data;
  Sampler *self = probe->sampler;
  double number;

  if (!tl_field_path_get_number (&probe->field, event, &number))
    return TL_HOOK_CONTINUE;

  write_label (probe, event, self->label);
  tl_bytes_put_int (self->out, event->time);
  tl_bytes_put_uint (self->out, probe->key);
  tl_bytes_put_string (self->out, self->label->str);
  tl_bytes_put_double (self->out, number);
  return TL_HOOK_CONTINUE;
}

static void
add_probes (TlTracesetContext *context, const TlEventClass *klass, gpointer data)
{
  Sampler *self = data;
  guint host = tl_kernel_state_get_trace_host (self->state, klass->trace);

  for (guint i = 0; i < self->plots->len; i++)
    {
      const TlPlot *plot = self->plots->pdata[i];
      Probe probe = { self, 1 + host * self->plots->len + i,
                      .splits_by_cpu = g_str_equal (plot->split, TL_SPLIT_BY_CPU) };

      if (!g_str_equal (klass->name, plot->event) ||
          !tl_field_path_resolve (&probe.field, klass, plot->field))
        continue;

      tl_field_path_resolve (&probe.split, klass, plot->split);
      tl_traceset_context_add_event_hook (context, klass, TL_PRIORITY_DEFAULT, sample,
                                          g_memdup2 (&probe, sizeof probe), g_free);
    }
}

static void
read_slice (TlScan *scan, GByteArray *out, gconstpointer data)
{
  const Recorder *recorder = data;
  g_autoptr (GString) label = g_string_new (NULL);
  g_autoptr (TlReplay) replay = tl_replay_new (recorder->model);
  TlTracesetContext *context = replay->context;
  Sampler sampler = { recorder->counters->plots, replay->state, label, out };

  tl_traceset_context_add_class_hook (context, add_probes, &sampler, NULL);
  tl_scan_run (scan, replay, NULL);
  tl_bytes_put_int (out, tl_traceset_context_get_time (context));
  tl_bytes_put_uint (out, 0);
}

static TlRowId
get_row (Recorder *self, guint index, const char *label)
{
  while (self->rows->len <= index)
    g_ptr_array_add (self->rows, g_hash_table_new (g_str_hash, g_str_equal));

  GHashTable *rows = self->rows->pdata[index];
  TlRowId row = GPOINTER_TO_UINT (g_hash_table_lookup (rows, label));

  if (row != TL_ROW_NONE)
    return row;
  if (g_hash_table_size (rows) == TL_MAX_SERIES)
    {
      self->counters->is_truncated = TRUE;
      return TL_ROW_NONE;
    }

  guint n_plots = self->counters->plots->len;
  const char *host = tl_kernel_state_get_n_hosts (self->hosts) > 1
                         ? tl_kernel_state_get_host_name (self->hosts, index / n_plots)
                         : NULL;
  TlSeries series = { index % n_plots, g_strdup (host), g_strdup (label),
                      tl_history_add_row (self->counters->history, TL_ROW_COUNTER) };

  g_array_append_val (self->counters->series, series);
  g_hash_table_insert (rows, series.label, GUINT_TO_POINTER (series.row));
  return series.row;
}

static void
merge_record (TlByteReader *records, gpointer data)
{
  Recorder *self = data;
  TlTime time = tl_bytes_take_int (records);
  guint key = tl_bytes_take_uint (records);

  self->last = MAX (self->last, time);
  if (key == 0)
    return;

  TlRowId row = get_row (self, key - 1, tl_bytes_take_string (records));
  double number = tl_bytes_take_double (records);

  if (row != TL_ROW_NONE)
    tl_history_set_number (self->counters->history, row, time, number);
}

static char *
make_cache_key (GPtrArray *plots)
{
  GString *key = g_string_new ("counters");

  for (guint i = 0; i < plots->len; i++)
    {
      g_autofree char *plot = tl_plot_to_string (plots->pdata[i]);

      g_string_append_printf (key, "\n%s", plot);
    }
  return g_string_free (key, FALSE);
}

/* Numbers of one sign come in their order, since the shorter text is the smaller. */
static int
compare_series (gconstpointer first, gconstpointer second)
{
  const TlSeries *a = first, *b = second;

  if (a->plot != b->plot)
    return a->plot < b->plot ? -1 : 1;
  if (g_strcmp0 (a->host, b->host) != 0)
    return g_strcmp0 (a->host, b->host);
  if (g_ascii_isdigit (*a->label) != g_ascii_isdigit (*b->label))
    return g_ascii_isdigit (*a->label) ? -1 : 1;
  if (g_ascii_isdigit (*a->label) && strlen (a->label) != strlen (b->label))
    return strlen (a->label) < strlen (b->label) ? -1 : 1;
  return strcmp (a->label, b->label);
}

static void
clear_series (gpointer series)
{
  g_free (((TlSeries *) series)->host);
  g_free (((TlSeries *) series)->label);
}

TlCounters *
tl_counters_new (TlModel *model, GPtrArray *plots, GCancellable *cancellable, GError **error)
{
  g_autoptr (TlCounters) self = g_new0 (TlCounters, 1);
  g_autoptr (GPtrArray) rows = g_ptr_array_new_with_free_func ((GDestroyNotify) g_hash_table_unref);
  g_autoptr (TlReplay) replay = tl_replay_new (model);
  g_autofree char *key = make_cache_key (plots);
  Recorder recorder = { model, self, rows, replay->state, TL_TIME_MIN };
  TlPass pass = { model, TL_RANGE_ALL, read_slice, merge_record, &recorder, key };

  self->history = tl_history_new (NULL);
  self->plots = g_ptr_array_ref (plots);
  self->series = g_array_new (FALSE, FALSE, sizeof (TlSeries));
  g_array_set_clear_func (self->series, clear_series);

  if (!tl_pass_run (&pass, cancellable, error))
    return NULL;

  /* One more nanosecond, or the last event's value would last for none. */
  tl_history_publish (self->history, tl_time_shift (recorder.last, 1));
  tl_history_sync (self->history);
  g_array_sort (self->series, compare_series);
  return g_steal_pointer (&self);
}

void
tl_counters_free (TlCounters *self)
{
  tl_history_free (self->history);
  g_ptr_array_unref (self->plots);
  g_array_unref (self->series);
  g_free (self);
}

typedef struct
{
  const char *event;
  GPtrArray *numbers, *strings;
} Lister;

static TlHookResult
list_fields (const TlEvent *event, gpointer data)
{
  const Lister *lister = data;

  tl_field_path_list (event, lister->numbers, lister->strings);
  return TL_HOOK_STOP;
}

static void
add_lister (TlTracesetContext *context, const TlEventClass *klass, gpointer lister)
{
  if (g_str_equal (klass->name, ((const Lister *) lister)->event))
    tl_traceset_context_add_event_hook (context, klass, TL_PRIORITY_DEFAULT, list_fields, lister,
                                        NULL);
}

gboolean
tl_counters_list_fields (TlModel *model, const char *event, GPtrArray *numbers, GPtrArray *strings,
                         GCancellable *cancellable, GError **error)
{
  Lister lister = { event, numbers, strings };
  g_autoptr (TlReplay) replay = tl_replay_new (model);
  TlScan scan = { TL_RANGE_ALL, cancellable };

  tl_traceset_context_add_class_hook (replay->context, add_lister, &lister, NULL);
  return tl_scan_run (&scan, replay, error);
}
