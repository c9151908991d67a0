#include "widgets/wrap-row.h"

/* GtkFixed only keeps the children. */
struct _TlWrapRow
{
  GtkFixed parent_instance;
};

typedef struct
{
  GtkWidget *widget;
  GtkRequisition minimum, natural;
} Child;

G_DEFINE_FINAL_TYPE (TlWrapRow, tl_wrap_row, GTK_TYPE_FIXED)

static Child
measure (GtkWidget *self, guint index)
{
  g_autoptr (GList) children = gtk_container_get_children (GTK_CONTAINER (self));
  Child child = { g_list_nth_data (children, index) };

  if (child.widget != NULL)
    gtk_widget_get_preferred_size (child.widget, &child.minimum, &child.natural);
  return child;
}

static gboolean
must_wrap (Child first, Child second, int width)
{
  return first.natural.width + second.minimum.width > width;
}

static GtkSizeRequestMode
tl_wrap_row_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

/* The second child is cut off in a narrow row, so that it never widens the window. */
static void
tl_wrap_row_get_preferred_width (GtkWidget *widget, int *minimum, int *natural)
{
  *minimum = measure (widget, 0).minimum.width;
  *natural = measure (widget, 0).natural.width + measure (widget, 1).natural.width;
}

static void
tl_wrap_row_get_preferred_height_for_width (GtkWidget *widget, int width, int *minimum,
                                            int *natural)
{
  Child first = measure (widget, 0), second = measure (widget, 1);

  *minimum = *natural = must_wrap (first, second, width)
                            ? first.natural.height + second.natural.height
                            : MAX (first.natural.height, second.natural.height);
}

static void
tl_wrap_row_get_preferred_height (GtkWidget *widget, int *minimum, int *natural)
{
  tl_wrap_row_get_preferred_height_for_width (widget, G_MAXINT, minimum, natural);
}

static void
tl_wrap_row_size_allocate (GtkWidget *widget, GtkAllocation *allocation)
{
  Child first = measure (widget, 0), second = measure (widget, 1);
  GtkAllocation start = *allocation, end = *allocation;

  start.width = MIN (first.natural.width, allocation->width);
  if (must_wrap (first, second, allocation->width))
    {
      start.height = first.natural.height;
      end.y += start.height;
      end.height = second.natural.height;
    }
  else
    end.width -= start.width;
  end.width = CLAMP (end.width, second.minimum.width, second.natural.width);
  end.x += allocation->width - end.width;

  gtk_widget_set_allocation (widget, allocation);
  gtk_widget_size_allocate (first.widget, &start);
  gtk_widget_size_allocate (second.widget, &end);
}

static void
tl_wrap_row_class_init (TlWrapRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->get_request_mode = tl_wrap_row_get_request_mode;
  widget_class->get_preferred_width = tl_wrap_row_get_preferred_width;
  widget_class->get_preferred_height = tl_wrap_row_get_preferred_height;
  widget_class->get_preferred_height_for_width = tl_wrap_row_get_preferred_height_for_width;
  widget_class->size_allocate = tl_wrap_row_size_allocate;
}

static void
tl_wrap_row_init (TlWrapRow *self)
{
}
