"""The numbers by which the extension's `solve` is told what to do."""

CG, BICGSTAB, GMRES, MINRES = range(4)
AS_SUITS = -1  # the steps between two checks of the residual are left to the library
