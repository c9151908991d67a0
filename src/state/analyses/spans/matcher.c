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
  TlOpenSpan *spare;   /* A list of those to use again. */
  GHashTable *aliases; /* A set of Alias. */

  guint n_kinds;       /* At least 1. */
  GArray *lost_until;  /* TlTime, by domain: until then, events may be missing. */
  GHashTable *streams; /* From a tracefile to whether it has the events of each kind. */
  TlTime latest;       /* The end of the last span that was stored. */
};

/* Keys and gaps belong to one kind on one host. */
static inline guint
get_domain (const TlSpanBinding *binding)
{
  return binding->host * binding->matcher->n_kinds + binding->kind;
}

static inline TlOpenSpan **
get_bucket (const TlSpanMatcher *self, TlRecordKey key)
{
  return &self->buckets[tl_record_key_hash (key) >> (64 - self->bucket_bits)];
}

static TlOpenSpan *
find_from (TlOpenSpan *open, guint domain, TlRecordKey key)
{
  while (open != NULL && !(tl_record_key_equal (open->key, key) && open->domain == domain))
    open = open->next;
  return open;
}

gpointer
tl_span_find (const TlSpanBinding *binding, TlRecordKey key)
{
  return find_from (*get_bucket (binding->matcher, key), get_domain (binding), key);
}

gpointer
tl_span_find_next (gconstpointer open)
{
  const TlOpenSpan *self = open;

  return find_from (self->next, self->domain, self->key);
}

/* Returns: how many others have its key. */
static guint
link_last (TlSpanMatcher *self, TlOpenSpan *open)
{
  TlOpenSpan **link = get_bucket (self, open->key);
  guint n_others = 0;

  for (; *link != NULL; link = &(*link)->next)
    n_others += tl_record_key_equal ((*link)->key, open->key) && (*link)->domain == open->domain;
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

typedef struct
{
  TlRecordKey key;
  guint domain;
  guint n_holders;
  guintptr holders; /* The XOR of their addresses, which is the address of a single one. */
} Alias;

static guint
hash_alias (gconstpointer alias)
{
  return tl_record_key_hash (((const Alias *) alias)->key) >> 32;
}

static gboolean
are_aliases_equal (gconstpointer first, gconstpointer second)
{
  const Alias *a = first, *b = second;

  return tl_record_key_equal (a->key, b->key) && a->domain == b->domain;
}

void
tl_span_add_alias (const TlSpanBinding *binding, gpointer open, TlRecordKey key)
{
  TlOpenSpan *holder = open;
  Alias wanted = { key, holder->domain };
  Alias *alias = g_hash_table_lookup (binding->matcher->aliases, &wanted);

  if (alias == NULL)
    {
      alias = g_memdup2 (&wanted, sizeof wanted);
      g_hash_table_add (binding->matcher->aliases, alias);
    }
  alias->n_holders++;
  alias->holders ^= (guintptr) holder;
  holder->aliases = g_slist_prepend (holder->aliases, alias);
}

static void
drop_aliases (TlSpanMatcher *self, TlOpenSpan *open)
{
  for (; open->aliases != NULL; open->aliases = g_slist_delete_link (open->aliases, open->aliases))
    {
      Alias *alias = open->aliases->data;

      alias->holders ^= (guintptr) open;
      if (--alias->n_holders == 0)
        g_hash_table_remove (self->aliases, alias);
    }
}

void
tl_span_drop_aliases (const TlSpanBinding *binding, gpointer open)
{
  drop_aliases (binding->matcher, open);
}

gpointer
tl_span_find_by_alias (const TlSpanBinding *binding, TlRecordKey key)
{
  const Alias *alias =
      g_hash_table_lookup (binding->matcher->aliases, &(Alias){ key, get_domain (binding) });

  return alias != NULL && alias->n_holders == 1 ? (gpointer) alias->holders : NULL;
}

static void
release (TlSpanMatcher *self, TlOpenSpan **link)
{
  TlOpenSpan *open = *link;

  drop_aliases (self, open);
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
abandon (TlSpanMatcher *self, TlSpan span, TlTime now)
{
  if (self->store->source->kinds == NULL)
    return;

  span.range.end = self->latest = MAX (MAX (now, span.range.begin), self->latest);
  span.is_unended = TRUE;
  span.cpu = TL_CPU_ID_NONE;
  tl_span_store_add (self->store, &span);
}

void
tl_span_abandon (const TlSpanBinding *binding, const TlEvent *event, TlSpan span)
{
  abandon (binding->matcher, span, event->time);
}

static void
add (const TlSpanBinding *binding, TlOpenSpan *open)
{
  if (link_last (binding->matcher, open) >= MAX_PER_KEY)
    for (TlOpenSpan *stale; (stale = tl_span_find (binding, open->key)) != open;)
      abandon (binding->matcher, tl_span_take (binding, stale), open->span.range.begin);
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
  open->domain = get_domain (binding);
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

  span.range.end = binding->matcher->latest = event->time;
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
    *track =
        (TlSpanTrack){ key,
                       .number = number,
                       .pid = TL_ID_NONE,
                       .thread = thread,
                       .host = binding->host,
                       .error_numbering = tl_error_numbering_of (binding->bound.klass->trace) };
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
  return event->time < g_array_index (binding->matcher->lost_until, TlTime, get_domain (binding));
}

/* Also makes room for @domain. */
static void
extend_gap (TlSpanMatcher *self, guint domain, TlTime end)
{
  while (self->lost_until->len <= domain)
    g_array_append_vals (self->lost_until, &(TlTime){ TL_TIME_MIN }, 1);

  TlTime *until = &g_array_index (self->lost_until, TlTime, domain);

  *until = MAX (*until, end);
}

#define ANY_DOMAIN G_MAXUINT

static void
abandon_all (TlSpanMatcher *self, guint domain, TlTime now)
{
  for (gsize i = 0; i < count_buckets (self) && self->n_open > 0; i++)
    for (TlOpenSpan **link = &self->buckets[i]; *link != NULL;)
      if ((*link)->domain == domain || domain == ANY_DOMAIN)
        {
          abandon (self, (*link)->span, now);
          release (self, link);
        }
      else
        link = &(*link)->next;
}

static void
forget_domain (TlSpanMatcher *self, guint domain)
{
  abandon_all (self, domain, self->latest);
  if (self->store->source->forget_host != NULL)
    self->store->source->forget_host (self->store->data, domain / self->n_kinds);
}

void
tl_span_forget_all (const TlSpanBinding *binding)
{
  forget_domain (binding->matcher, get_domain (binding));
}

void
tl_span_store_finish (TlSpanStore *store, TlTime end)
{
  abandon_all (store->matcher, ANY_DOMAIN, end);
}

static gboolean
is_kind_in_stream (const TlSpanSource *source, guint kind, TlTracefile *tracefile)
{
  if (source->kinds == NULL)
    return tl_rules_match_stream (source->rules, tracefile);

  for (const TlRule *const *rules = source->kinds[kind].rules; *rules != NULL; rules++)
    if (tl_rules_match_stream (*rules, tracefile))
      return TRUE;
  return FALSE;
}

/* Returns: by kind, whether @tracefile can hold its events. */
static const gboolean *
find_kinds_in_stream (TlSpanMatcher *self, TlTracefile *tracefile)
{
  gboolean *found = g_hash_table_lookup (self->streams, tracefile);

  /* A live trace can gain classes. */
  if (found != NULL && !tl_traceset_is_live (tl_trace_get_traceset (tracefile->trace)))
    return found;

  found = g_new (gboolean, self->n_kinds);
  for (guint kind = 0; kind < self->n_kinds; kind++)
    found[kind] = is_kind_in_stream (self->store->source, kind, tracefile);
  g_hash_table_insert (self->streams, tracefile, found);
  return found;
}

/* The end of any open span may be in the gap, since a span can end on any CPU. */
static void
on_loss (TlTracefile *tracefile, const TlLoss *loss, gpointer data)
{
  TlSpanMatcher *self = data;
  guint host = tl_kernel_state_get_trace_host (self->state, tracefile->trace);

  if (self->store->source->checks_gaps_itself)
    return;

  const gboolean *has_kind = find_kinds_in_stream (self, tracefile);

  for (guint kind = 0; kind < self->n_kinds; kind++)
    if (has_kind[kind])
      {
        extend_gap (self, host * self->n_kinds + kind, loss->range.end);
        forget_domain (self, host * self->n_kinds + kind);
      }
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
bind_rules (TlSpanMatcher *self, TlTracesetContext *context, const TlEventClass *klass,
            const TlRule *rules, guint kind)
{
  const TlSpanSource *source = self->store->source;
  TlSpanBinding binding = { .source = source,
                            self,
                            self->state,
                            self->store->strings,
                            .kind = kind,
                            .data = self->store->data };

  if (!tl_rules_match (rules, klass, &binding.bound))
    return;

  gboolean is_patchy = rules != source->label_rules && !source->checks_gaps_itself &&
                       is_patchy_throughout (klass->trace);

  binding.host = tl_kernel_state_get_trace_host (self->state, klass->trace);
  binding.context = context;
  binding.interrupt_flags = tl_interrupt_flags_find (klass);
  extend_gap (self, get_domain (&binding), is_patchy ? TL_TIME_MAX : TL_TIME_MIN);
  tl_rule_attach (context, TL_PRIORITY_AFTER_STATE, &binding, sizeof binding, g_free);
}

static void
on_class (TlTracesetContext *context, const TlEventClass *klass, gpointer data)
{
  TlSpanMatcher *self = data;
  const TlSpanSource *source = self->store->source;

  if (source->kinds == NULL)
    bind_rules (self, context, klass, source->rules, 0);
  for (guint kind = 0; kind < source->n_kinds; kind++)
    for (const TlRule *const *rules = source->kinds[kind].rules; *rules != NULL; rules++)
      bind_rules (self, context, klass, *rules, kind);
  if (source->label_rules != NULL)
    bind_rules (self, context, klass, source->label_rules, 0);
}

static void
free_list (TlOpenSpan *open)
{
  for (TlOpenSpan *next; open != NULL; open = next)
    {
      next = open->next;
      g_slist_free (open->aliases);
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
  g_hash_table_unref (self->aliases);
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
    .aliases = g_hash_table_new_full (hash_alias, are_aliases_equal, g_free, NULL),
    .lost_until = g_array_new (FALSE, FALSE, sizeof (TlTime)),
    .streams = g_hash_table_new_full (NULL, NULL, NULL, g_free),
    .n_kinds = MAX (store->source->n_kinds, 1),
    .latest = TL_TIME_MIN,
  };
  store->matcher = self;
  tl_traceset_context_add_class_hook (context, on_class, self, matcher_free);
  tl_traceset_context_add_loss_hook (context, TL_PRIORITY_DEFAULT, on_loss, self, NULL);
}
