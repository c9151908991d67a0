#include "views/charts/case-link.h"

#include "state/analyses/timelines/names.h"
#include "state/analyses/waits/wait.h"
#include "state/tables/latency-table.h"

#include <glib/gi18n.h>

static const char *
get_kind_title (TlLatencyKind kind)
{
  switch (kind)
    {
    case TL_LATENCY_SYSCALL:
      return _ ("System call");
    case TL_LATENCY_SCHED:
      return _ ("Wait for a CPU");
    case TL_LATENCY_IRQ:
      return _ ("IRQ handler");
    case TL_LATENCY_SOFTIRQ:
      return _ ("Softirq handler");
    case TL_LATENCY_SPAN:
      return _ ("Span");
    case TL_LATENCY_FUNCTION:
      return _ ("Function");
    default:
      return _ (tl_latency_kind_get_source (kind)->singular);
    }
}

static void
add_thread (TlDetails *details, const char *key, const TlThreadInfo *thread)
{
  if (thread == NULL)
    return;

  g_autofree char *name = tl_thread_name_format (thread->identity.name, thread->identity.tid);
  TlTarget link = tl_target ("control-flow");

  link.thread = thread->identity.id;
  if (thread->row != TL_ROW_NONE)
    tl_details_add_link (details, key, name, &link);
  else
    tl_details_add (details, key, "%s", name);
}

/* The link keeps the selection, to show what the CPU did meanwhile. */
static void
add_cpu (TlDetails *details, const TlCpuInfo *cpu)
{
  g_autofree char *number = g_strdup_printf ("%d", cpu->number);
  TlTarget link = tl_target ("resources");

  link.cpu = cpu->id;
  tl_details_add_link (details, _ ("CPU"), number, &link);
}

TlDetails *
tl_latency_case_describe (const TlLatencyCase *self, TlModel *model)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  g_autofree char *title =
      g_strdup_printf ("%s: %s", get_kind_title (self->kind),
                       tl_string_table_get (tl_model_get_strings (model), self->name));
  g_autofree char *result = tl_latency_case_format_result (self);
  const char *host = tl_catalog_find_host_name (catalog, self->thread, self->cpu);
  TlDetails *details = tl_details_new (title);
  TlCaseThread thread = tl_latency_case_describe_thread (self, catalog);
  TlWait wait;

  if (thread.id == TL_THREAD_NONE && thread.tid != TL_ID_NONE)
    tl_details_take (details, _ ("Thread"),
                     tl_thread_name_format (thread.name ? thread.name : "", thread.tid));
  add_thread (details, _ ("Thread"), tl_catalog_get_thread (catalog, thread.id));
  if (self->kind == TL_LATENCY_SCHED)
    add_thread (details, _ ("Woken by"),
                tl_catalog_get_thread (catalog, TL_WAKER_THREAD (self->result)));
  if (self->cpu != TL_CPU_ID_NONE)
    add_cpu (details, tl_catalog_get_cpu (catalog, self->cpu));
  if (host != NULL && catalog->has_several_hosts)
    tl_details_add (details, _ ("Host"), "%s", host);
  if (result != NULL)
    tl_details_add (details, _ ("Result"), "%s", result);
  tl_details_add_range (details, self->range);

  details->subject = (TlSubject){ 0, thread.id, self->range, self->cpu, self->range };
  if (self->kind == TL_LATENCY_SCHED &&
      tl_wait_find (model, self->thread, self->range.begin, &wait))
    details->subject =
        (TlSubject){ TL_ASPECT_CPU, self->thread, self->range, wait.cpu, wait.queued };
  else if (self->kind & TL_LATENCY_HANDLERS)
    details->subject.aspects = TL_ASPECT_CPU;
  else
    details->subject.aspects = TL_ASPECT_PATH | TL_ASPECT_SYSCALL;
  return details;
}

void
tl_latency_case_reveal (const TlLatencyCase *self, TlDocument *document)
{
  gboolean is_of_cpu = (self->kind & TL_LATENCY_HANDLERS) ||
                       (self->thread == TL_THREAD_NONE && self->kind != TL_LATENCY_SPAN);
  TlTarget target = tl_target (is_of_cpu                           ? "resources"
                               : self->kind == TL_LATENCY_FUNCTION ? "flame-chart"
                                                                   : "control-flow");

  target.range = self->range;
  target.cpu = self->cpu;
  target.thread = is_of_cpu ? TL_THREAD_NONE : tl_latency_case_get_kernel_thread (self);
  tl_document_reveal (document, &target);
  tl_document_set_details (document,
                           tl_latency_case_describe (self, tl_document_get_model (document)));
}
