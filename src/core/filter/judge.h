/* Evaluates a filter's conditions on values. It belongs to one thread. Private to this folder. */
#pragma once

#include "core/filter/syntax.h"

typedef struct _TlJudge TlJudge;

TlJudge *tl_judge_new (TlFilter *filter);
void tl_judge_free (TlJudge *self);

/* @right is NULL for the node's own literal. The result is FALSE, whatever the operator, if a value
 * is absent. For a container, it is TRUE if any member matches. */
gboolean tl_judge_compare (TlJudge *self, const TlFilterNode *node, const TlValue *left,
                           const TlValue *right);

/* Whether the word of @node is in the text of @value, in any case. */
gboolean tl_judge_search (TlJudge *self, const TlFilterNode *node, const TlValue *value);
gboolean tl_word_is_in (const TlFilterNode *node, const char *text, gsize length);

static inline gboolean
tl_filter_variable_is_of_spans (TlFilterVariable variable)
{
  return variable == TL_FILTER_SPAN || variable == TL_FILTER_SPAN_KEY;
}

/* For a left operand with several @texts, up to a NULL. != and !~ hold if they do for all of them,
 * and any other condition if it does for one. */
gboolean tl_judge_compare_each (TlJudge *self, const TlFilterNode *node, const char *const *texts,
                                const TlValue *right);
