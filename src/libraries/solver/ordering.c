#include <stdlib.h>

#include "libraries/solver/direct.h"

int rh_entry_compare(const void *left, const void *right)
{
    const struct rh_entry *a = left, *b = right;
    return a->leader != b->leader ? a->leader - b->leader : a->row != b->row ? a->row - b->row : a->column - b->column;
}

struct graph {
    size_t *starts;
    int *neighbours; /* of each row, those with the fewest of their own first */
    int *marks;      /* the last search that came to each row */
};

/* Each edge is listed both ways, and led by the number of edges at its far end. */
static void connect(const struct rh_entries *matrix, struct rh_entry *edges, struct graph *graph)
{
    size_t count = 0;
    for (const struct rh_entry *entry = matrix->items; entry < matrix->items + matrix->count; entry++)
        if (entry->row != entry->column) {
            edges[count++] = (struct rh_entry){.row = entry->row, .column = entry->column};
            edges[count++] = (struct rh_entry){.row = entry->column, .column = entry->row};
        }
    for (size_t i = 0; i < count; i++)
        graph->starts[edges[i].row]++;
    for (size_t i = 0; i < count; i++)
        edges[i].leader = (int)graph->starts[edges[i].column];
    qsort(edges, count, sizeof *edges, rh_entry_compare);
    for (int row = 0; row < matrix->rows; row++)
        graph->starts[row + 1] += graph->starts[row];
    while (count--)
        graph->neighbours[--graph->starts[edges[count].row]] = edges[count].column;
}

/* Breadth first. Returns how many rows it came to. */
static int search(struct graph *graph, int root, int mark, int *found)
{
    int count = 0;
    graph->marks[found[count++] = root] = mark;
    for (int i = 0; i < count; i++)
        for (size_t at = graph->starts[found[i]]; at < graph->starts[found[i] + 1]; at++)
            if (graph->marks[graph->neighbours[at]] != mark)
                graph->marks[found[count++] = graph->neighbours[at]] = mark;
    return count;
}

bool rh_order_by_bands(const struct rh_entries *matrix, int *order)
{
    enum { SEARCHES = 3 }; /* each starts where the last ended, which is far from the middle */
    int rows = matrix->rows;
    struct rh_entry *edges = malloc((2 * matrix->count + 1) * sizeof *edges);
    struct graph graph = {calloc((size_t)rows + 1, sizeof(size_t)), malloc((2 * matrix->count + 1) * sizeof(int)),
                          calloc((size_t)rows + 1, sizeof(int))};
    bool has_memory = edges && graph.starts && graph.neighbours && graph.marks;
    if (has_memory)
        connect(matrix, edges, &graph);
    for (int row = 0, placed = 0; has_memory && row < rows; row++) {
        if (graph.marks[row])
            continue;
        int count = search(&graph, row, 1, order + placed);
        for (int mark = 2; mark <= SEARCHES; mark++)
            search(&graph, order[placed + count - 1], mark, order + placed);
        placed += count;
    }
    for (int i = 0; has_memory && i < rows / 2; i++) {
        int other = order[i];
        order[i] = order[rows - 1 - i];
        order[rows - 1 - i] = other;
    }
    free(edges);
    free(graph.starts);
    free(graph.neighbours);
    free(graph.marks);
    return has_memory;
}
