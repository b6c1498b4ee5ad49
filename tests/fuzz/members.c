/* Uses of a struct with an odd layout or wide members. The kernel gets one as an argument, its scalar members again as
 * arguments of their own, and one for each thread in memory. It makes three copies of the first, and changes one. */
#include "generator.h"

static struct member any_member(struct generator *g, bool wide)
{
    static const int odd_widths[] = {3, 7, 12, 24, 33, 48, 64, 65, 96, 127, 128};
    struct member member = {.bits = 8 << pick(g, 4), .length = 1};
    member.is_signed = chance(g, 50);
    if (wide || (wants(g, LAYOUTS) && chance(g, 20)))
        member.bits = 128;
    if ((wide || wants(g, LAYOUTS)) && chance(g, 25)) {
        member.is_bit_int = true;
        member.bits = wide ? 65 + pick(g, 64) : ONE_OF(g, odd_widths);
    }
    if (chance(g, 20))
        member.length = 2 + pick(g, 3);
    return member;
}

void choose_record(struct generator *g)
{
    static const int packings[] = {0, 0, 1, 1, 2, 4, 8, 8};
    struct program *program = g->program;
    struct record *record = &program->record;
    record->member_count = 2 + pick(g, wants(g, LAYOUTS) ? MAX_MEMBERS - 1 : 2);
    for (int k = 0; k < record->member_count; k++)
        record->members[k] = any_member(g, wants(g, WIDE_INTEGERS) && k > 0);
    if (wants(g, ADDRESSES)) /* an array that is indexed keeps the copies in memory */
        record->members[0].length = 8;
    record->packing = wants(g, LAYOUTS) ? ONE_OF(g, packings) : 0;
    record_lay_out(record);
    for (const struct member *member = record->members; member < record->members + record->member_count; member++)
        for (int k = 0; k < member->length; k++) {
            uint64_t high = random_value(&g->random, I64);
            member_update(member, program->record_argument, k, SET, high, random_bits(&g->random));
        }
    program->arrays[RECORDS] = (struct array){U8, record->size * program_threads(program) * program_blocks(program)};
    program->arrays[LOCAL_RECORD] = (struct array){U8, record->size};
}

static struct expression *use_member(struct generator *g, const struct context *c, enum op op, int member,
                                     enum place place)
{
    int length = g->program->record.members[member].length;
    struct expression *e = make(g, op, U64, length > 1 ? any_below(g, c, any_flavour(g), length) : NULL, NULL);
    e->number = member;
    e->other = place == IN_OWN_ARGUMENT && length > 1 ? IN_ARGUMENT : (int)place;
    if (place == IN_CHOSEN_COPY)
        e->operands[1] = any_below(g, c, any_flavour(g), 3);
    return e;
}

static struct statement *any_update(struct generator *g, const struct context *c, int member)
{
    struct expression *e = use_member(g, c, UPDATE_MEMBER, member, IN_LOCAL + pick(g, 2));
    e->spelling = pick(g, wants(g, WIDE_INTEGERS) ? UPDATE_COUNT : QUOTIENT);
    e->operands[1] = chance(g, 35) ? make_constant(g, U64, 0) : any_operand(g, c, U64);
    e->operands[2] = any_operand(g, c, U64);
    return assign(g, NONE, e);
}

struct statement *any_member_use(struct generator *g, const struct context *c)
{
    if (!in_kernel(g))
        return NULL;
    int count = g->program->record.member_count, member = pick(g, count);
    struct statement *list = fold(g, use_member(g, c, MEMBER, member, pick(g, PLACE_COUNT)));
    list = append(list, any_update(g, c, chance(g, 40) ? count - 1 : pick(g, count)));
    if (chance(g, 15)) {
        struct expression *copy = make(g, COPY_RECORD, I32, NULL, NULL);
        copy->other = IN_LOCAL + pick(g, 2);
        list = append(list, assign(g, NONE, copy));
    }
    return list;
}

struct statement *any_address_comparison(struct generator *g, const struct context *c)
{
    if (!in_kernel(g))
        return NULL;
    struct expression *e =
        make(g, wants(g, PRIVATE_ARRAYS) && chance(g, 50) ? SAME_ARRAY : SAME_RECORD, I32, NULL, NULL);
    for (int k = 0; k < 2; k++)
        e->operands[k] = any_below(g, c, any_flavour(g), 3);
    struct statement *s = fold(g, e);
    return append(s, fold(g, use_member(g, c, MEMBER, 0, IN_CHOSEN_COPY)));
}

struct statement *fold_local_record(struct generator *g, const struct context *c)
{
    struct statement *list = NULL;
    for (int k = 0; k < g->program->record.member_count; k++)
        if (chance(g, 70))
            list = append(list, fold(g, use_member(g, c, MEMBER, k, IN_LOCAL)));
    return list;
}
