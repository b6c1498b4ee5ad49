/* Finds where lanes that have parted meet again, by spreading a label from each way out of the split: a block that
 * two labels reach is a join. See Rosemann, Moll and Hack, "An Abstract Interpretation for SPMD Divergence on
 * Reducible Control Flow Graphs". */
#include "compiler/analysis/divergence.h"

/* A loop's only predecessor from outside is its header's dominator. */
static struct rh_basic_block *preheader(const struct rh_loop *loop)
{
    return loop->header->dominator;
}

static struct rh_basic_blocks ways_out(const struct rh_node *nodes, const struct rh_basic_block *block)
{
    const struct rh_loop *entered = nodes[block->index].enters;
    return entered ? entered->exits : block->successors;
}

/* Whether an edge stays within one trip round the loop of its source. */
static bool stays(const struct rh_basic_block *from, const struct rh_basic_block *to)
{
    return to->loop == from->loop && to->index > from->index;
}

static struct rh_basic_block *common_meeting(const struct rh_node *nodes, struct rh_basic_block *a,
                                             struct rh_basic_block *b)
{
    while (a && b && a != b) {
        if (a->index < b->index)
            a = nodes[a->index].meeting;
        else
            b = nodes[b->index].meeting;
    }
    return a == b ? a : NULL;
}

static struct rh_basic_block *find_meeting(const struct rh_node *nodes, struct rh_basic_block *block)
{
    struct rh_basic_blocks ways = ways_out(nodes, block);
    struct rh_basic_block *meeting = ways.count ? ways.items[0] : NULL;
    RH_EACH_OF (way, ways)
        meeting = stays(block, way) ? common_meeting(nodes, meeting, way) : NULL;
    return meeting;
}

struct rh_node *rh_make_nodes(struct rh_arena *arena, const struct rh_cfg *cfg)
{
    struct rh_basic_blocks blocks = cfg->blocks;
    struct rh_node *nodes = RH_NEW(arena, struct rh_node, blocks.count);
    RH_EACH_OF (block, blocks) {
        struct rh_basic_block *parent = block->dominator;
        if (rh_is_header(block)) {
            nodes[parent->index].enters = block->loop;
        } else if (parent) {
            while (parent->loop != block->loop)
                parent = preheader(parent->loop);
            nodes[block->index].anchor = parent;
            rh_basic_blocks_add(arena, &nodes[parent->index].children, block);
        }
    }
    for (unsigned i = blocks.count; i--;)
        nodes[i].meeting = find_meeting(nodes, blocks.items[i]);
    return nodes;
}

static struct rh_basic_block *label_of(const struct rh_node *node, const struct rh_basic_block *split)
{
    return node->labelled_for == split ? node->label : NULL;
}

static void pass_label(struct rh_node *nodes, const struct rh_basic_block *split, struct rh_basic_block *to,
                       struct rh_basic_block *label)
{
    struct rh_node *node = &nodes[to->index];
    if (label_of(node, split) && node->label != label) {
        node->joins = true;
        label = to;
    }
    node->label = label;
    node->labelled_for = split;
}

static void mark_masked(struct rh_node *nodes, const struct rh_basic_block *block)
{
    struct rh_node *node = &nodes[block->index];
    if (node->masked)
        return;
    node->masked = true;
    for (unsigned i = node->enters ? node->enters->header->index : 0; node->enters && i < node->enters->end; i++)
        nodes[i].masked = true;
}

static void spread_labels(const struct rh_cfg *cfg, struct rh_node *nodes, struct rh_basic_block *split)
{
    const struct rh_basic_block *meeting = nodes[split->index].meeting;
    unsigned end = meeting ? meeting->index : split->loop ? split->loop->end : cfg->blocks.count;
    for (unsigned i = split->index; i < end; i++) {
        struct rh_basic_block *block = cfg->blocks.items[i];
        struct rh_basic_block *label = label_of(&nodes[i], split);
        if (!label && block != split)
            continue;
        if (label) {
            mark_masked(nodes, block);
            nodes[i].narrows |= split->index >= nodes[i].anchor->index;
        }
        struct rh_basic_blocks ways = ways_out(nodes, block);
        RH_EACH_OF (way, ways)
            if (stays(block, way))
                pass_label(nodes, split, way, label ? label : way);
    }
}

void rh_mark_split(const struct rh_cfg *cfg, struct rh_node *nodes, struct rh_basic_block *block)
{
    for (;;) {
        struct rh_node *node = &nodes[block->index];
        if (node->splits)
            return;
        node->splits = true;
        spread_labels(cfg, nodes, block);

        /* Some lanes may now leave the loop while others go round again. */
        struct rh_loop *loop = block->loop;
        if (node->meeting || !loop)
            return;
        RH_EACH_OF (exit, loop->exits)
            nodes[exit->index].joins = true;
        for (unsigned i = loop->header->index; i < loop->end; i++)
            nodes[i].masked = true;
        block = preheader(loop);
    }
}
