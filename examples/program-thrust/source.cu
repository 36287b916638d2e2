#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>

struct Cube {
  __device__ int operator()(int x) const { return x * x * x; }
};

int main() {
  thrust::device_vector<int> values(10);
  thrust::sequence(values.begin(), values.end(), 1);
  thrust::transform(values.begin(), values.end(), values.begin(), Cube());
  int last = values.back();
  printf("the last cube is %d\n", last);
}
