#include "app/page/time-bar.h"

#include "app/dialogs/prompt.h"
#include "core/base/errors.h"
#include "views/overview/overview.h"
#include "widgets/layout.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

#define RANGE_SEPARATOR ".."

struct _TlTimeBar
{
  GtkBox parent_instance;

  TlDocument *document;
  TlAxis *axis;
  GSimpleActionGroup *actions;
  GtkWidget *lead; /* What stands above the timelines' names. */
  TlOverview *overview;
  GtkWidget *time_button;
  GtkWidget *bookmark_button;
  TlRange range_to_bookmark;
};

G_DEFINE_FINAL_TYPE (TlTimeBar, tl_time_bar, GTK_TYPE_BOX)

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
  static const TlQuestion question = { N_ ("Time"), N_ ("Go"), go_to_typed_time };
  TlTimeBar *self = data;
  TlTime t1 = tl_axis_get_t1 (self->axis);
  g_autofree char *text = tl_axis_format_time (
      self->axis, t1 != TL_TIME_NONE ? t1 : tl_axis_get_visible (self->axis).begin);

  tl_prompt_ask (self->time_button, &question, text,
                 _ ("A time as shown, or +1.5s from the start. For a range: +1.5s .. +2s"), self);
}

/* The selection, or else what is visible. */
static TlRange
get_current_range (TlAxis *axis)
{
  return tl_axis_get_t1 (axis) != TL_TIME_NONE ? tl_axis_get_selection (axis)
                                               : tl_axis_get_visible (axis);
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
  static const TlQuestion question = { N_ ("Note"), N_ ("Bookmark"), add_bookmark };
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
  tl_prompt_ask (self->bookmark_button, &question, note, hint, self);
}

static void
step_to_bookmark (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  TlTimeBar *self = data;
  int direction = g_variant_get_int32 (parameter);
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
update_actions (TlTimeBar *self)
{
  tl_action_set_enabled (self->actions, "back", tl_axis_can_retrace (self->axis, -1));
  tl_action_set_enabled (self->actions, "forward", tl_axis_can_retrace (self->axis, 1));
}

/* The overview spans the timelines' time area. */
static void
tl_time_bar_size_allocate (GtkWidget *widget, GtkAllocation *allocation)
{
  TlTimeBar *self = TL_TIME_BAR (widget);
  GtkAllocation lead, overview;
  int least;

  GTK_WIDGET_CLASS (tl_time_bar_parent_class)->size_allocate (widget, allocation);
  gtk_widget_get_allocation (self->lead, &lead);
  gtk_widget_get_allocation (GTK_WIDGET (self->overview), &overview);
  gtk_widget_get_preferred_width (self->lead, &least, NULL);

  lead.x = allocation->x;
  lead.width = MAX (tl_axis_fit_gutter (self->axis, allocation->width), least);
  overview.x = lead.x + lead.width;
  overview.width = MAX (allocation->width - lead.width - TL_AXIS_END_MARGIN, 1);
  gtk_widget_size_allocate (self->lead, &lead);
  gtk_widget_size_allocate (GTK_WIDGET (self->overview), &overview);
}

static void
tl_time_bar_class_init (TlTimeBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->size_allocate = tl_time_bar_size_allocate;

  g_type_ensure (TL_TYPE_OVERVIEW);
  gtk_widget_class_set_template_from_resource (widget_class, TL_LAYOUT ("time-bar"));
  gtk_widget_class_bind_template_child (widget_class, TlTimeBar, lead);
  gtk_widget_class_bind_template_child (widget_class, TlTimeBar, overview);
  gtk_widget_class_bind_template_child (widget_class, TlTimeBar, time_button);
  gtk_widget_class_bind_template_child (widget_class, TlTimeBar, bookmark_button);
}

static void
tl_time_bar_init (TlTimeBar *self)
{
  static const GActionEntry entries[] = {
    { "back", go_back },
    { "forward", go_forward },
    { "go-to", ask_for_time },
    { "bookmark", ask_for_note },
    { "step-bookmark", step_to_bookmark, "i" },
  };

  self->actions =
      tl_widget_add_actions (GTK_WIDGET (self), "time", entries, G_N_ELEMENTS (entries), self);
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
tl_time_bar_set_document (TlTimeBar *self, TlDocument *document)
{
  self->document = document;
  self->axis = tl_document_get_axis (document);
  tl_overview_set_document (self->overview, document);
  tl_connect_swapped (self->axis, "visible-changed", update_actions, self);
  tl_connect_swapped (self->axis, "gutter-changed", gtk_widget_queue_resize, self);
  update_actions (self);
}
