/* cuBLASLt's arithmetic. A plain product is one gemm. Any other goes to scratch memory in full precision, and a kernel
 * then scales it, applies the epilogue and rounds once. */
#include "libraries/blas/lt.h"

#include <cublasLt.h>
#include <string.h>

#include "libraries/blas/epilogue.h"
#include "libraries/blas/routine.h"

struct operand {
    struct rh_lt_matrix matrix; /* after its transposition */
    bool is_conjugated;
};

struct problem {
    const struct rh_lt_product *product;
    struct operand a, b, c, d;
    enum rh_number compute, scale_type;
    int64_t batch;
    bool is_plain;
};

static struct rh_lt_matrix matrix_of(void *address, int type, int64_t rows, int64_t columns, int64_t ld, int64_t stride)
{
    enum rh_small_float small = type == CUDA_R_8F_E4M3 ? RH_E4M3 : type == CUDA_R_8F_E5M2 ? RH_E5M2 : RH_NOT_SMALL;
    return (struct rh_lt_matrix){
        address, rows, columns, 1, ld, stride, small ? RH_F16 : rh_number_of_hip((hipDataType)type), small};
}

static struct rh_lt_matrix transposed(struct rh_lt_matrix m)
{
    return (struct rh_lt_matrix){m.address, m.columns, m.rows, m.across, m.down, m.stride, m.type, m.small};
}

static struct operand flipped(struct operand operand)
{
    return (struct operand){transposed(operand.matrix), operand.is_conjugated};
}

static bool is_real(enum rh_number type)
{
    return !rh_is_complex(type) && type < RH_I64;
}

static enum rh_status read_operand(const char *name, const struct rh_lt_operand *given, int operation, int64_t batch,
                                   struct operand *operand)
{
    const struct rh_lt_layout *layout = given->layout;
    if (!layout || (unsigned)operation > CUBLAS_OP_C || (layout->rows | layout->columns | layout->batch) < 0 ||
        (layout->batch != batch && layout->batch != 1))
        return RH_BAD_VALUE;
    if ((unsigned)layout->order > CUBLASLT_ORDER_ROW || layout->plane_offset)
        return rh_unsupported(name, "tiled or planar layouts");
    bool by_rows = layout->order == CUBLASLT_ORDER_ROW;
    struct rh_lt_matrix stored =
        matrix_of(given->address, layout->type, by_rows ? layout->columns : layout->rows,
                  by_rows ? layout->rows : layout->columns, layout->ld, layout->batch > 1 ? layout->stride : 0);
    if (stored.across < stored.rows)
        return RH_BAD_SIZE;
    *operand = (struct operand){by_rows != (operation != CUBLAS_OP_N) ? transposed(stored) : stored,
                                operation == CUBLAS_OP_C && rh_is_complex(stored.type)};
    return stored.type == RH_OTHER_NUMBER || stored.type == RH_C16 || stored.type == RH_I64
               ? rh_unsupported(name, "this type of matrix")
               : RH_OK;
}

static bool is_epilogue(int value)
{
    static const int known[] = {
        CUBLASLT_EPILOGUE_DEFAULT,   CUBLASLT_EPILOGUE_BIAS,        CUBLASLT_EPILOGUE_RELU,
        CUBLASLT_EPILOGUE_RELU_BIAS, CUBLASLT_EPILOGUE_RELU_AUX,    CUBLASLT_EPILOGUE_RELU_AUX_BIAS,
        CUBLASLT_EPILOGUE_DRELU,     CUBLASLT_EPILOGUE_DRELU_BGRAD, CUBLASLT_EPILOGUE_GELU,
        CUBLASLT_EPILOGUE_GELU_BIAS, CUBLASLT_EPILOGUE_GELU_AUX,    CUBLASLT_EPILOGUE_GELU_AUX_BIAS,
        CUBLASLT_EPILOGUE_DGELU,     CUBLASLT_EPILOGUE_DGELU_BGRAD, CUBLASLT_EPILOGUE_BGRADA,
        CUBLASLT_EPILOGUE_BGRADB,
    };
    for (size_t i = 0; i < RH_COUNT(known); i++)
        if (value == known[i])
            return true;
    return false;
}

static bool is_plain(const struct problem *problem)
{
    const struct rh_lt_product *product = problem->product;
    const struct rh_lt_matrix *a = &problem->a.matrix, *c = &problem->c.matrix, *d = &problem->d.matrix;
    bool is_scaled = product->a_scale || product->b_scale || product->c_scale || product->d_largest;
    return product->epilogue == CUBLASLT_EPILOGUE_DEFAULT && product->pointer_mode <= CUBLASLT_POINTER_MODE_DEVICE &&
           !is_scaled && !a->small && !problem->b.matrix.small && !c->small && !d->small && c->type == d->type &&
           problem->scale_type == problem->compute &&
           (d->type == problem->compute || (d->type == a->type && d->type != RH_I8));
}

static enum rh_status check_types(const char *name, struct problem *problem)
{
    enum rh_number type = problem->a.matrix.type, compute = problem->compute;
    if (rh_is_complex(type))
        problem->compute = compute = rh_complex_of(compute);
    problem->is_plain = is_plain(problem);
    bool suits = problem->b.matrix.type == type && type != RH_I32 &&
                 (compute == rh_working_type(type) || (compute == RH_F16 && type == RH_F16));
    bool all_real = is_real(type) && is_real(problem->c.matrix.type) && is_real(problem->d.matrix.type) &&
                    is_real(problem->scale_type);
    return suits && (problem->is_plain || all_real) ? RH_OK : rh_unsupported(name, "these types together");
}

static enum rh_status read_problem(const struct rh_lt_call *call, struct problem *problem)
{
    const struct rh_lt_product *product = call->object;
    if (!call->handle || !product || !call->d.layout)
        return call->handle ? RH_BAD_POINTER : RH_BAD_HANDLE;
    int64_t batch = call->d.layout->batch;
    *problem = (struct problem){.product = product,
                                .compute = rh_number_of_compute_type(rh_of_cublas_compute_type(product->compute)),
                                .scale_type = rh_number_of_hip((hipDataType)product->scale_type),
                                .batch = batch};
    struct rh_lt_operand given_c = {call->c.address, call->c.layout ? call->c.layout : call->d.layout};
    enum rh_status status;
    if ((status = read_operand(call->name, &call->a, product->trans_a, batch, &problem->a)) ||
        (status = read_operand(call->name, &call->b, product->trans_b, batch, &problem->b)) ||
        (status = read_operand(call->name, &given_c, product->trans_c, batch, &problem->c)) ||
        (status = read_operand(call->name, &call->d, CUBLAS_OP_N, batch, &problem->d)))
        return status;
    const struct rh_lt_matrix *a = &problem->a.matrix, *b = &problem->b.matrix, *c = &problem->c.matrix,
                              *d = &problem->d.matrix;
    if (a->columns != b->rows || a->rows != d->rows || b->columns != d->columns || c->rows != d->rows ||
        c->columns != d->columns)
        return RH_BAD_SIZE;
    if (!is_epilogue(product->epilogue) ||
        (unsigned)product->pointer_mode > CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST)
        return RH_BAD_ENUM;
    if (product->fill_mode != CUBLAS_FILL_MODE_FULL ||
        memcmp(&product->unbuilt, &(struct rh_lt_unbuilt){0}, sizeof product->unbuilt) != 0)
        return rh_unsupported(call->name, "fill modes, scales for blocks, or atomic counters");
    return check_types(call->name, problem);
}

enum rh_status rh_lt_check_algorithm(struct rh_lt_call *call)
{
    struct problem problem;
    enum rh_status status = call->out ? read_problem(call, &problem) : RH_BAD_POINTER;
    if (call->out)
        *(cublasLtMatmulHeuristicResult_t *)call->out =
            (cublasLtMatmulHeuristicResult_t){.state = (cublasStatus_t)rh_cublas_status(status), .wavesCount = 1};
    return status;
}

enum rh_status rh_lt_suggest(struct rh_lt_call *call)
{
    if (call->count <= 0 || !call->found)
        return RH_BAD_VALUE;
    enum rh_status status = rh_lt_check_algorithm(call);
    *call->found = !status;
    return status;
}

/* With one row or one column, either stride may be 1 and yet be the leading dimension. */
static bool is_by_columns(const struct rh_lt_matrix *matrix)
{
    return matrix->down == 1 && matrix->across >= matrix->rows;
}

static struct rh_view view_of(struct operand operand)
{
    bool is_transposed = !is_by_columns(&operand.matrix);
    struct rh_lt_matrix stored = is_transposed ? transposed(operand.matrix) : operand.matrix;
    struct rh_array array = {stored.address, rh_most(stored.across, 1), stored.stride, stored.type, false};
    struct rh_view view = rh_view_of_matrix(array, stored.rows, stored.columns);
    view.is_transposed = is_transposed;
    view.is_conjugated = operand.is_conjugated;
    return view;
}

static struct operand scratch_like(struct rh_job *job, const struct rh_lt_matrix *matrix, enum rh_number type,
                                   int64_t batch)
{
    struct rh_array array = rh_job_matrices(job, type, matrix->rows, matrix->columns, batch).array;
    return (struct operand){
        {array.address, matrix->rows, matrix->columns, 1, array.ld, array.stride, type, RH_NOT_SMALL}, false};
}

static void run_epilogue(struct rh_job *job, const struct rh_epilogue *step)
{
    bool is_wide = false;
    const enum rh_number types[] = {step->input.type, step->c.type,    step->d.type,
                                    step->alpha.type, step->bias.type, step->aux.type};
    for (size_t i = 0; i < RH_COUNT(types); i++)
        is_wide |= types[i] == RH_F64 || types[i] == RH_I32;
    rh_blas_run_kernel(job, "epilogue", is_wide ? RH_F64 : RH_F32,
                       (struct rh_span){step->d.rows, step->d.columns * step->batch}, step);
}

/* A gemm takes no small floats, and conjugates only what it transposes. */
static struct rh_array take_factor(struct rh_job *job, struct operand factor, int64_t batch, int *operation)
{
    struct rh_view view = view_of(factor);
    if (factor.matrix.small || (view.is_conjugated && !view.is_transposed)) {
        struct rh_lt_matrix stored = view.is_transposed ? transposed(factor.matrix) : factor.matrix;
        struct operand copy = scratch_like(job, &stored, stored.type, batch);
        if (stored.small)
            run_epilogue(job, &(struct rh_epilogue){.input = stored, .d = copy.matrix, .alpha.re = 1, .batch = batch});
        else
            rh_blas_copy(job, view_of(copy), view, batch, NULL);
        view.array = view_of(copy).array;
    }
    *operation = !view.is_transposed ? RH_AS_IS : view.is_conjugated ? RH_ADJOINT : RH_TRANSPOSE;
    return view.array;
}

/* `gemm` has the scalars and the type to compute in. A result that is stored by rows is the transpose of one by
 * columns.
 */
static void multiply(struct rh_job *job, const struct problem *problem, struct operand d, struct rh_blas_call gemm)
{
    bool flips = !is_by_columns(&d.matrix);
    struct operand a = flips ? flipped(problem->b) : problem->a, b = flips ? flipped(problem->a) : problem->b;
    gemm.name = job->name;
    gemm.routine = RH_BLAS_GEMM;
    gemm.batch = problem->batch;
    gemm.m = a.matrix.rows;
    gemm.n = b.matrix.columns;
    gemm.k = a.matrix.columns;
    gemm.a = take_factor(job, a, gemm.batch, &gemm.trans_a);
    gemm.b = take_factor(job, b, gemm.batch, &gemm.trans_b);
    gemm.c = view_of(flips ? flipped(d) : d).array;
    struct rh_blas_handle handle = {.on_device = problem->is_plain && problem->product->pointer_mode};
    enum rh_status status = job->status ? job->status : rh_blas_check(&gemm, &handle);
    if (rh_job_note(job, status) && !status)
        rh_blas_add(job, &gemm);
}

static bool is_zero_on_host(const void *address, enum rh_number type)
{
    return rh_number_load(type, address) == 0;
}

static void multiply_plainly(struct rh_job *job, const struct rh_lt_call *call, const struct problem *problem)
{
    bool flips = !is_by_columns(&problem->d.matrix);
    bool reads_c = call->c.address && call->c.address != call->d.address &&
                   (problem->product->pointer_mode || !is_zero_on_host(call->beta, problem->scale_type));
    if (reads_c)
        rh_blas_copy(job, view_of(flips ? flipped(problem->d) : problem->d),
                     view_of(flips ? flipped(problem->c) : problem->c), problem->batch, NULL);
    multiply(
        job, problem, problem->d,
        (struct rh_blas_call){.compute = problem->compute, .alpha.address = call->alpha, .beta.address = call->beta});
}

/* A scalar on the device is taken as a vector whose elements are all in one place. */
static void take_factors(const void *address, enum rh_number type, bool on_host, bool is_vector, int64_t stride,
                         struct rh_scalar *scalar, struct rh_lt_matrix *factors)
{
    *scalar = (struct rh_scalar){.address = on_host ? address : NULL, .type = type};
    rh_scalar_fetch(scalar);
    if (!on_host)
        *factors = (struct rh_lt_matrix){
            .address = (void *)address, .down = is_vector, .stride = is_vector ? stride : 0, .type = type};
}

/* The types that cuBLASLt takes where the program names none. */
static void find_extras(const struct rh_lt_call *call, const struct problem *problem, struct rh_epilogue *step)
{
    const struct rh_lt_product *product = problem->product;
    const struct rh_lt_matrix *d = &problem->d.matrix;
    int aux_type = (d->small && call->c.layout ? call->c.layout : call->d.layout)->type;
    int bias_type = rh_is_integer(d->type)                         ? product->scale_type
                    : problem->a.matrix.small && d->type == RH_F32 ? CUDA_R_16BF
                                                                   : aux_type;
    step->bias = matrix_of(product->bias, product->bias_type == RH_LT_USUAL_TYPE ? bias_type : product->bias_type, 0, 1,
                           0, product->bias_stride);
    step->aux = matrix_of(product->aux, product->aux_type == RH_LT_USUAL_TYPE ? aux_type : product->aux_type, d->rows,
                          d->columns, product->aux_ld, product->aux_stride);
}

static enum rh_status plan_epilogue(const struct rh_lt_call *call, const struct problem *problem,
                                    struct rh_epilogue *step)
{
    const struct rh_lt_product *product = problem->product;
    int mode = product->pointer_mode;
    unsigned steps = (unsigned)product->epilogue;
    bool has_bits = steps & RH_HAS_AUX && steps & (RH_RELU | RH_RELU_SLOPE);
    *step = (struct rh_epilogue){.c = problem->c.matrix,
                                 .d = problem->d.matrix,
                                 .a_scale = product->a_scale,
                                 .b_scale = product->b_scale,
                                 .c_scale = product->c_scale,
                                 .d_scale = problem->d.matrix.small ? product->d_scale : NULL,
                                 .d_largest = product->d_largest,
                                 .aux_largest = product->aux_largest,
                                 .batch = problem->batch,
                                 .steps = steps,
                                 .keeps_result = steps & RH_SUM_RESULT || (has_bits && steps & RH_RELU)};
    find_extras(call, problem, step);
    step->aux_scale = step->aux.small ? product->aux_scale : NULL;
    take_factors(call->alpha, problem->scale_type, !mode, mode > CUBLASLT_POINTER_MODE_DEVICE, product->alpha_stride,
                 &step->alpha, &step->alphas);
    if (mode != CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO)
        take_factors(call->beta, problem->scale_type, !mode || mode > CUBLASLT_POINTER_MODE_DEVICE_VECTOR,
                     mode == CUBLASLT_POINTER_MODE_DEVICE_VECTOR, 0, &step->beta, &step->betas);
    if (step->keeps_result && rh_is_integer(problem->compute))
        return rh_unsupported(call->name, "this epilogue for integers");
    if (steps & (RH_ADD_BIAS | RH_SUM_RESULT | RH_SUM_A | RH_SUM_B) && (!product->bias || !is_real(step->bias.type)))
        return RH_BAD_VALUE;
    if (steps & RH_HAS_AUX && (!product->aux || !is_real(step->aux.type) || product->aux_ld < step->d.rows ||
                               (has_bits && (product->aux_ld | product->aux_stride) % 8)))
        return RH_BAD_VALUE;
    return RH_OK;
}

static void sum_rows(struct rh_job *job, struct rh_epilogue step, struct rh_lt_matrix matrix, const float *scale)
{
    step.input = matrix;
    step.a_scale = scale;
    rh_blas_run_kernel(job, "sum_rows", RH_NO_NUMBER, (struct rh_span){matrix.rows, step.batch}, &step);
}

static void multiply_with_epilogue(struct rh_job *job, const struct rh_lt_call *call, const struct problem *problem)
{
    struct rh_epilogue step;
    if (!rh_job_note(job, plan_epilogue(call, problem, &step)))
        return;
    enum rh_number type = rh_working_type(problem->a.matrix.type);
    struct operand whole = scratch_like(job, &step.d, type, problem->batch);
    double _Complex one, zero = 0;
    rh_number_store(type, &one, 1);
    multiply(job, problem, whole, (struct rh_blas_call){.compute = type, .alpha.address = &one, .beta.address = &zero});
    step.input = whole.matrix;
    rh_job_fill(job, step.d_largest, 0, step.d_largest ? sizeof(float) : 0);
    rh_job_fill(job, step.aux_largest, 0, step.aux_largest ? sizeof(float) : 0);
    run_epilogue(job, &step);
    if (step.steps & RH_RELU && step.steps & RH_HAS_AUX)
        rh_blas_run_kernel(job, "mark_positive", RH_NO_NUMBER,
                           (struct rh_span){(step.d.rows + 7) / 8, step.d.columns * step.batch}, &step);
    if (step.steps & RH_SUM_RESULT)
        sum_rows(job, step, step.input, NULL);
    else if (step.steps & RH_SUM_A)
        sum_rows(job, step, problem->a.matrix, step.a_scale);
    else if (step.steps & RH_SUM_B)
        sum_rows(job, step, transposed(problem->b.matrix), step.b_scale);
}

/* In place, a matrix must be read as it is written. */
static bool clashes(const struct operand *input, const struct operand *output)
{
    const struct rh_lt_matrix *from = &input->matrix, *to = &output->matrix;
    return from->address == to->address &&
           (from->down != to->down || from->across != to->across || from->stride != to->stride ||
            from->type != to->type || from->small != to->small || input->is_conjugated);
}

enum rh_status rh_lt_multiply(struct rh_lt_call *call)
{
    struct problem problem;
    enum rh_status status = read_problem(call, &problem);
    if (status || !problem.d.matrix.rows || !problem.d.matrix.columns || !problem.batch)
        return status;
    int mode = problem.product->pointer_mode;
    bool has_beta = mode != CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO;
    bool beta_on_host = !mode || mode == CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST;
    if (!call->alpha || (has_beta && !call->beta) || !call->d.address ||
        (problem.a.matrix.columns && (!call->a.address || !call->b.address)))
        return RH_BAD_POINTER;
    bool needs_c = has_beta && !(beta_on_host && is_zero_on_host(call->beta, problem.scale_type));
    if (needs_c && ((!call->c.address && beta_on_host) || clashes(&problem.c, &problem.d)))
        return RH_BAD_VALUE;
    struct rh_job job;
    rh_job_begin(&job, call->name, call->stream);
    (problem.is_plain ? multiply_plainly : multiply_with_epilogue)(&job, call, &problem);
    return rh_job_end(&job);
}

/* A term may be left out, if it has no matrix. */
static enum rh_status read_term(const struct rh_lt_call *call, const struct rh_lt_operand *given, int operation,
                                const struct operand *sum, struct rh_lt_matrix *matrix)
{
    struct operand term;
    if (!given->address)
        return RH_OK;
    enum rh_status status = read_operand(call->name, given, operation, call->d.layout->batch, &term);
    if (status)
        return status;
    *matrix = term.matrix;
    return matrix->rows != sum->matrix.rows || matrix->columns != sum->matrix.columns || clashes(&term, sum)
               ? RH_BAD_SIZE
               : RH_OK;
}

enum rh_status rh_lt_transform(struct rh_lt_call *call)
{
    struct rh_lt_product settings;
    if (!call->handle || !call->object || !call->d.layout || !call->d.address || (call->a.address && !call->alpha) ||
        (call->b.address && !call->beta))
        return call->handle ? RH_BAD_POINTER : RH_BAD_HANDLE;
    memcpy(&settings, call->object, offsetof(struct rh_lt_product, trans_c));
    struct rh_epilogue step = {.batch = call->d.layout->batch};
    struct operand sum;
    enum rh_status status;
    if ((status = read_operand(call->name, &call->d, CUBLAS_OP_N, step.batch, &sum)) ||
        (status = read_term(call, &call->a, settings.trans_a, &sum, &step.input)) ||
        (status = read_term(call, &call->b, settings.trans_b, &sum, &step.c)))
        return status;
    step.d = sum.matrix;
    enum rh_number type = rh_number_of_hip((hipDataType)settings.scale_type);
    if (!is_real(type) || !is_real(step.input.type) || !is_real(step.c.type) || !is_real(step.d.type) ||
        (unsigned)settings.pointer_mode > CUBLASLT_POINTER_MODE_DEVICE)
        return rh_unsupported(call->name, "complex numbers, or vectors of factors");
    take_factors(call->alpha, type, !settings.pointer_mode, false, 0, &step.alpha, &step.alphas);
    take_factors(call->beta, type, !settings.pointer_mode, false, 0, &step.beta, &step.betas);
    struct rh_job job;
    rh_job_begin(&job, call->name, call->stream);
    run_epilogue(&job, &step);
    return rh_job_end(&job);
}
