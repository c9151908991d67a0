#include "core/filter/syntax.h"

#include "core/text/text.h"

static const struct
{
  const char *name;
  gboolean is_number;
} variables[TL_FILTER_N_VARIABLES] = {
  [TL_FILTER_NAME] = { "name" },       [TL_FILTER_TIME] = { "time", TRUE },
  [TL_FILTER_CPU] = { "cpu", TRUE },   [TL_FILTER_TRACE] = { "trace" },
  [TL_FILTER_CHANNEL] = { "channel" }, [TL_FILTER_HOST] = { "host" },
  [TL_FILTER_TID] = { "tid", TRUE },   [TL_FILTER_PID] = { "pid", TRUE },
  [TL_FILTER_PPID] = { "ppid", TRUE }, [TL_FILTER_COMM] = { "comm" },
  [TL_FILTER_MODE] = { "mode" },       [TL_FILTER_SUBMODE] = { "submode" },
  [TL_FILTER_STATUS] = { "status" },   [TL_FILTER_DURATION] = { "duration", TRUE },
  [TL_FILTER_SPAN] = { "span" },       [TL_FILTER_SPAN_KEY] = { "span_key" },
  [TL_FILTER_FIELDS] = { "fields." },  [TL_FILTER_CONTEXT] = { "context." },
};

const char *
tl_filter_variable_get_name (TlFilterVariable variable)
{
  return variables[variable].name;
}

gboolean
tl_filter_variable_is_number (TlFilterVariable variable)
{
  return variables[variable].is_number;
}

gboolean
tl_filter_variable_find (const char *word, TlFilterVariable *variable)
{
  for (TlFilterVariable i = 0; i < TL_FILTER_N_VARIABLES; i++)
    if (tl_filter_variable_is_field (i) ? g_str_has_prefix (word, variables[i].name)
                                        : g_str_equal (word, variables[i].name))
      {
        *variable = i;
        return TRUE;
      }
  return FALSE;
}

static void
clear_operand (TlOperand *operand)
{
  g_free (operand->path);
  g_free ((char *) operand->text.bytes);
}

static void
free_node (gpointer data)
{
  TlFilterNode *node = data;

  g_ptr_array_unref (node->children);
  clear_operand (&node->left);
  clear_operand (&node->right);
  g_clear_pointer (&node->regex, g_regex_unref);
  g_free (node);
}

TlFilter *
tl_filter_new (const char *text)
{
  TlFilter *self = g_atomic_rc_box_new0 (TlFilter);

  self->text = g_strdup (text);
  self->nodes = g_ptr_array_new_with_free_func (free_node);
  return self;
}

TlFilterNode *
tl_filter_add_node (TlFilter *self, TlFilterNodeKind kind)
{
  TlFilterNode *node = g_new0 (TlFilterNode, 1);

  node->kind = kind;
  node->index = self->nodes->len;
  node->children = g_ptr_array_new ();
  g_ptr_array_add (self->nodes, node);
  return node;
}

static void
clear_filter (gpointer data)
{
  TlFilter *self = data;

  g_free (self->text);
  g_ptr_array_unref (self->nodes);
}

TlFilter *
tl_filter_ref (TlFilter *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
tl_filter_unref (TlFilter *self)
{
  g_atomic_rc_box_release_full (self, clear_filter);
}

const char *
tl_filter_get_text (const TlFilter *self)
{
  return self->text;
}

static gboolean
operand_is (const TlOperand *operand, TlFilterVariable variable, TlFilterSpan *span)
{
  if (operand->span.length == 0 || operand->is_literal || operand->variable != variable)
    return FALSE;

  if (span)
    *span = operand->span;
  return TRUE;
}

gboolean
tl_filter_uses (const TlFilter *self, TlFilterVariable variable, TlFilterSpan *span)
{
  for (guint i = 0; i < self->nodes->len; i++)
    {
      const TlFilterNode *node = g_ptr_array_index (self->nodes, i);

      if (operand_is (&node->left, variable, span) || operand_is (&node->right, variable, span))
        return TRUE;
    }
  return FALSE;
}

guint
tl_filter_get_column (const char *text, TlFilterSpan span)
{
  g_autofree char *before = g_utf8_make_valid (text, span.start);

  return g_utf8_strlen (before, -1) + 1;
}

static guint
measure (const char *text, gsize length)
{
  g_autofree char *printable = tl_text_to_printable (text, length);

  return tl_text_get_width (printable, -1);
}

char *
tl_filter_point_at (const char *text, TlFilterSpan span)
{
  g_autofree char *printable = tl_text_to_printable (text, -1);
  g_autofree char *carets = g_strnfill (MAX (measure (text + span.start, span.length), 1), '^');

  return g_strdup_printf ("  %s\n  %*s%s", printable, (int) measure (text, span.start), "", carets);
}

char *
tl_filter_format_equality (const char *variable, const char *text)
{
  g_autoptr (GString) quoted = g_string_new (text);

  g_string_replace (quoted, "\\", "\\\\", 0);
  g_string_replace (quoted, "\"", "\\\"", 0);
  return g_strdup_printf ("%s == \"%s\"", variable, quoted->str);
}
