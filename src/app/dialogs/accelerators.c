#include "app/dialogs/accelerators.h"

#include <glib/gi18n.h>

#define TRACES N_ ("Traces")
#define TIME N_ ("Time")
#define SEARCH N_ ("Search")
#define WINDOW N_ ("Window")

const TlAccelerator tl_accelerators[] = {
  { TRACES, N_ ("Open a folder"), "win.open-folder", "<Control>o" },
  { TRACES, N_ ("Open a file"), "win.open-file", "<Control><Shift>o" },
  { TRACES, N_ ("Join traces, set time offsets"), "trace.join", "<Control>j" },
  { TRACES, N_ ("Record"), "win.record", "<Control>r" },
  { TRACES, N_ ("Stop recording"), "win.stop-recording", "<Control><Shift>r" },
  { TRACES, N_ ("Share the selection or the visible range"), "win.share", "<Control><Shift>s" },
  { TRACES, N_ ("Reload"), "trace.reload", "F5" },
  { TRACES, N_ ("Stop loading"), "trace.stop", "<Control>period" },
  { TRACES, N_ ("Next open trace"), "win.step-trace(1)", "<Alt>Page_Down" },
  { TRACES, N_ ("Previous open trace"), "win.step-trace(-1)", "<Alt>Page_Up" },
  { TRACES, N_ ("Show two side by side"), "win.side-by-side", "<Control>backslash" },
  { TRACES, N_ ("Close"), "trace.close", "<Control>w" },

  { TIME, N_ ("Go to a time"), "time.go-to", "<Control>t" },
  { TIME, N_ ("Back to the previous range"), "time.back", "<Alt>Left" },
  { TIME, N_ ("Forward to the next range"), "time.forward", "<Alt>Right" },
  { TIME, N_ ("Follow the end of a live trace"), "win.follow", "<Control>l" },
  { TIME, N_ ("Bookmark the selection"), "time.bookmark", "<Control>b" },
  { TIME, N_ ("Next bookmark"), "time.step-bookmark(1)", "<Control>bracketright" },
  { TIME, N_ ("Previous bookmark"), "time.step-bookmark(-1)", "<Control>bracketleft" },

  { SEARCH, N_ ("Search or filter"), "search.focus", "<Control>f" },
  { SEARCH, N_ ("Next match"), "search.step(1)", "<Control>g F3" },
  { SEARCH, N_ ("Previous match"), "search.step(-1)", "<Control><Shift>g <Shift>F3" },

  { WINDOW, N_ ("Next view"), "views.step(1)", "<Control>Page_Down" },
  { WINDOW, N_ ("Previous view"), "views.step(-1)", "<Control>Page_Up" },
  { WINDOW, N_ ("Focus the next pane"), "win.next-pane", "F6" },
  { WINDOW, N_ ("Sidebar"), "win.show-sidebar", "F9" },
  { WINDOW, N_ ("Bottom pane"), "views.bottom-pane", "<Control>F9" },
  { WINDOW, N_ ("Details"), "app.show-details", "<Shift>F9" },
  { WINDOW, N_ ("Main menu"), "win.menu", "F10" },
  { WINDOW, N_ ("Preferences"), "win.preferences", "<Control>comma" },
  { WINDOW, N_ ("Keyboard shortcuts"), "win.shortcuts", "question <Control>question F1" },
  { WINDOW, N_ ("Quit"), "app.quit", "<Control>q" },
  { NULL },
};

void
tl_accelerators_install (GtkApplication *application)
{
  for (const TlAccelerator *entry = tl_accelerators; entry->action != NULL; entry++)
    {
      g_auto (GStrv) keys = g_strsplit (entry->keys, " ", -1);

      gtk_application_set_accels_for_action (application, entry->action, (const char **) keys);
    }
}
