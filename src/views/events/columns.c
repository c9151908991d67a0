#include "views/events/columns.h"

#include "core/text/text.h"
#include "views/events/field-columns.h"
#include "views/events/field-menu.h"
#include "widgets/text-column.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define GESTURE_KEY "tl-heading-gesture"
#define SWITCH_FIELDS                                                                              \
  "prev_comm=\"kworker/0:1\", prev_tid=00000, prev_prio=00, prev_state=0000, "                     \
  "next_comm=\"kworker/0:1\", next_tid=00000, next_prio=00"

enum
{
  COLUMN_TIME,
  COLUMN_TRACE,
  COLUMN_CPU,
  COLUMN_TYPE,
  COLUMN_THREAD,
  COLUMN_FIRST_CHOSEN, /* These are hidden until the user chooses their fields. */
  COLUMN_FIELDS = COLUMN_FIRST_CHOSEN + TL_MAX_FIELD_COLUMNS,
  COLUMN_IS_MARKED,
};

/* See-through, so that it suits light and dark themes. */
static const GdkRGBA mark_color = { 0.94, 0.78, 0.1, 0.3 };

static const TlTextColumn columns[] = {
  [COLUMN_TIME] = { N_ ("Time"), "", 1, PANGO_ELLIPSIZE_START },
  [COLUMN_TRACE] = { N_ ("Trace"), "kernel", 0, PANGO_ELLIPSIZE_START, 0.18 },
  [COLUMN_CPU] = { N_ ("CPU"), "0000", 1, PANGO_ELLIPSIZE_NONE },
  [COLUMN_TYPE] = { N_ ("Type"), "syscall_entry_write", 0, PANGO_ELLIPSIZE_START, 0.33 },
  [COLUMN_THREAD] = { N_ ("Thread"), "worker-0 (00000)", 0, PANGO_ELLIPSIZE_END, 0.25 },
  [COLUMN_FIRST_CHOSEN] = { N_ ("Field"), "", 0, PANGO_ELLIPSIZE_END, 0.2 },
  [COLUMN_FIELDS] = { N_ ("Fields"), SWITCH_FIELDS, 0, PANGO_ELLIPSIZE_END },
};

GtkListStore *
tl_event_columns_create_store (void)
{
  GType types[COLUMN_IS_MARKED + 1] = { [COLUMN_IS_MARKED] = G_TYPE_BOOLEAN };

  for (guint i = 0; i < COLUMN_IS_MARKED; i++)
    types[i] = G_TYPE_STRING;
  return gtk_list_store_newv (G_N_ELEMENTS (types), types);
}

static gboolean
on_query_tooltip (GtkTreeView *tree, int x, int y, gboolean is_keyboard, GtkTooltip *tooltip)
{
  g_autofree char *type = NULL;
  g_autofree char *fields = NULL;
  g_autoptr (GtkTreePath) path = NULL;
  GtkTreeModel *model;
  GtkTreeIter iter;

  if (!gtk_tree_view_get_tooltip_context (tree, &x, &y, is_keyboard, &model, &path, &iter))
    return FALSE;

  gtk_tree_model_get (model, &iter, COLUMN_TYPE, &type, COLUMN_FIELDS, &fields, -1);

  g_autofree char *text = g_strjoin (*fields ? "\n" : "", type, fields, NULL);

  gtk_tooltip_set_text (tooltip, text);
  gtk_tree_view_set_tooltip_row (tree, tooltip, path);
  return TRUE;
}

typedef struct
{
  void (*func) (TlView *view, GtkWidget *button);
  TlView *view;
} HeadingHandler;

static void
on_heading_pressed (GtkEventController *gesture, int n_presses, double x, double y,
                    HeadingHandler *handler)
{
  gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_CLAIMED);
  handler->func (handler->view, gtk_event_controller_get_widget (gesture));
  gtk_event_controller_reset (gesture); /* The menu takes the button's release. */
}

/* A clickable heading would be one more stop for the Tab key, and would ignore a right click. */
static void
watch_heading (GtkTreeViewColumn *column, HeadingHandler handler)
{
  GtkGesture *gesture = gtk_gesture_multi_press_new (gtk_tree_view_column_get_button (column));

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (gesture), 0);
  gtk_event_controller_set_propagation_phase (GTK_EVENT_CONTROLLER (gesture), GTK_PHASE_CAPTURE);
  g_object_set_data_full (G_OBJECT (column), GESTURE_KEY, gesture, g_object_unref);
  g_object_set_data_full (G_OBJECT (gesture), GESTURE_KEY, g_memdup2 (&handler, sizeof handler),
                          g_free);
  g_signal_connect (gesture, "pressed", G_CALLBACK (on_heading_pressed),
                    g_object_get_data (G_OBJECT (gesture), GESTURE_KEY));
}

void
tl_event_columns_add (GtkTreeView *tree, void (*on_heading) (TlView *, GtkWidget *), TlView *view)
{
  for (guint i = 0; i < G_N_ELEMENTS (columns); i++)
    {
      guint kind = i < COLUMN_FIELDS ? MIN (i, COLUMN_FIRST_CHOSEN) : i;
      GtkCellRenderer *cell = tl_text_column_append (tree, &columns[kind], i == COLUMN_FIELDS);

      watch_heading (gtk_tree_view_get_column (tree, i), (HeadingHandler){ on_heading, view });
      g_object_set (cell, "cell-background-rgba", &mark_color, NULL);
      gtk_tree_view_column_add_attribute (gtk_tree_view_get_column (tree, i), cell,
                                          "cell-background-set", COLUMN_IS_MARKED);
    }

  gtk_widget_set_has_tooltip (GTK_WIDGET (tree), TRUE);
  g_signal_connect (tree, "query-tooltip", G_CALLBACK (on_query_tooltip), NULL);
}

void
tl_event_columns_show_fields (GtkTreeView *tree, GStrv paths)
{
  for (guint i = 0; i < TL_MAX_FIELD_COLUMNS; i++)
    gtk_tree_view_column_set_visible (gtk_tree_view_get_column (tree, COLUMN_FIRST_CHOSEN + i),
                                      i < g_strv_length (paths));

  for (guint i = 0; paths[i] != NULL; i++)
    {
      GtkTreeViewColumn *column = gtk_tree_view_get_column (tree, COLUMN_FIRST_CHOSEN + i);
      g_autofree char *title = tl_field_dup_title (paths[i]);
      g_autofree char *sample = g_strconcat (title, "00", NULL); /* A heading is bold. */
      GtkWidget *label = tl_label_new (title, NULL);

      /* GTK's own label would take an underscore for a mnemonic. */
      gtk_widget_show (label);
      gtk_tree_view_column_set_widget (column, label);
      gtk_tree_view_column_set_title (column, title);
      tl_text_column_fit (tree, COLUMN_FIRST_CHOSEN + i, sample);
    }
}

void
tl_event_columns_fit (GtkTreeView *tree, TlDocument *document)
{
  TlRange bounds = tl_axis_get_bounds (tl_document_get_axis (document));
  g_autofree char *latest = tl_axis_format_time (tl_document_get_axis (document), bounds.end);
  TlTraceset *traceset = tl_model_get_traceset (tl_document_get_model (document));

  tl_text_column_fit (tree, COLUMN_TIME, g_strdelimit (latest, "123456789", '0'));
  gtk_tree_view_column_set_visible (gtk_tree_view_get_column (tree, COLUMN_TRACE),
                                    tl_traceset_get_n_traces (traceset) > 1);
}

/* Of "server/kernel" and "server/ust", what tells them apart. */
static const char *
shorten_name (TlTrace *trace)
{
  TlTraceset *traceset = tl_trace_get_traceset (trace);
  const char *name = tl_trace_get_name (trace);
  gsize length = strcspn (name, "/") + 1;

  for (guint i = 0; i < tl_traceset_get_n_traces (traceset); i++)
    if (strncmp (name, tl_trace_get_name (tl_traceset_get_trace (traceset, i)), length) != 0)
      return name;
  return name[length - 1] ? name + length : name;
}

void
tl_event_columns_fill (GtkListStore *store, GtkTreeIter *iter, const TlEventRow *row,
                       TlDocument *document)
{
  for (guint i = 0; i < TL_MAX_FIELD_COLUMNS; i++)
    {
      const char *text = row != NULL && i < row->cells->len ? row->cells->pdata[i] : NULL;
      g_autofree char *old = NULL;

      /* Each change has every column look at the row again. */
      gtk_tree_model_get (GTK_TREE_MODEL (store), iter, COLUMN_FIRST_CHOSEN + i, &old, -1);
      if (g_strcmp0 (text, old) != 0)
        gtk_list_store_set (store, iter, COLUMN_FIRST_CHOSEN + i, text, -1);
    }

  if (row == NULL)
    {
      gtk_list_store_set (store, iter, COLUMN_TIME, "", COLUMN_TRACE, "", COLUMN_CPU, "",
                          COLUMN_TYPE, "", COLUMN_THREAD, "", COLUMN_FIELDS,
                          _ ("The trace has changed on disk. Reload it."), COLUMN_IS_MARKED, FALSE,
                          -1);
      return;
    }

  g_autofree char *time = tl_axis_format_time (tl_document_get_axis (document), row->time);
  g_autofree char *trace = tl_text_to_printable (shorten_name (row->klass->trace), -1);
  g_autofree char *type = tl_text_to_printable (row->klass->name, -1);
  g_autofree char *cpu = row->cpu == TL_CPU_NONE ? NULL : g_strdup_printf ("%d", row->cpu);

  gtk_list_store_set (store, iter, COLUMN_TIME, time, COLUMN_TRACE, trace, COLUMN_CPU, cpu,
                      COLUMN_TYPE, type, COLUMN_THREAD, row->thread, COLUMN_FIELDS, row->content,
                      COLUMN_IS_MARKED, row->is_marked, -1);
}
