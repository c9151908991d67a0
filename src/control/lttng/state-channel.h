/* The channel in which a snapshot session keeps what names its threads and functions: the state
 * dump and the loads of libraries. Among other events they would be the first to be overwritten,
 * and a program that has crashed cannot dump its state again. */
#pragma once

#include "control/lttng/operations.h"

/* Prepares a snapshot session for @params, which are about to go to tl_enable_events() and name a
 * channel. Adds the state channel of their domain, and gives their channel the contexts that tell
 * threads apart; "fresh_dumps" says that each snapshot follows a state dump, which spares the
 * kernel those. What the state channel records is taken out of their "events". A session that has
 * been started takes no new channel, and stays as it is. */
TlOperation tl_ensure_state_channel;
