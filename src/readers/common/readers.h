/* The interface of a trace format, and the formats that there are. */
#pragma once

#include "core/trace/traceset.h"

#include <gio/gio.h>

typedef struct
{
  const char *name; /* For --reader. */

  /* Whether @path, a file or a folder, is itself a trace of this format. It looks no deeper. */
  gboolean (*recognizes) (const char *path);

  /* A reader has one of these two, which add recognized traces to @traceset. The second is for a
   * format in which several paths can be parts of one trace. There, a path that cannot be read is a
   * warning if another can. */
  gboolean (*open) (TlTraceset *traceset, const char *path, GCancellable *cancellable,
                    GError **error);
  gboolean (*open_together) (TlTraceset *traceset, const char *const *paths,
                             GCancellable *cancellable, GError **error);
} TlReader;

extern const TlReader tl_ctf_reader, tl_uftrace_reader, tl_chrome_reader, tl_ftrace_reader,
    tl_babeltrace_reader;
