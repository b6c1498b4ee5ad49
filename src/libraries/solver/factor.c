/* Cholesky's factorisation row by row, and QR by Givens rotations after George and Heath, "Solution of sparse linear
 * least squares problems using Givens rotations" (1980). An entry's leader is the first row of r that it touches. A
 * row's *parent* is the column of its second element, and has all its later columns too. */
#include <complex.h>
#include <math.h>
#include <stdlib.h>

#include "libraries/solver/direct.h"

enum { NONE = -1 };

/* Of a row of r and a row of the matrix. */
struct rotation {
    int pivot, row;
    double _Complex cosine, sine;
};

/* An element for each row of r. `first` and `next` make lists of rows. */
struct workspace {
    int *first, *next, *marks;
    size_t *places;
    double _Complex *dense;
};

static int *indices_of(const struct rh_factor *factor)
{
    return (int *)factor->indices.bytes;
}

static void find_leaders(struct rh_entries *matrix, bool is_qr)
{
    struct rh_entry *items = matrix->items;
    for (size_t i = 0; i < matrix->count; i++)
        items[i].leader = items[i].row;
    qsort(items, matrix->count, sizeof *items, rh_entry_compare);
    if (!is_qr)
        return;
    for (size_t i = 0; i < matrix->count; i++)
        items[i].leader = i && items[i - 1].row == items[i].row ? items[i - 1].leader : items[i].column;
    qsort(items, matrix->count, sizeof *items, rh_entry_compare);
}

static void enlist(struct workspace *work, int row, int list)
{
    work->next[row] = work->first[list];
    work->first[list] = row;
}

static void add_column(struct rh_factor *factor, struct workspace *work, int row, int column)
{
    if (column >= row && work->marks[column] != row)
        rh_buffer_append(&factor->indices, &column, sizeof column);
    work->marks[column] = row;
}

static int compare_ints(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

/* A row has the columns of the entries that it leads, and those of its children. */
static bool find_pattern(struct rh_factor *factor, const struct rh_entries *matrix, struct workspace *work)
{
    const struct rh_entry *entry = matrix->items, *end = entry + matrix->count;
    for (int row = 0; row < factor->columns; row++)
        work->first[row] = work->marks[row] = NONE;
    for (int row = 0; row < factor->columns; row++) {
        add_column(factor, work, row, row);
        for (; entry < end && entry->leader == row; entry++)
            add_column(factor, work, row, entry->column);
        for (int child = work->first[row]; child != NONE; child = work->next[child])
            for (size_t at = factor->starts[child] + 1; at < factor->starts[child + 1]; at++)
                add_column(factor, work, row, indices_of(factor)[at]);
        if (factor->indices.failed)
            return false;
        size_t start = factor->starts[row], count = factor->indices.size / sizeof(int) - start;
        factor->starts[row + 1] = start + count;
        qsort(indices_of(factor) + start, count, sizeof(int), compare_ints);
        if (count > 1)
            enlist(work, row, indices_of(factor)[start + 1]);
    }
    return (factor->values = calloc(factor->starts[factor->columns] + 1, sizeof *factor->values));
}

/* A finished row waits in the list of the next row that it changes. */
static void move_on(const struct rh_factor *factor, struct workspace *work, int row)
{
    if (++work->places[row] < factor->starts[row + 1])
        enlist(work, row, indices_of(factor)[work->places[row]]);
}

static void cholesky(struct rh_factor *factor, const struct rh_entries *matrix, struct workspace *work)
{
    const struct rh_entry *entry = matrix->items, *end = entry + matrix->count;
    const int *indices = indices_of(factor);
    double _Complex *values = factor->values, *dense = work->dense;
    for (int row = 0; row < factor->columns; row++)
        work->first[row] = NONE;
    for (int row = 0; row < factor->columns; row++) {
        for (; entry < end && entry->leader == row; entry++)
            dense[entry->column] += entry->column >= row ? entry->value : 0;
        for (int earlier = work->first[row], next; earlier != NONE; earlier = next) {
            double _Complex weight = conj(values[work->places[earlier]]);
            for (size_t at = work->places[earlier]; at < factor->starts[earlier + 1]; at++)
                dense[indices[at]] -= weight * values[at];
            next = work->next[earlier];
            move_on(factor, work, earlier);
        }
        if (!(creal(dense[row]) > 0))
            return;
        double pivot = sqrt(creal(dense[row]));
        for (size_t at = factor->starts[row]; at < factor->starts[row + 1]; at++) {
            values[at] = dense[indices[at]] / pivot;
            dense[indices[at]] = 0;
        }
        values[work->places[row] = factor->starts[row]] = pivot;
        move_on(factor, work, row);
    }
}

static void rotate(const struct rotation *rotation, double _Complex *upper, double _Complex *lower)
{
    double _Complex old = *upper;
    *upper = conj(rotation->cosine) * old + conj(rotation->sine) * *lower;
    *lower = rotation->cosine * *lower - rotation->sine * old;
}

/* Ends with nothing left of the row, if need be by swapping it with an empty one. */
static void rotate_in(struct rh_factor *factor, int row, int pivot, double _Complex *dense)
{
    const int *indices = indices_of(factor);
    while (pivot != NONE) {
        size_t start = factor->starts[pivot], end = factor->starts[pivot + 1];
        if (dense[pivot] != 0) {
            double length = hypot(cabs(factor->values[start]), cabs(dense[pivot]));
            struct rotation rotation = {pivot, row, factor->values[start] / length, dense[pivot] / length};
            bool was_empty = factor->values[start] == 0;
            rh_buffer_append(&factor->rotations, &rotation, sizeof rotation);
            for (size_t at = start; at < end; at++)
                rotate(&rotation, &factor->values[at], &dense[indices[at]]);
            dense[pivot] = 0;
            if (was_empty)
                return;
        }
        pivot = end - start > 1 ? indices[start + 1] : NONE;
    }
}

static void qr(struct rh_factor *factor, const struct rh_entries *matrix, double _Complex *dense)
{
    for (const struct rh_entry *entry = matrix->items, *end = entry + matrix->count; entry < end; entry++) {
        dense[entry->column] += entry->value;
        if (entry + 1 == end || entry[1].row != entry->row)
            rotate_in(factor, entry->row, entry->leader, dense);
    }
}

bool rh_factor_init(struct rh_factor *factor, struct rh_entries *matrix, bool is_qr)
{
    size_t count = (size_t)matrix->columns + 1;
    *factor = (struct rh_factor){
        .rows = matrix->rows, .columns = matrix->columns, .is_qr = is_qr, .starts = calloc(count, sizeof(size_t))};
    struct workspace work = {calloc(count, sizeof(int)), calloc(count, sizeof(int)), calloc(count, sizeof(int)),
                             calloc(count, sizeof(size_t)), calloc(count, sizeof(double _Complex))};
    find_leaders(matrix, is_qr);
    bool has_memory = factor->starts && work.first && work.next && work.marks && work.places && work.dense &&
                      find_pattern(factor, matrix, &work);
    if (has_memory && is_qr)
        qr(factor, matrix, work.dense);
    else if (has_memory)
        cholesky(factor, matrix, &work);
    free(work.first);
    free(work.next);
    free(work.marks);
    free(work.places);
    free(work.dense);
    if (has_memory && !factor->rotations.failed)
        return true;
    rh_factor_finish(factor);
    return false;
}

void rh_factor_finish(struct rh_factor *factor)
{
    free(factor->starts);
    free(factor->values);
    rh_buffer_finish(&factor->indices);
    rh_buffer_finish(&factor->rotations);
    *factor = (struct rh_factor){0};
}

int rh_factor_find_pivot(const struct rh_factor *factor, double tolerance)
{
    for (int row = 0; row < factor->columns; row++)
        if (!(cabs(factor->values[factor->starts[row]]) > fmax(tolerance, 0)))
            return row;
    return NONE;
}

void rh_factor_solve(const struct rh_factor *factor, double _Complex *b, double _Complex *x)
{
    const struct rotation *rotations = (const struct rotation *)factor->rotations.bytes;
    const int *indices = indices_of(factor);
    for (int row = 0; row < factor->columns; row++) {
        x[row] = factor->is_qr ? 0 : b[row] / factor->values[factor->starts[row]];
        for (size_t at = factor->starts[row] + 1; !factor->is_qr && at < factor->starts[row + 1]; at++)
            b[indices[at]] -= conj(factor->values[at]) * x[row];
    }
    for (size_t i = 0; i < factor->rotations.size / sizeof *rotations; i++)
        rotate(&rotations[i], &x[rotations[i].pivot], &b[rotations[i].row]);
    for (int row = factor->columns; row--;) {
        for (size_t at = factor->starts[row] + 1; at < factor->starts[row + 1]; at++)
            x[row] -= factor->values[at] * x[indices[at]];
        x[row] /= factor->values[factor->starts[row]];
    }
}
