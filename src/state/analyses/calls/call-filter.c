#include "state/analyses/calls/call-filter.h"

#include "core/base/errors.h"
#include "core/base/name-pattern.h"
#include "core/text/time-format.h"
#include "core/trace/function-events.h"

typedef struct
{
  TlNamePattern *pattern;
  TlTrigger trigger;
} Rule;

static const struct
{
  const char *word;
  TlCallActions action;
} plain_actions[] = {
  { "backtrace", TL_ACTION_BACKTRACE }, { "caller", TL_ACTION_CALLER },
  { "filter", TL_ACTION_FILTER },       { "hide", TL_ACTION_HIDE },
  { "notrace", TL_ACTION_NOTRACE },     { "trace", TL_ACTION_TRACE },
  { "trace_off", TL_ACTION_TRACE_OFF }, { "trace_on", TL_ACTION_TRACE_ON },
  { "traceoff", TL_ACTION_TRACE_OFF },  { "traceon", TL_ACTION_TRACE_ON },
  { "trace-off", TL_ACTION_TRACE_OFF }, { "trace-on", TL_ACTION_TRACE_ON },
};

static void
free_rule (gpointer data)
{
  Rule *rule = data;

  tl_name_pattern_free (rule->pattern);
  g_free (rule);
}

TlCallFilter *
tl_call_filter_new (void)
{
  TlCallFilter *self = g_atomic_rc_box_new0 (TlCallFilter);

  self->min_duration = TL_TIME_NONE;
  self->tids = g_array_new (FALSE, FALSE, sizeof (gint64));
  self->traces = g_array_new (FALSE, FALSE, sizeof (guint));
  self->rules = g_ptr_array_new_with_free_func (free_rule);
  return self;
}

TlCallFilter *
tl_call_filter_ref (TlCallFilter *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_filter (gpointer data)
{
  TlCallFilter *self = data;

  g_array_unref (self->tids);
  g_array_unref (self->traces);
  g_ptr_array_unref (self->rules);
}

void
tl_call_filter_unref (TlCallFilter *self)
{
  g_atomic_rc_box_release_full (self, clear_filter);
}

static gboolean
add_rule (TlCallFilter *self, const char *text, TlTrigger trigger, GError **error)
{
  Rule rule = { tl_name_pattern_new (text, TL_PATTERN_REGEX, error), trigger };

  if (rule.pattern == NULL)
    return FALSE;

  g_ptr_array_add (self->rules, g_memdup2 (&rule, sizeof rule));
  self->actions |= trigger.actions;
  return TRUE;
}

gboolean
tl_call_filter_add (TlCallFilter *self, TlCallActions actions, const char *patterns, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (patterns, ";", -1);

  for (char **part = parts; *part != NULL; part++)
    if (*g_strstrip (*part) != '\0' && !add_rule (self, *part, (TlTrigger){ actions }, error))
      return FALSE;
  return TRUE;
}

static gboolean
parse_action (const char *word, TlTrigger *trigger, GError **error)
{
  guint64 depth;

  for (gsize i = 0; i < G_N_ELEMENTS (plain_actions); i++)
    if (g_str_equal (word, plain_actions[i].word))
      {
        trigger->actions |= plain_actions[i].action;
        return TRUE;
      }

  if (g_str_has_prefix (word, "time="))
    {
      trigger->actions |= TL_ACTION_TIME;
      return tl_duration_parse (word + strlen ("time="), &trigger->min_duration, error);
    }

  if (g_str_has_prefix (word, "depth=") &&
      g_ascii_string_to_unsigned (word + strlen ("depth="), 10, 0, G_MAXINT, &depth, NULL))
    {
      trigger->actions |= TL_ACTION_DEPTH;
      trigger->depth = depth;
      return TRUE;
    }

  return tl_fail (
      error, TL_ERROR_USAGE,
      "“%s” is not a trigger’s action. Use backtrace, depth=N, time=T, trace, trace_on, "
      "trace_off, filter, notrace, hide or caller.",
      word);
}

static gboolean
add_trigger (TlCallFilter *self, const char *text, GError **error)
{
  const char *at = strrchr (text, '@');

  if (at == NULL || at == text || at[1] == '\0')
    return tl_fail (error, TL_ERROR_USAGE,
                    "“%s” is not a trigger. Write FUNCTION@ACTION, as in main@depth=2.", text);

  g_autofree char *pattern = g_strndup (text, at - text);
  g_auto (GStrv) words = g_strsplit (at + 1, ",", -1);
  TlTrigger trigger = { 0 };

  for (char **word = words; *word != NULL; word++)
    if (!parse_action (g_strstrip (*word), &trigger, error))
      return FALSE;
  return add_rule (self, pattern, trigger, error);
}

gboolean
tl_call_filter_add_triggers (TlCallFilter *self, const char *triggers, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (triggers, ";", -1);

  for (char **part = parts; *part != NULL; part++)
    if (*g_strstrip (*part) != '\0' && !add_trigger (self, *part, error))
      return FALSE;
  return TRUE;
}

gboolean
tl_call_filter_add_tids (TlCallFilter *self, const char *tids, GError **error)
{
  g_auto (GStrv) parts = g_strsplit_set (tids, ",;", -1);

  for (char **part = parts; *part != NULL; part++)
    {
      gint64 tid;

      if (!g_ascii_string_to_signed (g_strstrip (*part), 10, -G_MAXINT64, G_MAXINT64, &tid, NULL))
        return tl_fail (error, TL_ERROR_USAGE,
                        "“%s” is not a TID. Write numbers, with commas between them.", *part);
      g_array_append_val (self->tids, tid);
    }
  return TRUE;
}

TlTime
tl_call_filter_get_min_duration (const TlCallFilter *self, TlTrace *trace)
{
  const char *recorded = tl_trace_get_env (trace, TL_ENV_TIME_FILTER);
  TlTime duration;

  if (self->min_duration != TL_TIME_NONE)
    return self->min_duration;
  return recorded != NULL && tl_duration_parse (recorded, &duration, NULL) ? duration : 0;
}

TlTime
tl_call_filter_get_threshold (const TlCallFilter *self, TlTraceset *traceset)
{
  TlTime longest = 0;

  for (guint i = 0; i < tl_traceset_get_n_traces (traceset); i++)
    longest =
        MAX (longest, tl_call_filter_get_min_duration (self, tl_traceset_get_trace (traceset, i)));
  return longest;
}

gboolean
tl_call_filter_wants_thread (const TlCallFilter *self, guint trace, gint64 tid)
{
  gboolean wants_trace = self->traces->len == 0;
  gboolean wants_tid = self->tids->len == 0;

  for (guint i = 0; i < self->traces->len; i++)
    wants_trace |= g_array_index (self->traces, guint, i) == trace;
  for (guint i = 0; i < self->tids->len; i++)
    wants_tid |= g_array_index (self->tids, gint64, i) == tid;
  return wants_trace && wants_tid;
}

gboolean
tl_call_filter_is_empty (const TlCallFilter *self, TlTraceset *traceset)
{
  return self == NULL ||
         (self->rules->len == 0 && self->tids->len == 0 && self->traces->len == 0 &&
          self->max_depth == 0 && tl_call_filter_get_threshold (self, traceset) == 0 &&
          !self->starts_off && !self->without_library_calls && !self->without_schedule);
}

TlTrigger
tl_call_filter_match (const TlCallFilter *self, const char *name)
{
  const TlCallActions in_or_out = TL_ACTION_FILTER | TL_ACTION_NOTRACE;
  TlTrigger sum = { 0 };

  for (guint i = 0; i < self->rules->len; i++)
    {
      const Rule *rule = g_ptr_array_index (self->rules, i);

      if (!tl_name_pattern_matches (rule->pattern, name))
        continue;

      sum.actions |= rule->trigger.actions;
      if (rule->trigger.actions & TL_ACTION_DEPTH)
        sum.depth = rule->trigger.depth;
      if (rule->trigger.actions & TL_ACTION_TIME)
        sum.min_duration = rule->trigger.min_duration;
    }

  /* -N takes a function back out of what -F matches. */
  if ((sum.actions & in_or_out) == in_or_out)
    sum.actions &= ~TL_ACTION_FILTER;
  return sum;
}
