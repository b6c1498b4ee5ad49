/* Conditional nodes, which only CUDA has. A *condition* is a word of pinned memory that kernels set, and whose address
 * is the program's handle. The node's child graph has a child graph for each *body*. All functions need the graph lock.
 */
#ifndef RH_CORE_GRAPH_CONDITION_H
#define RH_CORE_GRAPH_CONDITION_H

#include "core/graph/graph.h"

/* It lasts while the graph, or one that was made from it, does. `initial` may be NULL. */
hipError_t rh_condition_create(struct rh_graph *graph, const uint32_t *initial, uint64_t *handle);
/* Adds the condition's one node. *bodies lists that many empty graphs, which belong to the node. */
hipError_t rh_condition_add_node(struct rh_graph *graph, const hipGraphNode_t *before, size_t count, uint64_t handle,
                                 enum rh_condition_kind kind, unsigned body_count, hipGraphNode_t *node,
                                 hipGraph_t **bodies);
/* Needs no lock. A reset of the GPU that provided the word takes it away. */
bool rh_condition_is_lost(const struct rh_condition *condition);

#endif
