/* How kernels go through the entries of a matrix, whatever its format. */
#ifndef RH_LIBRARIES_SPARSE_ENTRIES_H
#define RH_LIBRARIES_SPARSE_ENTRIES_H

#include "libraries/common/kernel.h"
#include "libraries/sparse/kernels.h"

/* Indices count from zero here. ELL's padding has a negative column. */
struct Entry {
    i64 row, column, slot;
};

struct Row {
    i64 index, start, length;
};

RH_DEVICE void set_index(const rh_indices &indices, i64 i, i64 value)
{
    store_real<i64>(indices.address, i << indices.skips_one, indices.type, value);
}

RH_DEVICE i64 start_of(const rh_matrix &a, i64 row)
{
    return rh_index(&a.major, row) - a.style.base;
}

RH_DEVICE i64 column_at(const rh_matrix &a, i64 k)
{
    return rh_index(&a.minor, k) - a.style.base;
}

/* Most blocks are single numbers, and a division is dear. */
RH_DEVICE i64 block_of(i64 i, i64 size)
{
    return size == 1 ? i : i / size;
}

RH_DEVICE i64 slot_of(const rh_matrix &a, i64 k, i64 i, i64 j)
{
    if (a.places)
        return a.places[k];
    return k * a.block_rows * a.block_columns +
           (a.has_blocks_by_columns ? j * a.block_rows + i : i * a.block_columns + j);
}

/* The first place from `low` with an index of at least `value`, or else `high`. */
RH_DEVICE i64 lower_bound(const rh_indices &indices, i64 low, i64 high, i64 value)
{
    while (low < high) {
        i64 middle = low + (high - low) / 2;
        if (rh_index(&indices, middle) < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The place of a column in a sorted row of a CSR matrix, or -1. */
RH_DEVICE i64 find_column(const rh_matrix &a, i64 row, i64 column)
{
    i64 end = start_of(a, row + 1), k = lower_bound(a.minor, start_of(a, row), end, column + a.style.base);
    return k < end && column_at(a, k) == column ? k : -1;
}

/* These two need rh_is_by_rows(). */
RH_DEVICE Row row_of(const rh_matrix &a, i64 i)
{
    if (a.format != RH_CSR)
        return {i, 0, a.format == RH_DENSE ? a.columns : a.count};
    if (!a.major.address)
        return {i, 0, 0};
    i64 row = block_of(i, a.block_rows), start = start_of(a, row);
    i64 end = a.ends.address ? rh_index(&a.ends, row) - a.style.base : start_of(a, row + 1);
    return {i, start, (end - start) * a.block_columns};
}

RH_DEVICE Entry entry_in(const rh_matrix &a, const Row &row, i64 n)
{
    if (a.format == RH_DENSE)
        return {row.index, n, row.index * a.down + n * a.across};
    i64 block = block_of(n, a.block_columns), j = n - block * a.block_columns;
    i64 k = a.format == RH_ELL ? n * a.rows + row.index : row.start + block, column = column_at(a, k);
    i64 i = row.index - block_of(row.index, a.block_rows) * a.block_rows;
    return {row.index, a.format == RH_ELL && column >= a.columns ? -1 : column * a.block_columns + j,
            slot_of(a, k, i, j)};
}

/* Takes a number below rh_slots(), and heeds a transposition. An entry outside the matrix counts as padding. */
RH_DEVICE Entry entry_at(const rh_matrix &a, i64 n)
{
    i64 size = a.block_rows * a.block_columns, k = block_of(n, size), inner = n - k * size;
    i64 side = a.has_blocks_by_columns ? a.block_rows : a.block_columns;
    i64 slow = block_of(inner, side), fast = inner - slow * side;
    i64 row = a.format == RH_CSR   ? lower_bound(a.major, 1, a.rows + 1, k + a.style.base + 1) - 1
              : a.format == RH_COO ? start_of(a, k)
                                   : k % a.rows;
    i64 column = row >= 0 && row < a.rows ? column_at(a, k) : -1;
    if (column < 0 || column >= a.columns)
        return {-1, -1, n};
    row = row * a.block_rows + (a.has_blocks_by_columns ? fast : slow);
    column = column * a.block_columns + (a.has_blocks_by_columns ? slow : fast);
    return {a.is_transposed ? column : row, a.is_transposed ? row : column, a.places ? a.places[k] : n};
}

RH_DEVICE rh_matrix item_of(rh_matrix a, i64 item)
{
    auto advance = [&](void *&address, i64 stride, rh_number type) {
        address = (char *)address + (a.batch > 1 ? item * stride * rh_size_of(type) : 0);
    };
    advance(a.major.address, a.major_stride << a.major.skips_one, a.major.type);
    advance(a.minor.address, a.stride << a.minor.skips_one, a.minor.type);
    advance(a.values, a.stride, a.type);
    return a;
}

template <class T> RH_DEVICE T value_at(const rh_matrix &a, i64 slot)
{
    T value;
    if (!__is_same(T, i64) && a.type == RH_I8)
        value = make<T>(((const int8_t *)a.values)[slot], 0);
    else
        value = load<T>(a.values, slot, a.type);
    return conjugated(value, a.is_conjugated);
}

template <class T> RH_DEVICE T element(const rh_matrix &dense, i64 i, i64 j)
{
    return value_at<T>(dense, i * dense.down + j * dense.across);
}

/* What is there is not read if its factor is zero. */
template <class T> RH_DEVICE void update(const rh_matrix &c, i64 slot, T factor, T term)
{
    store(c.values, slot, c.type, factor == T(0) ? term : term + times(factor, load<T>(c.values, slot, c.type)));
}

RH_DEVICE i64 add_atomically(i64 *address, i64 value)
{
    return (i64)atomicAdd((unsigned long long *)address, (unsigned long long)value);
}

RH_DEVICE void raise_atomically(i64 *address, i64 value)
{
    if (value > __hip_atomic_load(address, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT))
        atomicMax((unsigned long long *)address, (unsigned long long)value);
}

#endif
