/* The gamma function and its logarithm. Both come from the logarithm, which is kept as a pair since the exponential
 * magnifies its error. */
#include "devlib/gcn/real/pairs.h"
#include "devlib/gcn/real/table.h"
#include "devlib/real/exponential.h"
#include "devlib/real/logarithm.h"

real OCML(sinpi)(real x);

/* Fits at Chebyshev's nodes. The first two are of lgamma(x) / ((x - 1) (x - 2)): in x - 1 for x from 1/2 to 3/2, and in
 * x - 2 from there to 3. The last is of x times what Stirling's formula leaves, in 1 / x^2. */
enum { NEAR_ONE, NEAR_TWO, STIRLING, TERMS = EITHER(13, 28) };
#ifdef RH_DOUBLE
static const real fits[][TERMS] = {
    {0x1.2788cfc6fb619p-1,  -0x1.f6465978d46e9p-3, 0x1.3e54520481f68p-3,  -0x1.d7a3e6a8f24d3p-4, 0x1.79cf9c4c45553p-4,
     -0x1.3cb1f9d3aa706p-4, 0x1.115549ee4815fp-4,  -0x1.e1824701d685p-5,  0x1.ae8a96845abfap-5,  -0x1.857929d7dcc22p-5,
     0x1.639fa4485565ep-5,  -0x1.4736db8af778dp-5, 0x1.2efc2e0671742p-5,  -0x1.1a20b75adcbcap-5, 0x1.08732799711afp-5,
     -0x1.f0edd85f05d35p-6, 0x1.caf86092e8bbcp-6,  -0x1.b1fb19c2ee9cep-6, 0x1.de0d296a971b3p-6,  -0x1.c7e2bfe179a43p-6,
     0x1.c71069b651dc8p-8,  -0x1.a2e8cad163b76p-8, 0x1.23c3b948fe2fbp-4,  -0x1.1a27e8f2eb17fp-4, -0x1.348e3ed89452ap-4,
     0x1.2bff6d32eeb1ap-4,  0x1.c4b8d24b7c8ebp-4,  -0x1.b6aedc79bf1d1p-4},
    {0x1.b0ee6072093cep-2,  -0x1.9ae6509ea109fp-4,  0x1.0e0c9df293532p-5,  -0x1.95ce223a9cbbfp-7,
     0x1.47974853aa18ep-8,  -0x1.145121f99d6ecp-9,  0x1.dfebcf8e83d45p-11, -0x1.a96a401094a7ep-12,
     0x1.7ed733aa65f11p-13, -0x1.5c86b66370297p-14, 0x1.402f10eb5f0fcp-15, -0x1.285052e3e2d13p-16,
     0x1.13e410129658bp-17, -0x1.02307f0639192p-18, 0x1.e55c0f3b1b801p-20, -0x1.c9ede8be2b282p-21,
     0x1.b17c777509d6bp-22, -0x1.9b9859986f2dfp-23, 0x1.87df2fa18e0cep-24, -0x1.75914e6151bap-25,
     0x1.63da13279413dp-26, -0x1.551f9a5c57a48p-27, 0x1.50bbc9fe7155bp-28, -0x1.5411ea30a068dp-29,
     0x1.3d757f5bca832p-30, -0x1.cf7e41c763b9p-32,  0x1.b4de45f867ap-34,   -0x1.8130866de31aap-37},
    {0x1.5555555555555p-4,  -0x1.6c16c16c16c17p-9,  0x1.a01a01a01a01ap-11, -0x1.38138138137a4p-11,
     0x1.b951e2b1821cfp-11, -0x1.f6ab0d910419bp-10, 0x1.a41a3fd6e89bbp-8,  -0x1.e428269510bbap-6,
     0x1.6fe55df269f8bp-3,  -0x1.644858575e66p+0,   0x1.ab3c9aeaa24b3p+3,  -0x1.33739bb771864p+7,
     0x1.fcb558e1a686cp+10, -0x1.c888fe9acf94fp+14, 0x1.a10173091de7p+18,  -0x1.6e5debdc25d64p+22,
     0x1.2877fe91a2507p+26, -0x1.ac5bc0f2c360cp+29, 0x1.0e05d076aa23cp+33, -0x1.23a5e80b2062ep+36,
     0x1.0962283466a8dp+39, -0x1.8fc16242fb048p+41, 0x1.e802a82927b3ap+43, -0x1.d5971f4f91866p+45,
     0x1.563f4009912bp+47,  -0x1.62ac6bcda24adp+48, 0x1.d1342be7ef943p+48, -0x1.220a7a2a4586fp+48}};
#else
static const real fits[][TERMS] = {
    {0x1.2788dp-1f, -0x1.f64652p-3f, 0x1.3e544ap-3f, -0x1.d7aabcp-4f, 0x1.79d60cp-4f, -0x1.3bdb8ap-4f, 0x1.108b76p-4f,
     -0x1.f7a576p-5f, 0x1.c35f32p-5f, -0x1.f743bcp-6f, 0x1.c3f526p-6f, -0x1.627028p-4f, 0x1.4acfcep-4f},
    {0x1.b0ee6p-2f, -0x1.9ae65p-4f, 0x1.0e0c9ep-5f, -0x1.95ce1cp-7f, 0x1.4797c6p-8f, -0x1.1453d2p-9f, 0x1.dfcd52p-11f,
     -0x1.a89bbp-12f, 0x1.7f974ap-13f, -0x1.69024ap-14f, 0x1.51d91ep-15f, -0x1.ef9e14p-17f, 0x1.6ea21ep-19f},
    {0x1.555556p-4f, -0x1.6c16c2p-9f, 0x1.a01a02p-11f, -0x1.38137ap-11f, 0x1.b94edap-11f, -0x1.f647b2p-10f,
     0x1.9fe612p-8f, -0x1.c43acep-6f, 0x1.16a3d4p-3f, -0x1.44eccap-1f, 0x1.2c95p+1f, -0x1.6e59dp+2f, 0x1.a9d14p+2f}};
#endif

/* log(|x|), which is not finite for a zero or an infinity. */
RH_INLINE struct pair log_of_size(real x)
{
    struct pair half = half_log(split(ABS(x)));
    return (struct pair){2 * half.high, 2 * half.low};
}

RH_INLINE struct pair negated(struct pair x)
{
    return (struct pair){-x.high, -x.low};
}

/* Of a finite x above -1/2 that is not zero. Below 1/2 it uses gamma(x) = gamma(x + 1) / x. */
RH_INLINE struct pair log_gamma(real x)
{
    /* (log(2 pi) - 1) / 2 */
    const struct pair constant = {EITHER(0x1.acfe3ap-2f, 0x1.acfe390c97d69p-2),
                                  EITHER(-0x1.e6d052p-27f, 0x1.3494bc9001442p-56)};
    struct pair log = log_of_size(x);
    int32_t piece = x < 1.5f ? NEAR_ONE : x < 3 ? NEAR_TWO : STIRLING;
    real inverse = 1 / x, z = pick(x < 0.5f, x, x - (real)(piece + 1));
    real fit = from_table(pick(piece == STIRLING, inverse * inverse, z), fits[piece], TERMS);
    if (piece != STIRLING) {
        struct pair near = exact_product(fit, fused(z, z, pick(piece == NEAR_ONE, -z, z)));
        return x < 0.5f ? plus(negated(log), near.high) : near;
    }
    struct pair product = times(exact_sum(x, -0.5f), plus(log, -1));
    product.low += fused(fit, inverse, constant.low);
    return plus(product, constant.high);
}

/* Euler's reflection: gamma(x) gamma(-x) is pi over this. */
RH_INLINE real reflection(real x)
{
    return -x * OCML(sinpi)(x);
}

RH_INLINE bool is_pole(real x)
{
    return (x <= 0) & (RINT(x) == x);
}

real OCML(lgamma)(real x)
{
    bool is_reflected = x <= -0.5f;
    struct pair log = log_gamma(pick(is_reflected, -x, x));
    if (is_reflected) {
        struct pair other = log_of_size(reflection(x));
        other.low += log.low - EITHER(0x1.1cf438p-25f, 0x1.7abf2ad8d5088p-57);
        log = negated(plus(plus(other, log.high), -EITHER(0x1.250d04p+0f, 0x1.250d048e7a1bdp+0))); /* log(pi) */
    }
    /* Only a NaN or an overflow leaves no number, and adding zero makes a zero positive. */
    real result = log.high + log.low + 0;
    return pick(is_pole(x) | ((result != result) & (x == x)), INF, result);
}

/* Beyond it the result is infinite, or zero. */
#define GAMMA_END EITHER(44, 190)

real OCML(tgamma)(real x)
{
    bool is_reflected = x <= -0.5f;
    real a = pick(is_reflected, -x, x), factor = COPYSIGN((real)1, x);
    struct pair log = log_gamma(AT_MOST(a, GAMMA_END));
    log = exact_sum(log.high, log.low);
    if (is_reflected) {
        log = negated(log);
        factor = 2 * HALF_PI / reflection(x);
    }
    struct reduced parts = reduce_sum(log.high, log.low, BIASED_ROUNDER);
    real result = OWN(scale)(fused(factor, parts.high + exp_tail(parts), factor), parts.rounded);
    result = pick(RINT(x) == x, RINT(result), result); /* a factorial */
    return pick(x == 0, COPYSIGN((real)INF, x), pick(is_pole(x), NOT_A_NUMBER, result));
}
