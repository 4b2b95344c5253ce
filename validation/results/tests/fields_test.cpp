#include "validation/results/fields.hpp"

#include <gtest/gtest.h>

#include <map>
#include <vector>

namespace ew {
namespace {

struct Sample {
  std::string name;
  int level = 7;
  std::vector<std::string> keys = {"unset"};
  std::map<int, double> errors;
};

void describe(Fields& fields, Sample& sample) {
  fields.required("name", sample.name);
  fields.optional("level", sample.level, WholeNumber{1, 9});
  fields.omitted_if_empty("keys", sample.keys);
  fields.omitted_if_empty("errors", sample.errors);
  fields.write_only("length", sample.name.size());
}

std::string written(Sample sample) {
  Json json;
  Fields fields(json);
  describe(fields, sample);
  return json_line(json);
}

// Returns what the sample that was read is written as, or else the error.
std::string read_back(std::string_view text) {
  Sample sample;
  const Status status = parse_user_json(text, "f", [&](UserJson top) {
    Fields fields(top);
    describe(fields, sample);
  });
  return status ? written(sample) : status.reason();
}

TEST(Fields, OneDescriptionWritesAndReads) {
  const std::string text = written({"ab", 3, {"x", "y"}, {{-2, 0.5}}});
  EXPECT_EQ(text, R"({"name":"ab","level":3,"keys":["x","y"],"errors":{"-2":0.5},"length":2})");
  EXPECT_EQ(read_back(text), text);
  EXPECT_EQ(written({"", 3, {}, {}}), R"({"name":"","level":3,"length":0})");
}

TEST(Fields, AbsentKeysKeepTheirDefaultsAndUnknownKeysAreIgnored) {
  EXPECT_EQ(read_back(R"({"name": "a", "length": "any", "later": [1]})"),
            R"({"name":"a","level":7,"keys":["unset"],"length":1})");
}

TEST(Fields, BadValuesAreRefusedWithTheirPlace) {
  EXPECT_EQ(read_back("{}"), "f:1: the key 'name' is missing");
  EXPECT_EQ(read_back(R"({"name": "", "level": 0})"),
            "f:1: level: expected a whole number from 1 to 9, found 0");
  EXPECT_EQ(read_back("{\"name\": \"\", \"keys\": [\"a\",\n1]}"),
            "f:2: keys[1]: expected a string, found a number");
  EXPECT_EQ(read_back(R"({"name": "", "errors": {"1": -1}})"),
            "f:1: errors.1: it cannot be negative");
}

}  // namespace
}  // namespace ew
