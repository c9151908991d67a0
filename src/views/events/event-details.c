#include "views/events/event-details.h"

#include "core/text/text.h"
#include "state/analyses/events/field-meanings.h"
#include "state/analyses/timelines/names.h"
#include "state/rules/dialect.h"
#include "views/kernel/links.h"

#include <glib/gi18n.h>

char *
tl_event_format_thread (const TlEvent *event, TlKernelState *state)
{
  g_autofree char *name = tl_text_to_printable (tl_kernel_state_get_event_comm (state, event), -1);

  return tl_thread_name_format (name, tl_kernel_state_get_event_tid (state, event));
}

/* Returns: (nullable): the field with the TID of the thread that @field is about: "next_tid" for
 * "next_comm" and for itself. ftrace and perf call a TID a PID. */
static const TlField *
find_tid_field (const TlEventClass *klass, const TlField *field)
{
  const char *underscore = strrchr (field->name, '_');
  const char *unit = underscore ? underscore + 1 : field->name;
  int length = (int) (unit - field->name);
  g_autofree char *spellings =
      g_strdup_printf ("%.*stid|%.*spid", length, field->name, length, field->name);
  const TlField *tid = tl_dialect_find_field (klass, spellings);

  return tid == field || g_str_equal (unit, "comm") ? tid : NULL;
}

/* Returns: (nullable): the thread that a field of a scheduler's or a signal's event stands for.
 * Other events, such as system calls, can have the numbers of a PID namespace. */
static const TlThread *
find_named_thread (const TlEvent *event, const TlField *field, TlKernelState *state)
{
  const char *name = tl_dialect_get_name (event->klass);
  const TlField *tid_field = find_tid_field (event->klass, field);

  if (tid_field == NULL || !tl_trace_is_from_kernel (event->klass->trace) ||
      !(g_str_has_prefix (name, "sched_") || g_str_has_prefix (name, "signal_")))
    return NULL;

  gint64 tid = tl_event_get_int (event, tid_field);
  guint host = tl_kernel_state_get_trace_host (state, event->klass->trace);

  return tid > 0 && tid <= G_MAXINT32 ? tl_kernel_state_find_thread (state, host, tid) : NULL;
}

static void
add_fields (TlDetails *details, const TlEvent *event, TlKernelState *state, TlScope scope,
            const char *heading)
{
  guint n_shown = 0;

  for (guint i = 0; i < event->klass->fields->len; i++)
    {
      const TlField *field = tl_event_class_get_field (event->klass, i);

      if (field->scope != scope)
        continue;

      const TlThread *thread = find_named_thread (event, field, state);
      TlTarget link =
          tl_target_thread (thread ? thread->identity.id : TL_THREAD_NONE, TL_KEEP_SELECTION);
      g_autofree char *text = tl_field_spell_out (event, field);

      if (n_shown++ == 0)
        tl_details_add_section (details, heading);
      tl_details_add_link (details, field->name, text, thread ? &link : NULL);
    }
}

static void
add_cpu (TlDetails *details, const TlEvent *event, const TlCpu *cpu)
{
  g_autofree char *number = g_strdup_printf ("%d", event->cpu);
  TlTarget link = tl_target_cpu (cpu ? cpu->id : TL_CPU_ID_NONE, TL_KEEP_SELECTION);

  if (event->cpu != TL_CPU_NONE)
    tl_details_add_link (details, _ ("CPU"), number, cpu ? &link : NULL);
}

static void
add_thread (TlDetails *details, const TlEvent *event, TlKernelState *state)
{
  const TlThread *thread = tl_kernel_state_get_event_thread (state, event);
  g_autofree char *text = tl_event_format_thread (event, state);
  TlTarget link = tl_target ("control-flow");

  if (thread && !tl_thread_is_idle (thread))
    {
      link.thread = thread->identity.id;
      details->subject = (TlSubject){ TL_ASPECT_THREAD, link.thread, { event->time, event->time } };
      tl_details_add_link (details, _ ("Thread"), text, &link);
    }
  else if (*text)
    tl_details_add (details, _ ("Thread"), "%s", text);
}

static void
add_mode (TlDetails *details, const TlCpu *cpu, TlKernelState *state)
{
  const char *submode = tl_string_table_get (tl_kernel_state_get_strings (state), cpu->submode);

  if (cpu->mode != TL_MODE_UNKNOWN)
    tl_details_add (details, _ ("Mode"), "%s%s%s", tl_mode_to_string (cpu->mode),
                    *submode ? " " : "", submode);
}

TlDetails *
tl_event_describe (const TlEvent *event, TlKernelState *state)
{
  TlDetails *details = tl_details_new (event->klass->name);
  const TlCpu *cpu = tl_kernel_state_get_event_cpu (state, event);
  const char *channel = event->batch->tracefile->channel_name;

  add_fields (details, event, state, TL_SCOPE_PAYLOAD, _ ("Fields"));

  tl_details_add_section (details, _ ("Event"));
  tl_details_add_time (details, _ ("Time"), event->time);
  add_thread (details, event, state);
  add_cpu (details, event, cpu);
  if (cpu)
    add_mode (details, cpu, state);
  if (tl_kernel_state_get_n_hosts (state) > 1)
    tl_details_add (details, _ ("Host"), "%s", tl_kernel_state_get_event_host_name (state, event));
  tl_details_add (details, _ ("Trace"), "%s", tl_trace_get_name (event->klass->trace));
  if (channel && *channel)
    tl_details_add (details, _ ("Channel"), "%s", channel);

  add_fields (details, event, state, TL_SCOPE_CONTEXT, _ ("Context"));
  return details;
}
