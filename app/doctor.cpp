#include "core/diagnose/doctor.hpp"

#include "app/options.hpp"
#include "core/diagnose/json.hpp"

namespace blitlens::app {

int doctor(const Options& options) {
  const ui::GlSession session(options.gl);
  const Diagnosis diagnosis = diagnose(session.factory(), options.devices);
  print_result(options.json ? json_text(json_of(diagnosis)) : to_text(diagnosis));

  // With --strategy, --decoder or --device, the exit status answers for that one.
  require_devices(options.devices);
  for (const auto& [strategy, refusal] : diagnosis.verdicts) {
    if (strategy == options.settings.strategy && refusal) {
      throw Unavailable(refusal_to_use(*strategy, *refusal));
    }
  }
  if (options.decoder == DecoderChoice::nvdec) {
    Backends backends(options.devices);
    decoder_options(options.decoder, backends);
  }
  return 0;
}

}  // namespace blitlens::app
