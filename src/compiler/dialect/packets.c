/* Clang reads the sizes of a launch from two records that AMD's runtime gives a kernel: the dispatch packet and the
 * implicit arguments. There are no such records here, so each load of a size becomes the size. */
#include "compiler/dialect/builtins.h"
#include "compiler/ir/ops.h"

/* Each has three axes in a row. */
static const struct field {
    char record; /* the first letter of its intrinsic */
    unsigned offset, bytes;
    bool by_threads, by_blocks; /* the factors that it has */
} fields[] = {
    {'d', 4, 2, true, false},
    {'d', 12, 4, true, true},
    {'i', 0, 4, false, true},
    {'i', 12, 2, true, false},
};

static const struct field *find_field(char record, int64_t offset, LLVMTypeRef type, unsigned *axis)
{
    for (const struct field *field = fields; field < fields + RH_COUNT(fields); field++)
        for (*axis = 0; *axis < 3; ++*axis)
            if (field->record == record && offset == field->offset + *axis * field->bytes &&
                type == LLVMIntTypeInContext(LLVMGetTypeContext(type), 8 * field->bytes))
                return field;
    return NULL;
}

static LLVMValueRef build_size(struct rh_unit *unit, const struct field *field, unsigned axis)
{
    LLVMTypeRef i32 = LLVMInt32TypeInContext(unit->context);
    LLVMValueRef one = rh_integer(i32, 1);
    LLVMValueRef threads = field->by_threads ? rh_build_op(unit->builder, RH_OP_BLOCK_DIM_X + axis, i32) : one;
    LLVMValueRef blocks = field->by_blocks ? rh_build_op(unit->builder, RH_OP_GRID_DIM_X + axis, i32) : one;
    return LLVMBuildTrunc(unit->builder, LLVMBuildMul(unit->builder, threads, blocks, ""),
                          LLVMIntTypeInContext(unit->context, 8 * field->bytes), "");
}

static bool adds_bytes(LLVMValueRef user)
{
    return LLVMIsAGetElementPtrInst(user) && LLVMGetNumOperands(user) == 2 &&
           LLVMIsAConstantInt(LLVMGetOperand(user, 1)) &&
           LLVMGetGEPSourceElementType(user) == LLVMInt8TypeInContext(LLVMGetValueContext(user));
}

/* Returns whether all uses are loads of sizes. Replaces them, unless `unit` is NULL. */
static bool visit(struct rh_unit *unit, LLVMValueRef pointer, char record, int64_t offset)
{
    RH_EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        unsigned axis = 0;
        const struct field *field = LLVMIsALoadInst(user) ? find_field(record, offset, LLVMTypeOf(user), &axis) : NULL;
        if (!field && !(adds_bytes(user) &&
                        visit(unit, user, record, offset + LLVMConstIntGetSExtValue(LLVMGetOperand(user, 1)))))
            return false;
        if (!unit)
            continue;
        rh_position_before(unit->builder, user);
        rh_replace(user, field ? build_size(unit, field, axis) : LLVMGetPoison(LLVMTypeOf(user)));
    }
    return true;
}

const char *rh_packet_objection(LLVMValueRef call, const char *stem)
{
    return visit(NULL, call, *stem, 0) ? NULL : "";
}

LLVMValueRef rh_build_packet(struct rh_unit *unit, LLVMValueRef call, const char *stem)
{
    visit(unit, call, *stem, 0);
    return LLVMGetPoison(LLVMTypeOf(call));
}
