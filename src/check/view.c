/* Where a command, and each block of a launch, stands among the cells' ticks. */
#include "check/cells.h"

static uint64_t cell_at(uint64_t tick)
{
    return tick << TICK_SHIFT;
}

static void init(struct rh_check_view *view, struct rh_check_run *run)
{
    uint64_t horizon = cell_at(run->horizon - run->era), first = cell_at(run->command.first - run->era);
    uint64_t size = cell_at(run->command.end - run->command.first);
    *view = (struct rh_check_view){.horizon = horizon,
                                   .past = horizon,
                                   .command_first = first,
                                   .command_size = size,
                                   .current_first = first,
                                   .current_size = size,
                                   .run = run};
}

/* Only the host can be unordered with what a null stream does alone. */
static uint64_t floor_of(const struct rh_check_run *run, const struct rh_check_region *region)
{
    return region->is_shared || (run->is_alone && !region->is_host_visible) ? UINT64_MAX
                                                                            : cell_at(run->floor - run->era);
}

struct rh_check_view *rh_check_view_transfer(struct rh_check_run *run, enum rh_check_transfer transfer,
                                             struct rh_check_region *region)
{
    struct rh_check_view *view = &run->view;
    bool writes = transfer != RH_TRANSFER_READ;
    if (!view->run) {
        init(view, run);
        view->own_first = view->command_first;
        view->own_size = view->command_size;
        view->barrier = view->now = view->own_first + view->own_size;
        view->probe = &run->probe;
    }
    view->transfer = transfer;
    if (run->probe.region != region || run->probe.writes != writes)
        run->probe = (struct rh_check_probe){.region = region,
                                             .cells = &region->cells,
                                             .floor = floor_of(run, region),
                                             .writes = writes,
                                             .has_readers = writes && rh_check_join_writers(run, &region->cells)};
    return view;
}

void rh_check_view_launch(struct rh_check_block *state)
{
    const struct rh_check_run *run = state->run;
    for (struct rh_check_view *view = state->views; view < state->views + RH_COUNT(state->views); view++) {
        init(view, state->run);
        view->state = state;
        view->is_shared = view == &state->views[true];
        view->last_lane = (int)run->warp_size - 1;
        view->warp_shift = __builtin_ctz(run->warp_size);
        view->has_phases = !view->is_shared && rh_check_has_action(run->command.kernel, RH_ACTION_ARRIVE);
        view->has_warp_times =
            view->has_phases || run->has_flags || rh_check_has_action(run->command.kernel, RH_ACTION_WARP_SYNC);
        view->own_size = cell_at(view->is_shared ? (UINT64_C(1) << (RH_CHECK_TICK_BITS - 1)) - 1
                                                 : UINT64_C(1) << run->command.shift);
    }
    state->views[true].command_size = 0;
    state->views[true].current_size = state->views[true].own_size;
}

void rh_check_view_block(struct rh_check_block *state)
{
    struct rh_check_view *global = &state->views[false], *shared = &state->views[true];
    global->own_first = global->command_first + cell_at(state->number << state->run->command.shift);
    shared->own_first = shared->horizon = cell_at(state->shared_tick);
    rh_check_view_barrier(state);
}

void rh_check_view_barrier(struct rh_check_block *state)
{
    struct rh_check_view *global = &state->views[false], *shared = &state->views[true];
    global->barrier = global->own_first + RH_MIN(cell_at(state->barrier_time), global->own_size);
    shared->barrier = shared->own_first + RH_MIN(cell_at(state->barrier_time), shared->own_size);
    shared->past = shared->current_first = shared->barrier;
}

void rh_check_view_probe(struct rh_check_block *state, struct rh_check_probe *probe)
{
    const struct rh_check_site *site = probe->site;
    bool is_shared = probe->region->is_shared;
    probe->view = &state->views[is_shared];
    probe->cells = is_shared ? &state->whole.cells : &probe->region->cells;
    probe->cell = RH_MIN(site->location, LAST_LOCATION) << LOCATION_SHIFT | site->manner;
    probe->only_reads = !is_shared && site->action == RH_ACTION_READ && site->manner == RH_MANNER_PLAIN &&
                        !rh_check_may_write(state->run, probe->region);
    probe->floor = floor_of(state->run, probe->region);
    probe->writes = site->action != RH_ACTION_READ;
    if (is_shared || probe->region->is_heap)
        return;
    if (probe->writes)
        probe->has_readers = rh_check_join_writers(state->run, probe->cells);
    else if (probe->only_reads)
        rh_check_join_plane(state->run, probe);
}
