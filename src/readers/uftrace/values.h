/* The arguments and return values that follow uftrace's records. */
#pragma once

#include "readers/uftrace/recording.h"

/* Where a record was made, which gives pointers their meaning. */
typedef struct
{
  TlUftraceRecording *recording;
  gint32 pid;
  TlTime time;
} TlUftracePlace;

/* Returns: how many bytes the TlUftraceItems take, or some number above @size if they take more. */
gsize tl_uftrace_values_measure (const TlUftraceFolder *folder, GArray *items, const guint8 *bytes,
                                 gsize size);

/* Writes values that were measured as uftrace shows them, with commas between. */
void tl_uftrace_values_append (GString *out, const TlUftracePlace *place, GArray *items,
                               const guint8 *bytes);
