// Writing JSON. The library is slow to compile, so include this only where JSON is written.
#pragma once

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <string>

namespace ew {

using Json = nlohmann::ordered_json;

// The library escapes only the controls below U+0020, but a terminal also obeys U+007F to U+009F.
inline std::string dump_json(const Json& json, int indent) {
  std::string text = json.dump(indent, ' ', false, Json::error_handler_t::replace);
  if (text.find_first_of("\x7F\xC2") == std::string::npos) return text;
  std::string escaped;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\xC2' && static_cast<unsigned char>(text[i + 1]) < 0xA0) {
      escaped += fmt::format("\\u{:04x}", static_cast<unsigned char>(text[++i]));
    } else if (text[i] == '\x7F') {
      escaped += "\\u007f";
    } else {
      escaped += text[i];
    }
  }
  return escaped;
}

inline std::string json_text(const Json& json) { return dump_json(json, 1) + "\n"; }
inline std::string json_line(const Json& json) { return dump_json(json, -1); }

// JSON and XML hold only UTF-8. Text in another encoding keeps its bytes, as \xNN.
inline std::string as_utf8(const std::string& text) {
  const auto dump = [&](Json::error_handler_t handler) {
    return Json(text).dump(-1, ' ', false, handler);
  };
  if (dump(Json::error_handler_t::ignore) == dump(Json::error_handler_t::replace)) return text;
  std::string escaped;
  for (const unsigned char byte : text) {
    escaped +=
        byte < 0x80 ? std::string(1, static_cast<char>(byte)) : fmt::format("\\x{:02x}", byte);
  }
  return escaped;
}

}  // namespace ew

// Defines `to_json`, and then `from_json` too, for messages that a user never edits. nlohmann's own
// macro does not work with the kind of object that keeps its keys in order.
#define EW_JSON_WRITE(Type, ...)                                             \
  static void to_json(Json& nlohmann_json_j, const Type& nlohmann_json_t) {  \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__)) \
  }

#define EW_JSON_FIELDS(Type, ...)                                                    \
  EW_JSON_WRITE(Type, __VA_ARGS__)                                                   \
  static void from_json(const Json& nlohmann_json_j, struct Type& nlohmann_json_t) { \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM, __VA_ARGS__))       \
  }
