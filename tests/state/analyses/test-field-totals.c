/* Sums and extremes at the limits of their types. */
#include "state/analyses/events/field-totals.h"

#include <math.h>

#define UNSIGNED(number) (&(TlValue){ .type = TL_VALUE_UNSIGNED, .u = (number) })
#define SIGNED(number) (&(TlValue){ .type = TL_VALUE_SIGNED, .i = (number) })
#define REAL(number) (&(TlValue){ .type = TL_VALUE_FLOAT, .f = (number) })

static void
assert_totals (const TlFieldTotals *totals, const char *sum, const char *min, const char *max)
{
  g_autofree char *found_sum = tl_field_totals_format_sum (totals);
  g_autofree char *found_min = tl_field_totals_format_min (totals);
  g_autofree char *found_max = tl_field_totals_format_max (totals);

  g_assert_cmpstr (found_sum, ==, sum);
  g_assert_cmpstr (found_min, ==, min);
  g_assert_cmpstr (found_max, ==, max);
}

static void
test_integers (void)
{
  TlFieldTotals high = { 0 }, low = { 0 };

  tl_field_totals_add (&high, UNSIGNED (G_MAXUINT64));
  tl_field_totals_add (&high, UNSIGNED (G_MAXUINT64 - 1));
  assert_totals (&high, "36893488147419103229", "18446744073709551614", "18446744073709551615");

  tl_field_totals_add (&low, SIGNED (G_MININT64));
  tl_field_totals_add (&low, SIGNED (-1));
  assert_totals (&low, "-9223372036854775809", "-9223372036854775808", "-1");

  tl_field_totals_merge (&high, &low);
  assert_totals (&high, "27670116110564327420", "-9223372036854775808", "18446744073709551615");
}

static void
test_reals (void)
{
  TlFieldTotals totals = { 0 };

  tl_field_totals_add (&totals, NULL);
  tl_field_totals_add (&totals, REAL (NAN));
  assert_totals (&totals, NULL, NULL, NULL);

  tl_field_totals_add (&totals, REAL (0.5));
  tl_field_totals_add (&totals, SIGNED (2));
  assert_totals (&totals, "2.5", "0.5", "2");

  tl_field_totals_add (&totals, REAL (INFINITY));
  tl_field_totals_add (&totals, REAL (-INFINITY));
  assert_totals (&totals, NULL, "-1e999", "1e999");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/field-totals/integers", test_integers);
  g_test_add_func ("/field-totals/reals", test_reals);
  return g_test_run ();
}
