#include "control/recording/flight-trigger.h"

#include "control/lttng/recordings.h"
#include "control/lttng/triggers.h"

#include <glib/gi18n.h>
#include <string.h>

/* Looking shows up in a kernel trace, so it is rare. */
#define LOOK_INTERVAL (3 * G_TIME_SPAN_SECOND)

/* The daemon acts some time after an event, and forgets what is due when the trigger is removed. */
#define LAST_LOOK_INTERVAL (200 * G_TIME_SPAN_MILLISECOND)
#define MAX_LAST_LOOKS 10

struct _TlFlightTrigger
{
  TlClient *client;
  TlParams *request;
  TlNewsFunc func;
  gpointer data;
  GThread *thread;
  GAsyncQueue *end; /* Anything in it ends the thread. */
  GHashTable *reported;
};

/* Returns: whether there were any. */
static gboolean
report_new_snapshots (TlFlightTrigger *self)
{
  g_auto (GStrv) paths =
      tl_recordings_find (self->client, tl_params_get (self->request, "snapshot_path"), NULL, NULL);
  guint n_before = g_hash_table_size (self->reported);

  for (char **path = paths; path != NULL && *path != NULL; path++)
    if (g_hash_table_add (self->reported, g_strdup (*path)))
      {
        g_autofree char *name = g_path_get_basename (*path);
        g_autofree char *text = g_strdup_printf (_ ("The trigger has recorded %s"), name);

        self->func (text, self->data);
      }

  return g_hash_table_size (self->reported) > n_before;
}

static gpointer
watch (gpointer data)
{
  TlFlightTrigger *self = data;

  while (g_async_queue_timeout_pop (self->end, LOOK_INTERVAL) == NULL)
    report_new_snapshots (self);

  return NULL;
}

/* Another program's events are not in the recording, so they must not cause snapshots. */
static void
limit_to_program (TlClient *client, TlParams *request)
{
  const char *program = tl_params_get (tl_client_get_facts (client), "program_filter");

  if (program == NULL || strchr (tl_params_get (request, "events") ?: "", ':') == NULL)
    return;

  const char *own = tl_params_get (request, "filter");
  g_autofree char *filter =
      own != NULL ? g_strdup_printf ("%s && (%s)", program, own) : g_strdup (program);

  tl_params_set (request, "filter", filter);
}

TlFlightTrigger *
tl_flight_trigger_start (TlClient *client, const TlRecipe *recipe, TlParams *session,
                         TlNewsFunc func, gpointer data, GCancellable *cancellable, GError **error)
{
  g_autoptr (TlParams) request = tl_params_copy (recipe->trigger);

  tl_params_set (request, "session", tl_params_get (session, "session"));
  tl_params_set (request, "snapshot_path", tl_params_get (session, "folder"));
  tl_params_set (request, "label", "trigger");
  limit_to_program (client, request);
  if (!tl_add_trigger (client, request, cancellable, error))
    return NULL;

  /* The recording's own program needs no launcher: there is a snapshot however it ends. */
  if (tl_params_has (request, "advice") && recipe->program == NULL)
    func (tl_params_get (request, "advice"), data);

  TlFlightTrigger *self = g_new (TlFlightTrigger, 1);

  *self = (TlFlightTrigger){
    .client = g_object_ref (client),
    .request = g_steal_pointer (&request),
    .func = func,
    .data = data,
    .end = g_async_queue_new (),
    .reported = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
  };
  self->thread = g_thread_new ("flight-trigger", watch, self);
  return self;
}

void
tl_flight_trigger_free (TlFlightTrigger *self)
{
  g_async_queue_push (self->end, self);
  g_thread_join (self->thread);

  for (guint i = 0; i < MAX_LAST_LOOKS; i++)
    {
      g_usleep (LAST_LOOK_INTERVAL);
      if (!report_new_snapshots (self))
        break;
    }

  tl_remove_triggers_of (self->client, tl_params_get (self->request, "session"));
  g_hash_table_unref (self->reported);
  g_async_queue_unref (self->end);
  g_hash_table_unref (self->request);
  g_object_unref (self->client);
  g_free (self);
}
