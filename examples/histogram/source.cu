// Counts how often each value occurs.
extern "C" __global__ void count(
    const int *values, int *bins) {
  int bin = values[threadIdx.x];
  __nvvm_atom_add_gen_i(&bins[bin], 1);
}
