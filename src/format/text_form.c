/* The text is a heading, and then the bytes in base 64, without padding. */
#include "format/text_form.h"

#include <string.h>

#define HEADING "// Rosehip's device code, for PTX. Form 1.\n"

enum { LINE_DIGITS = 96 };

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

bool rh_text_form_write(const void *bytes, size_t size, struct rh_buffer *text)
{
    const unsigned char *from = bytes;
    rh_buffer_append(text, HEADING, strlen(HEADING));
    for (size_t bit = 0; bit < 8 * size; bit += 6) {
        unsigned pair = (unsigned)from[bit / 8] << 8 | (bit / 8 + 1 < size ? from[bit / 8 + 1] : 0);
        rh_buffer_append(text, &digits[pair >> (10 - bit % 8) & 63], 1);
        if (bit / 6 % LINE_DIGITS == LINE_DIGITS - 1 || bit + 6 >= 8 * size)
            rh_buffer_append(text, "\n", 1);
    }
    return !text->failed;
}

bool rh_is_text_form(const char *text, size_t size)
{
    return size >= strlen(HEADING) && !strncmp(text, HEADING, strlen(HEADING));
}

bool rh_text_form_read(const char *text, size_t size, struct rh_buffer *bytes)
{
    unsigned pending = 0, count = 0;
    for (size_t i = strlen(HEADING); i < size && text[i]; i++) {
        const char *digit = strchr(digits, text[i]);
        if (!digit && text[i] != '\n')
            break;
        if (!digit)
            continue;
        pending = pending << 6 | (unsigned)(digit - digits);
        if ((count += 6) >= 8)
            rh_buffer_append(bytes, &(unsigned char){(unsigned char)(pending >> (count -= 8))}, 1);
    }
    return !bytes->failed;
}
