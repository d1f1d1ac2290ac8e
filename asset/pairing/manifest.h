#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "asset/pairing/fit.h"
#include "asset/pairing/outfit.h"
#include "asset/pairing/pairing.h"
#include "asset/pairing/pairing_hashes.h"
#include "asset/pairing/socket.h"
#include "geometry/math/transform.h"

namespace haft {

enum class Verdict { kUnchecked, kPassed, kFailed };

struct ManifestHold {
    std::string socket;
    std::string item;
    int bone = kNone;
    Fit fit;
    Transform placement;   ///< Of the item's node, as a child of `bone`.
    bool visited = false;  ///< The item is here only in the clips that move it.
    std::vector<SecondHand> second_hands;
};

struct ManifestPairing {
    std::string name;
    Verdict result = Verdict::kUnchecked;
    PairingHashes hashes;
    std::vector<ManifestHold> holds;
    std::size_t accepted_findings = 0;  ///< How many a baseline let through.
    std::optional<Outfit> outfit;
    std::string mend_file;  ///< The GLB of its mended clips, or empty where it has none.
    std::vector<std::string> mended_clips;
    std::vector<ClipSpan> spans;
    std::vector<Move> moves;
};

/// A model that was split off the body. It hangs at its socket's place.
struct ManifestPart {
    std::string name;
    std::string file;
    std::string socket;
};

struct Manifest {
    std::shared_ptr<const Body> body;
    std::vector<Socket> sockets;
    std::vector<ManifestPairing> pairings;
    std::map<std::string, std::string> assets;   ///< Each file's hash, by its name.
    std::map<std::string, std::string> sources;  ///< The same, of the body's own files.
    std::optional<double> fps;                   ///< Where the results come from sampled poses.
    std::vector<ManifestPart> parts;
};

}  // namespace haft
