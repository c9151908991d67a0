#include "core/filter/plan.h"

void
tl_plan_free (TlPlan *self)
{
  g_ptr_array_unref (self->children);
  g_array_unref (self->sources);
  g_free (self);
}

static TlPlanOutcome
outcome_of (gboolean holds)
{
  return holds ? TL_PLAN_TRUE : TL_PLAN_FALSE;
}

static TlFilterSource
field_source (const TlField *field, const TlEvent *sample)
{
  TlFilterSource source = { .variable = TL_FILTER_FIELDS, .field = field };

  if (field->access == TL_ACCESS_INTEGER)
    source.model = *tl_event_get_value (sample, field);
  return source;
}

/* A field's own name can hold dots, so the longest one that begins the path wins. */
static gboolean
add_field_source (TlPlan *self, const TlOperand *operand, const TlEvent *sample)
{
  TlScope scope = operand->variable == TL_FILTER_FIELDS ? TL_SCOPE_PAYLOAD : TL_SCOPE_CONTEXT;
  g_autofree char *name = g_strdup (operand->path);

  for (gsize length = strlen (name); length > 0; length--)
    {
      const char *rest = operand->path + length;

      if (*rest != '\0' && *rest != '.' && *rest != '[')
        continue;

      name[length] = '\0';

      const TlField *field = tl_event_class_find_field (sample->klass, scope, name);

      if (field)
        {
          TlFilterSource source = field_source (field, sample);

          source.members = *rest ? rest : NULL;
          g_array_append_val (self->sources, source);
          return TRUE;
        }
    }
  return FALSE;
}

static void
add_variable_source (TlPlan *self, TlFilterVariable variable)
{
  TlFilterSource source = { .variable = variable };

  g_array_append_val (self->sources, source);
}

/* Returns: FALSE if the class lacks it. */
static gboolean
add_source (TlPlan *self, const TlOperand *operand, const TlEvent *sample)
{
  if (operand->path)
    return add_field_source (self, operand, sample);

  if (!operand->is_literal)
    add_variable_source (self, operand->variable);
  return TRUE;
}

static TlPlanOutcome
compile_comparison (TlPlan *self, const TlEvent *sample, TlJudge *judge)
{
  const TlFilterNode *node = self->node;
  TlFilterVariable variable = node->left.variable;

  if (variable == TL_FILTER_DURATION || node->right.variable == TL_FILTER_DURATION)
    return TL_PLAN_LEFT_OUT;
  if (!add_source (self, &node->left, sample) || !add_source (self, &node->right, sample))
    return TL_PLAN_FALSE;
  if (!node->right.is_literal || (variable != TL_FILTER_NAME && variable != TL_FILTER_TRACE))
    return TL_PLAN_DEPENDS;

  TlPlanEnvironment environment = { .judge = judge };

  return outcome_of (tl_plan_test (self, sample, &environment));
}

/* Words */

static gboolean
has_word (const TlFilterNode *node, const char *text)
{
  return tl_word_is_in (node, text, strlen (text));
}

static gboolean
may_be_in_number (const TlFilterNode *node, guint base)
{
  const char *word = node->right.text.bytes;

  return word[strspn (word, base == 10 ? "-0123456789" : "0123456789abcdefx")] == '\0';
}

static gboolean
may_be_in_field (const TlFilterNode *node, const TlField *field, const TlValue *sample)
{
  if (field->type != TL_VALUE_SIGNED && field->type != TL_VALUE_UNSIGNED)
    return TRUE;

  for (guint i = 0; sample->labels && i < sample->labels->n_items; i++)
    if (has_word (node, sample->labels->items[i].name))
      return TRUE;
  return may_be_in_number (node, sample->base);
}

/* Most fields are numbers, and most words are not: they are never even read. */
static TlPlanOutcome
compile_word (TlPlan *self, const TlEvent *sample)
{
  const TlFilterNode *node = self->node;
  const TlEventClass *klass = sample->klass;

  if (has_word (node, klass->name))
    return TL_PLAN_TRUE;

  add_variable_source (self, TL_FILTER_COMM);
  if (may_be_in_number (node, 10))
    add_variable_source (self, TL_FILTER_TID);

  const char *equals = strchr (node->right.text.bytes, '=');
  g_autofree char *key =
      equals ? g_strndup (node->right.text.bytes, equals - node->right.text.bytes) : NULL;

  for (guint i = 0; i < klass->fields->len; i++)
    {
      const TlField *field = tl_event_class_get_field (klass, i);
      g_autofree char *name = g_ascii_strdown (field->name, -1);
      TlFilterSource source = field_source (field, sample);

      if (has_word (node, name))
        return TL_PLAN_TRUE;
      if (key && (g_str_has_suffix (name, key) || g_str_has_suffix (key, name)))
        self->needs_content = TRUE;
      if (may_be_in_field (node, field, tl_event_get_value (sample, field)))
        g_array_append_val (self->sources, source);
    }
  return TL_PLAN_DEPENDS;
}

/* Logic */

static TlPlanOutcome
compile_children (TlPlan *self, const TlEvent *sample, TlJudge *judge)
{
  const TlFilterNode *node = self->node;
  TlPlanOutcome decisive = outcome_of (node->kind == TL_NODE_ANY);
  TlPlanOutcome outcome = TL_PLAN_LEFT_OUT;

  for (guint i = 0; i < node->children->len && outcome != decisive; i++)
    {
      TlPlan *child = tl_plan_compile (g_ptr_array_index (node->children, i), sample, judge);

      if (child->outcome == TL_PLAN_TRUE || child->outcome == TL_PLAN_FALSE)
        outcome = child->outcome;
      if (child->outcome == TL_PLAN_DEPENDS)
        g_ptr_array_add (self->children, child);
      else
        tl_plan_free (child);
    }

  if (outcome != decisive && self->children->len > 0)
    return TL_PLAN_DEPENDS;
  if (node->kind == TL_NODE_NOT && outcome != TL_PLAN_LEFT_OUT)
    return outcome_of (outcome == TL_PLAN_FALSE);
  return outcome;
}

TlPlan *
tl_plan_compile (const TlFilterNode *node, const TlEvent *sample, TlJudge *judge)
{
  TlPlan *self = g_new0 (TlPlan, 1);

  self->node = node;
  self->children = g_ptr_array_new_with_free_func ((GDestroyNotify) tl_plan_free);
  self->sources = g_array_new (FALSE, FALSE, sizeof (TlFilterSource));

  if (node->kind == TL_NODE_COMPARISON)
    self->outcome = compile_comparison (self, sample, judge);
  else if (node->kind == TL_NODE_PRESENCE)
    self->outcome = add_source (self, &node->left, sample) ? TL_PLAN_DEPENDS : TL_PLAN_FALSE;
  else if (node->kind == TL_NODE_WORD)
    self->outcome = compile_word (self, sample);
  else
    self->outcome = compile_children (self, sample, judge);
  return self;
}
