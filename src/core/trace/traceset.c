#include "core/trace/traceset-private.h"

#include "core/base/bytes.h"

#include <stdatomic.h>

/* A file of noise would otherwise give a warning for each of its packets. */
#define MAX_WARNINGS 10000

struct _TlTraceset
{
  GObject parent_instance;

  atomic_bool is_growing;
  atomic_bool is_live;
  _Atomic TlTime horizon;

  GMutex mutex;
  GPtrArray *traces;
  GPtrArray *tracefiles;
  GByteArray *sources;
  GTree *warnings;
  GHashTable *originals; /* By the path of their copy. */
};

static guint warned_signal;

G_DEFINE_FINAL_TYPE (TlTraceset, tl_traceset, G_TYPE_OBJECT)

static void
warning_free (gpointer data)
{
  TlWarning *warning = data;

  g_free (warning->file);
  g_free (warning->cause);
  g_free (warning);
}

static int
compare_warnings (gconstpointer left, gconstpointer right, gpointer unused)
{
  const TlWarning *a = left, *b = right;
  int by_file = strcmp (a->file, b->file);

  if (by_file != 0)
    return by_file;
  if (a->offset != b->offset)
    return a->offset < b->offset ? -1 : 1;
  return strcmp (a->cause, b->cause);
}

static void
tl_traceset_finalize (GObject *object)
{
  TlTraceset *self = TL_TRACESET (object);

  g_ptr_array_unref (self->traces);
  g_ptr_array_unref (self->tracefiles);
  g_byte_array_unref (self->sources);
  g_tree_unref (self->warnings);
  g_hash_table_unref (self->originals);
  g_mutex_clear (&self->mutex);
  G_OBJECT_CLASS (tl_traceset_parent_class)->finalize (object);
}

static void
tl_traceset_class_init (TlTracesetClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_traceset_finalize;
  warned_signal = g_signal_new ("warned", TL_TYPE_TRACESET, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
}

static void
tl_traceset_init (TlTraceset *self)
{
  self->horizon = TL_TIME_MIN;
  g_mutex_init (&self->mutex);
  self->traces = g_ptr_array_new_with_free_func (g_object_unref);
  self->tracefiles = g_ptr_array_new ();
  self->sources = g_byte_array_new ();
  self->warnings = g_tree_new_full (compare_warnings, NULL, warning_free, NULL);
  self->originals = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}

TlTraceset *
tl_traceset_new (void)
{
  return g_object_new (TL_TYPE_TRACESET, NULL);
}

void
tl_traceset_adopt_trace (TlTraceset *self, TlTrace *trace)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  g_ptr_array_add (self->traces, trace);
}

void
tl_traceset_register_tracefile (TlTraceset *self, TlTracefile *tracefile)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  tracefile->index = self->tracefiles->len;
  g_ptr_array_add (self->tracefiles, tracefile);
}

guint
tl_traceset_get_n_traces (TlTraceset *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  return self->traces->len;
}

TlTrace *
tl_traceset_get_trace (TlTraceset *self, guint index)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  g_return_val_if_fail (index < self->traces->len, NULL);
  return g_ptr_array_index (self->traces, index);
}

guint
tl_traceset_get_n_tracefiles (TlTraceset *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  return self->tracefiles->len;
}

TlTracefile *
tl_traceset_get_tracefile (TlTraceset *self, guint index)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  g_return_val_if_fail (index < self->tracefiles->len, NULL);
  return g_ptr_array_index (self->tracefiles, index);
}

TlRange
tl_traceset_get_bounds (TlTraceset *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  TlRange bounds = { 0, 0 };

  for (guint i = 0; i < self->tracefiles->len; i++)
    bounds = tl_range_union (bounds, tl_tracefile_get_bounds (self->tracefiles->pdata[i]));

  return bounds;
}

gboolean
tl_traceset_counts_ticks (TlTraceset *self)
{
  guint n_traces = tl_traceset_get_n_traces (self);
  guint n_without_clock = 0;

  for (guint i = 0; i < n_traces; i++)
    {
      TlClockKind clock = tl_trace_get_clock (tl_traceset_get_trace (self, i));

      if (clock == TL_CLOCK_TICKS)
        return TRUE;
      n_without_clock += clock == TL_CLOCK_NONE;
    }
  return n_traces > 0 && n_without_clock == n_traces;
}

gboolean
tl_traceset_is_growing (TlTraceset *self)
{
  return self->is_growing;
}

void
tl_traceset_set_growing (TlTraceset *self, gboolean growing)
{
  if (growing)
    self->is_live = TRUE;
  self->is_growing = growing;
}

gboolean
tl_traceset_is_live (TlTraceset *self)
{
  return self->is_live;
}

TlTime
tl_traceset_get_horizon (TlTraceset *self)
{
  return self->is_growing ? MIN (self->horizon, TL_TIME_MAX - 1) : TL_TIME_MAX;
}

void
tl_traceset_set_horizon (TlTraceset *self, TlTime horizon)
{
  self->horizon = horizon;
}

void
tl_traceset_add_source (TlTraceset *self, const char *path, const struct stat *status)
{
  struct stat current;

  if (status == NULL && stat (path, &current) != 0)
    return;
  status = status ? status : &current;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);

  /* It has no fingerprint, and its files can keep coming. */
  if (self->is_live)
    return;

  /* The change time catches a file that was rewritten with its old size and modification time. */
  const gint64 facts[] = {
    status->st_ino,          status->st_size,        status->st_mtim.tv_sec,
    status->st_mtim.tv_nsec, status->st_ctim.tv_sec, status->st_ctim.tv_nsec
  };

  tl_bytes_put_string (self->sources, absolute);
  tl_bytes_put_blob (self->sources, facts, sizeof facts);
}

char *
tl_traceset_dup_fingerprint (TlTraceset *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  g_autoptr (GByteArray) facts = g_byte_array_new ();

  if (self->sources->len == 0 || self->is_live)
    return NULL;

  tl_bytes_put_blob (facts, self->sources->data, self->sources->len);
  for (guint i = 0; i < self->traces->len; i++)
    {
      TlTrace *trace = g_ptr_array_index (self->traces, i);

      tl_bytes_put_string (facts, tl_trace_get_format (trace));
      tl_bytes_put_int (facts, tl_trace_get_time_offset (trace));
    }

  return g_compute_checksum_for_data (G_CHECKSUM_SHA256, facts->data, facts->len);
}

void
tl_traceset_add_copy (TlTraceset *self, const char *copy, const char *original)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  g_hash_table_insert (self->originals, g_strdup (copy), g_strdup (original));
}

char *
tl_traceset_name_originals (TlTraceset *self, const char *text)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  GString *result = g_string_new (text);
  GHashTableIter iter;
  gpointer copy, original;

  for (g_hash_table_iter_init (&iter, self->originals);
       g_hash_table_iter_next (&iter, &copy, &original);)
    g_string_replace (result, copy, original, 0);
  return g_string_free (result, FALSE);
}

/* Returns: whether it is new. */
static gboolean
add_warning (TlTraceset *self, const char *file, gint64 offset, const char *cause)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  int n_before = g_tree_nnodes (self->warnings);
  TlWarning *warning = g_new (TlWarning, 1);

  if (n_before < MAX_WARNINGS)
    *warning = (TlWarning){ g_strdup (file), offset, g_strdup (cause) };
  else
    *warning = (TlWarning){ g_strdup (file), TL_OFFSET_NONE,
                            g_strdup ("there is more damage than can be listed") };

  /* This frees the new warning if it is there already. */
  g_tree_insert (self->warnings, warning, NULL);
  return g_tree_nnodes (self->warnings) > n_before;
}

void
tl_traceset_warn (TlTraceset *self, const char *file, gint64 offset, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *cause = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree char *shown_file = tl_traceset_name_originals (self, file);
  g_autofree char *shown_cause = tl_traceset_name_originals (self, cause);

  if (add_warning (self, shown_file, offset, shown_cause))
    g_signal_emit (self, warned_signal, 0);
}

GPtrArray *
tl_traceset_list_warnings (TlTraceset *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  GPtrArray *list = g_ptr_array_new ();

  for (GTreeNode *node = g_tree_node_first (self->warnings); node; node = g_tree_node_next (node))
    g_ptr_array_add (list, g_tree_node_key (node));

  return list;
}

char *
tl_warning_to_string (const TlWarning *warning)
{
  if (warning->offset == TL_OFFSET_NONE)
    return g_strdup_printf ("%s: %s", warning->file, warning->cause);

  return g_strdup_printf ("%s, at byte %" G_GINT64_FORMAT ": %s", warning->file, warning->offset,
                          warning->cause);
}
