/* Writes typed rows as aligned text, CSV or a JSON array of objects.
 *
 * Add the cells from left to right; a row ends with its last cell. Text is for people, with units
 * and titles. CSV and JSON are for programs, with keys and integer nanoseconds. */
#pragma once

#include "core/base/timestamp.h"
#include "core/text/output.h"

typedef enum
{
  TL_FORMAT_TEXT,
  TL_FORMAT_CSV,
  TL_FORMAT_JSON,
} TlFormat;

/* What a column means, which decides its format and where a click on it leads. */
typedef enum
{
  TL_COLUMN_TEXT,
  TL_COLUMN_INTEGER,
  TL_COLUMN_TIME,     /* As text: seconds with nine decimals. */
  TL_COLUMN_DURATION, /* As text: "48.0 ms". */
  TL_COLUMN_NUMBER,   /* As text: two decimals. */
  TL_COLUMN_PERCENT,  /* From 0 to 100. As text: "12.5%". */
  TL_COLUMN_BYTES,    /* As text: "1.5 MB". */
  TL_COLUMN_RATE,     /* Bytes per second. As text: "1.5 MB/s". */
  TL_COLUMN_ID,       /* An integer that names something, such as a PID. */
  TL_COLUMN_THREAD,   /* Written as its TID. */
  TL_COLUMN_THREAD_NAME,
  TL_COLUMN_CPU,  /* Written as its number. */
  TL_COLUMN_HOST, /* Written as its name. */
} TlColumnType;

static inline gboolean
tl_column_type_is_text (TlColumnType type)
{
  return type == TL_COLUMN_TEXT || type == TL_COLUMN_THREAD_NAME || type == TL_COLUMN_HOST;
}

static inline gboolean
tl_column_type_is_id (TlColumnType type)
{
  return type == TL_COLUMN_ID || type == TL_COLUMN_THREAD || type == TL_COLUMN_CPU;
}

/* Returns: (transfer full): "1.5 MB/s". */
char *tl_rate_format (double bytes_per_second);

typedef struct
{
  const char *key;   /* In CSV and JSON; NULL leaves the column out of them. */
  const char *title; /* In text; NULL leaves the column out of it. */
  TlColumnType type;
} TlColumn;

typedef struct _TlTableWriter TlTableWriter;

/* @output and @columns must outlive it. */
TlTableWriter *tl_table_writer_new (TlOutput *output, TlFormat format, const TlColumn *columns,
                                    guint n_columns);
/* Ends the table, and frees the writer. */
void tl_table_writer_finish (TlTableWriter *self);

/* Any bytes. NULL is an empty cell. */
void tl_table_writer_add_text (TlTableWriter *self, const char *text);
/* The same, but in the text format it is indented, as in a tree. */
void tl_table_writer_add_indented (TlTableWriter *self, const char *text, guint depth);
/* For integers, times and durations. */
void tl_table_writer_add_int (TlTableWriter *self, gint64 number);
void tl_table_writer_add_double (TlTableWriter *self, double number);
/* A number that the caller has written out, in a form that JSON takes. */
void tl_table_writer_add_digits (TlTableWriter *self, const char *digits);
/* An empty cell in any column: null in JSON. */
void tl_table_writer_add_none (TlTableWriter *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlTableWriter, tl_table_writer_finish)
