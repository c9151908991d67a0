#include "control/lttng/operations.h"

#include "control/lttng/daemon.h"
#include "control/lttng/node.h"
#include "control/lttng/recordings.h"
#include "control/lttng/state-channel.h"
#include "control/lttng/triggers.h"
#include "control/transport/errors.h"

#include <glib/gi18n.h>
#include <string.h>

#define DEFAULT_LIVE_TIMER "500000"
#define FIRST_WITH_CTF2 TL_LTTNG_VERSION (2, 15, 0)

#define ON_DOMAIN " --{domain} --session={session}"
#define ON_CHANNEL ON_DOMAIN " --channel=[channel]"

#define ROTATION_PATIENCE (10 * G_TIME_SPAN_SECOND)
#define ROTATION_POLL (20 * G_TIME_SPAN_MILLISECOND)

/* LTTng refuses several commands while a rotation is under way, such as one of Watch's or of a
 * schedule. This waits for its end. */
static gboolean
tell_between_rotations (TlClient *client, TlRunFlags flags, const char *pattern, TlParams *params,
                        GCancellable *cancellable, GError **error)
{
  gint64 deadline = g_get_monotonic_time () + ROTATION_PATIENCE;

  for (;;)
    {
      g_autoptr (GError) failure = NULL;

      if (tl_client_tell (client, flags, pattern, params, cancellable, &failure))
        return TRUE;
      if (strstr (failure->message, "Rotation already pending") == NULL ||
          g_get_monotonic_time () > deadline)
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }
      g_usleep (ROTATION_POLL);
    }
}

#define DEFINE_OPERATION(name, flags, pattern)                                                     \
  gboolean name (TlClient *client, TlParams *params, GCancellable *cancellable, GError **error)    \
  {                                                                                                \
    return tell_between_rotations (client, flags, pattern, params, cancellable, error);            \
  }

/* clang-format off */
DEFINE_OPERATION (tl_start_session, TL_RUN_SLOW, "start -- {session}")
DEFINE_OPERATION (tl_stop_session, TL_RUN_SLOW, "stop -- {session}")
DEFINE_OPERATION (tl_rotate_session, TL_RUN_SLOW, "rotate -- {session}")
DEFINE_OPERATION (tl_clear_session, TL_RUN_SLOW, "clear -- {session}")
DEFINE_OPERATION (tl_regenerate_statedump, TL_RUN_SLOW, "regenerate statedump --session={session}")
DEFINE_OPERATION (tl_enable_channel, TL_RUN_DEFAULT, "enable-channel" ON_DOMAIN " -- {channel}")
DEFINE_OPERATION (tl_disable_channel, TL_RUN_DEFAULT, "disable-channel" ON_DOMAIN " -- {channel}")
DEFINE_OPERATION (tl_add_contexts, TL_RUN_DEFAULT, "add-context" ON_CHANNEL " --type=<contexts>")
DEFINE_OPERATION (tl_add_channel, TL_RUN_SLOW,
                  "enable-channel" ON_DOMAIN " --subbuf-size=[subbuffer_size]"
                  " --num-subbuf=[subbuffer_count] --[when_full] --buffers-[buffers]"
                  " --switch-timer=[switch_timer] --read-timer=[read_timer]"
                  " --monitor-timer=[monitor_timer] --blocking-timeout=[blocking_timeout]"
                  " --tracefile-size=[tracefile_size] --tracefile-count=[tracefile_count]"
                  " --output=[output] -- {channel}")
/* clang-format on */

gboolean
tl_check_name (const char *name, GError **error)
{
  if (name == NULL ||
      (g_utf8_validate (name, -1, NULL) && !g_regex_match_simple ("[[:cntrl:]/]", name, 0, 0)))
    return TRUE;

  return tl_control_fail (error, TL_CONTROL_ERROR_INVALID,
                          _ ("A name cannot contain slashes or control characters."));
}

gboolean
tl_start_daemon (TlClient *client, TlParams *params, GCancellable *cancellable, GError **error)
{
  TlShell *shell = tl_client_get_shell (client);
  g_autoptr (TlParams) options = tl_params_copy (tl_shell_get_host (shell));

  tl_params_set (options, "pidfile", tl_params_get (params, "pidfile"));

  g_auto (GStrv) argv =
      tl_params_expand (options,
                        "env " TL_DAEMON_MARK
                        " lttng-sessiond --daemonize --group=[tracing_group] --pidfile=[pidfile]",
                        NULL);
  TlShellCommand command = { (const char *const *) argv, TL_RUN_SLOW };
  g_autoptr (TlProcess) process = tl_shell_run (shell, &command, cancellable, error);

  return process != NULL;
}

static gboolean
prepare_live (TlClient *client, TlParams *request, GError **error)
{
  if (!tl_params_has (request, "live_timer"))
    tl_params_set (request, "live_timer", DEFAULT_LIVE_TIMER);

  /* Live sessions are read by libbabeltrace2, which before 2.1 knows only this format. */
  if (tl_client_get_version (client) >= FIRST_WITH_CTF2)
    tl_params_set (request, "format", "ctf-1.8");

  /* Without an address, lttng would start a relay that anyone can read from. */
  return tl_params_has (request, "url") || tl_params_has (request, "control_url") ||
         tl_control_fail (error, TL_CONTROL_ERROR_INVALID,
                          _ ("A live session needs the address of a relay. Without one, create a "
                             "normal session, and watch that."));
}

/* The name that LTTng would choose, except that it does not say which for a snapshot session. */
static void
choose_folder (TlParams *request)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *stamp = g_date_time_format (now, "%Y%m%d-%H%M%S");
  g_autofree char *folder =
      g_strdup_printf ("lttng-traces/%s-%s", tl_params_get (request, "session") ?: "", stamp);

  tl_params_set (request, "folder", folder);
}

/* LTTng would open the folder to the user's group, which on some systems has every user. If it
 * cannot be made, LTTng says so when the session starts. */
static void
make_private_folder (TlClient *client, const char *folder)
{
  g_free (tl_shell_run_script (tl_client_get_shell (client), TL_RUN_DEFAULT,
                               "umask 077; mkdir -p \"$1\"", TL_ARGV (folder), NULL, NULL));
}

gboolean
tl_create_session (TlClient *client, TlParams *params, GCancellable *cancellable, GError **error)
{
  g_autoptr (TlParams) request = tl_params_copy (params);

  if (!tl_check_name (tl_params_get (request, "session"), error))
    return FALSE;

  if (!tl_params_is (request, "mode", "live"))
    tl_params_set (request, "live_timer", NULL);
  else if (!prepare_live (client, request, error))
    return FALSE;

  if (tl_params_is (request, "mode", "snapshot"))
    tl_params_set (request, "snapshot", "snapshot");
  if (tl_params_match (request, "folder=&url=&control_url="))
    choose_folder (request);
  tl_client_resolve_path (client, request, "folder");

  if (!tl_client_tell (client, TL_RUN_DEFAULT,
                       "create --[snapshot] --live=[live_timer] --trace-format=[format]"
                       " --output=[folder] --set-url=[url] --ctrl-url=[control_url]"
                       " --data-url=[data_url] -- {session}",
                       request, cancellable, error))
    return FALSE;

  if (tl_params_has (request, "folder"))
    make_private_folder (client, tl_params_get (request, "folder"));
  return TRUE;
}

gboolean
tl_destroy_session (TlClient *client, TlParams *params, GCancellable *cancellable, GError **error)
{
  g_autofree char *root = tl_recordings_dup_root (client, params);

  if (!tell_between_rotations (client, TL_RUN_SLOW, "destroy -- {session}", params, cancellable,
                               error))
    return FALSE;

  tl_remove_triggers_of (client, tl_params_get (params, "session"));

  g_auto (GStrv) left = root != NULL ? tl_recordings_find (client, root, cancellable, NULL) : NULL;

  /* Snapshots overlap, so only the latest is worth opening on its own. */
  if (left != NULL && *left != NULL)
    tl_params_set (params, "trace",
                   tl_params_is (params, "mode", "snapshot") ? left[g_strv_length (left) - 1]
                                                             : root);
  return TRUE;
}

/* The reply does not name the new folder. */
static gboolean
find_new_snapshot (TlClient *client, TlParams *params, const char *root, GStrv before,
                   GCancellable *cancellable, GError **error)
{
  g_auto (GStrv) after = tl_recordings_find (client, root, cancellable, error);

  if (after == NULL)
    return FALSE;

  for (char **path = after; *path != NULL; path++)
    if (!g_strv_contains ((const char *const *) before, *path))
      {
        tl_params_set (params, "trace", *path);
        return TRUE;
      }

  /* A relay on the same host may well write somewhere else. */
  return tl_session_get_relay (params, NULL, NULL) ||
         tl_control_fail (error, TL_CONTROL_ERROR_NO_EVENTS,
                          _ ("The snapshot of “%s” is empty. Run a program that emits its events, "
                             "then record another."),
                          tl_params_get (params, "session"));
}

gboolean
tl_record_snapshot (TlClient *client, TlParams *params, GCancellable *cancellable, GError **error)
{
  g_autofree char *root = tl_recordings_dup_root (client, params);
  g_auto (GStrv) before = NULL;

  if (!tl_check_name (tl_params_get (params, "label"), error) ||
      (root != NULL && (before = tl_recordings_find (client, root, cancellable, error)) == NULL))
    return FALSE;

  /* The state dump from the start has probably been overwritten by now. */
  if (tl_params_has (params, "statedump") &&
      !tl_regenerate_statedump (client, params, cancellable, error))
    return FALSE;

  return tl_client_tell (client, TL_RUN_SLOW,
                         "snapshot record --session={session} --name=[label] --max-size=[max_size]",
                         params, cancellable, error) &&
         (root == NULL || find_new_snapshot (client, params, root, before, cancellable, error));
}

gboolean
tl_schedule_rotation (TlClient *client, TlParams *params, GCancellable *cancellable, GError **error)
{
  static const struct
  {
    const char *needs, *pattern;
  } steps[] = {
    { "rotation_period", "disable-rotation --session={session} --timer" },
    { "rotation_size", "disable-rotation --session={session} --size" },
    { "period", "enable-rotation --session={session} --timer={period}" },
    { "size", "enable-rotation --session={session} --size={size}" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++)
    if (tl_params_has (params, steps[i].needs) &&
        !tl_client_tell (client, TL_RUN_DEFAULT, steps[i].pattern, params, cancellable, error))
      return FALSE;

  return TRUE;
}

/* LTTng's own default has four sub-buffers, and each snapshot uses one up. Without the contexts,
 * no view could tell an application's threads apart. */
static gboolean
add_default_channel (TlClient *client, TlParams *request, GCancellable *cancellable, GError **error)
{
  gboolean snapshot = tl_params_is (request, "mode", "snapshot");
  g_autoptr (TlParams) channel = tl_params_new (
      "session", tl_params_get (request, "session"), "domain", tl_params_get (request, "domain"),
      "channel", TL_DEFAULT_CHANNEL, "subbuffer_size", snapshot ? "256k" : "1M", "subbuffer_count",
      snapshot ? "32" : "8", "contexts", "vpid,vtid,procname", NULL);

  tl_params_set (request, "channel", TL_DEFAULT_CHANNEL);
  return tl_add_channel (client, channel, cancellable, error) &&
         (tl_params_is (request, "domain", "kernel") ||
          tl_add_contexts (client, channel, cancellable, error));
}

/* lttng splits its lists at commas, but keeps the spaces around them. */
static void
tidy_list (TlParams *request, const char *key)
{
  g_auto (GStrv) items = tl_params_split (request, key);
  g_autofree char *list = g_strjoinv (",", items);

  tl_params_set (request, key, list);
}

gboolean
tl_enable_events (TlClient *client, TlParams *params, GCancellable *cancellable, GError **error)
{
  g_autoptr (TlParams) request = tl_params_copy (params);
  const char *type = tl_params_get (params, "type");
  const char *location = tl_params_get (params, "location");
  const char *level = tl_params_get (params, "level");
  g_autofree char *type_option = g_strjoin ("=", type ?: "tracepoint", location, NULL);

  if (!tl_params_has (request, "channel") &&
      !tl_domain_has_loggers (tl_params_get (request, "domain")) &&
      !add_default_channel (client, request, cancellable, error))
    return FALSE;

  tidy_list (request, "events");
  tidy_list (request, "exclusions");
  if (!tl_params_has (request, "events"))
    tl_params_set (request, "events", "*");
  if (tl_params_match (request, "mode=snapshot&domain=kernel|userspace") &&
      !tl_ensure_state_channel (client, request, cancellable, error))
    return FALSE;

  tl_params_set (request, "type", tl_params_is (request, "domain", "kernel") ? type_option : NULL);
  if (tl_params_match (request, "domain=userspace&filter="))
    tl_params_set (request, "filter",
                   tl_params_get (tl_client_get_facts (client), "program_filter"));
  tl_params_set (request, "least_level", tl_params_has (params, "exact_level") ? NULL : level);
  tl_params_set (request, "only_level", tl_params_has (params, "exact_level") ? level : NULL);

  return tl_client_tell (client, TL_RUN_SLOW,
                         "enable-event" ON_CHANNEL " --[type] --loglevel=[least_level]"
                         " --loglevel-only=[only_level] --filter=[filter] --exclude=[exclusions]"
                         " -- {events}",
                         request, cancellable, error);
}

gboolean
tl_disable_events (TlClient *client, TlParams *params, GCancellable *cancellable, GError **error)
{
  g_autoptr (TlParams) request = tl_params_copy (params);

  /* Asked by that name, the daemon reports success and leaves the rule for all loggers enabled. */
  if (tl_domain_has_loggers (tl_params_get (params, "domain")) &&
      tl_params_is (params, "events", "*"))
    return tl_client_tell (client, TL_RUN_SLOW, "disable-event" ON_DOMAIN " --all-events", params,
                           cancellable, error);

  /* Without a type, lttng disables the rules of any type that have the name. */
  if (!tl_params_is (request, "domain", "kernel") ||
      tl_params_is (request, "type", "userspace-probe"))
    tl_params_set (request, "type", NULL);

  return tl_client_tell (client, TL_RUN_SLOW, "disable-event" ON_CHANNEL " --[type] -- {events}",
                         request, cancellable, error);
}

gboolean
tl_track_processes (TlClient *client, TlParams *params, GCancellable *cancellable, GError **error)
{
  g_autoptr (TlParams) request = tl_params_copy (params);

  tidy_list (request, "ids");

  const char *ids = tl_params_get (request, "ids");
  g_autofree char *option = g_strjoin ("=", tl_params_get (params, "attribute") ?: "", ids, NULL);

  tl_params_set (request, "all", ids == NULL ? "all" : NULL);
  tl_params_set (request, "attribute", option);
  return tl_client_tell (client, TL_RUN_DEFAULT, "{change}" ON_DOMAIN " --{attribute} --[all]",
                         request, cancellable, error);
}

gboolean
tl_locate_live_session (TlClient *client, TlParams *params, GCancellable *cancellable,
                        GError **error)
{
  g_autofree char *address = NULL;

  if (!tl_session_get_relay (params, &address, NULL))
    return tl_control_fail (error, TL_CONTROL_ERROR_INVALID,
                            _ ("This session does not send its events to a relay."));

  if (tl_params_is (params, "trace_format", "CTF_2"))
    return tl_control_fail (error, TL_CONTROL_ERROR_INVALID,
                            _ ("A session in CTF 2 cannot be watched. Create it from here, or with "
                               "--trace-format=ctf-1.8."));

  guint port = tl_params_get_number (params, "live_port") ?: TL_DEFAULT_LIVE_PORT;
  g_autofree char *relay =
      tl_shell_reach (tl_client_get_shell (client), address, port, cancellable, error);

  if (relay == NULL)
    return FALSE;

  g_autofree char *url = g_strdup_printf (
      "net://%s/host/%s/%s", relay, tl_params_get (tl_client_get_facts (client), "hostname") ?: "",
      tl_params_get (params, "session"));

  tl_params_set (params, "url", url);
  return TRUE;
}
