/* Numeric fields of events, plotted as counter rows in a history of their own. */
#pragma once

#include "state/model/model.h"

#define TL_SPLIT_BY_CPU "cpu"
#define TL_MAX_SERIES 256

/* What to plot. Fields are named as in field-path.h. */
typedef struct
{
  char *event;
  char *field;
  char *split; /* Empty for one row; else TL_SPLIT_BY_CPU or a field, for a row for each value. */
} TlPlot;

TlPlot *tl_plot_new (const char *event, const char *field, const char *split);
void tl_plot_free (TlPlot *self);

/* For keeping: ASCII on one line. Parsing returns NULL for anything else. */
char *tl_plot_to_string (const TlPlot *self);
TlPlot *tl_plot_parse (const char *text);

typedef struct
{
  guint plot;  /* Its index. */
  char *host;  /* NULL if there is only one. The values of two hosts never share a row. */
  char *label; /* The value that it was split by, or empty. */
  TlRowId row; /* Each value lasts until the next event's. */
} TlSeries;

typedef struct
{
  TlHistory *history;
  GPtrArray *plots;
  GArray *series; /* TlSeries, by plot, host and label. A plot that met no number has none. */
  gboolean is_truncated; /* A plot had more than TL_MAX_SERIES on one host. */
} TlCounters;

/* Reads the whole traceset, and keeps a reference to @plots. It fails only by being cancelled. */
TlCounters *tl_counters_new (TlModel *model, GPtrArray *plots, GCancellable *cancellable,
                             GError **error);
void tl_counters_free (TlCounters *self);

/* Appends the fields of the first event called @event, as tl_field_path_list() does. */
gboolean tl_counters_list_fields (TlModel *model, const char *event, GPtrArray *numbers,
                                  GPtrArray *strings, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlPlot, tl_plot_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlCounters, tl_counters_free)
