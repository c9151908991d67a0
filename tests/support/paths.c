#include "support/paths.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#include <stdio.h>

/* What libraries allocate as they are loaded is theirs to abandon, as GLib does its first table of
 * quarks. The first of these runs before any library's constructor, and the second after them. */
__attribute__ ((used, section (".preinit_array"))) static void (*const excuse_loading) (void) =
    __lsan_disable;

__attribute__ ((constructor)) static void
stop_excusing (void)
{
  __lsan_enable ();
}

/* GLib abandons the names of a case's folders on purpose, and before 2.76 does not tell the leak
 * checker. It prints each case's result while they are current, so this is the place to. */
static void
print_and_excuse_folders (const char *text)
{
  fputs (text, stdout);
  fflush (stdout);

  /* Other messages can come with the lock of those names held. */
  if (!g_str_has_prefix (text, "ok ") && !g_str_has_prefix (text, "not ok ") &&
      !g_str_has_prefix (text, "1.."))
    return;

  gconstpointer names[] = {
    g_get_home_dir (),           g_get_user_cache_dir (),   g_get_user_config_dir (),
    g_get_user_data_dir (),      g_get_user_runtime_dir (), g_get_user_state_dir (),
    g_get_system_config_dirs (), g_get_system_data_dirs (),
  };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    __lsan_ignore_object (names[i]);
}
#endif

void
tl_test_init (int *argc, char ***argv)
{
  g_test_init (argc, argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
#ifdef __SANITIZE_ADDRESS__
  if (glib_check_version (2, 76, 0) != NULL)
    g_set_print_handler (print_and_excuse_folders);
#endif
}

char *
tl_test_sample_path (void)
{
  g_autofree char *path =
      g_test_build_filename (G_TEST_DIST, "..", "data", "sample", "server", NULL);

  return g_canonicalize_filename (path, NULL);
}

char *
tl_test_fixture_path (const char *name)
{
  return g_test_build_filename (G_TEST_DIST, "fixtures", name, NULL);
}

char *
tl_test_external_path (const char *name)
{
  const char *collection = g_getenv ("TRACELIGHT_TEST_TRACES");
  g_autofree char *path = collection ? g_build_filename (collection, name, NULL) : NULL;

  if (path != NULL && g_file_test (path, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&path);

  g_test_skip_printf ("the external trace %s is absent (see TRACELIGHT_TEST_TRACES)", name);
  return NULL;
}

char *
tl_test_scratch_path (const char *name)
{
  g_assert_no_errno (g_mkdir_with_parents (g_get_home_dir (), 0700));
  return g_build_filename (g_get_home_dir (), name, NULL);
}

void
tl_test_pass_folders (GSubprocessLauncher *launcher)
{
  g_subprocess_launcher_unsetenv (launcher, "XDG_DATA_DIRS");
  g_subprocess_launcher_setenv (launcher, "HOME", g_get_home_dir (), TRUE);
  g_subprocess_launcher_setenv (launcher, "XDG_CACHE_HOME", g_get_user_cache_dir (), TRUE);
  g_subprocess_launcher_setenv (launcher, "XDG_CONFIG_HOME", g_get_user_config_dir (), TRUE);
  g_subprocess_launcher_setenv (launcher, "XDG_DATA_HOME", g_get_user_data_dir (), TRUE);
}
