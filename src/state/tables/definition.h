/* The definition of a table: a name, documented columns, parameters, and a function that lists the
 * rows of a range. The command line and the window both read it through a TlTableCursor.
 *
 * To add one, define `const TlTableDef tl_NAME_table` and name it in table-list.h. It then has a
 * command and a view. threads-table.c is a short example. */
#pragma once

#include "core/text/table-writer.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

typedef struct _TlTableDef TlTableDef;
typedef struct _TlTableCursor TlTableCursor;

/* The C type of the struct member that holds a column's value. */
typedef enum
{
  TL_STORED_NOWHERE,
  TL_STORED_INT64,
  TL_STORED_INT32,
  TL_STORED_UINT32,
  TL_STORED_UINT16,
  TL_STORED_DOUBLE,
  TL_STORED_STRING,
  TL_STORED_RANGE,
} TlStorage;

/* For a TlTableColumn: its value is @member of the struct @Row. */
/* clang-format off */
#define TL_MEMBER(Row, member)                                                                     \
  .offset = G_STRUCT_OFFSET (Row, member),                                                         \
  .storage = _Generic (((Row *) NULL)->member,                                                     \
                       gint64: TL_STORED_INT64, guint64: TL_STORED_INT64,                          \
                       gint32: TL_STORED_INT32, guint32: TL_STORED_UINT32,                         \
                       guint16: TL_STORED_UINT16, double: TL_STORED_DOUBLE,                        \
                       char *: TL_STORED_STRING, const char *: TL_STORED_STRING,                   \
                       TlRange: TL_STORED_RANGE)
/* clang-format on */

typedef enum
{
  TL_BARS_NONE,
  TL_BARS_OF_SUM,     /* A cell's share of the sum over its row and the row's siblings. */
  TL_BARS_OF_LARGEST, /* Its share of the largest among those. */
} TlBars;

/* Mark the title, the documentation and the group with N_().
 *
 *   Type                  Its member holds                            Unknown if
 *   TEXT                  a string, or a TlStringId of the model      NULL
 *   INTEGER               any integer
 *   TIME, BYTES, RATE     a 64-bit integer                            G_MININT64
 *   DURATION              the same, or a TlRange, for its length      G_MININT64
 *   NUMBER, PERCENT       a double                                    NAN
 *   NUMBER                or, to be exact, a string as JSON has it    NULL
 *   ID                    a gint32 or a gint64                        TL_TID_NONE, TL_ID_NONE
 *   THREAD, THREAD_NAME   a TlThreadId                                TL_THREAD_NONE
 *   CPU                   a TlCpuId                                   TL_CPU_ID_NONE
 *   HOST                  a host's index, unless it is TL_HOST_COLUMN TL_HOST_ANY
 *
 * A row leads to its first THREAD and CPU, and to its start_ns and end_ns or its time_ns. */
typedef struct
{
  const char *key;   /* In CSV and JSON. */
  const char *title; /* For people. NULL keeps the column to CSV and JSON. */
  TlColumnType type;
  const char *doc; /* For --help and the heading's tooltip. */

  /* The rest is optional. These concern the window only. */
  const char *group;       /* A small line above the title. */
  const char *short_title; /* Instead of the title. */
  const char *sample;      /* A text that the column must be wide enough for. */
  gboolean gives_way;      /* Hidden, except from CSV, when the table is too narrow for it. */
  gboolean is_optional;    /* Hidden, except from CSV, while all its cells are empty or 0. */
  gboolean hides_zero;     /* A cell of 0 is blank, so that the others stand out. */
  gboolean is_change;      /* Its cells have a + or a −. */
  TlBars bars;
  /* Instead of @bars: each cell has a bar for its share of what this returns. */
  gint64 (*get_whole) (gconstpointer row);
  /* Returns: (transfer full): the text of the cell in the cursor's row, or NULL for the usual. */
  char *(*label) (TlTableCursor *cursor);

  /* As @label, but for the command line's text format too. The window ignores it in a text column,
   * which it exports as it shows it. */
  char *(*format) (gconstpointer row);
  /* The text format prints it last, where long text cannot push the figures off the terminal. */
  gboolean is_printed_last;

  /* For a thread that no kernel trace shows: the offset of a gint64 with its TID, or in a
   * TL_COLUMN_THREAD_NAME of a string with its name. */
  gsize stand_in;

  /* For a text column that shows integers too. SQL has the cell as a number if this says so. */
  gboolean (*is_integer) (gconstpointer row);

  TlStorage storage; /* TL_MEMBER() sets these two. */
  gsize offset;
} TlTableColumn;

/* The host of the row's thread or CPU. People see it only if there are several. */
#define TL_HOST_COLUMN                                                                             \
  {                                                                                                \
    "host", N_ ("Host"), TL_COLUMN_HOST, N_ ("The machine")                                        \
  }

typedef enum
{
  /* It only groups its children. It is dimmed, is not sorted, and is not in CSV or JSON. */
  TL_TABLE_ROW_HEADING = 1 << 0,
  TL_TABLE_ROW_TOTAL = 1 << 1,    /* It sums up its siblings: it is bold, and stays first. */
  TL_TABLE_ROW_EXPANDED = 1 << 2, /* Until the user collapses it. */
  TL_TABLE_ROW_LAZY = 1 << 3,     /* It has children, which are listed once the user expands it. */
} TlTableRowFlags;

/* The first member of each row of a nested table. A row is followed by its descendants. */
typedef struct
{
  guint64 key; /* The same in every reading, so that the row stays selected or expanded. */
  guint depth; /* How many ancestors it has. */
  TlTableRowFlags flags;
} TlNesting;

/* For a child of @parent, or a top row if that is NULL. @id is unique among its siblings. */
static inline TlNesting
tl_nesting_below (const TlNesting *parent, guint64 id, TlTableRowFlags flags)
{
  guint64 key = ((parent ? parent->key : 0) + id + 1) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);

  return (TlNesting){ key ^ key >> 32, parent ? parent->depth + 1 : 0, flags };
}

typedef enum
{
  TL_PARAMETER_FLAG,
  TL_PARAMETER_INTEGER,
  TL_PARAMETER_TEXT,
  TL_PARAMETER_CHOICE,
} TlParameterType;

/* An option of the table's command, and a control in its view. */
typedef struct
{
  const char *name; /* "kind", for --kind. */
  TlParameterType type;
  const char *doc;            /* NULL for one that only a view's own code sets. */
  const char *placeholder;    /* "KIND". A flag has none. */
  const char *const *choices; /* Up to a NULL. The first is the default. */

  /* Optional: another table that is read instead when this parameter is set to anything but 0. It
   * shares the parameters of this one. */
  const TlTableDef *variant;
  char letter;       /* Optional: 's', for -s. */
  const char *title; /* Optional: its control's label, marked with N_(). */
} TlTableParameter;

/* Read it with tl_table_cursor_find_host(). */
#define TL_HOST_PARAMETER                                                                          \
  {                                                                                                \
    "host", TL_PARAMETER_TEXT, "Only on this host, as “threads” names it", "NAME"                  \
  }

struct _TlTableDef
{
  const char *name;    /* Of its command and its view: "cpu-usage". */
  const char *summary; /* One line. */
  const char *details; /* Optional: more for --help. */

  /* The title of its view, marked with N_() as the summary then is. NULL for a table that is shown
   * by a view of its own. */
  const char *title;

  /* Optional: the kernel events that it needs, as "signal_generate,block_rq_*". A trace with none
   * of them gets a warning that says how to record them; one with any gives the view a tab. */
  const char *events;

  const TlTableColumn *columns;       /* Up to an empty entry, as is the next. */
  const TlTableParameter *parameters; /* Optional. */

  gboolean is_nested;   /* Its rows begin with a TlNesting. */
  gboolean reads_calls; /* It lists TlTableCursor.calls, and also takes tl_call_parameters. */

  /* Optional: rejects arguments that do not go together, before any trace is opened. */
  gboolean (*check) (TlTableCursor *cursor, GError **error);

  /* Lists the rows in the cursor's range, on any thread. The first call may also hide or drop
   * columns. To list the rows in batches, see TlTableCursor.has_more.
   * Returns: (transfer full): the structs that the columns' TL_MEMBER()s name, or NULL on error. */
  GArray *(*list) (TlTableCursor *cursor, GError **error);
};
