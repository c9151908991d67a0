#include "state/tables/groups-table.h"

#include "state/analyses/events/field-path.h"
#include "state/tables/arguments.h"
#include "state/tables/filter-argument.h"

static char *
format_value (gconstpointer row)
{
  return ((const TlEventGroup *) row)->value ? NULL : g_strdup (_ ("(without the field)"));
}

static char *
label_value (TlTableCursor *cursor)
{
  return format_value (cursor->row);
}

static const TlTableColumn columns[] = {
  { "value", N_ ("Value"), TL_COLUMN_TEXT,
    N_ ("Of the field, as events show it; none for the events that lack it"), .label = label_value,
    .format = format_value, TL_MEMBER (TlEventGroup, value) },
  { "count", N_ ("Count"), TL_COLUMN_INTEGER, N_ ("The events in the group"),
    .bars = TL_BARS_OF_SUM, TL_MEMBER (TlEventGroup, n_events) },
  { "summed", NULL, TL_COLUMN_INTEGER, N_ ("Those that have a number in the summed field"),
    TL_MEMBER (TlEventGroup, n_summed) },
  { "sum", N_ ("Sum"), TL_COLUMN_NUMBER, N_ ("Of the summed field"),
    TL_MEMBER (TlEventGroup, sum) },
  { "min", N_ ("Min"), TL_COLUMN_NUMBER, N_ ("Of the summed field"), .sample = "0000",
    TL_MEMBER (TlEventGroup, min) },
  { "max", N_ ("Max"), TL_COLUMN_NUMBER, N_ ("Of the summed field"), .sample = "0000",
    TL_MEMBER (TlEventGroup, max) },
  { "filter", NULL, TL_COLUMN_TEXT, N_ ("The condition that keeps only this group's events"),
    TL_MEMBER (TlEventGroup, condition) },
  { NULL },
};

void
tl_groups_table_set_filter (TlTableCursor *cursor, TlFilter *filter)
{
  cursor->state = tl_filter_ref (filter);
  cursor->free_state = (GDestroyNotify) tl_filter_unref;
}

static gboolean
bind_filter (TlTableCursor *cursor, GError **error)
{
  const char *text = tl_table_cursor_get_text (cursor, "filter");
  g_autofree char *warning = NULL;
  g_autoptr (TlFilter) filter = tl_filter_argument_bind (text, cursor->model, &warning, error);
  TlFilterSpan span;

  if (warning != NULL)
    tl_table_cursor_warn (cursor, "%s", warning);
  if (filter == NULL)
    return FALSE;
  if (tl_filter_uses (filter, TL_FILTER_DURATION, &span))
    return tl_filter_argument_reject (text, span, "Events have no duration; intervals do", error);

  tl_groups_table_set_filter (cursor, filter);
  return TRUE;
}

static void
warn_of_missing_fields (TlTableCursor *cursor, const TlEventGrouping *grouping, GArray *groups)
{
  gboolean has_value = FALSE, has_number = FALSE;

  for (guint i = 0; i < groups->len; i++)
    {
      has_value |= g_array_index (groups, TlEventGroup, i).value != NULL;
      has_number |= g_array_index (groups, TlEventGroup, i).n_summed > 0;
    }
  if (groups->len > 0 && !has_value)
    tl_table_cursor_warn (cursor, _ ("none of these events has “%s”"), grouping->by);
  if (groups->len > 0 && grouping->summed != NULL && !has_number)
    tl_table_cursor_warn (cursor, _ ("none of these events has a number in “%s”"),
                          grouping->summed);
}

static GArray *
list_groups (TlTableCursor *cursor, GError **error)
{
  static const char *const totals[] = { "sum", "min", "max" };

  if (cursor->state == NULL && !bind_filter (cursor, error))
    return NULL;

  TlEventGrouping grouping = { cursor->state, tl_table_cursor_get_text (cursor, "by"),
                               tl_table_cursor_get_text (cursor, "sum") };
  GArray *groups =
      tl_event_groups_compute (cursor->model, &grouping, cursor->range, cursor->cancellable, error);

  for (gsize i = 0; i < G_N_ELEMENTS (totals); i++)
    tl_table_cursor_show_if (cursor, totals[i], grouping.summed != NULL);
  if (groups != NULL)
    warn_of_missing_fields (cursor, &grouping, groups);
  return groups;
}

static gboolean
check_path (TlTableCursor *cursor, const char *parameter, GError **error)
{
  const char *path = tl_table_cursor_get_text (cursor, parameter);

  return path == NULL || tl_field_path_has_scope (path) ||
         tl_usage_error (error, "--%s: name “%s” as in a filter: fields.X or context.X", parameter,
                         path);
}

static gboolean
check (TlTableCursor *cursor, GError **error)
{
  if (tl_table_cursor_get_text (cursor, "by") == NULL)
    return tl_usage_error (error, "groups needs --by FIELD, such as --by fields.next_comm");

  return check_path (cursor, "by", error) && check_path (cursor, "sum", error) &&
         tl_filter_argument_check (tl_table_cursor_get_text (cursor, "filter"), error);
}

static const TlTableParameter parameters[] = {
  { "by", TL_PARAMETER_TEXT, "A group for each value of this field, such as fields.fd", "FIELD" },
  { "sum", TL_PARAMETER_TEXT, "Add the sum and the extremes of this numeric field", "FIELD" },
  { "filter", TL_PARAMETER_TEXT, "Only the events that match", "EXPR" },
  { NULL },
};

const TlTableDef tl_groups_table = {
  .name = "groups",
  .summary = "Group events by a field, with their count, sum and extremes",
  .details = "The largest group comes first. Events without the field are a group of their own.\n"
             "More than " G_STRINGIFY (TL_MAX_EVENT_GROUPS) " groups are refused.",
  .columns = columns,
  .parameters = parameters,
  .check = check,
  .list = list_groups,
};
