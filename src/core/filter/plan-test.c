#include "core/filter/plan.h"
#include "core/text/value-format.h"

static const TlValue absent = { .type = TL_VALUE_NONE };

/* @step is ".name" or "[index", @length bytes long. */
static const TlValue *
find_member (const TlValue *container, const char *step, gsize length)
{
  gboolean is_index = *step == '[';
  guint64 index = is_index ? g_ascii_strtoull (step + 1, NULL, 10) : 0;
  const TlValue *member = container + 1;

  if (container->type != (is_index ? TL_VALUE_ARRAY : TL_VALUE_STRUCT) ||
      (is_index && !g_ascii_isdigit (step[1])))
    return &absent;

  for (guint i = 0; i < container->length; i++, member = tl_value_next (member))
    if (is_index
            ? i == index
            : strlen (member->name) == length - 1 && !memcmp (member->name, step + 1, length - 1))
      return member;
  return &absent;
}

static const TlValue *
follow_members (const TlValue *value, const char *steps)
{
  while (*steps)
    {
      gsize length = 1 + strcspn (steps + 1, ".[");

      value = find_member (value, steps, length);
      steps += length;
    }
  return value;
}

/* Returns: @room, filled, or a value of the decoded event. */
static const TlValue *
fetch_field (const TlFilterSource *source, const TlEvent *event, TlValue *room)
{
  const TlField *field = source->field;
  gsize length;

  if (source->members)
    return follow_members (tl_event_get_value (event, field), source->members);

  switch (field->access)
    {
    case TL_ACCESS_INTEGER:
      *room = source->model;
      room->i = tl_event_get_int (event, field);
      return room;
    case TL_ACCESS_TEXT:
      *room = (TlValue){ .type = TL_VALUE_STRING };
      room->bytes = tl_event_get_text (event, field, &length);
      room->length = length;
      return room;
    default:
      return tl_event_get_value (event, field);
    }
}

static TlValue
look_up (TlFilterVariable variable, const TlEvent *event, const TlFilterState *state)
{
  switch (variable)
    {
    case TL_FILTER_NAME:
      return tl_filter_text_value (event->klass->name);
    case TL_FILTER_TIME:
      return (TlValue){ .type = TL_VALUE_SIGNED, .i = event->time };
    case TL_FILTER_CPU:
      return tl_filter_id_value (tl_id_from_kernel (event->cpu));
    case TL_FILTER_TRACE:
      return tl_filter_text_value (tl_trace_get_name (event->klass->trace));
    case TL_FILTER_CHANNEL:
      return tl_filter_text_value (event->batch->tracefile->channel_name);
    case TL_FILTER_TID:
    case TL_FILTER_PID:
    case TL_FILTER_PPID:
      return tl_filter_id_value (state->get_id (state->data, event, variable));
    case TL_FILTER_SPAN:
    case TL_FILTER_SPAN_KEY:
      return absent; /* test_comparison() goes through their values. */
    default:
      return tl_filter_text_value (state->get_text (state->data, event, variable));
    }
}

static const TlValue *
fetch (const TlPlan *self, guint index, const TlEvent *event, TlPlanEnvironment *environment,
       TlValue *room)
{
  const TlFilterSource *source = &g_array_index (self->sources, TlFilterSource, index);

  if (source->field)
    return fetch_field (source, event, room);

  *room = look_up (source->variable, event, &environment->state);
  return room;
}

static gboolean
test_comparison (const TlPlan *self, const TlEvent *event, TlPlanEnvironment *environment)
{
  TlValue left_room, right_room;
  const TlValue *left = fetch (self, 0, event, environment, &left_room);
  const TlValue *right =
      self->sources->len > 1 ? fetch (self, 1, event, environment, &right_room) : NULL;
  TlFilterVariable variable = self->node->left.variable;
  const TlFilterState *state = &environment->state;

  if (tl_filter_variable_is_of_spans (variable))
    return tl_judge_compare_each (environment->judge, self->node,
                                  state->list_spans (state->data, event, variable), right);
  if (self->node->kind == TL_NODE_PRESENCE)
    return left->type != TL_VALUE_NONE;
  return tl_judge_compare (environment->judge, self->node, left, right);
}

static gboolean
test_word (const TlPlan *self, const TlEvent *event, TlPlanEnvironment *environment)
{
  GString *content = environment->content;
  TlValue room;

  for (guint i = 0; i < self->sources->len; i++)
    if (tl_judge_search (environment->judge, self->node,
                         fetch (self, i, event, environment, &room)))
      return TRUE;
  if (!self->needs_content)
    return FALSE;

  g_string_truncate (content, 0);
  tl_event_append_content (content, event);
  return tl_word_is_in (self->node, content->str, content->len);
}

static gboolean
has_child_that_is (gboolean outcome, const TlPlan *self, const TlEvent *event,
                   TlPlanEnvironment *environment)
{
  for (guint i = 0; i < self->children->len; i++)
    if (tl_plan_test (g_ptr_array_index (self->children, i), event, environment) == outcome)
      return TRUE;
  return FALSE;
}

gboolean
tl_plan_test (const TlPlan *self, const TlEvent *event, TlPlanEnvironment *environment)
{
  switch (self->node->kind)
    {
    case TL_NODE_ALL:
      return !has_child_that_is (FALSE, self, event, environment);
    case TL_NODE_ANY:
      return has_child_that_is (TRUE, self, event, environment);
    case TL_NODE_NOT:
      return has_child_that_is (FALSE, self, event, environment);
    case TL_NODE_WORD:
      return test_word (self, event, environment);
    default:
      return test_comparison (self, event, environment);
    }
}
