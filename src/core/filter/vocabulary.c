#include "core/filter/vocabulary-private.h"

#include "core/filter/lexer.h"
#include "core/text/text.h"

TlVocabulary *
tl_vocabulary_new (void)
{
  TlVocabulary *self = g_new (TlVocabulary, 1);

  for (guint i = 0; i < TL_FILTER_N_VARIABLES; i++)
    self->values[i] = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->classes = g_ptr_array_new ();
  self->events = TL_RANGE_ALL;
  return self;
}

void
tl_vocabulary_free (TlVocabulary *self)
{
  for (guint i = 0; i < TL_FILTER_N_VARIABLES; i++)
    g_hash_table_unref (self->values[i]);
  g_ptr_array_unref (self->classes);
  g_free (self);
}

void
tl_vocabulary_add_value (TlVocabulary *self, TlFilterVariable variable, const char *value)
{
  if (value && *value)
    g_hash_table_add (self->values[variable], g_strdup (value));
}

void
tl_vocabulary_set_range (TlVocabulary *self, TlRange events)
{
  self->events = events;
}

static TlFilterVariable
family_of (const TlField *field)
{
  return field->scope == TL_SCOPE_PAYLOAD ? TL_FILTER_FIELDS : TL_FILTER_CONTEXT;
}

void
tl_vocabulary_add_class (TlVocabulary *self, const TlEventClass *klass)
{
  g_ptr_array_add (self->classes, (gpointer) klass);
  tl_vocabulary_add_value (self, TL_FILTER_NAME, klass->name);
  for (guint i = 0; i < klass->fields->len; i++)
    {
      const TlField *field = tl_event_class_get_field (klass, i);

      tl_vocabulary_add_value (self, family_of (field), field->name);
    }
}

/* Completion */

typedef struct
{
  char *typed;        /* In lower case. */
  GPtrArray *leading; /* The offers that begin with it... */
  GPtrArray *holding; /* ...and those that hold it further on. */
} Offers;

/* What comes before the cursor. */
typedef struct
{
  TlFilterToken current; /* The word or string that it is in; else an empty word. */
  TlFilterToken previous;
  gboolean is_value; /* It follows @variable and a relation. */
  TlFilterVariable variable;
  char *event_name; /* Nullable: from the latest `name == X`. */
} Place;

static void
offer (Offers *offers, const char *prefix, const char *name, gboolean is_quoted)
{
  g_autofree char *whole = g_strconcat (prefix, name, NULL);
  g_autofree char *lower = g_ascii_strdown (whole, -1);
  const char *found = strstr (lower, offers->typed);

  if (found == NULL)
    return;

  GString *text = g_string_new (NULL);

  (is_quoted ? tl_text_append_quoted : tl_text_append_printable) (text, whole, -1);
  g_ptr_array_add (found == lower ? offers->leading : offers->holding, g_string_free (text, FALSE));
}

static void
offer_set (Offers *offers, const char *prefix, GHashTable *set, gboolean is_quoted)
{
  GHashTableIter iter;
  gpointer name;

  g_hash_table_iter_init (&iter, set);
  while (g_hash_table_iter_next (&iter, &name, NULL))
    offer (offers, prefix, name, is_quoted);
}

static void
offer_fields (TlVocabulary *self, Offers *offers, const char *event_name)
{
  gboolean is_known =
      event_name && g_hash_table_contains (self->values[TL_FILTER_NAME], event_name);

  for (guint i = 0; i < self->classes->len; i++)
    {
      const TlEventClass *klass = g_ptr_array_index (self->classes, i);

      if (is_known && !g_str_equal (klass->name, event_name))
        continue;

      for (guint j = 0; j < klass->fields->len; j++)
        {
          const TlField *field = tl_event_class_get_field (klass, j);

          offer (offers, tl_filter_variable_get_name (family_of (field)), field->name, FALSE);
        }
    }
}

static void
offer_names (TlVocabulary *self, Offers *offers, const Place *place)
{
  if (!strchr (offers->typed, '.'))
    for (TlFilterVariable variable = 0; variable < TL_FILTER_N_VARIABLES; variable++)
      offer (offers, "", tl_filter_variable_get_name (variable), FALSE);

  if (*offers->typed)
    {
      offer_set (offers, "", self->values[TL_FILTER_NAME], FALSE);
      offer_fields (self, offers, place->event_name);
    }
}

static gboolean
is_completable (TlFilterToken token)
{
  return token.kind == TL_TOKEN_WORD || token.kind == TL_TOKEN_STRING ||
         token.kind == TL_TOKEN_OPEN_STRING;
}

static void
pass_token (Place *place, const char *text, TlFilterToken token)
{
  g_autoptr (GString) content = tl_token_get_content (text, token);
  g_autoptr (GString) previous = tl_token_get_content (text, place->previous);

  if (place->is_value && place->variable == TL_FILTER_NAME &&
      place->previous.relation == TL_RELATION_EQUAL)
    {
      g_free (place->event_name);
      place->event_name = g_strdup (content->str);
    }
  if (token.kind == TL_TOKEN_OR || tl_token_is_word (text, token, "or"))
    g_clear_pointer (&place->event_name, g_free);

  place->is_value =
      token.kind == TL_TOKEN_RELATION && tl_filter_variable_find (previous->str, &place->variable);
  place->previous = token;
}

static Place
find_place (const char *text, guint cursor)
{
  Place place = { .current = { .kind = TL_TOKEN_WORD, .span = { cursor, 0 } } };

  for (TlFilterToken token = tl_token_read (text, 0);
       token.kind != TL_TOKEN_END && token.span.start < cursor;
       token = tl_token_read (text, tl_token_get_end (token)))
    if (is_completable (token) &&
        cursor + (token.kind == TL_TOKEN_STRING) <= tl_token_get_end (token))
      place.current = token;
    else
      pass_token (&place, text, token);
  return place;
}

static int
compare_strings (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static void
add_distinct (GStrvBuilder *builder, GPtrArray *strings)
{
  g_ptr_array_sort (strings, compare_strings);
  for (guint i = 0; i < strings->len; i++)
    if (i == 0 || !g_str_equal (strings->pdata[i], strings->pdata[i - 1]))
      g_strv_builder_add (builder, strings->pdata[i]);
}

GStrv
tl_vocabulary_complete (TlVocabulary *self, const char *text, guint cursor, TlFilterSpan *replaced)
{
  Place place = find_place (text, cursor);
  g_autoptr (GString) typed = g_string_ascii_down (tl_token_get_content (text, place.current));
  g_autoptr (GPtrArray) leading = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) holding = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  Offers offers = { typed->str, leading, holding };
  TlTokenKind previous = place.previous.kind;
  gboolean starts_condition = previous == TL_TOKEN_END || previous == TL_TOKEN_AND ||
                              previous == TL_TOKEN_OR || previous == TL_TOKEN_NOT ||
                              previous == TL_TOKEN_OPEN ||
                              tl_token_is_word (text, place.previous, "and") ||
                              tl_token_is_word (text, place.previous, "or") ||
                              tl_token_is_word (text, place.previous, "not");

  if (place.is_value && !tl_filter_variable_is_field (place.variable))
    offer_set (&offers, "", self->values[place.variable], TRUE);
  else if (starts_condition && place.current.kind == TL_TOKEN_WORD)
    offer_names (self, &offers, &place);

  add_distinct (builder, leading);
  add_distinct (builder, holding);
  g_free (place.event_name);
  *replaced = place.current.span;
  return g_strv_builder_end (builder);
}
