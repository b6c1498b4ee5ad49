/* Iterates shapes and divergence to a fixed point. Phis start from their first incoming value and only ever lose
 * knowledge, which ends the iteration; every other value is computed afresh on each sweep. */
#include "compiler/cpu/shape/analysis.h"

#include "compiler/ir/compound.h"
#include "compiler/ir/ir.h"

/* A value that is shifted on each trip loses one bit of alignment a sweep. After so many losses, all of it goes. */
enum { PATIENCE = 4 };

enum { LONGEST_JOINED_GROUP = 8, MOST_JOINED_BLOCKS = 16 };

unsigned rh_shape_bits(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        return 64;
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) <= 64 ? LLVMGetIntTypeWidth(type)
                                                                                           : 0;
}

struct rh_traits rh_traits_of(const struct rh_analysis *analysis, LLVMValueRef value)
{
    const struct rh_traits *stored = rh_map_get(&analysis->traits, value).pointer;
    if (stored)
        return *stored;
    unsigned width = analysis->width, bits = rh_shape_bits(LLVMTypeOf(value));
    if (LLVMIsAArgument(value) && !analysis->is_kernel)
        return (struct rh_traits){.shape = rh_shape_varying(width)};
    if (LLVMIsAConstantInt(value) && bits)
        return (struct rh_traits){.shape = rh_shape_constant(width, bits, LLVMConstIntGetSExtValue(value))};
    return (struct rh_traits){.shape = rh_shape_flat(width, bits ? bits : 64, width, 0)};
}

static void meet(struct rh_traits *into, const struct rh_traits *other)
{
    if (!into->shape.width) {
        into->shape = other->shape;
        into->place = other->place;
    }
    into->shape = rh_shape_meet(&into->shape, &other->shape);
    into->place = into->place == other->place ? into->place : RH_PLACE_ANY;
    into->doubt |= other->doubt != 0;
    into->frail |= other->frail;
}

/* The size of the groups whose lanes all come to a join by one way; 1 where there are none, or it is hard to tell. */
static unsigned group_arriving_together(const struct rh_analysis *analysis, const struct rh_basic_block *join)
{
    const struct rh_basic_block *anchor = rh_node(analysis, join)->anchor;
    if (!anchor || join->index - anchor->index > MOST_JOINED_BLOCKS ||
        !rh_pass_may_choose(analysis->unit, RH_PASS_VECTORS_FOR_GROUPS))
        return 1;
    unsigned group = analysis->width;
    for (unsigned i = anchor->index; i < join->index; i++) {
        const struct rh_basic_block *block = analysis->cfg.blocks.items[i];
        if (block->loop != join->loop)
            return 1;
        if (block->successors.count < 2)
            continue;
        struct rh_traits condition = rh_traits_of(analysis, LLVMGetCondition(LLVMGetBasicBlockTerminator(block->ref)));
        group = condition.doubt ? 1 : RH_MIN(group, rh_flat_group(&condition.shape));
    }
    return group;
}

/* Lanes that come by different ways have different values. Only short groups are worth keeping apart. */
static struct rh_shape joined(const struct rh_analysis *analysis, LLVMValueRef phi, const struct rh_traits *traits)
{
    unsigned group = rh_flat_group(&traits->shape);
    if (group >= RH_MIN_GROUP)
        group = RH_MIN(group, group_arriving_together(analysis, rh_cfg_block_of(&analysis->cfg, phi)));
    if (traits->doubt || group > LONGEST_JOINED_GROUP || group == analysis->width || rh_is_compound(LLVMTypeOf(phi)))
        return rh_shape_varying(analysis->width);
    return rh_shape_flat(analysis->width, traits->shape.bits, group, 0);
}

static struct rh_traits merge(const struct rh_analysis *analysis, LLVMValueRef phi, const struct rh_traits *old,
                              bool joins)
{
    struct rh_traits traits = *old;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        struct rh_traits incoming = rh_traits_of(analysis, value);
        if (incoming.shape.width && !LLVMIsUndef(value))
            meet(&traits, &incoming);
    }
    if (!traits.shape.width)
        traits.shape = rh_traits_of(analysis, LLVMGetUndef(LLVMTypeOf(phi))).shape;
    if (old->shape.width && traits.shape.align != old->shape.align && ++traits.lows > PATIENCE)
        traits.shape = rh_shape_weaken(&traits.shape, analysis->width, 0);
    if (joins)
        traits.shape = joined(analysis, phi, &traits);
    if (rh_is_varying(&traits.shape))
        traits.doubt = traits.frail = 0;
    return traits;
}

static bool same(const struct rh_traits *a, const struct rh_traits *b)
{
    return rh_shape_equal(&a->shape, &b->shape) && a->doubt == b->doubt && a->place == b->place && a->frail == b->frail;
}

static bool sweep_block(struct rh_analysis *analysis, struct rh_basic_block *block)
{
    struct rh_node *node = rh_node(analysis, block);
    bool changed = false;
    RH_EACH_INSTRUCTION (instruction, block->ref) {
        struct rh_traits *stored = rh_map_get(&analysis->traits, instruction).pointer;
        struct rh_traits traits = LLVMIsAPHINode(instruction) ? merge(analysis, instruction, stored, node->joins)
                                                              : rh_transfer(analysis, instruction);
        traits.index = stored->index;
        changed |= !same(&traits, stored);
        *stored = traits;
    }
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block->ref);
    if (block->successors.count > 1 && !node->splits) {
        struct rh_traits condition = rh_traits_of(analysis, LLVMGetCondition(terminator));
        if (!rh_surely_uniform(&condition)) {
            rh_mark_split(&analysis->cfg, analysis->nodes, block);
            changed = true;
        }
    }
    return changed;
}

static void analyse(struct rh_analysis *analysis, struct rh_unit *unit, LLVMValueRef function)
{
    analysis->unit = unit;
    analysis->arena = &unit->arena;
    analysis->layout = LLVMGetModuleDataLayout(unit->module);
    analysis->function = function;
    analysis->traits.arena = &unit->arena;
    rh_cfg_init(&analysis->cfg, analysis->arena, function);
    analysis->nodes = rh_make_nodes(analysis->arena, &analysis->cfg);
    RH_EACH_OF (block, analysis->cfg.blocks)
        RH_EACH_INSTRUCTION (instruction, block->ref) {
            struct rh_traits *traits = RH_NEW(analysis->arena, struct rh_traits, 1);
            traits->index = analysis->instruction_count++;
            rh_map_at(&analysis->traits, instruction)->pointer = traits;
        }
    for (bool changed = true; changed;) {
        changed = false;
        RH_EACH_OF (block, analysis->cfg.blocks)
            changed |= sweep_block(analysis, block);
    }
}

void rh_analyse(struct rh_analysis *analysis, struct rh_unit *unit, LLVMValueRef function, unsigned width)
{
    *analysis =
        (struct rh_analysis){.least = RH_AGREE_IN_A_VECTOR, .is_kernel = function == unit->kernel, .width = width};
    analyse(analysis, unit, function);
}

void rh_analyse_warps(struct rh_analysis *analysis, struct rh_unit *unit, LLVMValueRef entry, enum rh_agreement least)
{
    *analysis = (struct rh_analysis){.least = least, .is_kernel = true, .width = RH_MIN_GROUP};
    analyse(analysis, unit, entry);
}

bool rh_is_in_small_array(const struct rh_analysis *analysis, LLVMValueRef pointer)
{
    const struct rh_facts *facts = &analysis->unit->request->facts;
    return rh_traits_of(analysis, pointer).place != RH_PLACE_ANY ||
           (facts->small_arrays && rh_derives_from_argument(analysis->unit, pointer, facts->distinct));
}
