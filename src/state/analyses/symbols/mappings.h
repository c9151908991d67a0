/* The analysis that records which binaries each process had loaded, where and when, from
 * LTTng-UST's state dump and library events. */
#pragma once

#include "state/model/analysis.h"

#define TL_TYPE_MAPPINGS (tl_mappings_get_type ())
G_DECLARE_FINAL_TYPE (TlMappings, tl_mappings, TL, MAPPINGS, TlAnalysis)

typedef struct
{
  TlRange life;
  guint64 base;
  guint64 size;
  TlStringId path;
  TlStringId build_id;   /* In hexadecimal, or 0. */
  TlStringId debug_link; /* A file's name, or 0. */
  guint32 debug_crc;
  guint32 pid_ns; /* 0 if the trace does not say. */
  guint16 host;
  guint8 is_relocated; /* Its addresses count from @base. */
} TlMapping;

/* The binary that held @address at @time. Failing that, the next to hold it, since a binary is
 * recorded only once it has begun to run. All zeros if there is none. */
TlMapping tl_mappings_find (TlMappings *self, guint host, guint32 pid_ns, gint32 pid,
                            guint64 address, TlTime time);
