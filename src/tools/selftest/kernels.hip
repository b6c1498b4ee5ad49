/* The kernels of the checks. hiprtc compiles them when the checks run, so they can be for any chip. */
#include <hip/hip_bf16.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

#include "shared.h"

#define KERNEL extern "C" __global__ void

static __device__ unsigned thread()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

/* A thread reads what another block wrote, and a word that all of them read, which AMD's GPUs cache apart. */
KERNEL mix(unsigned *__restrict__ out, const unsigned *__restrict__ in, unsigned count, unsigned salt)
{
    if (thread() < count)
        out[thread()] = in[count - 1 - thread()] * 3 + in[0] + salt;
}

KERNEL coordinates(unsigned *out)
{
    unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    unsigned *own =
        out + 2 * (((block * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x);
    own[0] = threadIdx.x | threadIdx.y << 10 | threadIdx.z << 20;
    own[1] = blockIdx.x | blockIdx.y << 10 | blockIdx.z << 20;
}

KERNEL take_arguments(signed char narrow, double real, short middle, parcel given, float single, long long wide,
                      arguments *out)
{
    *out = {given, wide, real, single, narrow, middle, warpSize};
}

/* Each round turns the block's words round, and the dynamic array then gives each thread a word from its far end. */
KERNEL share(unsigned *out, const unsigned *in, unsigned dynamic_count, int rounds)
{
    __shared__ unsigned fixed[1024];
    extern __shared__ unsigned dynamic[];
    unsigned value = in[thread()];
    for (unsigned i = threadIdx.x; i < dynamic_count; i += blockDim.x)
        dynamic[i] = i * 7 + blockIdx.x;
    for (int round = 0; round < rounds; round++) {
        fixed[threadIdx.x] = value;
        __syncthreads();
        value = fixed[blockDim.x - 1 - threadIdx.x] + 1;
        __syncthreads();
    }
    out[thread()] = value + dynamic[dynamic_count - 1 - threadIdx.x] + __syncthreads_count(threadIdx.x % 3 == 0);
}

KERNEL exchange(lane *out, const unsigned *in)
{
    unsigned value = in[thread()];
    out[thread()] = {__shfl(value, 5),
                     __shfl_xor(value, warpSize / 2),
                     __shfl_up(value, 3),
                     __shfl_down(value, 17),
                     __shfl(value, 2, 8),
                     (unsigned)!!__any(threadIdx.x == 40),
                     (unsigned)!!__all(threadIdx.x != 70),
                     __shfl_xor((unsigned long long)value << 20, 1),
                     __ballot(value >> 9 & 1)};
}

KERNEL diverge(unsigned long long *out, const unsigned *in)
{
    unsigned long long *own = out + 3 * thread(), total = 0;
    unsigned value = in[thread()];
    if (value >> 9 & 1)
        own[0] = __ballot(1);
    else
        own[0] = ~__ballot(value >> 10 & 1);
    for (unsigned trip = 0; trip < value % 7; trip++)
        total += __popcll(__ballot(1));
    own[1] = total;
    own[2] = __ballot(1);
}

/* Sums a warp's words with no barrier. */
KERNEL in_step(unsigned *out, const unsigned *in)
{
    __shared__ volatile unsigned sums[256];
    unsigned lane = threadIdx.x % warpSize;
    sums[threadIdx.x] = in[thread()];
    for (unsigned distance = warpSize / 2; distance; distance /= 2)
        if (lane < distance)
            sums[threadIdx.x] = sums[threadIdx.x] + sums[threadIdx.x + distance];
    out[thread()] = sums[threadIdx.x - lane];
}

/* The first word is a lock, and the second is what it guards. */
KERNEL take_lock(unsigned *words)
{
    for (bool is_done = threadIdx.x % 16; !is_done;)
        if (!atomicCAS(words, 0, 1)) {
            __threadfence();
            words[1] += thread();
            __threadfence();
            atomicExch(words, 0);
            is_done = true;
        }
}

/* Each warp waits for the one after it. */
KERNEL relay(unsigned *out)
{
    __shared__ volatile unsigned turn;
    unsigned warp = threadIdx.x / warpSize, warps = blockDim.x / warpSize;
    if (!threadIdx.x)
        turn = 0;
    __syncthreads();
    while (turn != warps - 1 - warp)
        continue;
    out[threadIdx.x] = turn;
    if (threadIdx.x % warpSize == 0)
        turn = warps - warp;
}

KERNEL keep_private(unsigned *out, const unsigned *in)
{
    unsigned words[PRIVATE_SIZE], value = in[thread()];
    for (unsigned i = 0; i < PRIVATE_SIZE; i++)
        words[(i + value % 1000) % PRIVATE_SIZE] = i * value;
    out[thread()] = words[value / 7 % PRIVATE_SIZE];
}

static __device__ __noinline__ unsigned descend(unsigned depth, unsigned value) // NOLINT(misc-no-recursion)
{
    return depth ? descend(depth - 1, value + 1) * 3 ^ descend(depth / 2, value) : value;
}

static __device__ __noinline__ unsigned square(unsigned value)
{
    return value * value;
}

static __device__ __noinline__ unsigned invert(unsigned value)
{
    return ~value;
}

__device__ unsigned (*functions[])(unsigned) = {square, invert};

KERNEL call(unsigned *out, const unsigned *in)
{
    unsigned value = in[thread()];
    out[thread()] = functions[value >> 9 & 1](value) + descend(value % 4, value);
}

static __device__ void count(counters *to, unsigned i)
{
    atomicAdd(&to->sum, i);
    atomicOr(&to->bits, 1u << i % 29);
    atomicInc(&to->wrapped, WRAP);
    atomicAdd(&to->displaced, atomicExch(&to->exchanged, i));
    atomicMin(&to->least, 5 - (int)i);
    atomicMax(&to->most, (int)i - 5);
    atomicAdd(&to->wide, (unsigned long long)i << 28);
    atomicAdd(&to->real, i / 4.0);
    atomicAdd(&to->single, 0.5f);
    if (i % 16 == 0)
        for (unsigned seen = 0, now; (now = atomicCAS(&to->swapped, seen, seen + 3)) != seen;)
            seen = now;
}

KERNEL count_globally(counters *out)
{
    count(out, thread());
}

KERNEL count_in_block(counters *out)
{
    __shared__ counters own;
    if (!threadIdx.x)
        own = {};
    __syncthreads();
    count(&own, threadIdx.x);
    __syncthreads();
    if (!threadIdx.x)
        *out = own;
}

/* The block that ends last sums what all of them wrote. Each first reads those words, so that its cache has old ones.
 */
KERNEL gather(unsigned *words, unsigned *ended, unsigned *out, unsigned salt)
{
    __shared__ bool is_last;
    unsigned total = 0;
    out[1 + thread()] =
        __hip_atomic_load(&words[threadIdx.x % gridDim.x * blockDim.x], __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
    __hip_atomic_store(&words[thread()], thread() * salt, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
    __threadfence();
    __syncthreads();
    if (!threadIdx.x)
        is_last = atomicInc(ended, gridDim.x - 1) == gridDim.x - 1;
    __syncthreads();
    if (!is_last)
        return;
    __threadfence();
    for (unsigned i = threadIdx.x; i < gridDim.x * blockDim.x; i += blockDim.x)
        total += words[i];
    atomicAdd(out, total);
}

KERNEL rotate_grid(unsigned *words, int rounds)
{
    cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    for (int round = 0; round < rounds; round++) {
        unsigned value = words[(thread() + blockDim.x) % (gridDim.x * blockDim.x)];
        grid.sync();
        words[thread()] = value + 1;
        grid.sync();
    }
}

KERNEL divide(quotients *out, const unsigned *in)
{
    unsigned a = in[2 * thread()], b = in[2 * thread() + 1] >> thread() % 31 | 2;
    unsigned long long x = (unsigned long long)a << 32 | b, y = (unsigned long long)b << thread() % 32;
    out[thread()] = {x / y,           x % y,     __umul64hi(x, y),       (int)a / (int)b,
                     (int)a % (int)b, __popc(a), (unsigned)__clz((int)b)};
}

template <class Real> static __device__ void evaluate(Real *out, const Real *in)
{
    Real x = in[2 * thread()], y = in[2 * thread() + 1];
    out += thread();
#define X(name, formula, error)                                                                                        \
    *out = formula;                                                                                                    \
    out += blockDim.x;
    EACH_FORMULA(X)
#undef X
}

KERNEL evaluate_floats(float *out, const float *in)
{
    evaluate(out, in);
}

KERNEL evaluate_doubles(double *out, const double *in)
{
    evaluate(out, in);
}

KERNEL narrow(narrow_results *out, const float *in)
{
    float x = in[2 * thread()], y = in[2 * thread() + 1];
    __half a = __float2half(x), b = __float2half(y);
    __half2 pair = __hmul2(__halves2half2(a, b), __halves2half2(b, b));
    out[thread()] = {__half2float(a),   __half2float(__hadd(a, b)), __half2float(__hmul(a, a)),
                     __low2float(pair), __high2float(pair),         __bfloat162float(__float2bfloat16(x))};
}

__constant__ unsigned table[TABLE_SIZE] = {11, 22, 33};
__device__ unsigned tally = 1000;

KERNEL use_variables(unsigned *out)
{
    out[threadIdx.x] = table[threadIdx.x] + table[1];
    atomicAdd(&tally, 1);
}

KERNEL print(const char *text)
{
    printf("<%u %s %.2f %lld>\n", thread(), text, thread() / 4.0, -5000000000LL);
}

KERNEL allocate(unsigned **pieces)
{
    unsigned length = 1 + thread() % 9, *piece = pieces[thread()] = (unsigned *)malloc(length * sizeof(unsigned));
    for (unsigned i = 0; piece && i < length; i++)
        piece[i] = thread();
}

/* Takes the piece that another thread allocated. */
KERNEL release(unsigned *out, unsigned **pieces)
{
    unsigned owner = gridDim.x * blockDim.x - 1 - thread(), *piece = pieces[owner], total = 0;
    for (unsigned i = 0; piece && i < 1 + owner % 9; i++)
        total += piece[i] + 1;
    out[owner] = total;
    free(piece);
}

KERNEL sample(float *out, hipTextureObject_t line, hipTextureObject_t image)
{
    out[2 * thread()] = tex1Dfetch<float>(line, (int)thread());
    out[2 * thread() + 1] = tex2D<float>(image, (float)(thread() % 8) + 0.75f, (float)(thread() >> 3) + 0.5f);
}

KERNEL wait_at(const volatile unsigned *gate)
{
    while (!*gate)
        continue;
}

/* The words are the host's turn, the kernel's turn, a question and its answer. */
KERNEL answer(unsigned *words, unsigned rounds)
{
    for (unsigned round = 1; round <= rounds; round++) {
        while (__hip_atomic_load(&words[0], __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_SYSTEM) != round)
            continue;
        words[3] = words[2] * 3;
        __hip_atomic_store(&words[1], round, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_SYSTEM);
    }
}

KERNEL insist(unsigned culprit)
{
    assert(thread() != culprit);
}

KERNEL trap(unsigned culprit)
{
    if (thread() == culprit)
        __builtin_trap();
}
