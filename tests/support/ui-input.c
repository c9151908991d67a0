/* Real pointer and key input, through the X server's test extension. */
#include "support/ui.h"
#include "widgets/overflow-box.h"

#include <X11/extensions/XTest.h>
#include <gdk/gdkx.h>

#define WHEEL_UP 4
#define WHEEL_DOWN 5
#define DOUBLE_CLICK_REACH 8

static GdkModifierType held_modifiers;
static GdkPoint pointer;
static GdkPoint last_press_point;
static gint64 last_press_time;

static Display *
get_display (void)
{
  return GDK_DISPLAY_XDISPLAY (gdk_display_get_default ());
}

void
tl_ui_move (gpointer widget, int x, int y)
{
  GtkWidget *window = gtk_widget_get_toplevel (widget);
  int scale = gtk_widget_get_scale_factor (window);

  g_assert_true (gtk_widget_translate_coordinates (widget, window, x, y, &x, &y));
  gdk_window_get_root_coords (gtk_widget_get_window (window), x, y, &pointer.x, &pointer.y);
  XTestFakeMotionEvent (get_display (), -1, pointer.x * scale, pointer.y * scale, CurrentTime);
  tl_ui_flush ();
}

static void
send_button (guint button, gboolean is_down)
{
  XTestFakeButtonEvent (get_display (), button, is_down, CurrentTime);
}

/* Two quick clicks in one place would make a double click. */
static void
wait_out_double_click (void)
{
  int milliseconds;

  g_object_get (gtk_settings_get_default (), "gtk-double-click-time", &milliseconds, NULL);
  if (!tl_ui_is_hurried () && ABS (pointer.x - last_press_point.x) <= DOUBLE_CLICK_REACH &&
      ABS (pointer.y - last_press_point.y) <= DOUBLE_CLICK_REACH)
    TL_UI_WAIT (g_get_monotonic_time () - last_press_time >
                (milliseconds + 1) * G_TIME_SPAN_MILLISECOND);
}

static void
finish_press (void)
{
  XSync (get_display (), False);
  last_press_point = pointer;
  last_press_time = g_get_monotonic_time ();
  tl_ui_flush ();
}

void
tl_ui_press_button (guint button)
{
  wait_out_double_click ();
  send_button (button, TRUE);
  finish_press ();
}

void
tl_ui_release_button (guint button)
{
  send_button (button, FALSE);
  tl_ui_flush ();
}

/* All at once: on a busy machine, a pause within them would make another gesture. */
static void
click_repeatedly (guint button, guint count)
{
  for (guint i = 0; i < 2 * count; i++)
    send_button (button, i % 2 == 0);
  finish_press ();
}

void
tl_ui_click_at (gpointer widget, int x, int y, guint button)
{
  tl_ui_move (widget, x, y);
  wait_out_double_click ();
  click_repeatedly (button, 1);
}

void
tl_ui_double_click_at (gpointer widget, int x, int y)
{
  tl_ui_move (widget, x, y);
  wait_out_double_click ();
  click_repeatedly (GDK_BUTTON_PRIMARY, 2);
}

static gboolean
has_name (gpointer widget, const char *name)
{
  return g_strcmp0 (atk_object_get_name (gtk_widget_get_accessible (widget)), name) == 0;
}

/* Returns: (nullable): the child that has @name, or whose submenu has such an item. */
static GtkWidget *
find_child (gpointer container, const char *name)
{
  g_autoptr (GList) children = gtk_container_get_children (container);

  for (GList *child = children; child != NULL; child = child->next)
    {
      GtkWidget *submenu =
          GTK_IS_MENU_ITEM (child->data) ? gtk_menu_item_get_submenu (child->data) : NULL;

      if (has_name (child->data, name) || (submenu != NULL && find_child (submenu, name) != NULL))
        return child->data;
    }
  return NULL;
}

static void
click_middle (GtkWidget *widget)
{
  int x = gtk_widget_get_allocated_width (widget) / 2;
  int y = gtk_widget_get_allocated_height (widget) / 2;

  /* A menu that has just opened ignores the pointer until it moves within it. */
  if (GTK_IS_MENU_ITEM (widget))
    tl_ui_move (widget, x + 1, y);
  tl_ui_click_at (widget, x, y, GDK_BUTTON_PRIMARY);
}

/* If a toolbar has no room for the button, this opens its menu as far as the same command. */
static void
open_menu_for_hidden_button (const char *name)
{
  g_autoptr (GPtrArray) widgets = tl_ui_list_widgets (NULL);

  for (guint i = 0; i < widgets->len && tl_ui_lookup (name) == NULL; i++)
    if (TL_IS_OVERFLOW_BOX (widgets->pdata[i]) && find_child (widgets->pdata[i], name) != NULL)
      {
        GtkWidget *toolbar = gtk_widget_get_parent (widgets->pdata[i]);
        g_autoptr (GList) tools = gtk_container_get_children (GTK_CONTAINER (toolbar));
        gpointer menu_button = g_list_last (tools)->data;

        click_middle (menu_button);

        GtkWidget *item = find_child (gtk_menu_button_get_popup (menu_button), name);

        if (!has_name (item, name))
          click_middle (item);
        return;
      }
}

void
tl_ui_click (const char *name)
{
  open_menu_for_hidden_button (name);
  tl_ui_find (name);
  tl_ui_flush (); /* It may have appeared, but not yet in its place. */

  GtkWidget *widget = tl_ui_find (name);

  if (!gtk_widget_is_sensitive (widget))
    g_error ("“%s” is disabled", name);
  click_middle (widget);
}

void
tl_ui_drag (gpointer widget, int from_x, int from_y, int to_x, int to_y, guint button)
{
  tl_ui_move (widget, from_x, from_y);
  tl_ui_press_button (button);
  tl_ui_move (widget, (from_x + to_x) / 2, (from_y + to_y) / 2);
  tl_ui_move (widget, to_x, to_y);
  tl_ui_release_button (button);
}

void
tl_ui_scroll (gpointer widget, int x, int y, int steps)
{
  tl_ui_move (widget, x, y);
  for (int i = 0; i < 2 * ABS (steps); i++)
    send_button (steps > 0 ? WHEEL_DOWN : WHEEL_UP, i % 2 == 0);
  tl_ui_flush ();
}

static void
set_modifiers (GdkModifierType from, GdkModifierType to)
{
  static const struct
  {
    GdkModifierType mask;
    guint key;
  } modifiers[] = {
    { GDK_SHIFT_MASK, GDK_KEY_Shift_L },
    { GDK_CONTROL_MASK, GDK_KEY_Control_L },
    { GDK_MOD1_MASK, GDK_KEY_Alt_L },
  };

  for (guint i = 0; i < G_N_ELEMENTS (modifiers); i++)
    if ((from ^ to) & modifiers[i].mask)
      XTestFakeKeyEvent (get_display (), XKeysymToKeycode (get_display (), modifiers[i].key),
                         (to & modifiers[i].mask) != 0, CurrentTime);
}

void
tl_ui_hold (GdkModifierType modifiers)
{
  set_modifiers (held_modifiers, modifiers);
  held_modifiers = modifiers;
}

/* There is no window manager, so do its job: the newest window has the keyboard. */
static void
focus_newest_window (void)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();
  GtkWidget *newest = NULL;

  for (GList *window = windows; window != NULL; window = window->next)
    if (gtk_widget_get_mapped (window->data) &&
        gtk_window_get_window_type (window->data) == GTK_WINDOW_TOPLEVEL)
      newest = window->data;

  if (newest == NULL || gtk_window_is_active (GTK_WINDOW (newest)) ||
      GTK_IS_MENU (gtk_grab_get_current ()))
    return;

  gdk_window_focus (gtk_widget_get_window (newest), GDK_CURRENT_TIME);
  tl_ui_flush ();
}

static void
send_key (guint key, GdkModifierType modifiers)
{
  GdkKeymap *keymap = gdk_keymap_get_for_display (gdk_display_get_default ());
  g_autofree GdkKeymapKey *places = NULL;
  int n_places;

  if (!gdk_keymap_get_entries_for_keyval (keymap, key, &places, &n_places))
    g_error ("The keyboard has no key %s", gdk_keyval_name (key));

  modifiers |= held_modifiers | (places[0].level == 1 ? GDK_SHIFT_MASK : 0);
  set_modifiers (held_modifiers, modifiers);
  XTestFakeKeyEvent (get_display (), places[0].keycode, True, CurrentTime);
  XTestFakeKeyEvent (get_display (), places[0].keycode, False, CurrentTime);
  set_modifiers (modifiers, held_modifiers);
}

/* A button that a key activates stays down for a moment before it acts. */
static gboolean
any_button_is_down (void)
{
  g_autoptr (GPtrArray) widgets = tl_ui_list_widgets (NULL);

  for (guint i = 0; i < widgets->len; i++)
    if (GTK_IS_BUTTON (widgets->pdata[i]) &&
        (gtk_widget_get_state_flags (widgets->pdata[i]) & GTK_STATE_FLAG_ACTIVE))
      return TRUE;
  return FALSE;
}

void
tl_ui_key (const char *keys)
{
  g_auto (GStrv) accelerators = g_strsplit (keys, " ", -1);

  for (char **accelerator = accelerators; *accelerator != NULL; accelerator++)
    {
      GdkModifierType modifiers;
      guint key;

      gtk_accelerator_parse (*accelerator, &key, &modifiers);
      g_assert_cmpuint (key, !=, 0);
      focus_newest_window ();
      send_key (key, modifiers);
      tl_ui_flush ();
      if (!tl_ui_is_hurried () && any_button_is_down ())
        {
          TL_UI_WAIT (!any_button_is_down ());
          tl_ui_flush ();
        }
    }
}

static gboolean
is_focused (const char *name)
{
  g_autoptr (GPtrArray) widgets = tl_ui_list_widgets (NULL);

  for (guint i = 0; i < widgets->len; i++)
    if (gtk_widget_has_focus (widgets->pdata[i]))
      for (GtkWidget *widget = widgets->pdata[i]; widget; widget = gtk_widget_get_parent (widget))
        if (g_strcmp0 (atk_object_get_name (gtk_widget_get_accessible (widget)), name) == 0)
          return TRUE;
  return FALSE;
}

void
tl_ui_tab_to (const char *name)
{
  const guint max_stops = 100;

  tl_ui_find (name);
  focus_newest_window ();
  for (guint i = 0; !is_focused (name); i++)
    {
      if (i == max_stops)
        g_error ("Tab does not lead to “%s”", name);
      tl_ui_key ("Tab");
    }
}

void
tl_ui_type (const char *text)
{
  focus_newest_window ();
  for (; *text != '\0'; text++)
    send_key (gdk_unicode_to_keyval (*text), 0);
  tl_ui_flush ();
}

static gboolean
has_chosen (GtkFileChooser *chooser, const char *path)
{
  g_autofree char *chosen = gtk_file_chooser_get_filename (chooser);

  return g_strcmp0 (chosen, path) == 0;
}

/* GTK notes each chosen file in the scratch folder of the first case to choose one, and warns if
 * that is gone. */
static void
restore_recent_folder (void)
{
  g_autofree char *file = NULL;

  g_object_get (gtk_recent_manager_get_default (), "filename", &file, NULL);

  g_autofree char *folder = g_path_get_dirname (file);

  g_mkdir_with_parents (folder, 0700);
}

/* Not by typing: the dialog completes names in the background, which races with the keys. */
void
tl_ui_choose_file (const char *path)
{
  g_autoptr (GtkWidget) dialog =
      g_object_ref (tl_ui_find_type (NULL, GTK_TYPE_FILE_CHOOSER_DIALOG));
  GtkFileChooser *chooser = GTK_FILE_CHOOSER (dialog);
  g_autofree char *canonical = g_canonicalize_filename (path, NULL);
  g_autofree char *folder = g_path_get_dirname (canonical);
  g_autofree char *name = g_path_get_basename (canonical);

  if (gtk_file_chooser_get_action (chooser) == GTK_FILE_CHOOSER_ACTION_SAVE)
    {
      gtk_file_chooser_set_current_folder (chooser, folder);
      gtk_file_chooser_set_current_name (chooser, name);
    }
  else
    gtk_file_chooser_set_filename (chooser, canonical);

  restore_recent_folder ();
  TL_UI_WAIT (has_chosen (chooser, canonical));
  gtk_dialog_response (GTK_DIALOG (dialog), GTK_RESPONSE_ACCEPT);
  TL_UI_WAIT (!gtk_widget_get_mapped (dialog));
  tl_ui_flush ();
}
