/* The base of a chart over time, which is one row of a TlChartView. Any thread can make one. */
#pragma once

#include "views/timeline/painting/scene.h"

typedef struct _TlChart TlChart;

struct _TlChart
{
  const TlRowStyle *style;
  void (*clear) (TlChart *self);
  /* Optional. Labels its values with tl_chart_draw_label(). */
  void (*draw_scale) (const TlChart *self, TlScene *scene, TlCanvas *canvas, TlBox box);

  guint64 key; /* Its row's. */
  char *name;
  char *summary; /* Nullable: a figure beside the name. */
  TlCpuId cpu;   /* The CPU whose gaps are hatched; TL_CPU_ID_NONE for all CPUs. */

  /* For a row of a history, as in a TlRow. */
  TlHistory *history;
  TlRowId row;
  TlThreadId thread;
  gboolean hides_if_idle; /* It is left out while it has no interval in the visible range. */
};

/* For a row of numbers in a history. */
extern const TlRowStyle tl_counter_style;

/* For subtypes: a zeroed chart of @size bytes. */
gpointer tl_chart_new (gsize size, const TlRowStyle *style, guint64 key, const char *name);
void tl_chart_free (TlChart *self);

/* Returns: an empty array that owns its TlCharts. */
GPtrArray *tl_charts_new (void);

/* The gutter's columns: the name, the summary under @summary_title, and room for the scale. */
#define TL_CHART_COLUMNS(name_title, summary_title, summary_sample, scale_sample)                  \
  {                                                                                                \
    { name_title }, { summary_title, summary_sample }, { " ", scale_sample, TRUE }, { NULL }       \
  }

/* A TlRowStyle's cell(). */
void tl_chart_append_summary (const TlRow *row, guint column, TlScene *scene, GString *text);

/* A grid line across @box, and to its left the value that it stands for. */
void tl_chart_draw_rule (TlScene *scene, TlCanvas *canvas, TlBox box, double y);
void tl_chart_draw_label (TlScene *scene, TlCanvas *canvas, TlBox box, double y, const char *text);

/* The label of a logarithmic scale at 10 to the @power nanoseconds: "100 µs". */
char *tl_format_power_of_ten (int power);
