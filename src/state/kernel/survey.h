/* What the kernel state has to know about a trace before its first event, found by reading ahead.
 *
 * Correcting the past instead would leave statistics and filters with the wrong thread. */
#pragma once

#include "core/trace/traceset.h"
#include "state/kernel/entities.h"

#include <gio/gio.h>

typedef struct
{
  TlTime covered_from; /* The end of the gaps before its first event, or TL_TIME_MIN. */
  TlTime first_since;  /* The same, or the end of a handler that was running then. */
  gint32 first_tid;    /* Who is running from then on, or TL_TID_NONE. */
  char first_name[TL_COMM_SIZE + 1];
} TlStreamStart;

/* Whether each bit of a switch's prev_state is one too high, as in RHEL 8. */
typedef enum
{
  TL_SHIFT_UNKNOWN,  /* The version of the kernel decides. */
  TL_SHIFT_POSSIBLE, /* The whole trace does not tell, and it has no version. */
  TL_SHIFT_ABSENT,
  TL_SHIFT_PRESENT,
} TlStateShift;

typedef struct
{
  TlStreamStart *starts; /* For each of the trace's tracefiles. */
  TlStateShift state_shift;

  /* A CPU that threads are woken on but that has no events, or TL_CPU_NONE. */
  gint32 unrecorded_cpu;

  /* NULL unless only some threads were recorded. Then, the TIDs whose switches are all recorded. */
  GHashTable *followed_tids;
} TlSurvey;

/* Surveys each trace that has switches, unless that is done. It can read for long, so call it
 * without a lock before reading events. Returns: FALSE if it was cancelled. */
gboolean tl_survey_prepare (TlTraceset *traceset, GCancellable *cancellable);

/* Returns: (nullable): NULL for a trace without switches, and for a live one, which cannot be read
 * ahead. The first function surveys @trace if needed; the second returns NULL until then. */
const TlSurvey *tl_survey_get (TlTrace *trace);
const TlSurvey *tl_survey_peek (TlTrace *trace);

/* For the cache. Reading skips the traces that have been surveyed. */
void tl_surveys_write (TlTraceset *traceset, GByteArray *out);
void tl_surveys_read (TlTraceset *traceset, TlByteReader *reader);
