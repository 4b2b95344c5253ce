// The experiments on the length of a tensor's longest axis.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "validation/diagnosis/experiments.hpp"

namespace ew {
namespace {

// Up to this length, a fault is put down to a loop's body or tail and not to a threshold.
constexpr std::int64_t kShort = 64;
constexpr std::int64_t kLargestModulus = 1 << 16;
constexpr std::int64_t kMebibyte = 1 << 20;

constexpr std::int64_t next_multiple(std::int64_t length, std::int64_t of) {
  return (length / of + 1) * of;
}

class LengthExperiments {
 public:
  LengthExperiments(Experiments& experiments, std::size_t axis)
      : experiments_(experiments),
        common_(experiments.group().common),
        shape_(output_shape(experiments.base())),
        axis_(axis),
        own_(shape_[axis]) {}

  void run() {
    if (own_ > kShort && find_threshold()) return;
    std::int64_t modulus = 0;
    if (shape_.size() == 1) {
      modulus = find_modulus();
      if (modulus == 0 && own_ <= kShort && find_short_lengths()) return;
    }
    if (modulus == 0 && axis_ + 1 == shape_.size()) find_tail();
    if (own_ > std::max(kShort, modulus) && common_.fewest_elements >= own_ && passes({own_ / 2})) {
      say_lengths(fmt::format("the shortest found is {}", own_));
    }
  }

 private:
  const Trial& at(std::int64_t length) {
    const auto [place, fresh] = trials_.try_emplace(length);
    if (fresh) place->second = experiments_.run([&](Case& c) { set_extent(c, axis_, length); });
    return place->second;
  }

  bool all_have(Trial::Outcome outcome, std::initializer_list<std::int64_t> lengths) {
    return std::ranges::all_of(lengths,
                               [&](std::int64_t length) { return at(length).outcome == outcome; });
  }
  bool fails(std::initializer_list<std::int64_t> lengths) {
    return all_have(Trial::fails, lengths);
  }
  bool passes(std::initializer_list<std::int64_t> lengths) {
    return all_have(Trial::passes, lengths);
  }

  void say_lengths(std::string_view which) {
    experiments_.conclude(Factor::length,
                          fmt::format("{}: {}", phrase_of(CodePath::length), which));
  }

  bool find_threshold() {
    if (!fails({own_ + 1, own_ + 2, own_ + 7, next_multiple(own_, 256)})) return false;
    std::int64_t failing = fails({own_ - 1}) ? own_ - 1 : own_;
    std::int64_t passing = failing == own_ ? own_ - 1 : own_ / 2;
    if (!passes({passing})) return false;
    while (failing - passing > 1) {
      const std::int64_t middle = (passing + failing) / 2;
      (fails({middle}) ? failing : passing) = middle;
    }
    if (common_.fewest_elements < failing) return false;
    say_lengths(shape_.size() == 1 ? describe_vectors(failing) : describe_rows(failing));
    return true;
  }

  std::string describe_vectors(std::int64_t least) {
    const std::optional<JudgedElement> first = at(next_multiple(own_, 256)).first;
    const auto size = static_cast<std::int64_t>(size_of(experiments_.base().cell.out));
    std::string text = fmt::format("{} or more", least);
    if (first && first->index + 1 == least)
      return fmt::format("{}, from index {} on", text, least - 1);
    if (least * size % kMebibyte > size || least * size < kMebibyte) return text;
    return fmt::format("{}, which is an output of {} {} MiB", text,
                       least * size % kMebibyte == 0 ? "at least" : "over",
                       least * size / kMebibyte);
  }

  std::string describe_rows(std::int64_t least) {
    const std::size_t other = axis_ == 0 ? shape_.size() - 1 : 0;
    if (experiments_.fails([&](Case& c) {
          set_extent(c, axis_, least / 2 + 1);
          set_extent(c, other, 2 * shape_[other]);
        })) {
      return fmt::format("from about {} elements in all",
                         output_count(experiments_.base()) / own_ * least);
    }
    return fmt::format(
        fmt::runtime(axis_ + 1 == shape_.size() ? "rows of {} or more" : "{} rows or more"), least);
  }

  bool has_modulus(std::int64_t modulus) {
    return common_.length_step % modulus == 0 && passes({own_ + 1}) &&
           fails({own_ + modulus, own_ + 2 * modulus, own_ + 3 * modulus}) &&
           passes({own_ + modulus / 2, own_ + modulus - 1}) && (modulus <= 2 || passes({own_ + 2}));
  }

  // Returns 0 if there is none.
  std::int64_t find_modulus() {
    std::int64_t modulus = 2;
    const std::int64_t last = std::min(std::max(own_, 4 * kShort), kLargestModulus);
    while (modulus <= last && !has_modulus(modulus)) modulus *= 2;
    if (modulus > last) {
      modulus = own_;
      if (own_ < 3 || own_ > last || !has_modulus(own_)) return 0;
    }
    if (own_ % modulus == 0) {
      experiments_.conclude(Factor::length,
                            fmt::format("only where the length is a multiple of {}", modulus));
    } else {
      experiments_.conclude(Factor::tail, fmt::format("only where the length is {} modulo {}",
                                                      own_ % modulus, modulus));
    }
    return modulus;
  }

  bool find_short_lengths() {
    if (common_.most_elements > kShort || !passes({own_ + kShort, own_ + 4 * kShort})) return false;
    const std::int64_t longest = std::max(own_, common_.most_elements);
    if (!passes({longest + 1, longest + 2})) return false;
    if (longest == own_ && common_.fewest_elements >= own_) {
      experiments_.conclude(Factor::length, fmt::format("only at length {}", own_));
    } else {
      say_lengths(fmt::format("up to {}", longest));
    }
    return true;
  }

  void find_tail() {
    const std::int64_t whole = next_multiple(own_, 4 * kShort);
    const std::int64_t longer = whole + own_ % (4 * kShort);
    if (experiments_.needs(Factor::tail) || !passes({whole}) || !fails({longer})) return;
    const bool rows = shape_.size() > 1;
    if (const std::optional<JudgedElement> first = at(longer).first) {
      if (first->index % longer < whole) return;
      return experiments_.conclude(Factor::tail,
                                   rows ? "only in the tail of a row" : "only in the tail");
    }
    std::int64_t width = 2;
    while (width < 4 * kShort && !passes({whole + width})) width *= 2;
    experiments_.conclude(Factor::tail, fmt::format("only where the {} is not a multiple of {}",
                                                    rows ? "length of a row" : "length", width));
  }

  Experiments& experiments_;
  const CommonTraits& common_;
  Shape shape_;
  std::size_t axis_;
  std::int64_t own_;
  std::map<std::int64_t, Trial> trials_;
};

}  // namespace

void explain_length(Experiments& experiments) {
  const Shape shape = output_shape(experiments.base());
  if (shape.empty() || experiments.base().range || experiments.needs(Factor::equal_extents)) return;
  const auto longest = std::ranges::max_element(shape);
  const auto axis = *longest > kShort ? longest - shape.begin() : std::ssize(shape) - 1;
  LengthExperiments(experiments, static_cast<std::size_t>(axis)).run();
}

}  // namespace ew
