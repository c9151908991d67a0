/* Turns what `lttng list-triggers` prints into nodes. Its XML is of no use: lttng aborts while
 * writing it if any trigger rotates a session.
 *
 * A trigger has an "owner" and a "condition": event, syscall, buffer-high, buffer-low, or LTTng's
 * own words for any other. Depending on that, it has "events", "rule_type", "filter", "level",
 * "exact_level", "exclusions" and "location", or "watched_session", "channel", "percent" and
 * "threshold". Its children are its actions, with "session", "rate", "count" and "failures". */
#pragma once

#include "control/lttng/node.h"

void tl_parse_triggers (TlNode *parent, const char *text);
