/* Asks libbabeltrace2's plug-ins which of them reads a path. */
#pragma once

#include "readers/babeltrace/library.h"

typedef struct
{
  const bt_component_class_source *source;
  char *format;     /* For people. */
  char *group;      /* Nullable. The paths of a group are parts of one trace. */
  GPtrArray *paths; /* Ends with NULL. */
} TlBtInput;

/* Returns: (nullable) */
TlBtInput *tl_bt_input_new (const char *path);
void tl_bt_input_free (TlBtInput *self);

bt_value *tl_bt_input_new_parameters (const TlBtInput *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlBtInput, tl_bt_input_free)
