/* Owns the results that go into one cache file. Each is declared once, and the keeper then writes,
 * reads and frees it. A file is read by a keeper that has the same things in the same order. */
#pragma once

#include "core/base/string-table.h"

typedef struct _TlKeeper TlKeeper;

typedef void (*TlWriteFunc) (gpointer thing, GByteArray *out);
typedef void (*TlReadFunc) (gpointer thing, TlByteReader *reader);

TlKeeper *tl_keeper_new (void);
/* Frees its things, the last one first. */
void tl_keeper_free (TlKeeper *self);

/* Each function is nullable. Returns: @thing. */
gpointer tl_keeper_add (TlKeeper *self, gpointer thing, TlWriteFunc write, TlReadFunc read,
                        GDestroyNotify destroy);
/* Returns: (transfer none): a new, empty table. */
TlStringTable *tl_keeper_add_strings (TlKeeper *self);

/* These two store bytes as they lie in memory, so they must hold no pointers. */

/* Returns: (transfer none): a new, empty array. */
GArray *tl_keeper_add_array (TlKeeper *self, guint element_size);
void tl_keeper_add_value (TlKeeper *self, gpointer value, gsize size);

void tl_keeper_write (TlKeeper *self, GByteArray *out);
/* Into things that are still empty. */
void tl_keeper_read (TlKeeper *self, TlByteReader *reader);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlKeeper, tl_keeper_free)
