/* An item is a trace event in one normal form, whichever variant of the format its producer wrote.
 * Items are collected in a sorter, which orders them by time. */
#pragma once

#include "readers/chrome/omissions.h"
#include "readers/common/damage-count.h"
#include "readers/spool/sorter.h"

/* The values of an item, in order. Only the last can have members. */
typedef enum
{
  TL_ITEM_PHASE,  /* The letter. */
  TL_ITEM_OFFSET, /* In the file. */
  TL_ITEM_PID,
  TL_ITEM_TID,
  TL_ITEM_END,  /* Of a complete event; TL_TIME_MAX if it has no duration. */
  TL_ITEM_NAME, /* These four are terminated, and can be empty. */
  TL_ITEM_CATEGORY,
  TL_ITEM_ID,
  TL_ITEM_SCOPE,    /* Of the id. */
  TL_ITEM_IS_LOCAL, /* Whether the id means something else in each process. */
  TL_ITEM_ARGUMENTS,
  TL_N_ITEM_VALUES
} TlChromeItemValue;

typedef struct
{
  TlSpoolSorter *sorter;
  TlTime first_time; /* Of the items that have one; metadata sorts before them all. */
  guint64 n_items;
  gboolean has_pairs; /* Some item begins or ends a span. */
  TlDamageCount omissions[TL_N_OMISSIONS];
  GPtrArray *unread_keys; /* The members of events that no item keeps. It ends with NULL. */

  /* TlRanges in which a span may have begun or ended unseen, so that others would pair wrongly. An
   * event that cannot be read is taken to lie between its neighbours in the file. */
  GArray *gaps;

  /*< private >*/
  gint64 offset;    /* Of the latest. */
  TlTime gap_begin; /* The time of the latest event that can bound a gap, or TL_TIME_NONE. */
  gboolean is_in_gap;
  TlValueList values;
  GHashTable *stand_ins;
} TlChromeItems;

TlChromeItems *tl_chrome_items_new (void);
void tl_chrome_items_free (TlChromeItems *self);

/* Call this for each event, in the order of the file. Returns: FALSE if it is skipped. */
gboolean tl_chrome_items_add (TlChromeItems *self, const TlValue *object, gint64 offset);
/* Opens a gap, unless the @text of a skipped event shows that it neither begins nor ends a span. */
void tl_chrome_items_note_skipped (TlChromeItems *self, const char *text);
/* Sorts the gaps. A file that is cut short gets a last one, which begins at TL_TIME_MAX. */
void tl_chrome_items_finish (TlChromeItems *self, gboolean is_cut_short);

static inline gboolean
tl_chrome_item_has_phase (const TlValue *item, const char *phases)
{
  return strchr (phases, (int) item[TL_ITEM_PHASE].i) != NULL;
}

/* A complete ("X") event neither begins nor ends a span in this sense. */
static inline gboolean
tl_chrome_item_begins_span (const TlValue *item)
{
  return tl_chrome_item_has_phase (item, "BbS");
}

static inline gboolean
tl_chrome_item_ends_span (const TlValue *item)
{
  return tl_chrome_item_has_phase (item, "EeF");
}

static inline gboolean
tl_chrome_item_is_async (const TlValue *item)
{
  return tl_chrome_item_has_phase (item, "bneSTpF");
}

static inline gboolean
tl_chrome_item_is_legacy_async (const TlValue *item)
{
  return tl_chrome_item_has_phase (item, "STpF");
}

static inline gboolean
tl_chrome_item_has_arguments (const TlValue *item)
{
  const TlValue *args = &item[TL_ITEM_ARGUMENTS];

  return args->type != TL_VALUE_NONE && (args->type != TL_VALUE_STRUCT || args->length > 0);
}

/* Appends the key that is the same for all events of one asynchronous operation. */
void tl_chrome_item_append_id (const TlValue *item, GString *key);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlChromeItems, tl_chrome_items_free)
