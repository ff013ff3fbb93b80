#include "store/lease.hpp"

#include <charconv>

#include "core/error.hpp"

namespace firedamp::store {
namespace {

constexpr std::string_view kLeasePrefix = "lease-";
constexpr double kLeaseSeconds = 300;
constexpr std::chrono::seconds kRenewalPeriod(60);

std::string LeaseName(std::int64_t number) { return fmt::format("{}{}", kLeasePrefix, number); }

double SecondsSince1970() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

std::string LeaseText(double seconds) {
  return Dump({{"expires", seconds == 0 ? 0 : std::ceil(SecondsSince1970() + seconds)}}) + "\n";
}

[[noreturn]] void FailAsHeld() {
  Fail(
      "Another run of Firedamp is using the state store. Run this again when it has finished. If "
      "it was killed, the store is free again within {:g} minutes.",
      kLeaseSeconds / 60);
}

}  // namespace

Json RemoteFolder::Call(const std::string& action, Json request) const {
  request["url"] = url_;
  return host_.Call("object_store." + action, request);
}

Lease::Lease(const RemoteFolder& folder) : folder_(folder) {
  const std::vector<std::int64_t> earlier = Numbers();
  if (!earlier.empty()) {
    const auto expiry = [&] {
      const Json text = folder.Call("read", {{"name", LeaseName(earlier.back())}});
      return Member(Json::parse(text.is_null() ? "" : text.get<std::string>(), nullptr, false),
                    "expires");
    };
    Json expires = expiry();
    // On a plain file system, a lease is empty for a moment as it is written.
    if (!expires.is_number()) {
      std::this_thread::sleep_for(std::chrono::seconds(2));
      expires = expiry();
    }
    if (expires.is_number() && expires > SecondsSince1970()) FailAsHeld();
  }
  number_ = earlier.empty() ? 1 : earlier.back() + 1;
  if (folder.Call("create", {{"name", LeaseName(number_)}, {"text", LeaseText(kLeaseSeconds)}}) ==
      false)
    FailAsHeld();
  // Some file systems take the request to create a file as one to replace it.
  if (folder.Call("create", {{"name", LeaseName(number_)}, {"text", LeaseText(0)}}) == true) {
    Fail(
        "The state store cannot create a file only if it is absent, so it could not keep two runs "
        "apart. Upgrade s3fs, gcsfs or adlfs, or give --state-store another store.");
  }
  // Since the listing, other runs may have taken this number and removed it again.
  if (const std::vector<std::int64_t> now = Numbers(); now.empty() || now.back() != number_)
    FailAsHeld();
  for (const std::int64_t number : earlier) folder.Call("remove", {{"name", LeaseName(number)}});
  renewal_ = std::thread([this, released = released_.get_future()] {
    while (released.wait_for(kRenewalPeriod) == std::future_status::timeout) Extend(kLeaseSeconds);
  });
}

Lease::~Lease() {
  released_.set_value();
  renewal_.join();
  Extend(0);
}

void Lease::RequireHeld() const {
  folder_.Call("write", {{"name", LeaseName(number_)}, {"text", LeaseText(kLeaseSeconds)}});
  if (const std::vector<std::int64_t> now = Numbers(); !now.empty() && now.back() == number_)
    return;
  Fail(
      "This run lost its hold on the state store, and another has taken it, so its results were "
      "not stored. Run it again.");
}

// In order.
std::vector<std::int64_t> Lease::Numbers() const {
  std::vector<std::int64_t> numbers;
  for (const std::string& name : Strings(folder_.Call("names"))) {
    std::int64_t number = 0;
    if (name.starts_with(kLeasePrefix))
      std::from_chars(name.data() + kLeasePrefix.size(), name.data() + name.size(), number);
    if (number > 0) numbers.push_back(number);
  }
  std::ranges::sort(numbers);
  return numbers;
}

void Lease::Extend(double seconds) const {
  try {
    folder_.Call("write", {{"name", LeaseName(number_)}, {"text", LeaseText(seconds)}});
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // It then lapses, which RequireHeld finds out before anything is written.
  }
}

}  // namespace firedamp::store
