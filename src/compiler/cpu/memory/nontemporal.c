/* A store first reads its cache line from memory. An output that is swept in order, never read, and too large to stay
 * in the caches is written past them instead, which saves that read: a third of the traffic of `c = a + b`. */
#include "compiler/analysis/effects.h"
#include "compiler/analysis/origins.h"
#include "compiler/cpu/memory/memory.h"

static void mark_if_only_stored(struct rh_map *nontemporal, LLVMValueRef array)
{
    struct rh_derived derived = rh_derived_from(nontemporal->arena, array, RH_BY_OFFSETS);
    for (size_t i = 0; i < derived.use_count; i++)
        if (!LLVMIsAStoreInst(LLVMGetUser(derived.uses[i])) || !rh_is_address_use(derived.uses[i]))
            return;
    for (size_t i = 0; i < derived.use_count; i++)
        rh_map_at(nontemporal, LLVMGetUser(derived.uses[i]))->number = 1;
}

struct rh_map rh_find_nontemporal_stores(const struct rh_simd *simd, const struct rh_analysis *analysis)
{
    const struct rh_facts *facts = &simd->unit->request->facts;
    struct rh_map nontemporal = {.arena = analysis->arena};
    if (!analysis->is_kernel || !simd->processor->has_nontemporal_stores || simd->header->tile_width != RH_LONG_TILE)
        return nontemporal;
    for (unsigned i = 0; i < RH_MIN(LLVMCountParams(analysis->function), RH_FACT_ARGUMENTS); i++)
        if ((facts->huge & facts->distinct) >> i & 1)
            mark_if_only_stored(&nontemporal, LLVMGetParam(analysis->function, i));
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
