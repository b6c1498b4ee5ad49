/* Long dot products and sums of floats or narrower numbers on the CPU. OpenBLAS keeps a few running totals, on one
 * core, and loses digits that a GPU's tree of sums keeps. So it gets short pieces, whose results are added as doubles.
 */
#include "libraries/blas/routine.h"

enum {
    PIECE = 1 << 11,
    LEAST_SHARE = 1 << 15, /* elements for a worker */
    MOST_SHARES = 256,     /* the cores play no part, so that the result is the same on any number of them */
};

struct sum {
    const struct rh_blas_call *call;
    int64_t item, share;
    double _Complex totals[MOST_SHARES];
};

bool rh_is_long_sum(const struct rh_blas_call *call)
{
    enum rh_blas_kind kind = rh_routine_of(call)->kind;
    if ((kind != RH_KIND_DOT && kind != RH_KIND_SUM) || call->n <= 2 * PIECE)
        return false;
    if (call->type == RH_F16 || call->type == RH_BF16)
        return kind == RH_KIND_DOT && call->compute == RH_F32 && call->x.ld == 1 && call->y.ld == 1;
    return rh_real_of(call->type) == RH_F32 && rh_blas_is_classic(call);
}

/* A vector with a negative increment starts at the far end of its array. */
static struct rh_array part_of(const struct sum *sum, const struct rh_array *vector, int64_t first, int64_t end)
{
    if (!vector->address)
        return *vector;
    int64_t offset = (vector->ld < 0 ? end - sum->call->n : first) * vector->ld;
    return (struct rh_array){rh_array_item(vector, sum->item) + offset * rh_size_of(vector->type), vector->ld, 0,
                             vector->type, false};
}

static void widen(struct rh_array *vector, int64_t count, float *room)
{
    rh_numbers_widen(vector->type, vector->address, room, count);
    vector->address = room;
    vector->type = RH_F32;
}

static void add_share(void *context, size_t index)
{
    struct sum *sum = context;
    struct rh_blas_call piece = *sum->call;
    float answer[2], rooms[2][PIECE];
    bool is_narrow = !rh_is_classic(piece.type);
    if (is_narrow)
        piece.type = piece.alpha.type = piece.beta.type = piece.result.type = RH_F32;
    double _Complex total = 0;
    piece.result = (struct rh_array){.address = answer, .type = piece.result.type};
    int64_t first = (int64_t)index * sum->share, end = rh_least(first + sum->share, sum->call->n);
    for (; first < end; first += piece.n) {
        piece.n = rh_least(end - first, PIECE);
        piece.x = part_of(sum, &sum->call->x, first, first + piece.n);
        piece.y = part_of(sum, &sum->call->y, first, first + piece.n);
        if (is_narrow) {
            widen(&piece.x, piece.n, rooms[0]);
            widen(&piece.y, piece.n, rooms[1]);
        }
        rh_openblas_run(&piece, 0);
        total += rh_number_load(piece.result.type, answer);
    }
    sum->totals[index] = total;
}

void rh_sum_in_pieces(const struct rh_blas_call *call, int64_t item)
{
    struct sum sum = {.call = call, .item = item};
    sum.share = rh_most((int64_t)rh_align_up(rh_divide_up(call->n, MOST_SHARES), PIECE), LEAST_SHARE);
    size_t shares = rh_divide_up(call->n, sum.share);
    rh_each(shares, add_share, &sum);
    double _Complex total = 0;
    for (size_t i = 0; i < shares; i++)
        total += sum.totals[i];
    rh_number_store(call->result.type, rh_array_item(&call->result, item), total);
}
