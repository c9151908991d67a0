#include "core/files.h"

#include <ftw.h>
#include <stdio.h>

#define WALK_DESCRIPTORS 16

static int
remove_one (const char *path, const struct stat *status, int type, struct FTW *walk)
{
  remove (path);
  return 0;
}

void
tl_remove_tree (const char *path)
{
  nftw (path, remove_one, WALK_DESCRIPTORS, FTW_DEPTH | FTW_PHYS);
}
