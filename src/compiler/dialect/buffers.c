/* Accesses through a buffer: four words that give its address and its size, beyond which nothing is read or written.
 * Clang's builtins take the words as a pointer of 128 bits. Older programs name the intrinsics that take a vector, and
 * those are what the others become. */
#include <string.h>

#include "compiler/dialect/builtins.h"
#include "compiler/dialect/names.h"
#include "compiler/dialect/words.h"
#include "util/words.h"

enum { MOST_WORDS = 4 };

bool rh_is_buffer(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind && LLVMGetPointerAddressSpace(type) == RH_SPACE_BUFFER;
}

void rh_rename_for_buffer_words(char *name)
{
    if (rh_word_matches(name, RH_AMD_INTRINSIC "make.buffer.rsrc.*"))
        stpcpy(name, "__rh_make_buffer");
    if (rh_word_matches(name, RH_AMD_INTRINSIC "raw.ptr.buffer.*")) {
        char *part = strstr(name, "ptr.");
        memmove(part, part + strlen("ptr."), strlen(part + strlen("ptr.")) + 1);
    }
}

static bool stores(const char *stem)
{
    return strstr(stem, "store");
}

static LLVMTypeRef accessed_type(LLVMValueRef call, const char *stem)
{
    return LLVMTypeOf(stores(stem) ? LLVMGetOperand(call, 0) : call);
}

static unsigned bytes_of(LLVMTypeRef type)
{
    return rh_bit_count(type) % 8 ? 0 : rh_bit_count(type) / 8;
}

const char *rh_buffer_objection(LLVMValueRef call, const char *stem)
{
    const char *name = rh_name(rh_callee(call)), *atomic = strstr(name, "atomic.");
    unsigned size = bytes_of(accessed_type(call, stem));
    bool is_known = *stem == 'm' ? !strcmp(name, RH_AMD_INTRINSIC "make.buffer.rsrc.p8.p0")
                    : atomic     ? rh_word_matches(atomic + strlen("atomic."),
                                                   "add.i32 fadd.f32 fadd.v2f16 fmin.f32 fmax.f32 fmin.f64 fmax.f64")
                                 : size == 1 || size == 2 || (size && size % 4 == 0 && size <= 4 * MOST_WORDS);
    return is_known ? NULL : "in this form";
}

LLVMValueRef rh_build_buffer_access(struct rh_unit *unit, LLVMValueRef call, const char *stem)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = accessed_type(call, stem), i32 = LLVMInt32TypeInContext(unit->context);
    LLVMTypeRef words = LLVMVectorType(i32, MOST_WORDS);
    unsigned last = LLVMGetNumArgOperands(call) - 1;
    LLVMValueRef buffer = LLVMGetOperand(call, last - 3), offset = LLVMGetOperand(call, last - 2);
    LLVMValueRef start = LLVMGetOperand(call, last - 1), policy = LLVMGetOperand(call, last);
    LLVMValueRef size = rh_integer(i32, bytes_of(type));
    if (strstr(stem, "atomic")) {
        char name[RH_NAME_SIZE];
        rh_amdgcn_replacement(rh_name(rh_callee(call)), name);
        return rh_build_call(builder, name, type, RH_VALUES(LLVMGetOperand(call, 0), buffer, offset, start));
    }
    if (stores(stem))
        return rh_build_call(
            builder, "__rh_buffer_store", LLVMTypeOf(call),
            RH_VALUES(rh_build_resized(builder, LLVMGetOperand(call, 0), words), buffer, offset, start, size, policy));
    return rh_build_resized(
        builder, rh_build_call(builder, "__rh_buffer_load", words, RH_VALUES(buffer, offset, start, size, policy)),
        type);
}
