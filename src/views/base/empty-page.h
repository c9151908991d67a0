/* A page that says why there is nothing to show, and the command that would record it. */
#pragma once

#include <gtk/gtk.h>

#define TL_TYPE_EMPTY_PAGE (tl_empty_page_get_type ())
G_DECLARE_FINAL_TYPE (TlEmptyPage, tl_empty_page, TL, EMPTY_PAGE, GtkScrolledWindow)

/* Beside a command, it offers to record @events. Both arguments can be NULL. */
GtkWidget *tl_empty_page_new (const char *events, const char *waiting_reason);

/* @explanation and @command can be NULL. */
void tl_empty_page_set (TlEmptyPage *self, const char *title, const char *explanation,
                        const char *command);

/* While the page waits, it shows only @reason. NULL ends the waiting. */
void tl_empty_page_set_waiting (TlEmptyPage *self, const char *reason);
