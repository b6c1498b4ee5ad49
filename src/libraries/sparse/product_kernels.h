/* Kernels with a sparse operand and dense ones. */
#include "libraries/sparse/entries.h"

/* With no a, this only scales c. */
template <class T> RH_DEVICE void multiply_rows(const rh_product &work)
{
    T alpha = value_of<T>(work.alpha), beta = value_of<T>(work.beta);
    RH_EACH_Y (column, work.c.columns * work.c.batch) {
        i64 item = work.c.batch > 1 ? column / work.c.columns : 0, j = column - item * work.c.columns;
        rh_matrix a = item_of(work.a, item), b = item_of(work.b, item), c = item_of(work.c, item);
        RH_EACH_X (n, work.rows) {
            i64 i = n;
            if (work.mask.address)
                i = (rh_index(&work.mask, n / a.block_rows) - a.style.base) * a.block_rows + n % a.block_rows;
            Row row = work.a.format && alpha != T(0) ? row_of(a, i) : Row{};
            T sum = 0;
            for (i64 k = 0; k < row.length; k++) {
                Entry entry = entry_in(a, row, k);
                if (entry.column >= 0)
                    sum = sum + value_at<T>(a, entry.slot) * element<T>(b, entry.column, j);
            }
            update(c, i * c.down + j * c.across, beta, times(alpha, sum));
        }
    }
}

/* The usual case: CSR with 32-bit indices, one type, and vectors without gaps. */
template <class T> RH_DEVICE T plain_sum(const rh_product &work, i64 row, int lane, int lanes)
{
    const int *starts = (const int *)work.a.major.address, *columns = (const int *)work.a.minor.address;
    int base = work.a.style.base;
    const T *values = (const T *)work.a.values, *x = (const T *)work.b.values - base;
    T sum = 0;
    for (int k = starts[row] - base + lane, end = starts[row + 1] - base; k < end; k += lanes)
        sum = sum + values[k] * x[columns[k]];
    return sum;
}

template <class T> RH_DEVICE void finish_plain(const rh_product &work, i64 row, T sum)
{
    T alpha = value_of<T>(work.alpha), beta = value_of<T>(work.beta), *y = (T *)work.c.values + row;
    sum = alpha == T(0) ? T(0) : times(alpha, sum);
    *y = beta == T(0) ? sum : sum + times(beta, *y);
}

template <class T> RH_DEVICE void multiply_plain(const rh_product &work)
{
    RH_EACH_X (row, work.rows) {
        finish_plain(work, row, plain_sum<T>(work, row, 0, 1));
    }
}

template <class T> RH_DEVICE void multiply_together(const rh_product &work)
{
    __shared__ T sums[block_size];
    int self = (int)threadIdx.x, lane = self & (work.lanes - 1), rows = block_size / work.lanes;
    for (i64 first = (i64)blockIdx.x * rows; first < work.rows; first += (i64)gridDim.x * rows) {
        i64 row = first + self / work.lanes;
        sums[self] = row < work.rows ? plain_sum<T>(work, row, lane, work.lanes) : T(0);
        __syncthreads();
        if (self < rows && first + self < work.rows) {
            T sum = 0;
            for (int i = 0; i < work.lanes; i++)
                sum = sum + sums[self * work.lanes + ((i + self) & (work.lanes - 1))];
            finish_plain(work, first + self, sum);
        }
        __syncthreads();
    }
}

/* Adds to c, which has the type that is computed in. */
template <class T> RH_DEVICE void multiply_entries(const rh_product &work)
{
    T alpha = value_of<T>(work.alpha);
    RH_EACH_Y (column, alpha == T(0) ? 0 : work.c.columns * work.c.batch) {
        i64 item = work.c.batch > 1 ? column / work.c.columns : 0, j = column - item * work.c.columns;
        rh_matrix a = item_of(work.a, item), b = item_of(work.b, item), c = item_of(work.c, item);
        RH_EACH_X (n, rh_slots(&a)) {
            Entry entry = entry_at(a, n);
            if (entry.column < 0 || (work.skips_diagonal && entry.row == entry.column))
                continue;
            T term = times(alpha, value_at<T>(a, entry.slot) * element<T>(b, entry.column, j));
            Real<T> *parts = (Real<T> *)((T *)c.values + entry.row * c.down + j * c.across);
            atomicAdd(parts, real_part(term));
            if constexpr (is_complex<T>)
                atomicAdd(parts + 1, imaginary_part(term));
        }
    }
}

/* Here a and b are dense, and only the entries that c has are worked out. */
template <class T> RH_DEVICE void sample_product(const rh_product &work)
{
    T alpha = value_of<T>(work.alpha), beta = value_of<T>(work.beta);
    RH_EACH_Y (item, work.c.batch) {
        rh_matrix a = item_of(work.a, item), b = item_of(work.b, item), c = item_of(work.c, item);
        RH_EACH_X (n, rh_slots(&c)) {
            Entry entry = entry_at(c, n);
            if (entry.column < 0)
                continue;
            T sum = 0;
            for (i64 k = 0; k < a.columns; k++)
                sum = sum + element<T>(a, entry.row, k) * element<T>(b, k, entry.column);
            update(c, entry.slot, beta, times(alpha, sum));
        }
    }
}

/* x is sparse, and y dense. */
template <class T> RH_DEVICE void step_vectors(const rh_vector_work &work)
{
    const rh_matrix &x = work.x, &y = work.y;
    T alpha = value_of<T>(work.alpha), beta = value_of<T>(work.beta);
    RH_EACH_X (k, x.count) {
        i64 i = column_at(x, k);
        bool gathers = work.step <= RH_GATHER_AND_CLEAR;
        T of_x = gathers ? T(0) : value_at<T>(x, k), of_y = work.step == RH_SCATTER ? T(0) : value_at<T>(y, i);
        if (gathers || work.step == RH_TURN)
            store(x.values, k, x.type, gathers ? of_y : alpha * of_x + beta * of_y);
        if (work.step != RH_GATHER)
            store(y.values, i, y.type,
                  work.step == RH_TURN         ? alpha * of_y - beta * of_x
                  : work.step == RH_ADD_SCALED ? of_y + times(alpha, of_x)
                                               : of_x);
    }
}

RH_CLASSIC_KERNELS(multiply_rows, rh_product)
RH_KERNEL(multiply_rows, i64, rh_product)
RH_CLASSIC_KERNELS(multiply_plain, rh_product)
RH_CLASSIC_KERNELS(multiply_together, rh_product)
RH_CLASSIC_KERNELS(multiply_entries, rh_product)
RH_CLASSIC_KERNELS(sample_product, rh_product)
RH_CLASSIC_KERNELS(step_vectors, rh_vector_work)

/* Gathers or scatters values of any type. */
RH_PLAIN_KERNEL move_elements(const rh_vector_work work)
{
    i64 size = rh_size_of(work.x.type);
    RH_EACH_X (k, work.x.count) {
        char *of_x = (char *)work.x.values + k * size, *of_y = (char *)work.y.values + column_at(work.x, k) * size;
        for (i64 i = 0; i < size; i++)
            (work.step == RH_SCATTER ? of_y : of_x)[i] = (work.step == RH_SCATTER ? of_x : of_y)[i];
    }
}
