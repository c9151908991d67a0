#include "control/lttng/buffer-trigger.h"

#include "control/transport/errors.h"

#include <glib/gi18n.h>

/* The action goes into a list, since `lttng list-triggers` aborts on one that stands alone. */
static const char program[] =
    "import ctypes, ctypes.util, os, sys\n"
    "name, session, watched, channel, tracer, comparison, ratio, verb, policy = sys.argv[1:10]\n"
    "ctl = ctypes.CDLL(ctypes.util.find_library('lttng-ctl') or 'liblttng-ctl.so.0')\n"
    "OK, DOMAINS = 10, {'kernel': 1, 'user': 2}\n"
    "def call(function, *arguments, result=ctypes.c_int):\n"
    "    function = getattr(ctl, 'lttng_' + function)\n"
    "    function.restype = result\n"
    "    return function(*(os.fsencode(a) if type(a) is str else a for a in arguments))\n"
    "def create(kind, *arguments):\n"
    "    return ctypes.c_void_p(call(kind + '_create', *arguments, result=ctypes.c_void_p))\n"
    "for group in sys.argv[10:]:\n"
    "    call('set_tracing_group', group)\n"
    "usage = 'condition_buffer_usage_'\n"
    "condition = create(usage + ('high' if comparison == 'ge' else 'low'))\n"
    "call(usage + 'set_session_name', condition, watched)\n"
    "call(usage + 'set_channel_name', condition, channel)\n"
    "call(usage + 'set_domain_type', condition, DOMAINS[tracer])\n"
    "call(usage + 'set_threshold_ratio', condition, ctypes.c_double(float(ratio)))\n"
    "kind, count = policy.replace('-', '_').split(':')\n"
    "rate = create('rate_policy_%s_n' % kind, ctypes.c_uint64(int(count)))\n"
    "action, actions = create('action_%s_session' % verb), create('action_list')\n"
    "call('action_%s_session_set_session_name' % verb, action, session)\n"
    "call('action_%s_session_set_rate_policy' % verb, action, rate)\n"
    "call('action_list_add_action', actions, action)\n"
    "status = call('register_trigger_with_name', create('trigger', condition, actions), name)\n"
    "if status != OK:\n"
    "    sys.exit(call('strerror', -status, result=ctypes.c_char_p).decode() + '.')\n";

static gboolean
judge (TlProcess *process, gpointer shell, GError **error)
{
  g_autofree char *messages = tl_process_dup_messages (process);

  if (tl_process_get_status (process) == TL_STATUS_NOT_FOUND)
    return tl_control_fail (error, TL_CONTROL_ERROR_NOT_INSTALLED,
                            _ ("A trigger on buffers needs LTTng 2.15, or else python3, on %s."),
                            tl_shell_get_name (shell));

  return tl_process_get_status (process) == 0 ||
         tl_control_fail (error, TL_CONTROL_ERROR_REFUSED, "%s", messages);
}

gboolean
tl_register_buffer_trigger (TlClient *client, TlParams *params, GCancellable *cancellable,
                            GError **error)
{
  TlShell *shell = tl_client_get_shell (client);
  g_autoptr (TlParams) request = tl_params_copy (params);

  tl_params_set (request, "program", program);
  tl_params_set (request, "group", tl_params_get (tl_shell_get_host (shell), "tracing_group"));

  g_auto (GStrv) argv =
      tl_params_expand (request,
                        "python3 -I -c {program} {trigger} {session} {watched_session} {channel}"
                        " {tracer} {comparison} {ratio} {action} {policy} [group]",
                        error);
  TlShellCommand command = { (const char *const *) argv, .verdict = judge, .data = shell };
  g_autoptr (TlProcess) process =
      argv != NULL ? tl_shell_run (shell, &command, cancellable, error) : NULL;

  return process != NULL;
}
