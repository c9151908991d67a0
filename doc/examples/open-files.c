/* Publishes a span for each time that a process has a file open, named by the file's path. */
#include <inttypes.h>
#include <stdio.h>
#include <tracelight-plugin.h>

static const TracelightApi *api;
static TracelightField *filename, *fd, *ret;

/* For brevity, it follows one openat() at a time. */
static char path[256];
static int64_t opener;

/* A descriptor is unique in its process. */
static const char *
make_key (const TracelightEvent *event, int64_t descriptor)
{
  static char key[64];

  snprintf (key, sizeof key, "%" PRId64 "/%" PRId64, event->thread->pid, descriptor);
  return key;
}

static void
on_opening (const TracelightEvent *event, void *run)
{
  const char *name = api->get_text (event, filename);

  snprintf (path, sizeof path, "%s", name ? name : "");
  opener = event->thread->tid;
}

static void
on_opened (const TracelightEvent *event, void *run)
{
  int64_t descriptor;

  if (api->get_integer (event, ret, &descriptor) && descriptor >= 0)
    api->begin_span (run, event, make_key (event, descriptor),
                     event->thread->tid == opener ? path : NULL);
}

static void
on_close (const TracelightEvent *event, void *run)
{
  int64_t descriptor;

  if (api->get_integer (event, fd, &descriptor))
    api->end_span (run, event, make_key (event, descriptor));
}

static void *
begin (const TracelightApi *host, TracelightRun *run)
{
  api = host;
  opener = -1;
  filename = api->find_field (run, "filename");
  fd = api->find_field (run, "fd");
  ret = api->find_field (run, "ret");
  api->add_event_hook (run, "syscall_entry_openat", on_opening);
  api->add_event_hook (run, "syscall_exit_openat", on_opened);
  api->add_event_hook (run, "syscall_entry_close", on_close);
  return run;
}

TRACELIGHT_SPAN_PLUGIN ("Open files", begin, NULL, "open file");
