/* Decides the conditions of one filter on values, for one thread. Private to this folder. */
#pragma once

#include "core/filter/syntax.h"

typedef struct _TlJudge TlJudge;

TlJudge *tl_judge_new (TlFilter *filter);
void tl_judge_free (TlJudge *self);

/* @right is NULL for the node's own literal. It fails, whatever the relation, if a value is absent.
 * It holds for a container if it holds for any member. */
gboolean tl_judge_compare (TlJudge *self, const TlNode *node, const TlValue *left,
                           const TlValue *right);

/* Whether the word of @node is in the text of @value, in any case. */
gboolean tl_judge_search (TlJudge *self, const TlNode *node, const TlValue *value);
gboolean tl_word_is_in (const TlNode *node, const char *text, gsize length);
