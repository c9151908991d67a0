/* The Record button: it asks what to record, shows how that goes, and turns into Stop meanwhile. It
 * also offers to record the open trace again, as it is or with larger buffers or other events.
 *
 * Signal "open" (const char *): a recording has ended in that folder. */
#pragma once

#include "control/panel/jobs/host-list.h"
#include "core/trace/traceset.h"
#include "widgets/notice.h"

#define TL_TYPE_RECORD_BUTTON (tl_record_button_get_type ())
G_DECLARE_FINAL_TYPE (TlRecordButton, tl_record_button, TL, RECORD_BUTTON, GtkBox)

/* It reports through @notice, makes offers through @offers, and adds these to the actions of
 * @window: record, record-preset (s), record-events (s: those that a view lacks, with commas),
 * record-again, record-larger, record-retry, buffer-use, stop-recording and discard-recording. */
TlRecordButton *tl_record_button_new (TlHostList *hosts, TlNotice *notice, TlNotice *offers,
                                      GActionMap *window);

/* Sets the host that the Record dialog proposes. */
void tl_record_button_set_host (TlRecordButton *self, const char *name);

/* Says which traceset is in view, if any, and how many events it is known to have lost. */
void tl_record_button_set_traceset (TlRecordButton *self, TlTraceset *traceset, guint64 n_lost);
