/* When and where the events that match a search happened, for marking them on timelines.
 *
 * Its memory is bounded: once there are too many, matches that lie close together are kept as one
 * stretch, of which only the first and the last are known. It is thread-safe. */
#pragma once

#include "core/base/timestamp.h"

typedef struct _TlMatchMap TlMatchMap;

typedef enum
{
  TL_PLACE_ANYWHERE, /* Its id is 0. */
  TL_PLACE_CPU,      /* A TlCpuId. */
  TL_PLACE_THREAD,   /* A TlThreadId. */
  TL_PLACE_TID,      /* For an event whose thread no kernel trace shows. */
} TlPlaceKind;

typedef guint64 TlPlace;

static inline TlPlace
tl_place (TlPlaceKind kind, guint32 id)
{
  return (guint64) id << 2 | kind;
}

/* What a column of a picture holds. */
typedef enum
{
  TL_MATCHES_NONE,
  TL_MATCHES_AROUND, /* It is within a stretch, and may hold none itself. */
  TL_MATCHES_HERE,
} TlMatchPresence;

TlMatchMap *tl_match_map_new (guint max_stretches);
void tl_match_map_free (TlMatchMap *self);

/* Adds a match to each of @places. Matches come in the order of time. */
void tl_match_map_add (TlMatchMap *self, TlTime time, const TlPlace *places, guint n_places);

/* Cuts @range into @n_columns, and raises each byte of @columns to its TlMatchPresence.
 * Returns: whether there is any match in @range. */
gboolean tl_match_map_mark (TlMatchMap *self, TlPlace place, TlRange range, guint8 *columns,
                            guint n_columns);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlMatchMap, tl_match_map_free)
