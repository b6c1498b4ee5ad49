/* How many lanes run together. More of them hide latency and share out scalar work, until their values no longer fit
 * the registers. A kernel whose lanes can tell that they are in step gets exactly a warp. */
#include <stdlib.h>

#include "compiler/analysis/effects.h"
#include "compiler/analysis/pins.h"
#include "compiler/analysis/pointers.h"
#include "compiler/cpu/lower/lower.h"
#include "compiler/cpu/plan/plan.h"
#include "compiler/ir/ops.h"

enum {
    MOST_VECTORS = 4,      /* to one value */
    LONG_KERNEL = 2500,    /* instructions; compile time grows with their product with the vectors to a value */
    DEEP_NEST = 8,         /* loops */
    SPILL_ALLOWANCE = 150, /* percent of the registers that values may fill */
    MANY_CASES = 4,
    MANY_DOUBTS = 6,
    MANY_LONG_ACCESSES = 6,
    CROWDED_ACCESS = 64, /* instructions take as long as one access whose lanes evict one another */
    BUNDLED_BYTES = 8,   /* of a bundle take as much code as one such access */
    LIGHT_WORK = 2,      /* operations to an access; twice as many in a sweep over structs */
    /* Prefetchers follow each instruction, best in short steps. On Zen 4, `y += x` from memory loses a tenth in steps
     * of four lines, and a third in steps of sixteen. */
    FAR_SWEEP = RH_CACHE_LINE,
    NEAR_SWEEP = 4 * RH_CACHE_LINE,
};

static bool needs_warp(const struct rh_simd *simd)
{
    if (simd->header->flags & RH_CPU_POLLS || simd->unit->request->target.checks)
        return true;
    RH_EACH_FUNCTION (function, simd->unit->module)
        RH_EACH_BLOCK (block, function)
            RH_EACH_INSTRUCTION (instruction, block) {
                bool accesses = LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction);
                if (accesses
                        ? LLVMGetVolatile(instruction) || LLVMIsAtomic(instruction)
                        : rh_interactions(instruction) & RH_READS_LANES && rh_op_of_call(instruction) != RH_OP_BARRIER)
                    return true;
            }
    return false;
}

/* Two warps may wait at different barriers; two halves of one vector cannot. */
static bool warps_keep_together(const struct rh_simd *simd)
{
    struct rh_analysis wide;
    rh_analyse(&wide, simd->unit, simd->unit->kernel, RH_MAX_WIDTH);
    unsigned masked_barriers = 0;
    RH_EACH_OF (block, wide.cfg.blocks)
        RH_EACH_INSTRUCTION (instruction, block->ref)
            masked_barriers += rh_op_of_call(instruction) == RH_OP_BARRIER && rh_node(&wide, block)->masked;
    return !masked_barriers;
}

static unsigned lane_bytes(const struct rh_analysis *analysis, LLVMValueRef value)
{
    const struct rh_traits *traits = rh_map_get(&analysis->traits, value).pointer;
    LLVMTypeRef type = LLVMTypeOf(value);
    if (!rh_is_varying(&traits->shape) || !LLVMTypeIsSized(type) || LLVMIsAGetElementPtrInst(value) ||
        LLVMIsAAllocaInst(value))
        return 0;
    return RH_MAX(LLVMStoreSizeOfType(analysis->layout, type), 4);
}

static unsigned position(const struct rh_analysis *analysis, LLVMValueRef instruction)
{
    return ((const struct rh_traits *)rh_map_get(&analysis->traits, instruction).pointer)->index;
}

/* The most bytes a lane holds at once in a range of blocks, among the values made there. What comes from outside can
 * be read from memory at little cost. */
static unsigned pressure(const struct rh_analysis *analysis, unsigned first, unsigned end)
{
    struct rh_basic_block **blocks = analysis->cfg.blocks.items;
    unsigned start = position(analysis, LLVMGetFirstInstruction(blocks[first]->ref));
    unsigned length = position(analysis, LLVMGetLastInstruction(blocks[end - 1]->ref)) + 1 - start;
    int *changes = RH_NEW(analysis->arena, int, length + 1), held = 0, most = 0;
    for (unsigned i = first; i < end; i++)
        RH_EACH_INSTRUCTION (value, blocks[i]->ref) {
            unsigned born = position(analysis, value) - start, dies = born;
            RH_EACH_USE (use, value) {
                unsigned used = position(analysis, LLVMGetUser(use)) - start;
                dies = RH_MAX(dies, used > born && used < length ? used : length);
            }
            changes[born] += (int)lane_bytes(analysis, value);
            changes[dies] -= (int)lane_bytes(analysis, value);
        }
    for (unsigned i = 0; i < length; i++) {
        held += changes[i];
        most = RH_MAX(most, held);
    }
    return most;
}

/* A value that goes round a loop is stored and loaded on every trip if it spills, so those get no allowance. */
static unsigned loop_pressure(const struct rh_analysis *analysis, const struct rh_loop *loop)
{
    unsigned carried = 0, all = pressure(analysis, loop->header->index, loop->end);
    RH_EACH_INSTRUCTION (instruction, loop->header->ref)
        carried += LLVMIsAPHINode(instruction) ? lane_bytes(analysis, instruction) : 0;
    return RH_MAX(all, carried * SPILL_ALLOWANCE / 100);
}

static unsigned hot_pressure(const struct rh_analysis *analysis)
{
    const struct rh_cfg *cfg = &analysis->cfg;
    unsigned deepest = 0, most = 0;
    for (unsigned i = 0; i < cfg->loop_count; i++)
        deepest = RH_MAX(deepest, cfg->loops[i]->depth);
    for (unsigned i = 0; i < cfg->loop_count; i++) {
        unsigned own = cfg->loops[i]->depth == deepest ? loop_pressure(analysis, cfg->loops[i]) : 0;
        most = RH_MAX(most, own);
    }
    return deepest ? most : pressure(analysis, 0, cfg->blocks.count);
}

static bool is_mostly_doubles(const struct rh_analysis *analysis)
{
    int balance = 0;
    RH_EACH_OF (block, analysis->cfg.blocks)
        RH_EACH_INSTRUCTION (instruction, block->ref) {
            unsigned bytes = lane_bytes(analysis, instruction);
            balance += bytes >= 8 ? 1 : bytes ? -1 : 0;
        }
    return balance > 0;
}

/* For a kernel that does little but sweep through memory, the most bytes that an access moves on by in each lane. A
 * longer step than a line counts as a line. */
static unsigned sweeping_stride(const struct rh_analysis *analysis)
{
    unsigned stride = 0, accesses = 0, operations = 0;
    bool strides_over_grid = false;
    RH_EACH_OF (block, analysis->cfg.blocks)
        RH_EACH_INSTRUCTION (instruction, block->ref) {
            strides_over_grid |= rh_op_of_call(instruction) == RH_OP_BARRIER;
            if (!rh_accessed_pointer(instruction)) {
                operations += lane_bytes(analysis, instruction) != 0;
                continue;
            }
            struct rh_traits address = rh_traits_of(analysis, rh_accessed_pointer(instruction));
            uint64_t step = rh_is_varying(&address.shape) ? 0 : llabs(rh_shape_offset(&address.shape, 1, 0));
            if (address.place == RH_PLACE_ANY && step) {
                stride = RH_MAX(stride, RH_MIN(step, RH_CACHE_LINE));
                accesses++;
            }
        }
    unsigned light = stride > sizeof(double) ? 2 * LIGHT_WORK : LIGHT_WORK;
    return analysis->cfg.loop_count <= strides_over_grid && operations <= light * accesses ? stride : 0;
}

/* Whether a thread's number is divided into rows that would often end among so many lanes, but not among fewer. With
 * segments, an end costs far less. */
static bool has_short_rows(const struct rh_simd *simd, const struct rh_analysis *analysis, unsigned width)
{
    unsigned shortest = simd->has_segments ? RH_MIN_GROUP : simd->processor->vector_bytes / 2;
    unsigned periods = simd->has_segments ? 2 : RH_SAFE_PERIODS;
    RH_EACH_OF (block, analysis->cfg.blocks)
        RH_EACH_INSTRUCTION (division, block->ref) {
            if (!rh_is_division(LLVMGetInstructionOpcode(division)))
                continue;
            struct rh_shape number = rh_traits_of(analysis, LLVMGetOperand(division, 0)).shape;
            struct rh_shape row = rh_traits_of(analysis, LLVMGetOperand(division, 1)).shape;
            if (!rh_is_varying(&number) && rh_shape_offset(&number, 1, 0) == 1 && rh_is_constant(&row) &&
                row.lanes[0] >= shortest && row.lanes[0] < periods * width && row.lanes[0] % width)
                return true;
        }
    return false;
}

/* Each access that counts on a quotient being the same in all lanes has a second path, and with a divisor that is not
 * known may always take it. Many make a wide kernel slow to compile, and no faster. */
static bool doubts_many_addresses(const struct rh_analysis *analysis)
{
    unsigned count = 0;
    RH_EACH_OF (block, analysis->cfg.blocks)
        RH_EACH_INSTRUCTION (access, block->ref)
            count += rh_accessed_pointer(access) && rh_traits_of(analysis, rh_accessed_pointer(access)).costly;
    return count >= MANY_DOUBTS;
}

/* The accesses that take code for each lane or register, and have no latency for more lanes to hide: gathers that may
 * turn out to lie together, and lanes far apart in straight code. */
static unsigned count_long_accesses(const struct rh_analysis *analysis)
{
    struct rh_map bundles = rh_find_bundles(analysis);
    unsigned count = 0, bundled = 0;
    RH_EACH_OF (block, analysis->cfg.blocks)
        RH_EACH_INSTRUCTION (access, block->ref) {
            LLVMValueRef pointer = rh_accessed_pointer(access);
            if (!pointer || LLVMIsAAllocaInst(rh_root_of(pointer)))
                continue;
            struct rh_shape shape = rh_traits_of(analysis, pointer).shape;
            bool is_long = rh_is_varying(&shape)
                               ? rh_may_lie_together(analysis, pointer)
                               : !block->loop && llabs(rh_shape_offset(&shape, 1, 0)) >= RH_CACHE_LINE;
            if (is_long && !rh_is_varying(&shape) && rh_map_get(&bundles, access).pointer)
                bundled += rh_element_size(analysis->layout, access);
            else
                count += is_long;
        }
    return count + bundled / BUNDLED_BYTES;
}

/* Whether a loop does little but go along rows that compete for the caches. Lanes that leave it at different times
 * do better one by one. */
static bool crowds_cache_sets(const struct rh_analysis *analysis)
{
    struct rh_map bundles = rh_find_bundles(analysis);
    for (unsigned i = 0; i < analysis->cfg.loop_count; i++) {
        unsigned size = 0, crowding = 0;
        RH_EACH_OF (block, rh_loop_blocks(&analysis->cfg, analysis->cfg.loops[i]))
            RH_EACH_INSTRUCTION (access, block->ref) {
                size++;
                crowding += rh_accessed_pointer(access) && rh_shares_cache_sets(analysis, &bundles, access);
            }
        if (crowding * CROWDED_ACCESS >= size && !rh_loop_splits(analysis, analysis->cfg.loops[i]))
            return true;
    }
    return false;
}

/* Whether most of the loops are in the cases of a switch, or the like. Few lanes run each, however many there are. */
static bool loops_by_case(const struct rh_analysis *analysis)
{
    if (analysis->cfg.loop_count < MANY_CASES)
        return false;
    struct rh_uniformity lanes;
    rh_uniformity_init_over_time(&lanes, analysis->unit, analysis->function);
    unsigned count = 0;
    for (unsigned i = 0; i < lanes.cfg.loop_count; i++)
        count += rh_find_pins(&lanes, lanes.cfg.loops[i]->header).count != 0;
    return count >= MANY_CASES && 2 * count > lanes.cfg.loop_count;
}

/* In instructions. Those in a deep nest count for more, since LLVM takes time there over the values of every loop. */
static unsigned length_to_compile(const struct rh_analysis *analysis)
{
    unsigned length = analysis->instruction_count;
    RH_EACH_OF (block, analysis->cfg.blocks)
        if (block->loop && block->loop->depth > DEEP_NEST)
            RH_EACH_INSTRUCTION (instruction, block->ref)
                length += block->loop->depth - DEEP_NEST;
    return length;
}

unsigned rh_choose_width(const struct rh_simd *simd, const struct rh_analysis *analysis)
{
    const struct rh_processor *processor = simd->processor;
    unsigned warp = simd->unit->request->target.warp_size, threads = rh_block_threads(simd->unit);
    bool in_rows = simd->header->flags & RH_CPU_ROWS;
    if (!in_rows && needs_warp(simd))
        return warp;

    unsigned native = processor->vector_bytes / 4, width = native * MOST_VECTORS;
    if (!processor->mask_registers && !analysis->cfg.loop_count && is_mostly_doubles(analysis))
        width /= 2; /* the masks would take half the registers */
    if (simd->unit->request->facts.quick)
        width = native;
    if (simd->has_row_loops) /* each lane reads its own row, and the processor follows only so many */
        width = native;
    if ((!simd->has_segments && doubts_many_addresses(analysis)) || loops_by_case(analysis) ||
        (native <= RH_CACHE_WAYS && crowds_cache_sets(analysis)))
        width = native;
    for (unsigned count = count_long_accesses(analysis); count >= MANY_LONG_ACCESSES && width > native; count /= 3)
        width /= 2;
    unsigned room = processor->vector_bytes * processor->vector_registers * SPILL_ALLOWANCE / 100;
    unsigned bytes = hot_pressure(analysis), stride = in_rows ? sweeping_stride(analysis) : 0;
    unsigned sweep = simd->unit->request->facts.huge ? FAR_SWEEP : NEAR_SWEEP;
    while (width > native && (width * stride > sweep || (in_rows && has_short_rows(simd, analysis, width))))
        width /= 2;
    unsigned length = length_to_compile(analysis);
    while (width > native && (width * bytes > room || width / native * length > 2 * LONG_KERNEL))
        width /= 2;
    /* Halve while a quarter or more of the block's lanes would be idle, but do not cut a block of one warp in two. */
    while (!in_rows && threads && width > RH_MIN_GROUP && 4 * threads <= 3 * rh_align_up(threads, width) &&
           ((width > native && threads > warp) || 2 * threads <= width))
        width /= 2;
    if (width < warp && (in_rows || !threads || threads > width) && simd->unit->lockstep.exchanges)
        return warp;
    return width > warp && !in_rows && !warps_keep_together(simd) ? warp : width;
}

bool rh_may_spill(const struct rh_simd *simd, const struct rh_analysis *analysis)
{
    return 2 * simd->width * hot_pressure(analysis) > simd->processor->vector_bytes * simd->processor->vector_registers;
}

/* Whether the rows of a block may be sharing cache lines, which its shape was presumably chosen for. */
static bool reuses_across_rows(const struct rh_analysis *analysis)
{
    RH_EACH_OF (block, analysis->cfg.blocks)
        RH_EACH_INSTRUCTION (instruction, block->ref) {
            if (!rh_accessed_pointer(instruction))
                continue;
            struct rh_traits address = rh_traits_of(analysis, rh_accessed_pointer(instruction));
            if (address.place == RH_PLACE_ANY && !rh_surely_uniform(&address) &&
                (block->loop || rh_is_varying(&address.shape) ||
                 rh_shape_widest_span(&address.shape) >= RH_CACHE_LINE * address.shape.group))
                return true;
        }
    return false;
}

unsigned rh_choose_tile_width(const struct rh_simd *simd, const struct rh_analysis *analysis)
{
    const uint32_t *shape = simd->unit->request->facts.block;
    bool keeps_shape = shape[1] * shape[2] > 1 && reuses_across_rows(analysis);
    return keeps_shape ? rh_align_up(shape[0], simd->width) : RH_LONG_TILE;
}
