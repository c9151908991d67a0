/* Binds rules to event classes. A rule names some events and their fields, in every tracer's
 * spelling, and the hook that handles them. Names are looked up once for each class, so an event
 * costs one indirect call. */
#pragma once

#include "core/context/traceset-context.h"

#define TL_RULE_MAX_FIELDS 8

/* A table of rules ends with an empty one. */
typedef struct
{
  /* Event names, separated by "|"; each can have one "*". Those without a ":" also match after
   * the "subsystem:" that perf puts before a kernel event. */
  const char *patterns;
  TlEventHook hook;
  /* Payload fields, each with its spellings separated by "|". A class must have all of them except
   * those that begin with "?". */
  const char *fields[TL_RULE_MAX_FIELDS];
  /* Optional. Completes the hook's data for one class. */
  void (*prepare) (gpointer binding);
  int variant;  /* Tells apart the rules that share a hook. */
  int priority; /* 0 for the one that the caller of tl_rule_attach() gives. */
  /* The table's analysis can measure nothing unless a trace has events for such a rule. */
  gboolean is_essential;
} TlRule;

/* A rule with the fields of one class. It is the first member of the data that the hook gets. */
typedef struct
{
  const TlRule *rule;
  const TlEventClass *klass;
  TlEventHook hook; /* The rule's prepare() can set it to NULL, to leave the class alone. */
  const TlField *fields[TL_RULE_MAX_FIELDS]; /* In the rule's order; NULL for those absent. */
} TlBoundRule;

/* Finds the first of @rules that fits the class's name and fields.
 * Returns: FALSE, with @bound unchanged, if none does. */
gboolean tl_rules_match (const TlRule *rules, const TlEventClass *klass, TlBoundRule *bound);

/* Whether any of @rules fits a class that the tracefile can hold. */
gboolean tl_rules_match_stream (const TlRule *rules, TlTracefile *tracefile);

/* Returns: (transfer full): the part of the class's name that "*" matched, or "". */
char *tl_bound_rule_dup_wildcard (const TlBoundRule *self);

/* Prepares @binding, which has @size bytes and begins with a TlBoundRule, and adds the hook with a
 * copy of it as data. Returns: (transfer none) (nullable): that copy, which @destroy frees. */
gpointer tl_rule_attach (TlTracesetContext *context, int priority, gpointer binding, gsize size,
                         GDestroyNotify destroy);

static inline gint64
tl_bound_rule_get_int (const TlBoundRule *self, const TlEvent *event, guint field, gint64 fallback)
{
  return self->fields[field] ? tl_event_get_int (event, self->fields[field]) : fallback;
}
