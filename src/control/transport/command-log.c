#include "control/transport/command-log.h"

#define MAX_ENTRIES 1000

struct _TlCommandLog
{
  GObject parent_instance;
  GMutex mutex;
  GPtrArray *entries;
};

G_DEFINE_FINAL_TYPE (TlCommandLog, tl_command_log, G_TYPE_OBJECT)

static guint added_signal;

static gpointer
copy_entry (gconstpointer original, gpointer data)
{
  TlLogEntry *entry = g_memdup2 (original, sizeof *entry);

  entry->host = g_strdup (entry->host);
  entry->command = g_strdup (entry->command);
  entry->result = g_strdup (entry->result);
  return entry;
}

static void
free_entry (gpointer data)
{
  TlLogEntry *entry = data;

  g_free (entry->host);
  g_free (entry->command);
  g_free (entry->result);
  g_free (entry);
}

static gboolean
is_same_query (gconstpointer a, gconstpointer b)
{
  const TlLogEntry *first = a, *second = b;

  return first->is_query && g_str_equal (first->command, second->command) &&
         g_str_equal (first->host, second->host);
}

static void
tl_command_log_finalize (GObject *object)
{
  TlCommandLog *self = TL_COMMAND_LOG (object);

  g_ptr_array_unref (self->entries);
  g_mutex_clear (&self->mutex);
  G_OBJECT_CLASS (tl_command_log_parent_class)->finalize (object);
}

static void
tl_command_log_class_init (TlCommandLogClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_command_log_finalize;
  added_signal = g_signal_new ("added", TL_TYPE_COMMAND_LOG, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void
tl_command_log_init (TlCommandLog *self)
{
  g_mutex_init (&self->mutex);
  self->entries = g_ptr_array_new_with_free_func (free_entry);
}

TlCommandLog *
tl_command_log_new (void)
{
  return g_object_new (TL_TYPE_COMMAND_LOG, NULL);
}

TlCommandLog *
tl_command_log_get_default (void)
{
  static TlCommandLog *log;

  if (g_once_init_enter (&log))
    g_once_init_leave (&log, tl_command_log_new ());
  return log;
}

/* Returns: the index of the oldest query, or else of the oldest entry. */
static guint
find_dispensable (TlCommandLog *self)
{
  for (guint i = 0; i < self->entries->len; i++)
    if (((const TlLogEntry *) self->entries->pdata[i])->is_query)
      return i;

  return 0;
}

void
tl_command_log_add (TlCommandLog *self, const TlLogEntry *entry)
{
  TlLogEntry *copy = copy_entry (entry, NULL);
  guint previous;

  copy->time = g_get_real_time ();

  g_mutex_lock (&self->mutex);
  if (g_ptr_array_find_with_equal_func (self->entries, entry, is_same_query, &previous))
    g_ptr_array_remove_index (self->entries, previous);
  if (self->entries->len == MAX_ENTRIES)
    g_ptr_array_remove_index (self->entries, find_dispensable (self));
  g_ptr_array_add (self->entries, copy);
  g_mutex_unlock (&self->mutex);

  g_signal_emit (self, added_signal, 0, entry);
}

void
tl_command_log_clear (TlCommandLog *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  g_ptr_array_set_size (self->entries, 0);
}

GPtrArray *
tl_command_log_list (TlCommandLog *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  return g_ptr_array_copy (self->entries, copy_entry, NULL);
}
