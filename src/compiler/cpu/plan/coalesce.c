/* Finds the loads, or stores, of a block that reach neighbouring members of one struct. Alone each is strided;
 * together they are contiguous, or at least wide. Loads move up to the first and stores down to the last, so only
 * accesses that provably touch other memory may lie between. */
#include <stdlib.h>

#include "compiler/analysis/affine.h"
#include "compiler/analysis/effects.h"
#include "compiler/cpu/plan/plan.h"

enum { WINDOW = 96 /* accesses looked through for partners */, MOST_VISITS = 32 };

struct reach {
    LLVMValueRef instruction;
    const struct rh_affine *family; /* which the addresses share that differ from this one by a constant */
    int64_t offset;
    unsigned size; /* 0 for an instruction that nothing may move across */
    bool taken;
    const struct reach *moved_here; /* the next of the accesses that are done in this one's place */
};

unsigned rh_element_size(LLVMTargetDataRef layout, LLVMValueRef access)
{
    LLVMTypeRef type = rh_accessed_type(access);
    unsigned bits = LLVMSizeOfTypeInBits(layout, type);
    bool regular = !rh_member_count(type) && bits >= 8 && bits <= 64 && !(bits & (bits - 1));
    return regular && LLVMGetOrdering(access) == LLVMAtomicOrderingNotAtomic ? bits / 8 : 0;
}

static struct reach reach_of(const struct rh_analysis *analysis, struct rh_map *families, LLVMValueRef instruction)
{
    if ((!LLVMIsALoadInst(instruction) && !LLVMIsAStoreInst(instruction)) || LLVMGetVolatile(instruction))
        return (struct reach){.instruction = instruction};
    LLVMValueRef pointer = rh_accessed_pointer(instruction);
    struct rh_affine_rules rules = {.unit = analysis->unit, .is_modular = rh_is_in_small_array(analysis, pointer)};
    struct rh_affine address;
    rh_affine_address(&rules, pointer, &address);
    return (struct reach){.instruction = instruction,
                          .family = rh_affine_family(families, &address),
                          .offset = address.constant,
                          .size = rh_element_size(analysis->layout, instruction)};
}

static enum rh_place place_of(const struct rh_analysis *analysis, const struct reach *reach)
{
    return rh_traits_of(analysis, rh_accessed_pointer(reach->instruction)).place;
}

static bool commute(const struct rh_analysis *analysis, const struct reach *a, const struct reach *b)
{
    if (!a->size || !b->size)
        return false;
    if (LLVMIsALoadInst(a->instruction) && LLVMIsALoadInst(b->instruction))
        return true;
    if (a->family == b->family) /* whose offsets may hold only modulo 2^32 */
        return (uint32_t)(b->offset - a->offset) >= a->size && (uint32_t)(a->offset - b->offset) >= b->size;
    enum rh_place here = place_of(analysis, a), there = place_of(analysis, b);
    return (here && there && here != there) || rh_rules_out(a->instruction, b->instruction) ||
           rh_rules_out(b->instruction, a->instruction);
}

/* How many members a bundle at this address may have without the lanes' shares overlapping. */
static unsigned room(const struct rh_analysis *analysis, const struct reach *reach)
{
    struct rh_shape shape = rh_traits_of(analysis, rh_accessed_pointer(reach->instruction)).shape;
    if (rh_is_varying(&shape))
        return RH_MAX_BUNDLE;
    int64_t stride = rh_shape_offset(&shape, 1, 0) / (int64_t)reach->size;
    return RH_MIN((uint64_t)RH_MAX_BUNDLE, stride < 0 ? -(uint64_t)stride : (uint64_t)stride);
}

struct candidates {
    const struct rh_analysis *analysis;
    struct reach *reaches;
    int count, anchor, step; /* the search goes from the anchor by `step` */
};

/* The nearest access at the given offset that can move to the anchor. */
static struct reach *find_partner(const struct candidates *c, int64_t offset)
{
    const struct reach *anchor = &c->reaches[c->anchor];
    for (int i = c->anchor + c->step; i >= 0 && i < c->count && abs(i - c->anchor) < WINDOW; i += c->step) {
        struct reach *other = &c->reaches[i];
        if (other->taken || other->size != anchor->size || other->offset != offset || other->family != anchor->family ||
            LLVMGetInstructionOpcode(other->instruction) != LLVMGetInstructionOpcode(anchor->instruction))
            continue;
        for (int between = c->anchor + c->step; between != i; between += c->step)
            for (const struct reach *passed = &c->reaches[between]; passed; passed = passed->moved_here)
                if (!commute(c->analysis, other, passed))
                    return NULL;
        return other;
    }
    return NULL;
}

static void grow_bundle(const struct candidates *c, struct rh_map *bundles)
{
    struct reach *anchor = &c->reaches[c->anchor], *found[2 * RH_MAX_BUNDLE];
    unsigned low = RH_MAX_BUNDLE, high = low + 1, limit = room(c->analysis, anchor);
    found[low] = anchor;
    while (high - low < limit && (found[low - 1] = find_partner(c, found[low]->offset - anchor->size)))
        low--;
    while (high - low < limit && (found[high] = find_partner(c, found[high - 1]->offset + anchor->size)))
        high++;
    if (high - low == 1 || !rh_pass_may_choose(c->analysis->unit, RH_PASS_COALESCE))
        return;
    struct rh_bundle *bundle = RH_NEW(c->analysis->arena, struct rh_bundle, 1);
    *bundle = (struct rh_bundle){RH_NEW(c->analysis->arena, LLVMValueRef, high - low), high - low,
                                 .anchor = RH_MAX_BUNDLE - low};
    for (unsigned i = low; i < high; i++) {
        found[i]->taken = true;
        if (found[i] != anchor) {
            found[i]->moved_here = anchor->moved_here;
            anchor->moved_here = found[i];
        }
        bundle->members[i - low] = found[i]->instruction;
        rh_map_at(bundles, found[i]->instruction)->pointer = bundle;
    }
}

/* The one store that all which is computed from a value ends in, or NULL. */
static LLVMValueRef only_store(LLVMValueRef value, unsigned *visits)
{
    LLVMValueRef store = NULL;
    RH_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (++*visits > MOST_VISITS || LLVMGetInstructionParent(user) != LLVMGetInstructionParent(value))
            return NULL;
        LLVMValueRef end = LLVMIsAStoreInst(user) ? user : only_store(user, visits);
        if (!end || (store && end != store))
            return NULL;
        store = end;
    }
    return store;
}

static void find_mapping(const struct rh_map *bundles, struct rh_bundle *loaded)
{
    const struct rh_bundle *stored = NULL;
    for (unsigned i = 0; i < loaded->count; i++) {
        LLVMValueRef store = only_store(loaded->members[i], &(unsigned){0});
        stored = i || !store ? stored : rh_map_get(bundles, store).pointer;
        if (!stored || stored->count != loaded->count || stored->members[i] != store)
            return;
    }
    loaded->is_mapped = true;
}

static void bundle_block(const struct rh_analysis *analysis, LLVMBasicBlockRef block, struct rh_map *bundles)
{
    struct candidates c = {.analysis = analysis};
    struct rh_map families = {.arena = analysis->arena};
    RH_EACH_INSTRUCTION (instruction, block)
        if (rh_accessed_pointer(instruction) || LLVMIsAFenceInst(instruction) ||
            (LLVMIsACallInst(instruction) && !rh_is_pure_call(instruction)))
            RH_PUSH(analysis->arena, c.reaches, c.count, reach_of(analysis, &families, instruction));
    for (c.step = 1; c.step >= -1; c.step -= 2)
        for (c.anchor = c.step > 0 ? 0 : c.count - 1; c.anchor >= 0 && c.anchor < c.count; c.anchor += c.step) {
            struct reach *reach = &c.reaches[c.anchor];
            if (reach->size && !reach->taken && (c.step > 0) == !!LLVMIsALoadInst(reach->instruction))
                grow_bundle(&c, bundles);
        }
    for (int i = 0; i < c.count; i++) {
        struct rh_bundle *bundle = rh_map_get(bundles, c.reaches[i].instruction).pointer;
        if (bundle && LLVMIsALoadInst(c.reaches[i].instruction) && bundle->members[0] == c.reaches[i].instruction)
            find_mapping(bundles, bundle);
    }
}

struct rh_map rh_find_bundles(const struct rh_analysis *analysis)
{
    struct rh_map bundles = {.arena = analysis->arena};
    RH_EACH_OF (block, analysis->cfg.blocks)
        bundle_block(analysis, block->ref, &bundles);
    return bundles;
}
