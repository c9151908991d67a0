#include "app/window/launch-place.h"

#include "core/base/errors.h"
#include "state/analyses/calls/calls.h"
#include "state/analyses/timelines/catalog.h"
#include "views/calls/describe.h"

#include <glib/gi18n.h>

#define JOURNEY_KEY "tl-journey"

typedef struct
{
  TlLaunchPlace place;
  TlWindow *window;
  TlTracePage *page;
  GSignalGroup *document_signals;
} Journey;

/* What a place's thread turned out to be. A function trace alone has tasks but no threads. */
typedef struct
{
  TlThreadId thread;
  gboolean has_task;
  TlTaskId task;
} Found;

void
tl_launch_place_clear (TlLaunchPlace *self)
{
  g_free (self->begin);
  g_free (self->end);
  g_free (self->thread);
  g_free (self->host);
}

gboolean
tl_launch_place_is_empty (const TlLaunchPlace *self)
{
  return self->begin == NULL && self->end == NULL && self->thread == NULL;
}

static gboolean
parse_bound (const char *option, const char *text, TlTime origin, TlTime *time, GError **error)
{
  if (text == NULL || tl_time_parse (text, TL_TIME_STYLE_LOCAL, origin, time, error))
    return TRUE;

  g_prefix_error (error, "%s: ", option);
  return FALSE;
}

static gboolean
parse_range (const TlLaunchPlace *self, TlTime origin, TlRange *range, GError **error)
{
  *range = TL_RANGE_ALL;
  return parse_bound ("--begin", self->begin, origin, &range->begin, error) &&
         parse_bound ("--end", self->end, origin, &range->end, error);
}

gboolean
tl_launch_place_check (const TlLaunchPlace *self, GError **error)
{
  TlRange range;

  if (self->host != NULL && self->thread == NULL)
    return tl_fail (error, TL_ERROR_USAGE, "%s", _ ("--host goes with --thread"));
  return parse_range (self, g_get_real_time () * TL_MICROSECOND, &range, error);
}

/* Finding the thread */

static gboolean
is_meant (const TlLaunchPlace *place, const TlCatalog *catalog, guint host, gint64 tid,
          const char *name)
{
  gint64 number;

  if (place->host != NULL && !g_str_equal (place->host, tl_catalog_get_host_name (catalog, host)))
    return FALSE;
  return g_ascii_string_to_signed (place->thread, 10, G_MININT64, G_MAXINT64, &number, NULL)
             ? number == tid
             : g_str_equal (place->thread, name);
}

/* Of several, it is the first that lives in @range. */
static Found
find_thread (const TlLaunchPlace *place, TlModel *model, TlRange range)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  Found found = { TL_THREAD_NONE };

  for (TlThreadId id = 1; id <= catalog->n_threads; id++)
    {
      const TlThreadInfo *info = tl_catalog_get_thread (catalog, id);
      const TlThreadIdentity *who = &info->identity;

      if (who->tid == 0 || !is_meant (place, catalog, who->host, who->tid, who->name))
        continue;
      if (!tl_range_is_empty (tl_range_intersect (tl_thread_info_get_life (info), range)))
        return (Found){ id };
      found.thread = found.thread != TL_THREAD_NONE ? found.thread : id;
    }

  for (TlTaskId id = 0; found.thread == TL_THREAD_NONE && id < tl_calls_get_n_tasks (model); id++)
    {
      TlTask task = tl_calls_get_task (model, id);

      if (task.n_levels > 0 &&
          is_meant (place, catalog, tl_catalog_get_trace_host (catalog, task.trace), task.tid,
                    tl_string_table_get (catalog->strings, task.name)))
        return (Found){ task.thread, TRUE, id };
    }
  return found;
}

/* Arriving */

static void
show_thread (TlTracePage *page, Found found)
{
  TlDocument *document = tl_trace_page_get_document (page);
  TlTarget target = tl_target ("control-flow");

  target.thread = found.thread;
  if (found.thread != TL_THREAD_NONE)
    {
      tl_document_reveal (document, &target);
      return;
    }

  /* Not through the document, which would select the target's range. */
  g_autofree char *text G_GNUC_UNUSED = tl_call_target_init (
      &target, found.task, "", tl_axis_get_visible (tl_document_get_axis (document)));

  tl_view_reveal (tl_workspace_show_view (tl_trace_page_get_workspace (page), target.view),
                  &target);
}

static void
show_range (Journey *self, TlRange range, GString *problems)
{
  TlDocument *document = tl_trace_page_get_document (self->page);
  TlAxis *axis = tl_document_get_axis (document);
  TlRange events = tl_model_get_range (tl_document_get_model (document));
  TlRange shown = tl_range_intersect (range, tl_axis_get_bounds (axis));

  if (range.end <= range.begin)
    g_string_append_printf (problems, _ ("--end %s is not after --begin %s."), self->place.end,
                            self->place.begin);
  else if (!tl_range_is_empty (shown))
    tl_axis_set_visible (axis, shown);
  else
    {
      gboolean is_late = range.begin > events.begin;
      g_autofree char *why =
          tl_time_explain_outside (is_late ? range.begin : range.end - 1, events);

      g_string_append_printf (problems, "%s %s %s.", is_late ? "--begin" : "--end",
                              is_late ? self->place.begin : self->place.end, why ? why : "");
    }
}

static gboolean
has_read_enough (const TlLaunchPlace *place, TlModel *model, TlRange range, Found found)
{
  gboolean has_range = place->begin != NULL || place->end != NULL;

  return tl_model_get_n_events (model) > 0 &&
         (!has_range || tl_model_get_range (model).end >= range.end) &&
         (place->thread == NULL || found.thread != TL_THREAD_NONE || found.has_task);
}

static void
try_to_arrive (Journey *self)
{
  const TlLaunchPlace *place = &self->place;
  TlDocument *document = tl_trace_page_get_document (self->page);
  TlModel *model = tl_document_get_model (document);
  g_autoptr (GString) problems = g_string_new (NULL);
  g_autoptr (GError) error = NULL;
  TlRange range;

  parse_range (place, tl_model_get_range (model).begin, &range, &error);

  Found found = place->thread ? find_thread (place, model, range) : (Found){ TL_THREAD_NONE };

  if (tl_document_is_loading (document) && !has_read_enough (place, model, range, found))
    return;

  if (error != NULL)
    g_string_append (problems, error->message);
  else if (place->begin != NULL || place->end != NULL)
    show_range (self, range, problems);

  if (found.thread != TL_THREAD_NONE || found.has_task)
    show_thread (self->page, found);
  else if (place->thread != NULL)
    g_string_append_printf (g_string_append (problems, problems->len > 0 ? " " : ""),
                            _ ("The trace has no thread “%s”%s%s."), place->thread,
                            place->host ? _ (" on the host ") : "", place->host ? place->host : "");

  if (problems->len > 0)
    tl_window_show_message (self->window, GTK_MESSAGE_WARNING, problems->str);
  g_object_set_data (G_OBJECT (self->page), JOURNEY_KEY, NULL);
}

static void
on_page_changed (Journey *self)
{
  g_signal_group_set_target (self->document_signals, tl_trace_page_get_document (self->page));
}

static void
journey_free (gpointer data)
{
  Journey *self = data;

  g_signal_handlers_disconnect_by_data (self->page, self);
  g_signal_group_set_target (self->document_signals, NULL);
  g_object_unref (self->document_signals);
  tl_launch_place_clear (&self->place);
  g_free (self);
}

static void
on_page_destroyed (Journey *self)
{
  g_object_set_data (G_OBJECT (self->page), JOURNEY_KEY, NULL);
}

/* The last "grown" is left to "loaded", which comes after a snapshot has chosen its own range. */
static void
on_grown (Journey *self)
{
  if (tl_document_is_loading (tl_trace_page_get_document (self->page)))
    try_to_arrive (self);
}

void
tl_launch_place_go (const TlLaunchPlace *self, TlWindow *window, TlTracePage *page)
{
  Journey *journey = g_new (Journey, 1);

  *journey = (Journey){
    { g_strdup (self->begin), g_strdup (self->end), g_strdup (self->thread),
      g_strdup (self->host) },
    window,
    page,
    g_signal_group_new (TL_TYPE_DOCUMENT),
  };
  g_object_set_data_full (G_OBJECT (page), JOURNEY_KEY, journey, journey_free);
  g_signal_group_connect_swapped (journey->document_signals, "grown", G_CALLBACK (on_grown),
                                  journey);
  g_signal_group_connect_swapped (journey->document_signals, "loaded", G_CALLBACK (try_to_arrive),
                                  journey);
  g_signal_connect_swapped (page, "changed", G_CALLBACK (on_page_changed), journey);
  g_signal_connect_swapped (page, "destroy", G_CALLBACK (on_page_destroyed), journey);
  on_page_changed (journey);
}
