/* A transform with callbacks. A kernel of the program's own module gathers what the load callback gives into a dense
 * array, and another hands a dense result to the store callback. */
#include "abi/callback.h"
#include "libraries/fft/plan.h"
#include "util/log.h"

enum { MOST_THREADS = 1 << 30 }; /* in a launch */

_Static_assert((int)RH_CALLBACK_AXES == (int)RH_FFT_AXES && (int)RH_CALLBACK_BLOCK == (int)RH_BLOCK,
               "stored kernels have these numbers in them");

/* One side of the transform. */
struct side {
    struct rh_kernel_file file;
    char kernel[RH_CALLBACK_NAME_SIZE];
    struct rh_callback_pass pass;
};

struct rh_fft_callback rh_fft_callback_of(void *const *functions, void *const *data)
{
    return (struct rh_fft_callback){functions ? *functions : NULL, data ? *data : NULL};
}

static void find_kernel(struct rh_job *job, struct side *side, const void *function, bool stores, enum rh_number type)
{
    unsigned size = (unsigned)rh_size_of(type);
    rh_name_callback_kernel(stores, size, (uintptr_t)function, side->kernel);
    hipError_t err = __rosehip_library_interface()->find_kernel(job->facts.device, side->kernel, &side->file);
    const char *verb = stores ? "store" : "load";
    if (err == hipErrorNotFound)
        rh_log_error("%s: no loaded module has a %s callback at %p for elements of %u bytes. Copy the pointer from a "
                     "__device__ variable, in code that this release of Rosehip has built",
                     job->name, verb, function, size);
    else if (err)
        rh_log_error("%s: the module of the %s callback is loaded twice on this device, each time with variables of "
                     "its own",
                     job->name, verb);
    rh_job_note(job, err ? RH_FAILED : RH_OK);
}

static struct rh_callback_pass pass_over(const struct rh_fft_shape *shape, const struct rh_fft_layout *layout,
                                         char *buffer, void *data)
{
    struct rh_callback_pass pass = {.buffer = buffer, .data = data, .end = 1};
    struct rh_fft_data whole = rh_fft_data_of(shape, layout, (char *[]){buffer, NULL});
    for (int axis = 0; axis < RH_FFT_AXES; axis++) {
        if (axis < RH_BATCH_AXIS)
            pass.lengths[axis] = whole.lengths[axis];
        pass.strides[axis] = layout->strides[axis];
        pass.end *= whole.lengths[axis];
    }
    return pass;
}

static void run_callback(struct rh_job *job, struct side *side)
{
    for (struct rh_callback_pass pass = side->pass; pass.first < pass.end && !job->status; pass.first += MOST_THREADS) {
        int64_t threads = (int64_t)RH_MIN(pass.end - pass.first, MOST_THREADS);
        rh_job_launch(job, &side->file, side->kernel, RH_NO_NUMBER, (struct rh_span){threads, 1}, &pass);
    }
}

enum rh_status rh_fft_execute_with(const struct rh_fft_callback callbacks[2], struct rh_fft_plan *plan,
                                   const char *name, hipStream_t stream, const struct rh_fft_shape *shape,
                                   bool is_inverse, char *const in[2], char *const out[2])
{
    if (!callbacks[0].function && !callbacks[1].function)
        return rh_fft_execute(plan, name, stream, shape, is_inverse, in, out);
    if (shape->in.is_planar || shape->out.is_planar)
        return rh_unsupported(name, "a callback with planar data");
    struct rh_fft_shape inner = *shape;
    struct rh_fft_layout *layouts[] = {&inner.in, &inner.out};
    char *arrays[2][2] = {{in[0]}, {out[0]}};
    struct side sides[2] = {0};
    struct rh_job job;
    rh_job_begin(&job, name, stream);
    for (int i = 0; i < 2 && !job.status; i++) {
        if (!callbacks[i].function)
            continue;
        enum rh_number type = layouts[i]->type;
        find_kernel(&job, &sides[i], callbacks[i].function, i, type);
        sides[i].pass = pass_over(shape, layouts[i], arrays[i][0], callbacks[i].data);
        bool shares = i && sides[0].pass.dense && type == inner.in.type;
        arrays[i][0] = sides[i].pass.dense =
            shares ? sides[0].pass.dense : rh_job_scratch(&job, sides[i].pass.end * rh_size_of(type));
        *layouts[i] = (struct rh_fft_layout){.type = type};
    }
    rh_fft_complete(&inner, false);
    run_callback(&job, &sides[0]);
    if (!job.status)
        rh_job_note(&job, rh_fft_execute(plan, name, stream, &inner, is_inverse, arrays[0], arrays[1]));
    run_callback(&job, &sides[1]);
    return rh_job_end(&job);
}
