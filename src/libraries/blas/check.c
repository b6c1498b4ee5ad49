/* Checks a call's arguments in the order that rocBLAS does: options, sizes, whether there is any work, and pointers. */
#include "libraries/blas/routine.h"

enum { DEFAULT_ALGORITHM = 160 };

static enum rh_status check_options(const struct rh_blas_call *call)
{
    const struct rh_blas_routine *routine = rh_routine_of(call);
    const struct {
        char letter;
        int value, first, count, known;
    } options[] = {{'s', call->side, RH_LEFT, 2, 3},
                   {'u', call->uplo, RH_UPPER, 2, 3},
                   {'t', call->trans_a, RH_AS_IS, 3, 3},
                   {'T', call->trans_b, RH_AS_IS, 3, 3},
                   {'d', call->diag, RH_NON_UNIT, 2, 2}};
    enum rh_status status = call->algorithm && call->algorithm != DEFAULT_ALGORITHM ? RH_BAD_ENUM : RH_OK;
    for (size_t i = 0; !status && i < RH_COUNT(options); i++)
        if (rh_blas_takes(call, options[i].letter))
            status = rh_check_option(options[i].value, options[i].first, options[i].count, options[i].known);
    bool updates_triangle = routine->kind >= RH_KIND_RANK_K && routine->kind <= RH_KIND_RANK_KX;
    if (!status && updates_triangle && rh_is_complex(call->type) &&
        call->trans_a == (routine->form == RH_FORM_HERMITIAN ? RH_TRANSPOSE : RH_ADJOINT))
        return RH_BAD_VALUE;
    return status;
}

static void take_type(enum rh_number *type, enum rh_number usual)
{
    *type = *type ? *type : usual;
}

void rh_blas_complete_types(struct rh_blas_call *call)
{
    const struct rh_blas_routine *routine = rh_routine_of(call);
    take_type(&call->type, rh_blas_level(call) == 1 ? call->x.type : call->a.type);
    take_type(&call->compute, call->type);
    if (rh_is_complex(call->type) && call->compute != RH_OTHER_NUMBER)
        call->compute = rh_complex_of(call->compute);
    enum rh_number real = rh_real_of(call->type), scalar = rh_blas_level(call) == 1 ? call->type : call->compute;
    bool is_hermitian = routine->form == RH_FORM_HERMITIAN;
    if (routine->kind == RH_KIND_MAKE_ROTATION)
        call->c.type = real;
    if (routine->kind == RH_KIND_ROTATE) /* the Ex form gives one type for both, but only a real cosine counts */
        call->alpha.type = call->beta.type ? rh_real_of(call->beta.type) : real;
    take_type(&call->alpha.type, is_hermitian && (routine->kind == RH_KIND_RANK_1 || routine->kind == RH_KIND_RANK_K)
                                     ? rh_real_of(scalar)
                                     : scalar);
    take_type(&call->beta.type, is_hermitian && routine->kind >= RH_KIND_RANK_K ? rh_real_of(scalar) : scalar);
    take_type(&call->result.type, routine->kind == RH_KIND_DOT ? call->type : real);
    call->result.stride = 1;
    for (struct rh_array *array = call->arrays; array < call->arrays + RH_BLAS_ARRAYS; array++) {
        array->is_list |= call->is_list;
        if (array != &call->d || routine->kind != RH_KIND_PRODUCT)
            take_type(&array->type, call->type);
    }
    call->is_list = false;
}

/* Whether `compute` holds every value of `type`. */
static bool holds(enum rh_number compute, enum rh_number type)
{
    if (type == RH_OTHER_NUMBER || type == RH_C16 || rh_is_integer(type) != rh_is_integer(compute))
        return false;
    enum rh_number part = rh_real_of(type), wide = rh_real_of(compute);
    return (rh_is_complex(compute) || !rh_is_complex(type)) && (part == wide || rh_working_type(part) <= wide);
}

static bool has_known_types(const struct rh_blas_call *call)
{
    enum rh_number compute = call->compute, output = rh_blas_level(call) == 3 ? call->c.type : call->y.type;
    bool inputs_agree = rh_blas_level(call) == 1 ? call->y.type == call->type : call->b.type == call->type;
    if (rh_is_integer(compute))
        return call->routine == RH_BLAS_GEMM && call->type == RH_I8 && inputs_agree && compute == RH_I32 &&
               output == RH_I32 && (!call->d.type || call->d.type == RH_I32);
    if (call->routine == RH_BLAS_TRSM && !rh_is_classic(compute))
        return false;
    bool is_index = rh_routine_of(call)->kind == RH_KIND_LARGEST || rh_routine_of(call)->kind == RH_KIND_SMALLEST;
    return inputs_agree && compute != RH_OTHER_NUMBER && holds(compute, call->type) &&
           holds(compute, call->alpha.type) && holds(compute, call->beta.type) &&
           (is_index || holds(compute, call->result.type)) &&
           (output == call->type || (output == compute && rh_is_complex(output) == rh_is_complex(call->type))) &&
           (call->routine != RH_BLAS_GEMM || !call->d.type || call->d.type == output) &&
           (call->routine != RH_BLAS_GEMM || compute == call->type || compute == rh_working_type(call->type));
}

/* In place, a matrix must be read as it is written. */
static bool clashes(const struct rh_array *output, const struct rh_array *input, int operation)
{
    return output->address == input->address && (output->ld != input->ld || operation != RH_AS_IS);
}

static enum rh_status check_sizes(const struct rh_blas_call *call, struct rh_blas_plan *plan)
{
    enum rh_blas_kind kind = rh_routine_of(call)->kind;
    bool fits = rh_blas_describe(call, plan);
    if (rh_is_reduction(call))
        return RH_OK;
    if (kind == RH_KIND_MAKE_ROTATION || kind == RH_KIND_MAKE_TRANSFORM)
        return call->batch > 0 ? RH_OK : RH_NOTHING_TO_DO;
    if (rh_blas_level(call) == 1)
        return call->n > 0 && call->batch > 0 && (kind != RH_KIND_SCALE || call->x.ld > 0) ? RH_OK : RH_NOTHING_TO_DO;
    if (!fits || (call->m | call->n | call->k | call->kl | call->ku | call->batch) < 0)
        return RH_BAD_SIZE;
    if (kind == RH_KIND_ADD_MATRICES &&
        (clashes(&call->c, &call->a, call->trans_a) || clashes(&call->c, &call->b, call->trans_b)))
        return RH_BAD_SIZE;
    return call->n && call->batch && (call->m || !rh_blas_takes(call, 'm')) ? RH_OK : RH_NOTHING_TO_DO;
}

static enum rh_status check_scalars(struct rh_blas_call *call, bool on_device)
{
    bool is_empty_sum = rh_blas_level(call) == 3 && rh_blas_takes(call, 'k') && !call->k;
    if ((rh_blas_takes(call, 'a') && !call->alpha.address && !is_empty_sum) ||
        (rh_blas_takes(call, 'b') && !call->beta.address))
        return RH_BAD_POINTER;
    if (is_empty_sum)
        call->alpha.address = NULL;
    if (!on_device) {
        rh_scalar_fetch(&call->alpha);
        rh_scalar_fetch(&call->beta);
    }
    return RH_OK;
}

static bool lacks(const struct rh_view *view)
{
    return !view->array.address && view->rows > 0 && view->columns > 0;
}

/* Where a scalar is on the device, its operands may be NULL, as they may where it is known to be zero. */
static enum rh_status check_arrays(const struct rh_blas_call *call, const struct rh_blas_plan *plan, bool on_device)
{
    enum rh_blas_kind kind = rh_routine_of(call)->kind;
    if (rh_is_reduction(call)) {
        bool is_empty = call->n <= 0 || call->batch <= 0 || (kind != RH_KIND_DOT && call->x.ld <= 0);
        if (!call->result.address)
            return kind == RH_KIND_DOT && call->batch <= 0 ? RH_NOTHING_TO_DO : RH_BAD_POINTER;
        return !is_empty && (lacks(&plan->a) || lacks(&plan->b)) ? RH_BAD_POINTER : RH_OK;
    }
    if (plan->operation > RH_SOLVE) {
        if (lacks(&plan->a) || lacks(&plan->b) || lacks(&plan->c) || lacks(&plan->d))
            return RH_BAD_POINTER;
        return kind == RH_KIND_MAKE_TRANSFORM && !plan->extra.address ? RH_BAD_POINTER : RH_OK;
    }
    bool is_in_place = plan->c.array.address == plan->d.array.address && kind != RH_KIND_ADD_MATRICES;
    if (kind == RH_KIND_SCALE && plan->d.array.address && rh_scalar_is(&plan->alpha, 1))
        return RH_NOTHING_TO_DO;
    if (is_in_place && rh_scalar_is(&plan->alpha, 0) && rh_scalar_is(&plan->beta, 1))
        return RH_NOTHING_TO_DO;
    bool may_be_zero = on_device ? rh_blas_takes(call, 'a') : rh_scalar_is(&plan->alpha, 0);
    bool may_keep_all = on_device && rh_blas_takes(call, 'a') && !rh_scalar_is(&plan->beta, 0);
    if ((!may_be_zero && (lacks(&plan->a) || lacks(&plan->b))) || (!may_keep_all && lacks(&plan->d)) ||
        (!on_device && !rh_scalar_is(&plan->beta, 0) && lacks(&plan->c)))
        return RH_BAD_POINTER;
    if (lacks(&plan->d))
        return RH_NOTHING_TO_DO;
    if (kind == RH_KIND_MULTIPLY_MATRIX && clashes(&call->c, &call->b, RH_AS_IS))
        return RH_BAD_VALUE;
    return call->d.type && kind == RH_KIND_PRODUCT && clashes(&call->d, &call->c, RH_AS_IS) ? RH_BAD_SIZE : RH_OK;
}

enum rh_status rh_blas_check(struct rh_blas_call *call, const struct rh_blas_handle *handle)
{
    struct rh_blas_plan plan;
    rh_blas_complete_types(call);
    enum rh_status status = check_options(call);
    if (status || rh_has_failed(status = check_sizes(call, &plan)))
        return status;
    if (handle->is_measuring)
        return RH_SIZE_UNCHANGED;
    if (status)
        return status;
    if (!has_known_types(call))
        return rh_unsupported(call->name, "these types together");
    if ((status = check_scalars(call, handle->on_device)))
        return status;
    if (rh_blas_takes(call, 'a'))
        plan.alpha = call->alpha;
    if (rh_blas_takes(call, 'b'))
        plan.beta = call->beta;
    call->answers_host = !handle->on_device;
    return check_arrays(call, &plan, handle->on_device);
}
