/* Durations as uftrace prints them, for the text of `replay` and `graph`. */
#pragma once

#include "core/base/timestamp.h"

/* Ten characters, with three decimals that are cut and not rounded: "  1.704 us". 0 is blank. */
void tl_string_append_call_time (GString *out, TlTime duration);
