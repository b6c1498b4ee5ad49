/* What the parts of the watch share. */
#ifndef RH_COMPILER_CPU_WATCH_BUILD_H
#define RH_COMPILER_CPU_WATCH_BUILD_H

#include "abi/hangs.h"
#include "compiler/cfg/cfg.h"
#include "compiler/cpu/watch/watch.h"
#include "compiler/ir/ir.h"

/* A call that is to be made only where its condition holds. */
struct rh_guarded {
    LLVMValueRef call, condition;
};

struct rh_watcher {
    struct rh_unit *unit;
    LLVMBuilderRef builder;
    LLVMTypeRef i1, i32, i64;
    struct rh_guarded *guarded;
    size_t guarded_count;
};

/* build.c. All build at the builder's position. */

void rh_watcher_init(struct rh_watcher *watcher, struct rh_unit *unit);
/* Puts the calls behind their branches. Until then no basic block has been split, so analyses stay valid. */
void rh_watcher_finish(struct rh_watcher *watcher);

/* Loads a field of 32 bits from the block's struct rh_watch. */
LLVMValueRef rh_build_watch_field(struct rh_watcher *watcher, size_t offset);
void rh_build_mark(struct rh_watcher *watcher, LLVMValueRef place, enum rh_stop stop);
/* Calls a function of abi/hangs.h with the block, the location of `place`, the thread, and then `more`. */
void rh_build_call_if(struct rh_watcher *watcher, LLVMValueRef condition, const char *name, LLVMValueRef place,
                      LLVMValueRef *more, unsigned count);
/* The address that an access goes to, and its size, as those functions take them. */
LLVMValueRef rh_build_address(struct rh_watcher *watcher, LLVMValueRef access);
LLVMValueRef rh_size_of_access(const struct rh_watcher *watcher, LLVMValueRef access);

/* Whether two values have different bits. It may be true when they do not. */
LLVMValueRef rh_build_differs(struct rh_watcher *watcher, LLVMValueRef a, LLVMValueRef b);
/* Likewise, whether a store or an atomic changes memory. Moves the builder to just after it. */
LLVMValueRef rh_build_changes(struct rh_watcher *watcher, LLVMValueRef write);

/* stops.c. Marks where threads may stop for others. In a kernel that polls, tells of the locks that they take. */
void rh_watch_stops(struct rh_watcher *watcher, LLVMValueRef function, bool is_independent);
void rh_watch_locks(struct rh_watcher *watcher, const struct rh_cfg *cfg);

#endif
