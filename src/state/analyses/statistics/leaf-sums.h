/* Adds up the parts of leaves that the meters hand in, on a worker, and writes their summary. */
#pragma once

#include "core/threads/deferred.h"
#include "state/kernel/entities.h"
#include "state/store/cache/record-table.h"

/* A leaf sees few types of event, so it has this many counts in itself. */
#define TL_N_TALLIES 8

/* Whose a leaf is. */
typedef struct
{
  guint32 thread; /* A TlThreadId, or the string of a stranger if @is_stranger. */
  TlStringId submode;
  gint32 cpu;
  guint16 host;
  guint8 status; /* A TlCpuStatus, which tells the mode. */
  guint8 is_stranger;
} TlLeafOwner;

static inline TlRecordKey
tl_leaf_owner_pack (TlLeafOwner owner)
{
  return (TlRecordKey){ (guint64) owner.thread << 32 | owner.submode,
                        (guint64) (guint32) owner.cpu << 32 | (guint32) owner.host << 16 |
                            owner.is_stranger << 8 | owner.status };
}

typedef struct
{
  guint32 type; /* From tl_leaf_sums_add_type(). */
  guint32 n_events;
} TlEventTally;

typedef struct
{
  TlRecordKey key; /* A packed TlLeafOwner. */
  TlTime cpu_ns;
  TlTime cumulative_ns;
  TlTime elapsed_ns;
  TlEventTally tallies[TL_N_TALLIES]; /* A type takes that of its number, if it can. */
  TlStringId process_name;
} TlLeafPart;

/* Returns: the tally of @type, or an unused one, or else NULL. */
static inline TlEventTally *
tl_leaf_part_find_tally (TlLeafPart *part, guint32 type)
{
  for (guint i = 0; i < TL_N_TALLIES; i++)
    {
      TlEventTally *tally = &part->tallies[(type + i) % TL_N_TALLIES];

      if (tally->type == type || tally->n_events == 0)
        return tally;
    }

  return NULL;
}

typedef struct
{
  /*< private >*/
  TlDeferred parts;
  TlRecordTable leaves;
  TlRecordTable counts;
  GArray *types;
} TlLeafSums;

void tl_leaf_sums_init (TlLeafSums *self);
void tl_leaf_sums_clear (TlLeafSums *self);

/* Returns: a number for the events called @name in the trace of that index. */
guint32 tl_leaf_sums_add_type (TlLeafSums *self, guint trace, TlStringId name);

static inline void
tl_leaf_sums_add (TlLeafSums *self, const TlLeafPart *part)
{
  *(TlLeafPart *) tl_deferred_append (&self->parts, sizeof *part) = *part;
  tl_deferred_commit (&self->parts);
}

/* Appends the leaves to @out, as tl_stat_leaf_take() reads them, unless that is NULL; and forgets
 * them. */
void tl_leaf_sums_flush (TlLeafSums *self, GByteArray *out);
