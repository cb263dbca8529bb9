#pragma once

// Interpolation in a Bayer mosaic. The host includes this file too.

namespace rowflow::kernels {

/// A pixel's colours. Each row has green and one other, which is its own.
template <class Value> struct Site {
  Value own;
  Value green;
  Value other;
};

/// From `at(dx, dy)`. `shifted(sum, bits)` divides and rounds, and for Malvar also saturates.
template <bool kMalvar, class At, class Shifted>
constexpr auto interpolate_site(bool is_green, const At& at, const Shifted& shifted) {
  const auto centre = at(0, 0);
  const auto beside = at(-1, 0) + at(1, 0);
  const auto above = at(0, -1) + at(0, 1);
  const auto corners = at(-1, -1) + at(1, -1) + at(-1, 1) + at(1, 1);
  using Result = Site<decltype(shifted(centre, 1))>;
  if constexpr (kMalvar) {
    // Malvar, He and Cutler (2004): the bilinear guess, corrected by the centre's own curvature.
    const auto far_beside = at(-2, 0) + at(2, 0);
    const auto far_above = at(0, -2) + at(0, 2);
    const auto far = far_beside + far_above;
    return is_green
               ? Result{shifted(10 * centre + 8 * beside - 2 * corners - 2 * far_beside + far_above,
                                4),
                        centre,
                        shifted(10 * centre + 8 * above - 2 * corners - 2 * far_above + far_beside,
                                4)}
               : Result{centre, shifted(8 * centre + 4 * (beside + above) - 2 * far, 4),
                        shifted(12 * centre + 4 * corners - 3 * far, 4)};
  } else {
    return is_green ? Result{shifted(beside, 1), centre, shifted(above, 1)}
                    : Result{centre, shifted(beside + above, 2), shifted(corners, 2)};
  }
}

} // namespace rowflow::kernels
