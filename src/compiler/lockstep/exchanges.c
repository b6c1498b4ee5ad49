/* Finds the accesses through which the lanes of a warp could tell that they were not in step. */
#include <string.h>

#include "compiler/analysis/effects.h"
#include "compiler/analysis/overlap.h"
#include "compiler/analysis/pointers.h"
#include "compiler/ir/ops.h"
#include "compiler/lockstep/lockstep.h"

#define ORDER_FREE "rh.order_free"

enum { READS = 1 << 0, WRITES = 1 << 1, MOST_REACHES = 4 /* of one instruction */, WORD_BITS = 64 };

enum { LEAST_RUN = 8 };

/* Accesses at constant distances from one pointer, such as those that copy a struct. One proof may serve them all. */
struct run {
    struct rh_reach whole;
    const struct run *other; /* with which it was last compared */
    bool may_overlap;
};

struct search {
    struct rh_unit *unit;
    struct rh_map effects; /* of each function on common memory, with all that it calls */
    struct rh_exchanges found;
    struct rh_lanes lanes;
    struct rh_reach *reaches; /* of one function, in the order of its blocks */
    size_t count, words;      /* a set of them takes that many words */
    size_t *first_reach;      /* by block */
    unsigned *roles;          /* by reach */
    struct run **runs;        /* by reach, or NULL */
};

/* Other lanes cannot write it, or see what is written. */
static bool is_own(const struct rh_reach *reach)
{
    bool own = true;
    for (unsigned i = 0; i < reach->origins.count; i++) {
        LLVMValueRef origin = reach->origins.items[i];
        unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(origin));
        own &= LLVMIsAAllocaInst(origin) || space == RH_SPACE_PRIVATE || space == RH_SPACE_CONSTANT ||
               (LLVMIsAGlobalVariable(origin) && LLVMIsGlobalConstant(origin));
    }
    return own || rh_metadata(reach->instruction, "invariant.load");
}

struct reaches {
    struct rh_reach items[MOST_REACHES];
    unsigned count;
};

/* A size of zero is unknown. */
static void add_reach(struct rh_unit *unit, struct reaches *reaches, LLVMValueRef instruction, LLVMValueRef pointer,
                      uint64_t size, bool writes)
{
    struct rh_reach reach = {instruction, pointer, size, writes, .origins = rh_origins_of(&unit->arena, pointer)};
    if (is_own(&reach))
        return;
    if (reaches->count == MOST_REACHES)
        reaches->items[0] = (struct rh_reach){.instruction = instruction, .writes = true};
    else
        reaches->items[reaches->count++] = reach;
}

static void add_call(struct rh_unit *unit, struct reaches *reaches, LLVMValueRef call, LLVMValueRef callee)
{
    enum rh_op op = rh_op_of_call(call);
    if (LLVMIsAMemIntrinsic(call)) {
        LLVMValueRef length = LLVMIsAConstantInt(LLVMGetOperand(call, 2));
        uint64_t size = length ? LLVMConstIntGetZExtValue(length) : 0;
        if (!LLVMIsAMemSetInst(call))
            add_reach(unit, reaches, call, LLVMGetOperand(call, 1), size, false);
        add_reach(unit, reaches, call, LLVMGetOperand(call, 0), size, true);
    } else if (op == RH_OP_CPU_CHECK_ACCESS && !LLVMIsPoison(LLVMGetOperand(call, 3))) {
        /* The checker carries out a store whose value it is given. */
        add_reach(unit, reaches, call, LLVMGetOperand(call, 1), 0, true);
    } else if (!op && LLVMIsDeclaration(callee) && !LLVMGetIntrinsicID(callee)) {
        for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
            if (LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(call, i))) == LLVMPointerTypeKind)
                add_reach(unit, reaches, call, LLVMGetOperand(call, i), 0, true);
    }
}

static void find_reaches(struct rh_unit *unit, LLVMValueRef instruction, struct reaches *reaches)
{
    LLVMValueRef pointer = rh_accessed_pointer(instruction), callee = rh_callee(instruction);
    reaches->count = 0;
    if (pointer) {
        LLVMTypeRef type = LLVMIsAAtomicCmpXchgInst(instruction) ? LLVMTypeOf(LLVMGetOperand(instruction, 1))
                                                                 : rh_accessed_type(instruction);
        add_reach(unit, reaches, instruction, pointer, LLVMStoreSizeOfType(LLVMGetModuleDataLayout(unit->module), type),
                  !LLVMIsALoadInst(instruction));
    } else if (callee) {
        add_call(unit, reaches, instruction, callee);
    }
}

bool rh_touches_common_memory(struct rh_unit *unit, LLVMValueRef instruction)
{
    struct reaches reaches;
    find_reaches(unit, instruction, &reaches);
    return reaches.count;
}

/* A function's body stands for a read and then a write, anywhere. */
static void find_all_reaches(const struct search *search, LLVMValueRef instruction, struct reaches *reaches)
{
    uint64_t effects = rh_callee(instruction) ? rh_map_get(&search->effects, rh_callee(instruction)).number : 0;
    find_reaches(search->unit, instruction, reaches);
    if (effects)
        reaches->items[reaches->count++] = (struct rh_reach){.instruction = instruction};
    if (effects & WRITES)
        reaches->items[reaches->count++] = (struct rh_reach){.instruction = instruction, .writes = true};
}

static void summarise_functions(struct search *search)
{
    for (bool changed = true; changed;) {
        changed = false;
        RH_EACH_FUNCTION (function, search->unit->module) {
            uint64_t effects = 0;
            if (!LLVMGetFirstUse(function))
                continue;
            RH_EACH_BLOCK (block, function)
                RH_EACH_INSTRUCTION (instruction, block) {
                    struct reaches reaches;
                    find_all_reaches(search, instruction, &reaches);
                    for (unsigned i = 0; i < reaches.count; i++)
                        effects |= reaches.items[i].writes ? WRITES : READS;
                }
            changed |= rh_map_get(&search->effects, function).number != effects;
            rh_map_at(&search->effects, function)->number = effects;
        }
    }
}

static bool is_barrier(LLVMValueRef instruction)
{
    enum rh_op op = rh_op_of_call(instruction);
    return op == RH_OP_BARRIER || op == RH_OP_BARRIER_COUNT;
}

/* A barrier takes a place in the list too. */
static void list_reaches(struct search *search)
{
    const struct rh_cfg *cfg = &search->lanes.fixed.cfg;
    search->reaches = NULL;
    search->count = 0;
    search->first_reach = RH_NEW(&search->unit->arena, size_t, cfg->blocks.count + 1);
    RH_EACH_OF (block, cfg->blocks) {
        RH_EACH_INSTRUCTION (instruction, block->ref) {
            struct reaches reaches;
            find_all_reaches(search, instruction, &reaches);
            if (is_barrier(instruction))
                reaches.items[reaches.count++] = (struct rh_reach){0};
            for (unsigned i = 0; i < reaches.count; i++) {
                reaches.items[i].block = block;
                RH_PUSH(&search->unit->arena, search->reaches, search->count, reaches.items[i]);
            }
        }
        search->first_reach[block->index + 1] = search->count;
    }
    search->words = rh_divide_up(search->count, WORD_BITS);
    search->roles = RH_NEW(&search->unit->arena, unsigned, search->count);
}

/* Returns where it ends. */
static size_t find_run(struct search *search, size_t first)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(search->unit->module);
    struct rh_reach whole = search->reaches[first];
    int64_t low, high = INT64_MIN, offset;
    size_t end = first;
    LLVMValueRef root = whole.size ? rh_constant_root(layout, whole.pointer, &low) : NULL;
    for (; root && end < search->count; end++) {
        const struct rh_reach *reach = &search->reaches[end];
        if (!reach->size || reach->size > INT32_MAX || reach->block != whole.block || reach->writes != whole.writes ||
            rh_constant_root(layout, reach->pointer, &offset) != root || offset < INT32_MIN || offset > INT32_MAX)
            break;
        whole.pointer = offset < low ? reach->pointer : whole.pointer;
        low = RH_MIN(low, offset);
        high = RH_MAX(high, offset + (int64_t)reach->size);
    }
    if (end - first >= LEAST_RUN) {
        struct run *run = RH_NEW(&search->unit->arena, struct run, 1);
        run->whole = whole;
        run->whole.size = (uint64_t)(high - low);
        for (size_t i = first; i < end; i++)
            search->runs[i] = run;
    }
    return RH_MAX(end, first + 1);
}

static bool runs_are_apart(struct search *search, struct run *a, struct run *b)
{
    if (!a || !b)
        return false;
    if (a->other != b)
        a->may_overlap = rh_lanes_may_overlap(&search->lanes, &a->whole, &b->whole);
    a->other = b;
    return !a->may_overlap;
}

/* Atomics that nobody reads back, and that give the same in either order. */
static bool commute(LLVMValueRef a, LLVMValueRef b)
{
    return LLVMIsAAtomicRMWInst(a) && LLVMIsAAtomicRMWInst(b) && !LLVMGetFirstUse(a) && !LLVMGetFirstUse(b) &&
           LLVMGetAtomicRMWBinOp(a) == LLVMGetAtomicRMWBinOp(b) && LLVMTypeOf(a) == LLVMTypeOf(b) &&
           LLVMGetAtomicRMWBinOp(a) != LLVMAtomicRMWBinOpXchg && LLVMGetAtomicRMWBinOp(a) < LLVMAtomicRMWBinOpUIncWrap;
}

static bool share_a_loop(const struct rh_basic_block *a, const struct rh_basic_block *b)
{
    const struct rh_loop *loop = a->loop;
    while (loop && loop->parent)
        loop = loop->parent;
    return loop && rh_loop_has(loop, b);
}

static bool is_shared(const struct rh_reach *reach)
{
    for (unsigned i = 0; i < reach->origins.count; i++)
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(reach->origins.items[i])) == RH_SPACE_SHARED)
            return true;
    return false;
}

static bool is_volatile(const struct rh_reach *reach)
{
    return rh_accessed_pointer(reach->instruction) && LLVMGetVolatile(reach->instruction);
}

static void compare(struct search *search, size_t earlier, size_t later)
{
    struct rh_reach *a = &search->reaches[earlier], *b = &search->reaches[later];
    if ((!a->writes && !b->writes) || runs_are_apart(search, search->runs[earlier], search->runs[later]))
        return;
    unsigned both = share_a_loop(a->block, b->block) ? RH_EXCHANGE_IN_LOOP : 0;
    both |= a->instruction == b->instruction && earlier < later ? RH_EXCHANGE_BOTH_ENDS : 0;
    bool shares = a->writes && !b->writes && is_shared(a) && !(is_volatile(a) && is_volatile(b));
    unsigned first = RH_EXCHANGE_EARLIER | (shares ? RH_EXCHANGE_SHARES : 0);
    bool is_known =
        !((both | first) & ~search->roles[earlier]) && !((both | RH_EXCHANGE_LATER) & ~search->roles[later]);
    if (is_known || commute(a->instruction, b->instruction) || !rh_lanes_may_overlap(&search->lanes, a, b))
        return;
    search->roles[earlier] |= both | first;
    search->roles[later] |= both | RH_EXCHANGE_LATER;
    search->found.summary.exchanges = true;
    search->found.summary.in_loops |= both & RH_EXCHANGE_IN_LOOP;
}

/* Takes the accesses since the last barrier at the block's start, and leaves those at its end. */
static void walk_block(struct search *search, const struct rh_basic_block *block, uint64_t *pending, bool compares)
{
    for (size_t i = search->first_reach[block->index]; i < search->first_reach[block->index + 1]; i++) {
        if (!search->reaches[i].instruction) {
            memset(pending, 0, search->words * sizeof *pending);
            continue;
        }
        for (size_t word = 0; compares && word < search->words; word++)
            for (uint64_t left = pending[word]; left; left &= left - 1)
                compare(search, word * WORD_BITS + __builtin_ctzll(left), i);
        pending[i / WORD_BITS] |= UINT64_C(1) << i % WORD_BITS;
    }
}

static void search_function(struct search *search, LLVMValueRef function)
{
    search->lanes.proofs = 0;
    rh_uniformity_init_over_time(&search->lanes.fixed, search->unit, function);
    list_reaches(search);
    search->runs = RH_NEW(&search->unit->arena, struct run *, search->count);
    for (size_t i = 0; i < search->count;)
        i = find_run(search, i);
    struct rh_basic_blocks blocks = search->lanes.fixed.cfg.blocks;
    size_t words = search->words;
    uint64_t *at_start = RH_NEW(&search->unit->arena, uint64_t, (blocks.count + 1) * words);
    uint64_t *pending = at_start + blocks.count * words;
    for (bool changed = true; changed;) {
        changed = false;
        RH_EACH_OF (block, blocks) {
            walk_block(search, block, memcpy(pending, at_start + block->index * words, words * sizeof *pending), false);
            RH_EACH_OF (next, block->successors)
                for (size_t word = 0; word < words; word++) {
                    changed |= next->index <= block->index && pending[word] & ~at_start[next->index * words + word];
                    at_start[next->index * words + word] |= pending[word];
                }
        }
    }
    RH_EACH_OF (block, blocks)
        walk_block(search, block, at_start + block->index * words, true);
    for (size_t i = 0; i < search->count; i++)
        if (search->roles[i])
            rh_map_at(&search->found.roles, search->reaches[i].instruction)->number |= search->roles[i];
}

struct rh_exchanges rh_find_exchanges(struct rh_unit *unit)
{
    struct search search = {.unit = unit, .effects = {.arena = &unit->arena}, .found.roles = {.arena = &unit->arena}};
    summarise_functions(&search);
    RH_EACH_FUNCTION (function, unit->module)
        if (!LLVMIsDeclaration(function))
            search_function(&search, function);
    return search.found;
}

/* The note is on the accesses that are free, since LLVM may drop it. */
struct rh_exchanges rh_note_exchanges(struct rh_unit *unit)
{
    struct rh_exchanges exchanges = rh_find_exchanges(unit);
    unit->lockstep = exchanges.summary;
    RH_EACH_FUNCTION (function, unit->module)
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (access, block)
                if (unit->lockstep.in_loops && rh_accessed_pointer(access) &&
                    !(rh_map_get(&exchanges.roles, access).number & RH_EXCHANGE_IN_LOOP))
                    rh_set_metadata(access, ORDER_FREE, LLVMMDNodeInContext2(unit->context, NULL, 0));
    return exchanges;
}

bool rh_needs_trips_in_step(const struct rh_unit *unit, LLVMValueRef access)
{
    return unit->lockstep.in_loops && !rh_metadata(access, ORDER_FREE);
}

void rh_synchronise_before(struct rh_unit *unit, LLVMValueRef instruction)
{
    rh_position_before(unit->builder, instruction);
    LLVMValueRef mask =
        rh_build_lanes_op(unit->builder, RH_OP_ACTIVE_MASK, LLVMInt64TypeInContext(unit->context), NULL, 0);
    rh_build_lanes_op(unit->builder, RH_OP_WARP_SYNC, LLVMVoidTypeInContext(unit->context), RH_VALUES(mask));
}
