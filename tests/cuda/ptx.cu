// Inline PTX, against plain references on the host. NVIDIA's nvcc compiles this too, with -arch=sm_80 or later.
// Its code fails two checks of scalar video instructions, where it departs from the manual.
// test-flags: -arch=sm_80
#include <fenv.h>
#include <limits.h>
#include <math.h>

#include "ptx_cases.h"
#include "test.h"

typedef unsigned long long u64;

enum { VALUES = 16, TRIPLES = VALUES * VALUES * VALUES, MAX_CASES = 80, LANES = 32 };

static bool finished()
{
    return cudaDeviceSynchronize() == cudaSuccess;
}

/* What the references are written with */

#define S(a) ((long long)int(a))
#define U(a) u64(a)
#define SUM(count, term) sum(count, [&](unsigned i) -> long long { return term; })
#define BYTES(byte) SUM(4, ((byte) & 0xffll) << 8 * i)
#define IN(mode, value) rounded(mode, [&] { return value; })

template <class Term> static long long sum(unsigned count, Term term)
{
    return count ? term(count - 1) + sum(count - 1, term) : 0;
}

static long long clamp(long long value, long long least, long long most)
{
    return value < least ? least : value > most ? most : value;
}

static long long field(unsigned word, unsigned first, unsigned length, bool is_signed = false)
{
    long long value = word >> first & ((1ll << length) - 1);
    return is_signed && value >> (length - 1) ? value - (1ll << length) : value;
}

static long long byte_of(unsigned low, unsigned high, unsigned index)
{
    return field(index < 4 ? low : high, index % 4 * 8, 8, true);
}

template <class Value> static float rounded(int mode, Value value)
{
    fesetround(mode);
    volatile float result = value();
    fesetround(FE_TONEAREST);
    return result;
}

static float flush(float x)
{
    return fpclassify(x) == FP_SUBNORMAL ? copysignf(0, x) : x;
}

static long long whole(double x, long long least, long long most)
{
    return x != x ? 0 : (long long)fmin(fmax(x, double(least)), double(most));
}

static __host__ __device__ unsigned word_of(float x)
{
    unsigned word;
    memcpy(&word, &x, sizeof x);
    return word;
}

static __host__ __device__ float float_of(unsigned word)
{
    float x;
    memcpy(&x, &word, sizeof x);
    return x;
}

struct format {
    int exponent, fraction; /* their bits */
    int bias() const { return (1 << (exponent - 1)) - 1; }
    unsigned infinity() const { return ((1u << exponent) - 1) << fraction; }
};
static const format HALF = {5, 10}, BFLOAT = {8, 7}, SINGLE = {8, 23};
enum direction { NEAREST, DOWN, UP, ZERO };

static unsigned encode(long double x, format to, direction way = NEAREST)
{
    unsigned sign = 1u << (to.exponent + to.fraction);
    if (x != x)
        return sign - 1;
    bool is_negative = copysignl(1, x) < 0, grows = way == (is_negative ? DOWN : UP), is_finite = fabsl(x) < INFINITY;
    long long exponent = clamp(ilogbl(x), 1 - to.bias(), to.bias() + 1);
    long double units = fminl(ldexpl(fabsl(x), int(to.fraction - exponent)), 2 << to.fraction);
    units = way == NEAREST ? rintl(units) : grows ? ceill(units) : floorl(units);
    long long bits = ((exponent + to.bias() - 1) << to.fraction) + (long long)units;
    return (is_negative ? sign : 0) | unsigned(clamp(bits, 0, to.infinity() - (way != NEAREST && !grows && is_finite)));
}

static long double decode(unsigned bits, format from)
{
    long long exponent = field(bits, from.fraction, from.exponent), fraction = field(bits, 0, from.fraction);
    long double size = ldexpl(fraction + (exponent ? 1 << from.fraction : 0),
                              int(clamp(exponent, 1, INT_MAX) - from.bias() - from.fraction));
    if ((bits & from.infinity()) == from.infinity())
        size = fraction ? NAN : INFINITY;
    return bits >> (from.exponent + from.fraction) & 1 ? -size : size;
}

/* Instructions on values */

__managed__ u64 values[VALUES], results[MAX_CASES][TRIPLES];

#define RUN(T, constraint, from, to, text)                                                                             \
    {                                                                                                                  \
        T d;                                                                                                           \
        asm(text : constraint(d) : from(a), from(b), from(c));                                                         \
        results[row++][triple] = to(d);                                                                                \
    }
#define AS_WORD(a) "r"(unsigned(a))
#define AS_LONG(a) "l"(a)
#define AS_FLOAT(a) "f"(float_of(unsigned(a)))
#define TO_WORD(d) "=&r"(d)
#define TO_LONG(d) "=l"(d)
#define TO_FLOAT(d) "=f"(d)
#define ON_WORDS(text, ...) RUN(unsigned, TO_WORD, AS_WORD, u64, text)
#define ON_LONGS(text, ...) RUN(u64, TO_LONG, AS_LONG, u64, text)
#define ON_FLOATS(text, ...) RUN(float, TO_FLOAT, AS_FLOAT, word_of, text)
#define FROM_FLOATS(text, ...) RUN(unsigned, TO_WORD, AS_FLOAT, u64, text)

#define KERNEL(name, cases)                                                                                            \
    __global__ void name()                                                                                             \
    {                                                                                                                  \
        unsigned triple = blockIdx.x * blockDim.x + threadIdx.x, row = 0;                                              \
        u64 a = values[triple % VALUES], b = values[triple / VALUES % VALUES], c = values[triple / VALUES / VALUES];   \
        cases                                                                                                          \
    }
KERNEL(on_words, WORD_CASES(ON_WORDS))
KERNEL(on_longs, LONG_CASES(ON_LONGS))
KERNEL(on_floats, FLOAT_CASES(ON_FLOATS) ESTIMATES(ON_FLOATS) CONVERSIONS(FROM_FLOATS))
KERNEL(on_halves, HALF_CASES(ON_WORDS))

struct table {
    unsigned row;
    u64 a, b, c;
    bool has_failed[MAX_CASES];
    unsigned triple;

    u64 got() const { return results[row][triple]; }

    void judge(const char *text, bool holds, u64 wanted)
    {
        if (!has_failed[row])
            has_failed[row] =
                !CHECK_THAT(holds, "%s of %llx, %llx, %llx gave %llx, not %llx", text, a, b, c, got(), wanted);
        row++;
    }

    void exactly(const char *text, u64 wanted) { judge(text, got() == wanted, wanted); }

    void nearly(const char *text, float wanted, float error)
    {
        float x = float_of(unsigned(got()));
        bool is_near = error && fabsf(x - wanted) <= error * fminf(fmaxf(fabsf(wanted), 1e-3f), 1e38f);
        judge(text, got() == word_of(wanted) || (x != x && wanted != wanted) || is_near, word_of(wanted));
    }

    template <class Value> void in_halves(const char *text, format of, Value value)
    {
        unsigned wanted = 0;
        for (unsigned at = 0; at < 32; at += 16) {
            unsigned own = unsigned(got()) >> at & 0xffff;
            long double x = value(decode(a >> at, of), decode(b >> at, of), decode(c >> at, of));
            wanted |= (x != x && (own & 0x7fff) > of.infinity() ? own : encode(x, of)) << at;
        }
        exactly(text, wanted);
    }
};

template <class Check> static void for_triples(void (*kernel)(), const u64 (&chosen)[VALUES], Check check)
{
    memcpy(values, chosen, sizeof chosen);
    kernel<<<TRIPLES / 128, 128>>>();
    REQUIRE(finished());
    table t = {};
    for (; t.triple < TRIPLES; t.triple++) {
        t.row = 0;
        t.a = chosen[t.triple % VALUES];
        t.b = chosen[t.triple / VALUES % VALUES];
        t.c = chosen[t.triple / VALUES / VALUES];
        check(t);
    }
}

#define IS_WORD(text, value) t.exactly(text, unsigned(value));
#define IS_LONG(text, value) t.exactly(text, u64(value));
#define IS_FLOAT(text, value) t.nearly(text, value, 0);
#define IS_NEAR(text, value) t.nearly(text, value, 1e-3f);
#define IS_PAIR(text, of, value)                                                                                       \
    t.in_halves(text, of, [](long double x, [[maybe_unused]] long double y, [[maybe_unused]] long double z) {          \
        return (long double)(value);                                                                                   \
    });

TEST(words)
{
    for_triples(on_words,
                {0, 1, 2, 7, 24, 31, 32, 33, 255, 0x104, 0x7fffffff, 0x80000000, 0xffffffff, 0x12345678, 0x80ff7f01,
                 0xdeadbeef},
                [](table &t) {
                    unsigned a = unsigned(t.a), b = unsigned(t.b), c = unsigned(t.c);
                    WORD_CASES(IS_WORD)
                });
}

TEST(longs)
{
    for_triples(on_longs,
                {0, 1, 5, 32, 63, 64, 65, 0xffffffff, 1ull << 32, 1ull << 36, ~0ull, ~1ull, 1ull << 63, LLONG_MAX,
                 0x0123456789abcdef, 0xfedcba9876543210},
                [](table &t) {
                    u64 a = t.a, b = t.b, c = t.c;
                    LONG_CASES(IS_LONG)
                });
}

TEST(floats)
{
    for_triples(on_floats,
                {0, 0x80000000, 0x1234, 0x80400001, 0x33000001, 0x3eaaaaab, 0x3f800000, 0xbf800001, 0x3f801000,
                 0x40200000, 0xc3018000, 0x4f000000, 0x7f000001, 0x7f800000, 0xff800000, 0x7fc00000},
                [](table &t) {
                    volatile float x = float_of(unsigned(t.a)), y = float_of(unsigned(t.b)),
                                   z = float_of(unsigned(t.c));
                    FLOAT_CASES(IS_FLOAT) ESTIMATES(IS_NEAR) CONVERSIONS(IS_WORD)
                });
}

/* 0x3fc0 times 0x3f81 is a tie in bfloat, which a tiny addend decides. */
TEST(halves)
{
    for_triples(on_halves,
                {0, 0x80003c00, 0x3c013fc0, 0x3e003f81, 0x0001b000, 0x83ff3000, 0x35553eab, 0xbc00bf80, 0x7bff4700,
                 0x7c007f80, 0xfc00ff80, 0x7e007fc0, 0x42484049, 0xc500c0a0, 0x38003f00, 0x2c00bd80},
                [](table &t) { HALF_CASES(IS_PAIR) });
}

/* Statements that belong together */

static __device__ unsigned add_cc(unsigned a, unsigned b)
{
    asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

static __device__ unsigned addc_cc(unsigned a, unsigned b)
{
    unsigned sum;
    asm volatile("addc.cc.u32 %0, %1, %2;" : "=r"(sum) : "r"(a), "r"(b));
    return sum;
}

template <int Table> static __device__ unsigned look_up(unsigned a, unsigned b)
{
    asm("lop3.b32 %0, %0, %1, %2, %3;" : "+r"(a) : "r"(b), "n"(-1), "n"(Table));
    return a;
}

__managed__ unsigned seen[16][2 * LANES];

__global__ void across_statements()
{
    unsigned t = threadIdx.x;
    seen[0][t] = add_cc(~0u - 7, t);
    for (unsigned i = 1; i < 4; i++)
        seen[i][t] = addc_cc(i < 3 ? ~0u : 0, 0);

    asm volatile("{ .reg .pred %odd; .reg .u32 %r1;");
    asm volatile("and.b32 %%r1, %0, 1; setp.ne.u32 %odd, %%r1, 0;" ::"r"(t));
    asm volatile("" : "+r"(t)::"memory");
    asm volatile("selp.u32 %0, 5, 6, %odd; }" : "=r"(seen[4][t]));
    seen[5][t] = look_up<0xf0 & 0xcc & 0xaa>(t, 6);

    unsigned short half;
    double twice;
    asm("cvt.rn.f16.f64 %0, %2; add.f64 %1, %2, %2;" : "=h"(half), "=d"(twice) : "d"(1 + 0x1p-11 + t * 0x1p-40));
    seen[6][t] = half;
    seen[7][t] = unsigned((twice - 2 - 0x1p-10) * 0x1p39);
    seen[8][t] = 0;
    if (t >= 9)
        asm volatile("exit;");
    seen[8][t] = 1;
}

TEST(the_carry_and_declarations_last_between_statements)
{
    across_statements<<<1, LANES>>>();
    REQUIRE(finished());
    for (unsigned t = 0; t < LANES; t++) {
        unsigned wanted[] = {t - 8, -(t < 8) + 0u, -(t < 8) + 0u, t >= 8, 6 - t % 2, t & 6, 0x3c00u + (t > 0),
                             t,     t < 9};
        for (unsigned i = 0; i < sizeof wanted / sizeof *wanted; i++)
            CHECK_THAT(seen[i][t] == wanted[i], "%u of thread %u is %x, not %x", i, t, seen[i][t], wanted[i]);
    }
}

/* Warps and blocks. Each case has the thread's number t in %1, and its lane is l. */

// clang-format off
#define WARP_CASES(X) \
    X("mov.u32 %0, %laneid;", l) \
    X("mov.u32 %0, %%tid.y;", t / 16) \
    X("{ .reg .u32 n; mov.u32 n, %ntid.x; mov.u32 %0, %nctaid.z; add.u32 %0, %0, n; }", 17) \
    X("mov.u32 %0, %lanemask_lt;", (1u << l) - 1) \
    X("mov.u32 %0, %lanemask_gt;", ~1u << l) \
    X("{ .reg .u64 s, e; mov.u64 s, %clock64; nanosleep.u32 1; mov.u64 e, %clock64; set.ge.u32.u64 %0, e, s; }", -1) \
    X("{ .reg .pred p; shfl.sync.up.b32 %0|p, %1, 3, 0x1800, -1; @p add.u32 %0, %0, 100; }", l % 8 < 3 ? t : t + 97) \
    X("shfl.sync.down.b32 %0, %1, 5, 31, 0xffffffff;", l < 27 ? t + 5 : t) \
    X("shfl.sync.bfly.b32 %0, %1, 9, 0x1f, -1;", t ^ 9) \
    X("shfl.sync.idx.b32 %0, %1, 6, 0x1c1f, -1;", t / 4 * 4 + 2) \
    X("{ .reg .pred p; setp.lt.u32 p, %1, 40; vote.sync.ballot.b32 %0, !p, -1; }", t < 32 ? 0 : ~0xff) \
    X("{ .reg .pred p; setp.lt.u32 p, %1, 40; vote.sync.uni.pred p, p, -1; selp.u32 %0, 1, 0, p; }", t < 32) \
    X("{ .reg .u32 n; shr.u32 n, %1, 2; match.any.sync.b32 %0, n, -1; }", 15u << l / 4 * 4) \
    X("{ .reg .u32 n; .reg .pred p; min.u32 n, %1, 32; match.all.sync.b32 %0|p, n, -1; @!p add.u32 %0, %0, 3; }", t < 32 ? 3 : -1) \
    X("redux.sync.add.u32 %0, %1, -1;", 496 + t / 32 * 1024) \
    X("{ .reg .pred p; .reg .s32 n; sub.s32 n, %1, 3; setp.lt.s32 p, n, 2; mov.u32 %0, 9; @p redux.sync.min.s32 %0, n, 31; }", t < 5 ? -3 : 9) \
    X("bar.warp.sync -1; activemask.b32 %0;", -1) \
    X("{ .reg .pred p; setp.lt.u32 p, %1, 40; bar.red.popc.u32 %0, 0, p; }", 40) \
    X("{ .reg .pred p; setp.lt.u32 p, %1, 40; bar.red.and.pred p, 1, p; selp.u32 %0, 1, 0, p; }", 0)
// clang-format on

__global__ void in_warps()
{
    unsigned t = threadIdx.y * 16 + threadIdx.x, row = 0, d;
#define ON_THREADS(text, ...)                                                                                          \
    asm volatile(text : "=&r"(d) : "r"(t));                                                                            \
    results[row++][t] = d;
    WARP_CASES(ON_THREADS)
}

TEST(warps_and_blocks)
{
    in_warps<<<1, dim3(16, 4)>>>();
    REQUIRE(finished());
    table own = {};
    for (unsigned t = 0; t < 2 * LANES; t++) {
        unsigned l = t % LANES;
        own.row = 0;
        own.a = own.triple = t;
#define IS_OWN(text, value) own.exactly(text, unsigned(value));
        WARP_CASES(IS_OWN)
    }
}

/* Memory */

__managed__ uint4 quads[2 * LANES];
__managed__ unsigned counters[6];

__global__ void in_memory()
{
    __shared__ uint4 tile[2 * LANES];
    unsigned t = threadIdx.x, own, other = unsigned(__cvta_generic_to_shared(&tile[t ^ 33]));
    uint4 v;
    asm("{ .reg .u64 wide; cvta.to.shared.u64 wide, %1; cvt.u32.u64 %0, wide; }" : "=r"(own) : "l"(&tile[t]));
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2; cp.async.commit_group; cp.async.wait_group %3;"
                 :
                 : "r"(own), "l"(&quads[t]), "r"(t % 2 ? 16 : 5), "n"(0)
                 : "memory");
    asm volatile("bar.sync 0;" ::: "memory");
    asm volatile("ld.shared.v4.u32 {%0, %1, %2, %3}, [%4];" : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w) : "r"(other));
    seen[0][t] = v.x + v.y + v.z + v.w;
    asm volatile("barrier.sync 0; st.volatile.shared.u16 [%0+6], %1; bar.sync 0;" ::"r"(other), "h"(short(t))
                 : "memory");
    seen[1][t] = tile[t].y >> 16;

    asm("prefetch.global.L2 [%1]; ld.global.nc.L1::no_allocate.s8 %0, [%1+-13];"
        : "=r"(seen[2][t])
        : "l"(&quads[t] + 1));
    asm volatile("st.release.gpu.v2.u32 [%0+8], {%1, 7};" ::"l"(&quads[t]), "r"(t) : "memory");
    asm volatile("membar.gl; ld.acquire.sys.global.v2.b32 {%0, %1}, [%2+8]; fence.acq_rel.cta;"
                 : "=r"(v.x), "=r"(v.y)
                 : "l"(&quads[t])
                 : "memory");
    seen[3][t] = v.x * v.y;
    asm("{ .reg .pred p; isspacep.shared p, %1; selp.u32 %0, 1, 0, p; }"
        : "=r"(seen[4][t])
        : "l"(t % 2 ? tile : quads));

    asm volatile("atom.global.inc.u32 %0, [%1], 9; red.relaxed.gpu.min.s32 [%1+4], %2; red.add.f32 [%1+8], 0.5;"
                 "red.add.noftz.f16x2 [%1+12], %3; atom.acq_rel.cas.b32 %0, [%1+16], 0, 11;"
                 : "=&r"(v.x)
                 : "l"(counters), "r"(5 - int(t)), "r"(0x40003c00));
    atomicAdd(&counters[5], v.x);
}

TEST(memory)
{
    for (unsigned t = 0; t < 2 * LANES; t++)
        quads[t] = {0x80000000 + t, 0x1020, 0x300, 0x4000};
    in_memory<<<1, 2 * LANES>>>();
    REQUIRE(finished());
    for (unsigned t = 0; t < 2 * LANES; t++) {
        CHECK_EQ(seen[0][t], 0x80000000 + (t ^ 33) + (t % 2 ? 0x20 : 0x5320));
        CHECK_EQ(seen[1][t], t ^ 33);
        CHECK_EQ(int(seen[2][t]), -128);
        CHECK_EQ(seen[3][t], 7 * t);
        CHECK_EQ(seen[4][t], t % 2);
    }
    unsigned wanted[] = {64 % 10, 5u - 63, word_of(32), encode(128, HALF) << 16 | encode(64, HALF), 11, 63 * 11};
    for (unsigned i = 0; i < 6; i++)
        CHECK_EQ(counters[i], wanted[i]);
}

/* Matrices: a of 16 by 16 times b of 16 by 8, as halves; and the same bits as bytes, 16 by 32 times 32 by 8. */

__managed__ unsigned short factors[2][16][16];

__global__ void in_matrices()
{
    __shared__ __align__(16) unsigned short copy[2][16][16];
    unsigned l = threadIdx.x, a[4], b[2];
    for (unsigned i = 0; i < 16; i++)
        copy[l / 16][l % 16][i] = factors[l / 16][l % 16][i];
    __syncthreads();
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(a[0]), "=r"(a[1]), "=r"(a[2]), "=r"(a[3])
                 : "r"(unsigned(__cvta_generic_to_shared(&copy[0][l % 16][l / 16 * 8]))));
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.b16 {%0, %1}, [%2];"
                 : "=r"(b[0]), "=r"(b[1])
                 : "l"(copy[1][l % 16]));
    float f[4] = {1, 2, 3, 4};
    int n[4] = {1, 2, 3, 4};
#define PRODUCT "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
#define FACTORS "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1])
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 " PRODUCT
        : "+f"(f[0]), "+f"(f[1]), "+f"(f[2]), "+f"(f[3])
        : FACTORS);
    asm("mma.sync.aligned.m16n8k32.row.col.s32.s8.u8.s32 " PRODUCT
        : "+r"(n[0]), "+r"(n[1]), "+r"(n[2]), "+r"(n[3])
        : FACTORS);
    for (unsigned i = 0; i < 4; i++) {
        seen[i][l] = word_of(f[i]);
        seen[4 + i][l] = n[i];
    }
}

TEST(matrices)
{
    for (unsigned i = 0; i < 512; i++)
        factors[i / 256][i / 16 % 16][i % 16] = (unsigned short)encode(int(i * i % 23) - 11, HALF);
    in_matrices<<<1, LANES>>>();
    REQUIRE(finished());
    for (unsigned l = 0; l < LANES; l++)
        for (unsigned j = 0; j < 4; j++) {
            unsigned row = l / 4 + j / 2 * 8, column = l % 4 * 2 + j % 2;
            const auto &a = factors[0][row];
            const auto &b = factors[1];
            CHECK_EQ(float_of(seen[j][l]), float(j + 1 + SUM(16, decode(a[i], HALF) * decode(b[i][column], HALF))));
            CHECK_EQ(int(seen[4 + j][l]),
                     j + 1 + SUM(32, field(a[i / 2], i % 2 * 8, 8, true) * field(b[i / 2][column], i % 2 * 8, 8)));
        }
}
