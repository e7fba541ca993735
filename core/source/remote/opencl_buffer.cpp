#include "core/source/remote/opencl_buffer.hpp"

#include <utility>
#include <vector>

#include "core/backends/opencl/runtime/api.hpp"

namespace blitlens::remote {
namespace {

/// Holds back the commands that are queued during its lifetime. A driver may otherwise carry out a
/// read into pageable memory within the call that queues it, and wait for the whole queue there.
class QueueHold : Immovable {
 public:
  explicit QueueHold(const cl::Context& context)
      : event_(opencl::make<cl::UserEvent>("clCreateUserEvent", context)) {}
  ~QueueHold() { event_.setStatus(CL_COMPLETE); }

  const cl::Event& event() const { return event_; }

 private:
  cl::UserEvent event_;
};

}  // namespace

struct OpenClBuffer::Handles : Immovable {
  explicit Handles(cl::Context of_queue)
      : context(std::move(of_queue)),
        stamp(opencl::make<cl::Buffer>("clCreateBuffer", context, cl_mem_flags{CL_MEM_READ_WRITE},
                                       sizeof(std::uint32_t), nullptr)) {}
  ~Handles() {
    if (written() != nullptr) {
      written.wait();
    }
  }

  cl::Context context;
  cl::Buffer stamp;
  cl::Event written;
};

OpenClBuffer::OpenClBuffer(const Descriptor& memory, std::size_t capacity)
    : memory_(memory, stamp_bytes + capacity) {}

OpenClBuffer::~OpenClBuffer() = default;

std::uint32_t OpenClBuffer::write(cl_command_queue queue,
                                  const std::function<void(HostAddress)>& enqueue) {
  using opencl::check;
  const cl::CommandQueue commands(queue, true);
  if (const auto context = commands.getInfo<CL_QUEUE_CONTEXT>();
      !handles_ || handles_->context() != context()) {
    handles_ = std::make_unique<Handles>(context);  // waits for a write in another context
  }
  try {
    {
      const QueueHold hold(handles_->context);
      std::vector<cl::Event> earlier{hold.event()};
      if (handles_->written() != nullptr) {
        earlier.push_back(handles_->written);
      }
      check(commands.enqueueFillBuffer(handles_->stamp, ++stamp_, 0, sizeof stamp_, &earlier),
            "clEnqueueFillBuffer");
      enqueue(memory_.start() + stamp_bytes);
      check(commands.enqueueReadBuffer(handles_->stamp, CL_FALSE, 0, sizeof stamp_, memory_.start(),
                                       nullptr, &handles_->written),
            "clEnqueueReadBuffer");
    }
    check(commands.flush(), "clFlush");
  } catch (...) {
    commands
        .finish();  // the event does not cover what was queued, and the memory may be freed next
    handles_.reset();
    throw;
  }
  return stamp_;
}

bool OpenClBuffer::is_idle() const {
  return !handles_ || handles_->written() == nullptr ||
         handles_->written.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() <= CL_COMPLETE;
}

}  // namespace blitlens::remote
