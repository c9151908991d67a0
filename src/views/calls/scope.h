/* Which calls the flame graph, Functions and Replay show, and what the first two compare them with.
 * They share it, for each document. */
#pragma once

#include "state/tables/call-scope.h"
#include "views/base/view.h"

extern const TlCommand tl_call_scope_commands[];
extern const TlCommand tl_call_scope_commands_without_base[];

/* For a view that has either of those tables of commands. It adds the bar that spells out the
 * scope, and from then on refreshes the view with TL_CHANGE_MODEL when the scope changes. */
void tl_call_scope_attach (TlView *view);

/* Whether a new selection changes the scope. */
gboolean tl_call_scope_follows_selection (TlView *view);

/* Returns: (transfer full): the scope as it is now, for a worker. */
TlCallScope *tl_call_scope_new_for_view (TlView *view);
