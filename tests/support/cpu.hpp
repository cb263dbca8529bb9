#pragma once

#include "backends/cpu/simd/kernels.hpp"

#include <rowflow/device.hpp>

#include <vector>

namespace rowflow::test {

/// For each instruction set that this machine can run, the widest first.
std::vector<const detail::cpu::Kernels*> runnable_kernels();

/// As a user would.
Device open_cpu(int threads);

/// The `cpu` back end in each of those instruction sets: on one thread, and on
/// several with strips so short that the smallest frames are shared out too.
const std::vector<Device>& cpu_devices();

} // namespace rowflow::test
