/* Dense vectors and matrices, however they are stored. Host code and kernels share this file. */
#ifndef RH_LIBRARIES_COMMON_VIEW_H
#define RH_LIBRARIES_COMMON_VIEW_H

#include "libraries/common/number.h"

/* An argument as the program gave it: an array for each item of a batch. */
struct rh_array {
    void *address;  /* of the first, or of a list of their addresses */
    int64_t ld;     /* a matrix's leading dimension, or a vector's increment */
    int64_t stride; /* elements from one item to the next, unless there is a list */
    enum rh_number type;
    bool is_list;
};

RH_SHARED char *rh_array_item(const struct rh_array *array, int64_t item)
{
    return array->is_list ? ((char **)array->address)[item]
                          : (char *)array->address + item * array->stride * rh_size_of(array->type);
}

enum rh_mirror { RH_NO_MIRROR, RH_SYMMETRIC, RH_HERMITIAN };

/* A matrix as a routine sees it. A vector is one column, and a triangle is a band with nothing on one side. */
struct rh_view {
    struct rh_array array;
    int64_t rows, columns;        /* as it is stored */
    int64_t origin, down, across; /* element (i, j) is at origin + i * down + j * across */
    int64_t below, above;         /* how many diagonals are stored on each side of the main one */
    uint8_t mirror;               /* how the side that is not stored follows from the other; else it is zero */
    bool is_packed;               /* a triangle whose columns touch */
    bool has_unit_diagonal;       /* which is not read */
    bool is_transposed, is_conjugated;
};

RH_SHARED int64_t rh_least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

RH_SHARED int64_t rh_most(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

RH_SHARED int64_t rh_view_height(const struct rh_view *view)
{
    return view->is_transposed ? view->columns : view->rows;
}

RH_SHARED int64_t rh_view_width(const struct rh_view *view)
{
    return view->is_transposed ? view->rows : view->columns;
}

/* These two take a place in the stored matrix. */
RH_SHARED bool rh_view_stores(const struct rh_view *view, int64_t i, int64_t j)
{
    return i - j <= view->below && j - i <= view->above;
}

RH_SHARED int64_t rh_view_offset(const struct rh_view *view, int64_t i, int64_t j)
{
    if (view->is_packed)
        return i + (view->below ? j * (2 * view->rows - j - 1) : j * (j + 1)) / 2;
    return view->origin + i * view->down + j * view->across;
}

RH_SHARED struct rh_view rh_view_of_matrix(struct rh_array array, int64_t rows, int64_t columns)
{
    struct rh_view view = {array, rows, columns, 0, 1, array.ld, rows, columns, 0, false, false, false, false};
    return view;
}

/* A negative increment goes through the elements from the last. */
RH_SHARED struct rh_view rh_view_of_vector(struct rh_array array, int64_t length)
{
    struct rh_view view = rh_view_of_matrix(array, length, 1);
    view.origin = array.ld < 0 ? (1 - length) * array.ld : 0;
    view.down = array.ld;
    view.across = 0;
    return view;
}

RH_SHARED struct rh_view rh_view_triangle(struct rh_view view, bool is_upper)
{
    *(is_upper ? &view.below : &view.above) = 0;
    return view;
}

RH_SHARED struct rh_view rh_view_transposed(struct rh_view view, bool conjugates)
{
    view.is_transposed = !view.is_transposed;
    view.is_conjugated = view.is_conjugated != conjugates;
    return view;
}

RH_SHARED struct rh_view rh_view_identity(int64_t rows, int64_t columns)
{
    struct rh_array nothing = {NULL, 0, 0, RH_F32, false};
    struct rh_view view = rh_view_of_matrix(nothing, rows, columns);
    view.below = view.above = 0;
    view.has_unit_diagonal = true;
    return view;
}

#endif
