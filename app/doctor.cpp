#include "core/doctor/doctor.hpp"

#include "app/options.hpp"
#include "core/doctor/json.hpp"
#include "core/process/backend_choice.hpp"

namespace blitlens::app {

int doctor(const Options& options) {
  const ui::GlSession session(options.gl);
  const Diagnosis diagnosis = diagnose(session.factory(), options.devices);
  print_result(options.json ? json_text(json_of(diagnosis)) : to_text(diagnosis));

  // With --strategy, --decoder or --device, the exit status says whether that choice is available.
  require_devices(options.devices);
  for (const auto& [strategy, refusal] : diagnosis.probe_results) {
    if (strategy == options.settings.strategy && refusal) {
      throw Unavailable(refusal_to_use(strategy->id, *refusal));
    }
  }
  if (options.decoder == DecoderChoice::nvdec) {
    Backends backends(options.devices);
    decoder_options(options.decoder, backends);
  }
  return 0;
}

}  // namespace blitlens::app
