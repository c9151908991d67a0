/* Describing one outlier, and going to it. */
#pragma once

#include "state/analyses/outliers/outliers.h"
#include "views/base/document.h"

TlDetails *tl_outlier_describe (const TlOutlier *self, TlModel *model);

/* Selects it, zooms to it, and brings forward the timeline that shows it. */
void tl_outlier_reveal (const TlOutlier *self, TlDocument *document);
