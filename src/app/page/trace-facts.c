#include "app/page/trace-facts.h"

#include "core/text/count-format.h"
#include "state/analyses/coverage/coverage.h"
#include "state/analyses/timelines/catalog.h"

#include <glib/gi18n.h>

static char *
describe_size (TlModel *model)
{
  g_autoptr (GArray) gaps = tl_coverage_list_gaps (model, TL_RANGE_ALL);
  TlRange common = tl_coverage_get_opening_range (model);
  TlTime reach = tl_coverage_get_reach (model);
  guint64 n_events = tl_model_get_n_events (model);
  guint64 n_lost = tl_coverage_count_lost_events (model);
  g_autofree char *length = tl_duration_format (tl_range_length (tl_model_get_range (model)));
  g_autofree char *covered = tl_duration_format (reach ?: tl_range_length (common));
  g_autofree char *events = tl_count_format (n_events);
  g_autofree char *lost = tl_count_format (n_lost);
  g_autofree char *size =
      g_strdup_printf (ngettext ("%s event in %s", "%s events in %s", n_events), events, length);

  if (n_lost > 0)
    return g_strdup_printf (_ ("%s, %s lost"), size, lost);
  if (reach > 0)
    return g_strdup_printf (_ ("%s; reaches back %s"), size, covered);
  if (!tl_range_is_empty (common))
    return g_strdup_printf (_ ("%s, %s of it covered"), size, covered);
  if (gaps->len > 0)
    return g_strdup_printf (_ ("%s, with gaps"), size);
  return g_steal_pointer (&size);
}

char *
tl_trace_facts_format (TlDocument *document)
{
  TlModel *model = tl_document_get_model (document);

  if (tl_document_is_loading (document) && !tl_traceset_is_growing (tl_model_get_traceset (model)))
    return NULL;

  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  g_autoptr (GPtrArray) facts = g_ptr_array_new_null_terminated (3, g_free, TRUE);
  const char *host = tl_catalog_get_host_name (catalog, 0);
  guint n_hosts = catalog->n_hosts, n_cpus = catalog->n_cpus;

  if (n_hosts > 1)
    g_ptr_array_add (facts, g_strdup_printf (ngettext ("%u host", "%u hosts", n_hosts), n_hosts));
  else if (*host != '\0')
    g_ptr_array_add (facts, g_utf8_make_valid (host, -1));
  if (n_cpus > 0)
    g_ptr_array_add (facts, g_strdup_printf (ngettext ("%u CPU", "%u CPUs", n_cpus), n_cpus));
  g_ptr_array_add (facts, describe_size (model));
  return g_strjoinv (" · ", (char **) facts->pdata);
}
