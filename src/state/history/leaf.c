/* A leaf is: its length, a tag for each interval, their durations, the number of distinct payloads,
 * and those payloads. A tag has the payload's index and the duration's width, so that decoding
 * needs no branch. */
#include "state/history/leaf.h"

#include "state/history/summary.h"

#include <string.h>

#define WIDTH_BITS 2
#define WIDTH_MASK ((1 << WIDTH_BITS) - 1)
#define HASH_BITS 7

G_STATIC_ASSERT (TL_LEAF_LENGTH <= 256 >> WIDTH_BITS);

static const guint8 widths[] = { 2, 3, 4, 8 };
static const guint64 width_masks[] = { 0xffff, 0xffffff, 0xffffffff, G_MAXUINT64 };

static inline guint
hash_payload (const TlPayload *payload)
{
  const guint64 golden_ratio = G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);

  return (payload->bits + ((guint64) payload->cpu << 24 | (guint64) payload->state << 20)) *
             golden_ratio >>
         (64 - HASH_BITS);
}

static inline gboolean
payloads_equal (const TlPayload *a, const TlPayload *b)
{
  return (a->bits == b->bits) & (a->cpu == b->cpu) & (a->state == b->state);
}

guint8 *
tl_leaf_put (guint8 *out, const TlChange *changes, guint length, gboolean is_counter,
             TlSummary *summary)
{
  /* A collision only stores a payload twice. */
  guint8 kind_by_hash[1 << HASH_BITS] = { 0 };
  const TlPayload *payloads[TL_LEAF_LENGTH] = { &changes[0].payload };
  guint n_payloads = 1;
  guint8 *tags = out + 1;
  TlSummary totals = *summary; /* A local one cannot alias @out, and stays in registers. */

  *out = length;
  out = tags + length;
  for (guint i = 0; i < length; i++)
    {
      const TlPayload *payload = &changes[i].payload;
      guint64 duration = changes[i + 1].time - changes[i].time;
      guint width =
          (duration > width_masks[0]) + (duration > width_masks[1]) + (duration > width_masks[2]);
      guint64 stored = GUINT64_TO_LE (duration);
      guint hash = hash_payload (payload);
      guint kind = kind_by_hash[hash];

      if (!payloads_equal (payloads[kind], payload))
        {
          kind_by_hash[hash] = kind = n_payloads++;
          payloads[kind] = payload;
        }

      tags[i] = kind << WIDTH_BITS | width;
      memcpy (out, &stored, sizeof stored);
      out += widths[width];
      tl_summary_add (&totals, duration, payload, is_counter);
    }

  *out++ = n_payloads;
  for (guint kind = 0; kind < n_payloads; kind++)
    out = tl_payload_put (out, *payloads[kind], is_counter);

  *summary = totals;
  return out;
}

void
tl_leaf_take (TlLeaf *leaf, const guint8 *bytes, TlTime begin)
{
  guint length = bytes[0];
  const guint8 *tags = bytes + 1;
  const guint8 *in = tags + length;

  leaf->length = length;
  leaf->times[0] = begin;
  for (guint i = 0; i < length; i++)
    {
      guint tag = tags[i];
      guint64 stored;

      memcpy (&stored, in, sizeof stored);
      in += widths[tag & WIDTH_MASK];
      begin += GUINT64_FROM_LE (stored) & width_masks[tag & WIDTH_MASK];
      leaf->times[i + 1] = begin;
      leaf->kinds[i] = tag >> WIDTH_BITS;
    }

  for (guint kind = 0, n_payloads = *in++; kind < n_payloads; kind++)
    leaf->payloads[kind] = tl_payload_take (&in);
}
