/* A store first reads its cache line from memory. An output that is swept in order, never read, and too large to stay
 * in the caches is written past them instead, which saves that read: a third of the traffic of `c = a + b`. */
#include "compiler/analysis/effects.h"
#include "compiler/cpu/memory/memory.h"

static bool collect_stores(struct rh_arena *arena, LLVMValueRef pointer, LLVMValueRef **stores, size_t *count)
{
    RH_EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGetElementPtrInst(user) || LLVMIsAAddrSpaceCastInst(user)) {
            if (!collect_stores(arena, user, stores, count))
                return false;
        } else if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer) {
            RH_PUSH(arena, *stores, *count, user);
        } else {
            return false;
        }
    }
    return true;
}

struct rh_map rh_find_nontemporal_stores(const struct rh_simd *simd, const struct rh_analysis *analysis)
{
    const struct rh_facts *facts = &simd->unit->request->facts;
    struct rh_map nontemporal = {.arena = analysis->arena};
    if (!analysis->is_kernel || !simd->processor->has_nontemporal_stores || simd->header->tile_width != RH_LONG_TILE)
        return nontemporal;
    for (unsigned i = 0; i < RH_MIN(LLVMCountParams(analysis->function), RH_FACT_ARGUMENTS); i++) {
        LLVMValueRef *stores = NULL;
        size_t count = 0;
        if ((facts->huge & facts->distinct) >> i & 1 &&
            collect_stores(analysis->arena, LLVMGetParam(analysis->function, i), &stores, &count))
            while (count--)
                rh_map_at(&nontemporal, stores[count])->number = 1;
    }
    return nontemporal;
}

bool rh_store_nontemporal(struct rh_emitter *e, const struct rh_access *access, LLVMValueRef value,
                          LLVMValueRef address)
{
    unsigned alignment = e->simd->processor->vector_bytes;
    uint64_t size = LLVMStoreSizeOfType(e->analysis->layout, LLVMTypeOf(value));
    if (!rh_map_get(&e->nontemporal, access->anchor).number ||
        size != (uint64_t)e->width * access->size * access->count || size % RH_CACHE_LINE ||
        !rh_pass_choose(e->simd->unit, RH_PASS_NONTEMPORAL))
        return false;
    LLVMValueRef low_bits = LLVMBuildAnd(e->builder, rh_reinterpret(e, address, e->i64), rh_i64(e, alignment - 1), "");
    struct rh_if aligned = rh_begin_if(e, LLVMBuildIsNull(e->builder, low_bits, ""), RH_LIKELY);
    rh_store_in_order(e, value, address, alignment, RH_STORE_NONTEMPORAL);
    rh_else(e, &aligned);
    /* Volatile, or the optimiser would merge the two stores into a plain one. */
    rh_store_in_order(e, value, address, access->alignment, RH_STORE_VOLATILE);
    rh_end_if(e, &aligned);
    e->simd->header->flags |= RH_CPU_NONTEMPORAL;
    return true;
}
