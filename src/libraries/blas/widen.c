/* Products of halves, bfloat16 or bytes on the CPU. The matrices are widened, to floats or to doubles, which hold any
 * sum of products of bytes exactly, and those are multiplied. */
#include <stdatomic.h>
#include <stdlib.h>

#include "libraries/blas/routine.h"

enum {
    PIECE = 1 << 15,     /* elements that a worker converts at a time */
    MOST_KEPT = 1 << 28, /* bytes */
};

/* One that is not small is kept for the next product, since fresh pages cost more than the conversions do. */
struct room {
    size_t size;
    _Alignas(64) char bytes[];
};

static struct room *_Atomic kept;

static struct room *take_room(size_t size, bool is_small)
{
    struct room *room = is_small ? NULL : atomic_exchange(&kept, NULL);
    if (room && room->size >= size)
        return room;
    free(room);
    if ((room = aligned_alloc(_Alignof(struct room), rh_align_up(sizeof *room + size, _Alignof(struct room)))))
        room->size = size;
    return room;
}

static void give_back(struct room *room, bool is_small)
{
    free(is_small || room->size > MOST_KEPT ? room : atomic_exchange(&kept, room));
}

struct conversion {
    struct rh_array narrow, wide;
    int64_t rows, columns, piece; /* the last in columns */
    bool widens;
};

static void convert_piece(void *context, size_t index)
{
    const struct conversion *c = context;
    int64_t first = (int64_t)index * c->piece, end = rh_least(first + c->piece, c->columns);
    int64_t run = c->narrow.ld == c->rows ? end - first : 1; /* columns that touch */
    for (int64_t j = first; j < end; j += run) {
        char *narrow = (char *)c->narrow.address + j * c->narrow.ld * rh_size_of(c->narrow.type);
        char *wide = (char *)c->wide.address + j * c->wide.ld * rh_size_of(c->wide.type);
        if (c->widens)
            rh_numbers_widen(c->narrow.type, narrow, wide, run * c->rows);
        else
            rh_numbers_narrow(c->narrow.type, wide, narrow, run * c->rows);
    }
}

static void convert(struct conversion *c, bool widens)
{
    c->widens = widens;
    if (c->narrow.type != c->wide.type)
        rh_each(rh_divide_up(c->columns, c->piece), convert_piece, c);
}

static struct conversion plan_conversion(const struct rh_array *array, int64_t item, enum rh_number type, int operation,
                                         int64_t rows, int64_t columns)
{
    struct conversion c = {.narrow = {rh_array_item(array, item), array->ld, 0, array->type, false},
                           .rows = operation == RH_AS_IS ? rows : columns,
                           .columns = operation == RH_AS_IS ? columns : rows};
    c.wide = array->type == type ? c.narrow : (struct rh_array){.ld = c.rows, .type = type};
    c.piece = (int64_t)rh_divide_up(PIECE, c.rows);
    return c;
}

bool rh_multiply_widened(const struct rh_blas_call *call, int64_t item, bool is_small)
{
    enum rh_number type = rh_is_integer(call->type) ? RH_F64 : RH_F32;
    struct conversion parts[] = {plan_conversion(&call->a, item, type, call->trans_a, call->m, call->k),
                                 plan_conversion(&call->b, item, type, call->trans_b, call->k, call->n),
                                 plan_conversion(&call->c, item, type, RH_AS_IS, call->m, call->n)};
    size_t offsets[RH_COUNT(parts) + 1] = {0};
    for (size_t i = 0; i < RH_COUNT(parts); i++)
        offsets[i + 1] = offsets[i] + (parts[i].wide.address ? 0 : parts[i].rows * parts[i].columns * rh_size_of(type));
    struct room *room = take_room(offsets[RH_COUNT(parts)], is_small);
    if (!room)
        return false;

    struct rh_blas_call wide = *call;
    wide.type = wide.compute = wide.alpha.type = wide.beta.type = type;
    for (size_t i = 0; i < RH_COUNT(parts); i++) {
        parts[i].wide.address = parts[i].wide.address ? parts[i].wide.address : room->bytes + offsets[i];
        wide.arrays[i] = parts[i].wide;
        if (i < 2 || !rh_scalar_is(&call->beta, 0))
            convert(&parts[i], true);
    }
    if (is_small)
        rh_multiply_small(&wide, 0, 1);
    else
        rh_openblas_run(&wide, 0);
    convert(&parts[2], false);
    give_back(room, is_small);
    return true;
}
