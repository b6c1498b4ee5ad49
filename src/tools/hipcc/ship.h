/* --aot: compiles kernels ahead of time, and adds the result to their code objects. A function that fails has said
 * why. */
#ifndef RH_TOOLS_HIPCC_SHIP_H
#define RH_TOOLS_HIPCC_SHIP_H

#include "format/code_object.h"

enum { MAX_TARGETS = 32, MAX_BLOCKS = 16, MAX_GUESSES = 5 * MAX_BLOCKS + 1 };

struct block {
    uint32_t size[3];
};

/* What the options ask for. Starts as {0}. */
struct shipment {
    struct rh_shipped_target targets[MAX_TARGETS];
    struct block blocks[MAX_BLOCKS]; /* none, to have them guessed */
    size_t target_count, block_count;
    bool only_general;
};

/* shipment.c */

bool is_shipment_flag(const char *flag);
bool shipment_take(struct shipment *shipment, const char *flag);
/* Adds the flags that would ask for the same, separated by spaces. */
void shipment_print(const struct shipment *shipment, struct rh_buffer *flags);
/* Warns if a file that is being linked has kernels that lack some target. */
void shipment_check_input(const struct shipment *shipment, const char *path, const void *bytes, size_t size);

/* variants.c: writes the facts of a kernel's variants, other than the general one, and returns how many they are. */
size_t guess_facts(const struct shipment *shipment, const struct rh_object_kernel *kernel, bool on_cpu,
                   const struct rh_code_info *general, struct rh_facts guesses[static MAX_GUESSES]);

/* ship.c: replaces a file of code objects by one with shipped code, if any target is asked for. */
bool ship(const struct shipment *shipment, struct rh_buffer *file);

#endif
