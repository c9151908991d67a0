#include "control/panel/tree/commands.h"

#include "control/lttng/profiles.h"
#include "control/lttng/triggers.h"
#include "control/panel/forms/forms.h"
#include "control/panel/tree/conditions.h"
#include "control/recording/copies.h"
#include "control/recording/presets.h"
#include "control/recording/removal.h"
#include "control/recording/watched-session.h"
#include "control/transport/errors.h"

#include <glib/gi18n.h>

#define HOST TL_KIND (HOST)
#define SESSION TL_KIND (SESSION)
#define SESSION_LIST (HOST | TL_KIND (SESSIONS))
#define DOMAIN TL_KIND (DOMAIN)
#define CHANNEL TL_KIND (CHANNEL)
#define RECORDING TL_KIND (RECORDING)
#define OFFERS (TL_KIND (PROVIDER) | TL_KIND (SOURCE))
#define HAS_DAEMON "state=connected|"
#define HAS_CHANNELS "domain=kernel|userspace|"

static void
ask_for_statedump (TlParams *request, const TlNode *host, GPtrArray *requests)
{
  if (tl_params_is (request, "enabled", "true"))
    tl_params_set (request, "statedump", "true");
}

static void
join_contexts (TlParams *request, const TlNode *host, GPtrArray *requests)
{
  if (tl_params_has (request, "other_contexts"))
    tl_params_append (request, "contexts", tl_params_get (request, "other_contexts"));
}

/* Only the first request for a domain can leave the channel to be created. */
static void
choose_channel (TlParams *request, const TlNode *session, GPtrArray *requests)
{
  const char *domain = tl_params_get (request, "domain");

  if (tl_params_has (request, "channel") || tl_domain_has_loggers (domain))
    return;

  for (guint i = 0; requests->pdata[i] != request; i++)
    if (tl_params_is (requests->pdata[i], "domain", domain) &&
        tl_params_is (requests->pdata[i], "session", tl_params_get (request, "session")))
      tl_params_set (request, "channel", TL_DEFAULT_CHANNEL);

  if (session != NULL && tl_node_pick_channel (session, domain) != NULL)
    tl_params_set (request, "channel", tl_node_pick_channel (session, domain));
}

static void
prepare_events (TlParams *request, const TlNode *host, GPtrArray *requests)
{
  const TlNode *session = tl_node_find (host, TL_NODE_SESSION, tl_params_get (request, "session"));

  if (session != NULL)
    tl_params_set (request, "mode", tl_node_get (session, "mode"));
  choose_channel (request, session, requests);

  if (tl_params_is (request, "which", "functions"))
    tl_params_set (request, "events", TL_FUNCTION_EVENTS "," TL_LIBRARY_EVENTS);

  if (tl_params_is (request, "which", "timeline"))
    {
      TlParams *syscalls = tl_params_copy (request);

      tl_params_set (syscalls, "type", "syscall");
      g_ptr_array_add (requests, syscalls);
      choose_channel (syscalls, session, requests);

      for (const char *const *event = tl_preset_kernel_events; *event != NULL; event++)
        tl_params_append (request, "events", *event);
    }
}

static void
prepare_trigger (TlParams *request, const TlNode *host, GPtrArray *requests)
{
  const TlNode *session = tl_node_find (host, TL_NODE_SESSION, tl_params_get (request, "session"));

  /* An event that a provider offers. */
  if (!tl_params_has (request, "condition"))
    tl_params_set (request, "condition",
                   tl_params_is (request, "type", "syscall") ? "syscall" : "event");

  tl_params_set (request, "rate", tl_params_match (request, "limit=first|once") ? "once" : "every");
  if (session == NULL)
    return;

  tl_params_set (request, "snapshot_path", tl_node_get (session, "snapshot_path"));
  if (!tl_node_is_enabled (session) && !tl_params_is (request, "action", "start"))
    tl_params_set (request, "advice", _ ("The session is not recording: press Start."));
}

static gboolean
enable (TlClient *client, TlParams *params, GCancellable *cancellable, GError **error)
{
  return (tl_params_has (params, "events") ? tl_enable_events : tl_enable_channel) (
      client, params, cancellable, error);
}

static gboolean
disable (TlClient *client, TlParams *params, GCancellable *cancellable, GError **error)
{
  return (tl_params_has (params, "events") ? tl_disable_events : tl_disable_channel) (
      client, params, cancellable, error);
}

static gboolean
had_nothing_to_save (const GError *error)
{
  return g_error_matches (error, TL_CONTROL_ERROR, TL_CONTROL_ERROR_NO_EVENTS) ||
         strstr (error->message, "be started once") != NULL;
}

/* If the last snapshot fails, as on a full disk, the session stays, since it has the only copy. */
static gboolean
destroy (TlClient *client, TlParams *params, GCancellable *cancellable, GError **error)
{
  g_autoptr (GError) cause = NULL;

  if (tl_params_match (params, "mode=snapshot&last_snapshot=true") &&
      !tl_record_snapshot (client, params, cancellable, &cause) && !had_nothing_to_save (cause))
    {
      g_propagate_prefixed_error (error, g_steal_pointer (&cause),
                                  _ ("Its last snapshot failed. "));
      return FALSE;
    }

  return tl_destroy_session (client, params, cancellable, error);
}

const TlNodeCommand tl_node_commands[] = {
  { "open", N_ ("_Open"), RECORDING, NULL, NULL, N_ ("Copying…"), NULL, N_ ("Cannot copy “%s”."),
    .effect = TL_EFFECT_OPEN },
  { "rename-recording", N_ ("_Rename…"), RECORDING, NULL, tl_rename_recording, N_ ("Renaming…"),
    NULL, N_ ("Cannot rename “%s”."), &tl_rename_recording_form, .single = TRUE },
  { "save-recording", N_ ("_Save a Copy…"), RECORDING, NULL, tl_save_recording, N_ ("Copying…"),
    N_ ("The copy is in %s."), N_ ("Cannot copy “%s”."), &tl_save_recording_form },
  { "connect", N_ ("_Connect"), HOST, "state=disconnected|unreachable|not-installed", NULL,
    N_ ("Connecting…"), .effect = TL_EFFECT_REFRESH },
  { "start-daemon", N_ ("Start a Session _Daemon"), HOST, "state=no-daemon", tl_start_daemon,
    N_ ("Starting the daemon…"), NULL, N_ ("Cannot start a session daemon.") },
  { "watch", N_ ("_Watch"), SESSION, "writes_to_disk=true", tl_locate_session, N_ ("Attaching…"),
    NULL, N_ ("Cannot watch “%s”."), .effect = TL_EFFECT_WATCH, .single = TRUE,
    .is_possible = tl_can_rotate },
  { "attach", N_ ("Attach and _Watch"), SESSION, "mode=live", tl_locate_live_session,
    N_ ("Attaching…"), NULL, N_ ("Cannot attach to “%s”."), &tl_attach_form, TL_EFFECT_WATCH,
    .single = TRUE },

  { "new-session", N_ ("_New Session…"), SESSION_LIST, HAS_DAEMON, tl_create_session,
    N_ ("Creating…"), NULL, N_ ("Cannot create “%s”."), &tl_session_form, TL_EFFECT_SELECT_SESSION,
    "list-add-symbolic", .single = TRUE, .opens_section = TRUE },
  { "load", N_ ("_Load Sessions…"), SESSION_LIST, HAS_DAEMON, tl_load_sessions, N_ ("Loading…"),
    NULL, N_ ("Cannot load the sessions."), &tl_load_form, .single = TRUE },
  { "enable-events", N_ ("Enable _Events…"), SESSION | DOMAIN | CHANNEL | OFFERS, NULL,
    tl_enable_events, N_ ("Enabling events…"), NULL,
    N_ ("Cannot enable the events in “{session}”."), &tl_events_form, TL_EFFECT_REVEAL_CHANNEL,
    "view-list-bullet-symbolic", .prepare = prepare_events, .is_possible = tl_can_enable_events },
  { "enable", N_ ("E_nable"), CHANNEL | TL_KIND (RULE), "can_enable=true", enable, N_ ("Enabling…"),
    NULL, N_ ("Cannot enable “%s”.") },
  { "disable", N_ ("_Disable"), CHANNEL | TL_KIND (RULE), "enabled=true", disable,
    N_ ("Disabling…"), NULL, N_ ("Cannot disable “%s”."), &tl_namesakes_form },

  { "start", N_ ("_Start"), SESSION, "enabled=false", tl_start_session, N_ ("Starting…"), NULL,
    N_ ("Cannot start “%s”."), .icon = "media-playback-start-symbolic", .opens_section = TRUE },
  { "stop", N_ ("Sto_p"), SESSION, "enabled=true", tl_stop_session, N_ ("Stopping…"),
    N_ ("“%s” has stopped."), N_ ("Cannot stop “%s”."), .effect = TL_EFFECT_OFFER_TRACE,
    .icon = "media-playback-stop-symbolic" },
  { "snapshot", N_ ("_Record Snapshot"), SESSION, "mode=snapshot", tl_record_snapshot,
    N_ ("Recording a snapshot…"), N_ ("A snapshot of “%s” was recorded."),
    N_ ("Cannot record a snapshot of “%s”."), NULL, TL_EFFECT_OFFER_TRACE, "camera-photo-symbolic",
    .prepare = ask_for_statedump, .is_possible = tl_can_snapshot },
  { "snapshot-as", N_ ("Record Snapshot _As…"), SESSION, "mode=snapshot", tl_record_snapshot,
    N_ ("Recording a snapshot…"), N_ ("A snapshot of “%s” was recorded."),
    N_ ("Cannot record a snapshot of “%s”."), &tl_snapshot_form, TL_EFFECT_OFFER_TRACE,
    .prepare = ask_for_statedump, .is_possible = tl_can_snapshot },
  { "snapshot-when", N_ ("Snapshot _When…"), SESSION, "mode=snapshot", tl_add_trigger,
    N_ ("Adding a trigger…"), N_ ("“%s” will record snapshots by itself."),
    N_ ("Cannot add the trigger for “%s”."), &tl_snapshot_when_form, .prepare = prepare_trigger,
    .is_possible = tl_can_add_trigger },
  { "add-trigger", N_ ("Add Tr_igger…"), SESSION | TL_KIND (TRIGGERS) | TL_KIND (SOURCE), NULL,
    tl_add_trigger, N_ ("Adding a trigger…"), N_ ("A trigger was added for “{session}”."),
    N_ ("Cannot add the trigger for “{session}”."), &tl_trigger_form, .single = TRUE,
    .prepare = prepare_trigger, .is_possible = tl_can_add_trigger },
  { "remove-trigger", N_ ("Re_move Trigger…"), TL_KIND (TRIGGER), NULL, tl_remove_trigger,
    N_ ("Removing…"), NULL, N_ ("Cannot remove “%s”."), &tl_remove_trigger_form },
  { "rotate", N_ ("R_otate"), SESSION, "mode=normal", tl_rotate_session, N_ ("Rotating…"), NULL,
    N_ ("Cannot rotate “%s”."), .is_possible = tl_can_rotate },
  { "schedule-rotation", N_ ("Rotate Auto_matically…"), SESSION, "mode=normal",
    tl_schedule_rotation, N_ ("Scheduling…"), NULL, N_ ("Cannot schedule rotations of “%s”."),
    &tl_rotation_form, .is_possible = tl_can_rotate },
  { "statedump", N_ ("D_ump the State Again"), SESSION, "enabled=true", tl_regenerate_statedump,
    N_ ("Dumping the state…"), N_ ("“%s” has recorded the state of the host again."),
    N_ ("Cannot dump the state into “%s”.") },

  { "add-channel", N_ ("Add Cha_nnel…"), SESSION | DOMAIN, HAS_CHANNELS, tl_add_channel,
    N_ ("Adding a channel…"), NULL, N_ ("Cannot add the channel to “{session}”."), &tl_channel_form,
    TL_EFFECT_REVEAL_CHANNEL, .opens_section = TRUE, .is_possible = tl_can_configure },
  { "add-contexts", N_ ("Add Conte_xts…"), SESSION | DOMAIN | CHANNEL, NULL, tl_add_contexts,
    N_ ("Adding contexts…"), NULL, N_ ("Cannot add the contexts to “{session}”."),
    &tl_contexts_form, .prepare = join_contexts, .is_possible = tl_can_configure },
  { "track", N_ ("_Track Processes…"), SESSION | DOMAIN, HAS_CHANNELS, tl_track_processes,
    N_ ("Tracking…"), NULL, N_ ("Cannot change what “{session}” tracks."), &tl_tracking_form },

  { "save", N_ ("Sa_ve…"), SESSION, NULL, tl_save_session, N_ ("Saving…"), N_ ("“%s” was saved."),
    N_ ("Cannot save “%s”."), &tl_save_form, .opens_section = TRUE },
  { "clear", N_ ("_Clear…"), SESSION, NULL, tl_clear_session, N_ ("Clearing…"),
    N_ ("“%s” was cleared."), N_ ("Cannot clear “%s”."), &tl_clear_form,
    .is_possible = tl_can_clear },
  { "destroy", N_ ("_Destroy…"), SESSION, NULL, destroy, N_ ("Destroying…"),
    N_ ("“%s” was destroyed."), N_ ("Cannot destroy “%s”."), &tl_destroy_form,
    TL_EFFECT_OFFER_TRACE, "user-trash-symbolic", .prepare = ask_for_statedump },
  { "delete-recording", N_ ("_Delete…"), RECORDING, "in_use=", tl_delete_recording,
    N_ ("Deleting…"), N_ ("“%s” was deleted."), N_ ("Cannot delete “%s”."),
    &tl_delete_recording_form, .icon = "user-trash-symbolic" },

  { "refresh", N_ ("Re_fresh"), HOST, "state!=disconnected", NULL, N_ ("Refreshing…"),
    .effect = TL_EFFECT_REFRESH, .icon = "view-refresh-symbolic", .opens_section = TRUE },
  { "disconnect", N_ ("D_isconnect"), HOST, "state!=disconnected|unreachable|not-installed",
    .effect = TL_EFFECT_DISCONNECT },
  { "edit-host", N_ ("_Edit Host…"), HOST, .effect = TL_EFFECT_EDIT_HOST, .single = TRUE },
  { "remove-host", N_ ("Dele_te Host…"), HOST, "address!=", .effect = TL_EFFECT_REMOVE_HOST,
    .single = TRUE },

  { "add-host", N_ ("Add _Host…"), .effect = TL_EFFECT_ADD_HOST, .icon = "tl-add-host-symbolic",
    .opens_section = TRUE },
  { "log", N_ ("Command Lo_g"), .effect = TL_EFFECT_SHOW_LOG },
  { NULL },
};

const TlNodeCommand *
tl_node_command_find (const char *name)
{
  for (const TlNodeCommand *command = tl_node_commands; command->name != NULL; command++)
    if (g_str_equal (command->name, name))
      return command;

  g_return_val_if_reached (NULL);
}

static gboolean
has_ancestor_in (const TlNode *node, GHashTable *nodes)
{
  while ((node = node->parent) != NULL)
    if (g_hash_table_contains (nodes, node))
      return TRUE;

  return FALSE;
}

static const char *
get_domain (const TlNode *node)
{
  const TlNode *domain = tl_node_get_ancestor (node, TL_NODE_DOMAIN);

  return domain != NULL ? tl_node_get_name (domain) : NULL;
}

static gboolean
can_share_answers (const TlNode *a, const TlNode *b)
{
  return (((1u << a->kind) | (1u << b->kind)) & ~OFFERS) == 0 ||
         (a->kind == b->kind && g_strcmp0 (get_domain (a), get_domain (b)) == 0);
}

/* One dialog answers for all of them. A selected range of sessions includes what is beneath each,
 * which must not get the same again. */
static void
fit_to_form (GArray *targets, GHashTable *nodes)
{
  for (guint i = targets->len; i-- > 0;)
    if (has_ancestor_in (g_array_index (targets, TlHostNode, i).node, nodes))
      g_array_remove_index (targets, i);

  for (guint i = 1; i < targets->len; i++)
    if (!can_share_answers (g_array_index (targets, TlHostNode, 0).node,
                            g_array_index (targets, TlHostNode, i).node))
      g_array_set_size (targets, 0);
}

GArray *
tl_node_command_list_targets (const TlNodeCommand *self, GArray *selected, gboolean climb)
{
  GArray *targets = g_array_new (FALSE, FALSE, sizeof (TlHostNode));
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < selected->len; i++)
    {
      TlHostNode target = g_array_index (selected, TlHostNode, i);

      /* The trash button on a recording is for that, and never for its session. */
      gboolean climbs = climb && (target.node->kind != TL_NODE_RECORDING || self->form == NULL ||
                                  !self->form->destructive);

      while (target.node != NULL && (self->kinds & (1u << target.node->kind)) == 0)
        target.node = climbs ? target.node->parent : NULL;

      if (target.node != NULL && tl_params_match (target.node->params, self->when) &&
          (self->is_possible == NULL || self->is_possible (target.node)) &&
          g_hash_table_add (seen, (gpointer) target.node))
        g_array_append_val (targets, target);
    }

  if (self->form != NULL && self->form->inputs != NULL)
    fit_to_form (targets, seen);
  if (self->single && targets->len > 1)
    g_array_set_size (targets, 0);
  return targets;
}
