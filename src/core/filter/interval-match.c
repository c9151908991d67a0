#include "core/filter/interval-match.h"

#include "core/filter/judge.h"

struct _TlIntervalMatcher
{
  const TlFilterNode *root;
  TlJudge *judge;        /* It keeps the filter alive. */
  gboolean has_left_out; /* In the latest test. */
};

typedef enum
{
  FAILS,
  HOLDS,
  LEFT_OUT,
} Verdict;

TlIntervalMatcher *
tl_interval_matcher_new (TlFilter *filter)
{
  TlIntervalMatcher *self = g_new (TlIntervalMatcher, 1);

  *self = (TlIntervalMatcher){ filter->root, tl_judge_new (filter) };
  return self;
}

void
tl_interval_matcher_free (TlIntervalMatcher *self)
{
  tl_judge_free (self->judge);
  g_free (self);
}

static TlValue
look_up (const TlFilterInterval *interval, TlFilterVariable variable)
{
  switch (variable)
    {
    case TL_FILTER_TIME:
      return (TlValue){ .type = TL_VALUE_SIGNED, .i = interval->range.begin };
    case TL_FILTER_DURATION:
      return (TlValue){ .type = TL_VALUE_SIGNED, .i = tl_range_length (interval->range) };
    case TL_FILTER_CPU:
      return tl_filter_id_value (tl_id_from_kernel (interval->cpu));
    case TL_FILTER_TID:
      return tl_filter_id_value (interval->tid);
    case TL_FILTER_PID:
      return tl_filter_id_value (interval->pid);
    case TL_FILTER_PPID:
      return tl_filter_id_value (tl_id_from_kernel (interval->ppid));
    case TL_FILTER_HOST:
      return tl_filter_text_value (interval->host);
    case TL_FILTER_COMM:
      return tl_filter_text_value (interval->comm);
    case TL_FILTER_MODE:
      return tl_filter_text_value (interval->mode);
    case TL_FILTER_SUBMODE:
      return tl_filter_text_value (interval->submode);
    case TL_FILTER_STATUS:
      return tl_filter_text_value (interval->status);
    default:
      return tl_filter_text_value (interval->name);
    }
}

static gboolean
is_for_events (const TlOperand *operand, const TlFilterInterval *interval)
{
  TlFilterVariable variable = operand->variable;

  return !operand->is_literal &&
         (tl_filter_variable_is_field (variable) || variable == TL_FILTER_TRACE ||
          variable == TL_FILTER_CHANNEL ||
          (tl_filter_variable_is_of_spans (variable) && !interval->span_kind) ||
          (variable == TL_FILTER_NAME && !interval->name));
}

static Verdict
decide_comparison (TlIntervalMatcher *self, const TlFilterNode *node,
                   const TlFilterInterval *interval)
{
  if (is_for_events (&node->left, interval) || is_for_events (&node->right, interval))
    {
      self->has_left_out = TRUE;
      return LEFT_OUT;
    }

  TlValue left = look_up (interval, node->left.variable);
  TlValue right = look_up (interval, node->right.variable);
  const TlValue *other = node->right.is_literal ? NULL : &right;
  const char *names[] = { interval->span_kind, interval->span_label, NULL };
  const char *keys[] = { interval->span_key, NULL };
  gboolean holds =
      tl_filter_variable_is_of_spans (node->left.variable)
          ? tl_judge_compare_each (self->judge, node,
                                   node->left.variable == TL_FILTER_SPAN ? names : keys, other)
          : tl_judge_compare (self->judge, node, &left, other);

  return holds ? HOLDS : FAILS;
}

static Verdict
decide_word (TlIntervalMatcher *self, const TlFilterNode *node, const TlFilterInterval *interval)
{
  static const TlFilterVariable searched[] = {
    TL_FILTER_COMM, TL_FILTER_SUBMODE, TL_FILTER_STATUS, TL_FILTER_NAME, TL_FILTER_TID,
  };
  TlValue label = tl_filter_text_value (interval->span_label);

  if (tl_judge_search (self->judge, node, &label))
    return HOLDS;
  for (gsize i = 0; i < G_N_ELEMENTS (searched); i++)
    {
      TlValue value = look_up (interval, searched[i]);

      if (tl_judge_search (self->judge, node, &value))
        return HOLDS;
    }
  return FAILS;
}

static Verdict
decide (TlIntervalMatcher *self, const TlFilterNode *node, const TlFilterInterval *interval)
{
  if (node->kind == TL_NODE_COMPARISON || node->kind == TL_NODE_PRESENCE)
    return decide_comparison (self, node, interval);
  if (node->kind == TL_NODE_WORD)
    return decide_word (self, node, interval);

  Verdict decisive = node->kind == TL_NODE_ANY ? HOLDS : FAILS;
  Verdict verdict = LEFT_OUT;

  for (guint i = 0; i < node->children->len && verdict != decisive; i++)
    {
      Verdict child = decide (self, g_ptr_array_index (node->children, i), interval);

      if (child != LEFT_OUT)
        verdict = child;
    }

  if (node->kind == TL_NODE_NOT && verdict != LEFT_OUT)
    return verdict == HOLDS ? FAILS : HOLDS;
  return verdict;
}

gboolean
tl_interval_matcher_test (TlIntervalMatcher *self, const TlFilterInterval *interval)
{
  self->has_left_out = FALSE;
  return decide (self, self->root, interval) != FAILS;
}

gboolean
tl_interval_matcher_was_partial (const TlIntervalMatcher *self)
{
  return self->has_left_out;
}

static TlTime
get_least_duration (const TlFilterNode *node)
{
  TlTime least = 0;

  if (node->kind == TL_NODE_ALL)
    for (guint i = 0; i < node->children->len; i++)
      {
        TlTime of_child = get_least_duration (g_ptr_array_index (node->children, i));

        least = MAX (least, of_child);
      }
  else if (node->kind == TL_NODE_COMPARISON && node->left.variable == TL_FILTER_DURATION &&
           (node->relation == TL_RELATION_GREATER || node->relation == TL_RELATION_AT_LEAST) &&
           (node->right.number.type == TL_VALUE_SIGNED ||
            node->right.number.type == TL_VALUE_UNSIGNED))
    least = MAX (0, node->right.number.i);
  return least;
}

TlTime
tl_filter_get_least_duration (const TlFilter *filter)
{
  return get_least_duration (filter->root);
}

static gboolean
has_word (const TlFilter *filter)
{
  for (guint i = 0; i < filter->nodes->len; i++)
    if (((const TlFilterNode *) g_ptr_array_index (filter->nodes, i))->kind == TL_NODE_WORD)
      return TRUE;
  return FALSE;
}

gboolean
tl_filter_is_search (const TlFilter *filter)
{
  return has_word (filter) || tl_filter_uses (filter, TL_FILTER_FIELDS, NULL) ||
         tl_filter_uses (filter, TL_FILTER_CONTEXT, NULL);
}

gboolean
tl_filter_needs_thread (const TlFilter *filter)
{
  return has_word (filter) || tl_filter_uses (filter, TL_FILTER_TID, NULL) ||
         tl_filter_uses (filter, TL_FILTER_PID, NULL) ||
         tl_filter_uses (filter, TL_FILTER_PPID, NULL) ||
         tl_filter_uses (filter, TL_FILTER_COMM, NULL);
}
