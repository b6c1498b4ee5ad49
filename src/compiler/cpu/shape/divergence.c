/* Finds where lanes that have parted meet again, by spreading a label from each way out of the split: a block that
 * two labels reach is a join. See Rosemann, Moll and Hack, "An Abstract Interpretation for SPMD Divergence on
 * Reducible Control Flow Graphs". */
#include "compiler/cpu/shape/analysis.h"

/* A loop's only predecessor from outside is its header's dominator. */
static struct rh_basic_block *preheader(const struct rh_loop *loop)
{
    return loop->header->dominator;
}

bool rh_loop_splits(const struct rh_analysis *analysis, const struct rh_loop *loop)
{
    return rh_node(analysis, preheader(loop))->splits;
}

static struct rh_basic_blocks ways_out(const struct rh_analysis *analysis, const struct rh_basic_block *block)
{
    const struct rh_loop *entered = rh_node(analysis, block)->enters;
    return entered ? entered->exits : block->successors;
}

/* Whether an edge stays within one trip round the loop of its source. */
static bool stays(const struct rh_basic_block *from, const struct rh_basic_block *to)
{
    return to->loop == from->loop && to->index > from->index;
}

static struct rh_basic_block *common_meeting(const struct rh_analysis *analysis, struct rh_basic_block *a,
                                             struct rh_basic_block *b)
{
    while (a && b && a != b) {
        if (a->index < b->index)
            a = rh_node(analysis, a)->meeting;
        else
            b = rh_node(analysis, b)->meeting;
    }
    return a == b ? a : NULL;
}

static struct rh_basic_block *find_meeting(const struct rh_analysis *analysis, struct rh_basic_block *block)
{
    struct rh_basic_blocks ways = ways_out(analysis, block);
    struct rh_basic_block *meeting = ways.count ? ways.items[0] : NULL;
    RH_EACH_OF (way, ways)
        meeting = stays(block, way) ? common_meeting(analysis, meeting, way) : NULL;
    return meeting;
}

void rh_init_nodes(struct rh_analysis *analysis)
{
    struct rh_basic_blocks blocks = analysis->cfg.blocks;
    analysis->nodes = RH_NEW(analysis->arena, struct rh_node, blocks.count);
    RH_EACH_OF (block, blocks) {
        struct rh_basic_block *parent = block->dominator;
        if (rh_is_header(block)) {
            rh_node(analysis, parent)->enters = block->loop;
        } else if (parent) {
            while (parent->loop != block->loop)
                parent = preheader(parent->loop);
            rh_basic_blocks_add(analysis->arena, &rh_node(analysis, parent)->children, block);
        }
    }
    for (unsigned i = blocks.count; i--;)
        analysis->nodes[i].meeting = find_meeting(analysis, blocks.items[i]);
}

static struct rh_basic_block *label_of(const struct rh_node *node, const struct rh_basic_block *split)
{
    return node->labelled_for == split ? node->label : NULL;
}

static void pass_label(struct rh_analysis *analysis, const struct rh_basic_block *split, struct rh_basic_block *to,
                       struct rh_basic_block *label)
{
    struct rh_node *node = rh_node(analysis, to);
    if (label_of(node, split) && node->label != label) {
        node->joins = true;
        label = to;
    }
    node->label = label;
    node->labelled_for = split;
}

static void mark_masked(struct rh_analysis *analysis, const struct rh_basic_block *block)
{
    struct rh_node *node = rh_node(analysis, block);
    if (node->masked)
        return;
    node->masked = true;
    for (unsigned i = node->enters ? node->enters->header->index : 0; node->enters && i < node->enters->end; i++)
        analysis->nodes[i].masked = true;
}

static void spread_labels(struct rh_analysis *analysis, struct rh_basic_block *split)
{
    const struct rh_basic_block *meeting = rh_node(analysis, split)->meeting;
    unsigned end = meeting ? meeting->index : split->loop ? split->loop->end : analysis->cfg.blocks.count;
    for (unsigned i = split->index; i < end; i++) {
        struct rh_basic_block *block = analysis->cfg.blocks.items[i];
        struct rh_basic_block *label = label_of(&analysis->nodes[i], split);
        if (!label && block != split)
            continue;
        if (label)
            mark_masked(analysis, block);
        struct rh_basic_blocks ways = ways_out(analysis, block);
        RH_EACH_OF (way, ways)
            if (stays(block, way))
                pass_label(analysis, split, way, label ? label : way);
    }
}

void rh_mark_split(struct rh_analysis *analysis, struct rh_basic_block *block)
{
    for (;;) {
        struct rh_node *node = rh_node(analysis, block);
        if (node->splits)
            return;
        node->splits = true;
        spread_labels(analysis, block);

        /* Some lanes may now leave the loop while others go round again. */
        struct rh_loop *loop = block->loop;
        if (node->meeting || !loop)
            return;
        RH_EACH_OF (exit, loop->exits)
            rh_node(analysis, exit)->joins = true;
        for (unsigned i = loop->header->index; i < loop->end; i++)
            analysis->nodes[i].masked = true;
        block = preheader(loop);
    }
}
