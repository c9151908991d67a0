#include "views/spans/span-lanes.h"

#include "views/kernel/colours.h"
#include "views/kernel/links.h"
#include "views/timeline/rows/lanes.h"

#include <glib/gi18n.h>

#define UNMATCHED_COLOURS 0xc01c28, 0xf66151
/* In place of a kind, for the row of unmatched events. */
#define UNMATCHED ""

/* One span. A bar's link is its index. */
typedef struct
{
  const char *key; /* Nullable. */
  const char *label;
  guint32 track, end_track, kind;
  TlThreadId end_thread;
  guint8 has_begin, has_end;
} Fact;

struct _TlSpanLanes
{
  const TlSpanSource *source;
  TlCatalog *catalog;
  TlLanes *lanes;
  GArray *facts;
  GArray *tracks;
  GStringChunk *keys;
  GHashTable *owners; /* Only while it is made. */
};

static const Fact *
get_fact (const TlSpanLanes *self, const TlPayload *payload)
{
  return &g_array_index (self->facts, Fact, payload->link);
}

static const TlSpanTrack *
get_track (const TlSpanLanes *self, guint index)
{
  return &g_array_index (self->tracks, TlSpanTrack, index);
}

static guint64
get_owner (const TlSpanTrack *track)
{
  return tl_span_owner (track->thread, track->host, track->number);
}

static guint64
get_set (guint64 owner, const char *kind)
{
  return tl_row_key_derive (tl_row_key_derive (owner, g_str_hash ("spans")), g_str_hash (kind));
}

/* The look of the rows */

static TlColour
pick_colour (const TlRow *row, const TlPayload *payload, const TlPalette *palette)
{
  return tl_palette_pick_for_name (palette, get_fact (row->data, payload)->label);
}

static void
append_label (const TlRow *row, const TlPayload *payload, GString *text)
{
  g_string_append (text, get_fact (row->data, payload)->label);
}

static void
add_thread (TlDetails *details, const char *key, const TlSpanLanes *self, guint index,
            TlRange range)
{
  const TlSpanTrack *track = get_track (self, index);

  if (track->thread != TL_THREAD_NONE)
    tl_details_add_thread (details, key, self->catalog, track->thread, range);
  else
    tl_details_take (details, key, tl_span_track_dup_name (track, self->source, self->catalog));
}

static void
describe (const TlRow *row, const TlInterval *interval, TlDetails *details)
{
  const TlSpanLanes *self = row->data;
  const Fact *fact = get_fact (self, &interval->payload);
  const char *kind = self->source->kinds[fact->kind].name;

  if (fact->has_begin && fact->has_end)
    tl_details_set_title (details, kind);
  else
    {
      tl_details_set_title (details, fact->has_begin ? _ ("A begin without an end")
                                                     : _ ("An end without a begin"));
      tl_details_add (details, _ ("Kind"), "%s", kind);
    }
  if (!g_str_equal (fact->label, kind))
    tl_details_add (details, _ ("Name"), "%s", fact->label);
  if (fact->key != NULL)
    tl_details_add (details, _ ("Key"), "%s", fact->key);
  add_thread (details, _ ("Thread"), self, fact->track, interval->range);
  if (fact->end_track != fact->track)
    add_thread (details, _ ("Ended on"), self, fact->end_track, interval->range);

  /* A path is followed backwards, from the span's end. */
  if (fact->has_begin && fact->has_end && fact->end_thread != TL_THREAD_NONE)
    details->subject = (TlSubject){ TL_ASPECT_PATH, fact->end_thread, interval->range };
}

/* Unmatched events take no time, so their share of a crowded column would hide them. */
static void
mark_crowds (const TlRow *row, TlScene *scene, TlCanvas *canvas, TlBox box)
{
  g_autoptr (GArray) slices = g_array_new (FALSE, FALSE, sizeof (TlSlice));
  guint n_columns = MAX (1, box.width);
  TlColour colour = tl_state_look_get_colour (&row->style->states[TL_LANE_OPEN], &scene->palette);

  tl_history_sample (row->history, row->id, tl_axis_get_visible (scene->axis), n_columns, slices);
  for (guint i = 0; i < slices->len; i++)
    {
      const TlSlice *slice = &g_array_index (slices, TlSlice, i);
      TlBox bar = { box.x + slice->column, box.y, slice->n_columns, box.height };

      if (!slice->is_exact && slice->share[TL_LANE_OPEN] > 0)
        tl_canvas_fill (canvas, bar, colour);
    }
}

static const TlRowStyle span_style = {
  .title = N_ ("Spans"),
  .states[TL_LANE_OPEN] = { N_ ("Span"), TL_COLOURS_COUNTER, 1, TL_LOOK_PICKED },
  .losses = TL_LOSSES_ALL,
  .pick_colour = pick_colour,
  .label = append_label,
  .describe = describe,
};

static const TlRowStyle unmatched_style = {
  .states[TL_LANE_OPEN] = { N_ ("Unmatched"), UNMATCHED_COLOURS, 1 },
  .losses = TL_LOSSES_ALL,
  .has_instants = TRUE,
  .describe = describe,
  .decorate = mark_crowds,
};

/* Making */

static void
collect (const TlSpan *span, const TlSpanTrack *track, gpointer data)
{
  TlSpanLanes *self = data;
  guint64 owner = get_owner (track);

  if (self->owners != NULL && !g_hash_table_contains (self->owners, &owner))
    return;

  g_autofree char *key = span->key_text ? NULL : tl_span_dup_key (span);
  TlTime only_time = MAX (span->range.begin, span->range.end);
  Fact fact = {
    key ? g_string_chunk_insert (self->keys, key) : span->key_text,
    tl_string_table_get (self->catalog->strings, span->label),
    span->track,
    span->end_track,
    span->kind,
    span->end_thread,
    span->range.begin != TL_TIME_NONE,
    span->range.end != TL_TIME_NONE,
  };

  if (tl_span_is_whole (span))
    tl_lanes_add_link (self->lanes, get_set (owner, self->source->kinds[span->kind].name),
                       span->range, self->facts->len);
  else
    tl_lanes_add_link (self->lanes, get_set (owner, UNMATCHED), (TlRange){ only_time, only_time },
                       self->facts->len);
  g_array_append_val (self->facts, fact);
}

gpointer
tl_span_lanes_new (TlModel *model, gpointer owners, GCancellable *cancellable, GError **error)
{
  g_autoptr (TlSpanLanes) self = g_atomic_rc_box_new (TlSpanLanes);

  *self = (TlSpanLanes){
    tl_user_spans_get (model, NULL),           tl_model_ref_catalog (model),      tl_lanes_new (),
    g_array_new (FALSE, FALSE, sizeof (Fact)), .keys = g_string_chunk_new (4096), .owners = owners
  };
  if (!tl_spans_foreach (model, self->source, TL_SPANS_WITH_UNENDED, TL_RANGE_ALL, collect, self,
                         cancellable, error))
    return NULL;

  /* While the model loads, the spans can name threads that are newer than the catalog. */
  self->tracks = tl_spans_list_tracks (model, self->source);
  tl_catalog_unref (self->catalog);
  self->catalog = tl_model_ref_catalog (model);
  self->owners = NULL;
  tl_lanes_finish (self->lanes, tl_model_get_range (model).end);
  return g_steal_pointer (&self);
}

TlSpanLanes *
tl_span_lanes_ref (TlSpanLanes *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_lanes (gpointer data)
{
  TlSpanLanes *self = data;

  tl_lanes_free (self->lanes);
  g_array_unref (self->facts);
  g_clear_pointer (&self->tracks, g_array_unref);
  g_string_chunk_free (self->keys);
  tl_catalog_unref (self->catalog);
}

void
tl_span_lanes_unref (TlSpanLanes *self)
{
  g_atomic_rc_box_release_full (self, clear_lanes);
}

const TlSpanSource *
tl_span_lanes_get_source (TlSpanLanes *self)
{
  return self->source;
}

/* Rows. Their subject is their kind. */

static const char *
get_kind_name (const TlSpanLanes *self, guint kind)
{
  return kind < self->source->n_kinds ? self->source->kinds[kind].name : UNMATCHED;
}

void
tl_span_lanes_fill (TlSpanLanes *self, guint64 owner, TlRowTree *tree, TlRowNode node)
{
  TlThreadId thread = tl_row_tree_get_row (tree, node).thread;

  for (guint kind = 0; kind <= self->source->n_kinds; kind++)
    {
      const char *name = get_kind_name (self, kind);
      TlRow first = { get_set (owner, name),
                      *name ? name : _ ("Unmatched"),
                      *name ? &span_style : &unmatched_style,
                      .flags = TL_ROW_IS_PART,
                      .thread = thread,
                      .subject = kind,
                      .data = self,
                      .alias = *name ? name : "unmatched" };

      tl_lanes_fill (self->lanes, first.key, tree, node, &first);
    }
}

static gboolean
has_rows (const TlSpanLanes *self, guint64 owner)
{
  for (guint kind = 0; kind <= self->source->n_kinds; kind++)
    if (tl_lanes_has_set (self->lanes, get_set (owner, get_kind_name (self, kind))))
      return TRUE;
  return FALSE;
}

static int
compare_tracks (gconstpointer first, gconstpointer second)
{
  const TlSpanTrack *a = first, *b = second;

  if (a->host != b->host)
    return a->host < b->host ? -1 : 1;
  return (a->number > b->number) - (a->number < b->number);
}

void
tl_span_lanes_fill_all (TlSpanLanes *self, TlRowTree *tree)
{
  g_autoptr (GArray) tracks = g_array_copy (self->tracks);
  g_autoptr (GHashTable) added = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);

  g_array_sort (tracks, compare_tracks);
  for (guint i = 0; i < tracks->len; i++)
    {
      const TlSpanTrack *track = &g_array_index (tracks, TlSpanTrack, i);
      guint64 owner = get_owner (track);

      if (!has_rows (self, owner) || !g_hash_table_add (added, g_memdup2 (&owner, sizeof owner)))
        continue;

      g_autofree char *name = tl_span_track_dup_name (track, self->source, self->catalog);
      TlRow heading = { tl_row_key_derive (owner, 0), name, .flags = TL_ROW_IS_HEADING,
                        .thread = track->thread, .number = track->number };

      tl_span_lanes_fill (self, owner, tree, tl_row_tree_add (tree, TL_ROW_ROOT, &heading));
    }
}

/* Filters */

static gboolean
is_span_row (const TlRow *row, gpointer lanes)
{
  return row->style == &span_style && row->data == lanes;
}

static gboolean
describe_to_filter (const TlRow *row, const TlInterval *interval, TlFilterInterval *subject,
                    gpointer lanes)
{
  const TlSpanLanes *self = lanes;
  const Fact *fact = get_fact (self, &interval->payload);
  const TlSpanTrack *track = get_track (self, fact->track);
  const TlThreadInfo *thread = tl_catalog_get_thread (self->catalog, track->thread);

  subject->span_kind = self->source->kinds[fact->kind].name;
  subject->span_label = fact->label;
  subject->span_key = fact->key;
  subject->host = tl_catalog_get_host_name (self->catalog, track->host);
  subject->tid = track->number;
  subject->pid = track->pid;
  subject->comm =
      thread ? thread->identity.name : tl_string_table_get (self->catalog->strings, track->label);
  return TRUE;
}

const TlMatcher tl_span_matcher = { is_span_row, describe_to_filter,
                                    (GDestroyNotify) tl_span_lanes_unref };

/* The selection */

static gboolean
get_selected_row (TlTimeline *timeline, TlRow *row)
{
  return tl_timeline_get_selected (timeline, row) != TL_ROW_INDEX_NONE && row->style == &span_style;
}

TlThreadId
tl_span_lanes_select (TlTimeline *timeline, TlThreadId otherwise)
{
  TlAxis *axis = tl_timeline_get_scene (timeline)->axis;
  TlTime t1 = tl_axis_get_t1 (axis), t2 = tl_axis_get_t2 (axis);
  TlInterval bar;
  TlRow row;

  if (!get_selected_row (timeline, &row) || t1 == TL_TIME_NONE || !tl_row_find (&row, t1, &bar) ||
      (t1 != t2 && (t1 != bar.range.begin || t2 != bar.range.end)))
    return otherwise;

  TlThreadId thread = get_fact (row.data, &bar.payload)->end_thread;

  tl_axis_select (axis, bar.range.begin, bar.range.end);
  return thread != TL_THREAD_NONE ? thread : otherwise;
}

const TlSpanDefinition *
tl_span_lanes_get_selected_definition (TlTimeline *timeline)
{
  TlRow row;

  if (!get_selected_row (timeline, &row))
    return NULL;
  return tl_user_spans_get_definition (((const TlSpanLanes *) row.data)->source, row.subject);
}
