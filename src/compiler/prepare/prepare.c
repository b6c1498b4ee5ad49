#include "compiler/prepare/prepare.h"

#include "compiler/instrument/instrument.h"
#include "compiler/instrument/locations.h"
#include "compiler/ir/ops.h"
#include "compiler/lockstep/lockstep.h"
#include "compiler/opt/clamped_steps.h"
#include "compiler/opt/extensions.h"
#include "compiler/pass/pass.h"
#include "compiler/prepare/passes.h"
#include "compiler/progress/progress.h"

/* NVIDIA's limit, which the CPU keeps too so that a kernel that passes there also runs on a GPU. */
enum { MAX_PRIVATE_BYTES = 512 << 10 };

/* The checker gives variables shadows and gaps. */
enum { CHECKED_GROWTH = 4 };

static void survey(struct rh_unit *unit)
{
    const LLVMFastMathFlags inexact = LLVMFastMathAllowReassoc | LLVMFastMathAllowReciprocal | LLVMFastMathApproxFunc;
    RH_EACH_FUNCTION (function, unit->module)
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (instruction, block) {
                unit->info.instructions++;
                if (LLVMCanValueUseFastMathFlags(instruction) && LLVMGetFastMathFlags(instruction) & inexact)
                    unit->info.is_delicate = true;
            }
}

bool rh_prepare(struct rh_unit *unit)
{
    RH_RUN(unit, EXTRACT, rh_extract_kernel(unit));
    RH_RUN(unit, PIN_LAYOUT, rh_pin_layout(unit));
    RH_RUN(unit, LOWER_LONG_DOUBLE, rh_lower_long_double(unit));
    RH_RUN(unit, CHOOSE_FAST_FUNCTIONS, rh_choose_fast_functions(unit));
    RH_RUN(unit, LINK, rh_link_library(unit));
    RH_RUN(unit, EXPAND_WIDE_CONVERSIONS, rh_expand_wide_conversions(unit));
    RH_RUN(unit, STATE_FLUSHES, rh_state_flushes(unit));
    if (unit->failed)
        return false;
    unit->debugging = rh_wants_debugging(unit);
    struct rh_collectives collectives = rh_find_collectives(unit);
    RH_RUN(unit, KEEP_EXITS_IN_LOOPS, rh_keep_exits_in_loops(unit));
    RH_RUN(unit, LOAD, rh_check_note_functions(unit, rh_is_from_hip_library));
    RH_RUN(unit, LEAVE_DIALECT, rh_leave_dialect(unit));
    if (unit->debugging)
        RH_RUN(unit, HOLD_FOR_DEBUGGER, rh_begin_debugging(unit));
    else
        RH_RUN(unit, JOIN_DYNAMIC_SHARED, rh_join_dynamic_shared(unit));
    RH_RUN(unit, DEFINE_ARITHMETIC, rh_define_arithmetic(unit));
    RH_RUN(unit, LOAD, (rh_check_note_loads(unit), rh_check_note_declarations(unit, RH_FROM_LIBRARY)));

    if (collectives.count)
        RH_RUN(unit, MARK_COLLECTIVES, rh_mark_collectives(unit, &collectives));
    rh_pass_run(unit, NULL, RH_PASS_VARIABLES_TO_VALUES);
    RH_RUN(unit, INLINE, rh_inline(unit));
    RH_RUN(unit, RELEASE_LOCKS_IN_LOOPS, rh_release_locks_in_loops(unit));
    rh_check_instrument(unit);
    RH_RUN(unit, MARK_MEETINGS, rh_mark_meetings(unit));
    rh_pass_run(unit, NULL, RH_PASS_CANONICALISE);
    RH_RUN(unit, ALLOW_PUNNING, rh_allow_punning(unit));
    if (!unit->debugging) {
        RH_RUN(unit, READ_IN_PLACE, rh_bypass_copies(unit));
        RH_RUN(unit, UNPACK_MEMBERS, rh_unpack_members(unit));
    }
    RH_RUN(unit, STATE_ESTIMATES, rh_state_estimates(unit));
    RH_RUN(unit, FUSE, rh_contract(unit));
    unit->info.specialisable = rh_specialisable_arguments(unit);
    survey(unit);

    /* Nothing above knows a fact, so every variant of a kernel rounds alike and names the same arguments. */
    RH_RUN(unit, APPLY_FACTS, rh_apply_facts(unit));
    if (unit->target->shares_threads && !unit->debugging)
        RH_RUN(unit, SPLIT_CHOSEN_ADDRESSES, rh_keep_loads_apart(unit));
    rh_pass_run(unit, NULL, RH_PASS_TIDY_PREPARED);
    if (unit->target->shares_threads) {
        RH_RUN(unit, RESTORE_EXTENSIONS, rh_restore_extensions(unit));
        RH_RUN_ON(unit, unit->kernel, UNCLAMP_STEPS, rh_unclamp_steps(unit));
    }
    RH_RUN(unit, CHECK_REACHES, rh_check_reaches(unit));
    struct rh_exchanges exchanges;
    RH_RUN(unit, FIND_EXCHANGES, exchanges = rh_note_exchanges(unit));
    RH_RUN(unit, TRIM_MEETINGS, rh_trim_meetings(unit, &exchanges));
    if (unit->is_cuda && !unit->debugging)
        RH_RUN(unit, SURVEY_PROGRESS, rh_survey_progress(unit, RH_FROM_LIBRARY));
    if (rh_may_wait_in_step(unit))
        RH_RUN(unit, WAIT_IN_STEP, rh_wait_in_step(unit, RH_FROM_LIBRARY));
    if (collectives.count)
        RH_RUN(unit, SETTLE_COLLECTIVES, rh_settle_collectives(unit, RH_FROM_LIBRARY));
    RH_RUN(unit, SHARE_LOCALS, rh_share_locals(unit));
    if (rh_private_bytes(unit) > MAX_PRIVATE_BYTES * (unit->checks ? CHECKED_GROWTH : 1))
        return rh_unit_fail(unit, "local variables of more than %d bytes a thread are not supported",
                            MAX_PRIVATE_BYTES);

    RH_RUN(unit, RESTATE_ALIASING, rh_mark_aliasing(unit));
    unit->info.uses_services = rh_first_call(unit->module, RH_OP_SERVICES) != NULL;
    rh_pass_run(unit, NULL, RH_PASS_PREPARE);
    return !unit->failed;
}
