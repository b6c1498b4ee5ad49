// Structs as arguments: they are read in place, and their members are specialised on as arguments are.
// test-env: ROSEHIP_SPECIALIZE=0
#include "engine.h"

enum { THREADS = 128 };
static constexpr dim3 steady_grid(2, 1 + IDLE_ROWS);

template <class Function> __global__ void apply(Function function)
{
    if (blockIdx.y == 0)
        function(thread_index());
}

template <class Check> static void repeat_until_steady(Check check)
{
    for (int launch = 0; launch < 5; launch++) {
        check();
        wait_for_specialised_code();
    }
}

struct View {
    char tag;
    int *data;
    int stride;
    size_t divisor;
};

static void check_view(int *data, int skipped, int stride, size_t divisor)
{
    Buffer<int> out(THREADS);
    View from = {'f', data + skipped, stride, divisor}, to = {'t', out, 1, 0};
    apply<<<steady_grid, THREADS / 2>>>([=] __device__(int i) {
        const int *four = from.data + 4 * i * from.stride;
        to.data[i * to.stride] = (four[0] + four[1] + four[2] + four[3]) / from.divisor + to.tag;
    });
    CHECK_EACH(out, (4 * (skipped + 4 * i * stride) + 6) / divisor + 't');
}

TEST_CHILD(settle_on_a_view)
{
    Buffer<int> in(4096, [](int k) { return k; });
    repeat_until_steady([&] { check_view(in, 0, 1, 3); });
}

TEST(members_become_facts)
{
    SKIP_UNDER_CHECKER("its code reads them otherwise");
    SKIP_WITHOUT_PASSES("it needs unpack-members");
    char log[8192];
    bool specialises = !getenv("ROSEHIP_SPECIALIZE");
    REQUIRE(CHECK_EQ(test_child("settle_on_a_view", "ROSEHIP_LOG=verify,jit", log, sizeof log), 0));
    CHECK_THAT(!!strstr(log, "aligned #1 #2, distinct #1 #2, constant #") == specialises, "the log is %s", log);
}

TEST(members_change_late)
{
    Buffer<int> in(4096, [](int k) { return k; });
    repeat_until_steady([&] { check_view(in, 0, 1, 3); });
    check_view(in, 0, 2, 3);
    check_view(in, 0, 1, 3 + (1ull << 32));
    repeat_until_steady([&] { check_view(in, 1, 1, 3); });
    repeat_until_steady([&] { check_view(in, 0, 0, 7); });
}

struct Pair {
    int *first, *second;
};

// Reads one array again after a store to another, which may be the same.
template <int form> __global__ void store_between_loads(Pair pair, int *plain, int *out)
{
    if (blockIdx.y > 0)
        return;
    int *read = form == 1 ? plain : pair.first, *written = form == 2 ? plain : pair.second, i = thread_index();
    int before = read[i];
    written[i] = before + 1;
    out[i] = read[i] - before;
}

template <int form> static void check_late_alias()
{
    Buffer<int> a(THREADS), b(THREADS), c(THREADS), out(THREADS);
    for (bool aliased : {false, true, false})
        repeat_until_steady([&] {
            Pair pair = {a, aliased && form == 0 ? a : b};
            store_between_loads<form><<<steady_grid, THREADS / 2>>>(pair, !aliased ? c : form == 1 ? b : a, out);
            CHECK_EACH(out, aliased);
        });
}

TEST(members_alias_late)
{
    check_late_alias<0>();
    check_late_alias<1>();
    check_late_alias<2>();
}

TEST(more_members_than_there_are_facts)
{
    enum { COUNT = 40 };
    Buffer<int> in(COUNT + THREADS, [](int k) { return k; }), out(THREADS);
    const int *rows[COUNT];
    int *to = out;
    for (int k = 0; k < COUNT; k++)
        rows[k] = in + k;
#define FOUR(k) (rows[k][i] + rows[(k) + 1][i] + rows[(k) + 2][i] + rows[(k) + 3][i])
#define TWENTY(k) (FOUR(k) + FOUR((k) + 4) + FOUR((k) + 8) + FOUR((k) + 12) + FOUR((k) + 16))
    repeat_until_steady([&] {
        apply<<<steady_grid, THREADS / 2>>>([=] __device__(int i) { to[i] = TWENTY(0) + TWENTY(20); });
        CHECK_EACH(out, COUNT * i + COUNT * (COUNT - 1) / 2);
    });
}

struct Filter {
    int *out;
    int taps, weights[200];
};

static __device__ int weigh(Filter filter, int i)
{
    int sum = filter.weights[i];
    for (const int *weight = filter.weights; weight != filter.weights + filter.taps; weight++)
        sum += *weight;
    return sum;
}

__global__ void read_copies(Filter filter)
{
    filter.out[thread_index()] = weigh(filter, thread_index()) + filter.weights[199 - thread_index()];
}

static __device__ int sum_down(const Filter &filter, int k)
{
    return k < 0 ? 0 : sum_down(filter, k - 2) / 2 + filter.weights[k] + sum_down(filter, k - 90);
}

static __device__ int clear_down(Filter &filter, int k)
{
    return k < 0 ? 0 : clear_down(filter, k - 50) + clear_down(filter, k - 90) + (filter.weights[k] = 0);
}

template <bool clears> __global__ void lend(Filter filter)
{
    int i = thread_index();
    filter.out[i] = clears ? clear_down(filter, i) : sum_down(filter, i % 2);
    filter.out[i] += filter.weights[i] + filter.weights[i + 1];
}

__global__ void write_through_a_choice(Filter filter, int *other)
{
    int i = thread_index();
    *(i % 2 ? &filter.weights[i] : &other[i]) = -1;
    filter.out[i] = filter.weights[i];
}

static Filter make_filter(int *out)
{
    Filter filter = {out, 10, {}};
    for (int k = 0; k < 200; k++)
        filter.weights[k] = k;
    return filter;
}

TEST(a_struct_that_is_only_read_is_not_copied)
{
    Buffer<int> out(THREADS);
    read_copies<<<2, THREADS / 2>>>(make_filter(out));
    CHECK_EACH(out, 45 + 199);
    SKIP_UNDER_CHECKER("its code reads them otherwise");
    SKIP_WITHOUT_PASSES("the rest needs read-in-place");
    hipFuncAttributes attributes;
    CHECK_HIP(hipFuncGetAttributes(&attributes, (const void *)read_copies));
    CHECK_THAT(attributes.localSizeBytes < sizeof(Filter), "a thread has %zu bytes", attributes.localSizeBytes);
}

TEST(a_struct_that_may_be_written_is_copied)
{
    Buffer<int> out(THREADS), other(THREADS);
    write_through_a_choice<<<2, THREADS / 2>>>(make_filter(out), other);
    CHECK_EACH(out, i % 2 ? -1 : i);
}

TEST(a_struct_is_lent_to_functions_that_are_not_inlined)
{
    Buffer<int> out(THREADS);
    lend<false><<<2, THREADS / 2>>>(make_filter(out));
    CHECK_EACH(out, i % 2 + 2 * i + 1);
    lend<true><<<2, THREADS / 2>>>(make_filter(out));
    CHECK_EACH(out, i + 1);
}

__constant__ Filter constant_filter;

template <bool writes> __global__ void read_tables(int *out)
{
    int i = thread_index(), primes[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
    Filter filter = constant_filter;
    if (writes)
        primes[i % 2] = filter.weights[i % 3] = 0;
    out[i] = primes[i % 4] + filter.weights[i];
}

TEST(tables_and_constants_are_copied_only_to_be_changed)
{
    static const int primes[] = {2, 3, 5, 7};
    Buffer<int> out(THREADS);
    Filter filter = make_filter(nullptr);
    CHECK_HIP(hipMemcpyToSymbol(constant_filter, &filter, sizeof filter));
    read_tables<true><<<2, THREADS / 2>>>(out);
    CHECK_EACH(out, (i % 4 < 2 ? 0 : primes[i % 4]) + (i < 3 ? 0 : i));
    read_tables<false><<<2, THREADS / 2>>>(out);
    CHECK_EACH(out, primes[i % 4] + i);
    SKIP_UNDER_CHECKER("its code reads them otherwise");
    SKIP_WITHOUT_PASSES("the rest needs read-in-place");
    hipFuncAttributes attributes;
    CHECK_HIP(hipFuncGetAttributes(&attributes, (const void *)read_tables<false>));
    CHECK_EQ(attributes.localSizeBytes, 0);
}

__global__ void fold_all(const unsigned *in, unsigned *out, int count)
{
    unsigned sum = threadIdx.x;
    if (blockIdx.y != 0)
        return;
#pragma unroll
    for (int k = 0; k < count; k++)
        sum = 3 * sum + in[k];
    out[threadIdx.x] = sum;
}

TEST_CHILD(settle_on_a_long_loop)
{
    enum { COUNT = 1000 };
    Buffer<unsigned> in(COUNT, sample<unsigned>), out(1);
    unsigned sum = 0;
    for (int k = 0; k < COUNT; k++)
        sum = 3 * sum + sample<unsigned>(k);
    repeat_until_steady([&] { fold_all<<<dim3(1, 8 * IDLE_ROWS), 1>>>(in, out, COUNT); });
    CHECK_EACH(out, sum);
}

TEST(a_constant_bound_does_not_unroll_a_long_loop)
{
    SKIP_UNDER_CHECKER("its code is longer");
    static char log[1 << 20];
    setenv("ROSEHIP_CACHE_DIR", "", 1);
    REQUIRE(CHECK_EQ(
        test_child("settle_on_a_long_loop", "ROSEHIP_LOG=verify,jit,ir-scalar,ir-ptx,ir-waves", log, sizeof log), 0));
    CHECK(!!strstr(log, "constant #2=1000") == !getenv("ROSEHIP_SPECIALIZE"));
    int loads = 0;
    for (const char *at = log; (at = strstr(at, "= load ")); at++)
        loads++;
    CHECK_THAT(loads < 200, "its variants have %d loads", loads);
}
