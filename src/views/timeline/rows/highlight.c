#include "views/timeline/rows/highlight.h"

#include "views/base/request-runner.h"

#include <math.h>

/* So few intervals are matched within the frame. */
#define MAX_IMMEDIATE_INTERVALS 300
#define MAX_MASKS 1024
#define MAX_MATCHERS 3

typedef struct
{
  const TlMatcher *funcs;
  gpointer data;
} Matcher;

/* The matchers, which a job can hold for longer than the highlight does. */
typedef struct
{
  Matcher matchers[MAX_MATCHERS]; /* Each is for other rows. */
  guint n_matchers;
  guint serial;
  TlIntervalMatcher *in_frame;
  TlIntervalMatcher *in_job;
  TlTime least_duration;
  TlEmphasis of_others; /* For what does not match. */
} Judge;

/* The TlEmphasis of each column of one row. */
typedef struct
{
  TlRow row;
  TlRange range;
  guint serial;
  gboolean is_complete;
  guint n_columns;
  guint8 columns[];
} Mask;

typedef struct
{
  Judge *judge;
  GPtrArray *masks;
} Job;

struct _TlHighlight
{
  GObject parent_instance;

  Judge *judge;
  guint serial;
  gboolean is_patient;
  GHashTable *masks; /* A row's key → its latest complete Mask. */
  GPtrArray *wanted; /* The masks that this frame lacked. */
  TlRequestRunner runner;
};

static guint changed_signal;
static const TlRequestFuncs job_funcs;

G_DEFINE_FINAL_TYPE (TlHighlight, tl_highlight, G_TYPE_OBJECT)

static void
clear_judge (gpointer data)
{
  Judge *judge = data;

  for (guint i = 0; i < judge->n_matchers; i++)
    judge->matchers[i].funcs->free (judge->matchers[i].data);
  tl_interval_matcher_free (judge->in_frame);
  tl_interval_matcher_free (judge->in_job);
}

static void
release_judge (Judge *judge)
{
  g_rc_box_release_full (judge, clear_judge);
}

static void
tl_highlight_finalize (GObject *object)
{
  TlHighlight *self = TL_HIGHLIGHT (object);

  g_clear_pointer (&self->judge, release_judge);
  g_hash_table_unref (self->masks);
  g_ptr_array_unref (self->wanted);
  G_OBJECT_CLASS (tl_highlight_parent_class)->finalize (object);
}

static void
tl_highlight_class_init (TlHighlightClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_highlight_finalize;
  changed_signal = g_signal_new ("changed", TL_TYPE_HIGHLIGHT, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
tl_highlight_init (TlHighlight *self)
{
  self->runner = (TlRequestRunner){ self, &job_funcs };
  self->masks = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, g_free);
  self->wanted = g_ptr_array_new_with_free_func (g_free);
}

TlHighlight *
tl_highlight_new (void)
{
  return g_object_new (TL_TYPE_HIGHLIGHT, NULL);
}

static void
replace_judge (TlHighlight *self, Judge *judge)
{
  g_clear_pointer (&self->judge, release_judge);
  self->judge = judge;
  tl_request_runner_cancel (&self->runner);
  g_signal_emit (self, changed_signal, 0);
}

void
tl_highlight_set (TlHighlight *self, TlFilter *filter, const TlMatcher *matcher, gpointer data)
{
  Judge judge = { { { matcher, data } },
                  1,
                  ++self->serial,
                  tl_interval_matcher_new (filter),
                  tl_interval_matcher_new (filter),
                  tl_filter_get_least_duration (filter),
                  matcher->is_selection || tl_filter_is_search (filter) ? TL_EMPHASIS_PLAIN
                                                                        : TL_EMPHASIS_DIMMED };

  replace_judge (self, g_rc_box_dup (sizeof judge, &judge));
}

void
tl_highlight_add_matcher (TlHighlight *self, const TlMatcher *matcher, gpointer data)
{
  g_return_if_fail (self->judge->n_matchers < MAX_MATCHERS);

  self->judge->matchers[self->judge->n_matchers++] = (Matcher){ matcher, data };
}

/* Returns: (nullable) */
static const Matcher *
find_matcher (const Judge *judge, const TlRow *row)
{
  for (guint i = 0; i < judge->n_matchers; i++)
    if (judge->matchers[i].funcs->applies (row, judge->matchers[i].data))
      return &judge->matchers[i];
  return NULL;
}

void
tl_highlight_clear (TlHighlight *self)
{
  g_hash_table_remove_all (self->masks);
  replace_judge (self, NULL);
}

void
tl_highlight_set_patient (TlHighlight *self, gboolean is_patient)
{
  self->is_patient = is_patient;
}

gboolean
tl_highlight_is_busy (TlHighlight *self)
{
  return self->runner.running != NULL;
}

gboolean
tl_highlight_applies (TlHighlight *self, const TlRow *row)
{
  return self->judge != NULL && find_matcher (self->judge, row) != NULL;
}

gboolean
tl_highlight_has_filter (TlHighlight *self)
{
  return self->judge != NULL && !self->judge->matchers[0].funcs->is_selection;
}

static TlEmphasis
judge_interval (const Judge *judge, TlIntervalMatcher *filter, const TlRow *row,
                const TlInterval *interval)
{
  TlFilterInterval subject = tl_filter_interval (interval->range);
  const Matcher *matcher = find_matcher (judge, row);

  if (tl_range_length (interval->range) < judge->least_duration || matcher == NULL ||
      !matcher->funcs->describe (row, interval, &subject, matcher->data) ||
      !tl_interval_matcher_test (filter, &subject))
    return judge->of_others;
  return tl_interval_matcher_was_partial (filter) ? TL_EMPHASIS_PLAIN : TL_EMPHASIS_MARKED;
}

TlEmphasis
tl_highlight_judge (TlHighlight *self, const TlRow *row, const TlInterval *interval)
{
  return judge_interval (self->judge, self->judge->in_frame, row, interval);
}

typedef struct
{
  const Judge *judge;
  TlIntervalMatcher *filter;
  Mask *mask;
  GCancellable *cancellable;
  double columns_per_ns;
  guint n_seen;
} Scan;

static gboolean
add_interval (const TlInterval *interval, gpointer data)
{
  const guint cancel_period = 4096;
  Scan *scan = data;
  Mask *mask = scan->mask;
  TlRange range = tl_range_intersect (interval->range, mask->range);
  guint first = (range.begin - mask->range.begin) * scan->columns_per_ns;
  guint end = ceil ((range.end - mask->range.begin) * scan->columns_per_ns);

  first = MIN (first, mask->n_columns - 1);
  end = CLAMP (end, first + 1, mask->n_columns);
  if (MIN (mask->columns[first], mask->columns[end - 1]) < TL_EMPHASIS_MARKED &&
      interval->payload.state != TL_STATE_NONE)
    {
      TlEmphasis emphasis = judge_interval (scan->judge, scan->filter, &mask->row, interval);

      for (guint column = first; column < end; column++)
        mask->columns[column] = MAX (mask->columns[column], emphasis);
    }

  return ++scan->n_seen % cancel_period != 0 || !g_cancellable_is_cancelled (scan->cancellable);
}

static void
fill_mask (const Judge *judge, TlIntervalMatcher *filter, Mask *mask, GCancellable *cancellable)
{
  Scan scan = { judge, filter, mask, cancellable,
                (double) mask->n_columns / tl_range_length (mask->range) };

  memset (mask->columns, judge->of_others, mask->n_columns);
  tl_history_foreach (mask->row.history, mask->row.id, mask->range, judge->least_duration,
                      add_interval, &scan);
  mask->is_complete = !g_cancellable_is_cancelled (cancellable);
}

static void
run_job (gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  for (guint i = 0; i < job->masks->len && !g_cancellable_is_cancelled (cancellable); i++)
    fill_mask (job->judge, job->judge->in_job, job->masks->pdata[i], cancellable);
}

static void
keep_mask (TlHighlight *self, Mask *mask)
{
  if (g_hash_table_size (self->masks) == MAX_MASKS)
    g_hash_table_remove_all (self->masks);
  g_hash_table_replace (self->masks, &mask->row.key, mask);
}

static void
free_job (gpointer data)
{
  g_autofree Job *job = data;

  release_judge (job->judge);
  g_ptr_array_unref (job->masks);
}

static void
on_job_ended (gpointer owner, gpointer data, gboolean is_cancelled)
{
  TlHighlight *self = owner;
  Job *job = data;

  for (guint i = 0; i < job->masks->len; i++)
    if (((Mask *) job->masks->pdata[i])->is_complete && self->judge != NULL)
      keep_mask (self, g_steal_pointer (&job->masks->pdata[i]));

  free_job (job);
  g_signal_emit (self, changed_signal, 0);
}

static const TlRequestFuncs job_funcs = { run_job, on_job_ended, free_job };

static gboolean
is_for_same_range (const Mask *a, const Mask *b)
{
  return a->serial == b->serial && a->range.begin == b->range.begin && a->range.end == b->range.end;
}

static gboolean
is_for_same_frame (const Mask *a, const Mask *b)
{
  return is_for_same_range (a, b) && a->n_columns == b->n_columns;
}

static void
project (const Mask *from, TlRange range, guint8 outside, guint8 *columns, guint n_columns)
{
  double step = (double) tl_range_length (range) / n_columns;
  double scale = (double) from->n_columns / tl_range_length (from->range);

  for (guint i = 0; i < n_columns; i++)
    {
      double source = (range.begin - from->range.begin + (i + 0.5) * step) * scale;

      columns[i] =
          source >= 0 && source < from->n_columns ? from->columns[(guint) source] : outside;
    }
}

void
tl_highlight_get_columns (TlHighlight *self, const TlRow *row, TlRange range, guint64 n_intervals,
                          guint8 *columns, guint n_columns)
{
  Mask *known = g_hash_table_lookup (self->masks, &row->key);
  g_autofree Mask *mask = g_malloc0 (sizeof (Mask) + n_columns);
  gboolean is_crowded = n_intervals > MAX_IMMEDIATE_INTERVALS;

  *mask = (Mask){ *row, range, self->judge->serial, FALSE, n_columns };
  if (known == NULL ||
      !(self->is_patient && is_crowded ? is_for_same_range : is_for_same_frame) (known, mask))
    {
      if (self->is_patient || !is_crowded)
        {
          fill_mask (self->judge, self->judge->in_frame, mask, NULL);
          known = g_steal_pointer (&mask);
          keep_mask (self, known);
        }
      else
        g_ptr_array_add (self->wanted, g_steal_pointer (&mask));
    }

  /* An earlier filter's marks would be wrong, even for a moment. */
  if (known != NULL && known->serial == self->judge->serial)
    project (known, range, self->judge->of_others, columns, n_columns);
  else
    memset (columns, self->judge->of_others, n_columns);
}

void
tl_highlight_end_frame (TlHighlight *self)
{
  const Job *running = self->runner.running;

  if (self->wanted->len == 0)
    return;

  if (running != NULL)
    {
      /* Its end brings another frame, which asks again. */
      if (!is_for_same_frame (running->masks->pdata[0], self->wanted->pdata[0]))
        tl_request_runner_cancel (&self->runner);
      g_ptr_array_set_size (self->wanted, 0);
      return;
    }

  Job job = { g_rc_box_acquire (self->judge), self->wanted };

  self->wanted = g_ptr_array_new_with_free_func (g_free);
  tl_request_runner_start (&self->runner, g_memdup2 (&job, sizeof job));
}
