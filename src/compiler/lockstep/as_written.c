#include "compiler/lockstep/as_written.h"

#include <llvm-c/DebugInfo.h>

#include "abi/check.h"
#include "compiler/ir/ir.h"

/* A loop's metadata has itself, and then where its statement starts and ends. */
enum { START = 1, END };

static LLVMMetadataRef bound_of(LLVMValueRef description, int which)
{
    LLVMValueRef operand = LLVMGetNumOperands(description) > END ? LLVMGetOperand(description, which) : NULL;
    LLVMMetadataRef bound = operand ? LLVMValueAsMetadata(operand) : NULL;
    return bound && LLVMGetMetadataKind(bound) == LLVMDILocationMetadataKind ? bound : NULL;
}

static uint64_t position_of(LLVMMetadataRef location)
{
    return (uint64_t)LLVMDILocationGetLine(location) << 32 | LLVMDILocationGetColumn(location);
}

static bool is_programs_own(LLVMMetadataRef location)
{
    LLVMMetadataRef file = LLVMDIScopeGetFile(LLVMDILocationGetScope(location));
    unsigned length = 0;
    const char *name = file ? LLVMDIFileGetFilename(file, &length) : NULL;
    return length && !rh_check_is_system_file(name);
}

static bool lies_outside(LLVMValueRef description, LLVMMetadataRef place)
{
    LLVMMetadataRef start = bound_of(description, START), end = bound_of(description, END);
    if (!start || !end || !place || !is_programs_own(start))
        return false;
    while (place && LLVMDILocationGetInlinedAt(place) != LLVMDILocationGetInlinedAt(start))
        place = LLVMDILocationGetInlinedAt(place);
    return !place || (LLVMDILocationGetLine(place) && position_of(place) > position_of(end));
}

bool rh_leaves_lock_to_checker(const struct rh_unit *unit, const struct rh_loop *loop, LLVMValueRef release)
{
    if (unit->is_cuda || !(unit->request->target.checks & RH_CHECKS(DEADLOCK)))
        return false;
    RH_EACH_OF (from, loop->header->predecessors) {
        LLVMValueRef description = rh_metadata(LLVMGetBasicBlockTerminator(from->ref), "llvm.loop");
        if (description && rh_loop_has(loop, from))
            return lies_outside(description, LLVMInstructionGetDebugLoc(release));
    }
    return false;
}
