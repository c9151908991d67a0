/* One open traceset, and all that its views share. It belongs to the main thread.
 *
 * Signals:
 *   grown              The model has more events: a few times a second while it loads.
 *   loaded             Loading ended, or was stopped. It follows a last "grown".
 *   thread-selected
 *   filter-changed
 *   details-changed
 *   bookmarks-changed
 *   state-changed::KEY
 *   reveal (const TlTarget *)     For the window, which brings the view forward.
 *   message (const char *, GtkMessageType)   For the window, which shows it.
 *
 * The visible range, T1 and T2, and the time style are the axis's. */
#pragma once

#include "core/filter/filter.h"
#include "state/model/model.h"
#include "views/base/axis.h"
#include "views/base/details.h"

#define TL_TYPE_DOCUMENT (tl_document_get_type ())
G_DECLARE_FINAL_TYPE (TlDocument, tl_document, TL, DOCUMENT, GObject)

typedef struct
{
  TlRange range; /* An instant if its ends are equal. */
  char *note;
} TlBookmark;

/* -1, 0 or 1, in the order of bookmarks: by their beginnings, then by their ends. */
int tl_bookmark_compare_range (const TlBookmark *bookmark, TlRange range);

TlDocument *tl_document_new (const char *title, TlModel *model);
/* Returns: (transfer none): every open TlDocument, the oldest first. */
const GList *tl_document_list (void);

const char *tl_document_get_title (TlDocument *self);
TlModel *tl_document_get_model (TlDocument *self);
TlAxis *tl_document_get_axis (TlDocument *self);

/* Loads the model on a thread, and extends the axis's bounds as it grows. The thread starts once
 * the caller is back in the main loop, with its views in place. Stopping keeps what has been
 * read. */
void tl_document_load (TlDocument *self);
void tl_document_stop_loading (TlDocument *self);
gboolean tl_document_is_loading (TlDocument *self);

TlThreadId tl_document_get_thread (TlDocument *self);
void tl_document_select_thread (TlDocument *self, TlThreadId thread);

/* The expression that dims the timelines; empty for none. */
const char *tl_document_get_filter (TlDocument *self);
void tl_document_set_filter (TlDocument *self, const char *filter);
/* Returns: an empty filter if the expression is not valid. */
TlFilter *tl_document_dup_parsed_filter (TlDocument *self);
/* Like tl_filter_parse(), with times read as this document shows them. */
TlFilter *tl_document_parse_filter (TlDocument *self, const char *text, TlFilterSpan *mistake,
                                    GError **error);

/* Both are nullable. The document takes @details over, and drops them when another thread or time
 * is selected, so set them after selecting. */
const TlDetails *tl_document_get_details (TlDocument *self);
void tl_document_set_details (TlDocument *self, TlDetails *details);

/* In time order. A bookmark on the same range as another replaces it. */
GArray *tl_document_get_bookmarks (TlDocument *self); /* TlBookmark, read-only. */
void tl_document_add_bookmark (TlDocument *self, TlRange range, const char *note);
void tl_document_remove_bookmark (TlDocument *self, guint index);

static inline const TlBookmark *
tl_document_get_bookmark (TlDocument *self, guint index)
{
  return &g_array_index (tl_document_get_bookmarks (self), TlBookmark, index);
}

/* A view's saved state for this trace, such as its pins: a list of UTF-8 strings under a key like
 * "control-flow.pins". It is restored before any view is made. Returns: (transfer none): an empty
 * list if unset. */
const char *const *tl_document_get_state (TlDocument *self, const char *key);
void tl_document_set_state (TlDocument *self, const char *key, const char *const *values);
/* Returns: (transfer container): sorted. */
GList *tl_document_list_state_keys (TlDocument *self);

/* Selects the target's thread and range, and brings that range into sight. Then its view comes
 * forward and receives it. For the events that match a filter: the view "events", with the filter
 * as text. */
void tl_document_reveal (TlDocument *self, const TlTarget *target);

/* A passing remark for the status line, such as "No later event". */
void tl_document_inform (TlDocument *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* For the info bar. It ignores a cancellation. */
void tl_document_report_error (TlDocument *self, const GError *error);
/* Call it before saving to @path. It reports an error if that would harm the trace. */
gboolean tl_document_check_output (TlDocument *self, const char *path);
