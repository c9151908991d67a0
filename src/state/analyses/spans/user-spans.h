/* The spans of a user's own events. All their kinds are in one source, so that one scan reads them.
 * A span's @kind is the index of its definition, and its track is the thread that began it.
 *
 * Equal definitions give the same source, which lasts as long as the process. */
#pragma once

#include "state/analyses/spans/definition.h"
#include "state/analyses/spans/spans.h"

/* The source for the saved definitions and for the pairs that @model has by their names. It is
 * quick, and has no kinds if there is neither. If the saved file cannot be read, it goes on without
 * it, and sets @error or else gives the traceset a warning. */
const TlSpanSource *tl_user_spans_get (TlModel *model, GError **error);

/* Whether that source has any kind. */
gboolean tl_model_has_user_spans (TlModel *model);

/* Returns: (transfer full): those of @saved whose events @model has, and then the pairs that it has
 * by their names, unless a saved one has the same name or the same two events. Once the model is
 * loaded, those of the plug-ins follow. */
GPtrArray *tl_user_spans_list_definitions (TlModel *model, GPtrArray *saved);

/* The source for exactly these TlSpanDefinitions, which it copies. */
const TlSpanSource *tl_user_spans_for (GPtrArray *definitions);

/* The source for a definition that is being edited. It leaves nothing in the cache. */
const TlSpanSource *tl_user_spans_for_draft (const TlSpanDefinition *definition);

/* @source is from one of the functions above. */
const TlSpanDefinition *tl_user_spans_get_definition (const TlSpanSource *source, guint kind);

/* Fails with a TL_ERROR_USAGE that lists the choices if @model lacks an event or a field. */
gboolean tl_user_spans_check (TlModel *model, const TlSpanDefinition *definition, GError **error);
