/* Turns items, in time order, into entries and exits that nest on each track. */
#pragma once

#include "readers/chrome/item.h"

gboolean tl_chrome_nest (TlChromeItems *items, TlTrace *trace, GCancellable *cancellable,
                         GError **error);
