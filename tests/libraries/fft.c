/* hipFFT and rocFFT, against the sums that define a transform. */
#include <hipfft/hipfft.h>
#include <hipfft/hipfftXt.h>
#include <rocfft/rocfft.h>

#include "call.h"

enum kind { FORWARD, BACKWARD, FROM_REAL, TO_REAL }; /* in the order of rocfft_transform_type */

/* The first axis is the fastest, and the last is the batch. */
struct side {
    size_t lengths[4], strides[4];
    bool is_real;
    struct array parts[2]; /* the second holds the imaginary parts, if they lie apart */
};

struct trial {
    size_t lengths[4];
    int rank;
    enum kind kind;
    char real;
    bool is_hip, in_place, is_dense, is_planar;
    double scale;
    size_t offset;
    struct side in, out;
};

static long count_of(const size_t lengths[4])
{
    return (long)(lengths[0] * lengths[1] * lengths[2] * lengths[3]);
}

static struct matrix transformed(const struct trial *t, struct matrix data, int sign)
{
    for (long axis = 0, step = 1; axis < t->rank; step *= (long)t->lengths[axis++]) {
        long n = (long)t->lengths[axis];
        struct matrix roots = zeros(n, 1), result = zeros(data.rows, 1);
        for (long k = 0; k < n; k++)
            roots.values[k] = cexp(sign * 2 * M_PI * I * (double)k / (double)n);
        for (long i = 0; i < data.rows; i++)
            for (long k = 0, own = i / step % n, root = 0; k < n; k++, root -= root + own < n ? -own : n - own)
                result.values[i] += data.values[i + (k - own) * step] * roots.values[root];
        data = result;
    }
    return data;
}

/* Halves lie in pairs of real numbers, since there is no letter for a complex half. */
static int width_of(const struct trial *t, const struct side *side)
{
    return side->is_real || t->is_planar ? 1 : 2;
}

static void lay_out(const struct trial *t, struct side *side, bool is_real, size_t step, size_t gap)
{
    memcpy(side->lengths, t->lengths, sizeof t->lengths);
    side->is_real = is_real;
    if (t->kind >= FROM_REAL && !is_real)
        side->lengths[0] = t->lengths[0] / 2 + 1;
    size_t first = is_real && t->in_place ? 2 * (t->lengths[0] / 2 + 1 + gap) : side->lengths[0] + gap;
    side->strides[0] = step;
    for (int axis = 1; axis < 4; axis++)
        side->strides[axis] =
            side->strides[axis - 1] * (axis == 1 ? first : side->lengths[axis - 1] + (axis <= t->rank ? gap : 0));
    long size = (long)(side->strides[3] * side->lengths[3] + t->offset) * width_of(t, side);
    for (int part = 0; part <= (t->is_planar && !is_real); part++)
        side->parts[part] = vectors(t->real, size, 1, 1, 0);
}

/* Copies between dense data and the elements that a side has. */
static void exchange(const struct trial *t, const struct side *side, struct matrix data, bool stores)
{
    for (long i = 0; i < data.rows; i++) {
        size_t offset = t->offset, rest = i;
        for (int axis = 0; axis < 4; rest /= t->lengths[axis++])
            offset += rest % t->lengths[axis] * side->strides[axis];
        if (i % t->lengths[0] >= side->lengths[0]) {
            data.values[i] *= stores;
            continue;
        }
        number none = 0, *re = side->parts[0].values + offset * width_of(t, side);
        number *im = side->is_real ? &none : t->is_planar ? side->parts[1].values + offset : re + 1;
        if (stores)
            *re = creal(data.values[i]), *im = cimag(data.values[i]);
        else
            data.values[i] = *re + *im * I;
    }
}

static int run_hip(const struct trial *t)
{
    static const hipfftType types[][2] = {
        {HIPFFT_C2C, HIPFFT_Z2Z}, {HIPFFT_C2C, HIPFFT_Z2Z}, {HIPFFT_R2C, HIPFFT_D2Z}, {HIPFFT_C2R, HIPFFT_Z2D}};
    hipfftType type = types[t->kind][t->real == 'd'];
    int n[3], room[2][3], batch = (int)t->lengths[3];
    for (int axis = 0; axis < t->rank; axis++) {
        n[t->rank - 1 - axis] = (int)t->lengths[axis];
        for (int i = 0; i < 2; i++)
            room[i][t->rank - 1 - axis] = (int)((&t->in)[i].strides[axis + 1] / (&t->in)[i].strides[axis]);
    }
    hipfftHandle plan;
    int status = !t->is_dense ? hipfftPlanMany(&plan, t->rank, n, room[0], (int)t->in.strides[0], (int)t->in.strides[3],
                                               room[1], (int)t->out.strides[0], (int)t->out.strides[3], type, batch)
                 : t->rank == 1 ? hipfftPlan1d(&plan, n[0], type, batch)
                 : batch > 1    ? hipfftPlanMany(&plan, t->rank, n, NULL, 1, 0, NULL, 1, 0, type, batch)
                 : t->rank == 2 ? hipfftPlan2d(&plan, n[0], n[1], type)
                                : hipfftPlan3d(&plan, n[0], n[1], n[2], type);
    if (status)
        return status;
    void *in = t->in.parts[0].device, *out = t->out.parts[0].device;
    int direction = t->kind == FORWARD ? HIPFFT_FORWARD : HIPFFT_BACKWARD;
    status = type == HIPFFT_C2C   ? hipfftExecC2C(plan, in, out, direction)
             : type == HIPFFT_Z2Z ? hipfftExecZ2Z(plan, in, out, direction)
             : type == HIPFFT_R2C ? hipfftExecR2C(plan, in, out)
             : type == HIPFFT_D2Z ? hipfftExecD2Z(plan, in, out)
             : type == HIPFFT_C2R ? hipfftExecC2R(plan, in, out)
                                  : hipfftExecZ2D(plan, in, out);
    CHECK(!hipfftDestroy(plan));
    return status;
}

static rocfft_array_type array_type(const struct trial *t, const struct side *side)
{
    if (side->is_real)
        return rocfft_array_type_real;
    return (t->kind >= FROM_REAL ? rocfft_array_type_hermitian_interleaved : rocfft_array_type_complex_interleaved) +
           t->is_planar;
}

static int run_roc(const struct trial *t)
{
    rocfft_plan_description description;
    rocfft_plan plan;
    size_t offsets[] = {t->offset, t->offset};
    CHECK(!rocfft_plan_description_create(&description));
    CHECK(!rocfft_plan_description_set_scale_factor(description, t->scale));
    CHECK(t->is_dense || !rocfft_plan_description_set_data_layout(
                             description, array_type(t, &t->in), array_type(t, &t->out), offsets, offsets, t->rank,
                             t->in.strides, t->in.strides[3], t->rank, t->out.strides, t->out.strides[3]));
    int status = rocfft_plan_create(&plan, t->in_place ? rocfft_placement_inplace : rocfft_placement_notinplace,
                                    (rocfft_transform_type)t->kind,
                                    t->real == 's'   ? rocfft_precision_single
                                    : t->real == 'd' ? rocfft_precision_double
                                                     : rocfft_precision_half,
                                    t->rank, t->lengths, t->lengths[3], description);
    CHECK(!rocfft_plan_description_destroy(description));
    if (status)
        return status;
    status = rocfft_execute(plan, (void *[]){t->in.parts[0].device, t->in.parts[1].device},
                            (void *[]){t->out.parts[0].device, t->out.parts[1].device}, NULL);
    CHECK(!rocfft_plan_destroy(plan));
    return status;
}

static void pick_layouts(struct trial *t)
{
    bool has_reals = t->kind >= FROM_REAL, is_free = !t->is_hip && !t->is_dense;
    t->is_planar = is_free && !(has_reals && t->in_place) && !pick(3);
    t->offset = is_free && !(has_reals && t->in_place) ? pick(2) : 0;
    t->scale = !t->is_hip && !pick(3) ? 0.25 : 1;
    size_t step = 1, gap = 0;
    for (struct side *side = &t->in; side <= &t->out; side++) {
        if (!t->is_dense && (side == &t->in || !t->in_place)) {
            step = has_reals && t->in_place ? 1 : 1 + pick(3);
            gap = pick(3);
        }
        lay_out(t, side, t->kind == (side == &t->in ? FROM_REAL : TO_REAL), step, gap);
    }
}

static void try(struct trial t)
{
    pick_layouts(&t);
    NAME_CALL("%s %c %s %zux%zux%zu", t.is_hip ? "hipFFT" : "rocFFT", t.real,
              (const char *[]){"forward", "backward", "from real", "to real"}[t.kind], t.lengths[0], t.lengths[1],
              t.lengths[2]);
    DESCRIBE_CALL("batch %zu, strides %zu %zu to %zu %zu, offset %zu, scale %g%s%s", t.lengths[3], t.in.strides[0],
                  t.in.strides[3], t.out.strides[0], t.out.strides[3], t.offset, t.scale,
                  t.in_place ? ", in place" : "", t.is_planar ? ", planar" : "");
    struct matrix signal = whole(vectors(t.kind >= FROM_REAL ? 'd' : 'z', count_of(t.lengths), 1, 1, 0));
    struct matrix spectrum = transformed(&t, signal, t.kind == BACKWARD ? 1 : -1);
    double size = (double)count_of(t.lengths) / (double)t.lengths[3];
    struct matrix expected = scaled(t.scale * (t.kind == TO_REAL ? size : 1), t.kind == TO_REAL ? signal : spectrum);
    exchange(&t, &t.in, t.kind == TO_REAL ? spectrum : signal, true);
    for (int part = 0; part < 2; part++) {
        send(&t.in.parts[part]);
        if (t.in_place)
            t.out.parts[part] = t.in.parts[part];
        else
            send(&t.out.parts[part]);
    }
    int status = t.is_hip ? run_hip(&t) : run_roc(&t);
    if (test_on_amd()) {
        CHECK_EQ(status, t.is_hip ? (int)HIPFFT_NOT_SUPPORTED : (int)rocfft_status_failure);
    } else if (succeeded(status)) {
        struct side now = t.out;
        struct matrix actual = zeros(expected.rows, 1);
        double tolerance = t.real == 'h' ? 4e-3 : t.real == 's' ? 1e-5 : 1e-13;
        exchange(&t, &t.out, expected, true);
        for (int part = 0; part < 2 && now.parts[part].type; part++) {
            now.parts[part] = fetched(now.parts[part]);
            if (!t.in_place)
                expect("the output with its gaps", whole(now.parts[part]), whole(t.out.parts[part]), tolerance);
        }
        exchange(&t, &now, actual, false);
        exchange(&t, &t.out, expected, false);
        expect("the output", actual, expected, tolerance);
    }
    release();
}

/* Each kind in both precisions, in place and not. */
static void try_shape(int rank, size_t first, size_t second, size_t third)
{
    for (int i = 0; i < 16; i += TEST_SIZE(1, 7)) {
        size_t batch = first * second * third > 500 ? 1 + pick(2) : (size_t[]){1, 3, 19}[pick(3)];
        if (first < 500 || i % 5 == (int)first % 5 || !pick(6))
            try((struct trial){
                {first, second, third, batch}, rank, i % 4, "sd"[i / 4 % 2], pick(2), i / 8, .is_dense = pick(2)});
    }
}

TEST(powers_of_two)
{
    for (size_t n = 1; n <= 4096; n *= 2)
        try_shape(1, n, 1, 1);
}

TEST(mixed_radices)
{
    static const size_t lengths[] = {3, 5, 6, 9, 10, 12, 15, 25, 49, 60, 77, 100, 143, 210, 243, 1000};
    for (int i = 0; i < COUNT(lengths); i++)
        try_shape(1, lengths[i], 1, 1);
}

TEST(large_prime_factors)
{
    static const size_t lengths[] = {7, 11, 13, 17, 31, 67, 134, 257, 1009};
    for (int i = 0; i < COUNT(lengths); i++)
        try_shape(1, lengths[i], 1, 1);
}

TEST(two_and_three_dimensions)
{
    static const size_t shapes[][3] = {{8, 8},   {32, 16},  {5, 12},     {18, 7},   {1, 9},     {6, 1},     {37, 67},
                                       {64, 48}, {4, 4, 4}, {16, 8, 32}, {3, 5, 7}, {10, 1, 6}, {12, 17, 2}};
    for (int i = 0; i < COUNT(shapes); i++)
        try_shape(shapes[i][2] ? 3 : 2, shapes[i][0], shapes[i][1], shapes[i][2] ? shapes[i][2] : 1);
}

TEST(halves)
{
    for (int i = 0; i < 16; i++)
        try((struct trial){
            {i % 3 ? 16 : 15, 1 + i / 8 * 3, 1, 2}, 1 + i / 8, i % 4, 'h', false, i / 4 % 2, .is_dense = pick(2)});
}

/* Too long for the sums, but two impulses become two waves. */
TEST(long_transforms)
{
    static const int lengths[] = {1 << 17, 90000, 65537};
    if (test_on_amd())
        SKIP("AMD GPUs have no transforms");
    for (int i = 0; i < 2 * COUNT(lengths); i++) {
        long n = lengths[i / 2];
        struct array data = vectors("cz"[i % 2], n, 1, 1, 0);
        store(&data, 0, zeros(n, 1));
        data.values[1] = 1;
        data.values[12345] = I;
        send(&data);
        for (long k = 0; k < n; k++)
            data.values[k] = cexp(-2 * M_PI * I * (double)k / (double)n) +
                             I * cexp(-2 * M_PI * I * (double)(k * 12345 % n) / (double)n);
        hipfftHandle plan;
        NAME_CALL("hipfftXtExec %c %ld", data.type, n);
        DESCRIBE_CALL("in place");
        REQUIRE(!hipfftPlan1d(&plan, (int)n, i % 2 ? HIPFFT_Z2Z : HIPFFT_C2C, 1));
        if (succeeded(hipfftXtExec(plan, data.device, data.device, HIPFFT_FORWARD)))
            expect_array("the output", data);
        CHECK(!hipfftDestroy(plan));
        release();
    }
}

#ifdef __x86_64__
TEST_CHILD(all_lengths)
{
    test_case_powers_of_two();
    test_case_mixed_radices();
    test_case_large_prime_factors();
    test_case_two_and_three_dimensions();
    test_case_long_transforms();
}

TEST(narrower_vectors)
{
    static const char *const limits[] = {"ROSEHIP_CPU_ISA=x86-64", "ROSEHIP_CPU_ISA=x86-64-v3"};
    char output[4096];
    if (test_on_gpu())
        SKIP("they are the CPU's");
    for (int i = 0; i < 1 + !!__builtin_cpu_supports("avx2"); i++)
        CHECK_THAT(!test_child("all_lengths", limits[i], output, sizeof output), "with %s: %s", limits[i], output);
}
#endif
