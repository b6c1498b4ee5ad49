/* The processes of a test suite may run at once, so each holds a lock on the file while it reads it and adds to it. */
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "check/outcome.h"
#include "util/file.h"
#include "util/log.h"

/* How much of the file stays. A JSON file that is not like ours is replaced. */
static size_t kept_of(const struct rh_check_ledger *ledger, const struct rh_buffer *old)
{
    if (!ledger->tail)
        return old->size;
    size_t head = strlen(ledger->head), tail = strlen(ledger->tail);
    bool is_ours = old->size >= head + tail && !memcmp(old->bytes, ledger->head, head) &&
                   !strcmp(old->bytes + old->size - tail, ledger->tail);
    return is_ours ? old->size - tail : 0;
}

static bool add(int file, const struct rh_check_ledger *ledger, const struct rh_words *keys,
                const struct rh_words *lines, struct rh_buffer *text)
{
    while (flock(file, LOCK_EX) && errno == EINTR)
        continue;
    if (!rh_file_read_descriptor(file, SIZE_MAX, text))
        return false;
    size_t kept = text->size = kept_of(ledger, text);
    rh_buffer_printf(text, "%s", !kept ? ledger->head : !ledger->tail && text->bytes[kept - 1] != '\n' ? "\n" : "");
    for (size_t i = 0; i < lines->count && !text->failed; i++) {
        const char *before = !ledger->tail ? "" : text->size > strlen(ledger->head) ? ",\n" : "\n";
        if (!memmem(text->bytes, text->size, keys->items[i], strlen(keys->items[i])))
            rh_buffer_printf(text, "%s%s", before, lines->items[i]);
    }
    if (!rh_buffer_printf(text, "%s", ledger->tail ? ledger->tail : "") || !rh_file_may_grow_to(text->size))
        return false;
    for (ssize_t done; kept < text->size; kept += done)
        if ((done = pwrite(file, text->bytes + kept, text->size - kept, (off_t)kept)) < 0)
            return false;
    return !ftruncate(file, (off_t)text->size);
}

bool rh_check_ledger_add(const struct rh_check_ledger *ledger, const struct rh_words *keys,
                         const struct rh_words *lines)
{
    struct rh_buffer text = {0};
    errno = ENOMEM;
    int file =
        ledger->head && !keys->failed && !lines->failed ? open(ledger->path, O_RDWR | O_CREAT | O_CLOEXEC, 0666) : -1;
    bool is_added = file >= 0 && lseek(file, 0, SEEK_SET) == 0 && add(file, ledger, keys, lines, &text);
    if (!is_added)
        rh_log_error("cannot write %s: %s", ledger->path, strerror(errno));
    if (file >= 0) {
        flock(file, LOCK_UN); /* a child that another thread has forked shares it */
        close(file);
    }
    rh_buffer_finish(&text);
    return is_added;
}
