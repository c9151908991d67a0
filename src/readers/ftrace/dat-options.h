/* What a trace.dat says of its recording, and libtracecmd has no public call for: the machine, the
 * clocks and the kernel's counts of lost events. See trace-cmd.dat.v6(5) and trace-cmd.dat.v7(5).
 */
#pragma once

#include <glib.h>

/* The kernel's statistics of one CPU's ring, at the end of the recording. */
typedef struct
{
  guint64 n_overwritten;
  guint64 n_dropped; /* For lack of room, in a ring that does not overwrite. */
  guint64 n_read;    /* By trace-cmd, which then wrote them to the file. */
} TlFtraceStatistics;

typedef struct
{
  char *uname;         /* Nullable. */
  gboolean holds_text; /* A latency tracer's, in place of binary records. */

  /*< private >*/
  gboolean converts_cycles;
  gboolean has_offset;
  GHashTable *clocks;     /* By the instance's name, which is empty for the top buffer. */
  GHashTable *statistics; /* By "CPU INSTANCE". */
} TlFtraceOptions;

/* In a damaged file, it returns the options that come before the damage. */
TlFtraceOptions *tl_ftrace_options_read (const char *path);
void tl_ftrace_options_free (TlFtraceOptions *self);

/* Returns: the name of its clock. Those that count from the same origin have one name. */
const char *tl_ftrace_options_get_clock (const TlFtraceOptions *self, const char *instance);

/* Returns: the nanoseconds in a unit of the times that libtracecmd gives; 0 if that is unknown. */
guint64 tl_ftrace_options_get_tick (const TlFtraceOptions *self, const char *instance);

/* Returns: zeros if the file has none. */
TlFtraceStatistics tl_ftrace_options_get_statistics (const TlFtraceOptions *self,
                                                     const char *instance, guint cpu);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlFtraceOptions, tl_ftrace_options_free)
