/* The table of one thread's or CPU's states over time. SQL has the same rows for all of them. */
#pragma once

#include "state/analyses/timelines/catalog.h"

typedef struct
{
  TlRange range;
  const char *state;
  const char *detail;
  TlCpuId cpu;
  guint16 host;
} TlIntervalRow;

/* A thread or, without one, a CPU. */
typedef struct
{
  TlRowId row;
  guint16 host;
  TlThreadId thread;
  TlCpuId cpu;
} TlIntervalOwner;

/* The row for @interval, cut to @range. */
TlIntervalRow tl_interval_row (const TlCatalog *catalog, const TlIntervalOwner *owner,
                               const TlInterval *interval, TlRange range);
