/* The dialog that defines a kind of span, with a preview of what it pairs. Saving updates every
 * open document. */
#pragma once

#include "state/analyses/spans/definition.h"
#include "views/base/view.h"

/* @event is NULL, or a class to begin with; or to end with, if it is named like an end. */
void tl_span_dialog_show (TlView *view, const TlEventClass *event);

/* @definition is saved, or was found by its events' names. */
void tl_span_dialog_edit (TlView *view, const TlSpanDefinition *definition);
