/* Runs every fuzzing target on its seeds, and on the same mutations of them each time. */
#include "fuzz/fuzz.h"
#include "support/paths.h"

#define N_MUTANTS 150
#define MAX_CHANGES 4
#define MAX_STRETCH 16

static void
change (GString *input, GRand *random)
{
  static const char extremes[] = { 0, 1, 0x7f, (char) 0x80, (char) 0xff, '0', '9' };
  gsize at = g_rand_int_range (random, 0, input->len);
  gsize length = g_rand_int_range (random, 1, MIN (input->len - at, MAX_STRETCH) + 1);

  switch (g_rand_int_range (random, 0, 5))
    {
    case 0:
      input->str[at] ^= 1 << g_rand_int_range (random, 0, 8);
      break;
    case 1:
      memset (input->str + at, extremes[g_rand_int_range (random, 0, sizeof extremes)], length);
      break;
    case 2:
      g_string_erase (input, at, length);
      break;
    case 3:
      g_string_insert_len (input, g_rand_int_range (random, 0, input->len), input->str + at,
                           length);
      break;
    default:
      g_string_truncate (input, input->len - length);
    }
}

static void
run_changed (const TlFuzzTarget *target, GBytes *seed, guint n_changes, GRand *random)
{
  g_autoptr (GString) input =
      g_string_new_len (g_bytes_get_data (seed, NULL), g_bytes_get_size (seed));

  for (guint i = 0; i < n_changes && input->len > 0; i++)
    change (input, random);

  /* Of the exact size, so that a sanitizer sees a read past its end. */
  g_autofree guint8 *copy = g_memdup2 (input->str, MAX (input->len, 1));

  target->run (copy, input->len);
}

static void
test_target (gconstpointer data)
{
  g_autoptr (GPtrArray) seeds = tl_fuzz_list_seeds (data);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint i = 0; i < seeds->len + N_MUTANTS; i++)
    run_changed (data, g_ptr_array_index (seeds, i % seeds->len),
                 i < seeds->len ? 0 : g_rand_int_range (random, 1, MAX_CHANGES + 1), random);
}

int
main (int argc, char **argv)
{
  GPtrArray *targets = tl_fuzz_get_targets ();

  tl_test_init (&argc, &argv);
  for (guint i = 0; i < targets->len; i++)
    {
      const TlFuzzTarget *target = g_ptr_array_index (targets, i);
      g_autofree char *path = g_strconcat ("/mutations/", target->name, NULL);

      g_test_add_data_func (path, target, test_target);
    }
  return g_test_run ();
}
