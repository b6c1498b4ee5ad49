/* Faults that a kernel's code has found by itself, which are mostly those of local variables. */
#include "check/run.h"

void rh_check_fault(const struct rh_cpu_block *block, uint32_t site, uint32_t thread, uint64_t detail)
{
    struct rh_check_block *state = block->checker;
    const struct rh_check_site *faulty = state->probes[site].site;
    if (faulty->action == RH_ACTION_NAME_LANES) {
        rh_check_note_absence(state, site, thread, detail);
        return;
    }
    bool is_misaligned = detail & (faulty->alignment - 1) && rh_check_lies_in(detail, faulty->size, 0, faulty->extent);
    rh_check_record_at(
        state, faulty, thread,
        (struct rh_check_fault){
            .kind = is_misaligned ? RH_CHECK_MISALIGNED : RH_CHECK_OUT_OF_BOUNDS,
            .problem = is_misaligned         ? rh_check_explain_misaligned(faulty)
                       : (int64_t)detail < 0 ? "before the start"
                                             : "past the end",
            .size = faulty->size,
            .memory = {.sort = "private memory",
                       .name = faulty->variable ? state->run->command.kernel->text + faulty->variable : NULL,
                       .size = faulty->extent,
                       .offset = (int64_t)detail}});
}
