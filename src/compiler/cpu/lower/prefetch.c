/* A processor's prefetchers lose a kernel that reads in bursts between barriers, or a line or two in each of many rows,
 * and they stop at the end of a page. But what comes next is known: the addresses of later threads along x, or of a
 * later trip round a loop. This notes that distance on accesses that would wait, and the vectoriser fetches ahead. */
#include <stdlib.h>

#include "compiler/analysis/effects.h"
#include "compiler/analysis/grid_strides.h"
#include "compiler/analysis/pointers.h"
#include "compiler/analysis/slopes.h"
#include "compiler/cpu/lower/lower.h"
#include "compiler/cpu/shape/analysis.h"

#define DISTANCE "rh.ahead"
#define STRIDING "rh.striding" /* the distance is to the next block, but the block's own next trip comes sooner */

enum {
    ROW_LEAD = 1024,      /* bytes. Twice that slowed `y += a * x` on Zen 4 by a tenth */
    LONG_ROW_LEAD = 4096, /* which sped a sweep over structs on a Xeon up by a fifth */
    LEAST_PITCH = 2048,   /* of a column */
    TILE_LEAD = 256,      /* less, since a tile has many rows */
    TRIPS_AHEAD = 8,
    LONG_TRIPS_AHEAD = 2,
    LONG_TRIP = 24, /* instructions */
    MOST_MARKS = 32,
    LARGE_GRID = 4096, /* blocks, which are likely to take few trips each */
};

struct marking {
    struct rh_unit *unit;
    bool in_rows;
    unsigned row_lead;
    const struct rh_cfg *cfg;
    struct rh_slopes along_x;
    bool *has_barrier, *strides; /* by loop */
    unsigned *sizes;             /* likewise */
    struct {
        LLVMValueRef base;
        int64_t offset;
    } marked[MOST_MARKS];
    unsigned count;
};

/* Returns false if a neighbour has taken the same lines, or there is no room. */
static bool claim_lines(struct marking *marking, LLVMValueRef pointer)
{
    int64_t offset;
    pointer = rh_constant_root(LLVMGetModuleDataLayout(marking->unit->module), pointer, &offset);
    for (unsigned i = 0; i < marking->count; i++)
        if (marking->marked[i].base == pointer && llabs(marking->marked[i].offset - offset) < RH_CACHE_LINE)
            return false;
    if (marking->count == MOST_MARKS)
        return false;
    marking->marked[marking->count].base = pointer;
    marking->marked[marking->count++].offset = offset;
    return true;
}

/* So many steps of a slope that they cover the lead; 0 if there is no slope. */
static int64_t ahead(int64_t slope, unsigned lead)
{
    return !slope || slope == RH_NO_SLOPE ? 0 : slope * (int64_t)rh_divide_up(lead, llabs(slope));
}

static int64_t choose_distance(struct marking *marking, const struct rh_loop *loop, LLVMValueRef pointer)
{
    unsigned lead = marking->in_rows || marking->unit->request->facts.block[1] == 1 ? marking->row_lead : TILE_LEAD;
    bool huge = rh_derives_from_argument(marking->unit, pointer, marking->unit->request->facts.huge);
    /* A warp that goes down a column will be gone for long before its neighbour starts. If its trips are long, the
     * processor does not get as far as the next one's load, and waits even for a near cache. */
    if (marking->in_rows && loop && !marking->has_barrier[loop->index]) {
        int64_t step = ahead(rh_slope_in_loop(marking->unit, marking->cfg, loop, pointer, true), 1);
        return llabs(step) < LEAST_PITCH                  ? 0
               : marking->sizes[loop->index] >= LONG_TRIP ? LONG_TRIPS_AHEAD * step
               : huge                                     ? TRIPS_AHEAD * step
                                                          : 0;
    }
    /* Between its bursts a block leaves even the last cache idle. */
    if (marking->in_rows && !huge)
        return 0;
    while (loop && !marking->has_barrier[loop->index])
        loop = loop->parent;
    int64_t distance = loop ? ahead(rh_slope_in_loop(marking->unit, marking->cfg, loop, pointer, true), lead) : 0;
    return distance ? distance : ahead(rh_slope(&marking->along_x, pointer), lead);
}

/* For an access in a loop whose trips a block takes together as it strides over the grid; 0 for any other. */
static int64_t distance_in_stride(struct marking *marking, const struct rh_loop *loop, LLVMValueRef pointer)
{
    bool strides = !marking->in_rows && loop && marking->has_barrier[loop->index] && marking->strides[loop->index];
    return strides ? ahead(rh_slope(&marking->along_x, pointer), 1) : 0;
}

static void mark(struct marking *marking, const struct rh_loop *loop, LLVMValueRef access)
{
    LLVMContextRef context = marking->unit->context;
    LLVMValueRef pointer = rh_accessed_pointer(access);
    if (!pointer || !LLVMIsAArgument(rh_root_of(pointer)))
        return;
    int64_t distance = distance_in_stride(marking, loop, pointer);
    if (distance)
        rh_set_metadata(access, STRIDING, LLVMMDNodeInContext2(context, NULL, 0));
    else
        distance = choose_distance(marking, loop, pointer);
    if (!distance || !claim_lines(marking, pointer))
        return;
    LLVMMetadataRef bytes = LLVMValueAsMetadata(rh_integer(LLVMInt64TypeInContext(context), distance));
    rh_set_metadata(access, DISTANCE, LLVMMDNodeInContext2(context, &bytes, 1));
}

void rh_mark_prefetches(struct rh_unit *unit, const struct rh_processor *processor, bool in_rows)
{
    if (!unit->request->facts.long_rows)
        return;
    struct rh_cfg cfg;
    rh_cfg_init(&cfg, &unit->arena, unit->kernel);
    struct marking marking = {.unit = unit,
                              .in_rows = in_rows,
                              .row_lead = processor->distant_memory ? LONG_ROW_LEAD : ROW_LEAD,
                              .along_x = {.unit = unit, .op = in_rows ? RH_OP_CPU_THREAD : RH_OP_BLOCK_ID_X},
                              .cfg = &cfg,
                              .has_barrier = RH_NEW(&unit->arena, bool, cfg.loop_count),
                              .strides = RH_NEW(&unit->arena, bool, cfg.loop_count),
                              .sizes = RH_NEW(&unit->arena, unsigned, cfg.loop_count)};
    for (unsigned i = 0; i < cfg.loop_count; i++) {
        const struct rh_loop *loop = cfg.loops[i];
        RH_EACH_OF (block, rh_loop_blocks(&cfg, loop))
            RH_EACH_INSTRUCTION (instruction, block->ref) {
                marking.has_barrier[loop->index] |= rh_op_of_call(instruction) == RH_OP_BARRIER;
                marking.sizes[loop->index]++;
            }
    }
    struct rh_latches latches = rh_find_grid_strides(unit);
    for (size_t i = 0; i < latches.count; i++) {
        const struct rh_basic_block *latch = rh_cfg_block(&cfg, latches.items[i]);
        if (latch && latch->loop)
            marking.strides[latch->loop->index] = true;
    }
    RH_EACH_OF (block, cfg.blocks)
        RH_EACH_INSTRUCTION (instruction, block->ref)
            mark(&marking, block->loop, instruction);
}

int64_t rh_prefetch_distance(LLVMValueRef access)
{
    LLVMValueRef distance = rh_metadata(access, DISTANCE);
    return distance ? LLVMConstIntGetSExtValue(LLVMGetOperand(distance, 0)) : 0;
}

LLVMValueRef rh_build_later_address(struct rh_unit *unit, LLVMValueRef block, LLVMValueRef access, LLVMValueRef pointer,
                                    int64_t distance)
{
    if (!rh_metadata(access, STRIDING))
        return rh_build_field_address(unit, pointer, (size_t)distance);
    LLVMBuilderRef b = unit->builder;
    LLVMTypeRef i32 = LLVMInt32TypeInContext(unit->context), i64 = LLVMInt64TypeInContext(unit->context);
    LLVMValueRef grid = rh_build_field(unit, block, RH_BLOCK_FIELD(grid_dim), i32);
    LLVMValueRef is_large = LLVMBuildICmp(b, LLVMIntUGT, grid, rh_integer(i32, LARGE_GRID), "");
    LLVMValueRef blocks = LLVMBuildZExt(b, LLVMBuildSelect(b, is_large, rh_integer(i32, 1), grid, ""), i64, "");
    LLVMValueRef bytes = LLVMBuildMul(b, blocks, rh_integer(i64, distance), "");
    return LLVMBuildGEP2(b, LLVMInt8TypeInContext(unit->context), pointer, &bytes, 1, "");
}

void rh_build_prefetch(struct rh_unit *unit, LLVMValueRef pointer, int64_t distance)
{
    enum { READ = 0, SECOND_CACHE = 2, DATA = 1 }; /* into the first was no faster than not fetching */
    LLVMTypeRef i32 = LLVMInt32TypeInContext(unit->context);
    LLVMValueRef later = rh_build_field_address(unit, pointer, (size_t)distance);
    rh_build_intrinsic(unit->builder, "llvm.prefetch", RH_TYPES(LLVMTypeOf(later)),
                       RH_VALUES(later, rh_integer(i32, READ), rh_integer(i32, SECOND_CACHE), rh_integer(i32, DATA)));
}
