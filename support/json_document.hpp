// A parsed JSON file that remembers its lines. Only user_json.hpp's sources need it.
#pragma once

#include "support/user_json.hpp"

namespace ew {

struct JsonDocument {
  struct Node {
    UserJson::Kind kind = UserJson::Kind::null;
    std::uint32_t line = 0;
    std::uint32_t last_line = 0;
    std::uint32_t parent = 0;
    std::uint32_t end = 0;  // The first node that is not inside this one.
    // In `strings`, the key runs from `key` to `text`, and the text up to the next node's key.
    std::uint32_t key = 0;
    std::uint32_t text = 0;
  };

  std::string name;
  std::vector<Node> nodes;  // In the order of the file.
  std::string strings;
  std::vector<JsonComment> comments;

  std::string_view key(std::uint32_t index) const {
    const Node& node = nodes[index];
    return std::string_view(strings).substr(node.key, node.text - node.key);
  }
  std::string_view text(std::uint32_t index) const {
    const std::size_t end = index + 1 < nodes.size() ? nodes[index + 1].key : strings.size();
    return std::string_view(strings).substr(nodes[index].text, end - nodes[index].text);
  }
};

// Throws `Error` on anything but one JSON value within the depth limit.
JsonDocument parse_document(std::string_view text, const std::string& name);

}  // namespace ew
