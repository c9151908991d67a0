/* Decides which intervals a timeline marks, and which it dims.
 *
 * A column that holds many intervals is marked if any of them matches. Finding that out can mean
 * reading millions, so it is done on a thread, and the signal "changed" asks for another frame. */
#pragma once

#include "core/filter/interval-match.h"
#include "views/timeline/rows/row.h"

#define TL_TYPE_HIGHLIGHT (tl_highlight_get_type ())
G_DECLARE_FINAL_TYPE (TlHighlight, tl_highlight, TL, HIGHLIGHT, GObject)

typedef enum
{
  TL_EMPHASIS_DIMMED, /* It fails a filter's conditions. A search for a word dims nothing. */
  TL_EMPHASIS_PLAIN,
  TL_EMPHASIS_MARKED,
} TlEmphasis;

/* How the filter is applied to a view's intervals. */
typedef struct
{
  /* Whether anything in the row can match. Counters never do. */
  gboolean (*applies) (const TlRow *row, gpointer data);
  /* Adds what it knows to @subject, or returns FALSE for no match, whatever the filter says.
   * It runs on two threads at once, and must not use the row's name or data. */
  gboolean (*describe) (const TlRow *row, const TlInterval *interval, TlFilterInterval *subject,
                        gpointer data);
  /* The data keeps the rows' histories alive. It is freed on the main thread. */
  GDestroyNotify free;
  /* It finds what is selected, which is marked in the selection's colour. Nothing is dimmed. */
  gboolean is_selection;
} TlMatcher;

TlHighlight *tl_highlight_new (void);

/* If @filter is empty, the matcher alone decides what matches. */
void tl_highlight_set (TlHighlight *self, TlFilter *filter, const TlMatcher *matcher,
                       gpointer data);
/* Right after that, and at most twice: a matcher for another kind of row. */
void tl_highlight_add_matcher (TlHighlight *self, const TlMatcher *matcher, gpointer data);
void tl_highlight_clear (TlHighlight *self);

/* For export: a frame reuses the screen's results, and computes missing ones at once instead of on
 * the thread. */
void tl_highlight_set_patient (TlHighlight *self, gboolean is_patient);
gboolean tl_highlight_is_busy (TlHighlight *self);

/* For the renderer */

gboolean tl_highlight_applies (TlHighlight *self, const TlRow *row);
/* FALSE if it marks nothing, or only the selection. */
gboolean tl_highlight_has_filter (TlHighlight *self);
TlEmphasis tl_highlight_judge (TlHighlight *self, const TlRow *row, const TlInterval *interval);

/* Sets each of @n_columns bytes to its TlEmphasis. For a row of many intervals, an earlier
 * frame's result is used until the thread has finished. */
void tl_highlight_get_columns (TlHighlight *self, const TlRow *row, TlRange range,
                               guint64 n_intervals, guint8 *columns, guint n_columns);
void tl_highlight_end_frame (TlHighlight *self);
