/* The memory layout of DLPack 1.x and of the unversioned form before it, and the translation of its
 * numbers. The functions follow the rules of unified/call/call.h. */
#ifndef AR_IO_DLPACK_H
#define AR_IO_DLPACK_H

#include "unified/interop/external.h"

#include <arrayrt/dlpack.h>

enum {
    AR_DL_CPU = 1,
    AR_DL_CUDA = 2,
    AR_DL_CUDA_PINNED = 3,
    AR_DL_OPENCL = 4,
    AR_DL_ROCM_PINNED = 11,
    AR_DL_CUDA_MANAGED = 13,
};

enum { AR_DL_READ_ONLY = 1, AR_DL_COPIED = 2 };

typedef struct {
    uint8_t family, bits;
    uint16_t lanes;
} ar_dl_type;

typedef struct {
    void *memory;
    int32_t device_type, device_id;
    int32_t rank;
    ar_dl_type type;
    int64_t *dims;
    int64_t *strides; /* in elements; null means row-major */
    uint64_t offset;  /* in bytes, from `memory` to the element whose indices are all 0 */
} ar_dl_tensor;

typedef struct DLManagedTensor {
    ar_dl_tensor tensor;
    void *owner;
    void (*deleter)(struct DLManagedTensor *self);
} ar_dl_legacy;

/* Under another major version, only the members up to the deleter are where they are here. */
typedef struct DLManagedTensorVersioned {
    uint32_t major, minor;
    void *owner;
    void (*deleter)(struct DLManagedTensorVersioned *self);
    uint64_t flags;
    ar_dl_tensor tensor;
} ar_dl_versioned;

ar_dl_type ar_dl_type_of(ar_dtype dtype);
/* AR_NO_DTYPE on failure. */
ar_dtype ar_dtype_of_dl(ar_call *call, ar_dl_type type);
/* 0 for a backend that DLPack has no number for. */
int ar_dl_device_type(const ar_device *device);
/* The same, but that is a failure. */
int ar_need_dl_device_type(ar_call *call, const ar_device *device);
ar_device *ar_open_dl_device(ar_call *call, int type, int id);

bool ar_check_copy_mode(ar_call *call, ar_copy_mode copy);
/* Fails if the devices differ and a copy is forbidden. */
bool ar_check_may_move(ar_call *call, ar_copy_mode copy, const ar_device *from,
                       const ar_device *to);

#endif
