// A parsed JSON file that remembers its lines. Only user_json.cpp needs it.
//
// nlohmann's parser fills it, but that library's own tree cannot stand in for it. That tree has no
// line numbers, keeps no number's digits, and takes several times as much memory.
#pragma once

#include "support/user_json.hpp"

namespace ew {

struct JsonDocument {
  // Each scalar and each key is one token. A list or an object has one token for its opening
  // bracket and one for its closing bracket. A token takes 8 bytes, because a large file has tens
  // of millions of them.
  struct Token {
    std::uint32_t kind : 3;  // A `UserJson::Kind`.
    std::uint32_t line : 29;
    // For an opening bracket, this is the index of the closing one. For a scalar or a key, it is
    // where the text starts in `strings`.
    std::uint32_t link;
  };

  // Ends each text in `strings`. Valid UTF-8 never has this byte, whereas it may have a NUL.
  static constexpr char kEndOfText = '\xFF';

  std::string name;
  std::string_view source;
  std::vector<Token> tokens;  // In the order of the file.
  std::string strings;
  // The memory of all the above, and of what readers have made of it.
  mutable std::size_t bytes_claimed = 0;

  UserJson::Kind kind(std::uint32_t index) const {
    return static_cast<UserJson::Kind>(tokens[index].kind);
  }

  std::string_view text(std::uint32_t index) const {
    const std::string_view rest = std::string_view(strings).substr(tokens[index].link);
    return rest.substr(0, rest.find(kEndOfText));
  }

  // The same as `text(index) == wanted`, but it need not look for the end of a text that differs.
  bool has_text(std::uint32_t index, std::string_view wanted) const {
    return (wanted.empty() || strings[tokens[index].link] == wanted[0]) && text(index) == wanted;
  }

  // The last token of the value that starts at `index`.
  std::uint32_t last_token(std::uint32_t index) const {
    const bool nests =
        kind(index) == UserJson::Kind::array || kind(index) == UserJson::Kind::object;
    return nests ? tokens[index].link : index;
  }

  // The first value in a list or an object, and the value after `child`. There are no more once
  // the result reaches `last_token(parent)`. A member's key is the token before its value.
  std::uint32_t first_child(std::uint32_t parent) const { return parent + step(parent); }
  std::uint32_t next_child(std::uint32_t parent, std::uint32_t child) const {
    return last_token(child) + step(parent);
  }

  std::vector<JsonComment> comments() const;

 private:
  std::uint32_t step(std::uint32_t parent) const {
    return kind(parent) == UserJson::Kind::object ? 2 : 1;
  }
};

// Throws `Error` on anything but one JSON value within the depth limit. `text` must outlive the
// document.
JsonDocument parse_document(std::string_view text, const std::string& name);

}  // namespace ew
