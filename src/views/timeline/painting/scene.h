/* All that a frame of a timeline shows, and where. It needs no widget and no display. */
#pragma once

#include "state/analyses/events/event-list.h"
#include "views/base/document.h"
#include "views/timeline/rows/highlight.h"
#include "views/timeline/rows/row-tree.h"

/* A column of text left of the time area. The first has the rows' names and any spare width. */
typedef struct
{
  const char *title;  /* Marked with N_(). */
  const char *sample; /* As wide as its widest cell. */
  gboolean stays;     /* Never hidden. A narrow gutter hides the others, last first. */
} TlGutterColumn;

#define TL_COLUMN_NONE (-1)
#define TL_TEXT_PADDING 6

struct _TlScene
{
  TlAxis *axis;
  TlRowTree *rows;
  TlHighlight *highlight;
  const TlGutterColumn *columns; /* Up to an empty entry. */
  int sorted_column;             /* TL_COLUMN_NONE if the rows cannot be sorted. */
  gboolean is_descending;
  guint empty_columns; /* A bit for each column that no row fills, and which is left out. */

  TlFont *font, *bold_font;
  TlPalette palette;
  int width, height;
  double row_lines;        /* The height of a row, in lines of text. */
  gboolean stretches_rows; /* Rows grow beyond @row_lines to fill the height. */
  int scroll;              /* Pixels. */

  guint64 selected_key;
  gboolean has_focus;
  TlRange zoom_band; /* Being dragged out; empty otherwise. */
  TlBox drop_line;   /* Where a dragged row would land; without width otherwise. */

  TlTime loaded_until;       /* TL_TIME_MAX once everything is loaded. */
  const char *unloaded_note; /* Says why the rest is missing. */
  GArray *gaps;              /* TlGap */
  GArray *bookmarks;         /* TlBookmark */
  TlEventList *matches;      /* Nullable: the events that the search has found. */

  /* Optional. It draws over the rows, clipped to the time area. */
  void (*overlay) (TlScene *scene, TlCanvas *canvas, gpointer data);
  gpointer overlay_data;
};

/* @columns is nullable, and must outlive the scene. */
TlScene *tl_scene_new (TlAxis *axis, TlRowTree *rows, const TlGutterColumn *columns);
void tl_scene_free (TlScene *self);

void tl_scene_set_font (TlScene *self, const PangoFontDescription *description);

/* Geometry, in logical pixels */

int tl_scene_get_ruler_height (const TlScene *self);
/* Of a row of the usual size. */
int tl_scene_get_row_height (const TlScene *self);
/* Of all the rows before @index, which can be their count. */
int tl_scene_measure_rows (const TlScene *self, int index);
/* Below the ruler and after the names. */
TlBox tl_scene_get_time_area (const TlScene *self);

/* A time outside the visible range has an x outside the time area. */
double tl_scene_time_to_x (const TlScene *self, TlTime time);
/* The nanosecond that is at @x, kept within the visible range or at its end. */
TlTime tl_scene_x_to_time (const TlScene *self, double x);

/* The pinned rows that stay in place: those that fit in half of the height. */
int tl_scene_count_fixed_rows (const TlScene *self);
/* The part of the scene in which the other rows scroll. */
TlBox tl_scene_get_scrolling_area (const TlScene *self);
/* The top of a row, which can be scrolled out of sight. */
double tl_scene_get_row_y (const TlScene *self, int index);
/* All of its width and height. */
TlBox tl_scene_get_row_band (const TlScene *self, int index);
/* Where its bars are. */
TlBox tl_scene_get_row_box (const TlScene *self, int index);
/* Where an arrow meets a row: its middle, or just outside the time area if it is out of sight.
 * Returns: whether it is in sight. */
gboolean tl_scene_get_row_anchor (const TlScene *self, int index, double *y);
/* Returns: TL_ROW_INDEX_NONE if no row is there. */
int tl_scene_get_row_at (const TlScene *self, double y);

/* Its width is 0 if the gutter is too narrow for it. Its y and height are those of its title. */
TlBox tl_scene_get_column_box (const TlScene *self, guint column);
int tl_scene_get_column_at (const TlScene *self, double x);
/* The square of the row's fold arrow; its name follows. Only x and the size are set. */
TlBox tl_scene_get_expander_box (const TlScene *self, const TlRow *row);
/* Deeper rows are indented no further. */
guint tl_scene_get_deepest_indent (const TlScene *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlScene, tl_scene_free)
