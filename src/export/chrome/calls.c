/* Function calls in a Chrome export: a begin and an end event for each, which always balance. */
#include "export/chrome/parts.h"

#include "core/text/text.h"
#include "core/text/value-format.h"
#include "state/analyses/calls/call-walk.h"
#include "state/analyses/calls/calls.h"
#include "state/analyses/calls/listing/call-values.h"
#include "state/analyses/calls/tracker/tracker.h"
#include "state/analyses/timelines/catalog.h"

typedef struct
{
  TlChromeWriter *writer;
  TlCatalog *hosts;
  TlCallWalk *walk;
  GString *text;
  GHashTable *muted;       /* The ordinals of open calls whose entry was not written. */
  GHashTable *interrupted; /* Those of the calls whose end a gap hides. */
  GArray *pids;            /* By task: the gint64 that it is written with. */
  GHashTable *owners;      /* Such a PID → one more than the process that has it. */
} Export;

/* With a kernel trace, each host has its own range of PIDs, as in kernel.c. Two processes of one
 * PID would be read back as one, so the later gets a number beyond those ranges. */
static gint64
choose_pid (Export *self, const TlTask *task)
{
  gboolean has_kernel = self->hosts->n_cpus > 0;
  guint64 host = has_kernel ? tl_catalog_get_trace_host (self->hosts, task->trace) : 0;
  guint64 n_hosts = has_kernel ? self->hosts->n_hosts : 1;
  guint64 pid =
      (task->pid != TL_ID_NONE ? task->pid : MAX (task->tid, 0)) + host * TL_CHROME_ID_SPACE;
  gpointer owner = GUINT_TO_POINTER (task->process + 1);
  gpointer known;

  while ((known = g_hash_table_lookup (self->owners, &pid)) != NULL && known != owner)
    pid += n_hosts * TL_CHROME_ID_SPACE;
  g_hash_table_insert (self->owners, g_memdup2 (&pid, sizeof pid), owner);
  return (gint64) pid;
}

static gint64
get_pid (Export *self, const TlTask *task)
{
  while (self->pids->len <= task->id)
    g_array_append_vals (self->pids, &(gint64){ TL_ID_NONE }, 1);

  gint64 *pid = &g_array_index (self->pids, gint64, task->id);

  if (*pid == TL_ID_NONE)
    *pid = choose_pid (self, task);
  return *pid;
}

/* A trace without one of the numbers still needs both. */
static gint64
get_tid (Export *self, const TlTask *task)
{
  return task->tid != TL_ID_NONE ? task->tid : get_pid (self, task);
}

/* @phases has a letter for a thread, and the asynchronous one for a track. */
static GString *
begin_event (Export *self, const char phases[2], TlTime time, const TlTask *task, const char *name)
{
  GString *out = tl_chrome_writer_begin_event (self->writer, phases[task->track != 0], time,
                                               get_pid (self, task), get_tid (self, task), name);

  if (task->track != 0)
    g_string_append_printf (out, ",\"cat\":\"track\",\"id\":\"%u\"", task->id);
  g_string_truncate (self->text, 0);
  return out;
}

/* Adds the text, if there is any, as the argument @key. */
static void
end_event (Export *self, GString *out, const char *key)
{
  if (self->text->len > 0)
    {
      g_string_append_printf (out, ",\"args\":{\"%s\":", key);
      tl_text_append_json (out, self->text->str, self->text->len);
      g_string_append_c (out, '}');
    }
  if (!tl_chrome_writer_end_event (self->writer))
    tl_call_walk_stop (self->walk);
}

static void
on_entered (gpointer data, const TlTask *task, const TlCall *call, const TlEvent *event)
{
  Export *self = data;

  if (call->flags & TL_CALL_MUTED)
    {
      g_hash_table_add (self->muted, g_memdup2 (&call->ordinal, sizeof call->ordinal));
      return;
    }

  /* As a span, it would be read back as a call that ended at the gap. */
  gboolean is_instant = g_hash_table_contains (self->interrupted, &call->ordinal);
  GString *out = begin_event (self, is_instant ? "in" : "Bb", call->range.begin, task,
                              tl_call_walk_get_name (self->walk, call->function));

  if (tl_call_append_arguments (self->text, event))
    g_string_append_c (g_string_prepend_c (self->text, '('), ')');
  end_event (self, out, "arguments");
}

static void
on_left (gpointer data, const TlTask *task, const TlCall *call, const TlEvent *event)
{
  Export *self = data;

  if ((call->flags & TL_CALL_RESUMED) || g_hash_table_remove (self->muted, &call->ordinal) ||
      (call->flags & TL_CALL_INTERRUPTED))
    return;

  GString *out = begin_event (self, "Ee", call->range.end, task,
                              tl_call_walk_get_name (self->walk, call->function));

  tl_call_append_result (self->text, event);
  end_event (self, out, "retval");
}

static void
on_noted (gpointer data, const TlTask *task, guint depth, const TlEvent *event)
{
  Export *self = data;
  const TlEventClass *klass = event->klass;

  if (g_str_has_prefix (klass->name, TL_EVENT_TASK_PREFIX))
    return;

  const TlField *field = tl_event_class_find_field (klass, TL_SCOPE_PAYLOAD, TL_FIELD_NAME);
  const TlField *value = tl_event_class_find_field (klass, TL_SCOPE_PAYLOAD, TL_FIELD_VALUE);
  gboolean is_counter = value != NULL && g_str_equal (klass->name, TL_EVENT_COUNTER);
  g_autofree char *name =
      field ? tl_value_to_string (tl_event_get_value (event, field)) : g_strdup (klass->name);
  GString *out = begin_event (self, is_counter ? "CC" : "in", event->time, task, name);

  g_string_append (out, ",\"args\":");
  if (is_counter)
    {
      tl_value_append_json (g_string_append (out, "{\"value\":"),
                            tl_event_get_value (event, value));
      g_string_append_c (out, '}');
    }
  else
    tl_event_append_fields_json (out, event, TL_SCOPE_PAYLOAD);
  end_event (self, out, NULL);
}

static void
write_names (Export *self, const TlCallCatalog *catalog, TlStringTable *strings)
{
  TlChromeWriter *writer = self->writer;
  g_autoptr (GHashTable) named = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);

  for (guint i = 0; i < catalog->tasks->len; i++)
    {
      TlTask *task = tl_call_catalog_get_task (catalog, i);

      if (task->n_levels == 0 || task->track != 0)
        continue;

      TlStringId program = tl_call_catalog_get_program (catalog, task->program)->name;
      gint64 pid = get_pid (self, task);

      if (program != 0 && g_hash_table_add (named, g_memdup2 (&pid, sizeof pid)))
        tl_chrome_writer_name_process (writer, pid, tl_string_table_get (strings, program));
      if (task->name != 0)
        tl_chrome_writer_name_thread (writer, pid, get_tid (self, task),
                                      tl_string_table_get (strings, task->name));
    }
}

void
tl_chrome_write_calls (TlChromeWriter *writer, TlModel *model, TlRange range, TlCallFilter *filter)
{
  static const TlCallObserver observer = { on_entered, on_left, on_noted };
  g_autoptr (TlCallWalk) walk = tl_call_walk_new (model, filter, range);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GHashTable) muted = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  g_autoptr (GArray) pids = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_autoptr (GHashTable) owners = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  g_autoptr (GArray) interruptions = tl_calls_dup_interruptions (model);
  g_autoptr (GHashTable) interrupted = tl_interruptions_dup_ordinals (interruptions, range.end);
  g_autoptr (TlCatalog) hosts = tl_model_ref_catalog (model);
  Export export = { writer, hosts, walk, text, muted, interrupted, pids, owners };

  if (tl_traceset_has_calls (tl_model_get_traceset (model)) &&
      tl_call_walk_run (walk, &observer, &export, writer->cancellable, NULL))
    write_names (&export, tl_call_walk_get_catalog (walk), tl_model_get_strings (model));
}
