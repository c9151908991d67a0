#include "state/analyses/events/field-totals.h"

#include "core/text/digits.h"

#include <math.h>

void
tl_field_totals_merge (TlFieldTotals *self, const TlFieldTotals *other)
{
  if (other->n_integers > 0)
    {
      self->min = self->n_integers > 0 ? MIN (self->min, other->min) : other->min;
      self->max = self->n_integers > 0 ? MAX (self->max, other->max) : other->max;
      self->sum += other->sum;
      self->n_integers += other->n_integers;
    }
  if (other->n_reals > 0)
    {
      self->real_min = self->n_reals > 0 ? MIN (self->real_min, other->real_min) : other->real_min;
      self->real_max = self->n_reals > 0 ? MAX (self->real_max, other->real_max) : other->real_max;
      self->real_sum += other->real_sum;
      self->n_reals += other->n_reals;
    }
}

void
tl_field_totals_add (TlFieldTotals *self, const TlValue *value)
{
  if (value != NULL && tl_value_type_is_integer (value->type))
    {
      TlWideInt number = value->type == TL_VALUE_SIGNED ? (TlWideInt) value->i : value->u;

      tl_field_totals_merge (self, &(TlFieldTotals){ 1, 0, number, number, number });
    }
  else if (value != NULL && value->type == TL_VALUE_FLOAT && !isnan (value->f))
    tl_field_totals_merge (
        self, &(TlFieldTotals){
                  .n_reals = 1, .real_sum = value->f, .real_min = value->f, .real_max = value->f });
}

static char *
format_integer (TlWideInt number)
{
  GString *out = g_string_new (NULL);

  for (TlWideInt rest = ABS (number); rest > 0 || out->len == 0; rest /= 10)
    g_string_prepend_c (out, (char) ('0' + rest % 10));
  if (number < 0)
    g_string_prepend_c (out, '-');
  return g_string_free (out, FALSE);
}

static char *
format_real (double number)
{
  if (isnan (number))
    return NULL;
  /* JSON has no infinity, but its readers round this to one. */
  if (isinf (number))
    return g_strdup (number > 0 ? "1e999" : "-1e999");

  GString *out = g_string_new (NULL);

  tl_string_append_double (out, number);
  return g_string_free (out, FALSE);
}

char *
tl_field_totals_format_sum (const TlFieldTotals *self)
{
  if (self->n_reals > 0)
    return format_real (self->real_sum + (double) self->sum);
  return self->n_integers > 0 ? format_integer (self->sum) : NULL;
}

char *
tl_field_totals_format_min (const TlFieldTotals *self)
{
  if (self->n_integers > 0 && (self->n_reals == 0 || (double) self->min <= self->real_min))
    return format_integer (self->min);
  return self->n_reals > 0 ? format_real (self->real_min) : NULL;
}

char *
tl_field_totals_format_max (const TlFieldTotals *self)
{
  if (self->n_integers > 0 && (self->n_reals == 0 || (double) self->max >= self->real_max))
    return format_integer (self->max);
  return self->n_reals > 0 ? format_real (self->real_max) : NULL;
}
