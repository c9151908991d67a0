#include "state/analyses/calls/calls-private.h"

#include "state/analyses/calls/call-walk.h"
#include "state/analyses/calls/symbols.h"

static gboolean
model_has_answer (TlModel *model, const TlCallQuery *query)
{
  TlRange whole = tl_model_get_range (model);

  return tl_model_is_loaded (model) &&
         tl_call_filter_is_empty (query->filter, tl_model_get_traceset (model)) &&
         query->sample_ns == 0 && query->range.begin <= whole.begin && query->range.end > whole.end;
}

static gboolean
gather (TlCallProfile *self, const TlCallQuery *query, GCancellable *cancellable, GError **error)
{
  static const TlCallObserver observer = { tl_path_gatherer_enter, tl_path_gatherer_leave, NULL };
  g_autoptr (TlCallWalk) walk = tl_call_walk_new (self->model, query->filter, query->range);
  g_auto (TlPathGatherer) gatherer;

  self->paths = g_array_new (FALSE, FALSE, sizeof (TlCallPath));
  tl_path_gatherer_init (&gatherer, self->paths, query->sample_ns);
  if (query->counts_events)
    tl_call_walk_keep_returns_at_begin (walk);

  gboolean is_complete = tl_call_walk_run (walk, &observer, &gatherer, cancellable, error);

  self->catalog = tl_call_catalog_copy (tl_call_walk_get_catalog (walk));
  return is_complete;
}

static void
name_functions (TlCallProfile *self)
{
  TlSymbols *symbols = tl_symbols_get (self->model);
  guint n_functions = self->catalog->functions->len;

  self->names = g_new (const char *, n_functions);
  for (guint i = 0; i < n_functions; i++)
    self->names[i] =
        tl_symbols_name_function (symbols, tl_call_catalog_get_function (self->catalog, i));
}

TlCallProfile *
tl_call_profile_new_from_paths (TlModel *model, TlCallCatalog *catalog, GArray *paths)
{
  TlCallProfile *self = g_atomic_rc_box_new0 (TlCallProfile);

  *self = (TlCallProfile){ g_object_ref (model), catalog, paths };
  name_functions (self);
  return self;
}

TlCallProfile *
tl_call_profile_new (TlModel *model, const TlCallQuery *query, GCancellable *cancellable,
                     GError **error)
{
  g_autoptr (TlCallProfile) self = g_atomic_rc_box_new0 (TlCallProfile);

  self->model = g_object_ref (model);
  if (model_has_answer (model, query))
    self->paths = tl_calls_dup_paths (model, &self->catalog);
  else if (!gather (self, query, cancellable, error))
    return NULL;

  name_functions (self);
  tl_call_paths_settle (self->paths, self->catalog, self->names);
  return g_steal_pointer (&self);
}

TlCallProfile *
tl_call_profile_ref (TlCallProfile *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_profile (gpointer data)
{
  TlCallProfile *self = data;

  g_free (self->names);
  g_array_unref (self->paths);
  tl_call_catalog_free (self->catalog);
  g_object_unref (self->model);
}

void
tl_call_profile_unref (TlCallProfile *self)
{
  g_atomic_rc_box_release_full (self, clear_profile);
}
