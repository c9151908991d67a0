/* A TlRecordTable that maps two numbers to a third. */
#pragma once

#include "state/store/cache/record-table.h"

#define TL_PAIR_MAP_MISSING G_MAXUINT32

typedef struct
{
  TlRecordKey key;
  guint32 value;
} TlPair;

static inline void
tl_pair_map_init (TlRecordTable *map)
{
  tl_record_table_init (map, sizeof (TlPair));
}

static inline void
tl_pair_map_insert (TlRecordTable *map, guint64 first, guint64 second, guint32 value)
{
  ((TlPair *) tl_record_table_lookup (map, (TlRecordKey){ first, second }))->value = value;
}

/* Returns: the value, or TL_PAIR_MAP_MISSING. */
static inline guint32
tl_pair_map_get (const TlRecordTable *map, guint64 first, guint64 second)
{
  guint32 held = *tl_record_table_probe (map, (TlRecordKey){ first, second });

  return held != 0 ? ((TlPair *) tl_record_table_get (map, held - 1))->value : TL_PAIR_MAP_MISSING;
}
