// Takes other libraries' arrays, and gives their memory back once our queued work is done with it.
// blitlens/_arrays.py chooses the protocol and the stream.

#include <algorithm>
#include <bit>
#include <chrono>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

#include <fmt/format.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>
#include <unistd.h>

#include "integrations/python/dlpack.hpp"
#include "integrations/python/element_names.hpp"
#include "integrations/python/gil.hpp"

namespace blitlens::python {
namespace {

/// Holds borrowed device memory until the work that uses it has finished, so that no caller waits.
/// Its thread runs only while there is something to hold.
class LateReturns {
 public:
  /// It is never destroyed, since its thread may outlast the interpreter.
  static LateReturns& instance() {
    static auto* const returns = new LateReturns;
    return *returns;
  }

  void add(Owner memory, int device, const cuda::Fence& last_use) {
    const std::scoped_lock lock(mutex_);
    held_.push_back({std::move(memory), device, last_use});
    if (!is_running_ && !is_stopped_) {
      std::thread(&LateReturns::run, this).detach();
      is_running_ = true;
    }
  }

  /// Ends the thread before the interpreter and CUDA shut down. What is still held stays so.
  void stop() {
    if (getpid() != process_) {  // a forked child has the state, but not the thread
      return;
    }
    std::unique_lock lock(mutex_);
    is_stopped_ = true;
    ended_.wait(lock, [this] { return !is_running_; });
  }

 private:
  struct Loan {
    Owner memory;
    int device;
    cuda::Fence last_use;
  };

  static bool has_ended(const Loan& loan) {
    try {
      const cuda::DeviceScope scope(loan.device);
      return loan.last_use.is_done();
    } catch (const std::exception&) {
      return true;  // a device that has failed reads nothing more
    }
  }

  void run() {
    std::list<Loan> watched;
    std::unique_lock lock(mutex_);
    while (!is_stopped_ && !(held_.empty() && watched.empty())) {
      watched.splice(watched.end(), held_);
      lock.unlock();  // returning a loan takes the GIL, which a caller of `add` may hold
      watched.remove_if(has_ended);
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      lock.lock();
    }
    held_.splice(held_.end(), watched);
    is_running_ = false;
    ended_.notify_all();
  }

  const pid_t process_ = getpid();
  std::mutex mutex_;
  std::condition_variable ended_;
  std::list<Loan> held_;
  bool is_running_ = false;
  bool is_stopped_ = false;
};

/// The stream that our work is queued on, and the one on which the lender orders its own use of the
/// array, if that is known.
struct LoanStreams {
  std::uintptr_t ours = 0;
  std::optional<std::uintptr_t> lenders;
};

/// If the lender's stream is known, ours waits for it now, and it waits for ours once the array is
/// dropped. Otherwise the lender has made ours wait, and gets its memory back when ours is done.
Array borrowed_array(Elements elements, Owner memory, bool is_read_only, LoanStreams streams) {
  cudaStream_t stream = stream_from_handle(streams.ours);
  if (!elements.device || streams.lenders == streams.ours) {
    return {std::move(elements), std::move(memory), stream, is_read_only};
  }
  if (streams.lenders) {
    const OnDevice scope(elements.device);
    cuda::Fence(stream_from_handle(*streams.lenders)).hold(stream);
  }
  Owner loan(nullptr, [memory, device = *elements.device, stream, streams](const void*) mutable {
    try {
      const cuda::DeviceScope scope(device);
      const cuda::Fence last_use(stream);
      if (streams.lenders) {
        last_use.hold(stream_from_handle(*streams.lenders));
      } else {
        LateReturns::instance().add(std::move(memory), device, last_use);
      }
    } catch (const std::exception&) {
      memory.reset();  // the device has failed, which the call that used the array reports
    }
  });
  return {std::move(elements), std::move(loan), stream, is_read_only};
}

Array array_from_capsule(nb::handle capsule, std::uintptr_t stream,
                         std::optional<std::uintptr_t> lenders_stream) {
  dlpack::Opened opened = dlpack::open(capsule);
  return borrowed_array(std::move(opened.elements), std::move(opened.owner), opened.is_read_only,
                        {stream, lenders_stream});
}

ElementType element_type_of_kind(char kind, std::size_t size, std::string_view description) {
  for (const ElementNames& names : element_names) {
    if (kind != 0 && names.kind == kind && element_size(names.type) == size) {
      return names.type;
    }
  }
  throw nb::type_error(fmt::format("an image holds booleans, integers or real numbers of 8 to 64 "
                                   "bits, and not the type '{}'",
                                   description)
                           .c_str());
}

constexpr char foreign_byte_order = std::endian::native == std::endian::little ? '>' : '<';

/// Describes the array of a `__cuda_array_interface__`.
Elements elements_of_interface(const nb::dict& interface) {
  const auto typestr = nb::cast<std::string_view>(interface["typestr"]);
  const bool is_plain = typestr.size() == 3 && typestr[0] != foreign_byte_order;
  const ElementType type =
      element_type_of_kind(is_plain ? typestr[1] : '\0', is_plain ? typestr[2] - '0' : 0, typestr);
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  void* data = reinterpret_cast<void*>(nb::cast<std::uintptr_t>(interface["data"][0]));
  Elements elements = Elements::packed(data, type, nb::cast<Extents>(interface["shape"]), {});
  if (interface.contains("strides") && !interface["strides"].is_none()) {
    elements.strides = nb::cast<Extents>(interface["strides"]);
  }
  if (elements.strides.size() != elements.shape.size() ||
      std::ranges::any_of(elements.shape, [](std::int64_t extent) { return extent < 0; })) {
    throw nb::value_error("__cuda_array_interface__ has an impossible shape or strides");
  }
  if (interface.contains("mask") && !interface["mask"].is_none()) {
    throw nb::type_error("masked arrays are not supported");
  }
  elements.device = elements.count() > 0 ? cuda::device_of(data) : cuda::current_device();
  return elements;
}

Array array_from_interface(nb::handle lender, const nb::dict& interface, std::uintptr_t stream,
                           std::optional<std::uintptr_t> lenders_stream) {
  return borrowed_array(elements_of_interface(interface), owner_of(lender),
                        nb::cast<bool>(interface["data"][1]), {stream, lenders_stream});
}

/// NumPy's letter for the kind of a buffer's format, which has no prefix.
char kind_of_format(std::string_view format) {
  const auto is_among = [&](std::string_view letters) {
    return format.size() == 1 && letters.find(format[0]) != std::string_view::npos;
  };
  if (is_among("bhilqn")) {
    return 'i';
  }
  if (is_among("BHILQNc")) {
    return 'u';
  }
  if (is_among("efd")) {
    return 'f';
  }
  return format == "?" ? 'b' : '\0';
}

Array with_bytes_swapped(const Array& array) {
  const WithoutGil unlocked;
  const Array swapped = array.copy();
  const std::size_t size = element_size(array.type());
  std::byte* element = swapped.elements().data;
  for (std::int64_t left = swapped.elements().count(); left > 0; --left, element += size) {
    std::reverse(element, element + size);
  }
  return {swapped.elements(), std::make_shared<Array>(swapped), nullptr, true};
}

/// `dtype`, if it is given, replaces the buffer's own type by another of the same size.
Array array_from_buffer(const nb::memoryview& view, std::optional<std::string_view> dtype) {
  const Py_buffer& buffer = *PyMemoryView_GET_BUFFER(view.ptr());
  const std::string_view whole_format = buffer.format != nullptr ? buffer.format : "B";
  const std::string_view format =
      whole_format.substr(std::min(whole_format.find_first_not_of("@=<>!"), whole_format.size()));
  if (buffer.suboffsets != nullptr) {
    throw nb::type_error("the buffer's rows are not in one block of memory");
  }
  const Elements elements{
      .data = static_cast<std::byte*>(buffer.buf),
      .type = dtype ? element_type_named(*dtype)
                    : element_type_of_kind(kind_of_format(format), buffer.itemsize, whole_format),
      .shape = Extents(buffer.shape, buffer.shape + buffer.ndim),
      .strides = Extents(buffer.strides, buffer.strides + buffer.ndim)};
  const Array array(elements, owner_of(view), nullptr, buffer.readonly != 0);
  const char order = whole_format.starts_with('!') ? '>' : whole_format.front();
  return order == foreign_byte_order && buffer.itemsize > 1 ? with_bytes_swapped(array) : array;
}

}  // namespace

void bind_lending(nb::module_& module) {
  using namespace nb::literals;
  module.def("from_capsule", &array_from_capsule, "capsule"_a, "stream"_a = 0,
             "lenders_stream"_a = nb::none());
  module.def("from_interface", &array_from_interface, "lender"_a, "interface"_a, "stream"_a,
             "lenders_stream"_a.none());
  module.def("device_of_interface",
             [](const nb::dict& interface) { return elements_of_interface(interface).device; });
  module.def("from_buffer", &array_from_buffer, "view"_a, "dtype"_a = nb::none());

  LateReturns::instance();
  nb::module_::import_("atexit").attr("register")(nb::cpp_function([] {
    const WithoutGil unlocked;
    LateReturns::instance().stop();
  }));
}

}  // namespace blitlens::python
