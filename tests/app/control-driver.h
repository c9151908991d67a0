/* Works the control tree and its dialogs in the real window. Rows go by their titles, and the
 * questions of a dialog by their keys. */
#pragma once

#include "control/panel/forms/editor.h"
#include "support/lttng.h"
#include "support/ui.h"

#define EVENT_COUNT(document) tl_model_get_n_events (tl_document_get_model (document))
/* Without the state dump, which a snapshot has too. */
#define EMITTED_COUNT(document)                                                                    \
  tl_test_count_emitted (tl_model_get_traceset (tl_document_get_model (document)))

/* The program emits one more event than it is asked to, which this leaves out. */
#define PROVIDER "lttng_ust_tracef:*"

/* A new window on a running daemon. */
TlWindow *open_connected (void);

gboolean has_row (const char *title);
/* These wait for the row. */
void click_row (const char *title, guint button);
void open_row (const char *title);

/* Clicks what has this name, once it is sensitive. */
void press (const char *name);

TlEditor *find_editor (const char *key);
void answer (const char *key, const char *value);
void unfold_options (void);
