/* Conditions that a statement implies without stating them. SQLite hands a table only comparisons
 * of a bare column, so without these, two common ways to join intervals would try every pair. */
#pragma once

#include <glib.h>

typedef struct
{
  gsize offset; /* The end of the condition that implies it. */
  char *text;   /* To insert there. It begins with AND. */
} TlSqlImplied;

/* These return an array of TlSqlImplied, from the last in @text to the first. */

/* `overlap(a, b, c, d) > 0` implies `a < d AND c < b`. */
GArray *tl_sql_imply_overlaps (const char *text);

/* A comparison with `t.start_ns + t.duration_ns` implies the same with `t.end_ns`, but only if t is
 * one of our tables. Each text reads t.duration_ns and no other, so the caller can see whose it is.
 */
GArray *tl_sql_imply_ends (const char *text);
