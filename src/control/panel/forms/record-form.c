/* The Record dialog. */
#include "control/panel/forms/forms.h"
#include "control/recording/recipe.h"

#include <glib/gi18n.h>

#define REQUIRED .flags = TL_FORM_REQUIRED
#define ADVANCED .flags = TL_FORM_ADVANCED

static const TlNode *
find_host (TlParams *values, const TlNode *hosts)
{
  return tl_node_find (hosts, TL_NODE_HOST, tl_params_get (values, "host"));
}

static void
list_presets (TlParams *values, const TlNode *hosts, GArray *choices)
{
  for (const TlPreset *preset = tl_presets; preset->name != NULL; preset++)
    g_array_append_val (choices, ((TlChoice){ preset->name, preset->title, preset->summary }));
}

static void
list_hosts (TlParams *values, const TlNode *hosts, GArray *choices)
{
  for (guint i = 0; i < hosts->children->len; i++)
    g_array_append_val (choices, ((TlChoice){ tl_node_get_name (hosts->children->pdata[i]) }));
}

static void
list_tracepoints (TlParams *values, const TlNode *hosts, GArray *choices)
{
  tl_list_offered_events (find_host (values, hosts), "userspace", "tracepoint", choices);

  /* Every program offers these, and every recording has them. */
  for (guint i = choices->len; i-- > 0;)
    if (tl_is_state_event (g_array_index (choices, TlChoice, i).value))
      g_array_remove_index (choices, i);
}

static void
offer_list (TlParams *values, const TlNode *hosts, GArray *choices)
{
  g_autoptr (GArray) tracepoints = g_array_new (FALSE, FALSE, sizeof (TlChoice));

  list_tracepoints (values, hosts, tracepoints);
  if (tracepoints->len > 0)
    g_array_append_val (choices, ((TlChoice){ "list", N_ ("Chosen from running programs") }));
}

/* Those of applications have a colon in their names. */
static gboolean
names_kernel_events (TlParams *values)
{
  g_auto (GStrv) events = tl_params_split (values, "events");

  /* Then nothing asks for events, and these are left over from the context. */
  if (tl_params_is (values, "which", "all"))
    return FALSE;

  for (char **event = events; event != NULL && *event != NULL; event++)
    if (strchr (*event, ':') == NULL)
      return TRUE;

  return FALSE;
}

static gboolean
needs_kernel (TlParams *values)
{
  const TlPreset *preset = tl_preset_find (tl_params_get (values, "preset"));
  TlNeed need = preset != NULL ? preset->kernel : TL_NEED_NOT;

  return need == TL_NEED_ALWAYS || names_kernel_events (values) ||
         (need == TL_NEED_IF_POSSIBLE && tl_params_match (values, "until!=program&events="));
}

static const char *
check_recording (TlParams *values, const TlNode *hosts)
{
  if (tl_params_get_number (values, "buffer_mib") > TL_MAX_BUFFER_MIB)
    return _ ("Buffers can be at most " G_STRINGIFY (TL_MAX_BUFFER_MIB) " MiB.");
  if (tl_params_is (values, "until", "time") && tl_params_has (values, "seconds") &&
      tl_params_get_number (values, "seconds") == 0)
    return _ ("Record for at least a second.");
  if (tl_params_is (values, "which", "names") && names_kernel_events (values))
    return _ ("A tracepoint is named PROVIDER:EVENT, such as my_app:request or my_app:*.");

  return needs_kernel (values) ? tl_explain_missing_kernel (find_host (values, hosts)) : NULL;
}

static const TlChoice selections[] = {
  { "all", N_ ("All") },
  { "names", N_ ("By name or wildcard") },
  { NULL },
};

static const TlChoice endings[] = {
  { "time", N_ ("For a while"), .when = "preset!=flight&flight=" },
  { "stop", N_ ("Until I stop it") },
  { "program", N_ ("During one run of a program") },
  { NULL },
};

static const TlFormInput record_inputs[] = {
  { "preset", TL_FORM_RADIO, N_ ("What to record"),
    .when = "again=", .list_choices = list_presets },
  { "host", TL_FORM_MENU, N_ ("_On"), .when = "several_hosts=true", .list_choices = list_hosts },
  { "flight", TL_FORM_CHECK, N_ ("As a _flight recorder"), NULL,
    N_ ("Runs in memory, and keeps the moments before you stop"), "again=true" },
  { "until", TL_FORM_MENU, N_ ("Recor_d"), .when = "preset!=functions|all", .choices = endings },
  { "seconds", TL_FORM_NUMBER, N_ ("_Seconds"), .when = "until=time", REQUIRED, .initial = "5" },
  { "program", TL_FORM_COMMAND, N_ ("_Program"), N_ ("./server --port 8080"),
    N_ ("The program and its arguments, quoted as in a shell"), "until=program|", REQUIRED },
  { "which", TL_FORM_MENU, N_ ("_Tracepoints"), .when = "preset=tracepoints", .choices = selections,
    .list_choices = offer_list },
  { "events", TL_FORM_TEXT, N_ ("_Names"), N_ ("my_app:*, lttng_ust_tracef:*"),
    N_ ("With commas. A star stands for any text."), "which=names", REQUIRED },
  { "events", TL_FORM_LIST, N_ ("Tracepoints"), N_ ("Search"), .when = "which=list", REQUIRED,
    .list_choices = list_tracepoints },
  { "buffer_mib", TL_FORM_NUMBER, N_ ("_Buffers (MiB)"), G_STRINGIFY (TL_DEFAULT_BUFFER_MIB),
    N_ ("For each CPU. Larger ones lose fewer events, and a flight recorder looks further back."),
    ADVANCED },
  { "events", TL_FORM_TEXT, N_ ("More _events"), N_ ("net_dev_*, my_provider:*"),
    N_ ("Names or wildcards, with commas"), "again=&preset!=tracepoints", ADVANCED },
  { "events", TL_FORM_TEXT, N_ ("_Events"), NULL, N_ ("Names or wildcards, with commas"),
    "again=true", TL_FORM_ADVANCED | TL_FORM_REQUIRED },
  { "folder", TL_FORM_FOLDER, N_ ("Save _in"), "~/lttng-traces",
    N_ ("Each recording gets a new folder in this one, on this computer"), ADVANCED },
  { NULL },
};

const TlForm tl_record_form = {
  N_ ("Record"), N_ ("_Record"), "{purpose}", record_inputs, .check = check_recording,
};
