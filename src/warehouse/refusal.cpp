#include "warehouse/refusal.hpp"

#include "core/interrupt.hpp"
#include "core/text.hpp"
#include "warehouse/connection.hpp"

namespace firedamp::warehouse {

std::optional<std::string> Refusal(const std::function<void()>& step) {
  try {
    step();
    return std::nullopt;
  } catch (const SqlError& error) {
    ThrowIfInterrupted();
    if (error.kind() != SqlError::Kind::kRejected) throw;
    return OneLine(Split(error.what(), '\n')[0], 200);
  }
}

}  // namespace firedamp::warehouse
