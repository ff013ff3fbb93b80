#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace firedamp::warehouse {

/// What a JSON value is read as. A value of another type is read as NULL.
enum class JsonType {
  kNumber,
  kText,
  kBoolean,
  kList,  ///< Read as its length.
};

/// A place in a JSON document. No key holds a quote, a backslash or a control character.
struct JsonPlace {
  std::vector<std::string> keys;
  JsonType type = JsonType::kText;
};

/// How one engine reaches into structs, lists and JSON. Each `value` is an SQL expression, and each
/// `type` is spelled as the engine describes it.
class NestedSyntax {
 public:
  struct Member {
    std::string name;
    std::string type;
  };

  virtual ~NestedSyntax() = default;

  /// None unless the type is a struct that lists them.
  virtual std::vector<Member> MembersOf(std::string_view type) const = 0;

  virtual bool IsList(std::string_view type) const = 0;
  virtual std::string LengthOf(const std::string& list) const = 0;

  /// Whether only the values show which keys the type has, as with JSON and maps.
  virtual bool HasKeys(std::string_view type) const = 0;

  /// A value of such a type, or text, as JSON text.
  virtual std::string JsonText(const std::string& value, std::string_view type) const = 0;

  /// Parses such a value once, for all the places that will be read. Text that is no JSON may fail
  /// the statement, unless it is `checked`, which is slower and makes it NULL.
  virtual std::string Parsed(const std::string& value, std::string_view type,
                             const std::vector<JsonPlace>& places, bool checked) const = 0;

  /// What `places[at]` holds, given the result of Parsed: a double, text, boolean or bigint.
  virtual std::string Read(const std::string& parsed, const std::vector<JsonPlace>& places,
                           std::size_t at) const = 0;

  /// What ends a subquery so that its items are computed once, however often they are read.
  virtual std::string ComputedOnce() const { return ""; }

 protected:
  /// Reads `name type, "other name" type` between the outer brackets of a type, round or angled.
  static std::vector<Member> ListedMembers(std::string_view type, char after_name = ' ');
};

}  // namespace firedamp::warehouse
