/* The panel's dialogs. Their answers are the parameters of operations.h and hosts.h.
 *
 * Their subject is the host. Their context is the parameters of the node that they act on, with
 * "node", which names its kind, "names", and "remote" if the host is. */
#pragma once

#include "control/panel/forms/form.h"

/* Their subject has the other hosts as children. */
extern const TlForm tl_add_host_form;
extern const TlForm tl_edit_host_form;
extern const TlForm tl_remove_host_form;

extern const TlForm tl_session_form;
extern const TlForm tl_snapshot_form;
extern const TlForm tl_rotation_form;
extern const TlForm tl_clear_form;
extern const TlForm tl_destroy_form;
extern const TlForm tl_save_form;
extern const TlForm tl_load_form;
extern const TlForm tl_attach_form;

extern const TlForm tl_rename_recording_form;
extern const TlForm tl_save_recording_form;
extern const TlForm tl_delete_recording_form;

extern const TlForm tl_channel_form;
/* Instead of "events", it can answer "which": all, timeline or functions. */
extern const TlForm tl_events_form;
/* Asks only if the context has "namesakes". */
extern const TlForm tl_namesakes_form;
extern const TlForm tl_contexts_form;
extern const TlForm tl_tracking_form;

/* Instead of "rate", the first two answer "limit": always, first, every or once. */
extern const TlForm tl_trigger_form;
extern const TlForm tl_snapshot_when_form;
extern const TlForm tl_remove_trigger_form;

/* Returns: (nullable): what to do, if @host is known to be unable to trace its kernel. */
const char *tl_explain_missing_kernel (const TlNode *host);

/* Appends the events of @domain and @type that @host's providers offer, as TlChoices. */
void tl_list_offered_events (const TlNode *host, const char *domain, const char *type,
                             GArray *choices);

/* Its subject has the hosts as children. With "again" in the context it has no presets, and begins
 * with the context's "purpose". */
extern const TlForm tl_record_form;
