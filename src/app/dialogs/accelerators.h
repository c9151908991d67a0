/* The keys of the window's own commands. A view's are in its tables of commands. */
#pragma once

#include <gtk/gtk.h>

typedef struct
{
  const char *group; /* Untranslated, like @label. */
  const char *label;
  const char *action;
  const char *keys; /* Separated by spaces. */
} TlAccelerator;

/* Sorted by group and ended by an empty entry. */
extern const TlAccelerator tl_accelerators[];

void tl_accelerators_install (GtkApplication *application);
