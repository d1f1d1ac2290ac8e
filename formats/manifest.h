#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/content_hash.h"
#include "formats/outfit.h"
#include "formats/pairing.h"
#include "geometry/fit.h"
#include "geometry/transform.h"

namespace haft {

/// A socket bound to a body's nodes.
struct Socket {
    std::string name;
    int bone = kNone;
    int hand = kNone;         ///< kNone on a mount.
    Mat4 world_from_bone{1};  ///< At rest.
    Frame frame;
    Mat4 bone_from_socket{1};  ///< With the bone's rest scale divided out.
    std::optional<Fist> fist;  ///< Absent where none was given and no item needs one.
    std::string assumption;    ///< How the fist was found, where the recipe does not say.
};

enum class Verdict { kUnchecked, kPassed, kFailed };

struct ManifestHold {
    std::string socket;
    std::string item;
    int bone = kNone;
    Fit fit;
    Transform placement;  ///< Of the item's node, as a child of `bone`.
};

struct ManifestPairing {
    std::string name;
    Verdict result = Verdict::kUnchecked;
    PairingHashes hashes;
    std::vector<ManifestHold> holds;
    std::size_t accepted_findings = 0;  ///< How many a baseline let through.
    std::optional<Outfit> outfit;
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

/// The text of BODY.manifest.json.
[[nodiscard]] std::string manifest_json(const Manifest& manifest);

}  // namespace haft
