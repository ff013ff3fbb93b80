#pragma once

#include <mutex>

#include "replay/replayer.hpp"

namespace firedamp::replay {

/// A server's clean data, copied into a DuckDB in memory, with the project's SQL translated.
class LocalReplay {
 public:
  /// Trusts a model only if its translation gives the server's clean rows, value for value, and a
  /// test only if it passes here too.
  LocalReplay(Host& host, const Pipeline& pipeline, const warehouse::Engine& engine,
              warehouse::Connection& server, double least_seconds);

  /// nullopt if the trial reaches what is not trusted, or if anything failed. Safe from any thread.
  std::optional<Trial> Run(Request request);

  /// The names of the inputs, models and tests that are left to the server.
  std::vector<std::string> Untrusted() const;

 private:
  std::vector<std::optional<std::string>> Translated(const std::vector<std::string>& texts) const;
  void CopyRows(warehouse::Connection& server);
  void Translate();
  bool Matches(UnitId id);

  Host& host_;
  const Pipeline& remote_;
  const warehouse::Engine& engine_;
  Pipeline local_;
  std::set<UnitId> trusted_;
  CleanFingerprints prints_;
  std::mutex mutex_;
  Replayer replayer_;
};

}  // namespace firedamp::replay
