#include "state/sql/vtab/index.h"

#include "state/sql/vtab/row.h"

#include <stdlib.h>

/* A block of level 0 has 2^4 entries, and one of each next level 2^4 times as many. */
#define BLOCK_BITS 4
#define N_LEVELS 6

/* They are sorted by hash and then by rank. */
typedef struct
{
  guint32 hash;   /* Of the key columns. */
  guint32 offset; /* Of the row. */
  gint64 rank;    /* Of the sort column. */
} Entry;

struct _TlSqlIndex
{
  GByteArray *rows;
  GArray *entries;
  GArray *keys; /* The positions of the equalities among the conditions. */
  guint sort_column;

  /* A second column with a lower bound, such as the end of intervals that are sorted by their
   * start. Its highest rank in each block lets a search skip the block. */
  guint reach_column;
  gint64 *reaches[N_LEVELS];
};

static const TlSqlCondition *
get_condition (GArray *conditions, guint position)
{
  return &g_array_index (conditions, TlSqlCondition, position);
}

/* Returns: a column other than @except that @lookup compares with one of the two operators. */
static guint
find_bounded_column (const TlSqlTable *table, GArray *lookup, TlSqlOperator strict,
                     TlSqlOperator inclusive, guint except)
{
  for (guint i = 0; i < lookup->len; i++)
    {
      const TlSqlCondition *each = get_condition (lookup, i);
      TlSqlContent content = tl_sql_table_get_column (table, each->column)->content;

      if ((each->op == strict || each->op == inclusive) && each->column != except &&
          content != TL_SQL_HOLDS_TEXT && content != TL_SQL_HOLDS_ANYTHING)
        return each->column;
    }
  return TL_SQL_NO_COLUMN;
}

static void
choose_columns (TlSqlIndex *self, const TlSqlTable *table, GArray *lookup)
{
  for (guint i = 0; i < lookup->len; i++)
    if (get_condition (lookup, i)->op == TL_SQL_EQUAL)
      g_array_append_val (self->keys, i);

  if (self->sort_column == TL_SQL_NO_COLUMN)
    self->sort_column =
        find_bounded_column (table, lookup, TL_SQL_LESS, TL_SQL_AT_MOST, TL_SQL_NO_COLUMN);
  self->reach_column =
      find_bounded_column (table, lookup, TL_SQL_GREATER, TL_SQL_AT_LEAST, self->sort_column);
  if (self->sort_column == TL_SQL_NO_COLUMN)
    {
      self->sort_column = self->reach_column;
      self->reach_column = TL_SQL_NO_COLUMN;
    }
}

/* Of the keys in @cells or, if that is NULL, in @conditions. */
static guint32
hash_keys (const TlSqlIndex *self, GArray *conditions, const TlSqlValue *cells)
{
  guint32 hash = 0;

  for (guint i = 0; i < self->keys->len; i++)
    {
      const TlSqlCondition *key = get_condition (conditions, g_array_index (self->keys, guint, i));

      hash = hash * 31 + tl_sql_value_hash (cells ? cells[key->column] : key->value);
    }
  return hash;
}

typedef struct
{
  TlSqlIndex *index;
  GArray *lookup;
  TlSqlRow row;
  gboolean is_full;
} Builder;

static void
add_rows (const guint8 *rows, gsize size, gpointer data)
{
  Builder *builder = data;
  TlSqlIndex *self = builder->index;
  const TlSqlValue *cells = builder->row.cells;

  builder->is_full |=
      self->rows->len + size + self->entries->len * sizeof (Entry) > TL_SQL_MAX_BYTES;
  if (builder->is_full)
    return;

  for (const guint8 *next = rows; next < rows + size;)
    {
      Entry entry = { .offset = self->rows->len + (next - rows) };

      next = tl_sql_row_unpack (&builder->row, next);
      entry.hash = hash_keys (self, builder->lookup, cells);
      if (self->sort_column != TL_SQL_NO_COLUMN)
        entry.rank = tl_sql_value_rank (cells[self->sort_column]);
      g_array_append_val (self->entries, entry);
    }
  g_byte_array_append (self->rows, rows, size);
}

static int
compare_entries (gconstpointer a, gconstpointer b)
{
  const Entry *first = a, *second = b;

  if (first->hash != second->hash)
    return first->hash < second->hash ? -1 : 1;
  return (first->rank > second->rank) - (first->rank < second->rank);
}

static const guint8 *
get_row (const TlSqlIndex *self, gsize position)
{
  return self->rows->data + g_array_index (self->entries, Entry, position).offset;
}

static guint
get_block_bits (guint level)
{
  return (level + 1) * BLOCK_BITS;
}

static void
measure_reaches (TlSqlIndex *self, TlSqlRow *row)
{
  for (guint level = 0; level < N_LEVELS; level++)
    self->reaches[level] = g_new0 (gint64, (self->entries->len >> get_block_bits (level)) + 1);

  for (gsize i = 0; i < self->entries->len; i++)
    {
      tl_sql_row_unpack (row, get_row (self, i));

      gint64 reach = tl_sql_value_rank (row->cells[self->reach_column]);

      for (guint level = 0; level < N_LEVELS; level++)
        {
          gint64 *highest = &self->reaches[level][i >> get_block_bits (level)];

          *highest = i % (1 << get_block_bits (level)) == 0 ? reach : MAX (*highest, reach);
        }
    }
}

TlSqlIndex *
tl_sql_index_new (TlSqlScan *scan, GArray *lookup, guint sort_column, GError **error)
{
  TlSqlIndex *self = g_rc_box_new0 (TlSqlIndex);
  g_autofree TlSqlValue *cells = g_new0 (TlSqlValue, scan->table->columns->len);
  Builder builder = { self, lookup, { scan->columns, cells } };

  self->rows = g_byte_array_new ();
  self->entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  self->keys = g_array_new (FALSE, FALSE, sizeof (guint));
  self->sort_column = sort_column;
  choose_columns (self, scan->table, lookup);

  scan->take_rows = add_rows;
  scan->data = &builder;

  gboolean is_read = scan->table->scan (scan, error);

  scan->data = NULL;
  if (!is_read || (builder.is_full && !tl_sql_fail_for_memory (error)))
    {
      tl_sql_index_unref (self);
      return NULL;
    }

  g_array_sort (self->entries, compare_entries);
  if (self->reach_column != TL_SQL_NO_COLUMN)
    measure_reaches (self, &builder.row);
  return self;
}

TlSqlIndex *
tl_sql_index_ref (TlSqlIndex *self)
{
  return g_rc_box_acquire (self);
}

static void
clear_index (gpointer data)
{
  TlSqlIndex *self = data;

  for (guint level = 0; level < N_LEVELS; level++)
    g_free (self->reaches[level]);
  g_byte_array_unref (self->rows);
  g_array_unref (self->entries);
  g_array_unref (self->keys);
}

void
tl_sql_index_unref (TlSqlIndex *self)
{
  g_rc_box_release_full (self, clear_index);
}

/* How many entries are before @entry, or with @counts_equal not after it. */
static gsize
count_until (const TlSqlIndex *self, Entry entry, gboolean counts_equal)
{
  gsize low = 0, high = self->entries->len;

  while (low < high)
    {
      gsize middle = low + (high - low) / 2;
      int order = compare_entries (&g_array_index (self->entries, Entry, middle), &entry);

      if (order < 0 || (order == 0 && counts_equal))
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

TlSqlMatches
tl_sql_index_find (const TlSqlIndex *self, GArray *conditions)
{
  guint32 hash = hash_keys (self, conditions, NULL);
  TlSqlBounds bounds = tl_sql_conditions_get_bounds (conditions, self->sort_column);

  /* Nothing compares with NULL, however many rows hold it. */
  for (guint i = 0; i < conditions->len; i++)
    if (get_condition (conditions, i)->op != TL_SQL_ANYTHING &&
        get_condition (conditions, i)->value.type == TL_SQL_NULL)
      return (TlSqlMatches){ 0 };

  return (TlSqlMatches){
    count_until (self, (Entry){ hash, .rank = bounds.low }, FALSE),
    count_until (self, (Entry){ hash, .rank = bounds.high }, TRUE),
    tl_sql_conditions_get_bounds (conditions, self->reach_column).low,
  };
}

/* Returns: the bits of the largest block around @position that has no match, or 0. */
static guint
find_hopeless_block (const TlSqlIndex *self, gsize position, gint64 least_reach)
{
  guint bits = 0;

  for (guint level = 0; level < N_LEVELS && self->reaches[level] != NULL; level++)
    {
      if (self->reaches[level][position >> get_block_bits (level)] >= least_reach)
        break;
      bits = get_block_bits (level);
    }
  return bits;
}

const guint8 *
tl_sql_index_take (const TlSqlIndex *self, TlSqlMatches *matches, gboolean takes_last)
{
  while (matches->first < matches->end)
    {
      gsize position = takes_last ? matches->end - 1 : matches->first;
      guint bits = find_hopeless_block (self, position, matches->least_reach);

      if (takes_last)
        matches->end = position >> bits << bits;
      else
        matches->first = ((position >> bits) + 1) << bits;
      if (bits == 0)
        return get_row (self, position);
    }
  return NULL;
}
