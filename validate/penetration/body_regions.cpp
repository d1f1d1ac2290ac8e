#include "validate/penetration/body_regions.h"

#include <algorithm>

#include "geometry/animation/bone_regions.h"

namespace haft::validate {
namespace {

// Passes over a parent with no skin of its own in this piece.
int region_above(const Model& model, const BodySurface& body, const BodyLabel& label) {
    for (int bone = model.nodes[label.region].parent; bone != kNone;
         bone = model.nodes[bone].parent) {
        if (std::ranges::any_of(body.labels, [&](const BodyLabel& other) {
                return other.piece == label.piece && other.region == bone;
            })) {
            return bone;
        }
    }
    return kNone;
}

}  // namespace

std::vector<int> region_of_each_bone(const Model& model, const RiggedSurface& surface) {
    std::vector<double> areas(model.nodes.size());
    for (const RiggedShell& shell : surface.shells) {
        for (const Face& face : shell.faces) {
            const auto [a, b, c] = face.vertices;
            const std::vector<Vec3>& rest = surface.rest;
            const double area = glm::length(glm::cross(rest[b] - rest[a], rest[c] - rest[a])) / 2;
            areas[bone_of_triangle(model, face.source)] += area;
        }
    }
    return regions_by_area(model.nodes, std::move(areas));
}

void note_region(const Model& model, const BodySurface& body, int label,
                 std::span<const int> nearby, FindingSubject& subject) {
    const BodyLabel& own = body.labels[label];
    subject.region = own.region;
    std::vector<int> near_regions{own.region};
    for (const int other : nearby) {
        if (body.labels[other].piece == own.piece) {
            near_regions.push_back(body.labels[other].region);
        }
    }
    std::vector<int> jointed_regions{region_above(model, body, own)};
    for (const BodyLabel& other : body.labels) {
        if (other.piece == own.piece && region_above(model, body, other) == own.region) {
            jointed_regions.push_back(other.region);
        }
    }
    for (std::size_t bone = 0; bone < model.nodes.size(); ++bone) {
        if (std::ranges::count(near_regions, body.region_of_bone[bone]) > 0) {
            subject.nearby_bones.push_back(model.nodes[bone].name);
        } else if (std::ranges::count(jointed_regions, body.region_of_bone[bone]) > 0) {
            subject.jointed_bones.push_back(model.nodes[bone].name);
        }
    }
}

}  // namespace haft::validate
