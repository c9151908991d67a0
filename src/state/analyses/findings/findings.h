/* A short list of what deserves a look in a traceset. doc/why.md gives the rules. */
#pragma once

#include "state/model/model.h"

#define TL_SLOW_SPANS_RULE "slow_spans"

/* A name in a finding's sentence, and what it stands for. */
typedef struct
{
  char *text;
  TlThreadId thread;    /* Or TL_THREAD_NONE. */
  TlCpuId cpu;          /* Or TL_CPU_ID_NONE. */
  gboolean is_function; /* Of @thread, which was in it during @range. */
  TlRange range;
} TlMention;

typedef struct
{
  const char *rule; /* A word that never changes, such as "lock_convoy". */
  char *sentence;   /* Printable UTF-8; not markup. */
  TlTime cost;      /* The time that it is about, by which findings are ranked. */

  /* Its place. */
  TlRange range;
  TlThreadId thread; /* Or TL_THREAD_NONE. */
  TlCpuId cpu;       /* Or TL_CPU_ID_NONE. */

  char *brief;      /* Nullable: a few words for a card, beside the rule's title and the cost. */
  GArray *mentions; /* Nullable: TlMention. */
} TlFinding;

/* It blocks, works on any thread and fails only by being cancelled.
 * Returns: (transfer full): the TlFindings within @range, the weightiest first. */
GArray *tl_findings_find (TlModel *model, TlRange range, GCancellable *cancellable, GError **error);

typedef struct
{
  const char *rule;
  const char *obstacle; /* Why it cannot run, as a sentence; NULL if it can. */
} TlRuleStatus;

/* Returns: (transfer full): a TlRuleStatus for every rule. */
GArray *tl_findings_list_rules (TlModel *model, TlRange range);

/* Returns: the translated name of a rule, such as "Lock convoy". */
const char *tl_findings_get_title (const char *rule);
