/* Copies a folder from a host to this computer, through tar. */
#pragma once

#include "control/transport/shell.h"

typedef void (*TlFractionFunc) (double fraction, gpointer data);

typedef struct _TlDownload TlDownload;

struct _TlDownload
{
  const char *path;        /* On the host. */
  const char *destination; /* It appears in one step, when all has arrived. */
  gboolean replaces;       /* Otherwise, the destination must be new or empty. */
  TlFractionFunc progress; /* Nullable. It is called in the thread that copies. */
  gpointer data;

  /* A script that runs in the folder and prints what to copy, one on a line; NULL for all. */
  const char *members;
  /* Nullable. Adds to the copy in @staging, before that becomes the destination. */
  void (*complete) (TlShell *shell, const TlDownload *download, const char *staging,
                    GCancellable *cancellable);
};

gboolean tl_download (TlShell *shell, const TlDownload *download, GCancellable *cancellable,
                      GError **error);
