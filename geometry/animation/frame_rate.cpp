#include "geometry/animation/frame_rate.h"

#include <algorithm>
#include <cmath>

namespace haft {

double frame_rate(const Clip& clip) {
    // In frames. It allows for times that were rounded to a tenth of a millisecond.
    constexpr double kOffFrame = 0.007;
    // How much more of the keys a later rate must explain. An importer may have added keys at
    // halves and quarters of a frame, but only where a curve needed them.
    constexpr double kClearlyBetter = 0.1;
    double best = 30;
    double best_share = 0;
    for (const double rate : {30.0, 24.0, 25.0, 30 / 1.001, 24 / 1.001, 60.0, 50.0, 48.0, 120.0}) {
        double on_frames = 0;
        double keys = 0;
        for (const Channel& channel : clip.channels) {
            for (const double time : channel.times) {
                const double frame = (time - channel.times.front()) * rate;
                on_frames += frame > 0 && std::abs(frame - std::round(frame)) < kOffFrame ? 1 : 0;
                keys += frame > 0 ? 1 : 0;
            }
        }
        const double share = on_frames / std::max(keys, 1.0);
        if (share > best_share + kClearlyBetter && (rate <= 30 || share > 0.99)) {
            best = rate;
            best_share = share;
        }
    }
    return best;
}

}  // namespace haft
