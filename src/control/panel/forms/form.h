/* Dialogs that are built from a table of inputs, and return the user's answers as a TlParams. */
#pragma once

#include "control/lttng/node.h"

#include <gtk/gtk.h>

#define TL_TYPE_FORM_DIALOG (tl_form_dialog_get_type ())
G_DECLARE_FINAL_TYPE (TlFormDialog, tl_form_dialog, TL, FORM_DIALOG, GtkDialog)

typedef enum
{
  TL_FORM_TEXT,
  TL_FORM_NUMBER, /* A whole one. */
  TL_FORM_SIZE,   /* Bytes, with an optional k, M or G. */
  TL_FORM_FOLDER, /* These three have a button to browse, unless the path is a remote one. */
  TL_FORM_FILE,
  TL_FORM_COMMAND,
  TL_FORM_CHECK, /* "true", or unset. */
  TL_FORM_MENU,  /* One of the choices; the first by default. */
  TL_FORM_RADIO, /* One of the choices, shown with their summaries. */
  TL_FORM_LIST,  /* Any number of the choices, with commas. */
} TlFormInputType;

typedef struct
{
  const char *value;
  const char *title;   /* NULL to show the value. */
  const char *summary; /* Nullable. */
  const char *when;    /* For tl_params_match(). */
} TlChoice;

/* Appends TlChoices to @choices. They may point to @subject's strings, which last as long as the
 * dialog. */
typedef void (*TlChoicesFunc) (TlParams *values, const TlNode *subject, GArray *choices);

typedef enum
{
  TL_FORM_REQUIRED = 1 << 0,
  TL_FORM_ADVANCED = 1 << 1, /* Folded away at first, unless the context has "unfolded". */
} TlFormInputFlags;

/* One input of a form. Its strings are translated when shown. "The values" are the question's
 * context plus the answers to the inputs above this one. */
typedef struct
{
  const char *key;
  TlFormInputType type;
  const char *label;
  const char *placeholder; /* What leaving it empty means, or an example. */
  const char *help;        /* A tooltip. */
  const char *when;        /* Unless the values match, it is hidden and has no answer. */
  TlFormInputFlags flags;
  const char *initial;
  const TlChoice *choices; /* Ends with a NULL value. */
  TlChoicesFunc list_choices;
} TlFormInput;

typedef struct
{
  const char *title;
  const char *accept;
  /* Nullable. A %s stands for the context's "names", and {key} for any other of its values. */
  const char *introduction;
  const TlFormInput *inputs; /* Ends with a NULL key; nullable. */
  gboolean destructive;
  /* Nullable. Returns: (nullable): what is wrong with the values, translated; empty if they are
   * only incomplete. */
  const char *(*check) (TlParams *values, const TlNode *subject);
  const char *when; /* Unless the context matches, there is nothing to ask. */
} TlForm;

typedef void (*TlAnswersFunc) (TlParams *answers, gpointer data);

typedef struct
{
  const TlForm *form;
  /* The title bar shows its "host" and "session", or its "all_hosts" and "all_sessions". For a
   * provider's events, it shows their "names". */
  TlParams *context;
  TlParams *initial;     /* Overrides the table's initial answers; nullable. */
  const TlNode *subject; /* For listing choices. It is copied. */
} TlFormQuestion;

/* Shows a modal dialog over the window of @parent, and returns. Calls @accepted unless the user
 * cancels, and @destroy in any case. If there is nothing to ask or tell, it accepts at once.
 * Returns: (transfer none) (nullable): the dialog, unless it is gone already. */
TlFormDialog *tl_form_ask (GtkWidget *parent, const TlFormQuestion *question,
                           TlAnswersFunc accepted, gpointer data, GDestroyNotify destroy);

/* Called from @accepted, keeps the dialog open and shows @activity until tl_form_dialog_finish().
 */
void tl_form_dialog_wait (TlFormDialog *self, const char *activity);

/* Closes the dialog if @failure is NULL. Otherwise shows it, so that the user can correct the
 * answers and accept again. */
void tl_form_dialog_finish (TlFormDialog *self, const char *failure);
