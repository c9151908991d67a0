#include "state/model/analysis.h"

typedef struct
{
  TlModel *model;
} TlAnalysisPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (TlAnalysis, tl_analysis, G_TYPE_OBJECT)

static void
tl_analysis_class_init (TlAnalysisClass *klass)
{
}

static void
tl_analysis_init (TlAnalysis *self)
{
}

TlAnalysis *
tl_analysis_new (GType type, TlModel *model)
{
  TlAnalysis *self = g_object_new (type, NULL);
  TlAnalysisPrivate *priv = tl_analysis_get_instance_private (self);

  priv->model = model;
  return self;
}

TlModel *
tl_analysis_get_model (TlAnalysis *self)
{
  TlAnalysisPrivate *priv = tl_analysis_get_instance_private (self);

  return priv->model;
}
