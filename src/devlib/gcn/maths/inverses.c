/* The inverses of the error function for floats, with no doubles, which many GPUs are slow at. After Giles (2010), they
 * are smooth functions of w = -log2(1 - y^2). The polynomials are fits at Chebyshev's nodes. */
#include "devlib/gcn/maths/instructions.h"
#include "devlib/real/real.h"

/* Takes y = erf(x) and 1 - y^2. Far from zero, x nears the root of w ln(2). */
RH_INLINE float invert(float y, float complement)
{
    float w = -__ocml_log2_f32(complement);
    if (w < 6) {
        float rest = FMA(w,
                         POLY(w, 0x1.495bccp-3f, 0x1.6ba87ep-8f, -0x1.97dee6p-11f, -0x1.e6c3fcp-16f, 0x1.d360f4p-18f,
                              0x1.01cfcp-21f, -0x1.511cd8p-23f, 0x1.a065c2p-27f, -0x1.6ed478p-32f),
                         -0x1.c96212p-26f);
        return FMA(y, 0x1.c5bf8ap-1f, y * rest);
    }
    float inverse = v_rsq_f32(w), root = w * inverse;
    float rest = POLY(inverse - 0.25f, -0x1.535228p-3f, -0x1.529e8cp-4f, 0x1.0eb6f8p+0f, -0x1.f8ff56p+0f,
                      0x1.36d818p+1f, -0x1.6ba05ap+3f, 0x1.a367a6p+3f, 0x1.58515ap+5f, 0x1.520f7ap+9f, -0x1.d730bcp+10f,
                      -0x1.6849b4p+13f, -0x1.40c13cp+11f, 0x1.61f1c2p+17f);
    float x = FMA(root, 0x1.aa449ap-1f, FMA(FMA(-root, root, w) * inverse, 0x1.aa449ap-1f / 2, rest));
    return COPYSIGN(pick(w == INF, w, x), y);
}

float __ocml_erfinv_f32(float y)
{
    return COPYSIGN(invert(y, FMA(-y, y, 1.0f)), y);
}

float __ocml_erfcinv_f32(float y)
{
    return invert(1 - y, y * (2 - y));
}

float __ocml_ncdfinv_f32(float p)
{
    return FMA(__ocml_erfcinv_f32(2 * p), -0x1.6a09e6p+0f, 0.0f);
}
