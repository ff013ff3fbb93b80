#pragma once

#include "lineage/syntax.hpp"

/// What is known of SQL's functions, in DuckDB, PostgreSQL and Trino together.
namespace firedamp::lineage {

/// A call's name, or the kind of a node that has a syntax of its own.
const std::string& FunctionName(const Syntax& node);

/// False for an aggregate that is not listed, which can only overstate what is grouped on.
bool IsAggregate(const Syntax& node);

/// Whether it puts another value in the place of a NULL.
bool ReplacesNull(const Syntax& node);

bool NumbersRows(const Syntax& node);

/// Whether, in a select list, it may return no row or several. Any unknown function may.
bool MayReturnRows(const Syntax& node, const std::string& dialect);

/// Whether, after FROM, it makes its rows from its arguments alone.
bool IsPureTableFunction(const Syntax& node);

/// Whether a bare word that names no column is a value, as `current_schema` is.
bool IsValueKeyword(const std::string& word);

}  // namespace firedamp::lineage
