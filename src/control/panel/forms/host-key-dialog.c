#include "control/panel/forms/host-key-dialog.h"

#include "control/panel/jobs/worker.h"
#include "control/transport/host-key.h"
#include "widgets/layout.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

struct _TlHostKeyDialog
{
  GtkDialog parent_instance;
  TlConnection *connection;
  GtkWidget *body, *footer, *spinner, *cancel, *accept;
  GtkLabel *introduction, *fingerprint, *command, *status;
  TlWorker *worker;

  /* The worker's, while there is one. */
  TlParams *host, *key;
  GError *error;
};

G_DEFINE_FINAL_TYPE (TlHostKeyDialog, tl_host_key_dialog, GTK_TYPE_DIALOG)

static void
start_work (TlHostKeyDialog *self, const char *activity, TlWorkFunc work, TlWorkDoneFunc done)
{
  gtk_label_set_text (self->status, activity);
  gtk_widget_show (self->footer);
  gtk_widget_set_sensitive (self->accept, FALSE);
  self->worker = tl_worker_start (work, done, self);
}

/* Returns: whether the work has succeeded. */
static gboolean
end_work (TlHostKeyDialog *self)
{
  g_clear_pointer (&self->worker, tl_worker_free);
  gtk_widget_set_visible (self->footer, self->error != NULL);
  if (self->error == NULL)
    return TRUE;

  gtk_label_set_text (self->status, self->error->message);
  tl_widget_add_class (self->footer, "failure");
  gtk_widget_hide (self->spinner);
  gtk_widget_hide (self->accept);
  return FALSE;
}

static void
fetch_key (gpointer data, GCancellable *cancellable)
{
  TlHostKeyDialog *self = data;

  self->key = tl_host_key_fetch (self->host, cancellable, &self->error);
}

static void
on_key_fetched (gpointer data)
{
  TlHostKeyDialog *self = data;

  if (!end_work (self))
    return;

  const char *type = tl_params_get (self->key, "type");
  const char *fingerprint = tl_params_get (self->key, "fingerprint");
  g_autofree char *lower_type = g_ascii_strdown (type, -1);
  g_autofree char *command =
      g_strdup_printf ("ssh-keygen %s-lf /etc/ssh/ssh_host_%s_key.pub",
                       g_str_has_prefix (fingerprint, "MD5:") ? "-E md5 " : "", lower_type);
  g_autofree char *introduction =
      g_strdup_printf (_ ("ssh does not know %s yet. Its %s key has this fingerprint:"),
                       tl_params_get (self->key, "owner"), type);

  gtk_label_set_text (self->introduction, introduction);
  gtk_label_set_text (self->fingerprint, fingerprint);
  gtk_label_set_text (self->command, command);
  gtk_widget_show (self->body);
  gtk_widget_set_sensitive (self->accept, TRUE);
}

static void
accept_key (gpointer data, GCancellable *cancellable)
{
  TlHostKeyDialog *self = data;

  tl_host_key_accept (self->host, tl_params_get (self->key, "fingerprint"), cancellable,
                      &self->error);
}

static void
on_key_accepted (gpointer data)
{
  TlHostKeyDialog *self = data;

  if (!end_work (self))
    return;

  tl_connection_submit (self->connection, tl_host_job_new (_ ("Connecting…"), NULL));
  gtk_widget_destroy (GTK_WIDGET (self));
}

static void
tl_host_key_dialog_response (GtkDialog *dialog, int response)
{
  if (response == GTK_RESPONSE_ACCEPT)
    start_work (TL_HOST_KEY_DIALOG (dialog), _ ("Accepting the key…"), accept_key, on_key_accepted);
  else
    gtk_widget_destroy (GTK_WIDGET (dialog));
}

static void
tl_host_key_dialog_destroy (GtkWidget *widget)
{
  TlHostKeyDialog *self = TL_HOST_KEY_DIALOG (widget);

  g_clear_pointer (&self->worker, tl_worker_free);
  g_clear_pointer (&self->host, g_hash_table_unref);
  g_clear_pointer (&self->key, g_hash_table_unref);
  g_clear_error (&self->error);
  g_clear_object (&self->connection);
  GTK_WIDGET_CLASS (tl_host_key_dialog_parent_class)->destroy (widget);
}

static void
tl_host_key_dialog_class_init (TlHostKeyDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->destroy = tl_host_key_dialog_destroy;
  GTK_DIALOG_CLASS (klass)->response = tl_host_key_dialog_response;

  gtk_widget_class_set_template_from_resource (widget_class, TL_LAYOUT ("host-key-dialog"));
  gtk_widget_class_bind_template_child (widget_class, TlHostKeyDialog, body);
  gtk_widget_class_bind_template_child (widget_class, TlHostKeyDialog, footer);
  gtk_widget_class_bind_template_child (widget_class, TlHostKeyDialog, spinner);
  gtk_widget_class_bind_template_child (widget_class, TlHostKeyDialog, cancel);
  gtk_widget_class_bind_template_child (widget_class, TlHostKeyDialog, accept);
  gtk_widget_class_bind_template_child (widget_class, TlHostKeyDialog, introduction);
  gtk_widget_class_bind_template_child (widget_class, TlHostKeyDialog, fingerprint);
  gtk_widget_class_bind_template_child (widget_class, TlHostKeyDialog, command);
  gtk_widget_class_bind_template_child (widget_class, TlHostKeyDialog, status);
}

static void
tl_host_key_dialog_init (TlHostKeyDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
tl_ask_about_host_key (GtkWidget *parent, TlConnection *connection)
{
  TlHostKeyDialog *self =
      g_object_new (TL_TYPE_HOST_KEY_DIALOG, "transient-for", gtk_widget_get_toplevel (parent),
                    "use-header-bar", TRUE, NULL);

  self->connection = g_object_ref (connection);
  self->host = tl_params_copy (tl_connection_get_host (connection));
  gtk_header_bar_set_subtitle (GTK_HEADER_BAR (gtk_dialog_get_header_bar (GTK_DIALOG (self))),
                               tl_connection_get_name (connection));
  start_work (self, _ ("Asking the host for its key…"), fetch_key, on_key_fetched);
  gtk_widget_grab_focus (self->cancel);
  gtk_widget_show (GTK_WIDGET (self));
}
