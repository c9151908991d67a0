/* Accepting a host's key by its fingerprint, with the real ssh and sshd. */
#include "control/transport/errors.h"
#include "control/transport/host-key.h"
#include "control/transport/ssh.h"
#include "support/lttng.h"
#include "support/paths.h"

#define TIMEOUT (2 * G_TIME_SPAN_MINUTE)

static char *
run_script (TlParams *host, const char *script)
{
  g_autofree char *server = g_path_get_dirname (tl_params_get (host, "server_config"));
  g_autofree char *folder = g_path_get_dirname (tl_params_get (host, "ssh_config"));
  const char *const *argv =
      TL_ARGV ("sh", "-c", script, "sh", server, tl_params_get (host, "port"));
  char *output;
  int status;

  g_assert_true (g_spawn_sync (folder, (char **) argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                               &output, NULL, &status, NULL));
  g_assert_cmpint (status, ==, 0);
  return g_strstrip (output);
}

/* Returns: (nullable): the test's server, with an empty file "known" as the known hosts. */
static TlParams *
describe_stranger (const char *setting)
{
  TlParams *host = tl_test_sshd_start ();

  if (host == NULL)
    return NULL;

  g_autofree char *config = tl_test_scratch_path ("config");
  g_autofree char *folder = g_path_get_dirname (config);
  g_autofree char *text = g_strdup_printf ("%s\nUserKnownHostsFile %s/known\nInclude %s\n", setting,
                                           folder, tl_params_get (host, "ssh_config"));

  g_assert_true (g_file_set_contents (config, text, -1, NULL));
  tl_params_set (host, "server_config", tl_params_get (host, "ssh_config"));
  tl_params_set (host, "ssh_config", config);
  g_free (run_script (host, ": >known"));
  return host;
}

static char *
dup_true_fingerprint (TlParams *host)
{
  return run_script (host, "ssh-keygen -lf \"$1/host-key.pub\" | cut -d' ' -f2");
}

static void
assert_login_fails (TlParams *host, int code, const char *advice)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (tl_ssh_connect (host, TIMEOUT, NULL, &error));
  g_assert_error (error, TL_CONTROL_ERROR, code);
  g_assert_nonnull (strstr (error->message, advice));
}

static void
test_new_key (void)
{
  g_autoptr (TlParams) host = describe_stranger ("");

  if (host == NULL)
    return;

  g_autofree char *fingerprint = dup_true_fingerprint (host);
  g_autoptr (GError) error = NULL;
  g_autoptr (TlParams) key = tl_host_key_fetch (host, NULL, &error);

  g_assert_no_error (error);
  g_assert_cmpstr (tl_params_get (key, "fingerprint"), ==, fingerprint);
  g_assert_cmpstr (tl_params_get (key, "type"), ==, "ED25519");
  g_assert_true (g_str_has_prefix (tl_params_get (key, "owner"), "[127.0.0.1]:"));

  g_assert_false (tl_host_key_accept (host, "SHA256:another", NULL, &error));
  g_assert_nonnull (strstr (error->message, "another key"));
  assert_login_fails (host, TL_CONTROL_ERROR_UNKNOWN_KEY, "not known yet");

  g_assert_true (tl_host_key_accept (host, fingerprint, NULL, NULL));

  g_autoptr (TlSsh) ssh = tl_ssh_connect (host, TIMEOUT, NULL, NULL);

  g_assert_nonnull (ssh);
}

static void
assert_never_accepted (TlParams *host, const char *advice)
{
  g_autofree char *fingerprint = dup_true_fingerprint (host);
  g_autofree char *before = run_script (host, "cat known");

  assert_login_fails (host, TL_CONTROL_ERROR_UNREACHABLE, advice);
  g_assert_null (tl_host_key_fetch (host, NULL, NULL));
  g_assert_false (tl_host_key_accept (host, fingerprint, NULL, NULL));

  g_autofree char *after = run_script (host, "cat known");

  g_assert_cmpstr (after, ==, before);
}

static void
test_changed_key (void)
{
  g_autoptr (TlParams) host = describe_stranger ("");

  if (host == NULL)
    return;

  g_free (run_script (host, "echo \"[127.0.0.1]:$2 $(cat \"$1/user-key.pub\")\" >known"));
  assert_never_accepted (host, "has changed");

  g_free (run_script (host, "ssh-keygen -qt ecdsa -N '' -f other-type && "
                            "echo \"[127.0.0.1]:$2 $(cat other-type.pub)\" >known"));
  assert_never_accepted (host, "has changed");
}

static void
test_strict_configuration (void)
{
  g_autoptr (TlParams) host = describe_stranger ("StrictHostKeyChecking yes");

  if (host != NULL)
    assert_never_accepted (host, "accepts no new keys");
}

int
main (int argc, char **argv)
{
  tl_test_lttng_isolate ();
  tl_test_init (&argc, &argv);
  g_test_add_func ("/host-key/new", test_new_key);
  g_test_add_func ("/host-key/changed", test_changed_key);
  g_test_add_func ("/host-key/strict-configuration", test_strict_configuration);
  return tl_test_lttng_run ();
}
