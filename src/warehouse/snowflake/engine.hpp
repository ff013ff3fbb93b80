#pragma once

#include "warehouse/server.hpp"

namespace firedamp::warehouse {

const Server& Snowflake();

}  // namespace firedamp::warehouse
