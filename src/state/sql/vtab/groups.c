#include "state/sql/vtab/groups.h"

#include "state/sql/scan/scan.h"

#include <xxhash.h>

/* About what a group takes besides its bytes, with its places in the table and the list. */
#define GROUP_OVERHEAD 128

typedef struct
{
  GString *bytes; /* The packed key, and then the ID and other cells of each row. */
  gsize key_size;
  guint64 n_rows;
  guint64 last_id; /* An ID is stored as the difference from the one before. */
} Group;

struct _TlSqlGroups
{
  GArray *keys;
  GArray *other_columns;
  TlSqlRow *row;
  GPtrArray *groups;
  GHashTable *by_key; /* NULL once they are sorted. */
  GString *key;
  gsize n_bytes;

  guint next_group;
  guint64 n_rows_left; /* In the group before that. */
  const guint8 *next_cell;
};

static guint
hash_group (gconstpointer data)
{
  const Group *group = data;

  return XXH3_64bits (group->bytes->str, group->key_size);
}

static gboolean
have_same_key (gconstpointer a, gconstpointer b)
{
  const Group *first = a, *second = b;

  return first->key_size == second->key_size &&
         memcmp (first->bytes->str, second->bytes->str, first->key_size) == 0;
}

static void
free_group (gpointer group)
{
  g_string_free (((Group *) group)->bytes, TRUE);
  g_free (group);
}

static const TlSqlSortKey *
get_key (const TlSqlGroups *self, guint index)
{
  return &g_array_index (self->keys, TlSqlSortKey, index);
}

TlSqlGroups *
tl_sql_groups_new (GArray *keys, TlSqlRow *row)
{
  TlSqlGroups *self = g_new (TlSqlGroups, 1);

  *self = (TlSqlGroups){
    .keys = keys,
    .other_columns = g_array_new (FALSE, FALSE, sizeof (guint)),
    .row = row,
    .groups = g_ptr_array_new_with_free_func (free_group),
    .by_key = g_hash_table_new (hash_group, have_same_key),
    .key = g_string_new (NULL),
  };
  for (guint i = 0; i < row->columns->len; i++)
    {
      guint column = g_array_index (row->columns, guint, i), key = 0;

      while (key < keys->len && get_key (self, key)->column != column)
        key++;
      if (key == keys->len)
        g_array_append_val (self->other_columns, column);
    }
  return self;
}

void
tl_sql_groups_free (TlSqlGroups *self)
{
  g_clear_pointer (&self->by_key, g_hash_table_unref);
  g_ptr_array_unref (self->groups);
  g_array_unref (self->other_columns);
  g_string_free (self->key, TRUE);
  g_free (self);
}

static Group *
obtain_group (TlSqlGroups *self)
{
  self->key->len = 0;
  for (guint i = 0; i < self->keys->len; i++)
    tl_sql_value_pack (self->row->cells[get_key (self, i)->column], self->key);

  Group *group = g_hash_table_lookup (self->by_key, &(Group){ self->key, self->key->len });

  if (group == NULL)
    {
      group = g_new (Group, 1);
      *group =
          (Group){ g_string_new_len (self->key->str, (gssize) self->key->len), self->key->len };
      g_ptr_array_add (self->groups, group);
      g_hash_table_add (self->by_key, group);
      self->n_bytes += GROUP_OVERHEAD + group->key_size;
    }
  return group;
}

gboolean
tl_sql_groups_add (TlSqlGroups *self, GError **error)
{
  Group *group = obtain_group (self);
  gsize old_size = group->bytes->len;

  tl_sql_value_pack (tl_sql_integer ((gint64) (self->row->id - group->last_id)), group->bytes);
  group->last_id = self->row->id;
  for (guint i = 0; i < self->other_columns->len; i++)
    tl_sql_value_pack (self->row->cells[g_array_index (self->other_columns, guint, i)],
                       group->bytes);
  group->n_rows++;
  self->n_bytes += group->bytes->len - old_size;
  return self->n_bytes <= TL_SQL_MAX_BYTES || tl_sql_fail_for_memory (error);
}

static int
compare_groups (gconstpointer a, gconstpointer b, gpointer data)
{
  const TlSqlGroups *self = data;
  const guint8 *first = (const guint8 *) (*(Group *const *) a)->bytes->str;
  const guint8 *second = (const guint8 *) (*(Group *const *) b)->bytes->str;

  for (guint i = 0; i < self->keys->len; i++)
    {
      int order =
          tl_sql_value_compare (tl_sql_value_unpack (&first), tl_sql_value_unpack (&second));

      if (order != 0)
        return get_key (self, i)->is_descending ? -order : order;
    }
  return 0;
}

static gboolean
enter_next_group (TlSqlGroups *self)
{
  if (self->by_key != NULL)
    g_ptr_array_sort_with_data (self->groups, compare_groups, self);
  g_clear_pointer (&self->by_key, g_hash_table_unref);
  if (self->next_group == self->groups->len)
    return FALSE;

  const Group *group = self->groups->pdata[self->next_group++];

  self->n_rows_left = group->n_rows;
  self->row->id = 0;
  self->next_cell = (const guint8 *) group->bytes->str;
  for (guint i = 0; i < self->keys->len; i++)
    self->row->cells[get_key (self, i)->column] = tl_sql_value_unpack (&self->next_cell);
  return TRUE;
}

gboolean
tl_sql_groups_next (TlSqlGroups *self)
{
  if (self->n_rows_left == 0 && !enter_next_group (self))
    return FALSE;

  self->n_rows_left--;
  self->row->id += tl_sql_value_unpack (&self->next_cell).integer;
  for (guint i = 0; i < self->other_columns->len; i++)
    self->row->cells[g_array_index (self->other_columns, guint, i)] =
        tl_sql_value_unpack (&self->next_cell);
  return TRUE;
}
