#include "readers/chrome/item.h"

#include "core/text/digits.h"
#include "readers/common/lexer.h"
#include "readers/spool/values.h"

#include <errno.h>
#include <math.h>

/* Above any real PID. */
#define FIRST_STAND_IN (1 << 30)

/* Within this, adding a duration to a time cannot overflow. */
#define MAX_NANOSECONDS (TL_TIME_MAX / 2)

#define MAX_UNREAD_KEYS 32

/* The members of an event that we read. */
typedef struct
{
  const char *ph, *ts, *dur, *pid, *tid, *name, *cat, *id, *scope;
  gboolean is_local;
  const TlValue *args;
} Members;

static const TlSpoolField item_fields[TL_N_ITEM_VALUES] = {
  [TL_ITEM_PHASE] = { "ph", .type = TL_VALUE_SIGNED, .size = 1 },
  [TL_ITEM_OFFSET] = { "offset", .type = TL_VALUE_SIGNED },
  [TL_ITEM_PID] = { "pid", .type = TL_VALUE_SIGNED },
  [TL_ITEM_TID] = { "tid", .type = TL_VALUE_SIGNED },
  [TL_ITEM_END] = { "end", .type = TL_VALUE_SIGNED },
  [TL_ITEM_NAME] = { "name", .type = TL_VALUE_STRING },
  [TL_ITEM_CATEGORY] = { "cat", .type = TL_VALUE_STRING },
  [TL_ITEM_ID] = { "id", .type = TL_VALUE_STRING },
  [TL_ITEM_SCOPE] = { "scope", .type = TL_VALUE_STRING },
  [TL_ITEM_IS_LOCAL] = { "local", .type = TL_VALUE_SIGNED, .size = 1 },
  [TL_ITEM_ARGUMENTS] = { "args", .type = TL_VALUE_NONE },
};

TlChromeItems *
tl_chrome_items_new (void)
{
  TlChromeItems *self = g_new0 (TlChromeItems, 1);

  self->sorter = tl_spool_sorter_new (item_fields, TL_N_ITEM_VALUES, TL_SPOOL_RUN_SIZE);
  self->first_time = TL_TIME_MAX;
  self->gaps = g_array_new (FALSE, FALSE, sizeof (TlRange));
  self->gap_begin = TL_TIME_NONE;
  self->stand_ins = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->unread_keys = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  return self;
}

void
tl_chrome_items_free (TlChromeItems *self)
{
  g_array_unref (self->gaps);
  g_ptr_array_unref (self->unread_keys);
  g_hash_table_unref (self->stand_ins);
  tl_value_list_clear (&self->values);
  tl_spool_sorter_free (self->sorter);
  g_free (self);
}

/* Gaps */

void
tl_chrome_items_note_skipped (TlChromeItems *self, const char *text)
{
  const char *phase = tl_lex_find_after (text, "\"ph\"");

  phase += strspn (phase, " \t\r\n:\"");
  self->is_in_gap |= g_ascii_isalpha (*phase) ? strchr ("BEbeSF", *phase) != NULL : self->has_pairs;
}

/* Ends the open gap, if there is one, at an event of @time. */
static void
close_gap (TlChromeItems *self, TlTime time)
{
  TlRange gap = { MIN (self->gap_begin, time), MAX (self->gap_begin, time) };

  if (self->is_in_gap && self->gap_begin != TL_TIME_NONE)
    g_array_append_val (self->gaps, gap);
  self->is_in_gap = FALSE;
  self->gap_begin = time;
}

static int
compare_gaps (gconstpointer first, gconstpointer second)
{
  const TlRange *a = first, *b = second;

  return (a->begin > b->begin) - (a->begin < b->begin);
}

void
tl_chrome_items_finish (TlChromeItems *self, gboolean is_cut_short)
{
  close_gap (self, self->gap_begin);
  if (is_cut_short && self->gap_begin != TL_TIME_NONE)
    g_array_append_vals (self->gaps, &(TlRange){ TL_TIME_MAX, TL_TIME_MAX }, 1);
  g_array_sort (self->gaps, compare_gaps);
}

/* Members */

/* Microseconds since 1970 have too many digits for a double to keep their nanoseconds. */
static gboolean
parse_microseconds (const char *text, TlTime *time)
{
  char *end;
  gint64 whole = g_ascii_strtoll (text, &end, 10);
  gboolean has_exponent = strpbrk (end, "eE") != NULL;
  double rest = 0;

  if (has_exponent)
    whole = 0, rest = g_ascii_strtod (text, &end);
  else if (*end == '.')
    rest = g_ascii_strtod (end, &end) * (*text == '-' ? -1 : 1);

  if (end == text || *end != '\0' ||
      !(fabs (whole + rest) * TL_MICROSECOND < (double) MAX_NANOSECONDS))
    return FALSE;

  *time =
      (whole + (gint64) rest) * TL_MICROSECOND + llround ((rest - trunc (rest)) * TL_MICROSECOND);
  return TRUE;
}

static gboolean
is_finite_number (const char *text)
{
  char *end;

  return isfinite (g_ascii_strtod (text, &end)) && end > text && *end == '\0';
}

/* id2 is {"local": ID} or {"global": ID}. */
static void
read_scoped_id (TlChromeItems *self, const TlValue *id, Members *members)
{
  char number[sizeof "-9223372036854775808"];

  members->is_local = g_str_equal (id->name, "local");
  if (id->type == TL_VALUE_STRING)
    members->id = id->bytes;
  else
    members->id = tl_value_list_copy (
        &self->values, number, g_snprintf (number, sizeof number, "%" G_GINT64_FORMAT, id->i));
}

/* Returns: (nullable): where the member @key goes, if it is one that we read as text. */
static const char **
find_text (Members *members, const char *key)
{
  const struct
  {
    const char *key;
    const char **text;
  } texts[] = {
    { "ph", &members->ph },   { "ts", &members->ts },     { "pid", &members->pid },
    { "tid", &members->tid }, { "name", &members->name }, { "cat", &members->cat },
    { "dur", &members->dur }, { "id", &members->id },     { "scope", &members->scope },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    if (*key == *texts[i].key && g_str_equal (key, texts[i].key))
      return texts[i].text;
  return NULL;
}

static void
note_unread_key (TlChromeItems *self, const char *key)
{
  if (self->unread_keys->len < MAX_UNREAD_KEYS &&
      !g_ptr_array_find_with_equal_func (self->unread_keys, key, g_str_equal, NULL))
    g_ptr_array_add (self->unread_keys, g_strdup (key));
  if (self->unread_keys->len == MAX_UNREAD_KEYS)
    g_ptr_array_add (self->unread_keys, g_strdup ("…"));
}

static Members
read_members (TlChromeItems *self, const TlValue *object)
{
  Members members = { .name = "", .cat = "", .id = "", .scope = "" };

  for (const TlValue *member = object + 1; member < tl_value_next (object);
       member = tl_value_next (member))
    {
      const char **text =
          member->type == TL_VALUE_STRING ? find_text (&members, member->name) : NULL;

      if (text != NULL)
        *text = member->bytes;
      else if (g_str_equal (member->name, "args"))
        members.args = member;
      else if (g_str_equal (member->name, "id2") && member->type == TL_VALUE_STRUCT &&
               member->length > 0)
        read_scoped_id (self, member + 1, &members);
      else if (member->type != TL_VALUE_NONE)
        note_unread_key (self, member->name);
    }
  return members;
}

static void
add_item (TlChromeItems *self, TlTime time, TlTime end, gint64 pid, gint64 tid,
          const Members *members)
{
  TlValueList *values = &self->values;

  values->length = 0;
  tl_values_add_int (values, NULL, *members->ph);
  tl_values_add_int (values, NULL, self->offset);
  tl_values_add_int (values, NULL, pid);
  tl_values_add_int (values, NULL, tid);
  tl_values_add_int (values, NULL, end);
  tl_values_add_string (values, NULL, members->name);
  tl_values_add_string (values, NULL, members->cat);
  tl_values_add_string (values, NULL, members->id);
  tl_values_add_string (values, NULL, members->scope);
  tl_values_add_int (values, NULL, members->is_local);
  tl_values_add_copy (values, NULL, members->args ? members->args : &(TlValue){ .span = 1 });

  /* Of the complete events that begin together, the longest is the outermost. The other events of
   * that instant come before them, as the file has them. */
  gint64 rank = *members->ph != 'X' ? 0 : end == TL_TIME_MAX ? 1 : TL_TIME_MAX - (end - time);

  tl_spool_sorter_add (self->sorter, time, rank, values);
  self->n_items++;
  /* A complete event is written when it ends, so its time says little of its neighbours'. */
  if (*members->ph != 'M' && *members->ph != 'X')
    close_gap (self, time);
  self->has_pairs |=
      tl_chrome_item_begins_span (values->items) || tl_chrome_item_ends_span (values->items);
}

static gboolean
parse_id (const char *text, gint64 *id)
{
  char *end;

  errno = 0;
  *id = g_ascii_strtoll (text, &end, g_str_has_prefix (text, "0x") ? 16 : 10);
  return end > text && errno == 0 && (*end == '\0' || g_str_equal (end, ".0"));
}

/* Some producers write a name, or a number past 63 bits, for a process or a thread. It gets a
 * number of ours, and the metadata that names it. @pid is NULL for a process. */
static gint64
get_stand_in (TlChromeItems *self, const char *name, const gint64 *pid)
{
  g_autofree char *key =
      pid ? g_strdup_printf ("%" G_GINT64_FORMAT " %s", *pid, name) : g_strconcat (" ", name, NULL);
  int id = GPOINTER_TO_INT (g_hash_table_lookup (self->stand_ins, key));

  if (id != 0)
    return id;

  const TlValue args[] = {
    { .type = TL_VALUE_STRUCT, .length = 1, .span = 2 },
    { .name = "name", .type = TL_VALUE_STRING, .bytes = name, .length = strlen (name), .span = 1 },
  };
  Members naming = {
    .ph = "M",
    .name = pid ? "thread_name" : "process_name",
    .cat = "",
    .id = "",
    .scope = "",
    .args = args,
  };

  id = FIRST_STAND_IN + g_hash_table_size (self->stand_ins);
  g_hash_table_insert (self->stand_ins, g_steal_pointer (&key), GINT_TO_POINTER (id));
  add_item (self, TL_TIME_MIN, TL_TIME_MAX, pid ? *pid : id, id, &naming);
  return id;
}

/* Returns: FALSE if the event must be skipped. One without a valid duration becomes a mark. */
static gboolean
read_times (TlChromeItems *self, Members *members, TlTime *time, TlTime *end)
{
  TlTime duration;

  if (members->ts == NULL || !parse_microseconds (members->ts, time))
    {
      gboolean is_late = members->ts != NULL && is_finite_number (members->ts);

      tl_damage_count_add (&self->omissions[is_late ? TL_OMISSION_TOO_LATE : TL_OMISSION_INVALID],
                           self->offset);
      return FALSE;
    }

  self->first_time = MIN (self->first_time, *time);
  if (*members->ph != 'X' || members->dur == NULL)
    return TRUE;

  if (parse_microseconds (members->dur, &duration) && duration >= 0)
    *end = *time + duration;
  else
    {
      members->ph = "i";
      tl_damage_count_add (&self->omissions[TL_OMISSION_DURATION], self->offset);
    }
  return TRUE;
}

gboolean
tl_chrome_items_add (TlChromeItems *self, const TlValue *object, gint64 offset)
{
  self->offset = offset;
  tl_value_list_reset (&self->values);

  Members members = read_members (self, object);
  TlTime time = TL_TIME_MIN, end = TL_TIME_MAX;
  gint64 pid = 0, tid;

  if (members.ph == NULL || !g_ascii_isgraph (*members.ph))
    {
      tl_damage_count_add (&self->omissions[TL_OMISSION_INVALID], offset);
      return FALSE;
    }
  if (*members.ph != 'M' && !read_times (self, &members, &time, &end))
    return FALSE;

  if (members.pid != NULL && !parse_id (members.pid, &pid))
    pid = get_stand_in (self, members.pid, NULL);
  if (members.tid == NULL)
    tid = pid;
  else if (!parse_id (members.tid, &tid))
    tid = get_stand_in (self, members.tid, &pid);

  add_item (self, time, end, pid, tid, &members);
  return TRUE;
}

void
tl_chrome_item_append_id (const TlValue *item, GString *key)
{
  g_string_append_c (key, tl_chrome_item_is_legacy_async (item) ? 'S' : 'b');
  g_string_append_c (key, item[TL_ITEM_IS_LOCAL].i ? 'l' : 'g');
  for (TlChromeItemValue part = TL_ITEM_CATEGORY; part <= TL_ITEM_SCOPE; part++)
    tl_string_append (g_string_append_c (key, '\n'), item[part].bytes);
}
