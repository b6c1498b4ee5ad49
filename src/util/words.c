#include "util/words.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WHITE_SPACE " \t\r\n"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static const char *adopt(struct rh_words *words, char *word)
{
    if (word && words->count + 2 > words->capacity) {
        size_t capacity = 2 * words->capacity + 16;
        char **items = realloc(words->items, capacity * sizeof *items);
        if (items) {
            words->items = items;
            words->capacity = capacity;
        }
    }
    if (!word || words->count + 2 > words->capacity) {
        free(word);
        words->failed = true;
        return "";
    }
    words->items[words->count++] = word;
    words->items[words->count] = NULL;
    return word;
}

const char *rh_words_add(struct rh_words *words, const char *word)
{
    return adopt(words, strdup(word));
}

const char *rh_words_printf(struct rh_words *words, const char *format, ...)
{
    char *word;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&word, format, arguments);
    va_end(arguments);
    return adopt(words, length < 0 ? NULL : word);
}

void rh_words_add_all(struct rh_words *words, const char *const *items, size_t count)
{
    for (size_t i = 0; i < count; i++)
        rh_words_add(words, items[i]);
}

void rh_words_extend(struct rh_words *words, const struct rh_words *more)
{
    rh_words_add_all(words, (const char *const *)more->items, more->count);
    words->failed |= more->failed;
}

/* Returns where the word ends in `text`. */
static const char *unquote(const char *text, char *word)
{
    for (char quote = 0; *text && (quote || !strchr(WHITE_SPACE, *text)); text++) {
        if (*text == '\\' && text[1])
            *word++ = *++text;
        else if (quote ? *text == quote : *text == '"' || *text == '\'')
            quote = quote ? 0 : *text;
        else
            *word++ = *text;
    }
    *word = 0;
    return text;
}

void rh_words_split(struct rh_words *words, const char *text)
{
    if (!strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
        text += strlen(BYTE_ORDER_MARK);
    char *word = malloc(strlen(text) + 1);
    words->failed |= !word;
    while (word && *(text += strspn(text, WHITE_SPACE))) {
        text = unquote(text, word);
        rh_words_add(words, word);
    }
    free(word);
}

bool rh_words_has(const struct rh_words *words, const char *word)
{
    for (size_t i = 0; i < words->count; i++)
        if (!strcmp(words->items[i], word))
            return true;
    return false;
}

void rh_words_finish(struct rh_words *words)
{
    for (size_t i = 0; i < words->count; i++)
        free(words->items[i]);
    free(words->items);
    *words = (struct rh_words){0};
}

bool rh_word_matches(const char *word, const char *patterns)
{
    while (*(patterns += strspn(patterns, " "))) {
        size_t length = strcspn(patterns, " ");
        bool open = patterns[length - 1] == '*';
        if (!strncmp(word, patterns, length - open) && (open || !word[length]))
            return true;
        patterns += length;
    }
    return false;
}
