/* The inside of a model, shared by the files that implement it. */
#pragma once

#include "state/model/checkpoints.h"
#include "state/model/model.h"

/* A read-write lock in which readers have priority. The loader writes for one batch at a time. */
struct _TlModelLock
{
  GMutex mutex;
  GCond changed;
  guint n_readers; /* Including those that wait. */
  GThread *writer;
  guint64 n_writes;
  gboolean is_wanted; /* The loader waits for it. */
};

struct _TlModel
{
  GObject parent_instance;

  TlTraceset *traceset;
  const TlAnalysis *analysis_list;
  TlCacheEntry *cache_entry;
  GPtrArray *opening_warnings;
  guint64 segment_length;
  gboolean is_from_cache;
  TlModelLock lock;

  TlBlockFile *blocks;
  TlKeeper *keeper; /* Owns the next three, and the analyses. */
  TlStringTable *strings;
  TlHistory *history;
  TlCheckpoints *checkpoints; /* One at the end of each segment. */
  GPtrArray *analyses;

  GMutex mutex; /* Guards the members below. */
  TlRange range;
  guint64 n_events;
  gboolean is_loaded;
};

void tl_model_begin_writing (TlModel *self);
void tl_model_end_writing (TlModel *self);
