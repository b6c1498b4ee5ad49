/* Runs a generator, with the kernels of kernels.hip. */
#include <stdio.h>

#include "libraries/rand/rand.h"

RH_KERNEL_FILE(kernels, "rand");

enum {
    LIGHT_ENGINES = 1 << 17, /* as many as rocRAND has, on which its sequences depend */
    CUDAS_ENGINES = 1 << 12, /* likewise for cuRAND */
    MOST_THREADS = 1 << 19,
    POINTS_FOR_EACH_THREAD = 32,
    CPU_TEAM_WORDS = 1 << 25, /* from which teams repay MTGP32 on the CPU: by 1.0 to 2.4 times in CPU time */
};

static const struct method {
    const char *name;
    int engines, words; /* the first is a power of two */
    int bits;           /* of Sobol's words */
    bool is_scrambled;
} methods[] = {
    [RH_XORWOW] = {"xorwow", .engines = LIGHT_ENGINES, .words = 6},
    [RH_CUDAS_XORWOW] = {"xorwow", .engines = CUDAS_ENGINES, .words = 6},
    [RH_MRG32K3A] = {"mrg32k3a", .engines = LIGHT_ENGINES, .words = 6},
    [RH_MTGP32] = {"mtgp32", .engines = RH_TWISTERS, .words = RH_MTGP_WORDS + 1},
    [RH_MT19937] = {"mt19937", .engines = RH_TWISTERS, .words = RH_MT_WORDS + 1},
    [RH_PHILOX] = {.name = "philox"},
    [RH_SOBOL_32] = {"sobol32", .bits = 32},
    [RH_SCRAMBLED_SOBOL_32] = {"sobol32", .bits = 32, .is_scrambled = true},
    [RH_SOBOL_64] = {"sobol64", .bits = 64},
    [RH_SCRAMBLED_SOBOL_64] = {"sobol64", .bits = 64, .is_scrambled = true},
};

static const struct {
    const char *name;
    int size, width, inputs;
} distributions[] = {
#define X(name, size, width, inputs, extra) {#name, size, width, inputs},
    RH_DISTRIBUTIONS(X, )
#undef X
};

static void launch(struct rh_job *job, const struct method *method, const char *way, const char *what,
                   struct rh_span span, const struct rh_draw *draw)
{
    char name[64];
    snprintf(name, sizeof name, "%s_%s%s", method->name, way, what);
    rh_job_launch(job, &kernels, name, RH_NO_NUMBER, span, draw);
}

static void allocate(struct rh_job *job, void **memory, size_t size)
{
    if (!job->status && !*memory && size)
        rh_job_note(job, rh_status_of(hipMalloc(memory, size)));
}

static size_t directions_size(rocrand_generator generator)
{
    size_t bits = methods[generator->kind].bits;
    return generator->dimensions * bits * bits / 8;
}

static struct rh_draw draw_of(rocrand_generator generator)
{
    const struct method *method = &methods[generator->kind];
    return (struct rh_draw){.states = generator->memory,
                            .engines = method->engines,
                            .first_engine = method->engines ? (int64_t)(generator->position % method->engines) : 0,
                            .seed = generator->seed,
                            .is_cudas = generator->kind == RH_CUDAS_XORWOW,
                            .position = generator->position,
                            .directions = generator->memory,
                            .scrambles =
                                method->is_scrambled ? (char *)generator->memory + directions_size(generator) : NULL,
                            .dimensions = generator->dimensions};
}

static void start(struct rh_job *job, rocrand_generator generator)
{
    const struct method *method = &methods[generator->kind];
    size_t directions = directions_size(generator), scrambles = generator->dimensions * method->bits / 8;
    size_t row = method->engines == RH_TWISTERS ? RH_TWISTER_ROW : method->engines;
    if (generator->has_started)
        return;
    generator->position = generator->offset;
    allocate(job, &generator->memory, directions + scrambles + sizeof(uint32_t) * row * method->words);
    if (job->status)
        return;
    struct rh_draw draw = draw_of(generator);
    if (method->bits)
        rh_job_copy(job, generator->memory, rh_sobol_directions(method->bits, method->is_scrambled), directions,
                    hipMemcpyHostToDevice);
    if (method->is_scrambled)
        rh_job_copy(job, (void *)draw.scrambles, rh_sobol_scrambles(method->bits), scrambles, hipMemcpyHostToDevice);
    launch(job, method, "", "seed", (struct rh_span){method->engines, 1}, &draw);
    generator->has_started = !job->status;
}

enum rh_status rh_rand_initialize_generator(struct rh_rand_call *call)
{
    struct rh_job job;
    if (!call->generator)
        return RH_BAD_HANDLE;
    rh_job_begin(&job, call->name, call->generator->stream);
    start(&job, call->generator);
    return rh_job_end(&job);
}

/* A graph makes its own table each time, since the generator's may be for another mean by then. */
static void find_table(struct rh_job *job, rocrand_generator generator, struct rh_draw *draw)
{
    size_t size = rh_table_bytes(rh_poisson_room(RH_LARGEST_TABULATED_MEAN));
    if (!job->facts.is_capturing)
        allocate(job, (void **)&generator->table, size);
    draw->table = job->facts.is_capturing ? rh_job_scratch(job, size) : generator->table;
    if (job->facts.is_capturing || generator->table_mean != draw->mean)
        rh_job_launch(job, &kernels, "tabulate_poisson", RH_NO_NUMBER, (struct rh_span){1, 1}, draw);
    if (!job->facts.is_capturing)
        generator->table_mean = job->status ? 0 : draw->mean;
}

/* Returns how far that takes the generator. */
static uint64_t fill(struct rh_job *job, const struct method *method, enum rh_distribution distribution,
                     struct rh_draw *draw)
{
    int64_t goes = (int64_t)rh_divide_up(draw->count, distributions[distribution].width);
    int64_t words = goes * distributions[distribution].inputs, points = draw->count / draw->dimensions;
    struct rh_span span = {
        method->engines ? rh_least(goes + 1, method->engines) : rh_least((words + 3) / 4, MOST_THREADS), 1};
    bool has_teams = rh_job_is_on_cpu(job) ? method == &methods[RH_MTGP32] && words >= CPU_TEAM_WORDS
                                           : method->engines == RH_TWISTERS;
    span.x *= has_teams ? RH_TEAM : 1;
    if (method->bits) {
        for (draw->threads = RH_BLOCK; draw->threads * POINTS_FOR_EACH_THREAD < points && draw->threads < MOST_THREADS;)
            draw->threads *= 2;
        span = (struct rh_span){draw->threads, draw->dimensions};
    }
    launch(job, method, has_teams ? "teams_" : "", distributions[distribution].name, span, draw);
    return method->bits ? points : method->engines ? goes : words;
}

enum rh_status rh_rand_generate(struct rh_rand_call *call)
{
    rocrand_generator generator = call->generator;
    if (!generator)
        return RH_BAD_HANDLE;
    const struct method *method = &methods[generator->kind];
    if (call->distribution == RH_LONGS && method->bits != 64)
        return RH_BAD_TYPE;
    if ((call->distribution == RH_POISSON && !(call->mean > 0)) || call->count > INT64_MAX / sizeof(double))
        return RH_BAD_VALUE;
    if (call->count % generator->dimensions)
        return RH_NOT_A_MULTIPLE;
    struct rh_job job;
    rh_job_begin(&job, call->name, generator->stream);
    start(&job, generator);
    if (job.status || !call->out || !call->count) /* rocRAND takes NULL as a request to get ready */
        return rh_job_end(&job);

    size_t size = call->count * distributions[call->distribution].size;
    struct rh_draw draw = draw_of(generator);
    draw.out = generator->fills_host ? rh_job_scratch(&job, size) : call->out;
    draw.count = (int64_t)call->count;
    draw.mean = call->mean;
    draw.deviation = call->deviation;
    draw.takes_exp = call->takes_exp;
    if (call->distribution == RH_POISSON && call->mean <= RH_LARGEST_TABULATED_MEAN)
        find_table(&job, generator, &draw);
    generator->position += fill(&job, method, call->distribution, &draw);
    if (generator->fills_host)
        rh_job_copy(&job, call->out, draw.out, size, hipMemcpyDeviceToHost);
    return rh_job_end(&job);
}
