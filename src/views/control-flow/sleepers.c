#include "views/control-flow/sleepers.h"

#include "views/base/query.h"
#include "views/control-flow/activity.h"

#define DATA_KEY "tl-sleepers"
#define REST_MS 500

struct _TlSleepers
{
  TlTimelineView *view;
  TlCatalog *catalog;
  TlQuery *query;
  GBytes *set;
  guint timer;
  gboolean is_jump;
};

static TlDocument *
get_document (TlSleepers *self)
{
  return tl_view_get_document (TL_VIEW (self->view));
}

static gboolean
has_pointer (TlSleepers *self)
{
  GtkWidget *widget = GTK_WIDGET (tl_timeline_view_get_timeline (self->view));
  GtkAllocation place;
  GdkModifierType held;
  int x, y;

  if (!gtk_widget_get_mapped (widget))
    return FALSE;

  gtk_widget_get_allocation (widget, &place);
  gdk_window_get_device_position (
      gtk_widget_get_window (widget),
      gdk_seat_get_pointer (gdk_display_get_default_seat (gtk_widget_get_display (widget))), &x, &y,
      &held);

  /* A drag can go on outside the widget. */
  return held & (GDK_BUTTON1_MASK | GDK_BUTTON2_MASK | GDK_BUTTON3_MASK) ||
         gdk_rectangle_intersect (&place, &(GdkRectangle){ x, y, 1, 1 }, NULL);
}

static void
start_query (TlSleepers *self)
{
  TlDullRequest request = { tl_catalog_ref (self->catalog),
                            tl_axis_get_visible (tl_document_get_axis (get_document (self))),
                            TRUE };

  tl_query_start (self->query, g_memdup2 (&request, sizeof request));
}

static gboolean
on_rested (gpointer data)
{
  TlSleepers *self = data;

  if (has_pointer (self))
    return G_SOURCE_CONTINUE;

  self->timer = 0;
  start_query (self);
  return G_SOURCE_REMOVE;
}

void
tl_sleepers_follow_range (TlSleepers *self, gboolean is_jump)
{
  if (self->catalog == NULL || self->catalog->n_cpus == 0 ||
      tl_document_is_loading (get_document (self)))
    return;

  self->is_jump = is_jump;
  g_clear_handle_id (&self->timer, g_source_remove);
  tl_query_cancel (self->query);
  if (is_jump)
    start_query (self);
  else
    self->timer = g_timeout_add (REST_MS, on_rested, self);
}

static void
take_set (TlView *view, gpointer result)
{
  TlSleepers *self = g_object_get_data (G_OBJECT (view), DATA_KEY);
  TlTimeline *timeline = tl_timeline_view_get_timeline (self->view);
  g_autoptr (GBytes) set = result;

  tl_thread_set_remove (&set, tl_document_get_thread (get_document (self)));
  if (self->set != NULL && g_bytes_equal (set, self->set))
    return;
  if (!self->is_jump && has_pointer (self))
    {
      tl_sleepers_follow_range (self, FALSE);
      return;
    }

  double y;
  int index = tl_timeline_get_selected (timeline, NULL);
  TlScene *scene = tl_timeline_get_scene (timeline);
  gboolean sees_selected = index != TL_ROW_INDEX_NONE && tl_scene_get_row_anchor (scene, index, &y);

  g_clear_pointer (&self->set, g_bytes_unref);
  self->set = g_steal_pointer (&set);
  tl_timeline_view_refill (self->view);
  if (sees_selected && tl_timeline_get_selected (timeline, NULL) != TL_ROW_INDEX_NONE)
    tl_timeline_select (timeline, tl_timeline_get_selected (timeline, NULL));
}

/* Quick enough for every step of loading, and close to the truth for the whole trace. */
static GBytes *
list_threads_that_never_ran (const TlCatalog *catalog)
{
  guint8 *sleeps = g_malloc0 (catalog->n_threads + 1);

  for (TlThreadId id = 1; id <= catalog->n_threads; id++)
    sleeps[id] = catalog->threads[id].switches == 0 && catalog->threads[id].cpu_ns == 0;
  return g_bytes_new_take (sleeps, catalog->n_threads + 1);
}

void
tl_sleepers_set_catalog (TlSleepers *self, TlCatalog *catalog)
{
  gboolean was_complete = self->catalog != NULL && self->catalog->is_complete;

  g_clear_pointer (&self->catalog, tl_catalog_unref);
  self->catalog = tl_catalog_ref (catalog);
  if (was_complete)
    return;

  g_clear_pointer (&self->set, g_bytes_unref);
  self->set = list_threads_that_never_ran (catalog);
  tl_thread_set_remove (&self->set, tl_document_get_thread (get_document (self)));
  tl_sleepers_follow_range (self, TRUE);
}

void
tl_sleepers_wake (TlSleepers *self, TlThreadId thread)
{
  if (tl_thread_set_remove (&self->set, thread))
    tl_timeline_view_refill (self->view);
}

GBytes *
tl_sleepers_get (TlSleepers *self)
{
  return self->set;
}

static void
on_view_destroyed (TlSleepers *self)
{
  g_clear_handle_id (&self->timer, g_source_remove);
}

static void
free_sleepers (gpointer data)
{
  TlSleepers *self = data;

  g_clear_pointer (&self->catalog, tl_catalog_unref);
  g_clear_pointer (&self->set, g_bytes_unref);
  g_free (self);
}

TlSleepers *
tl_sleepers_new (TlTimelineView *view)
{
  static const TlQueryFuncs funcs = { tl_find_dull_threads, take_set, tl_dull_request_free,
                                      (GDestroyNotify) g_bytes_unref };
  TlSleepers *self = g_new (TlSleepers, 1);

  *self = (TlSleepers){ view, .query = tl_query_new (TL_VIEW (view), &funcs) };
  g_object_set_data_full (G_OBJECT (view), DATA_KEY, self, free_sleepers);
  g_signal_connect_swapped (view, "destroy", G_CALLBACK (on_view_destroyed), self);
  return self;
}
