#include "views/control-flow/thread-rows.h"

#include "views/control-flow/process-rows.h"
#include "views/control-flow/row-keys.h"

#include <glib/gi18n.h>

struct _TlThreadRows
{
  TlCatalog *catalog;
  TlRowTree *tree;
  TlProcesses *processes; /* NULL until the first filling. */
  TlRowNode *nodes;       /* By thread. */
  GArray *order;          /* TlThreadId, ascending by the sorted column. */
  TlThreadLayout layout;  /* Of the last filling. Its pointers last only during that. */
};

TlThreadRows *
tl_thread_rows_new (TlCatalog *catalog)
{
  TlThreadRows *self = g_new0 (TlThreadRows, 1);

  self->catalog = tl_catalog_ref (catalog);
  self->nodes = g_new0 (TlRowNode, catalog->n_threads + 1);
  self->order = g_array_sized_new (FALSE, FALSE, sizeof (TlThreadId), catalog->n_threads);

  for (TlThreadId id = 1; id <= catalog->n_threads; id++)
    if (catalog->threads[id].row != TL_ROW_NONE)
      g_array_append_val (self->order, id);
  return self;
}

void
tl_thread_rows_free (TlThreadRows *self)
{
  tl_catalog_unref (self->catalog);
  g_clear_pointer (&self->processes, tl_processes_free);
  g_free (self->nodes);
  g_array_unref (self->order);
  g_free (self);
}

TlCatalog *
tl_thread_rows_get_catalog (TlThreadRows *self)
{
  return self->catalog;
}

guint
tl_thread_rows_find_empty_columns (TlThreadRows *self)
{
  guint empty = 1 << TL_THREAD_COLUMN_PTID | 1 << TL_THREAD_COLUMN_BIRTH;

  for (guint i = 0; i < self->order->len; i++)
    {
      const TlThreadIdentity *thread =
          &self->catalog->threads[g_array_index (self->order, TlThreadId, i)].identity;

      if (thread->ptid != TL_TID_NONE)
        empty &= ~(1 << TL_THREAD_COLUMN_PTID);
      if (thread->birth != TL_TIME_NONE)
        empty &= ~(1 << TL_THREAD_COLUMN_BIRTH);
    }
  return empty;
}

/* A process is sorted as its first thread is. */
static TlTime
get_weight (const TlThreadRows *self, TlThreadId id)
{
  if (self->layout.is_growing)
    return 0;
  return self->processes->of_thread[id] == id ? self->processes->list[id].family_cpu_ns
                                              : self->catalog->threads[id].cpu_ns;
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int
compare_threads (gconstpointer first, gconstpointer second, gpointer data)
{
  const TlThreadRows *self = data;
  const TlThreadIdentity *a = &self->catalog->threads[*(const TlThreadId *) first].identity;
  const TlThreadIdentity *b = &self->catalog->threads[*(const TlThreadId *) second].identity;
  int order = 0;

  if (self->layout.sorted_column == TL_THREAD_COLUMN_NAME)
    order = g_ascii_strcasecmp (a->name, b->name);
  else if (self->layout.sorted_column == TL_THREAD_COLUMN_PTID)
    order = COMPARE (a->ptid, b->ptid);
  else if (self->layout.sorted_column == TL_THREAD_COLUMN_BIRTH)
    order = COMPARE (a->birth, b->birth);
  else if (self->layout.sorted_column == TL_THREAD_COLUMN_BUSIEST)
    order = COMPARE (get_weight (self, b->id), get_weight (self, a->id));

  if (order == 0)
    order = COMPARE (a->tid, b->tid);
  return order != 0 ? order : COMPARE (a->id, b->id);
}

static void
take_layout (TlThreadRows *self, const TlThreadLayout *layout)
{
  TlThreadLayout before = self->layout;
  gboolean has_new_parents = self->processes == NULL || layout->is_flat != before.is_flat;

  self->layout = *layout;
  if (has_new_parents)
    {
      g_clear_pointer (&self->processes, tl_processes_free);
      self->processes = tl_processes_new (self->catalog, layout->is_flat);
    }
  if (has_new_parents || layout->sorted_column != before.sorted_column)
    g_array_sort_with_data (self->order, compare_threads, self);
}

static TlThreadId
get_nth (const TlThreadRows *self, guint n)
{
  return g_array_index (self->order, TlThreadId,
                        self->layout.is_descending ? self->order->len - 1 - n : n);
}

static gboolean
is_hidden (const TlThreadRows *self, TlThreadId id)
{
  return tl_thread_set_has (self->layout.unchosen, id) ||
         tl_thread_set_has (self->layout.out_of_range, id);
}

static gboolean
is_lone (const TlThreadRows *self, TlProcessRows *processes, TlThreadId id)
{
  return !is_hidden (self, id) && tl_process_rows_is_lone (processes, id);
}

static gboolean
priority_varies (const TlThreadRows *self, const TlThreadInfo *thread)
{
  TlSummary summary;

  tl_history_summarize (self->catalog->history, thread->priority_row,
                        tl_history_get_extent (self->catalog->history, thread->priority_row),
                        &summary);
  return summary.minimum < summary.maximum;
}

static void
add_priority (TlThreadRows *self, TlThreadId id)
{
  tl_row_tree_add (
      self->tree, self->nodes[id],
      &(TlRow){ tl_control_flow_key (TL_KEY_PRIORITY, id), _ ("Priority"), &tl_priority_style,
                self->catalog->history, self->catalog->threads[id].priority_row,
                TL_ROW_IS_PART | (self->layout.has_priorities ? TL_ROW_ESCAPES_FOLD : 0), id,
                .data = self->catalog });
}

static TlRowNode
add_thread (TlThreadRows *self, TlThreadId id)
{
  const TlThreadInfo *thread = &self->catalog->threads[id];
  gboolean is_filled = tl_row_tree_was_unfolded (self->tree, id);
  TlRow row = {
    .key = id,
    .name = *thread->identity.name ? thread->identity.name : _ ("(unnamed)"),
    .style = &tl_thread_style,
    .history = self->catalog->history,
    .id = thread->row,
    .flags = TL_ROW_HAS_MORE | (is_filled ? TL_ROW_IS_FILLED : 0) |
             (is_hidden (self, id) ? TL_ROW_IS_HIDDEN : 0),
    .thread = id,
    .number = thread->identity.tid,
    .data = self->catalog,
    .group = tl_process_get_name (self->catalog, self->processes->of_thread[id]),
  };
  TlRowNode node = self->nodes[id] = tl_row_tree_add (self->tree, TL_ROW_ROOT, &row);
  gboolean has_parts =
      is_filled && self->layout.parts != NULL &&
      tl_thread_parts_fill (self->layout.parts, self->tree, node, thread->identity.host);

  if (self->layout.has_priorities || (is_filled && (!has_parts || priority_varies (self, thread))))
    add_priority (self, id);
  return node;
}

static void
add_process (TlThreadRows *self, TlProcessRows *processes, TlProcessId id)
{
  tl_process_rows_add (processes, id,
                       is_lone (self, processes, id) ? add_thread (self, id) : TL_ROW_ROOT);
}

static int
compare_least_busy_first (gconstpointer first, gconstpointer second, gpointer data)
{
  const TlProcessNode *list = data;

  return COMPARE (list[*(const TlProcessId *) first].cpu_ns,
                  list[*(const TlProcessId *) second].cpu_ns);
}

/* Takes those with at least @cpu_ns from the end of @ancestors, and adds them. */
static void
add_busier_ancestors (TlThreadRows *self, TlProcessRows *processes, GArray *ancestors,
                      TlTime cpu_ns)
{
  for (; ancestors->len > 0; g_array_set_size (ancestors, ancestors->len - 1))
    {
      TlProcessId id = g_array_index (ancestors, TlProcessId, ancestors->len - 1);

      if (self->processes->list[id].cpu_ns < cpu_ns)
        return;
      add_process (self, processes, id);
    }
}

/* A process that is shown apart from its descendants is ranked by its own CPU time, not theirs. */
static gboolean
is_out_of_order (const TlThreadRows *self, TlProcessRows *processes, TlProcessId id)
{
  return self->layout.sorted_column == TL_THREAD_COLUMN_BUSIEST &&
         tl_process_rows_is_ancestor_only (processes, id);
}

static void
add_processes (TlThreadRows *self, TlProcessRows *processes)
{
  g_autoptr (GArray) ancestors = g_array_new (FALSE, FALSE, sizeof (TlProcessId));

  for (TlProcessId id = 1; id <= self->catalog->n_threads; id++)
    if (self->processes->of_thread[id] == id && is_out_of_order (self, processes, id))
      g_array_append_val (ancestors, id);
  g_array_sort_with_data (ancestors, compare_least_busy_first, self->processes->list);

  tl_process_rows_begin (processes);
  for (guint i = 0; i < self->order->len; i++)
    {
      TlThreadId id = get_nth (self, i);

      if (self->processes->of_thread[id] != id || is_out_of_order (self, processes, id))
        continue;
      add_busier_ancestors (self, processes, ancestors, get_weight (self, id));
      add_process (self, processes, id);
    }
  add_busier_ancestors (self, processes, ancestors, TL_TIME_MIN);
  tl_process_rows_end (processes);
}

void
tl_thread_rows_fill (TlThreadRows *self, TlRowTree *tree, const TlThreadLayout *layout)
{
  guint n_threads = self->order->len;

  self->tree = tree;
  take_layout (self, layout);

  g_autoptr (TlProcessRows) processes =
      tl_process_rows_new (self->catalog, self->processes, tree,
                           (TlProcessOptions){ layout->is_growing, layout->asleep != NULL });

  for (guint i = 0; i < n_threads; i++)
    if (!is_hidden (self, get_nth (self, i)))
      tl_process_rows_count (processes, get_nth (self, i),
                             tl_thread_set_has (layout->asleep, get_nth (self, i)));
  tl_process_rows_plan (processes);

  for (guint i = 0; i < n_threads; i++)
    if (!is_lone (self, processes, get_nth (self, i)))
      add_thread (self, get_nth (self, i));

  add_processes (self, processes);

  for (guint i = 0; i < n_threads; i++)
    {
      TlThreadId id = get_nth (self, i);

      if (!is_hidden (self, id) && !is_lone (self, processes, id))
        tl_row_tree_set_parent (
            tree, self->nodes[id],
            tl_process_rows_get_parent (processes, id, tl_thread_set_has (layout->asleep, id)));
    }
}

int
tl_thread_rows_get_index (TlThreadRows *self, TlThreadId thread)
{
  if (self->tree == NULL || thread > self->catalog->n_threads)
    return TL_ROW_INDEX_NONE;
  return tl_row_tree_get_index (self->tree, self->nodes[thread]);
}
