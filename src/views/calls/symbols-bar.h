/* Says why functions have no names, and asks for a folder that has them. */
#pragma once

#include "views/base/view.h"

/* Adds a bar under the view's toolbar, and puts to use the folder that the document remembers. */
void tl_symbols_bar_add (TlView *view);
/* Call it once functions have been named. The bar shows only if some could not be. */
void tl_symbols_bar_update (TlView *view);

void tl_choose_symbols_folder (TlView *view);

#define TL_SYMBOLS_COMMAND                                                                         \
  {                                                                                                \
    "choose-symbols", NULL, N_ ("Choose Symbols Folder…"), NULL, NULL, tl_choose_symbols_folder,   \
        NULL, TL_COMMAND_IN_MENU                                                                   \
  }
