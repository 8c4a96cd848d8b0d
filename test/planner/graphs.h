/* Builds flat graphs by hand, and plans them. There is one graph at a time, and each test starts
 * with an empty one. The builders give the new node's number. Arrays are f32. */
#ifndef TEST_PLANNER_GRAPHS_H
#define TEST_PLANNER_GRAPHS_H

#include "base/util.h"
#include "jit/ir/template.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define LIST(...) ((int64_t[]){__VA_ARGS__})
#define SHAPE(...) ((ar_shape){.rank = AR_COUNT(LIST(__VA_ARGS__)), .dims = {__VA_ARGS__}})
#define NO_AXES ((ar_shape){.rank = 0})

extern ar_graph graph;
extern ar_graph_node nodes[];
extern const ar_target cpu, gpu;

/* Empties the graph, and frees its plan. */
int clear_graph(void **state);
#define TEST(function) cmocka_unit_test_teardown(function, clear_graph)

int leaf(ar_shape shape);
int scalar(void);
/* `b` is -1 for a unary op. The operands broadcast. */
int apply(ar_op op, int a, int b);
int view(int input, ar_shape shape, const int64_t *strides, int64_t offset);
int reshaped(int input, ar_shape shape);
/* Axis i of the result is axis axes[i] of the input. */
int permuted(int input, const int64_t *axes);
int transposed(int matrix);
int update_slice(int base, int update, const int64_t *corner);
/* Over the axes in the mask, which stay with an extent of 1. */
int sum(int input, uint64_t axes);
/* These two give the RESULT of an OPAQUE node. The second's template changes its input in place. */
int gemm(int a, int b);
int updated(int input);

/* These set a node's flag, and pass the node on. */
int output(int node);
int shared(int node);

/* A validated plan of the graph, which lasts until the next. */
const ar_plan *plan_with(const ar_target *target, ar_policy policy);
const ar_plan *plan_for(const ar_target *target);

/* The slot that holds a node's value once the plan has run, or -1. */
int slot_of_result(const ar_plan *plan, int node);
int slot_of_leaf(const ar_plan *plan, int node);
/* Of the buffers that the plan allocates. */
size_t allocated_bytes(const ar_plan *plan);
int count_instrs(const ar_step *step, ar_op op);

#endif
