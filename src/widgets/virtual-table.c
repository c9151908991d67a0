#include "widgets/virtual-table.h"

#include "widgets/layout.h"
#include "widgets/widgets.h"

#include <math.h>

#define ROWS_PER_NOTCH 3
#define NO_ROW G_MAXUINT64

struct _TlVirtualTable
{
  GtkBox parent_instance;

  GtkTreeView *tree;
  GtkListStore *store;
  GtkAdjustment *adjustment; /* In rows. */
  guint fit_source;

  guint64 n_rows;
  guint n_fitting;
  gboolean is_tailing;
  guint64 first_shown; /* The row in the store's first, which can lag behind the scrollbar. */
  guint64 anchor;      /* This and @focus are NO_ROW without a selection. */
  guint64 focus;
};

G_DEFINE_FINAL_TYPE (TlVirtualTable, tl_virtual_table, GTK_TYPE_BOX)

enum
{
  SCROLLED,
  SELECTED,
  ACTIVATED,
  N_SIGNALS,
};

static guint signals[N_SIGNALS];

/* Scrolling */

TlRowSpan
tl_virtual_table_get_visible (TlVirtualTable *self)
{
  guint64 first =
      MIN ((guint64) llround (gtk_adjustment_get_value (self->adjustment)), self->n_rows);

  return (TlRowSpan){ first, MIN (self->n_fitting, self->n_rows - first) };
}

void
tl_virtual_table_scroll_to (TlVirtualTable *self, guint64 first)
{
  gtk_adjustment_set_value (self->adjustment, (double) first);
}

static void
emit_scrolled (TlVirtualTable *self)
{
  g_signal_emit (self, signals[SCROLLED], 0);
}

static void
configure_adjustment (TlVirtualTable *self)
{
  double first = gtk_adjustment_get_value (self->adjustment);
  gboolean is_at_end = first + gtk_adjustment_get_page_size (self->adjustment) >=
                       gtk_adjustment_get_upper (self->adjustment);

  gtk_adjustment_configure (self->adjustment,
                            self->is_tailing && is_at_end ? (double) self->n_rows : first, 0,
                            (double) self->n_rows, 1, self->n_fitting, self->n_fitting);
  emit_scrolled (self);
}

void
tl_virtual_table_set_tailing (TlVirtualTable *self, gboolean is_tailing)
{
  if (is_tailing && !self->is_tailing)
    gtk_adjustment_set_value (self->adjustment, (double) self->n_rows);
  self->is_tailing = is_tailing;
}

static int
measure_row (TlVirtualTable *self)
{
  int height = 0;
  int separator = 0;

  gtk_tree_view_column_cell_get_size (gtk_tree_view_get_column (self->tree, 0), NULL, NULL, NULL,
                                      NULL, &height);
  gtk_widget_style_get (GTK_WIDGET (self->tree), "vertical-separator", &separator, NULL);

  g_autoptr (GtkTreePath) first = gtk_tree_path_new_first ();
  GdkRectangle area;

  gtk_tree_view_get_background_area (self->tree, first, NULL, &area);
  return MAX (area.height > 0 ? area.height : height + separator, 1);
}

static gboolean
fit_rows (gpointer data)
{
  TlVirtualTable *self = data;
  GdkRectangle area;

  self->fit_source = 0;
  gtk_tree_view_get_visible_rect (self->tree, &area);

  guint n_fitting = MAX (area.height / measure_row (self), 1);

  if (n_fitting != self->n_fitting)
    {
      self->n_fitting = n_fitting;
      configure_adjustment (self);
    }
  return G_SOURCE_REMOVE;
}

/* The store must not change while GTK lays out. An ordinary idle would starve while a loading trace
 * keeps the window drawing, and leave the table with one row. */
static void
on_tree_allocated (TlVirtualTable *self)
{
  if (self->fit_source == 0)
    self->fit_source = g_idle_add_full (G_PRIORITY_HIGH_IDLE, fit_rows, self, NULL);
}

static gboolean
on_scroll (TlVirtualTable *self, GdkEventScroll *event)
{
  double dx, dy;

  tl_scroll_get_notches (event, &dx, &dy);
  if (fabs (dy) <= fabs (dx) || event->state & GDK_SHIFT_MASK)
    return GDK_EVENT_PROPAGATE;

  gtk_adjustment_set_value (self->adjustment,
                            gtk_adjustment_get_value (self->adjustment) + dy * ROWS_PER_NOTCH);
  return GDK_EVENT_STOP;
}

/* Selecting */

TlRowSpan
tl_virtual_table_get_selection (TlVirtualTable *self)
{
  guint64 first = MIN (self->anchor, self->focus);

  return first == NO_ROW ? (TlRowSpan){ 0 }
                         : (TlRowSpan){ first, MAX (self->anchor, self->focus) - first + 1 };
}

static void
show_selection (TlVirtualTable *self)
{
  GtkTreeSelection *selection = gtk_tree_view_get_selection (self->tree);
  TlRowSpan selected = tl_virtual_table_get_selection (self);
  TlRowSpan shown = { self->first_shown,
                      gtk_tree_model_iter_n_children (GTK_TREE_MODEL (self->store), NULL) };

  /* The tree's own cursor is what a screen reader follows. */
  if (tl_row_span_contains (shown, self->focus))
    {
      g_autoptr (GtkTreePath) path = gtk_tree_path_new_from_indices (self->focus - shown.first, -1);

      gtk_tree_view_set_cursor (self->tree, path, NULL, FALSE);
    }

  for (guint i = 0; i < shown.count; i++)
    {
      g_autoptr (GtkTreePath) path = gtk_tree_path_new_from_indices (i, -1);

      if (tl_row_span_contains (selected, shown.first + i))
        gtk_tree_selection_select_path (selection, path);
      else
        gtk_tree_selection_unselect_path (selection, path);
    }
}

static void
move_focus (TlVirtualTable *self, gint64 row, gboolean extends)
{
  if (self->n_rows == 0)
    return;

  self->focus = CLAMP (row, 0, (gint64) self->n_rows - 1);
  if (!extends || self->anchor == NO_ROW)
    self->anchor = self->focus;

  gtk_adjustment_clamp_page (self->adjustment, (double) self->focus, (double) self->focus + 1);
  show_selection (self);
  g_signal_emit (self, signals[SELECTED], 0);
}

static gboolean
on_move_cursor (TlVirtualTable *self, GtkMovementStep step, int direction)
{
  gint64 distance = step == GTK_MOVEMENT_DISPLAY_LINES ? 1
                    : step == GTK_MOVEMENT_PAGES       ? self->n_fitting
                    : step == GTK_MOVEMENT_BUFFER_ENDS ? (gint64) self->n_rows
                                                       : 0;
  GdkModifierType state = 0;

  if (distance == 0)
    return GDK_EVENT_PROPAGATE;

  gint64 from = self->focus != NO_ROW
                    ? (gint64) self->focus
                    : (gint64) tl_virtual_table_get_visible (self).first - direction;

  g_signal_stop_emission_by_name (self->tree, "move-cursor");
  gtk_get_current_event_state (&state);
  move_focus (self, from + direction * distance, state & GDK_SHIFT_MASK);
  return GDK_EVENT_STOP;
}

static gboolean
on_select_all (TlVirtualTable *self)
{
  g_signal_stop_emission_by_name (self->tree, "select-all");
  if (self->n_rows > 0)
    {
      self->anchor = self->n_rows - 1;
      move_focus (self, 0, TRUE);
    }
  return GDK_EVENT_STOP;
}

static void
emit_activated (TlVirtualTable *self)
{
  g_signal_emit (self, signals[ACTIVATED], 0);
}

static guint64
find_row_at (TlVirtualTable *self, GdkWindow *window, double y)
{
  g_autoptr (GtkTreePath) path = NULL;

  if (window != gtk_tree_view_get_bin_window (self->tree) ||
      !gtk_tree_view_get_path_at_pos (self->tree, 0, y, &path, NULL, NULL, NULL))
    return NO_ROW;
  return self->first_shown + gtk_tree_path_get_indices (path)[0];
}

static gboolean
on_button_press (TlVirtualTable *self, GdkEventButton *event)
{
  guint64 row = find_row_at (self, event->window, event->y);

  if (row == NO_ROW)
    return event->window == gtk_tree_view_get_bin_window (self->tree);

  gtk_widget_grab_focus (GTK_WIDGET (self->tree));
  if (gdk_event_triggers_context_menu ((GdkEvent *) event))
    {
      if (!tl_row_span_contains (tl_virtual_table_get_selection (self), row))
        move_focus (self, (gint64) row, FALSE);
      tl_widget_ask_for_menu (GTK_WIDGET (self));
    }
  else if (event->type == GDK_2BUTTON_PRESS)
    emit_activated (self);
  else
    move_focus (self, (gint64) row, event->state & GDK_SHIFT_MASK);
  return GDK_EVENT_STOP;
}

static gboolean
on_motion (TlVirtualTable *self, GdkEventMotion *event)
{
  guint64 row = find_row_at (self, event->window, event->y);

  if (event->state & GDK_BUTTON1_MASK && row != NO_ROW && row != self->focus)
    move_focus (self, (gint64) row, TRUE);
  return GDK_EVENT_PROPAGATE;
}

/* The widget */

static void
tl_virtual_table_destroy (GtkWidget *widget)
{
  g_clear_handle_id (&TL_VIRTUAL_TABLE (widget)->fit_source, g_source_remove);
  GTK_WIDGET_CLASS (tl_virtual_table_parent_class)->destroy (widget);
}

static void
tl_virtual_table_class_init (TlVirtualTableClass *klass)
{
  static const char *const names[N_SIGNALS] = { "scrolled", "selected", "activated" };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->destroy = tl_virtual_table_destroy;
  for (guint i = 0; i < N_SIGNALS; i++)
    signals[i] = g_signal_new (names[i], TL_TYPE_VIRTUAL_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (widget_class, TL_LAYOUT ("virtual-table"));
  gtk_widget_class_bind_template_child (widget_class, TlVirtualTable, tree);
  gtk_widget_class_bind_template_child (widget_class, TlVirtualTable, adjustment);
  gtk_widget_class_bind_template_callback (widget_class, emit_scrolled);
  gtk_widget_class_bind_template_callback (widget_class, on_scroll);
  gtk_widget_class_bind_template_callback (widget_class, on_tree_allocated);
  gtk_widget_class_bind_template_callback (widget_class, on_move_cursor);
  gtk_widget_class_bind_template_callback (widget_class, on_select_all);
  gtk_widget_class_bind_template_callback (widget_class, emit_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_button_press);
  gtk_widget_class_bind_template_callback (widget_class, on_motion);
}

static void
tl_virtual_table_init (TlVirtualTable *self)
{
  self->anchor = self->focus = NO_ROW;
  self->n_fitting = 1;
  gtk_widget_init_template (GTK_WIDGET (self));
}

TlVirtualTable *
tl_virtual_table_new (GtkListStore *store)
{
  TlVirtualTable *self = g_object_new (TL_TYPE_VIRTUAL_TABLE, NULL);

  self->store = store;
  gtk_tree_view_set_model (self->tree, GTK_TREE_MODEL (store));
  g_object_unref (store);
  return self;
}

GtkTreeView *
tl_virtual_table_get_tree (TlVirtualTable *self)
{
  return self->tree;
}

void
tl_virtual_table_set_n_rows (TlVirtualTable *self, guint64 n_rows)
{
  self->n_rows = n_rows;
  if (MAX (self->anchor, self->focus) >= n_rows)
    tl_virtual_table_unselect (self);
  configure_adjustment (self);
}

void
tl_virtual_table_show_rows (TlVirtualTable *self, TlRowSpan rows, TlFillRowFunc fill, gpointer data)
{
  GtkTreeModel *model = GTK_TREE_MODEL (self->store);
  GtkTreeIter iter;

  while (gtk_tree_model_iter_nth_child (model, &iter, NULL, (int) rows.count))
    gtk_list_store_remove (self->store, &iter);

  for (guint i = 0; i < rows.count; i++)
    {
      if (!gtk_tree_model_iter_nth_child (model, &iter, NULL, i))
        gtk_list_store_append (self->store, &iter);
      fill (self->store, &iter, rows.first + i, data);
    }
  self->first_shown = rows.first;
  show_selection (self);
}

guint64
tl_virtual_table_get_anchor (TlVirtualTable *self)
{
  return self->anchor;
}

guint64
tl_virtual_table_get_focus (TlVirtualTable *self)
{
  return self->focus;
}

void
tl_virtual_table_select (TlVirtualTable *self, TlRowSpan rows)
{
  self->focus = rows.count > 0 ? rows.first : NO_ROW;
  self->anchor = rows.count > 0 ? rows.first + rows.count - 1 : NO_ROW;

  /* It goes a third of the way down, so that the rows before it show too. */
  if (!tl_row_span_contains (tl_virtual_table_get_visible (self), rows.first))
    gtk_adjustment_set_value (self->adjustment,
                              (double) rows.first - floor (self->n_fitting / 3.0));
  show_selection (self);
}

void
tl_virtual_table_unselect (TlVirtualTable *self)
{
  self->anchor = self->focus = NO_ROW;
  show_selection (self);
}
