// In place, so that every byte that moves is counted: no store has to fetch its line first.
KERNEL void bandwidth(GLOBAL const float4 *x, GLOBAL float4 *y)
{
    float4 u = x[GLOBAL_X], v = y[GLOBAL_X];
    y[GLOBAL_X] = make_float4(u.x + v.x, u.y + v.y, u.z + v.z, u.w + v.w);
}
