/* The machines that the user controls, and the file that remembers them.
 *
 * A host is a TlParams with these keys, of which only the first is required:
 *
 *   host           its name in the tree
 *   address        what ssh connects to: [USER@]HOST, or an alias; unset for this computer
 *   port           of its ssh server
 *   ssh_config     a file to use instead of ~/.ssh/config
 *   tracing_group  if it is not "tracing"
 *   timeout        the seconds that a command can take
 *   patience       the seconds of our silence after which a recording there ends; never saved
 *   connected      set if it was connected when last seen */
#pragma once

#include "control/transport/params.h"

#define TL_HOST_DEFAULT_TIMEOUT 15

TlParams *tl_host_new_local (void);
gboolean tl_host_is_remote (TlParams *host);

/* Where the hosts of this user are kept. */
char *tl_hosts_dup_path (void);

/* Returns: (transfer full) (nullable): the hosts; this computer alone if there is no file yet. */
GPtrArray *tl_hosts_load (const char *path, GError **error);

/* Returns: (transfer full): the remembered host called @name, or else one with that address; this
 * computer if @name is empty. If the list cannot be read, it also sets @warning. */
TlParams *tl_hosts_find (const char *name, GError **warning);

/* Refuses to replace a file that cannot be loaded. */
gboolean tl_hosts_save (GPtrArray *hosts, const char *path, GError **error);
