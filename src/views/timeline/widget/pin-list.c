#include "views/timeline/widget/pin-list.h"

#include "views/base/view.h"

#define STACKED_KEY "window.stacked"
#define CURRENT_VIEW_KEY "window.view"

static const char *const none[] = { NULL };

GArray *
tl_pin_list_new (void)
{
  GArray *pins = g_array_new (FALSE, FALSE, sizeof (TlPin));

  g_array_set_clear_func (pins, (GDestroyNotify) tl_row_ref_clear);
  return pins;
}

GArray *
tl_pin_list_read (TlDocument *document)
{
  GArray *pins = tl_pin_list_new ();

  for (const char *const *line = tl_row_lines_open (tl_document_get_state (document, TL_PINS_KEY));
       *line != NULL; line++)
    {
      TlPin pin;
      g_auto (GStrv) values = tl_row_ref_parse (&pin.ref, *line, 1);

      if (values == NULL)
        continue;
      pin.view = g_intern_string (values[0]);
      g_array_append_val (pins, pin);
    }
  return pins;
}

void
tl_pin_list_write (GArray *pins, TlDocument *document)
{
  g_autoptr (GPtrArray) lines = tl_row_lines_new ();

  for (guint i = 0; i < pins->len; i++)
    tl_row_lines_add (lines, &g_array_index (pins, TlPin, i).ref,
                      g_array_index (pins, TlPin, i).view);
  tl_document_set_state (document, TL_PINS_KEY,
                         pins->len > 0 ? (const char *const *) lines->pdata : none);
}

static void
append_pin (GArray *pins, const char *view, guint64 key)
{
  TlPin pin = { { key, 0, g_strdup ("") }, g_intern_string (view) };

  g_array_append_val (pins, pin);
}

/* The stacked timelines were in sight together with the current one. */
static gboolean
was_in_stack (TlDocument *document, const char *view)
{
  const char *const *stacked = tl_document_get_state (document, STACKED_KEY);

  return !g_str_equal (view, TL_PINS_HOST) && stacked[0] != NULL &&
         (g_strv_contains (stacked, view) ||
          g_strv_contains (tl_document_get_state (document, CURRENT_VIEW_KEY), view));
}

void
tl_pin_list_upgrade (TlDocument *document)
{
  g_autoptr (GArray) pins = tl_pin_list_read (document);
  guint n_before = pins->len;

  for (const TlViewInfo *const *info = tl_view_list (); *info != NULL; info++)
    {
      g_autofree char *key = g_strconcat ((*info)->id, ".pins", NULL);

      for (const char *const *pin = tl_document_get_state (document, key); *pin != NULL; pin++)
        if (g_ascii_strtoull (*pin, NULL, 16) != TL_ROW_KEY_NONE)
          append_pin (pins, (*info)->id, g_ascii_strtoull (*pin, NULL, 16));
      tl_document_set_state (document, key, none);
      if ((*info)->kind == TL_VIEW_TIMELINE && was_in_stack (document, (*info)->id))
        append_pin (pins, (*info)->id, TL_ROW_KEY_NONE);
    }
  tl_document_set_state (document, STACKED_KEY, none);
  if (pins->len > n_before)
    tl_pin_list_write (pins, document);
}
