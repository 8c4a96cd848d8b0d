/* DLPack's numbers for element types and devices. */
#include "base/util.h"
#include "io/dlpack/dlpack.h"

#include <string.h>

enum { SIGNED, UNSIGNED, FLOAT, OPAQUE, BFLOAT, COMPLEX, BOOLEAN };

/* The first row of a backend is what its arrays are exported as. */
static const struct {
    int type;
    const char *backend;
} devices[] = {{AR_DL_CPU, "cpu"},         {AR_DL_CUDA, "cuda"},
               {AR_DL_OPENCL, "opencl"},   {AR_DL_CUDA_PINNED, "cpu"},
               {AR_DL_ROCM_PINNED, "cpu"}, {AR_DL_CUDA_MANAGED, "cuda"}};

static uint8_t family_of(ar_dtype dtype)
{
    switch (ar_dtypes[dtype].kind) {
    case AR_KIND_BOOL:
        return BOOLEAN;
    case AR_KIND_SIGNED:
        return SIGNED;
    case AR_KIND_UNSIGNED:
        return UNSIGNED;
    case AR_KIND_COMPLEX:
        return COMPLEX;
    default:
        return dtype == AR_BF16 ? BFLOAT : FLOAT;
    }
}

ar_dl_type ar_dl_type_of(ar_dtype dtype)
{
    return (ar_dl_type){family_of(dtype), (uint8_t)(8 * ar_dtypes[dtype].size), 1};
}

/* Codes 7 to 17 are the formats of floats with 8, 6 and 4 bits. */
static const char *family_name(int family)
{
    static const char *const names[] = {"int",    "uint",    "float", "handle",
                                        "bfloat", "complex", "bool"};
    return family < AR_COUNT(names) ? names[family] : family <= 17 ? "float" : "unknown";
}

ar_dtype ar_dtype_of_dl(ar_call *call, ar_dl_type type)
{
    if (type.lanes != 1) {
        ar_raise(call, AR_ERR_TYPE, "the elements have %d lanes of %s%d, and only 1 is supported",
                 type.lanes, family_name(type.family), type.bits);
        return AR_NO_DTYPE;
    }
    for (int dtype = AR_BOOL; dtype < AR_DTYPE_COUNT; dtype++)
        if (family_of(dtype) == type.family && 8 * ar_dtypes[dtype].size == type.bits)
            return dtype;
    ar_raise(call, AR_ERR_TYPE, "there is no element type for DLPack's %s%d (type code %d)",
             family_name(type.family), type.bits, type.family);
    return AR_NO_DTYPE;
}

int ar_dl_device_type(const ar_device *device)
{
    for (int i = 0; i < AR_COUNT(devices); i++)
        if (strcmp(devices[i].backend, device->plugin->name) == 0)
            return devices[i].type;
    return 0;
}

int ar_need_dl_device_type(ar_call *call, const ar_device *device)
{
    int type = ar_dl_device_type(device);
    if (!type)
        ar_raise(call, AR_ERR_UNSUPPORTED, "DLPack has no device type for backend %s",
                 device->plugin->name);
    return type;
}

/* Pinned memory may carry the number of a GPU. */
ar_device *ar_open_dl_device(ar_call *call, int type, int id)
{
    bool pinned = type == AR_DL_CUDA_PINNED || type == AR_DL_ROCM_PINNED;
    for (int i = 0; i < AR_COUNT(devices); i++)
        if (devices[i].type == type)
            return ar_call_named_device(call, devices[i].backend, pinned ? 0 : id);
    ar_raise(call, AR_ERR_UNSUPPORTED,
             "no backend serves DLPack's device type %d; they serve CPU, CUDA and OpenCL memory",
             type);
    return NULL;
}

bool ar_check_copy_mode(ar_call *call, ar_copy_mode copy)
{
    return (unsigned)copy <= AR_COPY_NEVER ||
           ar_raise(call, AR_ERR_ARGUMENT, "%d is not an ar_copy_mode", (int)copy);
}

bool ar_check_may_move(ar_call *call, ar_copy_mode copy, const ar_device *from, const ar_device *to)
{
    return from == to || copy != AR_COPY_NEVER ||
           ar_raise(call, AR_ERR_DEVICE,
                    "going from %s:%d to %s:%d needs a copy, which is forbidden",
                    from->plugin->name, from->id, to->plugin->name, to->id);
}

ar_status ar_get_dlpack_device(ar_array a, int *device_type, int *device_id)
{
    ar_call call = ar_begin(__func__);
    ar_node *node = ar_lookup_shareable(&call, a);
    if (!device_type || !device_id) {
        ar_raise(&call, AR_ERR_ARGUMENT, "the place for the result is null");
    } else if (node) {
        *device_type = ar_need_dl_device_type(&call, node->device);
        *device_id = node->device->id;
    }
    return ar_finish_status(&call);
}

ar_status ar_get_dlpack_stream(int device_type, int device_id, void **stream)
{
    ar_call call = ar_begin(__func__);
    ar_device *device = ar_open_dl_device(&call, device_type, device_id);
    if (!stream)
        ar_raise(&call, AR_ERR_ARGUMENT, "the place for the result is null");
    ar_status status = ar_finish_status(&call);
    return status == AR_OK ? ar_get_stream(device->plugin->name, device->id, stream) : status;
}
