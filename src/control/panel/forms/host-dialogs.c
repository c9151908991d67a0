#include "control/panel/forms/host-dialogs.h"

#include "control/panel/forms/forms.h"
#include "control/panel/forms/host-key-dialog.h"
#include "control/transport/errors.h"
#include "control/transport/hosts.h"
#include "control/transport/paths.h"

#include <glib/gi18n.h>

typedef struct
{
  TlHostList *hosts;
  TlConnection *connection; /* The dialog is modal, so nothing else can remove it. */
  TlFormDialog *dialog;
  guint order; /* Of the job that it waits for, or 0. */
} Subject;

TlNode *
tl_copy_host_trees (TlHostList *hosts, TlConnection *except)
{
  TlNode *root = tl_node_new (NULL, TL_NODE_HOST, NULL);

  for (guint i = 0; i < tl_host_list_get_length (hosts); i++)
    if (tl_host_list_get (hosts, i) != except)
      tl_node_copy (tl_connection_get_tree (tl_host_list_get (hosts, i)), root);

  return root;
}

static void
free_subject (gpointer data)
{
  Subject *subject = data;

  if (subject->order != 0)
    {
      g_signal_handlers_disconnect_by_data (subject->connection, subject);
      tl_connection_cancel (subject->connection);
    }

  g_object_unref (subject->hosts);
  g_free (subject);
}

static void
ask (GtkWidget *parent, const TlForm *form, TlHostList *hosts, TlConnection *connection,
     TlAnswersFunc accepted)
{
  TlParams *host = connection != NULL ? tl_connection_get_host (connection) : NULL;
  g_autoptr (TlNode) others = tl_copy_host_trees (hosts, connection);
  g_autoptr (TlParams) context = tl_params_new (NULL);
  Subject *subject = g_new (Subject, 1);

  if (host != NULL)
    {
      tl_params_set (context, "all_hosts", tl_params_get (host, "host"));
      tl_params_set (context, "local", tl_host_is_remote (host) ? NULL : "true");
    }

  *subject = (Subject){ g_object_ref (hosts), connection };
  subject->dialog = tl_form_ask (parent, &(TlFormQuestion){ form, context, host, others }, accepted,
                                 subject, free_subject);
}

/* Only a failure to log in can be the fault of the answers. The tree shows any other. */
static void
on_job_finished (Subject *subject, const TlHostJob *job)
{
  g_autofree char *failure = NULL;

  if (job->order != subject->order)
    return;

  if (g_error_matches (job->error, TL_CONTROL_ERROR, TL_CONTROL_ERROR_UNREACHABLE))
    failure = g_strdup_printf (_ ("The host is saved. %s"), job->error->message);

  if (g_error_matches (job->error, TL_CONTROL_ERROR, TL_CONTROL_ERROR_UNKNOWN_KEY))
    tl_ask_about_host_key (GTK_WIDGET (gtk_window_get_transient_for (GTK_WINDOW (subject->dialog))),
                           subject->connection);

  subject->order = 0;
  g_signal_handlers_disconnect_by_data (subject->connection, subject);
  tl_form_dialog_finish (subject->dialog, failure);
}

static void
save_host (TlParams *answers, gpointer data)
{
  Subject *subject = data;
  TlConnection *connection = subject->connection;

  if (!tl_params_has (answers, "host"))
    tl_params_set (answers, "host",
                   tl_params_get (answers, "address") ?: tl_connection_get_name (connection));

  if (tl_params_has (answers, "ssh_config"))
    {
      g_autofree char *path =
          tl_path_resolve (tl_params_get (answers, "ssh_config"), g_get_home_dir ());

      tl_params_set (answers, "ssh_config", path);
    }

  if (connection == NULL)
    connection = tl_host_list_add (subject->hosts, answers);
  else
    {
      tl_connection_set_host (connection, answers);
      tl_host_list_save (subject->hosts);
    }

  /* The dialog shows how it goes, so the panel need not. */
  TlHostJob *job = tl_host_job_new (NULL, NULL);

  subject->connection = connection;
  subject->order = job->order;
  g_signal_connect_swapped (connection, "job-finished", G_CALLBACK (on_job_finished), subject);
  tl_form_dialog_wait (subject->dialog, _ ("Connecting…"));
  tl_connection_submit (connection, job);
}

void
tl_ask_for_host (GtkWidget *parent, TlHostList *hosts, TlConnection *connection)
{
  ask (parent, connection != NULL ? &tl_edit_host_form : &tl_add_host_form, hosts, connection,
       save_host);
}

static void
remove_host (TlParams *answers, gpointer data)
{
  Subject *subject = data;

  tl_host_list_remove (subject->hosts, subject->connection);
}

void
tl_ask_to_remove_host (GtkWidget *parent, TlHostList *hosts, TlConnection *connection)
{
  ask (parent, &tl_remove_host_form, hosts, connection, remove_host);
}
