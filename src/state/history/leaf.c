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

/* By a duration's highest bit. */
static const guint8 width_by_bit[64] = { [16 ... 23] = 1, [24 ... 31] = 2, [32 ... 63] = 3 };

/* The intervals of a leaf that have one payload. */
typedef struct
{
  TlChange example;
  TlTime time;
  TlTime longest;
  guint64 count;
  guint64 tag;
  guint64 unused; /* A size of 64 bytes makes indexing a shift. */
} Kind;

static inline guint
hash_payload (const TlChange *change)
{
  const guint64 golden_ratio = G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);

  return (change->bits + ((guint64) change->cpu_and_state << 20)) * golden_ratio >>
         (64 - HASH_BITS);
}

guint8 *
tl_leaf_put (guint8 *out, const TlChange *changes, guint length, gboolean is_counter,
             TlSummary *summary)
{
  /* The first kind matches nothing. A collision only stores a payload twice. */
  Kind kinds[1 + TL_LEAF_LENGTH];
  Kind *last_kind = kinds;
  guint8 kind_by_hash[1 << HASH_BITS] = { 0 };
  guint8 *tag = out + 1;

  kinds[0].example = (TlChange){ .cpu_and_state = G_MAXUINT32 };
  *out = length;
  out = tag + length;

  for (const TlChange *change = changes; change < changes + length; change++)
    {
      TlTime duration = change[1].time - change->time;
      guint64 stored = GUINT64_TO_LE (duration);
      guint width = width_by_bit[63 ^ __builtin_clzll (duration)];
      guint8 *slot = &kind_by_hash[hash_payload (change)];
      Kind *kind = &kinds[*slot];

      if (kind->example.bits != change->bits ||
          kind->example.cpu_and_state != change->cpu_and_state)
        {
          kind = ++last_kind;
          *slot = kind - kinds;
          *kind = (Kind){ *change, .tag = (kind - kinds - 1) << WIDTH_BITS };
        }

      kind->time += duration;
      kind->longest = MAX (kind->longest, duration);
      kind->count++;
      *tag++ = kind->tag | width;
      memcpy (out, &stored, sizeof stored);
      out += widths[width];
    }

  *out++ = last_kind - kinds;
  for (const Kind *kind = kinds + 1; kind <= last_kind; kind++)
    {
      TlPayload payload = tl_change_get_payload (&kind->example);

      out = tl_payload_put (out, payload, is_counter);
      tl_summary_add_alike (summary, &payload, kind->count, kind->time, kind->longest, is_counter);
    }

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
