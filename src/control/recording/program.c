#include "control/recording/program.h"

#include "control/transport/errors.h"

#include <glib/gi18n.h>
#include <string.h>

#define FIRST_WITH_SONAME_1 TL_LTTNG_VERSION (2, 13, 0)

#define CHECK_SCRIPT                                                                               \
  "file=$(command -v -- \"$1\") || file=$1; "                                                      \
  "case $file in */*) [ -f \"$file\" ] && [ -x \"$file\" ] || echo no-program;; "                  \
  "*) command -v -- \"$1\" >/dev/null || echo no-program;; esac; "                                 \
  "grep -qs __cyg_profile_func_enter \"$file\" || echo not-instrumented; "                         \
  "LTTNG_UST_REGISTER_TIMEOUT=0 LD_TRACE_LOADED_OBJECTS=1 LD_PRELOAD=$2 /bin/sh -c : 2>&1 "        \
  ">/dev/null | grep -q preloaded && echo no-libraries; true"

/* Takes the libraries to preload, and the one for forks.
 *
 * On a busy machine, the default three seconds to reach the daemon can lose the first events.
 * Without the library for forks, a child's events bear its parent's IDs; but AddressSanitizer
 * refuses to start after any preloaded library. */
#define START_SCRIPT                                                                               \
  "export LTTNG_UST_ALLOW_BLOCKING=1 LTTNG_UST_REGISTER_TIMEOUT=30000; "                           \
  "libraries=$1; file=$(command -v -- \"$3\"); [ -z \"$1\" ] && grep -qs liblttng-ust \"$file\" "  \
  "&& ! grep -qs __asan_init \"$file\" && libraries=$2; "                                          \
  "[ -z \"$libraries\" ] || export LD_PRELOAD=\"${LD_PRELOAD:+$LD_PRELOAD:}$libraries\"; "         \
  "shift 2; exec \"$@\""

/* The names without a number exist only where the development package is installed. */
static int
get_soname (TlClient *client)
{
  return tl_client_get_version (client) >= FIRST_WITH_SONAME_1;
}

static char *
dup_libraries (TlClient *client, const TlRecipe *recipe)
{
  int soname = get_soname (client);

  if (!tl_recipe_traces_functions (recipe))
    return g_strdup ("");

  return g_strdup_printf (
      "liblttng-ust-cyg-profile.so.%d:liblttng-ust-dl.so.%d:liblttng-ust-fork.so.%d", soname,
      soname, soname);
}

gboolean
tl_program_check (TlClient *client, const TlRecipe *recipe, GPtrArray *warnings,
                  GCancellable *cancellable, GError **error)
{
  if (recipe->program == NULL)
    return TRUE;

  TlShell *shell = tl_client_get_shell (client);
  const char *name = recipe->program[0];
  g_autofree char *libraries = dup_libraries (client, recipe);
  g_autofree char *problems = tl_shell_run_script (shell, TL_RUN_QUERY, CHECK_SCRIPT,
                                                   TL_ARGV (name, libraries), cancellable, error);

  if (problems == NULL)
    return FALSE;
  if (strstr (problems, "no-program") != NULL)
    return tl_control_fail (error, TL_CONTROL_ERROR_INVALID,
                            _ ("There is no program “%s” on %s. Check its path, and that it is "
                               "executable."),
                            name, tl_shell_get_name (shell));
  if (strstr (problems, "no-libraries") != NULL)
    return tl_control_fail (error, TL_CONTROL_ERROR_NOT_INSTALLED,
                            _ ("The libraries that trace functions are missing on %s. Install the "
                               "package liblttng-ust1 (lttng-ust)."),
                            tl_shell_get_name (shell));

  /* Only a warning: it may be a script, or load libraries that are instrumented. */
  if (tl_recipe_traces_functions (recipe) && strstr (problems, "not-instrumented") != NULL)
    g_ptr_array_add (warnings, g_strdup_printf (_ ("%s does not report its own calls. To see them, "
                                                   "build it with -g -finstrument-functions."),
                                                name));
  return TRUE;
}

TlProcess *
tl_program_start (TlClient *client, const TlRecipe *recipe, TlProcessMode mode, GError **error)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autofree char *libraries = dup_libraries (client, recipe);
  g_autofree char *for_forks = g_strdup_printf ("liblttng-ust-fork.so.%d", get_soname (client));
  g_auto (GStrv) launcher = tl_params_split (tl_client_get_facts (client), "program_launcher");
  /* Nobody would read its output, or ever end its input. */
  const char *script =
      mode == TL_PROCESS_DETACHED ? START_SCRIPT " </dev/null >/dev/null" : START_SCRIPT;

  g_strv_builder_addv (builder, (const char **) launcher);
  g_strv_builder_add_many (builder, "sh", "-c", script, "sh", libraries,
                           tl_recipe_traces_applications (recipe) ? for_forks : "", NULL);
  g_strv_builder_addv (builder, (const char **) recipe->program);

  g_auto (GStrv) argv = g_strv_builder_end (builder);

  return tl_shell_start (tl_client_get_shell (client), (const char *const *) argv, mode, error);
}
