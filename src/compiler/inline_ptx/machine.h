/* What the instructions are lowered with. A value is an integer as wide as its type in PTX, and a register is a local
 * variable, which preparation turns into SSA values like any other. */
#ifndef RH_COMPILER_INLINE_PTX_MACHINE_H
#define RH_COMPILER_INLINE_PTX_MACHINE_H

#include "compiler/inline_ptx/syntax/syntax.h"
#include "compiler/ir/ir.h"
#include "compiler/ir/map.h"
#include "compiler/ir/unit.h"
#include "util/words.h"

struct rh_ptx_machine {
    struct rh_unit *unit;
    LLVMBuilderRef builder;
    LLVMValueRef function, call;
    const struct rh_ptx_instruction *in;
    LLVMBasicBlockRef *labels; /* by the index of their instructions */
    struct rh_map carries;     /* from each function that has a carry flag to its variable */
    const char *objection;     /* why the instruction cannot be done after all */
};

#define RH_PTX(names, lower, operands, types, modifiers) void rh_ptx_##lower(struct rh_ptx_machine *m);
#include "compiler/inline_ptx/syntax/instructions.def" // NOLINT(readability-redundant-declaration)
#undef RH_PTX

/* registers.c */

/* A variable at the start of a function, which holds zero. */
LLVMValueRef rh_ptx_variable(struct rh_ptx_machine *m, LLVMValueRef function, LLVMTypeRef type);
/* Takes the low bits of a number or pointer, or extends them. */
LLVMValueRef rh_ptx_cast(struct rh_ptx_machine *m, LLVMValueRef value, LLVMTypeRef type, bool is_signed);
/* In the type that the source gave it, which may be a pointer. */
LLVMValueRef rh_ptx_contents(struct rh_ptx_machine *m, struct rh_ptx_register *reg);
/* The parts of a vector share the bits, the first being lowest. */
LLVMValueRef rh_ptx_read(struct rh_ptx_machine *m, const struct rh_ptx_operand *operand, struct rh_ptx_type type);
void rh_ptx_write(struct rh_ptx_machine *m, const struct rh_ptx_operand *operand, LLVMValueRef value, bool is_signed);

/* special.c */
LLVMValueRef rh_ptx_special(struct rh_ptx_machine *m, const char *name);

/* carry.c */
LLVMValueRef rh_ptx_carry_flag(struct rh_ptx_machine *m, LLVMValueRef function);
/* Once all statements are lowered, has the flags pass through calls and returns. */
void rh_ptx_pass_carries(struct rh_ptx_machine *m);

/* memory.c: a generic pointer, from a register that holds an address in the instruction's space. */
LLVMValueRef rh_ptx_address(struct rh_ptx_machine *m, const struct rh_ptx_operand *operand, bool is_shared);
/* Between a generic pointer and a 32-bit address in shared memory. */
LLVMValueRef rh_ptx_shared_address(struct rh_ptx_machine *m, LLVMValueRef pointer);
LLVMValueRef rh_ptx_shared_pointer(struct rh_ptx_machine *m, LLVMValueRef address);
void rh_ptx_build_fence(struct rh_ptx_machine *m, LLVMAtomicOrdering ordering, const char *scope);

/* compare.c: of integers, by the modifier that names an order. */
LLVMValueRef rh_ptx_order(struct rh_ptx_machine *m, LLVMValueRef a, LLVMValueRef b, bool is_signed);

/* warps.c: the value that another lane has, where the whole warp takes part. */
LLVMValueRef rh_ptx_from_lane(struct rh_ptx_machine *m, LLVMValueRef value, LLVMValueRef lane);

/* formats.c */

/* In the order that the device library numbers them. */
enum rh_ptx_rounding { RH_PTX_NEAREST, RH_PTX_DOWN, RH_PTX_UP, RH_PTX_TOWARD_ZERO };
enum rh_ptx_rounding rh_ptx_rounding(const struct rh_ptx_machine *m);
/* As the device library's names have it, such as "rtz". */
const char *rh_ptx_rounding_name(const struct rh_ptx_machine *m);
/* A double for 64 bits, and otherwise a float. */
LLVMTypeRef rh_ptx_real_type(const struct rh_ptx_machine *m, unsigned bits);
/* One element of a value as such a real, flushed if the instruction says so. */
LLVMValueRef rh_ptx_decode(struct rh_ptx_machine *m, LLVMValueRef value, struct rh_ptx_type type, unsigned index);
/* The bits of an element, after the instruction's rounding, flush and saturation. Takes a float or a double. */
LLVMValueRef rh_ptx_encode(struct rh_ptx_machine *m, LLVMValueRef real, struct rh_ptx_type type);

/* The instruction */

static inline bool is_named(const struct rh_ptx_machine *m, const char *names)
{
    return rh_word_matches(m->in->name, names);
}

/* Whether it has any of these modifiers. */
static inline bool has(const struct rh_ptx_machine *m, const char *modifiers)
{
    for (unsigned i = 0; i < m->in->modifier_count; i++)
        if (rh_word_matches(m->in->modifiers[i], modifiers))
            return true;
    return false;
}

static inline bool is_signed(const struct rh_ptx_machine *m, unsigned type)
{
    return m->in->types[type].kind == RH_PTX_SIGNED;
}

static inline bool is_real(struct rh_ptx_type type)
{
    return type.kind >= RH_PTX_FLOAT;
}

/* A scalar counts as a vector of one. */
static inline size_t part_count(const struct rh_ptx_operand *operand)
{
    return operand->kind == RH_PTX_VECTOR || operand->kind == RH_PTX_PAIR ? operand->count : 1;
}

static inline const struct rh_ptx_operand *part(const struct rh_ptx_operand *operand, size_t index)
{
    return part_count(operand) > 1 ? &operand->parts[index] : operand;
}

static inline LLVMValueRef source_as(struct rh_ptx_machine *m, unsigned operand, unsigned bits)
{
    return rh_ptx_read(m, &m->in->operands[operand], (struct rh_ptx_type){"", RH_PTX_BITS, bits, 1});
}

/* In the instruction's last type. */
static inline LLVMValueRef source(struct rh_ptx_machine *m, unsigned operand)
{
    return rh_ptx_read(m, &m->in->operands[operand], m->in->types[m->in->type_count - 1]);
}

/* To the first operand, which may be wider. */
static inline void deliver(struct rh_ptx_machine *m, LLVMValueRef value)
{
    rh_ptx_write(m, m->in->operands, value, is_signed(m, 0));
}

/* To the p of d|p, if there is one. */
static inline void deliver_second(struct rh_ptx_machine *m, LLVMValueRef value)
{
    if (m->in->operands->kind == RH_PTX_PAIR)
        rh_ptx_write(m, part(m->in->operands, 1), value, false);
}

/* Integers */

static inline LLVMTypeRef integer_type(const struct rh_ptx_machine *m, unsigned bits)
{
    return LLVMIntTypeInContext(m->unit->context, bits);
}

static inline LLVMValueRef number(const struct rh_ptx_machine *m, unsigned bits, int64_t value)
{
    return rh_integer(integer_type(m, bits), value);
}

static inline LLVMValueRef like(LLVMValueRef model, int64_t value)
{
    return rh_integer(LLVMTypeOf(model), value);
}

static inline LLVMValueRef resize(struct rh_ptx_machine *m, LLVMValueRef value, unsigned bits, bool as_signed)
{
    return LLVMBuildIntCast2(m->builder, value, integer_type(m, bits), as_signed, "");
}

static inline LLVMValueRef binary(struct rh_ptx_machine *m, LLVMOpcode opcode, LLVMValueRef a, LLVMValueRef b)
{
    return LLVMBuildBinOp(m->builder, opcode, a, b, "");
}

static inline LLVMValueRef apply(struct rh_ptx_machine *m, LLVMOpcode opcode, LLVMValueRef a, int64_t b)
{
    return binary(m, opcode, a, like(a, b));
}

static inline LLVMValueRef test(struct rh_ptx_machine *m, LLVMIntPredicate predicate, LLVMValueRef a, int64_t b)
{
    return LLVMBuildICmp(m->builder, predicate, a, like(a, b), "");
}

static inline LLVMValueRef choose(struct rh_ptx_machine *m, LLVMValueRef condition, LLVMValueRef a, LLVMValueRef b)
{
    return LLVMBuildSelect(m->builder, condition, a, b, "");
}

/* One that is overloaded on the type of its first argument. */
static inline LLVMValueRef intrinsic(struct rh_ptx_machine *m, const char *name, LLVMValueRef *arguments,
                                     unsigned count)
{
    return rh_build_intrinsic(m->builder, name, RH_TYPES(LLVMTypeOf(*arguments)), arguments, count);
}

/* The element at an index, of a value whose elements have that many bits. */
static inline LLVMValueRef element(struct rh_ptx_machine *m, LLVMValueRef value, unsigned bits, unsigned index)
{
    return resize(m, index ? apply(m, LLVMLShr, value, (int64_t)bits * index) : value, bits, false);
}

/* Puts one there, where `whole` has zeros. */
static inline LLVMValueRef with_element(struct rh_ptx_machine *m, LLVMValueRef whole, unsigned index,
                                        LLVMValueRef value)
{
    int64_t offset = (int64_t)rh_integer_bits(value) * index;
    value = resize(m, value, rh_integer_bits(whole), false);
    value = offset ? apply(m, LLVMShl, value, offset) : value;
    return LLVMIsNull(whole) ? value : binary(m, LLVMOr, whole, value);
}

/* Clamps a signed value to the range of a narrower integer. */
static inline LLVMValueRef saturate(struct rh_ptx_machine *m, LLVMValueRef value, unsigned bits, bool as_signed)
{
    int64_t most = (int64_t)(UINT64_MAX >> (64 - bits + as_signed));
    value = intrinsic(m, "llvm.smax", RH_VALUES(value, like(value, as_signed ? ~most : 0)));
    return intrinsic(m, "llvm.smin", RH_VALUES(value, like(value, most)));
}

#endif
