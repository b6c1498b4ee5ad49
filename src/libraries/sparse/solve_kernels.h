/* Kernels that solve triangular and banded systems, and that factor without fill. */
#include "libraries/sparse/entries.h"

/* Several levels are given to one block. */
template <class Visit> RH_DEVICE void each_row(const rh_sweep &work, i64 columns, Visit visit)
{
    for (i64 level = work.first; level < work.end; level++) {
        i64 start = work.starts[level], count = work.starts[level + 1] - start;
        RH_EACH_Y (column, columns) {
            RH_EACH_X (n, count) {
                visit(work.order[start + n], column);
            }
        }
        __syncthreads();
    }
}

RH_DEVICE void note_pivot(const rh_sweep &work, rh_pivot kind, i64 row)
{
    atomicMin((unsigned long long *)&work.pivots[kind], (unsigned long long)row);
}

template <class T> RH_DEVICE void solve_rows(const rh_sweep &work)
{
    const rh_matrix &a = work.a, &x = work.x;
    T alpha = value_of<T>(work.alpha);
    each_row(work, x.columns, [&](i64 i, i64 j) {
        T sum = times(alpha, element<T>(work.b, i, j)), pivot = 0;
        for (i64 k = start_of(a, i), end = start_of(a, i + 1); k < end; k++) {
            i64 column = column_at(a, k), slot = slot_of(a, k, 0, 0);
            if (column == i && !a.style.has_unit_diagonal)
                pivot = value_at<T>(a, slot);
            else if (a.style.is_upper ? column > i : column < i)
                sum = sum - value_at<T>(a, slot) * ((const T *)x.values)[column * x.down + j * x.across];
        }
        if (pivot == T(0) && !a.style.has_unit_diagonal)
            note_pivot(work, RH_ZERO, i);
        ((T *)x.values)[i * x.down + j * x.across] = pivot == T(0) ? sum : sum / pivot;
    });
}

template <class T> RH_DEVICE T &stored(const rh_matrix &a, i64 k)
{
    return ((T *)a.values)[slot_of(a, k, 0, 0)];
}

/* Calls visit(k, l) for each column that two sorted runs of entries share. */
template <class Visit> RH_DEVICE void each_match(const rh_matrix &a, i64 k, i64 k_end, i64 l, i64 l_end, Visit visit)
{
    while (k < k_end && l < l_end) {
        i64 difference = column_at(a, k) - column_at(a, l);
        if (!difference)
            visit(k, l);
        k += difference <= 0;
        l += difference >= 0;
    }
}

template <class T> RH_DEVICE void factor_lu(const rh_sweep &work)
{
    const rh_matrix &a = work.a;
    each_row(work, 1, [&](i64 i, i64) {
        i64 end = start_of(a, i + 1);
        for (i64 k = start_of(a, i); k < end && column_at(a, k) < i; k++) {
            i64 above = column_at(a, k), diagonal = find_column(a, above, above);
            if (diagonal < 0 || stored<T>(a, diagonal) == T(0))
                break;
            T factor = stored<T>(a, k) = stored<T>(a, k) / stored<T>(a, diagonal);
            each_match(a, k + 1, end, diagonal + 1, start_of(a, above + 1), [&](i64 own, i64 other) {
                stored<T>(a, own) = stored<T>(a, own) - factor * stored<T>(a, other);
            });
        }
        i64 diagonal = find_column(a, i, i);
        Real<T> size = diagonal < 0 ? 0 : magnitude(stored<T>(a, diagonal));
        if (diagonal >= 0 && work.boost.type && size <= value_of<double>(work.boost_below)) {
            stored<T>(a, diagonal) = value_of<T>(work.boost);
            return;
        }
        if (size == 0)
            note_pivot(work, RH_ZERO, i);
        if (size <= work.tolerance)
            note_pivot(work, RH_SINGULAR, i);
    });
}

template <class T> RH_DEVICE void factor_cholesky(const rh_sweep &work)
{
    const rh_matrix &a = work.a;
    each_row(work, 1, [&](i64 i, i64) {
        i64 start = start_of(a, i), end = start_of(a, i + 1);
        Real<T> squares = 0;
        for (i64 k = start; k < end && column_at(a, k) < i; k++) {
            i64 above = column_at(a, k), diagonal = find_column(a, above, above);
            if (diagonal < 0 || stored<T>(a, diagonal) == T(0))
                break;
            T sum = 0;
            each_match(a, start, k, start_of(a, above), diagonal,
                       [&](i64 own, i64 other) { sum = sum + stored<T>(a, own) * conjugated(stored<T>(a, other)); });
            T value = stored<T>(a, k) = (stored<T>(a, k) - sum) / stored<T>(a, diagonal);
            squares += real_part(value * conjugated(value));
        }
        i64 diagonal = find_column(a, i, i);
        T rest = diagonal < 0 ? T(0) : stored<T>(a, diagonal) - T(squares);
        if (diagonal >= 0)
            stored<T>(a, diagonal) = sqrt(magnitude(rest));
        if (rest == T(0))
            note_pivot(work, RH_ZERO, i);
        if (real_part(rest) <= work.tolerance * work.tolerance)
            note_pivot(work, RH_SINGULAR, i);
    });
}

/* Elimination with partial pivoting, in a window that slides down the diagonal. Its last column is the right side. */
template <class T, int half> RH_DEVICE void solve_bands(const rh_bands &work)
{
    constexpr int width = 2 * half + 1;
    i64 size = work.x.rows, systems = work.x.columns;
    RH_EACH_X (system, systems) {
        auto x = [&](i64 i) -> T & { return ((T *)work.x.values)[i * work.x.down + system * work.x.across]; };
        auto upper = [&](i64 i, int j) -> T & { return ((T *)work.factors)[(i * width + j) * systems + system]; };
        T window[half + 1][width + 1] = {};
        for (i64 i = -half; i < size; i++) {
            for (int j = 0; j < width; j++)
                window[half][j] = i + half < size && i + j >= 0 && i + j < size
                                      ? ((const T *)work.diagonals[j])[(i + half) * work.down + system * work.across]
                                      : T(0);
            window[half][width] = i + half < size ? x(i + half) : T(0);
            for (int row = 1; row <= half; row++) {
                bool swaps = i >= 0 && magnitude(window[row][0]) > magnitude(window[0][0]);
                for (int j = 0; j <= width; j++) {
                    T top = window[0][j];
                    window[0][j] = swaps ? window[row][j] : top;
                    window[row][j] = swaps ? top : window[row][j];
                }
            }
            T pivots[width + 1];
            for (int j = 0; j <= width; j++) {
                pivots[j] = window[0][j];
                if (i >= 0)
                    (j < width ? upper(i, j) : x(i)) = pivots[j];
            }
            for (int row = 1; row <= half; row++) {
                T factor = i >= 0 ? window[row][0] / pivots[0] : T(0);
                for (int j = 1; j < width; j++)
                    window[row - 1][j - 1] = window[row][j] - factor * pivots[j];
                window[row - 1][width - 1] = 0;
                window[row - 1][width] = window[row][width] - factor * pivots[width];
            }
        }
        for (i64 i = size - 1; i >= 0; i--) {
            T sum = x(i);
            for (int j = 1; j < width && i + j < size; j++)
                sum = sum - upper(i, j) * x(i + j);
            x(i) = sum / upper(i, 0);
        }
    }
}

template <class T> RH_DEVICE void solve_three_bands(const rh_bands &work)
{
    solve_bands<T, 1>(work);
}

template <class T> RH_DEVICE void solve_five_bands(const rh_bands &work)
{
    solve_bands<T, 2>(work);
}

RH_CLASSIC_KERNELS(solve_rows, rh_sweep)
RH_CLASSIC_KERNELS(factor_lu, rh_sweep)
RH_CLASSIC_KERNELS(factor_cholesky, rh_sweep)
RH_CLASSIC_KERNELS(solve_three_bands, rh_bands)
RH_CLASSIC_KERNELS(solve_five_bands, rh_bands)
