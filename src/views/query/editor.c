#include "views/query/editor.h"

#include "views/query/completion.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

struct _TlSqlEditor
{
  GtkSourceView parent_instance;
  TlSqlCompletion *completion;
  GtkTextTag *mistake;
};

G_DEFINE_FINAL_TYPE (TlSqlEditor, tl_sql_editor, GTK_SOURCE_TYPE_VIEW)

static guint run_signal;

static GtkTextBuffer *
get_buffer (TlSqlEditor *self)
{
  return gtk_text_view_get_buffer (GTK_TEXT_VIEW (self));
}

void
tl_sql_editor_set_tables (TlSqlEditor *self, GPtrArray *tables)
{
  tl_sql_completion_set_tables (self->completion, tables);
}

char *
tl_sql_editor_dup_text (TlSqlEditor *self)
{
  char *text;

  g_object_get (get_buffer (self), "text", &text, NULL);
  return text;
}

void
tl_sql_editor_insert (TlSqlEditor *self, const char *text)
{
  GtkSourceCompletion *completion = gtk_source_view_get_completion (GTK_SOURCE_VIEW (self));
  GtkTextBuffer *buffer = get_buffer (self);

  gtk_source_completion_block_interactive (completion);
  gtk_text_buffer_begin_user_action (buffer);
  gtk_text_buffer_delete_selection (buffer, FALSE, TRUE);
  gtk_text_buffer_insert_at_cursor (buffer, text, -1);
  gtk_text_buffer_end_user_action (buffer);
  gtk_source_completion_unblock_interactive (completion);
}

void
tl_sql_editor_set_text (TlSqlEditor *self, const char *text)
{
  GtkTextIter start, end;

  gtk_text_buffer_get_bounds (get_buffer (self), &start, &end);
  gtk_text_buffer_select_range (get_buffer (self), &start, &end);
  tl_sql_editor_insert (self, text);
}

void
tl_sql_editor_mark_mistake (TlSqlEditor *self, const char *text, TlSqlSpan span)
{
  g_autofree char *current = tl_sql_editor_dup_text (self);
  GtkTextBuffer *buffer = get_buffer (self);
  GtkTextIter start, end;

  if (!g_str_equal (current, text))
    return;

  gtk_text_buffer_get_iter_at_offset (buffer, &start,
                                      (int) g_utf8_strlen (text, (gssize) span.start));
  gtk_text_buffer_get_iter_at_offset (
      buffer, &end, (int) g_utf8_strlen (text, (gssize) (span.start + span.length)));
  gtk_text_buffer_apply_tag (buffer, self->mistake, &start, &end);
  gtk_text_buffer_place_cursor (buffer, &start);
  gtk_text_view_scroll_mark_onscreen (GTK_TEXT_VIEW (self), gtk_text_buffer_get_insert (buffer));
}

static void
clear_mistake (TlSqlEditor *self)
{
  GtkTextIter start, end;

  gtk_text_buffer_get_bounds (get_buffer (self), &start, &end);
  gtk_text_buffer_remove_tag (get_buffer (self), self->mistake, &start, &end);
}

/* It goes by the parent, since the scheme sets the editor's own colours. */
static void
follow_theme (TlSqlEditor *self)
{
  GtkWidget *parent = gtk_widget_get_parent (GTK_WIDGET (self));

  if (parent != NULL)
    gtk_source_buffer_set_style_scheme (GTK_SOURCE_BUFFER (get_buffer (self)),
                                        gtk_source_style_scheme_manager_get_scheme (
                                            gtk_source_style_scheme_manager_get_default (),
                                            tl_widget_is_dark (parent) ? "oblivion" : "classic"));
}

static gboolean
on_key_pressed (TlSqlEditor *self, const GdkEventKey *event)
{
  if ((event->state & gtk_accelerator_get_default_mod_mask ()) != GDK_CONTROL_MASK ||
      (event->keyval != GDK_KEY_Return && event->keyval != GDK_KEY_KP_Enter))
    return GDK_EVENT_PROPAGATE;

  gtk_source_completion_hide (gtk_source_view_get_completion (GTK_SOURCE_VIEW (self)));
  g_signal_emit (self, run_signal, 0);
  return GDK_EVENT_STOP;
}

static void
tl_sql_editor_constructed (GObject *object)
{
  TlSqlEditor *self = TL_SQL_EDITOR (object);

  G_OBJECT_CLASS (tl_sql_editor_parent_class)->constructed (object);

  GtkSourceCompletion *completion = gtk_source_view_get_completion (GTK_SOURCE_VIEW (self));

  gtk_source_buffer_set_language (
      GTK_SOURCE_BUFFER (get_buffer (self)),
      gtk_source_language_manager_get_language (gtk_source_language_manager_get_default (), "sql"));
  self->mistake = gtk_text_buffer_create_tag (get_buffer (self), NULL, "underline",
                                              PANGO_UNDERLINE_ERROR, NULL);
  tl_widget_set_accessible_name (GTK_WIDGET (self), _ ("SQL statement"));
  tl_connect_swapped (get_buffer (self), "changed", clear_mistake, self);
  g_object_set (completion, "show-headers", FALSE, "show-icons", FALSE, "accelerators", 0,
                "proposal-page-size", 8, NULL);
  gtk_source_completion_add_provider (completion, GTK_SOURCE_COMPLETION_PROVIDER (self->completion),
                                      NULL);
}

static void
tl_sql_editor_finalize (GObject *object)
{
  g_object_unref (TL_SQL_EDITOR (object)->completion);
  G_OBJECT_CLASS (tl_sql_editor_parent_class)->finalize (object);
}

static void
tl_sql_editor_class_init (TlSqlEditorClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = tl_sql_editor_constructed;
  G_OBJECT_CLASS (klass)->finalize = tl_sql_editor_finalize;
  run_signal = g_signal_new ("run", TL_TYPE_SQL_EDITOR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                             G_TYPE_NONE, 0);
}

static void
tl_sql_editor_init (TlSqlEditor *self)
{
  self->completion = g_object_new (TL_TYPE_SQL_COMPLETION, NULL);
  /* Before the completion's handler, which would take Enter. */
  g_signal_connect (self, "key-press-event", G_CALLBACK (on_key_pressed), NULL);
  g_signal_connect (self, "map", G_CALLBACK (follow_theme), NULL);
  g_signal_connect (self, "style-updated", G_CALLBACK (follow_theme), NULL);
}
