/* Pushing a condition, a join or an order down to a table never changes an answer. Each random
 * query is held against the same one over a copy of the table, where SQLite does all the work. */
#include "run-sql.h"
#include "support/models.h"
#include "support/paths.h"

#define N_QUERIES 15
#define N_SAMPLES 12
#define SEGMENT_LENGTH 1500

typedef struct
{
  const char *trace;
  const char *table;
  const char *columns; /* Or expressions on one, with commas between them. */
} Case;

static const Case cases[] = {
  { "lost-events", "events", "time_ns,cpu,thread,name,tid,fields ->> 'vec',fields ->> 'comm'" },
  { "lost-events", "sched_switch", "time_ns,cpu,thread,next_tid,next_comm,prev_state" },
  { "sample", "timer_hrtimer_expire_entry", "time_ns,hrtimer,function,now" },
  { "lost-events", "thread_states", "thread,tid,start_ns,end_ns,duration_ns,state,detail,cpu" },
  { "lost-events", "cpu_states", "cpu,start_ns,end_ns,duration_ns,state,host" },
  { "lost-events", "syscalls", "thread,name,start_ns,end_ns,duration_ns,ret,errno,cpu" },
  { "sample", "calls", "thread,function,depth,start_ns,end_ns,self_ns" },
  { "uftrace/fork-exec/data", "calls", "tid,function,depth,start_ns,end_ns,self_ns" },
  { "uftrace/longjmp/data", "calls", "tid,function,depth,start_ns,end_ns,self_ns" },
  { "lost-events", "spans('--from irq_softirq_entry --to irq_softirq_exit --label vec')",
    "thread,name,start_ns,end_ns,duration_ns" },
  { "lost-events", "cpu_usage('--by process')", "name,pid,percent,cpu_ns" },
};

typedef struct
{
  const Case *of;
  TlModel *model;
  TlRange range;
  GStrv columns;
  guint n_columns;
  GPtrArray *samples; /* Rows, each as a GStrv of literals. */
} Fuzzer;

#define PICK(...)                                                                                  \
  ((const char *[]){                                                                               \
      __VA_ARGS__ })[g_test_rand_int_range (0, G_N_ELEMENTS (((const char *[]){ __VA_ARGS__ })))]

static guint
pick_column (Fuzzer *self)
{
  return g_test_rand_int_range (0, (int) self->n_columns);
}

static void
take_samples (Fuzzer *self)
{
  g_autofree char *cells = g_strjoinv ("), quote(", self->columns);
  g_autofree char *text = g_strdup_printf ("SELECT quote(%s) FROM %s", cells, self->of->table);
  g_autoptr (GPtrArray) rows = tl_test_sql_rows (self->model, TL_RANGE_ALL, text);

  g_assert_cmpuint (rows->len, >, 0);
  for (guint i = 0; i < N_SAMPLES; i++)
    g_ptr_array_add (self->samples,
                     g_strsplit (rows->pdata[g_test_rand_int_range (0, (int) rows->len)], "|", -1));
}

static const char *
pick_literal (Fuzzer *self, guint column)
{
  return ((GStrv) self->samples->pdata[g_test_rand_int_range (0, N_SAMPLES)])[column];
}

/* Mostly a cell as it is, and sometimes a neighbour or a value that SQLite must convert. */
static void
append_value (Fuzzer *self, GString *out, guint column)
{
  g_string_append_printf (out, "(%s%s)", pick_literal (self, column),
                          PICK ("", "", "", "", "", "", " + 1", " - 1", " + 0.5", " * 1.0",
                                " || ''", " + NULL", " COLLATE NOCASE"));
}

static void
append_condition (Fuzzer *self, GString *out)
{
  guint column = pick_column (self);
  const char *op = PICK ("=", "=", "<", "<=", ">", ">=", "IN", "BETWEEN", "LIKE", "GLOB", "IS");

  g_string_append_printf (out, "t.%s %s ", self->columns[column], op);
  if (g_str_equal (op, "LIKE") || g_str_equal (op, "GLOB"))
    {
      g_string_append_printf (out, "substr(%s, 1, 4) || '%s'", pick_literal (self, column),
                              *op == 'L' ? "%" : "*");
      return;
    }

  g_string_append (out, g_str_equal (op, "IN") ? "(" : "");
  append_value (self, out, column);
  if (g_str_equal (op, "IN") || g_str_equal (op, "BETWEEN"))
    append_value (self, g_string_append (out, *op == 'I' ? ", " : " AND "), column);
  g_string_append (out, g_str_equal (op, "IN") ? ")" : "");
}

static void
append_conditions (Fuzzer *self, GString *out)
{
  append_condition (self, g_string_append (out, "("));
  for (int n = g_test_rand_int_range (0, 3); n > 0; n--)
    append_condition (self, g_string_append (out, PICK (" AND ", " AND ", " OR ")));
  g_string_append (out, ")");
}

/* Compares columns of t with those of o, which has the samples. */
static void
append_join_terms (Fuzzer *self, GString *out)
{
  const char *conjunction = PICK (" AND ", " AND ", " AND ", " OR ");

  for (int n = g_test_rand_int_range (1, 4); n > 0; n--)
    {
      guint column = pick_column (self);

      g_string_append_printf (out, "t.%s %s o.column%u%s", self->columns[column],
                              PICK ("=", "=", "<", "<=", ">", ">="), column + 1,
                              n > 1 ? conjunction : "");
    }
}

static void
append_samples (Fuzzer *self, GString *out)
{
  for (guint i = 0; i < N_SAMPLES; i++)
    {
      g_autofree char *cells = g_strjoinv (", ", self->samples->pdata[i]);

      g_string_append_printf (out, "%s(%s)", i > 0 ? ", " : "(VALUES ", cells);
    }
  g_string_append (out, ") o");
}

/* It reads from TABLE, and orders its rows if their order matters. Returns: whether it does. */
static gboolean
make_query (Fuzzer *self, guint number, GString *out)
{
  const char *a = self->columns[pick_column (self)], *b = self->columns[pick_column (self)];
  g_autofree char *all = g_strjoinv (", t.", self->columns);

  if (number % 5 == 0)
    g_string_printf (out, "SELECT t.%s FROM TABLE t WHERE ", all);
  else if (number % 5 == 1)
    g_string_printf (out, "SELECT t.%s FROM TABLE t WHERE ", a);
  else if (number % 5 == 2)
    g_string_printf (out, "SELECT t.%s, count(*), max(t.%s) FROM TABLE t WHERE ", a, b);
  else if (number % 5 == 3)
    {
      g_string_printf (out, "SELECT o.column1, count(t.%s), max(t.%s) FROM ", a, b);
      append_samples (self, out);
      append_join_terms (
          self, g_string_append (out, PICK (" CROSS JOIN TABLE t ON (", " LEFT JOIN TABLE t ON (",
                                            " FULL JOIN TABLE t ON (")));
      append_conditions (self, g_string_append (out, ") AND "));
      g_string_append (out, " GROUP BY 1");
      return FALSE;
    }
  else
    {
      guint column = pick_column (self);

      g_string_printf (out, "SELECT (SELECT %s(t.%s) FROM TABLE t WHERE t.%s %s o.column%u AND (",
                       PICK ("min", "max"), self->columns[column], self->columns[column],
                       PICK ("<", ">="), column + 1);
      append_join_terms (self, out);
      append_samples (self, g_string_append (out, ")) FROM "));
      return TRUE;
    }

  append_conditions (self, out);
  if (number % 5 == 1)
    g_string_append (out, PICK (" ORDER BY 1", " ORDER BY 1 DESC"));
  if (number % 5 == 2)
    g_string_append (out, " GROUP BY 1");
  return number % 5 == 1;
}

static char *
answer (Fuzzer *self, const char *template, gboolean is_ordered, gboolean uses_copy)
{
  g_autoptr (GString) text = g_string_new (template);
  g_autofree char *copy =
      g_strdup_printf ("WITH copy AS MATERIALIZED (SELECT * FROM %s) ", self->of->table);

  g_string_replace (text, "TABLE", uses_copy ? "copy" : self->of->table, 0);
  g_string_prepend (text, uses_copy ? copy : "");

  g_autoptr (GPtrArray) rows = tl_test_sql_rows (self->model, self->range, text->str);

  return is_ordered ? g_strjoinv ("\n", (GStrv) rows->pdata) : tl_test_join_sorted (rows);
}

static void
test_same_answers (gconstpointer data)
{
  const Case *of = data;
  g_autoptr (TlModel) model = tl_test_load_trace (of->trace, SEGMENT_LENGTH);
  g_auto (GStrv) columns = g_strsplit (of->columns, ",", -1);
  g_autoptr (GPtrArray) samples = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);
  g_autoptr (GString) query = g_string_new (NULL);
  Fuzzer self = { of, model, TL_RANGE_ALL, columns, g_strv_length (columns), samples };

  take_samples (&self);
  for (guint i = 0; i < N_QUERIES * (g_test_slow () ? 20 : 1); i++)
    {
      self.range = g_test_rand_int_range (0, 4) == 0 ? tl_test_pick_range (model) : TL_RANGE_ALL;

      gboolean is_ordered = make_query (&self, i, query);
      g_autofree char *pushed = answer (&self, query->str, is_ordered, FALSE);
      g_autofree char *plain = answer (&self, query->str, is_ordered, TRUE);

      if (!g_str_equal (pushed, plain))
        g_test_fail_printf ("Pushing down changes the answer of: %s", query->str);
    }
}

int
main (int argc, char **argv)
{
  tl_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strdup_printf ("/sql-pushdown/%u-%.*s", i,
                                               (int) strcspn (cases[i].table, "("), cases[i].table);

      g_test_add_data_func (path, &cases[i], test_same_answers);
    }
  return g_test_run ();
}
