#include "support/x-server.h"

#include <glib-unix.h>
#include <sys/prctl.h>

static void
end_with_parent (gpointer data)
{
  prctl (PR_SET_PDEATHSIG, SIGTERM);
}

void
tl_x_server_start (const char *screen)
{
  const char *argv[] = {
    "Xvfb", "-displayfd", "1",         "-screen", "0",        screen,
    "-dpi", "96",         "-nolisten", "tcp",     "-noreset", NULL,
  };
  g_autoptr (GError) error = NULL;
  g_autofree char *number = NULL;
  int output;

  if (!g_spawn_async_with_pipes (NULL, (char **) argv, NULL,
                                 G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                                     G_SPAWN_STDERR_TO_DEV_NULL,
                                 end_with_parent, NULL, NULL, NULL, &output, NULL, &error))
    g_error ("Cannot start Xvfb: %s", error->message);

  g_autoptr (GIOChannel) channel = g_io_channel_unix_new (output);

  /* It writes its number when it is ready. */
  if (g_io_channel_read_line (channel, &number, NULL, NULL, NULL) != G_IO_STATUS_NORMAL)
    g_error ("Xvfb ended without a display");

  g_autofree char *display = g_strconcat (":", g_strchomp (number), NULL);

  g_setenv ("DISPLAY", display, TRUE);
  g_setenv ("GDK_BACKEND", "x11", TRUE);

  /* Nothing reaches the desktop that the tests are run from. */
  g_setenv ("DBUS_SESSION_BUS_ADDRESS", "disabled:", TRUE);
  g_setenv ("NO_AT_BRIDGE", "1", TRUE);
  g_setenv ("GIO_USE_VFS", "local", TRUE);
  g_setenv ("GIO_USE_VOLUME_MONITOR", "unix", TRUE);
  g_setenv ("GSETTINGS_BACKEND", "memory", TRUE);
  g_setenv ("GTK_IM_MODULE", "gtk-im-context-simple", TRUE);
  g_unsetenv ("GTK_MODULES");
  g_unsetenv ("GTK3_MODULES");
}
