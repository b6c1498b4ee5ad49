/* Clang promises LLVM that an atomic is not to the host's memory or to another GPU's, where some of the instructions
 * silently do nothing. HIP promises no such thing. Without the promise, LLVM takes a loop where the chip needs one. */
#include "compiler/gcn/gcn.h"

static void withdraw_promises(struct rh_unit *unit, LLVMValueRef instruction)
{
    static const char *const promises[] = {"amdgpu.no.fine.grained.memory", "amdgpu.no.remote.memory",
                                           "amdgpu.ignore.denormal.mode"};
    (void)unit;
    for (size_t i = 0; i < RH_COUNT(promises) && LLVMIsAAtomicRMWInst(instruction); i++)
        rh_set_metadata(instruction, promises[i], NULL);
}

void rh_gcn_lower_atomics(struct rh_unit *unit)
{
    rh_lower_each(unit, withdraw_promises);
}
