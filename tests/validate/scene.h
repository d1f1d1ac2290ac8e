#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tests/support/damage.h"
#include "validate/penetration/clip_check.h"

namespace haft::test {

/// How near the worst a sampled depth is promised to be, in millimetres.
constexpr double kSampledMm = 0.5;

/// The same for continuous time.
[[nodiscard]] double continuous_mm(double depth_mm);

[[nodiscard]] Channel keyed(int node, Property property, Interpolation interpolation,
                            std::vector<double> times, std::vector<Vec4> values);

/// A quaternion as a channel holds it.
[[nodiscard]] Vec4 rotation_key(const Vec3& axis, double angle_degrees);

/// A body and what it holds, built in code. Node 0 is the root, and node 1 a socket below it.
struct Scene {
    static constexpr int kRoot = 0;
    static constexpr int kSocket = 1;

    Scene();

    int add_node(const std::string& name, int parent = kRoot, const Vec3& translation = Vec3(0));

    /// A rigid piece, on a node of its own.
    int add_piece(const std::string& name, const Mesh& mesh, int parent = kRoot);

    /// A piece whose vertex v has the weight `weights[v][j]` on `joints[j]`, bound at rest.
    int add_skin(const std::string& name, const Mesh& mesh, const std::vector<int>& joints,
                 const std::vector<std::vector<double>>& weights);

    /// Hangs an item of named parts on a bone.
    Attachment& hold(const std::vector<std::pair<std::string, Mesh>>& parts, int bone = kSocket);
    Attachment& hold_blade(const Mesh& mesh) { return hold({{"blade", mesh}}); }

    /// A garment of named parts, weighted as `add_skin` is. Its mesh is bound in units of `unit`
    /// metres.
    Attachment& wear(const std::vector<std::pair<std::string, Mesh>>& parts,
                     const std::vector<int>& joints,
                     const std::vector<std::vector<double>>& weights, double unit = 1);

    /// One that a single bone moves.
    Attachment& wear(const Mesh& mesh, int bone);

    void add_clip(std::vector<Channel> channels);

    [[nodiscard]] Pairing pairing() const;

    /// With no clip it checks the rest pose.
    [[nodiscard]] PairingResult check(const validate::CheckSettings& settings = {}) const;

    /// The deepest finding or contact, or 0.
    [[nodiscard]] double depth_mm(const validate::CheckSettings& settings = {}) const;

    Body body;
    std::vector<Attachment> attachments;
};

}  // namespace haft::test
