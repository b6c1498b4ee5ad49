/* Arbitrary graphs of `goto`, with any number of entries. Every cycle spends fuel, so every thread gets out. */
#include "generator.h"

static struct statement *spend(struct generator *g, const struct graph *graph)
{
    return fix(assign(g, graph->fuel, make_index(g, INDEX_SUBTRACT, make_variable(g, graph->fuel), 1)));
}

struct statement *any_goto(struct generator *g, const struct graph *graph)
{
    int label = pick(g, graph->label_count);
    struct statement *s = make_statement(g, GOTO);
    s->target = graph->labels[label];
    g->jumps++;
    if (label >= graph->placed || graph->spends[label])
        return s;
    struct expression *fuelled = make(g, LESS, I32, make_int(g, 0), make_variable(g, graph->fuel));
    return make_if(g, fuelled, append(spend(g, graph), s));
}

static struct statement *leave_if_spent(struct generator *g, const struct graph *graph, const struct statement *scope)
{
    struct statement *leave = fix(make_statement(g, BREAK));
    leave->target = scope;
    g->jumps++;
    struct statement *body = append(fold(g, make_int(g, graph->placed)), leave);
    struct statement *test = fix(make_if(g, make_index(g, LESS, make_variable(g, graph->fuel), 0), body));
    return append(spend(g, graph), test);
}

/* Often on the checksum, so that a thread takes a different way each time. */
static struct expression *any_fork(struct generator *g, const struct context *c)
{
    if (chance(g, 45))
        return any_condition(g, c, any_flavour(g), 0);
    struct expression *rest = make_index(g, BELOW, make_variable(g, CHECKSUM), 3 + 2 * pick(g, 3));
    return make_index(g, LESS, rest, 1 + pick(g, 2));
}

static struct statement *any_switch_of_gotos(struct generator *g, const struct context *c, const struct graph *graph)
{
    struct statement *s = make_statement(g, SWITCH);
    s->value = any_below(g, c, any_flavour(g), MAX_BODIES);
    for (int k = 0; k < MAX_BODIES - 1; k++)
        s->bodies[k] = any_goto(g, graph);
    return s;
}

static struct statement *any_edges(struct generator *g, const struct context *c, const struct graph *graph, int count)
{
    if (chance(g, 12))
        return any_switch_of_gotos(g, c, graph);
    struct statement *list = NULL;
    for (; count > 0; count--) {
        struct expression *condition = any_fork(g, c);
        list = append(list, make_if(g, condition, chance(g, 85) ? any_goto(g, graph) : any_jump(g, c)));
    }
    return list;
}

struct statement *any_graph(struct generator *g, const struct context *c)
{
    if (c->counter_count > 1)
        return NULL;
    struct statement *s = make_statement(g, GRAPH);
    struct graph graph = {.fuel = add_variable(g, I32)};
    graph.label_count = 2 + pick(g, chance(g, 10) ? MAX_LABELS - 1 : 3);
    int spending = 50 * pick(g, 3);
    for (int k = 0; k < graph.label_count; k++) {
        graph.labels[k] = fix(make_statement(g, LABEL));
        graph.labels[k]->target = s;
        graph.spends[k] = chance(g, spending);
    }
    struct context inner = enter(c, false);
    inner.converged = inner.may_recurse = false;
    inner.leavable = inner.tangled = true;
    add_target(&inner, s, true, false);
    inner.targets[inner.target_count - 1].graph = &graph;

    struct expression *fuel = any_below(g, c, any_flavour(g), 6);
    struct statement *list = fix(assign(g, graph.fuel, make_index(g, INDEX_ADD, fuel, pick(g, 5))));
    list = append(list, any_edges(g, &inner, &graph, pick(g, 4)));
    while (graph.placed < graph.label_count) {
        int k = graph.placed++;
        list = append(list, graph.labels[k]);
        if (graph.spends[k])
            list = append(list, leave_if_spent(g, &graph, s));
        if (chance(g, 85))
            list = append(list, fold(g, make_index(g, INDEX_ADD, make_variable(g, graph.fuel), 16 * k)));
        list = append(list, any_body(g, inner, chance(g, 25)));
        list = append(list, any_edges(g, &inner, &graph, chance(g, 75) ? 1 : pick(g, 3)));
        if (chance(g, graph.placed == graph.label_count ? 70 : 20))
            list = append(list, any_goto(g, &graph));
    }
    s->bodies[0] = list;
    return s;
}
