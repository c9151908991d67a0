#include "state/analyses/events/match-map.h"

#define COARSENING 4
#define N_RECENT_TRACKS 1024

typedef struct
{
  TlTime first, last;
} Stretch;

typedef struct
{
  TlPlace place;
  GArray *stretches; /* In the order of time. */
} Track;

struct _TlMatchMap
{
  GMutex mutex;
  GHashTable *tracks;             /* TlPlace → Track */
  Track *recent[N_RECENT_TRACKS]; /* By place. A search can match every event. */
  guint n_stretches, max_stretches;
  guint64 resolution; /* No two neighbours in a stretch are further apart. */
};

static void
free_track (gpointer data)
{
  g_autofree Track *track = data;

  g_array_unref (track->stretches);
}

TlMatchMap *
tl_match_map_new (guint max_stretches)
{
  TlMatchMap *self = g_new0 (TlMatchMap, 1);

  g_mutex_init (&self->mutex);
  self->tracks = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, free_track);
  self->max_stretches = max_stretches;
  return self;
}

void
tl_match_map_free (TlMatchMap *self)
{
  g_hash_table_unref (self->tracks);
  g_mutex_clear (&self->mutex);
  g_free (self);
}

static gboolean
reaches (const TlMatchMap *self, const Stretch *stretch, TlTime time)
{
  return time <= stretch->last || (guint64) time - (guint64) stretch->last <= self->resolution;
}

static void
join_stretches (gpointer place, gpointer track, gpointer data)
{
  TlMatchMap *self = data;
  GArray *array = ((Track *) track)->stretches;
  Stretch *stretches = (Stretch *) array->data;
  guint n_kept = 1;

  for (guint i = 1; i < array->len; i++)
    if (reaches (self, &stretches[n_kept - 1], stretches[i].first))
      stretches[n_kept - 1].last = stretches[i].last;
    else
      stretches[n_kept++] = stretches[i];
  self->n_stretches -= array->len - n_kept;
  g_array_set_size (array, n_kept);
}

/* Each track keeps one stretch, so those do not count towards the limit. */
static guint
count_spare_stretches (const TlMatchMap *self)
{
  return self->n_stretches - g_hash_table_size (self->tracks);
}

static void
coarsen (TlMatchMap *self)
{
  while (count_spare_stretches (self) > self->max_stretches / 2)
    {
      if (!g_uint64_checked_mul (&self->resolution, self->resolution + 1, COARSENING))
        self->resolution = G_MAXUINT64;
      g_hash_table_foreach (self->tracks, join_stretches, self);
    }
}

static Track *
obtain_track (TlMatchMap *self, TlPlace place)
{
  Track **recent = &self->recent[place % N_RECENT_TRACKS];

  if (*recent == NULL || (*recent)->place != place)
    *recent = g_hash_table_lookup (self->tracks, &place);
  if (*recent == NULL)
    {
      *recent = g_new (Track, 1);
      **recent = (Track){ place, g_array_new (FALSE, FALSE, sizeof (Stretch)) };
      g_hash_table_insert (self->tracks, &(*recent)->place, *recent);
    }
  return *recent;
}

static void
add_to_track (TlMatchMap *self, TlPlace place, TlTime time)
{
  GArray *stretches = obtain_track (self, place)->stretches;
  Stretch *latest =
      stretches->len > 0 ? &g_array_index (stretches, Stretch, stretches->len - 1) : NULL;

  if (latest != NULL && reaches (self, latest, time))
    latest->last = MAX (latest->last, time);
  else
    {
      g_array_append_vals (stretches, &(Stretch){ time, time }, 1);
      self->n_stretches++;
    }
}

void
tl_match_map_add (TlMatchMap *self, TlTime time, const TlPlace *places, guint n_places)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  for (guint i = 0; i < n_places; i++)
    add_to_track (self, places[i], time);
  if (count_spare_stretches (self) > self->max_stretches)
    coarsen (self);
}

/* Returns: the index of the first stretch from @low on that ends at or after @time. */
static guint
find_stretch (const GArray *stretches, guint low, TlTime time)
{
  for (guint high = stretches->len; low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (g_array_index (stretches, Stretch, middle).last < time)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

gboolean
tl_match_map_mark (TlMatchMap *self, TlPlace place, TlRange range, guint8 *columns, guint n_columns)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  const Track *track = g_hash_table_lookup (self->tracks, &place);
  gboolean has_any = FALSE;

  if (track == NULL || n_columns == 0 || tl_range_is_empty (range))
    return FALSE;

  double step = (double) tl_range_length (range) / n_columns;
  guint8 within = (double) self->resolution <= step ? TL_MATCHES_HERE : TL_MATCHES_AROUND;

  for (guint i = find_stretch (track->stretches, 0, range.begin); i < track->stretches->len;)
    {
      Stretch stretch = g_array_index (track->stretches, Stretch, i);

      if (stretch.first >= range.end)
        break;

      guint first = MIN ((MAX (stretch.first, range.begin) - range.begin) / step, n_columns - 1);
      guint last = MIN ((MIN (stretch.last, range.end) - range.begin) / step, n_columns - 1);

      for (guint column = first; column <= last; column++)
        columns[column] = MAX (columns[column], within);
      if (stretch.first >= range.begin)
        columns[first] = TL_MATCHES_HERE;
      if (stretch.last < range.end)
        columns[last] = TL_MATCHES_HERE;
      has_any = TRUE;

      /* Those in columns that are marked already add nothing. */
      guint next = last;

      while (next < n_columns && columns[next] == TL_MATCHES_HERE)
        next++;
      if (next == n_columns)
        break;
      i = find_stretch (track->stretches, i + 1, range.begin + (TlTime) (next * step));
    }
  return has_any;
}
