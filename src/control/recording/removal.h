/* Deletes a recording from its host. A session can write into any folder, such as the user's home,
 * so this removes the files that LTTng wrote one by one, and then only the folders that are empty.
 * It follows no symbolic link. */
#pragma once

#include "control/lttng/operations.h"

/* The parameters of a recording, and [with_copy] to delete its copy on this computer too. It
 * refuses if a session writes there, or if another recording has taken its place. It sets "was_at"
 * as copies.h describes. */
TlOperation tl_delete_recording;
