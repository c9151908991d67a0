/* Lists the recordings of a host: those of its sessions, and those that ended sessions have left.
 *
 * A recording's parameters are those of tl_recording_describe(), and:
 *
 *   disk_size  in bytes
 *   in_use     the session that would go on writing to it, if any
 *   whole      set if it is all that its folder holds, snapshots and chunks included
 *   unfetched  set for a recording in one step that never reached this computer */
#pragma once

#include "control/lttng/client.h"
#include "control/lttng/node.h"

/* In the folder of a recording in one step, for as long as that goes on. */
#define TL_GUARD_PID_FILE "tracelight-guard.pid"

/* A file in the folder of a session that was rotated in order to watch it. All its chunks, which
 * can be thousands, are then one recording. */
#define TL_WATCHED_MARK ".watched"

/* Shell functions for scripts that work on recordings. "metadata DIR…" and "parts DIR…" print, for
 * the kernel's and the applications' traces in each folder, one metadata file or the folder that
 * has them all, one on a line. $chunks, $snapshots and $folders, which has both and the folder
 * itself, expand to the places that can hold a recording. */
#define TL_RECORDING_FUNCTIONS                                                                     \
  "export LC_ALL=C; nl=$(printf '\\nx'); nl=${nl%x}; "                                             \
  "chunks='./[0-9]*T[0-9]*-[0-9]* ./archives/[0-9]*T[0-9]*-[0-9]*'; "                              \
  "snapshots='./*-[0-9][0-9][0-9][0-9][0-9][0-9]-[0-9]*'; folders=\". $chunks $snapshots\"; "      \
  "first() { for m; do case $m in *\"$nl\"*) continue;; esac; "                                    \
  "if [ -s \"$m\" ]; then printf '%s\\n' \"$m\"; break; fi; done; }; "                             \
  "metadata() { for d; do [ -L \"$d\" ] && continue; first \"$d\"/kernel/metadata; "               \
  "first \"$d\"/ust/*/*/metadata \"$d\"/ust/*/*/*/metadata; done; }; "                             \
  "parts() { metadata \"$@\" | sed 's,^\\(.*/kernel\\)/metadata$,\\1,; s,^\\(.*/ust\\)/.*,\\1,'; " \
  "}; "

/* Adds the recordings to @host, which has its sessions already, or none if there is no daemon. Each
 * goes under its session, oldest first, or else under a heading, newest first. */
gboolean tl_list_recordings (TlClient *client, TlNode *host, GCancellable *cancellable,
                             GError **error);

/* Describes the recording that is at @path now. Of the parameters above it has only "whole".
 * Returns: (transfer full) (nullable) */
TlParams *tl_look_up_recording (TlClient *client, const char *path, GCancellable *cancellable,
                                GError **error);

/* The session beneath @sessions that would go on writing to @recording. Returns: (nullable) */
const TlNode *tl_find_writer (TlClient *client, const TlNode *sessions, TlParams *recording);

/* The recording beneath @node whose folder is @path. Returns: (nullable) */
const TlNode *tl_find_recording (const TlNode *node, const char *path);
