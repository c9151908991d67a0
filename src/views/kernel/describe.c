#include "views/kernel/describe.h"

#include "state/analyses/timelines/names.h"
#include "views/kernel/waits.h"

#include <glib/gi18n.h>

#define PRIORITY_OF_NICE_0 20
#define PRIORITY_OF_DEADLINE (-101)

static void
add_state (const TlRow *row, const TlInterval *interval, TlDetails *details)
{
  tl_details_add (details, _ ("State"), "%s", _ (row->style->states[interval->payload.state].name));
}

static void
add_string (const TlCatalog *catalog, TlDetails *details, const char *key, TlStringId id)
{
  if (id != 0)
    tl_details_add (details, key, "%s", tl_string_table_get (catalog->strings, id));
}

static void
add_thread (const TlCatalog *catalog, TlDetails *details, const char *key,
            const TlThreadInfo *thread, TlTime time)
{
  if (thread == NULL)
    return;

  g_autofree char *text = tl_catalog_dup_thread_name (catalog, thread->identity.id);
  TlTarget link = tl_target ("control-flow");

  link.thread = thread->identity.id;
  link.range = (TlRange){ time, time };
  tl_details_add_link (details, key, text, &link);
}

static void
add_cpu (const TlCatalog *catalog, TlDetails *details, const char *key, TlCpuId id, TlTime time)
{
  const TlCpuInfo *cpu = tl_catalog_get_cpu (catalog, id);

  if (cpu == NULL)
    return;

  g_autofree char *text = g_strdup_printf ("%d", cpu->number);
  TlTarget link = tl_target ("resources");

  link.cpu = id;
  link.range = (TlRange){ time, time };
  tl_details_add_link (details, key, text, &link);
}

void
tl_describe_thread (const TlRow *row, const TlInterval *interval, TlDetails *details)
{
  const TlCatalog *catalog = row->data;
  const TlThreadIdentity *thread = &tl_catalog_get_thread (catalog, row->thread)->identity;
  TlPayload payload = interval->payload;
  gboolean is_off_cpu = payload.state == TL_THREAD_BLOCKED || payload.state == TL_THREAD_UNKNOWN;

  tl_say_wait (catalog, row->thread, interval->range.begin, details);
  tl_details_take (details, _ ("Process"), tl_thread_name_format_long (thread));
  if (catalog->has_several_hosts)
    tl_details_add (details, _ ("Host"), "%s", catalog->hosts[thread->host]);
  add_state (row, interval, details);
  add_cpu (catalog, details, is_off_cpu ? _ ("Last CPU") : _ ("CPU"), payload.cpu,
           interval->range.begin);
  add_string (catalog, details,
              payload.state == TL_THREAD_INTERRUPTED ? _ ("Interrupt") : _ ("System call"),
              payload.detail);
}

void
tl_describe_priority (const TlRow *row, const TlInterval *interval, TlDetails *details)
{
  int priority = interval->payload.number;

  add_thread (row->data, details, _ ("Thread"), tl_catalog_get_thread (row->data, row->thread),
              interval->range.begin);
  if (priority >= 0)
    tl_details_add (details, _ ("Priority"), _ ("%d (nice %d)"), priority,
                    priority - PRIORITY_OF_NICE_0);
  else if (priority > PRIORITY_OF_DEADLINE)
    tl_details_add (details, _ ("Priority"), _ ("%d (real time %d)"), priority, -1 - priority);
  else
    tl_details_add (details, _ ("Priority"), _ ("%d (deadline)"), priority);
}

void
tl_describe_cpu (const TlRow *row, const TlInterval *interval, TlDetails *details)
{
  TlTime time = interval->range.begin;

  add_state (row, interval, details);
  add_string (row->data, details,
              interval->payload.state == TL_CPU_SYSCALL ? _ ("System call") : _ ("Interrupt"),
              interval->payload.detail);
  add_thread (row->data, details, _ ("Thread"),
              tl_catalog_find_occupant (row->data, row->cpu, time), time);
}

void
tl_describe_occupant (const TlRow *row, const TlInterval *interval, TlDetails *details)
{
  TlTime time = interval->range.begin;

  if (interval->payload.state == TL_OCCUPANT_THREAD)
    add_thread (row->data, details, _ ("Thread"),
                tl_catalog_get_thread (row->data, interval->payload.detail), time);
  else
    add_state (row, interval, details);
  add_cpu (row->data, details, _ ("CPU"), row->cpu, time);
}

void
tl_describe_handler (const TlRow *row, const TlInterval *interval, TlDetails *details)
{
  TlTime time = interval->range.begin;
  TlCpuId cpu = interval->payload.cpu;

  add_state (row, interval, details);
  add_cpu (row->data, details, row->cpu == TL_CPU_ID_NONE ? _ ("First on CPU") : _ ("CPU"), cpu,
           time);
  if (interval->payload.state == TL_ACTIVITY_RUNNING)
    add_thread (row->data, details, _ ("Interrupted thread"),
                tl_catalog_find_occupant (row->data, cpu, time), time);
}
