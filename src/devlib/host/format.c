#include "devlib/host/format.h"

#include <stdlib.h>
#include <string.h>

#include "devlib/conversion.h"
#include "devlib/services.h"

/* Far beyond any real field, and small enough that a wrong `*` argument cannot stall the program. */
#define MAX_FIELD (1 << 20)

struct reader {
    const uint64_t *next, *end;
};

struct conversion {
    char flags[8];
    int width, precision; /* a negative precision is none */
    int bits;             /* of an integer argument */
    char letter;
};

size_t rh_format_piece_words(uint32_t tag)
{
    return tag & RH_PIECE_STRING ? (tag >> RH_PIECE_SIZE_SHIFT) / 8 + 1 : 1;
}

/* Takes the next piece, and returns its tag word if it is of the wanted kind. */
static const uint64_t *take(struct reader *reader, bool is_string)
{
    if (reader->next == reader->end)
        return NULL;
    const uint64_t *piece = reader->next;
    reader->next += 1 + rh_format_piece_words(*piece);
    return is_string == !!(*piece & RH_PIECE_STRING) ? piece : NULL;
}

static const char *string_of(const uint64_t *piece)
{
    return *piece >> RH_PIECE_SIZE_SHIFT ? (const char *)(piece + 1) : NULL;
}

static int parse_field(const char **cursor, struct reader *reader)
{
    long value = 0;
    if (**cursor == '*') {
        const uint64_t *piece = take(reader, false);
        value = piece ? (int32_t)piece[1] : 0;
        ++*cursor;
    } else {
        for (; rh_is_format_digit(**cursor); ++*cursor)
            value = value < MAX_FIELD ? value * 10 + (**cursor - '0') : value;
    }
    return value > MAX_FIELD ? MAX_FIELD : value < -MAX_FIELD ? -MAX_FIELD : (int)value;
}

/* Reads what follows a percent sign, and returns its end. */
static const char *parse_conversion(const char *cursor, struct reader *reader, struct conversion *conversion)
{
    *conversion = (struct conversion){.precision = -1, .bits = 32};
    for (size_t count = 0; rh_is_format_flag(*cursor); cursor++)
        if (!strchr(conversion->flags, *cursor))
            conversion->flags[count++] = *cursor;
    conversion->width = parse_field(&cursor, reader);
    if (*cursor == '.') {
        cursor++;
        conversion->precision = parse_field(&cursor, reader);
    }
    for (; rh_is_format_length(*cursor); cursor++)
        conversion->bits = *cursor != 'h' ? 64 : conversion->bits == 32 ? 16 : 8;
    conversion->letter = *cursor;
    return *cursor ? cursor + 1 : cursor;
}

/* Returns a negative number, having printed nothing, if the conversion cannot be made. */
static int print_conversion(const struct conversion *conversion, struct reader *reader, FILE *stream)
{
    char letter = conversion->letter, format[24];
    if (letter == '%')
        return fputc('%', stream) != EOF;
    if (!rh_takes_argument(letter))
        return -1;
    const uint64_t *piece = take(reader, letter == 's');
    if (!piece || letter == 'n')
        return -1;

    int width = conversion->width, precision = conversion->precision, spare = 64 - conversion->bits;
    snprintf(format, sizeof format, "%%%s*.*%s%c", conversion->flags, strchr("diouxX", letter) ? "ll" : "", letter);
    if (letter == 's')
        return fprintf(stream, format, width, precision, string_of(piece) ? string_of(piece) : ""); /* as ROCm */
    if (letter == 'c')
        return fprintf(stream, format, width, -1, (int)piece[1]);
    if (letter == 'p')
        return fprintf(stream, format, width, -1, (void *)piece[1]);
    if (letter == 'd' || letter == 'i')
        return fprintf(stream, format, width, precision, (long long)(piece[1] << spare) >> spare);
    if (strchr("ouxX", letter))
        return fprintf(stream, format, width, precision, (unsigned long long)(piece[1] << spare) >> spare);
    double real;
    memcpy(&real, piece + 1, sizeof real);
    return fprintf(stream, format, width, precision, real);
}

int rh_format_message(const uint64_t *words, size_t count, FILE *stream)
{
    struct reader reader = {words, words + count};
    const uint64_t *first = take(&reader, true);
    const char *cursor = first ? string_of(first) : NULL;
    if (!cursor)
        return -1;

    size_t total = 0;
    flockfile(stream);
    while (*cursor) {
        const char *end = strchrnul(cursor, '%');
        int printed = -1;
        if (end == cursor) {
            struct conversion conversion;
            end = parse_conversion(cursor + 1, &reader, &conversion);
            printed = print_conversion(&conversion, &reader, stream);
        }
        total += printed >= 0 ? (size_t)printed : fwrite(cursor, 1, end - cursor, stream);
        cursor = end;
    }
    funlockfile(stream);
    return (int)total;
}
