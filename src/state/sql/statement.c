#include "state/sql/statement.h"

#include "core/base/errors.h"
#include "state/sql/connection.h"
#include "state/sql/implied.h"
#include "state/sql/rewrite.h"
#include "state/sql/schema.h"

#define NO_PLACE ((TlSqlSpan){ G_MAXSIZE })
/* Each costs a compilation. */
#define MAX_IMPLIED_CONDITIONS 64

struct _TlSqlStatement
{
  TlSqlSession session;
  GPtrArray *tables; /* NULL until it is prepared. */
  TlRange focus;
  char *text;
  sqlite3 *connection;
  sqlite3_stmt *compiled;
  GArray *columns;
  TlSqlSpan mistake;
  gboolean lacks_table;
  TlSqlSpan signed_operation; /* One that may be given a huge value. */
};

static void
clear_column (gpointer column)
{
  g_free ((char *) ((TlColumn *) column)->key);
}

TlSqlStatement *
tl_sql_statement_new (TlModel *model, TlRange range, GCancellable *cancellable)
{
  TlSqlStatement *self = g_new0 (TlSqlStatement, 1);
  TlRange events = tl_model_get_range (model);

  events.end++;
  if (!tl_model_is_loaded (model))
    range.end = MIN (range.end, events.end);
  tl_sql_session_init (&self->session, model, range, cancellable);
  self->focus = tl_range_intersect (range, events);
  self->columns = g_array_new (FALSE, FALSE, sizeof (TlColumn));
  g_array_set_clear_func (self->columns, clear_column);
  self->mistake = NO_PLACE;
  return self;
}

void
tl_sql_statement_free (TlSqlStatement *self)
{
  sqlite3_finalize (self->compiled);
  sqlite3_close (self->connection);
  tl_sql_session_clear (&self->session);
  g_clear_pointer (&self->tables, g_ptr_array_unref);
  g_array_unref (self->columns);
  g_free (self->text);
  g_free (self);
}

void
tl_sql_statement_set_focus (TlSqlStatement *self, TlRange focus)
{
  self->focus = focus;
}

/* Mistakes */

static gboolean
reject (TlSqlStatement *self, TlSqlSpan span, const char *message, GError **error)
{
  self->mistake = span;
  return tl_fail (error, TL_ERROR_USAGE, "%s", message);
}

static gboolean
reject_as_writing (TlSqlStatement *self, GError **error)
{
  return reject (self, tl_sql_find_token (self->text, 0),
                 _ ("A query can only read the trace, with SELECT"), error);
}

/* For a message that SQLite gives no position, such as "no such table: x" or "median needs…". */
static TlSqlSpan
find_named_word (const char *text, const char *message)
{
  const char *colon = strstr (message, ": ");
  g_autofree char *first = g_strndup (message, strcspn (message, " :"));
  TlSqlSpan word = tl_sql_find_word (text, colon ? colon + 2 : "");

  if (word.length == 0)
    word = tl_sql_find_word (text, first);
  return word.length > 0 ? word : NO_PLACE;
}

static TlSqlSpan
locate_mistake (TlSqlStatement *self, const char *message)
{
  int offset = sqlite3_error_offset (self->connection);
  gsize end = strlen (self->text);

  if (offset >= 0 && (gsize) offset < end)
    return tl_sql_find_token (self->text, offset);
  if (!g_str_equal (message, "incomplete input"))
    return find_named_word (self->text, message);

  while (end > 0 && g_ascii_isspace (self->text[end - 1]))
    end--;
  return (TlSqlSpan){ end, 0 };
}

static const char *
find_advice (TlSqlStatement *self, const char *message, TlSqlSpan span)
{
  if (span.length > 0 && span.start > 0 && self->text[span.start] == ':' &&
      g_ascii_isalnum (self->text[span.start - 1]))
    return _ ("A name with a colon needs double quotes, as in \"app:request_begin\"");
  if (self->lacks_table)
    return _ ("The trace has no event of that name");
  if (g_str_has_prefix (message, "no such column") && span.length > 0 &&
      self->text[span.start] == '"')
    return _ ("A string needs single quotes");
  return NULL;
}

/* Turns the failure of a call to SQLite into an error. Returns: FALSE. */
static gboolean
explain_failure (TlSqlStatement *self, int status, GError **error)
{
  GError *of_table = g_steal_pointer (&self->session.error);
  const char *message = sqlite3_errmsg (self->connection);

  if (of_table != NULL)
    {
      self->mistake = find_named_word (self->text, of_table->message);
      g_propagate_error (error, of_table);
      return FALSE;
    }
  if (g_cancellable_set_error_if_cancelled (self->session.cancellable, error))
    return FALSE;
  if (status == SQLITE_NOMEM)
    return tl_sql_fail_for_memory (error);
  if (status == SQLITE_AUTH || g_str_has_suffix (message, "may not be modified"))
    return reject_as_writing (self, error);

  self->lacks_table = g_str_has_prefix (message, "no such table");

  TlSqlSpan span = locate_mistake (self, message);
  g_autofree char *advised = g_strjoin (". ", message, find_advice (self, message, span), NULL);

  return reject (self, span, advised, error);
}

gboolean
tl_sql_statement_get_mistake (TlSqlStatement *self, TlSqlSpan *span)
{
  *span = self->mistake;
  return span->start != NO_PLACE.start;
}

gboolean
tl_sql_statement_lacks_table (TlSqlStatement *self)
{
  return self->lacks_table;
}

/* The result's columns */

static TlColumnType
guess_meaning (const char *name)
{
  if (g_regex_match_simple ("(^|_)(time|start|begin|end|birth|death|at)_ns$", name, 0, 0))
    return TL_COLUMN_TIME;
  if (g_regex_match_simple ("^\\w+_ns$", name, 0, 0))
    return TL_COLUMN_DURATION;
  if (g_str_equal (name, "thread"))
    return TL_COLUMN_THREAD;
  return g_str_equal (name, "cpu") ? TL_COLUMN_CPU : TL_COLUMN_INTEGER;
}

static TlColumnType
find_meaning (TlSqlStatement *self, int index)
{
  const char *table_name = sqlite3_column_table_name (self->compiled, index);

  for (guint i = 0; table_name != NULL && i < self->tables->len; i++)
    {
      const TlSqlTable *table = self->tables->pdata[i];
      guint column =
          g_str_equal (table->name, table_name)
              ? tl_sql_table_find_column (table, sqlite3_column_origin_name (self->compiled, index))
              : TL_SQL_NO_COLUMN;

      if (column != TL_SQL_NO_COLUMN)
        return tl_sql_table_get_column (table, column)->meaning;
    }
  return guess_meaning (sqlite3_column_name (self->compiled, index));
}

static void
list_columns (TlSqlStatement *self)
{
  g_autoptr (GHashTable) names = tl_sql_names_new ();

  for (int i = 0; i < sqlite3_column_count (self->compiled); i++)
    {
      char *name = tl_sql_claim_name (names, sqlite3_column_name (self->compiled, i), "");

      g_array_append_vals (self->columns, &(TlColumn){ name, name, find_meaning (self, i) }, 1);
    }
}

/* Preparing */

static gboolean
compile (TlSqlStatement *self, const char *text, GError **error)
{
  const char *rest;

  sqlite3_finalize (g_steal_pointer (&self->compiled));
  self->session.n_event_references = self->session.n_duration_references = 0;

  int status = sqlite3_prepare_v2 (self->connection, text, -1, &self->compiled, &rest);

  if (status != SQLITE_OK)
    return explain_failure (self, status, error);
  if (self->compiled == NULL)
    return reject (self, NO_PLACE, _ ("The query is empty"), error);
  if (!sqlite3_stmt_readonly (self->compiled) || sqlite3_column_count (self->compiled) == 0)
    return reject_as_writing (self, error);

  TlSqlSpan extra = tl_sql_find_token (text, rest - text);

  while (text[extra.start] == ';')
    extra = tl_sql_find_token (text, extra.start + 1);
  return extra.length == 0 ||
         reject (self, extra, _ ("A query is one statement. WITH can name its parts"), error);
}

static gboolean
bind_parameters (TlSqlStatement *self, GError **error)
{
  for (int i = 1; i <= sqlite3_bind_parameter_count (self->compiled); i++)
    {
      const char *name = sqlite3_bind_parameter_name (self->compiled, i);
      gboolean is_begin = g_strcmp0 (name, ":begin") == 0;

      if (!is_begin && g_strcmp0 (name, ":end") != 0)
        return reject (self, tl_sql_find_word (self->text, name ? name : "?"),
                       _ ("The only parameters are :begin and :end"), error);
      sqlite3_bind_int64 (self->compiled, i, is_begin ? self->focus.begin : self->focus.end);
    }
  return TRUE;
}

/* Keeps @faster only if it has as many references to `events` as @text, which is compiled. Then
 * each `fields` that it replaced was that table's, and not one of a subquery. */
static gboolean
compile_faster (TlSqlStatement *self, const char *text, const char *faster, GError **error)
{
  guint n_references = self->session.n_event_references;

  if (compile (self, faster, NULL) && self->session.n_event_references == n_references)
    return TRUE;
  return compile (self, text, error);
}

/* Compiles the statement again with what @imply finds in it. With @checks_table, a condition is
 * kept only if the duration that it reads is a table's, and not that of a subquery. */
static gboolean
compile_implied (TlSqlStatement *self, GArray *(*imply) (const char *text), gboolean checks_table,
                 GError **error)
{
  g_autoptr (GString) text = g_string_new (sqlite3_sql (self->compiled));
  g_autoptr (GArray) conditions = imply (text->str);
  guint n_references = self->session.n_duration_references;

  for (guint i = 0; i < MIN (conditions->len, MAX_IMPLIED_CONDITIONS); i++)
    {
      const TlSqlImplied *each = &g_array_index (conditions, TlSqlImplied, i);

      g_string_insert (text, (gssize) each->offset, each->text);
      if (compile (self, text->str, NULL) &&
          (!checks_table || self->session.n_duration_references > n_references))
        n_references = self->session.n_duration_references;
      else
        g_string_erase (text, (gssize) each->offset, (gssize) strlen (each->text));
    }
  return conditions->len == 0 || compile (self, text->str, error);
}

gboolean
tl_sql_statement_prepare (TlSqlStatement *self, const char *text, GError **error)
{
  g_return_val_if_fail (self->text == NULL, FALSE);

  self->tables = tl_sql_list_tables_for (self->session.scope.model, text);

  g_autofree char *quoted = tl_sql_quote_huge_numbers (text);
  const char *exact = quoted ? quoted : text;
  g_autofree char *faster =
      tl_sql_name_fields (exact, self->tables->pdata[0], self->session.scope.model);

  self->text = g_strdup (text);
  if (tl_sql_find_word (text, "signed").length == 0)
    self->signed_operation = tl_sql_find_signed_operation (text);
  self->connection = tl_sql_connect (&self->session, self->tables, error);

  /* The text as it was typed gives the places of mistakes, and the names of columns. */
  if (self->connection == NULL || !compile (self, text, error))
    return FALSE;
  list_columns (self);
  return (quoted == NULL || compile (self, quoted, error)) &&
         (faster == NULL || compile_faster (self, exact, faster, error)) &&
         compile_implied (self, tl_sql_imply_overlaps, FALSE, error) &&
         compile_implied (self, tl_sql_imply_ends, TRUE, error) && bind_parameters (self, error);
}

/* Rows */

gboolean
tl_sql_statement_next (TlSqlStatement *self, GError **error)
{
  int status = sqlite3_step (self->compiled);

  if (status != SQLITE_ROW && status != SQLITE_DONE)
    return explain_failure (self, status, error);
  if (self->signed_operation.length > 0 && g_atomic_int_get (&self->session.scope.has_huge_values))
    return reject (
        self, self->signed_operation,
        _ ("The query reads values of 2^63 or more, for which this operation needs signed(), as in "
           "signed(address) & 0xfff"),
        error);
  return status == SQLITE_ROW;
}

GArray *
tl_sql_statement_get_columns (TlSqlStatement *self)
{
  return self->columns;
}

TlSqlValue
tl_sql_statement_get_cell (TlSqlStatement *self, guint column)
{
  int index = (int) column, type = sqlite3_column_type (self->compiled, index);

  if (type == SQLITE_NULL)
    return TL_SQL_UNKNOWN;
  if (type == SQLITE_INTEGER)
    return tl_sql_integer (sqlite3_column_int64 (self->compiled, index));
  if (type == SQLITE_FLOAT)
    return tl_sql_real (sqlite3_column_double (self->compiled, index));

  const char *text = (const char *) sqlite3_column_text (self->compiled, index);
  TlSqlValue value = tl_sql_text (text ? text : "", sqlite3_column_bytes (self->compiled, index));

  return tl_column_type_is_text (g_array_index (self->columns, TlColumn, column).type)
             ? value
             : tl_sql_value_parse_huge (value);
}

GStrv
tl_sql_statement_dup_warnings (TlSqlStatement *self)
{
  TlSqlScope *scope = &self->session.scope;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&scope->mutex);
  GStrv warnings = g_new0 (char *, scope->warnings->len + 1);

  for (guint i = 0; i < scope->warnings->len; i++)
    warnings[i] = g_strdup (scope->warnings->pdata[i]);
  return warnings;
}
