#include "readers/open.h"

#include "core/base/errors.h"
#include "core/trace/excerpt.h"
#include "core/trace/output-guard.h"
#include "readers/archive/archive.h"
#include "readers/archive/extract.h"
#include "readers/archive/input.h"
#include "readers/archive/share-file.h"
#include "readers/babeltrace/live.h"
#include "readers/ctf/watch/watch.h"
#include "readers/discovery.h"
#include "readers/trace-names.h"

/* A path goes to the first reader that recognizes it. */
static const TlReader *const readers[] = {
  &tl_ctf_reader, &tl_uftrace_reader, &tl_chrome_reader, &tl_ftrace_reader, NULL,
};

/* It is asked only about a path where those find nothing, since it has to load plug-ins. */
static const TlReader *const last_resort = &tl_babeltrace_reader;

typedef struct
{
  TlTraceset *traceset;
  GCancellable *cancellable;
  const TlTime *time_offsets;
  const TlReader *const *readers;
  GPtrArray *roots;       /* The paths to open, made absolute. */
  GPtrArray *trace_roots; /* For each trace, the one that led to it. */
  GPtrArray *found;       /* TlFoundTrace */
  TlChunkSourceOpener open_session;
  GError *failure; /* The first. */
} Opening;

static const TlReader *
find_reader (const char *name, GError **error)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (const TlReader *const *reader = readers; *reader != NULL; reader++)
    {
      if (g_str_equal ((*reader)->name, name))
        return *reader;
      g_string_append_printf (names, "%s, ", (*reader)->name);
    }
  if (g_str_equal (last_resort->name, name))
    return last_resort;

  g_string_append (names, last_resort->name);
  return tl_fail_null (error, TL_ERROR_USAGE, "There is no reader “%s”. The readers are: %s.", name,
                       names->str);
}

static TlTime
get_time_offset (const Opening *self, const TlFoundTrace *finding)
{
  return self->time_offsets != NULL ? self->time_offsets[finding->root] : 0;
}

/* CTF gives every clock a rate, so an exported copy says in its environment that it has none. */
static void
restore_ticks (TlTrace *trace)
{
  if (tl_trace_get_clock (trace) != TL_CLOCK_TICKS &&
      g_strcmp0 (tl_trace_get_env (trace, TL_ENV_CLOCK_UNIT), TL_CLOCK_UNIT_TICKS) == 0)
    tl_trace_count_ticks (trace, "So did the clock of the trace that it was exported from");
}

/* The events are of use without it: what it would have told is then unknown. */
static void
load_excerpt (TlTrace *trace)
{
  g_autofree char *path = g_build_filename (tl_trace_get_path (trace), TL_EXCERPT_FILE, NULL);
  g_autoptr (GError) error = NULL;

  if (!tl_trace_load_excerpt (trace, &error))
    tl_trace_warn (trace, path, TL_OFFSET_NONE,
                   "%s, so the state at the trace's start and its functions' names are unknown",
                   error->message);
}

/* The folders in a shared file have only numbers. Beside other traces, a name could be taken. */
static void
restore_shared_names (Opening *self)
{
  for (guint i = 0; i < self->trace_roots->len && self->roots->len == 1; i++)
    {
      TlTrace *trace = tl_traceset_get_trace (self->traceset, i);
      const TlExcerpt *excerpt = tl_trace_get_excerpt (trace);

      if (excerpt != NULL && *excerpt->trace_name != '\0' && tl_share_file_holds (trace))
        tl_trace_set_name (trace, excerpt->trace_name);
    }
}

/* Notes where the new traces came from. @group holds the TlFoundTraces that were opened. */
static void
claim_traces (Opening *self, GPtrArray *group)
{
  while (self->trace_roots->len < tl_traceset_get_n_traces (self->traceset))
    {
      TlTrace *trace = tl_traceset_get_trace (self->traceset, self->trace_roots->len);
      const TlFoundTrace *finding = g_ptr_array_index (group, 0);

      for (guint i = 1; i < group->len && !g_str_equal (finding->path, tl_trace_get_path (trace));
           i++)
        finding = g_ptr_array_index (group, i);

      restore_ticks (trace);
      tl_trace_set_time_offset (trace, get_time_offset (self, finding));
      load_excerpt (trace);
      g_ptr_array_add (self->trace_roots, g_ptr_array_index (self->roots, finding->root));
    }
}

/* Opens @paths, or with a reader of single files only the first of them. */
static void
run_reader (Opening *self, const TlReader *reader, const char *const *paths)
{
  g_autoptr (GError) error = NULL;

  if (reader->open ? reader->open (self->traceset, *paths, self->cancellable, &error)
                   : reader->open_together (self->traceset, paths, self->cancellable, &error))
    return;

  tl_traceset_warn (self->traceset, *paths, TL_OFFSET_NONE, "left out. %s", error->message);
  if (self->failure == NULL)
    self->failure = g_steal_pointer (&error);
}

static void
open_group (Opening *self, GPtrArray *group)
{
  const TlReader *reader = ((const TlFoundTrace *) group->pdata[0])->reader;
  g_autofree const char **paths = g_new0 (const char *, group->len + 1);
  guint n_runs = reader->open ? group->len : 1;

  for (guint i = 0; i < group->len; i++)
    {
      paths[i] = ((const TlFoundTrace *) group->pdata[i])->path;
      tl_traceset_protect (self->traceset, paths[i]);
    }

  for (guint i = 0; i < n_runs && !g_cancellable_is_cancelled (self->cancellable); i++)
    run_reader (self, reader, paths + i);
  claim_traces (self, group);
}

/* Paths that share a reader and a time offset are opened together: they may be one trace. */
static void
open_found_traces (Opening *self)
{
  g_autoptr (GPtrArray) left = tl_discovery_choose (self->found, self->traceset);

  while (left->len > 0)
    {
      g_autoptr (GPtrArray) group = g_ptr_array_new ();
      const TlFoundTrace *first = left->pdata[0];

      for (guint i = 0; i < left->len;)
        if (((const TlFoundTrace *) left->pdata[i])->reader == first->reader &&
            get_time_offset (self, left->pdata[i]) == get_time_offset (self, first))
          g_ptr_array_add (group, g_ptr_array_steal_index (left, i));
        else
          i++;
      open_group (self, group);
    }
}

/* Whoever chose an archive knows nothing of its copy in the cache. */
static void
explain_empty_archive (Opening *self, const char *path, GError **error)
{
  g_autoptr (GPtrArray) warnings = tl_traceset_list_warnings (self->traceset);
  g_autoptr (GString) message = g_string_new (NULL);

  g_string_printf (message, "There is no trace in the archive %s", path);
  for (guint i = 0; i < warnings->len; i++)
    {
      const TlWarning *warning = g_ptr_array_index (warnings, i);

      if (g_str_equal (warning->file, path))
        g_string_append_printf (message, "; %s", warning->cause);
    }
  tl_fail (error, TL_ERROR_NO_TRACE, "%s. Pack the whole folder that the tracer wrote.",
           message->str);
}

/* Adds the next root, and searches it. */
static gboolean
search_path (Opening *self, const char *path, GError **error)
{
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);
  gboolean is_shared = tl_share_file_recognizes (absolute);
  gboolean is_archive = is_shared || tl_archive_recognizes (absolute);
  char *root = is_archive ? (is_shared ? tl_share_file_unpack : tl_archive_unpack) (
                                absolute, self->traceset, self->cancellable, error)
                          : g_strdup (absolute);
  g_autoptr (GError) failure = NULL;

  if (is_archive && root == NULL)
    return FALSE;
  if (is_archive)
    {
      tl_traceset_protect (self->traceset, absolute);
      tl_traceset_add_copy (self->traceset, root, absolute);
    }

  g_ptr_array_add (self->roots, root);

  GPtrArray *found =
      tl_discovery_search (root, self->readers, self->readers == readers ? last_resort : NULL,
                           self->traceset, self->cancellable, &failure);

  if (found != NULL)
    {
      for (guint i = 0; i < found->len; i++)
        ((TlFoundTrace *) found->pdata[i])->root = self->roots->len - 1;
      g_ptr_array_extend_and_steal (self->found, found);
      return TRUE;
    }

  if (is_archive && g_error_matches (failure, TL_ERROR, TL_ERROR_NO_TRACE))
    explain_empty_archive (self, absolute, error);
  else
    g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

/* They come last, because they go on adding traces. */
static gboolean
open_live_sessions (Opening *self, const char *const *paths, GError **error)
{
  for (guint i = 0; paths[i] != NULL; i++)
    {
      TlTime offset = self->time_offsets != NULL ? self->time_offsets[i] : 0;

      if (tl_live_is_url (paths[i]) &&
          !tl_live_open (self->traceset, paths[i], offset, self->cancellable, error))
        return FALSE;
      if (tl_watch_is_url (paths[i]) &&
          !tl_watch_open (self->traceset, paths[i], self->open_session, offset, self->cancellable,
                          error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
open_paths (Opening *self, const char *const *paths, GError **error)
{
  for (guint i = 0; paths[i] != NULL; i++)
    {
      if (tl_live_is_url (paths[i]) || tl_watch_is_url (paths[i]))
        g_ptr_array_add (self->roots, g_strdup (paths[i]));
      else if (!search_path (self, paths[i], error))
        return FALSE;
    }
  open_found_traces (self);

  g_autoptr (GError) failure = g_steal_pointer (&self->failure);

  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return FALSE;
  if (failure != NULL && self->trace_roots->len == 0)
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  tl_name_traces (self->traceset, self->trace_roots);
  restore_shared_names (self);
  return open_live_sessions (self, paths, error);
}

/* Anyone can have a file called "metadata", so its beginning has to be CTF's: packets of either
 * byte order, plain TSDL, or the JSON sequence of CTF 2. */
static gboolean
is_trace_folder (const char *folder)
{
  static const char *const signs[] = { "\x57\x1d\xd1\x75", "\x75\xd1\x1d\x57", "/* CTF", "\x1e" };
  g_autofree char *path = g_build_filename (folder, "metadata", NULL);
  g_autoptr (GString) head = tl_input_peek (path);

  for (gsize i = 0; head != NULL && i < G_N_ELEMENTS (signs); i++)
    if (g_str_has_prefix (head->str, signs[i]))
      return TRUE;
  return tl_uftrace_reader.recognizes (folder);
}

TlTraceset *
tl_open_traceset (const char *const *paths, const TlOpenOptions *options, GCancellable *cancellable,
                  GError **error)
{
  g_return_val_if_fail (paths != NULL && *paths != NULL, NULL);

  const TlReader *chosen[] = { NULL, NULL };

  if (options != NULL && options->reader != NULL &&
      (chosen[0] = find_reader (options->reader, error)) == NULL)
    return NULL;

  g_autoptr (TlTraceset) traceset = tl_traceset_new ();
  g_autoptr (GPtrArray) roots = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) trace_roots = g_ptr_array_new ();
  g_autoptr (GPtrArray) found =
      g_ptr_array_new_with_free_func ((GDestroyNotify) tl_found_trace_free);
  Opening self = { traceset,
                   cancellable,
                   options != NULL ? options->time_offsets : NULL,
                   chosen[0] != NULL ? chosen : readers,
                   roots,
                   trace_roots,
                   found,
                   options != NULL ? options->open_session : NULL };

  tl_traceset_protect_other_traces (traceset, is_trace_folder);
  if (options != NULL && options->no_cache)
    tl_archive_keep_nothing (traceset);

  g_autoptr (GError) failure = NULL;

  if (open_paths (&self, paths, &failure))
    return g_steal_pointer (&traceset);

  g_autofree char *message = tl_traceset_name_originals (traceset, failure->message);

  g_set_error_literal (error, failure->domain, failure->code, message);
  return NULL;
}
