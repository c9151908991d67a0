/* The rows that are pinned in a document's timelines, as its state holds them. */
#pragma once

#include "views/base/document.h"
#include "views/timeline/rows/row-ref.h"

/* The view that shows the pins of all the others too. */
#define TL_PINS_HOST "control-flow"

typedef struct
{
  TlRowRef ref;     /* With neither a key nor a name, it stands for all the view's rows. */
  const char *view; /* Its id, interned. */
} TlPin;

static inline gboolean
tl_pin_is_for_all (const TlPin *self)
{
  return self->ref.key == TL_ROW_KEY_NONE && *self->ref.name == '\0';
}

/* Returns: an array that owns its TlPins. */
GArray *tl_pin_list_new (void);
GArray *tl_pin_list_read (TlDocument *document);
void tl_pin_list_write (GArray *pins, TlDocument *document);

/* Takes over what version 0.1.0 stored: each view's own pins, and the stacked timelines. */
void tl_pin_list_upgrade (TlDocument *document);
