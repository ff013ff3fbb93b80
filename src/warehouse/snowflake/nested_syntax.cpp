#include "warehouse/nested_syntax.hpp"

#include "warehouse/snowflake/dialect.hpp"

namespace firedamp::warehouse {
namespace {

class SnowflakeNesting : public NestedSyntax {
 public:
  // A structured OBJECT is read by its keys too.
  std::vector<Member> MembersOf(std::string_view /*type*/) const override { return {}; }

  bool IsList(std::string_view type) const override { return type.starts_with("ARRAY"); }

  std::string LengthOf(const std::string& list) const override {
    return "array_size(" + list + ")";
  }

  bool HasKeys(std::string_view type) const override {
    return type == "VARIANT" || type.starts_with("OBJECT") || type.starts_with("MAP");
  }

  std::string JsonText(const std::string& value, std::string_view type) const override {
    return HasKeys(type) ? "to_json(cast(" + value + " as variant))" : value;
  }

  std::string Parsed(const std::string& value, std::string_view type,
                     const std::vector<JsonPlace>& /*places*/, bool /*checked*/) const override {
    return HasKeys(type) ? "cast(" + value + " as variant)" : "try_parse_json(" + value + ")";
  }

  std::string Read(const std::string& parsed, const std::vector<JsonPlace>& places,
                   std::size_t at) const override {
    const std::string path = '"' + Join(places[at].keys, "\".\"") + '"';
    const std::string value = places[at].keys.empty() ? parsed
                                                      : fmt::format("get_path({}, {})", parsed,
                                                                    kSnowflakeSql.Literal(path));
    switch (places[at].type) {
      case JsonType::kNumber:
        return fmt::format("try_cast(to_json({}) as double)", value);
      case JsonType::kBoolean:
        return fmt::format("case to_json({}) when 'true' then true when 'false' then false end",
                           value);
      case JsonType::kList:
        return LengthOf(value);
      default:
        return fmt::format("case when left(to_json({0}), 1) = '\"' then cast({0} as varchar) end",
                           value);
    }
  }
};

}  // namespace

const NestedSyntax& SnowflakeDialect::nested() const {
  static const SnowflakeNesting kSyntax;
  return kSyntax;
}

}  // namespace firedamp::warehouse
