#include "views/control-flow/added-rows.h"

#include "views/base/companion.h"

typedef struct
{
  char *name;
  TlLanes *lanes;
} Added;

struct _TlAddedRows
{
  GObject parent_instance;

  GPtrArray *rows; /* Added */
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (TlAddedRows, tl_added_rows, G_TYPE_OBJECT)

static void
free_added (Added *self)
{
  g_free (self->name);
  tl_lanes_free (self->lanes);
  g_free (self);
}

static void
tl_added_rows_finalize (GObject *object)
{
  g_ptr_array_unref (TL_ADDED_ROWS (object)->rows);
  G_OBJECT_CLASS (tl_added_rows_parent_class)->finalize (object);
}

static void
tl_added_rows_class_init (TlAddedRowsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tl_added_rows_finalize;
  changed_signal = g_signal_new ("changed", TL_TYPE_ADDED_ROWS, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
tl_added_rows_init (TlAddedRows *self)
{
  self->rows = g_ptr_array_new_with_free_func ((GDestroyNotify) free_added);
}

static void
attach (gpointer self, TlDocument *document)
{
}

TlAddedRows *
tl_added_rows_get (TlDocument *document)
{
  return tl_document_get_companion (document, TL_TYPE_ADDED_ROWS, attach);
}

gboolean
tl_added_rows_remove (TlAddedRows *self, gconstpointer lanes)
{
  for (guint i = 0; i < self->rows->len; i++)
    if (((Added *) self->rows->pdata[i])->lanes == lanes)
      {
        /* The timeline points to it until it has heard of the change. */
        Added *removed = g_ptr_array_steal_index (self->rows, i);

        g_signal_emit (self, changed_signal, 0);
        free_added (removed);
        return TRUE;
      }
  return FALSE;
}

void
tl_added_rows_add (TlAddedRows *self, const char *name, TlLanes *lanes)
{
  Added *added = g_new (Added, 1);

  *added = (Added){ g_strdup (name), lanes };
  for (guint i = self->rows->len; i-- > 0;)
    if (g_str_equal (((Added *) self->rows->pdata[i])->name, added->name))
      tl_added_rows_remove (self, ((Added *) self->rows->pdata[i])->lanes);
  g_ptr_array_add (self->rows, added);
  g_signal_emit (self, changed_signal, 0);
}

guint64
tl_added_row_get_key (const char *name)
{
  return tl_row_key_derive (g_str_hash (name), g_str_hash ("added"));
}

void
tl_added_rows_fill (TlAddedRows *self, TlRowTree *tree)
{
  for (guint i = 0; i < self->rows->len; i++)
    {
      const Added *added = self->rows->pdata[i];

      tl_lanes_fill (
          added->lanes, 0, tree, TL_ROW_ROOT,
          &(TlRow){ tl_added_row_get_key (added->name), added->name, .alias = added->name });
    }
}
