/* The interface for Tracelight plug-ins. This is the only installed header.
 *
 * A plug-in is a shared object that links with nothing of Tracelight's, and ends with
 *
 *   TRACELIGHT_PLUGIN ("Its name", begin, end);
 *
 * or, if it publishes spans, with TRACELIGHT_SPAN_PLUGIN().
 *
 * For each traceset, once it has loaded, Tracelight calls begin(), then the hooks in time order,
 * and then end(). One such run is over before the next starts, but it may be on another thread. The
 * functions of TracelightApi are for that thread only. Runs of different plug-ins interleave.
 *
 * Times are nanoseconds. Text from a trace need not be UTF-8. What a hook is given lasts until it
 * returns; fields and rows last until end() does. Strings that a plug-in passes are copied. No
 * pointer is NULL unless its comment allows it.
 *
 * Later versions only add to the ends of structures, so a plug-in never needs building again. Pass
 * on the very pointers that a hook is given: a copy of an event is not one. */
#ifndef TRACELIGHT_PLUGIN_H
#define TRACELIGHT_PLUGIN_H

#include <stdbool.h>
#include <stdint.h>

#define TRACELIGHT_PLUGIN_VERSION 2

#ifdef __cplusplus
#define TRACELIGHT_EXTERN extern "C"
#else
#define TRACELIGHT_EXTERN extern
#endif

typedef struct TracelightRun TracelightRun;
typedef struct TracelightField TracelightField;
typedef struct TracelightRow TracelightRow;

typedef struct
{
  int64_t tid; /* This and @pid are -1 if unknown. */
  int64_t pid;
  const char *name; /* Empty if unknown. */
} TracelightThread;

typedef struct
{
  int64_t time;
  const char *name;
  const TracelightThread *thread; /* On its CPU just before it: a switch has the one that leaves. */
  int32_t cpu;                    /* -1 if it has none. */
} TracelightEvent;

typedef struct
{
  int64_t time;     /* Of the entry or the exit. */
  int64_t duration; /* 0 at the entry. */
  const char *function;
  const TracelightThread *thread;
  uint32_t depth; /* From 0. */
} TracelightCall;

/* @data is what begin() returned, which can be NULL. */
typedef void (*TracelightEventHook) (const TracelightEvent *event, void *data);
typedef void (*TracelightCallHook) (const TracelightCall *call, void *data);

typedef struct
{
  /* Hooks are added in begin(). In @pattern, * and ? are wildcards: "syscall_entry_*". */
  void (*add_event_hook) (TracelightRun *run, const char *pattern, TracelightEventHook hook);
  /* Either can be NULL. A call that is still open when its thread or the trace ends gets an exit.
   */
  void (*add_call_hooks) (TracelightRun *run, TracelightCallHook entered, TracelightCallHook left);

  /* A handle on the field, or else the context, of that name in whichever event has it. */
  TracelightField *(*find_field) (TracelightRun *run, const char *name);
  /* These fail, leaving @value alone, if the event has no such field or it is of another type. An
   * unsigned integer keeps its bits: cast it to uint64_t. A number is any integer or real. */
  bool (*get_integer) (const TracelightEvent *event, TracelightField *field, int64_t *value);
  bool (*get_number) (const TracelightEvent *event, TracelightField *field, double *value);
  /* A string's bytes, any other value as it is shown, or NULL. It lasts until @field is next read.
   */
  const char *(*get_text) (const TracelightEvent *event, TracelightField *field);

  /* Rows for the Plug-ins view. A change holds until the row's next, which must not be earlier. */
  TracelightRow *(*add_state_row) (TracelightRun *run, const char *name);
  TracelightRow *(*add_counter_row) (TracelightRun *run, const char *name);
  /* Starts a bar with that label, or with NULL a gap. */
  void (*set_state) (TracelightRow *row, int64_t time, const char *label);
  void (*set_counter) (TracelightRow *row, int64_t time, double value);

  /* To the command's output, or to the standard output of the window's process. */
  void (*print) (TracelightRun *run, const char *format, ...)
      __attribute__ ((__format__ (__printf__, 2, 3)));

  /* Since version 2, for a TRACELIGHT_SPAN_PLUGIN(): @event begins or ends a span. An end pairs
   * with the begin that has its @key, on any thread of the host; with NULL, spans nest on their
   * thread.
   * @name can be NULL too. */
  void (*begin_span) (TracelightRun *run, const TracelightEvent *event, const char *key,
                      const char *name);
  void (*end_span) (TracelightRun *run, const TracelightEvent *event, const char *key);
} TracelightApi;

typedef struct
{
  uint32_t version;
  const char *name;
  void *(*begin) (const TracelightApi *api, TracelightRun *run);
  void (*end) (void *data); /* Can be NULL. It is also called for a run that was cancelled. */
  const char *span_kind;    /* Since version 2. NULL unless it publishes spans. */
} TracelightPlugin;

#define TRACELIGHT_PLUGIN(name, begin, end) TRACELIGHT_SPAN_PLUGIN (name, begin, end, 0)

/* @kind names its spans as a whole, as in "transaction". They are gathered in a run of their own,
 * whose rows and printing are discarded. */
#define TRACELIGHT_SPAN_PLUGIN(name, begin, end, kind)                                             \
  TRACELIGHT_EXTERN __attribute__ ((__visibility__ ("default")))                                   \
  const TracelightPlugin tracelight_plugin;                                                        \
  const TracelightPlugin tracelight_plugin = { TRACELIGHT_PLUGIN_VERSION, name, begin, end, kind }

#endif
