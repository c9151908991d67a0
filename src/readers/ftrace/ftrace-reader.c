/* Reads ftrace recordings: trace-cmd's trace.dat, and the text of tracefs or `trace-cmd report`. */
#include "readers/archive/input.h"
#include "readers/common/readers.h"
#include "readers/ftrace/dat.h"
#include "readers/ftrace/text.h"

static gboolean
recognizes (const char *path)
{
  g_autoptr (GString) head = tl_input_peek (path);

  return head != NULL && (tl_ftrace_dat_recognizes (head) || tl_ftrace_text_recognizes (head));
}

static gboolean
read_file (TlTraceset *traceset, const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (GString) head = tl_input_peek (path);

  if (head != NULL && tl_ftrace_dat_recognizes (head))
    return tl_ftrace_dat_read (traceset, path, cancellable, error);
  return tl_ftrace_text_read (traceset, path, cancellable, error);
}

const TlReader tl_ftrace_reader = { "ftrace", recognizes, read_file };
