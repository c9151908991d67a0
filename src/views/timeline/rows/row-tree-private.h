/* What the files that make up a TlRowTree share. */
#pragma once

#include "views/timeline/rows/row-tree.h"

/* The links are apart from the rows, so that a walk over 100,000 of them stays in the cache. */
typedef struct
{
  TlRowNode parent;
  TlRowNode first_child;
  TlRowNode next_sibling;
  TlRowNode shown_parent; /* The nearest ancestor that has a line. */
  int line;               /* Or TL_ROW_INDEX_NONE. */
  guint depth;
  guint16 flags; /* TlRowFlags */
  guint16 size;
  guint8 is_match : 1;        /* It or an ancestor matches the search. */
  guint8 has_match_below : 1; /* A descendant matches by itself. */
  guint8 is_covered : 1;      /* By a fold. */
} TlRowLinks;

typedef enum
{
  TL_FOLD_UNSET,
  TL_FOLD_OPEN,
  TL_FOLD_CLOSED,
} TlFold;

/* What the user has done to a row. */
typedef struct
{
  TlRowRef ref;
  TlFold fold;
  guint size;          /* 0 if unset. */
  guint rank;          /* From 1. Ranked rows come before their other siblings. */
  gboolean is_derived; /* From a choice that goes by name, which is what the notes keep. */
} TlRowChoice;

struct _TlRowTree
{
  GObject parent_instance;

  GArray *rows;    /* TlRow, by node. */
  GArray *links;   /* TlRowLinks, by node. */
  GArray *order;   /* TlRowNode: each before its children. */
  GArray *lines;   /* TlRowNode: what is shown beneath the pins. */
  GArray *offsets; /* guint: by line, the sum of the sizes before it; then the total. */
  GStringChunk *names;
  gboolean lacks_children;

  GArray *pinned;         /* TlRow */
  GArray *pinned_offsets; /* As @offsets. */
  GStringChunk *pinned_names;

  GHashTable *choices; /* Key → TlRowChoice */
  GPtrArray *named;    /* The TlRowChoices that go by name. */
  TlFold fold_of_all;

  GStrv needles;            /* NULL without a search. */
  GHashTable *search_folds; /* The keys of the rows above matches that the user has folded. */

  TlRowDressFunc dress;
  gpointer dress_data;
};

#define ROW(node) (&g_array_index (self->rows, TlRow, node))
#define LINKS(node) (&g_array_index (self->links, TlRowLinks, node))
#define ORDER(i) (g_array_index (self->order, TlRowNode, i))

/* Links the children in their order, and lays them out. */
void tl_row_tree_arrange (TlRowTree *self);
/* Finds the lines after a change of folds or sizes. */
void tl_row_tree_lay_out (TlRowTree *self);

void tl_row_tree_apply_search (TlRowTree *self);

void tl_row_choice_free (TlRowChoice *self);
/* Gives each choice that goes by name to the rows of that name. */
void tl_row_tree_place_named_choices (TlRowTree *self);

static inline const TlRowChoice *
tl_row_tree_get_choice (TlRowTree *self, guint64 key)
{
  return g_hash_table_size (self->choices) > 0 ? g_hash_table_lookup (self->choices, &key) : NULL;
}
