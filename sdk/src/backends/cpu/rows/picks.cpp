#include "backends/cpu/rows/picks.hpp"

#include <algorithm>
#include <map>

namespace rowflow::detail::cpu {
namespace {

struct PlacedPiece : Piece {
  explicit PlacedPiece(int at) : Piece{}, offset(at) { lanes.fill(kNothing); }

  int offset;
};

/// From pairs of a byte in the row and its lane in the block.
std::vector<PlacedPiece> pieces_of(std::vector<std::pair<int, int>> moves, int row_bytes) {
  std::sort(moves.begin(), moves.end());
  std::vector<PlacedPiece> pieces;
  for (const auto& [source, lane] : moves) {
    if (pieces.empty() || source >= pieces.back().offset + Piece::kBytes) {
      pieces.emplace_back(std::min(source, std::max(row_bytes - Piece::kBytes, 0)));
    }
    pieces.back().lanes.at(lane) = static_cast<u8>(source - pieces.back().offset);
  }
  return pieces;
}

} // namespace

Picker::Picker(const std::vector<int>& sources, int cell_bytes, int row_bytes)
    : bytes_(static_cast<int>(sources.size()) * cell_bytes),
      // Kernels overrun a short result, and a frame's row has no room for that.
      changes_nothing_(sources.size() >= std::size_t{2} * kBlock) {
  std::vector<std::vector<PlacedPiece>> blocks;
  for (int start = 0; start < bytes_; start += Piece::kBytes) {
    const int first = std::min(start, std::max(bytes_ - Piece::kBytes, 0));
    std::vector<std::pair<int, int>> moves;
    for (int byte = first; byte < std::min(first + Piece::kBytes, bytes_); ++byte) {
      moves.emplace_back(sources[byte / cell_bytes] * cell_bytes + byte % cell_bytes, byte - first);
      changes_nothing_ = changes_nothing_ && moves.back().first == byte;
    }
    blocks.push_back(pieces_of(std::move(moves), row_bytes));
    pieces_to_a_block_ = std::max(pieces_to_a_block_, static_cast<int>(blocks.back().size()));
  }
  std::map<std::vector<u8>, std::int32_t> first_piece_by_lanes;
  for (std::vector<PlacedPiece>& block : blocks) {
    block.resize(pieces_to_a_block_, PlacedPiece(block.back().offset));
    std::vector<u8> lanes;
    for (const PlacedPiece& piece : block) {
      lanes.insert(lanes.end(), piece.lanes.begin(), piece.lanes.end());
      offsets_.push_back(piece.offset);
    }
    const auto [known, is_new] = first_piece_by_lanes.emplace(std::move(lanes), pieces_.size());
    if (is_new) {
      pieces_.insert(pieces_.end(), block.begin(), block.end());
    }
    first_pieces_.push_back(known->second);
  }
}

Picker::Rows Picker::picked(Context& context, const Rows& rows,
                            const std::array<u8*, 2>& rooms) const {
  if (changes_nothing_) {
    return rows;
  }
  context.kernels.pick(
      {pieces_.data(), first_pieces_.data(), offsets_.data(), pieces_to_a_block_, bytes_},
      rows.data(), rooms.data(), context.ahead());
  return {rooms[0], rooms[1]};
}

} // namespace rowflow::detail::cpu
