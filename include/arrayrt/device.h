/* Backends and devices. New arrays go to the selected device. An array stays where it was made, and
 * ops on it run there whatever is selected.
 *
 * After a device has faulted, every call that would select it, describe it, or make, evaluate or
 * read an array on it gives AR_ERR_FAULT with that first fault. Its handles can still be released,
 * and other devices go on.
 *
 * The child of a fork() goes on with its arrays on the CPU, whatever other threads were doing. If
 * the parent had started CUDA or OpenCL, even to describe it, those same calls give AR_ERR_BACKEND
 * on that backend. */
#ifndef ARRAYRT_DEVICE_H
#define ARRAYRT_DEVICE_H

#include <arrayrt/types.h>

/* Selects device 0 of "cuda", "opencl" or "cpu" (any letter case) for the calling thread, and as
 * the default that other threads take when they first need one. A failed switch changes nothing.
 *
 * The first default is AR_BACKEND and AR_DEVICE if set; else CUDA, an OpenCL GPU, or the CPU. */
AR_API_EFFECT ar_status ar_set_backend(const char *name);
/* Selects a device of the backend in force, likewise. */
AR_API_EFFECT ar_status ar_set_device(int device);
/* Selects a backend and a device for the calling thread alone. */
AR_API_EFFECT ar_status ar_set_thread_device(const char *backend, int device);

/* The backend in force. "none" if there is none, and then ar_last_error() says why. */
AR_API const char *ar_get_backend(void);
/* The device in force, or -1. */
AR_API int ar_get_device(void);
/* How many devices the backend in force has. */
AR_API int ar_device_count(void);

/* A copy of `a` on another device. A null `backend` means the one in force. Evaluates `a`. */
AR_API ar_array ar_to_device(ar_array a, const char *backend, int device);

typedef struct {
    char name[32];
    bool available;
    int device_count;
    char path[1024];    /* of the plugin; empty if none was found */
    char reason[2048];  /* why it is not available; else empty */
    char driver[256];   /* empty if it is not available */
    char compiler[256]; /* likewise */
    uint64_t reserved[32];
} ar_backend_info;

typedef struct {
    int id;
    char name[256];
    char compute_capability[64]; /* "9.0", "OpenCL 3.0" or "AVX2" */
    uint64_t memory_bytes;
    int64_t free_memory_bytes; /* -1 where unknown */
    int compute_units;
    uint64_t shared_memory_bytes; /* for one work-group; on the CPU, a core's L1 data cache */
    bool is_gpu;
    bool has_f64;
    char uuid[48];        /* empty where the device has none */
    char pci_address[24]; /* likewise */
    uint64_t reserved[32];
} ar_device_info;

/* The backends that the library knows, usable or not. The name is null past the last. */
AR_API int ar_backend_count(void);
AR_API const char *ar_backend_name(int index);

/* Loads the backend if need be. One that is known but unusable gives AR_OK, with its reason. In
 * both functions a null `backend` means the one in force. */
AR_API_EFFECT ar_status ar_get_backend_info(const char *backend, ar_backend_info *info);
AR_API_EFFECT ar_status ar_get_device_info(const char *backend, int device, ar_device_info *info);

/* Gives the memory that the pools hold for reuse back to every device, and frees the pinned buffers
 * that large copies go through. */
AR_API_EFFECT ar_status ar_trim_memory(void);

/* Caps the memory that a device's pool holds, in use and cached together; 0 means no cap. A null
 * `backend` means the one in force. An array counts with its size rounded up, by at most a
 * sixteenth or to a multiple of 256 bytes. Wrapped memory, compiled kernels and the vendor
 * libraries' own tables do not count. Work is planned as for a device of that size.
 *
 * When memory is short, pending work that frees some is run and the pool is trimmed. If that is not
 * enough the call gives AR_ERR_MEMORY: evaluated arrays stay readable, and pending ones can be
 * tried again. A cap below what is in use frees nothing, and refuses more.
 *
 * Each device starts with the cap in AR_MEMORY_LIMIT: a whole number of bytes, or of 2^10, 2^20 or
 * 2^30 bytes if K, M or G follows it, in any letter case. Any other text makes opening a device
 * fail with AR_ERR_ARGUMENT. Without it, a device that uses the host's memory starts with a cap
 * below the limit of the process's control group, if that has one. */
AR_API_EFFECT ar_status ar_set_memory_limit(const char *backend, int device, uint64_t bytes);
AR_API_EFFECT ar_status ar_get_memory_limit(const char *backend, int device, uint64_t *bytes);

#endif
