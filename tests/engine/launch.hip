// What a launch gives a kernel: its shape and its arguments, and the code specialised on them.
// test-env: ROSEHIP_SPECIALIZE=0
#include <string>

#include "engine.h"

__global__ void report_position(unsigned *positions, unsigned *visits, dim3 grid, dim3 block)
{
    unsigned index = (blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z)) * block_size() + thread_rank();
    bool shapes_agree = gridDim.x == grid.x && gridDim.y == grid.y && gridDim.z == grid.z && blockDim.x == block.x &&
                        blockDim.y == block.y && blockDim.z == block.z;
    positions[index] = shapes_agree ? threadIdx.x | threadIdx.y << 10 | threadIdx.z << 20 : ~0u;
    atomicAdd(&visits[index], 1);
}

// The arrays go on past the grid, where no thread may write.
static void check_shape(dim3 grid, dim3 block)
{
    int size = volume(block), threads = volume(grid) * size;
    Buffer<unsigned> positions(threads + 64), visits(threads + 64);
    report_position<<<grid, block>>>(positions, visits, grid, block);
    auto position = [&](unsigned t) { return t % block.x | t / block.x % block.y << 10 | t / block.x / block.y << 20; };
    bool held = CHECK_EACH(visits, i < threads) && CHECK_EACH(positions, i < threads ? position(i % size) : 0);
    CHECK_THAT(held, "with blocks of %ux%ux%u", block.x, block.y, block.z);
}

TEST(blocks_of_one_row)
{
    for (int size : {1, 2, 7, 31, 32, 33, 63, 64, 65, 100, 256, 1023, 1024})
        check_shape(3, size);
}

TEST(blocks_of_two_dimensions)
{
    for (dim3 block : {dim3(1, 50), dim3(2, 2), dim3(3, 17), dim3(4, 8), dim3(8, 8), dim3(16, 16), dim3(16, 3),
                       dim3(24, 5), dim3(32, 32), dim3(48, 3), dim3(64, 4), dim3(1, 1024)})
        check_shape(dim3(2, 3), block);
}

TEST(blocks_of_three_dimensions)
{
    for (dim3 block :
         {dim3(1, 1, 64), dim3(2, 2, 2), dim3(3, 5, 7), dim3(4, 4, 4), dim3(8, 1, 9), dim3(16, 8, 8), dim3(33, 2, 3)})
        check_shape(dim3(2, 3, 2), block);
}

TEST(grids_of_many_blocks)
{
    for (dim3 grid : {dim3(1), dim3(100003), dim3(1, 65535), dim3(1, 1, 5000), dim3(37, 41, 43)})
        check_shape(grid, 2);
}

__global__ void reverse_blocks(unsigned *out)
{
    __shared__ unsigned staged[128];
    staged[threadIdx.x] = thread_index() + gridDim.x;
    __syncthreads();
    out[thread_index()] = staged[127 - threadIdx.x];
}

// Long enough for a GPU to run several of these blocks in turn in one of its own.
TEST(long_grid_of_a_short_kernel)
{
    const int blocks = 40001;
    Buffer<unsigned> out(128 * (blocks + 8));
    reverse_blocks<<<blocks, 128>>>(out);
    CHECK_EACH(out, i < 128 * blocks ? (i ^ 127) + blocks : 0);
}

__global__ void blend_neighbours(const int *in, int *out, int width, int height, int depth)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x >= width || y >= height || z >= depth)
        return;
    int at = (z * height + y) * width + x;
    out[at] = in[at] + (x > 0 ? in[at - 1] : 0) + (y + 1 < height ? in[at + width] : 0) + in[y] + in[x * height + z];
}

TEST(rows_narrower_than_a_warp)
{
    const int width = 45, height = 19, depth = 3, count = width * height * depth;
    Buffer<int> in(count, sample<int16_t>);
    auto s = sample<int16_t>;
    for (dim3 block : {dim3(16, 16), dim3(8, 8), dim3(4, 4, 4), dim3(32, 2), dim3(5, 7), dim3(2, 9, 2)}) {
        Buffer<int> out(count);
        dim3 grid((width - 1) / block.x + 1, (height - 1) / block.y + 1, (depth - 1) / block.z + 1);
        blend_neighbours<<<grid, block>>>(in, out, width, height, depth);
        auto expected = [&](int i, int x, int y, int z) {
            return s(i) + (x > 0 ? s(i - 1) : 0) + (y + 1 < height ? s(i + width) : 0) + s(y) + s(x * height + z);
        };
        CHECK_EACH(out, expected(i, i % width, i / width % height, i / width / height));
    }
}

__global__ void take_scalars(bool flag, double precise, int8_t tiny, int64_t wide, uint16_t small, float single,
                             uint8_t byte, float4 vector, double *out)
{
    const double values[] = {(double)flag, precise,      (double)tiny, (double)wide, (double)small,
                             single,       (double)byte, vector.x,     vector.w};
    out[threadIdx.x] = values[threadIdx.x];
}

TEST(arguments_of_every_size)
{
    const double expected[] = {1, 0.1, -3, -0x1p40, 65000, 2.5, 200, 6, 9};
    Buffer<double> out(9);
    take_scalars<<<1, 9>>>(true, 0.1, -3, -(1ll << 40), 65000, 2.5f, 200, make_float4(6, 7, 8, 9), out);
    CHECK_EACH(out, expected[i]);
}

struct Settings {
    char tag;
    double scale;
    int16_t table[100];
    int *out;
};

static Settings make_settings(int *out)
{
    Settings settings = {'r', 4, {}, out};
    for (int k = 0; k < 100; k++)
        settings.table[k] = k * k;
    return settings;
}

__global__ void read_struct(char before, Settings settings, uint8_t after)
{
    int i = thread_index();
    settings.out[i] = settings.table[i * 7 % 100] * (int)settings.scale + settings.table[after] + settings.tag + before;
}

TEST(struct_argument)
{
    Buffer<int> out(150);
    read_struct<<<3, 50>>>(1, make_settings(out), 9);
    CHECK_EACH(out, (i * 7 % 100) * (i * 7 % 100) * 4 + 81 + 'r' + 1);
}

static __device__ __attribute__((noinline)) void double_scale(Settings *settings)
{
    settings->scale *= 2;
}

// Every thread has a copy of its own.
__global__ void modify_struct(Settings settings)
{
    int i = thread_index();
    settings.table[i % 4] += i;
    if (i & 1)
        double_scale(&settings);
    settings.out += i;
    __syncthreads();
    *settings.out = settings.table[2] + settings.table[i % 4] * (int)settings.scale;
}

TEST(struct_argument_that_is_modified)
{
    Buffer<int> out(150);
    modify_struct<<<2, 75>>>(make_settings(out));
    CHECK_EACH(out, 4 + (i % 4 == 2 ? i : 0) + (i % 4 * (i % 4) + i) * (i & 1 ? 8 : 4));
}

template <class Function> __global__ void apply(Function function)
{
    function(thread_index());
}

TEST(lambda_argument)
{
    Buffer<int> out(90);
    int *to = out, weights[3] = {2, 30, 400};
    apply<<<2, 45>>>([=] __device__(int i) { to[i] = weights[i % 3] * i; });
    CHECK_EACH(out, weights[i % 3] * i);
}

__global__ void sum_rows(const int *in, int *out, int rows, int columns, int divisor, int16_t bias)
{
    int row = thread_index(), sum = bias;
    if (blockIdx.y > 0 || row >= rows)
        return;
    for (int k = 0; k < columns; k++)
        sum += in[row * columns + k] / divisor;
    out[row] = sum;
}

static void check_rows(int block, int rows, int columns, int divisor, int16_t bias, int launches)
{
    Buffer<int> in(128 * 40, sample<int16_t>);
    auto expected = [&](int row) {
        int sum = bias;
        for (int k = 0; k < columns; k++)
            sum += sample<int16_t>(row * columns + k) / divisor;
        return row < rows ? sum : 0;
    };
    for (int launch = 0; launch < launches; launch++) {
        Buffer<int> out(128);
        sum_rows<<<dim3(127 / block + 1, 1 + IDLE_ROWS), block>>>(in, out, rows, columns, divisor, bias);
        CHECK_EACH(out, expected(i));
        wait_for_specialised_code();
    }
}

TEST(steady_arguments_change_late)
{
    check_rows(64, 128, 8, 4, -1, STEADY_LAUNCHES);
    check_rows(64, 128, 9, 4, -1, 1);
    check_rows(64, 128, 8, -3, -1, 1);
    check_rows(64, 100, 8, 4, -1, 1);
    check_rows(64, 128, 8, 4, 1, 1);
    check_rows(48, 128, 8, 4, -1, 1);
    check_rows(64, 128, 0, 4, -1, STEADY_LAUNCHES);
    check_rows(64, 128, 8, 4, -1, 1);
}

TEST(arguments_and_shapes_that_never_settle)
{
    for (int k = 1; k <= 20; k++)
        check_rows(20 + k, 128 - k, k, k, k, 5);
}

__global__ void divide_by_wide(const int64_t *in, int64_t *out, int64_t divisor)
{
    if (blockIdx.y == 0)
        out[threadIdx.x] = in[threadIdx.x] / divisor;
}

TEST(steady_argument_changes_in_its_high_half)
{
    Buffer<int64_t> in(64, sample<int64_t>), out(64);
    for (int launch = 0; launch <= STEADY_LAUNCHES; launch++) {
        int64_t divisor = launch < STEADY_LAUNCHES ? 8 : 8 + (1ll << 32);
        divide_by_wide<<<dim3(1, 1 + IDLE_ROWS), 64>>>(in, out, divisor);
        CHECK_EACH(out, sample<int64_t>(i) / divisor);
        wait_for_specialised_code();
    }
}

// Each of these reads `a` again after a store that may have changed it.
static __device__ void store_between_loads(const int *a, int *b, int *out)
{
    int before = a[thread_index()];
    b[thread_index()] = before + 1;
    out[thread_index()] = a[thread_index()] - before;
}

__global__ void through_arguments(const int *a, int *b, int *out)
{
    store_between_loads(a, b, out);
}

__global__ void through_a_loaded_pointer(const int *a, int *const *b, int *out)
{
    store_between_loads(a, *b, out);
}

struct Wrapped {
    int *pointer;
};

__global__ void through_a_struct(const int *a, Wrapped b, int *out)
{
    store_between_loads(a, b.pointer, out);
}

__global__ void through_an_integer(const int *a, uintptr_t b, int *out)
{
    store_between_loads(a, (int *)b, out);
}

__device__ int named_array[128];

__global__ void through_a_variable(const int *a, int *out)
{
    store_between_loads(a, named_array, out);
}

// Launches with two arrays until that is steady, and then with `b` as both.
template <class Launch> static void check_late_alias(int *b, Launch launch)
{
    Buffer<int> a(128), out(128);
    for (int k = 0; k < 2 * STEADY_LAUNCHES; k++) {
        bool aliased = k >= STEADY_LAUNCHES;
        launch(aliased ? b : a, out);
        CHECK_EACH(out, aliased);
    }
}

TEST(arguments_alias_late)
{
    Buffer<int> b(128);
    check_late_alias(b, [&](int *a, int *out) { through_arguments<<<2, 64>>>(a, b, out); });
}

TEST(argument_aliases_a_hidden_pointer)
{
    Buffer<int> b(128);
    Buffer<int *> holder(1, [&](int) { return (int *)b; });
    check_late_alias(b, [&](int *a, int *out) { through_a_loaded_pointer<<<2, 64>>>(a, holder, out); });
    check_late_alias(b, [&](int *a, int *out) { through_a_struct<<<2, 64>>>(a, Wrapped{b}, out); });
    check_late_alias(b, [&](int *a, int *out) { through_an_integer<<<2, 64>>>(a, (uintptr_t)(int *)b, out); });
}

TEST(argument_aliases_a_variable)
{
    int *variable = nullptr;
    REQUIRE(CHECK_HIP(hipGetSymbolAddress((void **)&variable, HIP_SYMBOL(named_array))));
    check_late_alias(variable, [](int *a, int *out) { through_a_variable<<<2, 64>>>(a, out); });
}

__global__ void add_quads(const float *a, const float *b, float *out)
{
    int at = 4 * thread_index();
    for (int k = 0; k < 4; k++)
        out[at + k] = a[at + k] + b[thread_index() + k];
}

TEST(arguments_become_misaligned)
{
    Buffer<float> a(520, sample<float>), b(520, sample<float>);
    for (int launch = 0; launch < STEADY_LAUNCHES + 6; launch++) {
        int late = launch - STEADY_LAUNCHES, by = late < 3 ? 1 : 2;
        int from_a = late % 3 == 0 && late >= 0 ? by : 0, from_b = late % 3 == 1 ? by : 0, to = late % 3 == 2 ? by : 0;
        Buffer<float> out(520);
        add_quads<<<2, 64>>>(a + from_a, b + from_b, out + to);
        auto sum = [&](int k) { return sample<float>(k + from_a) + sample<float>(k / 4 + k % 4 + from_b); };
        CHECK_EACH(out, i >= to && i < to + 512 ? sum(i - to) : 0);
    }
}

// With `ten` and the block's size known, a compiler could fold these to other bits than the general code computes.
__global__ void round_sensitively(const float *in, float *out, int ten, int zero)
{
    if (blockIdx.y > 0)
        return;
    int i = thread_index(), n = thread_count();
    float x = in[i], sum = 0;
    for (int k = 0; k < ten; k++)
        sum += x * in[k] + 0.1f * k;
    out[i] = sum;
    out[i + n] = 0.1f * ten - 1;
    out[i + 2 * n] = x / ten + x * 0.1f * blockDim.x - x;
    out[i + 3 * n] = sinf(ten) + expf(ten * 0.01f) + logf(blockDim.x);
    out[i + 4 * n] = powf(fabsf(x), ten - 8) + powf(1.1f, ten);
    out[i + 5 * n] = -x * zero;
    for (int k = 0; k < zero; k++)
        out[i + 5 * n] += in[k];
    float product = x * 1.1f;
    out[i + 6 * n] = (ten > 5 ? product : x) - in[i + 1];
    out[i + 7 * n] = (float)(cos(ten * 0.7) * 1e9 - floor(cos(ten * 0.7) * 1e9));
}

static std::string run_sensitive_kernel()
{
    Buffer<float> in(129, sample<float>), out(8 * 128);
    round_sensitively<<<dim3(2, 1 + IDLE_ROWS), 64>>>(in, out, 10, 0);
    std::vector<float> got = out.read();
    unsigned digests[8] = {};
    for (size_t k = 0; k < got.size(); k++)
        digests[k / 128] = scramble(digests[k / 128] ^ __builtin_bit_cast(unsigned, got[k]));
    std::string text;
    for (unsigned digest : digests)
        text += std::to_string(digest) + " ";
    return text;
}

TEST_CHILD(print_sensitive_digests)
{
    printf("%s", run_sensitive_kernel().c_str());
}

TEST(specialisation_changes_no_bit)
{
    char general[4096];
    REQUIRE(CHECK_EQ(test_child("print_sensitive_digests", "ROSEHIP_SPECIALIZE=0", general, sizeof general), 0));
    char quick[sizeof general];
    REQUIRE(CHECK_EQ(test_child("print_sensitive_digests", "ROSEHIP_SPECIALIZE=quick", quick, sizeof quick), 0));
    CHECK_STR(quick, general);
    for (int launch = 0; launch < STEADY_LAUNCHES; launch++) {
        REQUIRE(CHECK_CONTAINS(general, run_sensitive_kernel().c_str()));
        wait_for_specialised_code();
    }
}
