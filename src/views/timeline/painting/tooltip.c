#include "views/timeline/painting/tooltip.h"

#include "core/text/text.h"
#include "views/timeline/painting/ticks.h"

#include <glib/gi18n.h>
#include <math.h>

#define BOOKMARK_REACH 4

static void
append_text (GString *markup, const char *text)
{
  g_autofree char *printable = tl_text_to_printable (text, -1);
  g_autofree char *escaped = g_markup_escape_text (printable, -1);

  g_string_append (markup, escaped);
}

static char *
to_markup (const TlDetails *details, TlAxis *axis)
{
  GString *markup = g_string_new ("<b>");

  append_text (markup, details->title);
  g_string_append (markup, "</b>");
  for (guint i = 0; i < details->sentence->len; i++)
    {
      g_string_append (markup, i == 0 ? "\n" : "");
      append_text (markup, g_array_index (details->sentence, TlDetailsItem, i).text);
    }

  for (guint i = 0; i < details->rows->len; i++)
    {
      const TlDetailsItem *item = &g_array_index (details->rows, TlDetailsItem, i);
      g_autofree char *time =
          item->time == TL_TIME_NONE ? NULL : tl_axis_format_time (axis, item->time);

      if (time == NULL && item->text == NULL)
        continue;
      g_string_append (markup, "\n<span alpha=\"70%\">");
      append_text (markup, item->key);
      g_string_append (markup, ":</span> ");
      append_text (markup, time ? time : item->text);
    }
  return g_string_free (markup, FALSE);
}

static gboolean
has_room_for_name (const TlScene *scene, const TlRow *row)
{
  TlBox expander = tl_scene_get_expander_box (scene, row);
  TlBox column = tl_scene_get_column_box (scene, 0);

  return expander.x + 2 * expander.width + tl_font_measure (scene->bold_font, row->name) <
         column.x + column.width;
}

/* Returns: (nullable): NULL if it would only repeat what is in sight. */
static TlDetails *
describe_name (TlScene *scene, const TlRow *row)
{
  g_autoptr (TlDetails) details = tl_details_new (row->name);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 1; row->style && row->style->cell && scene->columns[i].title != NULL; i++)
    {
      row->style->cell (row, i, scene, g_string_truncate (text, 0));
      if (text->len > 0)
        tl_details_add (details, _ (scene->columns[i].title), "%s", text->str);
    }
  return details->rows->len == 0 && has_room_for_name (scene, row) ? NULL
                                                                   : g_steal_pointer (&details);
}

static TlDetails *
describe_pixel (TlScene *scene, const TlRow *row, TlRange pixel)
{
  TlSummary summary;
  TlInterval interval;

  if (row->style == NULL || row->id == TL_ROW_NONE)
    return NULL;

  tl_history_summarize (row->history, row->id, pixel, &summary);
  if (summary.count > 2)
    return tl_row_describe_crowd (row, &summary, pixel);

  /* Of two that meet here, the briefer is the harder to point at. */
  TlInterval other;
  gboolean has_first = tl_row_find (row, pixel.begin, &interval);
  TlTime next = tl_row_find_change (row, pixel.begin, 1);

  if (tl_range_contains (pixel, next) && tl_row_find (row, next, &other) &&
      (!has_first || tl_range_length (other.range) < tl_range_length (interval.range)))
    return tl_row_describe (row, &other, scene->axis);
  return has_first ? tl_row_describe (row, &interval, scene->axis) : NULL;
}

static gboolean
knows_thread_state (const TlRow *row, TlRange pixel)
{
  TlInterval interval;

  return row->style != NULL && row->style->losses == TL_LOSSES_WHERE_UNKNOWN &&
         tl_row_find (row, pixel.begin, &interval) && interval.range.end >= pixel.end &&
         interval.payload.state != TL_THREAD_UNKNOWN;
}

static void
add_gaps (const TlScene *scene, const TlRow *row, TlRange pixel, TlDetails **details)
{
  const TlGap *uncovered = NULL;
  guint64 n_events = 0;
  gboolean has_loss = FALSE;

  for (guint i = 0; i < scene->gaps->len; i++)
    {
      const TlGap *gap = &g_array_index (scene->gaps, TlGap, i);

      if (!tl_gap_touches (gap, pixel) || !tl_row_suffers_gap (row, gap))
        continue;

      has_loss |= tl_gap_is_loss (gap);
      if (tl_gap_is_loss (gap))
        n_events += gap->loss.n_events;
      else if (uncovered == NULL)
        uncovered = gap;
    }
  if ((!has_loss && uncovered == NULL) || knows_thread_state (row, pixel))
    return;

  if (*details == NULL)
    *details = tl_details_new (row->name);
  if (uncovered != NULL)
    tl_details_take (*details, _ ("Not covered"), tl_gap_describe (uncovered));
  if (n_events > 0)
    tl_details_add (*details, _ ("Lost events"), _ ("%lu around here"), (gulong) n_events);
  else if (has_loss)
    tl_details_add (*details, _ ("Lost events"), "%s", _ ("an unknown number around here"));
}

static TlDetails *
describe_bookmark (const TlScene *scene, double x)
{
  for (guint i = scene->bookmarks->len; i-- > 0;)
    {
      const TlBookmark *bookmark = &g_array_index (scene->bookmarks, TlBookmark, i);

      if (x >= tl_scene_time_to_x (scene, bookmark->range.begin) - BOOKMARK_REACH &&
          x <= tl_scene_time_to_x (scene, bookmark->range.end) + BOOKMARK_REACH)
        {
          TlDetails *details = tl_details_new (bookmark->note);

          tl_details_add_time (details, _ ("Bookmark"), bookmark->range.begin);
          return details;
        }
    }
  return NULL;
}

static TlDetails *
describe_ruler (const TlScene *scene, double x)
{
  TlDetails *details = describe_bookmark (scene, x);

  if (details != NULL || tl_axis_has_durations (scene->axis))
    return details;

  g_autofree char *time = tl_axis_format_time (scene->axis, tl_scene_x_to_time (scene, x));
  g_autofree char *origin = tl_ticks_format_origin (scene->axis);

  details = tl_details_new (time);
  if (origin != NULL)
    tl_details_add (details, _ ("The ruler counts from"), "%s", origin);
  return details;
}

static TlDetails *
describe (TlScene *scene, TlPoint point)
{
  TlBox area = tl_scene_get_time_area (scene);
  int index = tl_scene_get_row_at (scene, point.y);

  if (point.y < area.y && point.x >= area.x)
    return describe_ruler (scene, point.x);
  if (index == TL_ROW_INDEX_NONE || point.x >= area.x + area.width)
    return NULL;

  TlRow row = tl_row_tree_get (scene->rows, index);

  if (point.x < area.x)
    return describe_name (scene, &row);
  if (row.style != NULL && row.style->describe_point != NULL)
    return row.style->describe_point (&row, scene, tl_scene_get_row_box (scene, index), point);

  TlRange pixel = { tl_scene_x_to_time (scene, point.x), tl_scene_x_to_time (scene, point.x + 1) };

  pixel.end = MAX (pixel.end, pixel.begin + 1);

  TlDetails *details = describe_pixel (scene, &row, pixel);

  if (details != NULL && details->rows->len > details->n_tooltip_rows)
    g_array_set_size (details->rows, details->n_tooltip_rows);
  add_gaps (scene, &row, pixel, &details);
  return details;
}

char *
tl_tooltip_get_markup (TlScene *scene, TlPoint point)
{
  g_autoptr (TlDetails) details = describe (scene, point);

  return details ? to_markup (details, scene->axis) : NULL;
}
