/* One row of a timeline: a row of a history, with a name and a style that says how it looks. */
#pragma once

#include "state/analyses/coverage/coverage.h"
#include "views/base/axis.h"
#include "views/base/details.h"
#include "views/timeline/canvas/canvas.h"

typedef struct _TlRow TlRow;
typedef struct _TlScene TlScene;

typedef enum
{
  /* Asleep or idle: a thin line at the row's foot, which adds nothing to a crowded row's height. */
  TL_LOOK_QUIET = 1 << 0,
  TL_LOOK_DOTTED = 1 << 1, /* For what is not known. */
  TL_LOOK_PICKED = 1 << 2, /* The style picks each interval's colour. */
} TlLookFlags;

typedef struct
{
  const char *name;     /* Marked with N_(). A state without one is not drawn. */
  TlColour light, dark; /* For each kind of theme. */
  float height;         /* Up to 1. */
  TlLookFlags flags;
} TlStateLook;

/* Which lost events are hatched on a row. */
typedef enum
{
  TL_LOSSES_NONE,
  TL_LOSSES_ALL,
  TL_LOSSES_PICKED,        /* The style's suffers_gap() picks them. */
  TL_LOSSES_OF_ROW_CPU,    /* Of any CPU if the row's is TL_CPU_ID_NONE. */
  TL_LOSSES_WHERE_UNKNOWN, /* For a thread: gaps of any CPU, where its state is unknown. */
} TlLossScope;

/* The edges of a bar where the recording stops showing something that may have lasted longer. */
typedef enum
{
  TL_OPEN_START = 1 << 0,
  TL_OPEN_END = 1 << 1,
} TlOpenEdges;

/* Every function is optional. The text that they append can be any bytes. */
typedef struct
{
  const char *title; /* Marked with N_(), for the legend. */
  TlRowKind kind;
  TlStateLook states[TL_N_STATES]; /* A counter has one, at TL_STATE_COUNTING. */
  TlLossScope losses;
  gboolean is_of_cpu;    /* It shows the row's CPU, and is marked with that CPU's matches. */
  gboolean has_instants; /* Its intervals have no width, so a click goes to one nearby. */

  /* See tl_palette_pick(). */
  TlColour (*pick_colour) (const TlRow *row, const TlPayload *payload, const TlPalette *palette);
  /* The text in a bar. For a counter it is the value, by default as a plain number. */
  void (*label) (const TlRow *row, const TlPayload *payload, GString *text);
  /* Fills the tooltip and the Details pane, which are titled with the row's name and, on an
   * axis of instants, end with the interval's times. By default it gives the state or the value. */
  void (*describe) (const TlRow *row, const TlInterval *interval, TlDetails *details);
  /* Whether a gap hides the rest of @interval, whose end and duration are then unknown. */
  gboolean (*lacks_end) (const TlRow *row, const TlInterval *interval);
  TlOpenEdges (*find_open_edges) (const TlRow *row, const TlInterval *interval);
  gboolean (*suffers_gap) (const TlRow *row, const TlGap *gap);
  /* The text in a column after the name, which is column 0. */
  void (*cell) (const TlRow *row, guint column, TlScene *scene, GString *text);
  /* Draws over the row's bars, which are in @box. A row without a history can be all decoration. */
  void (*decorate) (const TlRow *row, TlScene *scene, TlCanvas *canvas, TlBox box);
  /* For such a row: the tooltip at @point, or NULL. */
  TlDetails *(*describe_point) (const TlRow *row, TlScene *scene, TlBox box, TlPoint point);
} TlRowStyle;

typedef enum
{
  TL_ROW_IS_PART = 1 << 0,   /* Part of its parent: it is found, hidden and pinned with it. */
  TL_ROW_IS_HIDDEN = 1 << 1, /* Its children take its place. */
  TL_ROW_STARTS_FOLDED = 1 << 2,
  TL_ROW_IS_HEADING = 1 << 3,   /* On a shaded band. */
  TL_ROW_IS_MINOR = 1 << 4,     /* Its name is faint, and the search passes over it. */
  TL_ROW_HAS_MORE = 1 << 5,     /* It starts folded, and gets its children once it is unfolded. */
  TL_ROW_ESCAPES_FOLD = 1 << 6, /* It is shown whenever its parent is. */
  TL_ROW_IS_FILLED = 1 << 7,    /* With TL_ROW_HAS_MORE: it has got them. */

  /* The TlRowTree sets these. */
  TL_ROW_CAN_FOLD = 1 << 8,
  TL_ROW_IS_FOLDED = 1 << 9,
  TL_ROW_IS_PINNED = 1 << 10,
  TL_ROW_IS_GUEST = 1 << 11, /* Pinned from another timeline, whose columns differ. */
} TlRowFlags;

#define TL_ROW_KEY_NONE 0

/* A row's size is its height, as a percentage of the timeline's usual one. */
#define TL_ROW_SIZE_USUAL 100
#define TL_ROW_SIZE_MIN 80
#define TL_ROW_SIZE_MAX 1600

struct _TlRow
{
  /* Unique among the timeline's rows, and the same when they are rebuilt, even in a later run.
   * Folds, pins and the selection refer to it. */
  guint64 key;
  const char *name;        /* Any bytes. */
  const TlRowStyle *style; /* NULL for a row that is only a name. */
  TlHistory *history;
  TlRowId id;
  TlRowFlags flags;

  TlThreadId thread; /* Whose it is: selecting the row selects the thread. */
  gint64 number;     /* If above 0, searching for it finds the row: a TID, say. */
  TlCpuId cpu;       /* For TL_LOSSES_OF_ROW_CPU. */
  guint32 subject;   /* For the style's functions, as is @data. */
  guint depth;       /* The TlRowTree sets it. */
  gpointer data;

  guint node;       /* The TlRowTree sets it: its TlRowNode, or none for a guest. */
  guint32 level;    /* For the style's functions: the depth of a row of calls. */
  guint16 size;     /* Until the user changes it. 0 is the usual one. */
  const char *note; /* Nullable: faint text after the name. */

  /* These name it in another recording; see row-ref.h. Both are nullable and must outlive it. */
  const char *group; /* What it belongs to, such as a thread's process. */
  const char *alias; /* Replaces a name that varies, such as one with a count. */
};

/* A key for a row that is shown among rows of other origins, each with its own @space. */
static inline guint64
tl_row_key_derive (guint64 space, guint64 key)
{
  const guint64 multiplier = G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  guint64 mixed = (space + 1) * multiplier;

  return ((mixed ^ mixed >> 29) + key) * multiplier >> 1 | G_GUINT64_CONSTANT (1) << 63;
}

static inline TlColour
tl_state_look_get_colour (const TlStateLook *look, const TlPalette *palette)
{
  return palette->is_dark ? look->dark : look->light;
}

/* Fails where the row has nothing to draw. */
gboolean tl_row_find (const TlRow *row, TlTime time, TlInterval *interval);

/* The nearest change of state after @time, or before it if @direction is negative.
 * Returns: TL_TIME_NONE without one. */
TlTime tl_row_find_change (const TlRow *row, TlTime time, int direction);

/* Replaces the content of @text. */
void tl_row_get_label (const TlRow *row, const TlPayload *payload, GString *text);

TlDetails *tl_row_describe (const TlRow *row, const TlInterval *interval, TlAxis *axis);

/* Describes a stretch whose intervals are too narrow to draw one by one. */
TlDetails *tl_row_describe_crowd (const TlRow *row, const TlSummary *summary, TlRange range);

/* Whether @gap concerns the row; with TL_LOSSES_WHERE_UNKNOWN, only where its state is unknown. */
gboolean tl_row_suffers_gap (const TlRow *row, const TlGap *gap);
