/* A critical path, added up into the few parts that tell its story. */
#pragma once

#include "state/analyses/waits/critical-path.h"

/* The segments in which one thread waited for a CPU; or ran, in one system call or outside any; or
 * slept in one place for one cause. */
typedef struct
{
  /* The longest of them. It has a system call or a function only if they all have the same. */
  TlPathSegment longest;
  TlTime total;
} TlPathPart;

/* Returns: (transfer full): at most @limit TlPathParts of the TlPathSegments in @path, the largest
 * first. @rest is set to the time of the others. */
GArray *tl_path_list_parts (GArray *path, guint limit, TlTime *rest);
