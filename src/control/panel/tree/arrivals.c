#include "control/panel/tree/arrivals.h"

#include "control/panel/tree/wording.h"

#include <glib/gi18n.h>

struct _TlArrivals
{
  TlNotice *notice;
  TlHostTree *tree;
  GHashTable *known; /* Keys of sessions and snapshots. It outlasts a lost connection. */
};

TlArrivals *
tl_arrivals_new (TlNotice *notice, TlHostTree *tree)
{
  TlArrivals self = { notice, tree, g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) };

  return g_memdup2 (&self, sizeof self);
}

void
tl_arrivals_free (TlArrivals *self)
{
  g_hash_table_unref (self->known);
  g_free (self);
}

/* Returns: whether it is new. */
static gboolean
learn (TlArrivals *self, TlConnection *connection, const char *kind, const char *path)
{
  return g_hash_table_add (self->known,
                           g_strjoin ("\n", tl_connection_get_name (connection), kind, path, NULL));
}

static void
announce (TlArrivals *self, TlConnection *connection, const TlNode *latest, guint count)
{
  const char *host = tl_connection_get_name (connection);
  g_auto (TlLook) session = tl_look_of (latest->parent);
  g_auto (TlLook) snapshot = tl_look_of (latest);
  g_autofree char *text =
      count == 1 ? g_strdup_printf (_ ("A snapshot of “%s” has arrived on %s: %s."), session.title,
                                    host, snapshot.title)
                 : g_strdup_printf (_ ("%u snapshots have arrived on %s. The last is %s of “%s”."),
                                    count, host, snapshot.title, session.title);

  tl_notice_show (self->notice, GTK_MESSAGE_INFO, text);
  tl_notice_offer (self->notice, _ ("_Open Snapshot"), "control.open-trace",
                   g_variant_new ("(s^ay)", host, tl_node_get (latest, "trace")));
  tl_host_tree_reveal (self->tree, latest, FALSE);
}

void
tl_arrivals_update (TlArrivals *self, TlConnection *connection, const TlHostJob *job)
{
  const TlNode *sessions =
      tl_node_find (tl_connection_get_tree (connection), TL_NODE_SESSIONS, NULL);
  const TlNode *latest = NULL;
  guint count = 0;

  for (guint i = 0; i < job->requests->len; i++)
    learn (self, connection, "snapshot", tl_params_get (job->requests->pdata[i], "trace"));

  for (guint i = 0; sessions != NULL && i < sessions->children->len; i++)
    {
      const TlNode *session = sessions->children->pdata[i];

      if (!tl_params_match (session->params, "mode=snapshot&snapshot_path!="))
        continue;

      /* What a session has when it is first seen is old. The notice of a command is not replaced:
       * the next look at the host will find the same snapshots. */
      gboolean is_first = learn (self, connection, tl_node_get_name (session),
                                 tl_node_get (session, "snapshot_path"));

      for (guint j = 0; j < session->children->len && (is_first || job->requests->len == 0); j++)
        {
          const TlNode *child = session->children->pdata[j];

          if (child->kind == TL_NODE_RECORDING &&
              learn (self, connection, "snapshot", tl_node_get (child, "trace")) && !is_first)
            {
              latest = child;
              count++;
            }
        }
    }

  if (latest != NULL)
    announce (self, connection, latest, count);
}
