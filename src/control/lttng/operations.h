/* Everything that can be done to a session daemon. An operation blocks, and takes the parameters
 * named with it below; those in brackets are optional. The parameters that node.h collects from a
 * node say what to act on. Replies only echo the request, so list again afterwards. */
#pragma once

#include "control/lttng/client.h"

#define TL_DEFAULT_RELAY_PORT "5342"
#define TL_DEFAULT_LIVE_PORT 5344
#define TL_DEFAULT_CHANNEL "channel0"

typedef gboolean TlOperation (TlClient *client, TlParams *params, GCancellable *cancellable,
                              GError **error);

/* Refuses a name, if there is one, that LTTng would choke on. */
gboolean tl_check_name (const char *name, GError **error);

/* Starts a session daemon of the user's own. [pidfile] */
TlOperation tl_start_daemon;

/* session, [mode: normal, snapshot or live], [live_timer], and at most one of [folder], [url] and
 * [control_url with data_url]. A live session needs one of the last two. A new folder is for the
 * user alone. */
TlOperation tl_create_session;

/* session */
TlOperation tl_start_session;
TlOperation tl_stop_session;
TlOperation tl_rotate_session;
TlOperation tl_clear_session;
TlOperation tl_regenerate_statedump;

/* session. Removes our triggers for it. Sets "trace" to its folder, if the parameters name one and
 * it holds anything. */
TlOperation tl_destroy_session;

/* session, [label], [max_size], [statedump]. Sets "trace" to the new folder, if the parameters say
 * where the session writes. */
TlOperation tl_record_snapshot;

/* session, [period], [size]: replaces the schedules named by rotation_period and rotation_size. */
TlOperation tl_schedule_rotation;

/* session, domain, channel, [subbuffer_size], [subbuffer_count], [when_full: discard or overwrite],
 * [buffers: uid or pid], [switch_timer], [read_timer], [monitor_timer], [blocking_timeout],
 * [tracefile_size], [tracefile_count], [output: mmap or splice] */
TlOperation tl_add_channel;
/* session, domain, channel */
TlOperation tl_enable_channel;
TlOperation tl_disable_channel;

/* session, domain, [channel], [events: names or wildcards, with commas; all if unset],
 * [type: tracepoint, syscall, probe, function or userspace-probe], [location: of the last three],
 * [level], [exact_level], [filter], [exclusions]. Without a channel, it adds one that suits the
 * session's [mode]. A snapshot session also gets the channel of state-channel.h. */
TlOperation tl_enable_events;
/* session, domain, [channel], events, [type] */
TlOperation tl_disable_events;

/* session, domain, [channel], contexts */
TlOperation tl_add_contexts;

/* session, domain, change: track or untrack, attribute: pid, vuid..., [ids: all if unset] */
TlOperation tl_track_processes;

/* session, path, [live_port]. Sets "url" to where this computer can watch the live session. */
TlOperation tl_locate_live_session;
