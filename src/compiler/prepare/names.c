#include "compiler/prepare/names.h"

#include <stdio.h>
#include <string.h>

#include "compiler/ir/ops.h"
#include "util/macros.h"

static const struct {
    const char *intrinsic;
    enum rh_op op;
} primitives[] = {
    {"workitem.id.x", RH_OP_THREAD_ID_X}, {"workitem.id.y", RH_OP_THREAD_ID_Y}, {"workitem.id.z", RH_OP_THREAD_ID_Z},
    {"workgroup.id.x", RH_OP_BLOCK_ID_X}, {"workgroup.id.y", RH_OP_BLOCK_ID_Y}, {"workgroup.id.z", RH_OP_BLOCK_ID_Z},
    {"wavefrontsize", RH_OP_WARP_SIZE},   {"s.barrier", RH_OP_BARRIER},         {"is.shared", RH_OP_IS_SHARED},
    {"is.private", RH_OP_IS_PRIVATE},
};

static const char *const inexact[] = {"acos", "asin",  "atan", "atan2", "cos", "cosh", "exp", "exp10", "exp2",
                                      "log",  "log10", "log2", "pow",   "sin", "sinh", "tan", "tanh"};

static const char *after(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) ? NULL : text + length;
}

bool rh_amdgcn_replacement(const char *intrinsic, char name[RH_NAME_SIZE])
{
    const char *rest = after(intrinsic, "llvm.amdgcn.");
    if (!rest)
        return false;
    snprintf(name, RH_NAME_SIZE, "__rh_amdgcn_%s", rest);
    for (char *dot = name; (dot = strchr(dot, '.'));)
        *dot = '_';
    for (size_t i = 0; i < RH_COUNT(primitives); i++)
        if (!strcmp(rest, primitives[i].intrinsic))
            snprintf(name, RH_NAME_SIZE, "%s", rh_op_name(primitives[i].op));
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
