#include <fstream>
#include <stdexcept>
#include <vector>

namespace demo {
template <class T> __global__ void __launch_bounds__(128) twice(const T *in, T *out, int n) { out[threadIdx.x] = in[threadIdx.x] * 2; }

class Log {
  std::ofstream file;

public:
  Log(const char *name) : file(name) {}
  ~Log() { file.close(); }
};

template <class T> class DeviceArray {
public:
  explicit DeviceArray(size_t count) : count_(count) {
    if (cudaMalloc(&data_, count * sizeof(T)) != cudaSuccess) throw std::runtime_error("no memory");
  }
  ~DeviceArray() { cudaFree(data_); }
  DeviceArray &operator=(const DeviceArray &) = delete;
  T *get() { return data_; }
  void doubleInto(DeviceArray &other) { twice<<<1, count_>>>(data_, other.get(), count_); }

private:
  T *data_;
  size_t count_;
};
} // namespace demo

int main() {
  demo::Log log("run.txt");
  demo::DeviceArray<float> a(4), b(4);
  a.doubleInto(b);
}
