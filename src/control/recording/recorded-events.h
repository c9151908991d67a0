/* Works out which events to enable to make another recording like a given traceset. */
#pragma once

#include "core/trace/traceset.h"

/* The group of the system calls that the tracer has no name for. No rule records all but these. */
#define TL_UNKNOWN_SYSCALLS "syscall_{entry,exit}_unknown"

gboolean tl_trace_is_from_lttng (TlTrace *trace);

/* An entry and its exit are only of use together, so they form a group, with a name such as
 * "irq_handler_{entry,exit}". Any other event is a group of its own name. */
char *tl_dup_event_group (const TlEventClass *klass);

/* The events of its LTTng traces, as a recipe takes them; empty if it has none. The groups in
 * @omitted, which is nullable, are left out. No event is read, so it is quick. */
GStrv tl_list_recorded_events (TlTraceset *traceset, const char *const *omitted);
