#include "compiler/dialect/names.h"

#include <stdio.h>
#include <string.h>

#include "compiler/ir/compound.h"
#include "compiler/ir/ir.h"
#include "compiler/ir/ops.h"
#include "util/macros.h"

static const struct {
    const char *intrinsic;
    enum rh_op op;
} primitives[] = {
    {"workitem.id.x", RH_OP_THREAD_ID_X}, {"workitem.id.y", RH_OP_THREAD_ID_Y}, {"workitem.id.z", RH_OP_THREAD_ID_Z},
    {"workgroup.id.x", RH_OP_BLOCK_ID_X}, {"workgroup.id.y", RH_OP_BLOCK_ID_Y}, {"workgroup.id.z", RH_OP_BLOCK_ID_Z},
    {"wavefrontsize", RH_OP_WARP_SIZE},   {"s.barrier", RH_OP_BARRIER},         {"is.shared", RH_OP_IS_SHARED},
    {"is.private", RH_OP_IS_PRIVATE},     {"s.memtime", RH_OP_CLOCK},           {"s.memrealtime", RH_OP_WALL_CLOCK},
};

static const char *const inexact[] = {"acos", "asin",  "atan", "atan2", "cos", "cosh", "exp", "exp10", "exp2",
                                      "log",  "log10", "log2", "pow",   "sin", "sinh", "tan", "tanh"};

static const char *after(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) ? NULL : text + length;
}

static void replace_dots(char *name)
{
    for (char *dot = name; (dot = strchr(dot, '.'));)
        *dot = '_';
}

bool rh_amdgcn_replacement(const char *intrinsic, char name[RH_NAME_SIZE])
{
    const char *rest = after(intrinsic, RH_AMD_INTRINSIC);
    if (!rest)
        return false;
    snprintf(name, RH_NAME_SIZE, "__rh_amdgcn_%s", rest);
    replace_dots(name);
    for (size_t i = 0; i < RH_COUNT(primitives); i++)
        if (!strcmp(rest, primitives[i].intrinsic))
            snprintf(name, RH_NAME_SIZE, "%s", rh_op_name(primitives[i].op));
    return true;
}

bool rh_amdgcn_stem(LLVMValueRef function, char stem[RH_NAME_SIZE])
{
    const char *name = rh_name(function), *rest = after(name, RH_AMD_INTRINSIC);
    if (!rest)
        return false;
    const char *end = rest + strcspn(rest, ".");
    unsigned id = LLVMGetIntrinsicID(function);
    while (*end && !(id && LLVMLookupIntrinsicID(name, end - name) == id))
        end += 1 + strcspn(end + 1, ".");
    snprintf(stem, RH_NAME_SIZE, "%.*s", (int)(end - rest), rest);
    return true;
}

static LLVMTypeRef parameter_type(LLVMValueRef function, unsigned index)
{
    return index < LLVMCountParams(function) ? LLVMTypeOf(LLVMGetParam(function, index))
                                             : LLVMVoidTypeInContext(LLVMGetValueContext(function));
}

static bool holds(LLVMTypeRef type, LLVMTypeKind kind)
{
    return LLVMGetTypeKind(LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type) == kind;
}

static bool is_long(LLVMTypeRef type)
{
    return type == LLVMInt64TypeInContext(LLVMGetTypeContext(type));
}

/* What a builtin's name has after the stem. `types` are the intrinsic's suffixes. */
static const char *builtin_ending(LLVMValueRef function, const char *stem, char *types)
{
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    if (after(stem, "div.") || !strcmp(stem, "trig.preop") || !strcmp(stem, "log.clamp"))
        return holds(parameter_type(function, 0), LLVMFloatTypeKind) ? "f" : "";
    if (!strcmp(stem, "s.sendmsg.rtn"))
        return is_long(result) ? "l" : "";
    if (after(stem, "swmmac."))
        return rh_member_count(result) == 8 ? "_w32" : "_w64";
    if (!strcmp(stem, "image.bvh.intersect.ray")) {
        bool has_halves = holds(parameter_type(function, 3), LLVMHalfTypeKind);
        return is_long(parameter_type(function, 0)) ? has_halves ? "_lh" : "_l" : has_halves ? "_h" : "";
    }
    if (after(stem, "image.") && *types) { /* those of the texel and of the coordinates */
        char *second = types + 1 + strcspn(types + 1, ".");
        second[*second ? 1 + strcspn(second + 1, ".") : 0] = 0;
        return types;
    }
    return after(stem, "ds.read.tr") || after(stem, "global.load.tr") ? types : "";
}

bool rh_builtin_name(LLVMValueRef function, char name[RH_NAME_SIZE])
{
    char stem[RH_NAME_SIZE], types[RH_NAME_SIZE];
    if (rh_name_starts(function, "llvm.get.fpenv") || rh_name_starts(function, "llvm.set.fpenv")) {
        snprintf(name, RH_NAME_SIZE, "__builtin_amdgcn_%.3s_fpenv", rh_name(function) + strlen("llvm."));
        return true;
    }
    if (!rh_amdgcn_stem(function, stem))
        return false;
    snprintf(types, sizeof types, "%s", rh_name(function) + strlen(RH_AMD_INTRINSIC) + strlen(stem));
    snprintf(name, RH_NAME_SIZE, "__builtin_amdgcn_%.80s%.30s", stem, builtin_ending(function, stem, types));
    replace_dots(name);
    return true;
}

const char *rh_inexact_stem(const char *intrinsic)
{
    const char *rest = after(intrinsic, "llvm.");
    if (!rest)
        return NULL;
    for (size_t i = 0; i < RH_COUNT(inexact); i++) {
        const char *suffix = after(rest, inexact[i]);
        if (suffix && *suffix == '.')
            return inexact[i];
    }
    return after(rest, "powi.") ? "pown" : NULL;
}
