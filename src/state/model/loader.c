/* The one pass over the events that fills a model. */
#include "state/kernel/excerpt.h"
#include "state/kernel/snapshot.h"
#include "state/kernel/survey.h"
#include "state/model/model-private.h"

/* How many events pass between looks at the cancellable, and updates for readers. */
#define STEP_LENGTH 16384

/* A segment goes on, up to a limit, until it has this many events for each thread that its
 * checkpoint will hold. That bounds what checkpoints and summaries cost for each event. */
#define EVENTS_PER_SAVED_THREAD 32
#define MAX_SEGMENT_STRETCH 8

/* A context that lets readers into the model while it waits for a file. */
#define TL_TYPE_LOADER (tl_loader_get_type ())
G_DECLARE_FINAL_TYPE (TlLoader, tl_loader, TL, LOADER, TlTracesetContext)

struct _TlLoader
{
  TlTracesetContext parent_instance;

  TlModel *model;
  TlKernelState *state;
  guint64 segment_first; /* The ordinal of the open segment's first event. */
  TlRange excerpts;      /* Their extent. */
  gboolean has_read_all;
};

G_DEFINE_FINAL_TYPE (TlLoader, tl_loader, TL_TYPE_TRACESET_CONTEXT)

static void
tl_loader_before_read (TlTracesetContext *context)
{
  tl_model_end_writing (TL_LOADER (context)->model);
}

static void
tl_loader_after_read (TlTracesetContext *context)
{
  tl_model_begin_writing (TL_LOADER (context)->model);
}

static void
tl_loader_finalize (GObject *object)
{
  TlKernelState *state = TL_LOADER (object)->state;

  G_OBJECT_CLASS (tl_loader_parent_class)->finalize (object);
  tl_kernel_state_free (state);
}

static void
tl_loader_class_init (TlLoaderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_loader_finalize;
  TL_TRACESET_CONTEXT_CLASS (klass)->before_read = tl_loader_before_read;
  TL_TRACESET_CONTEXT_CLASS (klass)->after_read = tl_loader_after_read;
}

static void
tl_loader_init (TlLoader *self)
{
}

static TlLoader *
tl_loader_new (TlModel *model)
{
  TlLoader *self = g_object_new (TL_TYPE_LOADER, "traceset", model->traceset, NULL);
  TlTracesetContext *context = TL_TRACESET_CONTEXT (self);

  self->model = model;
  self->excerpts = tl_traceset_get_excerpt_extent (model->traceset);
  self->state = tl_kernel_state_new (context, model->strings);
  tl_traceset_context_set_read_ahead (context, TRUE);

  for (guint i = 0; i < model->analyses->len; i++)
    model->analysis_list[i].type->subscribe (model->analyses->pdata[i], context, self->state);

  return self;
}

static void
publish (TlLoader *self)
{
  TlTracesetContext *context = TL_TRACESET_CONTEXT (self);
  TlModel *model = self->model;
  guint64 n_events = tl_traceset_context_get_ordinal (context);
  TlTime time = n_events > 0 ? tl_traceset_context_get_time (context) : 0;
  TlRange range = { model->n_events > 0 ? model->range.begin : time, time };

  /* An excerpt begins before its first event, and ends after its last. */
  if (self->excerpts.begin != TL_TIME_MAX)
    {
      if (n_events == 0)
        range = (TlRange){ self->excerpts.begin, self->excerpts.begin };
      range.begin = MIN (range.begin, self->excerpts.begin);
      if (self->has_read_all)
        range.end = MAX (range.end, self->excerpts.end);
    }
  tl_history_publish (model->history, range.end);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&model->mutex);

  model->range = range;
  model->n_events = n_events;
}

static void
end_segment (TlLoader *self)
{
  TlTracesetContext *context = TL_TRACESET_CONTEXT (self);
  TlModel *model = self->model;
  TlTime end = model->range.end + 1;

  for (guint i = 0; i < model->analyses->len; i++)
    if (model->analysis_list[i].type->end_segment != NULL)
      model->analysis_list[i].type->end_segment (model->analyses->pdata[i], end);

  tl_checkpoints_add (model->checkpoints, end, context, self->state);
  for (guint i = 0; i < model->analyses->len; i++)
    if (model->analysis_list[i].type->save_open != NULL)
      tl_checkpoints_add_open (model->checkpoints, i, model->analyses->pdata[i]);
  self->segment_first = tl_traceset_context_get_ordinal (context);
}

/* How many more events the open segment should have. */
static guint64
count_missing_events (TlLoader *self)
{
  guint64 least = self->model->segment_length;
  guint64 wanted =
      (guint64) tl_kernel_state_count_threads (self->state, FALSE) * EVENTS_PER_SAVED_THREAD;
  guint64 length =
      tl_traceset_context_get_ordinal (TL_TRACESET_CONTEXT (self)) - self->segment_first;

  wanted = CLAMP (wanted, least, least * MAX_SEGMENT_STRETCH);
  return wanted > length ? wanted - length : 0;
}

/* Returns: FALSE if no event is left for now. */
static gboolean
step (TlLoader *self)
{
  TlTracesetContext *context = TL_TRACESET_CONTEXT (self);
  guint64 n_missing = count_missing_events (self);
  TlLimit limit = TL_LIMIT_COUNT (MIN (n_missing, STEP_LENGTH));

  /* The first event alone gives the range its start. A segment cannot end among events of one
   * time. */
  if (tl_traceset_context_get_ordinal (context) == 0)
    limit.n_events = 1;
  else if (n_missing == 0)
    limit = (TlLimit){ tl_traceset_context_get_time (context) + 1, STEP_LENGTH, NULL };

  TlStopReason reason = tl_traceset_context_middle (context, limit);

  publish (self);
  if (reason == TL_STOPPED_AT_TIME)
    end_segment (self);
  return reason != TL_STOPPED_AT_END;
}

static void
finish (TlLoader *self)
{
  TlTracesetContext *context = TL_TRACESET_CONTEXT (self);
  TlModel *model = self->model;

  if (tl_traceset_context_get_ordinal (context) > self->segment_first)
    end_segment (self);
  if (self->has_read_all)
    tl_kernel_state_end_excerpts (self->state);
  tl_traceset_context_end (context);

  for (guint i = 0; i < model->analyses->len; i++)
    if (model->analysis_list[i].type->finish != NULL)
      model->analysis_list[i].type->finish (model->analyses->pdata[i], model->range.end);

  publish (self);
  tl_history_sync (model->history);
}

static void
read_events (TlLoader *self, GCancellable *cancellable)
{
  while (!g_cancellable_is_cancelled (cancellable))
    {
      /* Asked first: events that come just before the growth ends must not be missed. */
      gboolean was_growing = tl_traceset_is_growing (self->model->traceset);
      gboolean has_more = step (self);

      if (!has_more && !was_growing)
        return;

      /* Hundreds of tracefiles can go for long without a read, which would let readers in. */
      tl_model_end_writing (self->model);
      if (!has_more)
        g_usleep (TL_GROWTH_POLL_MICROSECONDS);
      tl_model_begin_writing (self->model);
    }
}

gboolean
tl_model_load (TlModel *self, GCancellable *cancellable, GError **error)
{
  if (self->is_from_cache)
    return TRUE;

  /* Before the lock, since it can read for long. */
  tl_survey_prepare (self->traceset, cancellable);
  tl_model_begin_writing (self);

  g_autoptr (TlLoader) loader = tl_loader_new (self);
  TlTracesetContext *context = TL_TRACESET_CONTEXT (loader);

  tl_traceset_context_begin (context);
  read_events (loader, cancellable);

  /* A cancelled model is finished too, as if its events ended there: where their time changes. */
  gboolean is_cancelled = g_cancellable_set_error_if_cancelled (cancellable, error);

  if (is_cancelled && tl_traceset_context_get_ordinal (context) > 0)
    tl_traceset_context_middle (context, (TlLimit){ tl_traceset_context_get_time (context) + 1,
                                                    self->segment_length, NULL });
  loader->has_read_all = !is_cancelled;
  publish (loader);
  finish (loader);
  tl_model_end_writing (self);

  if (is_cancelled)
    return FALSE;

  tl_cache_entry_commit (self->cache_entry, self->blocks, self->keeper);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  self->is_loaded = TRUE;
  return TRUE;
}
