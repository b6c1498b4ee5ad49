/* Loads, stores, atomics and fences. An address in any space but the shared one is also a generic address. */
#include <string.h>

#include "compiler/inline_ptx/machine.h"
#include "compiler/ir/compound.h"
#include "compiler/ir/ops.h"

#define SHARED "shared shared::cta"

static LLVMTypeRef pointer_type(const struct rh_ptx_machine *m, unsigned space)
{
    return LLVMPointerTypeInContext(m->unit->context, space);
}

static bool is_pointer(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

LLVMValueRef rh_ptx_shared_address(struct rh_ptx_machine *m, LLVMValueRef pointer)
{
    pointer = LLVMBuildAddrSpaceCast(m->builder, pointer, pointer_type(m, RH_SPACE_SHARED), "");
    return LLVMBuildPtrToInt(m->builder, pointer, integer_type(m, 32), "");
}

LLVMValueRef rh_ptx_shared_pointer(struct rh_ptx_machine *m, LLVMValueRef address)
{
    return rh_build_call(m->builder, "__rh_shared_pointer", pointer_type(m, RH_SPACE_GENERIC), &address, 1);
}

static LLVMValueRef pointer_in(struct rh_ptx_machine *m, const struct rh_ptx_operand *operand, bool is_shared)
{
    LLVMTypeRef generic = pointer_type(m, RH_SPACE_GENERIC);
    LLVMValueRef value = operand->kind == RH_PTX_REGISTER ? rh_ptx_contents(m, operand->reg)
                                                          : rh_ptx_read(m, operand, *rh_ptx_type_named("u64"));
    if (is_shared && !is_pointer(value))
        return rh_ptx_shared_pointer(m, rh_ptx_cast(m, value, integer_type(m, 32), false));
    if (!is_pointer(value) && rh_integer_bits(value) != 64)
        m->objection = "only an address in shared memory has fewer than 64 bits";
    return rh_ptx_cast(m, value, generic, false);
}

static LLVMValueRef advance(struct rh_ptx_machine *m, LLVMValueRef pointer, int64_t offset)
{
    return offset ? LLVMBuildGEP2(m->builder, integer_type(m, 8), pointer, RH_VALUES(number(m, 64, offset)), "")
                  : pointer;
}

LLVMValueRef rh_ptx_address(struct rh_ptx_machine *m, const struct rh_ptx_operand *operand, bool is_shared)
{
    return advance(m, pointer_in(m, operand->parts, is_shared), operand->integer);
}

void rh_ptx_convert_address(struct rh_ptx_machine *m)
{
    LLVMValueRef pointer = pointer_in(m, &m->in->operands[1], has(m, SHARED) && !has(m, "to"));
    if (has(m, SHARED) && has(m, "to"))
        pointer = rh_ptx_shared_address(m, pointer);
    else if (m->in->types->bits != 64)
        m->objection = "a generic address has 64 bits";
    deliver(m, pointer);
}

void rh_ptx_is_in_space(struct rh_ptx_machine *m)
{
    LLVMValueRef pointer = pointer_in(m, &m->in->operands[1], false);
    LLVMValueRef is_shared = rh_build_call(m->builder, rh_op_name(RH_OP_IS_SHARED), integer_type(m, 1), &pointer, 1);
    LLVMValueRef is_local = rh_build_call(m->builder, rh_op_name(RH_OP_IS_PRIVATE), integer_type(m, 1), &pointer, 1);
    deliver(m, has(m, "global")  ? LLVMBuildNot(m->builder, binary(m, LLVMOr, is_shared, is_local), "")
               : has(m, "local") ? is_local
                                 : is_shared);
}

/* Accesses ignore it. */
void rh_ptx_policy(struct rh_ptx_machine *m)
{
    deliver(m, number(m, 64, 0));
}

/* Order */

static const char *scope_of(const struct rh_ptx_machine *m)
{
    return has(m, "cta") ? "workgroup" : has(m, "sys") ? "" : "agent";
}

static unsigned scope_id(const struct rh_ptx_machine *m, const char *scope)
{
    return LLVMGetSyncScopeID(m->unit->context, scope, strlen(scope));
}

static LLVMAtomicOrdering ordering_of(const struct rh_ptx_machine *m, LLVMAtomicOrdering otherwise)
{
    return has(m, "acquire")   ? LLVMAtomicOrderingAcquire
           : has(m, "release") ? LLVMAtomicOrderingRelease
           : has(m, "acq_rel") ? LLVMAtomicOrderingAcquireRelease
                               : otherwise;
}

void rh_ptx_build_fence(struct rh_ptx_machine *m, LLVMAtomicOrdering ordering, const char *scope)
{
    LLVMBuildFenceSyncScope(m->builder, ordering, scope_id(m, scope), "");
}

void rh_ptx_fence(struct rh_ptx_machine *m)
{
    bool is_total = is_named(m, "membar") || has(m, "sc");
    rh_ptx_build_fence(
        m, ordering_of(m, is_total ? LLVMAtomicOrderingSequentiallyConsistent : LLVMAtomicOrderingAcquireRelease),
        scope_of(m));
}

/* For an access that cannot itself have the order. */
static void fence_before(struct rh_ptx_machine *m)
{
    if (has(m, "release acq_rel"))
        rh_ptx_build_fence(m, LLVMAtomicOrderingRelease, scope_of(m));
}

static void fence_after(struct rh_ptx_machine *m)
{
    if (has(m, "acquire acq_rel"))
        rh_ptx_build_fence(m, LLVMAtomicOrderingAcquire, scope_of(m));
}

/* Loads and stores */

struct access {
    unsigned count, bits; /* of its elements */
    bool is_atomic;       /* and so of one integer. A longer one is volatile, between fences */
    LLVMTypeRef type;
};

static struct access plan_access(struct rh_ptx_machine *m, const struct rh_ptx_operand *data)
{
    struct access access = {.count = has(m, "v4") ? 4 : has(m, "v2") ? 2 : 1, .bits = m->in->types->bits};
    unsigned total = access.count * access.bits;
    if (part_count(data) != access.count)
        m->objection = "the vector does not have as many parts as it says";
    access.is_atomic = has(m, "relaxed acquire release") && total <= 64;
    access.type = total <= 64 && (access.is_atomic || access.count == 1) ? integer_type(m, total)
                  : access.bits == 128 ? LLVMVectorType(integer_type(m, 32), total / 32)
                                       : LLVMVectorType(integer_type(m, access.bits), access.count);
    return access;
}

static bool is_by_members(const struct access *access)
{
    return rh_member_count(access->type) == access->count;
}

/* Programs go past the first cache in order to see what other blocks write. */
static void qualify(struct rh_ptx_machine *m, const struct access *access, LLVMValueRef instruction)
{
    LLVMSetAlignment(instruction, access->count * access->bits / 8);
    if (access->is_atomic) {
        LLVMSetOrdering(instruction, ordering_of(m, LLVMAtomicOrderingMonotonic));
        LLVMSetAtomicSyncScopeID(instruction, scope_id(m, scope_of(m)));
    } else {
        LLVMSetVolatile(instruction, has(m, "volatile relaxed acquire release cg cv wt") && !has(m, "nc"));
    }
}

void rh_ptx_load(struct rh_ptx_machine *m)
{
    const struct rh_ptx_operand *data = m->in->operands;
    struct access access = plan_access(m, data);
    LLVMValueRef value = LLVMBuildLoad2(m->builder, access.type, rh_ptx_address(m, data + 1, has(m, SHARED)), "");
    qualify(m, &access, value);
    if (!access.is_atomic)
        fence_after(m);
    if (!is_by_members(&access))
        value = rh_ptx_cast(m, value, integer_type(m, access.count * access.bits), false);
    for (unsigned i = 0; i < access.count && !m->objection; i++)
        rh_ptx_write(m, part(data, i),
                     is_by_members(&access) ? rh_build_member(m->builder, value, i) : element(m, value, access.bits, i),
                     is_signed(m, 0));
}

void rh_ptx_store(struct rh_ptx_machine *m)
{
    const struct rh_ptx_operand *data = &m->in->operands[1];
    struct access access = plan_access(m, data);
    LLVMValueRef value = is_by_members(&access) ? LLVMConstNull(access.type) : number(m, access.count * access.bits, 0);
    for (unsigned i = 0; i < access.count && !m->objection; i++) {
        LLVMValueRef next = rh_ptx_read(m, part(data, i), *m->in->types);
        value =
            is_by_members(&access) ? rh_build_with_member(m->builder, value, i, next) : with_element(m, value, i, next);
    }
    if (!access.is_atomic)
        fence_before(m);
    value = rh_ptx_cast(m, value, access.type, false);
    qualify(m, &access, LLVMBuildStore(m->builder, value, rh_ptx_address(m, m->in->operands, has(m, SHARED))));
}

/* cp.async is done at once. Its fourth operand is how much to read, or a predicate that says to read nothing. */
void rh_ptx_copy(struct rh_ptx_machine *m)
{
    const struct rh_ptx_operand *operands = m->in->operands;
    int64_t size = operands[2].integer;
    if (size != 4 && size != 8 && size != 16)
        m->objection = "it copies 4, 8 or 16 bytes";
    LLVMValueRef all = number(m, 32, size), read = all;
    if (m->in->operand_count - has(m, "L2::cache_hint") > 3)
        read = operands[3].kind == RH_PTX_REGISTER && operands[3].reg->bits == 1
                   ? choose(m, source_as(m, 3, 1), like(all, 0), all)
                   : source_as(m, 3, 32);
    LLVMValueRef to = rh_ptx_address(m, operands, true), from = rh_ptx_address(m, operands + 1, false);
    rh_build_call(m->builder, "__rh_ptx_copy", LLVMVoidTypeInContext(m->unit->context), RH_VALUES(to, from, all, read));
}

/* Atomics */

static LLVMAtomicRMWBinOp operation_of(const struct rh_ptx_machine *m)
{
    static const struct {
        const char *name;
        LLVMAtomicRMWBinOp of_unsigned, of_signed;
    } operations[] = {
        {"and", .of_unsigned = LLVMAtomicRMWBinOpAnd},          {"or", .of_unsigned = LLVMAtomicRMWBinOpOr},
        {"xor", .of_unsigned = LLVMAtomicRMWBinOpXor},          {"exch", .of_unsigned = LLVMAtomicRMWBinOpXchg},
        {"inc", .of_unsigned = LLVMAtomicRMWBinOpUIncWrap},     {"dec", .of_unsigned = LLVMAtomicRMWBinOpUDecWrap},
        {"min", LLVMAtomicRMWBinOpUMin, LLVMAtomicRMWBinOpMin}, {"max", LLVMAtomicRMWBinOpUMax, LLVMAtomicRMWBinOpMax},
    };
    for (size_t i = 0; i < RH_COUNT(operations); i++)
        if (has(m, operations[i].name))
            return is_signed(m, 0) ? operations[i].of_signed : operations[i].of_unsigned;
    return is_real(*m->in->types) ? LLVMAtomicRMWBinOpFAdd : LLVMAtomicRMWBinOpAdd;
}

static LLVMValueRef add_halves(struct rh_ptx_machine *m, LLVMValueRef pointer, LLVMValueRef value)
{
    struct rh_ptx_type type = *m->in->types;
    fence_before(m);
    LLVMValueRef old = rh_build_call(m->builder, "__rh_ptx_atomic_add_16", integer_type(m, 32),
                                     RH_VALUES(pointer, resize(m, value, 32, false), number(m, 1, type.count == 2),
                                               number(m, 1, type.kind == RH_PTX_BFLOAT)));
    fence_after(m);
    return resize(m, old, rh_integer_bits(value), false);
}

void rh_ptx_atomic(struct rh_ptx_machine *m)
{
    struct rh_ptx_type type = *m->in->types;
    unsigned at = is_named(m, "atom"), scope = scope_id(m, scope_of(m));
    LLVMAtomicOrdering ordering = ordering_of(m, LLVMAtomicOrderingMonotonic);
    LLVMValueRef pointer = rh_ptx_address(m, &m->in->operands[at], has(m, SHARED)), value = source(m, at + 1), old;
    if (has(m, "cas")) {
        old = LLVMBuildAtomicCmpXchgSyncScope(
            m->builder, pointer, value, source(m, at + 2), ordering,
            has(m, "acquire acq_rel") ? LLVMAtomicOrderingAcquire : LLVMAtomicOrderingMonotonic, scope);
        old = rh_build_member(m->builder, old, 0);
    } else if (type.bits == 16) {
        old = add_halves(m, pointer, value);
    } else {
        value = is_real(type) ? rh_ptx_cast(m, value, rh_ptx_real_type(m, type.bits), false) : value;
        old = LLVMBuildAtomicRMWSyncScope(m->builder, operation_of(m), pointer, value, ordering, scope);
    }
    if (at)
        deliver(m, old);
}
