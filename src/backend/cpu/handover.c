/* Runs a launch for which better code may be on its way. The time that it takes tells the core whether that code is
 * worth compiling. A long launch runs as a series of boxes, in the order of its blocks, so that the better code can
 * take over between two of them. */
#include "backend/cpu/cpu.h"
#include "system/cores.h"
#include "util/clock.h"
#include "util/log.h"
#include "util/macros.h"

enum {
    BOX_NANOSECONDS = 4 * 1000 * 1000, /* long beside the cost of waking the workers, short beside a compilation */
    MOST_GROWTH = 16,                  /* from box to box, since the first blocks may have had little to do */
};

static const struct rh_program *best_so_far(const struct rh_launch *launch)
{
    for (const struct rh_prospect *prospect = launch->prospect; prospect; prospect = prospect->lesser) {
        const struct rh_program *program = atomic_load_explicit(&prospect->program, memory_order_acquire);
        if (program && (launch->services || !((const struct rh_cpu_program *)program)->uses_services))
            return program;
    }
    return launch->program;
}

static void aim(struct rh_engine_launch *work, const struct rh_program *program)
{
    work->program = ((const struct rh_cpu_program *)program)->code;
}

static uint64_t volume(const uint32_t *extent)
{
    return (uint64_t)extent[0] * extent[1] * extent[2];
}

static unsigned count_workers(const struct rh_engine_launch *work)
{
    return work->most_workers ? RH_MIN(work->most_workers, rh_worker_count()) : rh_worker_count();
}

/* The box that starts at block number `done` and has at most `most` blocks. Returns the axis along which it was cut. */
static int cut_box(struct rh_engine_launch *work, uint64_t done, uint64_t most)
{
    int axis = 0;
    uint64_t layer = 1;
    work->box = (struct rh_engine_box){.count = {1, 1, 1}};
    for (int i = 0; i < 3; done /= work->grid[i++])
        work->box.first[i] = (uint32_t)(done % work->grid[i]);
    for (; axis < 2 && !work->box.first[axis] && most / layer >= work->grid[axis]; axis++)
        layer *= work->box.count[axis] = work->grid[axis];
    work->box.count[axis] = (uint32_t)RH_MIN(most / layer, work->grid[axis] - work->box.first[axis]);
    return axis;
}

/* Has the box end where any program can go on, if it reaches such a place. */
static void shorten(struct rh_engine_launch *work, int axis)
{
    uint32_t first = work->box.first[axis], end = first + work->box.count[axis];
    uint32_t step = first % RH_ENGINE_BOX_STEP ? (uint32_t)rh_align_up(first, RH_ENGINE_BOX_STEP)
                    : end < work->grid[axis]   ? end / RH_ENGINE_BOX_STEP * RH_ENGINE_BOX_STEP
                                               : end;
    if (step > first && step < end)
        work->box.count[axis] = step - first;
}

static enum rh_engine_status run_timed(struct rh_engine_launch *work, const struct rh_launch *launch,
                                       const struct rh_program *program)
{
    struct rh_prospect *prospect = launch->prospect;
    aim(work, program);
    if (program == atomic_load_explicit(&prospect->program, memory_order_relaxed))
        return rh_engine_run(work);
    uint64_t start = rh_clock_now();
    enum rh_engine_status status = rh_engine_run(work);
    uint64_t blocks = RH_MAX(work->stretch ? work->stretch->count : volume(work->box.count), 1);
    uint64_t time = (rh_clock_now() - start) * RH_MIN(count_workers(work), blocks);
    atomic_store_explicit(&prospect->block_time, time / blocks + 1, memory_order_relaxed);
    prospect->charge(prospect, program, time);
    return status;
}

/* How many blocks should take about BOX_NANOSECONDS, with one at least for each worker. */
static uint64_t count_blocks_for_box(const struct rh_engine_launch *work, const struct rh_prospect *prospect)
{
    uint64_t each = atomic_load_explicit(&prospect->block_time, memory_order_relaxed);
    return count_workers(work) * (each ? RH_MAX(BOX_NANOSECONDS / each, 1) : 1);
}

/* Aims the launch at the next blocks, and returns the program for them. The better one gets all that it can take. */
static const struct rh_program *plan_step(struct rh_engine_launch *work, const struct rh_launch *launch,
                                          struct rh_engine_stretch *stretch, uint64_t most)
{
    const struct rh_program *program = best_so_far(launch);
    uint64_t total = volume(work->grid), done = stretch->first;
    aim(work, program);
    cut_box(work, done, total);
    if (program == launch->program || !rh_engine_can_run_box(work)) {
        aim(work, program = launch->program);
        shorten(work, cut_box(work, done, most));
    }
    work->stretch = rh_engine_polls(work->program) ? stretch : NULL;
    stretch->count = volume(work->box.count);
    if (work->stretch) {
        stretch->count = RH_MIN(program == launch->program ? most : total, total - done);
        cut_box(work, 0, total);
    }
    return program;
}

enum rh_engine_status rh_cpu_run_with_prospect(struct rh_engine_launch *work, const struct rh_launch *launch)
{
    const struct rh_program *program = best_so_far(launch);
    uint64_t total = volume(work->grid), most = count_blocks_for_box(work, launch->prospect);
    if (program != launch->program || !launch->is_makeshift || most >= total || work->cooperative ||
        !rh_engine_can_run_any_box(work->program))
        return run_timed(work, launch, program);

    enum rh_engine_status status = RH_ENGINE_OK;
    for (struct rh_engine_stretch step = {0}; step.first < total && status == RH_ENGINE_OK && !*work->abandoned;
         step.first += step.count) {
        const struct rh_program *before = program;
        program = plan_step(work, launch, &step, most);
        if (program != before && ((const struct rh_cpu_program *)program)->is_logged)
            rh_log_line("jit", "%s: %s code takes over at block %llu of %llu", work->name,
                        program == launch->program ? "the first" : "better", (unsigned long long)step.first,
                        (unsigned long long)total);
        status = run_timed(work, launch, program);
        uint64_t growth = MOST_GROWTH * (step.first + step.count + count_workers(work));
        most = RH_MIN(count_blocks_for_box(work, launch->prospect), growth);
    }
    return status;
}
