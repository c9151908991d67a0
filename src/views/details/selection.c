#include "views/details/selection.h"

#include "state/analyses/timelines/names.h"
#include "views/kernel/describe.h"
#include "views/kernel/links.h"
#include "views/kernel/waits.h"

#include <glib/gi18n.h>

static TlDetails *
describe_range (TlRange range)
{
  g_autofree char *length = tl_duration_format (tl_range_length (range));
  g_autofree char *title = g_strdup_printf (_ ("A range of %s"), length);
  TlDetails *details = tl_details_new (title);

  tl_details_add_range (details, range);
  details->subject = (TlSubject){ TL_ASPECT_RANGE, TL_THREAD_NONE, range };
  return details;
}

static TlDetails *
describe_thread_in_range (const TlCatalog *catalog, TlThreadId thread, TlRange range)
{
  g_autofree char *name =
      tl_thread_name_format_short (&tl_catalog_get_thread (catalog, thread)->identity);
  g_autofree char *length = tl_duration_format (tl_range_length (range));
  g_autofree char *title = g_strdup_printf (_ ("%s over %s"), name, length);
  TlDetails *details = tl_details_new (title);
  TlWait wait;

  if (tl_wait_find (catalog->model, thread, range.begin, &wait) && wait.runnable.end >= range.end)
    tl_say_wait (catalog, thread, range.begin, details);
  tl_details_add_range (details, range);
  details->subject =
      (TlSubject){ TL_ASPECT_PATH | TL_ASPECT_SYSCALL | TL_ASPECT_THREAD_RANGE | TL_ASPECT_RANGE,
                   thread, range };
  return details;
}

/* @time can be TL_TIME_NONE. */
static TlDetails *
describe_thread (const TlCatalog *catalog, TlThreadId thread, TlTime time)
{
  g_autofree char *name = tl_catalog_dup_thread_name (catalog, thread);
  TlDetails *details = tl_details_new (name);

  details->subject = (TlSubject){ TL_ASPECT_THREAD, thread, TL_KEEP_SELECTION };
  if (time != TL_TIME_NONE)
    tl_describe_activity (catalog, thread, time, details);
  return details;
}

TlDetails *
tl_selection_describe (TlDocument *document)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (tl_document_get_model (document));
  TlAxis *axis = tl_document_get_axis (document);
  TlThreadId thread = tl_document_get_thread (document);
  TlRange range;
  gboolean has_range = tl_axis_get_selected_range (axis, &range);

  if (tl_catalog_get_thread (catalog, thread) == NULL)
    return has_range ? describe_range (range) : NULL;
  return has_range ? describe_thread_in_range (catalog, thread, range)
                   : describe_thread (catalog, thread, tl_axis_get_t1 (axis));
}

/* Returns: (nullable) */
static TlDetails *
describe_cpu (TlDocument *document, TlCpuId id)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (tl_document_get_model (document));
  const TlCpuInfo *cpu = tl_catalog_get_cpu (catalog, id);

  if (cpu == NULL)
    return NULL;

  g_autofree char *name = tl_catalog_dup_cpu_name (catalog, cpu->host, cpu->number);
  TlDetails *details = tl_details_new (name);
  TlRange range = TL_RANGE_ALL;

  if (tl_axis_get_selected_range (tl_document_get_axis (document), &range))
    tl_details_add_range (details, range);
  details->subject = (TlSubject){ TL_ASPECT_CPU, .cpu = id, .cpu_range = range };
  return details;
}

void
tl_selection_follow_link (TlDocument *document, const TlTarget *link)
{
  TlCpuId cpu = link->thread == TL_THREAD_NONE ? link->cpu : TL_CPU_ID_NONE;

  /* Resources fades every thread but the selected one, which would hide who had the CPU. */
  if (g_strcmp0 (link->view, "resources") == 0)
    tl_document_select_thread (document, link->thread);
  tl_document_reveal (document, link);
  if (cpu != TL_CPU_ID_NONE)
    tl_document_set_details (document, describe_cpu (document, cpu));
}
