/* The C++ classes of hipRAND and rocRAND. Each includes this inside its namespace, where it has defined the types
 * __status, __generator, __type and __order, and __ROSEHIP_PICK(hip's, roc's). */
class error : public std::exception
{
public:
    typedef __status error_type;

    error(error_type code) noexcept : code_(code), text_(to_string(code)) {}
    error_type error_code() const noexcept { return code_; }
    std::string error_string() const noexcept { return text_; }
    const char *what() const noexcept override { return text_.c_str(); }
    friend bool operator==(const error &a, const error &b) { return a.code_ == b.code_; }
    friend bool operator!=(const error &a, const error &b) { return a.code_ != b.code_; }

    static std::string to_string(error_type code)
    {
        static const char *const causes[] = {"the versions differ",
                                             "there is no generator",
                                             "memory ran out",
                                             "the generator is of the wrong type",
                                             "an argument is out of range",
                                             "the count is no multiple of the dimensions"};
        return !code ? "Success" : code >= 100 && code <= 105 ? causes[code - 100] : "error " + std::to_string(code);
    }

private:
    error_type code_;
    std::string text_;
};

namespace __detail
{
inline void require(__status status)
{
    if (status)
        throw error(status);
}

#define __ROSEHIP_FILL(name, Type, hip, roc)                                                                           \
    template <class... Rest> void name(__generator generator, Type *output, size_t count, Rest... rest)                \
    {                                                                                                                  \
        require(__ROSEHIP_PICK(hiprandGenerate##hip, rocrand_generate##roc)(generator, output, count, rest...));       \
    }
__ROSEHIP_FILL(uniform, unsigned char, Char, _char)
__ROSEHIP_FILL(uniform, unsigned short, Short, _short)
__ROSEHIP_FILL(uniform, unsigned, , )
__ROSEHIP_FILL(uniform, unsigned long long, LongLong, _long_long)
__ROSEHIP_FILL(uniform, half, UniformHalf, _uniform_half)
__ROSEHIP_FILL(uniform, float, Uniform, _uniform)
__ROSEHIP_FILL(uniform, double, UniformDouble, _uniform_double)
__ROSEHIP_FILL(normal, half, NormalHalf, _normal_half)
__ROSEHIP_FILL(normal, float, Normal, _normal)
__ROSEHIP_FILL(normal, double, NormalDouble, _normal_double)
__ROSEHIP_FILL(lognormal, half, LogNormalHalf, _log_normal_half)
__ROSEHIP_FILL(lognormal, float, LogNormal, _log_normal)
__ROSEHIP_FILL(lognormal, double, LogNormalDouble, _log_normal_double)
__ROSEHIP_FILL(poisson, unsigned, Poisson, _poisson)
#undef __ROSEHIP_FILL

template <__type Type, class Word> class engine
{
public:
    typedef Word result_type;
    typedef __order order_type;
    typedef unsigned long long offset_type;

    __generator m_generator;

    engine() { require(__ROSEHIP_PICK(hiprandCreateGenerator, rocrand_create_generator)(&m_generator, Type)); }
    /* Takes it over. */
    explicit engine(__generator &other) : m_generator(other)
    {
        require(other ? __status() : __ROSEHIP_PICK(HIPRAND_STATUS_NOT_INITIALIZED, ROCRAND_STATUS_NOT_CREATED));
        other = nullptr;
    }
    engine(engine &&other) noexcept : m_generator(other.m_generator) { other.m_generator = nullptr; }
    engine &operator=(engine &&other) noexcept
    {
        std::swap(m_generator, other.m_generator);
        return *this;
    }
    ~engine() { (void)__ROSEHIP_PICK(hiprandDestroyGenerator, rocrand_destroy_generator)(m_generator); }

    void stream(hipStream_t value)
    {
        require(__ROSEHIP_PICK(hiprandSetStream, rocrand_set_stream)(m_generator, value));
    }
    void offset(offset_type value)
    {
        require(__ROSEHIP_PICK(hiprandSetGeneratorOffset, rocrand_set_offset)(m_generator, value));
    }
    void order(order_type value)
    {
        require(__ROSEHIP_PICK(hiprandSetGeneratorOrdering, rocrand_set_ordering)(m_generator, value));
    }
    void operator()(result_type *output, size_t count) { uniform(m_generator, output, count); }
    static constexpr result_type min() { return 0; }
    static constexpr result_type max() { return ~result_type(); }
    static constexpr __type type() { return Type; }
};

template <__type Type, unsigned long long Seed> struct pseudo : engine<Type, unsigned> {
    typedef unsigned long long seed_type;
    static constexpr seed_type default_seed = Seed;

    explicit pseudo(__generator &other) : engine<Type, unsigned>(other) {}
    pseudo(seed_type value, __order ordering) : pseudo(value, 0, ordering) {}
    pseudo(seed_type value = Seed, unsigned long long start = 0,
           __order ordering = __ROSEHIP_PICK(HIPRAND_ORDERING_PSEUDO_DEFAULT, ROCRAND_ORDERING_PSEUDO_DEFAULT))
    {
        this->order(ordering);
        if (start)
            this->offset(start);
        seed(value);
    }

    void seed(seed_type value)
    {
        require(__ROSEHIP_PICK(hiprandSetPseudoRandomGeneratorSeed, rocrand_set_seed)(this->m_generator, value));
    }
};

template <__type Type, class Word, unsigned Dimensions> struct quasi : engine<Type, Word> {
    typedef unsigned dimensions_num_type;
    static constexpr dimensions_num_type default_num_dimensions = Dimensions;

    explicit quasi(__generator &other) : engine<Type, Word>(other) {}
    quasi(unsigned count = Dimensions, unsigned long long start = 0,
          __order ordering = __ROSEHIP_PICK(HIPRAND_ORDERING_QUASI_DEFAULT, ROCRAND_ORDERING_QUASI_DEFAULT))
    {
        this->order(ordering);
        this->offset(start);
        dimensions(count);
    }

    void dimensions(unsigned count)
    {
        require(__ROSEHIP_PICK(hiprandSetQuasiRandomGeneratorDimensions,
                               rocrand_set_quasi_random_generator_dimensions)(this->m_generator, count));
    }
};

template <__type Type, unsigned long long Seed> constexpr unsigned long long pseudo<Type, Seed>::default_seed;
template <__type Type, class Word, unsigned Dimensions>
constexpr unsigned quasi<Type, Word, Dimensions>::default_num_dimensions;

template <class T> struct without_parameters {
    typedef T result_type;

    void reset() {}
    template <class Engine> void operator()(Engine &source, T *output, size_t count)
    {
        uniform(source.m_generator, output, count);
    }
    bool operator==(const without_parameters &) const { return true; }
    bool operator!=(const without_parameters &) const { return false; }
};

template <class T, class Parameters> struct with_parameters {
    typedef T result_type;
    typedef Parameters param_type;

    param_type parameters;

    void reset() {}
    param_type param() const { return parameters; }
    void param(const param_type &value) { parameters = value; }
    bool operator==(const with_parameters &other) const { return parameters == other.parameters; }
    bool operator!=(const with_parameters &other) const { return parameters != other.parameters; }
};

template <class T, class Distribution> struct two_parameters {
    typedef Distribution distribution_type;

    T first, second;

    two_parameters(T centre = T(0.0f), T spread = T(1.0f)) : first(centre), second(spread) {}
    T mean() const { return first; }
    T stddev() const { return second; }
    T m() const { return first; }
    T s() const { return second; }
    bool operator==(const two_parameters &other) const { return first == other.first && second == other.second; }
    bool operator!=(const two_parameters &other) const { return !(*this == other); }
};
} // namespace __detail

template <class T = unsigned> struct uniform_int_distribution : __detail::without_parameters<T> {
    static constexpr T min() { return 0; }
    static constexpr T max() { return std::numeric_limits<T>::max(); }
};

template <class T = float> struct uniform_real_distribution : __detail::without_parameters<T> {
    static T min()
    {
        return T(sizeof(T) == sizeof(float)    ? 2.3283064365386963e-10
                 : sizeof(T) == sizeof(double) ? 1.1102230246251565e-16
                                               : 1.52587890625e-5);
    }
    static T max() { return T(1.0f); }
};

#define __ROSEHIP_BELL(name, centre, spread, least)                                                                    \
    template <class T = float>                                                                                         \
    struct name##_distribution : __detail::with_parameters<T, __detail::two_parameters<T, name##_distribution<T>>> {   \
        name##_distribution(T first = T(0.0f), T second = T(1.0f)) { this->parameters = {first, second}; }             \
        name##_distribution(const __detail::two_parameters<T, name##_distribution> &value)                             \
        {                                                                                                              \
            this->parameters = value;                                                                                  \
        }                                                                                                              \
        T centre() const { return this->parameters.first; }                                                            \
        T spread() const { return this->parameters.second; }                                                           \
        static T min() { return least; }                                                                               \
        static T max() { return std::numeric_limits<T>::max(); }                                                       \
        template <class Engine> void operator()(Engine &source, T *output, size_t count)                               \
        {                                                                                                              \
            __detail::name(source.m_generator, output, count, centre(), spread());                                     \
        }                                                                                                              \
    };
__ROSEHIP_BELL(normal, mean, stddev, std::numeric_limits<T>::lowest())
__ROSEHIP_BELL(lognormal, m, s, T(0.0f))
#undef __ROSEHIP_BELL

template <class T = unsigned>
struct poisson_distribution : __detail::with_parameters<T, __detail::two_parameters<double, poisson_distribution<T>>> {
    poisson_distribution(double lambda = 1) { this->parameters = lambda; }
    poisson_distribution(const __detail::two_parameters<double, poisson_distribution> &value)
    {
        this->parameters = value;
    }
    double mean() const { return this->parameters.first; }
    static constexpr T min() { return 0; }
    static constexpr T max() { return std::numeric_limits<T>::max(); }
    template <class Engine> void operator()(Engine &source, T *output, size_t count)
    {
        __detail::poisson(source.m_generator, output, count, mean());
    }
};

#define __ROSEHIP_PSEUDO(name, TYPE, seed)                                                                             \
    template <unsigned long long Seed = seed>                                                                          \
    using name##_engine =                                                                                              \
        __detail::pseudo<__ROSEHIP_PICK(HIPRAND_RNG_PSEUDO_##TYPE, ROCRAND_RNG_PSEUDO_##TYPE), Seed>;                  \
    typedef name##_engine<> name;
__ROSEHIP_PSEUDO(philox4x32_10, PHILOX4_32_10, __ROSEHIP_PICK(0, ROCRAND_PHILOX4x32_DEFAULT_SEED))
__ROSEHIP_PSEUDO(xorwow, XORWOW, 0)
__ROSEHIP_PSEUDO(mrg32k3a, MRG32K3A, 12345)
__ROSEHIP_PSEUDO(mtgp32, MTGP32, 0)
__ROSEHIP_PSEUDO(mt19937, MT19937, 0)
#undef __ROSEHIP_PSEUDO

#define __ROSEHIP_QUASI(name, TYPE, Word)                                                                              \
    template <unsigned Dimensions = 1>                                                                                 \
    using name##_engine =                                                                                              \
        __detail::quasi<__ROSEHIP_PICK(HIPRAND_RNG_QUASI_##TYPE, ROCRAND_RNG_QUASI_##TYPE), Word, Dimensions>;         \
    typedef name##_engine<> name;
__ROSEHIP_QUASI(sobol32, SOBOL32, unsigned)
__ROSEHIP_QUASI(scrambled_sobol32, SCRAMBLED_SOBOL32, unsigned)
__ROSEHIP_QUASI(sobol64, SOBOL64, unsigned long long)
__ROSEHIP_QUASI(scrambled_sobol64, SCRAMBLED_SOBOL64, unsigned long long)
#undef __ROSEHIP_QUASI

typedef xorwow default_random_engine;
typedef std::random_device random_device;

inline int version()
{
    int number;
    __detail::require(__ROSEHIP_PICK(hiprandGetVersion, rocrand_get_version)(&number));
    return number;
}
