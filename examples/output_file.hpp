#pragma once

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <initializer_list>
#include <span>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>

// A file that is written whole or not at all: an older one stays until the new one is complete, which then
// has its permissions.
class output_file {
 public:
  // Throws if the path cannot be written, so that a program finds out before it does its work.
  explicit output_file(std::string path) : path_(std::move(path)) {
    std::error_code error;
    target_ = std::filesystem::absolute(path_, error);
    if (!error) target_ = std::filesystem::weakly_canonical(target_, error);  // Writes through a link.
    if (error) fail(error.value());
    if (std::filesystem::exists(target_)) {
      if (!std::filesystem::is_regular_file(target_))
        throw std::runtime_error("cannot write '" + path_ + "': it is not a regular file");
      if (access(target_.c_str(), W_OK) != 0) fail(errno);
    }
    if (access((target_.parent_path() / ".").c_str(), W_OK) != 0) fail(errno);
  }

  void write(std::initializer_list<std::span<const std::byte>> parts) const {
    const auto draft = target_.parent_path() / ("seethru-" + std::to_string(getpid()) + ".part");
    std::FILE* const file = std::fopen(draft.c_str(), "wbx");
    if (file == nullptr) fail(errno);
    int error = 0;
    std::error_code none_yet;
    if (const auto older = std::filesystem::status(target_, none_yet);
        !none_yet && fchmod(fileno(file), static_cast<mode_t>(older.permissions())) != 0)
      error = errno;
    for (const auto part : parts)
      if (std::fwrite(part.data(), 1, part.size(), file) != part.size()) error = errno;
    if (std::fclose(file) != 0) error = errno;
    if (error == 0 && std::rename(draft.c_str(), target_.c_str()) != 0) error = errno;
    if (error == 0) return;
    std::remove(draft.c_str());
    fail(error);
  }

 private:
  [[noreturn]] void fail(int error) const {
    throw std::system_error(error, std::generic_category(), "cannot write '" + path_ + "'");
  }

  std::string path_;
  std::filesystem::path target_;
};
