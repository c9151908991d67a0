#include "views/control-flow/thread-parts.h"

#include "views/base/query.h"
#include "views/control-flow/thread-spans.h"
#include "views/flame-chart/stack-rows.h"

#define DATA_KEY "tl-thread-parts"

struct _TlThreadParts
{
  TlTimelineView *view;
  TlQuery *calls_query, *spans_query;
  TlStacks *stacks; /* This and @spans are NULL until they are first read. */
  TlThreadSpans *spans;

  GHashTable *owners; /* Of the spans that are wanted. */
  gboolean are_calls_stale, are_spans_stale;
  gboolean awaits_spans;
};

static TlThreadParts *
get_parts (TlView *view)
{
  return g_object_get_data (G_OBJECT (view), DATA_KEY);
}

static gpointer
read_calls (TlModel *model, gpointer request, GCancellable *cancellable, GError **error)
{
  return tl_stacks_new (model);
}

static void
take_calls (TlView *view, gpointer stacks)
{
  TlThreadParts *self = get_parts (view);
  g_autoptr (TlStacks) before G_GNUC_UNUSED = self->stacks; /* The old rows point to it. */

  self->stacks = stacks;
  tl_timeline_view_refill (self->view);
}

static void
take_spans (TlView *view, gpointer spans)
{
  TlThreadParts *self = get_parts (view);
  g_autoptr (TlThreadSpans) before G_GNUC_UNUSED = self->spans;

  self->spans = spans;
  self->awaits_spans = FALSE;
  tl_timeline_view_refill (self->view);
}

void
tl_thread_parts_expire (TlThreadParts *self)
{
  self->are_calls_stale = self->are_spans_stale = TRUE;
}

TlStacks *
tl_thread_parts_get_stacks (TlThreadParts *self)
{
  return self->stacks;
}

TlSpanLanes *
tl_thread_parts_get_span_lanes (TlThreadParts *self)
{
  return self->spans ? tl_thread_spans_get_user_lanes (self->spans) : NULL;
}

static GHashTable *
new_owners (void)
{
  return g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
}

static void
copy_owner (gpointer owner, gpointer value, gpointer copy)
{
  g_hash_table_add (copy, g_memdup2 (owner, sizeof (guint64)));
}

void
tl_thread_parts_read (TlThreadParts *self)
{
  if (g_hash_table_size (self->owners) == 0)
    return;

  if (self->are_calls_stale && !tl_query_postpone (self->calls_query))
    {
      self->are_calls_stale = FALSE;
      if (tl_calls_get_n_tasks (tl_view_get_model (TL_VIEW (self->view))) > 0)
        tl_query_start (self->calls_query, NULL);
    }
  if (self->are_spans_stale && !tl_query_postpone (self->spans_query))
    {
      GHashTable *owners = new_owners ();

      self->are_spans_stale = FALSE;
      g_hash_table_foreach (self->owners, copy_owner, owners);
      tl_query_start (self->spans_query, owners);
    }
}

gboolean
tl_thread_parts_fill (TlThreadParts *self, TlRowTree *tree, TlRowNode node, guint host)
{
  TlRow row = tl_row_tree_get_row (tree, node);
  guint64 owner = tl_span_owner (row.thread, host, row.number);
  guint n_before = tl_row_tree_get_n_nodes (tree);

  if (g_hash_table_add (self->owners, g_memdup2 (&owner, sizeof owner)))
    self->are_spans_stale = self->awaits_spans = TRUE;

  g_autoptr (GPtrArray) tasks =
      self->stacks ? tl_stacks_list_tasks (self->stacks, row.thread, host, row.number) : NULL;

  for (guint i = 0; tasks != NULL && i < tasks->len; i++)
    tl_stack_rows_add_calls (self->stacks, tree, node, tasks->pdata[i]);
  if (self->spans != NULL)
    tl_thread_spans_fill (self->spans, owner, tree, node);
  if (tasks != NULL && tasks->len > 0)
    tl_stack_rows_add_counters (self->stacks, tree, node, tasks->pdata[0]);
  return tl_row_tree_get_n_nodes (tree) > n_before || self->awaits_spans;
}

/* Spans are defined in another view, so it is enough to check on the way back. */
static void
on_mapped (TlThreadParts *self)
{
  if (self->spans == NULL ||
      !tl_thread_spans_are_outdated (self->spans, tl_view_get_model (TL_VIEW (self->view))))
    return;
  self->are_spans_stale = TRUE;
  tl_thread_parts_read (self);
}

static void
free_parts (gpointer data)
{
  TlThreadParts *self = data;

  g_clear_pointer (&self->stacks, tl_stacks_unref);
  g_clear_pointer (&self->spans, tl_thread_spans_free);
  g_hash_table_unref (self->owners);
  g_free (self);
}

TlThreadParts *
tl_thread_parts_new (TlTimelineView *view)
{
  static const TlQueryFuncs calls_funcs = { read_calls, take_calls, NULL,
                                            (GDestroyNotify) tl_stacks_unref };
  static const TlQueryFuncs spans_funcs = { tl_thread_spans_new, take_spans,
                                            (GDestroyNotify) g_hash_table_unref,
                                            (GDestroyNotify) tl_thread_spans_free };
  TlThreadParts *self = g_new (TlThreadParts, 1);

  *self = (TlThreadParts){ view, tl_query_new (TL_VIEW (view), &calls_funcs),
                           tl_query_new (TL_VIEW (view), &spans_funcs), .owners = new_owners () };
  g_object_set_data_full (G_OBJECT (view), DATA_KEY, self, free_parts);
  g_signal_connect_swapped (view, "map", G_CALLBACK (on_mapped), self);
  return self;
}
