#include "views/table/table-query.h"

#define CONTROLS_KEY "tl-table-controls"
#define ENTRY_CHARS 12
/* A variant can have a row for each of millions of cases. */
#define MAX_VARIANT_ROWS 100000

typedef struct
{
  TlTableLayout layout;
  TlTableCursor *cursor;
  TlRange range;
} Request;

gpointer
tl_table_request_run (TlModel *model, gpointer request, GCancellable *cancellable, GError **error)
{
  const Request *self = request;

  if (!tl_table_cursor_open (self->cursor, model, self->range, cancellable, error))
    return NULL;
  return tl_table_layout_read (&self->layout, self->cursor, error);
}

void
tl_table_request_free (gpointer request)
{
  tl_table_cursor_free (((Request *) request)->cursor);
  g_free (request);
}

void
tl_table_query_start (TlQuery *query, const TlTableLayout *layout, TlTableCursor *cursor,
                      TlRange range)
{
  Request request = { *layout, cursor, range };

  if (cursor->def != layout->def)
    request.layout = (TlTableLayout){ cursor->def, layout->name, .max_rows = MAX_VARIANT_ROWS };
  tl_query_start (query, g_memdup2 (&request, sizeof request));
}

/* Each control has the name of its parameter. */
static GtkWidget *
add_control (TlView *view, const TlTableParameter *parameter, GCallback changed)
{
  const char *title = parameter->title ? _ (parameter->title) : parameter->name;
  GtkWidget *control;
  const char *signal;

  if (parameter->type == TL_PARAMETER_CHOICE)
    {
      control = gtk_combo_box_text_new ();
      for (const char *const *choice = parameter->choices; *choice != NULL; choice++)
        gtk_combo_box_text_append (GTK_COMBO_BOX_TEXT (control), *choice, *choice);
      gtk_combo_box_set_active (GTK_COMBO_BOX (control), 0);
      signal = "changed";
    }
  else if (parameter->type == TL_PARAMETER_FLAG)
    {
      control = gtk_check_button_new_with_label (title);
      signal = "toggled";
    }
  else
    {
      control = g_object_new (GTK_TYPE_ENTRY, "placeholder-text", title, "width-chars", ENTRY_CHARS,
                              NULL);
      signal = "activate";
    }

  gtk_widget_set_name (control, parameter->name);
  g_signal_connect_swapped (control, signal, changed, view);
  tl_view_add_tool (view, control, _ (parameter->doc), GTK_PACK_START);
  return control;
}

void
tl_table_controls_add (TlView *view, const TlTableDef *def, GCallback changed)
{
  GList *controls = NULL;

  for (const TlTableParameter *each = def->parameters; each != NULL && each->name != NULL; each++)
    if (each->doc != NULL)
      controls = g_list_append (controls, add_control (view, each, changed));
  g_object_set_data_full (G_OBJECT (view), CONTROLS_KEY, controls, (GDestroyNotify) g_list_free);
}

/* Returns: the argument that @control stands for, or NULL for the default. */
static const char *
read_control (GtkWidget *control)
{
  if (GTK_IS_COMBO_BOX (control))
    return gtk_combo_box_get_active (GTK_COMBO_BOX (control)) > 0
               ? gtk_combo_box_get_active_id (GTK_COMBO_BOX (control))
               : NULL;
  if (GTK_IS_TOGGLE_BUTTON (control))
    return gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (control)) ? "1" : NULL;
  return gtk_entry_get_text_length (GTK_ENTRY (control)) ? gtk_entry_get_text (GTK_ENTRY (control))
                                                         : NULL;
}

void
tl_table_controls_apply (TlView *view, TlQuery *query, const TlTableLayout *layout, TlRange range)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autoptr (GError) error = NULL;

  for (GList *each = g_object_get_data (G_OBJECT (view), CONTROLS_KEY); each; each = each->next)
    if (read_control (each->data) != NULL)
      g_strv_builder_add_many (builder, gtk_widget_get_name (each->data), read_control (each->data),
                               NULL);

  g_auto (GStrv) arguments = g_strv_builder_end (builder);
  TlTableCursor *cursor =
      tl_table_cursor_new (layout->def, (const char *const *) arguments, &error);

  if (cursor != NULL)
    tl_table_query_start (query, layout, cursor, range);
  else
    tl_document_report_error (tl_view_get_document (view), error);
}
