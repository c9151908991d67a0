/* Hands the target that $TL_FUZZ_TARGET names to libFuzzer, and writes its seeds into the folder
 * $TL_FUZZ_CORPUS. Without a target, it lists them. */
#include "fuzz/fuzz.h"

int LLVMFuzzerInitialize (int *argc, char ***argv);
int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

static const TlFuzzTarget *chosen;

static void
write_seeds (const char *corpus)
{
  g_autoptr (GPtrArray) seeds = tl_fuzz_list_seeds (chosen);

  for (guint i = 0; i < seeds->len; i++)
    {
      g_autofree char *path = g_strdup_printf ("%s/seed-%u", corpus, i);
      GBytes *seed = g_ptr_array_index (seeds, i);

      g_assert_true (
          g_file_set_contents (path, g_bytes_get_data (seed, NULL), g_bytes_get_size (seed), NULL));
    }
}

int
LLVMFuzzerInitialize (int *argc, char ***argv)
{
  GPtrArray *targets = tl_fuzz_get_targets ();
  const char *name = g_getenv ("TL_FUZZ_TARGET");
  const char *corpus = g_getenv ("TL_FUZZ_CORPUS");

  for (guint i = 0; i < targets->len; i++)
    {
      const TlFuzzTarget *target = g_ptr_array_index (targets, i);

      if (name == NULL)
        g_print ("%s\n", target->name);
      else if (g_str_equal (name, target->name))
        chosen = target;
    }
  if (name != NULL && chosen == NULL)
    g_printerr ("There is no target called %s.\n", name);
  if (chosen == NULL)
    exit (name == NULL ? EXIT_SUCCESS : EXIT_FAILURE);

  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  if (corpus != NULL)
    write_seeds (corpus);
  return 0;
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  chosen->run (data, size);
  return 0;
}
