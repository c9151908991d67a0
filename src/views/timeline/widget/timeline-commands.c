/* The commands that every timeline view has. */
#include "views/timeline/painting/export.h"
#include "views/timeline/painting/legend.h"
#include "views/timeline/widget/row-moves.h"
#include "views/timeline/widget/timeline-view-private.h"
#include "widgets/file-dialog.h"

#include <glib/gi18n.h>

#define SIZE_STEP 100

static TlTimeline *
get_timeline (TlView *view)
{
  return tl_timeline_view_get_timeline (TL_TIMELINE_VIEW (view));
}

static TlScene *
get_scene (TlView *view)
{
  return tl_timeline_view_get_scene (TL_TIMELINE_VIEW (view));
}

static TlAxis *
get_axis (TlView *view)
{
  return get_scene (view)->axis;
}

/* States */

static void
go_to_change (TlView *view, int direction, gboolean extends)
{
  TlTimelineView *self = TL_TIMELINE_VIEW (view);
  TlAxis *axis = get_axis (view);
  TlTime t1 = tl_axis_get_t1 (axis);
  TlRow row;

  if (!tl_timeline_view_require_row (self, &row))
    return;

  TlTime time = tl_row_find_change (&row, tl_timeline_view_get_cursor (self, direction), direction);

  if (time == TL_TIME_NONE)
    {
      tl_document_inform (tl_view_get_document (view), "%s",
                          direction > 0 ? _ ("No later state") : _ ("No earlier state"));
      return;
    }
  tl_timeline_view_go_to (self, time);
  if (extends && t1 != TL_TIME_NONE)
    tl_axis_select (axis, t1, time);
}

static void
step_state (TlView *view, int direction)
{
  go_to_change (view, direction, FALSE);
}

static void
extend_selection (TlView *view, int direction)
{
  go_to_change (view, direction, TRUE);
}

static void
activate (TlView *view)
{
  tl_timeline_view_activate (TL_TIMELINE_VIEW (view),
                             tl_axis_get_selection (get_axis (view)).begin);
}

static void
clear_selection (TlView *view)
{
  tl_axis_clear_selection (get_axis (view));
  tl_timeline_select (get_timeline (view), TL_ROW_INDEX_NONE);
  tl_document_select_thread (tl_view_get_document (view), TL_THREAD_NONE);
}

/* Rows */

static void
step_row (TlView *view, int distance)
{
  TlScene *scene = get_scene (view);
  int n_rows = tl_row_tree_get_count (scene->rows);
  int index = tl_timeline_get_selected (get_timeline (view), NULL);

  if (n_rows == 0)
    return;
  if (index == TL_ROW_INDEX_NONE && ABS (distance) == 1)
    index = tl_scene_get_row_at (scene, tl_scene_get_ruler_height (scene));
  else
    index += distance;
  tl_timeline_pick (get_timeline (view), CLAMP (index, 0, n_rows - 1), TL_TIME_NONE);
}

static void
step_page (TlView *view, int direction)
{
  TlScene *scene = get_scene (view);
  int n_rows = tl_scene_get_scrolling_area (scene).height / tl_scene_get_row_height (scene);

  step_row (view, direction * MAX (1, n_rows));
}

static void
toggle_fold (TlView *view)
{
  TlRow row;

  if (tl_timeline_view_require_row (TL_TIMELINE_VIEW (view), &row))
    tl_row_tree_set_folded (get_scene (view)->rows, row.key, !(row.flags & TL_ROW_IS_FOLDED));
}

static void
fold_all (TlView *view, gboolean is_folded)
{
  tl_row_tree_fold_all (get_scene (view)->rows, is_folded);
}

static void
move_row (TlView *view, int direction)
{
  TlTimeline *timeline = get_timeline (view);

  if (!tl_timeline_view_require_row (TL_TIMELINE_VIEW (view), NULL))
    return;

  TlRowMove move =
      tl_row_move_by (get_scene (view), tl_timeline_get_selected (timeline, NULL), direction);

  tl_row_move_apply (&move, timeline);
  tl_timeline_select (timeline, tl_timeline_get_selected (timeline, NULL));
}

static void
resize_row (TlView *view, int direction)
{
  TlRowTree *rows = get_scene (view)->rows;
  TlRow row;

  if (!tl_timeline_view_require_row (TL_TIMELINE_VIEW (view), &row))
    return;

  int index = tl_timeline_get_selected (get_timeline (view), NULL);
  int size = tl_row_tree_get_offset (rows, index + 1) - tl_row_tree_get_offset (rows, index);
  int least = MIN (row.size ? row.size : TL_ROW_SIZE_USUAL, TL_ROW_SIZE_USUAL);

  tl_row_tree_set_size (rows, row.key, MAX (size + direction * SIZE_STEP, least));
}

/* The whole picture */

static void
show_legend (TlView *view)
{
  GtkWidget *timeline = GTK_WIDGET (get_timeline (view));
  const TlTimelineViewClass *klass = TL_TIMELINE_VIEW_GET_CLASS (view);
  GtkPopover *popover = g_object_get_data (G_OBJECT (timeline), "tl-legend");
  GdkRectangle corner = { get_scene (view)->width * 2 / 3, 0, 1, 1 };

  if (!gtk_widget_get_mapped (timeline))
    return;
  if (popover == NULL)
    {
      popover = tl_legend_new (timeline, tl_timeline_view_get_legend (TL_TIMELINE_VIEW (view)),
                               klass->marks);
      g_object_set_data (G_OBJECT (timeline), "tl-legend", popover);
    }
  gtk_popover_set_pointing_to (popover, &corner);
  gtk_popover_popup (popover);
}

static TlColourKey
get_key (TlView *view)
{
  const TlTimelineViewClass *klass = TL_TIMELINE_VIEW_GET_CLASS (view);
  const TlRowStyle *const *legend = tl_timeline_view_get_legend (TL_TIMELINE_VIEW (view));

  if (legend != NULL && legend[0]->kind == TL_ROW_STATES)
    return (TlColourKey){ legend[0]->states, TL_N_STATES };
  return klass->key;
}

/* Names the view, the trace and the date, since a picture is read without the window. */
static char *
make_caption (TlView *view)
{
  const char *trace = tl_document_get_title (tl_view_get_document (view));
  g_autofree char *title =
      g_strdup_printf (_ ("%s of %s"), _ (tl_view_get_info (view)->title), trace);
  TlAxis *axis = tl_view_get_axis (view);
  TlTime time = tl_axis_get_visible (axis).begin;

  if (!tl_time_has_date (time))
    return g_steal_pointer (&title);

  g_autofree char *date = tl_time_format_date (time, tl_axis_get_time_style (axis));

  return g_strdup_printf ("%s, %s", title, date);
}

static void
save_picture (TlView *view, const char *path, TlPictureFormat format)
{
  TlDocument *document = tl_view_get_document (view);
  g_autofree char *caption = make_caption (view);

  if (tl_document_check_output (document, path))
    tl_export_picture (document, get_scene (view), get_key (view), caption, format, path);
}

static void
save_png (GtkWidget *view, const char *path)
{
  save_picture (TL_VIEW (view), path, TL_PICTURE_PNG);
}

static void
save_svg (GtkWidget *view, const char *path)
{
  save_picture (TL_VIEW (view), path, TL_PICTURE_SVG);
}

/* @format is a TlPictureFormat. */
static void
export_picture (TlView *view, int format)
{
  gboolean is_png = format == TL_PICTURE_PNG;
  g_autofree char *name = g_strconcat (tl_view_get_info (view)->id, is_png ? ".png" : ".svg", NULL);

  if (gtk_widget_get_mapped (GTK_WIDGET (get_timeline (view))))
    tl_choose_file_to_save (GTK_WIDGET (view), _ ("Export Timeline"), name,
                            is_png ? save_png : save_svg);
  else
    tl_document_inform (tl_view_get_document (view), "%s", _ ("This view has nothing to export"));
}

#define GROUP TL_COMMAND_STARTS_GROUP
#define MENU TL_COMMAND_IN_MENU
#define CONTEXT (MENU | TL_COMMAND_IN_CONTEXT)
#define SELECTION N_ ("Selection")
#define ROWS N_ ("Rows")

const TlCommand tl_timeline_commands[] = {
  { "previous-state", "tl-previous-state-symbolic", N_ ("Previous State"), NULL, "Left comma", NULL,
    NULL, GROUP, SELECTION, step_state, -1 },
  { "next-state", "tl-next-state-symbolic", N_ ("Next State"), NULL, "Right period", NULL, NULL, 0,
    SELECTION, step_state, 1 },
  { "extend-backward", NULL, N_ ("Select to Previous State"), NULL, "<Shift>Left", NULL, NULL, MENU,
    SELECTION, extend_selection, -1 },
  { "extend-forward", NULL, N_ ("Select to Next State"), NULL, "<Shift>Right", NULL, NULL, MENU,
    SELECTION, extend_selection, 1 },
  { "activate", NULL, N_ ("Open Interval"), NULL, "Return", activate, NULL, CONTEXT, SELECTION },
  { "clear-selection", NULL, N_ ("Clear Selection"), NULL, "Escape", clear_selection, NULL, CONTEXT,
    SELECTION },

  { "previous-row", "go-up-symbolic", N_ ("Previous Row"), NULL, "Up", NULL, NULL, 0, ROWS,
    step_row, -1 },
  { "next-row", "go-down-symbolic", N_ ("Next Row"), NULL, "Down", NULL, NULL, 0, ROWS, step_row,
    1 },
  { "previous-page", NULL, N_ ("Page Up"), NULL, "Page_Up", NULL, NULL, MENU, ROWS, step_page, -1 },
  { "next-page", NULL, N_ ("Page Down"), NULL, "Page_Down", NULL, NULL, MENU, ROWS, step_page, 1 },
  { "first-row", NULL, N_ ("First Row"), NULL, "<Control>Home", NULL, NULL, MENU, ROWS, step_row,
    -G_MAXINT / 2 },
  { "last-row", NULL, N_ ("Last Row"), NULL, "<Control>End", NULL, NULL, MENU, ROWS, step_row,
    G_MAXINT / 2 },
  { "search-rows", NULL, N_ ("Filter Rows"), NULL, "slash", tl_timeline_view_focus_search, NULL,
    MENU, ROWS },
  { "fold", NULL, N_ ("Fold or Unfold Row"), NULL, "space", toggle_fold, NULL, MENU, ROWS },
  { "fold-all", NULL, N_ ("Fold All"), NULL, NULL, NULL, NULL, MENU, ROWS, fold_all, TRUE },
  { "unfold-all", NULL, N_ ("Unfold All"), NULL, "asterisk", NULL, NULL, MENU, ROWS, fold_all,
    FALSE },
  { "move-up", NULL, N_ ("Move Row Up"), NULL, "<Alt>Up", NULL, NULL, MENU, ROWS, move_row, -1 },
  { "move-down", NULL, N_ ("Move Row Down"), NULL, "<Alt>Down", NULL, NULL, MENU, ROWS, move_row,
    1 },
  { "taller", NULL, N_ ("Make Row Taller"), NULL, "<Control>Down", NULL, NULL, MENU, ROWS,
    resize_row, 1 },
  { "shorter", NULL, N_ ("Make Row Shorter"), NULL, "<Control>Up", NULL, NULL, MENU, ROWS,
    resize_row, -1 },
  { "pin", NULL, N_ ("Pin or Unpin Row"), NULL, "p", tl_timeline_view_toggle_pin, NULL, CONTEXT },

  { "legend", NULL, N_ ("Legend"), NULL, "l", show_legend, NULL, MENU | GROUP },
  { "export-png", NULL, N_ ("Export as PNG…"), NULL, "<Control>e", NULL, NULL, MENU, NULL,
    export_picture, TL_PICTURE_PNG },
  { "export-svg", NULL, N_ ("Export as SVG…"), NULL, NULL, NULL, NULL, MENU, NULL, export_picture,
    TL_PICTURE_SVG },
  { NULL },
};

const TlCommand tl_timeline_chart_commands[] = {
  { "previous-row", NULL, N_ ("Previous Chart"), NULL, "Up", NULL, NULL, MENU | GROUP, NULL,
    step_row, -1 },
  { "next-row", NULL, N_ ("Next Chart"), NULL, "Down", NULL, NULL, MENU, NULL, step_row, 1 },
  { "pin", NULL, N_ ("Pin or Unpin Row"), NULL, "p", tl_timeline_view_toggle_pin, NULL, CONTEXT },
  { "clear-selection", NULL, N_ ("Clear Selection"), NULL, "Escape", clear_selection, NULL,
    CONTEXT },
  { "export-png", NULL, N_ ("Export as PNG…"), NULL, NULL, NULL, NULL, MENU | GROUP, NULL,
    export_picture, TL_PICTURE_PNG },
  { "export-svg", NULL, N_ ("Export as SVG…"), NULL, NULL, NULL, NULL, MENU, NULL, export_picture,
    TL_PICTURE_SVG },
  { NULL },
};
