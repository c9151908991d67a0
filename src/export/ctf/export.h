/* Writes traces of any format as CTF 1.8. libbabeltrace2's sink is not used for that: it aborts the
 * program when a write fails, and cannot place every gap. */
#pragma once

#include "state/model/model.h"

/* Whether an export of @range is cut from something longer, and so carries excerpts. */
gboolean tl_export_ctf_is_partial (TlModel *model, TlRange range);

/* Creates @folder, whole or not at all, with the events and gaps within @range: a trace, or a
 * folder for each of several. It must not exist yet, or be empty. For a partial export, @model must
 * be loaded. */
gboolean tl_export_ctf (TlModel *model, TlRange range, const char *folder,
                        GCancellable *cancellable, GError **error);

/* Writes each trace of a loaded @model, with its excerpt, into a subfolder of @folder. Their names
 * keep the traces in order and with their hosts. A failure leaves the folder incomplete. */
gboolean tl_export_ctf_excerpts (TlModel *model, TlRange range, const char *folder,
                                 GCancellable *cancellable, GError **error);
