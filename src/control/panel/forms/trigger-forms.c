/* The dialogs for triggers. */
#include "control/panel/forms/forms.h"

#include <glib/gi18n.h>

#define REQUIRED .flags = TL_FORM_REQUIRED
#define ON_BUFFERS "condition=buffer-high|buffer-low"
#define PERCENT 100

#define ADD_CHOICE(choices, ...) g_array_append_val (choices, ((TlChoice){ __VA_ARGS__ }))

static gboolean
has_kernel (const TlNode *host)
{
  const TlNode *kernel = tl_node_find (host, TL_NODE_PROVIDER, "tracepoint");

  return kernel != NULL && kernel->children->len > 0;
}

/* Returns: (nullable) */
static const TlNode *
find_session (const TlNode *host, const char *name)
{
  return tl_node_find (host, TL_NODE_SESSION, name ?: "");
}

/* Returns: (nullable) */
static const TlNode *
find_domain (const TlNode *host, const char *session_name, const char *name)
{
  const TlNode *session = find_session (host, session_name);

  return session != NULL ? tl_node_find (session, TL_NODE_DOMAIN, name) : NULL;
}

static void
add_children (const TlNode *parent, GArray *choices)
{
  for (guint i = 0; parent != NULL && i < parent->children->len; i++)
    ADD_CHOICE (choices, tl_node_get_name (parent->children->pdata[i]));
}

static void
list_sessions (TlParams *values, const TlNode *host, GArray *choices)
{
  add_children (tl_node_find (host, TL_NODE_SESSIONS, NULL), choices);
}

static void
list_actions (TlParams *values, const TlNode *host, GArray *choices)
{
  const TlNode *session = find_session (host, tl_params_get (values, "session"));

  if (session != NULL && tl_params_is (session->params, "mode", "snapshot"))
    ADD_CHOICE (choices, "snapshot", N_ ("Record a snapshot"));
  if (session != NULL && tl_params_is (session->params, "mode", "normal"))
    ADD_CHOICE (choices, "rotate", N_ ("Rotate the session"));
  ADD_CHOICE (choices, "stop", N_ ("Stop the session"));
  ADD_CHOICE (choices, "start", N_ ("Start the session"));
}

/* LTTng does not measure the buffers of a snapshot session. */
static void
list_measured_sessions (TlParams *values, const TlNode *host, GArray *choices)
{
  const TlNode *sessions = tl_node_find (host, TL_NODE_SESSIONS, NULL);

  for (guint i = 0; sessions != NULL && i < sessions->children->len; i++)
    {
      const TlNode *session = sessions->children->pdata[i];

      if (!tl_params_is (session->params, "mode", "snapshot") &&
          tl_node_find (session, TL_NODE_CHANNEL, NULL) != NULL)
        ADD_CHOICE (choices, tl_node_get_name (session));
    }
}

static void
list_conditions (TlParams *values, const TlNode *host, GArray *choices)
{
  g_autoptr (GArray) measured = g_array_new (FALSE, FALSE, sizeof (TlChoice));

  if (has_kernel (host))
    ADD_CHOICE (choices, "crash", N_ ("A program crashes"),
                N_ ("Any program on the host, by a fault or an abort"));
  else if (tl_params_match (values, "action=snapshot|"))
    ADD_CHOICE (choices, "launcher", N_ ("A program crashes"),
                N_ ("Without the kernel tracer, start it as: ~/.lttng/tracelight-run PROGRAM"));

  ADD_CHOICE (choices, "event", N_ ("An event occurs"),
              N_ ("Whether or not the session records that event"));
  if (has_kernel (host))
    ADD_CHOICE (choices, "syscall", N_ ("A system call is made"),
                N_ ("Or returns, such as with an error"));

  list_measured_sessions (values, host, measured);
  if (measured->len == 0)
    return;

  ADD_CHOICE (choices, "buffer-high", N_ ("A channel’s buffers fill up"),
              N_ ("The fullest buffer reaches a level"));
  ADD_CHOICE (choices, "buffer-low", N_ ("A channel’s buffers drain"),
              N_ ("The fullest buffer falls to a level"));
}

static void
list_tracers (TlParams *values, const TlNode *host, GArray *choices)
{
  const char *session = tl_params_get (values, "watched_session");

  if (find_domain (host, session, "kernel") != NULL)
    ADD_CHOICE (choices, "kernel", N_ ("The kernel"));
  if (find_domain (host, session, "userspace") != NULL)
    ADD_CHOICE (choices, "userspace", N_ ("Applications"));
}

static void
list_channels (TlParams *values, const TlNode *host, GArray *choices)
{
  add_children (find_domain (host, tl_params_get (values, "watched_session"),
                             tl_params_get (values, "domain")),
                choices);
}

static const char *
check_trigger (TlParams *values, const TlNode *host)
{
  const TlNode *applications = find_domain (host, tl_params_get (values, "session"), "userspace");
  const char *event = tl_params_get (values, "events") ?: "";

  if (!tl_params_has (values, "session"))
    return _ ("Create a session first.");
  if (strpbrk (event, ", ") != NULL)
    return _ ("Enter one name, or one wildcard.");
  if (tl_params_match (values, "condition=event&events!=") && strchr (event, ':') == NULL &&
      !has_kernel (host))
    return _ ("An application’s event is written PROVIDER:NAME.");
  if (tl_params_get_number (values, "percent") > PERCENT)
    return _ ("The level is at most 100 percent.");
  if (tl_params_has (values, "count") && tl_params_get_number (values, "count") == 0)
    return _ ("N is at least 1.");
  if (tl_params_match (values, "condition=crash|launcher&action=snapshot|") &&
      applications != NULL && tl_params_is (applications->params, "buffer_type", "PER_PID"))
    return _ ("This session has buffers for each process, and they vanish in a crash. Create one "
              "whose buffers are shared by a user’s processes.");

  return NULL;
}

static const TlChoice sites[] = {
  { "entry", N_ ("When it is made") },
  { "exit", N_ ("When it returns") },
  { NULL },
};

static const TlChoice limits[] = {
  { "always", N_ ("Each time") },
  { "first", N_ ("Only the first time") },
  { "every", N_ ("Every Nth time"), .when = "condition!=launcher" },
  { "once", N_ ("Only the Nth time"), .when = "condition!=launcher" },
  { NULL },
};

/* Snapshot When… asks for all but the first two. */
#define FIRST_OF_CONDITION 2

static const TlFormInput trigger_inputs[] = {
  { "session", TL_FORM_MENU, N_ ("_Session"), .when = "node!=session",
    .list_choices = list_sessions },
  { "action", TL_FORM_MENU, N_ ("Ac_tion"), .list_choices = list_actions },
  { "condition", TL_FORM_RADIO, N_ ("When"), .when = "node!=source",
    .list_choices = list_conditions },
  { "events", TL_FORM_TEXT, N_ ("_Event"), N_ ("my_provider:my_event"),
    N_ ("A star stands for any text"), "condition=event", REQUIRED },
  { "events", TL_FORM_TEXT, N_ ("S_ystem call"), "openat", N_ ("A star stands for any text"),
    "condition=syscall", REQUIRED },
  { "site", TL_FORM_MENU, N_ ("_Moment"), .when = "condition=syscall", .choices = sites },
  { "site", TL_FORM_MENU, N_ ("_Moment"), .when = "node=source&type=syscall", .choices = sites },
  { "filter", TL_FORM_TEXT, N_ ("F_ilter"), N_ ("None, or such as: size > 4096"),
    N_ ("Only an event whose fields match counts"), "condition=event|syscall|" },
  { "filter", TL_FORM_TEXT, N_ ("F_ilter"), N_ ("None, or: $ctx.procname == \"server*\""),
    N_ ("The name is that of the thread that crashes"), "condition=crash" },
  { "watched_session", TL_FORM_MENU, N_ ("O_f session"), .when = ON_BUFFERS,
    .list_choices = list_measured_sessions },
  { "domain", TL_FORM_MENU, N_ ("_Domain"), .when = ON_BUFFERS, .list_choices = list_tracers },
  { "channel", TL_FORM_MENU, N_ ("C_hannel"), .when = ON_BUFFERS, REQUIRED,
    .list_choices = list_channels },
  { "percent", TL_FORM_NUMBER, N_ ("_Level (%)"), .when = ON_BUFFERS, REQUIRED, .initial = "75" },
  { "limit", TL_FORM_MENU, N_ ("How _often"), NULL,
    N_ ("A snapshot for each of many events soon fills the disk"), .choices = limits },
  { "count", TL_FORM_NUMBER, N_ ("_N"), .when = "limit=every|once", REQUIRED, .initial = "10" },
  { NULL },
};

const TlForm tl_trigger_form = {
  N_ ("Add Trigger"),
  N_ ("_Add"),
  N_ ("The host acts by itself, also while Tracelight is closed. The trigger is removed with its "
      "session."),
  trigger_inputs,
  .check = check_trigger,
};

const TlForm tl_snapshot_when_form = {
  N_ ("Snapshot When"),
  N_ ("_Add"),
  N_ ("The host records a snapshot of %s by itself, also while Tracelight is closed, when:"),
  trigger_inputs + FIRST_OF_CONDITION,
  .check = check_trigger,
};

const TlForm tl_remove_trigger_form = {
  N_ ("Remove Trigger"),
  N_ ("_Remove"),
  N_ ("The host will no longer act on it. Sessions and snapshots stay."),
  .destructive = TRUE,
};
