/* A transform with callbacks gives what one without them does, if the host does their work before and after. */
// test-module: modules/other_callbacks.hip
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>
#include <hipfft/hipfftXt.h>
#include <rocfft/rocfft.h>

#include <vector>

#include "test.h"

enum { ROOM = 1024, LOADS = 1, STORES = 2 };

#define SKIP_ON_AMD()                                                                                                  \
    do {                                                                                                               \
        if (test_on_amd())                                                                                             \
            SKIP("AMD GPUs have no transforms");                                                                       \
    } while (0)

/* Compiling a kernel takes longer than all these calls, so each is compiled only once. */
__attribute__((constructor)) static void keep_to_general_kernels()
{
    setenv("ROSEHIP_SPECIALIZE", "0", false);
}

template <class T> static T *managed(size_t count)
{
    T *memory = nullptr;
    CHECK_HIP(hipMallocManaged(&memory, count * sizeof(T)));
    return memory;
}

template <class T> static void *value_of(T &symbol)
{
    void *pointer = nullptr;
    CHECK_HIP(hipMemcpyFromSymbol(&pointer, HIP_SYMBOL(symbol), sizeof pointer));
    return pointer;
}

/* `Real` is the type of T's parts. Each offset has a weight of its own, so a wrong one shows. */
template <class T, class Real> __host__ __device__ T weighted(T element, size_t offset, const void *weights)
{
    Real parts[2];
    memcpy(parts, &element, sizeof element);
    for (size_t i = 0; i * sizeof(Real) < sizeof element; i++)
        parts[i] = (Real)((double)parts[i] * ((const double *)weights)[offset]);
    memcpy((void *)&element, parts, sizeof element);
    return element;
}

template <class T, class Real> __device__ T load(T *buffer, size_t offset, void *weights, void *shared)
{
    return shared ? T{} : weighted<T, Real>(buffer[offset], offset, weights);
}

template <class T, class Real> __device__ void store(T *buffer, size_t offset, T element, void *weights, void *shared)
{
    buffer[offset] = shared ? T{} : weighted<T, Real>(element, offset, weights);
}

template <class T, class Real> __device__ auto loader = load<T, Real>;
template <class T, class Real> __device__ auto storer = store<T, Real>;

/* The offsets of one side's elements. */
struct Side {
    size_t width, strides[2], distance;

    std::vector<size_t> offsets(size_t height, size_t batch) const
    {
        std::vector<size_t> all(width * height * batch);
        for (size_t i = 0; i < all.size(); i++)
            all[i] = i % width * strides[0] + i / width % height * strides[1] + i / width / height * distance;
        return all;
    }
};

template <class In, class Out, class Real> static void compare(bool in_place, int callbacks)
{
    constexpr bool real_in = sizeof(In) < sizeof(Out), real_out = sizeof(Out) < sizeof(In);
    size_t lengths[] = {6, 5}, batch = 3;
    Side from = {real_out ? 4u : 6u, {2, 13}, 70}, to = {real_in ? 4u : 6u, {3, 19}, 101};
    if (in_place) {
        from = {from.width, {1, real_in ? 14u : 7u}, real_in ? 80u : 40u};
        to = {to.width, {1, real_out ? 14u : 7u}, real_out ? 80u : 40u};
    }
    rocfft_plan_description description;
    rocfft_execution_info info;
    rocfft_plan plan;
    REQUIRE(!rocfft_plan_description_create(&description) && !rocfft_execution_info_create(&info));
    REQUIRE(!rocfft_plan_description_set_scale_factor(description, 0.25));
    REQUIRE(!rocfft_plan_description_set_data_layout(description, rocfft_array_type_unset, rocfft_array_type_unset,
                                                     nullptr, nullptr, 2, from.strides, from.distance, 2, to.strides,
                                                     to.distance));
    REQUIRE(!rocfft_plan_create(&plan, in_place ? rocfft_placement_inplace : rocfft_placement_notinplace,
                                real_in    ? rocfft_transform_type_real_forward
                                : real_out ? rocfft_transform_type_real_inverse
                                           : rocfft_transform_type_complex_forward,
                                sizeof(Real) == 2   ? rocfft_precision_half
                                : sizeof(Real) == 4 ? rocfft_precision_single
                                                    : rocfft_precision_double,
                                2, lengths, batch, description));

    /* Of the input and output with callbacks, and then without. */
    Real *memory = managed<Real>(4 * ROOM);
    double *weights = managed<double>(2 * ROOM);
    for (int i = 0; i < 4 * ROOM; i++) {
        memory[i] = (Real)(i % ROOM * 37 % 17 / 8.0 - 1);
        weights[i / 2] = i / 2 % 7 / 4.0 + 0.5;
    }
    void *in[] = {memory, memory + 2 * ROOM}, *out[] = {memory + ROOM * !in_place, memory + ROOM * (2 + !in_place)};
    void *functions[] = {value_of(loader<In, Real>), value_of(storer<Out, Real>)}, *data[] = {weights, weights + ROOM};
    if (callbacks & LOADS)
        for (size_t offset : from.offsets(lengths[1], batch))
            ((In *)in[1])[offset] = weighted<In, Real>(((In *)in[1])[offset], offset, data[0]);
    /* A real result needs symmetric input, or else what it is depends on the method. */
    for (size_t offset : from.offsets(lengths[1], batch))
        if (size_t column = offset % from.distance % from.strides[1] / from.strides[0]; real_out && column % 3 == 0)
            ((In *)in[0])[offset] = ((In *)in[1])[offset] = In{};
    CHECK(!rocfft_execute(plan, &in[1], &out[1], info));
    CHECK(!rocfft_execution_info_set_load_callback(info, callbacks & LOADS ? &functions[0] : nullptr, &data[0], 0));
    CHECK(!rocfft_execution_info_set_store_callback(info, callbacks & STORES ? &functions[1] : nullptr, &data[1], 0));
    CHECK(!rocfft_execute(plan, &in[0], &out[0], info));
    REQUIRE(CHECK_HIP(hipDeviceSynchronize()));

    std::vector<bool> is_result(ROOM);
    for (size_t offset : to.offsets(lengths[1], batch)) {
        if (callbacks & STORES)
            ((Out *)out[1])[offset] = weighted<Out, Real>(((Out *)out[1])[offset], offset, data[1]);
        for (size_t byte = 0; byte < sizeof(Out); byte += sizeof(Real))
            is_result[(offset * sizeof(Out) + byte) / sizeof(Real)] = true;
    }
    double tolerance = sizeof(Real) == 2 ? 0.02 : sizeof(Real) == 4 ? 1e-5 : 1e-13;
    for (int i = 0; i < ROOM; i++)
        if (is_result[i] || !in_place)
            CHECK_NEAR((double)((Real *)out[0])[i], (double)((Real *)out[1])[i], tolerance);
    CHECK(!rocfft_plan_destroy(plan) && !rocfft_plan_description_destroy(description) &&
          !rocfft_execution_info_destroy(info));
    CHECK_HIP(hipFree(memory));
    CHECK_HIP(hipFree(weights));
}

template <class Real, class Complex> static void compare_all()
{
    for (bool in_place : {false, true})
        for (int callbacks = LOADS; callbacks <= (LOADS | STORES); callbacks++) {
            compare<Complex, Complex, Real>(in_place, callbacks);
            compare<Real, Complex, Real>(in_place, callbacks);
            compare<Complex, Real, Real>(in_place, callbacks);
        }
}

TEST(floats)
{
    SKIP_ON_AMD();
    compare_all<float, float2>();
}

TEST(doubles)
{
    SKIP_ON_AMD();
    compare_all<double, double2>();
}

TEST(halves)
{
    SKIP_ON_AMD();
    compare_all<_Float16, __half2>();
}

__device__ float level = 1;

__device__ float2 constant(void *, size_t, void *, void *)
{
    return {level, 0};
}

__device__ auto constant_pointer = constant;

__device__ float of_short(void *buffer, size_t offset, void *, void *)
{
    return ((short *)buffer)[offset];
}

/* The output has half the size that the transform's own would. */
__device__ void keep_real_part(void *buffer, size_t offset, hipfftComplex element, void *, void *)
{
    ((float *)buffer)[offset] = element.x;
}

__global__ void take_pointers(void **pointers)
{
    pointers[0] = (void *)of_short;
    pointers[1] = (void *)keep_real_part;
}

TEST(other_types_in_three_dimensions_in_a_graph)
{
    SKIP_ON_AMD();
    enum { POINTS = 3 * 5 * 40, RESULTS = 3 * 5 * 21, BATCH = 2 };
    hipfftHandle plan;
    hipStream_t stream;
    hipGraph_t graph;
    hipGraphExec_t replay;
    void **pointers = managed<void *>(2);
    short *in = managed<short>(BATCH * POINTS);
    float *out = managed<float>(BATCH * RESULTS);
    int lengths[] = {3, 5, 40};
    take_pointers<<<1, 1>>>(pointers);
    REQUIRE(CHECK_HIP(hipDeviceSynchronize()) && CHECK_HIP(hipStreamCreate(&stream)));
    REQUIRE(!hipfftPlanMany(&plan, 3, lengths, nullptr, 0, 0, nullptr, 0, 0, HIPFFT_R2C, BATCH));
    CHECK(!hipfftSetStream(plan, stream));
    CHECK(!hipfftXtSetCallback(plan, &pointers[0], HIPFFT_CB_LD_REAL, nullptr));
    CHECK(!hipfftXtSetCallback(plan, &pointers[1], HIPFFT_CB_ST_COMPLEX, nullptr));
    CHECK_HIP(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    CHECK(!hipfftExecR2C(plan, (float *)in, (hipfftComplex *)out));
    REQUIRE(CHECK_HIP(hipStreamEndCapture(stream, &graph)));
    REQUIRE(CHECK_HIP(hipGraphInstantiate(&replay, graph, nullptr, nullptr, 0)));
    for (int round = 1; round <= 2; round++) {
        for (int i = 0; i < BATCH * POINTS; i++)
            in[i] = (short)(i % POINTS ? 0 : round + 10 * (i / POINTS));
        CHECK_HIP(hipGraphLaunch(replay, stream));
        CHECK_HIP(hipStreamSynchronize(stream));
        for (size_t item = 0; item < BATCH; item++)
            for (size_t i = 0; i < RESULTS; i++)
                CHECK_NEAR(out[item * RESULTS + i], in[item * POINTS], 1e-4);
    }
    CHECK_HIP(hipGraphExecDestroy(replay));
    CHECK_HIP(hipGraphDestroy(graph));
    for (void *memory : {(void *)pointers, (void *)in, (void *)out})
        CHECK_HIP(hipFree(memory));
    CHECK(!hipfftDestroy(plan));
}

/* Transforms eight twos, and returns the sum of what was loaded; or -1 if that fails and writes nothing. */
static float sum_with(hipfftHandle plan)
{
    float2 *data = managed<float2>(8);
    for (int i = 0; i < 8; i++)
        data[i] = {2, 0};
    hipfftResult status = hipfftExecC2C(plan, data, data, HIPFFT_FORWARD);
    CHECK_HIP(hipDeviceSynchronize());
    float sum = status == HIPFFT_EXEC_FAILED && data->x == 2 ? -1 : data->x;
    CHECK_HIP(hipFree(data));
    return sum;
}

static void *pointer_of(hipModule_t module)
{
    hipDeviceptr_t address;
    void *pointer = nullptr;
    CHECK_HIP(hipModuleGetGlobal(&address, nullptr, module, "pointer"));
    CHECK_HIP(hipMemcpyDtoH(&pointer, address, sizeof pointer));
    return pointer;
}

TEST(two_modules_with_a_callback_of_one_name)
{
    SKIP_ON_AMD();
    hipModule_t module;
    hipFunction_t call;
    hipfftHandle plan;
    REQUIRE(CHECK_HIP(hipModuleLoad(&module, TEST_BINARY_DIR "/other_callbacks.co")));
    REQUIRE(!hipfftPlan1d(&plan, 8, HIPFFT_C2C, 1));
    void *own = value_of(constant_pointer), *other = pointer_of(module);
    CHECK(!hipfftXtSetCallback(plan, &own, HIPFFT_CB_LD_COMPLEX, nullptr));
    CHECK_EQ(sum_with(plan), 8);
    CHECK(!hipfftXtSetCallback(plan, &other, HIPFFT_CB_LD_COMPLEX, nullptr));
    CHECK_EQ(sum_with(plan), 40);
    CHECK(!hipfftXtClearCallback(plan, HIPFFT_CB_LD_COMPLEX));
    CHECK_EQ(sum_with(plan), 16);

    /* A kernel that calls the pointer gets its own module's function of that name, as for any other type. */
    float2 *result = managed<float2>(1);
    void *arguments[] = {&own, &result};
    REQUIRE(CHECK_HIP(hipModuleGetFunction(&call, module, "call")));
    CHECK_HIP(hipModuleLaunchKernel(call, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(result->x, 5);
    CHECK_HIP(hipFree(result));
    CHECK(!hipfftDestroy(plan));
    CHECK_HIP(hipModuleUnload(module));
}

TEST_CHILD(bad_pointers)
{
    hipModule_t modules[2];
    hipfftHandle plan;
    void *pointer = nullptr;
    REQUIRE(!hipfftPlan1d(&plan, 8, HIPFFT_C2C, 1));
    for (hipModule_t &module : modules) {
        REQUIRE(CHECK_HIP(hipModuleLoad(&module, TEST_BINARY_DIR "/other_callbacks.co")));
        pointer = pointer_of(module);
    }
    CHECK(!hipfftXtSetCallback(plan, &pointer, HIPFFT_CB_LD_COMPLEX, nullptr));
    CHECK_EQ(sum_with(plan), -1);
    CHECK_HIP(hipModuleUnload(modules[1]));
    CHECK_EQ(sum_with(plan), 40);
    CHECK_HIP(hipModuleUnload(modules[0]));
    CHECK_EQ(sum_with(plan), -1);
    CHECK(!hipfftXtClearCallback(plan, HIPFFT_CB_LD_COMPLEX));
    for (void *wrong : {(void *)sum_with, value_of(loader<float2, float>), value_of(storer<double2, double>)}) {
        CHECK(!hipfftXtSetCallback(plan, &wrong, HIPFFT_CB_ST_COMPLEX, nullptr));
        CHECK_EQ(sum_with(plan), -1);
    }
    CHECK(!hipfftDestroy(plan));
}

TEST(a_pointer_that_names_no_one_callback_is_refused)
{
    SKIP_ON_AMD();
    char output[4096];
    CHECK_THAT(!test_child("bad_pointers", nullptr, output, sizeof output), "%s", output);
    CHECK_CONTAINS(output, "hipfftExecC2C: the module of the load callback is loaded twice");
    CHECK_CONTAINS(output, "hipfftExecC2C: no loaded module has a load callback at");
    CHECK_CONTAINS(output, "hipfftExecC2C: no loaded module has a store callback at");
}

TEST(bad_settings)
{
    SKIP_ON_AMD();
    hipfftHandle plan;
    rocfft_execution_info info;
    void *pointer = value_of(constant_pointer);
    REQUIRE(!hipfftPlan1d(&plan, 8, HIPFFT_C2R, 1) && !rocfft_execution_info_create(&info));
    for (int type = 0; type <= HIPFFT_CB_UNDEFINED; type++)
        CHECK_EQ(hipfftXtSetCallback(plan, &pointer, (hipfftXtCallbackType)type, nullptr),
                 type == HIPFFT_CB_LD_COMPLEX || type == HIPFFT_CB_ST_REAL ? HIPFFT_SUCCESS : HIPFFT_INVALID_VALUE);
    CHECK_EQ(hipfftXtClearCallback(nullptr, HIPFFT_CB_LD_COMPLEX), HIPFFT_INVALID_PLAN);
    CHECK_EQ(hipfftXtSetCallbackSharedSize(plan, HIPFFT_CB_LD_COMPLEX, 0), HIPFFT_SUCCESS);
    CHECK_EQ(hipfftXtSetCallbackSharedSize(plan, HIPFFT_CB_LD_COMPLEX, 64), HIPFFT_INVALID_VALUE);
    CHECK_EQ(rocfft_execution_info_set_load_callback(info, &pointer, nullptr, 64), rocfft_status_invalid_arg_value);
    CHECK(!hipfftDestroy(plan) && !rocfft_execution_info_destroy(info));
}
