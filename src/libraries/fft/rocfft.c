/* rocFFT, whose plans have one direction and placement. */
#include <math.h>
#include <rocfft/rocfft.h>
#include <stdlib.h>

#include "libraries/fft/fft.h"
#include "libraries/fft/plan.h"

/* A description of a plan, or of a run. */
struct settings {
    struct side {
        rocfft_array_type type;
        size_t offsets[2];
        int64_t strides[RH_FFT_AXES];
    } sides[2];
    double scale;
    hipStream_t stream;
};

static const struct settings usual = {{{.type = rocfft_array_type_unset}, {.type = rocfft_array_type_unset}}, 1, NULL};

struct rocfft_plan_t {
    struct rh_fft_plan plan;
    struct rh_fft_shape shape;
    struct settings settings;
    bool is_inverse, in_place;
};

int rh_rocfft_status(enum rh_status status)
{
    return !rh_has_failed(status)                             ? rocfft_status_success
           : status == RH_BAD_SIZE                            ? rocfft_status_invalid_dimensions
           : status == RH_BAD_TYPE                            ? rocfft_status_invalid_array_type
           : status >= RH_BAD_HANDLE && status <= RH_BAD_ENUM ? rocfft_status_invalid_arg_value
                                                              : rocfft_status_failure;
}

/* For setting up, and for work buffers: a transform finds its own. */
enum rh_status rh_rocfft_accept(struct rh_rocfft_call *call)
{
    (void)call;
    return RH_OK;
}

enum rh_status rh_rocfft_get_version_string(struct rh_rocfft_call *call)
{
    static const char version[] = RH_VERSION_TEXT(rocfft_version_major, rocfft_version_minor, rocfft_version_patch);
    return rh_give_text(call->out, call->size, version) ? RH_BAD_VALUE : RH_OK;
}

enum rh_status rh_rocfft_create_settings(struct rh_rocfft_call *call)
{
    if (!call->out)
        return RH_BAD_POINTER;
    struct settings *settings = *(void **)call->out = malloc(sizeof *settings);
    if (settings)
        *settings = usual;
    return settings ? RH_OK : RH_NO_MEMORY;
}

enum rh_status rh_rocfft_destroy_settings(struct rh_rocfft_call *call)
{
    free(call->object);
    return RH_OK;
}

enum rh_status rh_rocfft_set_scale(struct rh_rocfft_call *call)
{
    return call->object && isfinite(call->scale)
               ? RH_GIVE(double, &((struct settings *)call->object)->scale, call->scale)
               : RH_BAD_VALUE;
}

enum rh_status rh_rocfft_set_stream(struct rh_rocfft_call *call)
{
    return call->object ? RH_GIVE(hipStream_t, &((struct settings *)call->object)->stream, call->stream)
                        : RH_BAD_HANDLE;
}

static bool is_planar(rocfft_array_type type)
{
    return type == rocfft_array_type_complex_planar || type == rocfft_array_type_hermitian_planar;
}

enum rh_status rh_rocfft_set_layout(struct rh_rocfft_call *call)
{
    struct settings *settings = call->object;
    for (int i = 0; settings && i < 2; i++) {
        const struct rh_rocfft_side *given = i ? &call->to : &call->in;
        struct side *side = &settings->sides[i];
        *side =
            (struct side){.type = (rocfft_array_type)given->type, .strides[RH_BATCH_AXIS] = (int64_t)given->distance};
        for (int part = 0; given->offsets && part <= is_planar(side->type); part++)
            side->offsets[part] = given->offsets[part];
        for (size_t axis = 0; given->strides && axis < RH_MIN(given->rank, RH_BATCH_AXIS); axis++)
            side->strides[axis] = (int64_t)given->strides[axis];
    }
    return settings ? RH_OK : RH_BAD_HANDLE;
}

static bool read_side(const struct side *side, enum rh_number real, bool is_real, bool is_half,
                      struct rh_fft_layout *layout)
{
    *layout = (struct rh_fft_layout){is_real ? real : rh_complex_of(real), is_planar(side->type), {0}};
    for (int axis = 0; axis < RH_FFT_AXES; axis++)
        layout->strides[axis] = side->strides[axis];
    rocfft_array_type first = is_real   ? rocfft_array_type_real
                              : is_half ? rocfft_array_type_hermitian_interleaved
                                        : rocfft_array_type_complex_interleaved;
    return side->type == rocfft_array_type_unset || side->type == first + layout->is_planar * !is_real;
}

static enum rh_status read_plan(const struct rh_rocfft_call *call, rocfft_plan plan)
{
    static const enum rh_number reals[] = {RH_F32, RH_F64, RH_F16};
    struct rh_fft_shape *shape = &plan->shape;
    if (call->rank < 1 || call->rank > RH_BATCH_AXIS)
        return RH_BAD_SIZE;
    if (!call->lengths || (unsigned)call->precision >= RH_COUNT(reals) ||
        (unsigned)call->kind > rocfft_transform_type_real_inverse ||
        (unsigned)call->placement > rocfft_placement_notinplace)
        return RH_BAD_VALUE;
    *shape = (struct rh_fft_shape){
        .rank = (int)call->rank, .lengths = {1, 1, 1, (int64_t)call->batch}, .scale = plan->settings.scale};
    double volume = (double)call->batch;
    for (int axis = 0; axis < shape->rank; axis++) {
        shape->lengths[axis] = (int64_t)call->lengths[axis];
        volume *= (double)call->lengths[axis];
    }
    bool has_real = call->kind >= rocfft_transform_type_real_forward;
    plan->is_inverse =
        call->kind == rocfft_transform_type_complex_inverse || call->kind == rocfft_transform_type_real_inverse;
    plan->in_place = call->placement == rocfft_placement_inplace;
    if (!read_side(&plan->settings.sides[0], reals[call->precision], has_real && !plan->is_inverse, has_real,
                   &shape->in) ||
        !read_side(&plan->settings.sides[1], reals[call->precision], has_real && plan->is_inverse, has_real,
                   &shape->out) ||
        (plan->in_place && shape->in.is_planar != shape->out.is_planar))
        return RH_BAD_TYPE;
    if (volume >= RH_MOST_POINTS)
        return RH_BAD_SIZE;
    rh_fft_complete(shape, plan->in_place);
    return RH_OK;
}

enum rh_status rh_rocfft_plan_create(struct rh_rocfft_call *call)
{
    if (!call->out)
        return RH_BAD_POINTER;
    rocfft_plan plan = call->plan = malloc(sizeof *plan);
    if (!plan)
        return RH_NO_MEMORY;
    *plan = (struct rocfft_plan_t){.plan.lock = PTHREAD_MUTEX_INITIALIZER,
                                   .settings = call->object ? *(struct settings *)call->object : usual};
    enum rh_status status = read_plan(call, plan);
    if (status || (status = rh_fft_prepare(&plan->plan, call->name, &plan->shape, plan->in_place)))
        rh_rocfft_plan_destroy(call);
    *(rocfft_plan *)call->out = status ? NULL : plan;
    return status;
}

enum rh_status rh_rocfft_plan_destroy(struct rh_rocfft_call *call)
{
    rocfft_plan plan = call->plan;
    if (plan)
        rh_fft_finish(&plan->plan);
    free(plan);
    return RH_OK;
}

enum rh_status rh_rocfft_plan_get_work_buffer_size(struct rh_rocfft_call *call)
{
    return call->plan ? RH_GIVE(size_t, call->out, 0) : RH_FAILED;
}

static bool find_arrays(const struct side *side, const struct rh_fft_layout *layout, void *const *buffers,
                        char *arrays[2])
{
    int64_t size = rh_size_of(layout->is_planar ? rh_real_of(layout->type) : layout->type);
    for (int part = 0; part <= layout->is_planar; part++) {
        if (!buffers || !buffers[part])
            return false;
        arrays[part] = (char *)buffers[part] + side->offsets[part] * size;
    }
    return true;
}

enum rh_status rh_rocfft_execute(struct rh_rocfft_call *call)
{
    rocfft_plan plan = call->plan;
    const struct settings *info = call->object ? call->object : &usual;
    char *in[2] = {0}, *out[2] = {0};
    if (!plan || !find_arrays(&plan->settings.sides[0], &plan->shape.in, call->in.buffers, in) ||
        !find_arrays(&plan->settings.sides[1], &plan->shape.out, plan->in_place ? call->in.buffers : call->to.buffers,
                     out))
        return RH_FAILED;
    if (plan->in_place && in[0] != out[0])
        return rh_unsupported(call->name, "a transform in place whose offsets differ");
    return rh_fft_execute(&plan->plan, call->name, info->stream, &plan->shape, plan->is_inverse, in, out);
}
