/* Measures a traceset's TlBufferUse with hooks, in a pass of its own over the events. */
#pragma once

#include "control/recording/buffer-use.h"
#include "core/trace/traceset.h"

#include <gio/gio.h>

/* Only LTTng traces count, and only where they have no gap. State dumps and library loads do not
 * count, since they do not recur. It blocks, and sets the atomic @permille as it goes.
 * Returns: (nullable): NULL if it was cancelled. */
TlBufferUse *tl_measure_buffer_use (TlTraceset *traceset, int *permille, GCancellable *cancellable);
