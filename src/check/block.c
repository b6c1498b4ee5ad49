/* The checker's state for a running block. It gives the block its shared memory too, in the middle of a mapping that
 * is wide enough for a stray index to do no harm. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "check/run.h"

enum { MAPPING_SIZE = 32 << 20, MOST_SPARE = 256 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct rh_check_block *spare;
static unsigned spare_count;

static void destroy(struct rh_check_block *state)
{
    if (state->mapping != MAP_FAILED)
        munmap(state->mapping, MAPPING_SIZE);
    rh_check_region_clear(&state->whole);
    rh_check_shadows_finish(&state->shadows);
    free(state);
}

static struct rh_check_block *take_state(void)
{
    pthread_mutex_lock(&lock);
    struct rh_check_block *state = spare;
    if (state) {
        spare = state->next;
        spare_count--;
    }
    pthread_mutex_unlock(&lock);
    if (state || !(state = calloc(1, sizeof *state)))
        return state;
    state->mapping =
        mmap(NULL, MAPPING_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (state->mapping == MAP_FAILED) {
        destroy(state);
        return NULL;
    }
    madvise(state->mapping, MAPPING_SIZE, MADV_NOHUGEPAGE);
    state->shared = state->mapping + MAPPING_SIZE / 4;
    return state;
}

void rh_check_release_block(struct rh_cpu_block *block)
{
    struct rh_check_block *state = block->checker;
    if (!state)
        return;
    block->checker = NULL;
    rh_check_unlock(&state->views[false].hold);
    free(state->probes);
    free(state->windows);
    free(state->barriers);
    free(state->variables);
    pthread_mutex_lock(&lock);
    bool keeps = spare_count < MOST_SPARE;
    if (keeps) {
        state->next = spare;
        spare = state;
        spare_count++;
    }
    pthread_mutex_unlock(&lock);
    if (!keeps)
        destroy(state);
}

static void fit_shadow(struct rh_check_block *state, size_t size)
{
    rh_check_region_clear(&state->whole);
    state->whole.start = (uintptr_t)state->shared;
    rh_check_region_begin(&state->whole, size, false);
    state->shared_tick = state->latest_time = 0;
}

static void lay_out_variables(struct rh_check_block *state)
{
    const struct rh_check_kernel *kernel = state->run->command.kernel;
    const struct rh_check_region *whole = &state->whole;
    for (uint32_t i = 0; i < kernel->table->variable_count; i++) {
        const struct rh_check_variable *variable = &kernel->variables[i];
        struct rh_check_region *region = &state->variables[i];
        *region = (struct rh_check_region){.start = whole->start + variable->offset,
                                           .size = variable->is_dynamic ? state->block->dynamic_shared : variable->size,
                                           .sort = variable->is_dynamic ? "dynamic shared memory" : "shared memory",
                                           .name = kernel->text + variable->name,
                                           .is_live = true,
                                           .is_shared = true,
                                           .marks = whole->marks ? whole->marks + variable->offset : NULL};
        region->cells.lines = whole->cells.lines;
    }
}

static bool attach(struct rh_check_run *run, struct rh_cpu_block *block)
{
    const struct rh_check_kernel *kernel = run->command.kernel;
    struct rh_check_block *state = block->checker = take_state();
    if (!state)
        return false;
    state->run = run;
    state->block = block;
    rh_check_view_launch(state);
    if (run->flags)
        memset(state->chains, 0, sizeof state->chains);
    state->probes = calloc(kernel->table->site_count + 1, sizeof *state->probes);
    state->variables = calloc(kernel->table->variable_count + 1, sizeof *state->variables);
    state->windows = block->windows = calloc(kernel->table->site_count + 1, sizeof *state->windows);
    uint32_t *barrier = state->barriers = malloc((kernel->table->site_count + 1) * sizeof *barrier);
    if (!barrier || !state->probes || !state->windows || !state->variables) {
        rh_check_release_block(block);
        return false;
    }
    for (uint32_t i = 0; i < kernel->table->site_count; i++) {
        state->probes[i] = (struct rh_check_probe){.site = &kernel->sites[i], .window = &state->windows[i]};
        if (kernel->sites[i].action == RH_ACTION_ARRIVE)
            *barrier++ = i;
        else
            rh_check_close_window(&state->windows[i]);
    }
    *barrier = UINT32_MAX;
    if (state->whole.size < block->shared_size)
        fit_shadow(state, block->shared_size);
    lay_out_variables(state);
    return true;
}

/* Cells that an earlier block left are older than this one's first tick, so only the marks need clearing. */
static void clear_shared(struct rh_check_block *state)
{
    const struct rh_check_table *table = state->run->command.kernel->table;
    if (state->shared_tick >> (RH_CHECK_TICK_BITS - 1)) {
        rh_check_age_cells(&state->whole.cells, UINT64_C(1) << RH_CHECK_TICK_BITS);
        state->shared_tick = state->latest_time = 0;
    }
    state->shared_tick += state->latest_time + 1;
    for (struct rh_check_region *region = state->variables; region < state->variables + table->variable_count;
         region++) {
        if (region->marks)
            memset(region->marks, 0, region->size);
        atomic_store_explicit(&region->written, region->marks ? 0 : region->size, memory_order_relaxed);
    }
    for (uint32_t i = 0; table->variable_count && i < table->site_count; i++)
        if (state->probes[i].region && state->probes[i].region->is_shared)
            rh_check_close_window(&state->windows[i]);
}

void *rh_check_begin_block(struct rh_check_run *run, struct rh_cpu_block *block)
{
    if (!block->checker && !attach(run, block))
        return NULL;
    struct rh_check_block *state = block->checker;
    state->number = block->block_id[0] +
                    block->grid_dim[0] * (block->block_id[1] + (uint64_t)block->grid_dim[1] * block->block_id[2]);
    clear_shared(state);
    rh_check_shadows_clear(&state->shadows);
    state->barrier_time = state->latest_time = state->absence_count = 0;
    state->has_fenced = state->has_acquired = state->has_missed = false;
    state->flags_read = NULL;
    rh_check_view_block(state);
    memset(state->warps, 0, run->warps * sizeof *state->warps);
    return state->shared;
}

/* A block that waits may be waiting for ever, because of what has been found. */
void rh_check_leave_block(const struct rh_cpu_block *block, bool ended)
{
    if (ended)
        rh_check_record_absences(block->checker);
    else
        rh_check_flush();
}
