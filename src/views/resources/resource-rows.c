#include "views/resources/resource-rows.h"

#include "state/analyses/timelines/names.h"
#include "views/kernel/styles.h"

#include <glib/gi18n.h>

#define MAX_ROOMY_CPUS 16
#define ROOMY_SIZE 130

/* Pins are saved by keys made from these, so their values must not change. */
typedef enum
{
  PART_STATE = 1,
  PART_THREAD,
  PART_QUEUE,
  PART_FREQUENCY,
  PART_INTERRUPTS,
  PART_HANDLER, /* Plus its TlHandlerKind. */
} Part;

/* The owner is a CPU or, for the sums, a host. */
static guint64
make_key (TlCpuId cpu, guint host, Part part, guint32 number)
{
  guint64 owner = cpu != TL_CPU_ID_NONE ? cpu : TL_CPU_ID_NONE + host;

  return owner << 40 | (guint64) part << 32 | number;
}

guint64
tl_resource_rows_get_cpu_key (TlCpuId cpu)
{
  return make_key (cpu, 0, PART_THREAD, 0);
}

/* Returns: the node that its handlers go under. */
static TlRowNode
add_cpu (TlCatalog *catalog, TlRowTree *tree, const TlCpuInfo *cpu)
{
  g_autofree char *name = tl_catalog_dup_cpu_name (catalog, cpu->host, cpu->number);
  const struct
  {
    Part part;
    const char *name;
    const TlRowStyle *style;
    TlRowId id;
    TlRowFlags flags;
  } parts[] = {
    { PART_THREAD, name, &tl_occupant_style, cpu->thread_row, TL_ROW_STARTS_FOLDED },
    { PART_STATE, _ ("State"), &tl_cpu_style, cpu->row, TL_ROW_IS_PART },
    { PART_QUEUE, _ ("Waiting threads"), &tl_queue_style, cpu->queue_row, TL_ROW_IS_PART },
    { PART_FREQUENCY, _ ("Frequency"), &tl_frequency_style, cpu->frequency_row, TL_ROW_IS_PART },
  };
  TlRowNode top = TL_ROW_ROOT;

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    {
      TlRow row = { make_key (cpu->id, cpu->host, parts[i].part, 0),
                    parts[i].name,
                    parts[i].style,
                    catalog->history,
                    parts[i].id,
                    parts[i].flags,
                    .cpu = cpu->id,
                    .data = catalog };

      if (i == 0 && catalog->n_cpus <= MAX_ROOMY_CPUS)
        row.size = ROOMY_SIZE;
      if (i == 0)
        top = tl_row_tree_add (tree, TL_ROW_ROOT, &row);
      else if (row.id != TL_ROW_NONE)
        tl_row_tree_add (tree, top, &row);
    }
  return top;
}

static TlRowNode
add_group (TlCatalog *catalog, TlRowTree *tree, const TlHandlerInfo *handler, const TlRowNode *cpus)
{
  g_autofree char *all = tl_catalog_dup_device_name (catalog, handler->host, _ ("All CPUs"));
  TlRow row = { make_key (handler->cpu, handler->host, PART_INTERRUPTS, 0), all,
                .flags = TL_ROW_IS_HEADING, .cpu = handler->cpu };

  if (handler->cpu == TL_CPU_ID_NONE)
    return tl_row_tree_add (tree, TL_ROW_ROOT, &row);

  /* Folded, so that several CPUs fit on the screen. */
  row.name = _ ("IRQs and softirqs");
  row.flags = TL_ROW_IS_PART | TL_ROW_STARTS_FOLDED;
  return tl_row_tree_add (tree, cpus[handler->cpu], &row);
}

static void
add_handler (TlCatalog *catalog, TlRowTree *tree, TlRowNode group, const TlHandlerInfo *handler)
{
  gboolean is_soft = handler->kind == TL_HANDLER_SOFTIRQ;
  const char *kind = is_soft                           ? _ ("Softirq")
                     : handler->kind == TL_HANDLER_IRQ ? _ ("IRQ")
                                                       : _ ("Vector");
  g_autofree char *name = g_strdup_printf ("%s %d %s", kind, handler->number,
                                           tl_string_table_get (catalog->strings, handler->name));

  tl_row_tree_add (tree, group,
                   &(TlRow){
                       .key = make_key (handler->cpu, handler->host, PART_HANDLER + handler->kind,
                                        handler->number),
                       .name = name,
                       .style = is_soft ? &tl_softirq_style : &tl_irq_style,
                       .history = catalog->history,
                       .id = handler->row,
                       .flags = TL_ROW_IS_PART,
                       .cpu = handler->cpu,
                       .subject = handler->name,
                       .data = catalog,
                   });
}

static int
compare_cpus (gconstpointer first, gconstpointer second)
{
  const TlCpuInfo *a = first, *b = second;

  return a->host != b->host ? a->host - b->host : (a->number > b->number) - (a->number < b->number);
}

static int
compare_handlers (gconstpointer first, gconstpointer second)
{
  const TlHandlerInfo *a = first, *b = second;
  guint64 a_key = make_key (a->cpu, a->host, PART_HANDLER + a->kind, a->number);
  guint64 b_key = make_key (b->cpu, b->host, PART_HANDLER + b->kind, b->number);

  return (a_key > b_key) - (a_key < b_key);
}

GArray *
tl_resource_rows_list_cpus (const TlCatalog *catalog)
{
  GArray *cpus = g_array_new (FALSE, FALSE, sizeof (TlCpuInfo));

  g_array_sort (g_array_append_vals (cpus, catalog->cpus, catalog->n_cpus), compare_cpus);
  return cpus;
}

void
tl_resource_rows_fill (TlCatalog *catalog, TlRowTree *tree)
{
  g_autoptr (GArray) cpus = tl_resource_rows_list_cpus (catalog);
  g_autoptr (GArray) handlers = g_array_new (FALSE, FALSE, sizeof (TlHandlerInfo));
  g_autofree TlRowNode *cpu_nodes = g_new0 (TlRowNode, catalog->n_cpus);
  TlRowNode group = TL_ROW_ROOT;

  g_array_sort (g_array_append_vals (handlers, catalog->handlers, catalog->n_handlers),
                compare_handlers);

  for (guint i = 0; i < cpus->len; i++)
    {
      const TlCpuInfo *cpu = &g_array_index (cpus, TlCpuInfo, i);

      cpu_nodes[cpu->id] = add_cpu (catalog, tree, cpu);
    }

  for (guint i = 0; i < handlers->len; i++)
    {
      const TlHandlerInfo *handler = &g_array_index (handlers, TlHandlerInfo, i);

      if (i == 0 || handler->cpu != handler[-1].cpu || handler->host != handler[-1].host)
        group = add_group (catalog, tree, handler, cpu_nodes);
      add_handler (catalog, tree, group, handler);
    }
}
