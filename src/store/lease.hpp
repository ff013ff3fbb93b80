#pragma once

#include <future>
#include <thread>

#include "core/host.hpp"

namespace firedamp::store {

/// A folder in an object store, through fsspec. Every failure is an Error.
class RemoteFolder {
 public:
  RemoteFolder(Host& host, std::string url) : host_(host), url_(std::move(url)) {}

  /// Calls a function of _host/object_store.py.
  Json Call(const std::string& action, Json request = Json::object()) const;

 private:
  Host& host_;
  std::string url_;
};

/// The right to write to a remote folder, which one run holds at a time. A run that is killed
/// cannot give it back, so it lapses unless it is renewed.
///
/// Leases are numbered files. A run takes the next number by creating that file, which the store
/// lets only one do, and the highest number is the holder's.
class Lease {
 public:
  /// Throws Error if another run holds it.
  explicit Lease(const RemoteFolder& folder);
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease();

  /// Renews it. Throws Error if it lapsed, and another run has taken it.
  void RequireHeld() const;

 private:
  std::vector<std::int64_t> Numbers() const;
  void Extend(double seconds) const;

  const RemoteFolder& folder_;
  std::int64_t number_ = 0;
  std::promise<void> released_;
  std::thread renewal_;
};

}  // namespace firedamp::store
