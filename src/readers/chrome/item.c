#include "readers/chrome/item.h"

#include "readers/spool/values.h"

#include <math.h>

/* Above any real PID. */
#define FIRST_STAND_IN (1 << 30)

/* Within this, adding a duration to a time cannot overflow. */
#define MAX_NANOSECONDS (TL_TIME_MAX / 2)

/* The members of an event that we read. */
typedef struct
{
  const char *ph, *ts, *dur, *pid, *tid, *name, *cat, *id;
  gboolean is_global;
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
  [TL_ITEM_IS_GLOBAL] = { "global", .type = TL_VALUE_SIGNED, .size = 1 },
  [TL_ITEM_ARGUMENTS] = { "args", .type = TL_VALUE_NONE },
};

TlChromeItems *
tl_chrome_items_new (void)
{
  TlChromeItems *self = g_new0 (TlChromeItems, 1);

  self->sorter = tl_spool_sorter_new (item_fields, TL_N_ITEM_VALUES, TL_SPOOL_RUN_SIZE);
  self->first_time = TL_TIME_MAX;
  self->stand_ins = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return self;
}

void
tl_chrome_items_free (TlChromeItems *self)
{
  g_hash_table_unref (self->stand_ins);
  tl_value_list_clear (&self->values);
  tl_spool_sorter_free (self->sorter);
  g_free (self);
}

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

/* id2 is {"local": ID} or {"global": ID}. */
static void
read_scoped_id (TlChromeItems *self, const TlValue *id, Members *members)
{
  char number[sizeof "-9223372036854775808"];

  members->is_global = g_str_equal (id->name, "global");
  if (id->type == TL_VALUE_STRING)
    members->id = id->bytes;
  else
    members->id = tl_value_list_copy (
        &self->values, number, g_snprintf (number, sizeof number, "%" G_GINT64_FORMAT, id->i));
}

static Members
read_members (TlChromeItems *self, const TlValue *object)
{
  Members members = { .name = "", .cat = "", .id = "" };
  const struct
  {
    const char *key;
    const char **text;
  } texts[] = {
    { "ph", &members.ph },   { "ts", &members.ts },     { "pid", &members.pid },
    { "tid", &members.tid }, { "name", &members.name }, { "cat", &members.cat },
    { "dur", &members.dur }, { "id", &members.id },
  };

  for (const TlValue *member = object + 1; member < tl_value_next (object);
       member = tl_value_next (member))
    if (member->type == TL_VALUE_STRING)
      {
        for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
          if (*member->name == *texts[i].key && g_str_equal (member->name, texts[i].key))
            *texts[i].text = member->bytes;
      }
    else if (member->type == TL_VALUE_STRUCT && member->length > 0)
      {
        if (g_str_equal (member->name, "args"))
          members.args = member;
        else if (g_str_equal (member->name, "id2"))
          read_scoped_id (self, member + 1, &members);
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
  tl_values_add_int (values, NULL, members->is_global);
  tl_values_add_copy (values, NULL, members->args ? members->args : &(TlValue){ .span = 1 });

  /* Of the complete events that begin together, the longest is the outermost. The other events of
   * that instant come before them, as the file has them. */
  gint64 rank = *members->ph != 'X' ? 0 : end == TL_TIME_MAX ? 1 : TL_TIME_MAX - (end - time);

  tl_spool_sorter_add (self->sorter, time, rank, values);
  self->n_items++;
}

static gboolean
parse_id (const char *text, gint64 *id)
{
  char *end;

  *id = g_ascii_strtoll (text, &end, g_str_has_prefix (text, "0x") ? 16 : 10);
  return end > text && (*end == '\0' || g_str_equal (end, ".0"));
}

/* Some producers write a name in place of a process's or a thread's number. It gets a number of
 * ours, and the metadata that names it. @pid is NULL for a process. */
static gint64
get_stand_in (TlChromeItems *self, const char *name, const gint64 *pid)
{
  g_autofree char *key = g_strdup_printf ("%" G_GINT64_FORMAT " %s", pid ? *pid : -1, name);
  int id = GPOINTER_TO_INT (g_hash_table_lookup (self->stand_ins, key));

  if (id != 0)
    return id;

  const TlValue args[] = {
    { .type = TL_VALUE_STRUCT, .length = 1, .span = 2 },
    { .name = "name", .type = TL_VALUE_STRING, .bytes = name, .length = strlen (name), .span = 1 },
  };
  Members naming = {
    .ph = "M", .name = pid ? "thread_name" : "process_name", .cat = "", .id = "", .args = args
  };

  id = FIRST_STAND_IN + g_hash_table_size (self->stand_ins);
  g_hash_table_insert (self->stand_ins, g_steal_pointer (&key), GINT_TO_POINTER (id));
  add_item (self, TL_TIME_MIN, TL_TIME_MAX, pid ? *pid : id, id, &naming);
  return id;
}

gboolean
tl_chrome_items_add (TlChromeItems *self, const TlValue *object, gint64 offset)
{
  self->offset = offset;
  tl_value_list_reset (&self->values);

  Members members = read_members (self, object);
  TlTime time = TL_TIME_MIN, end = TL_TIME_MAX, duration;
  gint64 pid = 0, tid;

  if (members.ph == NULL || !g_ascii_isgraph (*members.ph))
    return FALSE;

  if (*members.ph != 'M')
    {
      if (members.ts == NULL || !parse_microseconds (members.ts, &time))
        return FALSE;
      if (*members.ph == 'X' && members.dur != NULL)
        {
          if (!parse_microseconds (members.dur, &duration))
            return FALSE;
          end = duration < 0 ? TL_TIME_MAX : time + duration;
        }
      self->first_time = MIN (self->first_time, time);
    }

  if (members.pid != NULL && !parse_id (members.pid, &pid))
    pid = get_stand_in (self, members.pid, NULL);
  if (members.tid == NULL)
    tid = pid;
  else if (!parse_id (members.tid, &tid))
    tid = get_stand_in (self, members.tid, &pid);

  add_item (self, time, end, pid, tid, &members);
  return TRUE;
}
