/* ROCr loads only linked code. */
#include <stdlib.h>

#include "compiler/gcn/gcn.h"
#include "format/gcn_image.h"
#include "toolchain/linker.h"

bool rh_gcn_link(struct rh_unit *unit, struct rh_code *code)
{
    struct rh_buffer image = {0};
    struct rh_gcn_kernel kernel;
    bool is_linked = rh_link_image(code->bytes, code->size, &image);
    free(code->bytes);
    code->bytes = NULL;
    if (!is_linked || !rh_gcn_image_read(image.bytes, image.size, &kernel)) {
        rh_unit_fail(unit, "%s", is_linked ? "the linker gave no image" : image.failed ? "out of memory" : image.bytes);
        rh_buffer_finish(&image);
        return false;
    }
    code->bytes = image.bytes;
    code->size = image.size;
    code->info.static_shared = kernel.shared_size;
    code->info.private_size = kernel.private_size;
    return true;
}
