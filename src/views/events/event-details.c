#include "views/events/event-details.h"

#include "core/text/text.h"
#include "core/text/value-format.h"
#include "state/analyses/timelines/names.h"

#include <glib/gi18n.h>

char *
tl_event_format_thread (const TlEvent *event, TlKernelState *state)
{
  g_autofree char *name = tl_text_to_printable (tl_kernel_state_get_event_comm (state, event), -1);

  return tl_thread_name_format (name, tl_kernel_state_get_event_tid (state, event));
}

static void
add_fields (TlDetails *details, const TlEvent *event, TlScope scope, const char *heading)
{
  const TlValue *value = tl_event_get_values (event);
  guint n_shown = 0;

  for (guint i = 0; i < event->klass->fields->len; i++, value = tl_value_next (value))
    {
      const TlField *field = tl_event_class_get_field (event->klass, i);

      if (field->scope != scope)
        continue;
      if (n_shown++ == 0)
        tl_details_add_section (details, heading);
      tl_details_take (details, field->name, tl_value_to_string (value));
    }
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

  add_fields (details, event, TL_SCOPE_PAYLOAD, _ ("Fields"));

  tl_details_add_section (details, _ ("Event"));
  tl_details_add_time (details, _ ("Time"), event->time);
  add_thread (details, event, state);
  if (event->cpu != TL_CPU_NONE)
    tl_details_add (details, _ ("CPU"), "%d", event->cpu);
  if (cpu)
    add_mode (details, cpu, state);
  if (tl_kernel_state_get_n_hosts (state) > 1)
    tl_details_add (details, _ ("Host"), "%s", tl_kernel_state_get_event_host_name (state, event));
  tl_details_add (details, _ ("Trace"), "%s", tl_trace_get_name (event->klass->trace));
  if (channel && *channel)
    tl_details_add (details, _ ("Channel"), "%s", channel);

  add_fields (details, event, TL_SCOPE_CONTEXT, _ ("Context"));
  return details;
}
