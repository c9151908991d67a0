#include "views/base/query-progress.h"

#include "widgets/layout.h"

#include <glib/gi18n.h>

#define POLL_MILLISECONDS 100
/* A quick query shows no bar, which would only flash. */
#define POLLS_BEFORE_SHOWING 4

typedef struct
{
  TlQuery *query;
  TlView *view;
  const char *label;
  gboolean fills_view;
  guint n_polls;
  GtkWidget *bar; /* NULL until it is shown. */
  GtkProgressBar *progress;
} Watch;

static void
on_cancel (Watch *self)
{
  if (!tl_query_is_running (self->query))
    return;

  tl_query_cancel (self->query);
  if (self->fills_view)
    tl_view_show_empty (self->view, _ ("Cancelled"),
                        _ ("The view reads again when its options change."), NULL);
}

static void
show_bar (Watch *self)
{
  GtkWidget *cancel, *label;

  self->bar =
      g_object_ref_sink (tl_layout_load (TL_LAYOUT ("query-progress"), "cancel", &cancel, "label",
                                         &label, "progress", &self->progress, NULL));
  gtk_label_set_text (GTK_LABEL (label), self->label);
  g_signal_connect_swapped (cancel, "clicked", G_CALLBACK (on_cancel), self);
  tl_view_add_tool (self->view, self->bar, self->label, GTK_PACK_END);
}

static gboolean
update (gpointer data)
{
  Watch *self = data;

  /* This also ends the watch of a destroyed view, whose queries are cancelled. */
  if (!tl_query_is_running (self->query))
    return G_SOURCE_REMOVE;

  if (++self->n_polls == POLLS_BEFORE_SHOWING)
    show_bar (self);
  if (self->bar != NULL)
    gtk_progress_bar_set_fraction (self->progress, tl_query_get_progress (self->query));
  return G_SOURCE_CONTINUE;
}

static void
end_watch (gpointer data)
{
  Watch *self = data;

  if (self->bar != NULL)
    gtk_widget_destroy (self->bar);
  g_clear_object (&self->bar);
  g_object_set_data (G_OBJECT (self->view), self->label, NULL);
  g_object_unref (self->view);
  g_free (self);
}

void
tl_query_show_progress (TlQuery *query, TlView *view, const char *label, gboolean fills_view)
{
  if (g_object_get_data (G_OBJECT (view), label) != NULL)
    return;

  Watch *self = g_new (Watch, 1);

  *self = (Watch){ query, g_object_ref (view), label, fills_view };
  g_object_set_data (G_OBJECT (view), label, self);
  g_timeout_add_full (G_PRIORITY_DEFAULT, POLL_MILLISECONDS, update, self, end_watch);
}
