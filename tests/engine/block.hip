// Threads that work together: shared memory, barriers, atomics, and waiting for one another.
// test-chip: gfx90a
#include <algorithm>

#include "engine.h"

__global__ void reverse_static(int *out)
{
    __shared__ int values[1024];
    values[thread_rank()] = thread_index();
    __syncthreads();
    out[thread_index()] = values[block_size() - 1 - thread_rank()];
}

TEST(static_shared_memory)
{
    for (dim3 block : {dim3(1), dim3(33), dim3(256), dim3(5, 7, 3), dim3(1024)}) {
        int size = volume(block);
        Buffer<int> out(9 * size);
        reverse_static<<<9, block>>>(out);
        CHECK_EACH(out, i - i % size + size - 1 - i % size);
    }
}

__device__ int beside_shared[3] = {7, 8, 9};

__global__ void initialise_with_addresses(int *out)
{
    __shared__ int front[64], back[65];
    extern __shared__ int dynamic_words[];
    struct __attribute__((packed)) view {
        char tag;
        int *words;
        const char *name;
    };
    int t = threadIdx.x;
    int *const sides[] = {front, back + 1, dynamic_words};
    view views[40] = {{'a', &back[1], "x"}, {'b', beside_shared, "y"}};
    for (int side = 0; side < 3; side++)
        sides[side][t] = 100 * side + t;
    __syncthreads();
    view chosen = views[t % 2];
    struct pair {
        int *first, *second;
    };
    constexpr pair both = {front, back + 1};
    chosen.tag += [] { return both.second[2] - both.first[2] - 100; }();
    out[thread_index()] =
        sides[t % 3][63 - t] + chosen.words[t % 3] + chosen.tag + *chosen.name + views[2 + t % 38].tag;
}

TEST(locals_that_start_with_addresses_of_shared_memory)
{
    Buffer<int> out(128);
    initialise_with_addresses<<<2, 64, 256>>>(out);
    CHECK_EACH(out, 100 * (i % 64 % 3) + 63 - i % 64 + i % 64 % 3 + (i % 2 ? 7 + 'b' + 'y' : 100 + 'a' + 'x'));
}

// As rocPRIM's merges do: the last thread loads its next element, which does not exist, and drops it.
template <bool is_dynamic> __global__ void look_ahead(unsigned *out)
{
    __shared__ unsigned long long fixed[is_dynamic ? 1 : 1024];
    extern __shared__ unsigned long long dynamic[];
    volatile unsigned long long *keys = is_dynamic ? dynamic : fixed;
    keys[threadIdx.x] = threadIdx.x;
    __syncthreads();
    unsigned long long next = keys[threadIdx.x + 1];
    out[threadIdx.x] = threadIdx.x + 1 < blockDim.x ? next : 0;
}

TEST(a_read_just_past_shared_memory_does_no_harm)
{
    Buffer<unsigned> first(1024), second(1024);
    look_ahead<false><<<1, 1024>>>(first);
    look_ahead<true><<<1, 1024, 8192>>>(second);
    CHECK_EACH(first, (i + 1) % 1024);
    CHECK_EACH(second, (i + 1) % 1024);
}

static __device__ double *dynamic_doubles()
{
    extern __shared__ double doubles[];
    return doubles;
}

__global__ void mix_static_and_dynamic(int count, int *out)
{
    __shared__ char letters[3];
    __shared__ int16_t scalar;
    extern __shared__ char bytes[];
    if (threadIdx.x < 3)
        letters[threadIdx.x] = 'a' + threadIdx.x;
    if (threadIdx.x == blockDim.x - 1)
        scalar = 1000 * blockIdx.x;
    for (int k = threadIdx.x; k < count; k += blockDim.x)
        dynamic_doubles()[k] = k;
    __syncthreads();
    bool one_aligned_array = (void *)bytes == dynamic_doubles() && (uintptr_t)bytes % 8 == 0;
    int value = (int)dynamic_doubles()[count - 1 - threadIdx.x] + letters[threadIdx.x % 3] + scalar;
    out[thread_index()] = one_aligned_array ? value : -1;
}

TEST(dynamic_shared_memory_beside_static)
{
    for (int count : {70, 5000, 100}) {
        Buffer<int> out(5 * 70);
        mix_static_and_dynamic<<<5, 70, count * sizeof(double)>>>(count, out);
        CHECK_EACH(out, count - 1 - i % 70 + 'a' + i % 70 % 3 + i / 70 * 1000);
    }
}

template <int SIDE> __global__ void transpose(const float *in, float *out, int width, int height)
{
    __shared__ float tile[SIDE][SIDE + 1];
    int x = blockIdx.x * SIDE, y = blockIdx.y * SIDE, tx = threadIdx.x, ty = threadIdx.y;
    if (x + tx < width && y + ty < height)
        tile[ty][tx] = in[(y + ty) * width + x + tx];
    __syncthreads();
    if (y + tx < height && x + ty < width)
        out[(x + ty) * height + y + tx] = tile[tx][ty];
}

template <int SIDE> static void check_transpose()
{
    Buffer<float> in(45 * 70, sample<float>), out(45 * 70);
    transpose<SIDE><<<dim3(44 / SIDE + 1, 69 / SIDE + 1), dim3(SIDE, SIDE)>>>(in, out, 45, 70);
    CHECK_EACH(out, sample<float>(i % 70 * 45 + i / 70));
}

TEST(shared_tiles)
{
    check_transpose<6>();
    check_transpose<8>();
    check_transpose<16>();
    check_transpose<32>();
}

__global__ void store_through_flat_pointers(int *global, int *out)
{
    __shared__ int shared[96];
    __shared__ int *targets[96];
    int t = threadIdx.x;
    shared[t] = 0;
    targets[t] = t % 3 ? &shared[t] : &global[thread_index()];
    __syncthreads();
    *targets[95 - t] = t + 1;
    __syncthreads();
    out[thread_index()] = shared[t] - global[thread_index()];
}

TEST(pointers_to_shared_or_global_memory)
{
    Buffer<int> global(192), out(192);
    store_through_flat_pointers<<<2, 96>>>(global, out);
    CHECK_EACH(out, (96 - i % 96) * (i % 3 ? 1 : -1));
}

__global__ void reduce_tree(const unsigned *in, unsigned *out)
{
    extern __shared__ unsigned partial[];
    unsigned t = threadIdx.x;
    partial[t] = in[thread_index()];
    for (unsigned step = 512; step > 0; step /= 2) {
        __syncthreads();
        if (t < step && t + step < blockDim.x)
            partial[t] += partial[t + step];
    }
    if (t == 0)
        out[blockIdx.x] = partial[0];
}

TEST(barrier_in_a_loop)
{
    for (int size : {1, 50, 256, 1000}) {
        Buffer<unsigned> in(7 * size, sample<unsigned>), out(7);
        reduce_tree<<<7, size, size * sizeof(unsigned)>>>(in, out);
        CHECK_EACH(out, sum_of_samples(i * size, size));
    }
}

// Hands each thread the value of the next, round the block.
static __device__ __attribute__((noinline)) unsigned rotate_block(unsigned value)
{
    __shared__ unsigned passed[1024];
    passed[thread_rank()] = value;
    __syncthreads();
    value = passed[(thread_rank() + 1) % block_size()];
    __syncthreads();
    return value;
}

__global__ void rotate_in_nested_loops(unsigned *out)
{
    unsigned value = threadIdx.x;
    for (unsigned a = 0; a < blockIdx.x; a++)
        for (unsigned b = 0;; b++) {
            if (b == 1)
                continue;
            value = rotate_block(value);
            if (b >= a)
                break;
        }
    if (blockIdx.x & 1)
        value = rotate_block(value) + 1000;
    else
        value = rotate_block(rotate_block(value));
    out[thread_index()] = value;
}

TEST(barriers_in_nested_loops_and_branches)
{
    const int turns[] = {0 + 2, 1 + 1, 3 + 2, 5 + 1, 8 + 2};
    Buffer<unsigned> out(5 * 75);
    rotate_in_nested_loops<<<5, 75>>>(out);
    CHECK_EACH(out, (i + turns[i / 75]) % 75 + i / 75 % 2 * 1000);
}

// The loop's condition is the same in every thread, but nothing in the code shows that.
__global__ void rotate_by_loaded_count(const int *counts, unsigned *out)
{
    unsigned value = threadIdx.x;
    for (int k = 0; k < counts[thread_index()]; k++)
        value = rotate_block(value);
    if (counts[thread_index()] == 2)
        value = rotate_block(value) + 1000;
    out[thread_index()] = value;
}

TEST(barrier_under_a_condition_that_looks_divergent)
{
    Buffer<int> counts(4 * 80, [](int i) { return i / 80; });
    Buffer<unsigned> out(4 * 80);
    rotate_by_loaded_count<<<4, 80>>>(counts, out);
    CHECK_EACH(out, i / 80 == 2 ? (i + 3) % 80 + 1000 : (i + i / 80) % 80);
}

__global__ void keep_values_across_barriers(unsigned *data, double *out)
{
    int i = thread_index(), history[6];
    unsigned before = data[i], uniform = data[blockIdx.x * blockDim.x];
    bool odd = before & 1;
    uint8_t byte = before >> 8;
    double wide = before * 0.5;
    for (int k = 0; k < 6; k++) {
        history[(k + i) % 6] = k;
        __syncthreads();
        data[i] = k;
    }
    __syncthreads();
    out[i] = (odd ? wide : -wide) + byte + uniform + history[0];
}

TEST(values_live_across_barriers)
{
    Buffer<unsigned> data(3 * 100, sample<unsigned>);
    Buffer<double> out(3 * 100);
    keep_values_across_barriers<<<3, 100>>>(data, out);
    auto x = sample<unsigned>;
    CHECK_EACH(out, x(i) * (x(i) & 1 ? 0.5 : -0.5) + (x(i) >> 8 & 255) + x(i - i % 100) + (6 - i % 6) % 6);
}

__global__ void exchange_through_global(int *__restrict__ scratch, int *__restrict__ out)
{
    int sum = 0, base = blockIdx.x * blockDim.x;
    for (int round = 1; round <= 3; round++) {
        scratch[base + threadIdx.x] = round * threadIdx.x;
        __syncthreads();
        sum += scratch[base + blockDim.x - 1 - threadIdx.x] + scratch[base + 1];
        __syncthreads();
    }
    out[base + threadIdx.x] = sum;
}

TEST(barrier_orders_restricted_global_memory)
{
    Buffer<int> scratch(2 * 130), out(2 * 130);
    exchange_through_global<<<2, 130>>>(scratch, out);
    CHECK_EACH(out, 6 * (130 - i % 130));
}

__global__ void reverse_survivors(int first, int count, int *out)
{
    __shared__ int values[256];
    int t = (int)threadIdx.x - first;
    if (t < 0 || t >= count)
        return;
    values[t] = t + 1;
    __syncthreads();
    out[thread_index()] = values[count - 1 - t];
}

TEST(barrier_after_early_returns)
{
    for (int first : {0, 70})
        for (int count : {0, 1, 64, 101}) {
            Buffer<int> out(2 * 256);
            reverse_survivors<<<2, 256>>>(first, count, out);
            CHECK_EACH(out, i % 256 >= first && i % 256 < first + count ? count - (i % 256 - first) : 0);
        }
}

__global__ void leave_one_by_one(int *out)
{
    for (unsigned round = 0;; round++) {
        if (threadIdx.x * 7 % blockDim.x == round)
            return;
        out[thread_index()] += __syncthreads_count(1);
    }
}

TEST(threads_return_from_a_loop_of_barriers)
{
    Buffer<int> out(2 * 100);
    leave_one_by_one<<<2, 100>>>(out);
    CHECK_EACH(out, (199 - i * 7 % 100) * (i * 7 % 100) / 2);
}

__global__ void vote_at_barriers(int *out)
{
    int t = threadIdx.x, rounds = 0;
    for (int left = t % 37; __syncthreads_or(left > 0); left--)
        rounds++;
    int count = __syncthreads_count(t % 3 == 0), all = __syncthreads_and(t < 500), most = __syncthreads_and(t != 77);
    out[thread_index()] = rounds * 10000 + count * 100 + (all != 0) * 10 + (most != 0);
}

TEST(barriers_that_vote)
{
    Buffer<int> out(2 * 100);
    vote_at_barriers<<<2, 100>>>(out);
    CHECK_EACH(out, 363410);
}

static __device__ unsigned rotate_recursively(unsigned value, int depth)
{
    if (depth == 0)
        return value;
    unsigned rotated = rotate_block(value);
    return rotate_recursively(rotated, depth - 1) * 3 + rotate_recursively(value, depth - 1);
}

static unsigned expect_rotations(unsigned t, unsigned size, int depth)
{
    return depth == 0 ? t
                      : expect_rotations((t + 1) % size, size, depth - 1) * 3 + expect_rotations(t, size, depth - 1);
}

__global__ void recurse_with_barriers(unsigned *out)
{
    out[thread_index()] = rotate_recursively(thread_rank(), blockIdx.x);
}

TEST(recursion_with_barriers)
{
    for (dim3 block : {dim3(70), dim3(16, 16)}) {
        int size = volume(block);
        Buffer<unsigned> out(4 * size);
        recurse_with_barriers<<<4, block>>>(out);
        CHECK_EACH(out, expect_rotations(i % size, size, i / size));
    }
}

static __device__ unsigned add_thousand(unsigned value)
{
    return value + 1000;
}

__device__ unsigned (*block_steps[2])(unsigned) = {add_thousand, rotate_block};

__global__ void call_step(unsigned *out)
{
    out[thread_index()] = block_steps[blockIdx.x % 2](threadIdx.x);
}

TEST(barrier_behind_a_function_pointer)
{
    Buffer<unsigned> out(4 * 90);
    call_step<<<4, 90>>>(out);
    CHECK_EACH(out, i / 90 % 2 ? (i + 1) % 90 : i % 90 + 1000);
}

__global__ void count_into_bins(const unsigned *in, unsigned *direct, unsigned *staged)
{
    __shared__ unsigned bins[16];
    if (threadIdx.x < 16)
        bins[threadIdx.x] = 0;
    __syncthreads();
    unsigned x = in[thread_index()];
    if (x & 16) {
        atomicAdd(&direct[x % 16], x >> 24);
        atomicAdd(&bins[x % 16], x >> 24);
    }
    __syncthreads();
    if (threadIdx.x < 16)
        atomicAdd(&staged[threadIdx.x], bins[threadIdx.x]);
}

TEST(atomics_on_colliding_addresses)
{
    const int count = 300 * 100;
    Buffer<unsigned> in(count, sample<unsigned>), direct(16), staged(16);
    count_into_bins<<<300, 100>>>(in, direct, staged);
    unsigned expected[32] = {};
    for (int k = 0; k < count; k++)
        expected[sample<unsigned>(k) % 32] += sample<unsigned>(k) >> 24;
    CHECK_EACH(direct, expected[16 + i]);
    CHECK_EACH(staged, expected[16 + i]);
}

struct Totals {
    int sum, difference, least, greatest;
    unsigned all, any, parity, wrapped, swapped;
    unsigned long long wide;
    float single;
    double precise;
};

static __device__ void add_to_totals(Totals *totals, int i)
{
    if (i % 3 == 0)
        return;
    atomicAdd(&totals->sum, i);
    atomicSub(&totals->difference, 2);
    atomicMin(&totals->least, 50 - i);
    atomicMax(&totals->greatest, i % 90);
    atomicAnd(&totals->all, ~(1u << i % 24));
    atomicOr(&totals->any, 1u << i % 24);
    atomicXor(&totals->parity, scramble(i));
    atomicInc(&totals->wrapped, 16);
    atomicAdd(&totals->wide, (unsigned long long)i << 30);
    atomicAdd(&totals->single, 0.5f);
    atomicAdd(&totals->precise, i * 0.25);
    for (unsigned seen = 0, old; (old = atomicCAS(&totals->swapped, seen, seen + i)) != seen;)
        seen = old;
}

static BOTH Totals initial_totals()
{
    return {0, 0, 0, 0, ~0u, 0, 0, 0, 0, 0, 0, 0};
}

static void check_totals(const Totals &got, int threads)
{
    int count = 0, sum = 0;
    unsigned parity = 0;
    for (int i = 0; i < threads; i++)
        if (i % 3 != 0) {
            count++;
            sum += i;
            parity ^= scramble(i);
        }
    CHECK(got.sum == sum && got.difference == -2 * count && got.swapped == (unsigned)sum);
    CHECK(got.least == 50 - (threads - 1) && got.greatest == 89);
    CHECK(got.any == 0xdb6db6 && got.all == ~got.any && got.parity == parity);
    CHECK(got.wrapped == count % 17u && got.wide == (unsigned long long)sum << 30);
    CHECK(got.single == count * 0.5f && got.precise == sum * 0.25);
}

__global__ void total_globally(Totals *totals)
{
    add_to_totals(totals, thread_index());
}

TEST(atomics_on_one_global_address)
{
    Buffer<Totals> totals(1, [](int) { return initial_totals(); });
    total_globally<<<40, 75>>>(totals);
    check_totals(totals.read()[0], 40 * 75);
}

__global__ void total_in_shared(Totals *out)
{
    __shared__ Totals totals;
    if (threadIdx.x == 0)
        totals = initial_totals();
    __syncthreads();
    add_to_totals(&totals, threadIdx.x);
    __syncthreads();
    if (threadIdx.x == 0)
        out[blockIdx.x] = totals;
}

TEST(atomics_on_one_shared_address)
{
    Buffer<Totals> totals(3);
    total_in_shared<<<3, 150>>>(totals);
    for (const Totals &got : totals.read())
        check_totals(got, 150);
}

// Each thread claims i % 4 cells (or one), so returned values that overlap or leave a gap show in the counts.
template <class T, bool SAME_AMOUNT> __global__ void claim_cells(T *global_next, int *global_cells, int *shared_cells)
{
    __shared__ T next;
    if (threadIdx.x == 0)
        next = 0;
    __syncthreads();
    int amount = SAME_AMOUNT ? 1 : threadIdx.x % 4;
    if (threadIdx.x % 5 == 0)
        return;
    int global = (int)atomicAdd(global_next, T(amount)), shared = (int)atomicAdd(&next, T(amount));
    for (int k = 0; k < amount; k++) {
        atomicAdd(&global_cells[global + k], 1);
        atomicAdd(&shared_cells[shared + k], 1);
    }
}

template <class T, bool SAME_AMOUNT> static void check_claims()
{
    const int blocks = 12, claimed = SAME_AMOUNT ? 80 : 120;
    Buffer<T> next(1);
    Buffer<int> global_cells(blocks * 200), shared_cells(200);
    claim_cells<T, SAME_AMOUNT><<<blocks, 100>>>(next, global_cells, shared_cells);
    CHECK_EACH(global_cells, i < blocks * claimed);
    CHECK_EACH(shared_cells, i < claimed ? blocks : 0);
}

TEST(values_returned_by_atomic_additions)
{
    check_claims<int, true>();
    check_claims<int, false>();
    check_claims<unsigned long long, false>();
    check_claims<float, false>();
}

__global__ void exchange_and_elect(int *cells, int *previous, int *winners)
{
    int i = thread_index();
    previous[i] = atomicExch(&cells[0], i + 1);
    if (atomicCAS(&cells[1], 0, i + 1) == 0)
        atomicAdd(&winners[0], 1);
    if (atomicMax(&cells[2], 7) < 7)
        atomicAdd(&winners[1], 1);
    if ((atomicOr(&cells[3], 1 << i % 8) >> i % 8 & 1) == 0)
        atomicAdd(&winners[2], 1);
}

TEST(values_returned_by_other_atomics)
{
    Buffer<int> cells(4), previous(500), winners(3);
    exchange_and_elect<<<5, 100>>>(cells, previous, winners);
    std::vector<int> chain = previous.read();
    chain.push_back(cells.read()[0]);
    std::sort(chain.begin(), chain.end());
    CHECK_EACH(chain, i);
    CHECK_EACH(winners, i == 2 ? 8 : 1);
}

__global__ void add_denormals(float tiny, float *sums, float *const *hidden, float *seen)
{
    __shared__ float near;
    if (threadIdx.x == 0)
        near = 0;
    __syncthreads();
    atomicAdd(&near, tiny);
    atomicAdd(sums, tiny);
    atomicAdd_system(sums + 1, tiny);
    atomicAdd(*hidden + 2, threadIdx.x % 2 ? 2 * tiny : 0);
    seen[threadIdx.x] = atomicAdd(sums + 3, tiny) / tiny;
    __syncthreads();
    if (threadIdx.x == 0)
        sums[4] = near;
}

TEST(atomic_additions_keep_denormals)
{
    const float tiny = 0x1p-140f;
    Buffer<float> sums(5), seen(96);
    Buffer<float *> hidden(1, [&](int) { return (float *)sums; });
    add_denormals<<<1, 96>>>(tiny, sums, hidden, seen);
    CHECK_EACH(sums, 96 * tiny);
    std::vector<float> order = seen.read();
    std::sort(order.begin(), order.end());
    CHECK_EACH(order, i);
}

__global__ void hold_lock_across_barriers(int *lock, volatile int *counters)
{
    if (threadIdx.x == 0)
        while (atomicCAS(lock, 0, 1) != 0) {
        }
    __threadfence();
    __syncthreads();
    counters[threadIdx.x] = counters[threadIdx.x] + 1;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0)
        atomicExch(lock, 0);
}

TEST(lock_held_by_a_whole_block)
{
    Buffer<int> lock(1), counters(100);
    hold_lock_across_barriers<<<200, 100>>>(lock, counters);
    CHECK_EACH(counters, 200);
}

// Even warps write, and odd ones read, each between barriers of their own.
__global__ void hand_over(int *out)
{
    __shared__ int slots[256];
    int rank = thread_rank();
    if (rank / warpSize % 2 == 0) {
        for (int round = 0; round < 3; round++) {
            slots[rank] = rank * round;
            __syncthreads();
            __syncthreads();
        }
    } else {
        for (int round = 0; round < 3; round++) {
            __syncthreads();
            out[thread_index()] += slots[rank - warpSize];
            __syncthreads();
        }
    }
}

TEST(whole_warps_wait_at_different_barriers)
{
    const int lanes = warp_size();
    for (dim3 block : {dim3(256), dim3(lanes, 256 / lanes), dim3(8, 4, 8)}) {
        Buffer<int> out(2 * 256);
        hand_over<<<2, block>>>(out);
        CHECK_EACH(out, i / lanes % 2 ? 3 * (i % 256 - lanes) : 0);
    }
}

// A token goes from the last warp down to the first, and round again: against the order in which warps start.
template <bool ATOMIC> __global__ void pass_token(int laps, int *out)
{
    __shared__ int turn;
    volatile int *polled = &turn;
    if (threadIdx.x == 0)
        turn = 0;
    __syncthreads();
    int warps = blockDim.x / warpSize, place = warps - 1 - threadIdx.x / warpSize, sum = 0;
    for (int lap = 0; lap < laps; lap++) {
        int seen;
        do
            seen = ATOMIC ? atomicAdd(&turn, 0) : *polled;
        while (seen != lap * warps + place);
        sum += seen;
        __syncwarp();
        if (threadIdx.x % warpSize == 0)
            atomicAdd(&turn, 1);
    }
    out[thread_index()] = sum;
}

TEST(warp_polls_its_neighbour)
{
    const int warps = 256 / warp_size();
    for (auto kernel : {pass_token<false>, pass_token<true>}) {
        Buffer<int> out(3 * 256);
        kernel<<<3, 256>>>(3, out);
        CHECK_EACH(out, 3 * warps + 3 * (warps - 1 - i % 256 / warp_size()));
    }
}

static __device__ int wait_recursively(const volatile int *flag, int depth)
{
    if (depth > 0)
        return wait_recursively(flag, depth - 1) * 2 - wait_recursively(flag, depth / 2);
    while (*flag == 0) {
    }
    return *flag;
}

__global__ void poll_inside_a_call(volatile int *flags, int depth, int *out)
{
    if (threadIdx.x == blockDim.x - 1)
        flags[blockIdx.x] = 5 + blockIdx.x;
    if (threadIdx.x < 10)
        out[blockIdx.x * 10 + threadIdx.x] = wait_recursively(&flags[blockIdx.x], depth);
}

TEST(poll_inside_a_recursive_call)
{
    Buffer<int> flags(3), out(30);
    poll_inside_a_call<<<3, 128>>>(flags, 2, out);
    CHECK_EACH(out, 5 + i / 10);
}

__global__ void chain_blocks(volatile int *totals, int *out)
{
    __shared__ int before;
    if (threadIdx.x == 0) {
        int total = 0;
        while (blockIdx.x > 0 && (total = totals[blockIdx.x - 1]) == 0) {
        }
        before = total;
    }
    __syncthreads();
    out[thread_index()] = before + threadIdx.x;
    if (threadIdx.x == blockDim.x - 1)
        totals[blockIdx.x] = before + blockDim.x;
}

TEST(block_waits_on_an_earlier_one)
{
    int blocks = TEST_SIZE(3000, 100);
    Buffer<int> totals(blocks), out(blocks * 70);
    chain_blocks<<<blocks, 70>>>(totals, out);
    CHECK_EACH(out, i);
}

__global__ void wait_behind_barriers(volatile int *values)
{
    if (threadIdx.x < 64)
        return;
    int later;
    do
        later = blockIdx.x + 1 == gridDim.x ? 1 : values[thread_index() + blockDim.x];
    while (__syncthreads_or(later == 0));
    values[thread_index()] = later + 1;
}

TEST(block_waits_on_a_later_one_in_a_loop_of_barriers)
{
    Buffer<int> values(12 * 192);
    wait_behind_barriers<<<12, 192>>>(values);
    CHECK_EACH(values, i % 192 < 64 ? 0 : 13 - i / 192);
}

// Its many live doubles would otherwise have the CPU run a warp in narrower pieces.
__global__ void exchange_in_a_warp(const double *in, double *out)
{
    enum { COUNT = 12 };
    __shared__ double values[COUNT][64];
    double own[COUNT], sum = 0;
#pragma unroll
    for (int k = 0; k < COUNT; k++)
        values[k][threadIdx.x] = own[k] = in[k * 64 + threadIdx.x] + k + threadIdx.x;
#pragma unroll
    for (int k = 0; k < COUNT; k++)
        sum += values[k][threadIdx.x ^ 31] - own[k];
    out[threadIdx.x] = sum;
}

TEST(lanes_exchange_through_shared_memory_with_no_barrier)
{
    if (test_on_nvidia())
        SKIP("only volatile accesses are kept in step there");
    Buffer<double> in(12 * 64), out(64);
    exchange_in_a_warp<<<1, 64>>>(in, out);
    CHECK_EACH(out, 12 * ((i ^ 31) - i));
}

__global__ void sum_in_last_block(volatile unsigned *partial, unsigned *finished, unsigned *total)
{
    __shared__ bool last;
    if (threadIdx.x == 0) {
        partial[blockIdx.x] = blockIdx.x + 1;
        __threadfence();
        last = atomicAdd(finished, 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (last)
        for (unsigned k = threadIdx.x; k < gridDim.x; k += blockDim.x)
            atomicAdd(total, partial[k]);
}

TEST(last_block_sees_what_the_others_wrote)
{
    Buffer<unsigned> partial(1000), finished(1), total(1);
    sum_in_last_block<<<1000, 64>>>(partial, finished, total);
    CHECK_EACH(total, 1000 * 1001 / 2);
}
