/* Other names of hipProfilerStart and hipProfilerStop. There is no more of roctracer. */
#ifndef ROCTRACER_EXT_H_
#define ROCTRACER_EXT_H_

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

void roctracer_start(void);
void roctracer_stop(void);

#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop

#endif
