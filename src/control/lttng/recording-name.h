/* The one name that a recording has in the tree, in the window's title and as a copy:
 *
 *   board-flight-snapshot-3-20261231-101714
 *
 * It is made of the host, the session, the kind or the user's label, the number and the time, and
 * is safe as the name of a folder. */
#pragma once

#include "control/lttng/client.h"

/* An extended regular expression for the lines of a trace's metadata that name its session and say
 * when that was created, in CTF 1.8 and CTF 2. */
#define TL_SESSION_FACTS_PATTERN "trace_(name|creation_datetime)\"? ?[=:] ?\"(([^\"\\\\]|\\\\.)*)\""

/* The host of @client, as a part of a name. */
const char *tl_recording_name_machine (TlClient *client);

/* Returns: (transfer full): the ledger's "machine", "subject" and "time" for a recording in one
 * step that begins on @host now, and its name as "recording". */
TlParams *tl_recording_name_new (TlParams *host, const char *subject);

/* Describes the recording in the folder @path, which is the root of the ledger's @entry or lies
 * beneath it. @facts is what TL_SESSION_FACTS_PATTERN finds in its metadata.
 *
 * Returns: (transfer full): these parameters:
 *
 *   recording       its name
 *   trace, root     @path, and the entry's root
 *   recording_kind  snapshot, chunk or trace
 *   recorded_by     its session, or the subject of a recording in one step
 *   own_name        the label that the user gave it, if any
 *   label_key       the key of that label in the ledger
 *   number          of a snapshot or chunk, from 1
 *   time            YYYYmmdd-HHMMSS, by the host's clock */
TlParams *tl_recording_describe (TlParams *entry, const char *path, const char *facts);

/* The ledger's entry for the folder that is, or holds, the recording at @path on @host.
 * Returns: (transfer full) (nullable) */
TlParams *tl_recording_find_entry (TlParams *host, const char *path);

/* Returns: (nullable): the name of the recording at @path on this computer, if the ledger knows
 * it. */
char *tl_recording_dup_local_name (const char *path);
