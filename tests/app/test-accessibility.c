/* The program as a screen reader finds it: through AT-SPI on a private bus, on X11 and on Wayland.
 */
#include "support/paths.h"
#include "support/x-server.h"

#include <atspi/atspi.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <sys/prctl.h>

#define PATIENCE (60 * G_TIME_SPAN_SECOND)
#define NAP (10 * G_TIME_SPAN_MILLISECOND)

#define WAIT(condition)                                                                            \
  for (gint64 began = g_get_monotonic_time (); !(condition); g_usleep (NAP))                       \
  g_assert_cmpint (g_get_monotonic_time () - began, <, PATIENCE)

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

/* libatspi keeps what it has seen. In the program, GTK leaks accessibles, which main() excuses. */
int
__lsan_is_turned_off (void)
{
  return TRUE;
}
#endif

static void
end_with_parent (gpointer data)
{
  prctl (PR_SET_PDEATHSIG, SIGTERM);
}

static GSubprocess *
spawn (GSubprocessFlags flags, const char *const *argv)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (flags);
  g_autoptr (GError) error = NULL;

  g_subprocess_launcher_set_child_setup (launcher, end_with_parent, NULL, NULL);
  tl_test_pass_folders (launcher);

  GSubprocess *process = g_subprocess_launcher_spawnv (launcher, argv, &error);

  g_assert_no_error (error);
  return process;
}

static void
stop (GSubprocess *process)
{
  g_subprocess_send_signal (process, SIGTERM);
  g_assert_true (g_subprocess_wait (process, NULL, NULL));
  g_object_unref (process);
}

/* The tree */

static gboolean
has_state (AtspiAccessible *object, AtspiStateType state)
{
  g_autoptr (GObject) states = G_OBJECT (atspi_accessible_get_state_set (object));

  return atspi_state_set_contains (ATSPI_STATE_SET (states), state);
}

static void
add_objects (AtspiAccessible *parent, GPtrArray *objects)
{
  for (int i = 0, count = atspi_accessible_get_child_count (parent, NULL); i < count; i++)
    {
      AtspiAccessible *child = atspi_accessible_get_child_at_index (parent, i, NULL);

      if (child == NULL || !has_state (child, ATSPI_STATE_SHOWING))
        {
          g_clear_object (&child);
          continue;
        }
      g_ptr_array_add (objects, child);
      if (!has_state (child, ATSPI_STATE_MANAGES_DESCENDANTS))
        add_objects (child, objects);
    }
}

/* All that is in sight, but for the cells of tables. */
static GPtrArray *
list_objects (void)
{
  GPtrArray *objects = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GObject) desktop = G_OBJECT (atspi_get_desktop (0));

  while (g_main_context_iteration (NULL, FALSE))
    ;
  for (int i = 0; i < atspi_accessible_get_child_count (ATSPI_ACCESSIBLE (desktop), NULL); i++)
    {
      AtspiAccessible *program =
          atspi_accessible_get_child_at_index (ATSPI_ACCESSIBLE (desktop), i, NULL);

      if (program != NULL)
        {
          atspi_accessible_clear_cache (program);
          add_objects (program, objects);
          g_object_unref (program);
        }
    }
  return objects;
}

static gboolean
is_named (AtspiAccessible *object, const char *name)
{
  g_autofree char *own = atspi_accessible_get_name (object, NULL);

  return g_strcmp0 (own, name) == 0;
}

static AtspiAccessible *
look_up (AtspiRole role, const char *name)
{
  g_autoptr (GPtrArray) objects = list_objects ();

  for (guint i = 0; i < objects->len; i++)
    if (atspi_accessible_get_role (objects->pdata[i], NULL) == role &&
        is_named (objects->pdata[i], name))
      return g_object_ref (objects->pdata[i]);
  return NULL;
}

/* Waits for it. */
static GObject *
find (AtspiRole role, const char *name)
{
  AtspiAccessible *object;

  g_test_message ("Looking for “%s”", name);
  WAIT ((object = look_up (role, name)) != NULL);
  return G_OBJECT (object);
}

static void
press (const char *name)
{
  g_autoptr (GObject) button = find (ATSPI_ROLE_PUSH_BUTTON, name);

  atspi_action_do_action (ATSPI_ACTION (button), 0, NULL);
}

/* The checks */

/* These take the focus only to be moved or scrolled, or are read by what is in them. */
static gboolean
needs_name (AtspiRole role)
{
  return role != ATSPI_ROLE_SPLIT_PANE && role != ATSPI_ROLE_SCROLL_PANE &&
         role != ATSPI_ROLE_LIST_ITEM && role != ATSPI_ROLE_PAGE_TAB_LIST;
}

static void
check_object (AtspiAccessible *object)
{
  AtspiRole role = atspi_accessible_get_role (object, NULL);
  g_autofree char *role_name = atspi_role_get_name (role);
  g_autofree char *name = atspi_accessible_get_name (object, NULL);

  if (!has_state (object, ATSPI_STATE_FOCUSABLE) || !needs_name (role))
    return;

  g_test_message ("%s: %s", role_name, name);
  if (name == NULL || *name == '\0' || role == ATSPI_ROLE_UNKNOWN || role == ATSPI_ROLE_FILLER)
    g_test_fail_printf ("“%s” (%s) lacks a name or a role", name, role_name);
}

static void
check_screen (void)
{
  g_autoptr (GPtrArray) objects = list_objects ();

  for (guint i = 0; i < objects->len; i++)
    check_object (objects->pdata[i]);
}

/* Returns: whether the view of that title is in sight yet. */
static gboolean
check_pane (AtspiAccessible *pane, const char *title)
{
  g_autoptr (GPtrArray) objects = g_ptr_array_new_with_free_func (g_object_unref);
  gboolean has_view = FALSE;

  atspi_accessible_clear_cache (pane);
  add_objects (pane, objects);
  for (guint i = 0; i < objects->len; i++)
    {
      check_object (objects->pdata[i]);
      has_view |= atspi_accessible_get_role (objects->pdata[i], NULL) == ATSPI_ROLE_PANEL &&
                  is_named (objects->pdata[i], title);
    }
  return has_view;
}

/* A tab of a group of views takes the name of the one that it shows. */
static gboolean
check_tab (AtspiAccessible *pane, AtspiAccessible *tab)
{
  atspi_accessible_clear_cache (tab);

  g_autofree char *title = atspi_accessible_get_name (tab, NULL);

  return has_state (tab, ATSPI_STATE_CHECKED) && check_pane (pane, title);
}

static void
check_each_tab (const char *pane_name)
{
  g_autoptr (GObject) pane = find (ATSPI_ROLE_PANEL, pane_name);
  g_autoptr (GPtrArray) objects = g_ptr_array_new_with_free_func (g_object_unref);
  guint n_tabs = 0;

  add_objects (ATSPI_ACCESSIBLE (pane), objects);
  for (guint i = 0; i < objects->len; i++)
    if (atspi_accessible_get_role (objects->pdata[i], NULL) == ATSPI_ROLE_PAGE_TAB)
      {
        g_assert_true (atspi_action_do_action (objects->pdata[i], 0, NULL));
        WAIT (check_tab (ATSPI_ACCESSIBLE (pane), objects->pdata[i]));
        n_tabs++;
      }
  g_assert_cmpuint (n_tabs, >=, 3);
}

/* Returns: the names of the views in the open menu of a tab. */
static GStrv
list_menu_items (void)
{
  g_autoptr (GPtrArray) objects = list_objects ();
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (guint i = 0; i < objects->len; i++)
    if (atspi_accessible_get_role (objects->pdata[i], NULL) == ATSPI_ROLE_CHECK_MENU_ITEM)
      {
        g_autofree char *name = atspi_accessible_get_name (objects->pdata[i], NULL);

        g_strv_builder_add (names, name);
      }
  return g_strv_builder_end (names);
}

/* @first is the view that the tab named @group opens on. */
static void
check_group (const char *group, const char *first)
{
  g_autoptr (GObject) pane = find (ATSPI_ROLE_PANEL, "Views");
  g_autoptr (GObject) tab = find (ATSPI_ROLE_PAGE_TAB, group);

  atspi_action_do_action (ATSPI_ACTION (tab), 0, NULL);
  WAIT (check_tab (ATSPI_ACCESSIBLE (pane), ATSPI_ACCESSIBLE (tab)));
  atspi_action_do_action (ATSPI_ACTION (tab), 0, NULL);
  g_object_unref (find (ATSPI_ROLE_CHECK_MENU_ITEM, first));

  g_auto (GStrv) titles = list_menu_items ();

  for (char **title = titles; *title != NULL; title++)
    {
      g_autoptr (GObject) item = find (ATSPI_ROLE_CHECK_MENU_ITEM, *title);

      atspi_action_do_action (ATSPI_ACTION (item), 0, NULL);
      WAIT (check_pane (ATSPI_ACCESSIBLE (pane), *title));
      if (title[1] != NULL)
        atspi_action_do_action (ATSPI_ACTION (tab), 0, NULL);
    }
}

static void
check_program (gboolean opens_menus)
{
  g_autofree char *path = g_test_build_filename (G_TEST_BUILT, "../src/app/tracelight", NULL);
  g_autoptr (GSubprocess) program =
      spawn (G_SUBPROCESS_FLAGS_NONE, (const char *[]){ path, "--g-fatal-warnings", NULL });

  g_object_unref (find (ATSPI_ROLE_TREE_TABLE, "Hosts and sessions"));
  check_screen ();

  press ("Try the Sample");
  g_object_unref (find (ATSPI_ROLE_LABEL, "guest · 4 CPUs · 67,039 events in 3.34 s"));
  check_screen ();
  check_each_tab ("Views");
  if (opens_menus)
    {
      check_group ("Functions", "Flame Chart");
      check_group ("Statistics", "Statistics");
    }
  check_each_tab ("Bottom Pane");

  press ("Close");
  g_assert_true (g_subprocess_wait_check (program, NULL, NULL));
}

static void
test_x11 (void)
{
  g_setenv ("GDK_BACKEND", "x11", TRUE);
  check_program (TRUE);
}

/* Weston gets its pointer and keyboard from the X server: without any, GTK 3 complains. */
static void
test_wayland (void)
{
  /* The path of a socket has to be short. */
  g_autofree char *folder = g_mkdtemp (g_strdup ("/tmp/tracelight-wayland-XXXXXX"));
  g_autofree char *socket = g_build_filename (folder, "socket", NULL);
  g_autofree char *runtime = g_strconcat ("XDG_RUNTIME_DIR=", folder, NULL);
  GSubprocess *weston = spawn (
      G_SUBPROCESS_FLAGS_STDERR_SILENCE,
      (const char *[]){ "env", runtime, "weston", "--backend=x11-backend.so", "--use-pixman",
                        "--width=1600", "--height=1000", "--no-config", "--socket=socket", NULL });

  WAIT (g_file_test (socket, G_FILE_TEST_EXISTS));
  g_setenv ("GDK_BACKEND", "wayland", TRUE);
  g_setenv ("WAYLAND_DISPLAY", socket, TRUE);
  check_program (FALSE); /* Only real input can open a menu there. */
  stop (weston);
  g_assert_no_errno (g_rmdir (folder));
}

static GSubprocess *
start_bus (void)
{
  GSubprocess *bus =
      spawn (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE,
             (const char *[]){ "dbus-daemon", "--session", "--print-address", NULL });
  g_autoptr (GDataInputStream) lines = g_data_input_stream_new (g_subprocess_get_stdout_pipe (bus));
  g_autofree char *address = g_data_input_stream_read_line (lines, NULL, NULL, NULL);

  g_assert_nonnull (address);
  g_setenv ("AT_SPI_BUS_ADDRESS", address, TRUE);
  g_unsetenv ("NO_AT_BRIDGE");
  return bus;
}

static GSubprocess *
start_registry (void)
{
  GSubprocess *registry = spawn (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE,
                                 (const char *[]){ "/usr/libexec/at-spi2-registryd", NULL });
  g_autoptr (GSubprocess) waiter =
      spawn (G_SUBPROCESS_FLAGS_NONE,
             (const char *[]){ "gdbus", "wait", "--timeout=60", "--address",
                               g_getenv ("AT_SPI_BUS_ADDRESS"), "org.a11y.atspi.Registry", NULL });

  g_assert_true (g_subprocess_wait_check (waiter, NULL, NULL));
  return registry;
}

int
main (int argc, char **argv)
{
  const int patience_ms = PATIENCE / G_TIME_SPAN_MILLISECOND;

  /* The pointer, in the middle, is at the very edge of Weston: there, GTK warns when a window
   * closes under a tooltip. */
  tl_x_server_start ("3190x1000x24");
  g_setenv ("LC_ALL", "C.UTF-8", TRUE);
  g_unsetenv ("LANGUAGE");
  g_setenv ("LSAN_OPTIONS", "detect_leaks=0", TRUE);

  GSubprocess *bus = start_bus ();
  GSubprocess *registry = start_registry ();

  atspi_init ();
  atspi_set_timeout (patience_ms, patience_ms);
  tl_test_init (&argc, &argv);
  g_test_add_func ("/accessibility/x11", test_x11);
  g_test_add_func ("/accessibility/wayland", test_wayland);

  int status = g_test_run ();

  atspi_exit ();
  stop (registry);
  stop (bus);
  return status;
}
