/* Processors gather nothing smaller than a word, and putting bytes into a vector one by one is slow. So the lanes
 * gather the aligned words that hold their bytes. Such a word lies in the same page as any byte of it. */
#include "compiler/cpu/memory/memory.h"

enum { WORD = 4 };

void rh_split_words(struct rh_emitter *e, struct rh_access *access, LLVMValueRef words)
{
    LLVMTypeRef part = rh_wide(e, LLVMIntTypeInContext(e->simd->unit->context, 8 * access->size));
    for (unsigned i = 0; i < access->count; i++) {
        LLVMValueRef moved = LLVMBuildLShr(e->builder, words, rh_integers(e, e->i32, 8 * i * access->size), "");
        access->vectors[i] =
            rh_reinterpret(e, LLVMBuildTrunc(e->builder, moved, part, ""), rh_wide(e, access->element));
    }
}

struct rh_offer rh_offer_narrow_gather(struct rh_emitter *e, struct rh_access *access)
{
    const struct rh_address *address = &access->address;
    return (struct rh_offer){.serves = e->simd->processor->gathers && !access->is_store && !access->is_volatile &&
                                       access->count * access->size < WORD && address->base && address->scale > 0 &&
                                       address->scale <= INT32_MAX / WORD &&
                                       rh_pass_choose(e->simd->unit, RH_PASS_GATHER_WORDS)};
}

/* The word that holds a byte is `words` from `base`, and `bytes` further. */
static LLVMValueRef gather(struct rh_emitter *e, LLVMValueRef base, LLVMValueRef words, LLVMValueRef bytes)
{
    LLVMBuilderRef b = e->builder;
    LLVMTypeRef type = rh_wide(e, e->i32);
    LLVMValueRef further =
        LLVMBuildZExt(b, LLVMBuildLShr(b, bytes, rh_integers(e, e->i32, 2), ""), LLVMTypeOf(words), "");
    LLVMValueRef places = LLVMBuildGEP2(b, e->i32, base, RH_VALUES(LLVMBuildAdd(b, words, further, "")), "");
    return LLVMBuildFreeze(b,
                           rh_build_intrinsic(b, "llvm.masked.gather", RH_TYPES(type, rh_wide(e, e->pointer)),
                                              RH_VALUES(places, rh_mask_vector(e, type), LLVMGetPoison(type))),
                           "");
}

void rh_access_narrow_gather(struct rh_emitter *e, struct rh_access *access)
{
    LLVMBuilderRef b = e->builder;
    const struct rh_address *address = &access->address;
    LLVMValueRef start = rh_reinterpret(e, rh_byte_offset(e, address->base, -(int64_t)access->lead), e->i64);
    LLVMValueRef base = rh_reinterpret(e, LLVMBuildAnd(b, start, rh_i64(e, -WORD), ""), e->pointer);
    LLVMValueRef lead = LLVMBuildAnd(b, LLVMBuildTrunc(b, start, e->i32, ""), rh_i32(e, WORD - 1), "");

    /* Four steps of the index are whole words. Their number is kept to 32 bits where it cannot overflow them. */
    LLVMValueRef index = address->index;
    if (address->scale > (address->is_signed ? WORD - 1 : 1))
        index = LLVMBuildIntCast2(b, index, rh_wide(e, e->i64), address->is_signed, "");
    LLVMTypeRef type = LLVMGetElementType(LLVMTypeOf(index));
    LLVMValueRef fours =
        LLVMBuildBinOp(b, address->is_signed ? LLVMAShr : LLVMLShr, index, rh_integers(e, type, 2), "");
    LLVMValueRef words = LLVMBuildMul(b, fours, rh_integers(e, type, address->scale), "");
    LLVMValueRef rest =
        LLVMBuildAnd(b, LLVMBuildTrunc(b, index, rh_wide(e, e->i32), ""), rh_integers(e, e->i32, 3), "");
    LLVMValueRef bytes = LLVMBuildAdd(b, LLVMBuildMul(b, rest, rh_integers(e, e->i32, address->scale), ""),
                                      rh_splat(e, lead, e->width), "");

    unsigned size = access->count * access->size;
    LLVMValueRef first = gather(e, base, words, bytes), last = first;
    if (size > access->alignment)
        last = gather(e, base, words, LLVMBuildAdd(b, bytes, rh_integers(e, e->i32, size - 1), ""));
    LLVMValueRef shift = LLVMBuildShl(b, bytes, rh_integers(e, e->i32, 3), "");
    rh_split_words(e, access,
                   rh_build_intrinsic(b, "llvm.fshr", RH_TYPES(LLVMTypeOf(first)), RH_VALUES(last, first, shift)));
}
