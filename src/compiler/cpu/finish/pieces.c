/* LLVM's register allocator takes time in the product of a function's basic blocks and its long-lived values, and
 * other passes in the square of the blocks. So a very long function is cut into pieces, each a function that holds
 * a run of the blocks in their order. An edge between two pieces becomes a tail call, and a value that crosses goes
 * through a frame in memory, as it would if it were spilt. What is left of the function holds that frame, and calls the
 * first piece. */
#include <llvm-c/Target.h>

#include "abi/cpu.h"
#include "compiler/cpu/finish/cuts.h"
#include "compiler/cpu/finish/finish.h"
#include "compiler/ir/ir.h"
#include "compiler/pass/pass.h"

enum { MANY_USES = 16 }; /* of a value that a piece loads once, at its start, so that it may get a register */

enum parameter { BLOCK, FRAME, ENTRY, PARAMETER_COUNT };

struct piece {
    LLVMValueRef function, entries; /* the second is its switch */
    unsigned entry_count;
};

struct pass {
    struct rh_unit *unit;
    LLVMBuilderRef builder;
    LLVMValueRef function, frame;
    LLVMTypeRef i32;
    struct rh_cfg cfg;
    struct piece *pieces;
    const unsigned *piece_of; /* by block */
    struct rh_map slots;      /* by value: one more than its offset in the frame */
    uint64_t frame_size;
};

static unsigned alignment_of(const struct pass *pass, LLVMTypeRef type)
{
    return RH_MIN(LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(pass->unit->module), type), (unsigned)RH_CACHE_LINE);
}

static uint64_t add_slot(struct pass *pass, LLVMTypeRef type)
{
    uint64_t slot = rh_align_up(pass->frame_size, alignment_of(pass, type));
    pass->frame_size = slot + LLVMABISizeOfType(LLVMGetModuleDataLayout(pass->unit->module), type);
    return slot;
}

static LLVMValueRef slot_address(const struct pass *pass, uint64_t slot)
{
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(pass->builder));
    LLVMValueRef offset = LLVMConstInt(pass->i32, slot, false);
    return LLVMBuildInBoundsGEP2(pass->builder, LLVMInt8TypeInContext(pass->unit->context),
                                 function == pass->function ? pass->frame : LLVMGetParam(function, FRAME), &offset, 1,
                                 "");
}

static LLVMValueRef load_slot(const struct pass *pass, uint64_t slot, LLVMTypeRef type)
{
    LLVMValueRef load = LLVMBuildLoad2(pass->builder, type, slot_address(pass, slot), "");
    LLVMSetAlignment(load, alignment_of(pass, type));
    return load;
}

static void store_slot(const struct pass *pass, uint64_t slot, LLVMValueRef value)
{
    if (!LLVMIsPoison(value))
        LLVMSetAlignment(LLVMBuildStore(pass->builder, value, slot_address(pass, slot)),
                         alignment_of(pass, LLVMTypeOf(value)));
}

static struct piece make_piece(const struct pass *pass)
{
    struct rh_unit *unit = pass->unit;
    LLVMTypeRef pointer = LLVMPointerTypeInContext(unit->context, 0);
    LLVMTypeRef type =
        LLVMFunctionType(LLVMVoidTypeInContext(unit->context), RH_TYPES(pointer, pointer, pass->i32), false);
    LLVMValueRef function = LLVMAddFunction(unit->module, rh_name(pass->function), type);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    rh_copy_attributes(&unit->arena, function, pass->function, LLVMAttributeFunctionIndex);
    rh_remove_attribute(function, LLVMAttributeFunctionIndex, "memory");
    rh_add_attribute(function, 1 + FRAME, "align", RH_CACHE_LINE);
    LLVMBasicBlockRef start = LLVMAppendBasicBlockInContext(unit->context, function, "");
    LLVMBasicBlockRef never = LLVMAppendBasicBlockInContext(unit->context, function, "");
    LLVMPositionBuilderAtEnd(pass->builder, never);
    LLVMBuildUnreachable(pass->builder);
    LLVMPositionBuilderAtEnd(pass->builder, start);
    return (struct piece){function, LLVMBuildSwitch(pass->builder, LLVMGetParam(function, ENTRY), never, 1), 0};
}

/* Returns the number of a new way into a block's piece, and leaves the builder ahead of its jump to the block. */
static LLVMValueRef add_entry(struct pass *pass, const struct rh_basic_block *block)
{
    struct piece *piece = &pass->pieces[pass->piece_of[block->index]];
    LLVMValueRef number = LLVMConstInt(pass->i32, piece->entry_count++, false);
    LLVMBasicBlockRef entry = LLVMAppendBasicBlockInContext(pass->unit->context, piece->function, "");
    LLVMAddCase(piece->entries, number, entry);
    LLVMPositionBuilderAtEnd(pass->builder, entry);
    LLVMPositionBuilderBefore(pass->builder, LLVMBuildBr(pass->builder, block->ref));
    return number;
}

static LLVMValueRef call_piece(const struct pass *pass, unsigned piece, LLVMValueRef frame, LLVMValueRef entry)
{
    LLVMValueRef callee = pass->pieces[piece].function;
    LLVMValueRef block = LLVMGetParam(LLVMGetBasicBlockParent(LLVMGetInsertBlock(pass->builder)), BLOCK);
    return LLVMBuildCall2(pass->builder, LLVMGlobalGetValueType(callee), callee, RH_VALUES(block, frame, entry), "");
}

/* Returns the tail call, in a new block that takes the place of the edge. */
static LLVMValueRef add_exit(const struct pass *pass, const struct rh_basic_block *from,
                             const struct rh_basic_block *to, LLVMValueRef entry)
{
    LLVMValueRef function = LLVMGetBasicBlockParent(from->ref), jump = LLVMGetBasicBlockTerminator(from->ref);
    LLVMBasicBlockRef exit = LLVMAppendBasicBlockInContext(pass->unit->context, function, "");
    for (unsigned i = 0; i < from->successors.count; i++)
        if (from->successors.items[i] == to)
            LLVMSetSuccessor(jump, i, exit);
    LLVMPositionBuilderAtEnd(pass->builder, exit);
    LLVMValueRef call = call_piece(pass, pass->piece_of[to->index], LLVMGetParam(function, FRAME), entry);
    LLVMSetTailCallKind(call, LLVMTailCallKindMustTail);
    LLVMBuildRetVoid(pass->builder);
    return call;
}

/* What comes from other pieces arrives in a slot of its own. `calls` has the exit of each such predecessor. */
static void reroute_phi(struct pass *pass, LLVMValueRef phi, LLVMBasicBlockRef entry, const struct rh_map *calls)
{
    uint64_t slot = add_slot(pass, LLVMTypeOf(phi));
    LLVMPositionBuilderBefore(pass->builder, LLVMGetBasicBlockTerminator(entry));
    LLVMValueRef arrived = load_slot(pass, slot, LLVMTypeOf(phi));
    LLVMPositionBuilderBefore(pass->builder, phi);
    LLVMValueRef new_phi = LLVMBuildPhi(pass->builder, LLVMTypeOf(phi), "");
    LLVMAddIncoming(new_phi, &arrived, &entry, 1);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        LLVMValueRef call = rh_map_get(calls, from).pointer;
        if (call) {
            LLVMPositionBuilderBefore(pass->builder, call);
            store_slot(pass, slot, value);
        } else {
            LLVMAddIncoming(new_phi, &value, &from, 1);
        }
    }
    rh_replace(phi, new_phi);
}

static void reroute_edges(struct pass *pass, const struct rh_basic_block *block)
{
    struct rh_map calls = {.arena = &pass->unit->arena};
    LLVMValueRef number = NULL;
    LLVMBasicBlockRef entry = NULL;
    RH_EACH_OF (from, block->predecessors) {
        if (pass->piece_of[from->index] == pass->piece_of[block->index] || rh_map_get(&calls, from->ref).pointer)
            continue;
        if (!number) {
            number = add_entry(pass, block);
            entry = LLVMGetInsertBlock(pass->builder);
        }
        rh_map_at(&calls, from->ref)->pointer = add_exit(pass, from, block, number);
    }
    RH_EACH_INSTRUCTION (phi, block->ref)
        if (entry && LLVMIsAPHINode(phi))
            reroute_phi(pass, phi, entry, &calls);
}

/* Variables stay behind, where they outlive the pieces. */
static void move_blocks(struct pass *pass, LLVMBasicBlockRef rest)
{
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(pass->function));
    bool has_result = LLVMGetTypeKind(result) != LLVMVoidTypeKind;
    uint64_t slot = has_result ? add_slot(pass, result) : 0;
    RH_EACH_BLOCK (block, pass->function) {
        if (block == rest)
            continue;
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(pass->pieces[pass->piece_of[rh_cfg_block(&pass->cfg, block)->index]].function,
                                     block);
        RH_EACH_INSTRUCTION (instruction, block) {
            if (LLVMIsAAllocaInst(instruction)) {
                LLVMPositionBuilderAtEnd(pass->builder, rest);
                rh_move_to_builder(pass->builder, instruction);
            } else if (rh_is_lifetime_mark(instruction)) {
                LLVMInstructionEraseFromParent(instruction);
            } else if (has_result && LLVMIsAReturnInst(instruction)) {
                LLVMPositionBuilderBefore(pass->builder, instruction);
                store_slot(pass, slot, LLVMGetOperand(instruction, 0));
                LLVMBuildRetVoid(pass->builder);
                LLVMInstructionEraseFromParent(instruction);
            }
        }
    }
    LLVMValueRef entry = add_entry(pass, pass->cfg.blocks.items[0]);
    LLVMPositionBuilderAtEnd(pass->builder, rest);
    call_piece(pass, 0, pass->frame, entry);
    LLVMBuildRet(pass->builder, has_result ? load_slot(pass, slot, result) : NULL);
}

/* Stores a value where it is made, the first time that its slot is asked for. */
static uint64_t slot_of(struct pass *pass, LLVMValueRef value)
{
    if (rh_map_get(&pass->slots, value).number)
        return rh_map_get(&pass->slots, value).number - 1;
    uint64_t slot = add_slot(pass, LLVMTypeOf(value));
    rh_map_at(&pass->slots, value)->number = slot + 1;
    LLVMValueRef after = LLVMIsAArgument(value) ? pass->frame : value;
    LLVMPositionBuilderBefore(pass->builder, LLVMIsAPHINode(after)
                                                 ? rh_first_after_phis(LLVMGetInstructionParent(after))
                                                 : LLVMGetNextInstruction(after));
    store_slot(pass, slot, value);
    return slot;
}

struct mending {
    struct rh_cfg cfg;
    bool **bypassed;      /* by block, once it is needed: the blocks that can be reached without it */
    struct rh_map *loads; /* by block */
    struct rh_map uses;   /* by value from another piece: how many it has in this one */
};

/* A piece has several entries, and may be irreducible, so the dominators of `cfg` do not serve. */
static bool is_bypassed(struct rh_arena *arena, struct mending *mending, struct rh_basic_block *block,
                        const struct rh_basic_block *later)
{
    bool **reached = &mending->bypassed[block->index];
    if (*reached || block == later)
        return block != later && (*reached)[later->index];
    *reached = RH_NEW(arena, bool, mending->cfg.blocks.count);
    (*reached)[0] = true;
    for (bool goes_back = true; goes_back;) {
        goes_back = false;
        RH_EACH_OF (from, mending->cfg.blocks)
            RH_EACH_OF (to, from->successors)
                if ((*reached)[from->index] && to != block && !(*reached)[to->index]) {
                    (*reached)[to->index] = true;
                    goes_back |= to->index < from->index;
                }
    }
    return (*reached)[later->index];
}

static void mend_operand(struct pass *pass, struct mending *mending, LLVMValueRef user, unsigned operand)
{
    LLVMValueRef value = LLVMGetOperand(user, operand), piece = mending->cfg.function;
    if (LLVMIsAArgument(value) ? LLVMGetParamParent(value) == piece : !LLVMIsAInstruction(value))
        return;
    if (value == LLVMGetParam(pass->function, BLOCK)) {
        LLVMSetOperand(user, operand, LLVMGetParam(piece, BLOCK));
        return;
    }
    struct rh_basic_block *home = LLVMIsAArgument(value) ? NULL : rh_cfg_block_of(&mending->cfg, value);
    struct rh_basic_block *block = LLVMIsAPHINode(user)
                                       ? rh_cfg_block(&mending->cfg, LLVMGetIncomingBlock(user, operand))
                                       : rh_cfg_block_of(&mending->cfg, user);
    if (home && !is_bypassed(&pass->unit->arena, mending, home, block))
        return;
    uint64_t slot = slot_of(pass, value);
    LLVMValueRef before = LLVMIsAPHINode(user) ? LLVMGetBasicBlockTerminator(block->ref) : user;
    if (!home && rh_map_get(&mending->uses, value).number >= MANY_USES) {
        block = mending->cfg.blocks.items[0];
        before = LLVMGetBasicBlockTerminator(block->ref);
    }
    for (const struct rh_loop *loop = block->loop; loop && !rh_loop_has(loop, home); loop = loop->parent) {
        const struct rh_basic_block *header = loop->header;
        unsigned ways_in = 0;
        RH_EACH_OF (predecessor, header->predecessors)
            ways_in += !rh_loop_has(loop, predecessor);
        if (ways_in > 1) /* the value may be made anew on one of them */
            break;
        block = header->dominator;
        before = LLVMGetBasicBlockTerminator(block->ref);
        if (block->loop != loop->parent)
            break;
    }
    union rh_word *load = rh_map_at(&mending->loads[block->index], value);
    if (!load->pointer) {
        LLVMPositionBuilderBefore(pass->builder, before);
        load->pointer = load_slot(pass, slot, LLVMTypeOf(value));
    }
    LLVMSetOperand(user, operand, load->pointer);
}

/* Phis come last, so that the first load of a value in a block is ahead of all its uses there. */
static void mend_values(struct pass *pass, LLVMValueRef piece)
{
    struct rh_arena *arena = &pass->unit->arena;
    struct mending mending = {.uses = {.arena = arena}};
    rh_cfg_init_any(&mending.cfg, arena, piece);
    mending.bypassed = RH_NEW(arena, bool *, mending.cfg.blocks.count);
    mending.loads = RH_NEW(arena, struct rh_map, mending.cfg.blocks.count);
    RH_EACH_OF (block, mending.cfg.blocks) {
        mending.loads[block->index].arena = arena;
        RH_EACH_INSTRUCTION (user, block->ref)
            for (int i = 0; i < LLVMGetNumOperands(user); i++)
                if (LLVMIsAInstruction(LLVMGetOperand(user, i)) &&
                    !rh_cfg_block_of(&mending.cfg, LLVMGetOperand(user, i)))
                    rh_map_at(&mending.uses, LLVMGetOperand(user, i))->number++;
    }
    for (int phis = 0; phis < 2; phis++)
        RH_EACH_OF (block, mending.cfg.blocks)
            RH_EACH_INSTRUCTION (user, block->ref)
                for (int i = 0; !!LLVMIsAPHINode(user) == phis && i < LLVMGetNumOperands(user); i++)
                    mend_operand(pass, &mending, user, i);
}

static void cut_into_pieces(struct rh_unit *unit, const struct rh_cutting *cutting)
{
    LLVMValueRef function = cutting->cfg.function;
    struct pass pass = {.unit = unit,
                        .builder = unit->builder,
                        .function = function,
                        .i32 = LLVMInt32TypeInContext(unit->context),
                        .cfg = cutting->cfg,
                        .pieces = RH_NEW(&unit->arena, struct piece, cutting->piece_count),
                        .piece_of = cutting->piece_of,
                        .slots = {.arena = &unit->arena}};
    for (unsigned i = 0; i < cutting->piece_count; i++)
        pass.pieces[i] = make_piece(&pass);
    LLVMBasicBlockRef rest = LLVMAppendBasicBlockInContext(unit->context, function, "");
    LLVMPositionBuilderAtEnd(pass.builder, rest);
    pass.frame = LLVMBuildAlloca(pass.builder, LLVMInt8TypeInContext(unit->context), "");
    LLVMSetAlignment(pass.frame, RH_CACHE_LINE);
    move_blocks(&pass, rest);
    RH_EACH_OF (block, pass.cfg.blocks)
        reroute_edges(&pass, block);
    for (unsigned i = 0; i < cutting->piece_count; i++)
        mend_values(&pass, pass.pieces[i].function);
    LLVMSetOperand(pass.frame, 0, LLVMConstInt(pass.i32, pass.frame_size, false));
    rh_remove_attribute(function, LLVMAttributeFunctionIndex, "memory");
}

void rh_cut_long_functions(struct rh_unit *unit, unsigned vector_bytes)
{
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    RH_EACH (LLVMValueRef, function, LLVMGetLastFunction(unit->module), LLVMGetPreviousFunction) {
        struct rh_cutting cutting;
        if (!rh_is_worth_cutting(unit, vector_bytes, function))
            continue;
        rh_pass_run(unit, function, RH_PASS_DROP_UNREACHED);
        rh_choose_cuts(unit, vector_bytes, function, &cutting);
        if (cutting.piece_count > 1)
            cut_into_pieces(unit, &cutting);
    }
}
