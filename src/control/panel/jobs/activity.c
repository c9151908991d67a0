#include "control/panel/jobs/activity.h"

#include "widgets/layout.h"

/* Also how long a job runs unseen, so that quick ones do not flash. */
#define TICK_MILLISECONDS 200

struct _TlActivity
{
  GtkBox parent_instance;
  TlHostList *hosts;
  GtkProgressBar *bar;
  guint timer;
};

G_DEFINE_FINAL_TYPE (TlActivity, tl_activity, GTK_TYPE_BOX)

static TlConnection *
find_busy (TlActivity *self)
{
  for (guint i = 0; i < tl_host_list_get_length (self->hosts); i++)
    if (tl_connection_get_activity (tl_host_list_get (self->hosts, i)) != NULL)
      return tl_host_list_get (self->hosts, i);

  return NULL;
}

static gboolean
on_tick (gpointer data)
{
  TlActivity *self = data;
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
on_hosts_changed (TlActivity *self)
{
  if (self->timer == 0 && find_busy (self) != NULL)
    self->timer = g_timeout_add (TICK_MILLISECONDS, on_tick, self);
}

static void
tl_activity_destroy (GtkWidget *widget)
{
  TlActivity *self = TL_ACTIVITY (widget);

  g_clear_handle_id (&self->timer, g_source_remove);
  if (self->hosts != NULL)
    g_signal_handlers_disconnect_by_data (self->hosts, self);
  g_clear_object (&self->hosts);
  GTK_WIDGET_CLASS (tl_activity_parent_class)->destroy (widget);
}

static void
tl_activity_class_init (TlActivityClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->destroy = tl_activity_destroy;

  gtk_widget_class_set_template_from_resource (widget_class, TL_LAYOUT ("activity"));
  gtk_widget_class_bind_template_child (widget_class, TlActivity, bar);
}

static void
tl_activity_init (TlActivity *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
tl_activity_new (TlHostList *hosts)
{
  TlActivity *self = g_object_new (TL_TYPE_ACTIVITY, NULL);

  self->hosts = g_object_ref (hosts);
  g_signal_connect_swapped (hosts, "changed", G_CALLBACK (on_hosts_changed), self);
  return GTK_WIDGET (self);
}
