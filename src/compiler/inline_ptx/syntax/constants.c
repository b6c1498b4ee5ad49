/* PTX's literals, and its constant expressions of 64-bit integers, which have C's operators. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "compiler/inline_ptx/syntax/scanner.h"
#include "compiler/inline_ptx/syntax/syntax.h"
#include "util/macros.h"

enum { MAX_DEPTH = 64 };

struct number {
    uint64_t bits;
    bool is_unsigned;
};

static const struct {
    const char *token;
    unsigned precedence;
} operators[] = {{"|", 1}, {"^", 2}, {"&", 3}, {"<<", 4}, {">>", 4}, {"+", 5}, {"-", 5}, {"*", 6}, {"/", 6}};

static bool take_expression(const char **text, unsigned least, unsigned depth, struct number *number);

static bool take_literal(const char **text, struct number *number)
{
    if (take(text, "WARP_SZ")) {
        *number = (struct number){32, false};
        return true;
    }
    bool is_binary = !strncasecmp(*text, "0b", 2);
    const char *digits = *text + (is_binary ? 2 : 0);
    if (!isdigit((unsigned char)*digits))
        return false;
    char *end;
    errno = 0;
    number->bits = strtoull(digits, &end, is_binary ? 2 : 0);
    number->is_unsigned = *end == 'U' || number->bits > INT64_MAX;
    *text = end + (*end == 'U');
    return !errno && end != digits;
}

static bool take_term(const char **text, unsigned depth, struct number *number)
{
    char first = peek(text);
    if (!first || !strchr("(+-~!", first))
        return take_literal(text, number);
    ++*text;
    if (depth >= MAX_DEPTH)
        return false;
    if (first == '(')
        return take_expression(text, 1, depth + 1, number) && take(text, ")");
    if (!take_term(text, depth + 1, number))
        return false;
    if (first == '-')
        number->bits = -number->bits;
    else if (first != '+')
        *number = first == '~' ? (struct number){~number->bits, true} : (struct number){!number->bits, false};
    return true;
}

static bool apply(char sign, struct number *left, struct number right)
{
    uint64_t a = left->bits, b = right.bits;
    if (sign == '<' || sign == '>') {
        if (b >= 64)
            return false;
        left->bits = sign == '<' ? a << b : left->is_unsigned ? a >> b : (uint64_t)((int64_t)a >> b);
        return true;
    }
    left->is_unsigned |= right.is_unsigned;
    if (sign == '/') {
        if (!b)
            return false;
        left->bits = left->is_unsigned ? a / b : b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
        return true;
    }
    left->bits = sign == '|'   ? a | b
                 : sign == '^' ? a ^ b
                 : sign == '&' ? a & b
                 : sign == '+' ? a + b
                 : sign == '-' ? a - b
                               : a * b;
    return true;
}

static bool take_expression(const char **text, unsigned least, unsigned depth, struct number *number)
{
    if (!take_term(text, depth, number))
        return false;
    for (;;) {
        size_t i = 0;
        while (i < RH_COUNT(operators) && !(operators[i].precedence >= least && take(text, operators[i].token)))
            i++;
        if (i == RH_COUNT(operators))
            return true;
        struct number right;
        if (!take_expression(text, operators[i].precedence + 1, depth, &right) ||
            !apply(*operators[i].token, number, right))
            return false;
    }
}

/* 0f3f800000, 0d3ff0000000000000 or 1.0 */
static bool take_real(const char **text, struct rh_ptx_operand *real)
{
    const char *at = *text;
    bool is_negative = take(&at, "-");
    unsigned bits = !strncasecmp(at, "0f", 2) ? 32 : !strncasecmp(at, "0d", 2) ? 64 : 0;
    char *end;
    if (bits) {
        if (strspn(at + 2, DIGITS "abcdefABCDEF") != bits / 4)
            return false;
        uint64_t exact = strtoull(at + 2, &end, 16) ^ (uint64_t)is_negative << (bits - 1);
        real->integer = (int64_t)exact;
        union {
            uint32_t word;
            float real;
        } narrow = {(uint32_t)exact};
        memcpy(&real->real, &exact, sizeof exact);
        if (bits == 32)
            real->real = narrow.real;
    } else {
        size_t digits = strspn(at, DIGITS);
        if (at[digits] != '.' && !(digits && tolower((unsigned char)at[digits]) == 'e'))
            return false;
        real->real = (is_negative ? -1 : 1) * strtod(at, &end);
        if (end == at)
            return false;
    }
    real->kind = RH_PTX_REAL;
    real->real_bits = bits;
    *text = end;
    return true;
}

bool rh_ptx_take_constant(const char **text, struct rh_ptx_operand *constant)
{
    struct number number;
    if (take_real(text, constant))
        return true;
    if (!take_expression(text, 1, 0, &number))
        return false;
    *constant = (struct rh_ptx_operand){.kind = RH_PTX_INTEGER, .integer = (int64_t)number.bits};
    return true;
}
