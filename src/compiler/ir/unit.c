#include "compiler/ir/unit.h"

#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/ir/ir.h"

/* Without a handler, LLVM ends the process on an error. */
static void on_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *unit)
{
    if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError)
        return;
    char *text = LLVMGetDiagInfoDescription(diagnostic);
    rh_unit_fail(unit, "%s", text);
    LLVMDisposeMessage(text);
}

static bool run_guarded(struct rh_unit *unit, bool (*job)(struct rh_unit *unit, void *data), void *data)
{
    if (setjmp(unit->arena.out_of_memory))
        return false;
    return job(unit, data) && !unit->failed;
}

bool rh_unit_run(const struct rh_compile_request *request, bool (*job)(struct rh_unit *unit, void *data), void *data,
                 char **error)
{
    struct rh_unit unit = {.request = request, .context = LLVMContextCreate()};
    unit.builder = LLVMCreateBuilderInContext(unit.context);
    LLVMContextSetDiagnosticHandler(unit.context, on_diagnostic, &unit);

    bool succeeded = run_guarded(&unit, job, data);

    LLVMDisposeBuilder(unit.builder);
    LLVMContextDispose(unit.context); /* and with it, its modules */
    rh_arena_finish(&unit.arena);
    *error = unit.error;
    return succeeded;
}

void rh_unit_restart(struct rh_unit *unit, const struct rh_compile_request *request)
{
    LLVMDisposeModule(unit->module);
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    unit->request = request;
    unit->module = NULL;
    unit->kernel = NULL;
    unit->checks = NULL;
    unit->info = (struct rh_code_info){0};
}

void rh_start_llvm(void)
{
    const char *options[] = {
        "rosehip-compiler",
        /* The straight-line strength reduction of LLVM 22's GPU back ends takes `a[x + 1]` to follow `a[x]` even where
         * a signed index wraps between them. */
        "-opt-disable=slsr",
        /* LLVM 22 drops the mask of a factor of 24 bits for AMD's multiplication of those, and then takes the one of 32
         * bits after all if the product is added to 64. */
        "-amdgpu-codegenprepare-mul24=0",
        /* Otherwise the preparation for code generation starts again at the top after each block that it changes. */
        "-cgpp-huge-func=0",
        /* Otherwise each step of a long sum is written out with all its terms, up to 500. */
        "-scev-addops-inline-threshold=64",
    };
    LLVMParseCommandLineOptions(RH_COUNT(options), options, NULL);
    LLVMInitializeAllTargetInfos();
    LLVMInitializeAllTargets();
    LLVMInitializeAllTargetMCs();
    LLVMInitializeAllAsmPrinters();
    LLVMInitializeAllAsmParsers();
}

bool rh_unit_fail(struct rh_unit *unit, const char *format, ...)
{
    if (unit->failed)
        return false;
    unit->failed = true;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&unit->error, format, arguments) < 0)
        unit->error = NULL;
    va_end(arguments);
    return false;
}

bool rh_unit_refuse(struct rh_unit *unit, LLVMValueRef instruction, const char *construct)
{
    unsigned length = 0;
    const char *file = LLVMGetDebugLocFilename(instruction, &length);
    if (!length)
        return rh_unit_fail(unit, "%s is not supported", construct);
    return rh_unit_fail(unit, "%.*s:%u: %s is not supported", (int)length, file, LLVMGetDebugLocLine(instruction),
                        construct);
}

void rh_lower_each(struct rh_unit *unit, void (*lower)(struct rh_unit *unit, LLVMValueRef instruction))
{
    RH_EACH_FUNCTION (function, unit->module)
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (instruction, block) {
                rh_position_before(unit->builder, instruction);
                lower(unit, instruction);
            }
}

/* The code generator loads the constants of all a switch's cases ahead of the loop around it, and then takes long over
 * their registers. Its options belong to the process, which does one job at a time. */
static void limit_hoisting(const struct rh_unit *unit)
{
    enum { MANY_BLOCKS = 1000 };
    static bool is_limited;
    bool is_long = false;
    RH_EACH_FUNCTION (function, unit->module)
        is_long |= LLVMCountBasicBlocks(function) > MANY_BLOCKS;
    const char *options[] = {"rosehip-compiler", "-block-freq-ratio-threshold=1",
                             is_long ? "-disable-hoisting-to-hotter-blocks=all"
                                     : "-disable-hoisting-to-hotter-blocks=none"};
    if (is_long != is_limited)
        LLVMParseCommandLineOptions(RH_COUNT(options), options, NULL);
    is_limited = is_long;
}

bool rh_unit_emit(struct rh_unit *unit, LLVMCodeGenFileType type, struct rh_code *code)
{
    char *text = NULL;
    LLVMMemoryBufferRef buffer = NULL;
    limit_hoisting(unit);
    if (LLVMTargetMachineEmitToMemoryBuffer(unit->machine, unit->module, type, &text, &buffer)) {
        rh_unit_fail(unit, "%s", text);
        LLVMDisposeMessage(text);
        return false;
    }
    size_t size = LLVMGetBufferSize(buffer);
    code->info = unit->info;
    code->size = size + (type == LLVMAssemblyFile);
    code->bytes = unit->failed ? NULL : calloc(1, code->size);
    if (code->bytes)
        memcpy(code->bytes, LLVMGetBufferStart(buffer), size);
    LLVMDisposeMemoryBuffer(buffer);
    return code->bytes != NULL;
}

const struct rh_argument_member *rh_member_at(const struct rh_unit *unit, unsigned parameter)
{
    unsigned first = LLVMCountParams(unit->kernel) - unit->info.member_count;
    return parameter < first ? NULL : &unit->info.members[parameter - first];
}

bool rh_derives_from_argument(const struct rh_unit *unit, LLVMValueRef pointer, uint32_t mask)
{
    LLVMValueRef root = rh_root_of(pointer);
    for (unsigned i = 0; i < RH_MIN(LLVMCountParams(unit->kernel), RH_FACT_ARGUMENTS); i++)
        if (root == LLVMGetParam(unit->kernel, i))
            return mask >> i & 1;
    return false;
}
