#include "cuda_runtime.h"
#include "device_launch_parameters.h"
#include <windows.h>
#include <stdio.h>

cudaError_t runTwice(float *out, const float *in, unsigned int size);

template <typename T> __global__ void twice(const T *in, T *out, int n)
{
    if (threadIdx.x < n) out[threadIdx.x] = 2 * in[threadIdx.x];
}

int main()
{
    const float in[4] = { 1, 2, 3, 4 };
    float out[4] = { 0 };
    if (runTwice(out, in, 4) != cudaSuccess) return 1;
    system("pause");
}

cudaError_t runTwice(float *out, const float *in, unsigned int size)
{
    float *dev_in = 0;
    float *dev_out = 0;
    cudaError_t status = cudaSetDevice(0);
    if (status != cudaSuccess) {
        fprintf(stderr, "no GPU");
        goto Error;
    }
    twice << <1, size >> > (dev_in, dev_out, size);
Error:
    cudaFree(dev_in);
    return status;
}
