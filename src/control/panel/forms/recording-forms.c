/* The dialogs for snapshots, chunks and traces. */
#include "control/panel/forms/forms.h"

#include <glib/gi18n.h>

static const char *
check_label (TlParams *values, const TlNode *host)
{
  return strchr (tl_params_get (values, "new_label") ?: "", '/') != NULL
             ? _ ("A name cannot contain a slash.")
             : NULL;
}

static const TlFormInput rename_inputs[] = {
  { "new_label", TL_FORM_TEXT, N_ ("_Name"), N_ ("As it was recorded") },
  { NULL },
};

const TlForm tl_rename_recording_form = {
  N_ ("Rename Recording"),
  N_ ("_Rename"),
  N_ ("Give %s a name of your own. Its host, session, number and time stay in its full name."),
  rename_inputs,
  .check = check_label,
};

static const TlFormInput save_inputs[] = {
  { "copy_folder", TL_FORM_FOLDER, N_ ("_Folder"), N_ ("On this computer, such as ~/bug-1234"),
    .flags = TL_FORM_REQUIRED },
  { NULL },
};

const TlForm tl_save_recording_form = {
  N_ ("Save a Copy"),
  N_ ("_Save"),
  N_ ("Copies %s into a folder on this computer, with the binaries that name its functions."),
  save_inputs,
};

static const TlFormInput delete_inputs[] = {
  { "with_copy", TL_FORM_CHECK, N_ ("Also delete the cop_y on this computer, if there is one"),
    .when = "remote=true" },
  { NULL },
};

const TlForm tl_delete_recording_form = {
  N_ ("Delete Recording"), N_ ("_Delete"),      N_ ("Delete %s from disk? This cannot be undone."),
  delete_inputs,           .destructive = TRUE,
};
