#include "util/json.h"

/* The length of the UTF-8 sequence that starts here, or 0. */
static size_t sequence_length(const unsigned char *text)
{
    size_t length = *text < 0x80 ? 1 : *text < 0xc2 ? 0 : *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : *text < 0xf5 ? 4 : 0;
    for (size_t i = 1; i < length; i++)
        if ((text[i] & 0xc0) != 0x80)
            return 0;
    bool is_too_long = (*text == 0xe0 && text[1] < 0xa0) || (*text == 0xf0 && text[1] < 0x90);
    bool is_no_character = (*text == 0xed && text[1] >= 0xa0) || (*text == 0xf4 && text[1] >= 0x90);
    return is_too_long || is_no_character ? 0 : length;
}

void rh_json_add_string(struct rh_buffer *json, const char *text)
{
    rh_buffer_append(json, "\"", 1);
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        size_t length = sequence_length(at);
        if (*at == '"' || *at == '\\')
            rh_buffer_printf(json, "\\%c", *at);
        else if (!length || *at < ' ')
            rh_buffer_printf(json, "\\u%04x", *at);
        else
            rh_buffer_append(json, at, length);
        at += RH_MAX(length, 1);
    }
    rh_buffer_append(json, "\"", 1);
}
