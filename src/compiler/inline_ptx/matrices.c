/* The matrix instructions, by shuffles. A register of the warp holds a tile of eight rows, each spread over four lanes
 * in a row. The second factor of a product is held by columns in the same way. */
#include "compiler/inline_ptx/machine.h"
#include "compiler/ir/ops.h"

enum { ROWS = 8, ROW_LANES = 4, MAX_REGISTERS = 4 };

#define BAD_VECTOR "a vector does not have as many parts as the shape needs"

static LLVMValueRef lane_id(struct rh_ptx_machine *m)
{
    return rh_build_op(m->builder, RH_OP_LANE_ID, integer_type(m, 32));
}

static LLVMValueRef own_row(struct rh_ptx_machine *m)
{
    return apply(m, LLVMUDiv, lane_id(m), ROW_LANES);
}

static LLVMValueRef own_place(struct rh_ptx_machine *m)
{
    return apply(m, LLVMURem, lane_id(m), ROW_LANES);
}

static LLVMValueRef from_row(struct rh_ptx_machine *m, LLVMValueRef tile, LLVMValueRef row, LLVMValueRef place)
{
    return rh_ptx_from_lane(m, tile, binary(m, LLVMAdd, apply(m, LLVMMul, row, ROW_LANES), place));
}

/* One of the two columns that a lane has of a result. */
static LLVMValueRef own_column(struct rh_ptx_machine *m, unsigned index)
{
    return apply(m, LLVMAdd, apply(m, LLVMMul, own_place(m), 2), index);
}

static LLVMValueRef transpose(struct rh_ptx_machine *m, LLVMValueRef tile)
{
    LLVMValueRef row = own_row(m), result = like(tile, 0), place = apply(m, LLVMUDiv, row, 2);
    LLVMValueRef offset = apply(m, LLVMMul, apply(m, LLVMURem, row, 2), 16);
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef pair = from_row(m, tile, own_column(m, i), place);
        result = with_element(m, result, i, resize(m, binary(m, LLVMLShr, pair, offset), 16, false));
    }
    return result;
}

void rh_ptx_transpose(struct rh_ptx_machine *m)
{
    deliver(m, transpose(m, source_as(m, 1, 32)));
}

/* Eight lanes in a row give the addresses of a tile's rows, which are always in shared memory. */
void rh_ptx_load_matrices(struct rh_ptx_machine *m)
{
    unsigned count = has(m, "x4") ? 4 : has(m, "x2") ? 2 : 1;
    LLVMValueRef own = rh_ptx_shared_address(m, rh_ptx_address(m, &m->in->operands[1], has(m, "shared*")));
    if (part_count(m->in->operands) != count)
        m->objection = BAD_VECTOR;
    for (unsigned i = 0; i < count && !m->objection; i++) {
        LLVMValueRef row = rh_ptx_from_lane(m, own, apply(m, LLVMAdd, own_row(m), (int64_t)ROWS * i));
        LLVMValueRef address = binary(m, LLVMAdd, row, apply(m, LLVMMul, own_place(m), sizeof(uint32_t)));
        LLVMValueRef tile = LLVMBuildLoad2(m->builder, LLVMTypeOf(own), rh_ptx_shared_pointer(m, address), "");
        rh_ptx_write(m, part(m->in->operands, i), has(m, "trans") ? transpose(m, tile) : tile, false);
    }
}

/* Adds the products of the elements of two registers. Integers are summed apart from the addend. */
static LLVMValueRef accumulate(struct rh_ptx_machine *m, LLVMValueRef sum, LLVMValueRef a, LLVMValueRef b)
{
    struct rh_ptx_type type = m->in->types[1];
    if (!is_real(type))
        return rh_build_call(m->builder, "__rh_dot4", LLVMTypeOf(sum),
                             RH_VALUES(a, b, sum, number(m, 1, is_signed(m, 1)), number(m, 1, is_signed(m, 2))));
    if (type.kind == RH_PTX_TENSOR_FLOAT) {
        a = apply(m, LLVMAnd, a, ~0x1fff);
        b = apply(m, LLVMAnd, b, ~0x1fff);
    }
    for (unsigned i = 0; i < rh_integer_bits(a) / type.bits; i++) {
        LLVMValueRef x = rh_ptx_decode(m, a, type, i);
        sum = intrinsic(m, "llvm.fma", RH_VALUES(x, rh_ptx_decode(m, b, type, i), sum));
    }
    return sum;
}

static struct rh_ptx_type register_of(struct rh_ptx_type type)
{
    return (struct rh_ptx_type){"", type.kind, RH_MAX(type.bits, 32), 1};
}

/* How many of a lane's elements of the result or the addend share a register. */
static unsigned packing_of(struct rh_ptx_type type)
{
    return register_of(type).bits / type.bits;
}

static LLVMValueRef addend(struct rh_ptx_machine *m, unsigned index)
{
    struct rh_ptx_type type = m->in->types[3];
    LLVMValueRef value = rh_ptx_read(m, part(&m->in->operands[3], index / packing_of(type)), register_of(type));
    return is_real(type) ? rh_ptx_decode(m, value, type, index % packing_of(type)) : value;
}

/* The first factor's tiles go down, and then along the inner dimension. */
static void multiply(struct rh_ptx_machine *m, unsigned height, unsigned depth, LLVMValueRef *sums)
{
    const struct rh_ptx_operand *a = &m->in->operands[1], *b = &m->in->operands[2];
    struct rh_ptx_type type = register_of(m->in->types[1]);
    for (unsigned step = 0; step < depth * ROW_LANES; step++) {
        unsigned tile = step / ROW_LANES;
        LLVMValueRef place = number(m, 32, step % ROW_LANES), right = rh_ptx_read(m, part(b, tile), type), columns[2];
        for (unsigned i = 0; i < 2; i++)
            columns[i] = from_row(m, right, own_column(m, i), place);
        for (unsigned down = 0; down < height; down++) {
            LLVMValueRef left = rh_ptx_read(m, part(a, tile * height + down), type);
            LLVMValueRef row = from_row(m, left, own_row(m), place);
            for (unsigned i = 0; i < 2; i++)
                sums[2 * down + i] = accumulate(m, sums[2 * down + i], row, columns[i]);
        }
    }
}

void rh_ptx_multiply_matrices(struct rh_ptx_machine *m)
{
    const struct rh_ptx_operand *operands = m->in->operands;
    struct rh_ptx_type to = m->in->types[0];
    unsigned inner = has(m, "m8n8k4 m16n8k4") ? 4 : has(m, "m16n8k8") ? 8 : has(m, "m16n8k32") ? 32 : 16;
    unsigned height = has(m, "m16*") ? 2 : 1, depth = inner / ROW_LANES / packing_of(m->in->types[1]);
    unsigned count = 2 * height, packing = packing_of(to);
    if (part_count(operands) != count / packing || part_count(operands + 1) != (size_t)height * depth ||
        part_count(operands + 2) != depth || part_count(operands + 3) != count / packing_of(m->in->types[3])) {
        m->objection = BAD_VECTOR;
        return;
    }
    LLVMValueRef sums[MAX_REGISTERS] = {0};
    for (unsigned i = 0; i < count; i++)
        sums[i] = is_real(to) ? addend(m, i) : number(m, 32, 0);
    multiply(m, height, depth, sums);
    for (unsigned i = 0; i < count; i++)
        sums[i] = is_real(to)           ? rh_ptx_encode(m, sums[i], to)
                  : has(m, "satfinite") ? intrinsic(m, "llvm.sadd.sat", RH_VALUES(sums[i], addend(m, i)))
                                        : binary(m, LLVMAdd, sums[i], addend(m, i));
    for (unsigned i = 0; i < count; i += packing) {
        LLVMValueRef value = number(m, register_of(to).bits, 0);
        for (unsigned j = 0; j < packing; j++)
            value = with_element(m, value, j, sums[i + j]);
        rh_ptx_write(m, part(operands, i / packing), value, false);
    }
}
