/* The --filter option of the commands that have one. */
#pragma once

#include "core/filter/filter.h"
#include "state/model/model.h"

/* Reports a mistake in @text, which is nullable, before any trace is opened. */
gboolean tl_cli_check_filter (const char *text, GError **error);

/* Parses checked @text with the times of @model, and warns of a name that @model lacks. */
TlFilter *tl_cli_bind_filter (const char *text, TlModel *model, GError **error);

/* Sets a usage error that points at @span. Returns: FALSE. */
gboolean tl_cli_reject_filter (const char *text, TlFilterSpan span, const char *message,
                               GError **error);
