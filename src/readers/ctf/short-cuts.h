/* Recognizes, by their structure, the headers and events that can be read without a plan. */
#pragma once

#include "readers/ctf/layout.h"

TlCtfShortHeader tl_ctf_find_short_header (const TlCtfStreamLayout *stream);

/* Sets the event's @is_fixed, @payload_offset and @size. */
void tl_ctf_find_fixed_size (TlCtfEventLayout *event);
