#include "core/trace/excerpt.h"

#include "core/base/errors.h"

#define FORMAT_VERSION 1
#define HEAD_KIND "excerpt"
#define CHECKSUM_LINE "\nchecksum\tsha256="

#define EXCERPT_KEY "tl-excerpt"
#define NOTES_KEY "tl-shared-notes"
#define STRING_BLOCK_SIZE 4096

struct _TlExcerptRecord
{
  TlTime offset;
  const char *fields[]; /* Keys and their values in turn, and then NULL. */
};

typedef struct
{
  TlExcerpt excerpt;
  GHashTable *kinds; /* From a kind to a GPtrArray of its records. */
  GStringChunk *strings;
} Content;

static void
content_free (Content *self)
{
  g_hash_table_unref (self->kinds);
  g_string_chunk_free (self->strings);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Content, content_free)

/* Records */

const char *
tl_record_get_text (const TlExcerptRecord *self, const char *key)
{
  for (const char *const *field = self->fields; *field != NULL; field += 2)
    if (g_str_equal (*field, key))
      return field[1];
  return "";
}

TlStringId
tl_record_intern (const TlExcerptRecord *self, const char *key, TlStringTable *strings)
{
  const char *text = tl_record_get_text (self, key);

  return *text != '\0' ? tl_string_table_intern (strings, text, -1) : 0;
}

gint64
tl_record_get_int (const TlExcerptRecord *self, const char *key, gint64 fallback)
{
  const char *text = tl_record_get_text (self, key);
  gint64 value;

  return *text != '\0' && g_ascii_string_to_signed (text, 10, G_MININT64, G_MAXINT64, &value, NULL)
             ? value
             : fallback;
}

gint64
tl_record_get_index (const TlExcerptRecord *self, const char *key, gint64 limit, gint64 fallback)
{
  gint64 value = tl_record_get_int (self, key, -1);

  return value >= 0 && value < limit ? value : fallback;
}

gboolean
tl_record_get_flag (const TlExcerptRecord *self, const char *key)
{
  return tl_record_get_int (self, key, 0) != 0;
}

TlTime
tl_record_get_time (const TlExcerptRecord *self, const char *key, TlTime fallback)
{
  TlTime time = tl_record_get_int (self, key, fallback);

  if (*tl_record_get_text (self, key) == '\0' || time == TL_TIME_MIN || time == TL_TIME_MAX)
    return time;
  return tl_time_shift (time, self->offset);
}

void
tl_record_begin (GString *out, const char *kind)
{
  g_string_append (g_string_append_c (out, '\n'), kind);
}

void
tl_record_put_text (GString *out, const char *key, const char *text)
{
  if (text == NULL || *text == '\0')
    return;

  g_string_append_printf (out, "\t%s=", key);
  g_string_append_uri_escaped (out, text, " /:+,*&()<>[]", FALSE);
}

void
tl_record_put_int (GString *out, const char *key, gint64 value, gint64 fallback)
{
  if (value != fallback)
    g_string_append_printf (out, "\t%s=%" G_GINT64_FORMAT, key, value);
}

void
tl_record_put_flag (GString *out, const char *key, gboolean flag)
{
  tl_record_put_int (out, key, flag != FALSE, 0);
}

/* The file */

GString *
tl_excerpt_begin (const TlExcerpt *excerpt)
{
  GString *out = g_string_new (HEAD_KIND);

  tl_record_put_int (out, "version", FORMAT_VERSION, 0);
  tl_record_put_int (out, "begin", excerpt->extent.begin, TL_TIME_NONE);
  tl_record_put_int (out, "end", excerpt->extent.end, TL_TIME_NONE);
  tl_record_put_flag (out, "is_cut", excerpt->is_cut);
  tl_record_put_flag (out, "goes_on", excerpt->goes_on);
  tl_record_put_text (out, "trace", excerpt->trace_name);
  tl_record_put_text (out, "host", excerpt->host_name);
  return out;
}

static char *
dup_last_line (const char *text, gsize length)
{
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, text, length);

  return g_strconcat (CHECKSUM_LINE, digest, "\n", NULL);
}

void
tl_excerpt_end (GString *out)
{
  g_autofree char *line = dup_last_line (out->str, out->len);

  g_string_append (out, line);
}

static gboolean
is_intact (const char *text)
{
  const char *last = g_strrstr (text, CHECKSUM_LINE);
  g_autofree char *expected = last ? dup_last_line (text, last - text) : NULL;

  return last != NULL && g_str_equal (last, expected);
}

/* It changes @line. */
static void
add_record (Content *self, char *line, TlTime offset)
{
  gsize n_fields = 0;

  for (const char *tab = line; (tab = strchr (tab, '\t')) != NULL; tab++)
    n_fields++;

  TlExcerptRecord *record = g_malloc0 (sizeof *record + (2 * n_fields + 1) * sizeof (char *));
  const char **next = record->fields;
  char *kind = g_string_chunk_insert_const (self->strings, strsep (&line, "\t"));

  record->offset = offset;
  for (char *field; (field = strsep (&line, "\t")) != NULL;)
    {
      const char *key = strsep (&field, "=");
      g_autofree char *value = g_uri_unescape_string (field, NULL);

      *next++ = g_string_chunk_insert_const (self->strings, key);
      *next++ = g_string_chunk_insert_const (self->strings, value ? value : "");
    }

  if (!g_hash_table_contains (self->kinds, kind))
    g_hash_table_insert (self->kinds, kind, g_ptr_array_new_null_terminated (1, g_free, TRUE));
  g_ptr_array_add (g_hash_table_lookup (self->kinds, kind), record);
}

/* It changes @text. Returns: (nullable) */
static Content *
parse (char *text, TlTime offset, GError **error)
{
  g_autoptr (Content) self = g_new0 (Content, 1);
  gboolean has_checksum = is_intact (text);

  self->kinds =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) g_ptr_array_unref);
  self->strings = g_string_chunk_new (STRING_BLOCK_SIZE);
  for (char *line; (line = strsep (&text, "\n")) != NULL;)
    add_record (self, line, offset);

  GPtrArray *heads = g_hash_table_lookup (self->kinds, HEAD_KIND);
  const TlExcerptRecord *head = heads ? heads->pdata[0] : NULL;

  if (head != NULL && tl_record_get_int (head, "version", 0) > FORMAT_VERSION)
    return tl_fail_null (error, TL_ERROR_UNSUPPORTED, "a newer Tracelight wrote it");
  if (head == NULL || !has_checksum)
    return tl_fail_null (error, TL_ERROR_DAMAGED, "it is damaged");

  TlRange extent = { tl_record_get_time (head, "begin", TL_TIME_MIN),
                     tl_record_get_time (head, "end", TL_TIME_MAX) };
  TlTime length;

  if (extent.begin == TL_TIME_MIN || extent.end == TL_TIME_MAX ||
      __builtin_sub_overflow (extent.end, extent.begin, &length) || length < 0)
    return tl_fail_null (error, TL_ERROR_DAMAGED, "its range of time is impossible");

  self->excerpt = (TlExcerpt){
    extent,
    tl_record_get_flag (head, "is_cut"),
    tl_record_get_flag (head, "goes_on"),
    tl_record_get_text (head, "trace"),
    tl_record_get_text (head, "host"),
  };
  return g_steal_pointer (&self);
}

gboolean
tl_trace_load_excerpt (TlTrace *trace, GError **error)
{
  g_autofree char *path = g_build_filename (tl_trace_get_path (trace), TL_EXCERPT_FILE, NULL);
  g_autofree char *text = NULL;

  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return TRUE;

  tl_traceset_add_source (tl_trace_get_traceset (trace), path, NULL);
  if (!g_file_get_contents (path, &text, NULL, NULL))
    return tl_fail (error, TL_ERROR_FAILED, "it cannot be read");

  Content *content = parse (text, tl_trace_get_time_offset (trace), error);

  g_object_set_data_full (G_OBJECT (trace), EXCERPT_KEY, content, (GDestroyNotify) content_free);
  return content != NULL;
}

const TlExcerpt *
tl_trace_get_excerpt (TlTrace *trace)
{
  return g_object_get_data (G_OBJECT (trace), EXCERPT_KEY);
}

const TlExcerptRecord *const *
tl_trace_list_records (TlTrace *trace, const char *kind)
{
  static const TlExcerptRecord *const none[] = { NULL };
  const Content *content = g_object_get_data (G_OBJECT (trace), EXCERPT_KEY);
  GPtrArray *records = content ? g_hash_table_lookup (content->kinds, kind) : NULL;

  return records ? (const TlExcerptRecord *const *) records->pdata : none;
}

TlRange
tl_traceset_get_excerpt_extent (TlTraceset *traceset)
{
  TlRange hull = TL_RANGE_NONE;

  for (guint i = 0; i < tl_traceset_get_n_traces (traceset); i++)
    {
      const TlExcerpt *excerpt = tl_trace_get_excerpt (tl_traceset_get_trace (traceset, i));

      if (excerpt != NULL)
        hull = (TlRange){ MIN (hull.begin, excerpt->extent.begin),
                          MAX (hull.end, excerpt->extent.end) };
    }
  return hull;
}

gboolean
tl_traceset_is_one_excerpt (TlTraceset *traceset)
{
  TlRange hull = tl_traceset_get_excerpt_extent (traceset);

  for (guint i = 0; i < tl_traceset_get_n_traces (traceset); i++)
    {
      const TlExcerpt *excerpt = tl_trace_get_excerpt (tl_traceset_get_trace (traceset, i));

      if (excerpt == NULL || excerpt->extent.begin != hull.begin || excerpt->extent.end != hull.end)
        return FALSE;
    }
  return hull.begin != TL_TIME_MAX;
}

const char *
tl_traceset_get_shared_notes (TlTraceset *traceset)
{
  return g_object_get_data (G_OBJECT (traceset), NOTES_KEY);
}

void
tl_traceset_set_shared_notes (TlTraceset *traceset, const char *text)
{
  g_object_set_data_full (G_OBJECT (traceset), NOTES_KEY, g_strdup (text), g_free);
}
