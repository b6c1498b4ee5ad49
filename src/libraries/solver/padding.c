/* LAPACK hands the rows and columns of its matrices to OpenBLAS as vectors, which that might overrun. Such a matrix is
 * replaced by a copy with a column to spare. */
#include <stdlib.h>
#include <string.h>

#include "libraries/common/overrun.h"
#include "libraries/solver/routine.h"

static bool goes_along_rows(const struct rh_solver_call *call)
{
    enum rh_solver_name routine = call->routine;
    return routine != RH_SOLVER_GETRF && routine != RH_SOLVER_GETRS && routine != RH_SOLVER_GESV &&
           routine != RH_SOLVER_POTRF && routine != RH_SOLVER_POTRS && routine != RH_SOLVER_POSV &&
           routine != RH_SOLVER_GEQRF;
}

static void move(const struct rh_view *view, int64_t item, char *copy, bool is_back)
{
    int64_t size = rh_size_of(view->array.type);
    for (int64_t j = 0; j < view->columns; j++) {
        int64_t first = rh_most(j - view->above, 0), end = rh_least(j + view->below + 1, view->rows);
        char *own = rh_array_item(&view->array, item) + (first + j * view->across) * size;
        char *other = copy + (first + j * view->rows) * size;
        memcpy(is_back ? own : other, is_back ? other : own, (end - first) * size);
    }
}

static bool needs_copy(const struct rh_view *view, int64_t item, int64_t step)
{
    if (!step || !view->rows || !view->columns)
        return false;
    int64_t last = rh_view_offset(view, view->rows - 1, view->columns - 1) * rh_size_of(view->array.type);
    return rh_may_overrun(view->array.type, rh_array_item(&view->array, item) + last, step);
}

bool rh_lapack_run_padded(const struct rh_solver_call *given, int64_t item,
                          bool (*run)(const struct rh_solver_call *call, int64_t item))
{
    if (!rh_is_complex(given->type))
        return run(given, item);
    struct rh_solver_call call = *given;
    struct rh_solver_operands operands;
    rh_solver_describe(given, &operands);
    ptrdiff_t count = &operands.v - operands.views + 1;
    char *copies[RH_SOLVER_ARRAYS] = {0};
    bool has_room = true;
    for (int i = 0; has_room && i < count; i++) {
        const struct rh_view *view = &operands.views[i];
        /* The other routines take only their right-hand sides as such vectors. */
        if (!needs_copy(view, item, goes_along_rows(given) ? view->across : view == &operands.b) ||
            !(has_room = (copies[i] = calloc(view->rows * (view->columns + 1), rh_size_of(call.type))) != NULL))
            continue;
        move(view, item, copies[i], false);
        call.arrays[i] = (struct rh_array){.address = copies[i], .ld = view->rows, .type = call.type};
    }
    has_room = has_room && run(&call, item);
    for (int i = 0; i < count; i++) {
        if (has_room && copies[i] && operands.uses[i] & RH_TOUCH_WRITE)
            move(&operands.views[i], item, copies[i], true);
        free(copies[i]);
    }
    return has_room;
}
