#include "warehouse/adbc.hpp"

#include <dlfcn.h>

#include <cstring>

#include "core/text.hpp"

namespace firedamp::warehouse {
namespace {

std::string StateOf(const AdbcError& error) {
  return {error.sqlstate, strnlen(error.sqlstate, sizeof error.sqlstate)};
}

// A loaded driver, and the turning of its statuses into exceptions.
class Driver {
 public:
  explicit Driver(const AdbcSource& source) : classify_(source.classify) {
    // Never closed: engines keep threads and statics alive past their last connection.
    void* library = dlopen(source.library.c_str(), RTLD_NOW | RTLD_LOCAL);
    void* entry = library == nullptr ? nullptr : dlsym(library, source.entry_point.c_str());
    if (entry == nullptr) Fail("Cannot load the database driver: {}. Reinstall it.", dlerror());
    Call(reinterpret_cast<AdbcDriverInitFunc>(entry), ADBC_VERSION_1_1_0, &api_);
  }

  const AdbcDriver* operator->() const { return &api_; }

  template <typename Function, typename... Arguments>
  void Call(Function function, Arguments... arguments) const {
    AdbcError error{};
    if (function(arguments..., &error) == ADBC_STATUS_OK) return;
    const std::string message = error.message == nullptr ? "" : error.message;
    const std::string state = StateOf(error);
    if (error.release != nullptr) error.release(&error);
    Throw(message, state);
  }

  // For releasing and cancelling, where a failure leaves nothing to be done.
  template <typename Function, typename Handle>
  void Try(Function function, Handle* handle) const noexcept {
    if (function == nullptr || handle->private_data == nullptr) return;
    AdbcError error{};
    function(handle, &error);
    if (error.release != nullptr) error.release(&error);
  }

  [[noreturn]] void Throw(std::string_view message, std::string_view state) const {
    throw SqlError(classify_(message, state),
                   message.empty() ? "The driver gave no reason." : std::string(Trim(message)));
  }

 private:
  AdbcDriver api_{};
  SqlError::Kind (*classify_)(std::string_view, std::string_view);
};

template <typename Handle, auto kRelease>
class Owned {
 public:
  explicit Owned(const Driver& driver) : driver_(driver) {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { driver_.Try(driver_.operator->()->*kRelease, &handle_); }

  Handle* get() { return &handle_; }

 private:
  const Driver& driver_;
  Handle handle_{};
};

class Statement : public BatchReader {
 public:
  Statement(const Driver& driver, AdbcConnection* connection, const std::string& sql)
      : driver_(driver), statement_(driver) {
    driver.Call(driver->StatementNew, connection, statement_.get());
    driver.Call(driver->StatementSetSqlQuery, statement_.get(), sql.c_str());
  }

  void Execute() {
    driver_.Call(driver_->StatementExecuteQuery, statement_.get(), nullptr, nullptr);
  }

  void Open() {
    driver_.Call(driver_->StatementExecuteQuery, statement_.get(), stream_.get(), nullptr);
    Check(stream_->get_schema(stream_.get(), schema_.get()));
  }

  const ArrowSchema& schema() const override { return *schema_; }

  std::optional<Batch> Next() override {
    if (has_ended_) return std::nullopt;  // DuckDB 1 raises an error if it is asked again.
    Batch batch;
    Check(stream_->get_next(stream_.get(), batch.get()));
    has_ended_ = batch->release == nullptr;
    if (has_ended_) return std::nullopt;
    return batch;
  }

 private:
  void Check(int status) {
    if (status == 0) return;
    AdbcStatusCode code = ADBC_STATUS_OK;
    const char* message = stream_->get_last_error(stream_.get());
    const AdbcError* details = driver_->ErrorFromArrayStream == nullptr
                                   ? nullptr
                                   : driver_->ErrorFromArrayStream(stream_.get(), &code);
    driver_.Throw(message == nullptr ? "" : message, details == nullptr ? "" : StateOf(*details));
  }

  const Driver& driver_;
  Owned<AdbcStatement, &AdbcDriver::StatementRelease> statement_;
  ArrowOwner<ArrowArrayStream> stream_;
  ArrowOwner<ArrowSchema> schema_;
  bool has_ended_ = false;
};

struct Database {
  explicit Database(const AdbcSource& source) : driver(source) {
    driver.Call(driver->DatabaseNew, handle.get());
    for (const auto& [key, value] : source.options) {
      driver.Call(driver->DatabaseSetOption, handle.get(), key.c_str(), value.c_str());
    }
    driver.Call(driver->DatabaseInit, handle.get());
  }

  Driver driver;
  Owned<AdbcDatabase, &AdbcDriver::DatabaseRelease> handle{driver};
};

class AdbcSession : public Connection {
 public:
  explicit AdbcSession(std::shared_ptr<Database> database) : database_(std::move(database)) {
    driver_.Call(driver_->ConnectionNew, connection_.get());
    driver_.Call(driver_->ConnectionInit, connection_.get(), database_->handle.get());
  }

  const std::shared_ptr<Database>& database() const { return database_; }

  void Execute(const std::string& sql) override {
    Statement(driver_, connection_.get(), sql).Execute();
  }

  void ForEachRow(const std::string& sql, const std::function<void(Row)>& visit) override {
    const BatchStream stream = Stream(sql);
    while (const std::optional<Batch> batch = stream->Next()) {
      for (std::int64_t row = 0; row < (*batch)->length; ++row) {
        Row values;
        for (std::int64_t column = 0; column < (*batch)->n_children; ++column) {
          values.push_back(
              TextAt(*stream->schema().children[column], *(*batch)->children[column], row));
        }
        visit(std::move(values));
      }
    }
  }

  BatchStream Stream(const std::string& sql) override {
    auto statement = std::make_unique<Statement>(driver_, connection_.get(), sql);
    statement->Open();
    return statement;
  }

  void Cancel() override { driver_.Try(driver_->ConnectionCancel, connection_.get()); }

 private:
  std::shared_ptr<Database> database_;
  const Driver& driver_ = database_->driver;
  Owned<AdbcConnection, &AdbcDriver::ConnectionRelease> connection_{driver_};
};

}  // namespace

std::unique_ptr<Connection> ConnectAdbc(const AdbcSource& source) {
  return std::make_unique<AdbcSession>(std::make_shared<Database>(source));
}

std::unique_ptr<Connection> ConnectBeside(const Connection& other) {
  return std::make_unique<AdbcSession>(dynamic_cast<const AdbcSession&>(other).database());
}

}  // namespace firedamp::warehouse
