#include "views/flame-graph/search.h"

#include "core/text/text.h"

typedef struct
{
  TlGraph *graph;
  GHashTable *verdicts; /* Whether each name matches. Names are interned. */
} Search;

static void
free_search (gpointer data)
{
  Search *self = data;

  tl_graph_unref (self->graph);
  g_hash_table_unref (self->verdicts);
  g_free (self);
}

static GRegex *
compile (const char *text)
{
  g_autofree char *literal = g_regex_escape_string (text, -1);
  GRegex *regex = g_regex_new (text, G_REGEX_CASELESS, 0, NULL);

  return regex ? regex : g_regex_new (literal, G_REGEX_CASELESS, 0, NULL);
}

static GHashTable *
judge_names (TlCallTree *tree, const char *text)
{
  g_autoptr (GRegex) regex = compile (text);
  GHashTable *verdicts = g_hash_table_new (NULL, NULL);

  for (TlCallNodeId id = 1; regex != NULL && id < tree->nodes->len; id++)
    {
      const TlCallNode *node = tl_call_tree_get_node (tree, id);

      if (node->depth < 0 || g_hash_table_contains (verdicts, node->name))
        continue;

      g_autofree char *printable = tl_text_to_printable (node->name, -1);
      gboolean matches = strcasestr (printable, text) || g_regex_match (regex, printable, 0, NULL);

      g_hash_table_insert (verdicts, (gpointer) node->name, GINT_TO_POINTER (matches));
    }
  return verdicts;
}

static gboolean
name_matches (const char *name, gpointer data)
{
  const Search *self = data;

  return g_hash_table_lookup (self->verdicts, name) != NULL;
}

static gboolean
applies (const TlRow *row, gpointer data)
{
  return row->style->pick_colour != NULL;
}

static gboolean
box_matches (const TlRow *row, const TlInterval *box, TlFilterInterval *subject, gpointer data)
{
  const Search *self = data;

  return box->payload.state != TL_FLAME_GAP &&
         name_matches (tl_call_tree_get_node (self->graph->tree, box->payload.detail)->name, data);
}

double
tl_graph_search (TlGraph *graph, const char *text, TlHighlight *highlight)
{
  static const TlMatcher matcher = { applies, box_matches, free_search };
  g_autoptr (TlFilter) everything = tl_filter_parse ("", TL_TIME_STYLE_RELATIVE, 0, NULL, NULL);
  Search *self = g_new (Search, 1);

  *self = (Search){ tl_graph_ref (graph), judge_names (graph->tree, text) };
  tl_highlight_set (highlight, everything, &matcher, self);
  return tl_flame_get_share (graph->flame, name_matches, self);
}
