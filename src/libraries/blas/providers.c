/* The names and arguments of a routine in Fortran's BLAS and in cuBLAS. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "libraries/blas/routine.h"

bool rh_blas_is_classic(const struct rh_blas_call *call)
{
    enum rh_number type = call->type, real = rh_real_of(type), result = call->result.type;
    bool is_classic = rh_is_classic(type) && call->compute == type && *rh_routine_of(call)->arguments;
    for (int i = 0; i < RH_BLAS_ARRAYS; i++)
        is_classic &= !call->arrays[i].type || call->arrays[i].type == type;
    bool may_be_real = call->routine != RH_BLAS_AXPY;
    return is_classic && (call->alpha.type == type || (call->alpha.type == real && may_be_real)) &&
           (call->beta.type == type || call->beta.type == real) &&
           (rh_is_integer(result) || result == (rh_routine_of(call)->kind == RH_KIND_DOT ? type : real));
}

bool rh_blas_fits_32_bits(const struct rh_blas_call *call)
{
    int64_t bits = call->m | call->n | call->k | call->kl | call->ku | call->batch;
    for (int i = 0; i < RH_BLAS_ARRAYS; i++)
        bits |= llabs(call->arrays[i].ld);
    return bits <= INT32_MAX;
}

static bool has_real_scalars(const struct rh_blas_call *call)
{
    enum rh_number scalar = call->routine == RH_BLAS_ROT ? call->beta.type : call->alpha.type;
    return rh_is_complex(call->type) && !rh_is_complex(scalar) && rh_blas_level(call) == 1;
}

static void write_stem(const struct rh_blas_call *call, char *stem, size_t size)
{
    enum rh_blas_kind kind = rh_routine_of(call)->kind;
    char own = rh_number_letter(call->type), real = rh_number_letter(rh_real_of(call->type));
    const char *name = rh_routine_of(call)->name;
    if (kind == RH_KIND_DOT)
        name = own == real ? "dot" : call->routine == RH_BLAS_DOTC ? "dotc" : "dotu";
    if (kind == RH_KIND_LARGEST || kind == RH_KIND_SMALLEST)
        snprintf(stem, size, "i%c%s", own, name);
    else if (own != real && (kind == RH_KIND_SUM || kind == RH_KIND_NORM))
        snprintf(stem, size, "%c%c%s", real, own, name);
    else if (has_real_scalars(call))
        snprintf(stem, size, "%c%c%s", own, real, name);
    else
        snprintf(stem, size, "%c%s", own, name);
    for (; *stem; stem++)
        *stem = (char)tolower(*stem);
}

void *rh_blas_find(const struct rh_blas_call *call, enum rh_provider provider, enum rh_blas_variant variant)
{
    static const char *const endings[] = {"", "Batched", "StridedBatched"};
    static void *_Atomic slots[RH_BLAS_ROUTINE_COUNT][RH_C64 + 1][2][1 + 2 * RH_BLAS_VARIANTS];
    bool is_wide = !rh_blas_fits_32_bits(call) || call->result.type == RH_I64;
    void *_Atomic *slot = &slots[call->routine][call->type][has_real_scalars(call)]
                                [provider == RH_OPENBLAS ? 0 : 1 + 2 * variant + is_wide];
    char stem[16] = "";
    if (!*slot)
        write_stem(call, stem, sizeof stem);
    if (provider == RH_OPENBLAS)
        return rh_provider_find(provider, slot, "%s_", stem);
    *stem = (char)toupper(*stem);
    const char *bits = is_wide ? "_64" : "";
    /* Without _v2, a name that has both is that of an older interface. */
    return rh_provider_find(provider, slot, "cublas%s%s_v2%s cublas%s%s%s", stem, endings[variant], bits, stem,
                            endings[variant], bits);
}

struct speller {
    struct rh_words *words;
    bool is_fortran;
    enum rh_blas_variant variant;
    int64_t item;
};

static void add_integer(const struct speller *s, int64_t value)
{
    if (s->is_fortran)
        rh_add_fortran_integer(s->words, value);
    else
        rh_add_word(s->words, value);
}

static void add_option(const struct speller *s, const char *letters, int index, int nvidias)
{
    if (s->is_fortran)
        rh_add_fortran_letter(s->words, letters[index]);
    else
        rh_add_word(s->words, nvidias);
}

static void add_array(const struct speller *s, const struct rh_array *array, bool has_ld)
{
    rh_add_pointer(s->words, s->variant || !array->address ? array->address : rh_array_item(array, s->item));
    if (has_ld)
        add_integer(s, array->ld);
    if (s->variant == RH_STRIDED)
        rh_add_word(s->words, array->stride);
}

void rh_blas_spell(const struct rh_blas_call *call, const char *arguments, enum rh_provider provider,
                   enum rh_blas_variant variant, int64_t item, struct rh_blas_words *to)
{
    struct speller s = {&to->words, provider == RH_OPENBLAS, variant, item};
    for (const char *letter = arguments; *letter; letter++) {
        int operation = (*letter == 't' ? call->trans_a : call->trans_b) - RH_AS_IS;
        operation = rh_is_complex(call->type) ? operation : operation != 0;
        switch (*letter) {
        case 's':
            add_option(&s, "LR", call->side - RH_LEFT, call->side - RH_LEFT);
            break;
        case 'u':
            add_option(&s, "UL", call->uplo - RH_UPPER, call->uplo == RH_UPPER);
            break;
        case 'd':
            add_option(&s, "NU", call->diag - RH_NON_UNIT, call->diag - RH_NON_UNIT);
            break;
        case 't':
        case 'T':
            add_option(&s, "NTC", operation, operation);
            break;
        case 'a':
            rh_add_pointer(s.words, rh_scalar_place(&call->alpha, &to->alpha));
            break;
        case 'b':
            rh_add_pointer(s.words, rh_scalar_place(&call->beta, &to->beta));
            break;
        case 'A':
        case 'B':
        case 'C':
            add_array(&s, &call->arrays[*letter - 'A'], true);
            break;
        case 'P':
            add_array(&s, &call->a, false);
            break;
        case 'x':
        case 'y':
            add_array(&s, *letter == 'x' ? &call->x : &call->y, true);
            break;
        default:
            add_integer(&s, *letter == 'm'   ? call->m
                            : *letter == 'n' ? call->n
                            : *letter == 'k' ? call->k
                            : *letter == 'l' ? call->kl
                                             : call->ku);
        }
    }
}
