/* What the files of TlTally share. */
#pragma once

#include "state/analyses/calls/call-profile.h"
#include "state/analyses/statistics/leaves.h"
#include "state/analyses/timelines/names.h"
#include "state/store/cache/record-table.h"

struct _TlTally
{
  TlModel *model;
  TlCatalog *catalog;
  TlRange range;
  TlCallProfile *profile; /* Made when it is first needed. */

  /* The first digests are merged, which makes each grouping much cheaper. */
  GArray *digests;
  guint n_merged;
  TlRecordTable leaves; /* TlMergedLeaf */
  TlRecordTable counts; /* TlMergedCount */

  GArray *host_traces;     /* By host: the index of the trace that its time belongs to. */
  TlRecordTable cpus;      /* TlCpuGap, for the CPUs of kernel traces. */
  TlRecordTable strangers; /* TlStranger */
};

typedef struct
{
  TlRecordKey key;
  TlStatLeaf leaf;
} TlMergedLeaf;

typedef struct
{
  TlRecordKey key; /* The index of its leaf; its trace and its name. */
  TlStatLeafCount count;
} TlMergedCount;

typedef struct
{
  TlRecordKey key; /* Its host and its number. */
  TlTime unknown_ns;
} TlCpuGap;

/* A thread that no kernel trace explains. */
typedef struct
{
  TlRecordKey key; /* Its value, and 0. */
  TlStringId name;
} TlStranger;
