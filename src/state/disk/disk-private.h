/* What the files of TlDisk share. */
#pragma once

#include "state/disk/disk.h"
#include "state/history/long-block.h"

typedef struct
{
  guint64 n_requests;
  guint64 host;
  guint32 number;
  TlStringId name;
} TlDiskDevice;

/* The requests that completed in one segment. */
typedef struct
{
  TlRange range;
  TlLongBlock bytes;
} TlDiskPage;

struct _TlDisk
{
  TlAnalysis parent_instance;

  GArray *devices;
  GArray *pages;

  TlKernelState *state;
  GHashTable *in_flight; /* A set of Issues, by device and sector. */
  GByteArray *open_page;
  TlRange open_range;
};

static inline TlModel *
tl_disk_get_model (TlDisk *self)
{
  return tl_analysis_get_model (TL_ANALYSIS (self));
}

/* Reads the next request of a page whose range begins at @origin. Returns: FALSE at the end. */
gboolean tl_disk_take_request (TlByteReader *reader, TlTime origin, TlDiskRequest *request);
