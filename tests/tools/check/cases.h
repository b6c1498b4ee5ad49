// A program of cases for the checker. `PROGRAM CASE` has a fault, and `PROGRAM CASE fixed` is its correct twin.
// A comment "CASE: KIND" marks each line that the fault's report must name.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#define MUST(condition)                                                                                                \
    do {                                                                                                               \
        if (!(condition)) {                                                                                            \
            fprintf(stderr, "line %d: not so: %s\n", __LINE__, #condition);                                            \
            exit(3);                                                                                                   \
        }                                                                                                              \
    } while (0)
#define HIP(call) MUST((call) == hipSuccess)

struct test_case {
    const char *name;
    void (*run)(bool fixed);
    test_case *next;
    static test_case *first;
    test_case(const char *name, void (*run)(bool)) noexcept : name(name), run(run), next(first) { first = this; }
};
test_case *test_case::first; // NOLINT(misc-definitions-in-headers)

#define CASE(name)                                                                                                     \
    static void run_##name(bool fixed);                                                                                \
    static test_case case_##name(#name, run_##name);                                                                   \
    static void run_##name([[maybe_unused]] bool fixed)

enum contents { UNWRITTEN, ZEROS, COUNTING };

// Device memory that frees itself.
template <class T> struct array {
    T *data = nullptr;
    explicit array(size_t count, contents start = COUNTING)
    {
        HIP(hipMalloc(&data, count * sizeof(T)));
        unsigned *words = (unsigned *)calloc(count, sizeof(T) + sizeof(unsigned));
        for (size_t i = 0; start == COUNTING && i * sizeof(unsigned) < count * sizeof(T); i++)
            words[i] = i + 1;
        if (start != UNWRITTEN)
            HIP(hipMemcpy(data, words, count * sizeof(T), hipMemcpyHostToDevice));
        HIP(hipDeviceSynchronize());
        free(words);
    }
    array(const array &) = delete;
    ~array() { (void)hipFree(data); }
    operator T *() const { return data; }
    T at(size_t index) const
    {
        T value;
        HIP(hipMemcpy(&value, data + index, sizeof value, hipMemcpyDeviceToHost));
        return value;
    }
};

struct stream {
    hipStream_t handle = nullptr;
    explicit stream(unsigned flags = hipStreamDefault) { HIP(hipStreamCreateWithFlags(&handle, flags)); }
    stream(const stream &) = delete;
    ~stream() { (void)hipStreamDestroy(handle); }
    operator hipStream_t() const { return handle; }
};

static __device__ inline int global_id()
{
    return (int)(blockIdx.x * blockDim.x + threadIdx.x);
}

// `PROGRAM all` runs every twin.
int main(int argc, char **argv)
{
    bool all = argc == 2 && !strcmp(argv[1], "all"), found = false;
    for (const test_case *entry = test_case::first; entry; entry = entry->next) {
        if (argc < 2 || (!all && strcmp(argv[1], entry->name) != 0))
            continue;
        entry->run(all || argc > 2);
        (void)hipDeviceSynchronize();
        found = true;
    }
    MUST(found);
    puts("went on to the end");
}
