// A grid-stride loop over vectors.
KERNEL void triad_float4(int n, float scale, GLOBAL const float4 *a, GLOBAL const float4 *b, GLOBAL float4 *out)
{
    for (int i = GLOBAL_X; i < n; i += GRID_WIDTH) {
        float4 u = a[i], v = b[i];
        out[i] = make_float4(u.x + scale * v.x, u.y + scale * v.y, u.z + scale * v.z, u.w + scale * v.w);
    }
}
