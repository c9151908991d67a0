#include "readers/babeltrace/library.h"

#include "core/base/errors.h"

#define RETRY_MICROSECONDS 10000

G_LOCK_DEFINE_STATIC (library);

GMutexLocker *
tl_bt_lock (void)
{
  GMutexLocker *locker = g_mutex_locker_new (&G_LOCK_NAME (library));

  /* Failures reach the user as errors. */
  bt_logging_set_global_level (BT_LOGGING_LEVEL_NONE);
  return locker;
}

gboolean
tl_bt_fail (GError **error)
{
  const bt_error *failure = bt_current_thread_take_error ();
  const char *cause = "no cause given";

  if (failure != NULL && bt_error_get_cause_count (failure) > 0)
    cause = bt_error_cause_get_message (bt_error_borrow_cause_by_index (failure, 0));

  g_set_error (error, TL_ERROR, TL_ERROR_FAILED, "libbabeltrace2 says: %s", cause);
  if (failure != NULL)
    bt_error_release (failure);
  return FALSE;
}

const bt_plugin *
tl_bt_get_plugin (const char *name, GError **error)
{
  static GData *plugins;
  const bt_plugin *plugin = g_datalist_get_data (&plugins, name);

  if (plugin == NULL && bt_plugin_find (name, BT_TRUE, BT_TRUE, BT_TRUE, BT_TRUE, BT_FALSE,
                                        &plugin) != BT_PLUGIN_FIND_STATUS_OK)
    {
      bt_current_thread_clear_error ();
      return tl_fail_null (error, TL_ERROR_UNSUPPORTED,
                           "libbabeltrace2's plug-in “%s” is missing. Install the library again",
                           name);
    }

  g_datalist_set_data (&plugins, name, (gpointer) plugin);
  return plugin;
}

const bt_plugin_set *
tl_bt_get_all_plugins (void)
{
  static const bt_plugin_set *plugins;

  if (plugins == NULL && bt_plugin_find_all (BT_TRUE, BT_TRUE, BT_TRUE, BT_TRUE, BT_FALSE,
                                             &plugins) != BT_PLUGIN_FIND_ALL_STATUS_OK)
    bt_current_thread_clear_error ();
  return plugins;
}

const bt_value *
tl_bt_query (const bt_component_class_source *source, const char *question,
             const bt_value *parameters)
{
  bt_query_executor *executor = bt_query_executor_create (
      bt_component_class_source_as_component_class_const (source), question, parameters);
  const bt_value *answer = NULL;

  if (bt_query_executor_query (executor, &answer) != BT_QUERY_EXECUTOR_QUERY_STATUS_OK)
    {
      bt_current_thread_clear_error ();
      answer = NULL;
    }
  bt_query_executor_put_ref (executor);
  return answer;
}

bt_value *
tl_bt_new_inputs (const char *const *inputs)
{
  bt_value *parameters = bt_value_map_create ();
  bt_value *array;

  bt_value_map_insert_empty_array_entry (parameters, "inputs", &array);
  for (; *inputs != NULL; inputs++)
    bt_value_array_append_string_element (array, *inputs);
  return parameters;
}

gboolean
tl_bt_run (bt_graph *graph, GCancellable *cancellable, GError **error)
{
  while (!g_cancellable_set_error_if_cancelled (cancellable, error))
    switch (bt_graph_run_once (graph))
      {
      case BT_GRAPH_RUN_ONCE_STATUS_OK:
        break;

      case BT_GRAPH_RUN_ONCE_STATUS_AGAIN:
        g_usleep (RETRY_MICROSECONDS);
        break;

      case BT_GRAPH_RUN_ONCE_STATUS_END:
        return TRUE;

      default:
        return tl_bt_fail (error);
      }
  return FALSE;
}
