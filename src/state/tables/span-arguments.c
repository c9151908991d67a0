#include "state/tables/span-arguments.h"

#include "state/analyses/spans/definition-file.h"
#include "state/analyses/spans/discovery.h"
#include "state/analyses/spans/tally.h"
#include "state/tables/arguments.h"

static const TlTableParameter parameters[] = { TL_SPAN_PARAMETERS };

gboolean
tl_span_arguments_are_given (TlTableCursor *cursor)
{
  for (guint i = 0; i < G_N_ELEMENTS (parameters); i++)
    if (tl_table_cursor_get_text (cursor, parameters[i].name) != NULL)
      return TRUE;
  return FALSE;
}

static TlSpanDefinition
get_values (TlTableCursor *cursor)
{
  return (TlSpanDefinition){
    .from = (char *) tl_table_cursor_get_text (cursor, "from"),
    .to = (char *) tl_table_cursor_get_text (cursor, "to"),
    .key = (char *) tl_table_cursor_get_text (cursor, "key"),
    .label = (char *) tl_table_cursor_get_text (cursor, "label"),
    .within = tl_table_cursor_get_number (cursor, "within"),
  };
}

gboolean
tl_span_arguments_check (TlTableCursor *cursor, GError **error)
{
  TlSpanDefinition values = get_values (cursor);

  if (!values.from && !values.to && !values.key && !values.label && !values.within)
    return TRUE;
  if (values.from == NULL || values.to == NULL)
    return tl_usage_error (error, "a span needs both --from EVENT and --to EVENT");
  if (tl_table_cursor_get_text (cursor, "definitions") || tl_table_cursor_get_text (cursor, "span"))
    return tl_usage_error (error, "--from defines a span of its own, so it does not go with "
                                  "--definitions or --span");

  g_autoptr (TlSpanDefinition) definition = tl_span_definition_new (&values, error);

  return definition != NULL;
}

static GPtrArray *
list_given (TlTableCursor *cursor, GError **error)
{
  TlSpanDefinition values = get_values (cursor);
  g_autoptr (TlSpanDefinition) definition = tl_span_definition_new (&values, error);

  if (definition == NULL || !tl_user_spans_check (cursor->model, definition, error))
    return NULL;

  g_autoptr (GPtrArray) classes = tl_span_list_classes (cursor->model);
  GPtrArray *definitions = tl_span_definitions_new ();

  g_ptr_array_add (definitions, tl_span_add_checks (classes, definition));
  return definitions;
}

static gboolean
keep_only (GPtrArray *definitions, const char *kind, GError **error)
{
  g_autoptr (GString) others = g_string_new (NULL);

  for (guint i = 0; i < definitions->len;)
    {
      const char *name = ((const TlSpanDefinition *) definitions->pdata[i])->kind;

      if (g_str_equal (name, kind))
        i++;
      else
        {
          g_string_append_printf (others, others->len > 0 ? ", %s" : "%s", name);
          g_ptr_array_remove_index (definitions, i);
        }
    }
  return definitions->len > 0 ||
         tl_usage_error (error, "--span: the trace has no spans of the kind “%s”. It has: %s", kind,
                         others->len > 0 ? others->str : "none");
}

static GPtrArray *
list_saved_and_found (TlTableCursor *cursor, GError **error)
{
  const char *kind = tl_table_cursor_get_text (cursor, "span");
  g_autoptr (GPtrArray) saved =
      tl_span_file_read (tl_table_cursor_get_text (cursor, "definitions"), error);

  if (saved == NULL)
    return NULL;

  g_autoptr (GPtrArray) definitions = tl_user_spans_list_definitions (cursor->model, saved);

  if (kind != NULL && !keep_only (definitions, kind, error))
    return NULL;

  for (guint i = 0; i < definitions->len; i++)
    {
      const TlSpanDefinition *definition = definitions->pdata[i];
      g_autoptr (GError) misfit = NULL;

      if (!tl_user_spans_check (cursor->model, definition, &misfit))
        tl_table_cursor_warn (cursor, "%s: %s", definition->kind, misfit->message);
    }
  return g_steal_pointer (&definitions);
}

const TlSpanSource *
tl_span_arguments_get_source (TlTableCursor *cursor, GError **error)
{
  g_autoptr (GPtrArray) definitions = tl_table_cursor_get_text (cursor, "from")
                                          ? list_given (cursor, error)
                                          : list_saved_and_found (cursor, error);

  if (definitions == NULL)
    return NULL;

  const TlSpanSource *source = tl_user_spans_for (definitions);

  if (source->n_kinds == 0)
    tl_table_cursor_warn (cursor, "no events pair up by their names, as job_begin and job_end "
                                  "would: --from and --to pair any two");
  return source;
}

gboolean
tl_span_arguments_warn_of_unmatched (TlTableCursor *cursor, const TlSpanSource *source,
                                     GError **error)
{
  g_autoptr (GArray) tallies =
      tl_span_tally_kinds (cursor->model, source, cursor->range, cursor->cancellable, error);

  for (guint i = 0; tallies != NULL && i < tallies->len; i++)
    {
      const TlSpanTally *tally = &g_array_index (tallies, TlSpanTally, i);
      g_autofree char *text = tl_span_tally_describe_unmatched (tally);

      if (text != NULL)
        tl_table_cursor_warn (cursor, "%s: %s; “spans --unmatched” lists them%s", tally->kind, text,
                              tally->lacks_threads
                                  ? ". The events do not tell their threads: “lttng add-context "
                                    "--userspace -t vpid -t vtid” records those"
                                  : "");
      if (tl_span_tally_has_useless_key (tally))
        tl_table_cursor_warn (cursor,
                              "%s: the key “%s” pairs nothing. If it differs between a begin and "
                              "its end, --from and --to without --key nest them on their thread",
                              tally->kind, tally->key);
    }
  return tallies != NULL;
}
