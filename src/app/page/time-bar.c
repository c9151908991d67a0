#include "app/page/time-bar.h"

#include "app/dialogs/prompt.h"
#include "core/base/errors.h"
#include "views/overview/overview.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define RANGE_SEPARATOR ".."

struct _TlTimeBar
{
  GtkBox parent_instance;

  TlDocument *document;
  TlAxis *axis;
  GSimpleActionGroup *actions;
  GtkWidget *time_prompt;
  GtkWidget *note_prompt;
  TlRange range_to_bookmark;
};

G_DEFINE_FINAL_TYPE (TlTimeBar, tl_time_bar, GTK_TYPE_BOX)

static void
tl_time_bar_finalize (GObject *object)
{
  TlTimeBar *self = TL_TIME_BAR (object);

  g_object_unref (self->document);
  g_object_unref (self->actions);
  G_OBJECT_CLASS (tl_time_bar_parent_class)->finalize (object);
}

static void
tl_time_bar_class_init (TlTimeBarClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_time_bar_finalize;
}

static void
tl_time_bar_init (TlTimeBar *self)
{
  tl_widget_add_class (GTK_WIDGET (self), "time-bar");
}

static void
go_back (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  tl_axis_retrace (TL_TIME_BAR (data)->axis, -1);
}

static void
go_forward (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  tl_axis_retrace (TL_TIME_BAR (data)->axis, 1);
}

static void
reveal_range (TlTimeBar *self, TlRange range)
{
  TlTarget target = tl_target (NULL);

  target.range = range;
  tl_document_reveal (self->document, &target);
}

static gboolean
parse_time (TlAxis *axis, char *text, TlTime *time, GError **error)
{
  TlRange bounds = tl_axis_get_bounds (axis);

  if (!tl_time_parse (g_strstrip (text), tl_axis_get_time_style (axis), tl_axis_get_origin (axis),
                      time, error))
    return FALSE;
  if (bounds.begin <= *time && *time <= bounds.end)
    return TRUE;

  g_autofree char *begin = tl_axis_format_time (axis, bounds.begin);
  g_autofree char *end = tl_axis_format_time (axis, bounds.end - 1);

  g_set_error (error, TL_ERROR, TL_ERROR_USAGE, _ ("The trace runs from %s to %s."), begin, end);
  return FALSE;
}

static gboolean
go_to_typed_time (const char *text, gpointer data, GError **error)
{
  TlTimeBar *self = data;
  g_autofree char *first = g_strdup (text);
  char *separator = strstr (first, RANGE_SEPARATOR);
  char *second = separator ? separator + strlen (RANGE_SEPARATOR) : first;
  TlTime t1, t2;

  if (separator != NULL)
    *separator = '\0';
  if (!parse_time (self->axis, first, &t1, error) || !parse_time (self->axis, second, &t2, error))
    return FALSE;

  reveal_range (self, (TlRange){ MIN (t1, t2), MAX (t1, t2) });
  return TRUE;
}

static void
ask_for_time (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  TlTimeBar *self = data;
  TlTime t1 = tl_axis_get_t1 (self->axis);
  g_autofree char *text = tl_axis_format_time (
      self->axis, t1 != TL_TIME_NONE ? t1 : tl_axis_get_visible (self->axis).begin);

  tl_prompt_ask (TL_PROMPT (self->time_prompt), text,
                 _ ("A time as shown, or +1.5s from the start. For a range: +1.5s .. +2s"));
}

/* The selection, or else what is visible. */
static TlRange
get_current_range (TlAxis *axis)
{
  TlTime t1 = tl_axis_get_t1 (axis);
  TlTime t2 = tl_axis_get_t2 (axis);

  return t1 != TL_TIME_NONE ? (TlRange){ MIN (t1, t2), MAX (t1, t2) } : tl_axis_get_visible (axis);
}

static gboolean
add_bookmark (const char *note, gpointer data, GError **error)
{
  TlTimeBar *self = data;

  tl_document_add_bookmark (self->document, self->range_to_bookmark, note);
  return TRUE;
}

static void
ask_for_note (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  TlTimeBar *self = data;
  TlRange range = get_current_range (self->axis);
  g_autofree char *begin = tl_axis_format_time (self->axis, range.begin);
  g_autofree char *length = tl_duration_format (tl_range_length (range));
  g_autofree char *hint = tl_range_is_empty (range)
                              ? g_strdup_printf (_ ("A note on the instant %s"), begin)
                              : g_strdup_printf (_ ("A note on the %s from %s"), length, begin);
  const char *note = "";

  for (guint i = 0; i < tl_document_get_bookmarks (self->document)->len; i++)
    {
      const TlBookmark *bookmark = tl_document_get_bookmark (self->document, i);

      if (tl_bookmark_compare_range (bookmark, range) == 0)
        note = bookmark->note;
    }
  self->range_to_bookmark = range;
  tl_prompt_ask (TL_PROMPT (self->note_prompt), note, hint);
}

static void
step_to_bookmark (TlTimeBar *self, int direction)
{
  guint n_bookmarks = tl_document_get_bookmarks (self->document)->len;
  gboolean has_selection = tl_axis_get_t1 (self->axis) != TL_TIME_NONE;

  for (guint i = 0; i < n_bookmarks; i++)
    {
      const TlBookmark *bookmark =
          tl_document_get_bookmark (self->document, direction > 0 ? i : n_bookmarks - 1 - i);

      if (!has_selection ||
          tl_bookmark_compare_range (bookmark, get_current_range (self->axis)) == direction)
        {
          tl_document_inform (self->document, "%s", bookmark->note);
          reveal_range (self, bookmark->range);
          return;
        }
    }
  tl_document_inform (self->document,
                      direction > 0 ? _ ("No later bookmark") : _ ("No earlier bookmark"));
}

static void
go_to_next_bookmark (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  step_to_bookmark (self, 1);
}

static void
go_to_previous_bookmark (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  step_to_bookmark (self, -1);
}

static void
update_actions (TlTimeBar *self)
{
  tl_action_set_enabled (self->actions, "back", tl_axis_can_retrace (self->axis, -1));
  tl_action_set_enabled (self->actions, "forward", tl_axis_can_retrace (self->axis, 1));
}

static GtkWidget *
add_button (TlTimeBar *self, const char *icon, const char *name, const char *action)
{
  GtkWidget *button = tl_icon_button_new (icon, name, action);

  gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
  gtk_container_add (GTK_CONTAINER (self), button);
  return button;
}

GtkWidget *
tl_time_bar_new (TlDocument *document)
{
  static const GActionEntry entries[] = {
    { "back", go_back },
    { "forward", go_forward },
    { "go-to", ask_for_time },
    { "bookmark", ask_for_note },
    { "next-bookmark", go_to_next_bookmark },
    { "previous-bookmark", go_to_previous_bookmark },
  };
  TlTimeBar *self = g_object_new (TL_TYPE_TIME_BAR, NULL);

  self->document = g_object_ref (document);
  self->axis = tl_document_get_axis (document);
  self->actions = tl_action_group_new (entries, G_N_ELEMENTS (entries), self);
  tl_connect_swapped (self->axis, "visible-changed", update_actions, self);
  update_actions (self);

  add_button (self, "go-previous-symbolic", _ ("Back to the Previous Range"), "time.back");
  add_button (self, "go-next-symbolic", _ ("Forward to the Next Range"), "time.forward");
  gtk_box_pack_start (GTK_BOX (self), tl_overview_new (document), TRUE, TRUE, 0);
  self->time_prompt =
      tl_prompt_new (add_button (self, "tl-go-to-time-symbolic", _ ("Go to Time"), "time.go-to"),
                     _ ("Time"), _ ("Go"), go_to_typed_time, self);
  self->note_prompt = tl_prompt_new (
      add_button (self, "tl-bookmark-symbolic", _ ("Bookmark the Selection"), "time.bookmark"),
      _ ("Note"), _ ("Bookmark"), add_bookmark, self);

  gtk_widget_show_all (GTK_WIDGET (self));
  return GTK_WIDGET (self);
}

GActionGroup *
tl_time_bar_get_actions (TlTimeBar *self)
{
  return G_ACTION_GROUP (self->actions);
}
