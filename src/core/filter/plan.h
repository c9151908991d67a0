/* A filter as compiled for one event class. Private to this folder. */
#pragma once

#include "core/filter/event-match.h"
#include "core/filter/judge.h"

typedef enum
{
  TL_PLAN_FALSE,
  TL_PLAN_TRUE,
  TL_PLAN_LEFT_OUT,
  TL_PLAN_DEPENDS, /* The result varies by event: evaluate the node. */
} TlPlanOutcome;

/* Where one value of an event is. */
typedef struct
{
  TlFilterVariable variable;
  const TlField *field;
  const char *members; /* Nullable: the path within the field, such as ".a[2]". */
  TlValue model;       /* An integer field's type, base and labels. */
} TlFilterSource;

typedef struct
{
  TlPlanOutcome outcome;
  const TlFilterNode *node;
  GPtrArray *children; /* TlPlan: only those that depend on the event. */
  GArray *sources;     /* TlFilterSource: a comparison's variables, or all that may hold a word. */
  gboolean needs_content; /* The word can span fields, and is sought in their whole text. */
} TlPlan;

/* What the plans of one filter share. */
typedef struct
{
  TlJudge *judge;
  TlFilterState state;
  GString *content;
} TlPlanEnvironment;

/* @sample is any event of the class. It is needed because only values carry an integer's base and
 * labels. */
TlPlan *tl_plan_compile (const TlFilterNode *node, const TlEvent *sample, TlJudge *judge);
void tl_plan_free (TlPlan *self);

/* For a plan that depends on the event. */
gboolean tl_plan_test (const TlPlan *self, const TlEvent *event, TlPlanEnvironment *environment);
