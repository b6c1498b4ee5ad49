/* The ways in which the lanes of a vector reach memory, best first. An access takes the first that serves it. If that
 * depends on a test as the code runs, the later ways share what is left. */
#include "compiler/cpu/memory/memory.h"

static const struct way {
    struct rh_offer (*offer)(struct rh_emitter *e, struct rh_access *access); /* NULL if it serves any access */
    void (*access)(struct rh_emitter *e, struct rh_access *access);
    bool needs_address;
} ways[] = {
    {rh_offer_pattern, rh_access_pattern, false},            /* the lanes are at known distances */
    {rh_offer_partners, rh_access_partners, true},           /* a[i ^ step] */
    {rh_offer_table, rh_access_table, true},                 /* all that the index can reach fits a few registers */
    {rh_offer_nearby, rh_access_nearby, true},               /* the lanes turn out to lie together */
    {rh_offer_gather, rh_access_by_gather, true},            /* the processor's gather or scatter */
    {rh_offer_narrow_gather, rh_access_narrow_gather, true}, /* its gather, of the words that hold smaller elements */
    {rh_offer_unrolled, rh_access_unrolled, true},           /* an instruction for each lane */
    {NULL, rh_access_in_loop, true},                         /* a loop over the lanes */
};

static void access_from(struct rh_emitter *e, struct rh_access *access, const struct way *way);

static void fall_back(struct rh_emitter *e, struct rh_access *access, const struct way *way,
                      const struct rh_offer *offer)
{
    bool was_cold = e->cold;
    e->cold |= offer->leaves_cold;
    access_from(e, access, way + 1);
    e->cold = was_cold;
}

static void access_from(struct rh_emitter *e, struct rh_access *access, const struct way *way)
{
    if (way->needs_address && !access->address.index)
        access->address = rh_address_of(e, access->pointer);
    struct rh_offer offer = way->offer ? way->offer(e, access) : (struct rh_offer){.serves = true};
    if (!offer.serves) {
        access_from(e, access, way + 1);
        return;
    }
    if (!offer.condition || offer.condition == LLVMConstAllOnes(e->i1)) {
        way->access(e, access);
        return;
    }
    if (offer.condition == LLVMConstNull(e->i1)) {
        fall_back(e, access, way, &offer);
        return;
    }
    struct rh_access fallback = *access;
    struct rh_if branch = rh_begin_if(e, offer.condition, offer.often_fails ? RH_EVEN : RH_LIKELY);
    way->access(e, access);
    rh_else(e, &branch);
    fall_back(e, &fallback, way, &offer);
    rh_end_if(e, &branch);
    for (unsigned i = 0; !access->is_store && i < access->count; i++)
        access->vectors[i] = rh_either(e, &branch, access->vectors[i], fallback.vectors[i]);
}

void rh_access_memory(struct rh_emitter *e, struct rh_access *access)
{
    access_from(e, access, ways);
}
