#include "widgets/overflow-box.h"

#define N_ALWAYS_SHOWN 3

/* GtkFixed keeps the children, and measures the tallest. */
struct _TlOverflowBox
{
  GtkFixed parent_instance;
};

G_DEFINE_FINAL_TYPE (TlOverflowBox, tl_overflow_box, GTK_TYPE_FIXED)

static int
measure (GtkWidget *child)
{
  int width;

  gtk_widget_get_preferred_width (child, NULL, &width);
  return width;
}

static void
tl_overflow_box_get_preferred_width (GtkWidget *widget, int *minimum, int *natural)
{
  g_autoptr (GList) children = gtk_container_get_children (GTK_CONTAINER (widget));
  guint n_kept = 0;

  *minimum = *natural = 0;
  for (GList *child = children; child != NULL; child = child->next)
    {
      *natural += measure (child->data);
      if (n_kept < N_ALWAYS_SHOWN && !GTK_IS_SEPARATOR (child->data))
        {
          *minimum = *natural;
          n_kept++;
        }
    }
}

static void
tl_overflow_box_size_allocate (GtkWidget *widget, GtkAllocation *allocation)
{
  g_autoptr (GList) children = gtk_container_get_children (GTK_CONTAINER (widget));
  GtkAllocation area = *allocation;

  gtk_widget_set_allocation (widget, allocation);
  for (GList *child = children; child != NULL; child = child->next, area.x += area.width)
    {
      area.width = measure (child->data);

      /* A separator is shown only together with what follows it. */
      int next = GTK_IS_SEPARATOR (child->data) && child->next ? measure (child->next->data) : 0;
      gboolean fits = area.x + area.width + next <= allocation->x + allocation->width;

      gtk_widget_set_child_visible (child->data, fits);
      gtk_widget_size_allocate (child->data, &area);
    }
}

static void
tl_overflow_box_class_init (TlOverflowBoxClass *klass)
{
  GTK_WIDGET_CLASS (klass)->get_preferred_width = tl_overflow_box_get_preferred_width;
  GTK_WIDGET_CLASS (klass)->size_allocate = tl_overflow_box_size_allocate;
}

static void
tl_overflow_box_init (TlOverflowBox *self)
{
}
