#include "readers/chrome/chrome-reader.h"

#include "core/errors.h"
#include "core/time-format.h"
#include "readers/archive/input.h"
#include "readers/chrome/framer.h"
#include "readers/chrome/json.h"
#include "readers/chrome/nester.h"
#include "readers/common/each-file.h"

typedef struct
{
  TlChromeJson *json;
  TlChromeItems *items;
  guint64 n_skipped;
  gint64 first_skipped;
} Parser;

static gboolean
recognizes (const char *path)
{
  g_autoptr (GString) head = tl_input_peek (path);

  if (head == NULL)
    return FALSE;

  const char *text = head->str + strspn (head->str, TL_BYTE_ORDER_MARK " \t\r\n");

  if (*text != '{' && *text != '[')
    return FALSE;

  /* The events can follow more metadata than a peek shows. */
  return strstr (text, "\"traceEvents\"") != NULL || strstr (text, "\"ph\"") != NULL ||
         (head->len == TL_INPUT_PEEK_SIZE && strstr (text, "\"metadata\"") != NULL);
}

static void
parse_event (const GString *text, gint64 offset, gpointer data)
{
  Parser *self = data;
  const TlValue *object = text ? tl_chrome_json_parse (self->json, text) : NULL;

  /* Some producers end the list with {}, to be rid of the last comma. */
  if (object != NULL && (object->length == 0 || tl_chrome_items_add (self->items, object, offset)))
    return;

  if (self->n_skipped++ == 0)
    self->first_skipped = offset;
}

static gboolean
parse_file (Parser *self, TlTraceset *traceset, const char *path, GCancellable *cancellable,
            GError **error)
{
  g_autoptr (TlInput) input = tl_input_open (path, traceset, error);
  g_autoptr (TlChromeFramer) framer = tl_chrome_framer_new (parse_event, self);
  g_autoptr (GError) damage = NULL;
  char block[TL_INPUT_BLOCK_SIZE];
  gssize size;

  if (input == NULL)
    return FALSE;

  while ((size = tl_input_read (input, block, sizeof block, &damage)) > 0)
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      tl_chrome_framer_feed (framer, block, size);
    }

  if (damage != NULL)
    tl_traceset_warn (traceset, path, TL_OFFSET_NONE, "%s", damage->message);
  else if (tl_chrome_framer_get_open_event (framer) >= 0)
    tl_traceset_warn (traceset, path, tl_chrome_framer_get_open_event (framer),
                      "the file is cut short within this event");
  return TRUE;
}

static gboolean
read_file (TlTraceset *traceset, const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (TlChromeJson) json = tl_chrome_json_new ();
  g_autoptr (TlChromeItems) items = tl_chrome_items_new ();
  Parser parser = { json, items };

  if (!parse_file (&parser, traceset, path, cancellable, error))
    return FALSE;

  if (parser.n_skipped > 0 && items->n_items == 0)
    {
      g_set_error (
          error, TL_ERROR, TL_ERROR_DAMAGED,
          "Cannot read %s: none of its events is a JSON object with a phase (\"ph\") and a "
          "time in microseconds (\"ts\"). The first is at byte %" G_GINT64_FORMAT,
          path, parser.first_skipped);
      return FALSE;
    }
  if (parser.n_skipped > 0)
    tl_traceset_warn (traceset, path, parser.first_skipped,
                      "events that are not valid JSON, or have no valid \"ph\", \"ts\" or \"dur\", "
                      "were skipped, from here on: %" G_GUINT64_FORMAT,
                      parser.n_skipped);

  gboolean is_dated = tl_time_has_date (items->first_time) && items->first_time != TL_TIME_MAX;
  TlTrace *trace =
      tl_trace_new (traceset, path, "Chrome JSON", is_dated ? TL_CLOCK_EPOCH : TL_CLOCK_RELATIVE);

  return tl_chrome_nest (items, trace, cancellable, error);
}

static gboolean
open_traces (TlTraceset *traceset, const char *const *paths, GCancellable *cancellable,
             GError **error)
{
  return tl_read_each_file (read_file, traceset, paths, cancellable, error);
}

const TlReader tl_chrome_reader = { "chrome", recognizes, open_traces };
