/* Gives OpenBLAS a copy, with an element to spare, of a vector that it might overrun. */
#include <stdlib.h>
#include <string.h>

#include "libraries/blas/routine.h"
#include "libraries/common/overrun.h"

struct vector {
    char *first, *copy;
    int64_t length, size, step; /* the last two in bytes */
};

static struct vector replace(struct rh_array *array, int64_t item, int64_t length)
{
    struct vector v = {.length = length, .size = rh_size_of(array->type)};
    if (!array->address || length <= 0)
        return v;
    v.step = array->ld * v.size;
    v.first = rh_array_item(array, item) + (v.step < 0 ? (1 - length) * v.step : 0);
    if (!rh_may_overrun(array->type, v.first + (length - 1) * v.step, array->ld) ||
        !(v.copy = malloc((length + 1) * v.size)))
        return v;
    for (int64_t i = 0; i < length; i++)
        memcpy(v.copy + i * v.size, v.first + i * v.step, v.size);
    *array = (struct rh_array){.address = v.copy, .ld = 1, .type = array->type};
    return v;
}

static void finish(struct vector v, bool is_written)
{
    for (int64_t i = 0; v.copy && is_written && i < v.length; i++)
        memcpy(v.first + i * v.step, v.copy + i * v.size, v.size);
    free(v.copy);
}

void rh_openblas_run_padded(const struct rh_blas_call *given, int64_t item,
                            void (*run)(const struct rh_blas_call *call, int64_t item))
{
    enum rh_blas_kind kind = rh_routine_of(given)->kind;
    bool writes_x = kind == RH_KIND_MULTIPLY_VECTOR || kind == RH_KIND_SOLVE_VECTOR;
    bool writes_y = kind == RH_KIND_TIMES_VECTOR;
    bool is_stepping_dot = kind == RH_KIND_DOT && (given->x.ld != 1 || given->y.ld != 1);
    if (!rh_is_complex(given->type) || !(writes_x || writes_y || is_stepping_dot)) {
        run(given, item);
        return;
    }
    struct rh_blas_call call = *given;
    int64_t rows = rh_blas_takes(&call, 'm') ? call.m : call.n;
    bool is_transposed = rh_blas_takes(&call, 't') && call.trans_a != RH_AS_IS;
    struct vector x = replace(&call.x, item, is_transposed ? rows : call.n);
    struct vector y = replace(&call.y, item, is_transposed ? call.n : rows);
    run(&call, item);
    finish(x, writes_x);
    finish(y, writes_y);
}
