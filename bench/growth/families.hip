/* Kernels whose size is a parameter. EACH(f) is f(0) f(1) ... f(N - 1), and EACH_TENTH(f) is the first tenth of that.
 * Each kernel is a row of the table, but for `empty`, which gives the fixed costs. */
#include <hip/hip_runtime.h>

#ifndef N
#define N 10
#define EACH(f) f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9)
#define EACH_TENTH(f) f(0)
#endif

// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-branch-clone, readability-function-size)
#define CLOSE(t) }

__device__ static int thread()
{
    return int(blockIdx.x * blockDim.x + threadIdx.x);
}

__global__ void empty(int *out)
{
    out[thread()] = 0;
}

__global__ void window_unrolled(const unsigned *in, unsigned *out, int n, int w)
{
    int i = thread(), x = i % 64, y = i / 64;
    unsigned sum = in[i] - 1;
#pragma unroll
    for (int t = 0; t < N; t++) {
        int u = x + t % 20 - 10, v = y + t / 20 - 10;
        if (u >= 0 && u < n / 64 && v >= 0 && v < w * 9)
            sum += in[v * (n / 64) + u];
    }
    out[i] = sum;
}

__device__ static float pixel(const float *in, int x, int y, int w, int h)
{
    return x < 0 || y < 0 || x >= w || y >= h ? 0 : in[y * w + x];
}

__global__ void window_written_out(const float *in, const float *weights, float *out, int w, int h)
{
    int x = thread(), y = int(blockIdx.y);
    float sum = 0;
#define TAP(t) sum += weights[t] * pixel(in, x + t % 20 - 10, y + t / 20 - 10, w, h);
    EACH(TAP)
    if (x < w)
        out[y * w + x] = sum;
}

__global__ void window_clamped(const float *in, float *out, int w, int h)
{
    int x = thread(), y = int(blockIdx.y);
    float most = 0;
#define CLAMPED(t)                                                                                                     \
    most = fmaxf(most, in[min(max(y + t / 20 - 10, 0), h - 1) * w + min(max(x + t % 20 - 10, 0), w - 1)]);
    EACH(CLAMPED)
    out[y * w + x] = most;
}

__global__ void loops_nested(const int *in, int *out)
{
    int i = thread(), sum = 0;
#define OPEN(t)                                                                                                        \
    for (int k##t = 0, end##t = in [i + t] + (sum & 1); k##t < end##t; k##t++) {                                       \
        sum = sum * 3 + k##t;
    EACH_TENTH(OPEN)
    EACH_TENTH(CLOSE)
    out[i] = sum;
}

__global__ void loops_in_turn(const int *in, int *out)
{
    int i = thread(), sum = 0;
#define NEST(t)                                                                                                        \
    for (int a = 0; a < in[i + t]; a++)                                                                                \
        for (int b = a; b < (sum & 15); b++) {                                                                         \
            if (in[b] == t)                                                                                            \
                break;                                                                                                 \
            sum += in[a + b];                                                                                          \
        }
    EACH_TENTH(NEST)
    out[i] = sum;
}

__global__ void loop_with_exits(const int *in, int *out, int n)
{
    int i = thread(), sum = 0;
    for (int k = 0; k < n; k++) {
#define EXIT(t)                                                                                                        \
    sum += in[i + k + t];                                                                                              \
    if (sum == t)                                                                                                      \
        break;
        EACH(EXIT)
    }
    out[i] = sum;
}

__global__ void switch_of_cases(const int *in, float *out)
{
    int i = thread();
    float x = out[i];
    switch (in[i]) {
#define CASE(t)                                                                                                        \
    case t:                                                                                                            \
        x = x * (t + 0.5f) + float(in[i + t + 1]);                                                                     \
        break;
        EACH(CASE)
    default:;
    }
    out[i] = x;
}

__global__ void switch_in_loop(const int *code, int *out, int n)
{
    int i = thread(), a = i, b = 1, c = 2;
    for (int at = 0; at < n; at++)
        switch (code[at + (i & 1)]) {
#define STEP(t)                                                                                                        \
    case t:                                                                                                            \
        (t % 3 == 0 ? a : t % 3 == 1 ? b : c) += (a ^ t) * b + (c >> t % 7);                                           \
        break;
            EACH(STEP)
        default:;
        }
    out[i] = a + b + c;
}

__global__ void switches_in_turn(const int *in, int *out)
{
    int i = thread(), x = out[i];
#define SWITCH(t)                                                                                                      \
    switch (x & 7) {                                                                                                   \
    case 0:                                                                                                            \
        x += in[i + t];                                                                                                \
        break;                                                                                                         \
    case 1:                                                                                                            \
        x *= t + 3;                                                                                                    \
        [[fallthrough]];                                                                                               \
    case 4:                                                                                                            \
        x ^= x >> 3;                                                                                                   \
        break;                                                                                                         \
    default:                                                                                                           \
        x -= t;                                                                                                        \
    }
    EACH(SWITCH)
    out[i] = x;
}

__global__ void branches_in_turn(float *data, int n)
{
    int i = thread();
    float x = data[i];
#define BRANCH(t)                                                                                                      \
    if (x > t)                                                                                                         \
        data[i + t * n] = x;                                                                                           \
    else                                                                                                               \
        x = x * 0.5f + data[i + t * n];
    EACH(BRANCH)
}

__global__ void early_returns(const float *in, float *out)
{
    int i = thread();
    float x = 0;
#define RETURN(t)                                                                                                      \
    if ((x += in[i + t]) > 100) {                                                                                      \
        out[i] = t;                                                                                                    \
        return;                                                                                                        \
    }
    EACH(RETURN)
}

__global__ void divide_by_data(const int *in, int *out)
{
    int i = thread(), x = in[i], y = in[i + 1];
#define DIVIDE(t) x += x / (y + t) + y % (x | 1);
    EACH(DIVIDE)
    out[i] = x;
}

__global__ void divide_indices(const float *in, float *out, int w)
{
    int i = thread();
    float sum = 0;
#define INDEX(t) sum += in[(i + t) / w * (w + 2) + (i + t) % w] + in[(i + t) % (t + 3)];
    EACH(INDEX)
    out[i] = sum;
}

__global__ void divide_longs(const long *sizes, long *out)
{
    long i = thread(), rest = out[i], at = 0;
#define AXIS(t)                                                                                                        \
    at += rest % sizes[t] * (t + 1);                                                                                   \
    rest = rest / sizes[t] + at;
    EACH(AXIS)
    out[i] = at;
}

struct particle {
    float position[3];
    int kind;
    double mass;
};

__global__ void structs_in_turn(const particle *in, particle *out, int n)
{
    int i = thread();
#define COPY(t)                                                                                                        \
    {                                                                                                                  \
        particle p = in[i + t * n];                                                                                    \
        p.kind += t;                                                                                                   \
        out[i + t * n] = p;                                                                                            \
    }
    EACH_TENTH(COPY)
}

struct record {
#define MEMBER(t)                                                                                                      \
    float x##t;                                                                                                        \
    int n##t;
    EACH(MEMBER)
};

__global__ void struct_of_members(const record *in, record *out)
{
    int i = thread();
    record r = in[i];
#define UPDATE(t) r.x##t += float(r.n##t);
    EACH(UPDATE)
    out[i] = r;
}

__global__ void struct_copied_whole(const record *in, const int *order, record *out)
{
    int i = thread();
    record r = in[order[i]];
    r.n0 = i;
    out[i] = r;
}

__global__ void maths_floats(float *data)
{
    int i = thread();
    float x = data[i];
#define FLOATS(t) x += t % 4 == 0 ? sinf(x) : t % 4 == 1 ? expf(x) : t % 4 == 2 ? powf(x, t + 0.5f) : logf(x);
    EACH(FLOATS)
    data[i] = x;
}

__global__ void maths_doubles(const double *in, double *out, int n)
{
    int i = thread();
    double x = in[i], log_x = log(x);
#define RATE(t) out[i + t * n] = t % 2 ? exp(t * log_x - in[t] / x) : cos(x * t) / sqrt(x + t);
    EACH(RATE)
}

__global__ void barriers(float *data)
{
    __shared__ float tile[256];
    int i = thread();
    float x = data[i];
#define ROUND(t)                                                                                                       \
    tile[threadIdx.x] = x;                                                                                             \
    __syncthreads();                                                                                                   \
    x += tile[(threadIdx.x + t + 1) % 256];                                                                            \
    __syncthreads();
    EACH(ROUND)
    data[i] = x;
}

__global__ void shuffles(float *data, const int *lanes)
{
    int i = thread(), lane = lanes[i];
    float x = data[i];
#define SHUFFLE(t) x += t % 2 ? __shfl_xor(x, 1 << t % 5) : __shfl(x, lane + t);
    EACH(SHUFFLE)
    data[i] = x;
}

__global__ void atomics(const int *in, int *counts, float *sums)
{
    int i = thread(), x = in[i];
#define ATOMIC(t)                                                                                                      \
    if (t % 2)                                                                                                         \
        atomicAdd(&counts[(x + t) & 255], 1);                                                                          \
    else                                                                                                               \
        atomicAdd(&sums[t], float(x));
    EACH(ATOMIC)
}

#define PARAMETER(t) const float *in##t,
__global__ void arguments(EACH(PARAMETER) float *out)
{
    int i = thread();
    float sum = 0;
#define ARGUMENT(t) sum += in##t[i];
    EACH(ARGUMENT)
    out[i] = sum;
}

__global__ void stencil_sum(const double *in, const double *weights, double *out, int w, int h)
{
    int x = thread(), y = int(blockIdx.y), z = int(blockIdx.z);
    if (x < 4 || x >= w - 4)
        return;
    double sum = 0;
#define AT(a, b, c) in[((z + (c)) * h + y + (b)) * w + x + (a)]
#define TERM(t)                                                                                                        \
    sum +=                                                                                                             \
        weights[t % 16] * (AT(t % 9 - 4, t / 9 % 9 - 4, t / 81) - AT(t % 7 - 3, t % 5, t / 35)) * AT(0, t % 3, t / 3);
    EACH(TERM)
    out[(z * h + y) * w + x] = sum;
}

__global__ void stencil_fields(double *fields, int w, int plane)
{
    int i = thread() + int(blockIdx.y) * w;
#define FIELD(t)                                                                                                       \
    fields[i + (2 * t + 1) * plane] +=                                                                                 \
        0.25 * (fields[i + 2 * t * plane - 1] + fields[i + 2 * t * plane + 1]) - fields[i + 2 * t * plane + w];
    EACH(FIELD)
}
// NOLINTEND(bugprone-macro-parentheses, bugprone-branch-clone, readability-function-size)
