#include "analyzer/render/json.h"

#include <gtest/gtest.h>

namespace tbda::report {
namespace {

TEST(Json, KeepsTheOrderOfMembersAndEscapesKeys) {
  const Json json = Json::object().set("z", -1).set("a\"b", Json::array().push("\xe9").push({}));
  EXPECT_EQ(json.text(), "{\"z\":-1,\"a\\\"b\":[\"\xc3\xa9\",null]}");
}

TEST(Json, NeverRoundsAnInteger) {
  EXPECT_EQ(Json::integer("18446744073709551615").text(), "18446744073709551615");
  EXPECT_EQ(Json::integer("-9223372036854775808").text(), "-9223372036854775808");
  EXPECT_EQ(Json::integer("18446744073709551617").text(), "\"18446744073709551617\"");
}

}  // namespace
}  // namespace tbda::report
