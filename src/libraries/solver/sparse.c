/* A call reads its matrix into a list of entries, in complex doubles. One for the device first waits for its stream. */
#include "libraries/solver/sparse.h"

#include <complex.h>
#include <cusparse.h>
#include <stdlib.h>
#include <string.h>

#include "libraries/solver/direct.h"

enum { TOKEN_SIZE = 256 }; /* of a workspace that is not used */

struct handle {
    hipStream_t stream;
};

struct info {
    struct rh_entries matrix; /* that QR was set up with */
    struct rh_factor factor;
};

/* A job whose scratch memory is the host's. */
struct work {
    struct rh_job job;
    const struct rh_sp_call *call;
    struct rh_buffer blocks;
    struct rh_entries matrix;
    int base;
};

static bool note(struct work *work, enum rh_status status)
{
    return rh_job_note(&work->job, status);
}

static bool begin(struct work *work, struct rh_sp_call *call)
{
    const struct handle *handle = call->handle;
    *work = (struct work){.call = call, .job.name = call->name};
    call->n = call->is_square ? call->m : call->n;
    if (handle && call->on_device)
        rh_job_begin(&work->job, call->name, handle->stream);
    return note(work, !handle ? RH_BAD_HANDLE : (call->m | call->n | call->count) < 0 ? RH_BAD_SIZE : RH_OK);
}

static enum rh_status end(struct work *work)
{
    for (size_t i = 0; i < work->blocks.size / sizeof(void *); i++)
        free(((void **)work->blocks.bytes)[i]);
    rh_buffer_finish(&work->blocks);
    free(work->matrix.items);
    return work->job.status;
}

static bool needs(struct work *work, const void *pointer)
{
    return note(work, pointer ? RH_OK : RH_BAD_POINTER);
}

/* Zeroed. NULL once the work has failed. */
static void *take(struct work *work, size_t count, size_t size)
{
    void *block = work->job.status ? NULL : calloc(count + 1, size);
    if (block && rh_buffer_append(&work->blocks, (const void *)&block, sizeof block))
        return block;
    free(block);
    note(work, RH_NO_MEMORY);
    return NULL;
}

static const void *fetch(struct work *work, const void *address, size_t count, size_t size)
{
    if (count && !needs(work, address))
        return NULL;
    void *copy = work->call->on_device ? take(work, count, size) : NULL;
    if (copy)
        rh_job_copy(&work->job, copy, address, count * size, hipMemcpyDeviceToHost);
    return copy ? copy : address;
}

/* Leaves room for a diagonal. An entry with no value gets its place among the given ones. */
static bool read_matrix(struct work *work)
{
    const struct rh_sp_call *call = work->call;
    if (!needs(work, call->style))
        return false;
    if (cusparseGetMatType(call->style) != CUSPARSE_MATRIX_TYPE_GENERAL)
        return note(work, RH_BAD_TYPE);
    int base = work->base = cusparseGetMatIndexBase(call->style);
    size_t size = (size_t)rh_size_of(call->type);
    const int *starts = fetch(work, call->starts, (size_t)call->m + 1, sizeof *starts);
    const int *columns = fetch(work, call->columns, (size_t)call->count, sizeof *columns);
    const char *values = call->type ? fetch(work, call->values, (size_t)call->count, size) : NULL;
    struct rh_entries *matrix = &work->matrix;
    *matrix = (struct rh_entries){call->m, call->n, 0,
                                  calloc((size_t)call->count + (size_t)call->n + 1, sizeof *matrix->items)};
    if (!note(work, matrix->items ? RH_OK : RH_NO_MEMORY))
        return false;
    for (int row = 0; row < call->m; row++) {
        int64_t last = (int64_t)(call->ends ? call->ends[row] : starts[row + 1]) - base;
        for (int64_t at = (int64_t)starts[row] - base; at != last; at++) {
            if (at < 0 || at >= call->count || matrix->count == (size_t)call->count || columns[at] < base ||
                columns[at] - base >= call->n)
                return note(work, RH_BAD_VALUE);
            matrix->items[matrix->count++] = (struct rh_entry){
                row, columns[at] - base, 0, values ? rh_number_load(call->type, values + at * size) : (double)at};
        }
    }
    return true;
}

/* NULL unless it is a permutation. */
static int *invert(struct work *work, const int *order, int count)
{
    int *places = needs(work, order) ? take(work, (size_t)count, sizeof *places) : NULL;
    if (places)
        memset(places, -1, (size_t)count * sizeof *places);
    for (int i = 0; places && i < count; i++) {
        if (order[i] < 0 || order[i] >= count || places[order[i]] >= 0) {
            note(work, RH_BAD_VALUE);
            return NULL;
        }
        places[order[i]] = i;
    }
    return places;
}

enum rh_status rh_sp_create(struct rh_sp_call *call)
{
    if (!call->out)
        return RH_BAD_POINTER;
    return (*(void **)call->out = calloc(1, sizeof(struct handle))) ? RH_OK : RH_NO_MEMORY;
}

enum rh_status rh_sp_destroy(struct rh_sp_call *call)
{
    free(call->handle);
    return call->handle ? RH_OK : RH_BAD_HANDLE;
}

enum rh_status rh_sp_set_stream(struct rh_sp_call *call)
{
    return call->handle ? RH_GIVE(hipStream_t, &((struct handle *)call->handle)->stream, call->stream) : RH_BAD_HANDLE;
}

enum rh_status rh_sp_get_stream(struct rh_sp_call *call)
{
    return call->handle ? RH_GIVE(hipStream_t, call->out, ((struct handle *)call->handle)->stream) : RH_BAD_HANDLE;
}

enum rh_status rh_sp_give_size(struct rh_sp_call *call)
{
    if (call->internal_size)
        *call->internal_size = 0;
    return call->handle ? RH_GIVE(size_t, call->size, TOKEN_SIZE) : RH_BAD_HANDLE;
}

enum rh_status rh_sp_is_symmetric(struct rh_sp_call *call)
{
    struct work work;
    if (!begin(&work, call) || !needs(&work, call->out) || !read_matrix(&work))
        return end(&work);
    struct rh_entry *items = work.matrix.items;
    qsort(items, work.matrix.count, sizeof *items, rh_entry_compare);
    bool is_symmetric = true;
    for (size_t i = 0; is_symmetric && i < work.matrix.count; i++)
        is_symmetric = bsearch(&(struct rh_entry){.row = items[i].column, .column = items[i].row}, items,
                               work.matrix.count, sizeof *items, rh_entry_compare);
    *(int *)call->out = is_symmetric;
    return end(&work);
}

enum rh_status rh_sp_order(struct rh_sp_call *call)
{
    struct work work;
    if (begin(&work, call) && needs(&work, call->out) && read_matrix(&work) &&
        !rh_order_by_bands(&work.matrix, call->out))
        note(&work, RH_NO_MEMORY);
    return end(&work);
}

/* `out` has a number for each entry, which moves with it. */
enum rh_status rh_sp_permute(struct rh_sp_call *call)
{
    struct work work;
    int *map = call->out;
    if (!begin(&work, call) || !read_matrix(&work))
        return end(&work);
    const int *rows = invert(&work, call->row_order, call->m), *columns = invert(&work, call->column_order, call->n);
    if (!rows || !columns)
        return end(&work);
    struct rh_entry *items = work.matrix.items;
    for (struct rh_entry *entry = items; entry < items + work.matrix.count; entry++)
        *entry =
            (struct rh_entry){rows[entry->row], columns[entry->column], 0, map ? map[(int)creal(entry->value)] : 0};
    qsort(items, work.matrix.count, sizeof *items, rh_entry_compare);
    size_t at = 0;
    for (int64_t row = 0; row <= call->m; row++) {
        call->starts[row] = (int)at + work.base;
        for (; at < work.matrix.count && items[at].row == row; at++) {
            call->columns[at] = items[at].column + work.base;
            if (map)
                map[at] = (int)creal(items[at].value);
        }
    }
    return end(&work);
}

/* Only the lower triangle counts for Cholesky. It becomes the upper one, after its rows and columns have gone to their
 * `places`, unless those are NULL. */
static bool factorise(struct work *work, struct rh_entries *matrix, const int *places, struct rh_factor *factor)
{
    size_t count = 0;
    for (size_t i = 0; i < matrix->count; i++) {
        struct rh_entry entry = matrix->items[i];
        if (!work->call->is_qr && entry.column > entry.row)
            continue;
        if (places)
            entry = (struct rh_entry){places[entry.row], places[entry.column], 0, entry.value};
        if (!work->call->is_qr && entry.column < entry.row)
            entry = (struct rh_entry){entry.column, entry.row, 0, conj(entry.value)};
        matrix->items[count++] = entry;
    }
    matrix->count = count;
    rh_factor_finish(factor);
    return note(work, rh_factor_init(factor, matrix, work->call->is_qr) ? RH_OK : RH_NO_MEMORY);
}

static void solve(struct work *work, const struct rh_factor *factor, const int *places)
{
    const struct rh_sp_call *call = work->call;
    size_t size = (size_t)rh_size_of(call->type), rows = (size_t)factor->rows, columns = (size_t)factor->columns;
    const char *given = fetch(work, call->b, rows, size);
    double _Complex *b = take(work, rows, sizeof *b), *x = take(work, columns, sizeof *x);
    char *result = call->on_device ? take(work, columns, size) : call->x;
    if (!needs(work, call->x))
        return;
    for (size_t i = 0; i < rows; i++)
        b[places ? (size_t)places[i] : i] = rh_number_load(call->type, given + i * size);
    rh_factor_solve(factor, b, x);
    for (size_t i = 0; i < columns; i++)
        rh_number_store(call->type, result + i * size, x[places ? (size_t)places[i] : i]);
    if (call->on_device)
        rh_job_copy(&work->job, call->x, result, columns * size, hipMemcpyHostToDevice);
    if (call->on_device && !work->job.status)
        note(work, rh_status_of(hipStreamSynchronize(work->job.stream)));
}

/* Every kind of reordering gets the one that there is. */
enum rh_status rh_sp_solve_at_once(struct rh_sp_call *call)
{
    struct work work;
    struct rh_factor factor = {0};
    if (!begin(&work, call) || !needs(&work, call->out) || !read_matrix(&work))
        return end(&work);
    int *order = call->reorders ? take(&work, (size_t)call->m, sizeof *order) : NULL;
    if (order && !rh_order_by_bands(&work.matrix, order))
        note(&work, RH_NO_MEMORY);
    const int *places = order ? invert(&work, order, call->m) : NULL;
    if (!work.job.status && factorise(&work, &work.matrix, places, &factor)) {
        int pivot = rh_factor_find_pivot(&factor, call->tolerance);
        *(int *)call->out = pivot >= 0 && order ? order[pivot] : pivot;
        solve(&work, &factor, places);
    }
    rh_factor_finish(&factor);
    return end(&work);
}

enum rh_status rh_sp_create_info(struct rh_sp_call *call)
{
    if (!call->out)
        return RH_BAD_POINTER;
    return (*(void **)call->out = calloc(1, sizeof(struct info))) ? RH_OK : RH_NO_MEMORY;
}

enum rh_status rh_sp_destroy_info(struct rh_sp_call *call)
{
    struct info *info = call->info;
    if (info) {
        free(info->matrix.items);
        rh_factor_finish(&info->factor);
    }
    free(info);
    return RH_OK;
}

/* Only checks the pattern. That of the factor is found with its values, and costs less than they do. */
enum rh_status rh_sp_analyse(struct rh_sp_call *call)
{
    struct work work;
    if (begin(&work, call) && needs(&work, call->info) && note(&work, call->m < call->n ? RH_BAD_SIZE : RH_OK))
        read_matrix(&work);
    return end(&work);
}

enum rh_status rh_sp_set_up(struct rh_sp_call *call)
{
    struct work work;
    struct info *info = call->info;
    if (!begin(&work, call) || !needs(&work, info) || !note(&work, call->m < call->n ? RH_BAD_SIZE : RH_OK) ||
        !read_matrix(&work))
        return end(&work);
    double _Complex shift = rh_number_load(call->type, call->shift);
    for (int i = 0; shift != 0 && i < call->n; i++)
        work.matrix.items[work.matrix.count++] = (struct rh_entry){i, i, 0, -shift};
    struct rh_entries old = info->matrix;
    info->matrix = work.matrix;
    work.matrix = old;
    return end(&work);
}

static bool has_shape(struct work *work, const void *contents, int rows, int columns)
{
    return note(work, contents && rows == work->call->m && columns == work->call->n ? RH_OK : RH_BAD_VALUE);
}

enum rh_status rh_sp_factor(struct rh_sp_call *call)
{
    struct work work;
    struct info *info = call->info;
    if (!begin(&work, call) || !needs(&work, info))
        return end(&work);
    struct rh_entries *matrix = call->is_qr ? &info->matrix : &work.matrix;
    if ((call->is_qr ? has_shape(&work, matrix->items, matrix->rows, matrix->columns) : read_matrix(&work)) &&
        factorise(&work, matrix, NULL, &info->factor) && call->b && call->x)
        solve(&work, &info->factor, NULL);
    return end(&work);
}

enum rh_status rh_sp_find_pivot(struct rh_sp_call *call)
{
    const struct info *info = call->info;
    if (!call->handle || !info || !info->factor.values)
        return call->handle ? RH_BAD_VALUE : RH_BAD_HANDLE;
    return RH_GIVE(int, call->out, rh_factor_find_pivot(&info->factor, call->tolerance));
}

enum rh_status rh_sp_solve(struct rh_sp_call *call)
{
    struct work work;
    const struct info *info = call->info;
    if (begin(&work, call) && needs(&work, info) &&
        has_shape(&work, info->factor.values, info->factor.rows, info->factor.columns))
        solve(&work, &info->factor, NULL);
    return end(&work);
}
