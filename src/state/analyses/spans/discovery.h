/* Finds the span definitions that a traceset's events suggest by their names and fields. */
#pragma once

#include "state/analyses/spans/definition.h"
#include "state/model/model.h"

/* Returns: (transfer container): the TlEventClasses that the model's traces declare. */
GPtrArray *tl_span_list_classes (TlModel *model);

/* Returns: (nullable): the first of @classes that is called @name. */
const TlEventClass *tl_span_find_class (GPtrArray *classes, const char *name);

/* Returns: (transfer full): a definition with the key and label that the two classes suggest. */
TlSpanDefinition *tl_span_suggest (const TlEventClass *begin, const TlEventClass *end);

/* Returns: (transfer full): a copy of @definition with the fields to compare in these @classes. */
TlSpanDefinition *tl_span_add_checks (GPtrArray *classes, const TlSpanDefinition *definition);

/* Returns: (transfer full): a TlSpanDefinition for each pair of @classes whose names pair up. Pairs
 * that are shown in other ways, such as interrupts and function calls, are left out. */
GPtrArray *tl_span_discover (TlModel *model, GPtrArray *classes);
