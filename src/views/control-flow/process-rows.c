#include "views/control-flow/process-rows.h"

#include "views/control-flow/row-keys.h"

#include <glib/gi18n.h>

/* So many children push other rows out of sight. */
#define CROWD_SIZE 20
/* A family starts unfolded with this share of all CPU time, and the kernel's threads come first
 * with the other. */
#define BUSY_SHARE 0.1
#define BUSY_KERNEL_SHARE 0.5
/* A parent with less than this share of its family's CPU time is shown apart from its descendants.
 */
#define QUIET_SHARE 0.2
#define SEPARATOR " › "

typedef struct
{
  guint n_threads, n_awake;
  guint n_awake_branches; /* Children that are awake, or have a descendant that is. */
  gboolean has_sleeping_child;
  TlProcessId first_ancestor; /* Of the chain that ends in it; 0 until that is needed. */
  TlRowNode node;             /* Among the processes that are awake. */
  TlRowNode sleeping_node;    /* Among those that are not. */
  TlRowNode chain;            /* The row that holds its children, if it is only an ancestor. */
  TlRowNode sleeping_threads;
  TlRowNode helpers; /* The fold that holds its children, if they are an idle crowd. */
} Place;

typedef struct
{
  TlRowNode node, sleeping_processes;
  guint n_sleeping_processes;
} Host;

struct _TlProcessRows
{
  const TlCatalog *catalog;
  const TlProcesses *processes;
  TlRowTree *tree;
  TlProcessOptions options;
  Place *places; /* By process. */
  Host *hosts;
};

TlProcessRows *
tl_process_rows_new (const TlCatalog *catalog, const TlProcesses *processes, TlRowTree *tree,
                     TlProcessOptions options)
{
  TlProcessRows *self = g_new (TlProcessRows, 1);

  *self = (TlProcessRows){ catalog,
                           processes,
                           tree,
                           options,
                           g_new0 (Place, processes->n_ids),
                           g_new0 (Host, catalog->n_hosts) };
  return self;
}

void
tl_process_rows_free (TlProcessRows *self)
{
  g_free (self->places);
  g_free (self->hosts);
  g_free (self);
}

static gboolean
is_kernel (const TlCatalog *catalog, TlProcessId id)
{
  return id > catalog->n_threads;
}

const char *
tl_process_get_name (const TlCatalog *catalog, TlProcessId id)
{
  if (is_kernel (catalog, id))
    return _ ("Kernel threads");
  return *catalog->threads[id].identity.name ? catalog->threads[id].identity.name : _ ("(unnamed)");
}

static guint
get_host (const TlProcessRows *self, TlProcessId id)
{
  return is_kernel (self->catalog, id) ? id - tl_process_id_for_kernel (self->catalog, 0)
                                       : self->catalog->threads[id].identity.host;
}

/* The kernel's id grows with the trace, and a key must not. */
static guint64
make_key (const TlProcessRows *self, TlKeyKind kind, TlProcessId id)
{
  return tl_control_flow_key (
      kind, is_kernel (self->catalog, id) ? G_MAXUINT32 - get_host (self, id) : id);
}

static TlProcessId
get_parent (const TlProcessRows *self, TlProcessId id)
{
  return self->processes->list[id].parent;
}

/* Planning */

/* The kernel's threads keep their own fold, even if they all sleep. */
static gboolean
is_sleeping (const TlProcessRows *self, TlProcessId id)
{
  return self->places[id].n_threads > 0 && self->places[id].n_awake == 0 &&
         !is_kernel (self->catalog, id);
}

static gboolean
has_share (const TlProcessRows *self, TlTime cpu_ns, double share)
{
  return cpu_ns >= share * self->processes->cpu_ns;
}

/* Whether it only leads to busier processes, which a row of ancestors then holds. */
static gboolean
is_ancestor_only (const TlProcessRows *self, TlProcessId id)
{
  const TlProcessNode *process = &self->processes->list[id];

  return id != 0 && self->places[id].n_awake_branches > 0 &&
         (self->places[id].n_awake == 0 ||
          (self->options.passes_over_quiet && !self->options.is_growing &&
           has_share (self, process->family_cpu_ns, BUSY_SHARE) &&
           process->cpu_ns < QUIET_SHARE * process->family_cpu_ns));
}

void
tl_process_rows_count (TlProcessRows *self, TlThreadId thread, gboolean is_asleep)
{
  Place *place = &self->places[self->processes->of_thread[thread]];

  place->n_threads++;
  place->n_awake += !is_asleep;
}

void
tl_process_rows_plan (TlProcessRows *self)
{
  g_autofree guint8 *is_counted = g_malloc0 (self->processes->n_ids);

  for (TlProcessId start = 1; start < self->processes->n_ids; start++)
    {
      if (is_sleeping (self, start))
        {
          self->places[get_parent (self, start)].has_sleeping_child = TRUE;
          self->hosts[get_host (self, start)].n_sleeping_processes++;
        }
      for (TlProcessId id = start; self->places[start].n_awake > 0 && id != 0 && !is_counted[id];
           id = get_parent (self, id))
        {
          is_counted[id] = TRUE;
          self->places[get_parent (self, id)].n_awake_branches++;
        }
    }
}

gboolean
tl_process_rows_is_ancestor_only (TlProcessRows *self, TlProcessId id)
{
  return is_ancestor_only (self, id);
}

gboolean
tl_process_rows_is_lone (TlProcessRows *self, TlThreadId thread)
{
  const Place *place = &self->places[thread];

  return self->processes->of_thread[thread] == thread && place->n_threads == 1 &&
         !(is_sleeping (self, thread)
               ? place->has_sleeping_child
               : place->n_awake_branches > 0 && !is_ancestor_only (self, thread));
}

/* Adding the rows */

/* LTTng's daemons are busy in every recording, and seldom what it was made for. */
static gboolean
is_tracer (const TlProcessRows *self, TlProcessId id)
{
  static const char *const names[] = { "lttng-sessiond", "lttng-consumerd", NULL };

  return g_strv_contains (names, tl_process_get_name (self->catalog, id));
}

static gboolean
starts_folded (const TlProcessRows *self, TlProcessId id)
{
  const TlProcessNode *process = &self->processes->list[id];
  TlTime cpu_ns = is_ancestor_only (self, id) ? process->cpu_ns : process->family_cpu_ns;

  if (is_kernel (self->catalog, id))
    return self->options.is_growing || !has_share (self, cpu_ns, BUSY_KERNEL_SHARE);

  return !self->options.is_growing &&
         (is_tracer (self, id) || !has_share (self, cpu_ns, BUSY_SHARE));
}

static TlRow
make_heading (TlProcessRows *self, TlKeyKind kind, TlProcessId id)
{
  TlRow row = { make_key (self, kind, id), tl_process_get_name (self->catalog, id),
                .flags =
                    TL_ROW_IS_HEADING | (starts_folded (self, id) ? TL_ROW_STARTS_FOLDED : 0) };

  if (!is_kernel (self->catalog, id))
    {
      const TlThreadIdentity *leader = &self->catalog->threads[id].identity;

      row.number = leader->pid != TL_TID_NONE ? leader->pid : leader->tid;
    }
  return row;
}

/* Returns: the first of the chain of ancestors that ends in @last. Chains share their beginnings,
 * so each process on the way keeps the answer. */
static TlProcessId
find_first_ancestor (TlProcessRows *self, TlProcessId last)
{
  TlProcessId top = last;

  while (self->places[top].first_ancestor == 0 && is_ancestor_only (self, get_parent (self, top)))
    top = get_parent (self, top);
  if (self->places[top].first_ancestor == 0)
    self->places[top].first_ancestor = top;
  for (TlProcessId id = last; id != top; id = get_parent (self, id))
    self->places[id].first_ancestor = self->places[top].first_ancestor;
  return self->places[top].first_ancestor;
}

/* "init", "init › bash", "init › sshd › bash" or "init › … › bash". */
static char *
name_chain (TlProcessRows *self, TlProcessId last)
{
  TlProcessId first = find_first_ancestor (self, last), parent = get_parent (self, last);
  const char *first_name = tl_process_get_name (self->catalog, first);
  const char *last_name = tl_process_get_name (self->catalog, last);

  if (first == last)
    return g_strdup (last_name);
  if (first == parent)
    return g_strjoin (SEPARATOR, first_name, last_name, NULL);
  return g_strjoin (SEPARATOR, first_name,
                    first == get_parent (self, parent) ? tl_process_get_name (self->catalog, parent)
                                                       : "…",
                    last_name, NULL);
}

/* Rows of ancestors are never nested: each names the whole chain, so that one row comes before a
 * process however its ancestors branch. */
static void
add_chain (TlProcessRows *self, TlProcessId last)
{
  g_autofree char *chain = name_chain (self, last);
  g_autofree char *name = g_strdup_printf (_ ("Under %s"), chain);
  TlRow row = make_heading (self, TL_KEY_ANCESTORS, last);

  row.group = row.name;
  row.alias = "descendants";
  row.name = name;
  row.flags = TL_ROW_IS_MINOR;
  row.size = TL_ROW_SIZE_MIN;
  self->places[last].chain = tl_row_tree_add (self->tree, TL_ROW_ROOT, &row);
}

static TlRowNode
add_sleepers (TlProcessRows *self, guint64 key, const char *group, const char *name)
{
  return tl_row_tree_add (self->tree, TL_ROW_ROOT,
                          &(TlRow){ key, name, .flags = TL_ROW_IS_MINOR | TL_ROW_STARTS_FOLDED,
                                    .group = group, .alias = "asleep" });
}

static void
add_kernel (TlProcessRows *self, gboolean if_busy)
{
  for (guint host = 0; host < self->catalog->n_hosts; host++)
    {
      TlProcessId id = tl_process_id_for_kernel (self->catalog, host);
      TlRow row = make_heading (self, TL_KEY_PROCESS, id);

      if (self->places[id].n_threads > 0 && starts_folded (self, id) != if_busy)
        self->places[id].node = tl_row_tree_add (self->tree, TL_ROW_ROOT, &row);
    }
}

/* As a busy process has that keeps starting little helpers. */
static void
fold_idle_crowd (TlProcessRows *self, TlProcessId id)
{
  const TlProcessNode *process = &self->processes->list[id];
  Place *place = &self->places[id];

  if (self->options.is_growing || is_ancestor_only (self, id) ||
      place->n_awake_branches < CROWD_SIZE ||
      process->family_cpu_ns - process->cpu_ns >= process->cpu_ns)
    return;

  g_autofree char *name = g_strdup_printf (_ ("%u child processes"), place->n_awake_branches);

  place->helpers = tl_row_tree_add (self->tree, place->node,
                                    &(TlRow){ make_key (self, TL_KEY_HELPERS, id), name,
                                              .flags = TL_ROW_IS_MINOR | TL_ROW_STARTS_FOLDED,
                                              .group = tl_process_get_name (self->catalog, id),
                                              .alias = "children" });
}

void
tl_process_rows_begin (TlProcessRows *self)
{
  for (TlProcessId id = 1; id < self->processes->n_ids; id++)
    {
      Place *place = &self->places[id];
      guint count = place->n_threads - place->n_awake;

      if (count == 0 || place->n_awake == 0)
        continue;

      g_autofree char *name =
          g_strdup_printf (ngettext ("%u more thread", "%u more threads", count), count);

      place->sleeping_threads = add_sleepers (self, make_key (self, TL_KEY_SLEEPING_THREADS, id),
                                              tl_process_get_name (self->catalog, id), name);
    }
  add_kernel (self, TRUE);
}

void
tl_process_rows_add (TlProcessRows *self, TlProcessId id, TlRowNode lone)
{
  Place *place = &self->places[id];
  TlProcessId parent = get_parent (self, id);
  gboolean sleeps = is_sleeping (self, id);

  if (place->n_awake > 0 && is_ancestor_only (self, parent) &&
      self->places[parent].chain == TL_ROW_ROOT)
    add_chain (self, parent);
  if (lone == TL_ROW_ROOT && place->n_threads > 0)
    {
      TlRow row = make_heading (self, sleeps ? TL_KEY_PROCESS_ASLEEP : TL_KEY_PROCESS, id);

      lone = tl_row_tree_add (self->tree, TL_ROW_ROOT, &row);
    }
  *(sleeps ? &place->sleeping_node : &place->node) = lone;
  fold_idle_crowd (self, id);
}

static TlRowNode
obtain_host (TlProcessRows *self, guint index)
{
  Host *host = &self->hosts[index];

  if (self->catalog->has_several_hosts && host->node == TL_ROW_ROOT)
    host->node =
        tl_row_tree_add (self->tree, TL_ROW_ROOT,
                         &(TlRow){ tl_control_flow_key (TL_KEY_HOST, index),
                                   self->catalog->hosts[index], .flags = TL_ROW_IS_HEADING });
  return host->node;
}

static void
add_sleeping_processes (TlProcessRows *self, guint index)
{
  Host *host = &self->hosts[index];
  guint count = host->n_sleeping_processes;
  g_autofree char *name =
      g_strdup_printf (ngettext ("%u more process", "%u more processes", count), count);

  host->sleeping_processes =
      add_sleepers (self, tl_control_flow_key (TL_KEY_SLEEPING_PROCESSES, index), NULL, name);
  tl_row_tree_set_parent (self->tree, host->sleeping_processes, obtain_host (self, index));
}

static TlRowNode
get_row_above (TlProcessRows *self, TlProcessId id)
{
  const Place *parent = &self->places[get_parent (self, id)];

  if (get_parent (self, id) == 0)
    return obtain_host (self, get_host (self, id));
  return parent->chain ? parent->chain : parent->helpers ? parent->helpers : parent->node;
}

static void
link_process (TlProcessRows *self, TlProcessId id)
{
  const Place *place = &self->places[id];

  if (place->sleeping_threads != TL_ROW_ROOT)
    tl_row_tree_set_parent (self->tree, place->sleeping_threads, place->node);
  if (place->sleeping_node != TL_ROW_ROOT)
    {
      TlRowNode above = self->places[get_parent (self, id)].sleeping_node;

      tl_row_tree_set_parent (self->tree, place->sleeping_node,
                              above ? above : self->hosts[get_host (self, id)].sleeping_processes);
    }
  if (place->node != TL_ROW_ROOT)
    tl_row_tree_set_parent (self->tree, place->node, get_row_above (self, id));
  if (place->chain != TL_ROW_ROOT)
    tl_row_tree_set_parent (self->tree, place->chain,
                            get_row_above (self, find_first_ancestor (self, id)));
}

void
tl_process_rows_end (TlProcessRows *self)
{
  add_kernel (self, FALSE);
  for (guint host = 0; host < self->catalog->n_hosts; host++)
    if (self->hosts[host].n_sleeping_processes > 0)
      add_sleeping_processes (self, host);
  for (TlProcessId id = 1; id < self->processes->n_ids; id++)
    link_process (self, id);
}

TlRowNode
tl_process_rows_get_parent (TlProcessRows *self, TlThreadId thread, gboolean is_asleep)
{
  const Place *place = &self->places[self->processes->of_thread[thread]];

  if (place->sleeping_node != TL_ROW_ROOT)
    return place->sleeping_node;
  return is_asleep && place->sleeping_threads ? place->sleeping_threads : place->node;
}
