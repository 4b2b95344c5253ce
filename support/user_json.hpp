// The one reader of the JSON files that users edit or store: contracts, own cases, expectations and
// results. They may have comments, a byte-order mark and any line ending.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ew/status.hpp"

namespace ew {

inline constexpr std::size_t kMaxUserJsonBytes = std::size_t{256} << 20U;
inline constexpr std::size_t kMaxUserJsonDepth = 64;

struct JsonDocument;

struct JsonComment {
  std::uint32_t line = 0;
  std::string text;  // It includes the // or the /* and */, but not the end of the line.
};

// A value of a file that is being read. Each accessor throws `Error` if the value is not what it
// asks for, with the place: "my.json:7: cases[2].shape: expected a string, found a number".
class UserJson {
 public:
  enum class Kind : std::uint8_t { null, boolean, number, string, array, object };

  UserJson(const JsonDocument& document, std::uint32_t index)
      : document_(&document), index_(index) {}

  Kind kind() const;
  std::uint32_t line() const;
  std::uint32_t last_line() const;

  // The comments of the whole file, for a program that writes the file again.
  std::vector<JsonComment> comments() const;

  bool boolean() const;
  double number() const;
  // 3, 3.0 and 3e0 are all whole. The bounds are within 2^53.
  std::int64_t integer(std::int64_t low, std::int64_t high) const;
  std::string string() const;
  // A number as it was written, so that it can be rounded just once to a narrower type.
  std::string number_text() const;

  std::vector<UserJson> items() const;
  // Visits the items of a list without collecting them, which a very long list has no room for.
  void for_each_item(const std::function<void(UserJson)>& visit) const;
  // The members of an object, in the file's order, and the key of such a member.
  std::vector<UserJson> members() const;
  std::string key() const;
  void for_each_member(const std::function<void(UserJson)>& visit) const;

  std::optional<UserJson> find(std::string_view key) const;
  UserJson at(std::string_view key) const;
  // Refuses any key of the object that is not in `known`, and suggests a near one that is.
  void allow_keys(const std::vector<std::string>& known) const;

  // Returns the "version", from 1 to `newest`, of a file whose "format" is `format`. A file written
  // by hand may leave out either key, and is then of version 1.
  int check_format(std::string_view format, int newest) const;

  // Notes that the reader is about to keep so many bytes for this value. It fails if reading would
  // then take over nine times the file's size, as a list of millions of empty strings would.
  void claim_memory(std::size_t bytes) const;

  [[noreturn]] void fail(std::string_view reason) const;

  // Returns the result's value, or fails at this place with the result's reason.
  template <class T>
  T checked(Result<T> result) const {
    if (!result) fail(result.status().reason());
    return std::move(result).value();
  }

 private:
  void require(Kind wanted) const;
  void for_each_child(const std::function<void(UserJson)>& visit) const;
  std::vector<UserJson> children(Kind wanted) const;
  std::string path() const;

  const JsonDocument* document_;
  std::uint32_t index_;
};

// Parses the file and hands its top value, which lives only that long, to `interpret`. An `Error`
// that this throws becomes the status. A key that one object has twice is an error.
Status read_user_json(const std::filesystem::path& path,
                      const std::function<void(UserJson)>& interpret);

// The same for text in memory, which messages call `name`.
Status parse_user_json(std::string_view text, const std::string& name,
                       const std::function<void(UserJson)>& interpret);

}  // namespace ew
