/* Times and ranges of time. */
#pragma once

#include <glib.h>

/* Nanoseconds: since the clock's origin for an instant, or a duration. */
typedef gint64 TlTime;

#define TL_TIME_MIN G_MININT64
#define TL_TIME_MAX G_MAXINT64
#define TL_TIME_NONE TL_TIME_MIN

#define TL_MICROSECOND G_GINT64_CONSTANT (1000)
#define TL_MILLISECOND G_GINT64_CONSTANT (1000000)
#define TL_SECOND G_GINT64_CONSTANT (1000000000)

typedef struct
{
  TlTime begin;
  TlTime end; /* Exclusive. */
} TlRange;

#define TL_RANGE_ALL ((TlRange){ TL_TIME_MIN, TL_TIME_MAX })
/* The empty range from which to start a union. */
#define TL_RANGE_NONE ((TlRange){ TL_TIME_MAX, TL_TIME_MIN })

static inline gboolean
tl_range_is_empty (TlRange range)
{
  return range.end <= range.begin;
}

static inline TlTime
tl_range_length (TlRange range)
{
  return tl_range_is_empty (range) ? 0 : range.end - range.begin;
}

static inline gboolean
tl_range_contains (TlRange range, TlTime time)
{
  return range.begin <= time && time < range.end;
}

static inline TlRange
tl_range_intersect (TlRange a, TlRange b)
{
  return (TlRange){ MAX (a.begin, b.begin), MIN (a.end, b.end) };
}

/* The shortest range that holds both. An empty one adds nothing. */
static inline TlRange
tl_range_union (TlRange a, TlRange b)
{
  if (tl_range_is_empty (a) || tl_range_is_empty (b))
    return tl_range_is_empty (b) ? a : b;
  return (TlRange){ MIN (a.begin, b.begin), MAX (a.end, b.end) };
}

/* @time + @offset, kept strictly between TL_TIME_MIN and TL_TIME_MAX, which stand for no time. */
static inline TlTime
tl_time_shift (TlTime time, TlTime offset)
{
  TlTime sum;

  if (__builtin_add_overflow (time, offset, &sum))
    sum = offset < 0 ? TL_TIME_MIN : TL_TIME_MAX;
  return CLAMP (sum, TL_TIME_MIN + 1, TL_TIME_MAX - 1);
}
