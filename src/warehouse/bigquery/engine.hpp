#pragma once

#include "warehouse/server.hpp"

namespace firedamp::warehouse {

const Server& BigQuery();

}  // namespace firedamp::warehouse
