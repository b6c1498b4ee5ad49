/* hipFFT against threaded FFTW or cuFFT: forward transforms, out of place. */
#include <hipfft/hipfft.h>
#include <hipfft/hipfftXt.h>

#include "contest.h"

enum { FFTW_MEASURE = 0, FORWARD = -1, GPU_BATCH_FACTOR = 16 };
#define CPU_GOAL 0.6

static const struct shape {
    const char *name;
    hipfftType type;
    int rank, lengths[3], batch;
} shapes[] = {
    {"floats 256", HIPFFT_C2C, 1, {256}, 4096},
    {"floats 4096", HIPFFT_C2C, 1, {4096}, 256},
    {"doubles 1024", HIPFFT_Z2Z, 1, {1024}, 512},
    {"floats 262144", HIPFFT_C2C, 1, {262144}, 1},
    {"real floats 2048", HIPFFT_R2C, 1, {2048}, 1024},
    {"floats 1024 x 1024", HIPFFT_C2C, 2, {1024, 1024}, 1},
    {"floats 1000", HIPFFT_C2C, 1, {1000}, 1024},
    {"doubles 1680", HIPFFT_Z2Z, 1, {1680}, 256},
    {"doubles 360 x 600", HIPFFT_Z2Z, 2, {360, 600}, 1},
    {"floats 128 x 128 x 128", HIPFFT_C2C, 3, {128, 128, 128}, 1},
    {"doubles 100 x 100 x 100", HIPFFT_Z2Z, 3, {100, 100, 100}, 1},
    {"real doubles 96 x 96 x 96", HIPFFT_D2Z, 3, {96, 96, 96}, 1},
};

enum { SHAPES = sizeof shapes / sizeof *shapes };

struct problem {
    struct shape shape;
    bool is_real;
    int in_points, out_points; /* of one transform */
    struct array in, out;
    hipfftHandle plan;
    int cufft_plan;
    void *fftw_plan;
};

typedef void *plan_complex(int, const int *, int, void *, const int *, int, int, void *, const int *, int, int, int,
                           unsigned);
typedef void *plan_real(int, const int *, int, void *, const int *, int, int, void *, const int *, int, int, unsigned);
typedef int plan_cufft(int *, int, int *, int *, int, int, int *, int, int, hipfftType, int);

#define FFTW_FOR(p, name, like)                                                                                        \
    ((p)->in.type == DOUBLES ? PEER(FFTW, "fftw_" name, like) : PEER(FFTW_FLOAT, "fftwf_" name, like))

static int transform(const void *problem, enum side side)
{
    const struct problem *p = problem;
    if (side == OURS)
        return hipfftXtExec(p->plan, p->in.data, p->out.data, FORWARD);
    if (on_gpu)
        return PEER(CUFFT, "cufftXtExec", int(int, void *, void *, int))(p->cufft_plan, p->in.data, p->out.data,
                                                                         FORWARD);
    FFTW_FOR(p, "execute", void(void *))(p->fftw_plan);
    return 0;
}

/* Planning overwrites the arrays. */
static void plan_with_fftw(struct problem *p)
{
    const struct shape *s = &p->shape;
    void *kept = allocate(size_of(p->in));
    REQUIRE(hipMemcpy(kept, p->in.data, size_of(p->in), hipMemcpyDeviceToDevice));
    REQUIRE(hipDeviceSynchronize());
    require(!FFTW_FOR(p, "init_threads", int(void))(), "starting FFTW's threads");
    FFTW_FOR(p, "plan_with_nthreads", void(int))(count_cores());
    if (p->is_real)
        p->fftw_plan = FFTW_FOR(p, "plan_many_dft_r2c", plan_real)(s->rank, s->lengths, s->batch, p->in.data, NULL, 1,
                                                                   p->in_points, p->out.data, NULL, 1, p->out_points,
                                                                   FFTW_MEASURE);
    else
        p->fftw_plan =
            FFTW_FOR(p, "plan_many_dft", plan_complex)(s->rank, s->lengths, s->batch, p->in.data, NULL, 1, p->in_points,
                                                       p->out.data, NULL, 1, p->out_points, FORWARD, FFTW_MEASURE);
    require(!p->fftw_plan, "planning with FFTW");
    REQUIRE(hipMemcpy(p->in.data, kept, size_of(p->in), hipMemcpyDeviceToDevice));
}

static struct problem make_problem(struct shape shape)
{
    struct problem p = {.shape = shape, .is_real = shape.type == HIPFFT_R2C || shape.type == HIPFFT_D2Z};
    enum number type = shape.type == HIPFFT_Z2Z || shape.type == HIPFFT_D2Z ? DOUBLES : FLOATS;
    int last = shape.lengths[shape.rank - 1], rows = 1;
    for (int axis = 0; axis + 1 < shape.rank; axis++)
        rows *= shape.lengths[axis];
    p.shape.batch *= on_gpu ? GPU_BATCH_FACTOR : 1;
    p.in_points = rows * last;
    p.out_points = rows * (p.is_real ? last / 2 + 1 : last);
    p.in = random_array(type, (size_t)p.in_points * p.shape.batch * (p.is_real ? 1 : 2), 1);
    p.out = (struct array){NULL, (size_t)p.out_points * p.shape.batch * 2, type};
    p.out.data = allocate(size_of(p.out));
    return p;
}

static double compare(struct shape shape)
{
    struct problem p = make_problem(shape);
    struct shape *s = &p.shape;
    bool is_alone = !has_peer(on_gpu ? CUFFT : p.in.type == DOUBLES ? FFTW : FFTW_FLOAT);
    REQUIRE(hipfftPlanMany(&p.plan, s->rank, s->lengths, NULL, 1, 0, NULL, 1, 0, s->type, s->batch));
    if (!is_alone && on_gpu)
        require(PEER(CUFFT, "cufftPlanMany", plan_cufft)(&p.cufft_plan, s->rank, s->lengths, NULL, 1, 0, NULL, 1, 0,
                                                         s->type, s->batch),
                "cufftPlanMany");
    else if (!is_alone)
        plan_with_fftw(&p);
    double speed = hold_contest((struct contest){.peer = on_gpu ? "cuFFT" : "FFTW",
                                                 .is_alone = is_alone,
                                                 .problem = &p,
                                                 .run = transform,
                                                 .result = p.out,
                                                 .tolerance = p.in.type == DOUBLES ? 1e-14 : 1e-5},
                                s->batch > 1 ? "FFT of %s, %d times" : "FFT of %s", s->name, s->batch);
    if (!is_alone && on_gpu)
        PEER(CUFFT, "cufftDestroy", int(int))(p.cufft_plan);
    else if (!is_alone)
        FFTW_FOR(&p, "destroy_plan", void(void *))(p.fftw_plan);
    REQUIRE(hipfftDestroy(p.plan));
    free_arrays();
    return speed;
}

void bench_fft(void)
{
    double speeds[SHAPES];
    for (int i = 0; i < SHAPES; i++)
        speeds[i] = compare(shapes[i]);
    print_mean("FFT, geometric mean", speeds, SHAPES, on_gpu ? 0 : CPU_GOAL);
}
