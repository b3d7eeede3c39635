// Hand-written twins of the kernels in kernels.F90, on the same data and with the same output.
// Each call waits for its kernel, as a construct without async does.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cub/device/device_scan.cuh>
#include <vector>

constexpr int threads = 256, warp = 32;

#define CHECK(call)                                                                            \
  if (cudaError_t error = (call)) {                                                            \
    std::fprintf(stderr, "%s:%d: error: %s\n", __FILE__, __LINE__, cudaGetErrorString(error)); \
    std::exit(2);                                                                              \
  }

__global__ void triad(int n, double *__restrict__ a, const double *__restrict__ b, const double *__restrict__ c, double s) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] = b[i] + s * c[i];
}

__device__ double warp_sum(double x) {
  for (int step = warp / 2; step > 0; step /= 2) x += __shfl_down_sync(~0u, x, step);
  return x;
}

__global__ void dot(int n, const double *__restrict__ a, const double *__restrict__ b, double *total) {
  __shared__ double partial[threads / warp];
  double sum = 0;
  for (long i = blockIdx.x * threads + threadIdx.x; i < n; i += gridDim.x * threads) sum += a[i] * b[i];
  sum = warp_sum(sum);
  if (threadIdx.x % warp == 0) partial[threadIdx.x / warp] = sum;
  __syncthreads();
  if (threadIdx.x >= warp) return;
  sum = warp_sum(threadIdx.x < threads / warp ? partial[threadIdx.x] : 0);
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

__global__ void stencil(int m, const double *__restrict__ u, double *__restrict__ v, double r) {
  int i = 1 + blockIdx.x * blockDim.x + threadIdx.x, j = 1 + blockIdx.y * blockDim.y + threadIdx.y, k = 1 + blockIdx.z;
  if (i > m - 2 || j > m - 2) return;
  int plane = m * m, at = k * plane + j * m + i;
  v[at] = (1 - 6 * r) * u[at] + r * (u[at - 1] + u[at + 1] + u[at - m] + u[at + m] + u[at - plane] + u[at + plane]);
}

__global__ void next_to_nothing(double *a) { *a = 0; }

static unsigned blocks_for(int count, int each) { return (count + each - 1) / each; }

static double *filled(int n, double value) {
  double *device;
  CHECK(cudaMalloc(&device, n * sizeof *device));
  CHECK(cudaMemcpy(device, std::vector<double>(n, value).data(), n * sizeof *device, cudaMemcpyHostToDevice));
  return device;
}

static std::vector<double> fetched(const double *device, int n) {
  std::vector<double> host(n);
  CHECK(cudaMemcpy(host.data(), device, n * sizeof *device, cudaMemcpyDeviceToHost));
  return host;
}

// The first call loads the code, and is not timed.
template <class Call>
static void report(const char *name, int calls, Call call) {
  using clock = std::chrono::steady_clock;
  clock::time_point start;
  for (int i = -1; i < calls; i++) {
    if (i == 0) start = clock::now();
    call();
    CHECK(cudaStreamSynchronize(nullptr));
  }
  std::chrono::duration<double> seconds = clock::now() - start;
  CHECK(cudaGetLastError());
  std::printf("%s %e\n", name, seconds.count() / calls);
}

static void require(bool holds, const char *name) {
  if (holds) return;
  std::fprintf(stderr, "the baseline's %s is wrong\n", name);
  std::exit(1);
}

int main(int argc, char **argv) {
  int n = std::max(1000L, std::lround((1 << 20) * (argc > 1 ? std::atof(argv[1]) : 1)));
  int m = std::cbrt(n) + 1e-6;
  double *a = filled(n, 0), *b = filled(n, 1), *c = filled(n, 2), *sum = filled(1, 0), total = 0;
  auto count = [&](double value) {
    std::vector<double> host = fetched(a, n);
    return std::count(host.begin(), host.end(), value);
  };

  report("triad", 10, [&] { triad<<<blocks_for(n, threads), threads>>>(n, a, b, c, 0.5); });
  require(count(2) == n, "triad");

  int processors, resident;
  CHECK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
  CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, dot, threads, 0));
  report("dot", 10, [&] {
    CHECK(cudaMemsetAsync(sum, 0, sizeof total));
    dot<<<processors * resident, threads>>>(n, b, c, sum);
    CHECK(cudaMemcpy(&total, sum, sizeof total, cudaMemcpyDeviceToHost));
  });
  require(total == 2.0 * n, "dot");

  dim3 tile(64, threads / 64), tiles(blocks_for(m - 2, tile.x), blocks_for(m - 2, tile.y), m - 2);
  report("stencil", 10, [&] { stencil<<<tiles, tile>>>(m, b, a, 0.125); });
  require(count(1) == (m - 2) * (m - 2) * (m - 2), "stencil");

  void *scratch = nullptr;
  size_t bytes = 0;
  CHECK(cub::DeviceScan::InclusiveSum(scratch, bytes, c, a, n));
  CHECK(cudaMalloc(&scratch, bytes));
  report("scan", 10, [&] { CHECK(cub::DeviceScan::InclusiveSum(scratch, bytes, c, a, n)); });
  require(fetched(a, n).back() == 2.0 * n, "scan");

  report("launch", 1000, [&] { next_to_nothing<<<1, 1>>>(a); });

  std::vector<double> host(n, 1);
  report("copyin", 3, [&] { CHECK(cudaMemcpy(b, host.data(), n * sizeof *b, cudaMemcpyHostToDevice)); });
  report("copyout", 3, [&] { CHECK(cudaMemcpy(host.data(), a, n * sizeof *a, cudaMemcpyDeviceToHost)); });
  require(host.back() == 2.0 * n, "copyout");
}
