/* Finds the binaries whose symbols a trace needs: those that hold a function that it has recorded,
 * or a frame of a recorded stack. */
#pragma once

#include "core/trace/traceset.h"

#include <gio/gio.h>

typedef struct
{
  char *path;     /* On the traced machine. */
  char *build_id; /* In hexadecimal; empty if it has none. */
} TlNeededBinary;

/* Remembers loads and addresses from one part of a trace to the next. */
typedef struct _TlBinarySurvey TlBinarySurvey;

TlBinarySurvey *tl_binary_survey_new (void);
void tl_binary_survey_free (TlBinarySurvey *self);

/* Reads all events, unless their classes show that none has an address.
 * Returns: (transfer full): each TlNeededBinary that no earlier call has returned. */
GPtrArray *tl_binary_survey_add (TlBinarySurvey *self, TlTraceset *traceset,
                                 GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlBinarySurvey, tl_binary_survey_free)
