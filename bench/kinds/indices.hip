/* Kernels that split a flat index into coordinates by `/` and `%`, each against a nest of loops on one core of the
 * host.
 *
 * Times are for an element. A kernel is first launched with one size, which becomes a constant,
 * and then with two others by turns. Arguments choose kernels by name. */
#include <hip/hip_runtime.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <functional>
#include <vector>

#include "timing.h"

#define BOTH __host__ __device__

enum { THREADS = 256, ELEMENTS = 1 << 19, ROUNDS = 8, LAUNCHES = 5 };

enum form { ONCE, STRIDING, CLAMPING };

template <class I> struct extents {
    I x, y, z, w;
};

template <class T, class I> struct view {
    T *data;
    extents<I> size;

    BOTH T &operator()(I x, I y, I z = 0, I w = 0) const { return data[x + size.x * (y + size.y * (z + size.z * w))]; }
};

template <int Rank, class I, class F> __device__ void visit(I i, extents<I> n, const F &f)
{
    if (Rank == 2)
        f(i % n.x, i / n.x, 0, 0);
    else if (Rank == 3)
        f(i % n.x, i / n.x % n.y, i / (n.x * n.y), 0);
    else
        f(i % n.x, i / n.x % n.y, i / n.x / n.y % n.z, i / n.x / n.y / n.z);
}

template <int Rank, class I, class F> __global__ void once(extents<I> n, F f)
{
    I i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n.x * n.y * n.z * n.w)
        visit<Rank>(i, n, f);
}

template <int Rank, class I, class F> __global__ void striding(extents<I> n, F f)
{
    for (I i = blockIdx.x * blockDim.x + threadIdx.x; i < n.x * n.y * n.z * n.w; i += gridDim.x * blockDim.x)
        visit<Rank>(i, n, f);
}

/* With blocks of 1 by N threads, and a step that cannot overflow. */
template <int Rank, class I, class F> __global__ void clamping(I begin, extents<I> n, F f)
{
    const I step = blockDim.y * gridDim.x, end = n.x * n.y * n.z * n.w;
    for (I i = begin + threadIdx.y + blockDim.y * blockIdx.x; i < end; i = i < end - step ? i + step : end)
        visit<Rank>(i, n, f);
}

static void *arrays[3];

/* It writes only the last array. */
struct job {
    std::function<void()> fill, launch, loop;
    double count;
};

/* The inputs are small whole numbers, so that both sides give the same bits. */
template <int Rank, class T, class I, form Form = ONCE, class F> static job make_job(extents<I> n, F f)
{
    I count = n.x * n.y * n.z * n.w;
    auto fill = [] {
        for (int k = 0; k < 3; k++)
            for (int i = 0; i < ELEMENTS; i++)
                ((T *)arrays[k])[i] = T((i + k) * 2654435761u >> 28);
    };
    auto launch = [=] {
        if constexpr (Form == CLAMPING)
            clamping<Rank><<<(count + THREADS - 1) / THREADS, dim3(1, THREADS)>>>(I(0), n, f);
        else if constexpr (Form == STRIDING)
            striding<Rank><<<64, THREADS>>>(n, f);
        else
            once<Rank><<<(count + THREADS - 1) / THREADS, THREADS>>>(n, f);
    };
    auto loop = [=] {
        F body = f;
        for (I w = 0; w < n.w; w++)
            for (I z = 0; z < n.z; z++)
                for (I y = 0; y < n.y; y++)
                    for (I x = 0; x < n.x; x++)
                        body(x, y, z, w);
    };
    return {fill, launch, loop, double(count)};
}

template <class T, class I> static view<T, I> array(int number, I x, I y, I z = 1)
{
    return {(T *)arrays[number], {x, y, z, 1}};
}

template <class I> static job corners(I side)
{
    auto a = array<double, I>(0, side + 4, side + 4), b = array<double, I>(1, side + 4, side + 4),
         out = array<double, I>(2, side + 4, side + 4);
    I from = a.size.x - side - 2;
    return make_job<2, double, I>({side, side, 1, 1}, [=] BOTH(I column, I row, I, I) {
        int x = from + column, y = from + row;
        out(x, y) += a(x - 1, y) * b(x - 1, y) + a(x, y) * b(x, y) + a(x - 1, y - 1) * b(x - 1, y - 1) +
                     a(x, y - 1) * b(x, y - 1);
    });
}

template <class I> static job upwind(I side)
{
    auto flux = array<double, I>(0, side + 4, side), a = array<double, I>(1, side + 4, side),
         out = array<double, I>(2, side + 4, side);
    return make_job<2, double, I>({side, side, 1, 1}, [=] BOTH(I column, I y, I, I) {
        int x = column + 1, far = x - 1, near = x;
        if (flux(x, y) < 5) {
            far = x + 2;
            near = x + 1;
        }
        out(x, y) = flux(x, y) * (a(near, y) - a(far, y));
    });
}

template <class I, form Form> static job stencil(I side)
{
    auto a = array<float, I>(0, side + 2, side + 2), out = array<float, I>(2, side + 2, side + 2);
    return make_job<3, float, I, Form>({side, side, side, 1}, [=] BOTH(I x, I y, I z, I) {
        out(x + 1, y + 1, z + 1) = a(x, y + 1, z + 1) + a(x + 2, y + 1, z + 1) + a(x + 1, y, z + 1) +
                                   a(x + 1, y + 2, z + 1) + a(x + 1, y + 1, z) + a(x + 1, y + 1, z + 2);
    });
}

template <class I, form Form> static job bias(I side)
{
    I channels = 24, images = 300000 / (side * side * channels);
    auto a = array<float, I>(0, side, side, channels), out = array<float, I>(2, side, side, channels);
    const float *biases = (float *)arrays[1];
    return make_job<4, float, I, Form>({side, side, channels, images},
                                       [=] BOTH(I x, I y, I c, I n) { out(x, y, c, n) = a(x, y, c, n) + biases[c]; });
}

template <class I> static job blur(I side)
{
    I planes = 300000 / (side * side);
    auto a = array<float, I>(0, side, side), out = array<float, I>(2, side, side);
    return make_job<3, float, I>({side, side, planes, 1}, [=] BOTH(I x, I y, I z, I) {
        float sum = 0;
        for (I v = y - 1; v <= y + 1; v++)
            for (I u = x - 1; u <= x + 1; u++)
                if (u >= 0 && u < side && v >= 0 && v < side)
                    sum += a(u, v, z);
        out(x, y, z) = sum;
    });
}

template <class I> static job pool(I side)
{
    I planes = 100000 / (side * side);
    auto a = array<float, I>(0, 2 * side + 1, 2 * side), out = array<float, I>(2, side, side);
    return make_job<3, float, I>({side, side, planes, 1}, [=] BOTH(I x, I y, I z, I) {
        out(x, y, z) =
            a(2 * x, 2 * y, z) + a(2 * x + 1, 2 * y, z) + a(2 * x, 2 * y + 1, z) + a(2 * x + 1, 2 * y + 1, z);
    });
}

/* Exchanges the two middle axes. */
template <class I> static job permute(I width)
{
    I heads = 12, length = 50, batch = 300000 / (width * heads * length);
    auto a = array<float, I>(0, width, length, heads), out = array<float, I>(2, width, heads, length);
    return make_job<4, float, I>({width, heads, length, batch},
                                 [=] BOTH(I x, I head, I at, I n) { out(x, head, at, n) = a(x, at, head, n); });
}

/* Returns the time for an element, or -1 if the two sides disagree. */
static double measure(const std::vector<job> &jobs, double *on_host)
{
    double count = 0;
    for (const job &each : jobs)
        count += each.count;
    auto time = [&](std::function<void()> job::*work) {
        jobs[0].fill();
        auto round = [&] {
            for (int launch = 0; launch < LAUNCHES; launch++)
                for (const job &each : jobs)
                    (each.*work)();
        };
        return least_time(ROUNDS, round) / LAUNCHES;
    };
    double on_device = time(&job::launch);
    std::vector<char> got((char *)arrays[2], (char *)arrays[2] + ELEMENTS * sizeof(double));
    *on_host = 1e9 * time(&job::loop) / count;
    return memcmp(got.data(), arrays[2], got.size()) ? -1 : 1e9 * on_device / count;
}

static const struct {
    const char *name;
    std::function<job(int)> make;
    int size;
} kernels[] = {
    {"corners_size_t", corners<size_t>, 301},
    {"corners_int", corners<int>, 301},
    {"upwind_size_t", upwind<size_t>, 301},
    {"stencil_int", stencil<int, ONCE>, 70},
    {"stencil_unsigned", stencil<unsigned, ONCE>, 70},
    {"stencil_striding", stencil<long, STRIDING>, 70},
    {"stencil_clamping", stencil<long, CLAMPING>, 70},
    {"bias_int", bias<int, ONCE>, 56},
    {"bias_striding", bias<size_t, STRIDING>, 28},
    {"bias_unsigned", bias<unsigned, ONCE>, 7},
    {"blur_int", blur<int>, 100},
    {"blur_long", blur<long>, 28},
    {"pool_int", pool<int>, 55},
    {"permute_size_t", permute<size_t>, 80},
    {"permute_int", permute<int>, 20},
};

int main(int argc, char **argv)
{
    for (void *&memory : arrays)
        if (hipMallocManaged(&memory, ELEMENTS * sizeof(double)) != hipSuccess)
            return 1;
    bool failed = false;
    printf("%-18s %5s %9s %9s %9s\n", "ns", "row", "one size", "by turns", "host");
    for (const auto &[name, make, size] : kernels) {
        if (argc > 1 && std::none_of(argv + 1, argv + argc, [name = name](auto word) { return strstr(name, word); }))
            continue;
        double host, others, steady = measure({make(size)}, &host);
        double changing = measure({make(size + 1), make(size + 2)}, &others);
        bool agrees = steady >= 0 && changing >= 0;
        printf("%-18s %5d %9.2f %9.2f %9.2f%s\n", name, size, steady, changing, host, agrees ? "" : "  FAILED");
        failed |= !agrees;
    }
    return failed;
}
