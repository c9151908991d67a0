#include "views/base/document.h"

#include "core/threads/cores.h"
#include "core/threads/workers.h"
#include "core/trace/output-guard.h"
#include "state/analyses/coverage/coverage.h"

#include <gtk/gtk.h>

/* How often the views catch up with a model that is loading. The first look comes sooner. */
#define FIRST_POLL_MS 25
#define POLL_MS 150
/* With many threads, catching up is slow. The window then rests this many times as long. */
#define REST_FACTOR 5
#define MAX_POLL_MS 2000

struct _TlDocument
{
  GObject parent_instance;

  char *title;
  TlModel *model;
  TlAxis *axis;

  GCancellable *loading; /* NULL unless it loads. */
  guint poll_source;
  gint64 poll_began;
  guint64 n_events_announced;

  TlThreadId thread;
  char *filter;
  TlDetails *details;
  GArray *bookmarks;
  GHashTable *state; /* From a key to a GStrv. */
};

enum
{
  GROWN,
  LOADED,
  THREAD_SELECTED,
  FILTER_CHANGED,
  DETAILS_CHANGED,
  BOOKMARKS_CHANGED,
  STATE_CHANGED,
  REVEAL,
  MESSAGE,
  N_SIGNALS,
};

static guint signals[N_SIGNALS];
static GList *documents;

G_DEFINE_FINAL_TYPE (TlDocument, tl_document, G_TYPE_OBJECT)

static void
tl_document_finalize (GObject *object)
{
  TlDocument *self = TL_DOCUMENT (object);

  g_free (self->title);
  g_object_unref (self->model);
  documents = g_list_remove (documents, self);
  g_object_unref (self->axis);
  g_free (self->filter);
  g_clear_pointer (&self->details, tl_details_free);
  g_array_unref (self->bookmarks);
  g_hash_table_unref (self->state);
  G_OBJECT_CLASS (tl_document_parent_class)->finalize (object);
}

static void
tl_document_class_init (TlDocumentClass *klass)
{
  static const char *const plain_signals[] = {
    [GROWN] = "grown",
    [LOADED] = "loaded",
    [THREAD_SELECTED] = "thread-selected",
    [FILTER_CHANGED] = "filter-changed",
    [DETAILS_CHANGED] = "details-changed",
    [BOOKMARKS_CHANGED] = "bookmarks-changed",
    [STATE_CHANGED] = "state-changed",
  };

  G_OBJECT_CLASS (klass)->finalize = tl_document_finalize;

  for (guint i = 0; i < G_N_ELEMENTS (plain_signals); i++)
    signals[i] = g_signal_new (plain_signals[i], TL_TYPE_DOCUMENT,
                               G_SIGNAL_RUN_LAST | (i == STATE_CHANGED ? G_SIGNAL_DETAILED : 0), 0,
                               NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[REVEAL] = g_signal_new ("reveal", TL_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
  signals[MESSAGE] = g_signal_new ("message", TL_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 2, G_TYPE_STRING, GTK_TYPE_MESSAGE_TYPE);
}

static void
clear_bookmark (gpointer bookmark)
{
  g_free (((TlBookmark *) bookmark)->note);
}

static gboolean
is_same_range (TlRange a, TlRange b)
{
  return a.begin == b.begin && a.end == b.end;
}

static void
drop_details_of_other_time (TlDocument *self)
{
  const TlDetails *details = self->details;
  TlRange selection = tl_axis_get_selection (self->axis);

  if (details != NULL &&
      (selection.begin == TL_TIME_NONE || !(is_same_range (selection, details->range) ||
                                            is_same_range (selection, details->subject.range))))
    tl_document_set_details (self, NULL);
}

static void
tl_document_init (TlDocument *self)
{
  self->axis = tl_axis_new ();
  g_signal_connect_object (self->axis, "selection-changed", G_CALLBACK (drop_details_of_other_time),
                           self, G_CONNECT_SWAPPED);
  self->filter = g_strdup ("");
  self->bookmarks = g_array_new (FALSE, FALSE, sizeof (TlBookmark));
  g_array_set_clear_func (self->bookmarks, clear_bookmark);
  self->state =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_strfreev);
}

/* While it loads, the axis reaches to the expected end, so that the picture fills in from the left
 * at a steady scale. */
static void
update_bounds (TlDocument *self)
{
  TlRange expected = tl_traceset_get_bounds (tl_model_get_traceset (self->model));
  TlRange bounds = expected;

  if (tl_model_get_n_events (self->model) > 0)
    {
      bounds = tl_model_get_range (self->model);
      bounds.end++; /* The last event is at the model's end. */
      if (self->loading != NULL && !tl_range_is_empty (expected))
        bounds.end = MAX (bounds.end, expected.end);
    }
  if (!tl_range_is_empty (bounds))
    tl_axis_set_bounds (self->axis, bounds);
}

TlDocument *
tl_document_new (const char *title, TlModel *model)
{
  TlDocument *self = g_object_new (TL_TYPE_DOCUMENT, NULL);

  self->title = g_strdup (title);
  self->model = g_object_ref (model);
  update_bounds (self);
  documents = g_list_append (documents, self);
  return self;
}

const GList *
tl_document_list (void)
{
  return documents;
}

const char *
tl_document_get_title (TlDocument *self)
{
  return self->title;
}

TlModel *
tl_document_get_model (TlDocument *self)
{
  return self->model;
}

TlAxis *
tl_document_get_axis (TlDocument *self)
{
  return self->axis;
}

static void
announce_growth (TlDocument *self)
{
  self->n_events_announced = tl_model_get_n_events (self->model);
  update_bounds (self);
  g_signal_emit (self, signals[GROWN], 0);
}

static gboolean poll_model (gpointer data);

/* It runs as an idle, so the time since the poll includes refreshing and drawing the views. */
static gboolean
schedule_poll (gpointer data)
{
  TlDocument *self = data;
  gint64 rest_ms =
      REST_FACTOR * (g_get_monotonic_time () - self->poll_began) / G_TIME_SPAN_MILLISECOND;

  self->poll_source = g_timeout_add (CLAMP (rest_ms, POLL_MS, MAX_POLL_MS), poll_model, self);
  return G_SOURCE_REMOVE;
}

static gboolean
poll_model (gpointer data)
{
  TlDocument *self = data;

  self->poll_began = g_get_monotonic_time ();
  if (tl_model_get_n_events (self->model) != self->n_events_announced)
    announce_growth (self);

  self->poll_source = self->n_events_announced > 0
                          ? g_idle_add (schedule_poll, self)
                          : g_timeout_add (FIRST_POLL_MS, poll_model, self);
  return G_SOURCE_REMOVE;
}

/* Loading runs at a low priority, so that the window stays responsive on few cores. It cannot use
 * a pool's thread, since a thread cannot raise its priority again. */
static gpointer
load_in_thread (gpointer data)
{
  g_autoptr (GTask) task = data;

  tl_lower_thread_priority ();
  tl_workers_lower_priority ();
  g_task_return_boolean (
      task, tl_model_load (g_task_get_source_object (task), g_task_get_cancellable (task), NULL));
  return NULL;
}

/* A snapshot opens on the range that all its CPUs cover, unless the user has chosen another. */
static void
show_covered_range (TlDocument *self)
{
  TlRange range = tl_coverage_get_opening_range (self->model);

  if (!tl_range_is_empty (range) && tl_axis_shows_all (self->axis) &&
      !tl_axis_can_retrace (self->axis, -1) && !tl_axis_can_retrace (self->axis, 1))
    tl_axis_set_visible (self->axis, (TlRange){ range.begin, range.end + 1 });
}

static void
on_loaded (GObject *model, GAsyncResult *result, gpointer data)
{
  g_autoptr (TlDocument) self = data;

  g_clear_handle_id (&self->poll_source, g_source_remove);
  g_clear_object (&self->loading);
  /* This lets go of a live session, which nothing reads any more. */
  tl_traceset_set_growing (tl_model_get_traceset (self->model), FALSE);
  announce_growth (self);
  show_covered_range (self);
  g_signal_emit (self, signals[LOADED], 0);
}

static gboolean
start_thread (gpointer data)
{
  TlDocument *self = data;
  GTask *task = g_task_new (self->model, self->loading, on_loaded, self);

  g_thread_unref (g_thread_new ("loader", load_in_thread, task));
  return G_SOURCE_REMOVE;
}

void
tl_document_load (TlDocument *self)
{
  g_return_if_fail (self->loading == NULL);

  self->loading = g_cancellable_new ();
  self->poll_source = g_timeout_add (FIRST_POLL_MS, poll_model, self);
  g_idle_add_full (G_PRIORITY_HIGH, start_thread, g_object_ref (self), NULL);
}

void
tl_document_stop_loading (TlDocument *self)
{
  g_cancellable_cancel (self->loading);
}

gboolean
tl_document_is_loading (TlDocument *self)
{
  return self->loading != NULL;
}

TlThreadId
tl_document_get_thread (TlDocument *self)
{
  return self->thread;
}

void
tl_document_select_thread (TlDocument *self, TlThreadId thread)
{
  if (self->thread == thread)
    return;

  self->thread = thread;
  /* Details of a CPU alone can name the thread that waited for it, but do not describe that. */
  if (self->details != NULL &&
      (self->details->subject.thread != thread || self->details->subject.aspects == TL_ASPECT_CPU))
    tl_document_set_details (self, NULL);
  g_signal_emit (self, signals[THREAD_SELECTED], 0);
}

const char *
tl_document_get_filter (TlDocument *self)
{
  return self->filter;
}

void
tl_document_set_filter (TlDocument *self, const char *filter)
{
  if (g_str_equal (self->filter, filter))
    return;

  g_free (self->filter);
  self->filter = g_strdup (filter);
  g_signal_emit (self, signals[FILTER_CHANGED], 0);
}

TlFilter *
tl_document_parse_filter (TlDocument *self, const char *text, TlFilterSpan *mistake, GError **error)
{
  return tl_filter_parse (text, tl_axis_get_time_style (self->axis),
                          tl_axis_get_origin (self->axis), mistake, error);
}

TlFilter *
tl_document_dup_parsed_filter (TlDocument *self)
{
  TlFilter *filter = tl_document_parse_filter (self, self->filter, NULL, NULL);

  return filter ? filter : tl_document_parse_filter (self, "", NULL, NULL);
}

const TlDetails *
tl_document_get_details (TlDocument *self)
{
  return self->details;
}

void
tl_document_set_details (TlDocument *self, TlDetails *details)
{
  g_clear_pointer (&self->details, tl_details_free);
  self->details = details;
  g_signal_emit (self, signals[DETAILS_CHANGED], 0);
}

GArray *
tl_document_get_bookmarks (TlDocument *self)
{
  return self->bookmarks;
}

int
tl_bookmark_compare_range (const TlBookmark *bookmark, TlRange range)
{
  if (bookmark->range.begin != range.begin)
    return bookmark->range.begin < range.begin ? -1 : 1;
  return (bookmark->range.end > range.end) - (bookmark->range.end < range.end);
}

static int
compare_bookmarks (gconstpointer a, gconstpointer b)
{
  return tl_bookmark_compare_range (a, ((const TlBookmark *) b)->range);
}

void
tl_document_add_bookmark (TlDocument *self, TlRange range, const char *note)
{
  TlBookmark bookmark = { range, g_strdup (note) };
  guint index;

  if (g_array_binary_search (self->bookmarks, &bookmark, compare_bookmarks, &index))
    g_array_remove_index (self->bookmarks, index);
  g_array_append_val (self->bookmarks, bookmark);
  g_array_sort (self->bookmarks, compare_bookmarks);
  g_signal_emit (self, signals[BOOKMARKS_CHANGED], 0);
}

void
tl_document_remove_bookmark (TlDocument *self, guint index)
{
  g_return_if_fail (index < self->bookmarks->len);

  g_array_remove_index (self->bookmarks, index);
  g_signal_emit (self, signals[BOOKMARKS_CHANGED], 0);
}

const char *const *
tl_document_get_state (TlDocument *self, const char *key)
{
  static const char *const nothing[] = { NULL };
  const char *const *values = g_hash_table_lookup (self->state, key);

  return values ? values : nothing;
}

void
tl_document_set_state (TlDocument *self, const char *key, const char *const *values)
{
  if (g_strv_equal (tl_document_get_state (self, key), values))
    return;

  if (values[0] == NULL)
    g_hash_table_remove (self->state, key);
  else
    g_hash_table_insert (self->state, g_strdup (key), g_strdupv ((char **) values));
  g_signal_emit (self, signals[STATE_CHANGED], g_quark_from_string (key));
}

GList *
tl_document_list_state_keys (TlDocument *self)
{
  return g_list_sort (g_hash_table_get_keys (self->state), (GCompareFunc) g_strcmp0);
}

void
tl_document_reveal (TlDocument *self, const TlTarget *target)
{
  /* The target can be a link in the details, which the handlers below may replace. */
  TlTarget copy = *target;
  g_autofree char *view = g_strdup (target->view);
  g_autofree char *text = g_strdup (target->text);

  copy.view = view;
  copy.text = text;

  if (copy.thread != TL_THREAD_NONE)
    tl_document_select_thread (self, copy.thread);
  if (tl_target_has_range (&copy))
    {
      tl_axis_select (self->axis, copy.range.begin, copy.range.end);
      if (tl_range_is_empty (copy.range))
        tl_axis_reveal (self->axis, copy.range.begin);
      else
        tl_axis_fit_selection (self->axis);
    }
  g_signal_emit (self, signals[REVEAL], 0, &copy);
}

void
tl_document_inform (TlDocument *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_signal_emit (self, signals[MESSAGE], 0, text, GTK_MESSAGE_INFO);
}

void
tl_document_report_error (TlDocument *self, const GError *error)
{
  if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    g_signal_emit (self, signals[MESSAGE], 0, error->message, GTK_MESSAGE_ERROR);
}

gboolean
tl_document_check_output (TlDocument *self, const char *path)
{
  g_autoptr (GError) error = NULL;

  if (tl_traceset_check_output (tl_model_get_traceset (self->model), path, &error))
    return TRUE;
  tl_document_report_error (self, error);
  return FALSE;
}
