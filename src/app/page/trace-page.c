#include "app/page/trace-page.h"

#include "app/page/join-dialog.h"
#include "app/page/trace-facts.h"
#include "app/storage/recent.h"
#include "core/base/errors.h"
#include "core/base/time-unit.h"
#include "state/kernel/stray-exits.h"
#include "views/base/empty-page.h"
#include "views/details/trace-summary.h"
#include "views/plugins/plugin-runner.h"
#include "widgets/layout.h"
#include "widgets/notice.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

struct _TlTracePage
{
  GtkBox parent_instance;

  TlApplication *application;
  GSettings *settings;
  GSimpleActionGroup *actions;
  TlSource *source;

  GCancellable *opening; /* NULL unless it opens. */
  TlDocument *document;
  TlNotes *notes; /* They outlast their document until the next one has its own. */
  guint n_warnings_shown;

  GtkWidget *caption;
  TlNotice *warning_bar;
  TlNotice *error_bar;
  GtkWidget *content;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (TlTracePage, tl_trace_page, GTK_TYPE_BOX)

static void
stop_and_wait (TlTracePage *self, TlDocument *document)
{
  if (!tl_document_is_loading (document))
    return;

  tl_application_begin_work (self->application);
  tl_connect_swapped (document, "loaded", tl_application_end_work, self->application);
  tl_document_stop_loading (document);
}

static void
close_document (TlTracePage *self)
{
  g_cancellable_cancel (self->opening);
  g_clear_object (&self->opening);

  g_autoptr (TlDocument) document = g_steal_pointer (&self->document);

  if (document == NULL)
    return;

  if (self->notes != NULL)
    tl_notes_save (self->notes);
  g_signal_handlers_disconnect_by_data (document, self);
  stop_and_wait (self, document);
  tl_time_unit_release ();
}

static void
tl_trace_page_destroy (GtkWidget *widget)
{
  TlTracePage *self = TL_TRACE_PAGE (widget);

  close_document (self);
  g_clear_object (&self->notes);
  GTK_WIDGET_CLASS (tl_trace_page_parent_class)->destroy (widget);
}

static void
tl_trace_page_finalize (GObject *object)
{
  TlTracePage *self = TL_TRACE_PAGE (object);

  g_object_unref (self->application);
  tl_source_unref (self->source);
  G_OBJECT_CLASS (tl_trace_page_parent_class)->finalize (object);
}

static void
tl_trace_page_grab_focus (GtkWidget *widget)
{
  TlWorkspace *workspace = tl_trace_page_get_workspace (TL_TRACE_PAGE (widget));

  if (workspace != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (workspace));
}

static void
tl_trace_page_class_init (TlTracePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tl_trace_page_finalize;
  widget_class->destroy = tl_trace_page_destroy;
  widget_class->grab_focus = tl_trace_page_grab_focus;

  g_type_ensure (TL_TYPE_NOTICE);
  gtk_widget_class_set_template_from_resource (widget_class, TL_LAYOUT ("trace-page"));
  gtk_widget_class_bind_template_child (widget_class, TlTracePage, caption);
  gtk_widget_class_bind_template_child (widget_class, TlTracePage, error_bar);
  gtk_widget_class_bind_template_child (widget_class, TlTracePage, warning_bar);

  changed_signal = g_signal_new ("changed", TL_TYPE_TRACE_PAGE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
update_actions (TlTracePage *self)
{
  gboolean is_loading = self->document != NULL && tl_document_is_loading (self->document);

  tl_action_set_enabled (self->actions, "stop", self->opening != NULL || is_loading);
  tl_action_set_enabled (self->actions, "summary", self->document != NULL);
}

static void
update_caption (TlTracePage *self)
{
  g_autofree char *title = tl_source_dup_title (self->source);
  g_autofree char *subtitle = tl_trace_page_dup_subtitle (self);
  g_autofree char *caption = g_strdup_printf ("%s — %s", title, subtitle);

  gtk_label_set_text (GTK_LABEL (self->caption), caption);
}

static void
set_content (TlTracePage *self, GtkWidget *content)
{
  if (self->content != NULL)
    tl_widget_withdraw (self->content);
  g_clear_pointer (&self->content, gtk_widget_destroy);
  self->content = content;
  gtk_box_pack_start (GTK_BOX (self), content, TRUE, TRUE, 0);
  update_actions (self);
  update_caption (self);
  g_signal_emit (self, changed_signal, 0);
}

static GtkWidget *
create_opening_page (const char *title)
{
  g_autofree char *text = g_strdup_printf (_ ("Opening %s…"), title);
  GtkLabel *label;
  GtkWidget *box = tl_layout_load (TL_LAYOUT ("opening"), "label", &label, NULL);

  gtk_label_set_text (label, text);
  return box;
}

static void
show_failure (TlTracePage *self, const GError *error)
{
  GtkWidget *page = tl_empty_page_new (NULL, NULL);
  g_autofree char *name = tl_source_dup_title (self->source);
  g_autofree char *title = g_strdup_printf (_ ("Cannot open %s"), name);

  tl_empty_page_set (TL_EMPTY_PAGE (page), title,
                     _ ("Tracelight opens LTTng and other CTF traces, ftrace and uftrace data, "
                        "Chrome JSON, and archives of them. Choose the trace itself, or any folder "
                        "above it."),
                     NULL);
  tl_notice_show (self->error_bar, GTK_MESSAGE_ERROR, error->message);
  tl_notice_offer (self->error_bar, _ ("Try Again"), "trace.reload", NULL);
  set_content (self, page);
}

/* An index that does not fit, or an exit without an entry, often follows from other damage. */
static int
rank_warning (const TlWarning *warning)
{
  if (g_str_has_suffix (warning->file, ".idx") || tl_warning_is_of_stray_exit (warning))
    return 0;
  return warning->offset == TL_OFFSET_NONE ? 1 : 2;
}

static const TlWarning *
pick_warning (GPtrArray *warnings)
{
  const TlWarning *best = warnings->pdata[0];

  for (guint i = 1; i < warnings->len; i++)
    if (rank_warning (warnings->pdata[i]) > rank_warning (best))
      best = warnings->pdata[i];
  return best;
}

static void
show_new_warnings (TlTracePage *self)
{
  TlTraceset *traceset = tl_model_get_traceset (tl_document_get_model (self->document));
  g_autoptr (GPtrArray) warnings = tl_traceset_list_warnings (traceset);

  if (warnings->len == self->n_warnings_shown)
    return;

  guint n_more = warnings->len - 1;
  g_autofree char *first = tl_warning_to_string (pick_warning (warnings));
  g_autofree char *text = g_strdup_printf (
      ngettext ("%s (and %u more warning)", "%s (and %u more warnings)", n_more), first, n_more);

  self->n_warnings_shown = warnings->len;
  tl_notice_show (self->warning_bar, GTK_MESSAGE_WARNING, n_more > 0 ? text : first);
  if (n_more > 0)
    tl_notice_offer (self->warning_bar, _ ("Show All"), "trace.summary", NULL);
}

static gboolean
show_warnings_later (gpointer data)
{
  TlTracePage *self = data;

  if (self->document != NULL)
    show_new_warnings (self);
  return G_SOURCE_REMOVE;
}

/* It runs on any thread, and also after loading, since a file can shrink at any time. */
static void
on_warned (GWeakRef *page)
{
  TlTracePage *self = g_weak_ref_get (page);

  if (self != NULL)
    g_idle_add_full (G_PRIORITY_DEFAULT_IDLE, show_warnings_later, self, g_object_unref);
}

static void
free_weak_ref (gpointer page, GClosure *closure)
{
  g_weak_ref_clear (page);
  g_free (page);
}

static void
watch_warnings (TlTracePage *self, TlTraceset *traceset)
{
  GWeakRef *page = g_new (GWeakRef, 1);

  g_weak_ref_init (page, self);
  g_signal_connect_data (traceset, "warned", G_CALLBACK (on_warned), page, free_weak_ref,
                         G_CONNECT_SWAPPED);
  self->n_warnings_shown = 0;
  show_new_warnings (self);
}

static void
on_loaded (TlTracePage *self)
{
  update_actions (self);
  show_new_warnings (self);

  TlModel *model = tl_document_get_model (self->document);
  gboolean is_live = tl_traceset_is_live (tl_model_get_traceset (model));

  if (tl_model_is_loaded (model))
    return;

  tl_notice_show (self->error_bar, GTK_MESSAGE_INFO,
                  is_live ? _ ("Disconnected. The session itself goes on.")
                          : _ ("Reading was stopped, so only the start of the trace is shown."));
  tl_notice_offer (self->error_bar, is_live ? _ ("Attach Afresh") : _ ("Reload"), "trace.reload",
                   NULL);
}

static void
on_message (TlTracePage *self, const char *text, GtkMessageType type)
{
  if (type != GTK_MESSAGE_INFO)
    tl_notice_show (self->error_bar, type, text);
}

static void
apply_time_style (TlTracePage *self)
{
  if (self->document != NULL)
    tl_axis_set_time_style (tl_document_get_axis (self->document),
                            g_settings_get_enum (self->settings, "time-style"));
}

static void
attach_notes (TlTracePage *self, const TlOpened *opened)
{
  g_autoptr (TlNotes) earlier = g_steal_pointer (&self->notes);

  if (opened->notes == NULL)
    {
      tl_notice_show (self->error_bar, GTK_MESSAGE_WARNING, opened->notes_error->message);
      return;
    }

  self->notes = g_object_ref (opened->notes);
  if (earlier != NULL)
    tl_notes_inherit (self->notes, earlier);
  tl_notes_attach (self->notes, self->document);
}

static void
show_document (TlTracePage *self, const TlOpened *opened)
{
  g_autofree char *title = tl_source_dup_title (self->source);

  self->document = tl_document_new (title, opened->model);
  tl_connect_swapped (self->document, "loaded", on_loaded, self);
  tl_connect_swapped (self->document, "message", on_message, self);
  tl_connect_swapped (self->document, "grown", update_caption, self);
  apply_time_style (self);
  tl_document_load (self->document);
  tl_plugin_runner_get (self->document);
  attach_notes (self, opened);

  watch_warnings (self, tl_model_get_traceset (opened->model));
  set_content (self, tl_workspace_new (self->document, self->settings));

  if (!tl_source_is_remote (self->source))
    tl_recent_add (self->settings, self->source);
}

/* close_document() releases the hold. */
static gboolean
hold_time_unit (const TlOpened *opened, GError **error)
{
  gboolean counts_ticks = tl_traceset_counts_ticks (tl_model_get_traceset (opened->model));

  if (tl_time_unit_hold (counts_ticks))
    return TRUE;

  g_set_error_literal (error, TL_ERROR, TL_ERROR_USAGE,
                       counts_ticks
                           ? _ ("This trace counts ticks of an unknown length, and the open ones "
                                "have times. Close them, or open it in a second Tracelight.")
                           : _ ("This trace has times, and the open ones count ticks of an unknown "
                                "length. Close them, or open it in a second Tracelight."));
  return FALSE;
}

static void
on_opened (GObject *object, GAsyncResult *result, gpointer data)
{
  g_autoptr (TlTracePage) self = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (TlOpened) opened = tl_opener_open_finish (result, &error);

  tl_application_end_work (self->application);
  if (g_task_get_cancellable (G_TASK (result)) != self->opening)
    return;

  g_clear_object (&self->opening);
  if (opened != NULL && hold_time_unit (opened, &error))
    show_document (self, opened);
  else
    show_failure (self, error);
}

void
tl_trace_page_open (TlTracePage *self, TlSource *source)
{
  g_autoptr (TlSource) earlier = g_steal_pointer (&self->source);
  g_autofree char *title = tl_source_dup_title (source);

  self->source = tl_source_ref (source);
  close_document (self);

  self->opening = g_cancellable_new ();
  tl_application_begin_work (self->application);
  tl_opener_open_async (source, tl_application_get_opener_options (self->application),
                        self->opening, on_opened, g_object_ref (self));

  tl_notice_hide (self->warning_bar);
  tl_notice_hide (self->error_bar);
  set_content (self, create_opening_page (title));
}

static void
reload (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  tl_trace_page_open (self, tl_trace_page_get_source (self));
}

static void
close_page (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_widget_destroy (self);
}

static void
stop (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  TlTracePage *self = data;

  if (self->document != NULL)
    tl_document_stop_loading (self->document);
  else
    gtk_widget_destroy (GTK_WIDGET (self));
}

static void
join (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_widget_show (tl_join_dialog_new (self));
}

static void
show_summary (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  TlTracePage *self = data;

  tl_document_set_details (self->document, tl_trace_summary_new (self->document));
  tl_workspace_show_view (tl_trace_page_get_workspace (self), "details");
}

static void
tl_trace_page_init (TlTracePage *self)
{
  static const GActionEntry entries[] = {
    { "reload", reload },        { "stop", stop }, { "close", close_page }, { "join", join },
    { "summary", show_summary },
  };

  self->actions =
      tl_widget_add_actions (GTK_WIDGET (self), "trace", entries, G_N_ELEMENTS (entries), self);
  gtk_widget_init_template (GTK_WIDGET (self));
}

TlTracePage *
tl_trace_page_new (TlApplication *application, TlSource *source)
{
  TlTracePage *self = g_object_new (TL_TYPE_TRACE_PAGE, NULL);

  self->application = g_object_ref (application);
  self->settings = tl_application_get_settings (application);
  tl_connect_swapped (self->settings, "changed::time-style", apply_time_style, self);
  tl_trace_page_open (self, source);
  return self;
}

TlSource *
tl_trace_page_get_source (TlTracePage *self)
{
  return self->source;
}

char *
tl_trace_page_dup_subtitle (TlTracePage *self)
{
  char *facts = self->document ? tl_trace_facts_format (self->document) : NULL;

  return facts ? facts : tl_source_dup_location (self->source);
}

gboolean
tl_trace_page_is_opening (TlTracePage *self)
{
  return self->opening != NULL;
}

TlDocument *
tl_trace_page_get_document (TlTracePage *self)
{
  return self->document;
}

TlWorkspace *
tl_trace_page_get_workspace (TlTracePage *self)
{
  return self->document != NULL && TL_IS_WORKSPACE (self->content) ? TL_WORKSPACE (self->content)
                                                                   : NULL;
}

void
tl_trace_page_set_caption (TlTracePage *self, gboolean is_shown, gboolean is_current)
{
  gtk_widget_set_visible (self->caption, is_shown);
  if (is_current)
    gtk_widget_set_state_flags (self->caption, GTK_STATE_FLAG_CHECKED, FALSE);
  else
    gtk_widget_unset_state_flags (self->caption, GTK_STATE_FLAG_CHECKED);
}
