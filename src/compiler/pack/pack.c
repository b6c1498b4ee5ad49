#include "compiler/pack/pack.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Comdat.h>
#include <llvm-c/Linker.h>
#include <string.h>

#include "compiler/pack/steps.h"
#include "compiler/pass/pass.h"

/* Under -fgpu-rdc, clang adds ".static.ID" to the name of a file's own variable once it has seen the host use it. Code
 * that it emitted before that refers to a declaration with the old name. */
static void join_renamed_variables(struct rh_unit *unit, LLVMModuleRef module)
{
    for (LLVMValueRef variable = LLVMGetFirstGlobal(module); variable; variable = LLVMGetNextGlobal(variable)) {
        const char *name = rh_name(variable), *suffix = strstr(name, ".static.");
        if (!suffix || strchr(suffix + strlen(".static."), '.'))
            continue;
        char *old_name = RH_NEW(&unit->arena, char, suffix - name + 1);
        LLVMValueRef old = LLVMGetNamedGlobal(module, memcpy(old_name, name, (size_t)(suffix - name)));
        if (old && LLVMIsDeclaration(old)) {
            LLVMReplaceAllUsesWith(old, LLVMConstPointerCast(variable, LLVMTypeOf(old)));
            LLVMDeleteGlobal(old);
        }
    }
}

static bool add_input(struct rh_unit *unit, const struct rh_bitcode *input)
{
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(input->bytes, input->size, "device code");
    LLVMModuleRef module = NULL;
    bool unreadable = LLVMParseBitcodeInContext2(unit->context, buffer, &module);
    LLVMDisposeMemoryBuffer(buffer);
    if (unreadable)
        return rh_unit_fail(unit, "the device code is not bitcode");
    if (strncmp(LLVMGetTarget(module), "amdgcn-", strlen("amdgcn-")) != 0)
        return rh_unit_fail(unit, "bitcode for %s is not HIP device code", LLVMGetTarget(module));
    join_renamed_variables(unit, module);
    rh_pack_expose_statics(module);
    if (unit->module)
        return !LLVMLinkModules2(unit->module, module) || rh_unit_fail(unit, "the device code does not link");
    unit->module = module;
    return true;
}

static bool is_local(LLVMValueRef global)
{
    LLVMLinkage linkage = LLVMGetLinkage(global);
    return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage || linkage == LLVMAvailableExternallyLinkage;
}

/* Clang marks what the host registers as externally initialised. A module's host can also ask for any variable
 * that has linkage, but for the compiler's own: virtual tables, guards and the unit's identifier. */
static bool is_named_by_host(LLVMValueRef variable)
{
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == RH_SPACE_SHARED)
        return false;
    return LLVMIsExternallyInitialized(variable) ||
           !(is_local(variable) || rh_name_starts(variable, "_ZT") || rh_name_starts(variable, "_ZG") ||
             rh_name_starts(variable, "__hip_cuid_"));
}

static void set_linkage(LLVMValueRef global, LLVMLinkage linkage)
{
    LLVMSetComdat(global, NULL);
    LLVMSetVisibility(global, LLVMDefaultVisibility);
    LLVMSetLinkage(global, linkage);
}

/* Leaves external only what the host can name, so that globaldce keeps just what that reaches. */
static bool internalize(struct rh_unit *unit)
{
    if (LLVMGetNamedGlobal(unit->module, "llvm.global_ctors") || LLVMGetNamedGlobal(unit->module, "llvm.global_dtors"))
        return rh_unit_fail(unit, "constructors and destructors of device variables are not supported");
    RH_EACH (LLVMValueRef, alias, LLVMGetFirstGlobalAlias(unit->module), LLVMGetNextGlobalAlias) {
        LLVMReplaceAllUsesWith(alias, LLVMAliasGetAliasee(alias));
        LLVMSetLinkage(alias, LLVMInternalLinkage);
    }
    RH_EACH_GLOBAL (variable, unit->module) {
        if (LLVMGetLinkage(variable) == LLVMAppendingLinkage)
            LLVMDeleteGlobal(variable);
        else if (!LLVMIsDeclaration(variable))
            set_linkage(variable, is_named_by_host(variable) ? LLVMExternalLinkage : LLVMInternalLinkage);
    }
    RH_EACH_FUNCTION (function, unit->module)
        if (!LLVMIsDeclaration(function))
            set_linkage(function, rh_pack_is_kernel(function) ? LLVMExternalLinkage : LLVMInternalLinkage);
    return true;
}

static bool write_object(struct rh_unit *unit, struct rh_code_object *contents, struct rh_buffer *file)
{
    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(unit->module);
    contents->bitcode = LLVMGetBufferStart(bitcode);
    contents->bitcode_size = LLVMGetBufferSize(bitcode);
    bool written = rh_code_object_write(contents, file);
    LLVMDisposeMemoryBuffer(bitcode);
    return written &&
           (file->size <= RH_OBJECT_MAX_SIZE || rh_unit_fail(unit, "the code object would be larger than 4 GiB"));
}

/* `contents` has the chip. */
static bool pack_for_chip(struct rh_unit *unit, const struct rh_pack_input *inputs, size_t count,
                          struct rh_code_object contents, struct rh_buffer *file)
{
    if (unit->module)
        LLVMDisposeModule(unit->module);
    unit->module = NULL;
    for (size_t i = 0; i < count; i++)
        if ((!inputs[i].chip || inputs[i].chip == contents.chip) && !add_input(unit, inputs[i].bitcode))
            return false;
    if (!internalize(unit))
        return false;
    LLVMSetSourceFileName(unit->module, "", 0); /* it may be a temporary file's */
    uint64_t stamp = rh_pack_make_stamp(unit);
    rh_pass_run(unit, NULL, RH_PASS_DROP_UNUSED);

    RH_RUN(unit, STORE_SHARED_ADDRESSES, rh_pack_store_shared_addresses(unit));
    RH_RUN(unit, NUMBER_LABELS, rh_pack_number_labels(unit));
    /* A function whose address is taken is unused after this, unless some call could go to it. */
    RH_RUN(unit, NUMBER_FUNCTIONS, rh_pack_number_functions(unit, stamp));
    rh_pass_run(unit, NULL, RH_PASS_DROP_UNUSED);
    RH_RUN(unit, TRANSLATE_PTX, rh_pack_translate_ptx(unit));
    if (unit->failed || !rh_pack_check(unit))
        return false;

    if (!rh_pack_describe_kernels(unit, &contents) || !rh_pack_gather_data(unit, &contents))
        return false;
    RH_EACH_FUNCTION (function, unit->module)
        if (!LLVMIsDeclaration(function))
            set_linkage(function, LLVMLinkOnceODRLinkage);
    rh_pass_run(unit, NULL, RH_PASS_PACK);
    return !unit->failed && write_object(unit, &contents, file);
}

bool rh_pack(struct rh_unit *unit, const struct rh_bitcode *files, size_t count, struct rh_bitcode *object)
{
    if (!count)
        return rh_unit_fail(unit, "there is no device code to link");
    rh_chip_set left;
    const struct rh_pack_input *inputs = rh_pack_sort(unit, files, count, &left);
    if (!inputs)
        return false;
    struct rh_buffer file = {0};
    bool packed;
    do {
        const struct rh_chip *chip = left ? rh_first_chip(left) : NULL;
        left &= left - 1;
        packed = pack_for_chip(unit, inputs, count,
                               (struct rh_code_object){.chip = chip, .following = (uint32_t)__builtin_popcountll(left)},
                               &file);
    } while (packed && left);
    if (!packed)
        rh_buffer_finish(&file);
    *object = (struct rh_bitcode){.bytes = file.bytes, .size = file.size};
    return packed;
}
