/* Checks a call's arguments in the order that rocSOLVER does: options, sizes and pointers. */
#include "libraries/solver/routine.h"

void rh_solver_complete(struct rh_solver_call *call)
{
    call->type = call->type ? call->type : call->a.type;
    if (call->is_square || !rh_solver_takes(call, 'm'))
        call->m = call->n;
    if (call->gives_v)
        call->left = call->right = call->vectors != 'V' ? call->vectors : call->is_economical ? 'S' : 'A';
    for (struct rh_array *array = call->arrays; array < call->arrays + RH_SOLVER_ARRAYS; array++) {
        bool is_real = array == &call->w || array == &call->e || array == &call->residual;
        if (!array->type)
            array->type = is_real ? rh_real_of(call->type) : array >= &call->pivots ? RH_I32 : call->type;
        array->is_list |= call->is_list && array <= &call->x;
    }
    call->info.stride = call->count.stride = call->residual.stride = call->sweeps.stride = 1;
    if (!call->is_dense)
        return;
    struct rh_solver_operands operands;
    rh_solver_describe(call, &operands);
    for (int i = 0; &call->arrays[i] < &call->info; i++)
        call->arrays[i].stride =
            &call->arrays[i] <= &call->v ? call->arrays[i].ld * operands.views[i].columns : operands.views[i].rows;
}

static enum rh_status check_transposition(const struct rh_solver_call *call)
{
    enum rh_status status = rh_check_option(call->trans, RH_AS_IS, 3, 3);
    bool is_unitary = call->routine != RH_SOLVER_GETRS;
    return !status && is_unitary && call->trans == (rh_is_complex(call->type) ? RH_TRANSPOSE : RH_ADJOINT)
               ? RH_BAD_VALUE
               : status;
}

static enum rh_status check_options(const struct rh_solver_call *call)
{
    enum rh_status status = RH_OK;
    if (rh_solver_takes(call, 's') || rh_solver_takes(call, 'q'))
        status = rh_check_option(call->side, RH_LEFT, 2, 2);
    if (!status && rh_solver_takes(call, 'u'))
        status = rh_check_option(call->uplo, RH_UPPER, 2, 2);
    if (!status && rh_solver_takes(call, 'd'))
        status = rh_check_option(call->diag, RH_NON_UNIT, 2, 2);
    if (!status && rh_solver_takes(call, 't'))
        status = check_transposition(call);
    const char letters[] = {call->problem, call->vectors, call->range, call->order, call->left, call->right};
    for (size_t i = 0; !status && i < sizeof letters; i++)
        status = letters[i] == RH_UNKNOWN_OPTION ? RH_BAD_ENUM : letters[i] == RH_WRONG_OPTION ? RH_BAD_VALUE : RH_OK;
    int overwriters = (call->left == 'O') + (call->right == 'O');
    if (!status && overwriters > !call->keeps_apart)
        status = RH_BAD_VALUE;
    if (!status && (!rh_is_classic(call->type) || call->a.type != call->type || call->b.type != call->type ||
                    call->tau.type != call->type || call->u.type != call->type || call->v.type != call->type ||
                    call->w.type != rh_real_of(call->type)))
        status = RH_BAD_ENUM;
    return status;
}

static bool has_sound_shape(const struct rh_solver_call *call)
{
    int64_t m = call->m, n = call->n, k = call->k;
    switch (call->routine) {
    case RH_SOLVER_ORGQR:
        return n <= m && k <= n;
    case RH_SOLVER_ORMQR:
        return k <= (call->side == RH_LEFT ? m : n);
    case RH_SOLVER_ORGBR:
        return call->side == RH_LEFT ? n <= m && n >= rh_least(m, k) : m <= n && m >= rh_least(n, k);
    case RH_SOLVER_GESVD:
        return call->u.ld >= 1 && call->v.ld >= 1 && (!call->has_rank || (k >= 1 && k <= rh_least(m, n)));
    default:
        if (call->range == 'I')
            return call->first >= 1 && call->last >= 0 && call->last <= n && (!n || call->first <= call->last);
        return call->range != 'V' || call->low < call->high;
    }
}

static bool lacks(const struct rh_view *view, int64_t batch)
{
    return !view->array.address && view->rows && view->columns && batch;
}

enum rh_status rh_solver_check(const struct rh_solver_call *call, const struct rh_blas_handle *handle)
{
    enum rh_status status = call->has_settings && !call->settings ? RH_BAD_POINTER : check_options(call);
    if (status)
        return status;
    struct rh_solver_operands operands;
    rh_solver_describe(call, &operands);
    int64_t sizes = call->m | call->n | call->k | call->batch;
    bool fits = sizes >= 0 && has_sound_shape(call) && (!call->is_jacobi || call->most_sweeps > 0);
    for (const struct rh_view *view = operands.views; view <= &operands.v; view++) {
        fits &= view->array.ld >= view->rows;
        sizes |= view->array.ld;
    }
    if (!fits)
        return RH_BAD_SIZE;
    if (handle->is_measuring)
        return RH_SIZE_UNCHANGED;
    for (const struct rh_view *view = operands.views; view < operands.views + RH_SOLVER_ARRAYS; view++)
        if (lacks(view, view < &operands.info || view == &operands.failures ? 1 : call->batch))
            return RH_BAD_POINTER;
    if (call->range && !call->has_x && !call->host_count)
        return RH_BAD_POINTER;
    return sizes > INT32_MAX ? rh_unsupported(call->name, "sizes of 2^31 and more") : RH_OK;
}

int rh_solver_find_bad_argument(const struct rh_solver_call *call)
{
    struct rh_solver_operands operands;
    rh_solver_describe(call, &operands);
    int least_ld = call->routine != RH_SOLVER_GELS;
    for (const char *letter = call->order_of_arguments; *letter; letter++) {
        const struct rh_view *view = *letter == 'A' || *letter == 'a'   ? &operands.a
                                     : *letter == 'B' || *letter == 'b' ? &operands.b
                                     : *letter == 'p'                   ? &operands.pivots
                                     : *letter == 'f'                   ? &operands.tau
                                     : *letter == 'o'                   ? &operands.info
                                                                        : NULL;
        int64_t size = *letter == 'm'   ? call->m
                       : *letter == 'n' ? call->n
                       : *letter == 'k' ? call->k
                       : *letter == 'c' ? call->batch
                                        : 0;
        bool is_bad = *letter == 'a' || *letter == 'b' ? view->array.ld < rh_most(view->rows, least_ld)
                      : view                           ? lacks(view, *letter == 'o' ? call->batch : 1)
                                                       : size < 0 || (*letter == 't' && check_transposition(call));
        if (is_bad)
            return (int)(letter - call->order_of_arguments) + 1;
    }
    return 0;
}
