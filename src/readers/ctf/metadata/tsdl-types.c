/* TSDL's named types, structures, variants and declarators. */
#include "readers/ctf/metadata/limits.h"
#include "readers/ctf/metadata/tsdl-parser.h"

/* What a failed parse gives. */
static const TlCtfType no_type = { .kind = TL_CTF_STRUCT, .alignment = 1 };

const TlCtfType *
tl_tsdl_add_type (TlTsdlParser *self, const TlCtfType *type)
{
  g_autoptr (GError) error = NULL;
  const TlCtfType *added = tl_ctf_metadata_add_type (self->metadata, type, &error);

  if (added != NULL)
    return added;

  tl_lexer_fail (&self->lexer, error->code, "%s", error->message);
  return &no_type;
}

static gboolean
check_nesting (TlTsdlParser *self, guint depth)
{
  if (depth > TL_CTF_MAX_NESTING)
    tl_lexer_fail (&self->lexer, TL_ERROR_LIMIT, "types nest deeper than the limit of %d",
                   TL_CTF_MAX_NESTING);

  return self->lexer.error == NULL;
}

void
tl_tsdl_open_block (TlTsdlParser *self)
{
  check_nesting (self, self->scopes->len - 1);
  tl_lexer_expect (&self->lexer, '{');
  g_ptr_array_add (self->scopes, NULL);
}

void
tl_tsdl_close_block (TlTsdlParser *self)
{
  g_ptr_array_set_size (self->scopes, self->scopes->len - 1);
}

static void
define (TlTsdlParser *self, const char *name, const TlCtfType *type)
{
  gpointer *scope = &g_ptr_array_index (self->scopes, self->scopes->len - 1);

  if (*scope == NULL)
    *scope = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_hash_table_insert (*scope, g_strdup (name), (gpointer) type);
}

static const TlCtfType *
look_up (TlTsdlParser *self, const char *name)
{
  for (guint i = self->scopes->len; i-- > 0;)
    {
      GHashTable *scope = g_ptr_array_index (self->scopes, i);
      const TlCtfType *type = scope != NULL ? g_hash_table_lookup (scope, name) : NULL;

      if (type != NULL)
        return type;
    }
  tl_lexer_fail (&self->lexer, TL_ERROR_DAMAGED, "the type \"%.60s\" is not declared", name);
  return &no_type;
}

/* Parses a name such as "unsigned long *" into the scratch string. With @declarator, its last word
 * is not part of it, but the name of what is declared. */
static const char *
parse_type_name (TlTsdlParser *self, TlToken *declarator)
{
  TlLexer *lexer = &self->lexer;
  GString *name = g_string_truncate (self->scratch, 0);
  TlToken word = tl_lexer_expect (lexer, TL_TOKEN_WORD);

  for (gboolean more = TRUE; more; word = more ? tl_lexer_take (lexer) : word)
    {
      more = lexer->token.kind == TL_TOKEN_WORD || lexer->token.kind == '*';
      if (!more && declarator != NULL && name->len > 0)
        *declarator = word;
      else if (!tl_token_is (&word, "const"))
        tl_token_append_text (&word, name->len > 0 ? g_string_append_c (name, ' ') : name);
    }
  return name->str;
}

/* Returns: (nullable): the name after @keyword, in the form under which it is defined. */
static char *
parse_tag_name (TlTsdlParser *self, const char *keyword)
{
  if (self->lexer.token.kind != TL_TOKEN_WORD)
    return NULL;

  TlToken name = tl_lexer_take (&self->lexer);

  return g_strdup_printf ("%s %.*s", keyword, (int) name.length, name.text);
}

static void
parse_length (TlTsdlParser *self, TlCtfType *type)
{
  TlTsdlValue value = tl_tsdl_parse_value (self);

  if (value.token.kind != TL_TOKEN_WORD)
    {
      type->length = tl_tsdl_get_unsigned (self, &value, TL_CTF_MAX_ELEMENTS);
      return;
    }

  const TlCtfLocation *location = tl_tsdl_get_location (self, &value.token);
  gboolean is_in_env =
      !location->is_absolute && location->path_length == 2 && g_str_equal (*location->path, "env");
  const char *constant =
      is_in_env ? tl_ctf_metadata_get_env (self->metadata, location->path[1]) : NULL;

  if (constant == NULL ||
      !g_ascii_string_to_unsigned (constant, 10, 0, TL_CTF_MAX_ELEMENTS, &type->length, NULL))
    type->location = location;
}

/* Parses any "[LENGTH]" after a name. The first is the outermost. */
static const TlCtfType *
parse_dimensions (TlTsdlParser *self, const TlCtfType *base, guint depth)
{
  if (!tl_lexer_accept (&self->lexer, '[') || !check_nesting (self, depth))
    return base;

  TlCtfType type = { .kind = TL_CTF_ARRAY, .alignment = 1 };

  parse_length (self, &type);
  tl_lexer_expect (&self->lexer, ']');

  TlCtfMember element = { .type = parse_dimensions (self, base, depth + 1) };

  if (element.type->is_character && element.type->size == 8 && element.type->alignment == 8)
    {
      type.kind = TL_CTF_TEXT;
      type.size = type.alignment = 8;
    }
  else
    {
      type.members = tl_ctf_metadata_copy (self->metadata, &element, sizeof element);
      type.n_members = 1;
    }
  return tl_tsdl_add_type (self, &type);
}

/* Parses any ": SIZE" after a name. */
static const TlCtfType *
parse_bit_field (TlTsdlParser *self, const TlCtfType *base)
{
  if (base->kind != TL_CTF_INTEGER || !tl_lexer_accept (&self->lexer, ':'))
    return base;

  TlTsdlValue size = tl_tsdl_parse_value (self);
  TlCtfType type = *base;

  type.size = tl_tsdl_get_unsigned (self, &size, 64);
  type.alignment = 1;
  if (type.size == 0)
    tl_lexer_fail (&self->lexer, TL_ERROR_UNSUPPORTED, "a bit field has no bits");
  return tl_tsdl_add_type (self, &type);
}

static const TlCtfType *parse_specifier (TlTsdlParser *self, TlToken *declarator);

/* Parses "TYPE a, b[2];", which declares members, or types after "typedef". */
static void
parse_declaration (TlTsdlParser *self, gboolean is_typedef)
{
  TlLexer *lexer = &self->lexer;
  TlToken name = { 0 };
  const TlCtfType *base = parse_specifier (self, &name);

  if (name.text == NULL && tl_lexer_accept (lexer, ';'))
    return;

  do
    {
      if (name.text == NULL)
        name = tl_lexer_expect (lexer, TL_TOKEN_WORD);

      TlCtfMember member = { tl_tsdl_get_text (self, &name) };

      member.type = parse_bit_field (self, parse_dimensions (self, base, 0));
      if (is_typedef)
        define (self, member.name, member.type);
      else
        g_array_append_val (self->members, member);
      name.text = NULL;
    }
  while (tl_lexer_accept (lexer, ','));
  tl_lexer_expect (lexer, ';');
}

gboolean
tl_tsdl_accept_alias (TlTsdlParser *self)
{
  if (tl_lexer_accept_word (&self->lexer, "typedef"))
    {
      parse_declaration (self, TRUE);
      return TRUE;
    }
  if (!tl_lexer_accept_word (&self->lexer, "typealias"))
    return FALSE;

  const TlCtfType *type = parse_dimensions (self, tl_tsdl_parse_type (self), 0);

  tl_lexer_expect (&self->lexer, TL_TOKEN_DEFINE);
  define (self, parse_type_name (self, NULL), type);
  tl_lexer_expect (&self->lexer, ';');
  return TRUE;
}

static void
parse_members (TlTsdlParser *self, TlCtfType *type)
{
  guint first = self->members->len;

  tl_tsdl_open_block (self);
  while (tl_lexer_block_continues (&self->lexer))
    if (!tl_tsdl_accept_alias (self))
      parse_declaration (self, FALSE);
  tl_tsdl_close_block (self);

  type->n_members = self->members->len - first;
  if (type->n_members > 0)
    type->members =
        tl_ctf_metadata_copy (self->metadata, &g_array_index (self->members, TlCtfMember, first),
                              type->n_members * sizeof (TlCtfMember));
  g_array_set_size (self->members, first);
}

static const TlCtfType *
define_if_named (TlTsdlParser *self, const char *name, const TlCtfType *type)
{
  if (name != NULL)
    define (self, name, type);

  return type;
}

/* Parses the members of the structure or variant @name, or fills @type from an earlier definition
 * if none follow. Returns: (nullable): the name to define. */
static const char *
parse_body (TlTsdlParser *self, const char *name, TlCtfType *type)
{
  if (name == NULL || self->lexer.token.kind == '{')
    {
      parse_members (self, type);
      return name;
    }

  /* A typealias can give any type a name such as "struct x". */
  const TlCtfType *known = look_up (self, name);

  if (known->kind != type->kind)
    tl_lexer_fail (&self->lexer, TL_ERROR_DAMAGED, "\"%.60s\" is another kind of type", name);
  *type = *known;
  return NULL;
}

static const TlCtfType *
parse_struct (TlTsdlParser *self)
{
  g_autofree char *name = parse_tag_name (self, "struct");
  TlCtfType type = { .kind = TL_CTF_STRUCT, .alignment = 1 };
  const char *defined = parse_body (self, name, &type);

  if (tl_lexer_accept_word (&self->lexer, "align"))
    {
      tl_lexer_expect (&self->lexer, '(');

      TlTsdlValue alignment = tl_tsdl_parse_value (self);

      type.alignment = tl_tsdl_get_unsigned (self, &alignment, TL_CTF_MAX_ALIGNMENT);
      tl_lexer_expect (&self->lexer, ')');
    }
  return define_if_named (self, defined, tl_tsdl_add_type (self, &type));
}

static const TlCtfType *
parse_variant (TlTsdlParser *self)
{
  g_autofree char *name = parse_tag_name (self, "variant");
  TlCtfType type = { .kind = TL_CTF_VARIANT, .alignment = 1 };
  const TlCtfLocation *tag = NULL;

  if (tl_lexer_accept (&self->lexer, '<'))
    {
      TlToken path = tl_tsdl_parse_path (self);

      tag = tl_tsdl_get_location (self, &path);
      tl_lexer_expect (&self->lexer, '>');
    }

  const char *defined = parse_body (self, name, &type);

  if (tag != NULL)
    type.location = tag;
  return define_if_named (self, defined, tl_tsdl_add_type (self, &type));
}

static const TlCtfType *
parse_enum (TlTsdlParser *self)
{
  g_autofree char *name = parse_tag_name (self, "enum");
  const TlCtfType *integer;

  if (!tl_lexer_accept (&self->lexer, ':'))
    {
      if (name != NULL && self->lexer.token.kind != '{')
        return look_up (self, name);
      integer = look_up (self, "int");
    }
  else if (tl_lexer_accept_word (&self->lexer, "integer"))
    integer = tl_tsdl_parse_integer (self);
  else
    integer = look_up (self, parse_type_name (self, NULL));

  return define_if_named (self, name, tl_tsdl_parse_enumerators (self, integer));
}

/* Sets @declarator if it had to read that far to see where the type ends. */
static const TlCtfType *
parse_specifier (TlTsdlParser *self, TlToken *declarator)
{
  TlLexer *lexer = &self->lexer;

  tl_lexer_accept_word (lexer, "const");
  if (tl_lexer_accept_word (lexer, "integer"))
    return tl_tsdl_parse_integer (self);
  if (tl_lexer_accept_word (lexer, "struct"))
    return parse_struct (self);
  if (tl_lexer_accept_word (lexer, "string"))
    return tl_tsdl_parse_string (self);
  if (tl_lexer_accept_word (lexer, "enum"))
    return parse_enum (self);
  if (tl_lexer_accept_word (lexer, "variant"))
    return parse_variant (self);
  if (tl_lexer_accept_word (lexer, "floating_point"))
    return tl_tsdl_parse_float (self);

  return look_up (self, parse_type_name (self, declarator));
}

const TlCtfType *
tl_tsdl_parse_type (TlTsdlParser *self)
{
  return parse_specifier (self, NULL);
}
