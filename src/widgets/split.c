#include "widgets/split.h"

#include <math.h>

#define MAX_FORCED_FRACTION 0.8

struct _TlSplit
{
  GtkPaned parent_instance;

  double fraction;
  int least;
  int length; /* That the divider was placed for. */
  gboolean is_allocating;
  gboolean is_collapsed;
};

G_DEFINE_FINAL_TYPE (TlSplit, tl_split, GTK_TYPE_PANED)

static void
tl_split_size_allocate (GtkWidget *widget, GtkAllocation *allocation)
{
  TlSplit *self = TL_SPLIT (widget);
  gboolean is_vertical =
      gtk_orientable_get_orientation (GTK_ORIENTABLE (self)) == GTK_ORIENTATION_VERTICAL;
  int length = is_vertical ? allocation->height : allocation->width;

  self->is_allocating = TRUE;
  if (length != self->length && !self->is_collapsed)
    gtk_paned_set_position (
        GTK_PANED (self),
        lround (MAX (self->fraction * length, MIN (self->least, MAX_FORCED_FRACTION * length))));
  self->length = length;
  GTK_WIDGET_CLASS (tl_split_parent_class)->size_allocate (widget, allocation);
  self->is_allocating = FALSE;
}

static void
on_position_changed (TlSplit *self)
{
  if (self->is_allocating)
    return;

  /* Without a position, GtkPaned gives the second pane the size that it asks for. */
  if (self->is_collapsed)
    gtk_paned_set_position (GTK_PANED (self), -1);
  else if (self->length > 1)
    self->fraction = (double) gtk_paned_get_position (GTK_PANED (self)) / self->length;
}

static void
tl_split_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  TL_SPLIT (object)->fraction = g_value_get_double (value);
}

static void
tl_split_class_init (TlSplitClass *klass)
{
  G_OBJECT_CLASS (klass)->set_property = tl_split_set_property;
  GTK_WIDGET_CLASS (klass)->size_allocate = tl_split_size_allocate;
  g_object_class_install_property (
      G_OBJECT_CLASS (klass), 1,
      g_param_spec_double ("fraction", NULL, NULL, 0, 1, 0, G_PARAM_WRITABLE));
}

static void
tl_split_init (TlSplit *self)
{
  g_signal_connect (self, "notify::position", G_CALLBACK (on_position_changed), NULL);
}

GtkWidget *
tl_split_new (GtkOrientation orientation, GtkWidget *first, GtkWidget *second, double fraction)
{
  TlSplit *self =
      g_object_new (TL_TYPE_SPLIT, "orientation", orientation, "fraction", fraction, NULL);

  gtk_paned_pack1 (GTK_PANED (self), first, FALSE, FALSE);
  gtk_paned_pack2 (GTK_PANED (self), second, TRUE, FALSE);
  return GTK_WIDGET (self);
}

void
tl_split_set_least (TlSplit *self, int length)
{
  if (length == self->least)
    return;

  self->least = length;
  self->length = 0;
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

void
tl_split_set_collapsed (TlSplit *self, gboolean is_collapsed)
{
  self->is_collapsed = is_collapsed;
  self->length = 0;
  gtk_paned_set_position (GTK_PANED (self), -1);
  gtk_widget_queue_resize (GTK_WIDGET (self));
}
