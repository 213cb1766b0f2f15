"""The rules: parameters, card tables, records, and the kernels that play."""
