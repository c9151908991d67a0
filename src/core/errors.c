#include "core/errors.h"

G_DEFINE_QUARK (tl - error - quark, tl_error)
