/* Accesses whose addresses differ by constants share one pointer, and cost no arithmetic of their own. LLVM finds that
 * only if one of them always runs before the others, which is not so where each has a guard. */
#include "compiler/analysis/affine.h"
#include "compiler/analysis/effects.h"
#include "compiler/ptx/opt/opt.h"

enum { LEAST_MEMBERS = 3 };

struct group {
    struct rh_affine address; /* but for the constant */
    const struct rh_loop *loop;
    struct rh_basic_block *dominator; /* of all the members */
    bool spread;
    struct member {
        LLVMValueRef access;
        int64_t offset;
    } *members; /* in the order of the blocks */
    size_t count;
    struct group *next; /* of the same family */
};

struct grouping {
    struct rh_unit *unit;
    struct rh_map positions, families, by_family;
    struct group **groups;
    size_t count;
};

/* The earliest first, so that groups have the starts of their sums in common. */
static void sort_terms(const struct rh_map *positions, struct rh_affine *address)
{
    for (unsigned i = 1; i < address->count; i++) {
        struct rh_addend term = address->addends[i], *at = &address->addends[i];
        for (; at > address->addends &&
               rh_map_get(positions, at[-1].value).number > rh_map_get(positions, term.value).number;
             at--)
            *at = at[-1];
        *at = term;
    }
}

static void enlist(struct grouping *grouping, struct rh_basic_block *block, LLVMValueRef access)
{
    struct rh_arena *arena = &grouping->unit->arena;
    LLVMValueRef pointer = rh_accessed_pointer(access);
    if (!pointer || LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) != RH_SPACE_GLOBAL)
        return;
    struct rh_affine address;
    rh_affine_address(&(struct rh_affine_rules){.unit = grouping->unit}, pointer, &address);
    if (address.overflows || !address.count || LLVMTypeOf(address.root) != LLVMTypeOf(pointer))
        return;
    union rh_word *first = rh_map_at(&grouping->by_family, rh_affine_family(&grouping->families, &address));
    struct group *group = first->pointer;
    while (group && group->loop != block->loop)
        group = group->next;
    if (!group) {
        group = RH_NEW(arena, struct group, 1);
        *group = (struct group){.address = address, .loop = block->loop, .dominator = block, .next = first->pointer};
        sort_terms(&grouping->positions, &group->address);
        first->pointer = group;
        RH_PUSH(arena, grouping->groups, grouping->count, group);
    }
    group->spread |= group->dominator != block;
    group->dominator = rh_common_dominator(group->dominator, block);
    RH_PUSH(arena, group->members, group->count, (struct member){access, address.constant});
}

static LLVMValueRef add_terms(struct rh_unit *unit, const struct rh_affine *address, LLVMTypeRef type)
{
    LLVMValueRef sum = LLVMConstNull(type);
    for (unsigned i = 0; i < address->count; i++) {
        struct rh_addend term = address->addends[i];
        LLVMValueRef value = LLVMBuildIntCast2(unit->builder, term.value, type, !term.is_unsigned, "");
        value = LLVMBuildMul(unit->builder, value, rh_integer(type, term.factor), "");
        sum = i ? LLVMBuildAdd(unit->builder, sum, value, "") : value;
    }
    return sum;
}

static void share_pointer(struct rh_unit *unit, const struct group *group)
{
    LLVMTypeRef i8 = LLVMInt8TypeInContext(unit->context), i64 = LLVMInt64TypeInContext(unit->context);
    LLVMValueRef first = group->members[0].access;
    LLVMBasicBlockRef dominator = group->dominator->ref;
    rh_position_before(unit->builder,
                       LLVMGetInstructionParent(first) == dominator ? first : LLVMGetBasicBlockTerminator(dominator));
    LLVMValueRef sum = add_terms(unit, &group->address, i64);
    LLVMValueRef shared = LLVMBuildGEP2(unit->builder, i8, group->address.root, &sum, 1, "");
    for (size_t i = 0; i < group->count; i++) {
        LLVMValueRef access = group->members[i].access, offset = rh_integer(i64, group->members[i].offset);
        rh_position_before(unit->builder, access);
        LLVMSetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0,
                       LLVMBuildGEP2(unit->builder, i8, shared, &offset, 1, ""));
    }
}

void rh_ptx_share_pointers(struct rh_unit *unit)
{
    struct rh_cfg cfg;
    rh_cfg_init(&cfg, &unit->arena, unit->kernel);
    struct grouping grouping = {.unit = unit};
    grouping.positions = grouping.families = grouping.by_family = (struct rh_map){.arena = &unit->arena};
    uint64_t position = 0;
    for (unsigned i = 0; i < LLVMCountParams(unit->kernel); i++)
        rh_map_at(&grouping.positions, LLVMGetParam(unit->kernel, i))->number = ++position;
    RH_EACH_OF (block, cfg.blocks)
        RH_EACH_INSTRUCTION (instruction, block->ref) {
            rh_map_at(&grouping.positions, instruction)->number = ++position;
            enlist(&grouping, block, instruction);
        }
    bool changed = false;
    for (size_t i = 0; i < grouping.count; i++) {
        const struct group *group = grouping.groups[i];
        if (group->count < RH_MAX(group->address.count, LEAST_MEMBERS) || !group->spread)
            continue;
        share_pointer(unit, group);
        changed = true;
    }
    if (changed)
        rh_pass_tidy(unit);
}
