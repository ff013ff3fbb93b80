#include "warehouse/server.hpp"

namespace firedamp::warehouse {

std::string WithoutRunIds(std::string text) {
  for (std::size_t at = 0; (at = text.find(kScratchPrefix, at)) != std::string::npos;) {
    at += kScratchPrefix.size();
    text.erase(at, kRunIdLength);
  }
  return text;
}

std::string Server::SumOfHashes(const std::string& hash) const {
  return fmt::format("sum(cast({} as decimal(38, 0)))", hash);
}

std::string Server::HashOfRow(const Columns& columns) const {
  std::vector<std::string> texts;
  for (const Column& column : columns) texts.push_back(Text(column));
  return Hash(texts);
}

}  // namespace firedamp::warehouse
