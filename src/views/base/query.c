#include "views/base/query.h"

#include "state/model/scan.h"
#include "views/base/request-runner.h"

#define QUERIES_KEY "tl-queries"

/* The view holds a reference to it, and so does a running request. */
G_DECLARE_FINAL_TYPE (TlQuery, tl_query, TL, QUERY, GObject)

struct _TlQuery
{
  GObject parent_instance;

  TlView *view; /* NULL once it is destroyed. */
  const TlQueryFuncs *funcs;
  TlRequestRunner runner;
  gboolean is_behind; /* The model has changed since the request that runs. */
};

G_DEFINE_FINAL_TYPE (TlQuery, tl_query, G_TYPE_OBJECT)

/* The view is busy for as long as one of these exists. */
typedef struct
{
  TlQuery *query;
  TlModel *model;
  gpointer request;
  gpointer result;
  GError *error;
} Work;

static void
free_with (GDestroyNotify free_func, gpointer data)
{
  if (free_func != NULL && data != NULL)
    free_func (data);
}

static void
free_work (gpointer data)
{
  g_autofree Work *work = data;

  free_with (work->query->funcs->free_request, work->request);
  free_with (work->query->funcs->free_result, work->result);
  g_clear_error (&work->error);
  g_object_unref (work->model);
  if (work->query->view != NULL)
    tl_view_release_busy (work->query->view);
}

static void
run_work (gpointer data, GCancellable *cancellable)
{
  Work *work = data;

  work->result = work->query->funcs->run (work->model, work->request, cancellable, &work->error);
}

static void
on_work_ended (gpointer owner, gpointer data, gboolean is_cancelled)
{
  Work *work = data;
  TlQuery *self = owner;

  if (!is_cancelled && work->error != NULL)
    tl_document_report_error (tl_view_get_document (self->view), work->error);
  else if (!is_cancelled)
    self->funcs->done (self->view, g_steal_pointer (&work->result));

  free_work (work);
  if (self->view != NULL && self->is_behind)
    tl_view_queue_refresh (self->view, TL_CHANGE_MODEL);
}

static void
on_view_destroyed (TlView *view, TlQuery *self)
{
  tl_query_cancel (self);
  self->view = NULL;
}

static void
release_queries (gpointer queries)
{
  g_list_free_full (queries, g_object_unref);
}

static void
tl_query_class_init (TlQueryClass *klass)
{
}

static void
tl_query_init (TlQuery *self)
{
  static const TlRequestFuncs funcs = { run_work, on_work_ended, free_work };

  self->runner = (TlRequestRunner){ self, &funcs };
}

TlQuery *
tl_query_new (TlView *view, const TlQueryFuncs *funcs)
{
  TlQuery *self = g_object_new (tl_query_get_type (), NULL);

  self->view = view;
  self->funcs = funcs;
  g_signal_connect (view, "destroy", G_CALLBACK (on_view_destroyed), self);

  /* It outlasts the view's dispose(), which may still cancel it. */
  GList *queries = g_object_steal_data (G_OBJECT (view), QUERIES_KEY);
  g_object_set_data_full (G_OBJECT (view), QUERIES_KEY, g_list_prepend (queries, self),
                          release_queries);
  return self;
}

void
tl_query_start (TlQuery *self, gpointer request)
{
  if (self->view == NULL)
    {
      free_with (self->funcs->free_request, request);
      return;
    }

  Work work = { self, g_object_ref (tl_view_get_model (self->view)), request };

  self->is_behind = FALSE;
  tl_view_hold_busy (self->view);
  tl_request_runner_start (&self->runner, g_memdup2 (&work, sizeof work));
}

void
tl_query_cancel (TlQuery *self)
{
  self->is_behind = FALSE;
  tl_request_runner_cancel (&self->runner);
}

gboolean
tl_query_is_running (TlQuery *self)
{
  return self->runner.waiting != NULL ||
         (self->runner.running != NULL && !g_cancellable_is_cancelled (self->runner.cancellable));
}

double
tl_query_get_progress (TlQuery *self)
{
  return self->runner.running ? tl_scan_get_progress (self->runner.cancellable) : 0;
}

gboolean
tl_query_postpone (TlQuery *self)
{
  self->is_behind =
      tl_query_is_running (self) && tl_document_is_loading (tl_view_get_document (self->view));
  return self->is_behind;
}

gboolean
tl_queries_postpone (TlView *view)
{
  gboolean is_behind = FALSE;

  for (GList *link = g_object_get_data (G_OBJECT (view), QUERIES_KEY); link != NULL;
       link = link->next)
    is_behind |= tl_query_postpone (link->data);
  return is_behind;
}
