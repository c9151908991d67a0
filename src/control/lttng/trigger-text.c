#include "control/lttng/trigger-text.h"

#include <string.h>

#define PERCENT 100
#define MAX_KEYS 7

/* A kind of line, and the keys that its groups become. */
typedef struct
{
  TlNodeKind kind; /* Of the node that it describes. */
  gboolean begins_node;
  const char *pattern;
  const char *keys[MAX_KEYS + 1];
} Line;

static const Line lines[] = {
  { TL_NODE_TRIGGER, TRUE, "^- name: (.*)$", { "trigger" } },
  { TL_NODE_TRIGGER, FALSE, "^  owner uid: (\\d+)$", { "owner" } },
  { TL_NODE_TRIGGER, FALSE, "^  condition: (.*)$", { "condition" } },
  { TL_NODE_TRIGGER,
    FALSE,
    "^    rule: (.*?) \\(type: ([^,]*)(?:, (?:location type: \\w+, )?location: (.*?))?"
    "(?:, filter: (.*?))?(?:, log level (?:at least|(is)) (\\S+?))?(?:, exclusions: (.*))?\\)$",
    { "events", "rule_type", "location", "filter", "exact_level", "level", "exclusions" } },
  { TL_NODE_TRIGGER, FALSE, "^    session name: (.*)$", { "watched_session" } },
  { TL_NODE_TRIGGER, FALSE, "^    channel name: (.*)$", { "channel" } },
  { TL_NODE_TRIGGER, FALSE, "^    threshold \\(ratio\\): ([\\d.]+)$", { "ratio" } },
  { TL_NODE_TRIGGER, FALSE, "^    threshold(?: \\(bytes\\))?: (\\d+)", { "threshold" } },
  { TL_NODE_ACTION,
    TRUE,
    "^(?:    | +action: ?)(notify|start|stop|rotate|snapshot)(?: session `(.*?)`)?(?:, .*?)??"
    "(?:, rate policy: (every|once)(?: after)? (\\d+) occurrences)?$",
    { "action", "session", "rate", "count" } },
  { TL_NODE_ACTION, FALSE, "^ +total execution failures: (\\d+)$", { "failures" } },
};

static TlNode *
get_last_child (TlNode *parent)
{
  return parent != NULL && parent->children->len > 0
             ? parent->children->pdata[parent->children->len - 1]
             : NULL;
}

static void
apply_line (TlNode *heading, const Line *line, GMatchInfo *match)
{
  TlNode *parent = line->kind == TL_NODE_TRIGGER ? heading : get_last_child (heading);
  TlNode *node = line->begins_node && parent != NULL ? tl_node_new (parent, line->kind, NULL)
                                                     : get_last_child (parent);

  for (int i = 0; node != NULL && line->keys[i] != NULL; i++)
    {
      g_autofree char *value = g_match_info_fetch (match, i + 1);

      tl_params_set (node->params, line->keys[i], value);
    }
}

static void
use_own_terms (TlParams *trigger)
{
  if (tl_params_has (trigger, "rule_type"))
    tl_params_set (trigger, "condition",
                   strstr (tl_params_get (trigger, "rule_type"), "syscall") ? "syscall" : "event");
  else if (tl_params_is (trigger, "condition", "buffer usage high"))
    tl_params_set (trigger, "condition", "buffer-high");
  else if (tl_params_is (trigger, "condition", "buffer usage low"))
    tl_params_set (trigger, "condition", "buffer-low");

  if (tl_params_has (trigger, "ratio"))
    {
      g_autofree char *percent = g_strdup_printf (
          "%.0f", g_ascii_strtod (tl_params_get (trigger, "ratio"), NULL) * PERCENT);

      tl_params_set (trigger, "percent", percent);
    }
}

void
tl_parse_triggers (TlNode *parent, const char *text)
{
  g_autoptr (GPtrArray) regexes = g_ptr_array_new_with_free_func ((GDestroyNotify) g_regex_unref);
  g_auto (GStrv) rows = g_strsplit (text, "\n", -1);

  for (gsize i = 0; i < G_N_ELEMENTS (lines); i++)
    g_ptr_array_add (regexes, g_regex_new (lines[i].pattern, G_REGEX_RAW, 0, NULL));

  for (char **row = rows; *row != NULL; row++)
    for (gsize i = 0; i < G_N_ELEMENTS (lines); i++)
      {
        g_autoptr (GMatchInfo) match = NULL;

        if (g_regex_match (regexes->pdata[i], *row, 0, &match))
          apply_line (parent, &lines[i], match);
      }

  for (guint i = 0; i < parent->children->len; i++)
    use_own_terms (((TlNode *) parent->children->pdata[i])->params);
}
