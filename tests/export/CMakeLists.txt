# The tests and the benchmark of export.
