/* The marks and ranges of roctracer/roctx.h, and more control of `rosehip trace`. Each function returns 0 if it has
 * done its work. */
#ifndef ROSEHIP_ROCPROFILER_SDK_ROCTX_H
#define ROSEHIP_ROCPROFILER_SDK_ROCTX_H

#include <roctracer/roctx.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

typedef uint64_t roctx_thread_id_t;
struct hsa_agent_s;
struct ihipStream_t;

int roctxGetThreadId(roctx_thread_id_t *thread);

/* Thread 0 stands for all those of the process. */
int roctxProfilerPause(roctx_thread_id_t thread);
int roctxProfilerResume(roctx_thread_id_t thread);

int roctxNameOsThread(const char *name);
int roctxNameHipStream(const char *name, const struct ihipStream_t *stream);

/* Not supported, since a timeline has no track for a device: they return -1. */
int roctxNameHipDevice(const char *name, int device);
int roctxNameHsaAgent(const char *name, const struct hsa_agent_s *agent);

#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop

#endif
