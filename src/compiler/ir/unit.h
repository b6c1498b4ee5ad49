/* One job of the compiler: its LLVM context, module, scratch memory and outcome. */
#ifndef RH_COMPILER_IR_UNIT_H
#define RH_COMPILER_IR_UNIT_H

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <stdbool.h>

#include "abi/request.h"
#include "compiler/ir/arena.h"
#include "compiler/ir/target.h"
#include "util/macros.h"

/* Whether the lanes of a warp could tell, through memory, that they were not in step. See lockstep/lockstep.h. */
struct rh_lockstep {
    bool exchanges;
    bool in_loops; /* by two accesses within one loop */
};

/* Whether the lanes of a CUDA kernel could tell that they were kept in step. See progress/progress.h. */
struct rh_progress {
    const char *hazard;      /* what might hang or go wrong in lockstep; NULL if nothing */
    bool may_wait_apart;     /* some lanes may wait while others are elsewhere, if only for those to end */
    bool waits_within_block; /* its loops wait for no other block, nor for the host */
};

struct rh_unit {
    const struct rh_compile_request *request; /* NULL while packing */
    const struct rh_target_info *target;      /* while packing, any: only the names in its library matter */
    struct rh_arena arena;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    LLVMModuleRef module;
    LLVMModuleRef library;        /* the device library, once rh_prepare_provides() has read it */
    LLVMTargetMachineRef machine; /* NULL until a back end chooses it */
    uint32_t generation;          /* of that machine, as __rh_compute_capability() gives it */
    LLVMValueRef kernel;
    struct rh_code_info info;
    struct rh_lockstep lockstep; /* once the kernel is prepared */
    struct rh_progress progress; /* likewise */
    bool is_cuda;                /* the kernel is, and so its lanes make progress independently */
    bool debugging;              /* functions with debug information stay as they are written */
    struct rh_checks *checks;    /* NULL unless the kernel is instrumented */
    struct rh_runner *runner;    /* for compiler/pass/pass.h */
    bool failed;
    char *error;
};

/* Runs `job` on a fresh unit and then frees all that the unit holds. Fails if the job does, if LLVM reports an
 * error, or if the arena runs out. */
bool rh_unit_run(const struct rh_compile_request *request, bool (*job)(struct rh_unit *unit, void *data), void *data,
                 char **error);

/* Drops the module and all that was learnt of it, to compile the request anew. */
void rh_unit_restart(struct rh_unit *unit, const struct rh_compile_request *request);

/* Records why the job cannot go on; the first reason stands. Returns false. */
bool rh_unit_fail(struct rh_unit *unit, const char *format, ...) RH_PRINTF(2, 3);
/* Fails with "<construct> is not supported", and the instruction's source line where it is known. */
bool rh_unit_refuse(struct rh_unit *unit, LLVMValueRef instruction, const char *construct);

/* Calls `lower` on every instruction of the module, with the builder placed before it. It may erase that one. */
void rh_lower_each(struct rh_unit *unit, void (*lower)(struct rh_unit *unit, LLVMValueRef instruction));

/* Generates code with the unit's machine. Assembly ends with a zero byte. */
bool rh_unit_emit(struct rh_unit *unit, LLVMCodeGenFileType type, struct rh_code *code);

/* Once in a process, before any job. */
void rh_start_llvm(void);

/* The member that a parameter of the prepared kernel stands for; NULL if the source has that parameter. */
const struct rh_argument_member *rh_member_at(const struct rh_unit *unit, unsigned parameter);

/* Whether a pointer's root is one of the kernel's arguments that a mask of rh_facts names. */
bool rh_derives_from_argument(const struct rh_unit *unit, LLVMValueRef pointer, uint32_t mask);

#endif
