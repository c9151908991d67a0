#include "readers/common/own-exports.h"

#include "readers/common/file-pool.h"

#include <string.h>

/* The CTF writer names its clock so, near the start of the metadata. */
#define CTF_SIGN "\tname = tracelight;\n"
/* The Chrome writer ends its file with this object. */
#define CHROME_SIGN "\"otherData\":{\"version\":\"Tracelight "

#define SEARCHED_BYTES 4096

static gboolean
has_sign (const char *path, const char *sign, gboolean is_at_end)
{
  char bytes[SEARCHED_BYTES];
  g_autoptr (TlPooledFile) file = tl_pooled_file_open (path, NULL);

  if (file == NULL)
    return FALSE;

  guint64 offset = is_at_end ? file->size - MIN (file->size, sizeof bytes) : 0;
  gssize size = tl_pooled_file_read (file, bytes, sizeof bytes, offset, NULL);

  return size > 0 && memmem (bytes, size, sign, strlen (sign)) != NULL;
}

TlProvenance
tl_provenance_find (const char *path)
{
  g_autofree char *metadata = g_build_filename (path, "metadata", NULL);

  if (has_sign (metadata, CTF_SIGN, FALSE))
    return TL_PROVENANCE_CTF_EXPORT;
  return has_sign (path, CHROME_SIGN, TRUE) ? TL_PROVENANCE_CHROME_EXPORT : TL_PROVENANCE_RECORDED;
}
