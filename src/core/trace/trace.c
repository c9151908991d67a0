#include "core/trace/trace.h"

#include "core/trace/function-locator.h"
#include "core/trace/trace-draft.h"
#include "core/trace/traceset-private.h"

struct _TlTrace
{
  GObject parent_instance;

  TlTraceset *traceset;
  guint index;
  char *path;
  char *name;
  char *format;
  TlClockKind clock;
  TlTime time_offset;
  GHashTable *env;
  GPtrArray *env_keys;
  TlFunctionLocator locate;
  gpointer locate_data;

  GMutex mutex; /* For all that follows. */
  GPtrArray *classes;
  GHashTable *first_classes; /* By name. */
  GPtrArray *tracefiles;
};

G_DEFINE_FINAL_TYPE (TlTrace, tl_trace, G_TYPE_OBJECT)

static void
tl_trace_finalize (GObject *object)
{
  TlTrace *self = TL_TRACE (object);

  g_ptr_array_unref (self->tracefiles);
  g_hash_table_unref (self->first_classes);
  g_ptr_array_unref (self->classes);
  g_ptr_array_unref (self->env_keys);
  g_hash_table_unref (self->env);
  g_mutex_clear (&self->mutex);
  g_free (self->path);
  g_free (self->name);
  g_free (self->format);
  G_OBJECT_CLASS (tl_trace_parent_class)->finalize (object);
}

static void
tl_trace_class_init (TlTraceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_trace_finalize;
}

static void
tl_trace_init (TlTrace *self)
{
  g_mutex_init (&self->mutex);
  self->env = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->env_keys = g_ptr_array_new_with_free_func (g_free);
  self->classes = g_ptr_array_new_with_free_func ((GDestroyNotify) tl_event_class_free);
  self->first_classes = g_hash_table_new (g_str_hash, g_str_equal);
  self->tracefiles = g_ptr_array_new_with_free_func ((GDestroyNotify) tl_tracefile_free);
}

TlTrace *
tl_trace_new_draft (TlTraceset *traceset, const char *path, const char *format, TlClockKind clock)
{
  TlTrace *self = g_object_new (TL_TYPE_TRACE, NULL);

  self->traceset = traceset;
  self->path = g_strdup (path);
  self->name = g_path_get_basename (path);
  self->format = g_strdup (format);
  self->clock = clock;
  return self;
}

void
tl_trace_publish (TlTrace *self)
{
  self->index = tl_traceset_get_n_traces (self->traceset);
  tl_traceset_adopt_trace (self->traceset, self);
}

TlTrace *
tl_trace_new (TlTraceset *traceset, const char *path, const char *format, TlClockKind clock)
{
  TlTrace *self = tl_trace_new_draft (traceset, path, format, clock);

  tl_trace_publish (self);
  return self;
}

TlTraceset *
tl_trace_get_traceset (TlTrace *self)
{
  return self->traceset;
}

guint
tl_trace_get_index (TlTrace *self)
{
  return self->index;
}

const char *
tl_trace_get_path (TlTrace *self)
{
  return self->path;
}

const char *
tl_trace_get_format (TlTrace *self)
{
  return self->format;
}

TlClockKind
tl_trace_get_clock (TlTrace *self)
{
  return self->clock;
}

void
tl_trace_count_ticks (TlTrace *self, const char *advice)
{
  self->clock = TL_CLOCK_TICKS;
  tl_trace_set_env (self, TL_ENV_CLOCK_UNIT, TL_CLOCK_UNIT_TICKS);
  tl_trace_warn (self, NULL, TL_OFFSET_NONE,
                 "its clock counts cycles or events at an unknown rate, so ticks are shown in "
                 "place of times. %s",
                 advice);
}

const char *
tl_trace_get_name (TlTrace *self)
{
  return self->name;
}

void
tl_trace_set_name (TlTrace *self, const char *name)
{
  char *copy = g_strdup (name);

  g_free (self->name);
  self->name = copy;
}

TlTime
tl_trace_get_time_offset (TlTrace *self)
{
  return self->time_offset;
}

void
tl_trace_set_time_offset (TlTrace *self, TlTime offset)
{
  self->time_offset = MAX (offset, -TL_TIME_MAX);
}

void
tl_trace_set_env (TlTrace *self, const char *key, const char *value)
{
  if (g_hash_table_insert (self->env, g_strdup (key), g_strdup (value)))
    g_ptr_array_add (self->env_keys, g_strdup (key));
}

const char *
tl_trace_get_env (TlTrace *self, const char *key)
{
  return g_hash_table_lookup (self->env, key);
}

gint64
tl_trace_get_env_int (TlTrace *self, const char *key, gint64 fallback)
{
  const char *text = tl_trace_get_env (self, key);
  gint64 number;

  if (text != NULL && g_ascii_string_to_signed (text, 10, G_MININT64, G_MAXINT64, &number, NULL))
    return number;
  return fallback;
}

GPtrArray *
tl_trace_get_env_keys (TlTrace *self)
{
  return self->env_keys;
}

void
tl_trace_add_event_class (TlTrace *self, TlEventClass *klass)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  klass->trace = self;
  klass->id = self->classes->len;
  g_ptr_array_add (self->classes, klass);
  if (!g_hash_table_contains (self->first_classes, klass->name))
    g_hash_table_insert (self->first_classes, klass->name, klass);
}

guint
tl_trace_get_n_event_classes (TlTrace *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  return self->classes->len;
}

const TlEventClass *
tl_trace_get_event_class (TlTrace *self, guint id)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  g_return_val_if_fail (id < self->classes->len, NULL);
  return g_ptr_array_index (self->classes, id);
}

const TlEventClass *
tl_trace_find_event_class (TlTrace *self, const char *name, const TlEventClass *previous)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  if (previous == NULL)
    return g_hash_table_lookup (self->first_classes, name);

  for (guint id = previous->id + 1; id < self->classes->len; id++)
    {
      const TlEventClass *klass = g_ptr_array_index (self->classes, id);

      if (strcmp (klass->name, name) == 0)
        return klass;
    }

  return NULL;
}

void
tl_trace_add_tracefile (TlTrace *self, TlTracefile *tracefile)
{
  tracefile->trace = self;
  tl_traceset_register_tracefile (self->traceset, tracefile);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  g_ptr_array_add (self->tracefiles, tracefile);
}

guint
tl_trace_get_n_tracefiles (TlTrace *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  return self->tracefiles->len;
}

TlTracefile *
tl_trace_get_tracefile (TlTrace *self, guint index)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  g_return_val_if_fail (index < self->tracefiles->len, NULL);
  return g_ptr_array_index (self->tracefiles, index);
}

void
tl_trace_set_function_locator (TlTrace *self, TlFunctionLocator locate, gpointer data)
{
  self->locate = locate;
  self->locate_data = data;
}

gboolean
tl_trace_locate_function (TlTrace *self, gint32 pid, TlTime time, guint64 address,
                          TlFunctionLocation *location)
{
  return self->locate != NULL &&
         self->locate (self->locate_data, pid, tl_time_shift (time, -self->time_offset), address,
                       location);
}

void
tl_function_location_clear (TlFunctionLocation *self)
{
  g_clear_pointer (&self->binary, g_free);
  g_clear_pointer (&self->build_id, g_free);
  g_clear_pointer (&self->file, g_free);
}

void
tl_trace_warn (TlTrace *self, const char *file, gint64 offset, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *cause = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  tl_traceset_warn (self->traceset, file ? file : self->path, offset, "%s", cause);
}
