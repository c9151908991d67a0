/* The list of a document's bookmarks, where their notes are edited. */
#include "views/base/view.h"
#include "widgets/layout.h"
#include "widgets/widgets.h"

#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE (TlBookmarksView, tl_bookmarks_view, TL, BOOKMARKS_VIEW, TlView)

struct _TlBookmarksView
{
  TlView parent_instance;

  GtkTreeView *list;
  GtkListStore *store;
  GtkCellRenderer *note_cell;
};

enum
{
  COLUMN_TIME,
  COLUMN_DURATION,
  COLUMN_NOTE,
};

G_DEFINE_FINAL_TYPE (TlBookmarksView, tl_bookmarks_view, TL_TYPE_VIEW)

static int
count_bookmarks (TlView *view)
{
  return tl_document_get_bookmarks (tl_view_get_document (view))->len;
}

/* Returns: -1 if no bookmark is under the cursor. */
static int
get_cursor (TlView *view)
{
  g_autoptr (GtkTreePath) path = NULL;

  gtk_tree_view_get_cursor (TL_BOOKMARKS_VIEW (view)->list, &path, NULL);
  return MIN (path ? gtk_tree_path_get_indices (path)[0] : -1, count_bookmarks (view) - 1);
}

static void
set_cursor (TlBookmarksView *self, int index, gboolean start_editing)
{
  g_autoptr (GtkTreePath) path = gtk_tree_path_new_from_indices (index, -1);

  gtk_tree_view_set_cursor (self->list, path, gtk_tree_view_get_column (self->list, COLUMN_NOTE),
                            start_editing);
}

static void
go_to_bookmark (TlView *view)
{
  TlDocument *document = tl_view_get_document (view);
  TlTarget target = tl_target (NULL);

  if (get_cursor (view) < 0)
    return;

  target.range = tl_document_get_bookmark (document, get_cursor (view))->range;
  tl_document_reveal (document, &target);
}

/* A cell that is always editable would take every click and Enter for itself. */
static void
edit_note (TlView *view)
{
  TlBookmarksView *self = TL_BOOKMARKS_VIEW (view);

  if (get_cursor (view) < 0)
    return;

  gtk_widget_grab_focus (GTK_WIDGET (self->list));
  g_object_set (self->note_cell, "editable", TRUE, NULL);
  set_cursor (self, get_cursor (view), TRUE);
  g_object_set (self->note_cell, "editable", FALSE, NULL);
}

static void
on_note_edited (TlView *view, const char *path, const char *note)
{
  TlDocument *document = tl_view_get_document (view);
  int index = g_ascii_strtoll (path, NULL, 10);

  if (index < count_bookmarks (view))
    tl_document_add_bookmark (document, tl_document_get_bookmark (document, index)->range, note);
}

static void
remove_bookmark (TlView *view)
{
  if (get_cursor (view) >= 0)
    tl_document_remove_bookmark (tl_view_get_document (view), get_cursor (view));
}

static const TlCommand commands[] = {
  { "go", "go-jump-symbolic", N_ ("Go to Bookmark"), NULL, "Return", go_to_bookmark },
  { "edit", "document-edit-symbolic", N_ ("Edit Note"), NULL, "F2", edit_note },
  { "remove", "user-trash-symbolic", N_ ("Remove Bookmark"), NULL, "Delete", remove_bookmark },
  { NULL },
};

static void
append_bookmark (TlBookmarksView *self, const TlBookmark *bookmark)
{
  TlRange range = bookmark->range;
  g_autofree char *time = tl_axis_format_time (tl_view_get_axis (TL_VIEW (self)), range.begin);
  g_autofree char *duration =
      tl_range_is_empty (range) ? NULL : tl_duration_format (tl_range_length (range));

  gtk_list_store_insert_with_values (self->store, NULL, -1, COLUMN_TIME, time, COLUMN_DURATION,
                                     duration, COLUMN_NOTE, bookmark->note, -1);
}

static void
tl_bookmarks_view_refresh (TlView *view, TlChanges changes)
{
  TlBookmarksView *self = TL_BOOKMARKS_VIEW (view);
  int cursor = MAX (get_cursor (view), 0);

  if (!(changes & (TL_CHANGE_BOOKMARKS | TL_CHANGE_TIME_STYLE)))
    return;

  gtk_list_store_clear (self->store);
  for (int i = 0; i < count_bookmarks (view); i++)
    append_bookmark (self, tl_document_get_bookmark (tl_view_get_document (view), i));
  for (const TlCommand *command = commands; command->name != NULL; command++)
    tl_view_set_command_enabled (view, command->name, count_bookmarks (view) > 0);

  if (count_bookmarks (view) == 0)
    {
      tl_view_show_empty (view, _ ("No bookmarks"),
                          _ ("Select a time or a range, and press Ctrl+B to keep it with a note."),
                          NULL);
      return;
    }
  set_cursor (self, cursor, FALSE);
  tl_view_show_content (view);
}

static void
tl_bookmarks_view_constructed (GObject *object)
{
  TlBookmarksView *self = TL_BOOKMARKS_VIEW (object);
  GtkWidget *content = tl_layout_load (TL_LAYOUT ("bookmarks"), "store", &self->store, "list",
                                       &self->list, "note_cell", &self->note_cell, NULL);

  G_OBJECT_CLASS (tl_bookmarks_view_parent_class)->constructed (object);

  tl_connect_swapped (self->list, "row-activated", go_to_bookmark, self);
  tl_connect_swapped (self->note_cell, "edited", on_note_edited, self);
  tl_view_set_content (TL_VIEW (self), content);
}

static void
tl_bookmarks_view_class_init (TlBookmarksViewClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = tl_bookmarks_view_constructed;
  TL_VIEW_CLASS (klass)->refresh = tl_bookmarks_view_refresh;
}

static void
tl_bookmarks_view_init (TlBookmarksView *self)
{
}

const TlViewInfo tl_bookmarks_view_info = {
  .id = "bookmarks",
  .title = N_ ("Bookmarks"),
  .summary = N_ ("Your notes on times and ranges"),
  .kind = TL_VIEW_BOTTOM,
  .get_type = tl_bookmarks_view_get_type,
  .commands = { commands },
};
