#include "export/ctf/trace.h"

#include "core/base/errors.h"
#include "core/trace/excerpt.h"
#include "export/ctf/records.h"
#include "export/ctf/stream.h"
#include "export/ctf/tsdl-text.h"

#include <errno.h>

#define METADATA_NAME "metadata"
#define FOLDER_MODE 0700

typedef struct
{
  TlTrace *trace;
  const char *folder;
  TlCtfPart part;
  GString *metadata;

  /* A stream class is for the tracefiles of a channel that have a CPU, or for those that have none.
   */
  GPtrArray *examples; /* By stream class: its first tracefile... */
  GPtrArray *classes;  /* ...and its TlCtfClasses. */
} Writer;

/* Measuring */

static gboolean
measure_record (const TlEvent *record, gpointer data)
{
  TlCtfPart *part = data;
  TlRange range = { record->time, record->time + 1 };

  if (record->klass == NULL)
    {
      part->has_gaps = TRUE;
      range = record->batch->loss.range;
    }
  else
    part->last_event = MAX (part->last_event, record->time);

  /* A gap can be without a beginning or an end. */
  if (range.begin != TL_TIME_MIN)
    part->span = tl_range_union (part->span, (TlRange){ range.begin, range.begin + 1 });
  if (range.end != TL_TIME_MAX && range.end != TL_TIME_MIN)
    part->span = tl_range_union (part->span, (TlRange){ range.end - 1, range.end });
  return TRUE;
}

/* Returns: FALSE if there is nothing to write. */
static gboolean
measure (TlCtfPart *part, TlTrace *trace, gboolean has_state)
{
  part->span = TL_RANGE_NONE;
  part->last_event = TL_TIME_NONE;

  for (guint i = 0; i < tl_trace_get_n_tracefiles (trace); i++)
    {
      TlTracefile *tracefile = tl_trace_get_tracefile (trace, i);

      tl_tracefile_visit (tracefile, part->range, measure_record, part, part->cancellable);
      part->span = tl_range_union (part->span, tl_tracefile_get_bounds (tracefile));
    }

  /* The clock cannot count below 0, and readers take a packet's time of 0 for a tracer's fault. */
  part->span = tl_range_intersect (part->span, part->range);
  if (has_state && tl_range_is_empty (part->span))
    part->span = part->range;
  if (part->span.begin <= 0)
    part->origin = tl_time_shift (part->span.begin, -TL_SECOND) / TL_SECOND * TL_SECOND;

  return !tl_range_is_empty (part->span) &&
         (has_state || part->has_gaps || part->last_event != TL_TIME_NONE);
}

/* Metadata */

/* readers/common/own-exports.c knows an export by the name of its clock. */
static void
declare_trace (const Writer *self)
{
  g_autofree char *uuid = g_uuid_string_random ();
  GPtrArray *keys = tl_trace_get_env_keys (self->trace);

  g_string_append_printf (
      self->metadata,
      "/* CTF 1.8 */\n\n"
      "typealias integer { size = 32; align = 8; signed = false; } := u32;\n"
      "typealias integer { size = 64; align = 8; signed = false; } := u64;\n\n"
      "trace {\n"
      "\tmajor = 1;\n"
      "\tminor = 8;\n"
      "\tuuid = \"%s\";\n"
      "\tbyte_order = le;\n"
      "\tpacket.header := " TL_CTF_PACKET_HEADER ";\n"
      "};\n\n"
      "clock {\n"
      "\tname = tracelight;\n"
      "\tfreq = 1000000000;\n"
      "\toffset_s = %" G_GINT64_FORMAT ";\n"
      "\tabsolute = %s;\n"
      "};\n\n"
      "typealias integer { size = 64; align = 8; map = clock.tracelight.value; } := time;\n\n"
      "env {\n",
      uuid, self->part.origin / TL_SECOND,
      tl_trace_get_clock (self->trace) == TL_CLOCK_EPOCH ? "true" : "false");

  for (guint i = 0; i < keys->len; i++)
    tl_tsdl_append_env_entry (self->metadata, keys->pdata[i],
                              tl_trace_get_env (self->trace, keys->pdata[i]));
  if (tl_trace_get_clock (self->trace) == TL_CLOCK_NONE &&
      tl_trace_get_env (self->trace, TL_ENV_CLOCK_UNIT) == NULL)
    tl_tsdl_append_env_entry (self->metadata, TL_ENV_CLOCK_UNIT, TL_CLOCK_UNIT_TICKS);
  g_string_append (self->metadata, "};\n");
}

static guint
get_stream_class (Writer *self, const TlTracefile *tracefile)
{
  guint id = 0;

  for (; id < self->examples->len; id++)
    {
      const TlTracefile *example = self->examples->pdata[id];

      if (example->channel == tracefile->channel &&
          (example->cpu == TL_CPU_NONE) == (tracefile->cpu == TL_CPU_NONE))
        return id;
    }

  g_ptr_array_add (self->examples, (gpointer) tracefile);
  g_ptr_array_add (self->classes, tl_ctf_classes_new (id, self->metadata));
  tl_ctf_stream_class_declare (self->metadata, &self->part, id, tracefile);
  return id;
}

static void
declare_unused_classes (const Writer *self)
{
  for (guint id = 0; id < self->examples->len; id++)
    for (guint i = 0; i < tl_trace_get_n_event_classes (self->trace); i++)
      {
        const TlTracefile *example = self->examples->pdata[id];
        const TlEventClass *klass = tl_trace_get_event_class (self->trace, i);

        if (klass->channel == example->channel)
          tl_ctf_classes_declare_unused (self->classes->pdata[id], klass);
      }
}

/* Files */

static FILE *
create_file (const Writer *self, const char *name)
{
  g_autofree char *path = g_build_filename (self->folder, name, NULL);

  return fopen (path, "wxe");
}

/* Returns: FALSE, with the reason in errno, unless all was written. */
static gboolean
close_file (FILE *file, gboolean is_written)
{
  int failure = is_written ? 0 : errno;

  if (fclose (file) != 0 && failure == 0)
    failure = errno;
  errno = failure;
  return failure == 0;
}

/* A stream file must not be hidden, or be called "metadata": readers would not take it for one. */
static FILE *
create_stream_file (const Writer *self, const TlTracefile *tracefile)
{
  const char *prefix =
      strchr (".", *tracefile->name) || g_str_equal (tracefile->name, METADATA_NAME) ? "stream"
                                                                                     : "";
  g_autofree char *name = g_strdelimit (g_strconcat (prefix, tracefile->name, NULL), "/", '-');
  FILE *file = create_file (self, name);

  for (guint n = tracefile->index; file == NULL && errno == EEXIST; n++)
    {
      g_autofree char *numbered = g_strdup_printf ("%u-%s", n, name);

      file = create_file (self, numbered);
    }
  return file;
}

static gboolean
write_stream (Writer *self, TlTracefile *tracefile)
{
  guint id = get_stream_class (self, tracefile);
  TlCtfClasses *classes = self->classes->pdata[id];
  FILE *file = create_stream_file (self, tracefile);

  return file != NULL &&
         close_file (file, tl_ctf_stream_write (file, &self->part, tracefile, id, classes));
}

static gboolean
write_files (Writer *self)
{
  if (g_mkdir_with_parents (self->folder, FOLDER_MODE) != 0)
    return FALSE;

  declare_trace (self);
  for (guint i = 0; i < tl_trace_get_n_tracefiles (self->trace); i++)
    if (!write_stream (self, tl_trace_get_tracefile (self->trace, i)))
      return FALSE;
  declare_unused_classes (self);

  FILE *file = create_file (self, METADATA_NAME);

  return file != NULL && close_file (file, fputs (self->metadata->str, file) != EOF);
}

static gboolean
write_excerpt (const Writer *self, const GString *text)
{
  g_autofree char *folder = g_build_filename (self->folder, TL_EXCERPT_FOLDER, NULL);
  FILE *file =
      g_mkdir_with_parents (folder, FOLDER_MODE) == 0 ? create_file (self, TL_EXCERPT_FILE) : NULL;

  return file != NULL && close_file (file, fputs (text->str, file) != EOF);
}

gboolean
tl_ctf_trace_write (TlTrace *trace, TlRange range, const GString *excerpt, const char *folder,
                    GCancellable *cancellable, GError **error)
{
  g_autoptr (GString) metadata = g_string_new (NULL);
  g_autoptr (GPtrArray) examples = g_ptr_array_new ();
  g_autoptr (GPtrArray) classes =
      g_ptr_array_new_with_free_func ((GDestroyNotify) tl_ctf_classes_free);
  Writer self = {
    trace, folder, { range, .cancellable = cancellable }, metadata, examples, classes
  };

  /* The excerpt comes first, so that no stream takes its folder's name. */
  if (measure (&self.part, trace, excerpt != NULL) &&
      ((excerpt != NULL && !write_excerpt (&self, excerpt)) || !write_files (&self)))
    return tl_fail (error, TL_ERROR_FAILED, "%s. Choose another place, or a shorter range",
                    g_strerror (errno));
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}
