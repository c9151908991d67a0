/* What tooltips and the Details pane say about calls. */
#pragma once

#include "state/analyses/calls/call-profile.h"
#include "state/analyses/calls/tracker/call-stats.h"
#include "state/analyses/calls/tracker/call.h"
#include "views/base/document.h"

/* The source line and binary of @function, of @task. It blocks. */
void tl_describe_source (TlDetails *details, TlModel *model, const TlTask *task,
                         const TlFunction *function);

/* The figures of some calls of the function @name, with links to the shortest and the longest. */
void tl_describe_calls (TlDetails *details, const char *name, const TlCallStats *stats);

typedef enum
{
  TL_SHORTEST_CALL,
  TL_LONGEST_CALL,
} TlExtremeCall;

/* Shows it in the flame chart. */
void tl_reveal_call (TlDocument *document, const char *name, const TlCallStats *stats,
                     TlExtremeCall which);
/* Makes @target that of a call in the flame chart. Returns: its text, which the caller frees. */
char *tl_call_target_init (TlTarget *target, TlTaskId task, const char *name, TlRange range);
/* Reads the text of such a target. Returns: (nullable): the function's name. */
const char *tl_call_target_parse (const TlTarget *target, TlTaskId *task);
