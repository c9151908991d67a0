/* A popover that asks for one line of text, and stays open with the error if the text is
 * refused. */
#pragma once

#include <gtk/gtk.h>

typedef struct
{
  const char *name; /* The entry's accessible name. This and @verb are marked with N_(). */
  const char *verb; /* The button's label. */
  /* Returns: FALSE to refuse the text. */
  gboolean (*accept) (const char *text, gpointer data, GError **error);
} TlQuestion;

/* @anchor keeps the popover for next time, so it must always get the same static @question. */
void tl_prompt_ask (GtkWidget *anchor, const TlQuestion *question, const char *initial_text,
                    const char *hint, gpointer data);
