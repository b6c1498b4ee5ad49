/* Lexes just enough C++ to find the literals that are constraints and templates, in the bodies of macros too. */
#include <ctype.h>
#include <string.h>

#include "toolchain/respell.h"

enum { MAX_WORD = 16, MAX_DELIMITER = 16 };

struct lexer {
    char *at, *end;
    char *constraint; /* the letter in the last token, if that may be one */
    enum { OUTSIDE, AFTER_KEYWORD, IN_TEMPLATE, IN_OPERANDS } place;
    unsigned depth;     /* of parentheses in a statement */
    bool is_in_operand; /* the outermost of those followed a literal */
    bool follows_literal, follows_operand;
    char *gap; /* a blank since that operand */
    bool changed;
};

/* Past any backslashes that join lines. */
static char *joined(char *at, const char *end)
{
    while (at < end && *at == '\\') {
        char *next = at + 1;
        while (next < end && (*next == ' ' || *next == '\t' || *next == '\r'))
            next++;
        if (next == end || *next != '\n')
            break;
        at = next + 1;
    }
    return at;
}

/* Zero at the end. */
static char peek(const struct lexer *lexer)
{
    return lexer->at < lexer->end ? *lexer->at : '\0';
}

static char advance(struct lexer *lexer)
{
    char taken = peek(lexer);
    lexer->at = joined(lexer->at + (lexer->at < lexer->end), lexer->end);
    return taken;
}

static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

/* After its slash. Returns false if there is none. */
static bool skip_comment(struct lexer *lexer)
{
    if (peek(lexer) != '/' && peek(lexer) != '*')
        return false;
    bool is_line = advance(lexer) == '/';
    while (lexer->at < lexer->end) {
        char c = advance(lexer);
        if (is_line ? c == '\n' : c == '*' && peek(lexer) == '/') {
            if (!is_line)
                advance(lexer);
            break;
        }
    }
    return true;
}

/* Such as "%0," or "%1;", which no format of printf has. A template may reach its statement through a macro. */
static bool names_operand(char *at, const char *end)
{
    for (; (at = memchr(at, '%', end - at)); at++) {
        const char *next = at + 1;
        while (next < end && isdigit((unsigned char)*next))
            next++;
        if (next > at + 1 && next < end && (*next == ',' || *next == ';'))
            return true;
    }
    return false;
}

static void respell_percents(struct lexer *lexer, char *at, char *end)
{
    if (lexer->place != IN_TEMPLATE && !names_operand(at, end))
        return;
    for (char *next; at < end && (next = joined(at + 1, end)) < end; at = next) {
        if (*at == '%' && *next == '%') {
            next = joined(next + 1, end);
        } else if (*at == '%' && (isalpha((unsigned char)*next) || *next == '_')) {
            *at = '$';
            lexer->changed = true;
        }
    }
}

/* After its opening quote. */
static void lex_literal(struct lexer *lexer, char quote)
{
    char *start = lexer->at, *letter = NULL;
    unsigned count = 0; /* of its characters, but for =, + and & */
    while (lexer->at < lexer->end && peek(lexer) != quote && peek(lexer) != '\n') {
        char *at = lexer->at, c = advance(lexer);
        if (c == '\\')
            advance(lexer);
        if (c != '=' && c != '+' && c != '&')
            letter = at, count++;
    }
    respell_percents(lexer, start, lexer->at);
    advance(lexer);
    lexer->constraint = quote == '"' && count == 1 && *letter && strchr("lhfdcq", *letter) ? letter : NULL;
}

/* At its opening quote. */
static void lex_raw_string(struct lexer *lexer)
{
    char *delimiter = lexer->at + 1, closing[MAX_DELIMITER + 2] = ")";
    char *body = memchr(delimiter, '(', RH_MIN((size_t)(lexer->end - delimiter), MAX_DELIMITER + 1));
    if (!body)
        return;
    size_t length = (size_t)(body - delimiter) + 2;
    memcpy(closing + 1, delimiter, length - 2);
    closing[length - 1] = '"';
    char *end = memmem(body, lexer->end - body, closing, length);
    if (end)
        respell_percents(lexer, body, end);
    lexer->at = end ? joined(end + length, lexer->end) : lexer->end;
}

static void lex_word(struct lexer *lexer, char first)
{
    char word[MAX_WORD] = {first};
    bool is_number = isdigit((unsigned char)first);
    for (size_t size = 1; is_in_word(peek(lexer)) || (is_number && peek(lexer) == '\''); size++) {
        char c = advance(lexer);
        if (size < MAX_WORD - 1)
            word[size] = c;
    }
    if (peek(lexer) == '"' && rh_word_matches(word, "R LR uR UR u8R"))
        lex_raw_string(lexer);
    else if (strstr(word, "asm") && rh_word_matches(word, "asm __asm __asm__"))
        lexer->place = AFTER_KEYWORD;
}

/* A template ends at the first colon or closing parenthesis that is its statement's own. */
static void lex_punctuation(struct lexer *lexer, char c)
{
    if (lexer->place == AFTER_KEYWORD) {
        lexer->place = c == '(' ? IN_TEMPLATE : OUTSIDE;
        lexer->depth = 0;
    } else if (c == '(') {
        if (!lexer->depth++)
            lexer->is_in_operand = lexer->place == IN_OPERANDS && lexer->follows_literal;
    } else if (c == ')' && lexer->depth) {
        lexer->follows_operand = !--lexer->depth && lexer->is_in_operand;
    } else if (!lexer->depth && c == ':' && lexer->place != OUTSIDE) {
        lexer->place = IN_OPERANDS;
    } else if (!lexer->depth && (c == ')' || c == ';')) {
        lexer->place = OUTSIDE;
    }
}

/* In C++ no string is followed by a parenthesis, but for a constraint. */
bool rh_respell(char *text, size_t size)
{
    static const char mark[] = "\xef\xbb\xbf";
    size_t start = size >= strlen(mark) && !memcmp(text, mark, strlen(mark)) ? strlen(mark) : 0;
    struct lexer lexer = {.at = joined(text + start, text + size), .end = text + size};
    while (lexer.at < lexer.end) {
        if (lexer.follows_operand && isblank((unsigned char)peek(&lexer)))
            lexer.gap = lexer.at;
        char c = advance(&lexer), *constraint = lexer.constraint;
        if (isspace((unsigned char)c) || (c == '/' && skip_comment(&lexer)))
            continue;
        /* NVIDIA's front end needs no comma between operands. */
        if (c == '"' && lexer.gap) {
            *lexer.gap = ',';
            lexer.changed = true;
        }
        lexer.constraint = lexer.gap = NULL;
        lexer.follows_operand = false;
        if (c == '(' && constraint) {
            *constraint = 'v';
            lexer.changed = true;
        }
        if (c == '"' || c == '\'')
            lex_literal(&lexer, c);
        else if (is_in_word(c))
            lex_word(&lexer, c);
        else
            lex_punctuation(&lexer, c);
        lexer.follows_literal = c == '"';
    }
    return lexer.changed;
}
