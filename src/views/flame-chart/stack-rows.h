/* The flame chart's rows: for each thread its calls by depth, its marks and its kernel state, and
 * for each process its counters. Their data is a TlStacks, and their subject a TlTaskId. */
#pragma once

#include "views/flame-chart/stacks.h"
#include "views/timeline/widget/timeline.h"

extern const TlRowStyle tl_call_style;
extern const TlRowStyle tl_mark_style;
extern const TlMatcher tl_call_matcher; /* Its data is a reference to a TlStacks. */
extern const TlGutterColumn tl_stack_columns[];

void tl_stack_rows_fill (TlStacks *stacks, TlRowTree *tree);

/* For another timeline: these add parts to the row of a thread, at @node. The first adds a task's
 * calls and marks, and the second the counters of its process. */
void tl_stack_rows_add_calls (TlStacks *stacks, TlRowTree *tree, TlRowNode node,
                              const TlTask *task);
void tl_stack_rows_add_counters (TlStacks *stacks, TlRowTree *tree, TlRowNode node,
                                 const TlTask *task);

/* A task's outermost calls are in the row that bears its name. */
guint64 tl_stack_rows_get_key (TlTaskId task, guint depth);

/* If an instant of a call is selected, selects the whole call. */
void tl_stack_rows_select_call (TlTimeline *timeline);

/* Dims the calls that fail @filter. */
void tl_stack_rows_dim (TlStacks *stacks, TlHighlight *highlight, TlFilter *filter);
