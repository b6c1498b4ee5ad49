/* Bundles whose lanes lie far apart, or anywhere. Each lane's members are one short load or store, of 16 bytes where
 * there are that many, and squares of those are transposed by shuffles that stay within 16 bytes, the cheapest kind
 * on every processor. */
#include "compiler/cpu/memory/memory.h"

enum { ROW_BYTES = 16, MAX_SIDE = 4 };

struct square {
    unsigned side;  /* members in a row, and rows in a square */
    unsigned lanes; /* served by the squares that fill a vector */
};

static struct square square_for(const struct rh_emitter *e, const struct rh_access *access)
{
    return (struct square){ROW_BYTES / access->size, RH_MIN(e->width, e->simd->processor->vector_bytes / access->size)};
}

bool rh_can_transpose(const struct rh_access *access)
{
    return access->count > 1 && access->size * MAX_SIDE >= ROW_BYTES;
}

static LLVMValueRef interleave(struct rh_emitter *e, const struct square *square, LLVMValueRef a, LLVMValueRef b,
                               bool upper)
{
    LLVMValueRef indices[RH_MAX_WIDTH];
    for (unsigned i = 0; i < square->lanes; i++) {
        unsigned within = i % square->side;
        indices[i] = rh_i32(e, i - within + upper * square->side / 2 + within / 2 + within % 2 * square->lanes);
    }
    return LLVMBuildShuffleVector(e->builder, a, b, LLVMConstVector(indices, square->lanes), "");
}

static void transpose(struct rh_emitter *e, const struct square *square, LLVMValueRef *vectors)
{
    for (unsigned done = 1; done < square->side; done *= 2) {
        LLVMValueRef mixed[MAX_SIDE];
        for (unsigned i = 0; i < square->side; i++)
            mixed[i] = interleave(e, square, vectors[i / 2], vectors[i / 2 + square->side / 2], i % 2);
        for (unsigned i = 0; i < square->side; i++)
            vectors[i] = mixed[i];
    }
}

/* The first member of the row that holds `member`. The last row overlaps the one before rather than being short. */
static unsigned row_start(const struct rh_access *access, const struct square *square, unsigned member)
{
    return access->count < square->side ? 0 : RH_MIN(member, access->count - square->side);
}

void rh_load_structs(struct rh_emitter *e, struct rh_access *access, const LLVMValueRef *starts)
{
    struct square square = square_for(e, access);
    unsigned length = RH_MIN(square.side, access->count);
    for (unsigned member = 0; member < access->count; member += square.side) {
        unsigned from = row_start(access, &square, member);
        LLVMValueRef parts[MAX_SIDE][RH_MAX_WIDTH], vectors[MAX_SIDE] = {0}, rows[RH_MAX_WIDTH];
        for (unsigned first = 0; first < e->width; first += square.lanes) {
            for (unsigned i = 0; i < square.side; i++) {
                for (unsigned lane = i; lane < square.lanes; lane += square.side) {
                    LLVMValueRef address = rh_byte_offset(e, starts[first + lane], from * access->size);
                    LLVMValueRef row = rh_load(e, LLVMVectorType(access->element, length), address, access->alignment);
                    rows[lane / square.side] = rh_slice(e, row, 0, square.side);
                }
                vectors[i] = rh_concat(e, rows, square.lanes / square.side);
            }
            transpose(e, &square, vectors);
            for (unsigned i = 0; i < square.side; i++)
                parts[i][first / square.lanes] = vectors[i];
        }
        for (unsigned i = member - from; i < length; i++)
            access->vectors[from + i] = rh_concat(e, parts[i], e->width / square.lanes);
    }
}

/* Lanes store in order, each all of its members, so that the last of several at one address wins whole. */
void rh_store_structs(struct rh_emitter *e, const struct rh_access *access, const LLVMValueRef *starts)
{
    struct square square = square_for(e, access);
    unsigned count = access->count, length = RH_MIN(square.side, count);
    for (unsigned first = 0; first < e->width; first += square.lanes) {
        LLVMValueRef vectors[RH_MAX_BUNDLE + MAX_SIDE] = {0};
        for (unsigned member = 0; member < count; member += square.side) {
            for (unsigned i = 0; i < square.side; i++) {
                LLVMValueRef all = access->vectors[row_start(access, &square, member) + i % length];
                vectors[member + i] = rh_slice(e, all, first, square.lanes);
            }
            transpose(e, &square, &vectors[member]);
        }
        for (unsigned lane = 0; lane < square.lanes; lane++)
            for (unsigned member = 0; member < count; member += square.side) {
                LLVMValueRef row = rh_slice(e, vectors[member + lane % square.side], lane - lane % square.side, length);
                unsigned offset = row_start(access, &square, member) * access->size;
                rh_store(e, row, rh_byte_offset(e, starts[first + lane], offset), access->alignment);
            }
    }
}
