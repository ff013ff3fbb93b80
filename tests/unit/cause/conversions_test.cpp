#include "cause/conversions.hpp"

#include <gtest/gtest.h>

namespace firedamp::cause {
namespace {

TEST(ConversionLike, TakesTheQuantityFromTheColumnsName) {
  EXPECT_EQ(ConversionLike("distance_km", 1000, 0.01), "kilometres to metres");
  EXPECT_EQ(ConversionLike("LATENCY", 0.001, 0.01), "milliseconds to seconds");
  EXPECT_EQ(ConversionLike("amount", 1000, 0.01), "whole units to thousandths");
  EXPECT_EQ(ConversionLike("distance_km", 7, 0.01), "");
}

}  // namespace
}  // namespace firedamp::cause
