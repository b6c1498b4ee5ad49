/* Transforms on NVIDIA GPUs. */
#include "libraries/common/cuda.h"
#include "libraries/fft/plan.h"

enum { COMPLEX_TO_COMPLEX = 0x29, REAL_TO_COMPLEX = 0x2a, COMPLEX_TO_REAL = 0x2c, IN_DOUBLES = 0x40 };

/* cuFFT takes the size of the array that the data lie in, slowest axis first. */
static bool find_embedding(const struct rh_fft_shape *shape, const struct rh_fft_layout *layout, long long *embedding)
{
    bool is_half = rh_is_complex(layout->type) && shape->in.type != shape->out.type;
    embedding[0] = shape->lengths[shape->rank - 1];
    for (int axis = 0; axis + 1 < shape->rank; axis++) {
        int64_t size = embedding[shape->rank - 1 - axis] = layout->strides[axis + 1] / layout->strides[axis];
        if (layout->strides[axis + 1] % layout->strides[axis] ||
            size < (is_half && !axis ? shape->lengths[0] / 2 + 1 : shape->lengths[axis]))
            return false;
    }
    return !layout->is_planar;
}

bool rh_cufft_takes(const struct rh_fft_shape *shape)
{
    long long embedding[RH_FFT_AXES];
    return shape->scale == 1 && find_embedding(shape, &shape->in, embedding) &&
           find_embedding(shape, &shape->out, embedding);
}

static hipError_t make_plan(const void *arguments, struct rh_native_queue *queue)
{
    (void)queue;
    const struct rh_fft_task *task = arguments;
    struct rh_fft_way *way = task->way;
    const struct rh_fft_shape *shape = &way->shape;
    long long lengths[RH_FFT_AXES], in[RH_FFT_AXES], out[RH_FFT_AXES];
    for (int axis = 0; axis < shape->rank; axis++)
        lengths[shape->rank - 1 - axis] = shape->lengths[axis];
    find_embedding(shape, &shape->in, in);
    find_embedding(shape, &shape->out, out);
    int type = !rh_is_complex(shape->in.type)   ? REAL_TO_COMPLEX
               : rh_is_complex(shape->out.type) ? COMPLEX_TO_COMPLEX
                                                : COMPLEX_TO_REAL;
    int status = RH_CALL(RH_CUFFT, "cufftCreate", RH_WORD(&way->cufft));
    if (status)
        return rh_cuda_result(task->name, RH_CUFFT, status);
    RH_CALL(RH_CUFFT, "cufftSetAutoAllocation", way->cufft, false);
    status = RH_CALL(RH_CUFFT, "cufftMakePlanMany64", way->cufft, shape->rank, RH_WORD(lengths), RH_WORD(in),
                     shape->in.strides[0], shape->in.strides[RH_BATCH_AXIS], RH_WORD(out), shape->out.strides[0],
                     shape->out.strides[RH_BATCH_AXIS], type + (rh_real_of(shape->in.type) == RH_F64 ? IN_DOUBLES : 0),
                     shape->lengths[RH_BATCH_AXIS], RH_WORD(&way->workspace_size));
    if (status)
        RH_CALL(RH_CUFFT, "cufftDestroy", way->cufft);
    return rh_cuda_result(task->name, RH_CUFFT, status);
}

void rh_cufft_prepare(struct rh_job *job, struct rh_fft_way *way)
{
    struct rh_fft_task task = {.name = job->name, .way = way};
    if (rh_job_note(job, rh_provider_open(RH_CUFFT, job->name)))
        rh_job_run_aside(job, (struct rh_routine){.run = make_plan, .arguments = &task, .size = sizeof task});
}

static hipError_t destroy_plan(const void *plan, struct rh_native_queue *queue)
{
    (void)queue;
    RH_CALL(RH_CUFFT, "cufftDestroy", *(const int *)plan);
    return hipSuccess;
}

void rh_cufft_destroy(struct rh_job *job, struct rh_fft_way *way)
{
    rh_job_run_aside(job,
                     (struct rh_routine){.run = destroy_plan, .arguments = &way->cufft, .size = sizeof way->cufft});
}

hipError_t rh_cufft_run(const struct rh_fft_task *task, struct rh_native_queue *queue)
{
    const struct rh_fft_way *way = task->way;
    void *workspace;
    hipError_t err = rh_cuda_workspace(queue, way->workspace_size, &workspace);
    int status = err ? 0 : RH_CALL(RH_CUFFT, "cufftSetStream", way->cufft, RH_WORD(queue->stream));
    if (!err && !status && workspace)
        status = RH_CALL(RH_CUFFT, "cufftSetWorkArea", way->cufft, RH_WORD(workspace));
    if (!err && !status)
        status = RH_CALL(RH_CUFFT, "cufftXtExec", way->cufft, RH_WORD(task->in.re), RH_WORD(task->out.re),
                         task->is_inverse ? 1 : -1);
    return err ? err : rh_cuda_result(task->name, RH_CUFFT, status);
}
