#include "views/control-flow/cpu-strip.h"

#include "state/analyses/timelines/names.h"
#include "views/control-flow/row-keys.h"
#include "views/kernel/styles.h"
#include "views/resources/resource-rows.h"

#include <glib/gi18n.h>

/* More would leave the threads too little room, so the strip then starts folded, and taller. */
#define MAX_UNFOLDED_CPUS 8
#define FOLDED_SIZE 200
/* More get rows that are as low as their names allow. */
#define MAX_ROOMY_CPUS 4

void
tl_cpu_strip_fill (TlCatalog *catalog, TlRowTree *tree)
{
  g_autoptr (GArray) cpus = tl_resource_rows_list_cpus (catalog);
  gboolean has_many = cpus->len > MAX_UNFOLDED_CPUS;
  g_autofree char *title = g_strdup_printf (ngettext ("%u CPU", "%u CPUs", cpus->len), cpus->len);
  TlRowNode strip = tl_row_tree_add (
      tree, TL_ROW_ROOT,
      &(TlRow){ tl_control_flow_key (TL_KEY_CPU_STRIP, 0), title,
                .flags = TL_ROW_IS_HEADING | (has_many ? TL_ROW_STARTS_FOLDED : 0),
                .cpu = TL_CPU_ID_NONE, .size = has_many ? FOLDED_SIZE : 0, .alias = "CPUs" });

  for (guint i = 0; i < cpus->len; i++)
    {
      const TlCpuInfo *cpu = &g_array_index (cpus, TlCpuInfo, i);
      g_autofree char *name = tl_catalog_dup_cpu_name (catalog, cpu->host, cpu->number);

      tl_row_tree_add (tree, strip,
                       &(TlRow){ tl_control_flow_key (TL_KEY_CPU, cpu->id), name, &tl_cpu_style,
                                 catalog->history, cpu->row, .cpu = cpu->id, .data = catalog,
                                 .size = cpus->len > MAX_ROOMY_CPUS ? TL_ROW_SIZE_MIN : 0 });
    }
}
