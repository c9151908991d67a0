#include "views/calls/scope.h"

#include "views/calls/bar.h"
#include "views/calls/base-chooser.h"
#include "views/calls/filter-options.h"
#include "views/calls/symbols-bar.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define BAR_KEY "tl-call-scope-bar"
#define SEPARATOR "  ·  "
#define SETTINGS_KEY "tl-call-scope"
#define CHANGED_SIGNAL "state-changed::" TL_FILTER_OPTIONS_KEY

/* A document owns them. The filter is in its state instead, and so outlasts the run. */
typedef struct
{
  gboolean follows_selection;
  TlModel *base; /* It stays, even if its document is closed. */
  TlRange base_range;
  char *base_title;
} Settings;

static void
free_settings (gpointer data)
{
  Settings *self = data;

  g_clear_object (&self->base);
  g_free (self->base_title);
  g_free (self);
}

static Settings *
get_settings (TlView *view)
{
  GObject *document = G_OBJECT (tl_view_get_document (view));

  if (g_object_get_data (document, SETTINGS_KEY) == NULL)
    g_object_set_data_full (document, SETTINGS_KEY, g_new0 (Settings, 1), free_settings);
  return g_object_get_data (document, SETTINGS_KEY);
}

/* The views of calls treat a new range or base as they do a new filter. */
static void
announce (TlView *view)
{
  g_signal_emit_by_name (tl_view_get_document (view), CHANGED_SIGNAL);
}

gboolean
tl_call_scope_follows_selection (TlView *view)
{
  return get_settings (view)->follows_selection;
}

TlCallScope *
tl_call_scope_new_for_view (TlView *view)
{
  Settings *settings = get_settings (view);
  TlDocument *document = tl_view_get_document (view);
  TlModel *model = tl_view_get_model (view);
  TlCallScope *self = tl_call_scope_new (
      model, settings->follows_selection ? tl_view_get_scope (view) : TL_RANGE_ALL,
      tl_filter_options_parse (document, model));

  if (settings->base != NULL)
    self->base = tl_call_scope_new (settings->base, settings->base_range,
                                    tl_filter_options_parse (document, settings->base));
  return self;
}

static char *
describe_scope (TlView *view)
{
  Settings *settings = get_settings (view);
  g_autoptr (GPtrArray) parts = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autofree char *filter = tl_filter_options_describe (tl_view_get_document (view));
  char *shared_tid = tl_filter_options_explain_shared_tid (tl_view_get_document (view));
  TlRange range;

  if (settings->follows_selection && tl_axis_get_selected_range (tl_view_get_axis (view), &range))
    {
      g_autofree char *length = tl_duration_format (tl_range_length (range));

      g_ptr_array_add (parts, g_strdup_printf (_ ("Only the selected %s"), length));
    }
  else if (settings->follows_selection)
    g_ptr_array_add (parts, g_strdup (_ ("The whole trace, until you select a range")));
  if (*filter != '\0')
    g_ptr_array_add (parts, g_strdup_printf (_ ("Filtered by %s"), filter));
  if (shared_tid != NULL)
    g_ptr_array_add (parts, shared_tid);
  if (settings->base != NULL &&
      g_action_group_has_action (gtk_widget_get_action_group (GTK_WIDGET (view), "view"),
                                 "compare"))
    g_ptr_array_add (parts, g_strdup_printf (_ ("Compared with %s"), settings->base_title));
  return g_strjoinv (SEPARATOR, (char **) parts->pdata);
}

static void
on_changed (TlView *view)
{
  g_autofree char *text = describe_scope (view);

  tl_call_bar_set_text (g_object_get_data (G_OBJECT (view), BAR_KEY), text);
  tl_view_set_toggle (view, "selection", get_settings (view)->follows_selection);
  tl_view_queue_refresh (view, TL_CHANGE_MODEL);
}

static void
on_selection_changed (TlView *view)
{
  if (tl_call_scope_follows_selection (view))
    on_changed (view);
}

void
tl_call_scope_attach (TlView *view)
{
  tl_connect_swapped (tl_view_get_document (view), CHANGED_SIGNAL, on_changed, view);
  tl_connect_swapped (tl_view_get_document (view), "loaded", on_changed, view);
  tl_connect_swapped (tl_view_get_axis (view), "selection-changed", on_selection_changed, view);
  g_object_set_data (
      G_OBJECT (view), BAR_KEY,
      tl_call_bar_new (view, "dialog-information-symbolic", _ ("Reset"), "view.reset-scope"));
  on_changed (view);
}

/* Commands */

static void
follow_selection (TlView *view, gboolean is_on)
{
  Settings *settings = get_settings (view);

  if (settings->follows_selection == is_on)
    return;
  settings->follows_selection = is_on;
  announce (view);
}

/* A trace compared with a part of itself can only mean another part. */
static void
set_base (TlView *view, TlModel *base, TlRange range, const char *title)
{
  Settings *settings = get_settings (view);

  g_set_object (&settings->base, base);
  g_free (settings->base_title);
  settings->base_title = g_strdup (title);
  settings->base_range = range;
  settings->follows_selection |= base == tl_view_get_model (view);
  announce (view);
}

static void
compare (TlView *view)
{
  tl_choose_base (view, set_base);
}

static void
reset (TlView *view)
{
  get_settings (view)->follows_selection = FALSE;
  tl_filter_options_reset (tl_view_get_document (view));
  set_base (view, NULL, TL_RANGE_ALL, NULL);
}

/* clang-format off */
#define SCOPE_COMMANDS                                                                             \
  { "selection", NULL, N_ ("Selection Only"), N_ ("Count Only the Selected Range"), "r", NULL,          \
    follow_selection, TL_COMMAND_STARTS_GROUP },                                                   \
  { "filter-calls", NULL, N_ ("Filter…"), N_ ("Filter Calls by Function, Depth or Duration"), "u", \
    tl_filter_options_edit }
#define RESET_COMMAND                                                                              \
  { "reset-scope", NULL, N_ ("Reset Range, Filter and Comparison"), NULL, NULL, reset, NULL,       \
    TL_COMMAND_IN_MENU }
/* clang-format on */

const TlCommand tl_call_scope_commands[] = {
  SCOPE_COMMANDS,
  { "compare", NULL, N_ ("Compare…"), N_ ("Compare with Another Trace or Selection"), "c",
    compare },
  RESET_COMMAND,
  TL_SYMBOLS_COMMAND,
  { NULL },
};

const TlCommand tl_call_scope_commands_without_base[] = {
  SCOPE_COMMANDS,
  RESET_COMMAND,
  TL_SYMBOLS_COMMAND,
  { NULL },
};
