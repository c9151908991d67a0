/* The dialogs that change the list of hosts. */
#pragma once

#include "control/panel/jobs/host-list.h"

#include <gtk/gtk.h>

/* Edits @connection's host, or adds one if that is NULL; then connects to it. */
void tl_ask_for_host (GtkWidget *parent, TlHostList *hosts, TlConnection *connection);
void tl_ask_to_remove_host (GtkWidget *parent, TlHostList *hosts, TlConnection *connection);

/* Returns: a node with a copy of each host's tree as its children. @except, if not NULL, is left
 * out. */
TlNode *tl_copy_host_trees (TlHostList *hosts, TlConnection *except);
