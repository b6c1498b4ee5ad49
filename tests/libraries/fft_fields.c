/* A transform whose data are cut into bricks gives what one on whole arrays does. */
// test-cpu-env: ROSEHIP_CPU_DEVICES=2
#include <hip/hip_runtime_api.h>
#include <math.h>
#include <rocfft/rocfft.h>

#include "test.h"

enum {
    WIDTH = 10,
    HEIGHT = 6,
    BATCH = 2,
    HALF = WIDTH / 2 + 1,
    PITCH = 16,
    ROOM = 2 * PITCH * PITCH * BATCH,
    UNTOUCHED = -7
};

struct brick {
    size_t lower[3], upper[3], strides[3];
    int device;
};

static double *make_array(int device, const double *contents)
{
    void *array = NULL;
    CHECK_HIP(hipSetDevice(device));
    CHECK_HIP(hipMalloc(&array, ROOM * sizeof *contents));
    CHECK_HIP(hipMemcpy(array, contents, ROOM * sizeof *contents, hipMemcpyDefault));
    CHECK_HIP(hipSetDevice(0));
    return array;
}

static rocfft_field make_field(const struct brick *bricks)
{
    rocfft_field field = NULL;
    CHECK(!rocfft_field_create(&field));
    for (const struct brick *at = bricks; at < bricks + 2; at++) {
        rocfft_brick brick = NULL;
        CHECK(!rocfft_brick_create(&brick, at->lower, at->upper, at->strides, 3, at->device));
        CHECK(!rocfft_field_add_brick(field, brick) && !rocfft_brick_destroy(brick));
    }
    return field;
}

static rocfft_status make_plan(rocfft_plan *plan, const struct brick *in, const struct brick *out)
{
    rocfft_plan_description description = NULL;
    CHECK(!rocfft_plan_description_create(&description));
    for (int side = 0; side < 2 && in; side++) {
        rocfft_field field = make_field(side ? out : in);
        CHECK(!(side ? rocfft_plan_description_add_outfield : rocfft_plan_description_add_infield)(description, field));
        CHECK(!rocfft_field_destroy(field));
    }
    rocfft_status status =
        rocfft_plan_create(plan, rocfft_placement_notinplace, rocfft_transform_type_real_forward,
                           rocfft_precision_double, 2, (size_t[]){WIDTH, HEIGHT}, BATCH, description);
    CHECK(!rocfft_plan_description_destroy(description));
    return status;
}

/* The brick's share of a dense side, whose elements have `parts` numbers. */
static void cut(const struct brick *brick, const double *whole, size_t width, size_t parts, double *share)
{
    for (size_t i = 0; i < ROOM; i++)
        share[i] = UNTOUCHED;
    for (size_t i = 0; i < width * HEIGHT * BATCH * parts; i++) {
        size_t at[3] = {i / parts % width, i / parts / width % HEIGHT, i / parts / width / HEIGHT}, offset = 0;
        bool is_inside = true;
        for (int axis = 0; axis < 3; axis++) {
            is_inside &= at[axis] >= brick->lower[axis] && at[axis] < brick->upper[axis];
            offset += (at[axis] - brick->lower[axis]) * brick->strides[axis];
        }
        if (is_inside)
            share[offset * parts + i % parts] = whole[i];
    }
}

TEST(bricks_with_gaps_on_any_device)
{
    int devices = 0;
    CHECK_HIP(hipGetDeviceCount(&devices));
    const struct brick in[] = {{{0, 0, 0}, {3, HEIGHT, BATCH}, {1, PITCH, (size_t)PITCH * PITCH}, devices - 1},
                               {{3, 0, 0}, {WIDTH, HEIGHT, BATCH}, {PITCH, 1, (size_t)PITCH * PITCH}, 0}};
    struct brick out[] = {{{0, 0, 0}, {HALF, 4, BATCH}, {2, PITCH, (size_t)PITCH * PITCH}, 0},
                          {{0, 4, 0}, {HALF, HEIGHT, BATCH}, {PITCH, 2, 1}, devices - 1}};
    static double signal[ROOM], spectrum[ROOM], share[ROOM], got[ROOM];
    for (int i = 0; i < ROOM; i++)
        signal[i] = sin(i * i);
    rocfft_plan whole, divided;
    if (test_on_amd()) {
        CHECK_EQ(make_plan(&divided, in, out), rocfft_status_failure);
        return;
    }
    REQUIRE(!make_plan(&whole, NULL, NULL) && !make_plan(&divided, in, out));
    void *from[2] = {make_array(0, signal)}, *to[2] = {make_array(0, spectrum)};
    CHECK(!rocfft_execute(whole, from, to, NULL));
    CHECK_HIP(hipMemcpy(spectrum, to[0], sizeof spectrum, hipMemcpyDefault));

    for (int i = 0; i < 2; i++) {
        cut(&in[i], signal, WIDTH, 1, share);
        from[i] = make_array(in[i].device, share);
        cut(&out[i], NULL, 0, 2, share);
        to[i] = make_array(out[i].device, share);
    }
    CHECK(!rocfft_execute(divided, from, to, NULL));
    for (int i = 0; i < 2; i++) {
        cut(&out[i], spectrum, HALF, 2, share);
        CHECK_HIP(hipMemcpy(got, to[i], sizeof got, hipMemcpyDefault));
        for (int k = 0; k < ROOM; k++)
            CHECK_NEAR(got[k], share[k], 1e-12);
    }
    CHECK(!rocfft_plan_destroy(whole) && !rocfft_plan_destroy(divided));

    out[1].lower[1] = 5;
    CHECK_EQ(make_plan(&divided, in, out), rocfft_status_invalid_arg_value);
}
