// Errors as values with a reason.
#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

namespace ew {

enum class Code {
  ok,
  invalid,      ///< The request breaks a rule of the semantics.
  unsupported,  ///< The request is valid, but this implementation declines it.
  unavailable,  ///< The back end cannot run on this machine.
  failed,       ///< Something below us (a driver, the operating system) reported an error.
};

class [[nodiscard]] Status {
 public:
  Status() = default;
  Status(Code code, std::string reason)
      : code_(code),
        owner_(std::make_shared<const std::string>(std::move(reason))),
        reason_(owner_->c_str()) {}

  /// A status that allocates nothing. `reason` must outlive it.
  static Status literal(Code code, const char* reason) noexcept {
    Status status;
    status.code_ = code;
    status.reason_ = reason;
    return status;
  }

  bool ok() const noexcept { return code_ == Code::ok; }
  explicit operator bool() const noexcept { return ok(); }
  Code code() const noexcept { return code_; }
  std::string reason() const { return reason_; }

  /// Throws `Error` unless ok, for callers who prefer exceptions.
  void check() const;

 private:
  Code code_ = Code::ok;
  std::shared_ptr<const std::string> owner_;
  const char* reason_ = "";
};

/// Thrown only by `Status::check` and `Result::value`.
class Error : public std::runtime_error {
 public:
  explicit Error(const Status& status)
      : std::runtime_error(status.reason()), code_(status.code()) {}
  Code code() const noexcept { return code_; }

 private:
  Code code_;
};

inline void Status::check() const {
  if (!ok()) throw Error(*this);
}

/// A status with `Code::invalid`.
inline Status invalid(std::string reason) { return {Code::invalid, std::move(reason)}; }

/// A value, or the status that says why there is none.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  /// An ok status has no value to give, and becomes a failure.
  Result(Status failure)
      : status_(failure.ok() ? Status::literal(Code::failed, "a result was made with no value")
                             : std::move(failure)) {}

  bool ok() const noexcept { return value_.has_value(); }
  explicit operator bool() const noexcept { return ok(); }
  const Status& status() const noexcept { return status_; }

  /// The value; throws `Error` if there is none.
  const T& value() const& {
    status_.check();
    return *value_;
  }
  T value() && {
    status_.check();
    return std::move(*value_);
  }

  /// Unchecked access.
  T& operator*() & { return *value_; }
  const T& operator*() const& { return *value_; }
  T* operator->() { return &*value_; }
  const T* operator->() const { return &*value_; }

 private:
  std::optional<T> value_;
  Status status_;
};

}  // namespace ew
