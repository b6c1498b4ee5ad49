/* Work that has no vector form is done in a loop over the active lanes, through scratch space. */
#include "compiler/analysis/pointers.h"
#include "compiler/analysis/ranges.h"
#include "compiler/cpu/vector/vector.h"

enum { MAX_TERMS = 4, BATCH = 8, MOST_MASK_LOOPS = 64 };

struct terms {
    struct rh_emitter *e;
    LLVMValueRef uniform; /* a byte offset */
    struct {
        LLVMValueRef index;
        int64_t scale;
    } varying[MAX_TERMS];
    unsigned count;
};

static void add_term(void *context, LLVMValueRef index, int64_t scale)
{
    struct terms *terms = context;
    struct rh_emitter *e = terms->e;
    struct rh_traits traits = rh_traits_of(e->analysis, index);
    if (rh_surely_uniform(&traits)) {
        LLVMValueRef wide = LLVMBuildIntCast2(e->builder, rh_scalar(e, index, 0), e->i64, true, "");
        wide = LLVMBuildMul(e->builder, wide, rh_i64(e, scale), "");
        terms->uniform = LLVMBuildAdd(e->builder, terms->uniform, wide, "");
    } else if (terms->count++ < MAX_TERMS) {
        terms->varying[terms->count - 1].index = index;
        terms->varying[terms->count - 1].scale = scale;
    }
}

/* Half as many bytes to move, and what gather instructions take. */
static struct rh_address narrow_index(struct rh_emitter *e, LLVMValueRef index, int64_t scale)
{
    struct rh_address address = {.scale = scale, .is_signed = true};
    if (LLVMIsASExtInst(index) || LLVMIsAZExtInst(index)) {
        address.is_signed = LLVMIsASExtInst(index) || LLVMGetNNeg(index);
        index = LLVMGetOperand(index, 0);
    }
    address.index = rh_vector(e, address.term = index);
    if (rh_was_widened(index))
        address.index = LLVMBuildTrunc(e->builder, address.index, rh_wide(e, e->i32), "");
    if (LLVMGetIntTypeWidth(LLVMTypeOf(index)) < 32) {
        address.index = LLVMBuildIntCast2(e->builder, address.index, rh_wide(e, e->i32), address.is_signed, "");
        address.is_signed = true;
    }
    return address;
}

static struct rh_address sum_terms(const struct terms *terms, LLVMTypeRef type)
{
    struct rh_emitter *e = terms->e;
    uint64_t scales = 8;
    for (unsigned i = 0; i < terms->count; i++)
        scales |= (uint64_t)terms->varying[i].scale;
    struct rh_address address = {
        .index = LLVMConstNull(rh_wide(e, type)), .scale = (int64_t)(scales & -scales), .is_signed = true};
    for (unsigned i = 0; i < terms->count; i++) {
        LLVMValueRef term = rh_vector(e, terms->varying[i].index);
        LLVMValueRef factor = rh_integers(e, type, terms->varying[i].scale / address.scale);
        term = LLVMBuildMul(e->builder, LLVMBuildIntCast2(e->builder, term, rh_wide(e, type), true, ""), factor, "");
        address.index = LLVMBuildAdd(e->builder, address.index, term, "");
    }
    return address;
}

static bool is_extended_word(const struct terms *terms)
{
    LLVMValueRef index = terms->varying[0].index;
    return terms->varying[0].scale == 4 && (LLVMIsASExtInst(index) || (LLVMIsAZExtInst(index) && LLVMGetNNeg(index)));
}

static uint64_t reach_of(const struct terms *terms, LLVMValueRef pointer)
{
    const struct rh_cfg *cfg = &terms->e->analysis->cfg;
    uint64_t reach = 0;
    for (unsigned i = 0; i < terms->count; i++) {
        LLVMValueRef index = terms->varying[i].index;
        uint64_t scale = (uint64_t)terms->varying[i].scale;
        if (rh_integer_bits(index) > 64 || scale > INT16_MAX)
            return 0;
        struct rh_bounds bounds = rh_bounds_of(cfg, rh_cfg_block_of(cfg, pointer), index);
        if (bounds.low < 0 || bounds.high > INT32_MAX)
            return 0;
        reach += (uint64_t)bounds.high * scale;
    }
    return reach;
}

struct rh_address rh_address_of(struct rh_emitter *e, LLVMValueRef pointer)
{
    struct terms terms = {.e = e, .uniform = rh_i64(e, 0)};
    struct rh_traits traits = rh_traits_of(e->analysis, pointer);
    LLVMValueRef root = pointer;
    while (!rh_surely_uniform(&traits) && (LLVMIsAGetElementPtrInst(root) || LLVMIsAAddrSpaceCastInst(root))) {
        if (LLVMIsAGetElementPtrInst(root)) {
            LLVMValueRef constant = rh_i64(e, rh_walk_gep(e->analysis->layout, root, add_term, &terms));
            terms.uniform = LLVMBuildAdd(e->builder, terms.uniform, constant, "");
        }
        root = LLVMGetOperand(root, 0);
        traits = rh_traits_of(e->analysis, root);
    }
    if (!rh_surely_uniform(&traits) || terms.count > MAX_TERMS)
        return (struct rh_address){.index = rh_reinterpret(e, rh_vector(e, pointer), rh_wide(e, e->pointer))};

    /* Shared and private memory are small enough for offsets of 32 bits. */
    bool is_small = traits.place != RH_PLACE_ANY;
    struct rh_address address = terms.count == 1 && (!is_small || is_extended_word(&terms))
                                    ? narrow_index(e, terms.varying[0].index, terms.varying[0].scale)
                                    : sum_terms(&terms, is_small ? e->i32 : e->i64);
    address.reach = reach_of(&terms, pointer);
    address.base = rh_reinterpret(e, rh_scalar(e, root, 0), e->pointer);
    address.base = LLVMBuildGEP2(e->builder, e->i8, address.base, &terms.uniform, 1, "");
    return address;
}

/* The type in which a scalar lies in scratch space: vectors of odd integers are not arrays of them. */
static LLVMTypeRef stored_type(struct rh_emitter *e, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind)
        return type;
    unsigned bits = 8;
    while (bits < LLVMGetIntTypeWidth(type))
        bits *= 2;
    return LLVMIntTypeInContext(e->simd->unit->context, bits);
}

static unsigned spilled_size(struct rh_emitter *e, LLVMTypeRef type)
{
    if (!rh_is_compound(type))
        return e->width * LLVMABISizeOfType(e->analysis->layout, stored_type(e, type));
    unsigned size = 0;
    for (unsigned i = 0; i < rh_member_count(type); i++)
        size += spilled_size(e, rh_member_type(type, i));
    return size;
}

/* Stores `value`, or loads if it is NULL. Each scalar of an aggregate has an array of its own. */
static LLVMValueRef move(struct rh_emitter *e, LLVMTypeRef type, LLVMValueRef memory, LLVMValueRef lane,
                         LLVMValueRef value)
{
    LLVMTypeRef form = lane ? type : rh_wide(e, type);
    if (rh_is_compound(type)) {
        LLVMValueRef result = LLVMGetPoison(form);
        for (unsigned i = 0; i < rh_member_count(type); i++) {
            LLVMTypeRef member = rh_member_type(type, i);
            LLVMValueRef moved = move(e, member, memory, lane, value ? rh_get_member(e, value, i) : NULL);
            result = value ? value : rh_set_member(e, result, i, moved);
            memory = rh_byte_offset(e, memory, spilled_size(e, member));
        }
        return result;
    }
    LLVMTypeRef stored = stored_type(e, type), stored_form = lane ? stored : rh_wide(e, stored);
    memory = lane ? LLVMBuildGEP2(e->builder, stored, memory, &lane, 1, "") : memory;
    if (!value)
        return LLVMBuildTrunc(e->builder, rh_load(e, stored_form, memory, 1), form, "");
    /* Volatile, or the optimiser would take lanes out of the register, which costs more than these loads. */
    LLVMSetVolatile(rh_store(e, LLVMBuildZExt(e->builder, value, stored_form, ""), memory, 1), !lane);
    return value;
}

struct rh_spilled rh_reserve(struct rh_emitter *e, LLVMTypeRef type)
{
    return (struct rh_spilled){.type = type, .memory = rh_scratch(e, spilled_size(e, type))};
}

void rh_put(struct rh_emitter *e, const struct rh_spilled *spilled, LLVMValueRef lane, LLVMValueRef value)
{
    move(e, spilled->type, spilled->memory, lane, value);
}

struct rh_spilled rh_spill_address(struct rh_emitter *e, struct rh_address address, LLVMTypeRef type)
{
    struct rh_spilled spilled = rh_reserve(e, LLVMGetElementType(LLVMTypeOf(address.index)));
    rh_put(e, &spilled, NULL, address.index);
    spilled.address = address;
    spilled.type = type;
    return spilled;
}

struct rh_spilled rh_spill(struct rh_emitter *e, LLVMValueRef operand)
{
    struct rh_traits traits = rh_traits_of(e->analysis, operand);
    LLVMTypeRef type = LLVMTypeOf(operand);
    if (rh_surely_uniform(&traits))
        return (struct rh_spilled){.type = type, .scalar = rh_scalar(e, operand, 0)};
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        return rh_spill_address(e, rh_address_of(e, operand), type);
    LLVMValueRef vector = rh_vector(e, operand);
    struct rh_spilled spilled = rh_reserve(e, type);
    rh_put(e, &spilled, NULL, vector);
    return spilled;
}

LLVMValueRef rh_fetch(struct rh_emitter *e, const struct rh_spilled *spilled, LLVMValueRef lane)
{
    const struct rh_address *address = &spilled->address;
    if (spilled->scalar)
        return spilled->scalar;
    if (!address->index)
        return move(e, spilled->type, spilled->memory, lane, NULL);
    LLVMValueRef value = move(e, LLVMGetElementType(LLVMTypeOf(address->index)), spilled->memory, lane, NULL);
    if (address->base) {
        value = LLVMBuildIntCast2(e->builder, value, e->i64, address->is_signed, "");
        value = LLVMBuildMul(e->builder, value, rh_i64(e, address->scale), "");
        value = LLVMBuildGEP2(e->builder, e->i8, address->base, &value, 1, "");
    }
    return rh_reinterpret(e, value, spilled->type);
}

static struct rh_lane_counter begin_counter(struct rh_emitter *e, LLVMValueRef start)
{
    LLVMBasicBlockRef before = LLVMGetInsertBlock(e->builder);
    struct rh_lane_counter counter = {.head = rh_new_block(e)};
    LLVMBuildBr(e->builder, counter.head);
    rh_enter(e, counter.head);
    counter.value = LLVMBuildPhi(e->builder, LLVMTypeOf(start), "");
    LLVMAddIncoming(counter.value, &start, &before, 1);
    return counter;
}

/* Returns the branch. */
static LLVMValueRef end_counter(struct rh_emitter *e, const struct rh_lane_counter *counter, LLVMValueRef next,
                                unsigned end)
{
    LLVMBasicBlockRef last = LLVMGetInsertBlock(e->builder), done = rh_new_block(e);
    LLVMAddIncoming(counter->value, &next, &last, 1);
    LLVMValueRef ends = LLVMBuildICmp(e->builder, LLVMIntEQ, next, rh_integer(LLVMTypeOf(next), end), "");
    LLVMValueRef latch = LLVMBuildCondBr(e->builder, ends, done, counter->head);
    rh_enter(e, done);
    return latch;
}

/* A full warp's loop counts, in batches that can be unrolled. Any other takes the lowest bit of what is left of the
 * mask. */
struct rh_lane_loop rh_begin_lanes(struct rh_emitter *e, bool may_unroll)
{
    struct rh_lane_loop loop = {0};
    if (!rh_is_full(e, e->mask) || e->cold) {
        LLVMValueRef mask = e->mask;
        loop.outer = begin_counter(e, mask);
        e->mask = loop.outer.value;
        loop.lane = rh_end_lane(e, false);
        e->mask = mask;
        return loop;
    }
    loop.batch = may_unroll && e->unrolled_left ? RH_MIN(e->width, BATCH) : 1;
    e->unrolled_left -= loop.batch > 1;
    loop.outer = begin_counter(e, rh_i64(e, 0));
    loop.lane = loop.outer.value;
    if (loop.batch > 1) {
        loop.inner = begin_counter(e, rh_i64(e, 0));
        loop.lane = LLVMBuildAdd(e->builder, loop.lane, loop.inner.value, "");
    }
    return loop;
}

void rh_end_lanes(struct rh_emitter *e, const struct rh_lane_loop *loop)
{
    LLVMValueRef progress = loop->outer.value;
    if (!loop->batch) {
        LLVMValueRef below = LLVMBuildAdd(e->builder, progress, LLVMConstAllOnes(e->mask_type), "");
        LLVMValueRef latch = end_counter(e, &loop->outer, LLVMBuildAnd(e->builder, progress, below, ""), 0);
        /* LLVM unrolls those whose mask is constant, and each time forgets what it knew of the whole function. */
        if (++e->mask_loops > MOST_MASK_LOOPS)
            rh_forbid_unrolling(latch);
        return;
    }
    if (loop->batch > 1)
        end_counter(e, &loop->inner, LLVMBuildAdd(e->builder, loop->inner.value, rh_i64(e, 1), ""), loop->batch);
    rh_forbid_unrolling(
        end_counter(e, &loop->outer, LLVMBuildAdd(e->builder, progress, rh_i64(e, loop->batch), ""), e->width));
}

LLVMValueRef rh_copy_in_lane(struct rh_emitter *e, LLVMValueRef instruction, LLVMValueRef *inputs)
{
    if (LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction))
        return rh_scalar_atomic(e, instruction, inputs);
    return rh_copy(e, instruction, inputs);
}

LLVMValueRef rh_serialize(struct rh_emitter *e, LLVMValueRef instruction)
{
    unsigned count = rh_input_count(instruction);
    struct rh_spilled *spilled = RH_NEW(e->analysis->arena, struct rh_spilled, count);
    LLVMValueRef *inputs = RH_NEW(e->analysis->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        spilled[i] = rh_spill(e, LLVMGetOperand(instruction, i));
    bool used = LLVMGetFirstUse(instruction);
    struct rh_spilled results = used ? rh_reserve(e, LLVMTypeOf(instruction)) : (struct rh_spilled){0};

    struct rh_lane_loop loop = rh_begin_lanes(e, true);
    for (unsigned i = 0; i < count; i++)
        inputs[i] = rh_fetch(e, &spilled[i], loop.lane);
    LLVMValueRef result = rh_copy_in_lane(e, instruction, inputs);
    if (used)
        rh_put(e, &results, loop.lane, result);
    rh_end_lanes(e, &loop);
    return used ? rh_fetch(e, &results, NULL) : NULL;
}
