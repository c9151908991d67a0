/* How fast a trace's events fill the tracer's buffers, and so how far back a flight recorder would
 * reach. Events go by the groups of recorded-events.h. */
#pragma once

#include "core/base/timestamp.h"

#include <glib.h>

/* What one group of events writes. */
typedef struct
{
  char *group;
  double events_per_second;
  double bytes_per_second;
} TlEventLoad;

/* A recording has one buffer on each CPU for the kernel, and one for applications. */
typedef struct
{
  char *host;
  gboolean is_kernel;
  gint32 cpu;
  TlTime covered;   /* The time without gaps, over which the rates were measured. Never 0. */
  GPtrArray *loads; /* TlEventLoad, the most bytes first. */
} TlBuffer;

typedef struct
{
  GPtrArray *buffers; /* TlBuffer: those with a measured event. */
  gboolean has_lost_events;
} TlBufferUse;

TlBufferUse *tl_buffer_use_new (void);
void tl_buffer_use_free (TlBufferUse *self);

/* Copies @buffer. Its loads can be in any order, and several can have the same group. */
void tl_buffer_use_add (TlBufferUse *self, const TlBuffer *buffer);

void tl_event_load_free (TlEventLoad *load);

/* Returns: (transfer full): each group's TlEventLoad over all buffers, the most bytes first. */
GPtrArray *tl_buffer_use_list_totals (const TlBufferUse *self);

/* The bytes per second of @buffer if the threads on all CPUs of its host ran on its one. */
double tl_buffer_use_sum_cpus (const TlBufferUse *self, const TlBuffer *buffer);

/* In these, the groups in @omitted do not count. It is nullable. */

double tl_buffer_get_bytes_per_second (const TlBuffer *buffer, const char *const *omitted);

/* Returns: (nullable): the buffer that fills first. */
const TlBuffer *tl_buffer_use_find_busiest (const TlBufferUse *self, const char *const *omitted);

/* How many seconds @buffer holds in a flight recorder with @mib for each CPU. */
double tl_buffer_estimate_seconds (const TlBuffer *buffer, guint mib, const char *const *omitted);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlBufferUse, tl_buffer_use_free)
