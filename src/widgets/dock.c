#include "widgets/dock.h"

#define SIDE_WIDTH 300
#define BOTTOM_HEIGHT 160
#define MIN_WIDTH_FOR_SIDE 800

struct _TlDock
{
  GtkPaned parent_instance;
};

G_DEFINE_FINAL_TYPE (TlDock, tl_dock, GTK_TYPE_PANED)

static GtkOrientation
choose_orientation (GtkWidget *self)
{
  return gtk_widget_get_allocated_width (self) < MIN_WIDTH_FOR_SIDE ? GTK_ORIENTATION_VERTICAL
                                                                    : GTK_ORIENTATION_HORIZONTAL;
}

static void
orient (GtkPaned *self, GtkOrientation orientation)
{
  gboolean is_beside = orientation == GTK_ORIENTATION_HORIZONTAL;

  gtk_widget_set_size_request (gtk_paned_get_child2 (self), is_beside ? SIDE_WIDTH : -1,
                               is_beside ? -1 : BOTTOM_HEIGHT);
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), orientation);
  gtk_paned_set_position (self, -1);
}

static gboolean
on_tick (GtkWidget *self, GdkFrameClock *clock, gpointer data)
{
  orient (GTK_PANED (self), choose_orientation (self));
  return G_SOURCE_REMOVE;
}

/* GTK ignores what is resized while it lays out, so the turn waits for the next frame. */
static void
tl_dock_size_allocate (GtkWidget *widget, GtkAllocation *allocation)
{
  GTK_WIDGET_CLASS (tl_dock_parent_class)->size_allocate (widget, allocation);
  if (choose_orientation (widget) != gtk_orientable_get_orientation (GTK_ORIENTABLE (widget)))
    gtk_widget_add_tick_callback (widget, on_tick, NULL, NULL);
}

static void
tl_dock_add (GtkContainer *container, GtkWidget *child)
{
  GtkPaned *self = GTK_PANED (container);

  if (gtk_paned_get_child1 (self) == NULL)
    {
      gtk_paned_pack1 (self, child, TRUE, FALSE);
      return;
    }
  gtk_paned_pack2 (self, child, FALSE, FALSE);
  orient (self, GTK_ORIENTATION_HORIZONTAL);
}

static void
tl_dock_class_init (TlDockClass *klass)
{
  GTK_WIDGET_CLASS (klass)->size_allocate = tl_dock_size_allocate;
  GTK_CONTAINER_CLASS (klass)->add = tl_dock_add;
}

static void
tl_dock_init (TlDock *self)
{
}
