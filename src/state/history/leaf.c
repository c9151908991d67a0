/* A leaf is: its length, a tag for each interval, their durations, the number of distinct payloads,
 * and those payloads. A tag has the payload's index and the duration's width, so that decoding
 * needs no branch. */
#include "state/history/leaf.h"

#include "core/hints.h"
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
  guint64 bits;
  guint32 cpu_and_state;
  guint8 tag;
  guint8 count;
  TlTime time;
  TlTime longest;
} Kind;

static inline gsize
hash_payload (const TlChange *change)
{
  const guint64 golden_ratio = G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);

  return (change->bits + ((guint64) change->cpu_and_state << 20)) * golden_ratio >>
         (64 - HASH_BITS);
}

/* Writes the tags, without their widths, and fills @kinds from the second on. Returns: the last. */
static Kind *
sort_into_kinds (guint8 *tag, const TlChange *changes, guint length, Kind *kinds)
{
  /* The first kind matches nothing. A collision only stores a payload twice. */
  guint8 kind_by_hash[1 << HASH_BITS] = { 0 };
  gsize n_kinds = 0;

  kinds[0] = (Kind){ .cpu_and_state = G_MAXUINT32 };
  for (const TlChange *change = changes; change < changes + length; change++)
    {
      TlTime duration = change[1].time - change->time;
      guint8 *slot = &kind_by_hash[hash_payload (change)];
      Kind *kind = &kinds[*slot];

      if (TL_LIKELY (kind->bits == change->bits && kind->cpu_and_state == change->cpu_and_state))
        {
          kind->time += duration;
          kind->longest = MAX (kind->longest, duration);
          kind->count++;
          *tag++ = kind->tag;
          continue;
        }

      guint8 new_tag = n_kinds++ << WIDTH_BITS;

      kinds[n_kinds] =
          (Kind){ change->bits, change->cpu_and_state, new_tag, 1, duration, duration };
      *slot = n_kinds;
      *tag++ = new_tag;
    }

  return &kinds[n_kinds];
}

static guint8 *
put_durations (guint8 *tag, const TlChange *changes, guint length)
{
  guint8 *out = tag + length;

  for (const TlChange *change = changes; change < changes + length; change++)
    {
      guint64 duration = change[1].time - change->time;
      guint64 stored = GUINT64_TO_LE (duration);
      /* The 1 gives x86's bit scan a register of its own, or it would wait for the previous one. */
      gsize width = width_by_bit[63 ^ (gsize) __builtin_clzll (duration | 1)];

      *tag++ |= width;
      memcpy (out, &stored, sizeof stored);
      out += widths[width];
    }

  return out;
}

guint8 *
tl_leaf_put (guint8 *out, const TlChange *changes, guint length, gboolean is_counter,
             TlSummary *summary)
{
  Kind kinds[1 + TL_LEAF_LENGTH];
  const Kind *last_kind = sort_into_kinds (out + 1, changes, length, kinds);

  *out = length;
  out = put_durations (out + 1, changes, length);

  *out++ = last_kind - kinds;
  for (const Kind *kind = kinds + 1; kind <= last_kind; kind++)
    {
      TlPayload payload = tl_payload_unpack (kind->bits, kind->cpu_and_state);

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
