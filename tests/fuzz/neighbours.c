/* Updates in place, whose two indices are so alike that the compiler may wrongly prove that lanes never meet.
 *
 * An index is a number in mixed radix. The other differs in one digit or two. Pairs are drawn until running through the
 * grid shows that one has a single right answer: no element is stored twice, and only its own warp reads it, on the
 * trip that stores it. */
#include <stdlib.h>

#include "generator.h"

enum { MOST_DIGITS = 6, MOST_ELEMENTS = 1 << 17, MOST_ATTEMPTS = 40, MARGIN = 64 };

struct digit {
    struct expression *value, *radix;
    int count;
};

struct pair {
    struct expression *to, *from, *guard, *limit;
    int trips, size;
};

/* The number, which the compiler may not know. */
static struct expression *any_spelling(struct generator *g, int number)
{
    return chance(g, 60) ? make_int(g, number)
                         : make_index(g, INDEX_ADD, make_builtin(g, SMALL_ARGUMENT),
                                      number - (int)g->program->arguments[SMALL_ARGUMENT]);
}

static struct digit make_digit(struct generator *g, struct expression *value, int count)
{
    return (struct digit){value, any_spelling(g, count + (chance(g, 25) ? pick(g, 3) : 0)), count};
}

static int split_flat_index(struct generator *g, struct digit *digits)
{
    struct expression *number = make_builtin(g, GLOBAL);
    int count = 0, left = program_threads(g->program) * program_blocks(g->program);
    do {
        int length = chance(g, 25) ? 4 << pick(g, 5) : 3 + pick(g, 80);
        struct expression *divisor = any_spelling(g, length);
        enum op remainder = chance(g, 50) ? BELOW : RAW_REMAINDER;
        digits[count++] = make_digit(g, make(g, remainder, I32, number, divisor), length);
        number = make(g, RAW_DIVIDE, I32, number, divisor);
        left = (left - 1) / length + 1;
    } while (count < 3 && chance(g, 40));
    digits[count++] = make_digit(g, number, left);
    return count;
}

static int number_threads(struct generator *g, struct digit *digits)
{
    if (wants(g, FLAT_INDICES))
        return split_flat_index(g, digits);
    const int *block = g->program->block, *grid = g->program->grid;
    int count = 0, threads = program_threads(g->program), bits = 1 + pick(g, 6), form = pick(g, 5);
    struct expression *rank = make_builtin(g, RANK), *x = make_builtin(g, THREAD_X);
    if (form == 0) {
        digits[0] = make_digit(g, make_builtin(g, GLOBAL), threads * grid[0] * grid[1]);
        return 1;
    }
    if (form == 1) {
        digits[count++] = make_digit(g, rank, threads);
    } else if (form == 2) {
        digits[count++] = make_digit(g, make_index(g, BELOW, rank, 1 << bits), 1 << bits);
        digits[count++] = make_digit(g, make_index(g, SHIFT_RIGHT, rank, bits), ((threads - 1) >> bits) + 1);
    } else {
        struct expression *left = make_index(g, INDEX_MULTIPLY, make_builtin(g, BLOCK_X), block[0]);
        struct expression *row = make_index(g, INDEX_MULTIPLY, make_builtin(g, THREAD_Z), block[1]);
        digits[count++] = form == 3 ? make_digit(g, x, block[0])
                                    : make_digit(g, make(g, INDEX_ADD, I32, left, x), block[0] * grid[0]);
        digits[count++] = make_digit(g, make(g, INDEX_ADD, I32, row, make_builtin(g, THREAD_Y)), block[1] * block[2]);
    }
    if (form != 4)
        digits[count++] = make_digit(g, make_builtin(g, BLOCK_X), grid[0]);
    digits[count++] = make_digit(g, make_builtin(g, BLOCK_Y), grid[1]);
    return count;
}

static struct expression *make_number(struct generator *g, const struct digit *digits, int count, int stride)
{
    struct expression *number = digits[count - 1].value;
    for (int k = count - 2; k >= 0; k--)
        number = make(g, INDEX_ADD, I32, make(g, INDEX_MULTIPLY, I32, number, digits[k].radix), digits[k].value);
    return make_index(g, INDEX_ADD, make_index(g, INDEX_MULTIPLY, number, stride), MARGIN);
}

/* Returns a condition that keeps the digit within a warp's worth of its values, or within its range, or neither. */
static struct expression *perturb(struct generator *g, struct digit *digit, struct digit *other)
{
    struct expression *old = digit->value;
    int step = chance(g, 50) ? 1 : 1 + pick(g, 31), period = 2 << pick(g, 5);
    switch (pick(g, 7)) {
    case 0:
        digit->value = make_index(g, XOR, old, step);
        break;
    case 1:
        digit->value = make_index(g, BELOW, make_index(g, INDEX_ADD, old, step), digit->count);
        break;
    case 2:
        digit->value = other->value;
        other->value = old;
        break;
    case 3:
        digit->value = make_index(g, INDEX_SUBTRACT, old, step);
        return make_index(g, NOT_LESS, make_index(g, BELOW, old, period), step);
    case 4:
        digit->value = make(g, INDEX_ADD, I32, old, any_spelling(g, step));
        return make_index(g, LESS, make_index(g, BELOW, old, period), period - step);
    case 5:
        digit->value = make_index(g, INDEX_ADD, old, step);
        break;
    default:;
    }
    return make(g, LESS, I32, old, chance(g, 60) ? digit->radix : any_spelling(g, 1 + pick(g, digit->count)));
}

static struct pair any_update(struct generator *g, int counter)
{
    struct digit digits[MOST_DIGITS];
    int count = number_threads(g, digits), stride = chance(g, 50) ? 1 : 1 + pick(g, 9);
    struct pair update = {.trips = 1};
    if (counter != NONE) {
        update.trips = 2 + pick(g, 5);
        digits[count] = make_digit(g, make_variable(g, counter), update.trips);
        update.limit = chance(g, 70) ? digits[count].radix : make_int(g, update.trips);
        update.trips = (int)program_index(g->program, update.limit, 0, 0);
        count++;
    }
    for (int swaps = pick(g, 3); swaps > 0; swaps--) {
        struct digit *a = digits + pick(g, count), *b = digits + pick(g, count), kept = *a;
        *a = *b;
        *b = kept;
    }
    update.to = make_number(g, digits, count, stride);
    struct digit *digit = digits + pick(g, count), *other = digits + pick(g, count);
    update.guard = perturb(g, digit, other);
    if (chance(g, 25)) { /* as in a section for one thread, if that is the only digit */
        struct expression *pinned = digits[pick(g, count)].value;
        pinned = chance(g, 60) ? make_index(g, BELOW, pinned, 2 << pick(g, 6)) : pinned;
        update.guard = make(g, BOTH, I32, update.guard, make(g, EQUAL, I32, pinned, any_spelling(g, pick(g, 2))));
    }
    update.from = make_index(g, INDEX_ADD, make_number(g, digits, count, stride), chance(g, 15) ? pick(g, 3) : 0);
    return update;
}

enum verdict { ILLEGAL, APART, EXCHANGING };

/* `writers` is zero, and has for each element one more than the number of its store. Sets the update's size. */
static enum verdict judge(const struct program *program, struct pair *update, int *writers)
{
    enum verdict verdict = APART;
    int threads = program_threads(program), trips = update->trips, stores = threads * program_blocks(program) * trips;
    for (int step = 0; step < 2 * stores; step++) {
        int store = step % stores, thread = store / trips, trip = store % trips;
        if (!program_index(program, update->guard, thread, trip))
            continue;
        uint64_t at = program_index(program, step < stores ? update->to : update->from, thread, trip);
        if (at >= MOST_ELEMENTS || (step < stores && writers[at]))
            return ILLEGAL;
        update->size = (int)at < update->size ? update->size : (int)at + 1;
        int writer = (writers[at] - 1) / trips;
        if (step < stores) {
            writers[at] = store + 1;
        } else if (writers[at] && writer != thread) {
            if (writer / threads != thread / threads || writer % threads / 32 != thread % threads / 32 ||
                (writers[at] - 1) % trips != trip)
                return ILLEGAL;
            verdict = EXCHANGING;
        }
    }
    return update->size ? verdict : ILLEGAL;
}

static enum verdict try_update(struct generator *g, int counter, struct pair *update)
{
    int *writers = calloc(MOST_ELEMENTS, sizeof *writers);
    if (!writers)
        abort();
    *update = any_update(g, counter);
    enum verdict verdict = judge(g->program, update, writers);
    free(writers);
    return verdict;
}

struct statement *any_update_in_place(struct generator *g, const struct context *c)
{
    int counter = chance(g, 35) ? add_variable(g, I32) : NONE;
    enum verdict wanted = chance(g, 80) ? EXCHANGING : APART;
    struct pair update;
    for (int attempt = 0; try_update(g, counter, &update) < (attempt < MOST_ATTEMPTS ? wanted : APART); attempt++)
        if (attempt == 2 * MOST_ATTEMPTS)
            return any_store(g, c);
    struct array *array = &g->program->arrays[OUTPUTS];
    array->size = update.size;
    struct expression *value = make_access(g, LOAD, OUTPUTS, update.from, NULL);
    value = make(g, ADD, array->type, value, make_conversion(g, array->type, make_int(g, 3)));
    struct statement *s = make_if(g, update.guard, assign(g, NONE, make_access(g, STORE, OUTPUTS, update.to, value)));
    if (counter == NONE)
        return s;
    struct statement *loop = count_to(g, counter, make_int(g, 0), update.limit);
    loop->bodies[0] = s;
    return loop;
}
