#include "readers/babeltrace/support.h"

#include "readers/archive/input.h"

/* The one stock source that does not say what it reads, and that takes a single path. */
#define KERNEL_LOG_SOURCE "dmesg"
#define KERNEL_LOG_PATTERN "^\\[ *[0-9]+\\.[0-9]{6}\\] "
#define KERNEL_LOG_WEIGHT 0.5

static const char *
get_name (const bt_component_class_source *source)
{
  return bt_component_class_get_name (bt_component_class_source_as_component_class_const (source));
}

static gboolean
is_kernel_log (const char *path)
{
  g_autoptr (TlInput) input =
      g_file_test (path, G_FILE_TEST_IS_REGULAR) ? tl_input_open (path, NULL, NULL) : NULL;
  g_autoptr (GString) head = input && !tl_input_is_compressed (input) ? tl_input_peek (path) : NULL;

  return head != NULL && g_regex_match_simple (KERNEL_LOG_PATTERN, head->str, G_REGEX_RAW, 0);
}

/* Returns: how well @source reads @path, from 0 to 1. */
static double
ask_weight (const bt_component_class_source *source, const char *path, char **group)
{
  if (g_str_equal (get_name (source), KERNEL_LOG_SOURCE))
    return is_kernel_log (path) ? KERNEL_LOG_WEIGHT : 0;

  g_autoptr (bt_value) question = bt_value_map_create ();

  bt_value_map_insert_string_entry (question, "input", path);
  bt_value_map_insert_string_entry (question, "type",
                                    g_file_test (path, G_FILE_TEST_IS_DIR) ? "directory" : "file");

  g_autoptr (bt_value) answer =
      (bt_value *) tl_bt_query (source, "babeltrace.support-info", question);
  const bt_value *weight = answer;

  if (answer != NULL && bt_value_is_map (answer))
    {
      const bt_value *name = bt_value_map_borrow_entry_value_const (answer, "group");

      if (name != NULL && bt_value_is_string (name))
        *group = g_strdup (bt_value_string_get (name));
      weight = bt_value_map_borrow_entry_value_const (answer, "weight");
    }
  return weight != NULL && bt_value_is_real (weight) ? bt_value_real_get (weight) : 0;
}

/* Makes a source of @plugin the input's, if it does better than *@best. */
static void
consider_plugin (TlBtInput *self, const bt_plugin *plugin, const char *path, double *best)
{
  for (guint64 i = 0; i < bt_plugin_get_source_component_class_count (plugin); i++)
    {
      const bt_component_class_source *source =
          bt_plugin_borrow_source_component_class_by_index_const (plugin, i);
      g_autofree char *group = NULL;
      double weight = ask_weight (source, path, &group);

      if (weight <= *best)
        continue;

      *best = weight;
      g_free (self->format);
      g_free (self->group);
      self->source = source;
      self->format =
          g_strdup_printf ("libbabeltrace2 %s.%s", bt_plugin_get_name (plugin), get_name (source));
      self->group = g_steal_pointer (&group);
    }
}

TlBtInput *
tl_bt_input_new (const char *path)
{
  const bt_plugin_set *plugins = tl_bt_get_all_plugins ();
  g_autoptr (TlBtInput) self = g_new0 (TlBtInput, 1);
  double best = 0;

  self->paths = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_ptr_array_add (self->paths, g_strdup (path));

  for (guint64 i = 0; plugins != NULL && i < bt_plugin_set_get_plugin_count (plugins); i++)
    consider_plugin (self, bt_plugin_set_borrow_plugin_by_index_const (plugins, i), path, &best);
  return self->source ? g_steal_pointer (&self) : NULL;
}

void
tl_bt_input_free (TlBtInput *self)
{
  g_ptr_array_unref (self->paths);
  g_free (self->group);
  g_free (self->format);
  g_free (self);
}

bt_value *
tl_bt_input_new_parameters (const TlBtInput *self)
{
  if (!g_str_equal (get_name (self->source), KERNEL_LOG_SOURCE))
    return tl_bt_new_inputs ((const char *const *) self->paths->pdata);

  bt_value *parameters = bt_value_map_create ();

  bt_value_map_insert_string_entry (parameters, "path", self->paths->pdata[0]);
  return parameters;
}
