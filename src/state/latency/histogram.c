#include "state/latency/histogram.h"

#include <string.h>

#define N_BUCKETS ((64 - TL_HISTOGRAM_PRECISION_BITS) * TL_HISTOGRAM_OCTAVE)

void
tl_histogram_clear (TlHistogram *self)
{
  g_free (self->counts);
  *self = (TlHistogram){ 0 };
}

TlTime
tl_histogram_get_floor (guint bucket)
{
  guint shift = MAX (bucket / TL_HISTOGRAM_OCTAVE, 1) - 1;

  if (bucket >= N_BUCKETS)
    return TL_TIME_MAX;
  return (TlTime) (bucket - shift * TL_HISTOGRAM_OCTAVE) << shift;
}

void
tl_histogram_widen (TlHistogram *self, guint bucket)
{
  guint first = bucket - bucket % TL_HISTOGRAM_OCTAVE;
  guint end = first + TL_HISTOGRAM_OCTAVE;

  if (self->length > 0)
    {
      first = MIN (first, self->first);
      end = MAX (end, (guint) self->first + self->length);
    }

  guint32 *counts = g_new0 (guint32, end - first);

  if (self->length > 0)
    memcpy (counts + (self->first - first), self->counts, self->length * sizeof *counts);
  g_free (self->counts);
  *self = (TlHistogram){ counts, first, end - first };
}

guint64
tl_histogram_count (const TlHistogram *self, guint from, guint to)
{
  guint end = MIN (to, (guint) self->first + self->length);
  guint64 count = 0;

  for (guint bucket = MAX (from, self->first); bucket < end; bucket++)
    count += self->counts[bucket - self->first];
  return count;
}

TlTime
tl_histogram_estimate (const TlHistogram *self, guint64 rank)
{
  guint index = 0;

  for (; index + 1 < self->length && rank > self->counts[index]; index++)
    rank -= self->counts[index];

  TlTime floor = tl_histogram_get_floor (self->first + index);

  return floor + (tl_histogram_get_floor (self->first + index + 1) - floor) / 2;
}

/* Each bucket in use is its distance from the one before, and its count. A distance of 0 ends. */
void
tl_histogram_write (const TlHistogram *self, GByteArray *out)
{
  guint start = out->len;
  int previous = -1;

  g_byte_array_set_size (out, start + (2 * self->length + 1) * TL_VARINT_MAX);

  guint8 *next = out->data + start;

  for (int i = 0; i < self->length; i++)
    if (self->counts[i] != 0)
      {
        next = tl_varint_put (next, self->first + i - previous);
        next = tl_varint_put (next, self->counts[i]);
        previous = self->first + i;
      }

  next = tl_varint_put (next, 0);
  g_byte_array_set_size (out, next - out->data);
}

void
tl_histogram_merge (TlHistogram *self, TlByteReader *reader)
{
  guint64 end = 0;

  for (guint64 step; (step = tl_bytes_take_uint (reader)) != 0 && step <= N_BUCKETS - end;)
    {
      end += step;
      tl_histogram_add (self, end - 1, tl_bytes_take_uint (reader));
    }
}
