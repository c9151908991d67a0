#include "views/timeline/rows/lanes.h"

#include <glib/gi18n.h>

#define COLOURS 0x7a8fa6, 0x8fa5bd
#define LANE_SIZE 85
#define COUNTER_SIZE 200
/* With more lanes, a set starts folded. */
#define MAX_UNFOLDED_LANES 8

typedef struct
{
  guint64 set;
  TlRange range;
  TlPayload payload;
  gboolean is_value;
} Item;

typedef struct
{
  TlRowId row;
  TlTime busy_until;
} Lane;

typedef struct
{
  guint64 id;
  gboolean is_counter;
  GArray *lanes; /* Lane */
} Set;

struct _TlLanes
{
  GArray *items; /* Until it is finished. */
  TlHistory *history;
  GHashTable *sets;
  GPtrArray *labels;
  GHashTable *label_indices;
};

static const char *
get_label (const TlRow *row, const TlPayload *payload)
{
  return ((const TlLanes *) row->data)->labels->pdata[payload->detail];
}

static TlColour
pick_colour (const TlRow *row, const TlPayload *payload, const TlPalette *palette)
{
  return tl_palette_pick_for_name (palette, get_label (row, payload));
}

static void
append_label (const TlRow *row, const TlPayload *payload, GString *text)
{
  g_string_append (text, get_label (row, payload));
}

static void
describe (const TlRow *row, const TlInterval *interval, TlDetails *details)
{
  if (*get_label (row, &interval->payload) != '\0')
    tl_details_add (details, _ ("Name"), "%s", get_label (row, &interval->payload));
}

static const TlRowStyle interval_style = {
  .states[TL_LANE_OPEN] = { N_ ("Span"), COLOURS, 1, TL_LOOK_PICKED },
  .losses = TL_LOSSES_ALL,
  .pick_colour = pick_colour,
  .label = append_label,
  .describe = describe,
};

static const TlRowStyle counter_style = {
  .kind = TL_ROW_COUNTER,
  .states[TL_STATE_COUNTING] = { N_ ("Value"), COLOURS, 1 },
  .losses = TL_LOSSES_ALL,
};

static void
free_set (gpointer set)
{
  g_array_unref (((Set *) set)->lanes);
  g_free (set);
}

TlLanes *
tl_lanes_new (void)
{
  TlLanes *self = g_new (TlLanes, 1);

  *self = (TlLanes){
    .items = g_array_new (FALSE, FALSE, sizeof (Item)),
    .history = tl_history_new (NULL),
    .sets = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, free_set),
    .labels = g_ptr_array_new_with_free_func (g_free),
    .label_indices = g_hash_table_new (g_str_hash, g_str_equal),
  };
  return self;
}

void
tl_lanes_free (TlLanes *self)
{
  g_clear_pointer (&self->items, g_array_unref);
  tl_history_free (self->history);
  g_hash_table_unref (self->sets);
  g_hash_table_unref (self->label_indices);
  g_ptr_array_unref (self->labels);
  g_free (self);
}

static guint
intern_label (TlLanes *self, const char *label)
{
  gpointer index;

  if (g_hash_table_lookup_extended (self->label_indices, label, NULL, &index))
    return GPOINTER_TO_UINT (index);

  char *copy = g_strdup (label);

  g_hash_table_insert (self->label_indices, copy, GUINT_TO_POINTER (self->labels->len));
  g_ptr_array_add (self->labels, copy);
  return self->labels->len - 1;
}

static void
add_bar (TlLanes *self, guint64 set, TlRange range, TlPayload payload)
{
  Item item = { set, { range.begin, MAX (range.end, tl_time_shift (range.begin, 1)) }, payload };

  item.payload.state = TL_LANE_OPEN;
  g_array_append_val (self->items, item);
}

void
tl_lanes_add_interval (TlLanes *self, guint64 set, TlRange range, const char *label)
{
  add_bar (self, set, range, (TlPayload){ .detail = intern_label (self, label ? label : "") });
}

void
tl_lanes_add_link (TlLanes *self, guint64 set, TlRange range, guint32 link)
{
  add_bar (self, set, range, (TlPayload){ .link = link });
}

void
tl_lanes_add_value (TlLanes *self, guint64 set, TlTime time, double value)
{
  Item item = {
    set, { time, tl_time_shift (time, 1) }, { .number = value, .state = TL_STATE_COUNTING }, TRUE
  };

  g_array_append_val (self->items, item);
}

static int
compare_items (gconstpointer first, gconstpointer second)
{
  const Item *a = first, *b = second;

  if (a->set != b->set)
    return a->set < b->set ? -1 : 1;
  if (a->range.begin != b->range.begin)
    return a->range.begin < b->range.begin ? -1 : 1;
  return (a->range.end < b->range.end) - (a->range.end > b->range.end);
}

static Lane *
obtain_lane (TlLanes *self, Set *set, TlTime time)
{
  for (guint i = 0; i < set->lanes->len; i++)
    if (set->is_counter || g_array_index (set->lanes, Lane, i).busy_until <= time)
      return &g_array_index (set->lanes, Lane, i);

  Lane lane = { tl_history_add_row (self->history,
                                    set->is_counter ? TL_ROW_COUNTER : TL_ROW_STATES) };

  g_array_append_val (set->lanes, lane);
  return &g_array_index (set->lanes, Lane, set->lanes->len - 1);
}

void
tl_lanes_finish (TlLanes *self, TlTime end)
{
  g_autoptr (GArray) items = g_steal_pointer (&self->items);
  Set *set = NULL;

  g_array_sort (items, compare_items);
  for (guint i = 0; i < items->len; i++)
    {
      const Item *item = &g_array_index (items, Item, i);

      if (set == NULL || set->id != item->set)
        {
          set = g_new (Set, 1);
          *set = (Set){ item->set, item->is_value, g_array_new (FALSE, FALSE, sizeof (Lane)) };
          g_hash_table_insert (self->sets, &set->id, set);
        }

      Lane *lane = obtain_lane (self, set, item->range.begin);

      tl_history_set (self->history, lane->row, item->range.begin, item->payload);
      if (!set->is_counter)
        tl_history_set (self->history, lane->row, item->range.end,
                        (TlPayload){ .state = TL_STATE_NONE });
      lane->busy_until = item->range.end;
      end = MAX (end, item->range.end);
    }
  if (items->len > 0)
    tl_history_publish (self->history, end);
  tl_history_sync (self->history);
}

gboolean
tl_lanes_has_set (TlLanes *self, guint64 set)
{
  return g_hash_table_contains (self->sets, &set);
}

gboolean
tl_lanes_fill (TlLanes *self, guint64 id, TlRowTree *tree, TlRowNode parent, const TlRow *first)
{
  const Set *set = g_hash_table_lookup (self->sets, &id);

  if (set == NULL)
    return FALSE;

  g_autofree char *name =
      set->lanes->len > MAX_UNFOLDED_LANES
          ? g_strdup_printf (_ ("%s, 1 of %u rows"), first->name, set->lanes->len)
          : NULL;
  TlRow row = *first;

  row.name = name ? name : first->name;
  row.flags |= name ? TL_ROW_STARTS_FOLDED : 0;
  if (row.style == NULL)
    {
      row.style = set->is_counter ? &counter_style : &interval_style;
      row.data = self;
    }
  row.history = self->history;
  row.id = g_array_index (set->lanes, Lane, 0).row;
  row.size = set->is_counter ? COUNTER_SIZE : LANE_SIZE;
  parent = tl_row_tree_add (tree, parent, &row);

  row.flags = TL_ROW_IS_PART;
  row.alias = row.group = NULL;
  for (guint i = 1; i < set->lanes->len; i++)
    {
      g_autofree char *lane_name = g_strdup_printf ("%s %u", first->name, i + 1);

      row.key = tl_row_key_derive (first->key, i);
      row.name = lane_name;
      row.id = g_array_index (set->lanes, Lane, i).row;
      tl_row_tree_add (tree, parent, &row);
    }
  return TRUE;
}
