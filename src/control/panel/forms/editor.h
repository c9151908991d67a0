/* The widget that takes one answer in a form. Its widget name is the input's key.
 *
 * Signal "changed": the answer has changed. */
#pragma once

#include "control/panel/forms/form.h"

#define TL_TYPE_EDITOR (tl_editor_get_type ())
G_DECLARE_FINAL_TYPE (TlEditor, tl_editor, TL, EDITOR, GtkBox)

TlEditor *tl_editor_new (const TlFormInput *input);

/* Offers the choices that suit @values. If they differ from the previous ones, the answer is
 * reset. */
void tl_editor_adapt (TlEditor *self, TlParams *values, const TlNode *subject);

/* Empty if there is none. */
char *tl_editor_dup_answer (TlEditor *self);
void tl_editor_set_answer (TlEditor *self, const char *answer);

/* Returns: (nullable): what is wrong with the answer, if one is given. */
const char *tl_editor_check (TlEditor *self);
