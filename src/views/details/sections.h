/* The sections of the Details pane that take work. To add one, write its function, and list it in
 * sections.c with the aspect that asks for it. */
#pragma once

#include "state/analyses/timelines/catalog.h"
#include "views/timeline/rows/row.h"

/* How many of the largest parts a section lists. */
#define TL_SECTION_MAX_SHARES 5

typedef struct
{
  TlModel *model;
  TlCatalog *catalog;
  TlSubject subject;
  GCancellable *cancellable;
} TlInquiry;

/* Adds its rows, if it has any, to @details. It runs on a worker. Once it is cancelled, what it has
 * added is never shown. */
typedef void (*TlSectionFunc) (const TlInquiry *inquiry, TlDetails *details);

typedef struct
{
  TlAspects aspect;
  TlSectionFunc fill; /* NULL marks the place of the rows that came with the subject. */
} TlSection;

/* From the top of the pane down. */
extern const TlSection tl_sections[];
extern const guint tl_n_sections;

/* Returns: (transfer full) */
TlDetails *tl_section_run (TlSectionFunc fill, TlModel *model, const TlSubject *subject,
                           GCancellable *cancellable);

void tl_section_path (const TlInquiry *inquiry, TlDetails *details);
void tl_section_cpu (const TlInquiry *inquiry, TlDetails *details);
void tl_section_syscall (const TlInquiry *inquiry, TlDetails *details);
void tl_section_thread_range (const TlInquiry *inquiry, TlDetails *details);
void tl_section_thread (const TlInquiry *inquiry, TlDetails *details);
void tl_section_range (const TlInquiry *inquiry, TlDetails *details);

/* These two are about the whole trace, and have no subject. */
void tl_section_time (const TlInquiry *inquiry, TlDetails *details);
void tl_section_recorded (const TlInquiry *inquiry, TlDetails *details);

/* For those functions */

/* A share of @part in @whole, with its duration as the figure. @look can be NULL. */
void tl_section_add_duration (TlDetails *details, double part, double whole,
                              const TlStateLook *look);
/* The last share of a stacked bar, unless @rest is 0. */
void tl_section_add_rest (TlDetails *details, TlTime rest, TlTime whole);
/* A share for each state of @style that has any of @times, the largest first. */
void tl_section_add_states (TlDetails *details, const TlRowStyle *style,
                            const double times[TL_N_STATES]);
/* The system calls that took longest in all, of @thread or of all for TL_THREAD_NONE. */
void tl_section_add_top_syscalls (const TlInquiry *inquiry, TlThreadId thread, TlRange range,
                                  TlDetails *details);
