/* Faults of local variables, and those that a kernel's code has found by itself. */
#include "check/run.h"

/* The variable of a frame that is nearest to an address. */
struct nearest {
    struct rh_check_frame *frame; /* NULL if the thread has left it */
    const struct rh_check_site *site;
    uint32_t index;
    int64_t offset;
    uint64_t distance;
};

struct rh_check_memory rh_check_describe_local(const struct rh_check_block *state, const struct rh_check_site *site,
                                               int64_t offset)
{
    return (struct rh_check_memory){.sort = "private memory",
                                    .name = site->variable ? state->run->command.kernel->text + site->variable : NULL,
                                    .size = site->extent,
                                    .offset = offset};
}

static const struct rh_check_site *site_at(const struct rh_check_block *state, uint32_t number)
{
    return &state->run->command.kernel->sites[number];
}

static const char *explain_overrun(int64_t offset)
{
    return offset < 0 ? "before the start" : "past the end";
}

void rh_check_fault(const struct rh_cpu_block *block, uint32_t site, uint32_t thread, uint64_t detail)
{
    struct rh_check_block *state = block->checker;
    const struct rh_check_site *faulty = site_at(state, site);
    if (faulty->action == RH_ACTION_NAME_LANES) {
        rh_check_note_absence(state, site, thread, detail);
        return;
    }
    bool is_misaligned = detail & (faulty->alignment - 1) && rh_check_lies_in(detail, faulty->size, 0, faulty->extent);
    rh_check_record_at(state, faulty, thread,
                       (struct rh_check_fault){.kind = is_misaligned ? RH_CHECK_MISALIGNED : RH_CHECK_OUT_OF_BOUNDS,
                                               .problem = is_misaligned ? rh_check_explain_misaligned(faulty)
                                                                        : explain_overrun((int64_t)detail),
                                               .size = faulty->size,
                                               .memory = rh_check_describe_local(state, faulty, (int64_t)detail)});
}

/* Beyond the module's variables, the check of the access itself has a report. */
void rh_check_overrun(const struct rh_cpu_block *block, uint32_t site, uint32_t thread, uintptr_t address,
                      uintptr_t start, uint64_t extent)
{
    const struct rh_check_block *state = block->checker;
    const struct rh_check_region *region = rh_check_region_find(start);
    const struct rh_check_symbol *symbol = region && !extent ? rh_check_symbol_at(region, start) : NULL;
    if (symbol && start == symbol->start && address < start) /* it may be the end of the variable before */
        return;
    if (symbol) {
        start = symbol->start;
        extent = symbol->size;
    }
    if (!region || !extent || !rh_check_region_holds(region, address, 1) ||
        (symbol && rh_check_lies_in(address, site_at(state, site)->size, start, extent)))
        return;
    struct rh_check_fault fault = {.kind = RH_CHECK_OUT_OF_BOUNDS,
                                   .problem = explain_overrun((int64_t)(address - start)),
                                   .size = site_at(state, site)->size,
                                   .memory = rh_check_describe(region, start, address)};
    fault.memory.size = extent;
    fault.memory.offset = (int64_t)(address - start);
    rh_check_record_at(state, site_at(state, site), thread, fault);
}

void rh_check_set_frame(const struct rh_cpu_block *block, uint32_t site, uint32_t thread, uintptr_t address,
                        uint32_t is_new)
{
    struct rh_check_shadows *shadows = &block->checker->shadows;
    struct rh_check_stack *stack = &shadows->stacks[thread];
    struct rh_check_frame *frame = (struct rh_check_frame *)address;
    if (!is_new) {
        *stack = (struct rh_check_stack){frame->caller, address, site, frame->count};
        return;
    }
    shadows->has_frames = true;
    frame->caller = stack->innermost;
    frame->first_site = site;
    memset(frame->locals, 0, frame->count * sizeof *frame->locals);
    stack->innermost = frame;
}

static void approach(struct nearest *nearest, struct rh_check_frame *frame, const struct rh_check_site *sites,
                     uint32_t count, int64_t offset)
{
    uint32_t low = 0; /* the last that starts at or before it, or else the first */
    for (uint32_t high = count; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        *(offset < sites[middle].size ? &high : &low) = middle;
    }
    for (uint32_t i = low; i < count && i <= low + 1; i++) {
        int64_t within = offset - sites[i].size;
        uint64_t distance = within < 0                           ? -(uint64_t)within
                            : (uint64_t)within < sites[i].extent ? 0
                                                                 : within - sites[i].extent + 1;
        if (distance < nearest->distance)
            *nearest = (struct nearest){frame, &sites[i], i, within, distance};
    }
}

static struct nearest find_nearest(const struct rh_check_block *state, uint32_t thread, uintptr_t address)
{
    struct nearest nearest = {.distance = UINT64_MAX};
    for (struct rh_check_frame *frame = state->shadows.stacks[thread].innermost; frame && nearest.distance;
         frame = frame->caller)
        approach(&nearest, frame, site_at(state, frame->first_site), frame->count,
                 (int64_t)(address - (uintptr_t)frame));
    return nearest;
}

static bool holds(const struct nearest *nearest, size_t size)
{
    return !nearest->distance && size <= nearest->site->extent - nearest->offset;
}

static struct rh_check_shade shade_at(const struct nearest *nearest, uintptr_t address)
{
    return (struct rh_check_shade){nearest->site->has_value ? (uint8_t *)address + nearest->frame->size : NULL,
                                   &nearest->frame->locals[nearest->index].source};
}

bool rh_check_find_shade(const struct rh_check_block *state, uint32_t thread, uintptr_t address, size_t size,
                         struct rh_check_shade *shade)
{
    struct nearest nearest = find_nearest(state, thread, address);
    if (holds(&nearest, size))
        *shade = shade_at(&nearest, address);
    return holds(&nearest, size);
}

static bool is_private(const struct rh_check_block *state, uintptr_t address)
{
    const struct rh_cpu_block *block = state->block;
    return (rh_check_lies_in(address, 1, block->state, block->state_size) ||
            rh_check_lies_in(address, 1, block->stack, block->stack_size)) &&
           !rh_check_lies_in(address, 1, (uintptr_t)block->arguments, state->run->work->launch.argument_size);
}

static void record_at(const struct rh_check_block *state, const struct rh_check_site *site, uint32_t thread,
                      size_t size, const struct nearest *nearest)
{
    struct rh_check_fault fault = {
        .kind = RH_CHECK_OUT_OF_BOUNDS, .problem = "outside the thread's variables", .size = size};
    if (nearest->site) {
        fault.kind = holds(nearest, size) ? RH_CHECK_USE_AFTER_FREE : RH_CHECK_OUT_OF_BOUNDS;
        fault.problem = holds(nearest, size) ? "of a variable whose life has ended" : explain_overrun(nearest->offset);
        fault.memory = rh_check_describe_local(state, nearest->site, nearest->offset);
    }
    rh_check_record_at(state, site, thread, fault);
}

/* Returns whether the address is no private memory, or may be a variable's that has no frame. */
static bool is_elsewhere(const struct rh_check_block *state, const struct rh_check_site *site, uint32_t thread,
                         uintptr_t address, size_t size, struct nearest nearest)
{
    const struct rh_check_stack *stack = &state->shadows.stacks[thread];
    bool is_in_frame = nearest.frame && address - (uintptr_t)nearest.frame < nearest.frame->size;
    if (!is_in_frame && (!site->has_value || !is_private(state, address)))
        return true;
    struct nearest left = {.distance = UINT64_MAX};
    if (!is_in_frame && stack->left_at)
        approach(&left, NULL, site_at(state, stack->left_site), stack->left_count, (int64_t)(address - stack->left_at));
    record_at(state, site, thread, size, holds(&left, size) ? &left : &nearest);
    return false;
}

/* A byte counts as written if any bit of it is, as in the marks. */
static uint32_t unwritten_bytes(struct rh_check_shade shade, size_t size)
{
    uint32_t bytes = 0;
    for (size_t i = 0; i < size; i++)
        bytes |= (shade.bits[i] == UINT8_MAX) << i;
    return bytes;
}

uint32_t rh_check_reach(const struct rh_cpu_block *block, uint32_t site, uint32_t thread, uintptr_t address,
                        uint64_t size)
{
    struct rh_check_block *state = block->checker;
    const struct rh_check_site *access = site_at(state, site);
    struct nearest nearest = find_nearest(state, thread, address);
    if (!holds(&nearest, size))
        return !size || is_elsewhere(state, access, thread, address, size, nearest);
    struct rh_check_shade shade = shade_at(&nearest, address);
    if (nearest.frame->locals[nearest.index].is_dead)
        record_at(state, access, thread, size, &nearest);
    else if (shade.bits && access->action != RH_ACTION_READ)
        memset(shade.bits, 0, size);
    else if (shade.bits && access->need == RH_NEEDS_TELLING)
        rh_check_tell(&state->shadows, thread, *shade.source, unwritten_bytes(shade, size));
    return true;
}
