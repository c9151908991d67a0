/* The dialogs for channels, events, contexts and trackers. */
#include "control/lttng/parse.h"
#include "control/panel/forms/forms.h"

#include <glib/gi18n.h>

#define REQUIRED .flags = TL_FORM_REQUIRED
#define ADVANCED .flags = TL_FORM_ADVANCED

#define ON_SESSION "node=session"
#define IN_TREE "node=session|domain|channel"
#define KERNEL "domain=kernel"
#define USERSPACE "domain=userspace"
#define ANY_ATTRIBUTE "before_2_12="
#define PROBES "type=probe|function|userspace-probe"

static const TlChoice tracers[] = {
  { "kernel", N_ ("The kernel") },
  { "userspace", N_ ("Applications") },
  { NULL },
};

const char *
tl_explain_missing_kernel (const TlNode *host)
{
  const TlNode *kernel = tl_node_find (host, TL_NODE_PROVIDER, "tracepoint");

  if (kernel == NULL || tl_node_get (kernel, "note") == NULL)
    return NULL;

  /* Polling does not ask about the kernel again. */
  g_autofree char *text =
      g_strdup_printf (_ ("%s Afterwards, refresh the host."), tl_node_get (kernel, "note"));

  return g_intern_string (text);
}

/* The kernel stays among the choices, so that the user learns what it needs. */
static const char *
check_tracer (TlParams *values, const TlNode *host)
{
  return tl_params_match (values, KERNEL) ? tl_explain_missing_kernel (host) : NULL;
}

static const TlChoice full_modes[] = {
  { "", N_ ("As suits the session") },
  { "discard", N_ ("Discard new events") },
  { "overwrite", N_ ("Overwrite the oldest events") },
  { NULL },
};

static const TlChoice owners[] = {
  { "", N_ ("The default") },
  { "uid", N_ ("Shared by a user’s processes") },
  { "pid", N_ ("For each process") },
  { NULL },
};

static const TlChoice outputs[] = {
  { "", N_ ("The default") }, { "splice" }, { "mmap" }, { NULL }
};

static const TlFormInput channel_inputs[] = {
  { "channel", TL_FORM_TEXT, N_ ("_Name"), NULL,
    N_ ("A kernel channel called “metadata” sets the buffers of the metadata"), REQUIRED },
  { "domain", TL_FORM_MENU, N_ ("_For"), .when = ON_SESSION, .choices = tracers },
  { "subbuffer_size", TL_FORM_SIZE, N_ ("Sub-buffer _size"), N_ ("LTTng’s default"),
    N_ ("Rounded up to a power of two"), .initial = "1M" },
  { "subbuffer_count", TL_FORM_NUMBER, N_ ("Su_b-buffers"), N_ ("LTTng’s default"),
    N_ ("For each CPU. Each snapshot uses one up."), .initial = "8" },
  { "when_full", TL_FORM_MENU, N_ ("_When full"), .choices = full_modes },
  { "buffers", TL_FORM_MENU, N_ ("B_uffers"), .when = USERSPACE, .choices = owners, ADVANCED },
  { "output", TL_FORM_MENU, N_ ("_Output"), .when = KERNEL, .choices = outputs, ADVANCED },
  { "switch_timer", TL_FORM_NUMBER, N_ ("Sw_itch timer (µs)"), N_ ("Off"),
    N_ ("How often a sub-buffer is written out even if it is not full"), ADVANCED },
  { "read_timer", TL_FORM_NUMBER, N_ ("_Read timer (µs)"), N_ ("LTTng’s default"),
    N_ ("How often to look for full sub-buffers"), ADVANCED },
  { "monitor_timer", TL_FORM_NUMBER, N_ ("Monitor _timer (µs)"), N_ ("LTTng’s default"),
    N_ ("How often the use of the buffers is sampled"), ADVANCED },
  { "blocking_timeout", TL_FORM_TEXT, N_ ("B_locking (µs)"), N_ ("Off, a number, or inf"),
    N_ ("How long a program run with LTTNG_UST_ALLOW_BLOCKING=1 waits for room"), USERSPACE,
    ADVANCED },
  { "tracefile_size", TL_FORM_SIZE, N_ ("File si_ze"), N_ ("No limit"), ADVANCED },
  { "tracefile_count", TL_FORM_NUMBER, N_ ("Files to _keep"), N_ ("No limit"),
    .when = "tracefile_size!=", ADVANCED },
  { NULL },
};

const TlForm tl_channel_form = {
  N_ ("Add Channel"),
  N_ ("_Add"),
  N_ ("A channel is a set of buffers that events are recorded into."),
  channel_inputs,
  .check = check_tracer,
};

static void
add_names (const TlNode *parent, TlNodeKind kind, GArray *choices)
{
  for (guint i = 0; parent != NULL && i < parent->children->len; i++)
    {
      const TlNode *child = parent->children->pdata[i];

      if (child->kind == kind)
        g_array_append_val (choices, ((TlChoice){ tl_node_get_name (child) }));
    }
}

static void
list_sessions (TlParams *values, const TlNode *host, GArray *choices)
{
  add_names (tl_node_find (host, TL_NODE_SESSIONS, NULL), TL_NODE_SESSION, choices);
}

static void
list_channels (TlParams *values, const TlNode *host, GArray *choices)
{
  const TlNode *session =
      tl_node_find (host, TL_NODE_SESSION, tl_params_get (values, "session") ?: "");

  if (session != NULL)
    add_names (tl_node_find (session, TL_NODE_DOMAIN, tl_params_get (values, "domain")),
               TL_NODE_CHANNEL, choices);
}

static int
compare_choices (gconstpointer a, gconstpointer b)
{
  return strverscmp (((const TlChoice *) a)->value, ((const TlChoice *) b)->value);
}

void
tl_list_offered_events (const TlNode *host, const char *domain, const char *type, GArray *choices)
{
  const TlNode *providers = tl_node_find (host, TL_NODE_PROVIDERS, NULL);

  for (guint i = 0; providers != NULL && i < providers->children->len; i++)
    {
      const TlNode *provider = providers->children->pdata[i];

      if (tl_params_is (provider->params, "domain", domain) &&
          tl_params_is (provider->params, "type", type))
        add_names (provider, TL_NODE_SOURCE, choices);
    }

  g_array_sort (choices, compare_choices);
  for (guint i = choices->len; i-- > 1;)
    if (compare_choices (&g_array_index (choices, TlChoice, i),
                         &g_array_index (choices, TlChoice, i - 1)) == 0)
      g_array_remove_index (choices, i);
}

static void
list_sources (TlParams *values, const TlNode *host, GArray *choices)
{
  tl_list_offered_events (host, tl_params_get (values, "domain"),
                          tl_params_get (values, "type") ?: "tracepoint", choices);
}

static void
list_levels (TlParams *values, const TlNode *host, GArray *choices)
{
  for (const char *const *level = tl_domain_get_levels (tl_params_get (values, "domain"));
       *level != NULL; level++)
    g_array_append_val (choices, ((TlChoice){ *level }));
}

static const char *
check_events (TlParams *values, const TlNode *host)
{
  const TlNode *session =
      tl_node_find (host, TL_NODE_SESSION, tl_params_get (values, "session") ?: "");
  g_autoptr (GArray) sources = g_array_new (FALSE, FALSE, sizeof (TlChoice));

  if (check_tracer (values, host) != NULL)
    return check_tracer (values, host);
  if (session != NULL && tl_node_get (session, "was_started") != NULL &&
      tl_params_match (values, "domain=kernel|userspace") &&
      tl_node_find (session, TL_NODE_DOMAIN, tl_params_get (values, "domain")) == NULL)
    return _ ("The session has no channel for these events, and LTTng adds none once a session has "
              "been started. Create another session.");

  list_sources (values, host, sources);
  if (tl_params_is (values, "which", "list") && sources->len == 0)
    return _ ("No running application offers such events. Start one, or enable them by name.");

  return NULL;
}

static const TlChoice domains[] = {
  { "kernel", N_ ("The kernel") },
  { "userspace", N_ ("Applications") },
  { "jul", N_ ("Java loggers (java.util.logging)") },
  { "log4j", N_ ("Java loggers (Log4j)") },
  { "log4j2", N_ ("Java loggers (Log4j 2)"), .when = "has_log4j2=true" },
  { "python", N_ ("Python loggers") },
  { NULL },
};

static const TlChoice types[] = {
  { "tracepoint", N_ ("Tracepoints") },
  { "syscall", N_ ("System calls") },
  { "probe", N_ ("A probe at an address") },
  { "function", N_ ("A kernel function’s entry and return") },
  { "userspace-probe", N_ ("A probe in a program or library"), .when = "before_2_11=" },
  { NULL },
};

static const TlChoice selections[] = {
  { "timeline", N_ ("What the timelines need, with system calls"), .when = "type=tracepoint" },
  { "all", N_ ("All") },
  { "functions", N_ ("Function calls and libraries"), .when = USERSPACE },
  { "list", N_ ("Chosen from a list") },
  { "names", N_ ("By name or wildcard") },
  { NULL },
};

static const TlChoice any_level[] = { { "", N_ ("Any") }, { NULL } };
static const TlChoice any_channel[] = { { "", N_ ("The first, or a new one") }, { NULL } };

static const TlFormInput events_inputs[] = {
  { "session", TL_FORM_MENU, N_ ("_Session"), .when = "node=provider|source",
    .list_choices = list_sessions },
  { "domain", TL_FORM_MENU, N_ ("_From"), .when = ON_SESSION, .choices = domains },
  { "type", TL_FORM_MENU, N_ ("_Kind"), .when = IN_TREE "&" KERNEL, .choices = types },
  { "which", TL_FORM_MENU, N_ ("_Which"), .when = IN_TREE "&type=tracepoint|syscall|",
    .choices = selections },
  { "events", TL_FORM_LIST, N_ ("Events"), N_ ("Search"), .when = "which=list", REQUIRED,
    .list_choices = list_sources },
  { "events", TL_FORM_TEXT, N_ ("_Names"), N_ ("sched_*, my_provider:my_event"),
    N_ ("With commas. A star stands for any text."), "which=names", REQUIRED },
  { "location", TL_FORM_TEXT, N_ ("_Location"), N_ ("vfs_read, vfs_read+0x10 or an address"),
    .when = "type=probe|function", REQUIRED },
  { "location", TL_FORM_TEXT, N_ ("_Location"), N_ ("/usr/bin/server:handle_request"),
    N_ ("PATH:FUNCTION, or sdt:PATH:PROVIDER:NAME"), "type=userspace-probe", REQUIRED },
  { "events", TL_FORM_TEXT, N_ ("Event _name"), .when = PROBES, REQUIRED },
  { "filter", TL_FORM_TEXT, N_ ("F_ilter"), "size > 4096 && $ctx.procname == \"web*\"",
    N_ ("Only the events whose fields match are recorded"), "type=tracepoint|syscall|", ADVANCED },
  { "level", TL_FORM_MENU, N_ ("_Log level"), NULL, N_ ("This level, and those that are worse"),
    "domain!=kernel", ADVANCED, .choices = any_level, .list_choices = list_levels },
  { "exact_level", TL_FORM_CHECK, N_ ("_Only this level"), .when = "level!=", ADVANCED },
  { "exclusions", TL_FORM_TEXT, N_ ("E_xcept"), N_ ("Names that a wildcard is to leave out"),
    N_ ("With LTTng 2.13.5 to 2.13.9, running “lttng list” on such a session crashes the daemon. "
        "Tracelight avoids that."),
    USERSPACE "&which=all|names", ADVANCED },
  { "channel", TL_FORM_MENU, N_ ("C_hannel"), .when = "node!=channel&domain=kernel|userspace",
    ADVANCED, .choices = any_channel, .list_choices = list_channels },
  { NULL },
};

const TlForm tl_events_form = {
  N_ ("Enable Events"), N_ ("_Enable"), NULL, events_inputs, .check = check_events,
};

const TlForm tl_namesakes_form = {
  N_ ("Disable Rules"),
  N_ ("_Disable All"),
  N_ ("LTTng disables rules by their name, so these are disabled as well:\n\n{namesakes}\n\n"
      "You can enable each of them again afterwards."),
  .when = "namesakes!=",
};

static const TlChoice contexts[] = {
  { "procname", N_ ("Process name") },
  { "vpid", N_ ("Process ID, in its namespace") },
  { "vtid", N_ ("Thread ID, in its namespace") },
  { "pid", N_ ("Process ID"), .when = KERNEL },
  { "tid", N_ ("Thread ID"), .when = KERNEL },
  { "ppid", N_ ("Parent’s process ID"), .when = KERNEL },
  { "prio", N_ ("Priority"), .when = KERNEL },
  { "nice", N_ ("Niceness"), .when = KERNEL },
  { "hostname", N_ ("Host name"), .when = KERNEL },
  { "callstack-kernel", N_ ("Kernel call stack"), .when = KERNEL },
  { "callstack-user", N_ ("User-space call stack"), .when = KERNEL },
  { "interruptible", N_ ("Whether interrupts are on"), .when = KERNEL },
  { "need_reschedule", N_ ("Whether a switch is due"), .when = KERNEL },
  { "ip", N_ ("Address of the tracepoint"), .when = USERSPACE },
  { "pthread_id", N_ ("POSIX thread ID"), .when = USERSPACE },
  { "vuid", N_ ("User ID") },
  { "vgid", N_ ("Group ID") },
  { "pid_ns", N_ ("PID namespace") },
  { "net_ns", N_ ("Network namespace") },
  { "mnt_ns", N_ ("Mount namespace") },
  { "cgroup_ns", N_ ("Control group namespace") },
  { "perf:cpu:cpu-cycles", N_ ("Counter"), .when = KERNEL },
  { "perf:cpu:instructions", N_ ("Counter"), .when = KERNEL },
  { "perf:cpu:cache-misses", N_ ("Counter"), .when = KERNEL },
  { "perf:cpu:page-fault", N_ ("Counter"), .when = KERNEL },
  { "perf:thread:cpu-cycles", N_ ("Counter"), .when = USERSPACE },
  { "perf:thread:instructions", N_ ("Counter"), .when = USERSPACE },
  { "perf:thread:cache-misses", N_ ("Counter"), .when = USERSPACE },
  { "perf:thread:page-fault", N_ ("Counter"), .when = USERSPACE },
  { NULL },
};

static const char *
check_contexts (TlParams *values, const TlNode *host)
{
  gboolean has_none = tl_params_match (values, "contexts=&other_contexts=");

  return check_tracer (values, host) ?: has_none ? "" : NULL;
}

static const TlFormInput contexts_inputs[] = {
  { "domain", TL_FORM_MENU, N_ ("_For"), .when = ON_SESSION, .choices = tracers },
  { "contexts", TL_FORM_LIST, N_ ("Contexts"), N_ ("Search"), .when = "domain=kernel|userspace",
    .choices = contexts },
  { "other_contexts", TL_FORM_TEXT, N_ ("_Others"), N_ ("euid, $app.provider:name"),
    N_ ("With commas. “lttng add-context --list” names them all.") },
  { NULL },
};

const TlForm tl_contexts_form = {
  N_ ("Add Contexts"),
  N_ ("_Add"),
  N_ ("A context is a field that is added to every event. It cannot be removed, and can be added "
      "only before the session is first started."),
  contexts_inputs,
  .check = check_contexts,
};

static const TlChoice changes[] = {
  { "track", N_ ("Track"), N_ ("Record these processes, and no untracked ones") },
  { "untrack", N_ ("Untrack"), N_ ("Stop recording processes that were tracked") },
  { NULL },
};

static const TlChoice attributes[] = {
  { "pid", N_ ("Process ID") },
  { "vpid", N_ ("Process ID, in its namespace"), .when = KERNEL "&" ANY_ATTRIBUTE },
  { "uid", N_ ("User"), .when = KERNEL "&" ANY_ATTRIBUTE },
  { "vuid", N_ ("User, in its namespace"), .when = ANY_ATTRIBUTE },
  { "gid", N_ ("Group"), .when = KERNEL "&" ANY_ATTRIBUTE },
  { "vgid", N_ ("Group, in its namespace"), .when = ANY_ATTRIBUTE },
  { NULL },
};

static const TlFormInput tracking_inputs[] = {
  { "change", TL_FORM_RADIO, N_ ("Change"), .choices = changes },
  { "domain", TL_FORM_MENU, N_ ("_For"), .when = ON_SESSION, .choices = tracers },
  { "attribute", TL_FORM_MENU, N_ ("_By"), .choices = attributes },
  { "ids", TL_FORM_TEXT, N_ ("_Which"), N_ ("All, or such as 1234, 1240") },
  { NULL },
};

const TlForm tl_tracking_form = {
  N_ ("Track Processes"), N_ ("_Apply"), NULL, tracking_inputs, .check = check_tracer,
};
