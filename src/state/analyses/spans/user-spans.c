/* Chooses the span definitions that apply to a model. */
#include "state/analyses/spans/user-spans.h"

#include "core/base/errors.h"
#include "state/analyses/census/census.h"
#include "state/analyses/plugins/plugins.h"
#include "state/analyses/spans/definition-file.h"
#include "state/analyses/spans/discovery.h"

#include <glib/gi18n.h>

static gboolean
has_events (TlModel *model, GPtrArray *classes, const TlSpanDefinition *definition)
{
  for (guint i = 0; i < classes->len; i++)
    if ((tl_span_event_is_named (classes->pdata[i], definition->from) ||
         tl_span_event_is_named (classes->pdata[i], definition->to)) &&
        tl_census_count_class (model, classes->pdata[i]) > 0)
      return TRUE;
  return FALSE;
}

static gboolean
is_replaced (GPtrArray *chosen, const TlSpanDefinition *found)
{
  for (guint i = 0; i < chosen->len; i++)
    {
      const TlSpanDefinition *other = chosen->pdata[i];

      if (g_str_equal (other->kind, found->kind) ||
          (g_str_equal (other->from, found->from) && g_str_equal (other->to, found->to)))
        return TRUE;
    }
  return FALSE;
}

GPtrArray *
tl_user_spans_list_definitions (TlModel *model, GPtrArray *saved)
{
  g_autoptr (GPtrArray) classes = tl_span_list_classes (model);
  g_autoptr (GPtrArray) found = tl_span_discover (model, classes);
  GPtrArray *chosen = tl_span_definitions_new ();

  for (guint i = 0; saved != NULL && i < saved->len; i++)
    if (has_events (model, classes, saved->pdata[i]))
      g_ptr_array_add (chosen, tl_span_add_checks (classes, saved->pdata[i]));
  for (guint i = 0; i < found->len; i++)
    if (!is_replaced (chosen, found->pdata[i]))
      g_ptr_array_add (chosen, tl_span_add_checks (classes, found->pdata[i]));
  for (guint i = 0; tl_model_is_loaded (model) && i < tl_plugins_count (); i++)
    {
      TlSpanDefinition values = { (char *) tl_plugin_get_span_kind (tl_plugins_get (i)),
                                  .plugin = i + 1 };

      if (values.kind != NULL && *values.kind != '\0')
        g_ptr_array_add (chosen, tl_span_definition_new (&values, NULL));
    }
  return chosen;
}

const TlSpanSource *
tl_user_spans_get (TlModel *model, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (GPtrArray) saved = tl_span_file_read (NULL, &failure);
  g_autoptr (GPtrArray) definitions = tl_user_spans_list_definitions (model, saved);

  if (failure != NULL && error == NULL)
    tl_traceset_warn (tl_model_get_traceset (model), _ ("The saved spans are left out"), -1, "%s",
                      failure->message);
  else if (failure != NULL)
    g_propagate_error (error, g_steal_pointer (&failure));
  return tl_user_spans_for (definitions);
}

gboolean
tl_model_has_user_spans (TlModel *model)
{
  return tl_user_spans_get (model, NULL)->n_kinds > 0;
}

/* Checking */

static gboolean
has_field (GPtrArray *classes, const char *event, const char *field)
{
  for (guint i = 0; i < classes->len; i++)
    if (tl_span_event_is_named (classes->pdata[i], event) &&
        tl_span_event_find_field (classes->pdata[i], field) != NULL)
      return TRUE;
  return FALSE;
}

static gboolean
fail_for_field (const TlEventClass *klass, const char *field, GError **error)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < klass->fields->len; i++)
    g_string_append_printf (names, i > 0 ? ", %s" : "%s",
                            tl_event_class_get_field (klass, i)->name);
  return tl_fail (error, TL_ERROR_USAGE, _ ("%s has no field “%s”. It has: %s"), klass->name, field,
                  names->len > 0 ? names->str : _ ("none"));
}

static gboolean
check_event (GPtrArray *classes, const TlSpanDefinition *definition, gboolean is_end,
             GError **error)
{
  const char *name = is_end ? definition->to : definition->from;
  const TlEventClass *klass = tl_span_find_class (classes, name);
  g_auto (GStrv) fields = tl_span_definition_dup_key_fields (definition, is_end);

  if (klass == NULL)
    return tl_fail (error, TL_ERROR_USAGE,
                    _ ("The trace has no event “%s”. “tracelight-cli info” lists its events"),
                    name);
  for (char **field = fields; *field != NULL; field++)
    if (!has_field (classes, name, *field))
      return fail_for_field (klass, *field, error);
  return TRUE;
}

gboolean
tl_user_spans_check (TlModel *model, const TlSpanDefinition *definition, GError **error)
{
  g_autoptr (GPtrArray) classes = tl_span_list_classes (model);
  const char *label = definition->label;

  if (definition->plugin != 0)
    return TRUE;
  if (!check_event (classes, definition, FALSE, error) ||
      !check_event (classes, definition, TRUE, error))
    return FALSE;
  return label == NULL || has_field (classes, definition->from, label) ||
         has_field (classes, definition->to, label) ||
         fail_for_field (tl_span_find_class (classes, definition->from), label, error);
}
