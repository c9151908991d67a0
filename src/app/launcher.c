#include "app/launcher.h"

#include "app/dialogs/accelerators.h"
#include "app/storage/settings.h"
#include "app/window/launch-place.h"
#include "app/window/theme.h"
#include "app/window/window.h"
#include "core/base/errors.h"
#include "state/analyses/plugins/plugins.h"

#include <glib/gi18n.h>

struct _TlLauncher
{
  TlApplication parent_instance;

  GError *settings_problem;
  GStrv paths;
  GStrv plugins;
  GStrv plugin_problems;
  TlLaunchPlace place;
  gboolean wants_sample;
  gboolean wants_version;
};

G_DEFINE_FINAL_TYPE (TlLauncher, tl_launcher, TL_TYPE_APPLICATION)

static GSettings *
get_settings (TlLauncher *self)
{
  return tl_application_get_settings (TL_APPLICATION (self));
}

static void
show_about (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_show_about_dialog (gtk_application_get_active_window (self), "version", TL_VERSION,
                         "comments", _ ("See what every thread and CPU did, and why it waited"),
                         "logo-icon-name", TL_APP_ID, "license-type", GTK_LICENSE_MIT_X11, NULL);
}

static void
quit (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_list_foreach (gtk_application_get_windows (self), (GFunc) (GCallback) gtk_window_close, NULL);
}

static void
add_actions (TlLauncher *self)
{
  static const GActionEntry entries[] = { { "about", show_about }, { "quit", quit } };
  static const char *const setting_keys[] = { "color-scheme", "time-style", "show-details" };

  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
  for (guint i = 0; i < G_N_ELEMENTS (setting_keys); i++)
    {
      g_autoptr (GAction) action = g_settings_create_action (get_settings (self), setting_keys[i]);

      g_action_map_add_action (G_ACTION_MAP (self), action);
    }
}

/* It is drawn at every size, so it waits until there is nothing else to draw. */
static gboolean
set_icon (gpointer self)
{
  gtk_window_set_default_icon_name (TL_APP_ID);
  for (GList *window = gtk_application_get_windows (self); window != NULL; window = window->next)
    gtk_window_set_icon_name (window->data, TL_APP_ID);
  return G_SOURCE_REMOVE;
}

static void
tl_launcher_startup (GApplication *application)
{
  TlLauncher *self = TL_LAUNCHER (application);

  G_APPLICATION_CLASS (tl_launcher_parent_class)->startup (application);

  g_set_application_name ("Tracelight");
  g_idle_add_full (G_PRIORITY_LOW, set_icon, g_object_ref (self), g_object_unref);
  tl_settings_claim (get_settings (self), &self->settings_problem);
  tl_theme_install (get_settings (self));
  add_actions (self);
  tl_accelerators_install (GTK_APPLICATION (self));
}

static void
show_problems (TlLauncher *self, TlWindow *window)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  if (self->settings_problem != NULL)
    g_strv_builder_add (builder, self->settings_problem->message);
  if (self->plugin_problems != NULL)
    g_strv_builder_addv (builder, (const char **) self->plugin_problems);

  g_auto (GStrv) problems = g_strv_builder_end (builder);
  g_autofree char *text = g_strjoinv ("\n", problems);

  if (*text != '\0')
    tl_window_show_message (window, GTK_MESSAGE_WARNING, text);
}

static void
tl_launcher_activate (GApplication *application)
{
  TlLauncher *self = TL_LAUNCHER (application);
  TlWindow *window = tl_window_new (TL_APPLICATION (self));

  show_problems (self, window);
  if (self->wants_sample)
    g_action_group_activate_action (G_ACTION_GROUP (window), "open-sample", NULL);
  if (self->paths != NULL)
    tl_window_open (window, (const char *const *) self->paths);
  if (!tl_launch_place_is_empty (&self->place))
    tl_launch_place_go (&self->place, window, tl_window_get_page (window));
  gtk_window_present (GTK_WINDOW (window));
}

/* Returns: an exit status, or -1 to go on. */
static int
load_plugins (TlLauncher *self)
{
  g_autoptr (GError) error = NULL;

  self->plugin_problems = tl_plugins_load ((const char *const *) self->plugins, &error);
  if (error == NULL)
    return -1;

  g_printerr ("tracelight: %s\n", error->message);
  return EXIT_FAILURE;
}

static gboolean
check_place (TlLauncher *self, GError **error)
{
  if (!tl_launch_place_is_empty (&self->place) && self->paths == NULL && !self->wants_sample)
    return tl_fail (error, TL_ERROR_USAGE, "%s", _ ("--begin, --end and --thread need a trace"));
  return tl_launch_place_check (&self->place, error);
}

static int
tl_launcher_handle_local_options (GApplication *application, GVariantDict *options)
{
  TlLauncher *self = TL_LAUNCHER (application);
  g_autoptr (GError) error = NULL;

  if (!check_place (self, &error))
    {
      g_printerr ("tracelight: %s\n", error->message);
      return EXIT_FAILURE;
    }
  if (!self->wants_version)
    return load_plugins (self);

  g_print ("tracelight %s\n", TL_VERSION);
  return EXIT_SUCCESS;
}

static void
tl_launcher_shutdown (GApplication *application)
{
  tl_notes_wait_for_writes ();
  G_APPLICATION_CLASS (tl_launcher_parent_class)->shutdown (application);
}

static void
tl_launcher_finalize (GObject *object)
{
  TlLauncher *self = TL_LAUNCHER (object);

  g_clear_error (&self->settings_problem);
  tl_launch_place_clear (&self->place);
  g_strfreev (self->paths);
  g_strfreev (self->plugins);
  g_strfreev (self->plugin_problems);
  G_OBJECT_CLASS (tl_launcher_parent_class)->finalize (object);
}

static void
tl_launcher_class_init (TlLauncherClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tl_launcher_finalize;
  application_class->startup = tl_launcher_startup;
  application_class->activate = tl_launcher_activate;
  application_class->handle_local_options = tl_launcher_handle_local_options;
  application_class->shutdown = tl_launcher_shutdown;
}

static void
tl_launcher_init (TlLauncher *self)
{
  TlOpenerOptions *opening = tl_application_get_opener_options (TL_APPLICATION (self));
  const GOptionEntry options[] = {
    { "sample", 0, 0, G_OPTION_ARG_NONE, &self->wants_sample, _ ("Open the sample trace") },
    { "begin", 0, 0, G_OPTION_ARG_STRING, &self->place.begin,
      _ ("Show the trace from this time, such as +1.5s or 11:43:29.5"), _ ("T") },
    { "end", 0, 0, G_OPTION_ARG_STRING, &self->place.end, _ ("Show it up to this time"), _ ("T") },
    { "thread", 0, 0, G_OPTION_ARG_STRING, &self->place.thread,
      _ ("Select the thread with this TID or name"), _ ("THREAD") },
    { "host", 0, 0, G_OPTION_ARG_STRING, &self->place.host, _ ("Look for that thread on this host"),
      _ ("NAME") },
    { "no-cache", 0, 0, G_OPTION_ARG_NONE, &opening->no_cache,
      _ ("Neither read nor write the cache") },
    { "reader", 0, 0, G_OPTION_ARG_STRING, &opening->reader,
      _ ("Read with this reader, whatever the format"), _ ("NAME") },
    { "sysroot", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &opening->sysroots,
      _ ("Take symbols from a folder, a binary or an nm listing"), _ ("PATH") },
    { "plugin", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->plugins,
      _ ("Run this plug-in, instead of all those in the plug-in folder"), _ ("PLUGIN") },
    { "version", 0, 0, G_OPTION_ARG_NONE, &self->wants_version, _ ("Print the version") },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->paths, NULL, _ ("[TRACE…]") },
    { NULL },
  };

  g_application_add_main_option_entries (G_APPLICATION (self), options);
  g_application_set_option_context_summary (
      G_APPLICATION (self), _ ("Shows Linux traces. A TRACE is a folder at any level above the "
                               "traces, a file or an archive;\nseveral make one traceset."));
}

TlApplication *
tl_launcher_new (GError **error)
{
  /* Each launch is a process of its own, which a terminal can wait for and interrupt. */
  g_autoptr (TlLauncher) self = g_object_new (TL_TYPE_LAUNCHER, "application-id", TL_APP_ID,
                                              "flags", G_APPLICATION_NON_UNIQUE, NULL);

  if (get_settings (self) != NULL)
    return TL_APPLICATION (g_steal_pointer (&self));

  g_set_error (error, TL_ERROR, TL_ERROR_FAILED,
               _ ("The settings schema %s is missing. Install Tracelight again, or run "
                  "glib-compile-schemas on share/glib-2.0/schemas under its prefix."),
               TL_APP_ID);
  return NULL;
}
