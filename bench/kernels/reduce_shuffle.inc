// A matrix times a vector, with 32 lanes to a row.
SHUFFLING_KERNEL void reduce_shuffle(int columns, GLOBAL const float *matrix, GLOBAL const float *vector,
                                     GLOBAL float *out)
{
    SHUFFLE_STATE;
    int row = GLOBAL_X / 32, lane = THREAD_X % 32;
    float sum = 0;
    for (int k = lane; k < columns; k += 32)
        sum += matrix[row * columns + k] * vector[k];
    for (int bits = 16; bits > 0; bits >>= 1) {
        float other;
        SHUFFLE_XOR(other, sum, bits);
        sum += other;
    }
    if (lane == 0)
        out[row] = sum;
}
