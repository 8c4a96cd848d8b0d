/* How CUDA's arrays reach MPI, on the fake driver. Its two GPUs keep their memory on the host, so
 * any MPI can take it, and run no kernel. This program stands between the library and MPI. */
#include "ranks.h"

#include "process/fake_cuda/driver.h"
#include "process/fake_cuda/events.h"

#include <stdlib.h>

#define EXPORTED __attribute__((visibility("default")))
#define LENGTH 100

static int claims_support;
static struct {
    const void *sent;
    CUcontext context;
    bool device_was_busy;
} seen;

EXPORTED int MPIX_Query_cuda_support(void);
EXPORTED int MPIX_Query_cuda_support(void)
{
    return claims_support;
}

EXPORTED int MPI_Allgatherv(const void *sendbuf, int sendcount, MPI_Datatype sendtype,
                            void *recvbuf, const int recvcounts[], const int displs[],
                            MPI_Datatype recvtype, MPI_Comm comm_)
{
    seen.sent = sendbuf;
    seen.device_was_busy = fake_events.busy;
    cuCtxGetCurrent(&seen.context);
    return PMPI_Allgatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, displs, recvtype,
                           comm_);
}

static void check_transfer(ar_mpi_transfer transfer, bool straight)
{
    ar_mpi_comm *own;
    ar_mpi_info info;
    ar_mpi_options options = {.size = sizeof options, .transfer = transfer, .keep_device = 1};
    assert_ok(ar_mpi_open(MPI_COMM_WORLD, &options, &own));
    assert_ok(ar_mpi_get_info(own, &info));
    assert_int_equal(info.cuda_aware, straight);
    ar_array whole = counting(AR_F32, AR_SHAPE(size * (int64_t)LENGTH));
    partition parts = divide(ar_size(whole), EVEN);
    ar_array part = to_tested(own_part(whole, 0, &parts));
    fake_events.busy = true;
    assert_same(ar_mpi_all_gather(own, part, 0), whole);
    fake_events.busy = false;
    void *memory, *context;
    size_t offset;
    CUcontext current;
    assert_ok(ar_export(part, AR_READ_ONLY, &memory, &offset));
    assert_ok(ar_get_context("cuda", ar_device_of(part), &context));
    assert_int_equal(seen.sent == memory, straight);
    assert_int_equal(ar_mpi_get_stats(own).staged_bytes == 0, straight);
    assert_true(!straight || (seen.context == context && !seen.device_was_busy));
    assert_int_equal(cuCtxGetCurrent(&current), CUDA_SUCCESS);
    assert_null(current);

    /* A reduction of the library's own reads the host's memory. */
    assert_same(ar_mpi_all_reduce(own, part, AR_MPI_MIN), between(whole, 0, 0, LENGTH));
    assert_true(ar_mpi_get_stats(own).staged_bytes > 0);
    assert_same(ar_mpi_all_reduce(own, part, AR_MPI_SUM),
                ar_sum(ar_reshape(whole, AR_SHAPE(size, LENGTH)), AR_AXES(0)));
    assert_ok(ar_mpi_close(own));
}

static void mpi_is_asked(void **state)
{
    (void)state;
    claims_support = 1;
    check_transfer(AR_MPI_TRANSFER_DETECT, true);
    check_transfer(AR_MPI_TRANSFER_STAGED, false);
    claims_support = rank != last;
    check_transfer(AR_MPI_TRANSFER_DETECT, false);
    check_transfer(AR_MPI_TRANSFER_DIRECT, true);
}

static void the_environment_overrides(void **state)
{
    (void)state;
    for (claims_support = 0; claims_support < 2; claims_support++) {
        setenv("AR_MPI_CUDA_AWARE", claims_support ? "0" : "1", 1);
        check_transfer(AR_MPI_TRANSFER_DETECT, !claims_support);
    }
    ar_mpi_comm *refused;
    setenv("AR_MPI_CUDA_AWARE", rank == last ? "yes" : "", 1);
    assert_fails(ar_mpi_open(MPI_COMM_WORLD, NULL, &refused), AR_ERR_ARGUMENT, rank_name(last),
                 "AR_MPI_CUDA_AWARE=yes");
    unsetenv("AR_MPI_CUDA_AWARE");
}

static void ranks_take_the_gpus_in_turn(void **state)
{
    (void)state;
    assert_int_equal(ar_device_of(to_tested(counting(AR_F32, AR_SHAPE(1)))), rank % FAKE_DEVICES);
    ar_mpi_comm *own;
    ar_mpi_options options = {.size = sizeof options, .backend = "CUDA"};
    assert_ok(ar_mpi_open(MPI_COMM_WORLD, &options, &own));
    assert_string_equal(ar_get_backend(), "cuda");
    assert_int_equal(ar_get_device(), rank % FAKE_DEVICES);
    assert_ok(ar_mpi_close(own));
}

/* It fails only when it is waited for. The GPU is lost, and with it the memory that it has pinned,
 * so this comes last. */
static void a_fault_reaches_every_rank(void)
{
    ar_scope scope = ar_scope_begin();
    use_tested();
    ar_array pending = ar_zeros(AR_U32, AR_SHAPE(64));
    fake_cuda.next_fault = rank == last ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_SUCCESS;
    LEAK_CHECKER(disable);
    assert_error(ar_mpi_all_gather(comm, pending, 0), AR_ERR_FAULT, rank_name(last));
    LEAK_CHECKER(enable);
    ar_scope_end(scope, AR_NONE);
}

int main(void)
{
    start_ranks();
    /* The driver describes one allocation, so let that be all memory. */
    fake_events.start = 1;
    fake_events.size = SIZE_MAX / 2;
    fake_events.owner = ar_get_device();
    const struct CMUnitTest tests[] = {RANKS_TEST(mpi_is_asked),
                                       RANKS_TEST(the_environment_overrides),
                                       RANKS_TEST(ranks_take_the_gpus_in_turn)};
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    a_fault_reaches_every_rank();
    stop_ranks();
    return failed != 0;
}
