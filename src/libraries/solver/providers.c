/* The names and arguments of a routine in LAPACK and in cuSOLVER. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "libraries/solver/routine.h"

void rh_solver_write_stem(const struct rh_solver_call *call, char stem[8])
{
    bool is_eigenproblem = call->routine == RH_SOLVER_SYEV || call->routine == RH_SOLVER_SYGV;
    snprintf(stem, 8, "%c%s%s", rh_number_letter(call->type), rh_solver_routines[call->routine].name,
             is_eigenproblem ? "d" : "");
    for (char *letter = stem; *letter; letter++)
        *letter = (char)tolower(*letter);
    const char *kind = stem[1] == 'o' ? "un" : is_eigenproblem || call->routine == RH_SOLVER_SYTRD ? "he" : NULL;
    if (kind && rh_is_complex(call->type)) {
        stem[1] = kind[0];
        stem[2] = kind[1];
    }
}

struct speller {
    struct rh_words *words;
    bool is_fortran;
    int64_t item;
};

static void add_integer(const struct speller *s, int64_t value)
{
    if (s->is_fortran)
        rh_add_fortran_integer(s->words, value);
    else
        rh_add_word(s->words, value);
}

static void add_option(const struct speller *s, char letter, int nvidias)
{
    if (s->is_fortran)
        rh_add_fortran_letter(s->words, letter);
    else
        rh_add_word(s->words, nvidias);
}

static void add_array(const struct speller *s, const struct rh_array *array, bool has_ld)
{
    rh_add_pointer(s->words, s->item < 0 || !array->address ? array->address : rh_array_item(array, s->item));
    if (has_ld)
        add_integer(s, rh_most(array->ld, 1));
}

static void add_workspace(const struct speller *s, void *address, bool has_length, int64_t length)
{
    rh_add_pointer(s->words, address);
    if (has_length)
        add_integer(s, length);
}

/* Returns whether the letter is an option's. */
static bool spell_option(const struct speller *s, const struct rh_solver_call *call, char letter)
{
    int operation = rh_is_complex(call->type) ? call->trans - RH_AS_IS : call->trans != RH_AS_IS;
    if (letter == 's' || letter == 'q')
        add_option(s, (letter == 's' ? "LR" : "QP")[call->side - RH_LEFT], call->side - RH_LEFT);
    else if (letter == 'u')
        add_option(s, "UL"[call->uplo - RH_UPPER], call->uplo == RH_UPPER);
    else if (letter == 'd')
        add_option(s, "NU"[call->diag - RH_NON_UNIT], call->diag - RH_NON_UNIT);
    else if (letter == 't')
        add_option(s, "NTC"[operation], operation);
    else if (letter == 'j')
        add_option(s, call->vectors, call->vectors == 'V');
    else if (letter == 'J' || letter == 'K')
        add_option(s, letter == 'J' ? call->left : call->right, letter == 'J' ? call->left : call->right);
    else
        return false;
    return true;
}

void rh_solver_spell(const struct rh_solver_call *call, const char *arguments, bool is_fortran, int64_t item,
                     struct rh_solver_workspace *workspace, struct rh_words *words)
{
    static const char arrays[] = "AB-UVwefgpo";
    struct speller s = {words, is_fortran, item};
    for (; *arguments; arguments++) {
        char letter = *arguments;
        const char *array = strchr(arrays, letter);
        if (spell_option(&s, call, letter))
            continue;
        if (letter == 'h' || (letter == 'o' && !call->info.address))
            rh_add_pointer(words, &workspace->host_info);
        else if (array)
            add_array(&s, &call->arrays[array - arrays], isupper(letter));
        else if (letter == 'W' || letter == 'X')
            add_workspace(&s, workspace->elements, letter == 'W', workspace->element_count);
        else if (letter == 'I' || letter == 'Z')
            add_workspace(&s, workspace->integers, letter == 'I', workspace->integer_count);
        else if ((letter == 'Q' || letter == 'R') && (rh_is_complex(call->type) || !is_fortran))
            add_workspace(&s, workspace->reals, letter == 'Q', workspace->real_count);
        else if (islower(letter))
            add_integer(&s, letter == 'm'   ? call->m
                            : letter == 'n' ? call->n
                            : letter == 'k' ? call->k
                            : letter == 'c' ? call->batch
                                            : call->problem - '0');
    }
}
