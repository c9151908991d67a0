/* A context's hooks, and the flat chain that they compile into for each event class. */
#pragma once

#include "core/context/hooks.h"

typedef enum
{
  TL_HOOK_KIND_TRACESET,
  TL_HOOK_KIND_TRACE = TL_HOOK_KIND_TRACESET + TL_STAGE_AFTER + 1, /* Each plus a TlStage. */
  TL_HOOK_KIND_TRACEFILE = TL_HOOK_KIND_TRACE + TL_STAGE_AFTER + 1,
  TL_HOOK_KIND_CLASS = TL_HOOK_KIND_TRACEFILE + TL_STAGE_AFTER + 1,
  TL_HOOK_KIND_SAMPLE,
  TL_HOOK_KIND_LOSS,
  TL_HOOK_KIND_DRAIN,
  TL_HOOK_KIND_EVENT_CHECK,
  TL_HOOK_KIND_EVENT,
  TL_N_HOOK_KINDS,
} TlHookKind;

typedef struct
{
  TlHookKind kind;
  const TlEventClass *klass; /* For an event hook or check; NULL for all. */
  int priority;
  union
  {
    TlTracesetHook traceset;
    TlTraceHook trace;
    TlTracefileHook tracefile;
    TlClassHook klass;
    TlSampleHook sample;
    TlLossHook loss;
    TlDrainHook drain;
    TlEventHook event;
  } func;
  gpointer data;
  GDestroyNotify destroy;

  TlHookId id;
} TlHook;

typedef struct
{
  TlEventHook func;
  gpointer data;
  const TlHook *hook;
} TlHookCall;

/* Everything to call for an event of one class. */
typedef struct
{
  TlHookCall *first_hook;  /* The event checks come before it. */
  TlHookCall *first_state; /* The hooks at TL_PRIORITY_STATE. */
  TlHookCall *end_state;
  TlHookCall *end;
  guint64 n_events; /* The caller adds 1 before running the chain. */
  TlHookCall calls[];
} TlChain;

/* The chains of one trace, by class id. NULL stands for one that is yet to be compiled. */
typedef struct
{
  TlChain **chains;
  guint length;
} TlChainIndex;

typedef struct _TlHookTable TlHookTable;

TlHookTable *tl_hook_table_new (TlTracesetContext *context);
void tl_hook_table_free (TlHookTable *self);

TlHookId tl_hook_table_add (TlHookTable *self, TlHook hook);

/* The hook is not called again, but it may be running, so it is freed only by a later collect. */
void tl_hook_table_remove (TlHookTable *self, TlHookId id);
void tl_hook_table_collect (TlHookTable *self);

/* The hook of @kind that runs after @previous, or first if that is NULL. It is safe to add and
 * remove hooks between calls. Returns: (nullable) */
const TlHook *tl_hook_table_next (TlHookTable *self, TlHookKind kind, const TlHook *previous);

/* Returns: the trace's index, at an address that does not change. */
const TlChainIndex *tl_hook_table_get_index (TlHookTable *self, TlTrace *trace);

/* Runs the class hooks that have not seen @klass, and compiles its chain. Not for use in a hook. */
TlChain *tl_hook_table_compile (TlHookTable *self, const TlEventClass *klass);

/* How many events of the class have run, including on its earlier chains. It only reads. */
guint64 tl_hook_table_count_events (const TlHookTable *self, const TlEventClass *klass);
