/* Plans, which both spellings make. */
#ifndef RH_LIBRARIES_FFT_PLAN_H
#define RH_LIBRARIES_FFT_PLAN_H

#include <pthread.h>

#include "libraries/common/job.h"
#include "libraries/fft/cpu/cpu.h"

/* A shape made ready for one device. */
struct rh_fft_way {
    struct rh_fft_way *next;
    struct rh_fft_shape shape;
    int device;
    pthread_mutex_t lock; /* held while it runs */
    struct rh_cpu_fft *cpu;
    int cufft; /* if `cpu` is NULL */
    size_t workspace_size;
};

/* Starts as {PTHREAD_MUTEX_INITIALIZER}. */
struct rh_fft_plan {
    pthread_mutex_t lock;
    struct rh_fft_way *ways;
    _Atomic bool has_run;
};

/* Fills in each stride that is 0, so that the data touch. In place, real rows are padded to hold their results. */
void rh_fft_complete(struct rh_fft_shape *shape, bool in_place);
/* The second array is read if the side is planar. */
struct rh_fft_data rh_fft_data_of(const struct rh_fft_shape *shape, const struct rh_fft_layout *layout,
                                  char *const arrays[2]);
/* Does now what the first run would have to, on the current device. */
enum rh_status rh_fft_prepare(struct rh_fft_plan *plan, const char *name, const struct rh_fft_shape *shape,
                              bool in_place);
/* Each side has a second array if it is planar. */
enum rh_status rh_fft_execute(struct rh_fft_plan *plan, const char *name, hipStream_t stream,
                              const struct rh_fft_shape *shape, bool is_inverse, char *const in[2], char *const out[2]);
/* Waits for its transforms. */
void rh_fft_finish(struct rh_fft_plan *plan);

/* The arguments of the routine that runs a way. */
struct rh_fft_task {
    const char *name;
    struct rh_fft_way *way;
    struct rh_fft_data in, out;
    bool is_inverse;
};

/* callbacks.c */
struct rh_fft_callback {
    void *function, *data; /* the first is NULL if there is none */
};

/* Takes the first of each array, which may be NULL. */
struct rh_fft_callback rh_fft_callback_of(void *const *functions, void *const *data);
/* As rh_fft_execute, with a callback that loads and one that stores. */
enum rh_status rh_fft_execute_with(const struct rh_fft_callback callbacks[2], struct rh_fft_plan *plan,
                                   const char *name, hipStream_t stream, const struct rh_fft_shape *shape,
                                   bool is_inverse, char *const in[2], char *const out[2]);

/* launch.c */
void rh_fft_copy(struct rh_job *job, const struct rh_fft_data *to, const struct rh_fft_data *from, double scale);

/* cufft.c */
bool rh_cufft_takes(const struct rh_fft_shape *shape);
void rh_cufft_prepare(struct rh_job *job, struct rh_fft_way *way);
void rh_cufft_destroy(struct rh_job *job, struct rh_fft_way *way);
hipError_t rh_cufft_run(const struct rh_fft_task *task, struct rh_native_queue *queue);

#endif
