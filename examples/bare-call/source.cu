// No function is needed: the last value is the result.
__nvvm_add_rz_sat_f(0.1f, 0.2f)
