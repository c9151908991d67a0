/* What `events` and the table of each event share. */
#pragma once

#include "state/sql/scan/scan.h"

/* The first columns of them all. */
enum
{
  TL_SQL_EVENT_TIME,
  TL_SQL_EVENT_CPU,
  TL_SQL_EVENT_THREAD,
  TL_SQL_N_EVENT_COLUMNS,
};

typedef struct
{
  TlSqlSink *sink;
  TlReplay *replay;
  GString *text;           /* For the cell that is being read. */
  const TlEvent *event;    /* The current one. */
  const TlField *fields[]; /* By column, in the table of one event. Each is nullable. */
} TlSqlEventRow;

/* A table with those columns, whose scan is in time order. */
TlSqlTable *tl_sql_event_table_new (const char *name, const char *doc, TlSqlScanFunc scan);

/* From a class hook: adds the events of @klass to @sink, with the cells that @get_cell gives for
 * the columns after the first ones. Returns: (transfer none): its row, with room for @n_fields. */
TlSqlEventRow *tl_sql_event_row_attach (TlReplay *replay, TlSqlSink *sink,
                                        const TlEventClass *klass, guint n_fields,
                                        TlSqlCellFunc get_cell);

/* Calls @hook for each class, with a TlSqlEventRow that has only its sink and its replay.
 * Returns: what a TlSqlAttachFunc does. */
gpointer tl_sql_watch_classes (TlReplay *replay, TlSqlSink *sink, TlClassHook hook);

/* Replays the times that the conditions admit. The rows are for @n_events of the model's, and each
 * has about @n_json_columns objects. */
gboolean tl_sql_scan_events (TlSqlScan *scan, guint64 n_events, guint n_json_columns,
                             TlSqlAttachFunc attach, GError **error);

TlSqlValue tl_sql_event_row_get_host (const TlSqlEventRow *self);
/* A number or a string as it is; anything else as JSON. */
TlSqlValue tl_sql_event_row_get_field (const TlSqlEventRow *self, const TlField *field);
/* The fields of @scope as a JSON object. */
TlSqlValue tl_sql_event_row_get_json (const TlSqlEventRow *self, TlScope scope);

TlSqlContent tl_sql_field_get_content (const TlField *field);
/* What a column holds that has values of both. */
TlSqlContent tl_sql_content_join (TlSqlContent a, TlSqlContent b);

/* Returns: (transfer container): the TlEventClasses of all the model's traces. */
GPtrArray *tl_sql_list_event_classes (TlModel *model);
