#include "state/analyses/waits/lock-words.h"

#include "state/analyses/timelines/catalog.h"
#include "state/store/cache/record-table.h"

#define GLIBC_WAITS (TL_FUTEX_GLIBC_2 | TL_FUTEX_GLIBC_3 | TL_FUTEX_GLIBC_OTHER)
#define WORD_SIZE sizeof (guint32)

/* When two words make one object, the higher verdict holds for both. */
typedef enum
{
  NOT_SHOWN,
  LOCK,
  NO_LOCK,
} Verdict;

typedef struct
{
  TlFutexSigns signs; /* Of all its uses. */
  Verdict verdict;
} Word;

/* The first use of an address within a process. */
typedef struct
{
  TlRecordKey key;
  guint use; /* 1 + its index. */
} FirstUse;

typedef struct
{
  TlWordUse *uses;
  guint n_uses;
  TlCatalog *catalog;
  TlRecordTable first_uses;
  Word *words; /* At the index of the use that stands for it. */
} Search;

static guint
find_root (TlWordUse *uses, guint index)
{
  guint root = index;

  while (uses[root].link != 0)
    root = uses[root].link - 1;
  while (index != root)
    {
      guint next = uses[index].link - 1;

      uses[index].link = root + 1;
      index = next;
    }
  return root;
}

void
tl_word_uses_join (TlWordUse *uses, guint a, guint b)
{
  a = find_root (uses, a);
  b = find_root (uses, b);
  if (a != b)
    uses[MAX (a, b)].link = MIN (a, b) + 1;
}

static TlThreadIdentity
get_user (const Search *search, guint use)
{
  const TlThreadInfo *info =
      tl_catalog_get_thread (search->catalog, search->uses[use].waits.thread);

  return info ? info->identity : (TlThreadIdentity){ .pid = TL_TID_NONE };
}

/* The same address in another process is another word. Without a PID, a thread stands alone. */
static guint64
get_address_space (const Search *search, guint use)
{
  TlThreadIdentity user = get_user (search, use);

  return user.pid == TL_TID_NONE ? search->uses[use].waits.thread
                                 : (guint64) (user.host + 1) << 32 | (guint32) user.pid;
}

static void
join_within_processes (Search *search)
{
  for (guint i = 0; i < search->n_uses; i++)
    {
      FirstUse *first = tl_record_table_lookup (
          &search->first_uses,
          (TlRecordKey){ get_address_space (search, i), search->uses[i].waits.address });

      first->use = first->use != 0 ? first->use : i + 1;
      tl_word_uses_join (search->uses, first->use - 1, i);
    }
}

static Verdict
judge_glibc_word (TlFutexSigns signs, gboolean is_presumed)
{
  gboolean has_both = signs & TL_FUTEX_GLIBC_2 && signs & TL_FUTEX_GLIBC_3;

  /* An rwlock has a word for its phase, on which all are woken, and one for writers, always 3. */
  if (signs & TL_FUTEX_GLIBC_OTHER || (has_both && signs & TL_FUTEX_WAKE_ONE))
    return NO_LOCK;
  if (signs & TL_FUTEX_WAKE_ONE)
    return signs & TL_FUTEX_HANDED_ON ? LOCK : NOT_SHOWN;
  if (signs & TL_FUTEX_GLIBC_3)
    return signs & TL_FUTEX_WAKE_MANY || is_presumed ? LOCK : NOT_SHOWN;
  return signs & TL_FUTEX_CAME_BACK ? LOCK : NOT_SHOWN;
}

/* A condition's counter has the values of a lock now and then, so a value alone proves little.
 * @has_wakes: whether the recording has calls that wake. If not, values are all there is to go by.
 */
static Verdict
judge (TlFutexSigns signs, gboolean has_wakes)
{
  gboolean is_presumed = !has_wakes && signs & TL_FUTEX_WOKEN;

  if (signs & TL_FUTEX_PI)
    return LOCK;
  if (signs & TL_FUTEX_OTHER)
    return NO_LOCK;
  if (signs & TL_FUTEX_OWNED)
    return LOCK;
  if (signs & TL_FUTEX_ALL_BITS)
    return signs & TL_FUTEX_WAKE_MANY || is_presumed ? LOCK : NOT_SHOWN;
  if (signs & GLIBC_WAITS && !(signs & TL_FUTEX_CONTENDED))
    return judge_glibc_word (signs, is_presumed);
  if (signs & TL_FUTEX_WAKE_MANY)
    return NOT_SHOWN;
  return signs & TL_FUTEX_HANDED_ON || is_presumed ? LOCK : NOT_SHOWN;
}

static void
judge_words (Search *search)
{
  g_autoptr (GHashTable) hosts_with_wakes = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < search->n_uses; i++)
    {
      search->words[find_root (search->uses, i)].signs |= search->uses[i].signs;
      if (search->uses[i].signs & TL_FUTEX_WAKES)
        g_hash_table_add (hosts_with_wakes, GUINT_TO_POINTER (get_user (search, i).host));
    }

  for (guint i = 0; i < search->n_uses; i++)
    search->words[i].verdict = judge (
        search->words[i].signs,
        g_hash_table_contains (hosts_with_wakes, GUINT_TO_POINTER (get_user (search, i).host)));
}

/* glibc's rwlocks and conditions each have two words, side by side. */
static void
join_neighbors (Search *search)
{
  for (guint i = 0; i < search->n_uses; i++)
    {
      TlRecordKey key = { get_address_space (search, i),
                          search->uses[i].waits.address - WORD_SIZE };
      const FirstUse *neighbor = tl_record_table_find (&search->first_uses, key);

      if (neighbor == NULL)
        continue;

      Word upper = search->words[find_root (search->uses, i)];
      Word lower = search->words[find_root (search->uses, neighbor->use - 1)];

      if (upper.signs & GLIBC_WAITS && lower.signs & GLIBC_WAITS)
        {
          tl_word_uses_join (search->uses, neighbor->use - 1, i);
          search->words[find_root (search->uses, i)].verdict = MAX (upper.verdict, lower.verdict);
        }
    }
}

void
tl_word_uses_find_locks (GArray *uses, TlModel *model)
{
  g_autoptr (TlCatalog) catalog = tl_model_ref_catalog (model);
  g_autofree Word *words = g_new0 (Word, uses->len);
  Search search = { (TlWordUse *) uses->data, uses->len, catalog, .words = words };

  tl_record_table_init (&search.first_uses, sizeof (FirstUse));
  join_within_processes (&search);
  judge_words (&search);
  join_neighbors (&search);
  tl_record_table_clear (&search.first_uses);

  for (guint i = 0; i < search.n_uses; i++)
    {
      guint root = find_root (search.uses, i);

      search.uses[i].waits.lock = words[root].verdict == LOCK ? root : TL_NO_LOCK;
    }
}
