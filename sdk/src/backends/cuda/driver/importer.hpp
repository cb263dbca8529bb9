#pragma once

#include "backends/cuda/driver/context.hpp"
#include "import/imported.hpp"

namespace rowflow::detail::cuda {

std::unique_ptr<Importer> make_importer(std::shared_ptr<const Context> context);

} // namespace rowflow::detail::cuda
