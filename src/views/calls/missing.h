/* What the views of calls say when a trace lacks calls, or the names of their functions. */
#pragma once

#include "views/view.h"

/* For TlViewInfo. */
gboolean tl_model_has_calls (TlModel *model);

void tl_show_missing_calls (TlView *view);
/* The trace has data, but not within the scope. */
void tl_show_empty_scope (TlView *view);

/* Adds a bar under the view's toolbar, and puts to use the folder that the document remembers. */
GtkWidget *tl_symbols_bar_new (TlView *view);
/* Call it once functions have been named. The bar shows only if some could not be. */
void tl_symbols_bar_update (GtkWidget *bar, TlModel *model);

void tl_choose_symbols_folder (TlView *view);

#define TL_SYMBOLS_COMMAND                                                                         \
  {                                                                                                \
    "choose-symbols", NULL, N_ ("Choose Symbols Folder…"), NULL, NULL, tl_choose_symbols_folder,   \
        NULL, TL_COMMAND_IN_MENU                                                                   \
  }
