#include "views/base/view.h"

#include "state/analyses/calls/symbols.h"
#include "views/base/commands.h"
#include "views/base/empty-page.h"
#include "widgets/layout.h"
#include "widgets/overflow-box.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

/* Before GTK lays out and draws. */
#define REFRESH_PRIORITY (GTK_PRIORITY_RESIZE - 1)

typedef struct
{
  const TlViewInfo *info;
  TlDocument *document;
  GPtrArray *commands;
  GActionGroup *actions;

  GtkWidget *toolbar;
  GtkWidget *leading_tools;
  GtkWidget *buttons;
  GtkWidget *trailing_tools;
  GtkWidget *menu_button;
  GtkWidget *spinner;
  GtkWidget *stack;
  GtkWidget *content;
  GtkWidget *empty_page; /* NULL until it is needed. */

  TlChanges changes;
  guint refresh_source;
  guint n_busy;
  gboolean stays_fresh;
  gboolean awaits_focus; /* It was asked to take the focus while nothing in it could. */
} TlViewPrivate;

enum
{
  PROP_INFO = 1,
  PROP_DOCUMENT,
};

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (TlView, tl_view, GTK_TYPE_BOX)

static TlViewPrivate *
get_private (TlView *self)
{
  return tl_view_get_instance_private (self);
}

/* A live trace has no end to wait for. Returns: (nullable) */
static const char *
explain_waiting (TlDocument *document)
{
  TlModel *model = tl_document_get_model (document);

  if (!tl_document_is_loading (document))
    return NULL;
  if (!tl_traceset_is_live (tl_model_get_traceset (model)))
    return _ ("Reading the trace…");
  return tl_model_get_n_events (model) == 0 ? _ ("Waiting for the session’s next events…") : NULL;
}

static void
refresh_now (TlView *self)
{
  TlViewPrivate *priv = get_private (self);
  TlChanges changes = priv->changes;

  g_clear_handle_id (&priv->refresh_source, g_source_remove);
  priv->changes = 0;

  if (changes & TL_CHANGE_MODEL && priv->empty_page != NULL)
    tl_empty_page_set_waiting (TL_EMPTY_PAGE (priv->empty_page), explain_waiting (priv->document));
  if (changes != 0 && TL_VIEW_GET_CLASS (self)->refresh != NULL)
    TL_VIEW_GET_CLASS (self)->refresh (self, changes);
}

void
tl_view_queue_refresh (TlView *self, TlChanges changes)
{
  TlViewPrivate *priv = get_private (self);

  priv->changes |= changes;
  if (priv->refresh_source != 0 ||
      !(priv->stays_fresh || gtk_widget_get_mapped (GTK_WIDGET (self))))
    return;

  priv->refresh_source = g_idle_add_once ((GSourceOnceFunc) refresh_now, self);
  g_source_set_priority (g_main_context_find_source_by_id (NULL, priv->refresh_source),
                         REFRESH_PRIORITY);
}

void
tl_view_keep_fresh (TlView *self, gboolean stays_fresh)
{
  TlViewPrivate *priv = get_private (self);

  priv->stays_fresh = stays_fresh;
  if (priv->changes != 0)
    tl_view_queue_refresh (self, 0);
  if (!stays_fresh && !gtk_widget_get_mapped (GTK_WIDGET (self)))
    g_clear_handle_id (&priv->refresh_source, g_source_remove);
}

/* The closure's marshal data is the change that its signal stands for. */
static void
marshal_change (GClosure *closure, GValue *result, guint n_parameters, const GValue *parameters,
                gpointer hint, gpointer change)
{
  tl_view_queue_refresh (closure->data, GPOINTER_TO_UINT (change));
}

static void
watch (TlView *self, gpointer source, const char *signal, TlChanges change)
{
  GClosure *closure = g_closure_new_object (sizeof (GClosure), G_OBJECT (self));

  g_closure_set_meta_marshal (closure, GUINT_TO_POINTER (change), marshal_change);
  g_signal_connect_closure (source, signal, closure, FALSE);
}

static void
watch_document (TlView *self, TlDocument *document)
{
  TlAxis *axis = tl_document_get_axis (document);

  watch (self, document, "grown", TL_CHANGE_MODEL);
  watch (self, tl_symbols_get (tl_document_get_model (document)), "changed", TL_CHANGE_MODEL);
  watch (self, document, "thread-selected", TL_CHANGE_THREAD);
  watch (self, document, "filter-changed", TL_CHANGE_FILTER);
  watch (self, document, "bookmarks-changed", TL_CHANGE_BOOKMARKS);
  watch (self, document, "details-changed", TL_CHANGE_DETAILS);
  watch (self, axis, "visible-changed", TL_CHANGE_RANGE);
  watch (self, axis, "selection-changed", TL_CHANGE_SELECTION);
  watch (self, axis, "style-changed", TL_CHANGE_TIME_STYLE);
}

static void
show_commands (TlViewPrivate *priv)
{
  g_autoptr (GMenuModel) menu = tl_commands_create_menu (priv->commands);
  g_autofree char *name = g_strdup_printf (_ ("%s Commands"), _ (priv->info->title));

  tl_commands_add_buttons (priv->info, priv->buttons);
  tl_menu_button_set_menu (priv->menu_button, menu, GTK_ALIGN_END);
  tl_widget_describe (priv->menu_button, name);
  gtk_widget_show (priv->menu_button);
  gtk_widget_show (priv->toolbar);
}

static void
tl_view_constructed (GObject *object)
{
  TlView *self = TL_VIEW (object);
  TlViewPrivate *priv = get_private (self);

  G_OBJECT_CLASS (tl_view_parent_class)->constructed (object);

  tl_widget_set_accessible_name (GTK_WIDGET (self), _ (priv->info->title));
  priv->commands = tl_commands_list (priv->info);
  priv->actions = tl_commands_create_actions (priv->commands, self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "view", priv->actions);
  if (priv->commands->len > 0)
    show_commands (priv);
  watch_document (self, priv->document);
}

static void
tl_view_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  TlViewPrivate *priv = get_private (TL_VIEW (object));

  if (id == PROP_INFO)
    priv->info = g_value_get_pointer (value);
  else
    priv->document = g_value_dup_object (value);
}

static void
tl_view_destroy (GtkWidget *widget)
{
  GtkWidget *toolbar = get_private (TL_VIEW (widget))->toolbar;

  if (toolbar != NULL)
    gtk_widget_destroy (toolbar);
  GTK_WIDGET_CLASS (tl_view_parent_class)->destroy (widget);
}

static void
tl_view_finalize (GObject *object)
{
  TlViewPrivate *priv = get_private (TL_VIEW (object));

  g_object_unref (priv->document);
  g_object_unref (priv->actions);
  g_ptr_array_unref (priv->commands);
  G_OBJECT_CLASS (tl_view_parent_class)->finalize (object);
}

/* GTK lets an empty scrolled window have the focus. */
static gboolean
is_focus_adrift (GtkWidget *widget)
{
  GtkWidget *window = gtk_widget_get_toplevel (widget);
  GtkWidget *focus = GTK_IS_WINDOW (window) ? gtk_window_get_focus (GTK_WINDOW (window)) : NULL;

  return focus == NULL || !gtk_widget_get_mapped (focus) ||
         (GTK_IS_SCROLLED_WINDOW (focus) && gtk_widget_is_ancestor (focus, widget));
}

/* It can take the focus once it is in sight and filled, which happen in either order. */
static void
take_awaited_focus (TlView *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  if (get_private (self)->awaits_focus && gtk_widget_get_mapped (widget) &&
      is_focus_adrift (widget))
    gtk_widget_grab_focus (widget);
}

static void
tl_view_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (tl_view_parent_class)->map (widget);
  tl_view_queue_refresh (TL_VIEW (widget), 0);
  take_awaited_focus (TL_VIEW (widget));
}

static void
tl_view_unmap (GtkWidget *widget)
{
  g_clear_handle_id (&get_private (TL_VIEW (widget))->refresh_source, g_source_remove);
  GTK_WIDGET_CLASS (tl_view_parent_class)->unmap (widget);
}

static void
tl_view_grab_focus (GtkWidget *widget)
{
  TlViewPrivate *priv = get_private (TL_VIEW (widget));

  if (gtk_widget_get_mapped (widget) && is_focus_adrift (widget))
    gtk_window_set_focus (GTK_WINDOW (gtk_widget_get_toplevel (widget)), NULL);
  if (gtk_container_get_focus_child (GTK_CONTAINER (priv->stack)) == NULL)
    gtk_widget_child_focus (priv->stack, GTK_DIR_TAB_FORWARD);
  priv->awaits_focus = is_focus_adrift (widget);
}

/* Only the keys that the focused widget has let pass come here. */
static gboolean
tl_view_key_press_event (GtkWidget *widget, GdkEventKey *event)
{
  return tl_view_activate_key (TL_VIEW (widget), event);
}

static void
tl_view_class_init (TlViewClass *klass)
{
  const GParamFlags flags = G_PARAM_WRITABLE | G_PARAM_CONSTRUCT_ONLY | G_PARAM_STATIC_STRINGS;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->constructed = tl_view_constructed;
  object_class->set_property = tl_view_set_property;
  object_class->finalize = tl_view_finalize;
  widget_class->destroy = tl_view_destroy;
  widget_class->map = tl_view_map;
  widget_class->unmap = tl_view_unmap;
  widget_class->grab_focus = tl_view_grab_focus;
  widget_class->key_press_event = tl_view_key_press_event;

  g_object_class_install_property (object_class, PROP_INFO,
                                   g_param_spec_pointer ("info", NULL, NULL, flags));
  g_object_class_install_property (
      object_class, PROP_DOCUMENT,
      g_param_spec_object ("document", NULL, NULL, TL_TYPE_DOCUMENT, flags));

  g_type_ensure (TL_TYPE_OVERFLOW_BOX);
  gtk_widget_class_set_template_from_resource (widget_class, TL_LAYOUT ("view"));
  gtk_widget_class_bind_template_child_private (widget_class, TlView, toolbar);
  gtk_widget_class_bind_template_child_private (widget_class, TlView, leading_tools);
  gtk_widget_class_bind_template_child_private (widget_class, TlView, buttons);
  gtk_widget_class_bind_template_child_private (widget_class, TlView, spinner);
  gtk_widget_class_bind_template_child_private (widget_class, TlView, trailing_tools);
  gtk_widget_class_bind_template_child_private (widget_class, TlView, menu_button);
  gtk_widget_class_bind_template_child_private (widget_class, TlView, stack);
}

static void
tl_view_init (TlView *self)
{
  get_private (self)->changes = TL_CHANGE_ALL;
  gtk_widget_init_template (GTK_WIDGET (self));
}

TlView *
tl_view_new (const TlViewInfo *info, TlDocument *document)
{
  return g_object_new (info->get_type (), "info", info, "document", document, NULL);
}

const TlViewInfo *
tl_view_get_info (TlView *self)
{
  return get_private (self)->info;
}

TlDocument *
tl_view_get_document (TlView *self)
{
  return get_private (self)->document;
}

TlModel *
tl_view_get_model (TlView *self)
{
  return tl_document_get_model (tl_view_get_document (self));
}

TlAxis *
tl_view_get_axis (TlView *self)
{
  return tl_document_get_axis (tl_view_get_document (self));
}

void
tl_view_reveal (TlView *self, const TlTarget *target)
{
  refresh_now (self);
  if (TL_VIEW_GET_CLASS (self)->reveal != NULL)
    TL_VIEW_GET_CLASS (self)->reveal (self, target);
}

void
tl_view_move_toolbar (TlView *self, GtkContainer *container)
{
  TlViewPrivate *priv = get_private (self);

  gtk_container_remove (GTK_CONTAINER (self), priv->toolbar);
  gtk_widget_insert_action_group (priv->toolbar, "view", priv->actions);
  tl_connect_swapped (priv->toolbar, "key-press-event", tl_view_activate_key, self);
  gtk_container_add (container, priv->toolbar);
}

GtkWidget *
tl_view_get_toolbar (TlView *self)
{
  return get_private (self)->toolbar;
}

gboolean
tl_view_activate_key (TlView *self, const GdkEventKey *event)
{
  TlViewPrivate *priv = get_private (self);
  const TlCommand *command = tl_commands_find_key (priv->commands, event);

  if (command == NULL || !g_action_group_get_action_enabled (priv->actions, command->name))
    return FALSE;

  refresh_now (self);
  g_action_group_activate_action (priv->actions, command->name, NULL);
  return TRUE;
}

void
tl_view_set_content (TlView *self, GtkWidget *content)
{
  TlViewPrivate *priv = get_private (self);

  g_return_if_fail (priv->content == NULL);

  priv->content = content;
  gtk_widget_show_all (content);
  gtk_container_add (GTK_CONTAINER (priv->stack), content);
  tl_view_show_content (self);
}

void
tl_view_add_tool (TlView *self, GtkWidget *widget, const char *name, GtkPackType side)
{
  TlViewPrivate *priv = get_private (self);

  tl_widget_describe (widget, name);
  gtk_widget_set_valign (widget, GTK_ALIGN_CENTER);
  gtk_container_add (
      GTK_CONTAINER (side == GTK_PACK_START ? priv->leading_tools : priv->trailing_tools), widget);
  gtk_widget_show_all (widget);
  gtk_widget_show (priv->toolbar);
}

static GAction *
find_action (TlView *self, const char *name)
{
  return g_action_map_lookup_action (G_ACTION_MAP (get_private (self)->actions), name);
}

void
tl_view_set_command_enabled (TlView *self, const char *name, gboolean is_enabled)
{
  tl_action_set_enabled (get_private (self)->actions, name, is_enabled);
}

gboolean
tl_view_get_toggle (TlView *self, const char *name)
{
  g_autoptr (GVariant) state = g_action_get_state (find_action (self, name));

  return g_variant_get_boolean (state);
}

void
tl_view_set_toggle (TlView *self, const char *name, gboolean is_on)
{
  if (tl_view_get_toggle (self, name) != !!is_on)
    g_action_change_state (find_action (self, name), g_variant_new_boolean (is_on));
}

void
tl_view_show_empty (TlView *self, const char *title, const char *explanation, const char *command)
{
  TlViewPrivate *priv = get_private (self);

  if (priv->empty_page == NULL)
    {
      priv->empty_page = tl_empty_page_new (priv->info->events, explain_waiting (priv->document));
      gtk_container_add (GTK_CONTAINER (priv->stack), priv->empty_page);
    }
  priv->awaits_focus |= tl_widget_contains_focus (priv->stack);
  tl_empty_page_set (TL_EMPTY_PAGE (priv->empty_page), title, explanation, command);
  gtk_stack_set_visible_child (GTK_STACK (priv->stack), priv->empty_page);
}

void
tl_view_show_content (TlView *self)
{
  TlViewPrivate *priv = get_private (self);

  gtk_stack_set_visible_child (GTK_STACK (priv->stack), priv->content);
  take_awaited_focus (self);
}

void
tl_view_hold_busy (TlView *self)
{
  TlViewPrivate *priv = get_private (self);

  if (priv->n_busy++ == 0)
    gtk_spinner_start (GTK_SPINNER (priv->spinner));
}

void
tl_view_release_busy (TlView *self)
{
  TlViewPrivate *priv = get_private (self);

  if (--priv->n_busy > 0)
    return;

  gtk_spinner_stop (GTK_SPINNER (priv->spinner));
  take_awaited_focus (self);
}

gboolean
tl_view_is_busy (TlView *self)
{
  TlViewPrivate *priv = get_private (self);

  return priv->n_busy > 0 || priv->refresh_source != 0;
}

TlRange
tl_view_get_scope (TlView *self)
{
  TlRange range = TL_RANGE_ALL;

  tl_axis_get_selected_range (tl_view_get_axis (self), &range);
  return range;
}
