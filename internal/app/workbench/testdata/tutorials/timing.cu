#include <chrono>
#include <fstream>
#include <iomanip>
#include <iostream>

template <class T> __global__ void twice(const T *in, T *out, int n) { out[threadIdx.x] = in[threadIdx.x] * 2; }

template <class F> double milliseconds(F work) {
  auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

template <class F> void withType(bool whole, F use) {
  if (whole) use(int{});
}

struct Benchmark {
  std::ofstream log;
  float *data;
  void run() {
    std::cout << milliseconds([&] {
      twice<<<1, 4>>>(data, data, 4);
      log << std::setw(8) << "launched";
    }) << std::endl;
  }
};

int main() {
  Benchmark().run();
  withType(true, [](auto zero) { twice<decltype(zero)><<<1, 4>>>(nullptr, nullptr, 4); });
}
