/* Integer, bit and cast intrinsics, atomics, fences and clocks. */
#include <cfenv>

#include "kernels.h"

typedef unsigned long long Wide;

TEST(bits)
{
    run(8, 128, [] __device__(unsigned i) {
        Wide x = i < 2 ? -Wide(i) : scramble(i) >> i % 61 << i % 7, reversed = 0;
        unsigned low = (unsigned)x, count = 0, first = 0, last = 0;
        for (unsigned bit = 0; bit < 64; bit++) {
            bool is_set = x >> bit & 1;
            count += is_set;
            first = is_set && !first ? bit + 1 : first;
            last = is_set ? bit + 1 : last;
            reversed |= Wide(is_set) << (63 - bit);
        }
        EXPECT(__popcll(x) == count && __popc(low) + __popc(x >> 32) == count);
        EXPECT(__ffsll(x) == int(first) && __ffs(low) == int(first > 32 ? 0 : first));
        EXPECT(__clzll(x) == int(64 - last) && __clz(x >> 32) == min(32, int(64 - last)));
        EXPECT(__brevll(x) == reversed && __brev(low) == reversed >> 32);
        EXPECT(__fns64(x, 0, (int)count) == int(last) - 1 && __fns64(x, 63, -(int)count) == int(first) - 1);
        EXPECT(__funnelshift_l(low, x >> 32, i) == x << i % 32 >> 32);
        EXPECT(__funnelshift_r(low, x >> 32, i) == unsigned(x >> i % 32));
        EXPECT(__funnelshift_lc(low, x >> 32, i % 40) == x << min(i % 40, 32u) >> 32);
        EXPECT(__funnelshift_rc(low, x >> 32, i % 40) == unsigned(x >> min(i % 40, 32u)));
        EXPECT(__byte_perm(low, x >> 32, 0x5432) == unsigned(x >> 16));
        EXPECT(__bitextract_u64(x, 30, 7) == (x >> 30 & 127) && __bitextract_u32(low, 4, 0) == 0);
        EXPECT(__bitextract_u32(low, 30, 4) == (low & 3) << 2);
        EXPECT(__bitinsert_u32(low, i, 8, 4) == ((low & ~0xf00) | (i & 15) << 8));
    });
}

TEST(integer_arithmetic)
{
    struct Products {
        long long with_sign;
        Wide without;
    } *products = shared_array<Products>(1024);
    run(8, 128, [=] __device__(unsigned i) {
        Wide x = scramble(i), y = scramble(i + 5000);
        int a = int(x), b = int(y);
        unsigned u = a, v = b;
        products[i] = {__mul64hi(x, y), __umul64hi(x, y)};
        EXPECT(__hadd(a, b) == ((long)a + b) >> 1 && __rhadd(a, b) == ((long)a + b + 1) >> 1);
        EXPECT(__uhadd(u, v) == ((Wide)u + v) / 2 && __urhadd(u, v) == ((Wide)u + v + 1) / 2);
        EXPECT(__mulhi(a, b) == (long)a * b >> 32 && __umulhi(u, v) == (Wide)u * v >> 32);
        EXPECT(__mul24(a >> 8 ^ 0x55000000, b >> 8) == int((long)(a >> 8) * (b >> 8)));
        EXPECT(__umul24(u, v) == int(u % (1 << 24) * (v % (1 << 24))));
        EXPECT(__sad(a, b, 7) == unsigned(labs((long)a - b) + 7) && __usad(u, v, 7) == unsigned(labs((long)u - v) + 7));
        EXPECT(amd_mixed_dot(char4(1, -2, 3, -4), char4(i % 9, 6, 7, 8), 100, false) == int(77 + i % 9));
        EXPECT(amd_mixed_dot(ushort2(65535, 65535), ushort2(65535, 9), i, true) == ~0u);
        EXPECT(amd_mixed_dot(opaque(0x2f000003), 0x73000005, 0, false) == 14 - 3 + 15);
    });
    for (unsigned i = 0; i < 1024; i++) {
        CHECK_EQ(products[i].without, Wide((unsigned __int128)scramble(i) * scramble(i + 5000) >> 64));
        CHECK_EQ(products[i].with_sign, long((__int128)(long)scramble(i) * (long)scramble(i + 5000) >> 64));
    }
}

TEST(conversions_to_integers)
{
    run(1, 32, [] __device__(unsigned) {
        float x = opaque(-2.5f), huge = opaque(1e30f), nan = opaque(NAN);
        EXPECT(__float2int_rn(x) == -2 && __float2int_rd(x) == -3 && __float2int_ru(x) == -2 &&
               __float2int_rz(x) == -2);
        EXPECT(__double2ll_rn(1 - x) == 4 && __double2ull_rd(-x) == 2 && __double2uint_ru(-x) == 3);
        EXPECT(__float2int_rz(huge) == INT_MAX && __float2int_rz(-huge) == INT_MIN && __float2int_rn(nan) == 0);
        EXPECT(__float2uint_rn(x) == 0 && __float2uint_rz(huge) == UINT_MAX && __float2ull_ru(huge) == ULLONG_MAX);
        EXPECT(__double2ll_rz(-huge) == LLONG_MIN && __double2int_rd(opaque(2147483647.5)) == INT_MAX);
        EXPECT(__float_as_uint(x) == 0xc0200000 && __int_as_float(__float_as_int(x)) == x);
        EXPECT(__double2hiint(x) == int(0xc0040000) && __hiloint2double(0x3ff00000, opaque(-1)) == 0x1.00000ffffffffp0);
        EXPECT(__saturatef(x) == 0 && __saturatef(huge) == 1 && __ldg(&x) == x);
    });
}

/* The processor's own rounding modes are the reference. */
template <class To, class From> To convert_on_host(From value, int mode)
{
    fesetround(mode);
    volatile From from = value;
    volatile To to = (To)from;
    fesetround(FE_TONEAREST);
    return to;
}

#define CHECK_ROUNDING(To, name, From, value)                                                                          \
    do {                                                                                                               \
        auto input = [](unsigned i) -> From { return value; };                                                         \
        To *results = shared_array<To>(4 * 256);                                                                       \
        run(2, 128, [=] __device__(unsigned i) {                                                                       \
            From x = input(i);                                                                                         \
            To all[] = {name##_rn(x), name##_rd(x), name##_ru(x), name##_rz(x)};                                       \
            memcpy(results + 4 * i, all, sizeof all);                                                                  \
        });                                                                                                            \
        const int modes[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};                                     \
        for (unsigned i = 0; i < 4 * 256; i++)                                                                         \
            CHECK_EQ(results[i], convert_on_host<To>(input(i / 4), modes[i % 4]));                                     \
    } while (0)

TEST(conversions_to_reals)
{
    CHECK_ROUNDING(float, __int2float, int, int(scramble(i)) >> i % 12);
    CHECK_ROUNDING(float, __uint2float, unsigned, scramble(i));
    CHECK_ROUNDING(float, __ll2float, long, long(scramble(i)) >> i % 50);
    CHECK_ROUNDING(float, __ull2float, Wide, scramble(i) >> i % 50);
    CHECK_ROUNDING(double, __ll2double, long, i ? long(scramble(i)) >> i % 14 : LONG_MIN);
    CHECK_ROUNDING(double, __ull2double, Wide, i ? scramble(i) >> i % 14 : ULLONG_MAX);
    CHECK_ROUNDING(float, __double2float, double, ldexp(double(long(scramble(i))), int(i + i / 4) - 230));
}

template <class T> struct Cells {
    T sum, difference, least, most, swapped, counted, taken;
};

#define UPDATE_CELLS(cells, i, suffix)                                                                                 \
    atomicAdd##suffix(&(cells)->sum, T(i));                                                                            \
    atomicSub##suffix(&(cells)->difference, T(2));                                                                     \
    atomicMin##suffix(&(cells)->least, T((i) + 3));                                                                    \
    atomicMax##suffix(&(cells)->most, T(i));                                                                           \
    atomicAdd##suffix(&(cells)->taken, atomicExch##suffix(&(cells)->swapped, T(i)));                                   \
    for (T seen = 0, before; (before = atomicCAS##suffix(&(cells)->counted, seen, seen + 1)) != seen;)                 \
    seen = before

template <class T> void check_atomics()
{
    const unsigned count = 512, total = count * (count - 1) / 2;
    const Cells<T> start = {0, 5000, 99, 0, 0, 0, 0};
    Cells<T> *cells = shared_array<Cells<T>>(3);
    cells[0] = cells[1] = start;
    run(4, count / 4, [=] __device__(unsigned i) {
        UPDATE_CELLS(cells, i, );
        UPDATE_CELLS(cells + 1, i, _system);
    });
    run(1, count, [=] __device__(unsigned i) {
        __shared__ Cells<T> local;
        if (i == 0)
            local = start;
        __syncthreads();
        UPDATE_CELLS(&local, i, );
        __syncthreads();
        if (i == 0)
            cells[2] = local;
    });
    for (int i = 0; i < 3; i++) {
        CHECK_EQ(cells[i].sum, total);
        CHECK_EQ(cells[i].difference, 5000 - 2 * count);
        CHECK_EQ(cells[i].least, 3);
        CHECK_EQ(cells[i].most, count - 1);
        CHECK_EQ(cells[i].taken + cells[i].swapped, total);
        CHECK_EQ(cells[i].counted, count);
    }
}

TEST(arithmetic_atomics)
{
    check_atomics<int>();
    check_atomics<unsigned>();
    check_atomics<Wide>();
    check_atomics<float>();
    check_atomics<double>();
}

TEST(other_atomics)
{
    struct State {
        Wide ored, anded;
        unsigned xored, up, down, wide_up;
        long long least;
        float safe, most;
        double unsafe;
        int scoped;
        unsigned short pair[2];
    } *s = shared_array<State>(1);
    s->anded = ~0ull;
    run(2, 50, [=] __device__(unsigned i) {
        atomicOr(&s->ored, 1ull << i % 40);
        atomicAnd_system(&s->anded, ~(1ull << i % 40));
        atomicXor(&s->xored, i + 1);
        atomicInc(&s->up, 6);
        atomicDec(&s->down, 6);
        __builtin_amdgcn_atomic_inc32(&s->wide_up, 1000, __ATOMIC_SEQ_CST, "agent");
        atomicMin(&s->least, -(long long)i << 32);
        safeAtomicAdd(&s->safe, 0.5f);
        unsafeAtomicMax(&s->most, 0.5f * i);
        unsafeAtomicAdd(&s->unsafe, 0.25);
        __hip_atomic_fetch_add(&s->scoped, 3, __ATOMIC_ACQ_REL, __HIP_MEMORY_SCOPE_AGENT);
        atomicCAS(&s->pair[1], 0, 77);
    });
    CHECK_EQ(s->ored, (1ull << 40) - 1);
    CHECK_EQ(s->anded, ~s->ored);
    CHECK_EQ(s->xored, 100);
    CHECK(s->up == 2 && s->down == 5 && s->wide_up == 100);
    CHECK_EQ(s->least, -99 * (1ll << 32));
    CHECK(s->safe == 50 && s->most == 49.5f && s->unsafe == 25 && s->scoped == 300);
    CHECK(s->pair[0] == 0 && s->pair[1] == 77);
}

/* The last block to finish sees what every other one wrote before its fence. */
TEST(fences)
{
    unsigned *values = shared_array<unsigned>(66), *done = values + 64, *sum = values + 65;
    run(64, 1, [=] __device__(unsigned i) {
        values[i] = i;
        __threadfence_block();
        i % 2 ? __threadfence() : __threadfence_system();
        if (atomicAdd(done, 1) != 63)
            return;
        __threadfence();
        for (unsigned j = 0; j < 64; j++)
            *sum += ((volatile unsigned *)values)[j];
    });
    CHECK_EQ(*sum, 63 * 32);
}

TEST(clocks_advance)
{
    int cycles = TEST_SIZE(1000000, 20000);
    run(1, 32, [=] __device__(unsigned) {
        long long start = clock64(), wall = wall_clock64();
        while (clock() < start + cycles)
            continue;
        EXPECT(clock64() >= start + cycles && wall_clock64() > wall);
    });
}

/* The blocks wait until two multiprocessors have been seen, if there are two. */
TEST(blocks_know_their_multiprocessor)
{
    int count = 0;
    unsigned *seen;
    CHECK_HIP(hipDeviceGetAttribute(&count, hipDeviceAttributeMultiprocessorCount, 0));
    int limit = test_on_amd() ? 1 << 10 : count; /* those numbers leave gaps */
    REQUIRE(CHECK_HIP(hipMalloc(&seen, (limit + 1) * sizeof *seen)));
    CHECK_HIP(hipMemset(seen, 0, (limit + 1) * sizeof *seen));
    run(TEST_SIZE(1 << 13, 1 << 9), 33, [=] __device__(unsigned) {
        __shared__ int first;
        if (threadIdx.x == 0)
            first = (int)__smid();
        __named_sync();
        EXPECT((int)__smid() == first && first < limit);
        if (threadIdx.x == 0 && first < limit) {
            if (!atomicExch(seen + first, 1))
                atomicAdd(seen + limit, 1);
            while ((int)atomicAdd(seen + limit, 0) < min(count, 2))
                continue;
        }
    });
    CHECK_HIP(hipFree(seen));
}
