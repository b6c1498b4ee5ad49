/* A phi between stretches is run once for the block, so one that differs between warps lives in their state. A value
 * that an earlier stretch makes for it is written straight to its slot, if the slot's other values are dead by then.
 * Otherwise each trip of a loop with barriers would copy all that it carries. */
#include "compiler/cpu/barriers/schedule.h"

enum { MOST_MEMBERS = 8 };

/* Values that are never alive together. */
struct family {
    LLVMValueRef members[MOST_MEMBERS];
    unsigned count;
    uint64_t slot;
    bool has_slot;
};

struct pass {
    struct rh_schedule *s;
    const struct rh_analysis *same;
    const struct rh_map *stretches;
    struct rh_map families;
    LLVMValueRef *phis;
    size_t count;
    bool *live_in; /* by block */
    struct rh_basic_blocks work;
};

static struct family *family_of(struct pass *pass, LLVMValueRef value)
{
    return rh_map_get(&pass->families, value).pointer;
}

static void mark_live(struct pass *pass, struct rh_basic_block *block, LLVMValueRef value)
{
    if (block && block->ref != LLVMGetInstructionParent(value) && !pass->live_in[block->index]) {
        pass->live_in[block->index] = true;
        pass->work.items[pass->work.count++] = block;
    }
}

static void find_live_blocks(struct pass *pass, LLVMValueRef value)
{
    RH_EACH_OF (block, pass->same->cfg.blocks)
        pass->live_in[block->index] = false;
    RH_EACH_USE (use, value)
        mark_live(pass, rh_cfg_block(&pass->same->cfg, rh_block_of_use(use)), value);
    while (pass->work.count) {
        const struct rh_basic_block *block = pass->work.items[--pass->work.count];
        RH_EACH_OF (predecessor, block->predecessors)
            mark_live(pass, predecessor, value);
    }
}

static unsigned position(const struct pass *pass, LLVMValueRef instruction)
{
    return rh_traits_of(pass->same, instruction).index;
}

/* Whether a value, whose live blocks have been found, is still needed once another has been made. */
static bool outlives(const struct pass *pass, LLVMValueRef value, LLVMValueRef other)
{
    const struct rh_basic_block *block = rh_cfg_block_of(&pass->same->cfg, other);
    bool is_here = LLVMGetInstructionParent(value) == block->ref;
    if (is_here && LLVMIsAPHINode(other))
        return LLVMIsAPHINode(value);
    if (is_here ? position(pass, value) > position(pass, other) : !pass->live_in[block->index])
        return false;
    RH_EACH_OF (next, block->successors)
        if (pass->live_in[next->index])
            return true;
    RH_EACH_USE (use, value)
        if (rh_block_of_use(use) == block->ref &&
            (LLVMIsAPHINode(LLVMGetUser(use)) || position(pass, LLVMGetUser(use)) > position(pass, other)))
            return true;
    return false;
}

static bool any_outlives(struct pass *pass, const struct family *first, const struct family *second)
{
    for (unsigned i = 0; i < first->count; i++) {
        find_live_blocks(pass, first->members[i]);
        for (unsigned j = 0; j < second->count; j++)
            if (outlives(pass, first->members[i], second->members[j]))
                return true;
    }
    return false;
}

static void try_to_join(struct pass *pass, LLVMValueRef phi, unsigned edge)
{
    LLVMValueRef value = LLVMIsAInstruction(LLVMGetIncomingValue(phi, edge));
    if (!value || rh_is_surely_uniform_value(pass->same, value))
        return;
    struct family *own = family_of(pass, phi), *other = family_of(pass, value), alone = {{value}, 1, 0, false};
    void *stretch = rh_map_get(pass->stretches, LLVMGetInstructionParent(value)).pointer;
    if (!other && (!stretch || stretch == rh_map_get(pass->stretches, LLVMGetIncomingBlock(phi, edge)).pointer))
        return;
    other = other ? other : &alone;
    if (other == own || own->count + other->count > MOST_MEMBERS || any_outlives(pass, own, other) ||
        any_outlives(pass, other, own) || !rh_pass_choose(pass->s->unit, RH_PASS_SHARE_SLOTS))
        return;
    for (unsigned i = 0; i < other->count; i++)
        rh_map_at(&pass->families, own->members[own->count++] = other->members[i])->pointer = own;
}

static bool is_homed(const struct pass *pass, const struct rh_map *heads, LLVMValueRef value)
{
    return LLVMIsAPHINode(value) && rh_map_get(heads, LLVMGetInstructionParent(value)).number &&
           !rh_is_surely_uniform_value(pass->same, value);
}

/* Gives a family its slot, and stores the members that are computed. */
static void settle(struct pass *pass, const struct rh_map *heads, struct family *family, struct rh_map *slots)
{
    family->slot = rh_add_slot(pass->s, LLVMTypeOf(family->members[0]));
    family->has_slot = true;
    for (unsigned i = 0; i < family->count; i++)
        if (!is_homed(pass, heads, family->members[i])) {
            rh_store_when_made(pass->s, family->slot, family->members[i]);
            rh_map_at(slots, family->members[i])->number = family->slot + 1;
        }
}

/* Takes the phis of one block. One may feed another, so all are read, by way of a freeze, before any is written. */
static void store_on_edge(struct pass *pass, const LLVMValueRef *phis, size_t count, LLVMBasicBlockRef from)
{
    LLVMValueRef *values = RH_NEW(pass->same->arena, LLVMValueRef, count);
    rh_position_before(pass->s->builder, LLVMGetBasicBlockTerminator(from));
    for (size_t i = 0; i < count; i++) {
        LLVMValueRef value = rh_incoming(phis[i], from);
        if (!LLVMIsUndef(value) && family_of(pass, value) != family_of(pass, phis[i]))
            values[i] = family_of(pass, value) ? LLVMBuildFreeze(pass->s->builder, value, "") : value;
    }
    for (size_t i = 0; i < count; i++)
        if (values[i])
            rh_store_slot(pass->s, family_of(pass, phis[i])->slot, values[i]);
}

static void store_on_edges(struct pass *pass)
{
    for (size_t first = 0, end = 0; first < pass->count; first = end) {
        const struct rh_basic_block *head = rh_cfg_block_of(&pass->same->cfg, pass->phis[first]);
        while (end < pass->count && LLVMGetInstructionParent(pass->phis[end]) == head->ref)
            end++;
        RH_EACH_OF (predecessor, head->predecessors)
            store_on_edge(pass, pass->phis + first, end - first, predecessor->ref);
    }
}

struct rh_map rh_home_phis(struct rh_schedule *s, const struct rh_analysis *same, const struct rh_map *heads,
                           const struct rh_map *stretches)
{
    struct rh_arena *arena = same->arena;
    struct rh_map slots = {.arena = arena};
    struct pass pass = {.s = s, .same = same, .stretches = stretches, .families = {.arena = arena}};
    pass.live_in = RH_NEW(arena, bool, same->cfg.blocks.count);
    pass.work.items = RH_NEW(arena, struct rh_basic_block *, same->cfg.blocks.count);
    RH_EACH_OF (block, same->cfg.blocks)
        RH_EACH_PHI (phi, block->ref)
            if (is_homed(&pass, heads, phi)) {
                struct family *family = rh_map_at(&pass.families, phi)->pointer = RH_NEW(arena, struct family, 1);
                *family = (struct family){.members = {phi}, .count = 1};
                RH_PUSH(arena, pass.phis, pass.count, phi);
            }
    /* Later phis are likelier to be in inner loops. */
    for (size_t i = pass.count; i--;)
        for (unsigned edge = 0; edge < LLVMCountIncoming(pass.phis[i]); edge++)
            try_to_join(&pass, pass.phis[i], edge);
    for (size_t i = 0; i < pass.count; i++)
        if (!family_of(&pass, pass.phis[i])->has_slot)
            settle(&pass, heads, family_of(&pass, pass.phis[i]), &slots);
    store_on_edges(&pass);
    for (size_t i = 0; i < pass.count; i++)
        for (int j = 0; j < LLVMGetNumOperands(pass.phis[i]); j++)
            LLVMSetOperand(pass.phis[i], j, LLVMGetPoison(LLVMTypeOf(pass.phis[i])));
    for (size_t i = 0; i < pass.count; i++)
        rh_load_at_uses(s, pass.phis[i], family_of(&pass, pass.phis[i])->slot);
    return slots;
}
