/* LLVM 22 never ends on about one in forty shuffles of 64 bytes, since its ways of lowering them undo one another. So
 * they are spelt as the processor's own permutation, or else as shuffles of 16-bit integers. It treats those of
 * conditions as bytes too. */
#include "compiler/cfg/cfg.h"
#include "compiler/cpu/finish/finish.h"
#include "compiler/ir/compound.h"
#include "compiler/ir/ir.h"

enum { REGISTER = 64, LANE = 16 };

struct shuffle {
    struct rh_unit *unit;
    LLVMValueRef sources[2];
    int *indices;
    unsigned count, length; /* of the result, and of each source */
};

/* Whether it only repeats one element, or takes whole parts of registers in order. */
static bool is_simple(const struct shuffle *shuffle)
{
    bool repeats = true, in_order = true;
    for (int i = 0, first = -1; i < (int)shuffle->count; i++) {
        int index = shuffle->indices[i];
        if (index < 0)
            continue;
        first = first < 0 ? i : first;
        repeats &= index == shuffle->indices[first];
        in_order &= index - i == shuffle->indices[first] - first && (index - i) % LANE == 0;
    }
    return repeats || in_order;
}

static LLVMValueRef pick(const struct shuffle *shuffle, LLVMValueRef a, LLVMValueRef b, const int *indices,
                         unsigned first, unsigned count)
{
    return rh_build_shuffle(shuffle->unit->builder, &shuffle->unit->arena, a, b, indices, first, count);
}

/* The first source register is permuted, and each further one merged in. */
static LLVMValueRef fill_register(const struct shuffle *shuffle, const char *permute, unsigned first)
{
    LLVMTypeRef i8 = LLVMInt8TypeInContext(shuffle->unit->context);
    LLVMValueRef result = NULL, places[REGISTER];
    for (unsigned i = 0; i < REGISTER; i++)
        places[i] = rh_integer(i8, i);
    unsigned used = 0;
    for (unsigned side = 0; side < 2; side++)
        for (unsigned start = 0; start < shuffle->length; start += REGISTER) {
            int from = (int)(side * shuffle->length + start), size = (int)RH_MIN(REGISTER, shuffle->length - start);
            bool is_used = false;
            for (unsigned i = 0; i < REGISTER && first + i < shuffle->count; i++) {
                int place = shuffle->indices[first + i] - from;
                if (place >= 0 && place < size) {
                    places[i] = rh_integer(i8, used ? REGISTER + place : place);
                    is_used = true;
                }
            }
            if (!is_used)
                continue;
            LLVMValueRef source = pick(shuffle, shuffle->sources[side], NULL, NULL, start, REGISTER);
            if (!used++) {
                result = source;
                continue;
            }
            result = rh_build_intrinsic(shuffle->unit->builder, permute, NULL, 0,
                                        RH_VALUES(result, LLVMConstVector(places, REGISTER), source));
            for (unsigned i = 0; i < REGISTER; i++)
                places[i] = rh_integer(i8, i);
        }
    if (used != 1)
        return used ? result : LLVMGetPoison(LLVMVectorType(i8, REGISTER));
    return rh_build_intrinsic(shuffle->unit->builder, permute, NULL, 0,
                              RH_VALUES(result, LLVMConstVector(places, REGISTER), result));
}

/* Gives `length` elements, a power of two, from `first` on. */
static LLVMValueRef fill_registers(const struct shuffle *shuffle, const char *permute, unsigned first, unsigned length)
{
    if (length == REGISTER)
        return fill_register(shuffle, permute, first);
    LLVMValueRef low = fill_registers(shuffle, permute, first, length / 2);
    return pick(shuffle, low, fill_registers(shuffle, permute, first + length / 2, length / 2), NULL, 0, length);
}

static void respell(struct rh_unit *unit, LLVMValueRef instruction, const char *permute)
{
    LLVMTypeRef type = LLVMTypeOf(instruction), element = LLVMGetElementType(type);
    struct shuffle shuffle = {.unit = unit,
                              .count = rh_member_count(type),
                              .length = rh_member_count(LLVMTypeOf(LLVMGetOperand(instruction, 0)))};
    if (LLVMGetTypeKind(element) != LLVMIntegerTypeKind || LLVMGetIntTypeWidth(element) > 8 ||
        RH_MAX(shuffle.count, shuffle.length) <= REGISTER / 2)
        return;
    shuffle.indices = RH_NEW(&unit->arena, int, shuffle.count);
    for (unsigned i = 0; i < shuffle.count; i++)
        shuffle.indices[i] = LLVMGetMaskValue(instruction, i);
    if (is_simple(&shuffle))
        return;
    rh_position_before(unit->builder, instruction);
    LLVMTypeRef carrier = LLVMVectorType(LLVMIntTypeInContext(unit->context, permute ? 8 : 16), shuffle.length);
    for (unsigned side = 0; side < 2; side++)
        shuffle.sources[side] = LLVMBuildSExt(unit->builder, LLVMGetOperand(instruction, side), carrier, "");
    unsigned whole = REGISTER;
    while (whole < shuffle.count)
        whole *= 2;
    LLVMValueRef result =
        permute ? pick(&shuffle, fill_registers(&shuffle, permute, 0, whole), NULL, NULL, 0, shuffle.count)
                : pick(&shuffle, shuffle.sources[0], shuffle.sources[1], shuffle.indices, 0, shuffle.count);
    rh_replace(instruction, LLVMBuildTrunc(unit->builder, result, type, ""));
}

void rh_respell_byte_shuffles(struct rh_unit *unit, const struct rh_processor *processor)
{
    RH_EACH_FUNCTION (function, unit->module)
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (instruction, block)
                if (LLVMIsAShuffleVectorInst(instruction))
                    respell(unit, instruction, processor->permute_bytes);
}
