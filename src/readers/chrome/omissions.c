#include "readers/chrome/omissions.h"

#include "core/base/errors.h"

#define MAX_SIZE_TEXT G_STRINGIFY (TL_CHROME_MAX_EVENT_MIB) " MiB"
#define MAX_NESTING_TEXT G_STRINGIFY (TL_CHROME_MAX_NESTING) " levels"

static const char *const descriptions[TL_N_OMISSIONS] = {
  [TL_OMISSION_INVALID] = "events that are not JSON objects with a phase (\"ph\") and a time in "
                          "microseconds (\"ts\") were skipped",
  [TL_OMISSION_TOO_LARGE] = "events larger than the limit of " MAX_SIZE_TEXT " were skipped",
  [TL_OMISSION_TOO_DEEP] =
      "events nested deeper than the limit of " MAX_NESTING_TEXT " were skipped",
  [TL_OMISSION_TOO_LATE] = "events whose \"ts\" is beyond the limit of 146 years (it must be in "
                           "microseconds) were skipped",
  [TL_OMISSION_DURATION] = "spans whose \"dur\" is negative, not a number or beyond the limit of "
                           "146 years are shown as marks",
  [TL_OMISSION_COUNTER] = "values of counters that are missing or not numbers were skipped",
  [TL_OMISSION_STRAY_END] = "ends of spans that never began were ignored",
  [TL_OMISSION_MISSING_END] = "spans without an end were ended with the one around them",
};

void
tl_chrome_omissions_add (TlChromeOmissions *self, TlChromeOmission kind, gint64 offset)
{
  if (self->counts[kind]++ == 0 || offset < self->offsets[kind])
    self->offsets[kind] = offset;
}

void
tl_chrome_omissions_warn (const TlChromeOmissions *self, TlTrace *trace)
{
  for (guint kind = 0; kind < TL_N_OMISSIONS; kind++)
    if (self->counts[kind] > 0)
      tl_trace_warn (trace, NULL, self->offsets[kind], "%s, from here on: %" G_GUINT64_FORMAT,
                     descriptions[kind], self->counts[kind]);
}

gboolean
tl_chrome_omissions_explain (const TlChromeOmissions *self, const char *path, GError **error)
{
  /* A limit says more than a malformed event does, so the limits come first. */
  for (guint kind = TL_N_OMISSIONS; kind-- > 0;)
    if (self->counts[kind] > 0)
      return tl_fail (error, kind == TL_OMISSION_INVALID ? TL_ERROR_DAMAGED : TL_ERROR_LIMIT,
                      "Cannot read %s: %s, and no others are left. The first is at byte "
                      "%" G_GINT64_FORMAT,
                      path, descriptions[kind], self->offsets[kind]);
  return TRUE;
}
