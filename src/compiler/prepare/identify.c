/* Tells a kernel from every other by what the compiler would read of it, so that its code stays in the cache when the
 * rest of its file changes. */
#include <llvm-c/BitWriter.h>

#include "compiler/pass/pass.h"
#include "compiler/prepare/passes.h"
#include "compiler/prepare/prepare.h"

bool rh_identify_kernel(struct rh_unit *unit, struct rh_digest *digest)
{
    RH_RUN(unit, EXTRACT, rh_extract_kernel(unit));
    if (unit->failed)
        return false;
    /* Only the checker's reports and a debugger show lines, and the names of types. */
    if (!unit->request->target.checks && !rh_wants_debugging(unit))
        rh_pass_run(unit, NULL, RH_PASS_STRIP);
    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(unit->module);
    *digest = rh_hash_bytes(LLVMGetBufferStart(bitcode), LLVMGetBufferSize(bitcode));
    LLVMDisposeMemoryBuffer(bitcode);
    return !unit->failed;
}
