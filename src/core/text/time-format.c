#include "core/text/time-format.h"

#include "core/base/errors.h"
#include "core/base/time-unit.h"
#include "core/text/digits.h"
#include "core/text/text.h"

#include <string.h>

/* No machine has been up for so long. Earlier times have no date and no time zone. */
#define EARLIEST_DATE (G_GINT64_CONSTANT (1000000000) * TL_SECOND)

#define MINUTE (60 * TL_SECOND)

/* Of the units that tl_time_unit_get_name() names. */
static const TlTime unit_lengths[TL_N_TIME_UNIT_NAMES] = { 1, TL_MICROSECOND, TL_MILLISECOND,
                                                           TL_SECOND };

static const struct
{
  const char *name;
  TlTime length;
} units_only_read[] = {
  { "us", TL_MICROSECOND },
  { "μs", TL_MICROSECOND }, /* The Greek letter, not the micro sign. */
  { "min", MINUTE },
};

/* Writing */

static GString *
start_with_sign (TlTime value, guint64 *magnitude)
{
  *magnitude = value < 0 ? -(guint64) value : (guint64) value;
  return g_string_new (value < 0 ? "-" : "");
}

/* What is left of @value after whole units, in groups of three digits. */
static void
append_decimals (GString *out, guint64 value, guint64 unit)
{
  for (char separator = '.'; unit > 1; separator = ' ')
    {
      unit /= 1000;
      g_string_append_printf (out, "%c%03u", separator, (guint) (value / unit % 1000));
    }
}

static void
append_exact (GString *out, guint64 value, guint64 unit)
{
  g_string_append_printf (out, "%" G_GUINT64_FORMAT, value / unit);
  append_decimals (out, value, unit);
}

gboolean
tl_time_has_date (TlTime time)
{
  return time > EARLIEST_DATE && !tl_time_unit_is_tick ();
}

static GDateTime *
to_date_time (TlTime time, TlTimeStyle style)
{
  gint64 seconds = time / TL_SECOND - (time % TL_SECOND < 0);

  return style == TL_TIME_STYLE_UTC || !tl_time_has_date (time)
             ? g_date_time_new_from_unix_utc (seconds)
             : g_date_time_new_from_unix_local (seconds);
}

char *
tl_time_format (TlTime time, TlTimeStyle style, TlTime origin)
{
  if (tl_time_unit_is_tick ())
    return style == TL_TIME_STYLE_RELATIVE
               ? tl_duration_format_exact ((TlTime) ((guint64) time - origin))
               : g_strdup_printf ("%" G_GINT64_FORMAT, time);

  if (style == TL_TIME_STYLE_RELATIVE)
    {
      guint64 magnitude;
      GString *out = start_with_sign ((TlTime) ((guint64) time - origin), &magnitude);

      append_exact (out, magnitude, TL_SECOND);
      return g_string_free (out, FALSE);
    }

  g_autoptr (GDateTime) date = to_date_time (time, style);
  GString *out = g_string_new (NULL);

  g_string_printf (out, "%02d:%02d:%02d", g_date_time_get_hour (date),
                   g_date_time_get_minute (date), g_date_time_get_second (date));
  append_decimals (out, (time % TL_SECOND + TL_SECOND) % TL_SECOND, TL_SECOND);
  return g_string_free (out, FALSE);
}

char *
tl_time_format_date (TlTime time, TlTimeStyle style)
{
  g_autoptr (GDateTime) date = to_date_time (time, style);

  return g_date_time_format (date, "%Y-%m-%d");
}

static guint
choose_unit (guint64 magnitude)
{
  guint unit = TL_N_TIME_UNIT_NAMES - 1;

  while (unit > 0 && magnitude < (guint64) unit_lengths[unit])
    unit--;
  return unit;
}

char *
tl_duration_format (TlTime duration)
{
  guint64 magnitude;
  GString *out = start_with_sign (duration, &magnitude);
  guint64 step = 1;

  /* Round first, so that 999.7 µs becomes 1.00 ms. Whole seconds are never rounded away. */
  while (magnitude / step >= 1000 && step < TL_SECOND)
    step *= 10;
  magnitude = (magnitude + step / 2) / step * step;

  guint unit = choose_unit (magnitude);
  guint whole_digits = 1;
  gsize start = out->len;

  for (guint64 whole = magnitude / unit_lengths[unit]; whole >= 10; whole /= 10)
    whole_digits++;
  append_exact (out, magnitude, unit_lengths[unit]);
  g_string_truncate (out, start + (whole_digits < 3 ? strlen ("1.23") : whole_digits));
  g_string_append_printf (out, " %s", tl_time_unit_get_name (unit));
  return g_string_free (out, FALSE);
}

char *
tl_duration_format_exact (TlTime duration)
{
  guint64 magnitude;
  GString *out = start_with_sign (duration, &magnitude);
  guint unit = choose_unit (magnitude);

  append_exact (out, magnitude, unit_lengths[unit]);
  g_string_append_printf (out, " %s", tl_time_unit_get_name (unit));
  return g_string_free (out, FALSE);
}

/* Reading */

static char *
remove_spaces (const char *text)
{
  GString *out = g_string_new (NULL);

  for (text += tl_text_count_spaces (text); *text != '\0'; text += tl_text_count_spaces (text))
    g_string_append_c (out, *text++);
  return g_string_free (out, FALSE);
}

static gsize
count_digits (const char *text)
{
  return strspn (text, "0123456789");
}

static TlTime
find_unit (const char *name)
{
  for (guint i = 0; i < TL_N_TIME_UNIT_NAMES; i++)
    if (g_str_equal (name, tl_time_unit_get_name (i)))
      return unit_lengths[i];
  for (gsize i = 0; i < G_N_ELEMENTS (units_only_read) && !tl_time_unit_is_tick (); i++)
    if (g_str_equal (name, units_only_read[i].name))
      return units_only_read[i].length;
  return 0;
}

/* Reads [SIGN]DIGITS[.DIGITS][UNIT] without floating point, which would lose nanoseconds. With no
 * unit, a whole number counts in @whole_unit and one with a point in @point_unit, unless that is 0.
 */
static gboolean
parse_amount (const char *text, TlTime whole_unit, TlTime point_unit, TlTime *amount)
{
  const char *whole = text + (*text == '+' || *text == '-');
  gsize n_whole = count_digits (whole);
  gboolean has_point = whole[n_whole] == '.';
  const char *decimals = whole + n_whole + has_point;
  gsize n_decimals = count_digits (decimals);
  const char *suffix = decimals + n_decimals;
  TlTime unit = *suffix ? find_unit (suffix) : has_point ? point_unit : whole_unit;
  TlTime value = 0;
  TlTime fraction = 0;

  if (unit == 0 || n_whole + n_decimals == 0)
    return FALSE;

  for (gsize i = 0; i < n_whole; i++)
    if (__builtin_mul_overflow (value, 10, &value) ||
        __builtin_add_overflow (value, whole[i] - '0', &value))
      return FALSE;
  for (gsize i = n_decimals; i-- > 0;)
    fraction = (fraction + (decimals[i] - '0') * unit) / 10;
  if (__builtin_mul_overflow (value, unit, &value) ||
      __builtin_add_overflow (value, fraction, &value))
    return FALSE;

  *amount = *text == '-' ? -value : value;
  return TRUE;
}

/* Reads HH:MM[:SS[.DIGITS]]. A clock shows no date: this takes the day of @origin, or the next
 * if that would put it well before @origin. */
static gboolean
parse_clock (const char *text, TlTimeStyle style, TlTime origin, TlTime *time)
{
  g_auto (GStrv) parts = g_strsplit (text, ":", 3);
  guint64 hour, minute;
  TlTime rest = 0;

  if (!g_ascii_string_to_unsigned (parts[0], 10, 0, 23, &hour, NULL) ||
      !g_ascii_string_to_unsigned (parts[1], 10, 0, 59, &minute, NULL) ||
      (parts[2] && !parse_amount (parts[2], TL_SECOND, TL_SECOND, &rest)) || rest < 0 ||
      rest >= MINUTE)
    return FALSE;

  g_autoptr (GDateTime) day = to_date_time (origin, style);
  g_autoptr (GDateTime) date = g_date_time_new (
      g_date_time_get_timezone (day), g_date_time_get_year (day), g_date_time_get_month (day),
      g_date_time_get_day_of_month (day), hour, minute, 0);
  gboolean is_next_day = g_date_time_difference (day, date) > G_TIME_SPAN_HOUR;
  g_autoptr (GDateTime) result = g_date_time_add_days (date, is_next_day);

  return !__builtin_mul_overflow (g_date_time_to_unix (result), TL_SECOND, time) &&
         !__builtin_add_overflow (*time, rest, time);
}

/* @amount is what @text, which is not a time of day, reads as. */
static gboolean
counts_from_origin (const char *text, TlTimeStyle style, TlTime amount)
{
  gboolean has_unit = text[strspn (text, "+-.0123456789")] != '\0';

  if (*text == '+')
    return TRUE;
  /* Nobody means 2 s after the epoch, or 50 years into a trace. */
  if (has_unit)
    return !tl_time_has_date (amount);
  /* Where times count from the start, only whole nanoseconds, as programs write them, do not. */
  return style == TL_TIME_STYLE_RELATIVE && text[count_digits (text)] != '\0';
}

static gboolean
parse_time (const char *text, TlTimeStyle style, TlTime origin, TlTime *time)
{
  if (strchr (text, ':'))
    return !tl_time_unit_is_tick () && parse_clock (text, style, origin, time);

  return parse_amount (text, 1, tl_time_unit_is_tick () ? 0 : TL_SECOND, time) &&
         (!counts_from_origin (text, style, *time) ||
          !__builtin_add_overflow (*time, origin, time));
}

static gboolean
reject (const char *text, const char *advice, GError **error)
{
  g_autofree char *shown = tl_text_to_printable (text, -1);

  if (tl_time_unit_is_tick ())
    advice = "a number of ticks, which this trace's clock counts at an unknown rate. Give a whole "
             "number, or one such as 1.5Mticks";
  return tl_fail (error, TL_ERROR_USAGE, "“%s” is not %s", shown, advice);
}

gboolean
tl_time_parse (const char *text, TlTimeStyle style, TlTime origin, TlTime *time, GError **error)
{
  g_autofree char *compact = remove_spaces (text);

  return parse_time (compact, style, origin, time) ||
         reject (text,
                 "a time. Give nanoseconds, seconds with a point, a time of day such as "
                 "11:43:29.5, or a time from the start such as +1.5s",
                 error);
}

char *
tl_time_explain_outside (TlTime time, TlRange events)
{
  if (time < events.begin)
    {
      g_autofree char *first = tl_time_format (events.begin, TL_TIME_STYLE_LOCAL, 0);
      g_autoptr (GString) seconds = g_string_new (NULL);

      tl_string_append_seconds (seconds, events.begin);
      return g_strdup_printf ("is outside the trace, before its first event at %s (%s). A time "
                              "from that event has a unit, as in 1.5%s",
                              seconds->str, first,
                              tl_time_unit_get_name (TL_N_TIME_UNIT_NAMES - 1));
    }

  /* An exclusive end must pass the last event to include it. */
  if (time <= tl_time_shift (events.end, 1) || events.end == TL_TIME_MAX)
    return NULL;

  g_autofree char *length = tl_duration_format (tl_range_length (events));

  return g_strdup_printf ("is outside the trace, which ends %s after its first event", length);
}

gboolean
tl_duration_parse (const char *text, TlTime *duration, GError **error)
{
  g_autofree char *compact = remove_spaces (text);

  return parse_amount (compact, 1, 0, duration) ||
         reject (text, "a duration. Give a number and a unit (ns, us, ms, s or min), such as 1.5ms",
                 error);
}
