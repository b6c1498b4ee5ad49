/* Runs the blocks of a launch. One that never waits for another may run anywhere, at any time. Blocks that poll start
 * in order, as on a GPU, and a worker whose blocks are all waiting takes on more. */
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "backend/cpu/engine/fibers.h"
#include "backend/cpu/engine/private_counters.h"
#include "backend/cpu/engine/shuffle.h"
#include "backend/cpu/engine/thread.h"
#include "check/hangs/blocks.h"
#include "devlib/grid.h"
#include "system/workers.h"
#include "util/clock.h"
#include "util/log.h"

enum {
    TILES_PER_WORKER = 32,
    MAX_TILE_STATE = 64 << 10,      /* bytes, so that it stays in a near cache */
    STALL_NANOSECONDS = 500 * 1000, /* with no block ending, before a worker takes on more than its share */
    LEAST_RESIDENT = 10240,         /* more than an MI300X holds, for programs that count on that unasked */
};

struct grid {
    const struct rh_engine_launch *launch;
    const struct rh_cpu_header *header;
    struct rh_cpu_block pattern; /* of every block */
    uint64_t blocks;             /* or tiles */
    uint32_t first[3], end[3];   /* of their ids */
    uint32_t tile_width;
    bool is_shuffled;
    size_t state_offset, counters_offset, memory_size;
    _Atomic int status;
    _Alignas(64) _Atomic uint64_t started, resident; /* of blocks that poll */
    _Atomic uint64_t enough;                         /* unless they stall */
    _Alignas(64) struct rh_grid_state cooperative_state;
    struct rh_ranges *ranges; /* apart, since they are large and need no zeroing */
};

/* A block and its memory. A worker's first has the memory of its thread. */
struct seat {
    struct rh_cpu_block block;
    struct rh_watch watch;
    char *memory, *shared;
    struct seat *next;
    bool taken;
    struct rh_region own_memory, own_stacks;
};

_Static_assert(offsetof(struct seat, watch) == sizeof(struct rh_cpu_block), "see abi/hangs.h");

struct worker {
    struct grid *grid;
    struct rh_thread *thread;
    unsigned number;
    struct seat first;
    const struct seat *running;
    struct rh_hang_worker *hangs; /* NULL unless deadlocks are looked for */
};

static bool has_failed(const struct grid *grid)
{
    return atomic_load_explicit(&grid->status, memory_order_relaxed) != RH_ENGINE_OK;
}

static bool is_abandoned(const struct grid *grid)
{
    return grid->launch->abandoned && *grid->launch->abandoned;
}

static size_t stacks_size(const struct grid *grid)
{
    return grid->header->flags & RH_CPU_FIBERS ? grid->pattern.threads * rh_lanes_stack_size(grid->header) : 0;
}

static void furnish(const struct worker *worker, struct seat *seat, char *memory, const struct rh_region *stacks)
{
    const struct grid *grid = worker->grid;
    seat->memory = memory;
    seat->shared = memory + RH_CPU_SHARED_MARGIN;
    seat->block = grid->pattern;
    seat->block.worker = worker->number;
    seat->block.state = (uintptr_t)memory + grid->state_offset;
    seat->block.stack = (uintptr_t)stacks->start;
    seat->block.stack_size = stacks->size;
}

/* Guard pages split a mapping, and a process may have only so many; so only each thread's first seat has them. */
static bool fit_lane_stacks(const struct grid *grid, struct rh_thread *thread)
{
    size_t size = rh_lanes_stack_size(grid->header), page = (size_t)sysconf(_SC_PAGESIZE);
    if (thread->lane_stack_size == size && thread->lane_stacks.size >= stacks_size(grid))
        return true;
    rh_region_finish(&thread->lane_stacks);
    bool fits = rh_region_fit(&thread->lane_stacks, stacks_size(grid));
    for (size_t at = 0; fits && at < thread->lane_stacks.size; at += size)
        fits = mprotect(thread->lane_stacks.start + at, page, PROT_NONE) == 0;
    thread->lane_stack_size = fits ? size : 0;
    return fits;
}

static void locate(const struct grid *grid, struct rh_cpu_block *block, uint64_t number)
{
    uint32_t across = grid->end[0] - grid->first[0], down = grid->end[1] - grid->first[1];
    uint64_t row = number / across;
    block->block_id[0] = grid->first[0] + (number - row * across);
    block->block_id[1] = grid->first[1] + row % down;
    block->block_id[2] = grid->first[2] + row / down;
}

static void advance(const struct grid *grid, struct rh_cpu_block *block)
{
    for (int axis = 0; axis < 3 && ++block->block_id[axis] == grid->end[axis]; axis++)
        block->block_id[axis] = grid->first[axis];
}

static bool enter_block(const struct grid *grid, struct seat *seat, bool resume)
{
    const struct rh_engine_program *program = grid->launch->program;
    void *shared = seat->shared, *state = seat->memory + grid->state_offset;
    return grid->header->flags & RH_CPU_FIBERS ? rh_lanes_run(program, &seat->block, shared, state, resume)
                                               : program->entry.block(&seat->block, shared, state, resume);
}

static bool begin_checks(const struct worker *worker, struct seat *seat)
{
    const struct grid *grid = worker->grid;
    memset(seat->watch.sequels, 0, sizeof seat->watch.sequels);
    return (seat->shared = rh_check_begin_block(grid->launch->check, &seat->block)) &&
           (!worker->hangs || rh_hang_begin_block(worker->hangs, &seat->block, &seat->watch, seat->shared,
                                                  grid->header->flags & (RH_CPU_POLLS | RH_CPU_FIBERS)));
}

/* Returns whether the block is waiting rather than done. */
static bool run_block(const struct worker *worker, struct seat *seat, bool resume)
{
    struct grid *grid = worker->grid;
    struct rh_check_run *check = grid->launch->check;
    if (grid->is_shuffled && !resume)
        rh_shuffle_warps(&seat->block, grid->header->width);
    if (check && !resume && !begin_checks(worker, seat)) {
        atomic_store(&grid->status, RH_ENGINE_OUT_OF_MEMORY);
        return false;
    }
    bool waits = enter_block(grid, seat, resume);
    if (check)
        rh_check_leave_block(&seat->block, !waits);
    if (worker->hangs && !waits)
        rh_hang_end_block(&seat->watch);
    return waits;
}

static void run_independent(struct worker *worker)
{
    struct grid *grid = worker->grid;
    struct rh_cpu_block *block = &worker->first.block;
    const struct rh_engine_box *box = &grid->launch->box;
    uint32_t margin = box->first[0] * block->block_dim[0], columns = margin + box->count[0] * block->block_dim[0];
    for (struct rh_claim claim = {.range = worker->number}; rh_ranges_claim(grid->ranges, &claim);) {
        locate(grid, block, claim.first);
        for (uint64_t left = claim.end - claim.first; left; left--) {
            if (has_failed(grid))
                return;
            if (grid->is_shuffled)
                locate(grid, block, rh_shuffle_block(claim.end - left, grid->blocks));
            block->first_column = margin + block->block_id[0] * grid->tile_width;
            block->end_column = RH_MIN(block->first_column + grid->tile_width, columns);
            run_block(worker, &worker->first, false);
            advance(grid, block);
        }
    }
}

/* NULL if memory ran out. */
static struct seat *free_seat(struct worker *worker)
{
    struct seat *seat = &worker->first;
    while (seat->taken && seat->next)
        seat = seat->next;
    if (!seat->taken)
        return seat;
    struct seat *added = calloc(1, sizeof *added);
    if (added && rh_region_fit(&added->own_memory, worker->grid->memory_size) &&
        rh_region_fit(&added->own_stacks, stacks_size(worker->grid))) {
        furnish(worker, added, added->own_memory.start,
                added->own_stacks.start ? &added->own_stacks : &worker->thread->deep_stack);
        return seat->next = added;
    }
    if (added)
        rh_region_finish(&added->own_memory);
    free(added);
    return NULL;
}

/* Returns whether the block ended. */
static bool take_turn(struct worker *worker, struct seat *seat)
{
    worker->running = seat;
    seat->taken = run_block(worker, seat, seat->taken);
    if (!seat->taken)
        atomic_fetch_sub(&worker->grid->resident, 1);
    return !seat->taken;
}

/* Counts one more block as resident, if there is room. The checker allows only as many as a GPU would hold. */
static bool take_room(const struct worker *worker, bool is_idle)
{
    struct grid *grid = worker->grid;
    uint64_t most = is_idle ? UINT64_MAX : RH_MAX(LEAST_RESIDENT, RH_ENGINE_RESIDENT_BLOCKS * rh_worker_count());
    if (worker->hangs)
        most = RH_MIN(most, rh_hang_capacity(grid->launch->hangs));
    if (!is_idle && atomic_load(&grid->resident) >= most)
        return false;
    bool has_room = atomic_fetch_add(&grid->resident, 1) < most;
    if (!has_room)
        atomic_fetch_sub(&grid->resident, 1);
    return has_room;
}

/* Gives the next block of the grid a seat; NULL if there is no block left, or no room. */
static struct seat *admit(struct worker *worker, bool is_idle)
{
    struct grid *grid = worker->grid;
    if (!is_idle && grid->enough < grid->blocks)
        grid->enough = grid->blocks;
    if (atomic_load(&grid->started) >= grid->enough || !take_room(worker, is_idle))
        return NULL;
    struct seat *seat = free_seat(worker);
    if (!seat && grid->launch->cooperative)
        atomic_store(&grid->status, RH_ENGINE_OUT_OF_MEMORY);
    uint64_t number = seat ? atomic_fetch_add(&grid->started, 1) : grid->blocks;
    if (number >= grid->blocks) {
        atomic_fetch_sub(&grid->resident, 1);
        return NULL;
    }
    locate(grid, &seat->block, number);
    return seat;
}

static void run_polling(struct worker *worker)
{
    struct grid *grid = worker->grid;
    uint64_t share = grid->launch->cooperative ? rh_divide_up(grid->blocks, rh_worker_count()) : 1;
    uint64_t waiting = 0, at_last_round = 0, stalled_since = 0;
    while (!has_failed(grid) && !is_abandoned(grid)) {
        bool stalled = stalled_since && !(grid->header->flags & RH_CPU_WAITS_WITHIN) &&
                       rh_clock_now() - stalled_since > STALL_NANOSECONDS;
        struct seat *admitted = waiting < share || stalled ? admit(worker, !waiting) : NULL;
        if (!admitted && !waiting)
            return;
        waiting += admitted && !take_turn(worker, admitted);
        /* A round takes time in the number that wait, so that grows by a fraction between two. */
        if (admitted && (waiting < share || (waiting > at_last_round && waiting < at_last_round + at_last_round / 8)))
            continue;

        uint64_t before = waiting;
        for (struct seat *seat = &worker->first; seat; seat = seat->next)
            waiting -= seat->taken && take_turn(worker, seat);
        at_last_round = waiting;
        stalled_since = waiting < before || !waiting ? 0 : stalled_since ? stalled_since : rh_clock_now();
        if (stalled && !admitted && worker->hangs && waiting == before)
            rh_hang_stall(worker->hangs);
        if (stalled && !admitted)
            sched_yield();
    }
}

static void run_blocks(void *context)
{
    struct worker *worker = context;
    struct rh_thread *thread = worker->thread;
    const struct grid *grid = worker->grid;
    furnish(worker, &worker->first, thread->block_memory.start,
            stacks_size(grid) ? &thread->lane_stacks : &thread->deep_stack);
    struct rh_cpu_counter *counters = (struct rh_cpu_counter *)(thread->block_memory.start + grid->counters_offset);
    worker->first.block.counters = memset(counters, 0, grid->memory_size - grid->counters_offset);
    if (grid->header->flags & RH_CPU_POLLS)
        run_polling(worker);
    else
        run_independent(worker);
    if (grid->header->flags & RH_CPU_PRIVATE_COUNTERS)
        rh_counters_add_up(counters);
    if (grid->header->flags & RH_CPU_NONTEMPORAL)
        atomic_thread_fence(memory_order_seq_cst);
}

static void exchange_axes(const struct rh_cpu_header *header, uint32_t *axes)
{
    uint32_t x = axes[0], *other = &axes[header->flags & RH_CPU_TURNED_TO_Z ? 2 : 1];
    axes[0] = *other;
    *other = x;
}

static void report(const struct worker *worker, enum rh_engine_status status)
{
    const struct rh_cpu_block *block = &worker->running->block;
    uint32_t id[] = {worker->grid->tile_width ? block->column / worker->grid->launch->block[0] : block->block_id[0],
                     block->block_id[1], block->block_id[2]};
    if (worker->grid->header->flags & RH_CPU_TURNED_GRID)
        exchange_axes(worker->grid->header, id);
    const char *name = worker->grid->launch->name;
    if (status == RH_ENGINE_ILLEGAL_ADDRESS)
        rh_log_error("kernel %s, block (%u, %u, %u): illegal access to address %p", name, id[0], id[1], id[2],
                     worker->thread->fault_address);
    else if (status == RH_ENGINE_TRAP)
        rh_log_error("kernel %s, block (%u, %u, %u): stopped by a trap", name, id[0], id[1], id[2]);
    else if (status != RH_ENGINE_DEADLOCK)
        rh_log_error("kernel %s: no memory for a block's variables", name);
}

static void work(void *context, unsigned number)
{
    struct grid *grid = context;
    struct worker worker = {.grid = grid, .thread = rh_thread_self(), .number = number, .running = &worker.first};
    enum rh_engine_status status = RH_ENGINE_OUT_OF_MEMORY;
    struct rh_hang_work *hangs = grid->launch->hangs;
    if (worker.thread && (!hangs || (worker.hangs = rh_hang_join(hangs, rh_thread_give_up))) &&
        rh_region_fit(&worker.thread->block_memory, grid->memory_size) &&
        (!stacks_size(grid) || fit_lane_stacks(grid, worker.thread)))
        status = rh_thread_guard(worker.thread, grid->header->flags & RH_CPU_DEEP_STACK, run_blocks, &worker);

    /* A helper that found no memory has started nothing, and the others do its share. */
    bool matters = status != RH_ENGINE_OK && (status != RH_ENGINE_OUT_OF_MEMORY || number == 0);
    if (matters && atomic_compare_exchange_strong(&grid->status, &(int){RH_ENGINE_OK}, status))
        report(&worker, status);
    if (worker.hangs)
        rh_hang_leave(worker.hangs);
    rh_check_release_block(&worker.first.block);
    for (struct seat *seat = worker.first.next, *next; seat; seat = next) {
        next = seat->next;
        rh_check_release_block(&seat->block);
        rh_region_finish(&seat->own_memory);
        rh_region_finish(&seat->own_stacks);
        free(seat);
    }
}

/* Tiles are as wide as the kernel likes, if that leaves enough to share out. Returns the warps in one. */
static uint64_t cut_into_tiles(struct grid *grid)
{
    const struct rh_engine_launch *launch = grid->launch;
    uint32_t width = grid->header->width, rows = launch->block[1] * launch->block[2];
    uint64_t columns = (uint64_t)launch->box.count[0] * launch->block[0], strips = grid->blocks / launch->box.count[0];
    uint64_t across = rh_divide_up((uint64_t)TILES_PER_WORKER * rh_worker_count(), strips);
    uint64_t most =
        RH_MIN(grid->header->tile_width, MAX_TILE_STATE / RH_MAX(grid->header->state_size, 1) / rows * width);
    across = RH_MAX(across, rh_divide_up(columns, RH_MAX(most, width)));
    grid->tile_width = rh_align_up(rh_divide_up(columns, across), width);
    grid->first[0] = 0;
    grid->end[0] = rh_divide_up(columns, grid->tile_width);
    grid->blocks = strips * grid->end[0];
    return (uint64_t)grid->tile_width / width * rows;
}

/* The launch with its axes as its program has them, which may be written to `turned`. */
static const struct rh_engine_launch *turn(const struct rh_engine_launch *launch, struct rh_engine_launch *turned)
{
    const struct rh_cpu_header *header = &launch->program->header;
    if (!(header->flags & RH_CPU_TURNED_BLOCKS))
        return launch;
    *turned = *launch;
    exchange_axes(header, turned->block);
    if (header->flags & RH_CPU_TURNED_GRID) {
        exchange_axes(header, turned->grid);
        exchange_axes(header, turned->box.first);
        exchange_axes(header, turned->box.count);
    }
    return turned;
}

bool rh_engine_can_run_box(const struct rh_engine_launch *launch)
{
    struct rh_engine_launch turned;
    launch = turn(launch, &turned);
    return rh_engine_can_run_any_box(launch->program) ||
           launch->box.first[0] * launch->block[0] % launch->program->header.width == 0;
}

bool rh_engine_can_run_any_box(const struct rh_engine_program *program)
{
    return !(program->header.flags & RH_CPU_ROWS);
}

bool rh_engine_polls(const struct rh_engine_program *program)
{
    return program->header.flags & RH_CPU_POLLS;
}

enum rh_engine_status rh_engine_run(const struct rh_engine_launch *launch)
{
    const struct rh_cpu_header *header = &launch->program->header;
    struct rh_engine_launch turned;
    launch = turn(launch, &turned);
    const uint32_t *shape = launch->block, *size = launch->grid, *first = launch->box.first, *count = launch->box.count;
    uint32_t threads = shape[0] * shape[1] * shape[2];
    struct grid grid = {
        .launch = launch,
        .header = header,
        .blocks = (uint64_t)count[0] * count[1] * count[2],
        .first = {first[0], first[1], first[2]},
        .end = {first[0] + count[0], first[1] + count[1], first[2] + count[2]},
        .cooperative_state = {.rank = launch->grid_rank, .multi_grid = launch->multi_grid},
        .is_shuffled = rh_shuffle_is_on(),
        .pattern = {.arguments = launch->arguments,
                    .services = launch->services,
                    .grid_state = launch->cooperative ? &grid.cooperative_state : NULL,
                    .block_dim = {shape[0], shape[1], shape[2]},
                    .grid_dim = {size[0], size[1], size[2]},
                    .threads = threads,
                    .dynamic_shared = launch->dynamic_shared,
                    .shared_size = (uint64_t)header->dynamic_offset + launch->dynamic_shared},
    };
    uint64_t warps = header->flags & RH_CPU_ROWS ? cut_into_tiles(&grid) : rh_divide_up(threads, header->width);
    grid.pattern.state_size = header->flags & RH_CPU_FIBERS ? rh_lanes_state_size(threads) : warps * header->state_size;
    grid.state_offset = rh_align_up(grid.pattern.shared_size + 2 * RH_CPU_SHARED_MARGIN, RH_CPU_ALIGNMENT);
    grid.counters_offset =
        rh_align_up(grid.state_offset + grid.pattern.state_size + RH_CPU_SHARED_MARGIN, RH_CACHE_LINE);
    grid.memory_size = grid.counters_offset +
                       (header->flags & RH_CPU_PRIVATE_COUNTERS ? RH_CPU_COUNTERS * sizeof(struct rh_cpu_counter) : 0);
    struct rh_engine_stretch *stretch = launch->stretch;
    grid.started = stretch ? stretch->first : 0;
    grid.enough = stretch ? stretch->first + stretch->count : grid.blocks;
    struct rh_ranges ranges;
    rh_ranges_init(grid.ranges = &ranges, grid.blocks);
    rh_workers_run(RH_MIN(grid.blocks, launch->most_workers ? launch->most_workers : UINT32_MAX), work, &grid);
    if (stretch)
        stretch->count = RH_MIN(atomic_load(&grid.started), grid.blocks) - stretch->first;
    return atomic_load(&grid.status);
}
