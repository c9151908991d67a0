#include "control/panel/forms/editor.h"

#include "control/panel/forms/check-list.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define RADIO_SPACING 8
#define ENTRY_CHARS 38
#define PLACEHOLDER_OPACITY 0.5

struct _TlEditor
{
  GtkBox parent_instance;
  const TlFormInput *input;
  GtkWidget *control;
  GtkWidget *browse; /* Nullable. */
  GtkFileChooserNative *chooser;
  GArray *choices;
};

G_DEFINE_FINAL_TYPE (TlEditor, tl_editor, GTK_TYPE_BOX)

static guint changed_signal;

static void
tl_editor_finalize (GObject *object)
{
  TlEditor *self = TL_EDITOR (object);

  if (self->chooser != NULL)
    gtk_native_dialog_destroy (GTK_NATIVE_DIALOG (self->chooser));
  g_clear_object (&self->chooser);
  g_array_unref (self->choices);
  G_OBJECT_CLASS (tl_editor_parent_class)->finalize (object);
}

static void
tl_editor_grab_focus (GtkWidget *widget)
{
  GtkWidget *control = TL_EDITOR (widget)->control;

  if (GTK_IS_BOX (control))
    gtk_widget_child_focus (control, GTK_DIR_TAB_FORWARD);
  else
    gtk_widget_grab_focus (control);
}

static gboolean
tl_editor_mnemonic_activate (GtkWidget *widget, gboolean is_cycling)
{
  gtk_widget_grab_focus (widget);
  return TRUE;
}

static void
tl_editor_class_init (TlEditorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_editor_finalize;
  GTK_WIDGET_CLASS (klass)->grab_focus = tl_editor_grab_focus;
  GTK_WIDGET_CLASS (klass)->mnemonic_activate = tl_editor_mnemonic_activate;
  changed_signal = g_signal_new ("changed", TL_TYPE_EDITOR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
}

static void
tl_editor_init (TlEditor *self)
{
  self->choices = g_array_new (FALSE, FALSE, sizeof (TlChoice));
}

static void
emit_changed (TlEditor *self)
{
  g_signal_emit (self, changed_signal, 0);
}

static void
on_file_chosen (TlEditor *self, int response)
{
  g_autofree char *path = gtk_file_chooser_get_filename (GTK_FILE_CHOOSER (self->chooser));

  if (response != GTK_RESPONSE_ACCEPT || path == NULL)
    return;

  g_autofree char *quoted = g_shell_quote (path);

  tl_editor_set_answer (self, self->input->type == TL_FORM_COMMAND ? quoted : path);
}

static void
browse (TlEditor *self)
{
  if (self->chooser == NULL)
    {
      self->chooser = gtk_file_chooser_native_new (
          NULL, GTK_WINDOW (gtk_widget_get_toplevel (GTK_WIDGET (self))),
          self->input->type == TL_FORM_FOLDER ? GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER
                                              : GTK_FILE_CHOOSER_ACTION_OPEN,
          _ ("_Choose"), NULL);
      gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (self->chooser), TRUE);
      g_signal_connect_swapped (self->chooser, "response", G_CALLBACK (on_file_chosen), self);
    }

  gtk_native_dialog_show (GTK_NATIVE_DIALOG (self->chooser));
}

static void
add_browse_button (TlEditor *self)
{
  self->browse = gtk_button_new_from_icon_name ("folder-open-symbolic", GTK_ICON_SIZE_BUTTON);
  gtk_widget_set_tooltip_text (self->browse, _ ("Browse"));
  tl_widget_set_accessible_name (self->browse, _ ("Browse"));
  g_signal_connect_swapped (self->browse, "clicked", G_CALLBACK (browse), self);
  tl_widget_add_class (GTK_WIDGET (self), GTK_STYLE_CLASS_LINKED);
  gtk_container_add (GTK_CONTAINER (self), self->browse);
}

/* GTK hides it from an entry that has the focus, which is when it is needed. */
static gboolean
draw_placeholder (GtkWidget *widget, cairo_t *cr)
{
  GtkEntry *entry = GTK_ENTRY (widget);

  if (!gtk_widget_has_focus (widget) || gtk_entry_get_text_length (entry) > 0)
    return GDK_EVENT_PROPAGATE;

  g_autoptr (PangoLayout) layout =
      gtk_widget_create_pango_layout (widget, gtk_entry_get_placeholder_text (entry));
  GdkRectangle area;
  int height;

  gtk_entry_get_text_area (entry, &area);
  pango_layout_set_width (layout, area.width * PANGO_SCALE);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_END);
  pango_layout_get_pixel_size (layout, NULL, &height);

  int top = area.y + (area.height - height) / 2;

  cairo_push_group (cr);
  gtk_render_layout (gtk_widget_get_style_context (widget), cr, area.x, top, layout);
  cairo_pop_group_to_source (cr);
  cairo_paint_with_alpha (cr, PLACEHOLDER_OPACITY);
  return GDK_EVENT_PROPAGATE;
}

static GtkWidget *
create_control (const TlFormInput *input, const char **signal)
{
  *signal = "changed";

  switch (input->type)
    {
    case TL_FORM_CHECK:
      *signal = "toggled";
      return gtk_check_button_new_with_mnemonic (_ (input->label));
    case TL_FORM_MENU:
      return gtk_combo_box_text_new ();
    case TL_FORM_RADIO:
      *signal = NULL;
      return g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing",
                           RADIO_SPACING, "margin-top", RADIO_SPACING / 2, "margin-bottom",
                           RADIO_SPACING, NULL);
    case TL_FORM_LIST:
      return tl_check_list_new (_ (input->placeholder));
    default:
      return g_object_new (GTK_TYPE_ENTRY, "activates-default", TRUE, "width-chars", ENTRY_CHARS,
                           "placeholder-text", input->placeholder ? _ (input->placeholder) : NULL,
                           NULL);
    }
}

TlEditor *
tl_editor_new (const TlFormInput *input)
{
  TlEditor *self = g_object_new (TL_TYPE_EDITOR, "name", input->key, "hexpand", TRUE, NULL);
  const char *signal;

  self->input = input;
  self->control = create_control (input, &signal);
  gtk_box_pack_start (GTK_BOX (self), self->control, TRUE, TRUE, 0);
  if (signal != NULL)
    g_signal_connect_swapped (self->control, signal, G_CALLBACK (emit_changed), self);
  if (GTK_IS_ENTRY (self->control))
    g_signal_connect_after (self->control, "draw", G_CALLBACK (draw_placeholder), NULL);
  if (input->help != NULL)
    gtk_widget_set_tooltip_text (self->control, _ (input->help));
  if (input->label != NULL)
    {
      g_autoptr (GString) name = g_string_new (_ (input->label));

      g_string_replace (name, "_", "", 1);
      tl_widget_set_accessible_name (self->control, name->str);
    }

  if (input->type == TL_FORM_FOLDER || input->type == TL_FORM_FILE ||
      input->type == TL_FORM_COMMAND)
    add_browse_button (self);

  gtk_widget_show_all (GTK_WIDGET (self));
  return self;
}

static void
on_radio_toggled (TlEditor *self, GtkToggleButton *button)
{
  if (gtk_toggle_button_get_active (button))
    emit_changed (self);
}

static void
add_radio (TlEditor *self, const TlChoice *choice)
{
  g_autoptr (GList) others = gtk_container_get_children (GTK_CONTAINER (self->control));
  GtkWidget *button = gtk_radio_button_new_from_widget (others != NULL ? others->data : NULL);
  g_autofree char *markup = g_markup_printf_escaped (
      "%s\n<span size='small' alpha='65%%'>%s</span>", _ (choice->title), _ (choice->summary));

  gtk_container_add (GTK_CONTAINER (button),
                     g_object_new (GTK_TYPE_LABEL, "label", markup, "use-markup", TRUE, "xalign",
                                   0.0, "margin-start", RADIO_SPACING, NULL));
  gtk_widget_set_name (button, choice->value);
  g_signal_connect_swapped (button, "toggled", G_CALLBACK (on_radio_toggled), self);
  gtk_container_add (GTK_CONTAINER (self->control), button);
  gtk_widget_show_all (button);
}

static void
show_choices (TlEditor *self)
{
  if (self->input->type == TL_FORM_LIST)
    {
      tl_check_list_set_choices (TL_CHECK_LIST (self->control), self->choices);
      return;
    }

  if (self->input->type == TL_FORM_MENU)
    gtk_combo_box_text_remove_all (GTK_COMBO_BOX_TEXT (self->control));
  else
    gtk_container_foreach (GTK_CONTAINER (self->control),
                           (GtkCallback) (GCallback) gtk_widget_destroy, NULL);

  for (guint i = 0; i < self->choices->len; i++)
    {
      const TlChoice *choice = &g_array_index (self->choices, TlChoice, i);

      if (self->input->type == TL_FORM_RADIO)
        add_radio (self, choice);
      else
        gtk_combo_box_text_append (GTK_COMBO_BOX_TEXT (self->control), choice->value,
                                   choice->title != NULL ? _ (choice->title) : choice->value);
    }

  if (self->input->type == TL_FORM_MENU)
    gtk_combo_box_set_active (GTK_COMBO_BOX (self->control), 0);
}

void
tl_editor_adapt (TlEditor *self, TlParams *values, const TlNode *subject)
{
  g_autoptr (GArray) choices = g_array_new (FALSE, FALSE, sizeof (TlChoice));

  if (self->browse != NULL)
    gtk_widget_set_visible (self->browse, !tl_params_match (values, "remote=true&place="));

  for (const TlChoice *choice = self->input->choices; choice && choice->value != NULL; choice++)
    if (tl_params_match (values, choice->when))
      g_array_append_val (choices, *choice);
  if (self->input->list_choices != NULL)
    self->input->list_choices (values, subject, choices);

  if (choices->len == self->choices->len &&
      (choices->len == 0 ||
       memcmp (choices->data, self->choices->data, choices->len * sizeof (TlChoice)) == 0))
    return;

  g_array_unref (self->choices);
  self->choices = g_steal_pointer (&choices);
  show_choices (self);
}

char *
tl_editor_dup_answer (TlEditor *self)
{
  if (GTK_IS_ENTRY (self->control))
    return g_strstrip (g_strdup (gtk_entry_get_text (GTK_ENTRY (self->control))));
  if (self->input->type == TL_FORM_CHECK)
    return g_strdup (gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (self->control)) ? "true"
                                                                                      : "");
  if (self->input->type == TL_FORM_MENU)
    return g_strdup (gtk_combo_box_get_active_id (GTK_COMBO_BOX (self->control)) ?: "");
  if (self->input->type == TL_FORM_LIST)
    return tl_check_list_dup_checked (TL_CHECK_LIST (self->control));

  g_autoptr (GList) buttons = gtk_container_get_children (GTK_CONTAINER (self->control));

  for (GList *link = buttons; link != NULL; link = link->next)
    if (gtk_toggle_button_get_active (link->data))
      return g_strdup (gtk_widget_get_name (link->data));

  return g_strdup ("");
}

static void
activate_if_named (GtkWidget *button, gpointer name)
{
  if (g_str_equal (gtk_widget_get_name (button), name))
    gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (button), TRUE);
}

void
tl_editor_set_answer (TlEditor *self, const char *answer)
{
  if (GTK_IS_ENTRY (self->control))
    gtk_entry_set_text (GTK_ENTRY (self->control), answer);
  else if (self->input->type == TL_FORM_CHECK)
    gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (self->control), *answer != '\0');
  else if (self->input->type == TL_FORM_MENU)
    gtk_combo_box_set_active_id (GTK_COMBO_BOX (self->control), answer);
  else if (self->input->type == TL_FORM_LIST)
    tl_check_list_set_checked (TL_CHECK_LIST (self->control), answer);
  else
    gtk_container_foreach (GTK_CONTAINER (self->control), activate_if_named, (gpointer) answer);
}

const char *
tl_editor_check (TlEditor *self)
{
  g_autofree char *answer = tl_editor_dup_answer (self);
  TlFormInputType type = self->input->type;
  const char *problem = NULL;

  if (*answer == '\0')
    problem = NULL;
  else if (type == TL_FORM_NUMBER && !g_regex_match_simple ("^\\d{1,9}$", answer, 0, 0))
    problem = _ ("Enter a whole number.");
  else if (type == TL_FORM_SIZE && !g_regex_match_simple ("^[1-9]\\d*[kKMG]?$", answer, 0, 0))
    problem = _ ("Enter a size such as 4096, 512k, 16M or 1G.");
  else if (type == TL_FORM_COMMAND && !g_shell_parse_argv (answer, NULL, NULL, NULL))
    problem = _ ("A quote in the command is not closed.");

  (problem != NULL ? gtk_style_context_add_class : gtk_style_context_remove_class) (
      gtk_widget_get_style_context (self->control), GTK_STYLE_CLASS_ERROR);
  return problem;
}
