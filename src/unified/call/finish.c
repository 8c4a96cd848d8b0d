/* The end of a call: handles to its results or its error, and the flushes that have become due. */
#include "unified/call/call.h"
#include "unified/call/fold.h"
#include "unified/call/scope.h"
#include "unified/device/loans.h"
#include "unified/eval/budget.h"
#include "unified/graph/handle.h"

void ar_release_made(ar_call *call)
{
    while (call->made) {
        ar_node *node = call->made;
        call->made = node->link;
        ar_node_release(node);
    }
}

static inline void unlock(void)
{
    bool due = atomic_load_explicit(&ar_loans_are_due, memory_order_relaxed) &&
               atomic_exchange(&ar_loans_are_due, false);
    ar_unlock_graph();
    if (due)
        ar_return_loans();
}

void ar_end(ar_call *call)
{
    ar_release_made(call);
    unlock();
}

ar_array ar_publish(const ar_call *call, ar_node *result)
{
    if (call->error)
        result = call->error;
    ar_array array = result == ar_no_memory_node ? AR_NONE : ar_scope_adopt(result, call->name);
    return array.bits ? array : AR_NO_MEMORY_HANDLE;
}

/* For a call that has read memory that may change. A result may be an argument, whose handle
 * another thread releases meanwhile, so each is bundled. It is not inlined, so that recording an
 * ordinary op stays short. */
__attribute__((noinline)) static void evaluate_now(ar_call *call, ar_node **results, int count)
{
    for (int i = 0; !call->error && i < count; i++)
        ar_make_bundle(call, results[i], NULL, NULL);
    ar_realize(call, results, count);
}

ar_array ar_finish(ar_call *call, ar_node *result)
{
    if (call->reads_changing)
        evaluate_now(call, (ar_node *[]){result}, 1);
    else if (!call->error && ar_may_fold(result))
        result = ar_fold(call, result);
    ar_array array = ar_publish(call, result);
    bool due = !call->error && array.bits != AR_NO_MEMORY_HANDLE.bits &&
               ar_flush_is_due(result, AR_RECORD_DEPTH);
    ar_release_made(call);
    if (due)
        ar_flush_for_budget(&result, 1, AR_RECORD_DEPTH);
    unlock();
    return array;
}

ar_status ar_finish_status(ar_call *call)
{
    ar_status status = AR_OK;
    if (call->error == ar_no_memory_node) {
        status = AR_ERR_MEMORY;
        ar_set_last_error(status, "out of host memory");
    } else if (call->error) {
        status = ar_error_of(call->error)->status;
        ar_set_last_error(status, ar_error_of(call->error)->message);
    }
    ar_end(call);
    return status;
}

/* The handles go to `places`, or if that is null to `row`. */
static ar_status finish_several(ar_call *call, int count, ar_node **results,
                                ar_array *const *places, ar_array *row)
{
    if (!places && !row)
        return ar_finish_status(call);
    if (call->reads_changing)
        evaluate_now(call, results, count);
    int done = 0;
    bool due = false;
    for (; !call->error && done < count; done++) {
        ar_array *place = places ? places[done] : &row[done];
        *place = ar_publish(call, results[done]);
        if (place->bits == AR_NO_MEMORY_HANDLE.bits)
            call->error = ar_no_memory_node;
        due |= ar_flush_is_due(results[done], AR_RECORD_DEPTH);
    }
    for (int i = 0; call->error && i < count; i++) {
        ar_array *place = places ? places[i] : &row[i];
        if (i < done && ar_handle_find(*place))
            ar_handle_release(ar_handle_find(*place), false);
        *place = ar_publish(call, NULL);
    }
    if (due && !call->error) {
        ar_release_made(call);
        ar_flush_for_budget(results, count, AR_RECORD_DEPTH);
    }
    return ar_finish_status(call);
}

ar_status ar_finish_all(ar_call *call, int count, ar_node **results, ar_array *const *places)
{
    return finish_several(call, count, results, places, NULL);
}

ar_status ar_finish_row(ar_call *call, int count, ar_node **results, ar_array *handles)
{
    return finish_several(call, count, results, NULL, handles);
}
