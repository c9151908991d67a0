/* The filter language of doc/filters.md: `name == "sched_switch" && fields.next_comm ~ "^worker-"`.
 *
 * A filter never changes, so threads can share one. event-match.h and interval-match.h apply it. */
#pragma once

#include "core/text/time-format.h"

typedef struct _TlFilter TlFilter;

typedef enum
{
  TL_FILTER_NAME,
  TL_FILTER_TIME,
  TL_FILTER_CPU,
  TL_FILTER_TRACE,
  TL_FILTER_CHANNEL,
  TL_FILTER_HOST,
  TL_FILTER_TID,
  TL_FILTER_PID,
  TL_FILTER_PPID,
  TL_FILTER_COMM,
  TL_FILTER_MODE,
  TL_FILTER_SUBMODE,
  TL_FILTER_STATUS,
  TL_FILTER_SPAN, /* This and the next have a value for each span that is open. */
  TL_FILTER_SPAN_KEY,
  TL_FILTER_DURATION,
  TL_FILTER_FIELDS,  /* fields.X */
  TL_FILTER_CONTEXT, /* context.X */
  TL_FILTER_N_VARIABLES,
} TlFilterVariable;

/* A stretch of a filter's text, in bytes. */
typedef struct
{
  guint start;
  guint length;
} TlFilterSpan;

/* Times are read as tl_time_parse() reads them. Empty text matches everything. It fails with
 * TL_ERROR_USAGE, and then sets @mistake unless that is NULL. Returns: (nullable) */
TlFilter *tl_filter_parse (const char *text, TlTimeStyle style, TlTime origin,
                           TlFilterSpan *mistake, GError **error);
TlFilter *tl_filter_ref (TlFilter *self);
void tl_filter_unref (TlFilter *self);

const char *tl_filter_get_text (const TlFilter *self);

/* Whether it names @variable. If so, sets @span, unless that is NULL, to the first place. */
gboolean tl_filter_uses (const TlFilter *self, TlFilterVariable variable, TlFilterSpan *span);

static inline gboolean
tl_filter_uses_spans (const TlFilter *self)
{
  return tl_filter_uses (self, TL_FILTER_SPAN, NULL) ||
         tl_filter_uses (self, TL_FILTER_SPAN_KEY, NULL);
}

/* Counts characters from 1. */
guint tl_filter_get_column (const char *text, TlFilterSpan span);

/* Two lines for a terminal: @text, and carets under @span. */
char *tl_filter_point_at (const char *text, TlFilterSpan span);

/* Returns: (transfer full): `variable == "text"`, with @text quoted. */
char *tl_filter_format_equality (const char *variable, const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlFilter, tl_filter_unref)
