/* hipFFT, whose plans serve both directions, in place or not. */
#include <hipfft/hipfft.h>
#include <math.h>
#include <stdlib.h>

#include "libraries/fft/fft.h"
#include "libraries/fft/plan.h"

struct hipfftHandle_t {
    struct rh_fft_plan plan;
    struct rh_fft_shape
        shape; /* its strides are 0 where they follow from the placement; its rank is 0 until it is made */
    double scale;
    hipStream_t stream;
    struct rh_fft_callback callbacks[2];
};

int rh_hipfft_status(enum rh_status status)
{
    static const hipfftResult codes[RH_STATUS_COUNT] = {
        [RH_BAD_HANDLE] = HIPFFT_INVALID_PLAN,   [RH_NOT_READY] = HIPFFT_INVALID_PLAN,
        [RH_BAD_POINTER] = HIPFFT_INVALID_VALUE, [RH_BAD_VALUE] = HIPFFT_INVALID_VALUE,
        [RH_BAD_ENUM] = HIPFFT_INVALID_VALUE,    [RH_BAD_SIZE] = HIPFFT_INVALID_SIZE,
        [RH_BAD_TYPE] = HIPFFT_INVALID_TYPE,     [RH_UNSUPPORTED] = HIPFFT_NOT_SUPPORTED,
        [RH_NO_MEMORY] = HIPFFT_ALLOC_FAILED,    [RH_NO_PROVIDER] = HIPFFT_SETUP_FAILED,
        [RH_FAILED] = HIPFFT_EXEC_FAILED,
    };
    return codes[status];
}

static bool find_types(int type, enum rh_number *in, enum rh_number *out)
{
    bool is_double = type == HIPFFT_Z2Z || type == HIPFFT_D2Z || type == HIPFFT_Z2D;
    enum rh_number real = is_double ? RH_F64 : RH_F32;
    *in = type == HIPFFT_R2C || type == HIPFFT_D2Z ? real : rh_complex_of(real);
    *out = type == HIPFFT_C2R || type == HIPFFT_Z2D ? real : rh_complex_of(real);
    return is_double || type == HIPFFT_C2C || type == HIPFFT_R2C || type == HIPFFT_C2R;
}

static enum rh_status read_types(const struct rh_hipfft_call *call, struct rh_fft_shape *shape)
{
    if (!call->compute)
        return find_types(call->type, &shape->in.type, &shape->out.type) ? RH_OK : RH_BAD_TYPE;
    shape->in.type = call->in.type;
    shape->out.type = call->to.type;
    bool agree = rh_complex_of(call->in.type) == call->compute && rh_complex_of(call->to.type) == call->compute;
    return agree && rh_is_complex(call->compute) && (call->in.type == call->compute || call->to.type == call->compute)
               ? RH_OK
               : RH_BAD_VALUE;
}

static int64_t item_of(const struct rh_hipfft_call *call, const void *array, int axis)
{
    int index = call->rank - 1 - axis;
    return call->integer == RH_I32 ? ((const int *)array)[index]
           : call->integer         ? ((const long long *)array)[index]
                                   : call->sizes[index];
}

static bool read_layout(const struct rh_hipfft_call *call, const struct rh_hipfft_side *side,
                        struct rh_fft_layout *layout)
{
    if (!side->embedding)
        return true;
    layout->strides[0] = side->stride;
    layout->strides[RH_BATCH_AXIS] = side->distance;
    for (int axis = 0; axis < call->rank; axis++) {
        if (item_of(call, side->embedding, axis) < 0)
            return false;
        if (axis + 1 < call->rank)
            layout->strides[axis + 1] = layout->strides[axis] * item_of(call, side->embedding, axis);
    }
    return true;
}

static enum rh_status read_shape(const struct rh_hipfft_call *call, struct rh_fft_shape *shape)
{
    *shape = (struct rh_fft_shape){.rank = call->rank, .lengths = {1, 1, 1, call->batch}, .scale = 1};
    enum rh_status status = read_types(call, shape);
    if (status)
        return status;
    if (call->rank < 1 || call->rank > RH_BATCH_AXIS || (call->integer && !call->lengths) ||
        !call->in.embedding != !call->to.embedding ||
        (call->in.embedding && (call->in.stride | call->in.distance | call->to.stride | call->to.distance) < 0))
        return RH_BAD_VALUE;
    double volume = (double)call->batch;
    for (int axis = 0; axis < call->rank; axis++) {
        if ((shape->lengths[axis] = item_of(call, call->lengths, axis)) < 0)
            return call->integer ? RH_BAD_VALUE : RH_BAD_SIZE;
        volume *= (double)shape->lengths[axis];
    }
    return call->batch >= 0 && volume < RH_MOST_POINTS && read_layout(call, &call->in, &shape->in) &&
                   read_layout(call, &call->to, &shape->out)
               ? RH_OK
               : RH_BAD_SIZE;
}

enum rh_status rh_hipfft_create(struct rh_hipfft_call *call)
{
    if (!call->out)
        return RH_BAD_POINTER;
    hipfftHandle handle = call->plan = *(hipfftHandle *)call->out = malloc(sizeof *handle);
    if (handle)
        *handle = (struct hipfftHandle_t){.plan.lock = PTHREAD_MUTEX_INITIALIZER, .scale = 1};
    return handle ? RH_OK : RH_NO_MEMORY;
}

enum rh_status rh_hipfft_make(struct rh_hipfft_call *call)
{
    hipfftHandle handle = call->plan;
    struct rh_fft_shape shape;
    enum rh_status status = handle ? read_shape(call, &shape) : RH_BAD_HANDLE;
    if (status)
        return status;
    rh_fft_finish(&handle->plan);
    shape.scale = handle->scale;
    handle->shape = shape;
    if (call->work_size)
        *call->work_size = 0;
    rh_fft_complete(&shape, false);
    return rh_fft_prepare(&handle->plan, call->name, &shape, false);
}

enum rh_status rh_hipfft_create_and_make(struct rh_hipfft_call *call)
{
    enum rh_status status = rh_hipfft_create(call);
    if (!status && (status = rh_hipfft_make(call))) {
        rh_hipfft_destroy(call);
        *(hipfftHandle *)call->out = NULL;
    }
    return status;
}

/* A transform finds its own workspace. */
enum rh_status rh_hipfft_estimate(struct rh_hipfft_call *call)
{
    enum rh_status status = read_shape(call, &(struct rh_fft_shape){0});
    return status || (status = rh_require_providers(call->name, NULL)) ? status : RH_GIVE(size_t, call->work_size, 0);
}

enum rh_status rh_hipfft_get_size(struct rh_hipfft_call *call)
{
    return call->plan ? RH_GIVE(size_t, call->work_size, 0) : RH_BAD_HANDLE;
}

enum rh_status rh_hipfft_accept(struct rh_hipfft_call *call)
{
    return call->plan ? RH_OK : RH_BAD_HANDLE;
}

enum rh_status rh_hipfft_execute(struct rh_hipfft_call *call)
{
    hipfftHandle handle = call->plan;
    if (!handle || !handle->shape.rank)
        return RH_BAD_HANDLE;
    struct rh_fft_shape shape = handle->shape;
    enum rh_number in, out;
    if (call->type && find_types(call->type, &in, &out) && (in != shape.in.type || out != shape.out.type))
        return RH_BAD_HANDLE;
    bool is_complex = shape.in.type == shape.out.type;
    if (!call->input || !call->output ||
        (is_complex && call->direction != HIPFFT_FORWARD && call->direction != HIPFFT_BACKWARD))
        return RH_BAD_VALUE;
    rh_fft_complete(&shape, call->input == call->output);
    return rh_fft_execute_with(handle->callbacks, &handle->plan, call->name, handle->stream, &shape,
                               is_complex ? call->direction == HIPFFT_BACKWARD : rh_is_complex(shape.in.type),
                               (char *[]){call->input, NULL}, (char *[]){call->output, NULL});
}

enum rh_status rh_hipfft_destroy(struct rh_hipfft_call *call)
{
    hipfftHandle handle = call->plan;
    if (handle)
        rh_fft_finish(&handle->plan);
    free(handle);
    return RH_OK;
}

enum rh_status rh_hipfft_set_stream(struct rh_hipfft_call *call)
{
    hipfftHandle handle = call->plan;
    if (handle)
        handle->stream = call->stream;
    return rh_hipfft_accept(call);
}

enum rh_status rh_hipfft_set_scale(struct rh_hipfft_call *call)
{
    hipfftHandle handle = call->plan;
    if (!handle || handle->shape.rank || !isfinite(call->scale))
        return handle && !handle->shape.rank ? RH_BAD_VALUE : RH_BAD_HANDLE;
    handle->scale = call->scale;
    return RH_OK;
}

enum rh_status rh_hipfft_set_callback(struct rh_hipfft_call *call)
{
    static const enum rh_number elements[HIPFFT_CB_ST_COMPLEX] = {RH_C32, RH_C64, RH_F32, RH_F64};
    hipfftHandle handle = call->plan;
    if (!handle)
        return RH_BAD_HANDLE;
    bool stores = call->type >= HIPFFT_CB_ST_COMPLEX;
    if ((unsigned)call->type >= HIPFFT_CB_UNDEFINED ||
        elements[call->type % HIPFFT_CB_ST_COMPLEX] != (stores ? handle->shape.out : handle->shape.in).type)
        return RH_BAD_VALUE;
    handle->callbacks[stores] = rh_fft_callback_of(call->functions, call->data);
    return RH_OK;
}

/* ROCm gives a callback no shared memory. */
enum rh_status rh_hipfft_set_shared_size(struct rh_hipfft_call *call)
{
    if (!call->plan)
        return RH_BAD_HANDLE;
    return (unsigned)call->type >= HIPFFT_CB_UNDEFINED || call->shared_size ? RH_BAD_VALUE : RH_OK;
}

enum rh_status rh_hipfft_get_version(struct rh_hipfft_call *call)
{
    static const int answers[] = {hipfftVersionMajor * 10000 + hipfftVersionMinor * 100 + hipfftVersionPatch,
                                  hipfftVersionMajor, hipfftVersionMinor, hipfftVersionPatch};
    unsigned index = call->property + 1;
    return index < RH_COUNT(answers) ? RH_GIVE(int, call->out, answers[index]) : RH_BAD_TYPE;
}
