#include "state/analyses/events/event-groups.h"

#include "core/base/errors.h"
#include "core/text/count-format.h"
#include "core/text/value-format.h"
#include "state/analyses/events/event-filter.h"
#include "state/analyses/events/field-condition.h"
#include "state/analyses/events/field-path.h"
#include "state/analyses/events/field-totals.h"
#include "state/model/pass.h"

#include <glib/gi18n.h>
#include <math.h>

/* A group while it is counted. Tables of them are keyed by the group's condition. */
typedef struct
{
  TlValueType type;
  char *value; /* NULL for TL_VALUE_NONE. */
  double number;
  gboolean can_be_named;
  guint64 n_events;
  TlFieldTotals totals;
} Tally;

typedef struct
{
  TlModel *model;
  const TlEventGrouping *grouping;
  GHashTable *tallies;
  gboolean has_arrays;
  int *has_too_many; /* Atomic. Once it is set, the slices stop. */
} Job;

/* The two fields in one event class. A path has no field if the class lacks it. */
typedef struct
{
  TlFieldPath by, summed;
} Paths;

typedef struct
{
  const Job *job;
  GHashTable *paths; /* TlEventClass → Paths */
  GHashTable *tallies;
  GString *condition;
} Slice;

static void
free_tally (gpointer tally)
{
  g_free (((Tally *) tally)->value);
  g_free (tally);
}

static GHashTable *
create_tallies (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_tally);
}

static void
check_limit (const Job *job, GHashTable *tallies)
{
  if (g_hash_table_size (tallies) > TL_MAX_EVENT_GROUPS)
    g_atomic_int_set (job->has_too_many, TRUE);
}

/* Reading a slice */

static const Paths *
obtain_paths (Slice *self, const TlEventClass *klass)
{
  const TlEventGrouping *grouping = self->job->grouping;
  Paths *paths = g_hash_table_lookup (self->paths, klass);

  if (paths == NULL)
    {
      paths = g_new0 (Paths, 1);
      tl_field_path_resolve (&paths->by, klass, grouping->by);
      if (grouping->summed != NULL)
        tl_field_path_resolve (&paths->summed, klass, grouping->summed);
      g_hash_table_insert (self->paths, (gpointer) klass, paths);
    }
  return paths;
}

/* Avoids decoding the event where it can, and then leaves out the value's base and labels.
 * Returns: (nullable): @room, filled, or a value of the decoded event. */
static const TlValue *
peek_value (const TlFieldPath *path, const TlEvent *event, TlValue *room)
{
  gsize length = 0;

  if (path->field == NULL)
    return NULL;
  if (path->field->access == TL_ACCESS_DECODE || *path->members != '\0')
    return tl_field_path_get_value (path, event);

  *room = (TlValue){ .type = path->field->type };
  if (path->field->access == TL_ACCESS_INTEGER)
    room->i = tl_event_get_int (event, path->field);
  else
    room->bytes = tl_event_get_text (event, path->field, &length);
  room->length = length;
  return room;
}

static Tally *
create_tally (const TlFieldPath *by, const TlEvent *event, gboolean can_be_named)
{
  const TlValue *value = by->field ? tl_field_path_get_value (by, event) : NULL;
  Tally *tally = g_new (Tally, 1);

  *tally = (Tally){ value ? value->type : TL_VALUE_NONE, NULL, NAN, can_be_named };
  if (tally->type != TL_VALUE_NONE)
    tally->value = tl_value_to_string (value);
  tl_value_get_number (value, &tally->number);
  return tally;
}

static TlHookResult
count_event (const TlEvent *event, gpointer data)
{
  Slice *self = data;
  const Paths *paths = obtain_paths (self, event->klass);
  TlValue room;
  gboolean can_be_named =
      tl_field_condition_append (g_string_truncate (self->condition, 0), self->job->grouping->by,
                                 peek_value (&paths->by, event, &room));
  Tally *tally = g_hash_table_lookup (self->tallies, self->condition->str);

  if (tally == NULL)
    {
      tally = create_tally (&paths->by, event, can_be_named);
      g_hash_table_insert (self->tallies, g_strdup (self->condition->str), tally);
      check_limit (self->job, self->tallies);
    }
  tally->n_events++;
  tl_field_totals_add (&tally->totals, peek_value (&paths->summed, event, &room));
  return g_atomic_int_get (self->job->has_too_many) ? TL_HOOK_STOP : TL_HOOK_CONTINUE;
}

static void
write_tally (gpointer condition, gpointer data, gpointer out)
{
  const Tally *tally = data;

  tl_bytes_put_string (out, condition);
  tl_bytes_put_uint (out, tally->type);
  tl_bytes_put_string (out, tally->value ? tally->value : "");
  tl_bytes_put_double (out, tally->number);
  tl_bytes_put_uint (out, tally->can_be_named);
  tl_bytes_put_uint (out, tally->n_events);
  tl_bytes_put_blob (out, &tally->totals, sizeof tally->totals);
}

static void
read_slice (TlScan *scan, GByteArray *out, gconstpointer data)
{
  const Job *job = data;

  if (g_atomic_int_get (job->has_too_many))
    return;

  g_autoptr (GHashTable) paths = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GHashTable) tallies = create_tallies ();
  g_autoptr (GString) condition = g_string_new (NULL);
  g_autoptr (TlReplay) replay = tl_replay_new (job->model);
  Slice slice = { job, paths, tallies, condition };

  tl_replay_add_filtered_hook (replay, job->grouping->filter, count_event, &slice,
                               scan->cancellable);
  tl_scan_run (scan, replay, NULL);
  g_hash_table_foreach (tallies, write_tally, out);
}

/* Merging the slices */

static void
merge_tally (TlByteReader *records, gpointer data)
{
  Job *job = data;
  const char *condition = tl_bytes_take_string (records);
  TlValueType type = tl_bytes_take_uint (records);
  const char *value = tl_bytes_take_string (records);
  double number = tl_bytes_take_double (records);
  gboolean can_be_named = tl_bytes_take_uint (records);
  Tally *tally = g_hash_table_lookup (job->tallies, condition);
  TlFieldTotals totals = { 0 };

  if (tally == NULL)
    {
      tally = g_new (Tally, 1);
      *tally =
          (Tally){ type, type != TL_VALUE_NONE ? g_strdup (value) : NULL, number, can_be_named };
      job->has_arrays |= type == TL_VALUE_ARRAY;
      g_hash_table_insert (job->tallies, g_strdup (condition), tally);
      check_limit (job, job->tallies);
    }
  tally->n_events += tl_bytes_take_uint (records);
  tl_bytes_take_into (records, &totals, sizeof totals);
  tl_field_totals_merge (&tally->totals, &totals);
}

/* `fields.x == 3` also matches the text "3", and an array with a 3 in it. Where other groups have
 * such values, the condition rules them out. */
static char *
dup_exact_condition (const Job *job, const char *condition, const Tally *tally)
{
  const char *by = job->grouping->by;

  if (!tally->can_be_named || !tl_field_condition_can_name (by))
    return NULL;

  GString *exact = g_string_new (condition);
  g_autofree char *as_text =
      isfinite (tally->number) ? g_strdup_printf ("%s == \"%s\"", by, strrchr (condition, ' ') + 1)
                               : NULL;

  if (as_text != NULL && g_hash_table_contains (job->tallies, as_text))
    g_string_append_printf (exact, " && !(%s)", as_text);
  if (job->has_arrays && tally->type != TL_VALUE_ARRAY && tally->type != TL_VALUE_NONE)
    g_string_append_printf (exact, " && !%s[0]", by);
  return g_string_free (exact, FALSE);
}

static void
clear_group (gpointer data)
{
  TlEventGroup *group = data;

  g_free (group->value);
  g_free (group->condition);
  g_free (group->sum);
  g_free (group->min);
  g_free (group->max);
}

static int
compare_groups (gconstpointer a, gconstpointer b)
{
  const TlEventGroup *first = a, *second = b;

  if (first->n_events != second->n_events)
    return first->n_events > second->n_events ? -1 : 1;
  if (isnan (first->number) != isnan (second->number))
    return isnan (first->number) ? 1 : -1;
  if (islessgreater (first->number, second->number))
    return first->number < second->number ? -1 : 1;
  return g_strcmp0 (first->value, second->value);
}

static GArray *
list_groups (const Job *job)
{
  GArray *groups = g_array_new (FALSE, FALSE, sizeof (TlEventGroup));
  GHashTableIter iter;
  gpointer condition, data;

  g_array_set_clear_func (groups, clear_group);
  for (g_hash_table_iter_init (&iter, job->tallies);
       g_hash_table_iter_next (&iter, &condition, &data);)
    {
      Tally *tally = data;
      TlEventGroup group = {
        .value = g_steal_pointer (&tally->value),
        .number = tally->number,
        .condition = dup_exact_condition (job, condition, tally),
        .n_events = tally->n_events,
        .n_summed = tally->totals.n_integers + tally->totals.n_reals,
        .sum = tl_field_totals_format_sum (&tally->totals),
        .min = tl_field_totals_format_min (&tally->totals),
        .max = tl_field_totals_format_max (&tally->totals),
      };

      g_array_append_val (groups, group);
    }
  g_array_sort (groups, compare_groups);
  return groups;
}

GArray *
tl_event_groups_compute (TlModel *model, const TlEventGrouping *grouping, TlRange range,
                         GCancellable *cancellable, GError **error)
{
  g_autoptr (GHashTable) tallies = create_tallies ();
  int has_too_many = FALSE;
  Job job = { model, grouping, tallies, .has_too_many = &has_too_many };

  if (!tl_pass_run (&(TlPass){ model, range, read_slice, merge_tally, &job }, cancellable, error))
    return NULL;
  if (!has_too_many)
    return list_groups (&job);

  g_autofree char *limit = tl_count_format (TL_MAX_EVENT_GROUPS);

  g_set_error (error, TL_ERROR, TL_ERROR_USAGE,
               _ ("“%s” has more than %s different values. Narrow the filter, or group by another "
                  "field."),
               grouping->by, limit);
  return NULL;
}
