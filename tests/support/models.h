/* Loaded models, for the tests of analyses. None uses the cache. */
#pragma once

#include "state/model/model.h"

/* Segment lengths: one that cuts even a small trace into many, and one that never cuts. */
#define TL_TEST_SHORT_SEGMENTS 500
#define TL_TEST_ONE_SEGMENT G_MAXUINT32

/* See script.h. */
TlModel *tl_test_load_script (const char *script);

/* @name is "sample", a fixture, or an external trace such as "public/pacman".
 * Returns: (nullable): NULL, with the test skipped, if that is absent. */
TlModel *tl_test_load_trace (const char *name, guint64 segment_length);

/* Adds a case for each of some kernel traces, whose name is its data. */
void tl_test_add_for_kernel_traces (const char *path, GTestDataFunc test);

/* A range from the test's seed. Its ends are often those of segments. */
TlRange tl_test_pick_range (TlModel *model);

char *tl_test_join_sorted (GPtrArray *lines);
