/* Holds the open spans of one source, and discards them at gaps. */
#include "state/analyses/spans/source.h"
#include "state/analyses/spans/store.h"
#include "state/kernel/interrupt-flags.h"
#include "state/kernel/survey.h"

#define INITIAL_BUCKET_BITS 6

/* More open spans with one key mean that their ends are not recorded. */
#define MAX_PER_KEY 1024

/* The open spans are in a chained hash table of its own, since a key can have several, in order,
 * and a busy lock opens one for every other event. */
struct _TlSpanMatcher
{
  TlSpanStore *store;
  TlKernelState *state;
  TlOpenSpan **buckets;
  guint bucket_bits;
  gsize n_open;
  TlOpenSpan *spare; /* A list of those to use again. */

  GArray *lost_until;  /* TlTime, by host: until then, events may be missing. */
  GHashTable *streams; /* From a tracefile to whether it has the source's events. */
};

static inline TlOpenSpan **
get_bucket (const TlSpanMatcher *self, TlRecordKey key)
{
  return &self->buckets[tl_record_key_hash (key) >> (64 - self->bucket_bits)];
}

static TlOpenSpan *
find_from (TlOpenSpan *open, guint host, TlRecordKey key)
{
  while (open != NULL && !(tl_record_key_equal (open->key, key) && open->host == host))
    open = open->next;
  return open;
}

gpointer
tl_span_find (const TlSpanBinding *binding, TlRecordKey key)
{
  return find_from (*get_bucket (binding->matcher, key), binding->host, key);
}

gpointer
tl_span_find_next (gconstpointer open)
{
  const TlOpenSpan *self = open;

  return find_from (self->next, self->host, self->key);
}

/* Returns: how many others have its key. */
static guint
link_last (TlSpanMatcher *self, TlOpenSpan *open)
{
  TlOpenSpan **link = get_bucket (self, open->key);
  guint n_others = 0;

  for (; *link != NULL; link = &(*link)->next)
    n_others += tl_record_key_equal ((*link)->key, open->key) && (*link)->host == open->host;
  *link = open;
  open->next = NULL;
  return n_others;
}

static TlOpenSpan **
find_link (TlSpanMatcher *self, const TlOpenSpan *open)
{
  TlOpenSpan **link = get_bucket (self, open->key);

  while (*link != open)
    link = &(*link)->next;
  return link;
}

static void
release (TlSpanMatcher *self, TlOpenSpan **link)
{
  TlOpenSpan *open = *link;

  *link = open->next;
  open->next = self->spare;
  self->spare = open;
  self->n_open--;
}

static gsize
count_buckets (const TlSpanMatcher *self)
{
  return (gsize) 1 << self->bucket_bits;
}

static void
grow (TlSpanMatcher *self)
{
  gsize n_old = count_buckets (self);
  g_autofree TlOpenSpan **old = self->buckets;

  self->bucket_bits++;
  self->buckets = g_new0 (TlOpenSpan *, count_buckets (self));
  for (gsize i = 0; i < n_old; i++)
    for (TlOpenSpan *open = old[i], *next; open != NULL; open = next)
      {
        next = open->next;
        link_last (self, open);
      }
}

static void
add (const TlSpanBinding *binding, TlOpenSpan *open)
{
  if (link_last (binding->matcher, open) >= MAX_PER_KEY)
    for (TlOpenSpan *stale; (stale = tl_span_find (binding, open->key)) != open;)
      tl_span_take (binding, stale);
}

gpointer
tl_span_begin (const TlSpanBinding *binding, const TlEvent *event, TlRecordKey key,
               TlThreadId thread)
{
  TlSpanMatcher *self = binding->matcher;
  gsize size = MAX (self->store->source->open_size, sizeof (TlOpenSpan));

  if (tl_span_is_in_gap (binding, event))
    return NULL;
  if (++self->n_open > count_buckets (self))
    grow (self);

  TlOpenSpan *open = self->spare ? self->spare : g_malloc0 (size);

  self->spare = open->next;
  memset (open, 0, size);
  open->span.range.begin = event->time;
  open->span.thread = thread;
  open->key = key;
  open->host = binding->host;
  add (binding, open);
  return open;
}

void
tl_span_move (const TlSpanBinding *binding, gpointer open, TlRecordKey key)
{
  TlOpenSpan *self = open;

  *find_link (binding->matcher, self) = self->next;
  self->key = key;
  add (binding, self);
}

TlSpan
tl_span_take (const TlSpanBinding *binding, gpointer open)
{
  if (open == NULL)
    return (TlSpan){ .range.begin = TL_TIME_NONE };

  release (binding->matcher, find_link (binding->matcher, open));
  return ((TlOpenSpan *) open)->span;
}

static gboolean
is_in_interrupt (const TlSpanBinding *binding, const TlEvent *event, const TlCpu *cpu)
{
  return (cpu != NULL && cpu->depth > 0) ||
         (binding->interrupt_flags != NULL &&
          tl_interrupt_flags_show_handler (event, binding->interrupt_flags));
}

static TlThreadId
get_thread (const TlSpanBinding *binding, const TlEvent *event, const TlCpu *cpu)
{
  return cpu == NULL || cpu->current == NULL || tl_thread_is_idle (cpu->current) ||
                 is_in_interrupt (binding, event, cpu)
             ? TL_THREAD_NONE
             : cpu->current_id;
}

void
tl_span_end (const TlSpanBinding *binding, const TlEvent *event, TlSpan span)
{
  const TlCpu *cpu = tl_kernel_state_get_event_cpu (binding->state, event);

  span.range.end = event->time;
  span.end_thread = get_thread (binding, event, cpu);
  span.cpu = cpu ? cpu->id : TL_CPU_ID_NONE;
  tl_span_store_add (binding->matcher->store, &span);
}

TlSpanTrack *
tl_span_obtain_track (const TlSpanBinding *binding, gint64 number, TlThreadId thread,
                      guint32 *index)
{
  TlRecordTable *tracks = &binding->matcher->store->tracks;
  TlRecordKey key = { (guint64) binding->host << 32 | thread, number };
  guint n_before = tracks->n_records;

  *index = tl_record_table_obtain (tracks, key);

  TlSpanTrack *track = tl_record_table_get (tracks, *index);

  if (*index == n_before)
    *track = (TlSpanTrack){ key, .number = number, .thread = thread, .host = binding->host,
                            .error_numbering =
                                tl_architecture_of (binding->bound.klass->trace)->errors };
  return track;
}

gboolean
tl_span_is_in_interrupt (const TlSpanBinding *binding, const TlEvent *event)
{
  return is_in_interrupt (binding, event, tl_kernel_state_get_event_cpu (binding->state, event));
}

TlThreadId
tl_span_get_thread (const TlSpanBinding *binding, const TlEvent *event)
{
  return get_thread (binding, event, tl_kernel_state_get_event_cpu (binding->state, event));
}

/* Gaps */

gboolean
tl_span_is_in_gap (const TlSpanBinding *binding, const TlEvent *event)
{
  return event->time < g_array_index (binding->matcher->lost_until, TlTime, binding->host);
}

/* Also makes room for @host. */
static void
extend_gap (TlSpanMatcher *self, guint host, TlTime end)
{
  while (self->lost_until->len <= host)
    g_array_append_vals (self->lost_until, &(TlTime){ TL_TIME_MIN }, 1);

  TlTime *until = &g_array_index (self->lost_until, TlTime, host);

  *until = MAX (*until, end);
}

static void
forget_host (TlSpanMatcher *self, guint host)
{
  for (gsize i = 0; i < count_buckets (self) && self->n_open > 0; i++)
    for (TlOpenSpan **link = &self->buckets[i]; *link != NULL;)
      if ((*link)->host == host)
        release (self, link);
      else
        link = &(*link)->next;

  if (self->store->source->forget_host != NULL)
    self->store->source->forget_host (self->store->data, host);
}

void
tl_span_forget_all (const TlSpanBinding *binding)
{
  forget_host (binding->matcher, binding->host);
}

static gboolean
has_events (TlSpanMatcher *self, TlTracefile *tracefile)
{
  gpointer known;

  if (g_hash_table_lookup_extended (self->streams, tracefile, NULL, &known))
    return GPOINTER_TO_INT (known);

  gboolean found = tl_rules_match_stream (self->store->source->rules, tracefile);

  /* A live trace can gain classes. */
  if (found || !tl_traceset_is_live (tl_trace_get_traceset (tracefile->trace)))
    g_hash_table_insert (self->streams, tracefile, GINT_TO_POINTER (found));
  return found;
}

/* The end of any open span may be in the gap, since a span can end on any CPU. */
static void
on_loss (TlTracefile *tracefile, const TlLoss *loss, gpointer data)
{
  TlSpanMatcher *self = data;
  guint host = tl_kernel_state_get_trace_host (self->state, tracefile->trace);

  if (self->store->source->checks_gaps_itself || !has_events (self, tracefile))
    return;

  extend_gap (self, host, loss->range.end);
  forget_host (self, host);
}

/* Where a CPU or some threads were never recorded, any end can be missing. */
static gboolean
is_patchy_throughout (TlTrace *trace)
{
  const TlSurvey *survey = tl_survey_get (trace);

  return survey != NULL && (survey->followed_tids != NULL || survey->unrecorded_cpu != TL_CPU_NONE);
}

/* Subscribing */

static void
on_class (TlTracesetContext *context, const TlEventClass *klass, gpointer data)
{
  TlSpanMatcher *self = data;
  const TlSpanSource *source = self->store->source;
  TlSpanBinding binding = {
    .source = source, self, self->state, self->store->strings, .data = self->store->data
  };
  gboolean is_paired = tl_rules_match (source->rules, klass, &binding.bound);

  if (!is_paired &&
      !(source->label_rules != NULL && tl_rules_match (source->label_rules, klass, &binding.bound)))
    return;

  binding.host = tl_kernel_state_get_trace_host (self->state, klass->trace);
  binding.interrupt_flags = tl_interrupt_flags_find (klass);
  extend_gap (self, binding.host,
              is_paired && !source->checks_gaps_itself && is_patchy_throughout (klass->trace)
                  ? TL_TIME_MAX
                  : TL_TIME_MIN);
  tl_rule_attach (context, TL_PRIORITY_AFTER_STATE, &binding, sizeof binding, g_free);
}

static void
free_list (TlOpenSpan *open)
{
  for (TlOpenSpan *next; open != NULL; open = next)
    {
      next = open->next;
      g_free (open);
    }
}

static void
matcher_free (gpointer data)
{
  TlSpanMatcher *self = data;

  for (gsize i = 0; i < count_buckets (self); i++)
    free_list (self->buckets[i]);
  free_list (self->spare);
  g_free (self->buckets);
  g_array_unref (self->lost_until);
  g_hash_table_unref (self->streams);
  g_free (self);
}

void
tl_span_store_subscribe (TlSpanStore *store, TlTracesetContext *context, TlKernelState *state)
{
  TlSpanMatcher *self = g_new (TlSpanMatcher, 1);

  *self = (TlSpanMatcher){
    .store = store,
    .state = state,
    .buckets = g_new0 (TlOpenSpan *, 1 << INITIAL_BUCKET_BITS),
    .bucket_bits = INITIAL_BUCKET_BITS,
    .lost_until = g_array_new (FALSE, FALSE, sizeof (TlTime)),
    .streams = g_hash_table_new (NULL, NULL),
  };
  tl_traceset_context_add_class_hook (context, on_class, self, matcher_free);
  tl_traceset_context_add_loss_hook (context, TL_PRIORITY_DEFAULT, on_loss, self, NULL);
}
