#include "system/channel.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>

bool rh_channel_send(int socket, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = send(socket, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return false;
        done += count < 0 ? 0 : (size_t)count;
    }
    return true;
}

bool rh_channel_receive(int socket, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = recv(socket, (char *)bytes + done, size - done, 0);
        if (!count)
            errno = EPIPE;
        if (count <= 0 && errno != EINTR)
            return false;
        done += count < 0 ? 0 : (size_t)count;
    }
    return true;
}

bool rh_channel_send_parcel(int socket, const void *bytes, size_t size)
{
    return rh_channel_send(socket, &size, sizeof size) && rh_channel_send(socket, bytes, size);
}

char *rh_channel_receive_parcel(int socket, size_t *size)
{
    char *bytes = rh_channel_receive(socket, size, sizeof *size) ? malloc(*size + 1) : NULL;
    if (!bytes || !rh_channel_receive(socket, bytes, *size)) {
        free(bytes);
        return NULL;
    }
    bytes[*size] = 0;
    return bytes;
}
