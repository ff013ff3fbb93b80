#include "warehouse/nested_syntax.hpp"

#include "warehouse/bigquery/dialect.hpp"

namespace firedamp::warehouse {
namespace {

class BigQueryNesting : public NestedSyntax {
 public:
  std::vector<Member> MembersOf(std::string_view type) const override {
    return type.starts_with("STRUCT<") ? ListedMembers(type) : std::vector<Member>();
  }

  bool IsList(std::string_view type) const override { return type.starts_with("ARRAY<"); }

  std::string LengthOf(const std::string& list) const override {
    return "array_length(" + list + ")";
  }

  bool HasKeys(std::string_view type) const override { return type == "JSON"; }

  std::string JsonText(const std::string& value, std::string_view type) const override {
    return HasKeys(type) ? fmt::format("if({0} is null, null, to_json_string({0}))", value) : value;
  }

  std::string Parsed(const std::string& value, std::string_view type,
                     const std::vector<JsonPlace>& /*places*/, bool /*checked*/) const override {
    return HasKeys(type) ? value : "safe.parse_json(" + value + ", wide_number_mode => 'round')";
  }

  std::string Read(const std::string& parsed, const std::vector<JsonPlace>& places,
                   std::size_t at) const override {
    std::string path = "$";
    for (const std::string& key : places[at].keys) path += ".\"" + key + "\"";
    const std::string arguments = parsed + ", " + kBigQuerySql.Literal(path);
    const std::string text = "to_json_string(json_query(" + arguments + "))";
    switch (places[at].type) {
      case JsonType::kNumber:
        return fmt::format("safe_cast({} as float64)", text);
      case JsonType::kBoolean:
        return fmt::format("case {} when 'true' then true when 'false' then false end", text);
      case JsonType::kList:
        return LengthOf("json_query_array(" + arguments + ")");
      default:
        return fmt::format("case when starts_with({}, '\"') then json_value({}) end", text,
                           arguments);
    }
  }
};

}  // namespace

const NestedSyntax& BigQueryDialect::nested() const {
  static const BigQueryNesting kSyntax;
  return kSyntax;
}

}  // namespace firedamp::warehouse
