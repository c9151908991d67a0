/* Some consecutive rows of the event table, read on a thread. */
#pragma once

#include "state/analyses/events/event-list.h"
#include "state/analyses/statistics/strangers.h"
#include "widgets/virtual-table.h"

typedef struct
{
  guint64 ordinal;
  TlTime time;
  const TlEventClass *klass;
  gint32 cpu;
  TlStrangerIds ids; /* Its TID can be TL_ID_NONE. */
  guint host;
  TlThreadId thread_id; /* TL_THREAD_NONE for an idle thread too. */
  char *thread;         /* This and @content are printable. */
  char *content;
  GPtrArray *cells; /* Printable too: for each of the page's columns, or NULL without the field. */
  GPtrArray *numbers, *others; /* The paths of its fields. */
  gboolean is_marked;
} TlEventRow;

typedef struct
{
  TlEventList *list;
  TlFilter *marks; /* Nullable: the rows that match it are marked. */
  GStrv columns;   /* The paths of the fields that are columns. */
  TlRowSpan rows;
  GArray *events; /* TlEventRow. Fewer than the rows if the files have changed since loading. */
} TlEventPage;

TlEventPage *tl_event_page_new (TlEventList *list, TlFilter *marks, GStrv columns, TlRowSpan rows);
void tl_event_page_free (TlEventPage *self);

/* For a TlQuery. Returns: a new page like @page, with its events. */
gpointer tl_event_page_read (TlModel *model, gpointer page, GCancellable *cancellable,
                             GError **error);

gboolean tl_event_page_covers (const TlEventPage *self, TlRowSpan rows);
/* Returns: (nullable) */
const TlEventRow *tl_event_page_get_row (const TlEventPage *self, guint64 row);

/* Returns: (transfer full): the sorted paths of the fields that any of @rows has, the payload's
 * first. @self can be NULL. */
GStrv tl_event_page_list_fields (const TlEventPage *self, TlRowSpan rows, gboolean only_numbers);
