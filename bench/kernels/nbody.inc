// The pull of the first `sources` bodies on each, staged through shared memory.
KERNEL void nbody(int sources, GLOBAL const float4 *bodies, GLOBAL float4 *pulls)
{
    __shared__ float4 tile[256];
    float4 self = bodies[GLOBAL_X];
    float ax = 0, ay = 0, az = 0;
    for (int start = 0; start < sources; start += 256) {
        tile[THREAD_X] = bodies[start + THREAD_X];
        __syncthreads();
        for (int k = 0; k < 256; k++) {
            float4 other = tile[k];
            float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
            float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f), pull = other.w * inverse * inverse * inverse;
            ax += dx * pull;
            ay += dy * pull;
            az += dz * pull;
        }
        __syncthreads();
    }
    pulls[GLOBAL_X] = make_float4(ax, ay, az, 0.0f);
}
