#include "support/user_json.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include "support/files.hpp"
#include "support/json_document.hpp"

namespace ew {
namespace {

std::string complaint(
    std::string_view text, const std::function<void(UserJson)>& interpret = [](UserJson) {}) {
  return parse_user_json(text, "f", interpret).reason();
}

TEST(UserJson, ReadsAFileAsEditorsSaveIt) {
  const std::string text =
      "\xEF\xBB\xBF// top\r\n{\"a\": [1, 2.50, 3e0], /* c */\r\n \"b\": \"x//y\", \"c\": true}\r\n";
  EXPECT_EQ(complaint(text,
                      [](UserJson top) {
                        const std::vector<UserJson> items = top.at("a").items();
                        EXPECT_EQ(items.at(0).number(), 1);
                        EXPECT_EQ(items.at(1).number_text(), "2.50");
                        EXPECT_EQ(items.at(2).integer(0, 3), 3);
                        EXPECT_EQ(top.at("b").string(), "x//y");
                        EXPECT_TRUE(top.at("c").boolean());
                        EXPECT_EQ(top.members().at(2).key(), "c");
                        EXPECT_FALSE(top.find("d"));
                      }),
            "");
}

TEST(UserJson, ErrorsNameThePlace) {
  for (const std::string eol : {"\n", "\r\n", "\r"}) {
    const std::string text = std::string(R"({"cases": [{},)").append(eol) +
                             std::string(R"({"shap": 1.5)").append(eol) + "}]}";
    const auto second = [](UserJson top) { return top.at("cases").items().at(1); };
    EXPECT_EQ(complaint(text, [&](UserJson top) { second(top).at("shap").string(); }),
              "f:2: cases[1].shap: expected a string, found a number");
    EXPECT_EQ(complaint(text, [&](UserJson top) { second(top).at("shap").integer(0, 9); }),
              "f:2: cases[1].shap: expected a whole number from 0 to 9, found 1.5");
    EXPECT_EQ(complaint(text, [&](UserJson top) { second(top).at("op"); }),
              "f:2: cases[1]: the key 'op' is missing");
    EXPECT_EQ(complaint(text, [&](UserJson top) { second(top).allow_keys({"op", "shape"}); }),
              "f:2: cases[1].shap: unknown key 'shap'; did you mean 'shape'? Known: op shape");
  }
}

TEST(UserJson, EmptyAndNestedValuesAreWalkedWhole) {
  const auto walk = [](UserJson top) {
    EXPECT_TRUE(top.at("").members().empty());
    EXPECT_EQ(top.at("nul").string(), std::string("a\0b", 3));
    std::vector<std::size_t> sizes;
    top.at("lists").for_each_item([&](UserJson item) { sizes.push_back(item.items().size()); });
    EXPECT_EQ(sizes, (std::vector<std::size_t>{0, 2, 1}));
    top.at("lists").items().at(2).items().at(0).at("x").fail("here");
  };
  EXPECT_EQ(complaint(R"({"": {}, "nul": "a\u0000b", "lists": [[], [{}, []], [{"x": []}]]})", walk),
            "f:1: lists[2][0].x: here");
}

TEST(UserJson, CommentsAreKeptWithTheirLines) {
  std::string seen;
  const auto list = [&](UserJson top) {
    for (const auto& [line, text] : top.comments()) seen += std::to_string(line) + text;
    EXPECT_EQ(top.last_line(), 4U);
  };
  EXPECT_EQ(complaint("// a\"\r\n[\"\\\"//\\\\\" /*/ b\n*/\n] // c", list), "");
  EXPECT_EQ(seen, "1// a\"2/*/ b\n*/4// c");
}

TEST(UserJson, NothingIsDroppedSilently) {
  EXPECT_EQ(complaint("{\"a\": {\"a\": 1},\n\"a\": 2}"), "f:2: the key 'a' is given twice");
  EXPECT_TRUE(complaint("{}\n{}").starts_with("f:2: syntax error"));
  EXPECT_TRUE(complaint("").starts_with("f:1: "));
  EXPECT_TRUE(complaint("").ends_with("was the file cut short?"));
  EXPECT_TRUE(complaint("[1,]").ends_with("a comma after the last item?"));
  EXPECT_TRUE(complaint(R"({"a": 1,})").ends_with("a comma after the last item?"));
  EXPECT_EQ(complaint("[1e999]"), "f:1: number overflow parsing '1e999'");
  EXPECT_TRUE(complaint({"{}\0{}", 5}).starts_with("f is not UTF-8"));
}

TEST(UserJson, TheFormatAndVersionAreChecked) {
  const auto check = [](UserJson top) { top.check_format("mine", 2); };
  EXPECT_EQ(complaint(R"({"format": "mine", "version": 1})", check), "");
  EXPECT_EQ(complaint("{}", check), "");
  EXPECT_EQ(complaint(R"({"format": "x"})", check), "f:1: format: expected 'mine', found 'x'");
  EXPECT_EQ(complaint(R"({"format": "mine", "version": 3})", check),
            "f:1: version: this file is for a later ewcheck; this one reads up to version 2");
}

TEST(UserJson, EvenTheDensestFileTakesLittleMemory) {
  for (const char* item : {"0,", "[],", R"("",)", R"({"":0},)", "0/**/,"}) {
    std::string text = "[";
    for (int i = 0; i < 1000; ++i) text += item;
    text += "0]";
    const JsonDocument document = parse_document(text, "f");
    const std::size_t bytes =
        document.tokens.size() * sizeof(JsonDocument::Token) + document.strings.size();
    EXPECT_LT(bytes, 6 * text.size()) << item;
  }
}

TEST(UserJson, LimitsAreEnforced) {
  EXPECT_EQ(complaint(std::string(64, '[') + std::string(64, ']')), "");
  EXPECT_EQ(complaint(std::string(65, '[')), "f:1: values are nested over the limit of 64 levels");

  const std::string path = testing::TempDir() + "ew-json-" + std::to_string(getpid());
  const auto reason = [&] { return read_user_json(path, [](UserJson) {}).reason(); };
  ASSERT_TRUE(write_file(path, {"{}"}));
  EXPECT_EQ(reason(), "");
  std::filesystem::resize_file(path, kMaxUserJsonBytes + 1);
  EXPECT_EQ(reason(), path + " is over the limit of 256 MiB");
  std::filesystem::remove(path);
  EXPECT_EQ(reason(), "cannot read " + path + ": No such file or directory");
  EXPECT_EQ(read_file("/dev/zero", 1 << 20).status().reason(),
            "/dev/zero is over the limit of 1 MiB");
  EXPECT_EQ(read_file("/", 1 << 20).status().reason(), "cannot read /: Is a directory");
}

}  // namespace
}  // namespace ew
