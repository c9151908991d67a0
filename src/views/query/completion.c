#include "views/query/completion.h"

#include "state/sql/schema.h"
#include "state/sql/text.h"

#include <glib/gi18n.h>

#define MIN_TYPED_LENGTH 2
#define MAX_PROPOSALS 200

struct _TlSqlCompletion
{
  GObject parent_instance;
  GPtrArray *tables; /* Nullable. */
};

static void implement_provider (GtkSourceCompletionProviderIface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (TlSqlCompletion, tl_sql_completion, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (GTK_SOURCE_TYPE_COMPLETION_PROVIDER,
                                                      implement_provider))

static const char *const words[] = {
  "SELECT", "FROM",      "WHERE",   "GROUP BY", "ORDER BY", "HAVING",       "LIMIT",  "JOIN",
  "LEFT",   "USING",     "WITH",    "DISTINCT", "BETWEEN",  "MATERIALIZED", "DESC",   "LIKE",
  "NULL",   "PARTITION", "OVER",    "UNION",    "count",    "sum",          "avg",    "min",
  "max",    "median",    "overlap", "signed",   "format",   "percentile",   ":begin", ":end",
  "AS",     "ON",        "IN",      "IS",       "OR",       "AND",          "NOT",    "BY",
};

static gboolean
is_outside_name (gunichar c, gpointer data)
{
  return !g_unichar_isalnum (c) && c != '_' && c != ':';
}

/* The start of the name that ends at the cursor, with its opening quote. */
static gboolean
get_start_iter (GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context,
                GtkSourceCompletionProposal *proposal, GtkTextIter *start)
{
  if (!gtk_source_completion_context_get_iter (context, start))
    return FALSE;

  if (gtk_text_iter_backward_find_char (start, is_outside_name, NULL, NULL) &&
      gtk_text_iter_get_char (start) != '"')
    gtk_text_iter_forward_char (start);
  return TRUE;
}

typedef struct
{
  const char *typed; /* Without a quote. */
  GHashTable *seen;
  GList *items;
  gboolean is_whole; /* What is typed is one of them. */
} Proposals;

static void
propose (Proposals *self, const char *name, gboolean is_identifier, const char *doc)
{
  if (g_ascii_strncasecmp (name, self->typed, strlen (self->typed)) != 0 ||
      g_hash_table_size (self->seen) == MAX_PROPOSALS ||
      !g_hash_table_add (self->seen, (char *) name))
    return;

  g_autofree char *text = is_identifier ? tl_sql_quote_name (name) : g_strdup (name);

  self->is_whole |= g_ascii_strcasecmp (text, self->typed) == 0;
  self->items =
      g_list_prepend (self->items, g_object_new (GTK_SOURCE_TYPE_COMPLETION_ITEM, "label", text,
                                                 "text", text, "info", doc ? _ (doc) : NULL, NULL));
}

static void
propose_names (Proposals *self, GPtrArray *tables, const char *text)
{
  for (guint i = 0; i < tables->len; i++)
    {
      const TlSqlTable *table = tables->pdata[i];
      gboolean is_named = tl_sql_find_word (text, table->name).length > 0;

      for (guint j = 0; is_named && j < table->columns->len; j++)
        propose (self, tl_sql_table_get_column (table, j)->name, TRUE,
                 tl_sql_table_get_column (table, j)->doc);
    }

  for (guint i = 0; i < tables->len; i++)
    if (tl_sql_table_is_listed (tables->pdata[i]))
      propose (self, ((TlSqlTable *) tables->pdata[i])->name, TRUE, NULL);
}

/* Whether the text before the cursor ends in a string or in a comment, which is no token. */
static gboolean
is_in_prose (const char *before, const char *typed)
{
  TlSqlSpan last = { 0 };

  for (TlSqlSpan token = tl_sql_find_token (before, 0); token.length > 0;
       token = tl_sql_find_next_token (before, token))
    last = token;
  return *typed != '\0' && (before[last.start] == '\'' || before[last.start + last.length] != '\0');
}

static void
populate (GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context)
{
  TlSqlCompletion *self = TL_SQL_COMPLETION (provider);
  GtkTextIter first, start, cursor, last;

  if (self->tables == NULL || !get_start_iter (provider, context, NULL, &start))
    {
      gtk_source_completion_context_add_proposals (context, provider, NULL, TRUE);
      return;
    }

  gtk_source_completion_context_get_iter (context, &cursor);
  gtk_text_buffer_get_bounds (gtk_text_iter_get_buffer (&cursor), &first, &last);

  g_autofree char *text = gtk_text_iter_get_text (&first, &last);
  g_autofree char *before = gtk_text_iter_get_text (&first, &cursor);
  g_autofree char *typed = gtk_text_iter_get_text (&start, &cursor);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  Proposals found = { typed + (*typed == '"'), seen };
  gboolean is_asked_for = gtk_source_completion_context_get_activation (context) ==
                          GTK_SOURCE_COMPLETION_ACTIVATION_USER_REQUESTED;

  if ((is_asked_for || strlen (typed) >= MIN_TYPED_LENGTH) && !is_in_prose (before, typed))
    {
      for (guint i = 0; i < G_N_ELEMENTS (words); i++)
        propose (&found, words[i], FALSE, NULL);
      propose_names (&found, self->tables, text);
    }

  /* After a whole word, Enter must begin a new line rather than accept a longer one. */
  found.items = g_list_reverse (found.items);
  gtk_source_completion_context_add_proposals (
      context, provider, found.is_whole && !is_asked_for ? NULL : found.items, TRUE);
  g_list_free_full (found.items, g_object_unref);
}

static void
implement_provider (GtkSourceCompletionProviderIface *iface)
{
  iface->populate = populate;
  iface->get_start_iter = get_start_iter;
}

void
tl_sql_completion_set_tables (TlSqlCompletion *self, GPtrArray *tables)
{
  g_clear_pointer (&self->tables, g_ptr_array_unref);
  self->tables = g_ptr_array_ref (tables);
}

static void
tl_sql_completion_finalize (GObject *object)
{
  g_clear_pointer (&TL_SQL_COMPLETION (object)->tables, g_ptr_array_unref);
  G_OBJECT_CLASS (tl_sql_completion_parent_class)->finalize (object);
}

static void
tl_sql_completion_class_init (TlSqlCompletionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_sql_completion_finalize;
}

static void
tl_sql_completion_init (TlSqlCompletion *self)
{
}
