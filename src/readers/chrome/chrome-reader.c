/* Reads Chrome trace-event JSON as the events of core/trace/function-events.h.
 *
 * The file goes through a chain: the framer cuts out each event's text, json.h parses it, item.h
 * interprets it, the items are sorted by time, and the nester pairs them into calls. */
#include "core/base/errors.h"
#include "core/text/time-format.h"
#include "readers/archive/input.h"
#include "readers/chrome/framer.h"
#include "readers/chrome/json.h"
#include "readers/chrome/nester.h"
#include "readers/common/readers.h"

#define PHASE_KEY "\"ph\""

/* Members beside "traceEvents" that hold a recording of their own. The others describe the file. */
static const char *const recording_keys[] = {
  "systemTraceEvents", "samples", "powerTraceAsString", "androidProcessDump", NULL,
};

#define MAX_SIZE_TEXT G_STRINGIFY (TL_CHROME_MAX_EVENT_MIB) " MiB"
#define MAX_NESTING_TEXT G_STRINGIFY (TL_CHROME_MAX_NESTING) " levels"

static const char *const omission_texts[TL_N_OMISSIONS] = {
  [TL_OMISSION_INVALID] = "events that are not JSON objects with a phase (\"ph\") and a time in "
                          "microseconds (\"ts\") were skipped",
  [TL_OMISSION_TOO_LARGE] = "events larger than the limit of " MAX_SIZE_TEXT " were skipped",
  [TL_OMISSION_TOO_DEEP] =
      "events nested deeper than the limit of " MAX_NESTING_TEXT " were skipped",
  [TL_OMISSION_TOO_LATE] = "events whose \"ts\" is beyond the limit of 146 years (it must be in "
                           "microseconds) were skipped",
  [TL_OMISSION_DURATION] = "spans whose \"dur\" is negative, not a number or beyond the limit of "
                           "146 years are shown as marks",
  [TL_OMISSION_COUNTER] = "values of counters that are missing or not numbers were skipped",
  [TL_OMISSION_STRAY_END] = "ends of spans that never began were ignored",
  [TL_OMISSION_MISSING_END] = "spans without an end were ended with the one around them",
};

typedef enum
{
  VERDICT_OPEN,
  VERDICT_TRACE,
  VERDICT_OTHER,
} Verdict;

typedef struct
{
  TlTraceset *traceset;
  const char *path;
  TlChromeJson *json;
  TlChromeItems *items;
} Parser;

static void
judge_first_event (const GString *text, gint64 offset, gpointer data)
{
  Verdict *verdict = data;

  if (*verdict == VERDICT_OPEN)
    *verdict = strstr (text->str, PHASE_KEY) != NULL ? VERDICT_TRACE : VERDICT_OTHER;
}

/* Reads as far as the list of events or the first event, which any amount of text can precede. */
static gboolean
leads_to_events (const char *path)
{
  Verdict verdict = VERDICT_OPEN;
  g_autoptr (TlInput) input = tl_input_open (path, NULL, NULL);
  g_auto (TlChromeFramer) framer = { judge_first_event, NULL, &verdict };
  char block[TL_INPUT_BLOCK_SIZE];
  gssize size;

  tl_chrome_framer_init (&framer);
  while (input != NULL && verdict == VERDICT_OPEN && !framer.has_event_list &&
         (size = tl_input_read (input, block, sizeof block, NULL)) > 0)
    tl_chrome_framer_feed (&framer, block, size);
  return framer.has_event_list || verdict == VERDICT_TRACE;
}

static gboolean
recognizes (const char *path)
{
  g_autoptr (GString) head = tl_input_peek (path);

  if (head == NULL)
    return FALSE;

  const char *text = head->str + strspn (head->str, TL_BYTE_ORDER_MARK " \t\r\n");

  if (*text != '{' && *text != '[')
    return FALSE;

  return strstr (text, "\"traceEvents\"") != NULL || strstr (text, PHASE_KEY) != NULL ||
         (head->len == TL_INPUT_PEEK_SIZE && leads_to_events (path));
}

static void
parse_event (const GString *text, gint64 offset, gpointer data)
{
  Parser *self = data;
  TlChromeOmission reason;
  const TlValue *object = tl_chrome_json_parse (self->json, text, &reason);

  if (object == NULL)
    tl_damage_count_add (&self->items->omissions[reason], offset);

  /* Some producers end the list with {}, to be rid of the last comma. */
  if (object == NULL || (object->length > 0 && !tl_chrome_items_add (self->items, object, offset)))
    tl_chrome_items_note_skipped (self->items, text->str);
}

static void
skip_member (const char *key, gint64 offset, gpointer data)
{
  Parser *self = data;

  if (g_strv_contains (recording_keys, key))
    tl_traceset_warn (self->traceset, self->path, offset,
                      "what \"%s\" holds is left out: only \"traceEvents\" is read", key);
}

static gboolean
parse_file (Parser *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (TlInput) input = tl_input_open (self->path, self->traceset, error);
  g_auto (TlChromeFramer) framer = { parse_event, skip_member, self };
  g_autoptr (GError) damage = NULL;
  char block[TL_INPUT_BLOCK_SIZE];
  gssize size;

  tl_chrome_framer_init (&framer);
  if (input == NULL)
    return FALSE;

  while ((size = tl_input_read (input, block, sizeof block, &damage)) > 0)
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      tl_chrome_framer_feed (&framer, block, size);
    }

  if (damage != NULL)
    tl_traceset_warn (self->traceset, self->path, TL_OFFSET_NONE, "%s", damage->message);
  else if (framer.event_offset != TL_CHROME_NO_EVENT)
    tl_traceset_warn (self->traceset, self->path, framer.event_offset,
                      "the file is cut short within this event, or the event lacks a closing "
                      "bracket; the rest is left out");
  else if (tl_chrome_framer_is_in_event_list (&framer))
    tl_traceset_warn (self->traceset, self->path, TL_OFFSET_NONE,
                      "the file is cut short within \"traceEvents\", so events may be missing");

  tl_chrome_items_finish (self->items, damage != NULL ||
                                           framer.event_offset != TL_CHROME_NO_EVENT ||
                                           tl_chrome_framer_is_in_event_list (&framer));
  return TRUE;
}

/* For a file of which no event was kept. Returns: TRUE if it simply has none. */
static gboolean
check_nothing_was_skipped (const TlDamageCount *omissions, const char *path, GError **error)
{
  /* A limit says more than a malformed event does, so the limits come first. */
  for (guint kind = TL_N_OMISSIONS; kind-- > 0;)
    if (omissions[kind].count > 0)
      return tl_fail (error, kind == TL_OMISSION_INVALID ? TL_ERROR_DAMAGED : TL_ERROR_LIMIT,
                      "Cannot read %s: %s, and no others are left. The first is at byte "
                      "%" G_GINT64_FORMAT,
                      path, omission_texts[kind], omissions[kind].offset);
  return TRUE;
}

static gboolean
read_file (TlTraceset *traceset, const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (TlChromeJson) json = tl_chrome_json_new ();
  g_autoptr (TlChromeItems) items = tl_chrome_items_new ();
  Parser parser = { traceset, path, json, items };

  if (!parse_file (&parser, cancellable, error) ||
      (items->n_items == 0 && !check_nothing_was_skipped (items->omissions, path, error)))
    return FALSE;

  gboolean is_dated = tl_time_has_date (items->first_time) && items->first_time != TL_TIME_MAX;
  TlTrace *trace =
      tl_trace_new (traceset, path, "Chrome JSON", is_dated ? TL_CLOCK_EPOCH : TL_CLOCK_RELATIVE);
  g_autofree char *unread = g_strjoinv (", ", (char **) items->unread_keys->pdata);

  if (*unread != '\0')
    tl_trace_set_env (trace, "unread_event_members", unread);
  if (!tl_chrome_nest (items, trace, cancellable, error))
    return FALSE;

  for (guint kind = 0; kind < TL_N_OMISSIONS; kind++)
    tl_damage_count_warn (&items->omissions[kind], trace, omission_texts[kind], "");
  return TRUE;
}

const TlReader tl_chrome_reader = { "chrome", recognizes, read_file };
