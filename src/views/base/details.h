/* What the Details pane shows: a title, an optional sentence with links, and sections of rows.
 *
 * Every string is plain text, never markup, and can hold any bytes. Any thread can build one. */
#pragma once

#include "views/base/target.h"

typedef struct
{
  char *key;      /* NULL in the sentence. */
  char *text;     /* NULL for a time, and for the heading of a section. */
  TlTime time;    /* TL_TIME_NONE unless it is a time, which follows the time style. */
  TlTarget *link; /* Nullable. */
} TlDetailsItem;

typedef struct
{
  char *title;
  GArray *sentence; /* TlDetailsItem */
  GArray *rows;     /* TlDetailsItem */
  GStringChunk *link_strings;
} TlDetails;

TlDetails *tl_details_new (const char *title);
void tl_details_free (TlDetails *self);

/* Appends words to the sentence. @link can be NULL. */
void tl_details_say (TlDetails *self, const char *words, const TlTarget *link);

/* The rows that follow go under @heading. */
void tl_details_add_section (TlDetails *self, const char *heading);

void tl_details_add (TlDetails *self, const char *key, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
/* The same for ready text, which it frees. */
void tl_details_take (TlDetails *self, const char *key, char *text);
void tl_details_add_link (TlDetails *self, const char *key, const char *text, const TlTarget *link);
void tl_details_add_time (TlDetails *self, const char *key, TlTime time);

/* Three rows: Start, Stop and Duration. */
void tl_details_add_range (TlDetails *self, TlRange range);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlDetails, tl_details_free)
