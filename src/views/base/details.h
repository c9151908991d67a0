/* What the Details pane shows: a title, an optional sentence with links, and sections of rows.
 *
 * Every string is plain text, never markup, and can hold any bytes. Any thread can build one. */
#pragma once

#include "views/base/target.h"

typedef enum
{
  TL_ITEM_ROW,     /* A key, and a text or a time. */
  TL_ITEM_HEADING, /* A key. */
  TL_ITEM_NOTE,    /* Words. */
  TL_ITEM_SHARE,   /* Words, and a text with their figure. */
  TL_ITEM_BUTTON,  /* A text and a link. */
} TlItemKind;

/* 0xRRGGBB, for each kind of theme. */
typedef struct
{
  guint32 light, dark;
} TlSwatch;

typedef struct
{
  char *key;      /* NULL in a sentence. */
  char *text;     /* NULL for a time. */
  TlTime time;    /* TL_TIME_NONE unless it is a time, which follows the time style. */
  TlTarget *link; /* Nullable. */

  TlItemKind kind;
  GArray *words; /* TlDetailsItem */
  double fraction;
  gboolean has_swatch;
  TlSwatch swatch;
} TlDetailsItem;

/* What the pane is to work out about a subject. views/details/sections.c has a section for each. */
typedef enum
{
  TL_ASPECT_PATH = 1 << 0,         /* The critical path of the thread, over the range. */
  TL_ASPECT_CPU = 1 << 1,          /* Who had the CPU, over @cpu_range. */
  TL_ASPECT_SYSCALL = 1 << 2,      /* The thread's system call, if the range lies in one. */
  TL_ASPECT_THREAD_RANGE = 1 << 3, /* The thread's totals in the range. */
  TL_ASPECT_THREAD = 1 << 4,       /* Its life, and its totals in the whole trace. */
  TL_ASPECT_RANGE = 1 << 5,        /* The totals of all threads and CPUs in the range. */
} TlAspects;

typedef struct
{
  TlAspects aspects;
  TlThreadId thread;
  TlRange range;
  TlCpuId cpu;
  TlRange cpu_range;
} TlSubject;

typedef struct
{
  char *title;
  GArray *sentence; /* TlDetailsItem */
  GArray *rows;     /* TlDetailsItem */
  GStringChunk *link_strings;

  guint n_tooltip_rows; /* A tooltip has no more than these first rows. By default, all. */

  TlSubject subject;
  TlRange range; /* Selecting this range, or the subject's, keeps them in the pane. */
} TlDetails;

/* @title can be NULL for a section. */
TlDetails *tl_details_new (const char *title);
TlDetails *tl_details_copy (const TlDetails *self);
void tl_details_free (TlDetails *self);

void tl_details_set_title (TlDetails *self, const char *title);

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

/* The rest is for the pane alone, not for tooltips. */

/* A paragraph after @sign, such as "✓", which can be NULL. */
void tl_details_add_note (TlDetails *self, const char *sign);
/* A part of a whole. Adjacent shares with a @swatch make one stacked bar; one with NULL has a bar
 * of its own. It frees @figure. */
void tl_details_add_share (TlDetails *self, char *figure, double fraction, const TlSwatch *swatch);
/* Appends words to the note or the share that was added last. @link can be NULL. */
void tl_details_append (TlDetails *self, const TlTarget *link, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

void tl_details_add_button (TlDetails *self, const char *label, const TlTarget *link);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlDetails, tl_details_free)
