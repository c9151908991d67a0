#include "control/panel/tree/wording.h"

#include "control/panel/tree/trigger-wording.h"
#include "core/text/time-format.h"

#include <glib/gi18n.h>

#define ACTIVE_COLOR "error_color"
#define PROBLEM_COLOR "warning_color"
#define CONNECTED_COLOR "success_color"

static const struct
{
  const char *value, *words;
} terms[] = {
  { "disconnected", N_ ("Not connected") },
  { "connecting", N_ ("Connecting…") },
  { "connected", N_ ("Connected") },
  { "no-daemon", N_ ("No daemon") },
  { "not-installed", N_ ("No LTTng") },
  { "unreachable", N_ ("Unreachable") },
  { "failed", N_ ("No answer") },
  { "normal", N_ ("Normal") },
  { "snapshot", N_ ("Snapshot") },
  { "live", N_ ("Live") },
  { "kernel", N_ ("Kernel") },
  { "userspace", N_ ("User space") },
  { "jul", N_ ("Java logging") },
  { "log4j", N_ ("Log4j") },
  { "log4j2", N_ ("Log4j 2") },
  { "python", N_ ("Python logging") },
  { "tracepoint", N_ ("Tracepoint") },
  { "syscall", N_ ("System call") },
  { "probe", N_ ("Probe") },
  { "function", N_ ("Function") },
  { "userspace-probe", N_ ("User-space probe") },
  { "GLOBAL", N_ ("Global") },
  { "PER_UID", N_ ("Per user") },
  { "PER_PID", N_ ("Per process") },
  { "DISCARD", N_ ("Discard new events") },
  { "OVERWRITE", N_ ("Overwrite old events") },
  { "MMAP", "mmap" },
  { "SPLICE", "splice" },
  { "CTF_1_8", "CTF 1.8" },
  { "CTF_2", "CTF 2" },
};

static char *
format_term (const TlNode *node, const char *value)
{
  for (gsize i = 0; i < G_N_ELEMENTS (terms); i++)
    if (g_str_equal (terms[i].value, value))
      return g_strdup (_ (terms[i].words));

  return g_strdup (value);
}

static char *
format_enabled (const TlNode *node, const char *value)
{
  if (node->kind == TL_NODE_SESSION)
    return g_strdup (tl_node_is_enabled (node) ? _ ("Active") : _ ("Inactive"));

  return g_strdup (tl_node_is_enabled (node) ? _ ("Enabled") : _ ("Disabled"));
}

static char *
format_size (const TlNode *node, const char *value)
{
  guint64 bytes = g_ascii_strtoull (value, NULL, 10);

  return bytes != 0 ? g_format_size_full (bytes, G_FORMAT_SIZE_IEC_UNITS)
                    : g_strdup (_ ("No limit"));
}

static char *
format_limit (const TlNode *node, const char *value)
{
  return g_strdup (g_str_equal (value, "0") ? _ ("No limit") : value);
}

static char *
format_timer (const TlNode *node, const char *value)
{
  gint64 microseconds = g_ascii_strtoll (value, NULL, 10);

  if (microseconds < 0 || microseconds > TL_TIME_MAX / TL_MICROSECOND)
    return g_strdup (_ ("Forever"));

  return microseconds != 0 ? tl_duration_format (microseconds * TL_MICROSECOND)
                           : g_strdup (_ ("Off"));
}

static char *
format_level (const TlNode *node, const char *value)
{
  return g_strdup_printf (tl_node_get (node, "exact_level") ? _ ("Only %s") : _ ("%s or worse"),
                          value);
}

static char *
format_list (const TlNode *node, const char *value)
{
  g_auto (GStrv) items = g_strsplit (value, ",", -1);

  return g_strjoinv (", ", items);
}

/* Returns: (nullable): YYYYmmdd-HHMMSS as the host's clock showed it, whatever its time zone. */
static GDateTime *
parse_time (const char *text)
{
  g_autofree char *standard = g_strdelimit (g_strdup (text), "-", 'T');
  g_autoptr (GTimeZone) zone = g_time_zone_new_utc ();

  return g_date_time_new_from_iso8601 (standard, zone);
}

static char *
format_time (const TlNode *node, const char *value)
{
  g_autoptr (GDateTime) time = parse_time (value);

  return time != NULL ? g_date_time_format (time, "%F %T") : g_strdup ("");
}

static const struct
{
  const char *key, *label;
  char *(*format) (const TlNode *node, const char *value);
} properties[] = {
  { "address", N_ ("Address") },
  { "state", N_ ("State"), format_term },
  { "enabled", N_ ("State"), format_enabled },
  { "hostname", N_ ("Host name") },
  { "user", N_ ("User") },
  { "version", N_ ("LTTng") },
  { "pid", N_ ("PID") },
  { "mode", N_ ("Mode"), format_term },
  { "path", N_ ("Path") },
  { "time", N_ ("Time"), format_time },
  { "disk_size", N_ ("Size"), format_size },
  { "in_use", N_ ("In use by") },
  { "trace", N_ ("Path") },
  { "snapshot_path", N_ ("Snapshot path") },
  { "snapshot_id", N_ ("Snapshot ID") },
  { "snapshot_name", N_ ("Snapshot name") },
  { "live_timer", N_ ("Live delay"), format_timer },
  { "trace_format", N_ ("Format"), format_term },
  { "rotation_period", N_ ("Rotates every"), format_timer },
  { "rotation_size", N_ ("Rotates at"), format_size },
  { "buffer_type", N_ ("Buffer type"), format_term },
  { "tracked", N_ ("Tracks only"), format_list },
  { "discarded_events", N_ ("Discarded events") },
  { "lost_packets", N_ ("Lost packets") },
  { "overwrite_mode", N_ ("When full"), format_term },
  { "subbuffer_size", N_ ("Sub-buffer size"), format_size },
  { "subbuffer_count", N_ ("Sub-buffers") },
  { "context_list", N_ ("Contexts"), format_list },
  { "switch_timer_interval", N_ ("Switch timer"), format_timer },
  { "read_timer_interval", N_ ("Read timer"), format_timer },
  { "monitor_timer_interval", N_ ("Monitor timer"), format_timer },
  { "blocking_timeout", N_ ("Blocking"), format_timer },
  { "output_type", N_ ("Output"), format_term },
  { "tracefile_size", N_ ("File size"), format_size },
  { "tracefile_count", N_ ("Files"), format_limit },
  { "type", N_ ("Type"), format_term },
  { "field_type", N_ ("Type") },
  { "launcher", N_ ("Start with") },
  { "rule_type", N_ ("Type") },
  { "location", N_ ("Location") },
  { "own_level", N_ ("Log level") },
  { "level", N_ ("Log level"), format_level },
  { "filter", N_ ("Filter") },
  { "exclusions", N_ ("Except"), format_list },
  { "watched_session", N_ ("Session") },
  { "failures", N_ ("Failures") },
  { "trigger", N_ ("Name in LTTng") },
  { "owner", N_ ("Owner’s UID") },
};

void
tl_list_properties (const TlNode *node, TlPropertyFunc func, gpointer data)
{
  g_auto (TlLook) look = tl_look_of (node);

  func (_ ("Name"), node->kind == TL_NODE_RECORDING ? tl_node_get_name (node) : look.title, data);

  for (gsize i = 0; i < G_N_ELEMENTS (properties); i++)
    {
      const char *value = tl_node_get (node, properties[i].key);

      if (value == NULL)
        continue;

      g_autofree char *text = properties[i].format != NULL ? properties[i].format (node, value)
                                                           : g_utf8_make_valid (value, -1);

      func (_ (properties[i].label), text, data);
    }
}

static void
set_text (char **text, char *value)
{
  g_free (*text);
  *text = value;
}

static void
describe_host (const TlNode *node, TlLook *look)
{
  if (tl_node_get (node, "address") != NULL)
    look->icon = "network-server-symbolic";

  if (tl_params_is (node->params, "state", "connected"))
    look->color = CONNECTED_COLOR;
  else if (tl_params_is (node->params, "state", "disconnected"))
    look->faint = TRUE;
  else
    look->remark = format_term (node, tl_node_get (node, "state"));
}

static void
describe_heading (const TlNode *node, TlLook *look)
{
  look->title = g_strdup (node->kind == TL_NODE_SESSIONS ? _ ("Sessions") : _ ("Providers"));
  if (node->children->len == 0)
    look->remark = g_strdup (_ ("none"));
}

static void
describe_provider (const TlNode *node, TlLook *look)
{
  if (!tl_params_is (node->params, "domain", "kernel"))
    {
      look->title = g_path_get_basename (tl_node_get_name (node));
      look->remark = g_strdup (tl_node_get (node, "pid"));
      return;
    }

  look->icon = "application-x-firmware-symbolic";
  look->title =
      g_strdup (tl_params_is (node->params, "type", "syscall") ? _ ("System calls") : _ ("Kernel"));
  look->remark = tl_node_get (node, "note") != NULL ? g_strdup (_ ("unavailable"))
                                                    : g_strdup_printf ("%u", node->children->len);
}

static void
describe_field (const TlNode *node, TlLook *look)
{
  look->remark = g_strdup (tl_node_get (node, "field_type"));
}

static void
describe_session (const TlNode *node, TlLook *look)
{
  if (tl_node_is_enabled (node))
    {
      look->icon = "media-record-symbolic";
      look->color = ACTIVE_COLOR;
    }

  if (!tl_params_is (node->params, "mode", "normal"))
    look->remark = format_term (node, tl_node_get (node, "mode"));
}

static void
describe_domain (const TlNode *node, TlLook *look)
{
  look->title = format_term (node, tl_node_get_name (node));
  if (tl_params_is (node->params, "domain", "kernel"))
    look->icon = "application-x-firmware-symbolic";
}

static void
describe_channel (const TlNode *node, TlLook *look)
{
  look->faint = !tl_node_is_enabled (node);
  if (look->faint)
    look->remark = g_strdup (_ ("disabled"));
  else if (tl_params_get_number (node->params, "discarded_events") > 0)
    {
      look->color = PROBLEM_COLOR;
      look->remark = g_strdup_printf (_ ("%s lost"), tl_node_get (node, "discarded_events"));
    }
}

static void
describe_rule (const TlNode *node, TlLook *look)
{
  gboolean is_syscall = tl_params_is (node->params, "type", "syscall");

  look->faint = !tl_node_is_enabled (node);
  if (look->faint)
    look->icon = "checkbox-symbolic";

  if (tl_params_is (node->params, "events", "*"))
    look->title = g_strdup (is_syscall ? _ ("All system calls") : _ ("All events"));
  else if (!tl_params_match (node->params, "type=tracepoint|"))
    look->remark = format_term (node, tl_node_get (node, "type"));

  if (!tl_params_match (node->params, "filter=&level=&exclusions="))
    set_text (&look->remark, g_strdup (_ ("filtered")));
}

static void
describe_recordings (const TlNode *node, TlLook *look)
{
  look->title = g_strdup (_ ("Recordings"));
  look->remark = g_strdup_printf ("%u", node->children->len);
}

static char *
dup_recording_title (const TlNode *node)
{
  if (tl_node_get (node, "own_name") != NULL)
    return g_utf8_make_valid (tl_node_get (node, "own_name"), -1);
  if (tl_params_is (node->params, "recording_kind", "snapshot"))
    return g_strdup_printf (_ ("Snapshot %s"), tl_node_get (node, "number"));
  if (tl_params_is (node->params, "recording_kind", "chunk"))
    return g_strdup_printf (_ ("Chunk %s"), tl_node_get (node, "number"));

  return g_strdup (_ ("Trace"));
}

/* The time of day for one of today, and the date for any other. */
static char *
dup_brief_time (const char *text)
{
  g_autoptr (GDateTime) time = parse_time (text);
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *today = g_date_time_format (now, "%Y%m%d");

  if (time == NULL)
    return g_strdup ("");

  /* Translators: a day and a month, in the format of strftime(). */
  return g_date_time_format (time, g_str_has_prefix (text, today) ? "%R" : _ ("%-d %b"));
}

/* A row has the parts of the recording's name that the rows above it lack. */
static void
describe_recording (const TlNode *node, TlLook *look)
{
  g_autofree char *title = dup_recording_title (node);
  g_autofree char *session = g_utf8_make_valid (tl_node_get (node, "recorded_by") ?: "", -1);
  g_autofree char *time = dup_brief_time (tl_node_get (node, "time") ?: "");
  g_autofree char *size = format_size (node, tl_node_get (node, "disk_size") ?: "0");

  look->title = node->parent->kind == TL_NODE_SESSION ? g_steal_pointer (&title)
                                                      : g_strdup_printf ("%s: %s", session, title);
  look->remark = tl_params_match (node->params, "own_name!=&number!=")
                     ? g_strdup_printf ("#%s · %s · %s", tl_node_get (node, "number"), time, size)
                     : g_strdup_printf ("%s · %s", time, size);
}

static const struct
{
  const char *icon;
  void (*describe) (const TlNode *node, TlLook *look);
} kinds[] = {
  [TL_NODE_HOST] = { "computer-symbolic", describe_host },
  [TL_NODE_PROVIDERS] = { "application-x-addon-symbolic", describe_heading },
  [TL_NODE_PROVIDER] = { "application-x-executable-symbolic", describe_provider },
  [TL_NODE_SOURCE] = { "radio-symbolic" },
  [TL_NODE_FIELD] = { "format-text-plaintext-symbolic", describe_field },
  [TL_NODE_SESSIONS] = { "folder-symbolic", describe_heading },
  [TL_NODE_SESSION] = { "media-playback-stop-symbolic", describe_session },
  [TL_NODE_DOMAIN] = { "application-x-executable-symbolic", describe_domain },
  [TL_NODE_CHANNEL] = { "view-list-symbolic", describe_channel },
  [TL_NODE_RULE] = { "checkbox-checked-symbolic", describe_rule },
  [TL_NODE_TRIGGERS] = { "folder-symbolic", tl_describe_triggers },
  [TL_NODE_TRIGGER] = { "alarm-symbolic", tl_describe_trigger },
  [TL_NODE_ACTION] = { "system-run-symbolic", tl_describe_action },
  [TL_NODE_RECORDINGS] = { "folder-symbolic", describe_recordings },
  [TL_NODE_RECORDING] = { "document-open-symbolic", describe_recording },
};

TlLook
tl_look_of (const TlNode *node)
{
  TlLook look = { kinds[node->kind].icon };

  if (kinds[node->kind].describe != NULL)
    kinds[node->kind].describe (node, &look);
  if (look.title == NULL)
    look.title = g_utf8_make_valid (tl_node_get_name (node), -1);
  if (tl_node_get (node, "note") != NULL && look.color == NULL)
    look.color = PROBLEM_COLOR;

  return look;
}

void
tl_look_clear (TlLook *look)
{
  g_free (look->title);
  g_free (look->remark);
}
