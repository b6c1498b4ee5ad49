/* All of BLAS, plainly. These do what a device's provider cannot, batches of problems too small for it, and everything
 * on a device that has none. */
#include "libraries/blas/epilogue_kernels.h"
#include "libraries/blas/givens.h"
#include "libraries/blas/plan.h"
#include "libraries/common/kernel.h"

/* One item of a view. */
template <class T> struct Matrix {
    const rh_view &view;
    char *base;

    __device__ Matrix(const rh_view &whole, int64_t item)
        : view(whole), base(whole.array.address ? rh_array_item(&whole.array, item) : nullptr)
    {
    }

    __device__ T operator()(int64_t row, int64_t column) const
    {
        int64_t i = view.is_transposed ? column : row, j = view.is_transposed ? row : column;
        bool is_mirrored = view.mirror && !rh_view_stores(&view, i, j), is_hermitian = view.mirror == RH_HERMITIAN;
        if (is_mirrored) {
            int64_t other = i;
            i = j;
            j = other;
        }
        if (!rh_view_stores(&view, i, j) || (i == j && view.has_unit_diagonal))
            return T(i == j);
        T value = load<T>(base, rh_view_offset(&view, i, j), view.array.type);
        if (i == j && is_hermitian)
            return real_part(value);
        return conjugated(value, view.is_conjugated != (is_mirrored && is_hermitian));
    }

    __device__ void set(int64_t row, int64_t column, T value) const
    {
        int64_t i = view.is_transposed ? column : row, j = view.is_transposed ? row : column;
        store<T>(base, rh_view_offset(&view, i, j), view.array.type,
                 i == j && view.mirror == RH_HERMITIAN ? T(real_part(value)) : value);
    }

    /* How far from the diagonal it may be other than zero, towards the left or the right. */
    __device__ int64_t reach(bool leftwards) const
    {
        return view.mirror                       ? rh_most(view.below, view.above)
               : leftwards != view.is_transposed ? view.below
                                                 : view.above;
    }
};

/* Calls body(item, i, j) for each element that d stores. It is not transposed. */
template <class Body> RH_DEVICE void each_result(const rh_blas_plan &plan, Body body)
{
    RH_EACH_Y (k, plan.d.columns * plan.batch) {
        int64_t item = plan.batch == 1 ? 0 : k / plan.d.columns, j = k - item * plan.d.columns;
        RH_EACH_X (i, plan.d.rows)
            if (rh_view_stores(&plan.d, i, j) && (i != j || !plan.d.has_unit_diagonal))
                body(item, i, j);
    }
}

template <class T> RH_DEVICE void finish(const rh_blas_plan &plan, int64_t item, int64_t i, int64_t j, T value, T beta)
{
    if (beta != T(0))
        value = value + times(beta, Matrix<T>(plan.c, item)(i, j));
    Matrix<T>(plan.d, item).set(i, j, value);
}

template <class T> RH_DEVICE void combine(const rh_blas_plan &plan)
{
    T alpha = value_of<T>(plan.alpha), beta = value_of<T>(plan.beta);
    each_result(plan, [&](int64_t item, int64_t i, int64_t j) {
        if (!plan.extra.address || !load<i64>(plan.extra.address, item, plan.extra.type))
            finish(plan, item, i, j, alpha == T(0) ? T(0) : times(alpha, Matrix<T>(plan.a, item)(i, j)), beta);
    });
}

template <class T> RH_DEVICE T row_times_column(const Matrix<T> &a, const Matrix<T> &b, int64_t i, int64_t j)
{
    int64_t first = rh_most(rh_most(i - a.reach(true), j - b.reach(false)), 0);
    int64_t end = rh_least(rh_least(i + a.reach(false), j + b.reach(true)) + 1, rh_view_width(&a.view));
    T sum = 0;
    for (int64_t k = first; k < end; k++)
        sum = sum + a(i, k) * b(k, j);
    return sum;
}

template <class T> RH_DEVICE void multiply(const rh_blas_plan &plan)
{
    T alpha = value_of<T>(plan.alpha), beta = value_of<T>(plan.beta);
    each_result(plan, [&](int64_t item, int64_t i, int64_t j) {
        T sum = 0;
#pragma nounroll
        for (int term = 0; alpha != T(0) && term <= plan.adds_mirror; term++) {
            T product = row_times_column<T>({plan.a, item}, {plan.b, item}, term ? j : i, term ? i : j);
            sum = sum + conjugated(times(alpha, product), term && plan.d.mirror == RH_HERMITIAN);
        }
        finish(plan, item, i, j, sum, beta);
    });
}

/* A block for each tile of d. Both factors are dense, and the block reads each of their elements once. */
template <class T> RH_DEVICE void multiply_tiles(const rh_blas_plan &plan)
{
    static_assert(RH_TILE * RH_TILE == block_size);
    __shared__ T left[RH_TILE][RH_TILE], right[RH_TILE][RH_TILE];
    T alpha = value_of<T>(plan.alpha), beta = value_of<T>(plan.beta);
    int64_t down = rh_tiles_in(plan.d.rows), across = rh_tiles_in(plan.d.columns), depth = rh_view_width(&plan.a);
    unsigned x = threadIdx.x % RH_TILE, y = threadIdx.x / RH_TILE;
    for (int64_t tile = blockIdx.x; tile < down * across * plan.batch; tile += gridDim.x) {
        int64_t item = tile / down / across, i = tile % down * RH_TILE + x, j = tile / down % across * RH_TILE + y;
        T sum = 0;
        for (int64_t k = 0; alpha != T(0) && k < depth; k += RH_TILE) {
            left[y][x] = i < plan.d.rows && k + y < depth ? Matrix<T>(plan.a, item)(i, k + y) : T(0);
            right[y][x] = j < plan.d.columns && k + x < depth ? Matrix<T>(plan.b, item)(k + x, j) : T(0);
            __syncthreads();
            for (int step = 0; step < RH_TILE; step++)
                sum = sum + left[step][x] * right[y][step];
            __syncthreads();
        }
        if (i < plan.d.rows && j < plan.d.columns && rh_view_stores(&plan.d, i, j))
            finish(plan, item, i, j, times(alpha, sum), beta);
    }
}

/* A thread for each column. */
template <class T> RH_DEVICE void solve(const rh_blas_plan &plan)
{
    T alpha = value_of<T>(plan.alpha);
    int64_t n = rh_view_height(&plan.d), columns = rh_view_width(&plan.d);
    RH_EACH_X (thread, columns * plan.batch) {
        int64_t item = thread / columns, j = thread % columns;
        Matrix<T> x(plan.d, item);
        for (int64_t i = 0; alpha == T(0) && i < n; i++)
            x.set(i, j, T(0));
        if (alpha == T(0))
            continue;
        Matrix<T> a(plan.a, item);
        bool is_lower = !a.reach(false);
        for (int64_t step = 0; step < n; step++) {
            int64_t i = is_lower ? step : n - 1 - step;
            int64_t first = is_lower ? rh_most(i - a.reach(true), 0) : i + 1;
            int64_t end = is_lower ? i : rh_least(i + a.reach(false) + 1, n);
            T rest = times(alpha, x(i, j));
            for (int64_t k = first; k < end; k++)
                rest = rest - a(i, k) * x(k, j);
            x.set(i, j, plan.a.has_unit_diagonal ? rest : rest / a(i, i));
        }
    }
}

/* A block for each column. Once an unknown is known, the threads take it out of the equations that are left. */
template <class T> RH_DEVICE void solve_together(const rh_blas_plan &plan)
{
    T alpha = value_of<T>(plan.alpha);
    int64_t n = rh_view_height(&plan.d), columns = rh_view_width(&plan.d);
    for (int64_t column = blockIdx.x; column < columns * plan.batch; column += gridDim.x) {
        int64_t item = column / columns, j = column % columns;
        Matrix<T> x(plan.d, item);
        for (int64_t i = threadIdx.x; i < n; i += block_size)
            x.set(i, j, alpha == T(0) ? T(0) : times(alpha, x(i, j)));
        if (alpha == T(0))
            continue;
        Matrix<T> a(plan.a, item);
        bool is_lower = !a.reach(false);
        for (int64_t step = 0; step < n; step++) {
            int64_t k = is_lower ? step : n - 1 - step;
            int64_t first = is_lower ? k + 1 : rh_most(k - a.reach(false), 0);
            int64_t end = is_lower ? rh_least(k + a.reach(true) + 1, n) : k;
            __syncthreads();
            if (!threadIdx.x && !plan.a.has_unit_diagonal)
                x.set(k, j, x(k, j) / a(k, k));
            __syncthreads();
            for (int64_t i = first + threadIdx.x; i < end; i += block_size)
                x.set(i, j, x(i, j) - a(i, k) * x(k, j));
        }
    }
}

template <class T> RH_DEVICE void find_transform(const rh_blas_plan &plan, int64_t item, T *h)
{
    Matrix<T> given(plan.b, item);
    double flag = given.base ? real_part(given(0, 0)) : plan.parameters[0];
    for (int i = 1; i < RH_TRANSFORM_SIZE; i++) {
        T implied = i == 1 || i == 4 ? 1 : flag == -2 ? 0 : i == 2 ? -1 : 1;
        h[i - 1] = !rh_transform_uses(flag, i) ? implied : given.base ? given(i, 0) : make<T>(plan.parameters[i], 0);
    }
}

template <class T> RH_DEVICE void rotate(const rh_blas_plan &plan)
{
    each_result(plan, [&](int64_t item, int64_t i, int64_t) {
        Matrix<T> x(plan.c, item), y(plan.d, item);
        T first = x(i, 0), second = y(i, 0), cosine = real_part(value_of<T>(plan.alpha)), sine = value_of<T>(plan.beta);
        T h[4] = {cosine, -conjugated(sine), sine, cosine};
        if (plan.operation == RH_TRANSFORM)
            find_transform(plan, item, h);
        x.set(i, 0, plan.operation == RH_SWAP ? second : h[0] * first + h[2] * second);
        y.set(i, 0, plan.operation == RH_SWAP ? first : h[1] * first + h[3] * second);
    });
}

RH_CLASSIC_KERNELS(combine, rh_blas_plan)
RH_KERNEL(combine, i64, rh_blas_plan)
RH_CLASSIC_KERNELS(multiply, rh_blas_plan)
RH_KERNEL(multiply, i64, rh_blas_plan)
RH_CLASSIC_KERNELS(multiply_tiles, rh_blas_plan)
RH_KERNEL(multiply_tiles, i64, rh_blas_plan)
RH_CLASSIC_KERNELS(solve, rh_blas_plan)
RH_CLASSIC_KERNELS(solve_together, rh_blas_plan)
RH_CLASSIC_KERNELS(rotate, rh_blas_plan)

RH_PLAIN_KERNEL make_rotations(const rh_blas_plan plan)
{
    RH_EACH_X (item, plan.batch) {
        Matrix<c64> a(plan.a, item), b(plan.b, item);
        rh_rotation g = {{a(0, 0).re, a(0, 0).im}, {b(0, 0).re, b(0, 0).im}, {}, {}};
        if (rh_is_complex(plan.compute))
            rh_make_complex_rotation(&g);
        else
            rh_make_real_rotation(&g);
        a.set(0, 0, {g.a[0], g.a[1]});
        b.set(0, 0, {g.b[0], g.b[1]});
        Matrix<c64>(plan.c, item).set(0, 0, g.c[0]);
        Matrix<c64>(plan.d, item).set(0, 0, {g.s[0], g.s[1]});
    }
}

RH_PLAIN_KERNEL make_transforms(const rh_blas_plan plan)
{
    RH_EACH_X (item, plan.batch) {
        Matrix<f64> d1(plan.a, item), d2(plan.b, item), x1(plan.c, item), y1(plan.d, item);
        rh_transform t = {d1(0, 0), d2(0, 0), x1(0, 0), y1(0, 0), {}};
        rh_make_transform(&t);
        d1.set(0, 0, t.d1);
        d2.set(0, 0, t.d2);
        x1.set(0, 0, t.x1);
        for (int i = 0; i < RH_TRANSFORM_SIZE; i++)
            if (rh_transform_uses(t.h[0], i))
                store(rh_array_item(&plan.extra, item), i, plan.extra.type, t.h[i]);
    }
}

RH_DEVICE rh_blas_partial term_of(const rh_blas_plan &plan, int64_t item, int64_t i)
{
    c64 x = Matrix<c64>(plan.a, item)(i, 0);
    if (plan.operation == RH_DOT)
        x = x * Matrix<c64>(plan.b, item)(i, 0);
    else
        x = plan.operation == RH_NORM ? x.re * x.re + x.im * x.im : fabs(x.re) + fabs(x.im);
    return {x.re, x.im, i + 1};
}

/* An index of 0 stands for no element. Of equal ones the first wins. */
RH_DEVICE rh_blas_partial join(rh_blas_operation operation, rh_blas_partial a, rh_blas_partial b)
{
    if (operation != RH_LARGEST && operation != RH_SMALLEST)
        return {a.re + b.re, a.im + b.im, 0};
    bool is_better = operation == RH_LARGEST ? b.re > a.re : b.re < a.re;
    return !a.index || (b.index && (is_better || (b.re == a.re && b.index < a.index))) ? b : a;
}

/* A thread for each run, whose elements lie `runs` apart. */
RH_PLAIN_KERNEL reduce(const rh_blas_reduction step)
{
    const rh_blas_plan &plan = step.plan;
    RH_EACH_Y (item, plan.batch)
        RH_EACH_X (run, step.runs) {
            rh_blas_partial all = {0, 0, 0};
            for (int64_t i = run; i < step.length; i += step.runs)
                all = join(plan.operation, all, step.from ? step.from[item * step.length + i] : term_of(plan, item, i));
            if (step.to)
                step.to[item * step.runs + run] = all;
            else if (rh_is_integer(plan.d.array.type))
                Matrix<i64>(plan.d, item).set(0, 0, all.index);
            else
                Matrix<c64>(plan.d, item).set(0, 0, {plan.operation == RH_NORM ? sqrt(all.re) : all.re, all.im});
        }
}

RH_PLAIN_KERNEL list_items(const rh_blas_listing listing)
{
    RH_EACH_X (item, listing.batch)
        listing.list[item] = rh_array_item(&listing.array, item);
}
