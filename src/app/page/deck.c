#include "app/page/deck.h"

#include "widgets/widgets.h"

struct _TlDeck
{
  GtkBox parent_instance;

  GList *pages; /* The most recently used first. */
  gboolean is_side_by_side;
  GtkGesture *click;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (TlDeck, tl_deck, GTK_TYPE_BOX)

static void
update (TlDeck *self)
{
  gboolean is_pair = self->is_side_by_side && tl_deck_get_n_pages (self) > 1;
  guint rank = 0;

  for (GList *page = self->pages; page != NULL; page = page->next, rank++)
    {
      gtk_widget_set_visible (page->data, rank == 0 || (rank == 1 && is_pair));
      tl_trace_page_set_caption (page->data, is_pair, rank == 0);
    }
  g_signal_emit (self, changed_signal, 0);
}

static void
tl_deck_remove (GtkContainer *container, GtkWidget *page)
{
  TlDeck *self = TL_DECK (container);

  self->pages = g_list_remove (self->pages, page);
  tl_widget_withdraw (page);
  GTK_CONTAINER_CLASS (tl_deck_parent_class)->remove (container, page);
  if (!gtk_widget_in_destruction (GTK_WIDGET (self)))
    update (self);
}

static void
tl_deck_set_focus_child (GtkContainer *container, GtkWidget *page)
{
  GTK_CONTAINER_CLASS (tl_deck_parent_class)->set_focus_child (container, page);
  if (page != NULL)
    tl_deck_set_current (TL_DECK (container), TL_TRACE_PAGE (page));
}

static void
tl_deck_dispose (GObject *object)
{
  g_clear_object (&TL_DECK (object)->click);
  G_OBJECT_CLASS (tl_deck_parent_class)->dispose (object);
}

static void
tl_deck_class_init (TlDeckClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = tl_deck_dispose;
  GTK_CONTAINER_CLASS (klass)->remove = tl_deck_remove;
  GTK_CONTAINER_CLASS (klass)->set_focus_child = tl_deck_set_focus_child;

  changed_signal = g_signal_new ("changed", TL_TYPE_DECK, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
}

/* A click makes a page current even where it takes no focus, as on a toolbar. */
static void
on_pressed (TlDeck *self)
{
  g_autoptr (GdkEvent) event = gtk_get_current_event ();
  GtkWidget *page = gtk_widget_get_ancestor (gtk_get_event_widget (event), TL_TYPE_TRACE_PAGE);

  if (page != NULL)
    tl_deck_set_current (self, TL_TRACE_PAGE (page));
  gtk_gesture_set_state (self->click, GTK_EVENT_SEQUENCE_DENIED);
}

static void
tl_deck_init (TlDeck *self)
{
  self->click = gtk_gesture_multi_press_new (GTK_WIDGET (self));
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (self->click),
                                              GTK_PHASE_CAPTURE);
  g_signal_connect_swapped (self->click, "pressed", G_CALLBACK (on_pressed), self);
}

void
tl_deck_add (TlDeck *self, TlTracePage *page)
{
  self->pages = g_list_prepend (self->pages, page);
  gtk_container_add (GTK_CONTAINER (self), GTK_WIDGET (page));
  tl_connect_swapped (page, "changed", update, self);
  update (self);
}

guint
tl_deck_get_n_pages (TlDeck *self)
{
  return g_list_length (self->pages);
}

TlTracePage *
tl_deck_find (TlDeck *self, const TlSource *source)
{
  for (GList *page = self->pages; page != NULL; page = page->next)
    if (tl_source_equal (tl_trace_page_get_source (page->data), source))
      return page->data;
  return NULL;
}

TlTracePage *
tl_deck_get_current (TlDeck *self)
{
  return self->pages ? self->pages->data : NULL;
}

void
tl_deck_set_current (TlDeck *self, TlTracePage *page)
{
  if (page == tl_deck_get_current (self) || g_list_find (self->pages, page) == NULL)
    return;

  self->pages = g_list_prepend (g_list_remove (self->pages, page), page);
  update (self);
}

void
tl_deck_step (TlDeck *self, int direction)
{
  g_autoptr (GList) pages = gtk_container_get_children (GTK_CONTAINER (self));
  int n_pages = g_list_length (pages);
  int index = g_list_index (pages, tl_deck_get_current (self));

  if (n_pages > 0)
    tl_deck_set_current (self, g_list_nth_data (pages, (index + n_pages + direction) % n_pages));
}

void
tl_deck_set_side_by_side (TlDeck *self, gboolean is_side_by_side)
{
  self->is_side_by_side = is_side_by_side;
  update (self);
}
