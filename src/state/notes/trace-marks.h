/* Recognizes a recording by its content, wherever it lies.
 *
 * A mark is a digest of the first events of a stream. Notes are stored under marks, so a change in
 * how they are computed would lose every trace's saved notes. */
#pragma once

#include "core/trace/traceset.h"

/* It blocks. Returns: none if @traceset is live or has no events. Time offsets do not matter. */
GStrv tl_trace_marks_compute (TlTraceset *traceset);

/* Whether two sets of marks could be of one recording, which has since grown or gained traces. */
gboolean tl_trace_marks_are_related (const char *const *a, const char *const *b);
