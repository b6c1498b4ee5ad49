// Large grids of threads that never meet, which a CPU runs along rows, and the index arithmetic that it guesses about.
// test-cpu-env: ROSEHIP_THREADS=5
#include <algorithm>
#include <climits>

#include "engine.h"

static __device__ inline int column()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

static __device__ inline int row()
{
    return blockIdx.y * blockDim.y + threadIdx.y;
}

__global__ void report_coordinates(unsigned *out)
{
    int layer = blockIdx.z * blockDim.z + threadIdx.z;
    int at = (layer * gridDim.y * blockDim.y + row()) * gridDim.x * blockDim.x + column();
    out[at] += 1 + threadIdx.x + (blockIdx.x << 10) + (threadIdx.y << 22) + (threadIdx.z << 28);
}

TEST(every_thread_runs_once_with_its_own_coordinates)
{
    const dim3 shapes[][2] = {{{4001}, {1}},      {{17, 3}, {16, 16}}, {{33, 2, 3}, {8, 4, 2}},
                              {{3, 5}, {192, 3}}, {{15, 4}, {10, 10}}, {{131}, {32}}};
    for (const auto &[grid, block] : shapes) {
        unsigned width = grid.x * block.x, height = grid.y * block.y;
        int threads = volume(grid) * volume(block);
        Buffer<unsigned> out(threads + 64);
        report_coordinates<<<grid, block>>>(out);
        auto expected = [&, block = block](unsigned i) {
            unsigned x = i % width, y = i / width % height, z = i / width / height;
            return 1 + x % block.x + (x / block.x << 10) + (y % block.y << 22) + (z % block.z << 28);
        };
        CHECK_EACH(out, i < threads ? expected(i) : 0);
    }
}

// No test of bounds hides lanes that run past the end of a row.
__global__ void number_pixels(size_t *out)
{
    size_t x = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    out[row() * (size_t)gridDim.x * blockDim.x + x] += x + 1;
}

TEST(rows_that_end_within_a_vector)
{
    for (dim3 block : {dim3(10, 10), dim3(7, 3), dim3(100)}) {
        dim3 grid(23, 5);
        int width = grid.x * block.x, threads = volume(grid) * volume(block);
        Buffer<size_t> out(threads + 64);
        number_pixels<<<grid, block>>>(out);
        CHECK_EACH(out, i < threads ? i % width + 1 : 0);
    }
}

__global__ void sum_strides(int n, const unsigned *in, unsigned *sums)
{
    unsigned bins[4] = {0};
    for (int k = column(); k < n; k += gridDim.x * blockDim.x)
        bins[in[k] % 4] += in[k];
    sums[column()] = bins[0] ^ bins[1] * 3 ^ bins[2] * 5 ^ bins[3] * 7;
}

TEST(loops_that_stride_over_the_grid)
{
    enum { BLOCKS = 90, THREADS = 100, STRIDE = BLOCKS * THREADS };
    for (int n : {0, 5, (int)STRIDE, 7 * STRIDE + 1234}) {
        Buffer<unsigned> in(n + 1, sample<unsigned>), sums(STRIDE);
        sum_strides<<<BLOCKS, THREADS>>>(n, in, sums);
        auto expected = [&](int first) {
            unsigned bins[4] = {0};
            for (int k = first; k < n; k += STRIDE)
                bins[sample<unsigned>(k) % 4] += sample<unsigned>(k);
            return bins[0] ^ bins[1] * 3 ^ bins[2] * 5 ^ bins[3] * 7;
        };
        CHECK_EACH(sums, expected(i));
    }
}

__global__ void fill_pairs(int n, uint2 *out)
{
    if (column() < n)
        out[column()] = make_uint2(column(), ~column());
}

// An output larger than the caches is written past them, where it is aligned.
TEST(huge_outputs)
{
    int cache;
    CHECK_HIP(hipDeviceGetAttribute(&cache, hipDeviceAttributeL2CacheSize, 0));
    enum { COUNT = 100003, WORDS = 2 * COUNT + 8 };
    unsigned *out;
    REQUIRE(CHECK_HIP(hipMalloc(&out, (size_t)cache + WORDS * sizeof *out)));
    for (int skipped : {0, 4}) {
        std::vector<unsigned> got(WORDS);
        CHECK_HIP(hipMemset(out, 0, WORDS * sizeof *out));
        fill_pairs<<<COUNT / 256 + 1, 256>>>(COUNT, (uint2 *)(out + skipped));
        CHECK_HIP(hipMemcpy(got.data(), out, WORDS * sizeof *out, hipMemcpyDeviceToHost));
        auto expected = [](unsigned k) { return k >= 2 * COUNT ? 0 : k % 2 ? ~(k / 2) : k / 2; };
        CHECK_EACH(got, expected(i - skipped));
    }
    CHECK_HIP(hipFree(out));
}

enum { TABLE = 8192 };

// Each index is contiguous in most warps and not in some. `start` and `bound` put the breaks anywhere.
template <class Read> static BOTH unsigned read_in_pieces(int i, int start, int bound, Read read)
{
    int k = (int)((unsigned)start + i), half = TABLE / 2;
    unsigned u = k, sum = read(half + k % bound) + 3 * read(u % bound) + 5 * read(u / bound % TABLE);
    sum += 7 * read(half + k / bound % half) + 11 * read(u & (TABLE - 1)) + 13 * read(i & bound);
    sum += 17 * read(i ^ bound) + 19 * read(i >> (bound & 7)) + 23 * read(std::min(std::max(k, 0), bound));
    sum += 29 * read(i == bound ? 0 : i + 1) + 31 * read((unsigned char)k) + 37 * read(half + (signed char)k);
    if (k < bound)
        sum += 41 * read(i);
    if (u > (unsigned)bound)
        sum += 43 * read(i + 1);
    return k != bound ? sum : ~sum;
}

__global__ void read_pieces(int start, int bound, const unsigned *table, unsigned *out)
{
    out[column()] = read_in_pieces(column(), start, bound, [=](long at) { return table[at]; });
}

TEST(indices_that_are_contiguous_in_pieces)
{
    Buffer<unsigned> table(TABLE, sample<unsigned>), out(2560);
    for (int start : {0, -1, -1000, 77, INT_MAX - 1500, INT_MIN})
        for (int bound : {1, 3, 31, 64, 100, 1023, 2500}) {
            read_pieces<<<20, 128>>>(start, bound, table, out);
            if (!CHECK_EACH(out, read_in_pieces(i, start, bound, sample<unsigned>)))
                CHECK_THAT(false, "from %d, with a bound of %d", start, bound);
        }
}

template <class T, int N> struct Record {
    T members[N];
};

template <class T, int N> static BOTH void rotate(Record<T, N> &to, const Record<T, N> &from, int changed)
{
    Record<T, N> copy = from;
    for (int k = 0; k < changed; k++)
        to.members[k] = copy.members[(k + 1) % N] + k;
}

template <class T, int N, int CHANGED>
__global__ void rotate_records(int n, const int *order, const Record<T, N> *in, Record<T, N> *out)
{
    int i = column();
    if (i < n) {
        rotate(out[i], in[order[i]], CHANGED);
        rotate(out[n + order[i]], in[i], CHANGED);
    }
}

template <class T, int N, int CHANGED> static void check_records()
{
    enum { COUNT = 2311 };
    auto place = [](int i) { return i * 1000 % COUNT; };
    Buffer<int> order(COUNT, place);
    Buffer<T> in(COUNT * N, sample<T>), out((2 * COUNT + 1) * N);
    using Item = Record<T, N>;
    rotate_records<T, N, CHANGED><<<COUNT / 64 + 1, 64>>>(COUNT, order, (const Item *)(T *)in, (Item *)(T *)out);
    std::vector<T> source = in.read(), expected((2 * COUNT + 1) * N);
    for (int i = 0; i < COUNT; i++) {
        rotate(((Item *)expected.data())[i], ((Item *)source.data())[place(i)], CHANGED);
        rotate(((Item *)expected.data())[COUNT + place(i)], ((Item *)source.data())[i], CHANGED);
    }
    CHECK_EACH(out, expected[i]);
}

TEST(structs_read_and_written_in_order_and_scattered)
{
    check_records<float, 3, 2>();
    check_records<unsigned, 7, 7>();
    check_records<double, 5, 3>();
    check_records<unsigned short, 3, 3>();
}

// The row comes from x, so neighbouring lanes along x would be far apart in memory.
__global__ void add_coordinates(int rows, int columns, const unsigned *in, unsigned *out)
{
    int i = column(), j = row(), at = (blockIdx.z * rows + i) * columns + j;
    if (i < rows && j < columns)
        out[at] = in[at] + i + (j << 10) + (gridDim.x << 20) + (blockDim.y << 26);
}

TEST(a_kernel_that_takes_its_row_from_x)
{
    const struct {
        int rows, columns;
        dim3 block;
    } cases[] = {{150, 203, {8, 16}}, {301, 140, {64, 1}}, {300, 9, {8, 16}}, {150, 203, {8, 16}}};
    for (const auto &c : cases) {
        dim3 grid((c.rows - 1) / c.block.x + 1, (c.columns - 1) / c.block.y + 1, 2);
        int size = 2 * c.rows * c.columns;
        Buffer<unsigned> in(size, sample<unsigned>), out(size + 64);
        add_coordinates<<<grid, c.block>>>(c.rows, c.columns, in, out);
        unsigned sizes = (grid.x << 20) + (c.block.y << 26);
        CHECK_EACH(out, i < size ? sample<unsigned>(i) + i / c.columns % c.rows + (i % c.columns << 10) + sizes : 0);
    }
}

__global__ void fill_along_z(int depth, unsigned *out)
{
    int layer = blockIdx.z * blockDim.z + threadIdx.z;
    if (layer < depth)
        out[(column() * gridDim.y * blockDim.y + row()) * depth + layer] +=
            layer + (threadIdx.x << 8) + (blockIdx.x << 12) + (row() << 20) + (gridDim.z << 24);
}

TEST(a_kernel_whose_z_is_fastest_in_memory)
{
    enum { WIDTH = 136, HEIGHT = 6 };
    for (int depth : {150, 7, 150}) {
        dim3 block(8, 2, 4), grid(WIDTH / block.x, HEIGHT / block.y, (depth - 1) / block.z + 1);
        int size = WIDTH * HEIGHT * depth;
        Buffer<unsigned> out(size + 64);
        fill_along_z<<<grid, block>>>(depth, out);
        auto expected = [&](unsigned i) {
            unsigned x = i / depth / HEIGHT, y = i / depth % HEIGHT;
            return i % depth + (x % block.x << 8) + (x / block.x << 12) + (y << 20) + (grid.z << 24);
        };
        CHECK_EACH(out, i < size ? expected(i) : 0);
    }
}

__global__ void move_records(int n, Record<unsigned, 7> *records)
{
    int i = column();
    if (i >= n)
        return;
    for (int k = 0; k < 3; k++)
        records[i].members[k] += records[i].members[3 + k];
    records[i].members[4] = i;
}

__global__ void sum_chunks(int length, const unsigned *in, unsigned *sums, unsigned *out)
{
    unsigned sum = 0, most = 0;
    for (int k = column() * length; k < (column() + 1) * length; k++) {
        sum += in[k];
        most = max(most, in[k]);
        out[k] = 3 * in[k];
    }
    sums[column()] = sum ^ most;
}

enum { CHUNK = 70 };

__global__ void sift_chunks(const unsigned *in, unsigned *counts, unsigned *out)
{
    unsigned count = 0;
    for (int k = column() * CHUNK, j = 0; j < CHUNK; j++)
        if (in[k + j] % 4 == 0) {
            out[k + j] = in[k + j] + 1;
            count++;
        }
    counts[column()] = count;
}

static void check_sifting(int blocks, int threads)
{
    int size = blocks * threads * CHUNK;
    Buffer<unsigned> in(size, sample<unsigned>), counts(blocks * threads), out(size + 64);
    sift_chunks<<<blocks, threads>>>(in, counts, out);
    auto expected = [](int i) {
        unsigned count = 0;
        for (int k = i * CHUNK; k < (i + 1) * CHUNK; k++)
            count += sample<unsigned>(k) % 4 == 0;
        return count;
    };
    CHECK_EACH(counts, expected(i));
    CHECK_EACH(out, i < size && sample<unsigned>(i) % 4 == 0 ? sample<unsigned>(i) + 1 : 0);
}

// A CPU vectorises the loop instead of the threads: for each lane, for a block's only thread, and in a scalar kernel.
TEST(each_thread_sifts_its_own_chunk)
{
    check_sifting(3, 37);
    check_sifting(5, 1);
    check_sifting(25, 100);
}

// A CPU leaves both of these kernels scalar.
TEST(kernels_that_only_move_data)
{
    for (int block : {256, 100, 33}) {
        int n = 2500, blocks = n / block + 1;
        Buffer<unsigned> words(7 * (n + 1), sample<unsigned>);
        move_records<<<blocks, block>>>(n, (Record<unsigned, 7> *)(unsigned *)words);
        CHECK_EACH(words, i < 7 * n && i % 7 == 4
                              ? i / 7u
                              : sample<unsigned>(i) + (i < 7 * n && i % 7 < 3) * sample<unsigned>(i + 3));
        for (int length : {0, 5, 131}) {
            int size = blocks * block * length;
            Buffer<unsigned> in(size + 1, sample<unsigned>), sums(blocks * block), out(size + 1);
            sum_chunks<<<blocks, block>>>(length, in, sums, out);
            auto expected = [&](int i) {
                unsigned most = 0;
                for (int k = 0; k < length; k++)
                    most = std::max(most, sample<unsigned>(i * length + k));
                return sum_of_samples(i * length, length) ^ most;
            };
            CHECK_EACH(sums, expected(i));
            CHECK_EACH(out, i < size ? 3 * sample<unsigned>(i) : 0);
        }
    }
}

template <int WIDTH> __global__ void pad_rows(int n, const unsigned *in, unsigned *out)
{
    int i = column(), x = i % WIDTH, y = i / WIDTH;
    if (i < n)
        out[y * (WIDTH + 3) + x] = in[y * 2 * WIDTH + 2 * x] + (x ? in[i - 1] : y);
}

template <int WIDTH> static void check_padded_rows()
{
    enum { ROWS = 100, N = ROWS * WIDTH };
    Buffer<unsigned> in(2 * N, sample<unsigned>), out(ROWS * (WIDTH + 3));
    pad_rows<WIDTH><<<N / 128 + 1, 128>>>(N, in, out);
    auto expected = [](int x, int y) {
        return x >= WIDTH ? 0 : sample<unsigned>(2 * (y * WIDTH + x)) + (x ? sample<unsigned>(y * WIDTH + x - 1) : y);
    };
    CHECK_EACH(out, expected(i % (WIDTH + 3), i / (WIDTH + 3)));
}

TEST(threads_numbered_along_short_rows)
{
    check_padded_rows<21>();
    check_padded_rows<55>();
    check_padded_rows<200>();
}

__global__ void reduce_rows(int n, int width, const unsigned *in, float *sums, double *counts, unsigned *most,
                            unsigned *bits)
{
    int i = row() * gridDim.x * blockDim.x + column();
    if (i >= n || in[i] % 5 == 0)
        return;
    atomicAdd(&sums[i / width], (float)(in[i] % 16));
    atomicAdd(&counts[threadIdx.y], 1.0);
    atomicMax(&most[i / width], in[i]);
    atomicOr(&bits[in[i] % 7], 1u << in[i] % 31);
}

// The sums are exact, so their order does not show.
TEST(atomics_on_the_same_address_in_some_lanes)
{
    enum { N = 4000 };
    for (dim3 block : {dim3(128), dim3(8, 16)})
        for (int width : {3, 100, 1024}) {
            int rows = N / width + 1, across = block.y == 1 ? 32 * 128 : 4 * 8;
            Buffer<unsigned> in(N, sample<unsigned>), most(rows), bits(7);
            Buffer<float> sums(rows);
            Buffer<double> counts(block.y);
            reduce_rows<<<block.y == 1 ? dim3(32) : dim3(4, 8), block>>>(N, width, in, sums, counts, most, bits);
            std::vector<unsigned> host_sums(rows), host_counts(block.y), host_most(rows), host_bits(7);
            for (int i = 0; i < N; i++) {
                unsigned value = sample<unsigned>(i);
                if (value % 5 == 0)
                    continue;
                host_sums[i / width] += value % 16;
                host_counts[i / across % block.y]++;
                host_most[i / width] = std::max(host_most[i / width], value);
                host_bits[value % 7] |= 1u << value % 31;
            }
            CHECK_EACH(sums, host_sums[i]);
            CHECK_EACH(counts, host_counts[i]);
            CHECK_EACH(most, host_most[i]);
            CHECK_EACH(bits, host_bits[i]);
        }
}

__global__ void count_values(int bins, const unsigned *in, unsigned *counts, unsigned long long *sums, int *total)
{
    unsigned value = in[column()];
    atomicAdd(&counts[value % bins], 1u);
    for (unsigned left = value % 4; left; left--)
        atomicAdd(&sums[(value >> left) % bins], value);
    atomicAdd(total, -1);
}

// A CPU's workers add to such counters late, from tallies that hold only so many.
TEST(counters_that_the_kernel_never_reads)
{
    enum { N = 40 * 1024 };
    Buffer<unsigned> in(N, sample<unsigned>);
    for (int bins : {3, 4096, 10000}) {
        Buffer<unsigned> counts(bins, [](int i) { return i; });
        Buffer<unsigned long long> sums(bins);
        Buffer<int> total(1);
        std::vector<unsigned long long> host_counts(bins), host_sums(bins);
        for (int launch = 0; launch < 2; launch++) {
            count_values<<<N / 256, 256>>>(bins, in, counts, sums, total);
            for (int i = 0; i < N; i++) {
                unsigned value = sample<unsigned>(i);
                host_counts[value % bins]++;
                for (unsigned left = value % 4; left; left--)
                    host_sums[(value >> left) % bins] += value;
            }
        }
        CHECK_EACH(counts, i + host_counts[i]);
        CHECK_EACH(sums, host_sums[i]);
        CHECK_EACH(total, -2 * N);
    }
}

__global__ void count_and_look(unsigned *counts, const unsigned *const *alias, unsigned *seen)
{
    for (int k = 0; k < 3; k++)
        atomicAdd(&counts[column()], 5u);
    seen[column()] = (*alias)[column()];
}

TEST(counters_that_it_reads_through_another_pointer)
{
    enum { N = 2048 };
    Buffer<unsigned> counts(N), seen(N);
    Buffer<uintptr_t> alias(1, [&](int) { return (uintptr_t)(unsigned *)counts; });
    count_and_look<<<N / 256, 256>>>(counts, (const unsigned *const *)(uintptr_t *)alias, seen);
    CHECK_EACH(seen, 15);
}

__global__ void set_bits(unsigned *words)
{
    atomicAdd(&words[0], 1u);
    atomicOr(&words[1], 1u << column());
}

// Most of these shifts have no defined result, and no GPU minds.
TEST(atomics_of_undefined_values)
{
    Buffer<unsigned> words(2);
    set_bits<<<64, 256>>>(words);
    CHECK_EACH(words, i ? ~0u : 64 * 256);
}

// Portability layers number a block's threads along y.
__global__ void number_along_y(size_t n, unsigned *out)
{
    size_t stride = blockDim.y * gridDim.x, row = (blockIdx.y * blockDim.z + threadIdx.z) * n;
    for (size_t i = blockIdx.x * blockDim.y + threadIdx.y; i < n; i += stride)
        out[row + i] += 1 + threadIdx.x + threadIdx.y + (blockIdx.x << 10) + (threadIdx.z << 22) + (blockIdx.y << 26);
}

TEST(blocks_that_are_one_thread_wide)
{
    const dim3 shapes[][2] = {{{130}, {1, 256}}, {{200, 3}, {1, 16, 2}}, {{129}, {1, 50}}};
    for (const auto &[grid, block] : shapes) {
        unsigned n = 2 * grid.x * block.y + 7, count = n * grid.y * block.z;
        Buffer<unsigned> out(count + 64);
        number_along_y<<<grid, block>>>(n, out);
        auto expected = [&, grid = grid, block = block](unsigned i) {
            unsigned x = i % n, row = i / n;
            return 1 + x % block.y + (x / block.y % grid.x << 10) + (row % block.z << 22) + (row / block.z << 26);
        };
        CHECK_EACH(out, (unsigned)i < count ? expected(i) : 0);
    }
}

template <class T> __global__ void butterflies(T *values, unsigned step, unsigned count)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    unsigned low = 2 * i - (i & (step - 1));
    T a = values[low], b = values[low + step];
    if (a > b) {
        values[low] = b;
        values[low + step] = a;
    }
}

template <class T> static void check_butterflies()
{
    enum { PAIRS = 4096 - 256 };
    for (unsigned step = 1; step <= 256; step *= 2) {
        Buffer<T> values(2 * PAIRS, sample<T>);
        butterflies<T><<<43, 96>>>(values, step, PAIRS);
        CHECK_EACH(values, (sample<T>(i) < sample<T>(i ^ step)) == !(i & step) ? sample<T>(i) : sample<T>(i ^ step));
    }
}

TEST(butterflies_of_short_and_long_steps)
{
    check_butterflies<uint8_t>();
    check_butterflies<float>();
    check_butterflies<int64_t>();
}

template <int PASS> static BOTH void add_matches(const int *in, int *out, int i)
{
#pragma unroll
    for (int k = 0; k < 400; k++)
        if (in[i + k] == PASS * 7 + k % 5)
            out[i] += k;
}

static BOTH void add_all_matches(const int *in, int *out, int i)
{
    add_matches<0>(in, out, i);
    add_matches<1>(in, out, i);
    add_matches<2>(in, out, i);
    add_matches<3>(in, out, i);
}

__global__ void branch_often(const int *in, int *out)
{
    add_all_matches(in, out, column());
}

// Only unrolling shows that it has too many branches for vector code.
TEST(a_kernel_that_outgrows_vector_code_runs_each_thread_once)
{
    enum { COUNT = 4096 };
    std::vector<int> values(COUNT + 400), expected(COUNT);
    for (size_t k = 0; k < values.size(); k++)
        values[k] = k * k % 23;
    for (int k = 0; k < COUNT; k++)
        add_all_matches(values.data(), expected.data(), k);
    Buffer<int> in(values.size(), [&](int k) { return values[k]; }), out(COUNT);
    branch_often<<<COUNT / 256, 256>>>(in, out);
    CHECK_EACH(out, expected[i]);
}
