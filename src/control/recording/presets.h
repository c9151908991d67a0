/* The ready-made choices of what to record. */
#pragma once

#include <glib.h>

typedef enum
{
  TL_NEED_NOT,
  TL_NEED_IF_POSSIBLE,
  TL_NEED_ALWAYS,
} TlNeed;

typedef struct
{
  const char *name;
  const char *title, *summary; /* Untranslated. */
  TlNeed kernel;               /* Scheduling, interrupts, disks and system calls. */
  TlNeed functions;            /* Of the program, if it was built with -finstrument-functions. */
  gboolean flight;             /* Keeps only the last moments, in memory until the end. */
  gboolean tracepoints;        /* All those of applications, unless the recipe names some. */
} TlPreset;

/* Ends with an entry that has no name. */
extern const TlPreset tl_presets[];

/* A flight recorder of nothing but a recipe's own events. */
extern const TlPreset tl_bare_flight_preset;

/* Returns: (nullable) */
const TlPreset *tl_preset_find (const char *name);

/* The kernel's tracepoints that the views use, as wildcards. */
extern const char *const tl_preset_kernel_events[];

/* A recording's buffer for each CPU has this many parts. */
#define TL_RECORDING_SUBBUFFERS 16

#define TL_ALL_TRACEPOINTS "*:*"

/* Whether @name is of a state dump or a library load, which describe the host or a program. */
gboolean tl_is_state_event (const char *name);

/* The events that report a program's calls, and those needed to find its symbols. */
#define TL_FUNCTION_PROVIDER "lttng_ust_cyg_profile"
#define TL_FUNCTION_EVENTS TL_FUNCTION_PROVIDER "*:*"
#define TL_LIBRARY_EVENTS "lttng_ust_statedump:*,lttng_ust_lib:*,lttng_ust_dl:*"
