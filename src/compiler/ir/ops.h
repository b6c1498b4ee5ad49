/* The primitives of devlib/primitives.h, as the compiler sees them: calls to declarations named __rh_*. */
#ifndef RH_COMPILER_IR_OPS_H
#define RH_COMPILER_IR_OPS_H

#include <llvm-c/Core.h>

enum rh_op_effect {
    RH_EFFECT_NONE,  /* constant for the life of a thread */
    RH_EFFECT_LANES, /* depends on which lanes run it, and touches no memory of the program */
    RH_EFFECT_ORDER, /* depends on which lanes run it, and no access may cross it */
    RH_EFFECT_OTHER, /* must not be merged or dropped */
};

/* The three axes of a coordinate stay together and in order. */
#define RH_OPS(X)                                                                                                      \
    X(THREAD_ID_X, thread_id_x, NONE)                                                                                  \
    X(THREAD_ID_Y, thread_id_y, NONE)                                                                                  \
    X(THREAD_ID_Z, thread_id_z, NONE)                                                                                  \
    X(BLOCK_ID_X, block_id_x, NONE)                                                                                    \
    X(BLOCK_ID_Y, block_id_y, NONE)                                                                                    \
    X(BLOCK_ID_Z, block_id_z, NONE)                                                                                    \
    X(BLOCK_DIM_X, block_dim_x, NONE)                                                                                  \
    X(BLOCK_DIM_Y, block_dim_y, NONE)                                                                                  \
    X(BLOCK_DIM_Z, block_dim_z, NONE)                                                                                  \
    X(GRID_DIM_X, grid_dim_x, NONE)                                                                                    \
    X(GRID_DIM_Y, grid_dim_y, NONE)                                                                                    \
    X(GRID_DIM_Z, grid_dim_z, NONE)                                                                                    \
    X(LANE_ID, lane_id, NONE)                                                                                          \
    X(WARP_SIZE, warp_size, NONE)                                                                                      \
    X(COMPUTE_CAPABILITY, compute_capability, NONE)                                                                    \
    X(DYNAMIC_SHARED_SIZE, dynamic_shared_size, NONE)                                                                  \
    X(PROCESSOR_ID, processor_id, NONE)                                                                                \
    X(BARRIER, barrier, ORDER)                                                                                         \
    X(BARRIER_COUNT, barrier_count, ORDER)                                                                             \
    X(ACTIVE_MASK, active_mask, LANES)                                                                                 \
    X(BALLOT, ballot, LANES)                                                                                           \
    X(SHUFFLE, shuffle, LANES)                                                                                         \
    X(WARP_SYNC, warp_sync, ORDER)                                                                                     \
    X(NOTE_REACH, note_reach, LANES)                                                                                   \
    X(YIELD, yield, ORDER)                                                                                             \
    X(CLOCK, clock, OTHER)                                                                                             \
    X(WALL_CLOCK, wall_clock, OTHER)                                                                                   \
    X(TRAP, trap, OTHER)                                                                                               \
    X(IS_SHARED, is_shared, NONE)                                                                                      \
    X(IS_PRIVATE, is_private, NONE)                                                                                    \
    X(SERVICES, services, NONE)                                                                                        \
    X(GRID_STATE, grid_state, NONE)                                                                                    \
    /* On NVIDIA, what involves both halves of a 64-lane warp. */                                                      \
    X(PAIR_MASK, pair_mask, LANES)                                                                                     \
    X(PAIR_BALLOT, pair_ballot, LANES)                                                                                 \
    X(PAIR_SHUFFLE, pair_shuffle, LANES)                                                                               \
    X(PAIR_SYNC, pair_sync, ORDER)                                                                                     \
    X(PAIR_LEAVE, pair_leave, OTHER) /* the lane is about to end */                                                    \
    /* What the CPU's back end turns those into. */                                                                    \
    X(CPU_BLOCK, cpu_block, NONE)   /* its struct rh_cpu_block */                                                      \
    X(CPU_SHARED, cpu_shared, NONE) /* its shared memory */                                                            \
    X(CPU_THREAD, cpu_thread, NONE) /* the thread's position in it, x running fastest */                               \
    X(CPU_ROW, cpu_row, NONE)       /* or, in a kernel that runs in rows, along the grid's x and within the block */   \
    X(CPU_FRAME, cpu_frame, NONE)   /* the private memory of all the lanes in this call */                             \
    X(CPU_AMONG, cpu_among, LANES)  /* whether the lane's bit is set, in a mask that all the lanes agree on */         \
    X(CPU_POLL, cpu_poll, ORDER)    /* lets others run, now and then */                                                \
    X(CPU_CHECK_ACCESS, cpu_check_access, OTHER) /* the checker's: of a site, an address, its origin and a value */    \
    X(CPU_CHECK_SYNC, cpu_check_sync, OTHER)     /* of a site */

enum rh_op {
    RH_OP_NONE,
#define RH_OP_ENUMERATOR(upper, lower, effect) RH_OP_##upper,
    RH_OPS(RH_OP_ENUMERATOR)
#undef RH_OP_ENUMERATOR
        RH_OP_COUNT
};

const char *rh_op_name(enum rh_op op);
enum rh_op_effect rh_op_effect(enum rh_op op);

/* The primitive that a function is, or RH_OP_NONE. */
enum rh_op rh_op_of_function(LLVMValueRef function);
/* The primitive that a value calls, or RH_OP_NONE. Takes any value. */
enum rh_op rh_op_of_call(LLVMValueRef value);

/* The first use of a primitive in a module, or NULL. */
LLVMUseRef rh_first_call(LLVMModuleRef module, enum rh_op op);
/* Calls a primitive that takes no arguments. */
LLVMValueRef rh_build_op(LLVMBuilderRef builder, enum rh_op op, LLVMTypeRef result);
/* Calls one that depends on which lanes run it. */
LLVMValueRef rh_build_lanes_op(LLVMBuilderRef builder, enum rh_op op, LLVMTypeRef result, LLVMValueRef *arguments,
                               unsigned count);

#endif
