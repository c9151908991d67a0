#include "control/recording/recipe.h"

#include "control/lttng/listing.h"
#include "control/lttng/operations.h"
#include "control/transport/errors.h"

#include <glib/gi18n.h>
#include <string.h>

#define KIB_PER_MIB 1024

/* How long a traced program waits for room in a buffer before it drops an event, in µs. */
#define BLOCKING_TIMEOUT "5000000"

typedef struct
{
  const TlRecipe *recipe;
  TlClient *client;
  const char *session;
  GPtrArray *warnings;
  GCancellable *cancellable;
} Setup;

void
tl_recipe_free (TlRecipe *self)
{
  g_strfreev (self->events);
  g_strfreev (self->program);
  g_free (self->output);
  g_clear_pointer (&self->trigger, g_hash_table_unref);
  g_free (self);
}

static const TlPreset *
get_preset (const TlRecipe *self)
{
  static const TlPreset nothing;

  return self->preset ?: &nothing;
}

gboolean
tl_recipe_traces_functions (const TlRecipe *self)
{
  gboolean wanted = get_preset (self)->functions != TL_NEED_NOT;

  for (char **name = self->events; name != NULL && *name != NULL; name++)
    wanted |= g_str_has_prefix (*name, TL_FUNCTION_PROVIDER);

  return wanted && self->program != NULL;
}

static gboolean
is_of_application (const char *event)
{
  return strchr (event, ':') != NULL;
}

static TlParams *
describe_channel (const Setup *setup, const char *domain, const char *name, guint mib)
{
  g_autofree char *size = g_strdup_printf ("%uk", mib * KIB_PER_MIB / TL_RECORDING_SUBBUFFERS);

  return tl_params_new ("session", setup->session, "domain", domain, "channel", name,
                        "subbuffer_size", size, "subbuffer_count",
                        G_STRINGIFY (TL_RECORDING_SUBBUFFERS), "mode",
                        get_preset (setup->recipe)->flight ? "snapshot" : "normal", NULL);
}

static guint
get_buffer_mib (const Setup *setup)
{
  return setup->recipe->buffer_mib ?: TL_DEFAULT_BUFFER_MIB;
}

/* Traces call the two events of a system call syscall_entry_NAME and syscall_exit_NAME. */
static const char *
get_syscall_name (const char *event)
{
  static const char *const prefixes[] = {
    "syscall_entry_", "syscall_exit_", "compat_syscall_entry_", "compat_syscall_exit_", "syscall_",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (event, prefixes[i]))
      return event + strlen (prefixes[i]);

  return NULL;
}

/* Marks the sources that match. Returns: whether there are any. */
static gboolean
choose_sources (TlNode *provider, const char *pattern)
{
  g_autoptr (GPatternSpec) spec = g_pattern_spec_new (pattern);
  gboolean found = FALSE;

  for (guint i = 0; i < provider->children->len; i++)
    {
      TlNode *source = provider->children->pdata[i];

      if (g_pattern_spec_match_string (spec, tl_node_get_name (source)))
        {
          tl_params_set (source->params, "enabled", "true");
          found = TRUE;
        }
    }

  return found;
}

static void
choose_kernel_events (const Setup *setup, TlNode *tracepoints, TlNode *syscalls)
{
  if (get_preset (setup->recipe)->kernel != TL_NEED_NOT)
    {
      for (const char *const *pattern = tl_preset_kernel_events; *pattern != NULL; pattern++)
        choose_sources (tracepoints, *pattern);
      choose_sources (syscalls, "*");
    }

  for (char **event = setup->recipe->events; event != NULL && *event != NULL; event++)
    {
      const char *syscall = get_syscall_name (*event);

      if (is_of_application (*event))
        continue;

      /* Only the rule for all system calls records those that the tracer has no name for. */
      if (syscall != NULL)
        choose_sources (syscalls, g_str_equal (syscall, "unknown") ? "*" : syscall);
      else if (!choose_sources (tracepoints, *event))
        g_ptr_array_add (setup->warnings,
                         g_strdup_printf (_ ("This kernel has no event %s."), *event));
    }
}

static gboolean
enable_chosen (const Setup *setup, TlParams *channel, TlNode *provider, GError **error)
{
  g_autoptr (TlParams) rule = tl_params_new ("type", tl_node_get (provider, "type"), NULL);
  const char *previous = NULL;
  gboolean all = TRUE;

  for (guint i = 0; i < provider->children->len; i++)
    {
      TlNode *source = provider->children->pdata[i];

      /* A system call is listed once for each ABI. */
      if (!tl_node_is_enabled (source))
        all = FALSE;
      else if (g_strcmp0 (previous, tl_node_get_name (source)) != 0)
        tl_params_append (rule, "events", tl_node_get_name (source));
      previous = tl_node_get_name (source);
    }

  if (!tl_params_has (rule, "events"))
    return TRUE;
  if (all)
    tl_params_set (rule, "events", NULL);

  tl_params_merge (rule, channel);
  return tl_enable_events (setup->client, rule, setup->cancellable, error);
}

static gboolean
set_up_kernel (const Setup *setup, GError **error)
{
  g_autoptr (TlNode) providers = tl_list_kernel (setup->client, setup->cancellable, error);

  if (providers == NULL)
    return FALSE;

  g_autoptr (TlParams) channel =
      describe_channel (setup, "kernel", "kernel", get_buffer_mib (setup));
  TlNode *tracepoints = tl_node_find (providers, TL_NODE_PROVIDER, "tracepoint");
  TlNode *syscalls = tl_node_find (providers, TL_NODE_PROVIDER, "syscall");

  if (setup->recipe->trigger == NULL)
    tl_params_set (channel, "fresh_dumps", "true");

  choose_kernel_events (setup, tracepoints, syscalls);
  return tl_add_channel (setup->client, channel, setup->cancellable, error) &&
         enable_chosen (setup, channel, tracepoints, error) &&
         enable_chosen (setup, channel, syscalls, error);
}

static gboolean
track_own_user (const Setup *setup, GError **error)
{
  const char *uid = tl_params_get (tl_client_get_facts (setup->client), "program_user");
  g_autoptr (TlParams) request =
      tl_params_new ("session", setup->session, "domain", "userspace", "change", "track",
                     "attribute", "vuid", "ids", uid, NULL);

  return uid == NULL || tl_track_processes (setup->client, request, setup->cancellable, error);
}

static gboolean
add_application_channel (const Setup *setup, const char *name, guint mib, const char *events,
                         GError **error)
{
  g_autoptr (TlParams) channel = describe_channel (setup, "userspace", name, mib);

  tl_params_set (channel, "contexts", "vpid,vtid,procname");
  tl_params_set (channel, "events", events);
  if (!get_preset (setup->recipe)->flight)
    tl_params_set (channel, "blocking_timeout", BLOCKING_TIMEOUT);

  return tl_add_channel (setup->client, channel, setup->cancellable, error) &&
         tl_add_contexts (setup->client, channel, setup->cancellable, error) &&
         tl_enable_events (setup->client, channel, setup->cancellable, error);
}

/* Returns: (nullable): the events for the applications' main channel, with commas. */
static char *
dup_application_events (const TlRecipe *recipe)
{
  g_autoptr (TlParams) list = tl_params_new (NULL);
  g_auto (GStrv) libraries = g_strsplit (TL_LIBRARY_EVENTS, ",", -1);
  gboolean functions = tl_recipe_traces_functions (recipe);

  if (functions)
    tl_params_append (list, "events", TL_FUNCTION_EVENTS);

  for (char **event = recipe->events; event != NULL && *event != NULL; event++)
    if (is_of_application (*event) && !g_strv_contains ((const char *const *) libraries, *event) &&
        !(functions && g_str_has_prefix (*event, TL_FUNCTION_PROVIDER)))
      tl_params_append (list, "events", *event);

  if (get_preset (recipe)->tracepoints && !tl_params_has (list, "events"))
    return g_strdup (TL_ALL_TRACEPOINTS);
  return g_strdup (tl_params_get (list, "events"));
}

static TlNeed
get_kernel_need (const TlRecipe *recipe, gboolean has_applications)
{
  TlNeed need = get_preset (recipe)->kernel;

  for (char **event = recipe->events; event != NULL && *event != NULL; event++)
    if (!is_of_application (*event))
      need = TL_NEED_ALWAYS;

  return need == TL_NEED_IF_POSSIBLE && !has_applications ? TL_NEED_ALWAYS : need;
}

gboolean
tl_recipe_traces_applications (const TlRecipe *self)
{
  g_autofree char *events = dup_application_events (self);

  return events != NULL;
}

gboolean
tl_recipe_apply (const TlRecipe *self, TlClient *client, const char *session, GPtrArray *warnings,
                 GCancellable *cancellable, GError **error)
{
  Setup setup = { self, client, session, warnings, cancellable };
  g_autofree char *events = dup_application_events (self);
  TlNeed kernel = get_kernel_need (self, events != NULL);
  g_autoptr (GError) cause = NULL;

  if (kernel != TL_NEED_NOT && !set_up_kernel (&setup, &cause))
    {
      if (kernel == TL_NEED_ALWAYS ||
          !(g_error_matches (cause, TL_CONTROL_ERROR, TL_CONTROL_ERROR_NO_KERNEL_TRACER) ||
            g_error_matches (cause, TL_CONTROL_ERROR, TL_CONTROL_ERROR_NO_PERMISSION)))
        {
          g_propagate_error (error, g_steal_pointer (&cause));
          return FALSE;
        }
      g_ptr_array_add (warnings,
                       g_strdup_printf (_ ("The kernel was left out. %s"), cause->message));
    }

  /* Symbols depend on the events about libraries. In a channel of their own, they are never
   * crowded out. A flight recorder has its state channel for them, and the rule for all
   * tracepoints would record them a second time. */
  return events == NULL ||
         (add_application_channel (&setup, "program", get_buffer_mib (&setup), events, error) &&
          track_own_user (&setup, error) &&
          (get_preset (self)->flight || g_str_equal (events, TL_ALL_TRACEPOINTS) ||
           add_application_channel (&setup, "libraries", 1, TL_LIBRARY_EVENTS, error)));
}
