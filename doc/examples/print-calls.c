/* A plug-in that prints each function's entry and exit. */
#include <inttypes.h>
#include <stddef.h>
#include <tracelight-plugin.h>

static const TracelightApi *api;

static void
entered (const TracelightCall *call, void *run)
{
  api->print (run, "[%" PRId64 "] %*s-> %s\n", call->thread->tid, (int) call->depth * 2, "",
              call->function);
}

static void
left (const TracelightCall *call, void *run)
{
  api->print (run, "[%" PRId64 "] %*s<- %s, %" PRId64 " ns\n", call->thread->tid,
              (int) call->depth * 2, "", call->function, call->duration);
}

static void *
begin (const TracelightApi *host, TracelightRun *run)
{
  api = host;
  api->add_call_hooks (run, entered, left);
  return run;
}

TRACELIGHT_PLUGIN ("Print calls", begin, NULL);
