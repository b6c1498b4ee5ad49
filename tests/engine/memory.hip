// Loads and stores: every pattern of addresses in global memory, and private arrays.
// test-cpu-env: ROSEHIP_CPU_ISA=as-avx512
// test-cpu-env: ROSEHIP_CPU_ISA=as-avx2
#include <limits>
#include <sys/mman.h>
#include <unistd.h>

#include "engine.h"

SAME_AS_HOST(contiguous, float)
{
    out[i] = in[i] + in[i + n];
}

SAME_AS_HOST(contiguous_and_misaligned, float)
{
    out[i + 3] = in[i + 1] - in[i + 6];
}

SAME_AS_HOST(contiguous_under_a_mask, double)
{
    if (in[i] > 0)
        out[i] = in[i + 1];
}

SAME_AS_HOST(uniform_address, unsigned)
{
    out[i] = in[n] + in[in[0] % 64];
    if (i == n - 2)
        out[n] = in[i];
}

// The gaps between the stores must keep what they held.
SAME_AS_HOST(strided, unsigned)
{
    out[2 * i] = in[3 * i + 1];
    out[2 * n + 3 * i + 1] = in[2 * i] + in[4 * i + 3];
    if (in[i] & 1)
        out[5 * n + 4 * i] = in[8 * i];
    out[9 * n + 7 * i] = in[13 * i];
}

SAME_AS_HOST(strided_by_a_run_time_value, unsigned)
{
    int stride = n % 5 + 1;
    out[i * stride] = in[i * (n % 3)];
}

SAME_AS_HOST(interleaved_fields, float)
{
    out[3 * i] = in[2 * i] + in[2 * i + 1];
    out[3 * i + 1] = in[2 * i] - in[2 * i + 1];
    out[3 * i + 2] = out[3 * i] / 2;
}

SAME_AS_HOST(reversed, unsigned)
{
    out[n - 1 - i] = in[i];
    if (i % 3 != 0)
        out[3 * n - 2 * i] = in[n - i] + in[4 * (n - i)];
}

SAME_AS_HOST(repeating_addresses, unsigned)
{
    out[i] = in[i / 2] + 3 * in[i % 8] + 5 * in[i >> 4] + 7 * in[i & ~3] + 9 * in[i ^ 1] + 11 * in[i | 1];
    out[n + (i ^ 5)] = in[i / 5 * 16 + i % 5];
}

SAME_AS_HOST(clamped_and_periodic_neighbours, unsigned)
{
    out[i] = in[i > 0 ? i - 1 : 0] + 3 * in[i + 1 < n ? i + 1 : n - 1] + 5 * in[(i + 9) % n] + 7 * in[(i + 50) & 63];
}

template <class T> static BOTH void gather_and_scatter(int i, int n, const T *in, T *out)
{
    unsigned from = scramble(i) % 1000;
    out[i] = in[from];
    if (from & 1)
        out[n + i * 11 % n] = in[from + i];
}

SAME_AS_HOST(gather_bytes, uint8_t)
{
    gather_and_scatter(i, n, in, out);
}

SAME_AS_HOST(gather_shorts, int16_t)
{
    gather_and_scatter(i, n, in, out);
}

SAME_AS_HOST(gather_floats, float)
{
    gather_and_scatter(i, n, in, out);
}

SAME_AS_HOST(gather_longs, uint64_t)
{
    gather_and_scatter(i, n, in, out);
}

// Only running the code shows which of these lie together.
template <class T> static BOTH void reach_nearby(int i, int n, const T *in, T *out)
{
    int one = 1 + (in[0] != in[0]) + n / 1000, x = i - 5;
    out[i * one + 3] = in[i * one + 1];
    out[n + 8 + i] = in[500 - i * one];
    out[2 * n + 8 + i] = in[(int)(i * 0.3f) + 77];
    out[3 * n + 8 + i] = in[x < 0 ? -x : x < n - 9 ? x : 2 * (n - 9) - x];
    out[4 * n + 8 + i] = in[i * (one + 1)];
    out[5 * n + 8 + i] = in[i * one / 21 * 300];
    if (i % 16 != 0 && (i < 20 || i > 50))
        out[6 * n + 8 + (size_t)i * one] = in[(size_t)i * one + 7];
    out[9 * n - i * one] = in[i * (one - 1) + 9];
}

SAME_AS_HOST(nearby_bytes, uint8_t)
{
    reach_nearby(i, n, in, out);
}

SAME_AS_HOST(nearby_shorts, int16_t)
{
    reach_nearby(i, n, in, out);
}

SAME_AS_HOST(nearby_floats, float)
{
    reach_nearby(i, n, in, out);
}

SAME_AS_HOST(nearby_longs, uint64_t)
{
    reach_nearby(i, n, in, out);
}

SAME_AS_HOST(small_tables_of_bytes, uint8_t)
{
    out[i] = in[in[i]] ^ in[1000 + (in[i] >> 3) * 5] ^ in[3001 + in[i] % 10];
}

SAME_AS_HOST(small_tables_of_shorts, int16_t)
{
    if (in[i] & 1)
        out[i] = in[(in[i] >> 4 & 63) + 5] - in[(uint16_t)in[i] >> 13];
}

SAME_AS_HOST(small_tables_of_words, unsigned)
{
    out[i] = in[in[i] % 48] + in[in[i] >> 26] + in[100 + (in[i] & 3) + 4 * (in[i] >> 30)] + in[in[i] < 20 ? in[i] : 20];
    out[n + i] = in[(uint64_t)in[i] * in[i + 1] >> 59] + in[(in[i] & 7) ^ (in[i + 1] & 24)] + in[200 - (in[i] & 15)];
}

SAME_AS_HOST(partners_at_any_distance, float)
{
    for (int step = 1, k = 0; step < 3 * n; step += step / 2 + 1, k++) {
        float theirs = in[i ^ step];
        if ((i ^ step) > i && theirs > 0)
            out[(k + 1) * 512 + (i ^ step)] = theirs + in[(unsigned)i ^ (step + 2)];
    }
}

SAME_AS_HOST(stores_that_leave_gaps, unsigned)
{
    out[2 * i] = in[i];
    if (in[i] & 1)
        out[1000 + 3 * i] = in[i];
    if (in[i] & 2) {
        out[4000 - 4 * i] = in[i];
        out[4001 - 4 * i] = i;
    }
}

SAME_AS_HOST(bytes_that_leave_gaps, uint8_t)
{
    out[3 * i + 1] = in[i];
    if (in[i] & 1)
        out[1000 + 16 * i] = in[i];
}

SAME_AS_HOST(pointer_chasing, unsigned)
{
    const unsigned *at = in + i;
    while (*at % 8 != 0 && at < in + 1500)
        at += *at % 97 + 1;
    out[i] = at - in;
}

SAME_AS_HOST(pointer_chosen_by_lane, unsigned)
{
    unsigned local = 5;
    const unsigned *from = in[i] & 1 ? in + i : in[i] & 2 ? out + n + i : &local;
    unsigned *to = in[i] & 4 ? &local : out + 2 * n + i;
    *to = *from + 1;
    out[i] = local;
}

SAME_AS_HOST(bytes, uint8_t)
{
    out[i] = in[i] + in[i + 1];
    if (in[i] & 1)
        out[n + i] = in[3 * i] / 4 + in[3 * i + 1] / 2 + in[3 * i + 2] / 4;
    out[2 * n + 4 * i + 1] = (int8_t)in[i] >> 2;
}

SAME_AS_HOST(shorts, int16_t)
{
    if (in[i] < 0)
        out[i] = in[2 * i + 1] >> 3;
}

SAME_AS_HOST(bools, bool)
{
    out[i] = in[i] != in[i + 1];
    if (in[2 * i])
        out[n + i] = !out[n + i];
}

SAME_AS_HOST(vectors_of_four, float)
{
    float4 a = ((const float4 *)in)[i], b = ((const float4 *)in)[i * 7 % n];
    ((float4 *)out)[i] = make_float4(a.w + b.x, a.z, a.y - b.w, a.x);
    if (a.x > 0)
        ((float4 *)out)[n + i] = b;
}

SAME_AS_HOST(vectors_of_two_and_three, float)
{
    float3 a = ((const float3 *)in)[i];
    float2 b = ((const float2 *)in)[i];
    ((float2 *)out)[i] = make_float2(a.z + b.y, a.x);
    ((float3 *)(out + 2 * n))[i] = make_float3(b.x, a.y, a.z);
}

SAME_AS_HOST(one_index_for_elements_of_several_sizes, unsigned)
{
    unsigned at = in[i] % 200;
    uint4 four = ((const uint4 *)in)[at];
    uint3 three = ((const uint3 *)in)[at];
    uint2 two = ((const uint2 *)in)[at];
    out[i] = four.x * four.y + four.z * four.w + 3 * three.x * three.y + three.z + 5 * two.x * two.y + 7 * in[at];
}

SAME_AS_HOST(indices_of_one_byte, unsigned)
{
    uint8_t phase = in[i] >> 8;
    const uint2 *pairs = (const uint2 *)in;
    uint2 sine = pairs[phase], cosine = pairs[uint8_t(phase + 64)], next = pairs[uint8_t(phase + 1)];
    out[i] = sine.x * cosine.y + sine.y * next.x + 3 * cosine.x * next.y + in[phase] + 5 * in[uint8_t(phase + 128)];
}

SAME_AS_HOST(vectors_of_bytes, uint8_t)
{
    uchar4 pixel = ((const uchar4 *)in)[i];
    ((uchar4 *)out)[i] = make_uchar4(pixel.z, pixel.y / 2, pixel.x, 255);
}

SAME_AS_HOST(native_vectors, unsigned)
{
    using Quad = unsigned __attribute__((ext_vector_type(4)));
    Quad v = ((const Quad *)in)[i];
    for (unsigned k = 0; k < (in[i] & 3); k++)
        v = v.yzwx * 3 + (v >> 5);
    v[in[i + 1] & 3] = v[i & 3] + 1;
    ((Quad *)out)[i] = v;
}

struct Record {
    uint8_t flag, level;
    int16_t delta;
    unsigned low : 5, high : 27;
    uint64_t key;
    unsigned counts[4];
};

SAME_AS_HOST(struct_fields, uint8_t)
{
    const Record &from = ((const Record *)in)[i / 4];
    Record &to = ((Record *)out)[i];
    to.level = from.flag;
    to.high = from.low + from.delta;
    to.counts[from.level % 4] = from.key >> 20;
}

SAME_AS_HOST(struct_copies, uint64_t)
{
    Record record = ((const Record *)in)[i];
    if (record.flag & 1)
        record = ((const Record *)in)[record.level];
    record.key++;
    ((Record *)out)[i] = record;
}

SAME_AS_HOST(unaligned_words, uint8_t)
{
    uint64_t word;
    memcpy(&word, in + 3 * i + 1, sizeof word);
    word = word * 3 + 1;
    memcpy(out + 9 * i + 2, &word, sizeof word);
}

SAME_AS_HOST(copies_of_varying_length, uint8_t)
{
    memset(out + 32 * i, in[i], in[i + 1] % 33);
    if (i % 4 != 1)
        memcpy(out + 32 * i + 3, in + i, in[i + 2] % 20);
    __builtin_memmove(out + 32 * i + i % 3, out + 32 * i + 1, in[i + 3] % 16);
}

SAME_AS_HOST(narrow_index_wraps, unsigned)
{
    out[i] = in[(uint8_t)(i + 250)] + 3 * (in + 128)[(int8_t)(i + n)] + 5 * in[(uint16_t)(i + 65530) % 1024];
    out[n + (uint8_t)(i + 200)] = i;
}

// The first lanes' indices are near 2^32, and the rest start again from zero.
SAME_AS_HOST(unsigned_index_wraps, unsigned)
{
    unsigned index = (unsigned)i - (unsigned)n % 13;
    if (index < (unsigned)n)
        out[index] = in[index] + in[2 * index];
    out[n + i] = (uint64_t)index >> 20;
}

SAME_AS_HOST(signed_index_wraps, int64_t)
{
    int wrapped = (int)(0x7fffffffu - (unsigned)n % 13 + (unsigned)i);
    out[i] = wrapped;
    if (wrapped < 0)
        out[n + i] = in[(int64_t)wrapped + 0x80000000];
    out[2 * n + i] = (in + n)[i - n / 2];
}

// A page that kernels can reach, between two that nothing may touch.
class FencedPage
{
public:
    const size_t size = sysconf(_SC_PAGESIZE);
    char *host, *device = nullptr;

    FencedPage() : host((char *)mmap(nullptr, 3 * size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + size)
    {
        CHECK(mprotect(host, size, PROT_READ | PROT_WRITE) == 0);
        CHECK_HIP(hipHostRegister(host, size, hipHostRegisterMapped));
        CHECK_HIP(hipHostGetDevicePointer((void **)&device, host, 0));
    }

    ~FencedPage()
    {
        (void)hipHostUnregister(host);
        munmap(host - size, 3 * size);
    }
};

template <class T, int STRIDE> __global__ void increment(T *first, int skipped, int count)
{
    int k = thread_index() - skipped;
    if (k >= 0 && k < count)
        first[k * STRIDE] += 1;
}

// The same, through a list in which idle threads have places too.
template <class T> __global__ void increment_listed(T *first, const int *places, int last)
{
    int place = places[thread_index()];
    if (place >= min(last, 0) && place <= max(last, 0))
        first[place] += 1;
}

// Touches `count` elements, of which the lowest starts the page or the highest ends it.
template <class T, int STRIDE> static void check_edges()
{
    FencedPage page;
    const int elements = page.size / sizeof(T), step = std::abs(STRIDE);
    for (int count : {1, 31, 32, 45, 64})
        for (int skipped : {0, 3})
            for (int lowest : {0, elements - 1 - (count - 1) * step}) {
                int highest = lowest + (count - 1) * step;
                memset(page.host, 0, page.size);
                T *first = (T *)page.device + (STRIDE > 0 ? lowest : highest);
                Buffer<int> places(128, [=](int i) { return (i - skipped) * STRIDE; });
                increment<T, STRIDE><<<2, 64>>>(first, skipped, count);
                increment_listed<<<2, 64>>>(first, places, (count - 1) * STRIDE);
                CHECK_HIP(hipDeviceSynchronize());
                std::vector<T> got((T *)page.host, (T *)page.host + elements);
                CHECK_EACH(got, 2 * (i >= lowest && i <= highest && (i - lowest) % step == 0));
            }
}

template <class Index> __global__ void exchange_listed(uint8_t *bytes, const Index *places, uint8_t *old)
{
    Index place = places[thread_index()];
    old[thread_index()] = bytes[place];
    bytes[place] = thread_index() + 1;
}

// The list counts on through the greatest index to the least, which lie at the two ends of the array.
template <class Index> static void check_wrapping_list(uint8_t *array)
{
    enum { BELOW = 21, COUNT = 64 };
    constexpr size_t size = size_t(1) << 32;
    constexpr unsigned least = std::is_signed<Index>::value ? 1u << 31 : 0;
    Buffer<Index> places(COUNT, [](unsigned i) { return (Index)(least - BELOW + i); });
    Buffer<uint8_t> old(COUNT);
    std::vector<uint8_t> got(COUNT);
    CHECK_HIP(hipMemset(array + size - BELOW, 200, BELOW));
    CHECK_HIP(hipMemset(array, 100, COUNT));
    exchange_listed<Index><<<1, COUNT>>>(array + least, places, old);
    CHECK_EACH(old, i < BELOW ? 200 : 100);
    CHECK_HIP(hipMemcpy(got.data(), array + size - BELOW, BELOW, hipMemcpyDeviceToHost));
    CHECK_HIP(hipMemcpy(got.data() + BELOW, array, COUNT - BELOW, hipMemcpyDeviceToHost));
    CHECK_EACH(got, i + 1);
}

TEST(a_list_of_indices_that_wraps)
{
    SKIP_UNDER_CHECKER("its shadow would be too large");
    uint8_t *array;
    if (hipMalloc(&array, (size_t(1) << 32) + 4096) == hipErrorOutOfMemory && hipGetLastError())
        SKIP("it needs 4 GiB");
    check_wrapping_list<unsigned>(array + 3);
    check_wrapping_list<int>(array + 3);
    CHECK_HIP(hipFree(array));
}

template <class Index> __global__ void read_pairs(const uint8_t *array, const Index *places, Index base, unsigned *out)
{
    Index at = places[thread_index()];
    out[thread_index()] = array[Index(2u * at + 1u + base)] << 8 | array[Index(2u * at + base)];
}

// Neighbours by their indices, but for the one pair that lies at the two ends of the array.
template <class Index> static void check_wrapping_pairs(uint8_t *array)
{
    enum { COUNT = 1 << 14, LAUNCHES = 40 };
    constexpr unsigned least = std::is_signed<Index>::value ? 1u << 31 : 0;
    Buffer<Index> places(COUNT, [](unsigned i) { return (Index)(i % 4); });
    Buffer<unsigned> out(COUNT);
    CHECK_HIP(hipMemset(array + (size_t(1) << 32) - 3, 2, 3));
    CHECK_HIP(hipMemset(array + (size_t(1) << 32), 9, 8));
    CHECK_HIP(hipMemset(array, 1, 8));
    for (int launch = 0; launch < LAUNCHES; launch++)
        read_pairs<Index><<<COUNT / 256, 256>>>(array + least, places, (Index)(least - 3), out);
    CHECK_EACH(out, i % 4 == 0 ? 0x202u : i % 4 == 1 ? 0x102u : 0x101u);
}

TEST(neighbouring_indices_that_wrap)
{
    SKIP_UNDER_CHECKER("its shadow would be too large");
    uint8_t *array;
    if (hipMalloc(&array, (size_t(1) << 32) + 4096) == hipErrorOutOfMemory && hipGetLastError())
        SKIP("it needs 4 GiB");
    check_wrapping_pairs<unsigned>(array);
    check_wrapping_pairs<int>(array);
    CHECK_HIP(hipFree(array));
}

template <class Index> __global__ void read_around(const int *middle, const Index *places, Index step, int *out)
{
    Index at = places[thread_index()];
    constexpr Index least = std::numeric_limits<Index>::min();
    out[thread_index()] =
        middle[at] + 3 * middle[Index(at + 1)] + 5 * middle[Index(at + step)] + 7 * middle[Index(at ^ least)];
}

template <class Index> static void check_short_indices()
{
    constexpr int count = 1 << 8 * sizeof(Index), step = 100;
    Buffer<int> table(count, [](unsigned i) { return (int)i - count / 2; }), out(count);
    Buffer<Index> places(count, [](unsigned i) { return (Index)i; });
    read_around<Index><<<count / 256, 256>>>((int *)table + count / 2, places, step, out);
    CHECK_EACH(out, Index(i) + 3 * Index(i + 1) + 5 * Index(i + step) + 7 * Index(i + count / 2));
}

// The index is computed by all lanes, and wraps between those that are skipped and the rest.
__global__ void mix_three(const int *in, unsigned skipped, int *out)
{
    size_t index = threadIdx.x - skipped;
    out[threadIdx.x] = 0;
    if (index < 64)
        out[threadIdx.x] = in[index] ^ in[index + 70] ^ in[index + 150];
}

TEST(many_accesses_through_an_index_that_wraps)
{
    Buffer<int> in(256, sample<int>), out(64);
    for (unsigned skipped : {0, 5}) {
        mix_three<<<1, 64>>>(in, skipped, out);
        CHECK_EACH(out, i < (int)skipped ? 0
                                         : sample<int>(i - skipped) ^ sample<int>(i - skipped + 70) ^
                                               sample<int>(i - skipped + 150));
    }
}

TEST(short_signed_indices_that_wrap)
{
    check_short_indices<int8_t>();
    check_short_indices<int16_t>();
}

TEST(contiguous_accesses_at_the_edges_of_an_allocation)
{
    check_edges<uint8_t, 1>();
    check_edges<float, 1>();
    check_edges<double, 1>();
    check_edges<int, -1>();
}

TEST(strided_accesses_at_the_edges_of_an_allocation)
{
    check_edges<uint8_t, 3>();
    check_edges<float, 2>();
    check_edges<float, 4>();
    check_edges<int16_t, -2>();
}

__global__ void translate(const uint8_t *table, const uint8_t *text, uint8_t *out)
{
    out[thread_index()] = table[text[thread_index()]];
}

// A byte could reach further than this table goes.
// Blocks of a scale and then words, which are only aligned as shorts. Each lane of a few reads one of the words.
template <int LANES, int FIRST, int END> __global__ void read_blocks(const uint16_t *blocks, int count, unsigned *out)
{
    unsigned t = threadIdx.x;
    if (t < FIRST || t >= END || (count && t - FIRST >= (unsigned)count))
        return;
    const uint16_t *block = blocks + ((int)(t / LANES) - FIRST / LANES) * (1 + 2 * LANES);
    out[t] = block[0] + 3 * (block[1 + t % LANES * 2] | (unsigned)block[2 + t % LANES * 2] << 16);
}

template <int LANES, int FIRST, int END> static void check_blocks()
{
    FencedPage page;
    uint16_t *shorts = (uint16_t *)page.host;
    const int size = 1 + 2 * LANES, elements = page.size / sizeof *shorts;
    for (int k = 0; k < elements; k++)
        shorts[k] = sample<uint16_t>(k);
    for (int count : {0, 3 * LANES}) {
        int readers = count ? std::min(count, END - FIRST) : END - FIRST;
        for (int lowest : {0, elements - readers / LANES * size}) {
            Buffer<unsigned> out(64);
            read_blocks<LANES, FIRST, END><<<1, 64>>>((uint16_t *)page.device + lowest, count, out);
            auto expected = [&](int k) {
                const uint16_t *block = shorts + lowest + k / LANES * size;
                return block[0] + 3 * (block[1 + k % LANES * 2] | (unsigned)block[2 + k % LANES * 2] << 16);
            };
            CHECK_EACH(out, i < FIRST || i >= FIRST + readers ? 0 : expected(i - FIRST));
        }
    }
}

TEST(blocks_of_odd_size_at_the_edges_of_an_allocation)
{
    check_blocks<1, 0, 64>();
    check_blocks<2, 6, 26>();
    check_blocks<4, 0, 64>();
    check_blocks<4, 4, 44>();
}

TEST(a_short_table_at_the_end_of_an_allocation)
{
    FencedPage page;
    for (size_t k = 0; k < page.size; k++)
        page.host[k] = (char)sample<uint8_t>(k);
    for (int length : {1, 100, 255, 256}) {
        Buffer<uint8_t> text(128, [&](int i) { return scramble(i) % length; }), out(128);
        translate<<<2, 64>>>((uint8_t *)page.device + page.size - length, text, out);
        CHECK_EACH(out, sample<uint8_t>(page.size - length + scramble(i) % length));
    }
}

template <int STRIDE> __global__ void overwrite_some(const unsigned *in, unsigned *out)
{
    __shared__ unsigned cells[64 * STRIDE];
    for (int k = threadIdx.x; k < 64 * STRIDE; k += 64)
        cells[k] = k;
    __syncthreads();
    cells[threadIdx.x * STRIDE] = in[threadIdx.x];
    if (in[threadIdx.x] & 1)
        cells[threadIdx.x * STRIDE + STRIDE - 1] = 0;
    __syncthreads();
    for (int k = threadIdx.x; k < 64 * STRIDE; k += 64)
        out[k] = cells[k];
}

template <int STRIDE> static void check_shared_gaps()
{
    Buffer<unsigned> in(64, sample<unsigned>), out(64 * STRIDE);
    overwrite_some<STRIDE><<<1, 64>>>(in, out);
    CHECK_EACH(out, i % STRIDE == 0                                                ? sample<unsigned>(i / STRIDE)
                    : i % STRIDE == STRIDE - 1 && sample<unsigned>(i / STRIDE) & 1 ? 0u
                                                                                   : i);
}

TEST(shared_stores_that_leave_gaps)
{
    check_shared_gaps<2>();
    check_shared_gaps<3>();
    check_shared_gaps<8>();
}

__global__ void load_if_present(const int *const *pointers, const int *uniform, int *out)
{
    int i = thread_index();
    out[i] = pointers[i] ? *pointers[i] : -1;
    if (out[i] > 1000)
        out[i] = *uniform + uniform[i];
}

TEST(idle_lanes_hold_null_pointers)
{
    Buffer<int> values(100, [](int i) { return 2 * i; }), out(100);
    Buffer<const int *> pointers(100, [&](int i) { return i % 3 == 1 ? values + i : nullptr; });
    load_if_present<<<1, 100>>>(pointers, nullptr, out);
    CHECK_EACH(out, i % 3 == 1 ? 2 * i : -1);
}

__global__ void store_in_conflict(uint64_t *out)
{
    uint64_t i = thread_index(), both_halves = i << 32 | i;
    out[i % 4] = both_halves;
    if (i % 7 == 5)
        out[4] = both_halves;
    if (i == 77)
        out[5] = both_halves;
}

TEST(one_of_several_conflicting_stores_wins)
{
    SKIP_UNDER_CHECKER("it races on purpose");
    Buffer<uint64_t> out(6, [](int) { return UINT64_MAX; });
    store_in_conflict<<<3, 50>>>(out);
    std::vector<uint64_t> got = out.read();
    for (uint64_t value : got)
        CHECK(value >> 32 == (uint32_t)value && value >> 32 < 150);
    for (unsigned k = 0; k < 4; k++)
        CHECK((uint32_t)got[k] % 4 == k);
    CHECK((uint32_t)got[4] % 7 == 5);
    CHECK((uint32_t)got[5] == 77);
}

// Two blocks on two cores write alternate bytes, so a store done as load, blend and store would lose some.
__global__ void count_in_own_bytes(uint8_t *masked, uint8_t *strided, const int *rows, int rounds)
{
    for (int round = 0; round < rounds; round++) {
        int row = rows[round % 2];
        if (threadIdx.x % 2 == blockIdx.x)
            masked[row + threadIdx.x]++;
        strided[row + 2 * threadIdx.x + blockIdx.x]++;
    }
}

TEST(stores_leave_other_blocks_bytes_alone)
{
    Buffer<uint8_t> masked(64), strided(128);
    Buffer<int> rows(2);
    count_in_own_bytes<<<2, 64>>>(masked, strided, rows, 20011);
    CHECK_EACH(masked, 20011 % 256);
    CHECK_EACH(strided, 20011 % 256);
}

__device__ unsigned device_table[64];
__constant__ unsigned constant_table[8] = {2, 3, 5, 7, 11, 13, 17, 19};

__global__ void fill_table()
{
    device_table[threadIdx.x] = threadIdx.x * constant_table[threadIdx.x % 8];
}

__global__ void read_tables(unsigned *out, int k)
{
    out[threadIdx.x] = device_table[63 - threadIdx.x] + constant_table[k] + "rosehip"[threadIdx.x % 7];
}

TEST(device_and_constant_variables)
{
    const int primes[] = {2, 3, 5, 7, 11, 13, 17, 19};
    Buffer<unsigned> out(64);
    fill_table<<<1, 64>>>();
    read_tables<<<1, 64>>>(out, 4);
    CHECK_EACH(out, (63 - i) * primes[(63 - i) % 8] + 11 + "rosehip"[i % 7]);
}

SAME_AS_HOST(private_array_with_uniform_index, unsigned)
{
    unsigned window[24];
    for (int k = 0; k < 24; k++)
        window[k] = in[i + k];
    for (int k = 0; k < n % 24; k++)
        if (window[k] & 1)
            window[23 - k] += window[k];
    out[i] = window[n % 23] + window[23];
}

SAME_AS_HOST(private_array_with_varying_index, unsigned)
{
    unsigned keys[12];
    int count = 1 + i % 12;
    for (int k = 0; k < count; k++) {
        int at = k;
        for (; at > 0 && keys[at - 1] > in[i + k]; at--)
            keys[at] = keys[at - 1];
        keys[at] = in[i + k];
    }
    for (int k = 0; k < count; k++)
        out[12 * i + k] = keys[k];
}

SAME_AS_HOST(private_array_holding_uniform_values, unsigned)
{
    unsigned table[8] = {3, 1, 4, 1, 5, 9, 2, 6};
    if (in[i] & 1)
        table[n % 8] = 77;
    out[i] = table[n % 8] + 100 * table[in[0] % 8];
}

SAME_AS_HOST(private_array_of_structs, unsigned)
{
    struct {
        uint8_t tag;
        double weight;
        int16_t cells[3];
    } items[5] = {};
    for (int k = 0; k < 9; k++) {
        auto &item = items[in[i + k] % 5];
        item.tag++;
        item.weight += k;
        item.cells[k % 3] = (int16_t)in[k];
    }
    items[i % 5] = items[in[i] % 5];
    out[i] = items[n % 5].tag + (unsigned)items[2].weight * 16 + items[in[i + 1] % 5].cells[i % 3] * 1024;
}

SAME_AS_HOST(private_array_seen_as_bytes_and_words, unsigned)
{
    uint64_t words[4] = {in[i], in[i + 1], ~0ull, 0};
    auto *bytes = (uint8_t *)words;
    bytes[in[i] % 32] = 0xab;
    bytes[n % 32] ^= bytes[i % 32];
    unsigned straddling;
    memcpy(&straddling, bytes + in[i + 2] % 29, sizeof straddling);
    out[i] = straddling + (unsigned)(words[i % 4] >> 17);
}

SAME_AS_HOST(private_memcpy_and_memset, uint8_t)
{
    uint8_t text[40], copy[40];
    memset(text, in[i], sizeof text);
    memcpy(text + i % 8, in + i, in[i + 1] % 30);
    memcpy(copy, text, sizeof copy);
    if (in[i] & 1)
        memset(copy + 5, 0, n % 11);
    memcpy(out + 32 * i, copy + i % 9, 31);
}

struct Link {
    const Link *next;
    unsigned value;
};

SAME_AS_HOST(private_addresses_stored_in_memory, unsigned)
{
    Link links[6];
    for (int k = 0; k < 6; k++)
        links[k] = {k == 0 ? nullptr : &links[in[i + k] % k], in[i + k]};
    unsigned sum = 0;
    for (const Link *link = &links[5]; link; link = link->next)
        sum = sum * 3 + link->value + (unsigned)(link - links);
    out[i] = sum;
}

SAME_AS_HOST(private_address_as_an_integer, unsigned)
{
    alignas(64) unsigned aligned[16];
    for (int k = 0; k < 16; k++)
        aligned[k] = in[i + k];
    volatile uintptr_t address = (uintptr_t)aligned;
    out[i] = *(unsigned *)(address + 4 * (in[i] % 16)) + address % 64;
}

SAME_AS_HOST(large_private_array, unsigned)
{
    unsigned sieve[2000];
    for (int k = 0; k < 2000; k++)
        sieve[k] = k ^ i;
    for (int k = i; k < 2000; k += i + 17)
        sieve[k] += sieve[in[k] % 2000];
    out[i] = sieve[i] + sieve[2 * i + 17] + sieve[1999];
}

SAME_AS_HOST(small_local_arrays_with_computed_indices, unsigned)
{
    unsigned counts[8] = {}, rows[3][3];
    unsigned char bytes[6] = {};
    for (int k = 0; k < 9; k++) {
        unsigned value = rows[k / 3][k % 3] = in[k * n + i];
        counts[value % 8] += value;
        bytes[5 - value % 6] ^= k;
    }
    for (int k = 0; k < 3; k++) {
        int other = in[i + k] % 3;
        for (int j = 0; j < 3; j++) {
            unsigned old = rows[k][j];
            rows[k][j] = rows[other][j] + counts[counts[j] % 8];
            rows[other][j] = old + bytes[old % 6];
        }
    }
    for (int k = 0; k < 9; k++)
        out[k * n + i] = rows[k / 3][k % 3];
}

SAME_AS_HOST(insertion_into_a_local_array, unsigned)
{
    struct {
        unsigned value, place;
    } best[4] = {};
    for (int j = 0; j < n / 4; j++) {
        unsigned value = in[j * n + i];
        if (value <= best[3].value)
            continue;
        int k = 3;
        for (; k > 0 && best[k - 1].value < value; k--)
            best[k] = best[k - 1];
        best[k] = {value, unsigned(j)};
    }
    for (int k = 0; k < 4; k++)
        out[4 * i + k] = best[k].value + best[k].place;
}

// The side that is not taken would read before the array, or far beyond it.
SAME_AS_HOST(loads_on_the_sides_of_a_branch, int)
{
    int value;
    if (i == 0)
        value = in[n];
    else if (in[i] % 3)
        value = in[i - 1];
    else
        value = i < n ? in[i + 7] : in[i + (1 << 30)];
    out[i] = value;
}

SAME_AS_HOST(addresses_that_the_data_chooses, int)
{
    const int *from = in[i] & 1 ? in + n : out + 4 * n;
    int *to = in[i] & 2 ? out : out + n;
    to[i] = from[2 * i] ^ from[2 * i + 1] ^ in[in[i] & 4 ? i + 1 : i + n];
    out[in[i] & 8 ? 2 * n + i : 4 * n - 1 - i] = to[i];
}

template <class T> static __device__ T load_once(const T *pointer)
{
    return __builtin_nontemporal_load(pointer);
}

// Clang 22 crashes on the narrow forms in host code.
template <class T> static __host__ T load_once(const T *pointer)
{
    return *pointer;
}

// Through an address that all lanes share, a row of them, and scattered ones.
template <class T> static BOTH void stream(int i, int n, const T *in, T *out)
{
    T shared = load_once(in + n), own = load_once(in + i);
    __builtin_nontemporal_store(T(shared + own), out + i);
    __builtin_nontemporal_store(T(load_once(in + scramble(i) % n) + T(1)), out + n + 3 * i);
}

SAME_AS_HOST(nontemporal_bytes, uint8_t)
{
    stream(i, n, in, out);
}

SAME_AS_HOST(nontemporal_shorts, uint16_t)
{
    stream(i, n, in, out);
}

SAME_AS_HOST(nontemporal_doubles, double)
{
    stream(i, n, in, out);
}

__global__ void scale_rows(const _Float16 *scales, float *out)
{
    out[thread_index()] = thread_index() * float(__builtin_nontemporal_load(scales + blockIdx.x) + _Float16(1));
}

TEST(nontemporal_halves)
{
    Buffer<uint16_t> scales(2, [](int k) { return k * 0x4000; });
    Buffer<float> out(128);
    scale_rows<<<2, 64>>>((const _Float16 *)(uint16_t *)scales, out);
    CHECK_EACH(out, i < 64 ? i : 3 * i);
}

template <int FLIP, int ACTIVE> __global__ void permute_bytes(const uint8_t *in, uint8_t *out)
{
    int row = threadIdx.y * 32;
    if (threadIdx.x < ACTIVE)
        out[row + threadIdx.x] = in[row + (threadIdx.x ^ FLIP)] + 3;
}

template <int FLIP, int ACTIVE> static void check_permuted_bytes()
{
    Buffer<uint8_t> in(128, sample<uint8_t>), out(128);
    permute_bytes<FLIP, ACTIVE><<<1, dim3(32, 4)>>>(in, out);
    CHECK_EACH(out, i % 32 < ACTIVE ? sample<uint8_t>(i ^ FLIP) + 3 : 0);
}

// LLVM's code generator would never end on some of these.
TEST(bytes_in_any_order)
{
    check_permuted_bytes<31, 19>();
    check_permuted_bytes<21, 32>();
    check_permuted_bytes<19, 27>();
    check_permuted_bytes<30, 9>();
}
