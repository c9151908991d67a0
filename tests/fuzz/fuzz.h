/* Fuzzing targets. Each is one file that ends with TL_FUZZ_TARGET(), and one line in meson.build.
 *
 * The test suite runs a few mutations of every target's seeds; scripts/fuzz runs libFuzzer. */
#pragma once

#include <glib.h>

/* Seven kernel events, with every kind of field that ftrace has. */
#define TL_FUZZ_SMALL_TRACE TL_SOURCE_ROOT "/tests/fixtures/ftrace/one-page.dat"

typedef struct
{
  const char *name;
  void (*run) (const guint8 *data, gsize size); /* It may reject the input, but nothing worse. */
  void (*add_seeds) (GPtrArray *seeds);         /* GBytes: valid inputs, of a few KiB. */
} TlFuzzTarget;

#define TL_FUZZ_TARGET(name, run, add_seeds)                                                       \
  __attribute__ ((constructor)) static void register_##add_seeds (void)                            \
  {                                                                                                \
    static const TlFuzzTarget target = { name, run, add_seeds };                                   \
    g_ptr_array_add (tl_fuzz_get_targets (), (gpointer) &target);                                  \
  }

GPtrArray *tl_fuzz_get_targets (void);

/* Returns: (transfer full): the GBytes. */
GPtrArray *tl_fuzz_list_seeds (const TlFuzzTarget *target);

/* Up to @max_size bytes of a file, by its path from the top of the project. */
GBytes *tl_fuzz_load (const char *path, gsize max_size);

/* An input can hold several files. This joins @parts into one, and takes them over. */
GBytes *tl_fuzz_join (GBytes **parts, guint n_parts);

/* Writes the parts of an input as the files @names, which end with NULL, in an otherwise empty
 * scratch folder. Returns: that folder. */
const char *tl_fuzz_write_files (const guint8 *data, gsize size, const char *const *names);

/* Opens @path with @reader and, if that works, reads every field of every event. */
void tl_fuzz_read_trace (const char *path, const char *reader);

/* The same, for what tl_fuzz_write_files() wrote last. Some inputs also go through every analysis.
 */
void tl_fuzz_analyse_trace (const char *path, const char *reader);
