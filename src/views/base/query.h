/* Runs a view's slow work on a thread. A new request cancels the previous one. */
#pragma once

#include "views/base/view.h"

typedef struct _TlQuery TlQuery;

typedef struct
{
  /* Computes the result on a thread, so it must not touch the view. An error is shown in the
   * window's info bar. */
  gpointer (*run) (TlModel *model, gpointer request, GCancellable *cancellable, GError **error);

  /* Receives @result on the main thread, and must free it. It is not called if the request failed
   * or was cancelled. */
  void (*done) (TlView *view, gpointer result);

  GDestroyNotify free_request; /* Either can be NULL. */
  GDestroyNotify free_result;
} TlQueryFuncs;

/* Returns: (transfer none): a query that @view owns, and cancels when it is destroyed. The view's
 * toolbar shows a spinner while it runs. @funcs must be static. */
TlQuery *tl_query_new (TlView *view, const TlQueryFuncs *funcs);

/* Cancels the previous request, and runs @request once that has ended. The query frees @request. */
void tl_query_start (TlQuery *self, gpointer request);
void tl_query_cancel (TlQuery *self);
gboolean tl_query_is_running (TlQuery *self);
double tl_query_get_progress (TlQuery *self);

/* A loading trace changes several times a second, so a slow request that restarted at each change
 * would never finish. Call this on TL_CHANGE_MODEL, before tl_query_start().
 * Returns: TRUE if the trace is loading and a request is running. The view should then start
 * nothing: it gets TL_CHANGE_MODEL again when that request ends. */
gboolean tl_query_postpone (TlQuery *self);
/* The same for a view with several queries: TRUE if any is running. Asked one by one, the end of
 * each would restart the others. */
gboolean tl_queries_postpone (TlView *view);
