#include "readers/chrome/pairs.h"

#include "core/text/digits.h"

/* An end looks for its span among the open ones of its thread or its id. These flags say what else
 * the two must share, and each combination of them has its own chains of spans. */
enum
{
  ANY_NAME = 1 << 0,    /* For an end without a name. */
  ANY_PROCESS = 1 << 1, /* For an id that is not local. */
  N_CHAINS = 4,
};

/* Open spans, oldest first. */
typedef struct
{
  GQueue spans;
  char key[];
} Chain;

typedef struct
{
  guint number;
  Chain *chains[N_CHAINS];
  GList links[N_CHAINS];
} OpenSpan;

typedef struct
{
  GArray *partners; /* The result. */
  GHashTable *chains;
  GString *key;
} Pairing;

static guint
count_chains (const TlValue *item)
{
  gboolean is_local = !tl_chrome_item_is_async (item) || item[TL_ITEM_IS_LOCAL].i;

  return is_local ? ANY_PROCESS : N_CHAINS;
}

/* Returns: (nullable): with its key in @self->key. */
static Chain *
find_chain (Pairing *self, const TlValue *item, guint flags)
{
  GString *key = g_string_append_c (g_string_truncate (self->key, 0), '0' + flags);

  if (tl_chrome_item_is_async (item))
    tl_chrome_item_append_id (item, key);
  else
    tl_string_append_int (key, item[TL_ITEM_TID].i);

  g_string_append_c (key, '\n');
  if (!(flags & ANY_PROCESS))
    tl_string_append_int (key, item[TL_ITEM_PID].i);

  g_string_append_c (key, '\n');
  if (!(flags & ANY_NAME))
    tl_string_append (key, item[TL_ITEM_NAME].bytes);
  return g_hash_table_lookup (self->chains, key->str);
}

static void
open_span (Pairing *self, const TlValue *item)
{
  OpenSpan *span = g_new0 (OpenSpan, 1);

  span->number = self->partners->len;
  g_array_append_vals (self->partners, &(TlTime){ TL_TIME_MAX }, 1);

  for (guint flags = 0; flags < count_chains (item); flags++)
    {
      Chain *chain = find_chain (self, item, flags);

      if (chain == NULL)
        {
          chain = g_malloc0 (sizeof *chain + self->key->len + 1);
          memcpy (chain->key, self->key->str, self->key->len);
          g_hash_table_insert (self->chains, chain->key, chain);
        }
      span->chains[flags] = chain;
      span->links[flags].data = span;
      g_queue_push_tail_link (&chain->spans, &span->links[flags]);
    }
}

static void
forget_span (Pairing *self, OpenSpan *span)
{
  for (guint i = 0; i < N_CHAINS && span->chains[i] != NULL; i++)
    {
      g_queue_unlink (&span->chains[i]->spans, &span->links[i]);
      if (span->chains[i]->spans.length == 0)
        g_hash_table_remove (self->chains, span->chains[i]->key);
    }
  g_free (span);
}

/* The innermost in the end's own process, or else the oldest in another. Returns: (nullable) */
static OpenSpan *
find_span (Pairing *self, const TlValue *end)
{
  guint flags = end[TL_ITEM_NAME].length == 0 ? ANY_NAME : 0;
  Chain *chain = find_chain (self, end, flags);

  if (chain != NULL)
    return g_queue_peek_tail (&chain->spans);

  chain = count_chains (end) == N_CHAINS ? find_chain (self, end, flags | ANY_PROCESS) : NULL;
  return chain ? g_queue_peek_head (&chain->spans) : NULL;
}

static void
close_span (Pairing *self, TlTime time, const TlValue *item)
{
  OpenSpan *span = find_span (self, item);
  gint64 number = span ? span->number : TL_PAIR_NONE;

  g_array_append_val (self->partners, number);
  if (span != NULL)
    {
      g_array_index (self->partners, gint64, span->number) = time;
      forget_span (self, span);
    }
}

static void
add_item (TlTime time, const TlValue *item, gpointer self)
{
  if (tl_chrome_item_begins_span (item))
    open_span (self, item);
  else if (tl_chrome_item_ends_span (item))
    close_span (self, time, item);
}

/* Each span that never ended is freed with its first chain. */
static void
chain_free (gpointer data)
{
  Chain *chain = data;

  while (chain->key[0] == '0' && chain->spans.length > 0)
    g_free (g_queue_pop_head_link (&chain->spans)->data);
  g_free (chain);
}

GArray *
tl_chrome_pairs_find (TlChromeItems *items, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) partners = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_autoptr (GHashTable) chains = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, chain_free);
  g_autoptr (GString) key = g_string_new (NULL);
  Pairing self = { partners, chains, key };

  if (items->has_pairs &&
      !tl_spool_sorter_drain (items->sorter, add_item, &self, cancellable, error))
    return NULL;
  return g_steal_pointer (&partners);
}
