#include "libraries/common/touch.h"

#include "libraries/common/convert.h"

static bool touch_column(struct rh_toucher *toucher, const struct rh_view *view, const char *item, int64_t j,
                         enum rh_touch how)
{
    int64_t size = rh_size_of(view->array.type), unit = view->has_unit_diagonal;
    int64_t first = view->above ? rh_most(j - view->above, 0) : j + unit;
    int64_t end = rh_least(view->below ? j + view->below + 1 : j + 1 - unit, view->rows);
    int64_t run = view->down == 1 ? end - first : 1;
    for (int64_t i = first; i < end; i += run)
        if (!toucher->touch(toucher, item, item + rh_view_offset(view, i, j) * size, run * size, how))
            return false;
    return true;
}

bool rh_touch_view(struct rh_toucher *toucher, const struct rh_view *view, int64_t batch, enum rh_touch how)
{
    const struct rh_array *array = &view->array;
    if (!view->rows || !view->columns)
        return true;
    if (array->is_list &&
        !toucher->touch(toucher, array->address, array->address, batch * sizeof(void *), RH_TOUCH_READ))
        return false;
    for (int64_t item = 0; item < batch; item++) {
        struct rh_view one = *view;
        one.origin += array->is_list ? 0 : item * array->stride;
        for (int64_t j = 0; j < view->columns; j++)
            if (!touch_column(toucher, &one,
                              array->is_list || view->is_packed ? rh_array_item(array, item) : array->address, j, how))
                return false;
    }
    return true;
}

bool rh_touch_scalar(struct rh_toucher *toucher, struct rh_scalar *scalar)
{
    if (scalar->address &&
        !toucher->touch(toucher, scalar->address, scalar->address, rh_size_of(scalar->type), RH_TOUCH_READ))
        return false;
    rh_scalar_fetch(scalar);
    return true;
}
