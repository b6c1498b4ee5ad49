#include "backend/cpu/engine/fibers.h"

#include "backend/cpu/engine/shuffle.h"
#include "system/stack.h"
#include "util/macros.h"

enum {
    STACK_SIZE = 256 << 10, /* beyond the variables that the compiler counted */
    POLLS_PER_TURN = 64,
};

enum status { WAITING, AT_BARRIER, FINISHED };

struct lane {
    ucontext_t context;
    enum status status;
    int32_t depth;
    uint32_t kind, site, value, source;
    uint64_t result;
};

struct crew {
    ucontext_t scheduler;
    const struct rh_engine_program *program;
    struct rh_cpu_block *block;
    void *shared;
    uint32_t running;
    struct lane lanes[];
};

static _Thread_local struct crew *current;

size_t rh_lanes_state_size(unsigned threads)
{
    return sizeof(struct crew) + threads * sizeof(struct lane);
}

size_t rh_lanes_stack_size(const struct rh_cpu_header *header)
{
    return rh_align_up(STACK_SIZE + (uint64_t)header->private_size, STACK_SIZE);
}

struct rh_cpu_block *rh_lane_block(void)
{
    return current->block;
}

void *rh_lane_shared(void)
{
    return current->shared;
}

uint32_t rh_lane_thread(void)
{
    return current->running;
}

void rh_lane_descend(int32_t levels)
{
    current->lanes[current->running].depth += levels;
}

uint64_t rh_lane_meet(uint32_t kind, uint32_t site, uint32_t value, uint32_t source)
{
    struct lane *lane = &current->lanes[current->running];
    lane->status = kind == RH_MEET_BARRIER ? AT_BARRIER : WAITING;
    lane->kind = kind;
    lane->site = site;
    lane->value = value;
    lane->source = source;
    rh_stack_switch(&lane->context, &current->scheduler);
    return lane->result;
}

static void start_lane(void)
{
#if defined(__GCC_HAVE_DWARF2_CFI_ASM) && defined(__x86_64__)
    __asm__ volatile(".cfi_undefined rip"); /* a backtrace ends here */
#elif defined(__GCC_HAVE_DWARF2_CFI_ASM) && defined(__aarch64__)
    __asm__ volatile(".cfi_undefined x30");
#endif
    current->program->entry.lane();
    current->lanes[current->running].status = FINISHED;
}

static void begin_lane(struct crew *crew, uint32_t thread)
{
    size_t size = rh_lanes_stack_size(&crew->program->header);
    struct lane *lane = &crew->lanes[thread];
    *lane = (struct lane){.status = WAITING};
    getcontext(&lane->context);
    lane->context.uc_stack = (stack_t){.ss_sp = (char *)crew->block->stack + thread * size, .ss_size = size};
    lane->context.uc_link = &crew->scheduler;
    makecontext(&lane->context, start_lane, 0);
}

static bool lags(const struct lane *a, const struct lane *b)
{
    return a->depth != b->depth ? a->depth > b->depth : a->site < b->site;
}

/* The waiting lanes of a warp that are furthest behind. */
static uint64_t next_group(const struct lane *lanes, unsigned count)
{
    const struct lane *last = NULL;
    uint64_t group = 0;
    for (unsigned i = 0; i < count; i++) {
        if (lanes[i].status != WAITING || (last && lags(last, &lanes[i])))
            continue;
        group = (last && lags(&lanes[i], last) ? 0 : group) | UINT64_C(1) << i;
        last = &lanes[i];
    }
    return group;
}

#define EACH_MEMBER(i, group)                                                                                          \
    for (uint64_t left = (group), i; left && (i = (unsigned)__builtin_ctzll(left), true); left &= left - 1)

static void exchange(struct lane *lanes, uint64_t group, unsigned width)
{
    uint64_t votes = 0;
    EACH_MEMBER (i, group)
        votes |= (uint64_t)(lanes[i].value != 0) << i;
    EACH_MEMBER (i, group) {
        unsigned source = lanes[i].source % width;
        lanes[i].result = lanes[i].kind != RH_MEET_SHUFFLE ? votes : group >> source & 1 ? lanes[source].value : 0;
    }
}

/* Returns whether the warp gave up its turn while polling. */
static bool run_warp(struct crew *crew, uint32_t first)
{
    unsigned width = crew->program->header.width, count = RH_MIN(width, crew->block->threads - first), polls = 0;
    struct lane *lanes = &crew->lanes[first];
    for (uint64_t group; (group = next_group(lanes, count));) {
        if (lanes[__builtin_ctzll(group)].kind == RH_MEET_POLL && ++polls > POLLS_PER_TURN)
            return true;
        exchange(lanes, group, width);
        EACH_MEMBER (i, group) {
            crew->running = first + i;
            rh_stack_switch(&crew->scheduler, &lanes[i].context);
        }
    }
    return false;
}

static bool open_barrier(struct crew *crew)
{
    bool any = false;
    for (struct lane *lane = crew->lanes; lane < crew->lanes + crew->block->threads; lane++)
        if (lane->status == AT_BARRIER) {
            lane->status = WAITING;
            any = true;
        }
    crew->block->counted = crew->block->arriving;
    crew->block->arriving = 0;
    return any;
}

int32_t rh_lanes_run(const struct rh_engine_program *program, struct rh_cpu_block *block, void *shared, void *state,
                     int32_t resume)
{
    struct crew *crew = current = state;
    crew->program = program;
    crew->block = block;
    crew->shared = shared;
    for (uint32_t thread = 0; !resume && thread < block->threads; thread++)
        begin_lane(crew, thread);
    bool yielded = false;
    unsigned barriers = 0;
    do {
        /* A loop that holds a barrier may be waiting for another block too. */
        if (program->header.flags & RH_CPU_POLLS && barriers++ == POLLS_PER_TURN)
            return true;
        for (uint32_t turn = 0; turn * program->header.width < block->threads; turn++)
            yielded |= run_warp(crew, (rh_shuffle_is_on() ? block->warp_order[turn] : turn) * program->header.width);
    } while (!yielded && open_barrier(crew));
    return yielded;
}
