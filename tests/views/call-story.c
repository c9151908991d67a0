#include "views/call-story.h"

#include "views/timeline/painting/tooltip.h"

/* Thread 1: main [0, 100) calls parse [10, 20), parse [30, 60) and write [70, 90); the second parse
 * calls lex [40, 50). Thread 2: main [0, 40). In microseconds. */
static const char story[] =
    "[{'ph':'M','name':'thread_name','pid':1,'tid':1,'args':{'name':'first'}},"
    "{'ph':'M','name':'thread_name','pid':1,'tid':2,'args':{'name':'second'}},"
    "{'ph':'X','name':'main','pid':1,'tid':1,'ts':0,'dur':100},"
    "{'ph':'X','name':'parse','pid':1,'tid':1,'ts':10,'dur':10},"
    "{'ph':'X','name':'parse','pid':1,'tid':1,'ts':30,'dur':30},"
    "{'ph':'X','name':'lex','pid':1,'tid':1,'ts':40,'dur':10},"
    "{'ph':'X','name':'write','pid':1,'tid':1,'ts':70,'dur':20},"
    "{'ph':'X','name':'main','pid':1,'tid':2,'ts':0,'dur':40},"
    "{'ph':'i','name':'checkpoint','pid':1,'tid':1,'ts':65},"
    "{'ph':'C','name':'heap','pid':1,'tid':1,'ts':5,'args':{'bytes':7}}]";

TlWindow *
tl_story_open (void)
{
  g_autofree char *path = tl_test_scratch_path ("story.json");
  g_autofree char *json = g_strdelimit (g_strdup (story), "'", '"');

  g_assert_true (g_file_set_contents (path, json, -1, NULL));
  return tl_ui_open (path);
}

TlAxis *
tl_story_get_axis (TlWindow *window)
{
  return tl_document_get_axis (tl_window_get_document (window));
}

void
tl_story_press (const char *keys)
{
  tl_ui_key (keys);
  tl_ui_settle ();
}

void
tl_story_select_range (TlWindow *window, TlTime begin_us, TlTime end_us)
{
  tl_axis_select (tl_story_get_axis (window), begin_us * US, end_us * US);
  tl_ui_settle ();
}

TlScene *
tl_story_get_scene (TlView *view)
{
  return tl_timeline_view_get_scene (TL_TIMELINE_VIEW (view));
}

int
tl_story_find_row (TlView *view, const char *name)
{
  TlRowTree *rows = tl_story_get_scene (view)->rows;

  for (int i = 0; i < tl_row_tree_get_count (rows); i++)
    if (g_str_has_prefix (tl_row_tree_get (rows, i).name, name))
      return i;
  return TL_ROW_INDEX_NONE;
}

static gboolean
append_label (const TlInterval *interval, gpointer data)
{
  gpointer *row_and_text = data;
  const TlRow *row = row_and_text[0];
  g_autoptr (GString) label = g_string_new (NULL);

  if (row->style->states[interval->payload.state].name == NULL)
    return TRUE;
  tl_row_get_label (row, &interval->payload, label);
  g_string_append_printf (row_and_text[1], "%s:%ld ", label->str,
                          (long) tl_range_length (interval->range) / US);
  return TRUE;
}

void
tl_story_assert_row (TlView *view, const char *name, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);

  g_assert_cmpint (tl_story_find_row (view, name), !=, TL_ROW_INDEX_NONE);

  TlRow row = tl_row_tree_get (tl_story_get_scene (view)->rows, tl_story_find_row (view, name));

  tl_history_foreach (row.history, row.id, tl_history_get_extent (row.history, row.id), 0,
                      append_label, (gpointer[]){ &row, text });
  g_assert_cmpstr (text->str, ==, expected);
}

GdkPoint
tl_story_locate (TlView *view, const char *row, TlTime time)
{
  TlBox box = tl_scene_get_row_box (tl_story_get_scene (view), tl_story_find_row (view, row));

  return (GdkPoint){ (int) tl_scene_time_to_x (tl_story_get_scene (view), time),
                     (int) (box.y + box.height / 2) };
}

char *
tl_story_read_tooltip (TlView *view, const char *row, TlTime time)
{
  GdkPoint point = tl_story_locate (view, row, time);
  g_autofree char *markup =
      tl_tooltip_get_markup (tl_story_get_scene (view), (TlPoint){ point.x, point.y });
  char *text = NULL;

  g_assert_nonnull (markup);
  g_assert_true (pango_parse_markup (markup, -1, 0, NULL, &text, NULL, NULL));
  return text;
}

void
tl_story_choose (const char *name, int index)
{
  gtk_combo_box_set_active (GTK_COMBO_BOX (tl_ui_find (name)), index);
  tl_ui_settle ();
}
