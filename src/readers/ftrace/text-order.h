/* Gives the lines of ftrace text times that keep them in the file's order.
 *
 * The file is sorted by nanoseconds but mostly prints microseconds, and events of one time are read
 * in the order of their streams. So a nanosecond is added to a line's time wherever it would
 * otherwise be read before the line above it. */
#pragma once

#include "readers/ftrace/builder.h"

/* It starts as zeros, with an empty array that clears new elements. */
typedef struct
{
  GArray *printed_times; /* The latest of each stream, by rank. */
  gboolean is_by_stream; /* The file has one stream after another, and so gives no order. */
  TlTime shift;          /* Since time jumped back. */
  gboolean has_jumped_back;

  /* Of the previous line. */
  TlTime printed_time;
  TlTime time;
  guint rank;
} TlFtraceOrder;

/* Returns: the time of the next line, which @builder is about to get. */
TlTime tl_ftrace_order_place (TlFtraceOrder *self, TlFtraceBuilder *builder, guint cpu,
                              TlTime printed_time);
