#include "backend/cpu/engine/fibers.h"

#include "backend/cpu/engine/shuffle.h"
#include "check/hangs/blocks.h"
#include "system/stack.h"
#include "util/macros.h"

enum {
    STACK_SIZE = 256 << 10, /* beyond the variables that the compiler counted */
    STAGGER =
        128, /* between the tops of a warp's stacks, which would otherwise compete for the same sets of the caches */
    POLLS_PER_TURN = 64,
    RESTS_PER_TURN = 4,
    PATIENCE = 64, /* trips that a loop gets to end by itself, before the lanes that wait after it go on */
};

enum status {
    WAITING,   /* for its turn */
    GATHERING, /* for the lanes that it has named */
    RESTING,   /* until no other lane of its warp can go on */
    AT_BARRIER,
    FINISHED,
};

struct lane {
    struct rh_stack_place context;
    enum status status;
    int32_t depth;
    uint32_t kind, site, value, source;
    uint32_t named;            /* for its next meeting, or for this one until they have come */
    uint32_t loop_site, trips; /* of the outermost loop in which it has yielded */
    bool has_result;
    uint64_t result;
};

struct crew {
    struct rh_stack_place scheduler;
    const struct rh_engine_program *program;
    struct rh_cpu_block *block;
    void *shared;
    uint32_t running;
    uint32_t gathering; /* how many lanes are */
    bool is_impatient;  /* a loop has kept lanes waiting for too long, so none gets to do that again */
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

void rh_lane_name(uint32_t lanes)
{
    current->lanes[current->running].named = lanes;
}

/* A loop's yield comes after all else in it but the meeting that ends the trip. */
static bool must_rest(struct lane *lane, uint32_t kind, uint32_t site)
{
    if (kind != RH_MEET_YIELD) {
        if (site > lane->loop_site + 1 && !lane->depth)
            lane->loop_site = lane->trips = 0;
        return false;
    }
    lane->loop_site = RH_MAX(lane->loop_site, site);
    lane->trips += lane->trips < PATIENCE;
    return lane->trips == PATIENCE || current->is_impatient;
}

uint64_t rh_lane_meet(uint32_t kind, uint32_t site, uint32_t value, uint32_t source)
{
    struct lane *lane = &current->lanes[current->running];
    bool rests = must_rest(lane, kind, site);
    lane->status = kind == RH_MEET_BARRIER ? AT_BARRIER : lane->named ? GATHERING : rests ? RESTING : WAITING;
    current->gathering += lane->status == GATHERING;
    lane->has_result = false;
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
    struct lane *lane = &current->lanes[current->running];
    lane->status = FINISHED;
    rh_stack_switch(&lane->context, &current->scheduler);
}

static void begin_lane(struct crew *crew, uint32_t thread)
{
    size_t size = rh_lanes_stack_size(&crew->program->header);
    struct lane *lane = &crew->lanes[thread];
    *lane = (struct lane){.status = WAITING};
    rh_stack_prepare(&lane->context, (char *)crew->block->stack + thread * size, size - thread % 32 * STAGGER,
                     start_lane);
}

static bool lags(const struct lane *a, const struct lane *b)
{
    return a->depth != b->depth ? a->depth > b->depth : a->site < b->site;
}

/* Of the lanes of a warp with some status, those that are furthest behind. */
static uint64_t next_group(const struct lane *lanes, unsigned count, enum status status)
{
    const struct lane *last = NULL;
    uint64_t group = 0;
    for (unsigned i = 0; i < count; i++) {
        if (lanes[i].status != status || (last && lags(last, &lanes[i])))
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
        if (!lanes[i].has_result)
            lanes[i].result = lanes[i].kind != RH_MEET_SHUFFLE ? votes : group >> source & 1 ? lanes[source].value : 0;
    }
}

static uint64_t lanes_with(const struct lane *lanes, unsigned count, enum status status)
{
    uint64_t found = 0;
    for (unsigned i = 0; i < count; i++)
        found |= (uint64_t)(lanes[i].status == status) << i;
    return found;
}

/* As on a GPU, a shuffle also reaches the lanes that are at the same call with another mask. */
static void release(struct crew *crew, struct lane *lanes, uint64_t group, uint64_t gathering)
{
    uint64_t reached = group;
    const struct lane *first = &lanes[__builtin_ctzll(group)];
    EACH_MEMBER (i, first->kind == RH_MEET_SHUFFLE ? gathering & ~group : 0)
        reached |= (uint64_t)(lanes[i].site == first->site) << i;
    exchange(lanes, reached, crew->program->header.width);
    EACH_MEMBER (i, group) {
        lanes[i].result &= lanes[i].kind == RH_MEET_BALLOT ? lanes[i].named : UINT64_MAX;
        lanes[i].has_result = true;
        lanes[i].named = 0;
        lanes[i].status = WAITING;
        crew->gathering--;
    }
}

static void release_gathered(struct crew *crew, struct lane *lanes, unsigned count)
{
    uint64_t gathering = lanes_with(lanes, count, GATHERING);
    uint64_t living = UINT64_MAX >> (64 - count) & ~lanes_with(lanes, count, FINISHED);
    for (uint64_t unseen = gathering; unseen;) {
        const struct lane *first = &lanes[__builtin_ctzll(unseen)];
        uint64_t alike = 0;
        EACH_MEMBER (i, unseen)
            alike |= (uint64_t)(lanes[i].named == first->named && lanes[i].kind == first->kind) << i;
        unseen &= ~alike;
        if (!(first->named & living & ~alike))
            release(crew, lanes, alike, gathering);
    }
}

/* Returns whether any were resting. */
static bool wake(struct lane *lanes, unsigned count)
{
    uint64_t resting = lanes_with(lanes, count, RESTING);
    EACH_MEMBER (i, resting)
        lanes[i].status = WAITING;
    return resting;
}

/* A lane that names one at a barrier is a matter of barrier divergence. */
static void report_crossed_calls(const struct crew *crew, const struct lane *lanes, unsigned count)
{
    uint64_t gathering = lanes_with(lanes, count, GATHERING), first = lanes - crew->lanes;
    EACH_MEMBER (i, gathering)
        for (unsigned j = 0; j < count; j++)
            if ((gathering & lanes[i].named) >> j & 1 && lanes[j].named >> i & 1 &&
                (lanes[j].named != lanes[i].named || lanes[j].kind != lanes[i].kind))
                rh_hang_crossed_calls(crew->block, first + i, first + j);
}

/* Lanes have named others that wait for them elsewhere. A GPU may hang there, or may not; the checker reports it. */
static bool break_deadlock(struct crew *crew, struct lane *lanes, unsigned count)
{
    uint64_t group = crew->gathering ? next_group(lanes, count, GATHERING) : 0;
    if (group && rh_watch_of(crew->block)->state)
        report_crossed_calls(crew, lanes, count);
    if (group)
        release(crew, lanes, group, group);
    return group;
}

static void run_group(struct crew *crew, uint32_t first, unsigned count, uint64_t group)
{
    struct lane *lanes = &crew->lanes[first];
    exchange(lanes, group, crew->program->header.width);
    EACH_MEMBER (i, group) {
        crew->running = first + i;
        rh_stack_switch(&crew->scheduler, &lanes[i].context);
    }
    if (crew->gathering)
        release_gathered(crew, lanes, count);
    if (lanes[__builtin_ctzll(group)].status == RESTING && lanes_with(lanes, count, WAITING))
        crew->is_impatient = true;
}

/* Returns whether the warp gave up its turn while polling. */
static bool run_warp(struct crew *crew, uint32_t first)
{
    unsigned count = RH_MIN(crew->program->header.width, crew->block->threads - first), polls = 0, rests = 0,
             yields = 0;
    struct lane *lanes = &crew->lanes[first];
    for (;;) {
        uint64_t group = next_group(lanes, count, WAITING);
        if (group) {
            if (lanes[__builtin_ctzll(group)].kind == RH_MEET_POLL && ++polls > POLLS_PER_TURN)
                return true;
            /* It is most likely waiting for another warp, and a change of turn is cheap. */
            if (lanes[__builtin_ctzll(group)].kind == RH_MEET_YIELD &&
                crew->program->header.flags & RH_CPU_WAITS_WITHIN && yields++)
                return true;
            run_group(crew, first, count, group);
        } else if (wake(lanes, count)) {
            if (++rests > RESTS_PER_TURN)
                return true;
        } else if (!break_deadlock(crew, lanes, count)) {
            return false;
        }
    }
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
    crew->gathering = resume ? crew->gathering : 0;
    crew->is_impatient = resume && crew->is_impatient;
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
