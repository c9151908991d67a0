/* Writes events, each with the thread that it happened in, as lines of text, CSV or JSON. */
#pragma once

#include "core/text/table-writer.h"
#include "state/kernel/kernel-state.h"

typedef struct _TlEventWriter TlEventWriter;

/* CSV gets a last column for each of @columns, which is nullable and has paths as in field-path.h.
 * The arguments must outlive the writer. */
TlEventWriter *tl_event_writer_new (TlOutput *output, TlFormat format, TlKernelState *state,
                                    const char *const *columns);
void tl_event_writer_free (TlEventWriter *self);

/* Call it from a hook at TL_PRIORITY_BEFORE_STATE, so that a switch belongs to the thread that it
 * leaves. Returns: FALSE once the output has failed. */
gboolean tl_event_writer_add (TlEventWriter *self, const TlEvent *event);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlEventWriter, tl_event_writer_free)
