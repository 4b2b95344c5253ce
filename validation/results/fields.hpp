// A file format is described once, and the description both writes and reads it. It is a function
// for each record, with a line for each key:
//
//     void describe(Fields& fields, Cache& cache) {
//       fields.required("level", cache.level);
//       fields.optional("ways", cache.ways, WholeNumber{1, 64});
//     }
//
// A key that is added after a release must not be `required`, because stored files lack it. The
// reader ignores keys that it does not know, since a later release may have written them.
#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <optional>
#include <ranges>
#include <string>

#include "support/cpu.hpp"
#include "support/numbers.hpp"
#include "support/user_json.hpp"
#include "validation/results/json.hpp"

namespace ew {

class Fields;

// The last argument of each method of `Fields` is an encoding, which says how the value is spelled
// and which values are valid. An encoding is either a function that describes a record, or a type
// with `write` and `read`, such as those below. For a list, a map or an optional value, the
// encoding is that of each item.

// An integer from `least` to `most`. The default bound keeps the sum of a file's counts within
// 64 bits.
struct WholeNumber {
  std::int64_t least = 0;
  std::int64_t most = std::int64_t{1} << 40U;

  static Json write(std::integral auto number) { return number; }

  template <std::integral Number>
  void read(UserJson json, Number& number) const {
    constexpr std::int64_t kLargest = sizeof(Number) < 8 ? INT32_MAX : INT64_MAX;
    number = static_cast<Number>(json.integer(least, std::min(most, kLargest)));
  }
};

// The encoding when none is given. Numbers cannot be negative, and a record is described by the
// overload of `describe` for its type.
struct DefaultEncoding {
  static Json write(const auto& value) { return value; }

  static void read(UserJson json, bool& flag) { flag = json.boolean(); }
  static void read(UserJson json, std::string& text) { text = json.string(); }
  static void read(UserJson json, std::integral auto& number) { WholeNumber().read(json, number); }
  static void read(UserJson json, double& number) {
    number = json.number();
    if (number < 0) json.fail("it cannot be negative");
  }

  template <class Record>
  auto operator()(Fields& fields, Record& record) const -> decltype(describe(fields, record)) {
    describe(fields, record);
  }
};

// Reads an integer from its digits. A key has to be read this way, and so does a number that a
// double cannot hold.
template <class Number>
Number parse_whole_number(UserJson place, std::string_view digits) {
  using Limits = std::numeric_limits<Number>;
  const std::optional<Number> number = parse_number(digits, Limits::min(), Limits::max());
  if (!number) place.fail(fmt::format("'{:.100}' is not a whole number in range", digits));
  return *number;
}

// One JSON object that is being either written or read. Reading throws `Error`, with the place in
// the file, on a value that ewcheck could not have written.
class Fields {
 public:
  explicit Fields(Json& target) : target_(&target) {}
  explicit Fields(UserJson source) : source_(source) {}

  // The object that is being read, for checks that span several keys. It is empty while writing.
  const std::optional<UserJson>& source() const { return source_; }

  // Writes the keys "format" and "version", or refuses a file of another format or a later version.
  void format(std::string_view name, int version) {
    if (source_) source_->check_format(name, version);
    write_only("format", name);
    write_only("version", version);
  }

  // The key is always written, and a file without it is refused.
  template <class Value, class Encoding = DefaultEncoding>
  void required(const char* key, Value& value, const Encoding& encoding = {}) {
    if (source_) {
      read(source_->at(key), value, encoding);
    } else {
      (*target_)[key] = write(value, encoding);
    }
  }

  // The key is always written. In a file without it, the member keeps its default value.
  template <class Value, class Encoding = DefaultEncoding>
  void optional(const char* key, Value& value, const Encoding& encoding = {}) {
    written_if(true, key, value, encoding);
  }

  // The key is optional, and is written only if `condition` holds.
  template <class Value, class Encoding = DefaultEncoding>
  void written_if(bool condition, const char* key, Value& value, const Encoding& encoding = {}) {
    if (source_ ? source_->find(key).has_value() : condition) required(key, value, encoding);
  }

  // The key is optional, and is written only if its text or list is not empty.
  template <class Value, class Encoding = DefaultEncoding>
  void omitted_if_empty(const char* key, Value& value, const Encoding& encoding = {}) {
    written_if(!value.empty(), key, value, encoding);
  }

  // The key is there for people and other programs, and ewcheck does not read it back.
  template <class Value>
  void write_only(const char* key, const Value& value) {
    if (!source_) (*target_)[key] = value;
  }

 private:
  template <class Value>
  static constexpr bool kIsOptional = requires(Value value) { value.has_value(); };
  template <class Value>
  static constexpr bool kIsMap = requires { typename Value::mapped_type; };
  template <class Value>
  static constexpr bool kIsList = std::ranges::range<Value> && !std::same_as<Value, std::string>;

  template <class Value, class Encoding>
  static Json write(Value& value, const Encoding& encoding) {
    Json json = Json::object();
    if constexpr (kIsOptional<Value>) {
      json = value ? write(*value, encoding) : Json();
    } else if constexpr (kIsMap<Value>) {
      for (auto& [key, item] : value) json[fmt::to_string(key)] = write(item, encoding);
    } else if constexpr (kIsList<std::remove_const_t<Value>>) {
      json = Json::array();
      for (auto& item : value) json.push_back(write(item, encoding));
    } else if constexpr (std::invocable<Encoding, Fields&, Value&>) {
      Fields fields(json);
      encoding(fields, value);
    } else {
      json = encoding.write(value);
    }
    return json;
  }

  // What a map or a set takes for each item, beyond the item itself.
  static constexpr std::size_t kNodeBytes = 48;

  template <class List>
  static void make_room(UserJson json, List& list) {
    constexpr bool kIsVector = requires { list.reserve(0); };
    std::size_t count = 0;
    json.for_each_item([&](UserJson) { ++count; });
    json.claim_memory(count * (sizeof(typename List::value_type) + (kIsVector ? 0 : kNodeBytes)));
    if constexpr (kIsVector) list.reserve(count);
  }

  template <class Value, class Encoding>
  static void read(UserJson json, Value& value, const Encoding& encoding) {
    if constexpr (kIsOptional<Value>) {
      read(json, value.emplace(), encoding);
    } else if constexpr (kIsMap<Value>) {
      json.for_each_member([&](UserJson member) {
        member.claim_memory(kNodeBytes + sizeof(typename Value::value_type));
        if constexpr (std::integral<typename Value::key_type>) {
          read(member, value[parse_whole_number<std::int16_t>(member, member.key())], encoding);
        } else {
          read(member, value[member.key()], encoding);
        }
      });
    } else if constexpr (kIsList<Value>) {
      value.clear();
      make_room(json, value);
      json.for_each_item([&](UserJson item_json) {
        typename Value::value_type item{};
        read(item_json, item, encoding);
        value.insert(value.end(), std::move(item));
      });
    } else if constexpr (std::invocable<Encoding, Fields&, Value&>) {
      Fields fields(json);
      encoding(fields, value);
    } else {
      encoding.read(json, value);
    }
  }

  Json* target_ = nullptr;
  std::optional<UserJson> source_;
};

// Both formats describe the machine in the same way.
void describe(Fields& fields, Device& device);

}  // namespace ew
