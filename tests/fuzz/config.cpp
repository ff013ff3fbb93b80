#include "config/config.hpp"

#include "fuzz_target.hpp"

// The YAML parser is dbt's, and hands the core JSON.
void firedamp::ReadUntrusted(std::string_view bytes) {
  const config::Config parsed = config::Parse(ParseJson(bytes, "input"), "input");
  const config::Names names = {"orders", "model.shop.orders"};
  if (parsed.Watches(names)) config::ToJson(parsed.For(names));
  Require(config::ToJson(parsed).is_object());
}
