#include "control/panel/record-button.h"

#include "control/panel/buffer-dialog.h"
#include "control/panel/forms/forms.h"
#include "control/panel/forms/host-dialogs.h"
#include "control/panel/jobs/recording-job.h"
#include "control/recording/recorded-events.h"
#include "control/transport/errors.h"
#include "core/text/count-format.h"
#include "widgets/layout.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define TICK_MILLISECONDS 250
#define BUFFER_GROWTH 4

struct _TlRecordButton
{
  GtkBox parent_instance;
  TlHostList *hosts;
  TlNotice *notice, *offers;
  GActionMap *actions; /* The window's, which outlives us. */
  GtkWidget *record, *stop;
  GMenu *presets;
  TlParams *context;                /* Of the latest dialog. */
  TlParams *answers, *used_context; /* Of the latest recording. */
  TlTraceset *traceset;             /* The one in view, if LTTng recorded it. */
  TlRecordingJob *recording;
  guint timer;
};

G_DEFINE_FINAL_TYPE (TlRecordButton, tl_record_button, GTK_TYPE_BOX)

static guint open_signal;

static void
update (TlRecordButton *self)
{
  gboolean idle = self->recording == NULL;
  gboolean has_events = self->traceset != NULL;

  tl_action_set_enabled (self->actions, "record", idle);
  tl_action_set_enabled (self->actions, "record-preset", idle);
  tl_action_set_enabled (self->actions, "record-events", idle);
  tl_action_set_enabled (self->actions, "record-again", idle && has_events);
  tl_action_set_enabled (self->actions, "record-larger", idle && has_events);
  tl_action_set_enabled (self->actions, "record-retry", idle);
  tl_action_set_enabled (self->actions, "buffer-use",
                         idle && has_events && !tl_traceset_is_growing (self->traceset));
  tl_action_set_enabled (self->actions, "stop-recording", !idle);
  tl_action_set_enabled (self->actions, "discard-recording", !idle);
  gtk_widget_set_visible (self->record, idle);
  gtk_widget_set_visible (self->stop, !idle);
}

static gboolean
show_progress (gpointer data)
{
  TlRecordButton *self = data;
  g_autofree char *text = tl_recording_job_describe (self->recording);

  tl_notice_set_text (self->notice, text);
  return G_SOURCE_CONTINUE;
}

static void
show_warnings (TlRecordButton *self, GPtrArray *warnings)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < warnings->len; i++)
    g_string_append_printf (text, "%s%s", i > 0 ? "\n" : "", (char *) warnings->pdata[i]);

  if (warnings->len > 0)
    tl_notice_show (self->notice, GTK_MESSAGE_WARNING, text->str);
}

static void
on_recording_ended (gpointer data)
{
  TlRecordButton *self = data;
  g_autoptr (TlRecordingJob) recording = g_steal_pointer (&self->recording);
  TlRecorder *recorder = tl_recording_job_get_recorder (recording);
  const GError *error = tl_recording_job_get_error (recording);

  g_clear_handle_id (&self->timer, g_source_remove);
  tl_notice_hide (self->notice);
  update (self);

  if (error != NULL && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    {
      tl_notice_show (self->notice, GTK_MESSAGE_ERROR, error->message);
      if (g_error_matches (error, TL_CONTROL_ERROR, TL_CONTROL_ERROR_UNKNOWN_KEY))
        tl_notice_offer (self->notice, _ ("_Check Its Key…"), "control.check-key",
                         g_variant_new_string (tl_recording_job_get_host_name (recording)));
      else if (g_error_matches (error, TL_CONTROL_ERROR, TL_CONTROL_ERROR_STRANDED))
        tl_notice_offer (self->notice, _ ("_Reconnect"), "control.reconnect",
                         g_variant_new_string (tl_recording_job_get_host_name (recording)));
      else
        tl_notice_offer (self->notice, _ ("_Try Again…"), "win.record-retry", NULL);
    }
  else if (error == NULL)
    {
      show_warnings (self, tl_recorder_get_warnings (recorder));
      g_signal_emit (self, open_signal, 0, tl_recorder_get_recipe (recorder)->output);
    }

  for (guint i = 0; i < tl_host_list_get_length (self->hosts); i++)
    tl_connection_poll (tl_host_list_get (self->hosts, i));
}

static void
start_take (TlParams *answers, gpointer data)
{
  TlRecordButton *self = data;

  g_hash_table_unref (self->answers);
  self->answers = tl_params_copy (answers);
  g_hash_table_unref (self->used_context);
  self->used_context = g_hash_table_ref (self->context);
  self->recording = tl_recording_job_start (self->hosts, answers, on_recording_ended, self);
  self->timer = g_timeout_add (TICK_MILLISECONDS, show_progress, self);
  update (self);

  tl_notice_hide (self->offers);
  tl_notice_show (self->notice, GTK_MESSAGE_INFO, "");
  tl_notice_offer (self->notice, _ ("_Discard"), "win.discard-recording", NULL);
  show_progress (self);
}

/* Takes over @context. */
static void
show_dialog (TlRecordButton *self, TlParams *context, TlParams *initial)
{
  g_autoptr (TlNode) hosts = tl_copy_host_trees (self->hosts, NULL);
  const TlNode *host = tl_node_find (hosts, TL_NODE_HOST, tl_params_get (initial, "host"))
                           ?: hosts->children->pdata[0];

  if (!tl_params_has (initial, "preset") && tl_explain_missing_kernel (host) != NULL)
    tl_params_set (initial, "preset", "tracepoints");

  g_hash_table_unref (self->context);
  self->context = context;
  tl_params_set (context, "host", tl_node_get_name (host));
  tl_params_set (context, "several_hosts", hosts->children->len > 1 ? "true" : NULL);
  tl_form_ask (GTK_WIDGET (self), &(TlFormQuestion){ &tl_record_form, context, initial, hosts },
               start_take, self, NULL);
}

/* Takes over @changes, which override the last answers. */
static void
ask (TlRecordButton *self, TlParams *changes)
{
  g_autoptr (TlParams) initial = tl_params_copy (self->answers);

  /* Events that an offer filled in are not the user's choice for the next time. */
  if (tl_params_has (self->used_context, "events"))
    tl_params_set (initial, "events", NULL);
  if (tl_params_has (initial, "program"))
    tl_params_set (initial, "until", "program");
  tl_params_merge (initial, changes);

  show_dialog (self, changes, initial);
}

static void
on_record (GSimpleAction *action, GVariant *preset, gpointer data)
{
  ask (data, tl_params_new ("preset", preset ? g_variant_get_string (preset, NULL) : NULL, NULL));
}

static void
on_retry (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  TlRecordButton *self = data;
  g_autoptr (TlParams) initial = tl_params_copy (self->answers);

  show_dialog (self, tl_params_copy (self->used_context), initial);
}

static guint
get_last_mib (TlRecordButton *self)
{
  return tl_params_get_number (self->answers, "buffer_mib") ?: TL_DEFAULT_BUFFER_MIB;
}

/* Both are nullable. */
static TlParams *
describe_same_events (TlTraceset *traceset, GStrv omitted)
{
  g_auto (GStrv) events =
      traceset != NULL ? tl_list_recorded_events (traceset, (const char *const *) omitted) : NULL;
  g_autofree char *list = events != NULL ? g_strjoinv (",", events) : NULL;

  return tl_params_new ("events", list, NULL);
}

static gboolean
has_functions (TlParams *changes)
{
  return strstr (tl_params_get (changes, "events") ?: "", TL_FUNCTION_PROVIDER) != NULL;
}

static TlParams *
describe_repeat (TlTraceset *traceset, GStrv omitted)
{
  TlParams *changes = describe_same_events (traceset, omitted);
  g_autofree char *names = omitted != NULL ? g_strjoinv (", ", omitted) : g_strdup ("");
  g_autofree char *purpose =
      *names != '\0'
          ? g_strdup_printf (_ ("Records the events of the open trace, except %s."), names)
          : g_strdup (_ ("Records the events of the open trace, and no others."));

  tl_params_set (changes, "again", "true");
  tl_params_set (changes, "purpose", purpose);
  tl_params_set (changes, "until", has_functions (changes) ? "program" : NULL);
  return changes;
}

static void
on_record_again (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  ask (data, describe_repeat (TL_RECORD_BUTTON (data)->traceset, NULL));
}

static void
on_record_larger (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  TlRecordButton *self = data;
  g_autofree char *larger =
      g_strdup_printf ("%u", MIN (get_last_mib (self) * BUFFER_GROWTH, TL_MAX_BUFFER_MIB));
  TlParams *changes = describe_repeat (self->traceset, NULL);

  tl_params_set (changes, "buffer_mib", larger);
  tl_params_set (changes, "unfolded", "true");
  ask (self, changes);
}

/* A view that lacks some kernel events is best served by the whole preset. */
static void
on_record_events (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const char *lacking = g_variant_get_string (parameter, NULL);
  TlParams *changes = describe_same_events (TL_RECORD_BUTTON (data)->traceset, NULL);

  tl_params_append (changes, "events", lacking);
  tl_params_set (changes, "unfolded", "true");
  if (strchr (lacking, ':') == NULL)
    tl_params_set (changes, "preset", has_functions (changes) ? "all" : "kernel");
  else
    tl_params_set (changes, "preset", "functions");
  ask (data, changes);
}

static void
on_buffer_response (TlRecordButton *self, int response, TlBufferDialog *dialog)
{
  g_auto (GStrv) omitted = tl_buffer_dialog_list_omitted (dialog);
  g_autofree char *mib = g_strdup_printf ("%u", tl_buffer_dialog_get_mib (dialog));
  g_autoptr (TlTraceset) traceset = g_object_ref (tl_buffer_dialog_get_traceset (dialog));

  gtk_widget_destroy (GTK_WIDGET (dialog));
  if (response != GTK_RESPONSE_ACCEPT)
    return;

  TlParams *changes = describe_repeat (traceset, omitted);

  tl_params_set (changes, "buffer_mib", mib);
  tl_params_set (changes, "flight", "true");
  tl_params_set (changes, "unfolded", "true");
  ask (self, changes);
}

static void
on_buffer_use (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  TlRecordButton *self = data;
  TlBufferDialog *dialog = tl_buffer_dialog_new (GTK_WINDOW (gtk_widget_get_toplevel (data)),
                                                 self->traceset, get_last_mib (self));

  tl_connect_swapped (dialog, "response", on_buffer_response, self);
  gtk_widget_show (GTK_WIDGET (dialog));
}

static void
on_stop (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  tl_recorder_stop (tl_recording_job_get_recorder (TL_RECORD_BUTTON (data)->recording));
}

static void
on_discard (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  tl_recording_job_discard (TL_RECORD_BUTTON (data)->recording);
}

static void
tl_record_button_destroy (GtkWidget *widget)
{
  TlRecordButton *self = TL_RECORD_BUTTON (widget);

  g_clear_handle_id (&self->timer, g_source_remove);
  g_clear_pointer (&self->recording, tl_recording_job_free);
  g_clear_pointer (&self->answers, g_hash_table_unref);
  g_clear_pointer (&self->context, g_hash_table_unref);
  g_clear_pointer (&self->used_context, g_hash_table_unref);
  g_clear_object (&self->traceset);
  g_clear_object (&self->hosts);
  g_clear_object (&self->notice);
  g_clear_object (&self->offers);
  GTK_WIDGET_CLASS (tl_record_button_parent_class)->destroy (widget);
}

static void
tl_record_button_class_init (TlRecordButtonClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->destroy = tl_record_button_destroy;
  open_signal = g_signal_new ("open", TL_TYPE_RECORD_BUTTON, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                              G_TYPE_NONE, 1, G_TYPE_STRING);

  gtk_widget_class_set_template_from_resource (widget_class, TL_LAYOUT ("record-button"));
  gtk_widget_class_bind_template_child (widget_class, TlRecordButton, record);
  gtk_widget_class_bind_template_child (widget_class, TlRecordButton, stop);
  gtk_widget_class_bind_template_child (widget_class, TlRecordButton, presets);
}

static void
tl_record_button_init (TlRecordButton *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->answers = tl_params_new (NULL);
  self->context = tl_params_new (NULL);
  self->used_context = tl_params_new (NULL);

  for (const TlPreset *preset = tl_presets; preset->name != NULL; preset++)
    {
      g_autofree char *label = g_strconcat (_ (preset->title), "…", NULL);
      g_autofree char *action = g_strconcat ("win.record-preset::", preset->name, NULL);

      g_menu_append (self->presets, label, action);
    }
}

TlRecordButton *
tl_record_button_new (TlHostList *hosts, TlNotice *notice, TlNotice *offers, GActionMap *window)
{
  static const GActionEntry entries[] = {
    { "record", on_record },
    { "record-preset", on_record, "s" },
    { "record-events", on_record_events, "s" },
    { "record-again", on_record_again },
    { "record-larger", on_record_larger },
    { "record-retry", on_retry },
    { "buffer-use", on_buffer_use },
    { "stop-recording", on_stop },
    { "discard-recording", on_discard },
  };
  TlRecordButton *self = g_object_new (TL_TYPE_RECORD_BUTTON, NULL);

  self->hosts = g_object_ref (hosts);
  self->notice = g_object_ref_sink (notice);
  self->offers = g_object_ref_sink (offers);
  self->actions = window;
  g_action_map_add_action_entries (window, entries, G_N_ELEMENTS (entries), self);
  update (self);
  return self;
}

void
tl_record_button_set_host (TlRecordButton *self, const char *name)
{
  if (self->answers != NULL)
    tl_params_set (self->answers, "host", name);
}

void
tl_record_button_set_traceset (TlRecordButton *self, TlTraceset *traceset, guint64 n_lost)
{
  gboolean is_from_lttng = FALSE;

  for (guint i = 0; traceset != NULL && i < tl_traceset_get_n_traces (traceset); i++)
    is_from_lttng |= tl_trace_is_from_lttng (tl_traceset_get_trace (traceset, i));

  g_clear_object (&self->traceset);
  self->traceset = is_from_lttng ? g_object_ref (traceset) : NULL;
  update (self);
  tl_notice_hide (self->offers);

  if (n_lost == 0 || !is_from_lttng)
    return;

  g_autofree char *count = tl_count_format (n_lost);
  g_autofree char *text = g_strdup_printf (
      ngettext ("%s event was lost, because the tracer’s buffers were full.",
                "%s events were lost, because the tracer’s buffers were full.", n_lost),
      count);

  tl_notice_show (self->offers, GTK_MESSAGE_INFO, text);
  tl_notice_offer (self->offers, _ ("Record Again with _Larger Buffers…"), "win.record-larger",
                   NULL);
}
