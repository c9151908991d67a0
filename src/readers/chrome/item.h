/* What a trace event says, whichever way its producer spelled it. Items wait in a sorter. */
#pragma once

#include "readers/spool/sorter.h"

/* The values of an item, in order. Only the last can have members. */
typedef enum
{
  TL_ITEM_PHASE,  /* The letter. */
  TL_ITEM_OFFSET, /* In the file. */
  TL_ITEM_PID,
  TL_ITEM_TID,
  TL_ITEM_END,  /* Of a complete event; TL_TIME_MAX if it has no duration. */
  TL_ITEM_NAME, /* These three are terminated, and can be empty. */
  TL_ITEM_CATEGORY,
  TL_ITEM_ID,
  TL_ITEM_IS_GLOBAL, /* Whether the id means the same in every process. */
  TL_ITEM_ARGUMENTS,
  TL_N_ITEM_VALUES
} TlChromeItemValue;

typedef struct
{
  TlSpoolSorter *sorter;
  TlTime first_time; /* Of the items that have one; metadata sorts before them all. */
  guint64 n_items;

  /*< private >*/
  gint64 offset; /* Of the latest. */
  TlValueList values;
  GHashTable *stand_ins;
} TlChromeItems;

TlChromeItems *tl_chrome_items_new (void);
void tl_chrome_items_free (TlChromeItems *self);

/* Returns: FALSE if @object lacks a phase or a time. */
gboolean tl_chrome_items_add (TlChromeItems *self, const TlValue *object, gint64 offset);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlChromeItems, tl_chrome_items_free)
