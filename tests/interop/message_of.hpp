// For calls from Python, which no exception may reach.
#pragma once

#include <seethru/platform/error.hpp>

#include <string>

/// Null, or the message of the error that `call` throws.
template <class Call>
const char* message_of(const Call& call) {
  thread_local std::string message;
  try {
    call();
    return nullptr;
  } catch (const seethru::error& error) {
    message = error.what();
    return message.c_str();
  }
}
