#include "control/panel/buffer-dialog.h"

#include "control/panel/jobs/worker.h"
#include "control/recording/buffer-meter.h"
#include "control/recording/recipe.h"
#include "control/recording/recorded-events.h"
#include "core/text/count-format.h"
#include "core/text/table-writer.h"
#include "core/text/time-format.h"
#include "widgets/layout.h"

#include <glib/gi18n.h>

#define TICK_MILLISECONDS 100
#define PERMILLE 1000.0
#define PERCENT 100
#define NOTABLE_SHARE 0.8
#define MINUTE 60.0
#define HOUR (60 * MINUTE)

/* As in the layout's store. */
enum
{
  COLUMN_IS_OMITTED,
  COLUMN_CAN_OMIT,
  COLUMN_GROUP,
  COLUMN_PERCENT,
  COLUMN_SHARE,
  COLUMN_DATA,
  COLUMN_EVENTS,
  COLUMN_SIZE,
};

struct _TlBufferDialog
{
  GtkDialog parent_instance;
  GtkStack *stack;
  GtkProgressBar *progress;
  GtkAdjustment *size;
  GtkListStore *store;
  GtkLabel *estimate, *reason, *gain, *cost;
  GtkWidget *table, *accept;
  TlTraceset *traceset;
  TlWorker *worker;
  guint timer;
  int permille;     /* Atomic. */
  TlBufferUse *use; /* The worker's, while there is one. */
};

G_DEFINE_FINAL_TYPE (TlBufferDialog, tl_buffer_dialog, GTK_TYPE_DIALOG)

/* More digits would claim more than an average can tell. */
static char *
format_estimate (const TlBufferUse *use, double seconds)
{
  static const struct
  {
    double from, length;
    const char *words;
  } units[] = {
    { 2 * HOUR, HOUR, N_ ("%s hours") },
    { 2 * MINUTE, MINUTE, N_ ("%s minutes") },
    { 1, 1, N_ ("%s seconds") },
    { 0, 0.001, N_ ("%s ms") },
  };
  gsize i = 0;

  while (seconds < units[i].from)
    i++;

  double count = seconds / units[i].length;
  g_autofree char *number = g_strdup_printf (count < 10 ? "%.1f" : "%.0f", count);
  g_autoptr (GString) text = g_string_new (_ (units[i].words));

  g_string_replace (text, "%s", number, 1);
  return g_strdup_printf (use->has_lost_events ? _ ("probably less than %s") : _ ("about %s"),
                          text->str);
}

static void
take_text (GtkLabel *label, char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  gtk_label_set_text (label, valid);
  g_free (text);
}

static char *
describe_busiest (const TlBufferUse *use, const TlBuffer *buffer, double seconds)
{
  const TlEventLoad *noisiest = buffer->loads->pdata[0];
  double bytes_per_second = tl_buffer_get_bytes_per_second (buffer, NULL);
  g_autofree char *rate = tl_rate_format (bytes_per_second);
  g_autofree char *covered = tl_duration_format (buffer->covered);
  g_autofree char *cpu = buffer->cpu != TL_CPU_NONE
                             ? g_strdup_printf (_ ("CPU %d of %s"), buffer->cpu, buffer->host)
                             : g_strdup (buffer->host);
  GString *text = g_string_new (NULL);

  g_string_printf (text,
                   buffer->is_kernel ? _ ("The kernel’s buffer on %s fills first, at %s.")
                                     : _ ("The applications’ buffer on %s fills first, at %s."),
                   cpu, rate);
  g_string_append_c (text, ' ');
  g_string_append_printf (
      text, _ ("%.0f%% of that is %s. This is the average over %s without gaps."),
      noisiest->bytes_per_second * PERCENT / bytes_per_second, noisiest->group, covered);

  /* A thread that moved between CPUs here may stay on one the next time. */
  double share = bytes_per_second / tl_buffer_use_sum_cpus (use, buffer);
  g_autofree char *least = format_estimate (use, seconds * share);

  if (!buffer->is_kernel && share < NOTABLE_SHARE)
    {
      g_string_append_c (text, ' ');
      g_string_append_printf (text, _ ("With all threads on one CPU, it would hold %s."), least);
    }
  if (use->has_lost_events)
    g_string_append_printf (
        text, " %s", _ ("Events were lost in the busiest moments, which therefore do not count."));
  return g_string_free (text, FALSE);
}

static gboolean
is_used_by_views (const char *group)
{
  /* Any one of its events will do. */
  g_autoptr (GString) event = g_string_new (group);

  g_string_replace (event, "{entry,exit}", "entry", 1);
  for (const char *const *pattern = tl_preset_kernel_events; *pattern != NULL; pattern++)
    if (g_pattern_match_simple (*pattern, event->str))
      return TRUE;

  return g_str_has_prefix (group, "syscall_") || g_str_has_prefix (group, TL_FUNCTION_PROVIDER);
}

static void
update_gain (TlBufferDialog *self)
{
  g_auto (GStrv) groups = tl_buffer_dialog_list_omitted (self);
  const char *const *omitted = (const char *const *) groups;
  const TlBuffer *busiest = tl_buffer_use_find_busiest (self->use, omitted);
  gboolean costs = FALSE;

  for (const char *const *group = omitted; *group != NULL; group++)
    costs |= is_used_by_views (*group);

  gtk_label_set_text (self->cost,
                      costs ? _ ("The views will lack what these events tell them.") : "");
  gtk_widget_set_sensitive (self->accept, busiest != NULL);

  if (busiest == NULL)
    gtk_label_set_text (self->gain, _ ("No event of this trace would be left."));
  else if (*omitted == NULL)
    gtk_label_set_text (self->gain, _ ("Tick events to see how long it holds without them."));
  else
    {
      g_autofree char *time = format_estimate (
          self->use,
          tl_buffer_estimate_seconds (busiest, tl_buffer_dialog_get_mib (self), omitted));

      take_text (self->gain,
                 omitted[1] == NULL
                     ? g_strdup_printf (_ ("Without %s, it holds %s."), *omitted, time)
                     : g_strdup_printf (_ ("Without the ticked events, it holds %s."), time));
    }
}

static void
update_estimate (TlBufferDialog *self)
{
  const TlBuffer *busiest = self->worker == NULL && self->use != NULL
                                ? tl_buffer_use_find_busiest (self->use, NULL)
                                : NULL;

  if (busiest == NULL)
    return;

  double seconds = tl_buffer_estimate_seconds (busiest, tl_buffer_dialog_get_mib (self), NULL);

  take_text (self->estimate, format_estimate (self->use, seconds));
  take_text (self->reason, describe_busiest (self->use, busiest, seconds));
  update_gain (self);
}

static void
toggle_row (TlBufferDialog *self, GtkTreePath *path)
{
  GtkTreeModel *model = GTK_TREE_MODEL (self->store);
  gboolean is_omitted, can_omit;
  GtkTreeIter row;

  gtk_tree_model_get_iter (model, &row, path);
  gtk_tree_model_get (model, &row, COLUMN_IS_OMITTED, &is_omitted, COLUMN_CAN_OMIT, &can_omit, -1);
  gtk_list_store_set (self->store, &row, COLUMN_IS_OMITTED, can_omit && !is_omitted, -1);
  update_gain (self);
}

/* Returns: (nullable): the noisiest group of @buffer that a trace can do without. */
static const char *
suggest_omission (const TlBuffer *buffer)
{
  for (guint i = 0; i < buffer->loads->len; i++)
    {
      const char *group = ((TlEventLoad *) buffer->loads->pdata[i])->group;

      if (!g_str_equal (group, "sched_switch") && !g_str_equal (group, TL_UNKNOWN_SYSCALLS))
        return group;
    }

  return NULL;
}

static void
fill_table (TlBufferDialog *self, const TlBuffer *busiest)
{
  g_autoptr (GPtrArray) totals = tl_buffer_use_list_totals (self->use);
  const char *suggestion = totals->len > 1 ? suggest_omission (busiest) : NULL;
  double sum = 0;

  for (guint i = 0; i < totals->len; i++)
    sum += ((TlEventLoad *) totals->pdata[i])->bytes_per_second;

  for (guint i = 0; i < totals->len; i++)
    {
      const TlEventLoad *load = totals->pdata[i];
      double percent = load->bytes_per_second * PERCENT / sum;
      g_autofree char *group = g_utf8_make_valid (load->group, -1);
      g_autofree char *share = g_strdup_printf ("%.1f%%", percent);
      g_autofree char *data = tl_rate_format (load->bytes_per_second);
      g_autofree char *events = load->events_per_second < 1
                                    ? g_strdup_printf ("%.2g", load->events_per_second)
                                    : tl_count_format ((gint64) (load->events_per_second + 0.5));
      g_autofree char *size =
          g_strdup_printf (_ ("%.0f B"), load->bytes_per_second / load->events_per_second);

      gtk_list_store_insert_with_values (
          self->store, NULL, -1, COLUMN_IS_OMITTED, g_strcmp0 (group, suggestion) == 0,
          COLUMN_CAN_OMIT,
          g_str_equal (group, load->group) && !g_str_equal (group, TL_UNKNOWN_SYSCALLS),
          COLUMN_GROUP, group, COLUMN_PERCENT, (int) percent, COLUMN_SHARE, share, COLUMN_DATA,
          data, COLUMN_EVENTS, events, COLUMN_SIZE, size, -1);
    }
}

static void
measure (gpointer data, GCancellable *cancellable)
{
  TlBufferDialog *self = data;

  self->use = tl_measure_buffer_use (self->traceset, &self->permille, cancellable);
}

static gboolean
show_progress (gpointer data)
{
  TlBufferDialog *self = data;

  gtk_progress_bar_set_fraction (self->progress, g_atomic_int_get (&self->permille) / PERMILLE);
  return G_SOURCE_CONTINUE;
}

static void
on_measured (gpointer data)
{
  TlBufferDialog *self = data;

  g_clear_pointer (&self->worker, tl_worker_free);
  g_clear_handle_id (&self->timer, g_source_remove);

  const TlBuffer *busiest = tl_buffer_use_find_busiest (self->use, NULL);

  gtk_stack_set_visible_child_name (self->stack, busiest != NULL ? "result" : "nothing");
  if (busiest == NULL)
    return;

  fill_table (self, busiest);
  update_estimate (self);
  gtk_widget_grab_focus (self->table);
}

static void
tl_buffer_dialog_destroy (GtkWidget *widget)
{
  TlBufferDialog *self = TL_BUFFER_DIALOG (widget);

  g_clear_pointer (&self->worker, tl_worker_free);
  g_clear_handle_id (&self->timer, g_source_remove);
  g_clear_pointer (&self->use, tl_buffer_use_free);
  g_clear_object (&self->traceset);
  GTK_WIDGET_CLASS (tl_buffer_dialog_parent_class)->destroy (widget);
}

static void
tl_buffer_dialog_class_init (TlBufferDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->destroy = tl_buffer_dialog_destroy;

  gtk_widget_class_set_template_from_resource (widget_class, TL_LAYOUT ("buffer-dialog"));
  gtk_widget_class_bind_template_child (widget_class, TlBufferDialog, stack);
  gtk_widget_class_bind_template_child (widget_class, TlBufferDialog, progress);
  gtk_widget_class_bind_template_child (widget_class, TlBufferDialog, size);
  gtk_widget_class_bind_template_child (widget_class, TlBufferDialog, store);
  gtk_widget_class_bind_template_child (widget_class, TlBufferDialog, estimate);
  gtk_widget_class_bind_template_child (widget_class, TlBufferDialog, reason);
  gtk_widget_class_bind_template_child (widget_class, TlBufferDialog, gain);
  gtk_widget_class_bind_template_child (widget_class, TlBufferDialog, cost);
  gtk_widget_class_bind_template_child (widget_class, TlBufferDialog, table);
  gtk_widget_class_bind_template_child (widget_class, TlBufferDialog, accept);
  gtk_widget_class_bind_template_callback (widget_class, update_estimate);
  gtk_widget_class_bind_template_callback (widget_class, toggle_row);
}

static void
tl_buffer_dialog_init (TlBufferDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_adjustment_set_upper (self->size, TL_MAX_BUFFER_MIB);
}

TlBufferDialog *
tl_buffer_dialog_new (GtkWindow *parent, TlTraceset *traceset, guint mib)
{
  TlBufferDialog *self =
      g_object_new (TL_TYPE_BUFFER_DIALOG, "transient-for", parent, "use-header-bar", TRUE, NULL);

  gtk_header_bar_set_subtitle (GTK_HEADER_BAR (gtk_dialog_get_header_bar (GTK_DIALOG (self))),
                               gtk_window_get_title (parent));
  gtk_adjustment_set_value (self->size, mib);
  self->traceset = g_object_ref (traceset);
  self->timer = g_timeout_add (TICK_MILLISECONDS, show_progress, self);
  self->worker = tl_worker_start (measure, on_measured, self);
  return self;
}

TlTraceset *
tl_buffer_dialog_get_traceset (TlBufferDialog *self)
{
  return self->traceset;
}

guint
tl_buffer_dialog_get_mib (TlBufferDialog *self)
{
  return (guint) gtk_adjustment_get_value (self->size);
}

GStrv
tl_buffer_dialog_list_omitted (TlBufferDialog *self)
{
  GtkTreeModel *model = GTK_TREE_MODEL (self->store);
  g_autoptr (GStrvBuilder) groups = g_strv_builder_new ();
  GtkTreeIter row;

  for (gboolean more = gtk_tree_model_get_iter_first (model, &row); more;
       more = gtk_tree_model_iter_next (model, &row))
    {
      g_autofree char *group = NULL;
      gboolean is_omitted;

      gtk_tree_model_get (model, &row, COLUMN_IS_OMITTED, &is_omitted, COLUMN_GROUP, &group, -1);
      if (is_omitted)
        g_strv_builder_add (groups, group);
    }

  return g_strv_builder_end (groups);
}
