/* Adds a trigger on the use of a channel's buffers before LTTng 2.15. The daemon has these since
 * 2.13, but the lttng command cannot ask for them; so the host's python3 calls liblttng-ctl. */
#pragma once

#include "control/lttng/operations.h"

/* trigger, session, watched_session, channel, tracer: kernel or user, comparison: ge or le, ratio,
 * action, policy */
TlOperation tl_register_buffer_trigger;
