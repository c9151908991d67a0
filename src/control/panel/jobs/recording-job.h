/* One recording that the Record dialog asked for, running on a worker. */
#pragma once

#include "control/panel/jobs/host-list.h"
#include "control/panel/jobs/worker.h"
#include "control/recording/recorder.h"

typedef struct _TlRecordingJob TlRecordingJob;

/* Calls @done in the main loop when it has ended, for whatever reason. */
TlRecordingJob *tl_recording_job_start (TlHostList *hosts, TlParams *answers, TlWorkDoneFunc done,
                                        gpointer data);
/* Discards it first if it still runs, and waits until its session is gone. */
void tl_recording_job_free (TlRecordingJob *self);

TlRecorder *tl_recording_job_get_recorder (TlRecordingJob *self);
const char *tl_recording_job_get_host_name (TlRecordingJob *self);
void tl_recording_job_discard (TlRecordingJob *self);
/* Returns: (nullable): once it has ended, why it failed. */
const GError *tl_recording_job_get_error (TlRecordingJob *self);

/* A sentence on what it is doing now. */
char *tl_recording_job_describe (TlRecordingJob *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TlRecordingJob, tl_recording_job_free)
