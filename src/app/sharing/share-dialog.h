/* Says what a shared file of the selection or the visible range will hold, and saves it. */
#pragma once

#include "app/page/trace-page.h"

#define TL_TYPE_SHARE_DIALOG (tl_share_dialog_get_type ())
G_DECLARE_FINAL_TYPE (TlShareDialog, tl_share_dialog, TL, SHARE_DIALOG, GtkDialog)

/* The page's trace must be loaded. */
GtkWidget *tl_share_dialog_new (TlTracePage *page);
