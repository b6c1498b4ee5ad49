/* Checks a call's arguments, and turns them into the operands that kernels take. */
#include "libraries/sparse/work.h"

/* The routines take their scratch memory from the stream. But a size of zero gives a null buffer, which asks again. */
enum { BUFFER_SIZE = 256 };

_Static_assert(offsetof(struct rh_sparse_call, get.batch) == offsetof(struct rh_sparse_call, needed[34]),
               "the list covers every pointer");

bool rh_sparse_lacks_pointer(const struct rh_sparse_call *call)
{
    bool lacks =
        call->alpha.address == RH_LACKING || call->beta.address == RH_LACKING || call->threshold.address == RH_LACKING;
    for (size_t i = 0; i < RH_COUNT(call->needed); i++)
        lacks |= call->needed[i] == RH_LACKING;
    return lacks;
}

void rh_shape(struct rh_matrix *a, int64_t rows, int64_t columns)
{
    a->format = a->format ? a->format : RH_CSR;
    a->rows = rows;
    a->columns = columns;
    if (a->format == RH_DENSE)
        rh_shape_dense(a, rows, columns);
}

void rh_shape_dense(struct rh_matrix *a, int64_t rows, int64_t columns)
{
    *a = (struct rh_matrix){.format = RH_DENSE,
                            .type = a->type,
                            .rows = rows,
                            .columns = columns,
                            .block_rows = 1,
                            .block_columns = 1,
                            .values = a->values,
                            .down = 1,
                            .batch = 1,
                            .across = a->across ? rh_most(a->across, 0) : rows};
}

void rh_shape_dense_before(struct rh_matrix *a, int operation, int64_t rows, int64_t columns)
{
    rh_shape_dense(a, operation ? columns : rows, operation ? rows : columns);
}

static bool is_flag(int value)
{
    return value == 0 || value == 1;
}

static enum rh_status gather_operands(struct rh_sparse_call *call)
{
    if (!is_flag(call->direction) || !is_flag(call->base) || !is_flag(call->moves_no_values))
        return RH_BAD_VALUE;
    if (call->m < 0 || call->n < 0 || call->k < 0 || call->mask_size < 0)
        return RH_BAD_SIZE;
    for (int i = 0; i < RH_OPERANDS; i++) {
        struct rh_matrix *a = &call->operands[i];
        if (i < 2 && (unsigned)call->operations[i] > RH_CONJUGATE_TRANSPOSED)
            return RH_BAD_VALUE;
        if (call->given[i]) {
            *a = call->given[i]->matrix;
            continue;
        }
        if (a->count < 0 || a->block_rows < 0 || a->block_columns < 0)
            return RH_BAD_SIZE;
        a->style = call->styles[i] ? *call->styles[i] : (struct rh_style){.base = call->base};
        a->type = a->type ? a->type : call->type;
        a->major.type = a->ends.type = RH_I32;
        a->minor.type = a->minor.type ? a->minor.type : RH_I32;
        a->block_rows = rh_most(a->block_rows, 1);
        a->block_columns = a->block_columns ? a->block_columns : a->block_rows;
        a->has_blocks_by_columns = call->direction;
        a->batch = 1;
    }
    return RH_OK;
}

static void simplify_format(struct rh_matrix *a)
{
    if (a->format == RH_CSC) {
        int64_t rows = a->columns;
        a->columns = a->rows;
        a->rows = rows;
        a->is_transposed = true;
    } else if (a->format == RH_COO_PAIRS) {
        a->minor = a->major;
        a->minor.address = a->major.address ? (char *)a->major.address + rh_size_of(a->major.type) : NULL;
        a->major.skips_one = a->minor.skips_one = true;
    }
    a->format = a->format == RH_COO_PAIRS ? RH_COO : a->format > RH_DENSE ? RH_CSR : a->format;
}

/* Leaves null for an array that is lacking. */
static bool is_lacking(void **array, bool has_descriptor)
{
    bool lacks = *array == RH_LACKING || (has_descriptor && !*array);
    *array = lacks ? NULL : *array;
    return lacks;
}

static enum rh_status check_arrays(struct rh_job *job, struct rh_sparse_call *call, int operand)
{
    struct rh_matrix *a = &call->operands[operand];
    bool is_given = call->given[operand];
    bool lacks_starts = is_lacking(&a->major.address, is_given && (a->format == RH_CSR || a->format == RH_COO));
    bool lacks_entries = is_lacking(&a->minor.address, is_given && a->format != RH_DENSE);
    lacks_entries |= is_lacking(&a->values, is_given);
    lacks_starts |= is_lacking(&a->ends.address, false);
    if (a->format == RH_DENSE && !is_given && a->across < a->rows && a->columns)
        return RH_BAD_SIZE;
    if (!a->rows || !a->columns ||
        (is_given && (call->stage == RH_ASK_SIZE || (operand == 2 && call->stage == RH_PREPARE))))
        return RH_OK;
    if (a->format == RH_DENSE || a->count)
        return lacks_starts || lacks_entries ? RH_BAD_POINTER : RH_OK;
    if (a->format != RH_CSR || is_given)
        return RH_OK;
    /* Some calls do not say how many entries there are. */
    return lacks_starts || (lacks_entries && !operand && rh_sparse_read_count(job, a)) ? RH_BAD_POINTER : RH_OK;
}

static enum rh_status prepare_operands(struct rh_job *job, struct rh_sparse_call *call)
{
    for (int i = 0; i < RH_OPERANDS; i++) {
        struct rh_matrix *a = &call->operands[i];
        simplify_format(a);
        enum rh_status status = check_arrays(job, call, i);
        if (status)
            return status;
        if (i < 2 && call->operations[i] && a->format) {
            *a = rh_transposed(*a);
            a->is_conjugated = call->operations[i] == RH_CONJUGATE_TRANSPOSED;
        }
    }
    for (size_t i = 0; i < RH_COUNT(call->arrays); i++)
        if (is_lacking(&call->arrays[i], false) && call->m && call->n)
            return RH_BAD_POINTER;
    if (is_lacking(&call->buffer, false) && call->a.count && call->a.rows)
        return RH_BAD_POINTER;
    if (is_lacking(&call->mask.address, false) && call->mask_size)
        return RH_BAD_POINTER;

    struct rh_scalar *scalars[] = {&call->alpha, &call->beta, &call->threshold};
    for (size_t i = 0; i < RH_COUNT(scalars); i++) {
        if (scalars[i]->address && !scalars[i]->type)
            scalars[i]->type = call->type;
        if (!call->handle->has_scalars_on_device && call->stage != RH_ASK_SIZE)
            rh_scalar_fetch(scalars[i]);
    }
    return RH_OK;
}

static enum rh_status give_sizes(const struct rh_sparse_call *call)
{
    for (size_t i = 0; i < RH_COUNT(call->sizes); i++)
        if (call->sizes[i])
            *call->sizes[i] = BUFFER_SIZE;
    return call->sizes[0] ? RH_OK : RH_GIVE(int, call->small_size, BUFFER_SIZE);
}

enum rh_status rh_sparse_perform(struct rh_sparse_call *call, void (*shape)(struct rh_sparse_call *call),
                                 enum rh_status (*run)(struct rh_job *job, struct rh_sparse_call *call))
{
    if (!call->handle)
        return RH_BAD_HANDLE;
    if (rh_sparse_lacks_pointer(call))
        return RH_BAD_POINTER;
    if (call->asks_without_buffer && !call->buffer)
        call->stage = RH_ASK_SIZE;
    call->stage = call->stage ? call->stage : RH_COMPUTE;
    if (call->stage > RH_PREPARE_AND_COMPUTE)
        return RH_BAD_VALUE;
    if (call->type == RH_OTHER_NUMBER)
        return rh_sparse_refuse_types(call);

    struct rh_job job;
    rh_job_begin(&job, call->name, call->handle->stream);
    if (rh_job_note(&job, gather_operands(call)) && !call->given[0] && !call->given[2])
        shape(call);
    if (!job.status && rh_job_note(&job, prepare_operands(&job, call)))
        rh_job_note(&job, call->stage == RH_ASK_SIZE ? give_sizes(call) : run(&job, call));
    return rh_job_end(&job);
}

bool rh_sparse_can_read(const struct rh_sparse_call *call, const struct rh_matrix *a)
{
    enum rh_number type = rh_working_type(call->type);
    if (!a->format || a->type == RH_I8 || a->type == type)
        return true;
    return rh_is_classic(type) && a->type <= RH_C64 && (rh_is_complex(type) || !rh_is_complex(a->type)) &&
           rh_real_of(a->type) <= rh_real_of(type);
}

bool rh_sparse_can_write(const struct rh_sparse_call *call, const struct rh_matrix *a)
{
    return rh_sparse_can_read(call, a) && a->type != RH_I8 && rh_is_complex(a->type) == rh_is_complex(call->type);
}

enum rh_status rh_sparse_refuse_types(const struct rh_sparse_call *call)
{
    return rh_unsupported(call->name, "this mixture of types");
}

enum rh_status rh_sparse_need_general(const struct rh_sparse_call *call)
{
    for (int i = 0; i < RH_OPERANDS; i++) {
        int kind = call->operands[i].style.kind;
        if (kind == RH_SYMMETRIC_KIND || kind == RH_HERMITIAN_KIND)
            return rh_unsupported(call->name, "a symmetric or Hermitian matrix type");
    }
    return RH_OK;
}

void rh_sparse_give(struct rh_job *job, const struct rh_sparse_call *call, void *to, const void *from, size_t size)
{
    rh_job_copy(job, to, from, size,
                call->handle->has_scalars_on_device ? hipMemcpyDeviceToDevice : hipMemcpyDeviceToHost);
}
