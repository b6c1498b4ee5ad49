/* Going from one piece to another takes as long as a hundred instructions or so. A loop therefore stays whole if it
 * fits a piece, or if its trips skip so much of it that the cuts would show, as round a large switch. */
#include "compiler/cpu/finish/cuts.h"

#include <llvm-c/Target.h>

#include "compiler/ir/ir.h"
#include "util/macros.h"

/* Weights are about in machine instructions. */
enum {
    BLOCK_WEIGHT = 10,
    PIECE_WEIGHT = 10000,
    LEAST_PIECES = 3,
    LEAST_WORK = 1000,    /* that a trip is expected to do in each piece */
    MOST_WEIGHT = 100000, /* of a loop that stays whole, which then takes LLVM a few seconds */
    IN_LOOP = 1 << 16,    /* the cost of a cut in such a loop, against 1 for each entry that a cut needs */
};

struct survey {
    const struct rh_cfg *cfg;
    unsigned *before; /* by block: the weight of those before it */
    double *odds;     /* by block */
};

/* The instructions of one trip round the blocks from `first` up to `end`, if each branch that stays among them goes
 * either way as often, and each inner loop makes one trip. */
static double expected_work(const struct survey *survey, unsigned first, unsigned end)
{
    double work = 0;
    for (unsigned i = first; i < end; i++)
        survey->odds[i] = i == first;
    for (unsigned i = first; i < end; i++) {
        const struct rh_basic_block *block = survey->cfg->blocks.items[i];
        unsigned ways = 0;
        work += survey->odds[i] * (survey->before[i + 1] - survey->before[i] - BLOCK_WEIGHT);
        RH_EACH_OF (next, block->successors)
            ways += next->index > i && next->index < end;
        RH_EACH_OF (next, block->successors)
            if (next->index > i && next->index < end)
                survey->odds[next->index] += survey->odds[i] / ways;
    }
    return work;
}

static bool stays_whole(const struct survey *survey, unsigned first, unsigned end)
{
    unsigned weight = survey->before[end] - survey->before[first];
    return weight <= PIECE_WEIGHT ||
           (weight <= MOST_WEIGHT && expected_work(survey, first, end) < (double)weight / PIECE_WEIGHT * LEAST_WORK);
}

/* The cost of a cut before each block. A loop's range includes the block ahead of it, which loads its invariants. */
static int64_t *price_cuts(struct rh_arena *arena, const struct survey *survey)
{
    const struct rh_cfg *cfg = survey->cfg;
    int64_t *costs = RH_NEW(arena, int64_t, cfg->blocks.count + 1);
    RH_EACH_OF (block, cfg->blocks) {
        unsigned first = block->index, end = 0;
        RH_EACH_OF (predecessor, block->predecessors) {
            first = RH_MIN(first, predecessor->index);
            end = RH_MAX(end, predecessor->index + 1);
        }
        costs[first + 1]++;
        costs[block->index + 1]--;
        if (end > block->index) {
            end = rh_is_header(block) ? block->loop->end : end;
            int64_t cost = stays_whole(survey, block->index, end) ? IN_LOOP : 1;
            costs[block->index] += cost;
            costs[end] -= cost;
        }
    }
    for (unsigned i = 1; i < cfg->blocks.count; i++)
        costs[i] += costs[i - 1];
    return costs;
}

/* The cheapest place that gives a piece from two to four thirds of its weight, or else the end of the loop that covers
 * all those. No small rest is left. */
static unsigned end_of_piece(const struct survey *survey, const int64_t *costs, unsigned first)
{
    const unsigned *before = survey->before;
    unsigned count = survey->cfg->blocks.count, end = count, third = PIECE_WEIGHT / 3;
    for (unsigned i = first + 1; i < count && before[i] + third < before[count]; i++) {
        if (end < count && before[i] > before[first] + 4 * third)
            break;
        if (before[i] >= before[first] + 2 * third && costs[i] < (end < count ? costs[end] : IN_LOOP))
            end = i;
    }
    return end;
}

static unsigned weigh(const struct rh_unit *unit, unsigned vector_bytes, LLVMBasicBlockRef block)
{
    unsigned weight = BLOCK_WEIGHT;
    RH_EACH_INSTRUCTION (instruction, block) {
        LLVMTypeRef type = LLVMTypeOf(instruction);
        bool is_wide = LLVMGetTypeKind(type) == LLVMVectorTypeKind && !LLVMIsAShuffleVectorInst(instruction);
        weight +=
            is_wide ? rh_divide_up(LLVMStoreSizeOfType(LLVMGetModuleDataLayout(unit->module), type), vector_bytes) : 1;
    }
    return weight;
}

bool rh_is_worth_cutting(const struct rh_unit *unit, unsigned vector_bytes, LLVMValueRef function)
{
    uint64_t weight = 0;
    RH_EACH_BLOCK (block, function)
        weight += weigh(unit, vector_bytes, block);
    return weight > LEAST_PIECES * PIECE_WEIGHT;
}

void rh_choose_cuts(struct rh_unit *unit, unsigned vector_bytes, LLVMValueRef function, struct rh_cutting *cutting)
{
    struct rh_arena *arena = &unit->arena;
    *cutting = (struct rh_cutting){0};
    rh_cfg_init_any(&cutting->cfg, arena, function);
    unsigned count = cutting->cfg.blocks.count;
    struct survey survey = {&cutting->cfg, RH_NEW(arena, unsigned, count + 1), RH_NEW(arena, double, count)};
    RH_EACH_OF (block, cutting->cfg.blocks)
        survey.before[block->index + 1] = survey.before[block->index] + weigh(unit, vector_bytes, block->ref);
    const int64_t *costs = price_cuts(arena, &survey);
    cutting->piece_of = RH_NEW(arena, unsigned, count);
    for (unsigned i = 0; i < count; cutting->piece_count++)
        for (unsigned end = end_of_piece(&survey, costs, i); i < end; i++)
            cutting->piece_of[i] = cutting->piece_count;
}
