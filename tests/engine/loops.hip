// Loops that a CPU unrolls and transposes, or finishes one lane at a time.
// test-cpu-env: ROSEHIP_CPU_ISA=as-avx512
#include "engine.h"

// Thread i has the elements from i * pitch on. With `ragged`, each takes another number of them.
template <class T> static BOTH void walk(int i, int pitch, int length, bool ragged, const T *in, T *out, T *totals)
{
    length -= ragged ? scramble(i) % (length + 1) : 0;
    T total = 0;
    for (int k = 0; k < length; k++)
        out[i * pitch + k] = total = T(total / 2 + in[i * pitch + k] / 2);
    for (int k = length - 1; k >= 0; k--)
        total = T(total / 4 + in[i * pitch + k] / 2);
    for (int k = 0; k < length / 3; k++)
        total =
            T(total / 4 + in[i * pitch + 3 * k] / 4 + in[i * pitch + 3 * k + 1] / 4 + in[i * pitch + 3 * k + 2] / 8);
    totals[i] = total;
}

template <class T, bool RAGGED>
__global__ void walk_rows(int rows, int pitch, int length, const T *in, T *out, T *totals)
{
    if (thread_index() < rows)
        walk(thread_index(), pitch, length, RAGGED, in, out, totals);
}

// With a shift, the output lies that far into the input, so that each trip reads what an earlier one wrote.
template <class T, bool RAGGED> static void check_walks(int shift)
{
    enum { ROWS = 93, PITCH = 59, SIZE = ROWS * PITCH };
    for (int length : {0, 3, 16, 37, 55}) {
        Buffer<T> in(SIZE, sample<T>), out(SIZE), totals(ROWS);
        std::vector<T> source = in.read(), written(SIZE), sums(ROWS);
        walk_rows<T, RAGGED><<<2, 64>>>(ROWS, PITCH, length, in, shift ? in + shift : out, totals);
        for (int i = 0; i < ROWS; i++)
            walk(i, PITCH, length, RAGGED, source.data(), shift ? &source[shift] : written.data(), sums.data());
        CHECK_EACH(in, source[i]);
        CHECK_EACH(out, written[i]);
        CHECK_EACH(totals, sums[i]);
    }
}

TEST(each_thread_walks_along_a_row)
{
    check_walks<unsigned, false>(0);
    check_walks<signed char, false>(0);
    check_walks<short, true>(0);
    check_walks<uint64_t, true>(0);
}

// The tests keep the trips from being joined, and the pitch puts all rows in one set of the caches.
__global__ void sum_off_the_diagonal(int rows, const unsigned *matrix, const unsigned *wanted, unsigned *sums)
{
    int i = thread_index();
    if (i >= rows)
        return;
    unsigned sum = 0;
    for (int j = 0; j < 1024; j++)
        if (j != i && wanted[j] % 3)
            sum = sum * 3 + matrix[i * 1024 + j];
    sums[i] = sum;
}

TEST(a_walk_that_skips_elements)
{
    enum { ROWS = 203 };
    Buffer<unsigned> matrix(ROWS * 1024, sample<unsigned>), sums(256);
    sum_off_the_diagonal<<<4, 64>>>(ROWS, matrix, matrix, sums);
    auto expected = [](int i) {
        unsigned sum = 0;
        for (int j = 0; i < ROWS && j < 1024; j++)
            sum = j != i && sample<unsigned>(j) % 3 ? sum * 3 + sample<unsigned>(i * 1024 + j) : sum;
        return sum;
    };
    CHECK_EACH(sums, expected(i));
}

TEST(a_walk_reads_what_it_has_just_written)
{
    check_walks<unsigned, false>(2);
}

SAME_AS_HOST(an_unsigned_index_wraps_during_a_walk, unsigned)
{
    unsigned char at = 250 + i;
    for (int k = 0; k < n / 4; k++)
        out[i] = out[i] * 3 + in[at++];
}

SAME_AS_HOST(a_walk_with_an_unsigned_index, unsigned)
{
    for (unsigned k = 0; k < n / 3u; k++)
        out[i] = out[i] * 3 + in[i * (n / 3u) + k];
}

SAME_AS_HOST(pointers_walk_up_and_down, unsigned)
{
    const unsigned *from = in + 50 * i + 49;
    unsigned *to = out + 50 * i, sum = 0;
    for (int k = 0; k < n % 7 + 37; k++)
        *to++ = sum = 3 * sum + *from--;
}

SAME_AS_HOST(each_trip_reads_what_the_last_one_wrote, unsigned)
{
    unsigned *row = out + 60 * i;
    for (int k = 1; k < n % 7 + 50; k++)
        row[k] = 5 * row[k - 1] + in[60 * i + k];
    for (int k = n % 7 + 48; k >= 0; k--)
        row[k] ^= row[k + 1] >> 1;
}

// All lanes leave these loops together, but nothing that they touch is near another's.
SAME_AS_HOST(lanes_take_turns_at_a_whole_loop, unsigned)
{
    unsigned *counts = out + 32 * i, last = 0;
    if (i % 11 == 3)
        return;
    for (int round = 0; round < n % 3 + 1; round++) {
        for (int k = 0; k < n % 7 + 30; k++) {
            last = in[64 * i + (k * 5 & 63)];
            counts[last & 31] += k;
        }
        out[32 * n + i] += last;
    }
}

SAME_AS_HOST(lanes_leave_a_search_by_three_ways, unsigned)
{
    unsigned at = i, hops = 0, seen[4] = {0};
    const unsigned *last = in;
    for (;; hops++) {
        last = &in[at % 4096];
        at = *last + in[*last % 61] + hops;
        seen[at % 4] += in[at % 509];
        if (at % 23 == 0) {
            out[n + i] = hops;
            return;
        }
        if (at % 19 == 0)
            break;
        if (hops == 40) {
            at = 7;
            break;
        }
    }
    out[i] = at + *last + (seen[0] ^ seen[1] * 3 ^ seen[2] * 5 ^ seen[3] * 7);
}

SAME_AS_HOST(an_inner_loop_leaves_the_outer_one, unsigned)
{
    unsigned sum = 0;
    for (int round = 0; round < n / 16; round++)
        for (unsigned k = in [i + round] % 1000, end = k + k % 7; k < end; k++) {
            sum += in[in[k] % 4096];
            if (sum % 29 == 0) {
                out[i] = sum + round;
                return;
            }
        }
    out[i] = ~sum;
}

SAME_AS_HOST(a_few_lanes_go_round_far_more_often, uint64_t)
{
    uint64_t x = in[i] % 5000 + 1, peak = 0, steps = 0;
    for (; x != 1; steps++) {
        x = x & 1 ? 3 * x + 1 : x / 2;
        peak = x > peak ? x : peak;
    }
    out[i] = peak << 16 | steps;
}

__global__ void count_neighbours(const unsigned *in, unsigned *counts)
{
    __shared__ unsigned own[32];
    own[threadIdx.x % 32] = 0;
    __syncthreads();
    for (unsigned k = in [thread_index()] % 900, end = k + k % 13; k < end; k++) {
        atomicAdd(&own[in[in[k] % 1024] % 32], 1);
        atomicAdd(&counts[32 + in[k] % 32], 1);
    }
    __syncthreads();
    if (threadIdx.x < 32)
        atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

TEST(atomics_in_a_loop_of_uneven_length)
{
    Buffer<unsigned> in(1024, sample<unsigned>), counts(64);
    count_neighbours<<<7, 100>>>(in, counts);
    unsigned expected[64] = {0};
    for (int i = 0; i < 700; i++)
        for (unsigned k = sample<unsigned>(i) % 900, end = k + k % 13; k < end; k++) {
            expected[sample<unsigned>((int)(sample<unsigned>((int)k) % 1024)) % 32]++;
            expected[32 + sample<unsigned>((int)k) % 32]++;
        }
    CHECK_EACH(counts, expected[i]);
}

__global__ void butterflies(unsigned *data)
{
    __shared__ unsigned tile[256];
    int t = threadIdx.x;
    tile[t] = data[t];
    tile[t + 128] = data[t + 128];
    for (int half = 1; half < 256; half *= 2) {
        __syncthreads();
        int low = 2 * t - (t & (half - 1));
        unsigned a = tile[low], b = tile[low + half];
        tile[low] = a + b;
        tile[low + half] = a - b;
    }
    __syncthreads();
    data[t] = tile[t];
    data[t + 128] = tile[t + 128];
}

TEST(butterflies_at_doubling_distances)
{
    Buffer<unsigned> data(256, sample<unsigned>);
    butterflies<<<1, 128>>>(data);
    auto transformed = [](int i) {
        unsigned sum = 0;
        for (int k = 0; k < 256; k++)
            sum += __builtin_parity(i & k) ? -sample<unsigned>(k) : sample<unsigned>(k);
        return sum;
    };
    CHECK_EACH(data, transformed(i));
}

SAME_AS_HOST(bytes_that_move_as_words, unsigned char)
{
    const unsigned char *from = in + in[i] * 13, *near = in + 4 * i + 1;
    unsigned char a = from[0], b = from[1], c = from[2], d = from[3], e = near[0], f = near[1];
    unsigned char *to = out + i * 7 % n * 11 + 1;
    if (i % 5) {
        to[0] = d;
        to[1] = c + e;
        to[2] = b - f;
        to[3] = a;
        to[4] = e;
        to[5] = f;
    }
}

template <class T, class Read> static BOTH unsigned sum_in_strides(T first, T limit, T step, Read read)
{
    unsigned sum = 0, other = 1;
    for (T k = first; k < limit; k += step) {
        unsigned value = read(k & 1023), before = sum;
        if (value & 1)
            value += read(value & 1023);
        sum = 3 * other + value;
        other = before;
    }
    return sum ^ other;
}

template <class T> __global__ void sum_strides(const unsigned *table, const T *bounds, unsigned *out)
{
    out[threadIdx.x] =
        sum_in_strides<T>(bounds[0] + threadIdx.x, bounds[1], bounds[2], [=](int k) { return table[k]; });
}

template <class T> static void check_strides(T first)
{
    Buffer<unsigned> table(1024, sample<unsigned>), out(128);
    for (T step : {1, 7, 29, 128})
        for (T length : {0, 100, 4 * 128, 4 * 128 + 4, 1500}) {
            Buffer<T> bounds(3, [=](int k) { return k == 2 ? step : first + k * length; });
            sum_strides<T><<<1, 128>>>(table, bounds, out);
            CHECK_EACH(out, sum_in_strides<T>(first + i, first + length, step, sample<unsigned>));
        }
}

TEST(strides_that_are_not_constant)
{
    for (int first : {0, -700, INT32_MIN, INT32_MAX - 1628})
        check_strides(first);
    for (unsigned first : {0u, INT32_MAX - 700u, UINT32_MAX - 1628})
        check_strides(first);
    check_strides<int64_t>(-700);
    check_strides<uint64_t>(UINT64_MAX - 1628);
}

template <bool INVERSE> __global__ void take_roots(const float *in, float *out)
{
    int i = thread_index();
    if (i % 50)
        out[i] = INVERSE ? 1 / sqrtf(in[i]) : sqrtf(in[i]);
}

// Runs of ordinary numbers, which may take a path of their own, among zeros, denormals, infinities and negative ones.
TEST(square_roots_and_their_inverses_are_correctly_rounded)
{
    enum { COUNT = 1 << 18 };
    auto number = [](int i) {
        const unsigned special[] = {0, 0x80000000, 1, 0x7f800000, 0xbf800000, 0x7fc00000, 0x7f7fffff, 0x407fffff};
        unsigned bits = i % 211 ? (unsigned)i / 1024 % 255 << 23 | scramble(i) >> 9 : special[i / 211 % 8];
        return __builtin_bit_cast(float, bits);
    };
    auto bits_of = [](float x) { return x != x ? ~0u : __builtin_bit_cast(unsigned, x); };
    Buffer<float> in(COUNT, number), out(COUNT);
    take_roots<false><<<COUNT / 256, 256>>>(in, out);
    std::vector<float> roots = out.read();
    take_roots<true><<<COUNT / 256, 256>>>(in, out);
    std::vector<float> inverses = out.read();
    for (int i = 0; i < COUNT; i++) {
        float root = __builtin_sqrtf(number(i));
        if (!CHECK_EQ(bits_of(roots[i]), bits_of(i % 50 ? root : 0)) ||
            !CHECK_EQ(bits_of(inverses[i]), bits_of(i % 50 ? 1 / root : 0)))
            break;
    }
}

template <class T> static BOTH unsigned count_bits(T word)
{
    unsigned ones = 0, length = 3, trips = 0, mixed = 0;
    unsigned char low_bits = 250;
    for (T rest = word; rest; rest &= rest - 1)
        ones++;
    for (T rest = word; rest; rest >>= 1) {
        low_bits += rest & 1;
        length++;
    }
    T rest = word;
    do // a zero takes one trip, and this loop must stay for its other result
        mixed = 3 * mixed + (++trips ^ rest);
    while (rest &= rest - 1);
    do
        trips++;
    while (word >>= 1);
    return (ones | length << 8 | trips << 16 | unsigned(low_bits) << 24) + mixed;
}

SAME_AS_HOST(loops_that_count_bits, uint64_t)
{
    uint64_t word = i % 9 ? in[i] >> i % 64 : i % 2 ? 0 : ~uint64_t(0);
    out[i] = count_bits(word);
    out[n + i] = count_bits(unsigned(word));
    out[2 * n + i] = count_bits(uint8_t(word));
}

// Each thread's run is short, and the last ones are clipped.
SAME_AS_HOST(runs_with_a_clipped_end, unsigned)
{
    unsigned sum = 0;
    for (int k = 8 * i; k < (8 * i + 8 < 7 * n + 3 ? 8 * i + 8 : 7 * n + 3); k++)
        sum = 3 * sum + in[k];
    out[i] = sum;
}

SAME_AS_HOST(sums_of_series, unsigned)
{
    unsigned sum = in[i], squares = 0;
    for (unsigned k = i % 3; k < in[i] % 300; k++) {
        sum += k;
        squares += 12345 * k * k + sum;
    }
    out[i] = sum;
    out[n + i] = squares;
}
