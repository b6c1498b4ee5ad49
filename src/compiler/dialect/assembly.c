/* Replaces a statement of inline assembly by what its instructions do, to values that stand for its registers. An
 * output that none writes is the input tied to it, and a clobber of memory is a fence within the thread. */
#include "compiler/dialect/assembly.h"

#include <stdio.h>
#include <string.h>

#include "compiler/dialect/names.h"
#include "compiler/dialect/words.h"
#include "compiler/ir/compound.h"
#include "compiler/ir/ops.h"

struct machine {
    struct rh_unit *unit;
    LLVMBuilderRef builder;
    LLVMTypeRef i32, i64, nothing;
    LLVMValueRef *values;            /* of the registers, each in whatever type last came to it */
    bool loads, stores, is_coherent; /* of the statement's accesses so far */
};

static LLVMValueRef word(const struct machine *m, uint32_t value)
{
    return rh_integer(m->i32, value);
}

static LLVMValueRef truth(const struct machine *m, bool value)
{
    return rh_integer(LLVMInt1TypeInContext(m->unit->context), value);
}

static LLVMValueRef read_as(struct machine *m, unsigned number, LLVMTypeRef type)
{
    return m->values[number] ? rh_build_resized(m->builder, m->values[number], type) : LLVMConstNull(type);
}

static LLVMValueRef apply(struct machine *m, LLVMOpcode opcode, LLVMValueRef value, uint32_t constant)
{
    return LLVMBuildBinOp(m->builder, opcode, value, word(m, constant), "");
}

static LLVMValueRef extract(struct machine *m, LLVMValueRef value, struct rh_part part, bool is_signed)
{
    if (part.width == 32)
        return value;
    return apply(m, is_signed ? LLVMAShr : LLVMLShr, apply(m, LLVMShl, value, 32 - part.offset - part.width),
                 32 - part.width);
}

static LLVMValueRef read_source(struct machine *m, const struct rh_source *source)
{
    LLVMValueRef value = source->number < 0 ? word(m, source->constant) : read_as(m, source->number, m->i32);
    value = extract(m, value, source->part, source->is_signed);
    value = source->is_absolute ? apply(m, LLVMAnd, value, INT32_MAX) : value;
    return source->is_negated ? apply(m, LLVMXor, value, 1u << 31) : value;
}

static LLVMValueRef place_result(struct machine *m, const struct rh_instruction *in, LLVMValueRef value,
                                 LLVMValueRef old)
{
    struct rh_part part = in->result.part;
    if (part.width == 32)
        return value;
    value = apply(m, LLVMShl, extract(m, value, (struct rh_part){0, part.width}, in->result.rest == RH_REST_SIGN),
                  part.offset);
    if (in->result.rest != RH_REST_KEPT)
        return value;
    return LLVMBuildOr(m->builder, value, apply(m, LLVMAnd, old, ~(((1u << part.width) - 1) << part.offset)), "");
}

static void compute(struct machine *m, const struct rh_instruction *in)
{
    LLVMValueRef sources[RH_MAX_SOURCES], old = read_as(m, in->target, m->i32);
    for (unsigned i = 0; i < RH_MAX_SOURCES; i++)
        sources[i] = i < in->source_count ? read_source(m, &in->sources[i]) : word(m, 0);
    LLVMValueRef control = word(m, in->dpp.control), rows = word(m, in->dpp.rows), banks = word(m, in->dpp.banks);
    if (in->dpp.is_used)
        sources[0] = rh_build_call(m->builder, "__rh_amdgcn_mov_dpp_i32", m->i32,
                                   RH_VALUES(sources[0], control, word(m, 15), word(m, 15), truth(m, true)));
    char name[RH_NAME_SIZE];
    snprintf(name, sizeof name, "__rh_isa_%s", in->mnemonic);
    LLVMValueRef value = rh_build_call(m->builder, name, m->i32,
                                       RH_VALUES(sources[0], sources[1], sources[2], old, truth(m, in->clamps)));
    value = place_result(m, in, value, old);
    if (in->dpp.is_used) {
        LLVMValueRef zeroes = truth(m, in->dpp.zeroes);
        LLVMValueRef writes =
            rh_build_call(m->builder, "__rh_dpp_writes", LLVMTypeOf(zeroes), RH_VALUES(control, rows, banks, zeroes));
        value = LLVMBuildSelect(m->builder, writes, value, old, "");
    }
    m->values[in->target] = value;
}

static void access(struct machine *m, const struct rh_instruction *in)
{
    LLVMTypeRef words = LLVMVectorType(m->i32, 4);
    LLVMValueRef address =
        read_as(m, in->sources[in->source_count - 1].number, LLVMPointerTypeInContext(m->unit->context, 0));
    LLVMValueRef offset = rh_integer(m->i64, in->access.offset);
    if (in->source_count > 1)
        offset = LLVMBuildAdd(
            m->builder, LLVMBuildZExt(m->builder, read_as(m, in->sources[0].number, m->i32), m->i64, ""), offset, "");
    address = LLVMBuildGEP2(m->builder, LLVMInt8TypeInContext(m->unit->context), address, &offset, 1, "");
    LLVMValueRef size = word(m, in->access.size), is_coherent = truth(m, in->access.is_coherent);
    m->is_coherent |= in->access.is_coherent;
    if (in->kind == RH_ASM_STORE) {
        m->stores = true;
        rh_build_call(m->builder, "__rh_isa_store", m->nothing,
                      RH_VALUES(address, read_as(m, in->target, words), size, is_coherent));
        return;
    }
    m->loads = true;
    LLVMValueRef value = rh_build_call(m->builder, "__rh_isa_load", words, RH_VALUES(address, size, is_coherent));
    if (in->access.is_signed)
        value = extract(m, rh_build_word(m->builder, value, 0), (struct rh_part){0, 8 * in->access.size}, true);
    m->values[in->target] = value;
}

static void fence(struct machine *m, LLVMAtomicOrdering ordering, const char *scope)
{
    LLVMBuildFenceSyncScope(m->builder, ordering, LLVMGetSyncScopeID(m->unit->context, scope, strlen(scope)), "");
}

/* A statement that only loads has to wait before anyone uses its results. That wait is for those loads alone. */
static void wait(struct machine *m, bool is_local)
{
    if (!m->loads || m->stores)
        fence(m, LLVMAtomicOrderingSequentiallyConsistent, is_local ? "workgroup" : "agent");
    else if (m->is_coherent)
        fence(m, LLVMAtomicOrderingAcquire, "agent");
}

static void run(struct machine *m, const struct rh_instruction *in)
{
    switch (in->kind) {
    case RH_ASM_NOTHING:
        break;
    case RH_ASM_COMPUTE:
        compute(m, in);
        break;
    case RH_ASM_LOAD:
    case RH_ASM_STORE:
        access(m, in);
        break;
    case RH_ASM_WAIT:
    case RH_ASM_LOCAL_WAIT:
        wait(m, in->kind == RH_ASM_LOCAL_WAIT);
        break;
    case RH_ASM_BARRIER:
    case RH_ASM_SLEEP:
        rh_build_op(m->builder, in->kind == RH_ASM_SLEEP ? RH_OP_YIELD : RH_OP_BARRIER, m->nothing);
        break;
    case RH_ASM_CLOCK:
    case RH_ASM_WALL_CLOCK:
        m->values[in->target] =
            rh_build_op(m->builder, in->kind == RH_ASM_CLOCK ? RH_OP_CLOCK : RH_OP_WALL_CLOCK, m->i64);
        break;
    }
}

static LLVMValueRef gather_results(struct machine *m, const struct rh_assembly *assembly, LLVMTypeRef type)
{
    LLVMValueRef results = LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMGetPoison(type) : NULL;
    for (unsigned i = 0, count = 0; i < assembly->register_count; i++) {
        if (!assembly->registers[i].is_result)
            continue;
        LLVMValueRef value = read_as(m, i, assembly->registers[i].type);
        if (!results)
            return value;
        results = rh_build_with_member(m->builder, results, count++, value);
    }
    return results;
}

bool rh_lower_assembly(struct rh_unit *unit, LLVMValueRef call)
{
    struct rh_assembly assembly;
    if (!rh_parse_assembly(&unit->arena, call, &assembly))
        return rh_unit_refuse(unit, call, assembly.refused);
    struct machine m = {unit,
                        unit->builder,
                        LLVMInt32TypeInContext(unit->context),
                        LLVMInt64TypeInContext(unit->context),
                        LLVMVoidTypeInContext(unit->context),
                        .values = RH_NEW(&unit->arena, LLVMValueRef, assembly.register_count + 1)};
    for (size_t i = 0; i < assembly.register_count; i++)
        m.values[assembly.registers[i].home] = assembly.registers[i].value;
    rh_position_before(unit->builder, call);
    if (assembly.clobbers_memory)
        fence(&m, LLVMAtomicOrderingSequentiallyConsistent, "singlethread");
    for (size_t i = 0; i < assembly.instruction_count; i++)
        run(&m, &assembly.instructions[i]);
    if (assembly.clobbers_memory && (m.loads || m.stores))
        fence(&m, LLVMAtomicOrderingSequentiallyConsistent, "singlethread");
    rh_replace(call, gather_results(&m, &assembly, LLVMTypeOf(call)));
    return true;
}
