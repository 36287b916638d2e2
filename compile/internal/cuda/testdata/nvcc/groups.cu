#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

// It tells its operands apart.
struct Mix { HELPER unsigned operator()(unsigned a, unsigned b) const { return 3 * a + b; } };
HELPER uint4 describe(const cg::thread_group &group) {
  group.sync();
  return make_uint4(group.size(), group.thread_rank(), 0, 0);
}
