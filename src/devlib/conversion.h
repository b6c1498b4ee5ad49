/* The form of a printf conversion, on which the host, the device and the compiler must agree:
 *
 *     % flags [digits or *] [. digits or *] lengths letter */
#ifndef RH_DEVLIB_CONVERSION_H
#define RH_DEVLIB_CONVERSION_H

#include <stdbool.h>
#include <stdint.h>

static inline bool rh_is_format_flag(char c)
{
    return c == '-' || c == '+' || c == ' ' || c == '#' || c == '0' || c == '\'';
}

static inline bool rh_is_format_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool rh_is_format_length(char c)
{
    return c == 'h' || c == 'l' || c == 'L' || c == 'j' || c == 'z' || c == 't' || c == 'q';
}

static inline bool rh_takes_argument(char letter)
{
    char lower = (char)(letter | ('a' - 'A'));
    return lower == 'a' || (lower >= 'e' && lower <= 'g') || lower == 'x' || letter == 'd' || letter == 'i' ||
           letter == 'o' || letter == 'u' || letter == 'c' || letter == 's' || letter == 'p' || letter == 'n';
}

/* Whether the host will take an argument, counted from zero, for a %s. */
static inline bool rh_is_string_argument(const char *format, uint32_t index)
{
    uint32_t taken = 0;
    while (format && *format && taken <= index) {
        if (*format++ != '%')
            continue;
        while (rh_is_format_flag(*format))
            format++;
        for (int field = 0; field == 0 || (field == 1 && *format == '.'); field++) {
            format += field;
            bool is_star = *format == '*';
            taken += is_star;
            format += is_star;
            while (!is_star && rh_is_format_digit(*format))
                format++;
        }
        while (rh_is_format_length(*format))
            format++;
        if (taken == index && *format == 's')
            return true;
        taken += rh_takes_argument(*format);
        format += *format != 0;
    }
    return false;
}

#endif
