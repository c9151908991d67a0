/* Finds the files on this machine that have the symbols of a binary on the traced one. */
#pragma once

#include "core/trace/traceset.h"
#include "state/analyses/symbols/binary.h"

/* The folder in a copy of a recording that has the binaries of its host. */
#define TL_OWN_SYSROOT "traced-binaries"

/* What a trace says of a binary. Each string is empty if it does not. */
typedef struct
{
  const char *path;
  const char *build_id;
  const char *debug_link;
  guint32 debug_crc;
} TlBinaryClues;

typedef struct
{
  GPtrArray *binaries; /* The TlBinaries that fit, best first. */
  char *misfit;        /* The path of a file that has the name but another build id. Nullable. */
} TlBinaryFinds;

/* The places to search when the user names none. Returns: (transfer full) */
GStrv tl_binary_finder_dup_default_places (TlTraceset *traceset);

/* Each of @places is a folder or a file. Without a path to go by, it finds the files among them
 * whose addresses can be taken as they are. */
TlBinaryFinds *tl_binary_finder_find (const char *const *places, const TlBinaryClues *clues);
void tl_binary_finds_free (TlBinaryFinds *finds);
