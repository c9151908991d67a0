/* LTTng disables event rules by name, so disabling one also disables its namesakes: the rules of
 * that name with another filter or log level. */
#pragma once

#include <glib.h>

/* @targets are TlHostNodes. Returns: a line for each enabled rule that is not one of them, but
 * would be disabled with them; empty if there is none. */
char *tl_describe_namesakes (GArray *targets);
