#include "control/panel/tree/inspector.h"

#include "control/panel/tree/commands.h"
#include "control/panel/tree/conditions.h"
#include "control/panel/tree/wording.h"
#include "widgets/layout.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

typedef struct
{
  GtkWidget *name, *value;
} Row;

struct _TlInspector
{
  GtkScrolledWindow parent_instance;
  GtkWidget *note, *button;
  GtkGrid *grid;
  GArray *rows;
  guint n_rows; /* In use. The others are hidden, and kept so that a refresh does not flicker. */
};

G_DEFINE_FINAL_TYPE (TlInspector, tl_inspector, GTK_TYPE_SCROLLED_WINDOW)

static void
tl_inspector_finalize (GObject *object)
{
  g_array_unref (TL_INSPECTOR (object)->rows);
  G_OBJECT_CLASS (tl_inspector_parent_class)->finalize (object);
}

static void
tl_inspector_class_init (TlInspectorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = tl_inspector_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, TL_LAYOUT ("inspector"));
  gtk_widget_class_bind_template_child (widget_class, TlInspector, note);
  gtk_widget_class_bind_template_child (widget_class, TlInspector, button);
  gtk_widget_class_bind_template_child (widget_class, TlInspector, grid);
}

static void
tl_inspector_init (TlInspector *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->rows = g_array_new (FALSE, FALSE, sizeof (Row));
  tl_label_forbid_hyphens (self->note);
  /* In the template this would come before the scrollbars exist, which GTK warns of. */
  tl_widget_set_accessible_name (GTK_WIDGET (self), _ ("Properties"));
}

/* Setting the same text again would drop what the user has selected in it. */
static void
set_text (GtkWidget *label, const char *text)
{
  if (g_strcmp0 (gtk_label_get_text (GTK_LABEL (label)), text) != 0)
    gtk_label_set_text (GTK_LABEL (label), text);
  gtk_widget_set_visible (label, text != NULL);
}

static void
append_row (TlInspector *self)
{
  Row row = {
    g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "yalign", 0.0, NULL),
    g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "xalign", 0.0,
                  "yalign", 0.0, "selectable", TRUE, "hexpand", TRUE, NULL),
  };

  tl_widget_add_class (row.name, GTK_STYLE_CLASS_DIM_LABEL);
  tl_label_forbid_hyphens (row.value);
  gtk_grid_attach (self->grid, row.name, 0, 2 * self->rows->len, 1, 1);
  gtk_grid_attach (self->grid, row.value, 1, 2 * self->rows->len, 1, 1);
  g_array_append_val (self->rows, row);
}

/* Each property has two lines of the grid. A path takes all of the second, to wrap less. */
static void
add_property (const char *label, const char *value, gpointer data)
{
  TlInspector *self = data;
  guint index = self->n_rows++;
  gboolean is_path = *value == '/';

  if (index == self->rows->len)
    append_row (self);

  Row row = g_array_index (self->rows, Row, index);

  set_text (row.name, label);
  set_text (row.value, value);
  gtk_container_child_set (GTK_CONTAINER (self->grid), row.value, "left-attach", is_path ? 0 : 1,
                           "top-attach", 2 * index + is_path, "width", is_path ? 2 : 1, NULL);
}

/* Returns: (nullable): the name of a command. */
static const char *
suggest_command (const TlNode *node)
{
  static const struct
  {
    TlNodeKind kind;
    const char *when, *command;
  } suggestions[] = {
    { TL_NODE_HOST, "state=disconnected|unreachable|not-installed", "connect" },
    { TL_NODE_HOST, "state=no-daemon", "start-daemon" },
    { TL_NODE_HOST, "state=failed", "refresh" },
    { TL_NODE_HOST, "state=connected", "new-session" },
    { TL_NODE_SESSIONS, NULL, "new-session" },
    { TL_NODE_TRIGGERS, NULL, "add-trigger" },
    { TL_NODE_TRIGGER, NULL, "remove-trigger" },
    { TL_NODE_SESSION, "mode=live&enabled=true", "attach" },
    { TL_NODE_SESSION, "mode=snapshot&enabled=true", "snapshot" },
    { TL_NODE_SESSION, "writes_to_disk=true&enabled=true", "watch" },
    { TL_NODE_SESSION, "enabled=true", "stop" },
    { TL_NODE_SESSION, "mode=snapshot&was_started=true", "snapshot" },
    { TL_NODE_SESSION, NULL, "start" },
    { TL_NODE_DOMAIN, NULL, "enable-events" },
    { TL_NODE_CHANNEL, "enabled=false", "enable" },
    { TL_NODE_RULE, "enabled=false", "enable" },
    { TL_NODE_RULE, NULL, "disable" },
    { TL_NODE_PROVIDER, "note=", "enable-events" },
    { TL_NODE_SOURCE, NULL, "enable-events" },
    { TL_NODE_RECORDING, NULL, "open" },
  };

  if ((node->kind == TL_NODE_SESSION || node->kind == TL_NODE_CHANNEL) &&
      tl_node_find (node, TL_NODE_RULE, NULL) == NULL)
    return "enable-events";

  for (gsize i = 0; i < G_N_ELEMENTS (suggestions); i++)
    if (suggestions[i].kind == node->kind && tl_params_match (node->params, suggestions[i].when))
      return suggestions[i].command;

  return NULL;
}

/* Returns: (nullable) */
static const char *
suggest_shared_command (GArray *selected)
{
  const char *name =
      selected->len > 0 ? suggest_command (g_array_index (selected, TlHostNode, 0).node) : NULL;

  for (guint i = 1; i < selected->len && name != NULL; i++)
    if (tl_node_command_find (name)->single ||
        g_strcmp0 (name, suggest_command (g_array_index (selected, TlHostNode, i).node)) != 0)
      return NULL;

  return name;
}

/* @target is nullable. */
static void
offer (TlInspector *self, const char *label, const char *action, GVariant *target)
{
  GtkActionable *button = GTK_ACTIONABLE (self->button);

  if (!g_str_equal (gtk_button_get_label (GTK_BUTTON (self->button)), label))
    gtk_button_set_label (GTK_BUTTON (self->button), label);

  /* GTK warns of an action that has another's target, even for a moment. */
  if (g_strcmp0 (gtk_actionable_get_action_name (button), action) != 0)
    gtk_actionable_set_action_name (button, NULL);
  gtk_actionable_set_action_target_value (button, target);
  gtk_actionable_set_action_name (button, action);
  gtk_widget_show (self->button);
}

static void
offer_next_step (TlInspector *self, GArray *selected)
{
  const TlHostNode *only = selected->len == 1 ? &g_array_index (selected, TlHostNode, 0) : NULL;
  const TlNode *trace = only != NULL ? tl_find_finished_trace (only->node) : NULL;
  const char *name = suggest_shared_command (selected);

  if (trace != NULL)
    offer (self, _ ("_Open Latest Trace"), "control.open-trace",
           g_variant_new ("(s^ay)", tl_connection_get_name (only->connection),
                          tl_node_get (trace, "trace")));
  else if (name != NULL)
    {
      g_autofree char *action = g_strconcat ("control.", name, NULL);

      offer (self, _ (tl_node_command_find (name)->label), action, NULL);
    }
  else
    gtk_widget_hide (self->button);
}

void
tl_inspector_show (TlInspector *self, GArray *selected)
{
  const TlNode *node = selected->len == 1 ? g_array_index (selected, TlHostNode, 0).node : NULL;
  g_autofree char *count =
      g_strdup_printf (_ ("%u selected. Right-click for their commands."), selected->len);

  set_text (self->note, selected->len == 1 ? tl_node_get (node, "note") : count);
  offer_next_step (self, selected);

  self->n_rows = 0;
  if (node != NULL)
    tl_list_properties (node, add_property, self);

  for (guint i = self->n_rows; i < self->rows->len; i++)
    {
      gtk_widget_hide (g_array_index (self->rows, Row, i).name);
      gtk_widget_hide (g_array_index (self->rows, Row, i).value);
    }
}
