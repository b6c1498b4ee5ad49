/* For each variable that LLVM takes out of memory, it goes through all the basic blocks that a store to it dominates.
 * Vector code has a variable for each phi, so a long function takes time in the square of its length. Here a load looks
 * back only as far as the stores that reach it. See Braun and others, "Simple and Efficient Construction of Static
 * Single Assignment Form". */
#include "compiler/cfg/cfg.h"
#include "compiler/cpu/finish/finish.h"
#include "compiler/ir/ir.h"
#include "compiler/pass/pass.h"

struct store {
    unsigned block;
    LLVMValueRef value;
};

struct variable {
    LLVMTypeRef type;
    struct store *stores; /* the last of each block, in the order of the blocks */
    LLVMValueRef *loads;  /* that no store of their block precedes */
    unsigned store_count, load_count;
};

struct pass {
    struct rh_unit *unit;
    struct rh_cfg cfg;
    struct rh_map variables; /* by their allocas */
    struct rh_map values;    /* by load */
    struct start {
        const struct variable *variable;
        LLVMValueRef value;
    } *starts;                   /* by block */
    struct rh_basic_blocks open; /* whose phi has no values yet */
};

static bool is_plain(LLVMValueRef variable)
{
    RH_EACH_USE (use, variable) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMValueRef value = LLVMIsALoadInst(user) ? user : LLVMIsAStoreInst(user) ? LLVMGetOperand(user, 0) : variable;
        if (value == variable || LLVMTypeOf(value) != LLVMGetAllocatedType(variable) || LLVMGetVolatile(user))
            return false;
    }
    return true;
}

static struct variable *variable_of(const struct pass *pass, LLVMValueRef access)
{
    if (!LLVMIsALoadInst(access) && !LLVMIsAStoreInst(access))
        return NULL;
    return rh_map_get(&pass->variables, LLVMGetOperand(access, !LLVMIsALoadInst(access))).pointer;
}

static void note_access(struct pass *pass, const struct rh_basic_block *block, LLVMValueRef access)
{
    struct variable *variable = variable_of(pass, access);
    if (!variable)
        return;
    struct store *last = variable->store_count ? &variable->stores[variable->store_count - 1] : NULL;
    bool is_stored_here = last && last->block == block->index;
    if (LLVMIsALoadInst(access) && is_stored_here)
        rh_map_at(&pass->values, access)->pointer = last->value;
    else if (LLVMIsALoadInst(access))
        RH_PUSH(&pass->unit->arena, variable->loads, variable->load_count, access);
    else if (is_stored_here)
        last->value = LLVMGetOperand(access, 0);
    else
        RH_PUSH(&pass->unit->arena, variable->stores, variable->store_count,
                (struct store){block->index, LLVMGetOperand(access, 0)});
}

/* The first store in the blocks from `first` up to `end`, or NULL. */
static const struct store *find_store(const struct variable *variable, unsigned first, unsigned end)
{
    unsigned low = 0, high = variable->store_count;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (variable->stores[middle].block < first)
            low = middle + 1;
        else
            high = middle;
    }
    return low < variable->store_count && variable->stores[low].block < end ? &variable->stores[low] : NULL;
}

/* The paths from a block's dominator keep to the blocks between the two, and to the loop that it heads. */
static bool needs_phi(const struct variable *variable, const struct rh_basic_block *block)
{
    return block->predecessors.count > 1 &&
           find_store(variable, block->dominator->index + 1, rh_is_header(block) ? block->loop->end : block->index);
}

static LLVMValueRef value_at_end(struct pass *pass, const struct variable *variable, struct rh_basic_block *block);

static LLVMValueRef value_at_start(struct pass *pass, const struct variable *variable, struct rh_basic_block *block)
{
    struct start *start = &pass->starts[block->index];
    if (start->variable == variable)
        return start->value;
    LLVMValueRef value;
    if (!block->dominator) {
        value = LLVMGetUndef(variable->type);
    } else if (needs_phi(variable, block)) {
        rh_basic_blocks_add(&pass->unit->arena, &pass->open, block);
        LLVMPositionBuilderBefore(pass->unit->builder, LLVMGetFirstInstruction(block->ref));
        value = LLVMBuildPhi(pass->unit->builder, variable->type, "");
    } else {
        value = value_at_end(pass, variable, block->dominator);
    }
    *start = (struct start){variable, value};
    return value;
}

static LLVMValueRef value_at_end(struct pass *pass, const struct variable *variable, struct rh_basic_block *block)
{
    const struct store *store = find_store(variable, block->index, block->index + 1);
    return store ? store->value : value_at_start(pass, variable, block);
}

static void find_values(struct pass *pass, const struct variable *variable)
{
    for (unsigned i = 0; i < variable->load_count; i++) {
        LLVMValueRef value = value_at_start(pass, variable, rh_cfg_block_of(&pass->cfg, variable->loads[i]));
        rh_map_at(&pass->values, variable->loads[i])->pointer = value;
    }
    for (unsigned i = 0; i < pass->open.count; i++) {
        struct rh_basic_block *block = pass->open.items[i];
        RH_EACH_OF (predecessor, block->predecessors) {
            LLVMValueRef value = value_at_end(pass, variable, predecessor);
            LLVMAddIncoming(pass->starts[block->index].value, &value, &predecessor->ref, 1);
        }
    }
    pass->open = (struct rh_basic_blocks){0};
}

/* A load's value may be another load, which dominates it and so has been replaced already. */
static void replace_accesses(struct pass *pass)
{
    RH_EACH_OF (block, pass->cfg.blocks)
        RH_EACH_INSTRUCTION (access, block->ref) {
            if (!variable_of(pass, access))
                continue;
            if (LLVMIsALoadInst(access)) {
                LLVMValueRef value = rh_map_get(&pass->values, access).pointer;
                LLVMValueRef replaced = rh_map_get(&pass->values, value).pointer;
                rh_map_at(&pass->values, access)->pointer = value = replaced ? replaced : value;
                LLVMReplaceAllUsesWith(access, value);
            }
            LLVMInstructionEraseFromParent(access);
        }
}

static void promote(struct rh_unit *unit, LLVMValueRef function)
{
    struct pass pass = {.unit = unit, .variables = {.arena = &unit->arena}, .values = {.arena = &unit->arena}};
    if (rh_cfg_init_any(&pass.cfg, &unit->arena, function))
        return;
    pass.starts = RH_NEW(&unit->arena, struct start, pass.cfg.blocks.count);
    struct variable **variables = NULL;
    size_t count = 0;
    RH_EACH_INSTRUCTION (place, LLVMGetEntryBasicBlock(function))
        if (LLVMIsAAllocaInst(place) && is_plain(place)) {
            struct variable *variable = RH_NEW(&unit->arena, struct variable, 1);
            variable->type = LLVMGetAllocatedType(place);
            rh_map_at(&pass.variables, place)->pointer = variable;
            RH_PUSH(&unit->arena, variables, count, variable);
        }
    RH_EACH_OF (block, pass.cfg.blocks)
        RH_EACH_INSTRUCTION (access, block->ref)
            note_access(&pass, block, access);
    for (size_t i = 0; i < count; i++)
        find_values(&pass, variables[i]);
    replace_accesses(&pass);
}

void rh_promote_variables(struct rh_unit *unit)
{
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    RH_EACH_FUNCTION (function, unit->module)
        if (rh_is_long_function(function)) {
            rh_pass_run(unit, function, RH_PASS_DROP_UNREACHED);
            promote(unit, function);
        }
}
