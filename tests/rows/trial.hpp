#pragma once

#include "rows/script.hpp"

namespace rowflow::test {

/// Long enough for a busy machine. A stream that takes longer has stalled.
inline constexpr std::chrono::seconds kPatience{20};

enum class Threads { one, two };

/// Plays the script through the stream in commits of random sizes, with random stalls on both
/// sides. Returns what came out wrong, and nothing if all is right.
std::string play(RowStream& stream, const Script& script, bool endless, Threads threads,
                 Random& random);

/// Plays frames and endless images, on one thread and on two, at the least depth and at others.
std::string stream_faults(const Device& device, StreamMode mode, const std::string& pattern,
                          Format format, int width, Random& random);

/// Copies rows that the CPU can touch.
void copy_rows(const ConstImageView& from, int from_y, const ImageView& to, int to_y, int rows);

} // namespace rowflow::test
