#include "state/sql/connection.h"

#include "core/base/errors.h"
#include "state/sql/functions.h"

#define STEPS_PER_CANCEL_CHECK 10000

/* SQLite counts the statements that this denies as read-only. Its caller checks the others. */
static int
authorize (void *data, int action, const char *first, const char *second, const char *database,
           const char *trigger)
{
  static const char *const unsafe_functions[] = { "load_extension", "fts3_tokenizer", NULL };
  static const char *const of_intervals[] = { "thread_states", "cpu_states", "syscalls",
                                              "calls",         "spans",      NULL };

  /* A table of which no column is used is reported too, with an empty name. */
  if (action == SQLITE_READ && g_str_equal (first, "events") && *second != '\0')
    ((TlSqlSession *) data)->n_event_references++;
  if (action == SQLITE_READ && g_strv_contains (of_intervals, first) &&
      g_str_equal (second, "duration_ns"))
    ((TlSqlSession *) data)->n_duration_references++;
  if (action == SQLITE_FUNCTION)
    return g_strv_contains (unsafe_functions, second) ? SQLITE_DENY : SQLITE_OK;
  return action == SQLITE_ATTACH || action == SQLITE_DETACH || action == SQLITE_PRAGMA ||
                 action == SQLITE_TRANSACTION || action == SQLITE_SAVEPOINT
             ? SQLITE_DENY
             : SQLITE_OK;
}

static int
is_cancelled (void *cancellable)
{
  return g_cancellable_is_cancelled (cancellable);
}

sqlite3 *
tl_sql_connect (TlSqlSession *session, GPtrArray *tables, GError **error)
{
  static const char *kept_modules[] = { "json_each", "json_tree", NULL };
  int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_MEMORY | SQLITE_OPEN_NOMUTEX;
  sqlite3 *self = NULL;

  sqlite3_hard_heap_limit64 (TL_SQL_MAX_BYTES);
  if (sqlite3_open_v2 (":memory:", &self, flags, NULL) != SQLITE_OK ||
      sqlite3_exec (self, "PRAGMA temp_store = MEMORY", NULL, NULL, NULL) != SQLITE_OK)
    {
      tl_fail (error, TL_ERROR_FAILED, _ ("Cannot start SQLite: %s"), sqlite3_errmsg (self));
      sqlite3_close (self);
      return NULL;
    }

  sqlite3_limit (self, SQLITE_LIMIT_ATTACHED, 0);
  sqlite3_db_config (self, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, NULL);
  /* Otherwise a mistyped "name" would be taken for a string. */
  sqlite3_db_config (self, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
  sqlite3_drop_modules (self, kept_modules);
  sqlite3_set_authorizer (self, authorize, session);
  sqlite3_progress_handler (self, STEPS_PER_CANCEL_CHECK, is_cancelled, session->cancellable);

  tl_sql_add_functions (self);
  for (guint i = 0; i < tables->len; i++)
    tl_sql_session_add_table (session, self, tables->pdata[i]);
  return self;
}
