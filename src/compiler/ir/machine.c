#include "compiler/ir/machine.h"

#include <string.h>

#include "util/hash.h"

enum { KEPT_MACHINES = 4 };

static struct kept {
    struct rh_digest kind;
    LLVMTargetMachineRef machine;
} kept[KEPT_MACHINES];

static struct rh_digest digest_of(const struct rh_machine_kind *kind)
{
    struct rh_hash hash;
    rh_hash_init(&hash);
    rh_hash_add_string(&hash, kind->triple);
    rh_hash_add_string(&hash, kind->processor);
    rh_hash_add_string(&hash, kind->features);
    rh_hash_add(&hash, (int[]){kind->level, kind->relocation, kind->model}, sizeof(int[3]));
    return rh_hash_finish(&hash);
}

bool rh_use_machine(struct rh_unit *unit, const struct rh_machine_kind *kind)
{
    static unsigned made;
    struct rh_digest digest = digest_of(kind);
    for (const struct kept *each = kept; each < kept + KEPT_MACHINES; each++)
        if (each->machine && !memcmp(&each->kind, &digest, sizeof digest)) {
            unit->machine = each->machine;
            return true;
        }
    LLVMTargetRef target;
    char *error = NULL;
    if (LLVMGetTargetFromTriple(kind->triple, &target, &error)) {
        rh_unit_fail(unit, "%s", error);
        LLVMDisposeMessage(error);
        return false;
    }
    struct kept *oldest = &kept[made++ % KEPT_MACHINES];
    if (oldest->machine)
        LLVMDisposeTargetMachine(oldest->machine);
    unit->machine = LLVMCreateTargetMachine(target, kind->triple, kind->processor, kind->features, kind->level,
                                            kind->relocation, kind->model);
    *oldest = (struct kept){digest, unit->machine};
    return true;
}
