#include "core/gl/query_span.hpp"

#include "core/gl/api.hpp"
#include "core/gl/context.hpp"

namespace blitlens::gl {
namespace {

Name new_query() {
  return Name::generate(glGenQueries, [](GLuint name) { glDeleteQueries(1, &name); });
}

bool has_result(const Name& query) {
  GLint available = GL_FALSE;
  glGetQueryObjectiv(query.get(), GL_QUERY_RESULT_AVAILABLE, &available);
  return available != GL_FALSE;
}

GLint64 timestamp_ns(const Name& query) {
  GLint64 result = 0;
  glGetQueryObjecti64v(query.get(), GL_QUERY_RESULT, &result);
  return result;
}

/// The time between two timestamps. Empty if the driver has no timer, and so reports 0.
std::optional<Duration> between(GLint64 begin_ns, GLint64 end_ns) {
  if (begin_ns == 0 || end_ns < begin_ns) {
    return std::nullopt;
  }
  return Duration(end_ns - begin_ns);
}

}  // namespace

QuerySpan::QuerySpan()
    : begin_(new_query()), end_(new_query()), must_flush_(renderer().starts_with("llvmpipe")) {}

void QuerySpan::begin() {
  glQueryCounter(begin_.get(), GL_TIMESTAMP);
  if (must_flush_) {
    glFlush();
  }
}

void QuerySpan::end() {
  glQueryCounter(end_.get(), GL_TIMESTAMP);
}

bool QuerySpan::is_ready() {
  return has_result(end_);
}

std::optional<Duration> QuerySpan::elapsed() {
  return between(timestamp_ns(begin_), timestamp_ns(end_));
}

std::optional<Clock::time_point> QuerySpan::started() {
  GLint64 now_ns = 0;
  glGetInteger64v(GL_TIMESTAMP, &now_ns);
  return Clock::now() - Duration(now_ns - timestamp_ns(begin_));
}

LatencySpan::LatencySpan() : end_(new_query()) {}

void LatencySpan::begin() {
  glGetInteger64v(GL_TIMESTAMP, &begin_ns_);
}

void LatencySpan::end() {
  glQueryCounter(end_.get(), GL_TIMESTAMP);
}

bool LatencySpan::is_ready() {
  return has_result(end_);
}

std::optional<Duration> LatencySpan::elapsed() {
  return between(begin_ns_, timestamp_ns(end_));
}

}  // namespace blitlens::gl
