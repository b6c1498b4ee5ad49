/* Sorts the bitcode files of a link by the chip that each was compiled as. */
#include <string.h>

#include "compiler/ir/link.h"
#include "compiler/pack/steps.h"

#define UNIT_PREFIX "__hip_cuid_"

const char *rh_pack_attribute(LLVMValueRef function, const char *key)
{
    LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, strlen(key));
    return attribute ? LLVMGetStringAttributeValue(attribute, &(unsigned){0}) : "";
}

/* Clang puts the others into every file. */
static bool is_the_programs(LLVMValueRef global)
{
    return !LLVMIsDeclaration(global) && !rh_name_starts(global, "__cxa_") && !rh_name_starts(global, UNIT_PREFIX) &&
           !rh_name_starts(global, "llvm.") && !rh_name_starts(global, "__oclc_");
}

static bool describe(struct rh_unit *unit, const struct rh_bitcode *bitcode, struct rh_pack_input *input)
{
    LLVMModuleRef module = rh_read_lazily(unit, bitcode->bytes, bitcode->size);
    if (!module)
        return false;
    *input = (struct rh_pack_input){.bitcode = bitcode, .saw_no_chip = bitcode->predates_chips};
    RH_EACH_FUNCTION (function, module) {
        input->has_code |= is_the_programs(function);
        input->is_wide |= strstr(rh_pack_attribute(function, "target-features"), "+wavefrontsize64") != NULL;
        input->saw_no_chip |= rh_has_string_attribute(function, RH_CUDA_ATTRIBUTE);
        input->chip = input->chip ? input->chip : rh_chip_named(rh_pack_attribute(function, "target-cpu"));
    }
    if (input->saw_no_chip)
        input->chip = NULL;
    RH_EACH_GLOBAL (variable, module) {
        input->has_code |= is_the_programs(variable);
        if (rh_name_starts(variable, UNIT_PREFIX))
            input->source = rh_hash_64(rh_name(variable), strlen(rh_name(variable)));
    }
    LLVMDisposeModule(module);
    return true;
}

static rh_chip_set chips_of_source(const struct rh_pack_input *inputs, size_t count, const struct rh_pack_input *one)
{
    rh_chip_set chips = 0;
    for (const struct rh_pack_input *input = inputs; input < inputs + count; input++)
        if (input->chip && (input == one || (one->source && input->source == one->source)))
            chips |= rh_chip_bit(input->chip);
    return chips;
}

static rh_chip_set narrow_chips(void)
{
    rh_chip_set chips = 0;
    for (const struct rh_chip *chip = rh_chips; chip < rh_chips + rh_chip_count; chip++)
        chips |= chip->warp_size == 32 ? rh_chip_bit(chip) : 0;
    return chips;
}

static void refuse(struct rh_unit *unit, rh_chip_set some, rh_chip_set others)
{
    struct rh_buffer text = {0};
    rh_chips_print(some, &text);
    rh_buffer_printf(&text, " and some for ");
    rh_chips_print(others, &text);
    rh_unit_fail(unit, "some files were compiled for %s; give them all the same --offload-arch",
                 text.failed ? "other chips than the rest" : text.bytes);
    rh_buffer_finish(&text);
}

struct rh_pack_input *rh_pack_sort(struct rh_unit *unit, const struct rh_bitcode *files, size_t count,
                                   rh_chip_set *common)
{
    struct rh_pack_input *inputs = RH_NEW(&unit->arena, struct rh_pack_input, count);
    bool any_has_code = false;
    for (size_t i = 0; i < count; i++) {
        if (!describe(unit, &files[i], &inputs[i]))
            return NULL;
        any_has_code |= inputs[i].has_code;
    }
    *common = 0;
    for (const struct rh_pack_input *input = inputs; input < inputs + count; input++) {
        if (!input->chip || (!input->has_code && (any_has_code || *common)))
            continue;
        rh_chip_set own = chips_of_source(inputs, count, input);
        if (*common && !(*common & own)) {
            refuse(unit, *common, own);
            return NULL;
        }
        *common = *common ? *common & own : own;
    }
    /* Code that saw no chip has 32 lanes unless it asked for more. */
    for (const struct rh_pack_input *input = inputs; input < inputs + count; input++)
        if (input->has_code && input->saw_no_chip && !input->is_wide && *common & narrow_chips())
            *common &= narrow_chips();
    return inputs;
}
