/* Hints for code that runs for each event. */
#pragma once

/* GCC 12 ignores GLib's macros for this, and then lays out the rare case as the straight path. */
#define TL_LIKELY(condition) __builtin_expect ((condition) != 0, 1)
#define TL_UNLIKELY(condition) __builtin_expect ((condition) != 0, 0)

/* What two threads write this near to each other moves between their cores at every write. */
#define TL_SHARING_DISTANCE 128

/* For a slow path. Its callers then keep their values in registers, as if it were not there. */
#define TL_RARELY_CALLED __attribute__ ((cold, noinline))

/* Takes the address's cache line from whichever core has it, ahead of a store. */
static inline void
tl_prefetch_to_write (const void *address)
{
  __builtin_prefetch (address, 1);
}
