#include "views/control-flow/fold-sums.h"

#include "views/base/query.h"
#include "views/control-flow/sum-kinds.h"

#define DATA_KEY "tl-fold-sums"
/* The sums of a live trace are made again no more often than this. */
#define LIVE_PAUSE_MS 2000
/* A batch begins no further sum after this long, so that the rows fill in one by one. */
#define BATCH_US (50 * G_TIME_SPAN_MILLISECOND)

typedef struct
{
  guint64 key;
  TlRowSum terms;
  guint filling;       /* In which its terms were last listed. */
  TlTime end;          /* Of the trace, when it was last asked for. */
  TlHistory **history; /* Nullable. A g_atomic_rc_box that a batch of sums shares. */
  TlRowId row;
} Sum;

typedef struct
{
  TlCatalog *catalog;
  TlThreadEvents *events;
  TlRange range;
  GArray *sums; /* Sum */
} Batch;

struct _TlFoldSums
{
  TlTimelineView *view;
  TlQuery *query;
  TlCatalog *catalog;
  TlThreadEvents *events;
  TlRange range;
  guint filling;
  GHashTable *sums; /* By key. */
  GArray *wanted;   /* Copies of the Sums for the next batch. */
  guint timer;
  gboolean is_running;
};

/* Computing */

static void
clear_history (gpointer history)
{
  tl_history_free (*(TlHistory **) history);
}

static void
drop_result (Sum *sum)
{
  if (sum->history != NULL)
    g_atomic_rc_box_release_full (g_steal_pointer (&sum->history), clear_history);
}

static void
clear_sum (gpointer data)
{
  Sum *sum = data;

  drop_result (sum);
  g_array_unref (sum->terms.rows);
}

static void
free_sum (gpointer sum)
{
  clear_sum (sum);
  g_free (sum);
}

static GArray *
new_sums (void)
{
  GArray *sums = g_array_new (FALSE, FALSE, sizeof (Sum));

  g_array_set_clear_func (sums, clear_sum);
  return sums;
}

static void
free_batch (gpointer data)
{
  Batch *batch = data;

  tl_catalog_unref (batch->catalog);
  g_clear_pointer (&batch->events, tl_thread_events_unref);
  g_array_unref (batch->sums);
  g_free (batch);
}

static gpointer
run_batch (TlModel *model, gpointer request, GCancellable *cancellable, GError **error)
{
  Batch *batch = request;
  TlHistory **history = g_atomic_rc_box_new (TlHistory *);
  gint64 deadline = g_get_monotonic_time () + BATCH_US;

  *history = tl_history_new (NULL);
  for (guint i = 0; i < batch->sums->len && (i == 0 || g_get_monotonic_time () < deadline); i++)
    {
      Sum *sum = &g_array_index (batch->sums, Sum, i);

      sum->row = tl_row_sum_write (&sum->terms, batch->range, *history, cancellable);
      sum->history = g_atomic_rc_box_acquire (history);
    }
  tl_history_publish (*history, batch->range.end);
  tl_history_sync (*history);
  g_atomic_rc_box_release_full (history, clear_history);
  return g_array_ref (batch->sums);
}

static void
start_batch (gpointer data)
{
  TlFoldSums *self = data;
  Batch batch = { tl_catalog_ref (self->catalog),
                  self->events ? tl_thread_events_ref (self->events) : NULL, self->range,
                  self->wanted };

  self->timer = 0;
  self->is_running = TRUE;
  self->wanted = new_sums ();
  tl_query_start (self->query, g_memdup2 (&batch, sizeof batch));
}

static void
schedule_batch (TlFoldSums *self)
{
  if (self->timer != 0 || self->wanted->len == 0 || self->is_running)
    return;
  self->timer =
      g_timeout_add_once (self->catalog->is_complete ? 0 : LIVE_PAUSE_MS, start_batch, self);
}

static void
take_batch (TlView *view, gpointer result)
{
  TlFoldSums *self = g_object_get_data (G_OBJECT (view), DATA_KEY);
  g_autoptr (GArray) sums = result;

  for (guint i = 0; i < sums->len; i++)
    {
      Sum *done = &g_array_index (sums, Sum, i);
      Sum *sum = g_hash_table_lookup (self->sums, &done->key);

      if (sum == NULL || sum->terms.rows != done->terms.rows)
        continue;
      if (done->history == NULL)
        {
          /* The next frame asks for it again, if it is still in sight. */
          sum->end = TL_TIME_NONE;
          continue;
        }
      drop_result (sum);
      sum->history = g_steal_pointer (&done->history);
      sum->row = done->row;
    }
  self->is_running = FALSE;
  schedule_batch (self);
  tl_timeline_redraw (tl_timeline_view_get_timeline (self->view));
}

/* Asking */

static gboolean
have_same_terms (const TlRowSum *a, const TlRowSum *b)
{
  return a->history == b->history && a->rows->len == b->rows->len &&
         (a->rows->len == 0 ||
          memcmp (a->rows->data, b->rows->data, a->rows->len * sizeof (TlRowId)) == 0);
}

static Sum *
obtain_sum (TlFoldSums *self, guint64 key, TlRowNode node)
{
  Sum *sum = g_hash_table_lookup (self->sums, &key);

  if (sum != NULL && sum->filling == self->filling)
    return sum;

  TlRowSum terms =
      tl_sum_list_terms (tl_timeline_view_get_scene (self->view)->rows, node, self->catalog);

  if (sum != NULL && have_same_terms (&sum->terms, &terms))
    g_array_unref (terms.rows);
  else
    {
      sum = g_new (Sum, 1);
      *sum = (Sum){ key, terms, .end = TL_TIME_NONE };
      g_hash_table_replace (self->sums, &sum->key, sum);
    }
  sum->filling = self->filling;
  return sum;
}

/* A trace that is being read changes too fast to be added up, and needs the processor. */
static void
ask_for (TlFoldSums *self, Sum *sum)
{
  TlDocument *document = tl_view_get_document (TL_VIEW (self->view));

  if (sum->end == self->range.end ||
      (tl_document_is_loading (document) &&
       !tl_traceset_is_live (tl_model_get_traceset (self->catalog->model))))
    return;

  Sum copy = { sum->key, sum->terms };

  sum->end = self->range.end;
  g_array_ref (copy.terms.rows);
  g_array_append_val (self->wanted, copy);
  schedule_batch (self);
}

static void
dress (TlRow *row, gpointer data)
{
  TlFoldSums *self = data;

  if (row->style != NULL || row->node == TL_ROW_ROOT || !(row->flags & TL_ROW_IS_FOLDED))
    return;

  Sum *sum = obtain_sum (self, row->key, row->node);

  if (sum->terms.rows->len == 0)
    return;

  ask_for (self, sum);
  tl_sum_dress (&sum->terms, sum->history ? *sum->history : NULL, sum->row,
                tl_axis_get_visible (tl_view_get_axis (TL_VIEW (self->view))), row);
}

void
tl_fold_sums_reset (TlFoldSums *self, TlCatalog *catalog, TlThreadEvents *events)
{
  Sum *sum;

  /* What has not begun is asked for again, if its row is still in sight. */
  for (guint i = 0; i < self->wanted->len; i++)
    if ((sum = g_hash_table_lookup (self->sums, &g_array_index (self->wanted, Sum, i).key)))
      sum->end = TL_TIME_NONE;
  g_array_set_size (self->wanted, 0);

  /* The rows of other events are other terms, even at the same address. */
  if (events != self->events)
    g_hash_table_remove_all (self->sums);

  g_clear_pointer (&self->catalog, tl_catalog_unref);
  g_clear_pointer (&self->events, tl_thread_events_unref);
  self->catalog = tl_catalog_ref (catalog);
  self->events = events ? tl_thread_events_ref (events) : NULL;
  self->range = tl_model_get_range (catalog->model);
  self->range.end = tl_time_shift (self->range.end, 1);
  self->filling++;
}

static void
on_view_destroyed (TlFoldSums *self)
{
  g_clear_handle_id (&self->timer, g_source_remove);
  tl_row_tree_set_dresser (tl_timeline_view_get_scene (self->view)->rows, NULL, NULL);
}

static void
free_fold_sums (gpointer data)
{
  TlFoldSums *self = data;

  g_hash_table_unref (self->sums);
  g_array_unref (self->wanted);
  g_clear_pointer (&self->catalog, tl_catalog_unref);
  g_clear_pointer (&self->events, tl_thread_events_unref);
  g_free (self);
}

TlFoldSums *
tl_fold_sums_new (TlTimelineView *view)
{
  static const TlQueryFuncs funcs = { run_batch, take_batch, free_batch,
                                      (GDestroyNotify) g_array_unref };
  TlFoldSums *self = g_new (TlFoldSums, 1);

  *self = (TlFoldSums){ view, tl_query_new (TL_VIEW (view), &funcs),
                        .sums = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, free_sum),
                        .wanted = new_sums () };
  g_object_set_data_full (G_OBJECT (view), DATA_KEY, self, free_fold_sums);
  g_signal_connect_swapped (view, "destroy", G_CALLBACK (on_view_destroyed), self);
  tl_row_tree_set_dresser (tl_timeline_view_get_scene (view)->rows, dress, self);
  return self;
}
