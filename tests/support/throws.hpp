#pragma once

namespace rowflow::test {

/// How many exceptions this process has thrown, caught or not. Needs support/throws.cpp.
int throws_so_far();

} // namespace rowflow::test
