/* Links NVIDIA's libdevice, which the device library's maths calls, and which is read from the user's machine. */
#include <string.h>
#include <unistd.h>

#include "compiler/ir/link.h"
#include "compiler/ptx/lower/lower.h"

static void expand_modf(struct rh_unit *unit, LLVMValueRef call)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef x = LLVMGetOperand(call, 0);
    LLVMTypeRef type = LLVMTypeOf(x);
    rh_position_before(builder, call);
    LLVMValueRef whole = rh_build_intrinsic(builder, "llvm.trunc", RH_TYPES(type), RH_VALUES(x));
    /* The test keeps infinity from giving NaN. */
    LLVMValueRef rest = LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealOEQ, x, whole, ""), LLVMConstNull(type),
                                        LLVMBuildFSub(builder, x, whole, ""), "");
    rest = rh_build_intrinsic(builder, "llvm.copysign", RH_TYPES(type), RH_VALUES(rest, x));
    LLVMValueRef pair = LLVMBuildInsertValue(builder, LLVMGetPoison(LLVMTypeOf(call)), rest, 0, "");
    rh_replace(call, LLVMBuildInsertValue(builder, pair, whole, 1, ""));
}

/* Half is added toward zero, so that what is just below a half stays below the next whole number. */
static void expand_round(struct rh_unit *unit, LLVMValueRef call, const char *add)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef x = LLVMGetOperand(call, 0);
    LLVMTypeRef type = LLVMTypeOf(x);
    rh_position_before(builder, call);
    LLVMValueRef half =
        rh_build_intrinsic(builder, "llvm.copysign", RH_TYPES(type), RH_VALUES(LLVMConstReal(type, 0.5), x));
    LLVMValueRef sum = rh_build_intrinsic(builder, add, NULL, 0, RH_VALUES(x, half));
    rh_replace(call, rh_build_intrinsic(builder, "llvm.trunc", RH_TYPES(type), RH_VALUES(sum)));
}

static void expand_intrinsic(struct rh_unit *unit, LLVMValueRef function)
{
    bool rounds_floats = rh_name_starts(function, "llvm.round.f32");
    if (rounds_floats || rh_name_starts(function, "llvm.round.f64"))
        RH_EACH_USE (use, function)
            expand_round(unit, LLVMGetUser(use), rounds_floats ? "llvm.nvvm.add.rz.f" : "llvm.nvvm.add.rz.d");
    if (rh_name_starts(function, "llvm.modf."))
        RH_EACH_USE (use, function)
            expand_modf(unit, LLVMGetUser(use));
}

/* libdevice asks how precise to be, and takes no answer to mean approximate roots and quotients. */
static void ask_for_precision(struct rh_unit *unit)
{
    LLVMValueRef reflect = LLVMGetNamedFunction(unit->module, "__nvvm_reflect");
    if (!reflect)
        return;
    RH_EACH_USE (use, reflect) {
        LLVMValueRef call = LLVMGetUser(use), question = LLVMGetOperand(call, 0);
        while (!LLVMIsAGlobalVariable(question) && LLVMIsAUser(question) && LLVMGetNumOperands(question))
            question = LLVMGetOperand(question, 0);
        size_t length;
        const char *text =
            LLVMIsAGlobalVariable(question) ? LLVMGetAsString(LLVMGetInitializer(question), &length) : "";
        if (!strncmp(text, "__CUDA_PREC_", strlen("__CUDA_PREC_")))
            rh_replace(call, LLVMConstInt(LLVMTypeOf(call), 1, false));
    }
}

/* These branch to a long reduction for large angles. Inlined early, that keeps the optimiser from merging calls or
 * taking them out of loops, and it sinks each polynomial below the branches of all later calls, which keeps every
 * coefficient in a register until then. */
static const char *const branching[] = {"__nv_sin",  "__nv_cos",  "__nv_tan",       "__nv_sinf",
                                        "__nv_cosf", "__nv_tanf", RH_PTX_SINE_PAIR, RH_PTX_FLOAT_SINE_PAIR};

/* Returns whether the module has any of them. */
static bool set_inlining(struct rh_unit *unit, const char *before, const char *after)
{
    bool found = false;
    for (size_t i = 0; i < RH_COUNT(branching); i++) {
        LLVMValueRef function = LLVMGetNamedFunction(unit->module, branching[i]);
        if (!function)
            continue;
        rh_remove_attribute(function, LLVMAttributeFunctionIndex, before);
        rh_add_attribute(function, LLVMAttributeFunctionIndex, after, 0);
        rh_mark_pure(function);
        rh_remove_attribute(function, LLVMAttributeFunctionIndex, "speculatable"); /* it would pass for cheap */
        found = true;
    }
    return found;
}

void rh_ptx_inline_maths(struct rh_unit *unit)
{
    if (set_inlining(unit, "noinline", "alwaysinline"))
        rh_pass_tidy(unit);
}

static bool link_libdevice(struct rh_unit *unit, LLVMValueRef needed)
{
    const char *path = unit->request->libdevice;
    if (!path || access(path, R_OK))
        return rh_unit_fail(unit,
                            "it needs %s from NVIDIA's libdevice, which was not found: install the CUDA toolkit's "
                            "nvvm package, or set ROSEHIP_LIBDEVICE to the path of libdevice.10.bc",
                            rh_name(needed));
    LLVMModuleRef library = rh_read_file_lazily(unit, path);
    if (!library || !rh_link_needed(unit, library))
        return false;
    rh_internalize(unit);
    ask_for_precision(unit);
    set_inlining(unit, "alwaysinline", "noinline");
    return true;
}

bool rh_ptx_link_maths(struct rh_unit *unit)
{
    LLVMValueRef needed = NULL;
    RH_EACH_FUNCTION (function, unit->module) {
        expand_intrinsic(unit, function);
        if (LLVMIsDeclaration(function) && rh_name_starts(function, "__nv_"))
            needed = function;
    }
    return !needed || link_libdevice(unit, needed);
}
