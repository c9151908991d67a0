#include "state/sql/functions.h"

#include "state/sql/vtab/plan.h"

#include <math.h>
#include <stdlib.h>

#define MEDIAN_PERCENT 50

typedef union
{
  gint64 integer;
  double real;
} Number;

/* The values of one group. They stay integers while they can, since a double would round a time. */
typedef struct
{
  Number *numbers; /* From SQLite's allocator, so that its limit applies. */
  gsize length, capacity;
  gboolean are_real;
  double percent;
} Sample;

static gboolean
append (Sample *self, TlSqlValue value)
{
  if (self->length == self->capacity)
    {
      gsize capacity = self->capacity * 2 + 16;
      Number *numbers = sqlite3_realloc64 (self->numbers, capacity * sizeof *numbers);

      if (numbers == NULL)
        return FALSE;
      self->numbers = numbers;
      self->capacity = capacity;
    }

  for (gsize i = 0; value.type != TL_SQL_INTEGER && !self->are_real && i < self->length; i++)
    self->numbers[i].real = (double) self->numbers[i].integer;
  self->are_real |= value.type != TL_SQL_INTEGER;

  Number *added = &self->numbers[self->length++];

  if (!self->are_real)
    added->integer = value.integer;
  else
    added->real = tl_sql_value_to_double (value);
  return TRUE;
}

static gboolean
is_percent (sqlite3_value *value)
{
  return (sqlite3_value_type (value) == SQLITE_INTEGER ||
          sqlite3_value_type (value) == SQLITE_FLOAT) &&
         sqlite3_value_double (value) >= 0 && sqlite3_value_double (value) <= 100;
}

static void
add_to_sample (sqlite3_context *context, int argc, sqlite3_value **argv)
{
  Sample *self = sqlite3_aggregate_context (context, sizeof *self);
  TlSqlValue value = tl_sql_value_parse_huge (tl_sql_value_from_sqlite (argv[0]));
  double percent = argc > 1 ? sqlite3_value_double (argv[1]) : MEDIAN_PERCENT;

  if (self != NULL && argc > 1 &&
      (!is_percent (argv[1]) || (self->length > 0 && percent != self->percent)))
    sqlite3_result_error (
        context, _ ("percentile needs one number from 0 to 100 as its second argument"), -1);
  else if (value.type == TL_SQL_TEXT)
    sqlite3_result_error (context,
                          argc > 1 ? _ ("percentile needs numbers, but was given text")
                                   : _ ("median needs numbers, but was given text"),
                          -1);
  else if (self == NULL || (value.type != TL_SQL_NULL && !append (self, value)))
    sqlite3_result_error_nomem (context);
  else
    self->percent = percent;
}

static int
compare_integers (gconstpointer a, gconstpointer b)
{
  const Number *first = a, *second = b;

  return (first->integer > second->integer) - (first->integer < second->integer);
}

static int
compare_reals (gconstpointer a, gconstpointer b)
{
  const Number *first = a, *second = b;

  return (first->real > second->real) - (first->real < second->real);
}

/* Between two values it interpolates. */
static void
give_percentile (sqlite3_context *context, Sample *self)
{
  /* In hundredths, so that a whole percentage gives an exact result. */
  double rank = self->percent * (double) (self->length - 1), part = fmod (rank, 100);
  gsize below = (gsize) llround ((rank - part) / 100);

  qsort (self->numbers, self->length, sizeof (Number),
         self->are_real ? compare_reals : compare_integers);

  Number low = self->numbers[below], high = self->numbers[below + (part > 0)];

  if (self->are_real)
    {
      sqlite3_result_double (context, low.real == high.real
                                          ? low.real
                                          : low.real + (high.real - low.real) * part / 100);
      return;
    }

  double step = (double) ((guint64) high.integer - (guint64) low.integer) * part / 100;

  /* Beyond 2^53, the nearest integer is closer than any double. */
  if (step == floor (step) || fabs ((double) low.integer + step) >= 0x1p53)
    sqlite3_result_int64 (context, (gint64) ((guint64) low.integer + (guint64) round (step)));
  else
    sqlite3_result_double (context, (double) low.integer + step);
}

static void
finish_sample (sqlite3_context *context)
{
  Sample *self = sqlite3_aggregate_context (context, 0);

  if (self != NULL && self->length > 0)
    give_percentile (context, self);
  if (self != NULL)
    sqlite3_free (self->numbers);
}

static gboolean
is_number (sqlite3_value *value)
{
  return sqlite3_value_type (value) == SQLITE_INTEGER || sqlite3_value_type (value) == SQLITE_FLOAT;
}

/* overlap (start, end, start, end, …): the length of what all those intervals share. */
static void
measure_overlap (sqlite3_context *context, int argc, sqlite3_value **argv)
{
  TlRange shared = TL_RANGE_ALL;

  if (argc < 4 || argc % 2 != 0)
    {
      sqlite3_result_error (context, _ ("overlap needs the start and end of each of two intervals"),
                            -1);
      return;
    }

  for (int i = 0; i < argc; i += 2)
    {
      if (sqlite3_value_type (argv[i]) == SQLITE_NULL ||
          sqlite3_value_type (argv[i + 1]) == SQLITE_NULL)
        return;
      if (!is_number (argv[i]) || !is_number (argv[i + 1]))
        {
          sqlite3_result_error (context, _ ("overlap needs numbers"), -1);
          return;
        }
      shared = tl_range_intersect (
          shared, (TlRange){ sqlite3_value_int64 (argv[i]), sqlite3_value_int64 (argv[i + 1]) });
    }

  gint64 length = 0;

  if (!tl_range_is_empty (shared) && __builtin_sub_overflow (shared.end, shared.begin, &length))
    length = G_MAXINT64;
  sqlite3_result_int64 (context, length);
}

/* signed (x): the same 64 bits as a signed integer. */
static void
make_signed (sqlite3_context *context, int argc, sqlite3_value **argv)
{
  TlSqlValue value = tl_sql_value_parse_huge (tl_sql_value_from_sqlite (argv[0]));

  if (value.type == TL_SQL_HUGE || value.type == TL_SQL_INTEGER)
    sqlite3_result_int64 (context, value.integer);
  else if (value.type != TL_SQL_NULL)
    sqlite3_result_error (context, _ ("signed needs an integer"), -1);
}

void
tl_sql_add_functions (sqlite3 *connection)
{
  int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS;

  sqlite3_create_function (connection, "median", 1, flags, NULL, NULL, add_to_sample,
                           finish_sample);
  sqlite3_create_function (connection, "percentile", 2, flags, NULL, NULL, add_to_sample,
                           finish_sample);
  sqlite3_create_function (connection, "overlap", -1, flags, NULL, measure_overlap, NULL, NULL);
  sqlite3_create_function (connection, "signed", 1, flags, NULL, make_signed, NULL, NULL);
}
