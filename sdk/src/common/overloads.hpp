#pragma once

namespace rowflow::detail {

/// A visitor made of lambdas. `std::visit` does not compile while an alternative lacks its case.
template <class... Cases> struct Overloads : Cases... { using Cases::operator()...; };
template <class... Cases> Overloads(Cases...) -> Overloads<Cases...>;

} // namespace rowflow::detail
