#pragma once

#include "profile/profiler.hpp"

// The profiler for DuckDB: one stream of Arrow batches through accumulators for every column.
namespace firedamp::profile {

/// The query whose result Scan reads: the plan's columns, and last the day if it has to be
/// computed.
std::string ScanQuery(const Plan& plan);

RelationProfile Scan(warehouse::BatchReader& batches, const Plan& plan, const Resources& resources);

}  // namespace firedamp::profile
