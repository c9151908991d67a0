#include "app/page/workspace.h"

#include "app/page/status-line.h"
#include "app/page/time-bar.h"
#include "app/page/view-pane.h"
#include "views/timeline/widget/timeline-view.h"
#include "widgets/dock.h"
#include "widgets/layout.h"
#include "widgets/split.h"
#include "widgets/widgets.h"

#define VIEW_KEY "window.view"
#define BOTTOM_VIEW_KEY "window.bottom-view"
#define BOTTOM_PANE_KEY "window.bottom-pane" /* "open" or "closed" */

struct _TlWorkspace
{
  GtkBox parent_instance;

  TlDocument *document; /* The parts rely on this reference. */
  GSettings *settings;
  GSimpleActionGroup *actions;

  TlTimeBar *time_bar;
  TlSplit *split;
  TlViewPane *main_pane, *bottom_pane;
  GtkImage *bottom_arrow;
  GtkWidget *side_pane;
  TlStatusLine *status_line;

  TlView *legend_view;
  TlView *side_view; /* NULL until it is needed. */
  guint side_source; /* The idle that makes it. */
};

G_DEFINE_FINAL_TYPE (TlWorkspace, tl_workspace, GTK_TYPE_BOX)

static void
tl_workspace_dispose (GObject *object)
{
  g_clear_handle_id (&TL_WORKSPACE (object)->side_source, g_source_remove);
  G_OBJECT_CLASS (tl_workspace_parent_class)->dispose (object);
}

static void
tl_workspace_finalize (GObject *object)
{
  TlWorkspace *self = TL_WORKSPACE (object);

  g_object_unref (self->settings);
  g_object_unref (self->document);
  G_OBJECT_CLASS (tl_workspace_parent_class)->finalize (object);
}

static void
focus_view (TlView *view)
{
  if (view != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (view));
}

static void
tl_workspace_grab_focus (GtkWidget *widget)
{
  focus_view (tl_workspace_get_view (TL_WORKSPACE (widget)));
}

static void
tl_workspace_class_init (TlWorkspaceClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tl_workspace_dispose;
  G_OBJECT_CLASS (klass)->finalize = tl_workspace_finalize;
  widget_class->grab_focus = tl_workspace_grab_focus;

  g_type_ensure (TL_TYPE_TIME_BAR);
  g_type_ensure (TL_TYPE_DOCK);
  g_type_ensure (TL_TYPE_SPLIT);
  g_type_ensure (TL_TYPE_VIEW_PANE);
  g_type_ensure (TL_TYPE_STATUS_LINE);
  gtk_widget_class_set_template_from_resource (widget_class, TL_LAYOUT ("workspace"));
  gtk_widget_class_bind_template_child (widget_class, TlWorkspace, time_bar);
  gtk_widget_class_bind_template_child (widget_class, TlWorkspace, main_pane);
  gtk_widget_class_bind_template_child (widget_class, TlWorkspace, bottom_pane);
  gtk_widget_class_bind_template_child (widget_class, TlWorkspace, side_pane);
  gtk_widget_class_bind_template_child (widget_class, TlWorkspace, split);
  gtk_widget_class_bind_template_child (widget_class, TlWorkspace, status_line);
  gtk_widget_class_bind_template_child (widget_class, TlWorkspace, bottom_arrow);
}

static void
tl_workspace_init (TlWorkspace *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
show_named_view (GSimpleAction *action, GVariant *id, gpointer self)
{
  focus_view (tl_workspace_show_view (self, g_variant_get_string (id, NULL)));
}

static void
step (GSimpleAction *action, GVariant *direction, gpointer self)
{
  tl_view_pane_step (TL_WORKSPACE (self)->main_pane, g_variant_get_int32 (direction));
  gtk_widget_grab_focus (self);
}

gboolean
tl_workspace_focus_next_pane (TlWorkspace *self)
{
  gpointer panes[] = { self->main_pane, self->bottom_pane, self->side_pane };
  TlView *views[] = { tl_view_pane_get_current (self->main_pane),
                      tl_view_pane_get_current (self->bottom_pane), self->side_view };
  guint next = 0;

  for (guint i = 0; i < G_N_ELEMENTS (panes); i++)
    if (tl_widget_contains_focus (panes[i]))
      next = i + 1;

  /* A pane can be hidden or closed, or have nothing that takes the focus. */
  for (guint i = next; i < G_N_ELEMENTS (panes); i++)
    {
      if (gtk_widget_get_mapped (panes[i]))
        focus_view (views[i]);
      if (tl_widget_contains_focus (panes[i]))
        return TRUE;
    }
  return FALSE;
}

/* The legend is the main view's, unless a timeline in the bottom pane has the focus. */
static void
update_legend (TlWorkspace *self)
{
  TlView *bottom = tl_view_pane_get_current (self->bottom_pane);
  GtkWidget *focused = gtk_container_get_focus_child (GTK_CONTAINER (self->split));
  gboolean is_bottom = focused == GTK_WIDGET (self->bottom_pane) && TL_IS_TIMELINE_VIEW (bottom);
  TlView *view = is_bottom ? bottom : tl_workspace_get_view (self);

  if (view != self->legend_view && !gtk_widget_in_destruction (GTK_WIDGET (self)))
    tl_status_line_set_view (self->status_line, view);
  self->legend_view = view;
}

static void
on_main_view_chosen (TlWorkspace *self, const TlViewInfo *info)
{
  focus_view (tl_workspace_show_view (self, info->id));
}

/* The bottom pane */

static void
update_bottom_pane (TlWorkspace *self)
{
  gboolean is_open = tl_view_pane_get_current (self->bottom_pane) != NULL;
  GAction *action = g_action_map_lookup_action (G_ACTION_MAP (self->actions), "bottom-pane");

  g_simple_action_set_state (G_SIMPLE_ACTION (action), g_variant_new_boolean (is_open));
  gtk_image_set_from_icon_name (
      self->bottom_arrow, is_open ? "pan-down-symbolic" : "pan-up-symbolic", GTK_ICON_SIZE_BUTTON);
  tl_split_set_collapsed (self->split, !is_open);
}

static void
on_bottom_pane_changed (TlWorkspace *self)
{
  gboolean is_open = tl_view_pane_get_current (self->bottom_pane) != NULL;

  tl_document_set_state (self->document, BOTTOM_PANE_KEY,
                         (const char *[]){ is_open ? "open" : "closed", NULL });
  update_bottom_pane (self);
}

/* Unlike a pane that opens because it is needed, this choice also holds for new traces. */
static void
set_bottom_pane (GSimpleAction *action, GVariant *state, gpointer data)
{
  TlWorkspace *self = data;
  gboolean is_open = g_variant_get_boolean (state);

  if (!is_open && tl_widget_contains_focus (GTK_WIDGET (self->bottom_pane)))
    gtk_widget_grab_focus (GTK_WIDGET (self));
  g_settings_set_boolean (self->settings, "show-bottom-pane", is_open);
  tl_view_pane_set_open (self->bottom_pane, is_open);
}

static void
on_bottom_view_chosen (TlWorkspace *self, const TlViewInfo *info)
{
  TlView *current = tl_view_pane_get_current (self->bottom_pane);

  if (current != NULL && tl_view_get_info (current) == info)
    g_action_group_activate_action (G_ACTION_GROUP (self->actions), "bottom-pane", NULL);
  else
    focus_view (tl_workspace_show_view (self, info->id));
}

static gboolean
should_bottom_pane_start_open (TlWorkspace *self)
{
  const char *stored = tl_document_get_state (self->document, BOTTOM_PANE_KEY)[0];
  g_autoptr (GVariant) preferred = g_settings_get_user_value (self->settings, "show-bottom-pane");

  if (stored != NULL)
    return g_str_equal (stored, "open");
  /* In version 0.1.0 it was open by default, and the notes name only its view. */
  if (preferred == NULL && tl_document_get_state (self->document, BOTTOM_VIEW_KEY)[0] != NULL)
    return TRUE;
  return g_settings_get_boolean (self->settings, "show-bottom-pane");
}

static void
restore_bottom_pane (TlWorkspace *self)
{
  const char *main_view = tl_document_get_state (self->document, VIEW_KEY)[0];

  tl_view_pane_set_open (self->bottom_pane, should_bottom_pane_start_open (self));
  tl_connect_swapped (self->bottom_pane, "changed", on_bottom_pane_changed, self);
  update_bottom_pane (self);

  /* Notes of version 0.1.0 can name Critical Path as the main view. */
  if (tl_view_pane_show (self->bottom_pane, main_view) != NULL)
    tl_document_set_state (self->document, VIEW_KEY, (const char *[]){ NULL });
}

/* The side pane */

static const TlViewInfo *
get_side_view_info (void)
{
  const TlViewInfo *const *info = tl_view_list ();

  while ((*info)->kind != TL_VIEW_SIDE)
    info++;
  return *info;
}

static void
make_side_view (gpointer data)
{
  TlWorkspace *self = data;

  g_clear_handle_id (&self->side_source, g_source_remove);
  if (self->side_view != NULL || !gtk_widget_get_visible (self->side_pane))
    return;

  self->side_view = tl_view_new (get_side_view_info (), self->document);
  gtk_box_pack_start (GTK_BOX (self->side_pane), GTK_WIDGET (self->side_view), TRUE, TRUE, 0);
}

static void
on_side_setting_changed (TlWorkspace *self)
{
  gboolean is_shown = g_settings_get_boolean (self->settings, "show-details");

  if (!is_shown && tl_widget_contains_focus (self->side_pane))
    gtk_widget_grab_focus (GTK_WIDGET (self));
  gtk_widget_set_visible (self->side_pane, is_shown);
  /* The timeline is drawn first, and Details in the frame after. */
  if (self->side_source == 0)
    self->side_source = g_idle_add_once (make_side_view, self);
}

static TlView *
show_side_view (TlWorkspace *self)
{
  if (!gtk_widget_get_visible (self->side_pane))
    g_settings_set_boolean (self->settings, "show-details", TRUE);
  gtk_widget_show (self->side_pane);
  make_side_view (self);
  return self->side_view;
}

/* The whole */

static void
on_reveal (TlWorkspace *self, const TlTarget *target)
{
  gboolean had_focus = tl_widget_contains_focus (GTK_WIDGET (self));
  TlView *view = target->view ? tl_workspace_show_view (self, target->view) : NULL;

  if (view == NULL)
    return;

  tl_view_reveal (view, target);
  /* The view that had the focus is now hidden. */
  if (had_focus && !tl_widget_contains_focus (GTK_WIDGET (self)))
    focus_view (view);
}

GtkWidget *
tl_workspace_new (TlDocument *document, GSettings *settings)
{
  static const GActionEntry entries[] = {
    { "show", show_named_view, "s" },
    { "step", step, "i" },
    { "bottom-pane", NULL, NULL, "false", set_bottom_pane },
  };
  TlWorkspace *self = g_object_new (TL_TYPE_WORKSPACE, NULL);

  self->document = g_object_ref (document);
  self->settings = g_object_ref (settings);
  self->actions =
      tl_widget_add_actions (GTK_WIDGET (self), "views", entries, G_N_ELEMENTS (entries), self);

  tl_time_bar_set_document (self->time_bar, document);
  tl_status_line_set_document (self->status_line, document);
  tl_view_pane_fill (self->main_pane, document, 1 << TL_VIEW_TIMELINE | 1 << TL_VIEW_ANALYSIS,
                     VIEW_KEY);
  tl_view_pane_fill (self->bottom_pane, document, 1 << TL_VIEW_BOTTOM, BOTTOM_VIEW_KEY);

  tl_connect_swapped (self->main_pane, "changed", update_legend, self);
  tl_connect_swapped (self->bottom_pane, "changed", update_legend, self);
  g_signal_connect_object (self->split, "set-focus-child", G_CALLBACK (update_legend), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  tl_connect_swapped (self->main_pane, "chosen", on_main_view_chosen, self);
  tl_connect_swapped (self->bottom_pane, "chosen", on_bottom_view_chosen, self);
  tl_connect_swapped (settings, "changed::show-details", on_side_setting_changed, self);
  tl_view_pane_set_open (self->main_pane, TRUE);
  restore_bottom_pane (self);
  on_side_setting_changed (self);
  tl_connect_swapped (document, "reveal", on_reveal, self);
  return GTK_WIDGET (self);
}

void
tl_workspace_lend_actions (TlWorkspace *self, GtkWidget *widget)
{
  tl_widget_borrow_actions (widget, "views", self);
  tl_widget_borrow_actions (widget, "time", self ? self->time_bar : NULL);
}

TlView *
tl_workspace_show_view (TlWorkspace *self, const char *id)
{
  if (g_str_equal (id, get_side_view_info ()->id))
    return show_side_view (self);
  return tl_view_pane_show (self->main_pane, id) ?: tl_view_pane_show (self->bottom_pane, id);
}

TlView *
tl_workspace_get_view (TlWorkspace *self)
{
  return tl_view_pane_get_current (self->main_pane);
}
