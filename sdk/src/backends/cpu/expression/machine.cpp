#include "backends/cpu/expression/machine.hpp"

#include "common/arithmetic.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>

namespace rowflow::detail::cpu::program {
namespace {

bool is_block(const Slot& slot) {
  return slot.kind == Slot::constant || slot.kind == Slot::uniform;
}

template <class Item> void fill_with(u8* block, float value) {
  std::fill_n(reinterpret_cast<Item*>(block), kBlock, static_cast<Item>(value));
}

void fill_block(u8* block, Lane lane, float value) {
  switch (lane) {
  case Lane::u8:
    return fill_with<u8>(block, value);
  case Lane::i16:
    return fill_with<std::int16_t>(block, value);
  case Lane::u16:
    return fill_with<std::uint16_t>(block, value);
  case Lane::f32:
    return fill_with<float>(block, value);
  }
}

} // namespace

Machine::Machine(const Kernels& kernels, Program program, std::vector<const float*> fields)
    : kernels_(kernels), program_(std::move(program)), fields_(std::move(fields)),
      rows_(program_.slots.size()) {
  for (const Form& form : program_.forms) {
    if (form.kind == Form::uniform) {
      uniform_forms_.push_back(static_cast<int>(values_.size()));
    }
    values_.push_back(form.term.value);
  }
  for (const Step& step : program_.steps) {
    chunk_ = std::min(chunk_, kChunkBytes / size_of(step.lane));
  }
  place_temporaries();
  place_blocks();
  assemble();
}

/// A run goes block by block, so only items of one size can take each other's place.
void Machine::place_temporaries() {
  std::vector<const Step*> last_use(rows_.size());
  const auto each_use = [&](const auto& visit) {
    for (const Step& step : program_.steps) {
      for (const int slot : step.slots) {
        if (slot >= 0 && program_.slots[slot].kind == Slot::temporary) {
          visit(step, slot);
        }
      }
    }
  };
  each_use([&](const Step& step, int slot) { last_use[slot] = &step; });
  std::map<int, std::vector<u8*>> spare_by_size;
  each_use([&](const Step& step, int slot) {
    const int size = size_of(program_.slots[slot].lane);
    std::vector<u8*>& spare = spare_by_size[size];
    if (rows_[slot] == nullptr && spare.empty()) {
      rows_[slot] = temporaries_.emplace_back(chunk_ * size).row();
    } else if (rows_[slot] == nullptr) {
      rows_[slot] = spare.back();
      spare.pop_back();
    } else if (last_use[slot] == &step) {
      last_use[slot] = nullptr; // A step may name it twice.
      spare.push_back(rows_[slot]);
    }
  });
}

void Machine::place_blocks() {
  std::size_t bytes = kCacheLine;
  for (const Slot& slot : program_.slots) {
    bytes += is_block(slot) ? kBlock * size_of(slot.lane) : 0;
  }
  blocks_ = allocate_host(bytes);
  u8* next = blocks_.bytes.get();
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    if (const Slot& slot = program_.slots[i]; is_block(slot)) {
      rows_[i] = std::exchange(next, next + kBlock * size_of(slot.lane));
      if (slot.kind == Slot::constant) {
        fill_block(rows_[i], slot.lane, slot.value);
      } else {
        uniform_slots_.push_back(static_cast<int>(i));
      }
    }
  }
}

void Machine::assemble() {
  instructions_.reserve(program_.steps.size());
  for (const Step& step : program_.steps) {
    Instruction& instruction = instructions_.emplace_back(Instruction{step.code, step.amount});
    if (runs_.empty() || runs_.back().lane != step.lane) {
      runs_.push_back({step.lane, &instruction, &instruction});
    }
    ++runs_.back().end;
    for (std::size_t i = 0; i < step.slots.size() && step.slots[i] >= 0; ++i) {
      const int number = step.slots[i];
      const Slot& slot = program_.slots[number];
      instruction.operands[i] = {rows_[number], is_block(slot) ? 0 : ~std::size_t{0}};
      if (rows_[number] == nullptr) {
        row_operands_.push_back({&instruction.operands[i], number, size_of(slot.lane)});
      }
    }
  }
}

void Machine::update_uniforms(int y) {
  for (const int number : uniform_forms_) {
    const detail::Term& term = program_.forms[number].term;
    const auto operand = [&](int i) {
      return term.operands[i] < 0 ? 0 : values_[term.operands[i]];
    };
    values_[number] = term.op == Op::row ? static_cast<float>(y)
                      : term.op == Op::field
                          ? fields_[term.input][term.index]
                          : evaluate(term.op, operand(0), operand(1), operand(2));
  }
  for (const int number : uniform_slots_) {
    const Slot& slot = program_.slots[number];
    fill_block(rows_[number], slot.lane, values_[slot.number] * slot.value);
  }
}

void Machine::run(int y, int count, const Ahead& ahead) {
  update_uniforms(y);
  const int turns = divide_up(count, kBlock) * static_cast<int>(runs_.size());
  const int input_step = divide_up(ahead.input.bytes, turns);
  const int output_step = divide_up(ahead.output.bytes, turns);
  Ahead share{{ahead.input.first}, {ahead.output.first}};
  for (int done = 0; done < count;) {
    // The last block overlaps the one before it.
    const int blocks = std::clamp((count - done) / kBlock, 1, chunk_ / kBlock);
    const int x = std::min(done, std::max(count - kBlock, 0));
    for (const RowOperand& row : row_operands_) {
      row.operand->first = rows_[row.slot] + x * row.item_bytes;
    }
    share.input.bytes = blocks * input_step;
    share.output.bytes = blocks * output_step;
    for (const Run& run : runs_) {
      kernels_.execute(run, blocks * kBlock, share);
      share.input.first += share.input.bytes;
      share.output.first += share.output.bytes;
    }
    done += blocks * kBlock;
  }
}

} // namespace rowflow::detail::cpu::program
