/* Says who waits for whom, once a deadlock is certain. Of all the threads that wait, a report names the one whose wait
 * is best explained, since the others are most likely waiting for it. */
#include <inttypes.h>

#include "check/hangs/state.h"
#include "check/run.h"

/* How much an explanation says. */
enum weight { NO_CASE, AT_GRID_BARRIER, WITHOUT_POLLING, IN_A_CHAIN, FOR_A_WRITER, IN_A_CYCLE, AT_THE_ROOT };

struct inquiry {
    const struct rh_hang_work *work;
    enum rh_reach reach; /* of those that are known to be stuck, and so may be looked at */
    enum weight weight;
    const struct rh_hang_block *block; /* NULL in a wait for a value */
    uint32_t thread;
    struct rh_check_fault fault;
};

#define EACH_LIVE_BLOCK(block, work)                                                                                   \
    for (const struct rh_hang_worker *block##_worker = (work)->workers; block##_worker;                                \
         block##_worker = block##_worker->next)                                                                        \
        for (const struct rh_hang_block *block = block##_worker->blocks; block; block = block->next)                   \
            if (block->is_live)

struct rh_check_party rh_hang_party(const struct rh_hang_block *block, uint32_t thread, uint32_t location,
                                    const char *action)
{
    return rh_check_party_of(&block->worker->work->run->command, block->number, thread, location, action);
}

static struct rh_check_party whole_block(const struct rh_hang_work *work, uint64_t number, const char *action)
{
    return rh_check_party_of(&work->run->command, number, 0, UINT32_MAX, action);
}

static bool spins(const struct rh_hang_block *block, uint32_t thread)
{
    return block->worker->is_watching && block->marks[thread] & RH_MARK_RAN;
}

static struct rh_check_party party_in_loop(const struct rh_hang_block *block, uint32_t thread)
{
    const struct rh_hang_thread *own = &block->threads[thread];
    return own->address ? rh_hang_party(block, thread, own->read, "wait")
                        : rh_hang_party(block, thread, own->loop, "loop");
}

static struct rh_check_party party_at_mark(const struct rh_hang_block *block, uint32_t thread)
{
    return rh_hang_party(block, thread, RH_MARK_LOCATION(block->marks[thread]), "wait");
}

static bool stops_at(const struct rh_hang_block *block, uint32_t thread, enum rh_stop stop)
{
    return !spins(block, thread) && RH_MARK_STOP(block->marks[thread]) == stop;
}

static bool share_a_warp(const struct rh_hang_work *work, uint32_t a, uint32_t b)
{
    return a / work->origin.kernel->warp_size == b / work->origin.kernel->warp_size;
}

static enum weight explain(struct rh_check_fault *fault, enum weight weight, const char *problem,
                           struct rh_check_party other)
{
    fault->problem = problem;
    fault->other = other;
    return weight;
}

static enum weight explain_by_holder(const struct inquiry *inquiry, const struct rh_hang_block *block, uint32_t thread,
                                     struct rh_check_fault *fault)
{
    const struct rh_hang_holder *holder = rh_hang_holder_at(inquiry->work, fault->address);
    if ((inquiry->reach == RH_REACH_BLOCK && holder->block != block) || holder->address != fault->address ||
        memcmp(&holder->value, (const void *)fault->address, holder->size) != 0)
        return NO_CASE;
    const struct rh_hang_block *home = holder->block;
    struct rh_check_party taking = rh_check_party_of(&inquiry->work->run->command, holder->block_number, holder->thread,
                                                     holder->location, "lock taken");
    if (!home->is_live || home->number != holder->block_number || stops_at(home, holder->thread, RH_STOP_END))
        return explain(fault, AT_THE_ROOT, "for a lock whose holder has ended", taking);
    if (home == block && holder->thread == thread)
        return explain(fault, AT_THE_ROOT, "for a lock that the thread holds itself", taking);
    if (spins(home, holder->thread))
        return explain(fault, IN_A_CYCLE, "for a lock whose holder waits too", party_in_loop(home, holder->thread));
    if (stops_at(home, holder->thread, RH_STOP_BARRIER))
        return explain(fault, AT_THE_ROOT, "for a lock whose holder waits at a barrier",
                       party_at_mark(home, holder->thread));
    if (stops_at(home, holder->thread, RH_STOP_CALL))
        return explain(fault, AT_THE_ROOT, "for a lock whose holder waits for other lanes",
                       party_at_mark(home, holder->thread));
    if (home == block && share_a_warp(inquiry->work, thread, holder->thread))
        return explain(
            fault, AT_THE_ROOT,
            "for a lock whose holder is a lane of the same warp, which in lockstep cannot go on until this loop ends",
            taking);
    return explain(fault, IN_A_CHAIN, "for a lock whose holder waits for the rest of its warp", taking);
}

static void consider(struct inquiry *inquiry, const struct rh_hang_block *block, uint32_t thread)
{
    struct rh_check_fault fault = {.kind = RH_CHECK_DEADLOCK, .address = block->threads[thread].address};
    enum weight weight =
        block->threads[thread].polls ? explain_by_holder(inquiry, block, thread, &fault) : WITHOUT_POLLING;
    if (weight == NO_CASE)
        weight = rh_hang_reach_of(block, fault.address) == RH_REACH_LAUNCH ? AT_GRID_BARRIER : FOR_A_WRITER;
    if (weight < inquiry->weight || (weight == inquiry->weight && block->number >= inquiry->block->number))
        return;
    fault.party = party_in_loop(block, thread);
    *inquiry = (struct inquiry){inquiry->work, inquiry->reach, weight, block, thread, fault};
}

static void consider_block(struct inquiry *inquiry, const struct rh_hang_block *block)
{
    for (uint32_t thread = 0; thread < inquiry->work->threads; thread++)
        if (spins(block, thread))
            consider(inquiry, block, thread);
}

static bool blame(struct inquiry *inquiry, const char *problem, struct rh_check_party other)
{
    return explain(&inquiry->fault, inquiry->weight, problem, other);
}

static bool blame_absent_block(struct inquiry *inquiry)
{
    uint64_t number = 0;
    for (bool is_live = true; is_live; number += is_live) {
        is_live = false;
        EACH_LIVE_BLOCK (block, inquiry->work)
            is_live |= block->number == number;
    }
    inquiry->fault.address = 0;
    bool has_ended = number < inquiry->work->started;
    return blame(inquiry, "at a grid barrier that another block never reaches",
                 has_ended ? whole_block(inquiry->work, number, "return") : (struct rh_check_party){0});
}

static bool blame_unstarted_block(struct inquiry *inquiry)
{
    const struct rh_hang_work *work = inquiry->work;
    const uint32_t *grid = work->command->launch.grid;
    uint64_t blocks = (uint64_t)grid[0] * grid[1] * grid[2], resident = 0;
    if (!inquiry->block || work->started >= blocks)
        return false;
    EACH_LIVE_BLOCK (block, work)
        resident++;
    const char *problem =
        rh_format("for a block that cannot start: all of the %" PRIu64 " that a large GPU holds at once "
                  "are waiting, and the grid has %" PRIu64,
                  resident, blocks);
    return blame(inquiry, problem ? problem : "for a block that cannot start",
                 whole_block(work, work->started, "wait to start"));
}

/* Whether a command is given memory of the region. A kernel may also reach the variables of a module. */
static bool may_write(const struct rh_command *command, const struct rh_check_region *region)
{
    switch (command->kind) {
    case RH_COMMAND_LAUNCH:
        for (size_t at = 0; at + sizeof(uintptr_t) <= command->launch.argument_size; at += sizeof(uintptr_t)) {
            uintptr_t word;
            memcpy(&word, (const char *)command->launch.arguments + at, sizeof word);
            if (rh_check_region_holds(region, word, 1))
                return true;
        }
        return region->symbols;
    case RH_COMMAND_COPY:
        return rh_check_region_holds(region, (uintptr_t)command->copy.to.address, 1);
    case RH_COMMAND_FILL:
        return rh_check_region_holds(region, (uintptr_t)command->fill.to.address, 1);
    case RH_COMMAND_WRITE_VALUE:
        return rh_check_region_holds(region, (uintptr_t)command->value.address, 1);
    default:
        return command->kind == RH_COMMAND_HOST_CALL && region->is_host_visible;
    }
}

static struct rh_check_party queued_party(const struct rh_hang_stream *stream, const struct rh_task *task)
{
    static const char *const agents[] = {[RH_COMMAND_COPY] = "a copy",
                                         [RH_COMMAND_FILL] = "a fill",
                                         [RH_COMMAND_HOST_CALL] = "a host function",
                                         [RH_COMMAND_WRITE_VALUE] = "a write of a value"};
    struct rh_hang_origin origin = stream->origin_of(task);
    return (struct rh_check_party){.action = "wait to start",
                                   .agent = origin.kernel ? origin.kernel->name : agents[task->command.kind],
                                   .place = origin.place};
}

/* Nobody takes or adds a task any more. */
static const struct rh_task *queued_writer(const struct rh_hang_stream *stream, const struct rh_check_region *region)
{
    const struct rh_task *lists[] = {stream->backlog->batch, stream->backlog->first};
    for (size_t i = 0; i < RH_COUNT(lists); i++)
        for (const struct rh_task *task = lists[i]; task; task = task->next)
            if (may_write(&task->command, region))
                return task;
    return NULL;
}

static bool blame_queued_work(struct inquiry *inquiry, const struct rh_check_region *region)
{
    for (const struct rh_hang_stream *stream = rh_hang_process.streams; stream; stream = stream->next) {
        const struct rh_task *task = stream->work || stream->wait ? queued_writer(stream, region) : NULL;
        if (task)
            return blame(inquiry,
                         stream == inquiry->work->stream ? "for work that is queued behind it"
                         : stream->wait ? "for work on another stream, which waits for an event or for the null stream"
                                        : "for work on another stream, which waits too",
                         queued_party(stream, task));
    }
    return false;
}

/* A thread that polls something other than `address`. */
static struct rh_check_party any_waiter(const struct rh_hang_work *work, uintptr_t address)
{
    struct rh_check_party first = {0};
    uint64_t number = UINT64_MAX;
    EACH_LIVE_BLOCK (block, work)
        for (uint32_t thread = 0; thread < work->threads && block->number < number; thread++)
            if (spins(block, thread) && block->threads[thread].polls && block->threads[thread].address != address) {
                first = party_in_loop(block, thread);
                number = block->number;
            }
    return first;
}

static bool blame_other_kernel(struct inquiry *inquiry, const struct rh_check_region *region)
{
    for (const struct rh_hang_stream *stream = rh_hang_process.streams; stream; stream = stream->next) {
        const struct rh_hang_work *work = stream->work;
        struct rh_check_party other = {0};
        if (work && work != inquiry->work && may_write(work->command, region))
            other = any_waiter(work, inquiry->fault.address);
        if (other.action)
            return blame(inquiry, "for a kernel on another stream, which waits too", other);
    }
    return false;
}

static bool blame_host(struct inquiry *inquiry, const struct rh_check_region *region)
{
    const struct rh_hang_wait *wait = rh_hang_process.host_waits;
    return wait && region->is_host_visible &&
           blame(inquiry, "for memory that only the host could still write, while the host waits for the device",
                 (struct rh_check_party){.action = "wait", .agent = "the host", .place = wait->place});
}

static bool blame_own_block(struct inquiry *inquiry)
{
    const struct rh_hang_block *block = inquiry->block;
    uint32_t parked = UINT32_MAX, waiting = UINT32_MAX;
    for (uint32_t thread = block ? inquiry->work->threads : 0; thread--;) {
        if (stops_at(block, thread, RH_STOP_BARRIER) || stops_at(block, thread, RH_STOP_CALL))
            waiting = thread;
        else if (!spins(block, thread) && !stops_at(block, thread, RH_STOP_END) &&
                 share_a_warp(inquiry->work, thread, inquiry->thread))
            parked = thread;
    }
    if (waiting != UINT32_MAX)
        return blame(inquiry,
                     stops_at(block, waiting, RH_STOP_BARRIER)
                         ? "for a write that cannot come, while other threads wait for this one at a barrier"
                         : "for a write that cannot come, while other lanes wait for this one at a call",
                     party_at_mark(block, waiting));
    return parked != UINT32_MAX &&
           blame(inquiry,
                 "for a write that cannot come, while in lockstep the rest of the warp waits for this loop to end",
                 rh_hang_party(block, parked, UINT32_MAX, "wait"));
}

static bool blame_ended_thread(struct inquiry *inquiry)
{
    const struct rh_hang_block *block = inquiry->block;
    bool is_shared = block && rh_hang_reach_of(block, inquiry->fault.address) == RH_REACH_BLOCK;
    for (uint32_t thread = 0; is_shared && thread < inquiry->work->threads; thread++)
        if (stops_at(block, thread, RH_STOP_END))
            return blame(inquiry,
                         "for a write that cannot come, since the block's other threads have ended or wait too",
                         rh_hang_party(block, thread, UINT32_MAX, "return"));
    return false;
}

static bool blame_other_waiter(struct inquiry *inquiry)
{
    struct rh_check_party other = {0};
    if (inquiry->reach != RH_REACH_BLOCK)
        other = any_waiter(inquiry->work, inquiry->fault.address);
    return other.action && blame(inquiry, "for a write that cannot come, since the other threads wait too", other);
}

/* From the likeliest writer to the least likely. Programs keep flags for the host in its own memory. */
static void find_writer(struct inquiry *inquiry, const struct rh_check_region *region)
{
    bool is_common = region && inquiry->reach == RH_REACH_PROCESS;
    if (is_common && (blame_queued_work(inquiry, region) || blame_other_kernel(inquiry, region) ||
                      blame_unstarted_block(inquiry) || (strstr(region->sort, "host") && blame_host(inquiry, region))))
        return;
    if (!blame_own_block(inquiry) && !blame_ended_thread(inquiry) && !blame_other_waiter(inquiry) &&
        !(is_common && blame_host(inquiry, region)))
        inquiry->fault.problem = "for memory that nothing can write any more";
}

static struct rh_check_memory describe_shared(const struct rh_hang_block *block, uintptr_t address)
{
    const struct rh_hang_work *work = block->worker->work;
    const struct rh_check_kernel *kernel = work->origin.kernel;
    for (const struct rh_check_variable *at = kernel->variables; at < kernel->variables + kernel->table->variable_count;
         at++) {
        uint64_t offset = address - block->shared - at->offset;
        uint64_t size = at->is_dynamic ? work->command->launch.dynamic_shared : at->size;
        if (offset < size)
            return (struct rh_check_memory){.sort = at->is_dynamic ? "dynamic shared memory" : "shared memory",
                                            .name = kernel->text + at->name,
                                            .size = size,
                                            .offset = (int64_t)offset};
    }
    return (struct rh_check_memory){0};
}

static void conclude(struct inquiry *inquiry)
{
    struct rh_check_fault *fault = &inquiry->fault;
    const struct rh_check_region *region = rh_check_region_find(fault->address);
    if (region)
        fault->memory = rh_check_describe(region, fault->address, fault->address);
    else if (inquiry->block)
        fault->memory = describe_shared(inquiry->block, fault->address);
    if (inquiry->weight == AT_GRID_BARRIER)
        blame_absent_block(inquiry);
    else if (!fault->address)
        fault->problem = "that never ends, since nothing that it tests changes any more";
    else if (!fault->problem)
        find_writer(inquiry, region && region->is_live ? region : NULL);
    rh_check_record(fault);
}

void rh_hang_blame_block(const struct rh_hang_block *block)
{
    struct inquiry inquiry = {block->worker->work, .reach = RH_REACH_BLOCK};
    consider_block(&inquiry, block);
    conclude(&inquiry);
}

void rh_hang_blame_work(const struct rh_hang_work *work, enum rh_reach reach)
{
    struct inquiry inquiry = {work, reach, .fault.kind = RH_CHECK_DEADLOCK};
    if (work->command->kind == RH_COMMAND_WAIT_VALUE) {
        inquiry.weight = FOR_A_WRITER;
        inquiry.fault.address = (uintptr_t)work->command->value.address;
        inquiry.fault.party =
            (struct rh_check_party){.action = "wait", .agent = "a stream", .place = work->origin.place};
    }
    EACH_LIVE_BLOCK (block, work) {
        const struct rh_hang_worker *worker = block->worker;
        if (worker->rereader != block)
            consider_block(&inquiry, block);
        else if (inquiry.weight < AT_THE_ROOT || block->number < inquiry.block->number)
            inquiry =
                (struct inquiry){work, reach, AT_THE_ROOT, block,
                                 .fault = {RH_CHECK_DEADLOCK, .party = rh_hang_party(block, worker->rereading_thread,
                                                                                     worker->rereading_loop, "loop")}};
    }
    conclude(&inquiry);
}
