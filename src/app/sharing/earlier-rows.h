/* The pins and folds that were saved for other traces, which can be applied to this one by name. */
#pragma once

#include "views/base/document.h"

typedef struct
{
  GKeyFile *notes;
  char *location; /* Of their trace. */
  guint n_pins;
  guint n_choices;          /* Rows that were folded, unfolded, resized or moved. */
  gboolean is_same_program; /* One of the rows is of a program that ran in this trace too. */
} TlEarlierRows;

/* Searches the latest notes on a thread. @model's own are left out. */
void tl_earlier_rows_find_async (TlModel *model, GCancellable *cancellable,
                                 GAsyncReadyCallback callback, gpointer data);
/* Returns: (nullable): TlEarlierRows, the latest first. NULL if it was cancelled. */
GPtrArray *tl_earlier_rows_find_finish (GAsyncResult *result);

/* "2 pins, 1 fold" */
char *tl_earlier_rows_describe (const TlEarlierRows *self);

/* Adds them to those that @document has. */
void tl_earlier_rows_apply (const TlEarlierRows *self, TlDocument *document);

gboolean tl_document_has_row_choices (TlDocument *document);
