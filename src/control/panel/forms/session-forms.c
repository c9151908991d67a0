/* The dialogs for hosts and sessions. */
#include "control/lttng/operations.h"
#include "control/panel/forms/forms.h"
#include "control/transport/hosts.h"

#include <glib/gi18n.h>

#define REQUIRED .flags = TL_FORM_REQUIRED
#define ADVANCED .flags = TL_FORM_ADVANCED

static const char *
check_host (TlParams *values, const TlNode *others)
{
  const char *name = tl_params_get (values, "host") ?: tl_params_get (values, "address");

  if (name != NULL && tl_node_find (others, TL_NODE_HOST, name) != NULL)
    return _ ("Another host has this name.");
  if (strchr (tl_params_get (values, "address") ?: "", ' ') != NULL)
    return _ ("The address is one word, such as root@board.");

  return NULL;
}

static const TlFormInput host_inputs[] = {
  { "address", TL_FORM_TEXT, N_ ("_Address"), N_ ("user@host, or a name from ~/.ssh/config"),
    N_ ("Tracelight logs in with ssh and your own keys, and never stores a password"),
    .when = "local=", REQUIRED },
  { "host", TL_FORM_TEXT, N_ ("_Name"), N_ ("The same as the address") },
  { "port", TL_FORM_NUMBER, N_ ("_Port"), N_ ("As ssh chooses"), .when = "local=", ADVANCED },
  { "ssh_config", TL_FORM_FILE, N_ ("ssh c_onfiguration"), "~/.ssh/config",
    .when = "local=", ADVANCED },
  { "tracing_group", TL_FORM_TEXT, N_ ("Tracing _group"), "tracing",
    N_ ("The group whose members can use root’s session daemon"), ADVANCED },
  { "timeout", TL_FORM_NUMBER, N_ ("_Timeout (s)"), G_STRINGIFY (TL_HOST_DEFAULT_TIMEOUT),
    N_ ("How long to wait for a command"), ADVANCED },
  { NULL },
};

const TlForm tl_add_host_form = {
  N_ ("Add Host"), N_ ("_Save"), NULL, host_inputs, .check = check_host,
};

const TlForm tl_edit_host_form = {
  N_ ("Edit Host"), N_ ("_Save"), NULL, host_inputs, .check = check_host,
};

const TlForm tl_remove_host_form = {
  N_ ("Delete Host"),
  N_ ("_Delete"),
  N_ ("Delete “{all_hosts}” from the list? Sessions and traces there stay as they are."),
  .destructive = TRUE,
};

static const char *
check_session (TlParams *values, const TlNode *host)
{
  const char *name = tl_params_get (values, "session") ?: "";

  if (tl_node_find (host, TL_NODE_SESSION, name) != NULL)
    return _ ("A session has this name already.");

  return strchr (name, '/') != NULL ? _ ("A name cannot contain a slash.") : NULL;
}

static const TlChoice modes[] = {
  { "normal", N_ ("Normal"), N_ ("Writes everything to disk, and can be watched meanwhile") },
  { "snapshot", N_ ("Snapshot"),
    N_ ("Keeps the latest events in memory, and saves them on demand") },
  { "live", N_ ("Live"),
    N_ ("Sends the events to a relay, where anyone who reaches it can watch") },
  { NULL },
};

static const TlChoice destinations[] = {
  { "folder", N_ ("A folder on the host"), .when = "mode!=live" },
  { "relay", N_ ("A relay on the network") },
  { "urls", N_ ("A relay, with separate control and data URLs") },
  { NULL },
};

static const TlFormInput session_inputs[] = {
  { "session", TL_FORM_TEXT, N_ ("_Name"), REQUIRED },
  { "mode", TL_FORM_RADIO, N_ ("Mode"), .choices = modes },
  { "destination", TL_FORM_MENU, N_ ("_Send events to"), .choices = destinations, ADVANCED },
  { "folder", TL_FORM_FOLDER, N_ ("_Folder"), N_ ("A new one in ~/lttng-traces"),
    .when = "destination=folder", ADVANCED },
  { "url", TL_FORM_TEXT, N_ ("Relay _URL"), "net://HOST[:CONTROL[:DATA]][/FOLDER]",
    N_ ("Where lttng-relayd listens"), "destination=relay", REQUIRED },
  { "control_url", TL_FORM_TEXT, N_ ("C_ontrol URL"), "tcp://HOST:5342", NULL, "destination=urls",
    TL_FORM_ADVANCED | TL_FORM_REQUIRED },
  { "data_url", TL_FORM_TEXT, N_ ("_Data URL"), "tcp://HOST:5343", NULL, "destination=urls",
    TL_FORM_ADVANCED | TL_FORM_REQUIRED },
  { "live_timer", TL_FORM_NUMBER, N_ ("De_lay (µs)"), N_ ("Half a second"),
    N_ ("How often the events are sent on"), "mode=live", ADVANCED },
  { NULL },
};

const TlForm tl_session_form = {
  N_ ("New Session"), N_ ("C_reate"), NULL, session_inputs, .check = check_session,
};

static const TlFormInput snapshot_inputs[] = {
  { "label", TL_FORM_TEXT, N_ ("_Name"), N_ ("Numbered") },
  { "max_size", TL_FORM_SIZE, N_ ("Largest _size"), N_ ("No limit, or such as 100M"),
    N_ ("It has to hold at least one sub-buffer for each CPU and channel") },
  { NULL },
};

const TlForm tl_snapshot_form = {
  N_ ("Record Snapshot"),
  N_ ("_Record"),
  N_ ("Saves what the buffers of %s hold now."),
  snapshot_inputs,
};

/* The old schedule is gone by the time that LTTng refuses a new one. */
static const char *
check_rotation (TlParams *values, const TlNode *host)
{
  const char *period = tl_params_get (values, "period");

  if (period != NULL && !g_regex_match_simple ("^[1-9]\\d{0,8}(us|ms|s|m|h)$", period, 0, 0))
    return _ ("Enter a time such as 500ms, 30s, 10m or 1h.");

  return NULL;
}

static const TlFormInput rotation_inputs[] = {
  { "period", TL_FORM_TEXT, N_ ("_Every"), N_ ("Never, or such as 30s, 10m, 1h") },
  { "size", TL_FORM_SIZE, N_ ("At a _size of"), N_ ("Never, or such as 500M") },
  { NULL },
};

const TlForm tl_rotation_form = {
  N_ ("Rotate Automatically"),
  N_ ("_Apply"),
  N_ ("Each rotation ends a chunk of the trace, which can be opened while %s records on. This "
      "replaces its schedule."),
  rotation_inputs,
  .check = check_rotation,
};

const TlForm tl_clear_form = {
  N_ ("Clear Session"),
  N_ ("C_lear"),
  N_ ("Delete the events that %s has recorded, from its buffers and from disk? Snapshots and "
      "rotated chunks stay."),
  .destructive = TRUE,
};

static const TlFormInput destroy_inputs[] = {
  { "last_snapshot", TL_FORM_CHECK, N_ ("Record a _last snapshot first"), NULL,
    N_ ("Otherwise the events that are in memory are lost"), "any_snapshot_mode=true",
    .initial = "true" },
  { NULL },
};

const TlForm tl_destroy_form = {
  N_ ("Destroy Session"),
  N_ ("_Destroy"),
  N_ ("Destroy %s? Recording stops, and the channels and events are forgotten. Traces and "
      "snapshots on disk stay."),
  destroy_inputs,
  .destructive = TRUE,
};

static const TlChoice places[] = {
  { "", N_ ("The host") },
  { "here", N_ ("This computer") },
  { NULL },
};

static const TlFormInput save_inputs[] = {
  { "place", TL_FORM_MENU, N_ ("_On"), .when = "remote=true", .choices = places },
  { "folder", TL_FORM_FOLDER, N_ ("_Folder"), "~/.lttng/sessions" },
  { "force", TL_FORM_CHECK, N_ ("_Replace a profile of the same name") },
  { NULL },
};

const TlForm tl_save_form = {
  N_ ("Save Session"),
  N_ ("_Save"),
  N_ ("Saves the channels and events of %s as a profile, from which it can be created again."),
  save_inputs,
};

static const TlFormInput load_inputs[] = {
  { "place", TL_FORM_MENU, N_ ("_From"), .when = "remote=true", .choices = places },
  { "profile", TL_FORM_FILE, N_ ("_Profile"), N_ ("All in ~/.lttng/sessions"),
    N_ ("A .lttng file, or a folder of them"), "place=" },
  { "profile", TL_FORM_FILE, N_ ("_Profile"), N_ ("A .lttng file"), .when = "place=here",
    REQUIRED },
  { "only", TL_FORM_TEXT, N_ ("_Only the session"), N_ ("Every session") },
  { "new_name", TL_FORM_TEXT, N_ ("_New name"), N_ ("As it was saved"), .when = "only!=" },
  { "force", TL_FORM_CHECK, N_ ("_Destroy a session of the same name first") },
  { NULL },
};

const TlForm tl_load_form = { N_ ("Load Sessions"), N_ ("_Load"), NULL, load_inputs };

static const TlFormInput attach_inputs[] = {
  { "live_port", TL_FORM_NUMBER, N_ ("Live _port"), G_STRINGIFY (TL_DEFAULT_LIVE_PORT),
    .when = "usual_relay=" },
  { NULL },
};

const TlForm tl_attach_form = {
  N_ ("Attach"),
  N_ ("_Attach"),
  N_ ("The relay of %s is not on its usual ports. On which does it serve viewers?"),
  attach_inputs,
};
