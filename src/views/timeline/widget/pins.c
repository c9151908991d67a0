#include "views/timeline/widget/pins.h"

#include "views/timeline/widget/pin-list.h"

#include <glib/gi18n.h>

/* For a chart, which fills whatever height its own view has. */
#define CHART_SIZE 300

/* Where a pinned row comes from. */
typedef struct
{
  TlPins *source;
  TlRowNode node; /* The one that is pinned, of which the row can be a part. */
  guint pin;      /* Its index in the document's list. */
} Origin;

struct _TlPins
{
  TlTimelineView *view;
  TlDocument *document;
  TlRowTree *tree;
  const char *id; /* Interned. */

  GArray *origins;      /* Origin, by the index of a pinned row. */
  GPtrArray *stand_ins; /* The views that the host has made. */
  gboolean is_lent, is_updating;
};

/* Those of all documents, the newest first. A view that the user opens thus replaces a stand-in. */
static GList *all_pins;

static TlPins *
find_pins (TlDocument *document, const char *id)
{
  for (GList *link = all_pins; link != NULL; link = link->next)
    if (((TlPins *) link->data)->document == document &&
        g_str_equal (((TlPins *) link->data)->id, id))
      return link->data;
  return NULL;
}

static gboolean
is_host (const TlPins *self)
{
  return g_str_equal (self->id, TL_PINS_HOST);
}

static gboolean
can_lend (const TlPins *self)
{
  return !is_host (self) && !TL_TIMELINE_VIEW_GET_CLASS (self->view)->has_own_axis;
}

/* Borrowing */

static void
free_stand_in (gpointer view)
{
  gtk_widget_destroy (view);
  g_object_unref (view);
}

static TlPins *
obtain_source (TlPins *self, const char *id)
{
  if (id == self->id || !is_host (self))
    return id == self->id ? self : NULL;

  for (const TlViewInfo *const *info = tl_view_list ();
       *info != NULL && find_pins (self->document, id) == NULL; info++)
    if (g_str_equal ((*info)->id, id) && g_type_is_a ((*info)->get_type (), TL_TYPE_TIMELINE_VIEW))
      g_ptr_array_add (self->stand_ins, g_object_ref_sink (tl_view_new (*info, self->document)));

  TlPins *source = find_pins (self->document, id);

  return source != NULL && can_lend (source) ? source : NULL;
}

/* Keeps the lenders as fresh and as wide as the host, while that is in sight. */
static void
wake_lenders (TlPins *self)
{
  int width = tl_timeline_view_get_scene (self->view)->width;

  for (GList *link = all_pins; is_host (self) && link != NULL; link = link->next)
    {
      TlPins *other = link->data;
      gboolean is_needed = other->is_lent && gtk_widget_get_mapped (GTK_WIDGET (self->view));

      if (other->document != self->document)
        continue;
      tl_view_keep_fresh (TL_VIEW (other->view), is_needed);
      if (is_needed && !gtk_widget_get_mapped (GTK_WIDGET (other->view)) &&
          tl_timeline_view_get_scene (other->view)->width != width)
        {
          tl_timeline_lend_width (tl_timeline_view_get_timeline (other->view), width);
          tl_view_queue_refresh (TL_VIEW (other->view), TL_CHANGE_RANGE);
        }
    }
}

/* Showing the rows */

typedef struct
{
  TlPins *pins;
  GArray *rows; /* TlRow */
  GStringChunk *names;
} Shelf;

/* Away from its parent, a part needs the parent's name. */
static const char *
name_in_full (Shelf *shelf, TlRowTree *tree, TlRowNode node)
{
  TlRow row = tl_row_tree_get_row (tree, node);
  g_autoptr (GString) name = g_string_new (*row.name || !row.alias ? row.name : row.alias);
  TlRowNode part = node;

  while (row.flags & TL_ROW_IS_PART && (node = tl_row_tree_get_parent (tree, node)))
    row = tl_row_tree_get_row (tree, node);
  if (row.node != part)
    g_string_prepend (g_string_prepend (name, ": "), row.name);
  return g_string_chunk_insert (shelf->names, name->str);
}

static void
make_guest (TlRow *row, TlPins *source)
{
  const TlScene *scene = tl_timeline_view_get_scene (source->view);

  row->node = TL_ROW_ROOT;
  row->key = tl_row_key_derive (g_str_hash (source->id), row->key);
  row->flags = (row->flags | TL_ROW_IS_GUEST) & ~(TL_ROW_CAN_FOLD | TL_ROW_IS_FOLDED);
  row->note = _ (tl_view_get_info (TL_VIEW (source->view))->title);
  if (scene->stretches_rows || scene->row_lines > 1)
    row->size = CHART_SIZE;
}

static void
shelve_row (Shelf *shelf, Origin origin, TlRowNode node)
{
  TlRowTree *tree = origin.source->tree;
  TlRow row = tl_row_tree_get_row (tree, node);
  TlRowNode child = tl_row_tree_walk (tree, node, node, TRUE);

  if (origin.source != shelf->pins)
    make_guest (&row, origin.source);
  row.depth = node != origin.node;
  row.flags &= ~TL_ROW_IS_PINNED;
  if (node == origin.node)
    {
      row.name = name_in_full (shelf, tree, node);
      row.flags = (row.flags | TL_ROW_IS_PINNED) & ~TL_ROW_IS_PART;
    }
  else
    row.note = NULL;

  /* A group's members are not pinned with it, so it looks folded. */
  if (child != TL_ROW_ROOT && !(tl_row_tree_get_row (tree, child).flags & TL_ROW_IS_PART))
    row.flags = (row.flags | TL_ROW_IS_FOLDED) & ~TL_ROW_CAN_FOLD;
  g_array_append_val (shelf->rows, row);
  g_array_append_val (shelf->pins->origins, origin);
}

/* With the parts that it shows in its own timeline. */
static void
shelve (Shelf *shelf, Origin origin)
{
  TlRowTree *tree = origin.source->tree;
  GArray *origins = shelf->pins->origins;
  gboolean is_shown = TRUE;

  for (guint i = 0; i < origins->len; i++)
    if (g_array_index (origins, Origin, i).source == origin.source &&
        g_array_index (origins, Origin, i).node == origin.node)
      return;

  shelve_row (shelf, origin, origin.node);
  for (TlRowNode node = origin.node; (node = tl_row_tree_walk (tree, origin.node, node, is_shown));)
    {
      TlRowFlags flags = tl_row_tree_get_row (tree, node).flags;
      TlRowFlags above = tl_row_tree_get_row (tree, tl_row_tree_get_parent (tree, node)).flags;

      is_shown =
          flags & TL_ROW_IS_PART && (flags & TL_ROW_ESCAPES_FOLD || !(above & TL_ROW_IS_FOLDED));
      if (is_shown)
        shelve_row (shelf, origin, node);
    }
}

static void
shelve_all (Shelf *shelf, Origin origin)
{
  TlRowTree *tree = origin.source->tree;

  while ((origin.node = tl_row_tree_walk (tree, TL_ROW_ROOT, origin.node, TRUE)))
    {
      TlRow row = tl_row_tree_get_row (tree, origin.node);

      if (row.style != NULL && *row.name != '\0' && !(row.flags & TL_ROW_IS_PART))
        shelve (shelf, origin);
    }
}

static void
update (TlPins *self)
{
  if (self->is_updating)
    return;

  g_autoptr (GArray) pins = tl_pin_list_read (self->document);
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (TlRow));
  g_autoptr (GStringChunk) names = g_string_chunk_new (1);
  Shelf shelf = { self, rows, names };

  self->is_updating = TRUE;
  g_array_set_size (self->origins, 0);
  for (GList *link = all_pins; is_host (self) && link != NULL; link = link->next)
    if (((TlPins *) link->data)->document == self->document)
      ((TlPins *) link->data)->is_lent = FALSE;

  for (guint i = 0; i < pins->len; i++)
    {
      const TlPin *pin = &g_array_index (pins, TlPin, i);
      Origin origin = { obtain_source (self, pin->view), TL_ROW_ROOT, i };

      if (origin.source == NULL)
        continue;
      origin.source->is_lent |= origin.source != self;
      if (!tl_pin_is_for_all (pin))
        origin.node = tl_row_tree_resolve (origin.source->tree, &pin->ref);
      else if (origin.source != self)
        shelve_all (&shelf, origin);
      if (origin.node != TL_ROW_ROOT)
        shelve (&shelf, origin);
    }
  tl_row_tree_set_pinned (self->tree, rows);
  self->is_updating = FALSE;
  wake_lenders (self);
}

/* The host's copies of the rows point to what the lender is about to free. */
static void
update_host (TlPins *self)
{
  TlPins *host = find_pins (self->document, TL_PINS_HOST);

  if (host != NULL && self->is_lent)
    update (host);
}

static void
on_laid_out (TlPins *self)
{
  update (self);
  update_host (self);
}

/* Changing the list */

static TlPin
make_pin (TlPins *source, TlRowNode node)
{
  return (TlPin){ tl_row_tree_make_ref (source->tree, node), source->id };
}

static Origin
get_origin (TlPins *self, int index)
{
  if (index < tl_row_tree_get_n_pinned (self->tree))
    return g_array_index (self->origins, Origin, index);
  return (Origin){ self, tl_row_tree_get_node (self->tree, index) };
}

/* The document's list, with a pin by key for each row that is pinned here. */
static GArray *
list_pins_by_key (TlPins *self)
{
  g_autoptr (GArray) stored = tl_pin_list_read (self->document);
  GArray *pins = tl_pin_list_new ();
  guint row = 0;

  for (guint i = 0; i < stored->len; i++)
    {
      TlPin pin = g_array_index (stored, TlPin, i);
      guint n_before = pins->len;

      for (; row < self->origins->len && get_origin (self, row).pin == i; row++)
        if (tl_row_tree_get (self->tree, row).flags & TL_ROW_IS_PINNED)
          g_array_append_vals (
              pins,
              (TlPin[]){ make_pin (get_origin (self, row).source, get_origin (self, row).node) },
              1);
      if (pins->len > n_before)
        continue;
      pin.ref.name = g_strdup (pin.ref.name);
      g_array_append_val (pins, pin);
    }
  return pins;
}

static gboolean
is_pin_of (const TlPin *pin, Origin origin)
{
  return pin->view == origin.source->id &&
         pin->ref.key == tl_row_tree_get_row (origin.source->tree, origin.node).key;
}

/* Returns: whether it had a pin. */
static gboolean
remove_pin (GArray *pins, Origin origin)
{
  guint n_before = pins->len;

  for (guint i = pins->len; i-- > 0;)
    if (is_pin_of (&g_array_index (pins, TlPin, i), origin))
      g_array_remove_index (pins, i);
  return pins->len < n_before;
}

void
tl_pins_toggle (TlPins *self, int index)
{
  g_autoptr (GArray) pins = list_pins_by_key (self);
  Origin origin = get_origin (self, index);

  if (!remove_pin (pins, origin))
    {
      g_array_append_vals (pins, (TlPin[]){ make_pin (self, origin.node) }, 1);
      if (can_lend (self))
        tl_document_inform (self->document, "%s", _ ("Pinned here and in Control Flow"));
    }
  tl_pin_list_write (pins, self->document);
}

static void
on_pin_moved (TlPins *self, const TlRowMove *move)
{
  if (move->is_first_pin)
    {
      tl_pins_toggle (self, move->row);
      return;
    }

  g_autoptr (GArray) pins = list_pins_by_key (self);
  Origin moved = get_origin (self, move->row), neighbour = get_origin (self, move->neighbour);

  remove_pin (pins, moved);
  for (guint i = 0; i < pins->len; i++)
    if (is_pin_of (&g_array_index (pins, TlPin, i), neighbour))
      {
        g_array_insert_vals (pins, i + move->is_after,
                             (TlPin[]){ make_pin (moved.source, moved.node) }, 1);
        tl_pin_list_write (pins, self->document);
        return;
      }
}

TlTimelineView *
tl_pins_get_source (TlPins *self, int index)
{
  return get_origin (self, index).source->view;
}

TlPins *
tl_pins_new (TlTimelineView *view)
{
  TlPins *self = g_new (TlPins, 1);
  TlTimeline *timeline = tl_timeline_view_get_timeline (view);

  *self = (TlPins){
    .view = view,
    .document = tl_view_get_document (TL_VIEW (view)),
    .tree = tl_timeline_get_scene (timeline)->rows,
    .id = g_intern_string (tl_view_get_info (TL_VIEW (view))->id),
    .origins = g_array_new (FALSE, FALSE, sizeof (Origin)),
    .stand_ins = g_ptr_array_new_with_free_func (free_stand_in),
  };
  tl_pin_list_upgrade (self->document);

  TlPins *stand_in = find_pins (self->document, self->id);

  self->is_lent = stand_in != NULL && stand_in->is_lent;
  all_pins = g_list_prepend (all_pins, self);
  g_signal_connect_swapped (self->tree, "laid-out", G_CALLBACK (on_laid_out), self);
  g_signal_connect_swapped (self->document, "state-changed::" TL_PINS_KEY, G_CALLBACK (update),
                            self);
  g_signal_connect_swapped (timeline, "pin-moved", G_CALLBACK (on_pin_moved), self);
  for (const char *const *name = (const char *[]){ "map", "unmap", "size-allocate", NULL }; *name;
       name++)
    g_signal_connect_data (view, *name, G_CALLBACK (wake_lenders), self, NULL,
                           G_CONNECT_AFTER | G_CONNECT_SWAPPED);
  return self;
}

void
tl_pins_free (TlPins *self)
{
  TlPins *host = find_pins (self->document, TL_PINS_HOST);

  all_pins = g_list_remove (all_pins, self);
  tl_view_keep_fresh (TL_VIEW (self->view), FALSE);
  g_signal_handlers_disconnect_by_data (self->tree, self);
  g_signal_handlers_disconnect_by_data (self->document, self);
  g_signal_handlers_disconnect_by_data (self->view, self);
  g_signal_handlers_disconnect_by_data (tl_timeline_view_get_timeline (self->view), self);

  /* The host lets go of its rows, without making a stand-in for a window that is closing. */
  if (host != NULL && (self->is_lent || host == self))
    {
      g_autoptr (GArray) none = g_array_new (FALSE, FALSE, sizeof (TlRow));

      g_array_set_size (host->origins, 0);
      tl_row_tree_set_pinned (host->tree, none);
    }
  g_ptr_array_unref (self->stand_ins);
  g_array_unref (self->origins);
  g_free (self);
}
