/* The sum and the extremes of a field's values. They are exact as long as all are integers. */
#pragma once

#include "core/trace/value.h"

/* It holds any signed or unsigned 64-bit value, and the sum of 2^63 of them. */
__extension__ typedef __int128 TlWideInt;

/* Starts as zeros. */
typedef struct
{
  guint64 n_integers, n_reals;
  TlWideInt sum, min, max;
  double real_sum, real_min, real_max;
} TlFieldTotals;

/* It ignores NULL, NaN and whatever is not a number. */
void tl_field_totals_add (TlFieldTotals *self, const TlValue *value);
void tl_field_totals_merge (TlFieldTotals *self, const TlFieldTotals *other);

/* Each gives a number as JSON writes it, or NULL if there is none. */
char *tl_field_totals_format_sum (const TlFieldTotals *self);
char *tl_field_totals_format_min (const TlFieldTotals *self);
char *tl_field_totals_format_max (const TlFieldTotals *self);
