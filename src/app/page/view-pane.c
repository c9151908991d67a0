#include "app/page/view-pane.h"

#include "app/page/view-tabs.h"
#include "widgets/layout.h"
#include "widgets/widgets.h"
#include "widgets/wrap-row.h"

typedef struct
{
  const TlViewInfo *info;
  TlView *view; /* This and @toolbar_holder are NULL until it is first shown. */
  GtkWidget *toolbar_holder;
} Slot;

struct _TlViewPane
{
  GtkBox parent_instance;

  TlViewTabs *tabs;
  GtkWidget *header, *toolbars, *views;

  TlDocument *document;
  const char *state_key;
  GArray *slots;
  Slot *current; /* NULL while it is closed. */
};

static guint changed_signal, chosen_signal;

G_DEFINE_FINAL_TYPE (TlViewPane, tl_view_pane, GTK_TYPE_BOX)

/* The views go first, since they use their toolbars until then. */
static void
tl_view_pane_destroy (GtkWidget *widget)
{
  TlViewPane *self = TL_VIEW_PANE (widget);

  self->current = NULL;
  g_array_set_size (self->slots, 0);
  if (self->views != NULL)
    tl_container_clear (self->views);
  GTK_WIDGET_CLASS (tl_view_pane_parent_class)->destroy (widget);
}

static void
tl_view_pane_finalize (GObject *object)
{
  g_array_unref (TL_VIEW_PANE (object)->slots);
  G_OBJECT_CLASS (tl_view_pane_parent_class)->finalize (object);
}

static void
on_chosen (TlViewPane *self, const TlViewInfo *info)
{
  g_signal_emit (self, chosen_signal, 0, info);
}

static void
tl_view_pane_class_init (TlViewPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tl_view_pane_finalize;
  widget_class->destroy = tl_view_pane_destroy;

  g_type_ensure (TL_TYPE_VIEW_TABS);
  g_type_ensure (TL_TYPE_WRAP_ROW);
  gtk_widget_class_set_template_from_resource (widget_class, TL_LAYOUT ("view-pane"));
  gtk_widget_class_bind_template_child_internal (widget_class, TlViewPane, header);
  gtk_widget_class_bind_template_child (widget_class, TlViewPane, tabs);
  gtk_widget_class_bind_template_child (widget_class, TlViewPane, toolbars);
  gtk_widget_class_bind_template_child (widget_class, TlViewPane, views);
  gtk_widget_class_bind_template_callback (widget_class, on_chosen);

  changed_signal = g_signal_new ("changed", TL_TYPE_VIEW_PANE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
  chosen_signal = g_signal_new ("chosen", TL_TYPE_VIEW_PANE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void
tl_view_pane_init (TlViewPane *self)
{
  self->slots = g_array_new (FALSE, FALSE, sizeof (Slot));
  gtk_widget_init_template (GTK_WIDGET (self));
}

static Slot *
get_slot (TlViewPane *self, guint index)
{
  return &g_array_index (self->slots, Slot, index);
}

static Slot *
find_slot (TlViewPane *self, const char *id)
{
  for (guint i = 0; i < self->slots->len; i++)
    if (g_strcmp0 (get_slot (self, i)->info->id, id) == 0)
      return get_slot (self, i);
  return NULL;
}

static gboolean
has_data (TlViewPane *self, const Slot *slot)
{
  return tl_view_info_has_data (slot->info, tl_document_get_model (self->document));
}

/* The user's choice, or else the first view with something to show. Loading may yet give a timeline
 * its data, so other kinds of view are not chosen while loading, unless the trace is live. */
static Slot *
find_best_slot (TlViewPane *self)
{
  Slot *chosen = find_slot (self, tl_document_get_state (self->document, self->state_key)[0]);
  TlTraceset *traceset = tl_model_get_traceset (tl_document_get_model (self->document));
  gboolean is_early = tl_document_is_loading (self->document) && !tl_traceset_is_live (traceset);

  for (guint i = 0; chosen == NULL && i < self->slots->len; i++)
    {
      const TlViewInfo *info = get_slot (self, i)->info;

      if (info->opens_first != NULL && info->opens_first (tl_document_get_model (self->document)))
        chosen = get_slot (self, i);
    }
  for (guint i = 0; chosen == NULL && i < self->slots->len; i++)
    {
      Slot *slot = get_slot (self, i);

      if (is_early && slot->info->kind != TL_VIEW_TIMELINE)
        break;
      if (has_data (self, slot))
        chosen = slot;
    }
  return chosen ? chosen : get_slot (self, 0);
}

static void
make_view (TlViewPane *self, Slot *slot)
{
  slot->view = tl_view_new (slot->info, self->document);
  slot->toolbar_holder = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  tl_view_move_toolbar (slot->view, GTK_CONTAINER (slot->toolbar_holder));
  gtk_container_add (GTK_CONTAINER (self->toolbars), slot->toolbar_holder);
  gtk_box_pack_start (GTK_BOX (self->views), GTK_WIDGET (slot->view), TRUE, TRUE, 0);
}

static void
set_slot_visible (Slot *slot, gboolean is_visible)
{
  if (slot == NULL)
    return;

  gtk_widget_set_visible (GTK_WIDGET (slot->view), is_visible);
  gtk_widget_set_visible (slot->toolbar_holder, is_visible);
}

static void
set_current (TlViewPane *self, Slot *slot)
{
  Slot *previous = self->current;

  tl_view_tabs_update (self->tabs, tl_document_get_model (self->document),
                       slot ? slot->info : NULL);
  if (slot == previous)
    return;

  self->current = slot;
  set_slot_visible (previous, FALSE);
  if (slot != NULL && slot->view == NULL)
    make_view (self, slot);
  set_slot_visible (slot, TRUE);
  g_signal_emit (self, changed_signal, 0);
}

void
tl_view_pane_set_open (TlViewPane *self, gboolean is_open)
{
  set_current (self, is_open ? find_best_slot (self) : NULL);
}

static void
update (TlViewPane *self)
{
  tl_view_pane_set_open (self, self->current != NULL);
}

static void
choose (TlViewPane *self, Slot *slot)
{
  tl_document_set_state (self->document, self->state_key, (const char *[]){ slot->info->id, NULL });
  set_current (self, slot);
}

void
tl_view_pane_fill (TlViewPane *self, TlDocument *document, guint kinds, const char *state_key)
{
  self->document = document;
  self->state_key = state_key;
  for (const TlViewInfo *const *info = tl_view_list (); *info != NULL; info++)
    if (kinds & 1 << (*info)->kind)
      {
        g_array_append_vals (self->slots, &(Slot){ *info }, 1);
        tl_view_tabs_add (self->tabs, *info);
      }

  tl_connect_swapped (document, "grown", update, self);
  update (self);
}

TlView *
tl_view_pane_show (TlViewPane *self, const char *id)
{
  Slot *slot = find_slot (self, id);

  if (slot == NULL)
    return NULL;
  if (slot != self->current)
    choose (self, slot);
  return slot->view;
}

TlView *
tl_view_pane_get_current (TlViewPane *self)
{
  return self->current ? self->current->view : NULL;
}

void
tl_view_pane_step (TlViewPane *self, int direction)
{
  if (self->current == NULL)
    return;

  guint n_slots = self->slots->len;
  guint index = self->current - get_slot (self, 0);

  do
    index = (index + n_slots + direction) % n_slots;
  while (get_slot (self, index) != self->current && !has_data (self, get_slot (self, index)));
  choose (self, get_slot (self, index));
}
