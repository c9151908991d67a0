#include "views/base/event-search.h"

#include "core/filter/event-match.h"
#include "views/base/companion.h"
#include "views/base/request-runner.h"
#include "widgets/widgets.h"

struct _TlEventSearch
{
  GObject parent_instance;

  TlDocument *document;
  TlEventList *matches;
  TlTime origin;          /* What the filter's times were read against. */
  TlRequestRunner runner; /* Each request is a list to extend. */
  gboolean is_stopped;
};

G_DEFINE_FINAL_TYPE (TlEventSearch, tl_event_search, G_TYPE_OBJECT)

static guint changed_signal;

static void carry_on (TlEventSearch *self);

static void
extend (gpointer matches, GCancellable *cancellable)
{
  tl_event_list_extend (matches, cancellable);
}

static void
on_extended (gpointer self, gpointer matches, gboolean is_cancelled)
{
  tl_event_list_unref (matches);
  carry_on (self);
}

static void
carry_on (TlEventSearch *self)
{
  if (self->runner.running == NULL && tl_event_search_is_running (self))
    tl_request_runner_start (&self->runner, tl_event_list_ref (self->matches));
  g_signal_emit (self, changed_signal, 0);
}

static void
restart (TlEventSearch *self)
{
  g_autoptr (TlFilter) filter = tl_document_dup_parsed_filter (self->document);

  tl_request_runner_cancel (&self->runner);
  g_clear_pointer (&self->matches, tl_event_list_unref);
  if (tl_filter_concerns_events (filter))
    self->matches = tl_event_list_new (tl_document_get_model (self->document), filter);
  self->origin = tl_axis_get_origin (tl_document_get_axis (self->document));
  tl_event_search_resume (self);
}

static void
on_times_changed (TlEventSearch *self)
{
  if (self->matches &&
      tl_filter_uses (tl_event_list_get_filter (self->matches), TL_FILTER_TIME, NULL))
    restart (self);
}

static void
on_grown (TlEventSearch *self)
{
  if (self->origin != tl_axis_get_origin (tl_document_get_axis (self->document)))
    on_times_changed (self);
  /* An event is known to be in a span only once that has ended, and definitions can change. */
  if (self->matches && tl_filter_uses_spans (tl_event_list_get_filter (self->matches)))
    restart (self);
  carry_on (self);
}

static void
tl_event_search_dispose (GObject *object)
{
  TlEventSearch *self = TL_EVENT_SEARCH (object);

  tl_request_runner_cancel (&self->runner);
  g_clear_pointer (&self->matches, tl_event_list_unref);
  G_OBJECT_CLASS (tl_event_search_parent_class)->dispose (object);
}

static void
tl_event_search_class_init (TlEventSearchClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = tl_event_search_dispose;
  changed_signal = g_signal_new ("changed", TL_TYPE_EVENT_SEARCH, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
tl_event_search_init (TlEventSearch *self)
{
  static const TlRequestFuncs funcs = { extend, on_extended, (GDestroyNotify) tl_event_list_unref };

  self->runner = (TlRequestRunner){ self, &funcs };
}

static void
attach (gpointer companion, TlDocument *document)
{
  TlEventSearch *self = companion;

  self->document = document;
  tl_connect_swapped (document, "filter-changed", restart, self);
  tl_connect_swapped (document, "grown", on_grown, self);
  tl_connect_swapped (tl_document_get_axis (document), "style-changed", on_times_changed, self);
  restart (self);
}

TlEventSearch *
tl_event_search_get (TlDocument *document)
{
  return tl_document_get_companion (document, TL_TYPE_EVENT_SEARCH, attach);
}

TlEventList *
tl_event_search_get_matches (TlEventSearch *self)
{
  return self->matches;
}

gboolean
tl_event_search_is_running (TlEventSearch *self)
{
  return self->matches && !self->is_stopped && !tl_event_list_is_complete (self->matches);
}

gboolean
tl_event_search_is_stopped (TlEventSearch *self)
{
  return self->matches && self->is_stopped && !tl_event_list_is_complete (self->matches);
}

double
tl_event_search_get_progress (TlEventSearch *self)
{
  if (self->matches == NULL || tl_event_list_is_complete (self->matches))
    return 1;
  return (double) tl_event_list_get_n_searched (self->matches) /
         (double) tl_model_get_n_events (tl_document_get_model (self->document));
}

void
tl_event_search_stop (TlEventSearch *self)
{
  self->is_stopped = tl_event_search_is_running (self) || self->is_stopped;
  tl_request_runner_cancel (&self->runner);
  carry_on (self);
}

void
tl_event_search_resume (TlEventSearch *self)
{
  self->is_stopped = FALSE;
  carry_on (self);
}
