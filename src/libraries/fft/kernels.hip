/* Moves a transform's data between the program's layout and a dense one. */
#include "libraries/common/kernel.h"
#include "libraries/fft/cpu/shape.h"

RH_DEVICE int64_t offset_of(const rh_fft_data &data, int64_t row)
{
    int64_t offset = 0;
    for (int axis = 1; axis < RH_FFT_AXES; row /= data.lengths[axis++])
        offset += row % data.lengths[axis] * data.strides[axis];
    return offset;
}

RH_PLAIN_KERNEL copy_signal(const rh_fft_copy copy)
{
    const rh_fft_data &to = copy.to, &from = copy.from;
    RH_EACH_Y (row, to.lengths[1] * to.lengths[2] * to.lengths[3]) {
        int64_t target = offset_of(to, row), source = offset_of(from, row);
        RH_EACH_X (i, to.lengths[0]) {
            int64_t j = target + i * to.strides[0], k = source + i * from.strides[0];
            store(to.re, j, to.real, copy.scale * load<f64>(from.re, k, from.real));
            if (to.im)
                store(to.im, j, to.real, copy.scale * load<f64>(from.im, k, from.real));
        }
    }
}
