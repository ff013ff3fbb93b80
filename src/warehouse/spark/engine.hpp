#pragma once

#include "warehouse/server.hpp"

namespace firedamp::warehouse {

const Server& Spark();
const Server& Databricks();

}  // namespace firedamp::warehouse
