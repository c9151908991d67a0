/* Talks to the LTTng session daemon of one host, by running `lttng --mi xml` there. Every call
 * blocks, and several threads can use one client. */
#pragma once

#include "control/lttng/xml.h"
#include "control/transport/shell.h"

#define TL_TYPE_CLIENT (tl_client_get_type ())
G_DECLARE_FINAL_TYPE (TlClient, tl_client, TL, CLIENT, GObject)

#define TL_LTTNG_VERSION(major, minor, patch) ((major) *1000000 + (minor) *1000 + (patch))

#define TL_FIRST_WITH_LOG4J2 TL_LTTNG_VERSION (2, 14, 0)

/* Needs LTTng on the host, but no daemon yet. Returns: (transfer full) (nullable) */
TlClient *tl_client_connect (TlParams *host, TlCommandLog *log, GCancellable *cancellable,
                             GError **error);

/* Returns: (transfer full): a client with a copy of the facts, and the shell that tl_shell_derive()
 * makes. */
TlClient *tl_client_derive (TlClient *self, const char *const *prefix);

TlShell *tl_client_get_shell (TlClient *self);
guint tl_client_get_version (TlClient *self);
gboolean tl_client_is_root (TlClient *self);

/* What we learnt about the host: "version", "hostname", "user", "groups", and "home", under which
 * LTTng keeps its files. */
TlParams *tl_client_get_facts (TlClient *self);

/* Makes the path under @key absolute on the host, since the daemon has a working directory of its
 * own. */
void tl_client_resolve_path (TlClient *self, TlParams *params, const char *key);

/* Runs lttng with the arguments that tl_params_expand() makes; @params can be NULL.
 * Returns: (transfer full) (nullable): the reply. */
xmlDoc *tl_client_ask (TlClient *self, TlRunFlags flags, const char *pattern, TlParams *params,
                       GCancellable *cancellable, GError **error);

/* Like tl_client_ask(), but discards the reply. */
gboolean tl_client_tell (TlClient *self, TlRunFlags flags, const char *pattern, TlParams *params,
                         GCancellable *cancellable, GError **error);

/* Like tl_client_ask(), for commands whose XML is faulty. Returns: (nullable): their text. */
char *tl_client_ask_for_text (TlClient *self, TlRunFlags flags, const char *pattern,
                              TlParams *params, GCancellable *cancellable, GError **error);

/* The start of an argument vector that runs lttng, for use in a script: with XML, or without. */
GStrv tl_client_dup_argv (TlClient *self);
GStrv tl_client_dup_text_argv (TlClient *self);

/* The element at @path under a reply's output. Returns: (nullable) */
xmlNode *tl_reply_find (xmlDoc *reply, const char *path);
