#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>
#include <stdio.h>

void launch(int *values, int count);

int main(void)
{
    int *values = NULL, last = 0, major = 0, minor = 0;
    if (hipMalloc((void **)&values, 8 * sizeof *values) || hiprtcVersion(&major, &minor))
        return 1;
    launch(values, 8);
    if (hipMemcpy(&last, values + 7, sizeof last, hipMemcpyDeviceToHost) || hipFree(values))
        return 1;
    printf("%d\n", last);
    return 0;
}
