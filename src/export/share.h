/* Writes a range as one file, which opens on another machine as it does on this one. */
#pragma once

#include "state/model/model.h"

/* Replaces @path, whole or not at all. @model must be loaded. Of @notes, which can be NULL, the
 * file gets what tl_notes_file_cut() leaves. It blocks, and works on any thread. */
gboolean tl_export_share (TlModel *model, TlRange range, GKeyFile *notes, const char *path,
                          GCancellable *cancellable, GError **error);
