/* The profile of a user's spans. A span is below the innermost one that holds it whole on the
 * thread that began both. */
#include "state/analyses/spans/user-spans.h"
#include "state/analyses/stacks/builder.h"
#include "state/analyses/stacks/stacks.h"

typedef struct
{
  TlRange range;
  guint32 track, kind;
  TlStringId name;
  gboolean is_handed_over; /* It ends on another thread. */
} Item;

typedef struct
{
  const Item *item;
  TlTime self_ns;
  TlTime children_end;
} Frame;

typedef struct
{
  TlRange range;
  GArray *items;
  GArray *frames;
  GArray *tracks;
  TlCatalog *catalog;
  TlStackBuilder *builder;
} Gathering;

static void
add_item (const TlSpan *span, const TlSpanTrack *track, gpointer data)
{
  Gathering *self = data;
  Item item = { span->range, span->track, span->kind, span->name, span->end_tid != track->number };

  if (tl_span_is_whole (span))
    g_array_append_val (self->items, item);
}

static int
compare_items (gconstpointer first, gconstpointer second)
{
  const Item *a = first, *b = second;

  if (a->track != b->track)
    return a->track < b->track ? -1 : 1;
  if (a->range.begin != b->range.begin)
    return a->range.begin < b->range.begin ? -1 : 1;
  return (a->range.end < b->range.end) - (a->range.end > b->range.end);
}

static TlThreadIdentity
identify (const Gathering *self, guint index)
{
  const TlSpanTrack *track = &g_array_index (self->tracks, TlSpanTrack, index);
  const TlThreadInfo *info = tl_catalog_get_thread (self->catalog, track->thread);
  TlThreadIdentity thread = { .tid = (gint32) tl_id_or_minus_one (track->number),
                              .pid = (gint32) tl_id_or_minus_one (track->pid),
                              .host = track->host };

  g_strlcpy (thread.name, tl_string_table_get (self->catalog->strings, track->label),
             sizeof thread.name);
  return info ? info->identity : thread;
}

static Frame *
get_top (const Gathering *self)
{
  return &g_array_index (self->frames, Frame, self->frames->len - 1);
}

static TlRange
clip (const Gathering *self, const Item *item)
{
  return tl_range_intersect (item->range, self->range);
}

static void
pop (Gathering *self)
{
  const Frame *top = get_top (self);
  TlThreadIdentity thread = identify (self, top->item->track);

  tl_stack_builder_begin_call (self->builder, &thread);
  for (guint i = 0; i < self->frames->len; i++)
    tl_stack_builder_push_name (self->builder, g_array_index (self->frames, Frame, i).item->name);
  tl_stack_builder_end_call (self->builder, clip (self, top->item), top->self_ns);
  g_array_set_size (self->frames, self->frames->len - 1);
}

/* Once a span is handed to another thread, the next of its kind is no part of it. */
static gboolean
holds (const Frame *frame, const Item *item)
{
  const Item *outer = frame->item;

  return outer->track == item->track && item->range.end <= outer->range.end &&
         item->range.begin >= frame->children_end &&
         !(outer->is_handed_over && outer->kind == item->kind);
}

static void
push (Gathering *self, const Item *item)
{
  TlTime duration = tl_range_length (clip (self, item));

  while (self->frames->len > 0 && !holds (get_top (self), item))
    pop (self);
  if (self->frames->len > 0)
    {
      get_top (self)->self_ns -= duration;
      get_top (self)->children_end = item->range.end;
    }
  g_array_append_vals (self->frames, &(Frame){ item, duration, item->range.begin }, 1);
}

TlCallProfile *
tl_span_profile_new (TlModel *model, TlRange range, GCancellable *cancellable, GError **error)
{
  const TlSpanSource *source = tl_user_spans_get (model, NULL);
  g_autoptr (GArray) items = g_array_new (FALSE, FALSE, sizeof (Item));
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (Frame));
  Gathering self = { range, items, frames };

  if (!tl_spans_foreach (model, source, TL_SPANS_OVERLAPPING, range, add_item, &self, cancellable,
                         error))
    return NULL;

  g_autoptr (GArray) tracks = tl_spans_list_tracks (model, source);
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  g_autoptr (TlStackBuilder) builder = tl_stack_builder_new (model);

  self = (Gathering){ range, items, frames, tracks, catalog, builder };
  g_array_sort (items, compare_items);
  for (guint i = 0; i < items->len && !g_cancellable_is_cancelled (cancellable); i++)
    push (&self, &g_array_index (items, Item, i));
  while (frames->len > 0)
    pop (&self);
  return tl_stack_builder_finish (builder, cancellable, error);
}
