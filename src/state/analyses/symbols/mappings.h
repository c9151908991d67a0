/* The analysis that records which binaries each process had loaded, where and when, from
 * LTTng-UST's state dump and library events. */
#pragma once

#include "state/model/model.h"

extern const TlAnalysisType tl_mappings_analysis;

typedef struct
{
  TlRange life;
  guint64 base;
  guint64 size;
  TlStringId path;
  TlStringId build_id;   /* In hexadecimal, or 0. */
  TlStringId debug_link; /* A file's name, or 0. */
  guint32 debug_crc;
  guint32 previous; /* 1 + the index of the one before it with the same PID, or 0. */
  guint32 pid_ns;   /* 0 if the trace does not say. */
  guint16 host;
  guint8 is_relocated; /* Its addresses count from @base. */
} TlMapping;

/* The binary that held @address at @time. Failing that, the next to hold it, since a binary is
 * recorded only once it has begun to run. All zeros if there is none. */
TlMapping tl_mappings_find (TlModel *model, guint host, guint32 pid_ns, gint32 pid, guint64 address,
                            TlTime time);

/* The bytes of an event's build id, in hexadecimal. */
char *tl_format_build_id (const TlValue *bytes);

/* Writes a mapping of the process @pid into an excerpt, unless the excerpt's events will make it.
 */
void tl_mapping_write (TlModel *model, const TlMapping *mapping, gint32 pid, TlRange extent,
                       GString *out);
