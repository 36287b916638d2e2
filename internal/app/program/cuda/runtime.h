// What the runtime's functions share. Each passes its arguments to package program, which does the work.
// Only the layout of structures and the values of enumerations are dealt with here, where the toolkit's headers give them.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <cstring>

#include "ptxplay_host.h"

// Calls the function of the same name in Go.
#define FORWARD(...) static_cast<cudaError_t>(ptxplay::call(__func__, ##__VA_ARGS__))

namespace ptxplay {

// Gives the bytes that a block from malloc has room for, or 0 if a pointer is not known to start one.
size_t blockSize(const void *p);

}  // namespace ptxplay
