#include "views/flame-graph/sources.h"

#include "views/calls/missing.h"
#include "views/calls/scope.h"

#include <glib/gi18n.h>

const TlFlameSource tl_flame_sources[] = {
  { N_ ("Function Calls"), tl_model_has_calls, tl_make_call_tree },
  { NULL },
};
