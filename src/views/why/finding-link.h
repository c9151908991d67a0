/* Going to a finding. */
#pragma once

#include "state/analyses/findings/findings.h"
#include "views/base/document.h"

/* Selects its place, brings forward the timeline that shows it best, and describes it in Details.
 */
void tl_finding_reveal (const TlFinding *self, TlDocument *document);
