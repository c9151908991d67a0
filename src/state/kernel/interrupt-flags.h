/* ftrace and perf note with each event whether an interrupt was being handled. That tells who is
 * behind a wake-up even where the interrupts themselves are not recorded. */
#pragma once

#include "state/kernel/rules.h"

/* Returns: (nullable): the field that has those flags. */
const TlField *tl_interrupt_flags_find (const TlEventClass *klass);

/* Whether @flags, that field, says that @event came from an IRQ, a softirq or an NMI. */
gboolean tl_interrupt_flags_show_handler (const TlEvent *event, const TlField *flags);

/* A rule's prepare(), for hooks that call tl_interrupt_flags_read(). @data is a TlBinding. */
void tl_interrupt_flags_prepare (gpointer data);

typedef enum
{
  TL_FLAGS_SAY_NOTHING_NEW, /* The flags agree with the handlers that the CPU is known to run. */
  TL_FLAGS_SAY_THREAD,
  TL_FLAGS_SAY_SOFTIRQ,
  TL_FLAGS_SAY_IRQ,
} TlFlagsVerdict;

/* Compares the flags of @event with the handlers that the trace shows on @cpu.
 * Returns: what the event really ran in, if they disagree. */
TlFlagsVerdict tl_interrupt_flags_read (const TlBinding *binding, const TlEvent *event,
                                        const TlCpu *cpu);
