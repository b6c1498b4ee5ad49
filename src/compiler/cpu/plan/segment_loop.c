/* Writes the loop over a vector's segments:
 *
 *     head:    work out each break for the first active lane, and how many lanes further it stays straight
 *              if (this lane is among those) {
 *     region:      with each break as its value in the first lane, plus its stride times the distance from there
 *              }
 *     latch:   if (it was not) goto head
 *
 * Shapes then follow from plain sums, with no guess. */
#include "compiler/cfg/clone.h"
#include "compiler/cfg/hoist.h"
#include "compiler/cpu/plan/segments.h"
#include "compiler/ir/ops.h"

struct writer {
    struct rh_region *region;
    struct rh_unit *unit;
    LLVMBuilderRef builder;
    LLVMBasicBlockRef *blocks; /* of the region */
    size_t block_count;
};

/* Hoists the values with sure shapes that an early one comes from. */
static void hoist_roots(struct writer *w, struct rh_map *seen, LLVMValueRef value)
{
    if (rh_map_at(seen, value)->number++)
        return;
    if (rh_has_sure_shape(w->region->analysis, value))
        rh_hoist(w->builder, &w->region->late, value);
    else
        for (unsigned i = 0; i < rh_input_count(value); i++)
            hoist_roots(w, seen, LLVMGetOperand(value, i));
}

/* Returns whether the lane is in the segment of the first active one. */
static LLVMValueRef write_head(struct rh_segment *s, LLVMValueRef *straight)
{
    LLVMBuilderRef b = s->builder;
    LLVMValueRef active = rh_build_lanes_op(b, RH_OP_ACTIVE_MASK, s->i64, NULL, 0);
    LLVMValueRef first = rh_build_intrinsic(
        b, "llvm.cttz", RH_TYPES(s->i64), RH_VALUES(active, LLVMConstAllOnes(LLVMInt1TypeInContext(s->unit->context))));
    s->distance = LLVMBuildSub(b, rh_build_lane(s), first, "");
    s->reach = LLVMBuildSub(b, rh_integer(s->i64, s->width - 1), first, "");
    for (size_t i = 0; i < s->region->break_count; i++) {
        rh_end_at_break(s, s->region->breaks[i]);
        straight[i] = rh_straighten(s, s->region->breaks[i]);
    }
    return rh_is_up_to_lane(s, LLVMBuildAdd(b, first, s->reach, ""));
}

static void list_blocks(struct writer *w, struct rh_map *inside, LLVMBasicBlockRef entry, LLVMBasicBlockRef last)
{
    RH_PUSH(&w->unit->arena, w->blocks, w->block_count, entry);
    rh_map_at(inside, entry)->number = 1;
    for (size_t i = 0; i < w->block_count; i++) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(w->blocks[i]);
        for (unsigned j = 0; w->blocks[i] != last && j < LLVMGetNumSuccessors(terminator); j++)
            if (!rh_map_at(inside, LLVMGetSuccessor(terminator, j))->number++)
                RH_PUSH(&w->unit->arena, w->blocks, w->block_count, LLVMGetSuccessor(terminator, j));
    }
}

static bool is_inside(const struct rh_map *inside, LLVMUseRef use)
{
    return rh_map_get(inside, LLVMGetInstructionParent(LLVMGetUser(use))).number;
}

static void replace_uses(LLVMValueRef value, LLVMValueRef replacement, const struct rh_map *inside, bool within)
{
    RH_EACH_USE (use, value)
        if (is_inside(inside, use) == within)
            LLVMSetOperand(LLVMGetUser(use), rh_operand_number(use), replacement);
}

/* Lists the values that are used after the region, and hoists those that have shapes. */
static LLVMValueRef *find_results(struct writer *w, const struct rh_map *inside, size_t *count)
{
    LLVMValueRef *used = NULL;
    size_t used_count = 0;
    for (size_t i = 0; i < w->block_count; i++)
        RH_EACH_INSTRUCTION (value, w->blocks[i])
            RH_EACH_USE (use, value)
                if (!is_inside(inside, use)) {
                    RH_PUSH(&w->unit->arena, used, used_count, value);
                    break;
                }
    *count = 0;
    for (size_t i = 0; i < used_count; i++)
        if (rh_map_get(&w->region->analysis->traits, used[i]).pointer &&
            rh_has_sure_shape(w->region->analysis, used[i]))
            rh_hoist(w->builder, &w->region->late, used[i]);
        else
            used[(*count)++] = used[i];
    return used;
}

static void retarget(LLVMBasicBlockRef block, LLVMBasicBlockRef to)
{
    LLVMSetSuccessor(LLVMGetBasicBlockTerminator(block), 0, to);
}

void rh_write_segment_loop(struct rh_region *region)
{
    struct rh_unit *unit = region->analysis->unit;
    LLVMBuilderRef b = unit->builder;
    struct writer w = {.region = region, .unit = unit, .builder = b};
    struct rh_segment segment = rh_begin_segment(region, region->analysis->width);
    struct rh_map inside = {.arena = &unit->arena}, seen = inside, clones = inside;
    LLVMSetCurrentDebugLocation2(b, NULL);
    LLVMValueRef end =
        region->end ? region->end : LLVMGetBasicBlockTerminator(rh_route_through_hub(unit, &region->ways_out));
    LLVMBasicBlockRef before = rh_split_before(b, region->first), last = rh_split_before(b, end);
    LLVMBasicBlockRef entry = LLVMGetSuccessor(LLVMGetBasicBlockTerminator(before), 0),
                      after = LLVMGetInstructionParent(end);
    list_blocks(&w, &inside, entry, last);

    size_t result_count;
    LLVMPositionBuilderBefore(b, LLVMGetBasicBlockTerminator(before));
    for (size_t i = 0; i < region->break_count; i++)
        hoist_roots(&w, &seen, region->breaks[i]);
    LLVMValueRef *results = find_results(&w, &inside, &result_count);

    LLVMBasicBlockRef head = LLVMInsertBasicBlockInContext(unit->context, entry, ""), test = head,
                      latch = LLVMInsertBasicBlockInContext(unit->context, after, "");
    retarget(before, head);
    retarget(last, latch);
    LLVMPositionBuilderAtEnd(b, head);
    LLVMValueRef *straight = RH_NEW(&unit->arena, LLVMValueRef, region->break_count);
    LLVMValueRef takes_part = write_head(&segment, straight);
    if (segment.rows_are_long) { /* the copy is outside the loop, or its divisions would be hoisted, and always run */
        rh_clone_blocks(b, &clones, w.blocks, w.block_count, after);
        retarget(rh_clone_of(&clones, last), after);
        LLVMPositionBuilderAtEnd(b, head);
        test = LLVMInsertBasicBlockInContext(unit->context, entry, "");
        LLVMBuildCondBr(b, segment.rows_are_long, test, rh_clone_of(&clones, entry));
        LLVMPositionBuilderAtEnd(b, test);
    }
    LLVMBuildCondBr(b, takes_part, entry, latch);

    for (size_t i = 0; i < result_count; i++) {
        LLVMTypeRef type = LLVMTypeOf(results[i]);
        LLVMPositionBuilder(b, after, LLVMGetFirstInstruction(after));
        LLVMValueRef whole = LLVMBuildPhi(b, type, "");
        replace_uses(results[i], whole, &inside, false);
        LLVMPositionBuilderAtEnd(b, latch);
        LLVMValueRef part = LLVMBuildPhi(b, type, "");
        LLVMAddIncoming(part, (LLVMValueRef[]){results[i], LLVMGetPoison(type)}, (LLVMBasicBlockRef[]){last, test}, 2);
        LLVMAddIncoming(whole, (LLVMValueRef[]){part, rh_clone_of(&clones, results[i])},
                        (LLVMBasicBlockRef[]){latch, rh_clone_of(&clones, last)}, segment.rows_are_long ? 2 : 1);
    }
    LLVMPositionBuilderAtEnd(b, latch);
    LLVMBuildCondBr(b, takes_part, after, head);

    rh_map_at(&inside, latch)->number = 1;
    for (size_t i = 0; i < region->break_count; i++) {
        if (rh_map_get(&clones, region->breaks[i]).pointer)
            rh_forbid_guess(rh_clone_of(&clones, region->breaks[i]));
        replace_uses(region->breaks[i], straight[i], &inside, true);
    }
}
