// Each case must end with 0 and no finding, and print what its comments that start with "prints" say.
#include <cooperative_groups.h>

#include <vector>

#include "cases.h"

#define OK(call) EXPECT((call) == cudaSuccess)

__device__ int total = 5;
__constant__ int weights[4];
__managed__ int counter = 40;

__global__ void weigh() { atomicAdd(&total, weights[threadIdx.x]); atomicAdd(&counter, 1); }

CASE(variables) {
  int w[2] = {10, 200}, sum, *address;
  size_t size;
  OK(cudaMemcpyToSymbol(weights, w, sizeof w, 2 * sizeof(int)));
  counter++;
  weigh<<<1, 4>>>();
  OK(cudaMemcpyFromSymbol(&sum, total, sizeof sum));
  EXPECT(sum == 215 && counter == 45);
  OK(cudaGetSymbolAddress((void **)&address, total));
  OK(cudaGetSymbolSize(&size, weights));
  add<<<1, 1>>>(address, size);
  OK(cudaMemcpy(&sum, address, sizeof sum, cudaMemcpyDefault));
  EXPECT(sum == 231);
  OK(cudaDeviceReset());
  OK(cudaMemcpyFromSymbol(&sum, total, sizeof sum));
  EXPECT(sum == 5);
}

CASE(pitched) {
  int in[2][3][4], out[2][3][4] = {}, rows[2][2];
  for (int i = 0; i < 24; i++) in[i / 12][i / 4 % 3][i % 4] = i;
  cudaPitchedPtr d;
  cudaExtent whole = make_cudaExtent(sizeof in[0][0], 3, 2);
  OK(cudaMalloc3D(&d, whole));
  OK(cudaMemset3D(d, 0xff, whole));
  cudaMemcpy3DParms p = {};
  p.srcPtr = make_cudaPitchedPtr(in, 16, 4, 3), p.dstPtr = d, p.kind = cudaMemcpyHostToDevice;
  p.srcPos = make_cudaPos(4, 1, 0), p.extent = make_cudaExtent(8, 2, 2);
  OK(cudaMemcpy3D(&p));
  OK(cudaMemset2D(d.ptr, d.pitch, 0, 4, 1));
  p.srcPtr = d, p.dstPtr = make_cudaPitchedPtr(out, 16, 4, 3), p.srcPos = {}, p.extent = whole, p.kind = cudaMemcpyDeviceToHost;
  OK(cudaMemcpy3D(&p));
  EXPECT(out[0][0][0] == 0 && out[0][0][1] == 6 && out[1][1][1] == 22 && out[1][1][2] == -1 && out[1][2][0] == -1);
  OK(cudaMemcpy2D(rows, 8, d.ptr, d.pitch, 8, 2, cudaMemcpyDeviceToHost));
  EXPECT(rows[1][0] == 9 && rows[1][1] == 10);
}

CASE(registered) {
  std::vector<int> v(8, 1);
  int *d;
  cudaPointerAttributes a;
  OK(cudaHostRegister(v.data(), 32, cudaHostRegisterMapped));
  OK(cudaHostGetDevicePointer(&d, v.data() + 4, 0));
  v[5] = 7;
  add<<<1, 4>>>(d, 10);
  OK(cudaDeviceSynchronize());
  EXPECT(v[3] == 1 && v[4] == 11 && v[5] == 17);
  OK(cudaPointerGetAttributes(&a, v.data()));
  EXPECT(a.type == cudaMemoryTypeHost && a.devicePointer == d - 4);
  OK(cudaHostUnregister(v.data()));
}

// Four chunks of ints make the first copy as many bytes as the buffer has elements.
CASE(chunksInStreams) {
  const int n = 100, chunk = n / 4, chunkBytes = chunk * sizeof(int);
  int *h, *d;
  cudaStream_t streams[4];
  OK(cudaMallocHost(&h, n * sizeof(int)));
  OK(cudaMalloc(&d, n * sizeof(int)));
  for (int s = 0; s < 4; s++) {
    OK(cudaStreamCreate(&streams[s]));
    for (int i = 0; i < chunk; i++) h[s * chunk + i] = i;
    OK(cudaMemcpyAsync(d + s * chunk, h + s * chunk, chunkBytes, cudaMemcpyHostToDevice, streams[s]));
    add<<<1, chunk, 0, streams[s]>>>(d + s * chunk, s);
    OK(cudaMemcpyAsync(h + s * chunk, d + s * chunk, chunkBytes, cudaMemcpyDeviceToHost, streams[s]));
  }
  for (int s = 0; s < 4; s++) {
    OK(cudaStreamSynchronize(streams[s]));
    EXPECT(h[s * chunk + 3] == 3 + s);
  }
}

CASE(hostWorksBesideAKernel) {
  int *v, *out;
  OK(cudaMallocManaged(&v, 8 * sizeof(int)));
  OK(cudaMallocManaged(&out, 8 * sizeof(int)));
  v[0] = 3;
  twice<<<1, 4>>>(v, out);
  out[4] = v[0];
  OK(cudaStreamSynchronize(0));
  EXPECT(out[0] == 6 && out[4] == 3);
}

CASE(eventsOrderStreams) {
  cudaStream_t a, b;
  cudaEvent_t start, made, done;
  int *d, *h;
  float first, both;
  OK(cudaStreamCreateWithFlags(&a, cudaStreamNonBlocking));
  OK(cudaStreamCreateWithFlags(&b, cudaStreamNonBlocking));
  for (cudaEvent_t *e : {&start, &made, &done}) OK(cudaEventCreate(e));
  OK(cudaHostAlloc(&h, 4, cudaHostAllocMapped));
  OK(cudaMallocAsync(&d, 4, a));
  OK(cudaEventRecord(start, a));
  OK(cudaMemsetAsync(d, 1, 4, a));
  OK(cudaEventRecord(made, a));
  OK(cudaStreamWaitEvent(b, made));
  twice<<<1, 1, 0, b>>>(d, h);
  OK(cudaFreeAsync(d, b));
  OK(cudaEventRecord(done, b));
  while (cudaEventQuery(done) == cudaErrorNotReady) {}
  OK(cudaEventElapsedTime(&first, start, made));
  OK(cudaEventElapsedTime(&both, start, done));
  EXPECT(*h == 0x02020202 && 0 < first && first < both);
}

CASE(hostFunctions) {
  int *v;
  cudaStream_t s;
  OK(cudaStreamCreate(&s));
  OK(cudaMallocManaged(&v, 4));
  add<<<1, 1, 0, s>>>(v, 4);
  OK(cudaLaunchHostFunc(s, [](void *v) { *(int *)v *= 10; }, v));
  add<<<1, 1, 0, s>>>(v, 2);
  OK(cudaStreamAddCallback(s, [](cudaStream_t, cudaError_t e, void *v) { printf("%d %d\n", e, *(int *)v); }, v, 0));  // prints 0 42
  OK(cudaStreamSynchronize(s));
}

CASE(printfShowsAtAWait) {
  say<<<1, 1>>>(1);
  puts("host");  // prints host
  OK(cudaDeviceSynchronize());  // prints kernel 1
  puts("end");  // prints end
}

__global__ void rotate(int *v) {
  cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  int next = v[(grid.thread_rank() + 1) % grid.size()];
  grid.sync();
  v[grid.thread_rank()] = next;
}

CASE(otherWaysToLaunch) {
  int *v, by = 100;
  OK(cudaMallocManaged(&v, 64 * sizeof(int)));
  for (int i = 0; i < 64; i++) v[i] = i;
  void *args[] = {&v, &by};
  OK(cudaLaunchCooperativeKernel(rotate, 32, 2, args));
  OK(cudaLaunchKernel(add, 1, 64, args));
  cudaLaunchAttribute cooperative = {cudaLaunchAttributeCooperative};
  cooperative.val.cooperative = 1;
  cudaLaunchConfig_t config = {2, 32, 0, 0, &cooperative, 1};
  OK(cudaLaunchKernelEx(&config, rotate, v));
  OK(cudaDeviceSynchronize());
  EXPECT(v[0] == 102 && v[63] == 101);
}

__global__ void __launch_bounds__(128) useShared(int *out, int at) {
  extern __shared__ int dynamic[];
  __shared__ volatile int fixed[256];
  fixed[at % 256] = 9, dynamic[at] = 3;
  *out = fixed[at % 256] + dynamic[at];
}

// The figures are those of compute capability 8.0.
CASE(deviceAndKernelFacts) {
  cudaDeviceProp p;
  cudaFuncAttributes a;
  int value, *out;
  OK(cudaGetDeviceProperties(&p, 0));
  EXPECT(p.major == 8 && p.minor == 0 && p.sharedMemPerBlockOptin == 163 << 10 && p.maxThreadsPerMultiProcessor == 2048);
  OK(cudaDeviceGetAttribute(&value, cudaDevAttrMaxBlockDimZ, 0));
  EXPECT(value == 64);
  OK(cudaFuncGetAttributes(&a, useShared));
  EXPECT(a.sharedSizeBytes == 1024 && a.maxThreadsPerBlock == 128 && a.maxDynamicSharedSizeBytes == 47 << 10 && a.ptxVersion == 80);
  OK(cudaFuncSetAttribute(useShared, cudaFuncAttributeMaxDynamicSharedMemorySize, 80 << 10));
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, useShared, 128, 80 << 10));
  EXPECT(value == 2);
  OK(cudaMallocManaged(&out, 4));
  useShared<<<1, 1, 80 << 10>>>(out, 20000);
  OK(cudaDeviceSynchronize());
  EXPECT(*out == 12);
}

__global__ void allocate(int *got) {
  char *p = new char[12 << 20];
  *got = p != nullptr;
  delete[] p;
}

CASE(heapLimit) {
  int *got;
  OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
  OK(cudaMallocManaged(&got, 4));
  allocate<<<1, 1>>>(got);
  OK(cudaDeviceSynchronize());
  EXPECT(*got);
}

__global__ void raiseFlag(int *flag) { atomicExch_system(flag, 1); }

CASE(pollsAFlag) {
  int *flag;
  OK(cudaMallocHost(&flag, sizeof *flag));
  *flag = 0;
  raiseFlag<<<1, 1>>>(flag);
  while (!*(volatile int *)flag) {}
  OK(cudaDeviceSynchronize());
}

CASE(sum) {
  int in[4] = {1, 2, 3, 4}, by = 0;
  int *d_in, *d_out;
  scanf("%d", &by);
  cudaMalloc((void **)&d_in, sizeof in), cudaMalloc(&d_out, sizeof in);
  cudaMemcpy(d_in, in, sizeof in, cudaMemcpyHostToDevice);
  add<<<1, 2>>>(d_in + 2, by);
  twice<<<1, 4>>>(d_in, d_out);
  cudaDeviceSynchronize();
  cudaFree(d_in);
}

CASE(loopThenAnother) {
  const int n = 1 << 18;
  int *d;
  OK(cudaMalloc(&d, n * sizeof(int)));
  clock_t start = clock();
  for (int i = 0; i < 20; i++) {
    OK(cudaMemset(d, i, n * sizeof(int)));
    add<<<1, 1>>>(d, 1);
  }
  add<<<1, 1>>>(d, 2);
  OK(cudaDeviceSynchronize());
  EXPECT(clock() > start);
}
