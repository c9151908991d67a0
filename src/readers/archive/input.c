#include "readers/archive/input.h"

#include "core/base/errors.h"

#include <archive.h>
#include <errno.h>
#include <zlib.h>

#define FREE_EXPANSION (G_GUINT64_CONSTANT (4) << 30)
#define MAX_EXPANSION_RATIO 1000

/* One of the two is set. zlib takes plain files and gzip: unlike libarchive, it gives all that
 * comes before a cut. */
struct _TlInput
{
  gzFile gzip;
  struct archive *archive;
  guint64 n_read;
  guint64 limit;
};

struct archive *
tl_input_new_decompressor (void)
{
  struct archive *archive = archive_read_new ();

  /* Not archive_read_support_filter_all(), which would run other programs. */
  archive_read_support_filter_bzip2 (archive);
  archive_read_support_filter_gzip (archive);
  archive_read_support_filter_lz4 (archive);
  archive_read_support_filter_xz (archive);
  archive_read_support_filter_zstd (archive);
  return archive;
}

guint64
tl_input_get_expansion_limit (guint64 size)
{
  return MAX (FREE_EXPANSION, MIN (size, G_MAXUINT64 / MAX_EXPANSION_RATIO) * MAX_EXPANSION_RATIO);
}

/* Returns: (nullable): NULL if @path is for zlib. */
static struct archive *
open_with_libarchive (const char *path)
{
  struct archive *archive = tl_input_new_decompressor ();
  struct archive_entry *entry;

  archive_read_support_format_raw (archive);
  if (archive_read_open_filename (archive, path, TL_INPUT_BLOCK_SIZE) == ARCHIVE_OK &&
      archive_filter_code (archive, 0) != ARCHIVE_FILTER_NONE &&
      archive_filter_code (archive, 0) != ARCHIVE_FILTER_GZIP &&
      archive_read_next_header (archive, &entry) == ARCHIVE_OK)
    return archive;

  archive_read_free (archive);
  return NULL;
}

TlInput *
tl_input_open (const char *path, TlTraceset *traceset, GError **error)
{
  g_autoptr (TlInput) self = g_new0 (TlInput, 1);
  struct stat status;

  if (stat (path, &status) == 0)
    {
      self->archive = open_with_libarchive (path);
      if (self->archive == NULL)
        self->gzip = gzopen (path, "rbe");
    }

  if (self->archive == NULL && self->gzip == NULL)
    return tl_fail_null (error, TL_ERROR_FAILED, "Cannot read %s: %s", path, g_strerror (errno));

  self->limit = tl_input_get_expansion_limit (status.st_size);
  if (traceset != NULL)
    tl_traceset_add_source (traceset, path, &status);
  return g_steal_pointer (&self);
}

void
tl_input_free (TlInput *self)
{
  g_clear_pointer (&self->gzip, gzclose);
  g_clear_pointer (&self->archive, archive_read_free);
  g_free (self);
}

gboolean
tl_input_is_compressed (TlInput *self)
{
  return self->archive != NULL || !gzdirect (self->gzip);
}

static gssize
read_gzip (TlInput *self, gpointer buffer, gsize size)
{
  int n_read = gzread (self->gzip, buffer, size);
  int status;

  gzerror (self->gzip, &status);
  return n_read <= 0 && status != Z_OK ? -1 : n_read;
}

gssize
tl_input_read (TlInput *self, gpointer buffer, gsize size, GError **error)
{
  gssize n_read =
      self->gzip ? read_gzip (self, buffer, size) : archive_read_data (self->archive, buffer, size);

  if (n_read < 0)
    {
      tl_fail (error, TL_ERROR_DAMAGED, "%s",
               tl_input_is_compressed (self) ? "the compressed data is damaged or cut short"
                                             : g_strerror (errno));
      return -1;
    }

  self->n_read += n_read;
  if (self->n_read > self->limit)
    {
      tl_fail (error, TL_ERROR_LIMIT,
               "it expands to over %d times its size; decompress it yourself if that is right",
               MAX_EXPANSION_RATIO);
      return -1;
    }
  return n_read;
}

GString *
tl_input_peek (const char *path)
{
  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return NULL;

  g_autoptr (TlInput) self = tl_input_open (path, NULL, NULL);
  char head[TL_INPUT_PEEK_SIZE];
  gssize size = self ? tl_input_read (self, head, sizeof head, NULL) : -1;

  return size > 0 ? g_string_new_len (head, size) : NULL;
}
