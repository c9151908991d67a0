#include "views/calls/filter-options.h"

#include "core/text/text.h"
#include "core/trace/function-events.h"
#include "state/analyses/calls/shared-tids.h"
#include "state/tables/calls/call-arguments.h"
#include "views/base/dialog.h"
#include "widgets/layout.h"

#include <glib/gi18n.h>

#define EDITOR_KEY "tl-filter-editor"
#define ANY_TIME "-t 0"

/* @flag is as on a command line, such as "-F" or "--tid". */
static gboolean
apply (TlCallFilter *filter, TlModel *model, const char *flag, const char *value, GError **error)
{
  const char *name = flag + strspn (flag, "-");

  for (const TlTableParameter *each = tl_call_parameters; each->name != NULL; each++)
    if (each->letter != '\0' && each->letter == flag[1])
      name = each->name;
  return tl_call_filter_set (filter, model, name, value, error);
}

/* Returns: (nullable): empty for an option that is set and takes none. */
static const char *
find_value (TlDocument *document, const char *flag)
{
  gsize length = strlen (flag);

  for (const char *const *item = tl_document_get_state (document, TL_FILTER_OPTIONS_KEY);
       *item != NULL; item++)
    if (g_str_has_prefix (*item, flag))
      return *item + length + ((*item)[length] == ' ');
  return NULL;
}

TlCallFilter *
tl_filter_options_parse (TlDocument *document, TlModel *model)
{
  TlCallFilter *filter = tl_call_filter_new ();

  for (const char *const *item = tl_document_get_state (document, TL_FILTER_OPTIONS_KEY);
       *item != NULL; item++)
    {
      g_auto (GStrv) words = g_strsplit (*item, " ", 2);

      if (**item == '-')
        apply (filter, model, words[0], words[1] ? words[1] : "", NULL);
    }
  return filter;
}

/* The -t that applies if the user gives none. Returns: (nullable) */
static const char *
get_recorded_time (TlDocument *document)
{
  TlTraceset *traceset = tl_model_get_traceset (tl_document_get_model (document));
  const char *time = NULL;

  for (guint i = 0; time == NULL && i < tl_traceset_get_n_traces (traceset); i++)
    time = tl_trace_get_env (tl_traceset_get_trace (traceset, i), TL_ENV_TIME_FILTER);
  return time;
}

char *
tl_filter_options_describe (TlDocument *document)
{
  g_autofree char *given =
      g_strjoinv (" ", (char **) tl_document_get_state (document, TL_FILTER_OPTIONS_KEY));
  const char *recorded = get_recorded_time (document);

  if (g_str_equal (given, ANY_TIME))
    return g_strdup ("");
  if (recorded == NULL || find_value (document, "-t") != NULL)
    return g_steal_pointer (&given);

  g_autofree char *time = tl_text_to_printable (recorded, -1);

  return g_strchug (g_strdup_printf (_ ("%s -t %s (as recorded)"), given, time));
}

char *
tl_filter_options_explain_shared_tid (TlDocument *document)
{
  TlModel *model = tl_document_get_model (document);
  g_autoptr (TlCallFilter) filter = tl_filter_options_parse (document, model);

  for (guint i = 0; i < filter->tids->len; i++)
    {
      gint64 tid = g_array_index (filter->tids, gint64, i);
      gboolean spans_hosts;
      guint n_threads = tl_call_filter_count_holders (filter, model, tid, &spans_hosts);
      g_autofree char *number = g_strdup_printf ("%" G_GINT64_FORMAT, tid);

      if (n_threads > 1)
        return g_strdup_printf (spans_hosts ? _ ("%u threads have the TID %s: choose a host")
                                            : _ ("%u threads have the TID %s, and all count"),
                                n_threads, number);
    }

  return NULL;
}

void
tl_filter_options_reset (TlDocument *document)
{
  tl_document_set_state (document, TL_FILTER_OPTIONS_KEY,
                         (const char *[]){ get_recorded_time (document) ? ANY_TIME : NULL, NULL });
}

/* Puts @item, unless it is NULL, in the place of the option @flag. */
static void
replace_item (TlDocument *document, const char *flag, const char *item)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  for (const char *const *old = tl_document_get_state (document, TL_FILTER_OPTIONS_KEY);
       *old != NULL; old++)
    if (!g_str_has_prefix (*old, flag))
      g_strv_builder_add (builder, *old);
  if (item != NULL)
    g_strv_builder_add (builder, item);

  g_auto (GStrv) items = g_strv_builder_end (builder);

  tl_document_set_state (document, TL_FILTER_OPTIONS_KEY, (const char *const *) items);
}

void
tl_filter_options_add (TlDocument *document, const char *flag, const char *value)
{
  const char *before = find_value (document, flag);
  g_auto (GStrv) values = g_strsplit (before ? before : "", ";", -1);
  g_autofree char *item =
      g_strconcat (flag, " ", before ? before : "", before ? ";" : "", value, NULL);

  if (!g_strv_contains ((const char *const *) values, value))
    replace_item (document, flag, item);
}

void
tl_filter_options_switch (TlDocument *document, const char *flag, gboolean is_on)
{
  if (is_on != (find_value (document, flag) != NULL))
    replace_item (document, flag, is_on ? flag : NULL);
}

/* The dialog */

typedef struct
{
  TlDocument *document;
  GtkGrid *fields;
  GtkWidget *problem;
} Editor;

/* Returns: the entry or check button on a line of the grid, whose name is its flag; or NULL after
 * the last line. */
static GtkWidget *
get_field (Editor *self, int line)
{
  return gtk_grid_get_child_at (self->fields, 1, line);
}

/* Appends the field's option to @items if it is set. */
static gboolean
read_field (Editor *self, GtkWidget *field, GStrvBuilder *items, GError **error)
{
  const char *flag = gtk_widget_get_name (field);

  if (GTK_IS_TOGGLE_BUTTON (field))
    {
      if (gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (field)))
        g_strv_builder_add (items, flag);
      return TRUE;
    }

  g_autoptr (TlCallFilter) trial = tl_call_filter_new ();
  g_autofree char *value = g_strstrip (g_strdup (gtk_entry_get_text (GTK_ENTRY (field))));
  g_autofree char *item = g_strjoin (" ", flag, value, NULL);

  if (*value == '\0')
    return TRUE;
  g_strv_builder_add (items, item);
  return apply (trial, tl_document_get_model (self->document), flag, value, error);
}

static gboolean
save (Editor *self)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autoptr (GError) error = NULL;
  GtkWidget *field;

  for (int line = 0; (field = get_field (self, line)) != NULL; line++)
    if (!read_field (self, field, builder, &error))
      {
        if (*error->message != '-')
          g_prefix_error (&error, "%s: ", gtk_widget_get_name (field));
        g_object_set (self->problem, "label", error->message, "visible", TRUE, NULL);
        gtk_widget_grab_focus (field);
        return FALSE;
      }

  g_auto (GStrv) items = g_strv_builder_end (builder);

  tl_document_set_state (self->document, TL_FILTER_OPTIONS_KEY, (const char *const *) items);
  return TRUE;
}

static void
on_response (GtkWidget *dialog, int response, Editor *self)
{
  if (response != GTK_RESPONSE_ACCEPT || save (self))
    gtk_widget_destroy (dialog);
}

void
tl_filter_options_edit (TlView *view)
{
  GtkWidget *dialog = tl_view_dialog_new (view, _ ("Filter Calls"), _ ("_Apply"), -1, -1);
  Editor *self = g_new0 (Editor, 1);
  GtkWidget *field;

  self->document = tl_view_get_document (view);
  g_object_set_data_full (G_OBJECT (dialog), EDITOR_KEY, self, g_free);
  gtk_container_add (GTK_CONTAINER (gtk_dialog_get_content_area (GTK_DIALOG (dialog))),
                     tl_layout_load (TL_LAYOUT ("call-filter"), "fields", &self->fields, "problem",
                                     &self->problem, NULL));
  for (int line = 0; (field = get_field (self, line)) != NULL; line++)
    {
      const char *value = find_value (self->document, gtk_widget_get_name (field));

      if (GTK_IS_ENTRY (field))
        gtk_entry_set_text (GTK_ENTRY (field), value ? value : "");
      else
        gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (field), value != NULL);
    }
  g_signal_connect (dialog, "response", G_CALLBACK (on_response), self);
  gtk_widget_show (dialog);
}
