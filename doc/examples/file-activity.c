/* A plug-in that draws two rows: who opened which file last, and the bytes written so far. */
#include <inttypes.h>
#include <stdio.h>
#include <tracelight-plugin.h>

static const TracelightApi *api;
static TracelightField *filename, *result;
static TracelightRow *opened, *written;
static int64_t n_bytes;

static void
on_open (const TracelightEvent *event, void *run)
{
  const char *path = api->get_text (event, filename);
  char label[256];

  snprintf (label, sizeof label, "%s: %s", event->thread->name, path ? path : "?");
  api->set_state (opened, event->time, label);
}

static void
on_written (const TracelightEvent *event, void *run)
{
  int64_t count;

  if (api->get_integer (event, result, &count) && count > 0)
    {
      n_bytes += count;
      api->set_counter (written, event->time, (double) n_bytes);
    }
}

static void *
begin (const TracelightApi *host, TracelightRun *run)
{
  api = host;
  n_bytes = 0;
  filename = api->find_field (run, "filename");
  result = api->find_field (run, "ret");
  opened = api->add_state_row (run, "Last opened");
  written = api->add_counter_row (run, "Bytes written");
  api->add_event_hook (run, "syscall_entry_open*", on_open);
  api->add_event_hook (run, "syscall_exit_write", on_written);
  return run;
}

static void
end (void *run)
{
  api->print (run, "%" PRId64 " bytes written\n", n_bytes);
}

TRACELIGHT_PLUGIN ("File activity", begin, end);
