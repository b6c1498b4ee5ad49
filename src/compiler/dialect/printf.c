/* Completes the calls that clang makes of a printf. They form a chain, each taking the result of the one before:
 *
 *     begin, append_string_n(format), then one append_string_n or append_args for each argument
 *
 * Clang sends a string only for the %s of a literal format, so under any other the device has to choose. And the result
 * costs a GPU a round trip to the host, so it is asked for only where the program may read it.
 *
 * Needs the code as clang wrote it, before the device library is linked. */
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "compiler/dialect/dialect.h"
#include "compiler/ir/map.h"
#include "devlib/conversion.h"

#define BEGIN "__ockl_printf_begin"
#define APPEND_STRING "__ockl_printf_append_string_n"
#define APPEND_WORDS "__ockl_printf_append_args"

enum { CHAIN, FORMAT = 1, WORD_COUNT = 1, FIRST_WORD = 2 }; /* operands; the last says whether the chain ends */

static bool calls(LLVMValueRef value, const char *name)
{
    return rh_callee(value) && !strcmp(rh_name(rh_callee(value)), name);
}

static LLVMValueRef next_in_chain(LLVMValueRef call)
{
    RH_EACH_USE (use, call) {
        LLVMValueRef user = LLVMGetUser(use);
        if ((calls(user, APPEND_STRING) || calls(user, APPEND_WORDS)) && LLVMGetOperand(user, CHAIN) == call)
            return user;
    }
    return NULL;
}

static bool may_want_string(LLVMValueRef format, unsigned index)
{
    if (LLVMIsAConstantExpr(format) && LLVMGetConstOpcode(format) == LLVMAddrSpaceCast)
        format = LLVMGetOperand(format, 0);
    LLVMValueRef value =
        LLVMIsAGlobalVariable(format) && LLVMIsGlobalConstant(format) ? LLVMGetInitializer(format) : NULL;
    if (!LLVMIsAConstantDataArray(value) || !LLVMIsConstantString(value))
        return true;
    size_t size;
    const char *text = LLVMGetAsString(value, &size);
    return !memchr(text, 0, size) || rh_is_string_argument(text, index);
}

/* The pointer that an argument was, or NULL. A null pointer has become a plain zero. */
static LLVMValueRef pointer_of(struct rh_unit *unit, LLVMValueRef word)
{
    if (LLVMIsAPtrToIntInst(word) || (LLVMIsAConstantExpr(word) && LLVMGetConstOpcode(word) == LLVMPtrToInt))
        return LLVMGetOperand(word, 0);
    return LLVMIsNull(word) ? LLVMConstNull(LLVMPointerTypeInContext(unit->context, RH_SPACE_GENERIC)) : NULL;
}

/* Returns the call that stands for `call` afterwards. */
static LLVMValueRef defer_choice(struct rh_unit *unit, LLVMValueRef call, LLVMValueRef format, unsigned index)
{
    LLVMTypeRef i32 = LLVMInt32TypeInContext(unit->context);
    if (!calls(call, APPEND_WORDS) || LLVMGetOperand(call, WORD_COUNT) != rh_integer(i32, 1))
        return call;
    LLVMValueRef pointer = pointer_of(unit, LLVMGetOperand(call, FIRST_WORD));
    if (!pointer)
        return call;
    rh_position_before(unit->builder, call);
    pointer = LLVMBuildPointerCast(unit->builder, pointer, LLVMTypeOf(format), "");
    LLVMValueRef deferred = rh_build_call(unit->builder, "__rh_printf_append_pointer", LLVMTypeOf(call),
                                          RH_VALUES(LLVMGetOperand(call, CHAIN), format, rh_integer(i32, index),
                                                    pointer, LLVMGetOperand(call, LLVMGetNumArgOperands(call) - 1)));
    rh_replace(call, deferred);
    return deferred;
}

static bool may_matter(struct rh_map *seen, LLVMValueRef value);

static bool is_result_needed(struct rh_map *seen, LLVMValueRef function)
{
    RH_EACH_USE (use, function)
        if (rh_callee(LLVMGetUser(use)) != function || may_matter(seen, LLVMGetUser(use)))
            return true;
    return false;
}

static bool matters_to(struct rh_map *seen, LLVMValueRef value, LLVMValueRef user)
{
    if (LLVMIsAReturnInst(user))
        return is_result_needed(seen, rh_function_of(user));
    if (LLVMIsAStoreInst(user)) {
        LLVMValueRef variable = rh_root_of(LLVMGetOperand(user, 1));
        return !LLVMIsAAllocaInst(variable) || (LLVMGetOperand(user, 0) == value && may_matter(seen, variable));
    }
    if (rh_callee(user))
        return !rh_is_lifetime_mark(user);
    bool only_computes = LLVMIsACastInst(user) || LLVMIsALoadInst(user) || LLVMIsABinaryOperator(user) ||
                         LLVMIsACmpInst(user) || LLVMIsAPHINode(user);
    return !only_computes || may_matter(seen, user);
}

/* Follows a value through arithmetic, local variables and returns, as those of a wrapper of printf. */
static bool may_matter(struct rh_map *seen, LLVMValueRef value)
{
    if (rh_map_at(seen, value)->number++)
        return false;
    RH_EACH_USE (use, value)
        if (matters_to(seen, value, LLVMGetUser(use)))
            return true;
    return false;
}

static void ask_for_result(struct rh_unit *unit, LLVMValueRef last)
{
    unsigned ends = LLVMGetNumArgOperands(last) - 1;
    LLVMSetOperand(last, ends, LLVMConstNull(LLVMTypeOf(LLVMGetOperand(last, ends))));
    rh_position_before(unit->builder, LLVMGetNextInstruction(last));
    LLVMSetCurrentDebugLocation2(unit->builder, LLVMInstructionGetDebugLoc(last));
    LLVMValueRef result = rh_build_call(unit->builder, "__rh_printf_result", LLVMTypeOf(last), RH_VALUES(last));
    LLVMReplaceAllUsesWith(last, result);
    LLVMSetOperand(result, CHAIN, last);
}

static void complete(struct rh_unit *unit, LLVMValueRef begin)
{
    LLVMValueRef last = next_in_chain(begin);
    if (!last || !calls(last, APPEND_STRING))
        return;
    LLVMValueRef format = LLVMGetOperand(last, FORMAT);
    unsigned index = 0;
    for (LLVMValueRef call; (call = next_in_chain(last)); index++)
        last = may_want_string(format, index) ? defer_choice(unit, call, format, index) : call;

    /* A program that makes the calls itself may go on with the chain elsewhere. */
    bool ends =
        LLVMGetOperand(last, LLVMGetNumArgOperands(last) - 1) == rh_integer(LLVMInt32TypeInContext(unit->context), 1);
    if (ends && may_matter(&(struct rh_map){.arena = &unit->arena}, last))
        ask_for_result(unit, last);
}

void rh_complete_printf(struct rh_unit *unit)
{
    LLVMValueRef begin = LLVMGetNamedFunction(unit->module, BEGIN);
    if (begin)
        RH_EACH_USE (use, begin)
            complete(unit, LLVMGetUser(use));
}
