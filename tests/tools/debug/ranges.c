/* Marks, ranges and pauses, for ranges.py to find in a timeline. Each fill has its own size. */
#include <hip/hip_runtime_api.h>
#include <pthread.h>
#include <rocprofiler-sdk-roctx/roctx.h>
#include <roctracer/roctracer_ext.h>

static void *memory;
static int failures;

static void fill(size_t size)
{
    failures += hipMemsetAsync(memory, 0, size, NULL) != hipSuccess;
}

static void *other_thread(void *range)
{
    failures += roctxNameOsThread("helper") || roctxRangePush("left open") != 0;
    roctxRangeStop(*(roctx_range_id_t *)range);
    fill(6);
    return NULL;
}

int main(void)
{
    failures += hipMalloc(&memory, 64) || roctxNameHipStream("main queue", NULL);
    fill(1);
    failures += hipProfilerStart() != hipSuccess;
    char name[] = "outer";
    failures += roctxRangePush(name) != 0;
    name[0] = 0;
    roctx_range_id_t range = roctxRangeStart("across threads");
    failures += roctxRangePush("inner") != 1;
    roctxMark("a \"mark\"");
    fill(2);
    failures += roctxRangePop() != 1;
    failures += roctxRangePop() != 0;
    failures += roctxRangePop() != -1;

    failures += hipProfilerStop() != hipSuccess;
    roctxMark("unseen");
    fill(3);
    roctracer_start();
    fill(4);

    roctx_thread_id_t self;
    pthread_t thread;
    failures += roctxGetThreadId(&self) || roctxProfilerPause(self);
    fill(5);
    failures += pthread_create(&thread, NULL, other_thread, &range) || pthread_join(thread, NULL);
    roctxRangeStop(range);
    return failures || hipDeviceSynchronize();
}
