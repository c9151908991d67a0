#include "support/paths.h"

void
tl_test_init (int *argc, char ***argv)
{
  g_test_init (argc, argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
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
