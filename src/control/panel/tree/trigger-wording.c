#include "control/panel/tree/trigger-wording.h"

#include <glib/gi18n.h>

static char *
dup_valid (const TlNode *node, const char *key)
{
  return g_utf8_make_valid (tl_node_get (node, key) ?: "", -1);
}

void
tl_describe_triggers (const TlNode *heading, TlLook *look)
{
  look->title = g_strdup (_ ("Triggers"));
  if (heading->children->len == 0)
    look->remark = g_strdup (tl_node_get (heading, "note") ? _ ("unavailable") : _ ("none"));
}

static char *
describe_buffers (const TlNode *node)
{
  g_autofree char *channel = dup_valid (node, "channel");
  g_autofree char *level =
      tl_node_get (node, "percent") != NULL
          ? g_strdup_printf (_ ("%s%%"), tl_node_get (node, "percent"))
          : g_format_size_full (tl_params_get_number (node->params, "threshold"),
                                G_FORMAT_SIZE_IEC_UNITS);

  return g_strdup_printf (tl_params_is (node->params, "condition", "buffer-high")
                              ? _ ("%s fills to %s")
                              : _ ("%s drains to %s"),
                          channel, level);
}

void
tl_describe_trigger (const TlNode *node, TlLook *look)
{
  g_autofree char *events = dup_valid (node, "events");

  if (tl_params_match (node->params, "condition=crash|launcher"))
    look->title = g_strdup (_ ("A program crashes"));
  else if (tl_params_match (node->params, "condition=buffer-high|buffer-low"))
    look->title = describe_buffers (node);
  else if (tl_params_is (node->params, "condition", "syscall"))
    look->title = g_strdup_printf (_ ("System call %s"), events);
  else if (tl_params_is (node->params, "condition", "event"))
    look->title = g_strdup_printf (_ ("Event %s"), events);
  else
    look->title = dup_valid (node, "condition");

  if (tl_params_match (node->params, "condition=event|syscall") &&
      !tl_params_match (node->params, "filter=&level=&exclusions="))
    look->remark = g_strdup (_ ("filtered"));
}

/* Returns: (nullable) */
static char *
describe_rate (const TlNode *node)
{
  if (tl_params_match (node->params, "rate=once&count=1"))
    return g_strdup (_ ("once"));
  if (tl_params_is (node->params, "rate", "once"))
    return g_strdup_printf (_ ("once, after %s"), tl_node_get (node, "count"));
  if (tl_params_is (node->params, "rate", "every"))
    return g_strdup_printf (_ ("1 time in %s"), tl_node_get (node, "count"));

  return NULL;
}

void
tl_describe_action (const TlNode *node, TlLook *look)
{
  static const struct
  {
    const char *action, *words, *icon;
  } actions[] = {
    { "snapshot", N_ ("Snapshot “%s”"), "camera-photo-symbolic" },
    { "rotate", N_ ("Rotate “%s”"), "view-refresh-symbolic" },
    { "start", N_ ("Start “%s”"), "media-playback-start-symbolic" },
    { "stop", N_ ("Stop “%s”"), "media-playback-stop-symbolic" },
    { "notify", N_ ("Notify listeners"), "dialog-information-symbolic" },
  };
  g_autofree char *session = dup_valid (node, "session");

  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    if (tl_params_is (node->params, "action", actions[i].action))
      {
        GString *title = g_string_new (_ (actions[i].words));

        g_string_replace (title, "%s", session, 1);
        look->title = g_string_free (title, FALSE);
        look->icon = actions[i].icon;
      }

  look->remark = describe_rate (node);
}
