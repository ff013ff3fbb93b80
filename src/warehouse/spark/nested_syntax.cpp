#include "warehouse/nested_syntax.hpp"

#include "warehouse/spark/dialect.hpp"

namespace firedamp::warehouse {
namespace {

class SparkNesting : public NestedSyntax {
 public:
  std::vector<Member> MembersOf(std::string_view type) const override {
    return type.starts_with("struct<") ? ListedMembers(type, ':') : std::vector<Member>();
  }

  bool IsList(std::string_view type) const override { return type.starts_with("array<"); }

  // The size of NULL may be -1.
  std::string LengthOf(const std::string& list) const override {
    return fmt::format("case when {0} is not null then size({0}) end", list);
  }

  bool HasKeys(std::string_view type) const override {
    return type == "variant" || type.starts_with("map<");
  }

  std::string JsonText(const std::string& value, std::string_view type) const override {
    return HasKeys(type) ? "to_json(" + value + ")" : value;
  }

  std::string Parsed(const std::string& value, std::string_view type,
                     const std::vector<JsonPlace>& /*places*/, bool /*checked*/) const override {
    return JsonText(value, type);
  }

  // get_json_object would not tell the number 1 from the text "1".
  std::string Read(const std::string& parsed, const std::vector<JsonPlace>& places,
                   std::size_t at) const override {
    const auto read_as = [&](const std::string& type) {
      std::string opening;
      std::string path;
      for (const std::string& key : places[at].keys) {
        opening += "struct<" + kSparkSql.Quote(key) + ":";
        path += "." + kSparkSql.Quote(key);
      }
      return fmt::format(
          "from_json({}, {}){}", parsed,
          kSparkSql.Literal(opening + type + std::string(places[at].keys.size(), '>')), path);
    };
    switch (places[at].type) {
      case JsonType::kNumber:
        return read_as("double");
      case JsonType::kBoolean:
        return read_as("boolean");
      case JsonType::kList:
        return LengthOf(read_as("array<string>"));
      default:
        return fmt::format("case when {} is null and {} is null then {} end", read_as("double"),
                           read_as("boolean"), read_as("string"));
    }
  }
};

}  // namespace

const NestedSyntax& SparkDialect::nested() const {
  static const SparkNesting kSyntax;
  return kSyntax;
}

}  // namespace firedamp::warehouse
