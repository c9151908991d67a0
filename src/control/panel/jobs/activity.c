#include "control/panel/jobs/activity.h"

#include "widgets/layout.h"

/* Also how long a job runs unseen, so that quick ones do not flash. */
#define TICK_MILLISECONDS 200

struct _TlActivityStrip
{
  GtkBox parent_instance;
  TlHostList *hosts;
  GtkProgressBar *bar;
  guint timer;
};

G_DEFINE_FINAL_TYPE (TlActivityStrip, tl_activity_strip, GTK_TYPE_BOX)

static TlConnection *
find_busy (TlActivityStrip *self)
{
  for (guint i = 0; i < tl_host_list_get_length (self->hosts); i++)
    if (tl_connection_get_activity (tl_host_list_get (self->hosts, i)) != NULL)
      return tl_host_list_get (self->hosts, i);

  return NULL;
}

static gboolean
on_tick (gpointer data)
{
  TlActivityStrip *self = data;
  TlConnection *busy = find_busy (self);

  gtk_widget_set_visible (GTK_WIDGET (self), busy != NULL);
  if (busy == NULL)
    {
      self->timer = 0;
      return G_SOURCE_REMOVE;
    }

  gtk_progress_bar_set_text (self->bar, tl_connection_get_activity (busy));
  if (tl_connection_get_fraction (busy) >= 0)
    gtk_progress_bar_set_fraction (self->bar, tl_connection_get_fraction (busy));
  else
    gtk_progress_bar_pulse (self->bar);
  return G_SOURCE_CONTINUE;
}

static void
on_hosts_changed (TlActivityStrip *self)
{
  if (self->timer == 0 && find_busy (self) != NULL)
    self->timer = g_timeout_add (TICK_MILLISECONDS, on_tick, self);
}

static void
tl_activity_strip_destroy (GtkWidget *widget)
{
  TlActivityStrip *self = TL_ACTIVITY_STRIP (widget);

  g_clear_handle_id (&self->timer, g_source_remove);
  if (self->hosts != NULL)
    g_signal_handlers_disconnect_by_data (self->hosts, self);
  g_clear_object (&self->hosts);
  GTK_WIDGET_CLASS (tl_activity_strip_parent_class)->destroy (widget);
}

static void
tl_activity_strip_class_init (TlActivityStripClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->destroy = tl_activity_strip_destroy;

  gtk_widget_class_set_template_from_resource (widget_class, TL_LAYOUT ("activity"));
  gtk_widget_class_bind_template_child (widget_class, TlActivityStrip, bar);
}

static void
tl_activity_strip_init (TlActivityStrip *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
tl_activity_strip_new (TlHostList *hosts)
{
  TlActivityStrip *self = g_object_new (TL_TYPE_ACTIVITY_STRIP, NULL);

  self->hosts = g_object_ref (hosts);
  g_signal_connect_swapped (hosts, "changed", G_CALLBACK (on_hosts_changed), self);
  return GTK_WIDGET (self);
}
