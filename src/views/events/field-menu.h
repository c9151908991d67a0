/* A menu of event fields. Its last entry asks for any other field by name. */
#pragma once

#include "views/base/view.h"

typedef struct
{
  const char *heading;
  const char *const *offered; /* Paths, as in field-path.h. */
  const char *const *checked; /* These are listed too. */

  /* @path is new to the menu if the user typed it. */
  void (*choose) (const char *path, gpointer data);
  gpointer data; /* It must last as long as the view. */
} TlFieldMenu;

/* Shows it below @button, or over the view if that is NULL. */
void tl_field_menu_pop_up (const TlFieldMenu *fields, TlView *view, GtkWidget *button);

/* Returns: (transfer full): @path, printable and without "fields.". */
char *tl_field_dup_title (const char *path);
