#include "views/kernel/dimming.h"

#include "views/kernel/styles.h"

typedef struct
{
  TlCatalog *catalog;
  TlThreadId thread;
  gboolean has_filter;
  gboolean needs_thread;
} Dimming;

static void
free_dimming (gpointer data)
{
  Dimming *self = data;

  tl_catalog_unref (self->catalog);
  g_free (self);
}

static gboolean
applies (const TlRow *row, gpointer data)
{
  const Dimming *self = data;

  return row->style == &tl_occupant_style ||
         (self->has_filter && (row->style == &tl_thread_style || row->style == &tl_cpu_style ||
                               row->style == &tl_irq_style || row->style == &tl_softirq_style));
}

static void
set_thread (TlFilterInterval *subject, const TlCatalog *catalog, const TlThreadInfo *thread)
{
  if (thread == NULL)
    return;

  subject->host = catalog->hosts[thread->identity.host];
  subject->tid = thread->identity.tid;
  subject->pid = tl_id_from_kernel (thread->identity.pid);
  subject->ppid = thread->identity.ptid;
  subject->comm = thread->identity.name;
}

static void
set_cpu (TlFilterInterval *subject, const TlCatalog *catalog, TlCpuId id)
{
  const TlCpuInfo *cpu = tl_catalog_get_cpu (catalog, id);

  if (cpu == NULL)
    return;

  subject->cpu = cpu->number;
  subject->host = catalog->hosts[cpu->host];
}

static void
describe_thread (const TlCatalog *catalog, const TlRow *row, TlPayload payload,
                 TlFilterInterval *subject)
{
  TlMode mode = TL_MODE_UNKNOWN;

  if (payload.state == TL_THREAD_USER)
    mode = TL_MODE_USER;
  else if (payload.state == TL_THREAD_INTERRUPTED)
    mode = TL_MODE_IRQ;
  else if (payload.state == TL_THREAD_SYSCALL || payload.detail != 0)
    mode = TL_MODE_SYSCALL;

  set_thread (subject, catalog, tl_catalog_get_thread (catalog, row->thread));
  set_cpu (subject, catalog, payload.cpu);
  subject->status = tl_thread_status_to_string (payload.state);
  subject->mode = tl_mode_to_string (mode);
  subject->submode = tl_string_table_get (catalog->strings, payload.detail);
}

static void
describe_cpu (const TlCatalog *catalog, const TlRow *row, TlPayload payload,
              TlFilterInterval *subject)
{
  static const TlMode modes[TL_N_STATES] = {
    [TL_CPU_USER] = TL_MODE_USER,
    [TL_CPU_SYSCALL] = TL_MODE_SYSCALL,
    [TL_CPU_IRQ] = TL_MODE_IRQ,
    [TL_CPU_SOFTIRQ] = TL_MODE_SOFTIRQ,
  };

  set_cpu (subject, catalog, row->cpu);
  subject->status = tl_cpu_status_to_string (payload.state);
  subject->mode = tl_mode_to_string (modes[payload.state]);
  subject->submode = tl_string_table_get (catalog->strings, payload.detail);
}

static void
describe_handler (const TlCatalog *catalog, const TlRow *row, TlPayload payload,
                  TlFilterInterval *subject)
{
  set_cpu (subject, catalog, payload.cpu);
  subject->status = payload.state == TL_ACTIVITY_RAISED ? "raised" : "running";
  subject->mode = tl_mode_to_string (row->style == &tl_irq_style ? TL_MODE_IRQ : TL_MODE_SOFTIRQ);
  subject->submode = tl_string_table_get (catalog->strings, row->subject);
}

static gboolean
describe (const TlRow *row, const TlInterval *interval, TlFilterInterval *subject, gpointer data)
{
  const Dimming *self = data;
  TlPayload payload = interval->payload;

  if (row->style == &tl_thread_style)
    describe_thread (self->catalog, row, payload, subject);
  else if (row->style == &tl_cpu_style)
    {
      describe_cpu (self->catalog, row, payload, subject);
      if (self->needs_thread)
        set_thread (subject, self->catalog,
                    tl_catalog_find_occupant (self->catalog, row->cpu, interval->range.begin));
    }
  else if (row->style != &tl_occupant_style)
    describe_handler (self->catalog, row, payload, subject);
  else if (payload.state == TL_OCCUPANT_THREAD)
    {
      set_thread (subject, self->catalog, tl_catalog_get_thread (self->catalog, payload.detail));
      set_cpu (subject, self->catalog, row->cpu);
      subject->status = tl_cpu_status_to_string (TL_CPU_RUNNING);
      return self->thread == TL_THREAD_NONE || self->thread == payload.detail;
    }
  else
    return FALSE;
  return TRUE;
}

void
tl_dim_kernel_rows (TlHighlight *highlight, TlCatalog *catalog, TlFilter *filter, TlThreadId thread)
{
  static const TlMatcher matcher = { applies, describe, free_dimming };
  static const TlMatcher selector = { applies, describe, free_dimming, .is_selection = TRUE };
  gboolean has_filter = *tl_filter_get_text (filter) != '\0';

  if (!has_filter && thread == TL_THREAD_NONE)
    {
      tl_highlight_clear (highlight);
      return;
    }

  Dimming dimming = { tl_catalog_ref (catalog), has_filter ? TL_THREAD_NONE : thread, has_filter,
                      tl_filter_needs_thread (filter) };

  tl_highlight_set (highlight, filter, has_filter ? &matcher : &selector,
                    g_memdup2 (&dimming, sizeof dimming));
}
