/* bench_cg --matrix. */
#ifndef EXAMPLES_SOLVE_FILE_H
#define EXAMPLES_SOLVE_FILE_H

/* Solves A x = A ones for the matrix in a file, and exits with 1 if that fails. */
void solve_file(const char *path);

#endif
