#include "core/filter/event-match.h"

#include "core/base/hints.h"
#include "core/filter/plan.h"

typedef struct
{
  const TlFilterNode *root;
  TlPlanEnvironment environment; /* Its judge keeps the filter alive. */
  TlTracesetContext *context;
  int priority;
  TlEventHook hook;
  gpointer data;
} Subscription;

typedef struct
{
  Subscription *subscription;
  TlHookId id;
  TlPlan *plan; /* NULL until the first event. */
} ClassHook;

static void
free_subscription (gpointer data)
{
  Subscription *subscription = data;
  TlFilterState *state = &subscription->environment.state;

  if (state->free_data != NULL)
    state->free_data (state->data);
  tl_judge_free (subscription->environment.judge);
  g_string_free (subscription->environment.content, TRUE);
  g_free (subscription);
}

static void
free_class_hook (gpointer data)
{
  ClassHook *class_hook = data;

  g_clear_pointer (&class_hook->plan, tl_plan_free);
  g_free (class_hook);
}

static TlHookResult
on_event (const TlEvent *event, gpointer data)
{
  ClassHook *class_hook = data;
  Subscription *subscription = class_hook->subscription;

  if (TL_UNLIKELY (class_hook->plan == NULL))
    class_hook->plan = tl_plan_compile (subscription->root, event, subscription->environment.judge);

  const TlPlan *plan = class_hook->plan;

  if (plan->outcome == TL_PLAN_FALSE)
    tl_traceset_context_remove_hook (subscription->context, class_hook->id);
  else if (plan->outcome != TL_PLAN_DEPENDS ||
           tl_plan_test (plan, event, &subscription->environment))
    return subscription->hook (event, subscription->data);
  return TL_HOOK_CONTINUE;
}

static void
on_class (TlTracesetContext *context, const TlEventClass *klass, gpointer data)
{
  ClassHook *class_hook = g_new0 (ClassHook, 1);

  class_hook->subscription = data;
  class_hook->id = tl_traceset_context_add_event_hook (
      context, klass, class_hook->subscription->priority, on_event, class_hook, free_class_hook);
}

void
tl_filter_add_hook (TlFilter *filter, TlTracesetContext *context, const TlFilterState *state,
                    int priority, TlEventHook hook, gpointer data)
{
  Subscription *subscription = g_new (Subscription, 1);

  *subscription = (Subscription){
    .root = filter->root,
    .environment = { tl_judge_new (filter), *state, g_string_new (NULL) },
    .context = context,
    .priority = priority,
    .hook = hook,
    .data = data,
  };
  tl_traceset_context_add_class_hook (context, on_class, subscription, free_subscription);
}

gboolean
tl_filter_concerns_events (const TlFilter *filter)
{
  for (guint i = 0; i < filter->nodes->len; i++)
    {
      const TlFilterNode *node = g_ptr_array_index (filter->nodes, i);
      gboolean is_condition = node->left.span.length > 0 || node->right.span.length > 0;

      if (is_condition && node->left.variable != TL_FILTER_DURATION &&
          node->right.variable != TL_FILTER_DURATION)
        return TRUE;
    }
  return FALSE;
}
