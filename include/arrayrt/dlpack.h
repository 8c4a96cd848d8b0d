/* Exchanging arrays with other libraries through DLPack, with no copy. The rules of embed.h on
 * changing memory apply. The two structs are only named here: include DLPack's own header, before
 * or after this one, if you need their members.
 *
 *     DLPack device type                    backend
 *     1 CPU, 3 and 11 pinned host memory    cpu
 *     2 CUDA, 13 managed memory             cuda
 *     4 OpenCL                              opencl; a cl_mem of the context from ar_get_context
 *
 * On CUDA, work on shared memory keeps its order with the legacy default stream, and so with every
 * blocking stream, unless you ask for `unordered`. For other streams, see ar_order_after. */
#ifndef ARRAYRT_DLPACK_H
#define ARRAYRT_DLPACK_H

#include <arrayrt/embed.h>
#include <arrayrt/views.h>

/* The version of exported tensors. Any with the same major version can be imported. */
#define AR_DLPACK_MAJOR 1
#define AR_DLPACK_MINOR 0

struct DLManagedTensor;
struct DLManagedTensorVersioned;

typedef enum { AR_COPY_IF_NEEDED = 0, AR_COPY_ALWAYS = 1, AR_COPY_NEVER = 2 } ar_copy_mode;

/* Begin with {.size = sizeof options}. Zeros are the defaults. */
typedef struct {
    size_t size;
    const char *backend; /* with `device`; null means where the tensor is */
    int device;
    /* A copy is needed for another device, and for elements that are not aligned to their size. */
    ar_copy_mode copy;
    /* You promise that the memory keeps its values until the deleter is called. Ops on it are then
     * lazy and fuse. A tensor that is flagged as a copy needs no promise. */
    bool constant;
    bool unordered;
} ar_from_dlpack_options;

/* An array over the tensor's memory, whatever its strides. These take the tensor over, also when
 * they fail: its deleter is called once, at the time that ar_wrap_options describes, or before they
 * return if the memory is not used. Nothing is ever written to a tensor flagged as read-only. */
AR_API ar_array ar_from_dlpack(struct DLManagedTensorVersioned *tensor,
                               const ar_from_dlpack_options *options);
AR_API ar_array ar_from_dlpack_legacy(struct DLManagedTensor *tensor,
                                      const ar_from_dlpack_options *options);

/* Begin with {.size = sizeof options}. Zeros are the defaults. */
typedef struct {
    size_t size;
    int device_type, device_id; /* in DLPack's numbers; type 0 means where the array is */
    /* A copy is needed for another device. It is the consumer's alone, writable in either mode, and
     * flagged as a copy. */
    ar_copy_mode copy;
    bool unordered; /* `stream` is then ignored too */
    /* The consumer's. What it is given from now on runs after the elements are written. On CUDA,
     * null and 1 are the legacy default stream, and 2 the thread's. On OpenCL, null waits. */
    void *stream;
    /* The tensor is only these elements, of an array that is row-major in memory. Null means all.
     */
    const ar_layout *layout;
} ar_to_dlpack_options;

/* Evaluates `a` and shares it as ar_export does, but the tensor keeps the memory until its deleter
 * is called: from any thread, at any time, whatever has become of the handle. `*tensor` is null
 * after a failure.
 *
 * With AR_READ_WRITE the consumer's writes show in `a`, and in no other array. The tensor is
 * flagged as read-only with AR_READ_ONLY, and also if `a` is over constant or read-only memory of
 * others. */
AR_API_EFFECT ar_status ar_to_dlpack(ar_array a, ar_export_mode mode,
                                     const ar_to_dlpack_options *options,
                                     struct DLManagedTensorVersioned **tensor);
/* A legacy tensor has no flags. So AR_READ_ONLY is your promise that the consumer does not write,
 * and AR_READ_WRITE is refused for memory that may not be written to, unless it is copied. */
AR_API_EFFECT ar_status ar_to_dlpack_legacy(ar_array a, ar_export_mode mode,
                                            const ar_to_dlpack_options *options,
                                            struct DLManagedTensor **tensor);

/* Call the deleter of anyone's tensor. They do nothing with null. */
AR_API_EFFECT void ar_free_dlpack(struct DLManagedTensorVersioned *tensor);
AR_API_EFFECT void ar_free_dlpack_legacy(struct DLManagedTensor *tensor);

/* Where `a` is, in DLPack's numbers. Evaluates nothing. */
AR_API_EFFECT ar_status ar_get_dlpack_device(ar_array a, int *device_type, int *device_id);
/* The stream that will read a tensor on that device, for its producer to order its work before.
 * Null for host memory. */
AR_API_EFFECT ar_status ar_get_dlpack_stream(int device_type, int device_id, void **stream);

#endif
