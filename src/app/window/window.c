#include "app/window/window.h"

#include "app/dialogs/open-dialog.h"
#include "app/dialogs/preferences.h"
#include "app/dialogs/shortcuts.h"
#include "app/page/deck.h"
#include "app/page/trace-list.h"
#include "app/storage/installation.h"
#include "app/storage/recent.h"
#include "app/storage/window-size.h"
#include "app/window/drop.h"
#include "app/window/follow.h"
#include "app/window/recording.h"
#include "app/window/sharing.h"
#include "app/window/sidebar.h"
#include "app/window/welcome.h"
#include "views/events/search-box.h"
#include "widgets/layout.h"
#include "widgets/notice.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define BUTTON_BACK 8
#define BUTTON_FORWARD 9

struct _TlWindow
{
  GtkApplicationWindow parent_instance;

  GtkHeaderBar *header_bar;
  GtkWidget *open_button;
  GtkWidget *menu_button;
  TlSidebar *sidebar;
  GtkWidget *bars;
  GtkStack *stack;
  TlSearchBox *search_box;
  TlNotice *message_bar;
  TlDeck *deck;

  GSettings *settings;
  GtkWidget *welcome;   /* NULL until it is needed. */
  TlDocument *document; /* The last that was announced. */
  GtkGesture *side_buttons;
};

static guint document_changed_signal;

G_DEFINE_FINAL_TYPE (TlWindow, tl_window, GTK_TYPE_APPLICATION_WINDOW)

static void
open_chosen (GtkWindow *window, const char *const *paths)
{
  tl_window_open (TL_WINDOW (window), paths);
}

static void
open_folder (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  tl_open_dialog_show (self, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, open_chosen);
}

static void
open_file (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  tl_open_dialog_show (self, GTK_FILE_CHOOSER_ACTION_OPEN, open_chosen);
}

static void
open_sample (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autofree char *path = tl_installation_dup_sample_path ();

  tl_window_open (self, (const char *[]){ path, NULL });
}

static void
open_source (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autoptr (TlSource) source = tl_source_new_from_variant (parameter);

  if (source->paths->len > 0)
    tl_window_open_source (self, source);
}

static void
forget_source (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autoptr (TlSource) source = tl_source_new_from_variant (parameter);

  tl_recent_remove (TL_WINDOW (self)->settings, source);
}

static void
step_trace (GSimpleAction *action, GVariant *direction, gpointer self)
{
  tl_deck_step (TL_WINDOW (self)->deck, g_variant_get_int32 (direction));
}

static void
set_side_by_side (GSimpleAction *action, GVariant *state, gpointer self)
{
  g_simple_action_set_state (action, state);
  tl_deck_set_side_by_side (TL_WINDOW (self)->deck, g_variant_get_boolean (state));
}

static TlWorkspace *
get_workspace (TlWindow *self)
{
  TlTracePage *page = tl_window_get_page (self);

  return page ? tl_trace_page_get_workspace (page) : NULL;
}

/* The workspace's panes, and then the sidebar. */
static void
focus_next_pane (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  TlWindow *self = data;
  TlWorkspace *workspace = get_workspace (self);
  GtkWidget *sidebar = GTK_WIDGET (self->sidebar);

  if (workspace != NULL && tl_workspace_focus_next_pane (workspace))
    return;

  if (gtk_widget_get_mapped (sidebar) && !tl_widget_contains_focus (sidebar))
    gtk_widget_grab_focus (sidebar);
  else if (workspace != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (workspace));
  else
    gtk_widget_child_focus (GTK_WIDGET (self->stack), GTK_DIR_TAB_FORWARD);
}

static void
show_menu (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_button_clicked (GTK_BUTTON (TL_WINDOW (self)->menu_button));
}

static void
show_shortcuts (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  tl_shortcuts_show (self);
}

static void
show_preferences (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_widget_show (tl_preferences_new (self));
}

static const GActionEntry actions[] = {
  { "open-folder", open_folder },
  { "open-file", open_file },
  { "open-sample", open_sample },
  { "open-source", open_source, "a(ayx)" },
  { "forget-source", forget_source, "a(ayx)" },
  { "step-trace", step_trace, "i" },
  { "side-by-side", NULL, NULL, "false", set_side_by_side },
  { "next-pane", focus_next_pane },
  { "menu", show_menu },
  { "preferences", show_preferences },
  { "shortcuts", show_shortcuts },
};

static void
update_title (TlWindow *self)
{
  TlTracePage *page = tl_window_get_page (self);
  g_autofree char *name = page ? tl_source_dup_title (tl_trace_page_get_source (page)) : NULL;
  g_autofree char *subtitle = page ? tl_trace_page_dup_subtitle (page) : NULL;

  gtk_header_bar_set_title (self->header_bar, name ? name : g_get_application_name ());
  gtk_header_bar_set_subtitle (self->header_bar, subtitle);
}

/* The focus follows to a new document, unless the user is busy elsewhere. */
static gboolean
should_take_focus (TlWindow *self)
{
  GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (self));

  /* The focus is in the page, or is just moving into it and must not be diverted. */
  if (gtk_container_get_focus_child (GTK_CONTAINER (self->deck)) ==
      GTK_WIDGET (tl_window_get_page (self)))
    return FALSE;
  return focus == NULL || !gtk_widget_get_mapped (focus) ||
         !(GTK_IS_EDITABLE (focus) || tl_widget_contains_focus (GTK_WIDGET (self->sidebar)));
}

static void
on_deck_changed (TlWindow *self)
{
  TlTracePage *page = tl_window_get_page (self);
  TlDocument *document = page ? tl_trace_page_get_document (page) : NULL;

  if (page == NULL && self->welcome == NULL)
    {
      self->welcome = tl_welcome_new (self->settings);
      gtk_container_add (GTK_CONTAINER (self->stack), self->welcome);
    }
  gtk_stack_set_visible_child (self->stack, page ? GTK_WIDGET (self->deck) : self->welcome);
  update_title (self);
  tl_sidebar_set_need (self->sidebar, TL_SIDEBAR_FOR_WELCOME, page == NULL);
  tl_widget_borrow_actions (GTK_WIDGET (self), "trace", page);
  tl_workspace_lend_actions (get_workspace (self), GTK_WIDGET (self));
  tl_action_set_enabled (self, "side-by-side", tl_deck_get_n_pages (self->deck) > 1);

  if (document == self->document)
    return;

  if (self->document != NULL)
    g_signal_handlers_disconnect_by_func (self->document, update_title, self);
  g_set_object (&self->document, document);
  if (document != NULL)
    tl_connect_swapped (document, "grown", update_title, self);

  if (document != NULL && should_take_focus (self))
    gtk_widget_grab_focus (GTK_WIDGET (page));
  tl_search_box_set_document (self->search_box, document);
  g_signal_emit (self, document_changed_signal, 0);
}

static gboolean
activate_view_key (TlWindow *self, const GdkEventKey *event)
{
  TlWorkspace *workspace = get_workspace (self);
  TlView *view = workspace ? tl_workspace_get_view (workspace) : NULL;

  return view != NULL && tl_view_activate_key (view, event);
}

/* A text entry has the first say, so that no shortcut takes what is being typed. A key that nothing
 * else wants goes to the main view, wherever the focus is. */
static gboolean
tl_window_key_press_event (GtkWidget *widget, GdkEventKey *event)
{
  GtkWindow *window = GTK_WINDOW (widget);
  GtkWidget *focus = gtk_window_get_focus (window);

  if (GTK_IS_EDITABLE (focus) && gtk_widget_event (focus, (GdkEvent *) event))
    return GDK_EVENT_STOP;

  return GTK_WIDGET_CLASS (tl_window_parent_class)->key_press_event (widget, event) ||
         activate_view_key (TL_WINDOW (widget), event);
}

static void
on_side_button (TlWindow *self)
{
  guint button = gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (self->side_buttons));
  GActionGroup *time = gtk_widget_get_action_group (GTK_WIDGET (self), "time");

  if (time != NULL && (button == BUTTON_BACK || button == BUTTON_FORWARD))
    g_action_group_activate_action (time, button == BUTTON_BACK ? "back" : "forward", NULL);
  gtk_gesture_set_state (self->side_buttons, GTK_EVENT_SEQUENCE_DENIED);
}

/* A window that is launched with a trace has it by now, and so never makes a welcome page. */
static void
tl_window_show (GtkWidget *widget)
{
  on_deck_changed (TL_WINDOW (widget));
  GTK_WIDGET_CLASS (tl_window_parent_class)->show (widget);
}

static void
tl_window_dispose (GObject *object)
{
  TlWindow *self = TL_WINDOW (object);

  g_clear_object (&self->side_buttons);
  g_clear_object (&self->document);
  G_OBJECT_CLASS (tl_window_parent_class)->dispose (object);
}

static void
tl_window_class_init (TlWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tl_window_dispose;
  widget_class->key_press_event = tl_window_key_press_event;
  widget_class->show = tl_window_show;

  g_type_ensure (TL_TYPE_SEARCH_BOX);
  g_type_ensure (TL_TYPE_NOTICE);
  g_type_ensure (TL_TYPE_DECK);
  g_type_ensure (TL_TYPE_SIDEBAR);
  gtk_widget_class_set_template_from_resource (widget_class, TL_LAYOUT ("window"));
  gtk_widget_class_bind_template_child (widget_class, TlWindow, header_bar);
  gtk_widget_class_bind_template_child (widget_class, TlWindow, open_button);
  gtk_widget_class_bind_template_child (widget_class, TlWindow, menu_button);
  gtk_widget_class_bind_template_child (widget_class, TlWindow, sidebar);
  gtk_widget_class_bind_template_child (widget_class, TlWindow, bars);
  gtk_widget_class_bind_template_child (widget_class, TlWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, TlWindow, search_box);
  gtk_widget_class_bind_template_child (widget_class, TlWindow, message_bar);
  gtk_widget_class_bind_template_child (widget_class, TlWindow, deck);
  gtk_widget_class_bind_template_callback (widget_class, on_deck_changed);

  document_changed_signal = g_signal_new ("document-changed", TL_TYPE_WINDOW, G_SIGNAL_RUN_LAST, 0,
                                          NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
tl_window_init (TlWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  tl_widget_borrow_actions (GTK_WIDGET (self), "search", self->search_box);

  self->side_buttons = g_object_new (GTK_TYPE_GESTURE_MULTI_PRESS, "widget", self, "button", 0,
                                     "propagation-phase", GTK_PHASE_CAPTURE, NULL);
  g_signal_connect_swapped (self->side_buttons, "pressed", G_CALLBACK (on_side_button), self);
}

/* Every view, with or without data, in a section for each group. */
static void
fill_views_menu (GMenu *menu)
{
  g_autoptr (GMenu) section = NULL;

  for (const TlViewInfo *const *info = tl_view_list (); *info != NULL; info++)
    {
      g_autofree char *action = g_strconcat ("views.show::", (*info)->id, NULL);

      if (section == NULL || tl_view_get_group (info[0]) != tl_view_get_group (info[-1]))
        {
          g_clear_object (&section);
          section = g_menu_new ();
          g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
        }
      g_menu_append (section, _ ((*info)->title), action);
    }
}

static void
add_menus (TlWindow *self)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (TL_LAYOUT ("menus"));

  tl_menu_button_set_menu (self->menu_button,
                           G_MENU_MODEL (gtk_builder_get_object (builder, "main-menu")),
                           GTK_ALIGN_END);
  tl_menu_button_set_menu (self->open_button,
                           G_MENU_MODEL (gtk_builder_get_object (builder, "open-menu")),
                           GTK_ALIGN_START);
  tl_recent_fill_menu (self->settings, G_MENU (gtk_builder_get_object (builder, "recent-menu")));
  fill_views_menu (G_MENU (gtk_builder_get_object (builder, "views-menu")));
}

TlWindow *
tl_window_new (TlApplication *application)
{
  TlWindow *self = g_object_new (TL_TYPE_WINDOW, "application", application, NULL);

  self->settings = tl_application_get_settings (application);
  tl_sidebar_attach (self->sidebar, self->settings, G_ACTION_MAP (self));

  add_menus (self);
  tl_sidebar_add_panel (self->sidebar, tl_trace_list_new (self->deck));
  tl_recording_attach (self);
  tl_follow_attach (self);
  tl_sharing_attach (self);
  tl_drop_attach (self);
  tl_window_size_keep (GTK_WINDOW (self), self->settings);
  return self;
}

TlTracePage *
tl_window_open_source (TlWindow *self, TlSource *source)
{
  TlApplication *application = TL_APPLICATION (gtk_window_get_application (GTK_WINDOW (self)));
  TlTracePage *page = tl_deck_find (self->deck, source);

  if (page == NULL)
    {
      page = tl_trace_page_new (application, source);
      tl_deck_add (self->deck, page);
    }
  else if (tl_trace_page_get_document (page) == NULL && !tl_trace_page_is_opening (page))
    tl_trace_page_open (page, source);

  tl_deck_set_current (self->deck, page);
  return page;
}

TlTracePage *
tl_window_find_page (TlWindow *self, const TlSource *source)
{
  return tl_deck_find (self->deck, source);
}

TlTracePage *
tl_window_open (TlWindow *self, const char *const *paths)
{
  g_autoptr (TlSource) source = tl_source_new (paths);

  return tl_window_open_source (self, source);
}

TlTracePage *
tl_window_get_page (TlWindow *self)
{
  return tl_deck_get_current (self->deck);
}

TlDocument *
tl_window_get_document (TlWindow *self)
{
  return self->document;
}

void
tl_window_add_to_header (TlWindow *self, GtkWidget *widget, GtkPackType side)
{
  gtk_container_add_with_properties (GTK_CONTAINER (self->header_bar), widget, "pack-type", side,
                                     NULL);
  gtk_widget_show (widget);
}

TlSidebar *
tl_window_get_sidebar (TlWindow *self)
{
  return self->sidebar;
}

void
tl_window_add_bar (TlWindow *self, GtkWidget *bar)
{
  gtk_container_add (GTK_CONTAINER (self->bars), bar);
}

void
tl_window_show_message (TlWindow *self, GtkMessageType type, const char *text)
{
  tl_notice_show (self->message_bar, type, text);
}
