DEVICE float normal_cdf(float x)
{
    return 0.5f + 0.5f * erff(x * 0.70710678f);
}

KERNEL void black_scholes(int n, float rate, float volatility, GLOBAL const float *prices, GLOBAL const float *strikes,
                          GLOBAL const float *years, GLOBAL float *calls)
{
    int i = GLOBAL_X;
    if (i >= n)
        return;
    float price = prices[i] + 1.0f, strike = strikes[i] + 1.0f, time = years[i] + 0.25f;
    float spread = volatility * sqrtf(time);
    float d = (logf(price / strike) + (rate + 0.5f * volatility * volatility) * time) / spread;
    calls[i] = price * normal_cdf(d) - strike * expf(-rate * time) * normal_cdf(d - spread);
}
