/* What one recording is to capture, and the channels and rules that do it. */
#pragma once

#include "control/lttng/client.h"
#include "control/recording/presets.h"
#include "core/base/timestamp.h"

#define TL_DEFAULT_BUFFER_MIB 16
#define TL_MAX_BUFFER_MIB 4096

typedef struct
{
  const TlPreset *preset; /* NULL for nothing but @events. */
  /* More events, as traces name them, or wildcards; nullable. Those with a colon are of
   * applications, and the others of the kernel. */
  GStrv events;
  GStrv program;    /* To run meanwhile; nullable. */
  TlTime duration;  /* 0 for no limit. */
  guint buffer_mib; /* For each CPU and domain; 0 for the default. */
  char *output;     /* A folder on this computer, empty or yet to be made. */
  /* Nullable: when a flight recorder is to record a snapshot, as tl_add_trigger() takes it. */
  TlParams *trigger;
} TlRecipe;

void tl_recipe_free (TlRecipe *self);

/* Whether the program has to be started with the libraries that report its calls. */
gboolean tl_recipe_traces_functions (const TlRecipe *self);

/* Whether it has any events of LTTng-UST. */
gboolean tl_recipe_traces_applications (const TlRecipe *self);

/* Adds the channels and rules to @session, and what it had to leave out to @warnings. */
gboolean tl_recipe_apply (const TlRecipe *self, TlClient *client, const char *session,
                          GPtrArray *warnings, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlRecipe, tl_recipe_free)
