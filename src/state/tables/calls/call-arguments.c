#include "state/tables/calls/call-arguments.h"

#include "core/text/time-format.h"
#include "state/analyses/calls/shared-tids.h"
#include "state/tables/arguments.h"

const TlTableParameter tl_call_parameters[] = {
  { "filter", TL_PARAMETER_TEXT, "Show only FUNC and what it calls", "FUNC", .letter = 'F' },
  { "notrace", TL_PARAMETER_TEXT, "Leave out FUNC and what it calls", "FUNC", .letter = 'N' },
  { "hide", TL_PARAMETER_TEXT, "Leave out FUNC, but not what it calls", "FUNC", .letter = 'H' },
  { "caller-filter", TL_PARAMETER_TEXT, "Show only FUNC and its callers", "FUNC", .letter = 'C' },
  { "depth", TL_PARAMETER_TEXT, "Show N levels, counting anew at each match of -F", "N",
    .letter = 'D' },
  { "time-filter", TL_PARAMETER_TEXT, "Leave out calls shorter than this, such as 30us", "DURATION",
    .letter = 't' },
  { "trigger", TL_PARAMETER_TEXT,
    "At FUNC: backtrace, depth=N, time=D, trace, trace_on or trace_off", "FUNC@ACTION",
    .letter = 'T' },
  { "disable", TL_PARAMETER_FLAG, "Show nothing until a trace_on trigger" },
  { "tid", TL_PARAMETER_TEXT, "Show only these threads", "TID,..." },
  TL_HOST_PARAMETER,
  { "no-libcall", TL_PARAMETER_FLAG, "Leave out calls of library functions" },
  { "no-sched", TL_PARAMETER_FLAG, "Leave out linux:schedule" },
  { NULL },
};

/* The actions of the first of those. */
static const TlCallActions pattern_actions[] = { TL_ACTION_FILTER, TL_ACTION_NOTRACE,
                                                 TL_ACTION_HIDE, TL_ACTION_CALLER };

static gboolean
set_depth (TlCallFilter *self, const char *text, GError **error)
{
  guint64 depth;

  if (!g_ascii_string_to_unsigned (text, 10, 1, G_MAXINT, &depth, NULL))
    return tl_usage_error (error, _ ("--depth takes a number from 1 on, not “%s”"), text);
  self->max_depth = depth;
  return TRUE;
}

static gboolean
set_host (TlCallFilter *self, TlModel *model, const char *name, GError **error)
{
  guint host;

  if (!tl_model_find_host (model, name, &host, error))
    return FALSE;
  g_array_set_size (self->traces, 0);
  tl_call_filter_choose_host (self, model, host);
  return TRUE;
}

gboolean
tl_call_filter_set (TlCallFilter *self, TlModel *model, const char *name, const char *value,
                    GError **error)
{
  for (guint i = 0; i < G_N_ELEMENTS (pattern_actions); i++)
    if (g_str_equal (name, tl_call_parameters[i].name))
      return tl_call_filter_add (self, pattern_actions[i], value, error);

  if (g_str_equal (name, "depth"))
    return set_depth (self, value, error);
  if (g_str_equal (name, "time-filter"))
    return tl_duration_parse (value, &self->min_duration, error);
  if (g_str_equal (name, "trigger"))
    return tl_call_filter_add_triggers (self, value, error);
  if (g_str_equal (name, "tid"))
    return tl_call_filter_add_tids (self, value, error);
  if (g_str_equal (name, "host") && model != NULL)
    return set_host (self, model, value, error);

  self->starts_off |= g_str_equal (name, "disable");
  self->without_library_calls |= g_str_equal (name, "no-libcall");
  self->without_schedule |= g_str_equal (name, "no-sched");
  self->without_merging |= g_str_equal (name, "no-merge");
  self->without_comments |= g_str_equal (name, "no-comment");
  return TRUE;
}

TlCallFilter *
tl_call_filter_parse (const char *const *arguments, TlModel *model, GError **error)
{
  g_autoptr (TlCallFilter) self = tl_call_filter_new ();

  for (; arguments != NULL && *arguments != NULL; arguments += 2)
    if (!tl_call_filter_set (self, model, arguments[0], arguments[1], error))
      return NULL;
  return g_steal_pointer (&self);
}

const char *const tl_call_groupings[] = { "thread", "process", "program", "all", NULL };

TlCallGrouping
tl_table_cursor_get_grouping (TlTableCursor *self, TlCallGrouping usual)
{
  const char *word = tl_table_cursor_get_text (self, "group");

  return word ? (TlCallGrouping) tl_choose ("--group", word, tl_call_groupings, NULL) : usual;
}

TlCallScope *
tl_table_cursor_get_calls (TlTableCursor *self, GError **error)
{
  if (self->calls != NULL)
    return self->calls;

  TlCallFilter *filter =
      tl_call_filter_parse ((const char *const *) self->arguments, self->model, error);

  if (filter != NULL)
    self->calls = tl_call_scope_new (self->model, self->range, filter);
  return self->calls;
}

TlCallTree *
tl_table_cursor_read_calls (TlTableCursor *self, TlCallScope *calls, TlCallGrouping grouping,
                            GError **error)
{
  if (calls == NULL || !tl_call_scope_read (calls, self->cancellable, error))
    return NULL;

  TlCallTree *tree = tl_call_tree_new (calls->profile, grouping);

  if (tl_call_tree_get_node (tree, TL_CALL_ROOT)->first_child == 0)
    tl_table_cursor_warn (self, "%s", tl_call_scope_explain_empty (calls));
  return tree;
}
