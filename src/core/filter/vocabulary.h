/* The names that a traceset gives to a filter: for completion, and for noticing a slip. */
#pragma once

#include "core/event.h"
#include "core/filter/filter.h"

typedef struct _TlVocabulary TlVocabulary;

TlVocabulary *tl_vocabulary_new (void);
void tl_vocabulary_free (TlVocabulary *self);

/* Adds its name and its fields. */
void tl_vocabulary_add_class (TlVocabulary *self, const TlEventClass *klass);
/* Adds a value that the variable takes. */
void tl_vocabulary_add_value (TlVocabulary *self, TlFilterVariable variable, const char *value);

/* What could be meant at byte @cursor of @text, the likeliest first. After `name == "x"`, the
 * fields are those of that event. Each completion replaces @replaced, and is valid UTF-8.
 * Returns: (transfer full) */
GStrv tl_vocabulary_complete (TlVocabulary *self, const char *text, guint cursor,
                              TlFilterSpan *replaced);

/* Finds an event, field, trace, channel, mode or status that @filter names but that does not exist.
 * Returns: (nullable): a sentence that says so, with @span set. */
char *tl_vocabulary_find_slip (TlVocabulary *self, const TlFilter *filter, TlFilterSpan *span);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlVocabulary, tl_vocabulary_free)
