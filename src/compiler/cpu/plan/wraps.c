/* An index of 32 bits that might wrap between two lanes hardly ever does. But each access through it tests that, and
 * each test cuts the code, so that values are spilled and nothing moves past. This finds the indices for which one test
 * is worth a second copy of the code. */
#include "compiler/cpu/plan/plan.h"

enum { MANY_TESTS = 3 /* or one fewer in a loop */, MOST_VISITS = 64 };

struct search {
    const struct rh_analysis *analysis;
    const struct rh_map *bundles;
    const struct rh_loop *loop; /* that the index is in */
    unsigned tests, visits;
};

static void count_tests(struct search *search, LLVMValueRef value)
{
    RH_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        const struct rh_bundle *bundle = rh_map_get(search->bundles, user).pointer;
        if (search->tests >= MANY_TESTS || ++search->visits > MOST_VISITS)
            return;
        if (rh_accessed_pointer(user) == value && (!bundle || bundle->members[bundle->anchor] == user))
            search->tests += rh_cfg_block_of(&search->analysis->cfg, user)->loop == search->loop ? 1 : MANY_TESTS;
        else if (rh_traits_of(search->analysis, user).doubt)
            count_tests(search, user);
    }
}

bool rh_is_tested_often(const struct rh_analysis *analysis, const struct rh_map *bundles, LLVMValueRef cast)
{
    struct rh_traits traits = rh_traits_of(analysis, cast);
    if (!traits.guess || traits.doubt > 1 || rh_integer_bits(LLVMGetOperand(cast, 0)) < 32)
        return false;
    const struct rh_loop *loop = rh_cfg_block_of(&analysis->cfg, cast)->loop;
    struct search search = {analysis, bundles, loop, .tests = loop != NULL};
    count_tests(&search, cast);
    return search.tests >= MANY_TESTS;
}
