/* A thin layer over LLVM-C: iteration, names and attributes. */
#ifndef RH_COMPILER_IR_IR_H
#define RH_COMPILER_IR_IR_H

#include <llvm-c/Core.h>
#include <stdbool.h>

#include "compiler/ir/arena.h"

enum rh_address_space {
    RH_SPACE_GENERIC = 0,
    RH_SPACE_GLOBAL = 1,
    RH_SPACE_SHARED = 3,
    RH_SPACE_CONSTANT = 4,
    RH_SPACE_PRIVATE = 5,
    RH_SPACE_BUFFER = 8, /* no address, but the four words that describe one of AMD's buffers */
};

/* A module's variables live in one segment, which the runtime allocates at each load. Packed bitcode names each
 * by this prefix and its offset in decimal. */
#define RH_DATA_PREFIX "__rh_data."

/* The body may erase the current element. */
#define RH_EACH(type, name, first, next)                                                                               \
    for (type name = (first), name##_next; name && (name##_next = next(name), true); name = name##_next)
#define RH_EACH_FUNCTION(name, module) RH_EACH (LLVMValueRef, name, LLVMGetFirstFunction(module), LLVMGetNextFunction)
#define RH_EACH_GLOBAL(name, module) RH_EACH (LLVMValueRef, name, LLVMGetFirstGlobal(module), LLVMGetNextGlobal)
#define RH_EACH_BLOCK(name, function)                                                                                  \
    RH_EACH (LLVMBasicBlockRef, name, LLVMGetFirstBasicBlock(function), LLVMGetNextBasicBlock)
#define RH_EACH_INSTRUCTION(name, block)                                                                               \
    RH_EACH (LLVMValueRef, name, LLVMGetFirstInstruction(block), LLVMGetNextInstruction)
#define RH_EACH_PHI(name, block)                                                                                       \
    for (LLVMValueRef name = LLVMGetFirstInstruction(block); LLVMIsAPHINode(name); name = LLVMGetNextInstruction(name))
#define RH_EACH_USE(name, value) RH_EACH (LLVMUseRef, name, LLVMGetFirstUse(value), LLVMGetNextUse)

const char *rh_name(LLVMValueRef value);
bool rh_name_starts(LLVMValueRef value, const char *prefix);

/* The function that a value calls directly, or NULL. Takes any value. */
LLVMValueRef rh_callee(LLVMValueRef value);
/* Whether a value is a call of inline assembly. */
bool rh_is_assembly(LLVMValueRef value);
/* The function that holds an instruction. */
LLVMValueRef rh_function_of(LLVMValueRef instruction);

/* Of an instruction or a constant expression; 0 for any other value. */
LLVMOpcode rh_opcode_of(LLVMValueRef value);

/* Whether a value is a call that begins or ends the life of a local variable. */
bool rh_is_lifetime_mark(LLVMValueRef value);

/* Zero for a value that is no integer. */
unsigned rh_integer_bits(LLVMValueRef value);
/* Read as signed. Zero if the value is no constant, or has more than 40 bits. */
int64_t rh_small_constant(LLVMValueRef value);

/* What a pointer is derived from by offsets and casts. */
LLVMValueRef rh_root_of(LLVMValueRef pointer);

/* The value that a phi takes from one of its predecessors. */
LLVMValueRef rh_incoming(LLVMValueRef phi, LLVMBasicBlockRef predecessor);

unsigned rh_operand_number(LLVMUseRef use);
/* The block in which a use needs its value: a phi needs it at the end of a predecessor. */
LLVMBasicBlockRef rh_block_of_use(LLVMUseRef use);
LLVMValueRef rh_first_after_phis(LLVMBasicBlockRef block);

/* Makes the builder insert before an instruction, at that instruction's place in the source. */
void rh_position_before(LLVMBuilderRef builder, LLVMValueRef instruction);
void rh_move_to_builder(LLVMBuilderRef builder, LLVMValueRef instruction);
/* Moves all before `instruction` to a new block, which takes the old one's predecessors and jumps to it. */
LLVMBasicBlockRef rh_split_before(LLVMBuilderRef builder, LLVMValueRef instruction);
/* Gives an instruction's uses to `value`, and erases it. */
void rh_replace(LLVMValueRef instruction, LLVMValueRef value);
void rh_replace_operand(LLVMValueRef user, LLVMValueRef old, LLVMValueRef value);

/* An instruction's metadata of a kind such as "range", or NULL. */
LLVMValueRef rh_metadata(LLVMValueRef instruction, const char *kind);
void rh_set_metadata(LLVMValueRef instruction, const char *kind, LLVMMetadataRef node);
/* The debug information of a global variable, or NULL. */
LLVMMetadataRef rh_variable_description(LLVMValueRef variable);
void rh_describe_variable(LLVMValueRef variable, LLVMMetadataRef description);
/* States that a call or load gives an integer from `least` to `most`, both included. */
void rh_set_range(LLVMValueRef instruction, uint32_t least, uint32_t most);
/* A node that refers first to itself, as those of loops and alias scopes do, and so equals no other. */
LLVMMetadataRef rh_distinct_node(struct rh_arena *arena, LLVMContextRef context, const LLVMMetadataRef *operands,
                                 unsigned count);

/* Values of the `memory` attribute: two bits for each kind of location, the inaccessible kind being the second. */
enum { RH_MEMORY_NONE = 0, RH_MEMORY_READS_INACCESSIBLE = 1 << 2, RH_MEMORY_INACCESSIBLE = 3 << 2 };

/* `index` is LLVMAttributeFunctionIndex, LLVMAttributeReturnIndex, or a parameter's position plus one. */
void rh_add_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name, uint64_t value);
void rh_remove_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name);
LLVMAttributeRef rh_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name);
void rh_add_string_attribute(LLVMValueRef function, const char *name, const char *value);
bool rh_has_string_attribute(LLVMValueRef function, const char *name);
void rh_copy_attributes(struct rh_arena *arena, LLVMValueRef to, LLVMValueRef from, LLVMAttributeIndex index);

/* LLVM-C cannot change a function's type, so its blocks, attributes and debug information move to another. The
 * parameters are left to the caller. */
void rh_move_body(struct rh_arena *arena, LLVMValueRef to, LLVMValueRef from);

/* Takes the branch that closes a loop. */
void rh_forbid_unrolling(LLVMValueRef latch);

/* States that a function's result depends on its arguments alone. */
void rh_mark_pure(LLVMValueRef function);
bool rh_is_pure(LLVMValueRef function);

/* A constant of any integer type, sign-extended or truncated to fit. */
LLVMValueRef rh_integer(LLVMTypeRef type, int64_t value);
/* Whether a value is a sum, difference, product or left shift; and one that promises not to wrap. */
bool rh_is_linear(LLVMValueRef value);
bool rh_cannot_wrap(LLVMValueRef value, bool is_signed);
/* The predicate under which a minimum or maximum gives its first operand; 0 for any other instruction. */
LLVMIntPredicate rh_extremum(LLVMValueRef instruction);
/* Integer division or remainder. */
bool rh_is_division(LLVMOpcode opcode);
/* What a saturating conversion to one integer converts; NULL for any other value. */
LLVMValueRef rh_converted_real(LLVMValueRef value, bool *is_signed);

/* Calls a function by name, declaring it from the arguments' types if the module lacks it. */
LLVMValueRef rh_build_call(LLVMBuilderRef builder, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                           unsigned count);
/* Calls an intrinsic by its name without suffixes; `types` are those that it is overloaded on. */
LLVMValueRef rh_build_intrinsic(LLVMBuilderRef builder, const char *name, LLVMTypeRef *types, unsigned type_count,
                                LLVMValueRef *arguments, unsigned count);

/* Expand to an array and its length, for the calls above. */
#define RH_VALUES(...) (LLVMValueRef[]){__VA_ARGS__}, (unsigned)(sizeof((LLVMValueRef[]){__VA_ARGS__}) / sizeof(void *))
#define RH_TYPES(...) (LLVMTypeRef[]){__VA_ARGS__}, (unsigned)(sizeof((LLVMTypeRef[]){__VA_ARGS__}) / sizeof(void *))

#endif
