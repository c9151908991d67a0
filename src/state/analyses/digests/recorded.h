/* Which kinds of event a traceset has, and which it lacks. */
#pragma once

#include "state/model/model.h"

/* Returns: (transfer full): translated names for a list, such as "system calls". */
GStrv tl_recorded_list_topics (TlModel *model, gboolean are_recorded);
