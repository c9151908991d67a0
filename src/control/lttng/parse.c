#include "control/lttng/parse.h"

#include <string.h>

#define MAX_LEVELS 15

typedef struct
{
  const char *domain;
  const char *names[MAX_LEVELS + 1];
  gint64 numbers[MAX_LEVELS]; /* As profiles give them. */
} Levels;

static const Levels levels[] = {
  { "userspace",
    { "TRACE_EMERG", "TRACE_ALERT", "TRACE_CRIT", "TRACE_ERR", "TRACE_WARNING", "TRACE_NOTICE",
      "TRACE_INFO", "TRACE_DEBUG_SYSTEM", "TRACE_DEBUG_PROGRAM", "TRACE_DEBUG_PROCESS",
      "TRACE_DEBUG_MODULE", "TRACE_DEBUG_UNIT", "TRACE_DEBUG_FUNCTION", "TRACE_DEBUG_LINE",
      "TRACE_DEBUG" },
    { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14 } },
  { "jul",
    { "JUL_SEVERE", "JUL_WARNING", "JUL_INFO", "JUL_CONFIG", "JUL_FINE", "JUL_FINER", "JUL_FINEST",
      "JUL_ALL" },
    { 1000, 900, 800, 700, 500, 400, 300, G_MININT32 } },
  { "log4j",
    { "LOG4J_FATAL", "LOG4J_ERROR", "LOG4J_WARN", "LOG4J_INFO", "LOG4J_DEBUG", "LOG4J_TRACE",
      "LOG4J_ALL" },
    { 50000, 40000, 30000, 20000, 10000, 5000, G_MININT32 } },
  { "log4j2",
    { "LOG4J2_FATAL", "LOG4J2_ERROR", "LOG4J2_WARN", "LOG4J2_INFO", "LOG4J2_DEBUG", "LOG4J2_TRACE",
      "LOG4J2_ALL" },
    { 100, 200, 300, 400, 500, 600, G_MAXINT32 } },
  { "python",
    { "PYTHON_CRITICAL", "PYTHON_ERROR", "PYTHON_WARNING", "PYTHON_INFO", "PYTHON_DEBUG",
      "PYTHON_NOTSET" },
    { 50, 40, 30, 20, 10, 0 } },
  { NULL },
};

static const char *const channel_keys[] = {
  "overwrite_mode",      "subbuffer_size",   "subbuffer_count", "switch_timer_interval",
  "read_timer_interval", "output_type",      "tracefile_size",  "tracefile_count",
  "blocking_timeout",    "discarded_events", "lost_packets",    "monitor_timer_interval",
};

static const Levels *
find_levels (const char *domain)
{
  const Levels *found = levels;

  while (found->domain != NULL && g_strcmp0 (found->domain, domain) != 0)
    found++;

  return found;
}

const char *const *
tl_domain_get_levels (const char *domain)
{
  return find_levels (domain)->names;
}

static const char *
name_level (const char *domain, const char *level)
{
  const Levels *table = find_levels (domain);
  gint64 number;

  if (level != NULL && g_ascii_string_to_signed (level, 10, G_MININT64, G_MAXINT64, &number, NULL))
    for (guint i = 0; table->names[i] != NULL; i++)
      if (table->numbers[i] == number)
        return table->names[i];

  return level;
}

static void
copy_text (TlNode *node, const char *key, xmlNode *element, const char *path)
{
  tl_params_set (node->params, key, tl_xml_get_text (element, path));
}

/* USERSPACE_PROBE becomes userspace-probe, as options are spelt. */
static char *
dup_as_option (xmlNode *element, const char *path)
{
  return g_strdelimit (g_ascii_strdown (tl_xml_get_text (element, path) ?: "", -1), "_", '-');
}

static char *
dup_domain_name (xmlNode *element)
{
  g_autofree char *type = dup_as_option (element, "type");

  return g_strdup (g_str_equal (type, "ust") ? "userspace" : type);
}

/* LTTng adds a logger's name and level to the user's filter; this takes them off again. */
static char *
dup_own_filter (const char *filter)
{
  static const char *const wrappers[] = {
    "^(?:\\((.*)\\) && )?\\(?int_loglevel [<>=]= -?\\d+\\)?$",
    "^(?:\\((.*)\\) && )?\\(?logger_name == \"[^\"]*\"\\)?$",
  };
  char *own = g_strdup (filter);

  for (gsize i = 0; i < G_N_ELEMENTS (wrappers); i++)
    {
      g_autoptr (GRegex) regex = g_regex_new (wrappers[i], G_REGEX_DOTALL, 0, NULL);
      g_autofree char *wrapped = own;

      own = g_regex_replace (regex, wrapped, -1, 0, "\\1", 0, NULL);
    }

  return own;
}

static void
parse_filter (TlNode *rule, const char *domain, xmlNode *element)
{
  const char *filter =
      tl_xml_get_text (element, "filter_expression") ?: tl_xml_get_text (element, "filter");
  g_autofree char *own =
      filter != NULL && tl_domain_has_loggers (domain) ? dup_own_filter (filter) : NULL;

  tl_params_set (rule->params, "filter", own ?: filter);
}

static void
parse_level (TlNode *rule, const char *domain, xmlNode *element)
{
  const char *match = tl_xml_get_text (element, "loglevel_type");

  if (match == NULL || g_str_equal (match, "ALL"))
    return;

  tl_params_set (rule->params, "level", name_level (domain, tl_xml_get_text (element, "loglevel")));
  tl_params_set (rule->params, "exact_level", g_str_equal (match, "SINGLE") ? "true" : NULL);
}

static void
parse_location (TlNode *rule, xmlNode *attributes)
{
  const char *symbol = tl_xml_get_text (tl_xml_search (attributes, "symbol_name"), "");
  const char *offset = tl_xml_get_text (tl_xml_search (attributes, "offset"), "");
  const char *address = tl_xml_get_text (tl_xml_search (attributes, "address"), "");
  const char *binary = tl_xml_get_text (tl_xml_search (attributes, "binary_path"), "");
  const char *function = tl_xml_get_text (tl_xml_search (attributes, "function_name"), "");
  guint64 number = g_ascii_strtoull ((symbol != NULL ? offset : address) ?: "0", NULL, 10);
  g_autofree char *location = NULL;

  if (binary != NULL && function != NULL)
    location = g_strjoin (":", binary, function, NULL);
  else if (number != 0)
    location = g_strdup_printf ("%s%s0x%" G_GINT64_MODIFIER "x", symbol ?: "",
                                symbol != NULL ? "+" : "", number);

  tl_params_set (rule->params, "location", location ?: symbol);
}

static void
parse_rules (TlNode *parent, const char *domain, xmlNode *container)
{
  TL_XML_FOREACH (element, container, "events")
    {
      TlNode *rule = tl_node_new (parent, TL_NODE_RULE, tl_xml_get_text (element, "name"));
      g_autofree char *type = dup_as_option (element, "type");

      tl_params_set (rule->params, "type", type);
      copy_text (rule, "enabled", element, "enabled");
      tl_params_set (rule->params, "can_enable", tl_node_is_enabled (rule) ? NULL : "true");
      parse_filter (rule, domain, element);
      parse_level (rule, domain, element);
      parse_location (rule, tl_xml_find (element, "attributes"));
      TL_XML_FOREACH (exclusion, element, "exclusions")
        tl_params_append (rule->params, "exclusions", tl_xml_get_text (exclusion, ""));
    }

  tl_node_sort_children (parent);
}

static void
parse_channel (TlNode *domain, xmlNode *element)
{
  TlNode *channel = tl_node_new (domain, TL_NODE_CHANNEL, tl_xml_get_text (element, "name"));
  xmlNode *attributes = tl_xml_find (element, "attributes") ?: element;

  copy_text (channel, "enabled", element, "enabled");

  /* LTTng 2.13 goes on listing a kernel channel as enabled after disabling it. */
  if (!tl_node_is_enabled (channel) || tl_params_is (domain->params, "domain", "kernel"))
    tl_params_set (channel->params, "can_enable", "true");

  for (gsize i = 0; i < G_N_ELEMENTS (channel_keys); i++)
    copy_text (channel, channel_keys[i], attributes, channel_keys[i]);
  parse_rules (channel, tl_node_get_name (domain), element);
}

/* An absent tracker lets everything through, and an empty one nothing. */
static void
parse_trackers (TlNode *domain, xmlNode *element)
{
  xmlNode *trackers =
      tl_xml_find (element, "process_attr_trackers") ?: tl_xml_find (element, "trackers");

  TL_XML_FOREACH (tracker, trackers, "")
    {
      const char *name = (const char *) tracker->name;
      g_autofree char *attribute = g_ascii_strup (name, strcspn (name, "_"));
      g_autoptr (GString) text = g_string_new (attribute);

      TL_XML_FOREACH (value, xmlFirstElementChild (tracker), "")
        {
          xmlNode *id = tl_xml_search (value, "id")
                            ?: tl_xml_search (value, "name") ?: tl_xml_search (value, "pid");

          g_string_append_printf (text, " %s", tl_xml_get_text (id, "") ?: "?");
        }

      if (g_str_equal (text->str, attribute))
        g_string_append (text, " none");
      tl_params_append (domain->params, "tracked", text->str);
    }
}

static void
parse_domain (TlNode *session, xmlNode *element)
{
  g_autofree char *name = dup_domain_name (element);
  TlNode *domain = tl_node_new (session, TL_NODE_DOMAIN, name);

  copy_text (domain, "buffer_type", element, "buffer_type");
  parse_trackers (domain, element);

  if (tl_domain_has_loggers (name))
    parse_rules (domain, name, tl_xml_find (element, "channels/channel") ?: element);
  else
    TL_XML_FOREACH (channel, element, "channels")
      parse_channel (domain, channel);

  tl_node_sort_children (domain);

  /* A profile names every domain, used or not. */
  if (domain->children->len == 0 && tl_node_get (domain, "tracked") == NULL)
    g_ptr_array_remove (session->children, domain);
}

static gboolean
is_nonzero (xmlNode *element, const char *path)
{
  return !g_str_equal (tl_xml_get_text (element, path) ?: "0", "0");
}

TlNode *
tl_parse_session (TlNode *parent, xmlNode *element)
{
  TlNode *session = tl_node_new (parent, TL_NODE_SESSION, tl_xml_get_text (element, "name"));
  const char *mode = is_nonzero (element, "snapshot_mode") ? "snapshot" : "normal";

  if (is_nonzero (element, "live_timer_interval"))
    {
      mode = "live";
      copy_text (session, "live_timer", element, "live_timer_interval");
    }

  tl_params_set (session->params, "mode", mode);
  copy_text (session, "enabled", element, "enabled");
  copy_text (session, "path", element, "path");
  copy_text (session, "trace_format", element, "trace_format");
  if (g_str_equal (mode, "normal") && g_path_is_absolute (tl_node_get (session, "path") ?: ""))
    tl_params_set (session->params, "writes_to_disk", "true");
  return session;
}

void
tl_parse_session_details (TlNode *session, xmlNode *element)
{
  xmlNode *schedules = tl_xml_find (element, "rotation_schedules")
                           ?: tl_xml_find (element, "attributes/rotation_schedules");

  copy_text (session, "rotation_period", schedules, "periodic/time_us");
  copy_text (session, "rotation_size", schedules, "size_threshold/bytes");
  TL_XML_FOREACH (domain, element, "domains")
    parse_domain (session, domain);
}

static void
parse_channel_contexts (TlNode *channel, xmlNode *element)
{
  TL_XML_FOREACH (context, element, "contexts")
    {
      xmlNode *label = tl_xml_find (context, "type")
                           ?: tl_xml_search (context, "name") ?: tl_xml_search (context, "ctx_name");
      g_autofree char *name = g_ascii_strdown (tl_xml_get_text (label, "") ?: "?", -1);

      tl_params_append (channel->params, "context_list", name);
    }
}

void
tl_parse_contexts (TlNode *session, xmlNode *element)
{
  TL_XML_FOREACH (domain_element, element, "domains")
    {
      g_autofree char *name = dup_domain_name (domain_element);
      TlNode *domain = tl_node_find (session, TL_NODE_DOMAIN, name);

      TL_XML_FOREACH (channel_element, domain != NULL ? domain_element : NULL, "channels")
        {
          TlNode *channel =
              tl_node_find (domain, TL_NODE_CHANNEL, tl_xml_get_text (channel_element, "name"));

          if (channel != NULL)
            parse_channel_contexts (channel, channel_element);
        }
    }
}

void
tl_parse_snapshot_output (TlNode *session, xmlNode *output)
{
  xmlNode *snapshot = tl_xml_search (output, "snapshot");

  copy_text (session, "snapshot_id", snapshot, "id");
  copy_text (session, "snapshot_name", snapshot, "name");
  copy_text (session, "snapshot_path", snapshot, "ctrl_url");
}

void
tl_parse_sources (TlNode *provider, xmlNode *element)
{
  gboolean has_levels = tl_params_is (provider->params, "domain", "userspace");

  TL_XML_FOREACH (event, element, "")
    {
      TlNode *source = tl_node_new (provider, TL_NODE_SOURCE, tl_xml_get_text (event, "name"));

      tl_params_set (source->params, "type", tl_node_get (provider, "type"));
      if (has_levels)
        copy_text (source, "own_level", event, "loglevel");

      TL_XML_FOREACH (field, event, "event_fields")
        {
          g_autofree char *type = dup_as_option (field, "type");

          tl_params_set (
              tl_node_new (source, TL_NODE_FIELD, tl_xml_get_text (field, "name"))->params,
              "field_type", type);
        }
    }

  tl_node_sort_children (provider);
}

void
tl_parse_applications (TlNode *parent, xmlNode *output)
{
  TL_XML_FOREACH (domain, output, "domains")
    {
      g_autofree char *name = dup_domain_name (domain);

      TL_XML_FOREACH (process, domain, "pids")
        {
          TlNode *provider =
              tl_node_new (parent, TL_NODE_PROVIDER, tl_xml_get_text (process, "name"));

          tl_params_set (provider->params, "domain", name);
          tl_params_set (provider->params, "type", "tracepoint");
          copy_text (provider, "pid", process, "id");
          tl_parse_sources (provider, tl_xml_find (process, "events"));
        }
    }
}
