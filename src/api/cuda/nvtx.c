/* NVTX, as roctx. */
#include <nvtx3/nvToolsExt.h>
#include <pthread.h>
#include <rocprofiler-sdk-roctx/roctx.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_WIDE_TEXT = 256 };

/* A character that is not ASCII becomes a question mark, whatever the locale. */
static const char *narrow(const wchar_t *wide, char text[static MAX_WIDE_TEXT])
{
    size_t length = 0;
    for (; wide && wide[length] && length + 1 < MAX_WIDE_TEXT; length++)
        text[length] = (char)((uint32_t)wide[length] < 128 ? wide[length] : '?');
    text[length] = 0;
    return text;
}

static const char *message_of(const nvtxEventAttributes_t *event, char text[static MAX_WIDE_TEXT])
{
    switch (event ? event->messageType : NVTX_MESSAGE_UNKNOWN) {
    case NVTX_MESSAGE_TYPE_ASCII:
        return event->message.ascii;
    case NVTX_MESSAGE_TYPE_UNICODE:
        return narrow(event->message.unicode, text);
    case NVTX_MESSAGE_TYPE_REGISTERED:
        return (const char *)event->message.registered;
    default:
        return NULL;
    }
}

#define ROOM ((char[MAX_WIDE_TEXT]){0})

void nvtxMarkA(const char *message)
{
    roctxMarkA(message);
}

void nvtxMarkW(const wchar_t *message)
{
    roctxMarkA(narrow(message, ROOM));
}

void nvtxMarkEx(const nvtxEventAttributes_t *event)
{
    roctxMarkA(message_of(event, ROOM));
}

void nvtxDomainMarkEx(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *event)
{
    (void)domain;
    nvtxMarkEx(event);
}

int nvtxRangePushA(const char *message)
{
    return roctxRangePushA(message);
}

int nvtxRangePushW(const wchar_t *message)
{
    return roctxRangePushA(narrow(message, ROOM));
}

int nvtxRangePushEx(const nvtxEventAttributes_t *event)
{
    return roctxRangePushA(message_of(event, ROOM));
}

int nvtxDomainRangePushEx(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *event)
{
    (void)domain;
    return nvtxRangePushEx(event);
}

nvtxRangeId_t nvtxRangeStartA(const char *message)
{
    return roctxRangeStartA(message);
}

nvtxRangeId_t nvtxRangeStartW(const wchar_t *message)
{
    return roctxRangeStartA(narrow(message, ROOM));
}

nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t *event)
{
    return roctxRangeStartA(message_of(event, ROOM));
}

nvtxRangeId_t nvtxDomainRangeStartEx(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *event)
{
    (void)domain;
    return nvtxRangeStartEx(event);
}

int nvtxRangePop(void)
{
    return roctxRangePop();
}

int nvtxDomainRangePop(nvtxDomainHandle_t domain)
{
    (void)domain;
    return roctxRangePop();
}

void nvtxRangeEnd(nvtxRangeId_t id)
{
    roctxRangeStop(id);
}

void nvtxDomainRangeEnd(nvtxDomainHandle_t domain, nvtxRangeId_t id)
{
    (void)domain;
    roctxRangeStop(id);
}

static int compare_texts(const void *first, const void *second)
{
    return strcmp(first, second);
}

/* One copy of each text, which lasts as long as the process. NULL without memory. */
static void *keep(const char *text)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static void *kept;
    char *copy = text ? strdup(text) : NULL;
    pthread_mutex_lock(&lock);
    char **found = copy ? tsearch(copy, &kept, compare_texts) : NULL, *result = found ? *found : NULL;
    pthread_mutex_unlock(&lock);
    if (result != copy)
        free(copy);
    return result;
}

nvtxDomainHandle_t nvtxDomainCreateA(const char *name)
{
    return keep(name);
}

void nvtxDomainDestroy(nvtxDomainHandle_t domain)
{
    (void)domain;
}

nvtxStringHandle_t nvtxDomainRegisterStringA(nvtxDomainHandle_t domain, const char *text)
{
    (void)domain;
    return keep(text);
}

/* Programs name a thread by either of its numbers. */
void nvtxNameOsThreadA(uint32_t thread, const char *name)
{
    if (thread == (uint32_t)gettid() || thread == (uint32_t)pthread_self())
        roctxNameOsThread(name);
}

void nvtxNameCudaStreamA(struct CUstream_st *stream, const char *name)
{
    roctxNameHipStream(name, (const struct ihipStream_t *)stream);
}

void nvtxNameCategoryA(uint32_t category, const char *name)
{
    (void)category, (void)name;
}
