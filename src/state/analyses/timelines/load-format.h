/* Formats how busy a CPU or a thread was, allowing for time that the trace does not cover. */
#pragma once

#include <glib.h>

/* Returns: @busy_ns as a share of @total_ns, such as "12.3%". It is "≥ 12.3%" if @unknown_ns could
 * raise that figure, and "unknown" if all of the time is unknown. A share above 100%, as for a
 * process on several CPUs, is "1.25 CPUs". */
char *tl_load_format (double busy_ns, double unknown_ns, double total_ns);

/* Whether @unknown_ns is enough to change a percentage that has one decimal. */
static inline gboolean
tl_load_is_uncertain (double unknown_ns, double total_ns)
{
  return unknown_ns > total_ns / 2000;
}
