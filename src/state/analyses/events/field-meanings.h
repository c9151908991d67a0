/* Spells out the flags, states and error numbers in the fields of kernel events. */
#pragma once

#include "core/trace/event.h"

/* Returns: (transfer full): the value as text, with what it means if that is known for the traced
 * kernel and architecture: "577 (O_WRONLY | O_CREAT | O_TRUNC)". */
char *tl_field_spell_out (const TlEvent *event, const TlField *field);

/* The same for the result of a system call in @trace: "-2 (ENOENT)". */
char *tl_syscall_result_spell_out (TlTrace *trace, gint64 result);
