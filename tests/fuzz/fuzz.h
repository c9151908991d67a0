/* Fuzzing targets. Each is one file that ends with TL_FUZZ_TARGET(), and one line in meson.build.
 *
 * The test suite runs a few mutations of every target's seeds; scripts/fuzz runs libFuzzer. */
#pragma once

#include <glib.h>

/* Kernel traces of a few events: one with every kind of field, and one with every form of line. */
#define TL_FUZZ_TRACE_DAT "tests/fixtures/ftrace/one-page.dat"
#define TL_FUZZ_FTRACE_TEXT "tests/fixtures/ftrace/line-forms.txt"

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

/* Loading a model costs many times as much as reading a small trace, so only some inputs get one:
 * always the same ones. */
gboolean tl_fuzz_is_worth_a_model (const guint8 *data, gsize size);

/* Writes the files and reads them. If they are worth a model, it runs every analysis too. */
void tl_fuzz_analyse_files (const guint8 *data, gsize size, const char *const *names,
                            const char *reader);
