/* How calls look, in the flame chart and the flame graph alike. */
#pragma once

#include "core/trace/function-events.h"
#include "views/kernel/colours.h"

/* The states of a TlRowStyle whose intervals are calls. */
#define TL_CALL_LOOKS                                                                              \
  {                                                                                                \
    [TL_FUNCTION_USER] = { N_ ("Function, coloured by name"), TL_COLOURS_THREAD, 1,                \
                           TL_LOOK_PICKED },                                                       \
    [TL_FUNCTION_LIBRARY] = { N_ ("Library call, coloured by name"), TL_COLOURS_THREAD, 1,         \
                              TL_LOOK_PICKED },                                                    \
    [TL_FUNCTION_KERNEL] = { N_ ("Kernel function"), TL_COLOURS_RUNNING, 1 },                      \
    [TL_FUNCTION_SCHEDULE] = { N_ ("Off the CPUs"), TL_COLOURS_BLOCKED, 1 },                       \
  }
