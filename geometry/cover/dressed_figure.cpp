#include "geometry/cover/dressed_figure.h"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <map>
#include <tuple>

#include "geometry/animation/bone_regions.h"
#include "geometry/cover/lids.h"
#include "geometry/math/direction.h"
#include "geometry/query/point_tree.h"

namespace haft {
namespace {

constexpr double kPersonHeight = 1.8;
constexpr double kFlatLidRadii = 3;         // The lid of an armhole reaches well below the arm.
constexpr double kLargestOutgrowth = 0.25;  // Of the area of the region that it grows from.
constexpr double kVanishedSize = 0.002;
constexpr double kWeightRounding = 1e-4;  // In metres, for weights that do not quite sum to 1.

/// The area, and the first and second moments, of some triangles.
struct SkinMoments {
    double area = 0;
    Vec3 first{0};
    Mat3 second{0};

    void add(const Vec3& a, const Vec3& b, const Vec3& c) {
        const double more = glm::length(glm::cross(b - a, c - a)) / 2;
        area += more;
        first += more * (a + b + c) / 3.0;
        for (const Vec3& point : {a, b, c, a + b + c}) {
            second += glm::outerProduct(point, point) * (more / 12);
        }
    }

    // The longest principal axis, less the radius at each end: a limb's axis, or a head's centre.
    [[nodiscard]] std::array<Vec3, 2> core() const {
        const Vec3 centre = first / area;
        const Mat3 spread = second / area - glm::outerProduct(centre, centre);
        Vec3 axis(0.53, 0.61, 0.59);
        for (int step = 0; step < 64; ++step) {
            axis = unit_or_zero(spread * axis);
        }
        const double along = std::max(0.0, glm::dot(axis, spread * axis));
        const double across = std::max(0.0, spread[0][0] + spread[1][1] + spread[2][2] - along) / 2;
        const Vec3 half = axis * std::max(0.0, std::sqrt(3 * along) - std::sqrt(3 * across));
        return {centre - half, centre + half};
    }
};

class FigureDresser {
public:
    explicit FigureDresser(const Model& body) : body_(body), rest_(rest_pose(body)) {}

    void add_skin(const RiggedSurface& skin) {
        FigureLayer layer = start_layer(skin);
        for (int index = 0; index < std::ssize(skin.shells); ++index) {
            const RiggedShell& shell = skin.shells[index];
            if (shell.is_cloth) {
                continue;
            }
            const bool sheet = !is_solid(shell.solidity);
            const bool inward = !sheet && volume_of(shell, skin) < 0;
            for (const Face& face : shell.faces) {
                if (face.kind != FaceKind::kCap) {
                    add_face(layer, {&skin}, face, inward);
                    made_.faces.push_back({.shell = index, .sheet = sheet});
                }
            }
        }
        layer.end_vertex = vertex_count();
        made_.scale = std::max(1.0, bounds(made_.vertices.rest).longest_side() / kPersonHeight);
        add_cores(layer);
        finish_layer(std::move(layer), made_.faces);
    }

    // Returns its lids, which it leaves out.
    std::vector<Face> add_piece(const WornSurface& piece) {
        std::vector<Face> faces;
        std::vector<Triangle> triangles;
        for (const RiggedShell& shell : piece.surface->shells) {
            for (const Face& face : shell.faces) {
                if (face.kind != FaceKind::kCap) {
                    faces.push_back(face);
                    triangles.push_back(face.vertices);
                }
            }
        }
        const TriangleTree& skin = made_.layers[kSkinLayer].tree.front();
        const std::vector<bool> is_lid = lids_across(
            bones_, rest_positions(piece), triangles,
            [&skin](const Vec3& point) { return std::sqrt(skin.nearest(point).squared_distance); },
            kFlatLidRadii);
        std::vector<Face> cloth;
        std::vector<Face> lids;
        for (std::size_t at = 0; at < faces.size(); ++at) {
            (is_lid[at] ? lids : cloth).push_back(faces[at]);
        }
        if (cloth.empty()) {
            cloth.swap(lids);
        }
        add_layer(piece, cloth);
        return lids;
    }

    void add_layer(const WornSurface& piece, std::span<const Face> faces) {
        FigureLayer layer = start_layer(*piece.surface);
        for (const Face& face : faces) {
            add_face(layer, piece, face, false);
        }
        layer.end_vertex = vertex_count();
        std::map<std::uint32_t, Box> reaches;
        for (std::uint32_t vertex = layer.first_vertex; vertex < layer.end_vertex; ++vertex) {
            for (const auto& [deformer, value] : made_.vertices.terms_of(vertex)) {
                reaches[deformer].add(Vec3(value) / value.w);
            }
        }
        layer.reaches.assign(reaches.begin(), reaches.end());
        finish_layer(std::move(layer), {});
    }

    DressedFigure take() { return std::move(made_); }

private:
    static constexpr std::uint32_t kUnused = ~std::uint32_t{0};

    static double volume_of(const RiggedShell& shell, const RiggedSurface& surface) {
        double volume = 0;
        for (const Face& face : shell.faces) {
            volume += glm::dot(surface.rest[face.vertices[0]] - surface.rest[0],
                               area_normal(surface.rest, face.vertices));
        }
        return volume;
    }

    [[nodiscard]] std::uint32_t vertex_count() const {
        return static_cast<std::uint32_t>(made_.vertices.rest.size());
    }

    FigureLayer start_layer(const RiggedSurface& surface) {
        numbers_.assign(surface.rest.size(), kUnused);
        return {.first_vertex = vertex_count()};
    }

    std::uint32_t deformer_for(int node, int morph_node, int morph_target) {
        std::vector<Deformer>& all = made_.vertices.deformers;
        const auto [entry, added] = deformers_.try_emplace({node, morph_node, morph_target},
                                                           static_cast<std::uint32_t>(all.size()));
        if (added) {
            all.push_back({.node = node, .morph_node = morph_node, .morph_target = morph_target});
            at_rest_.push_back(world_from_deformer(all.back(), rest_));
        }
        return entry->second;
    }

    std::uint32_t add_vertex() {
        Vec3 position(0);
        for (const auto& [deformer, value] : terms_) {
            position += Vec3(at_rest_[deformer] * value);
        }
        add_rigged_vertex(made_.vertices, position, terms_);
        terms_.clear();
        return vertex_count() - 1;
    }

    WeightedTerm figure_term(const WornSurface& from, const WeightedTerm& term) {
        const Deformer& own = from.surface->deformers[term.deformer];
        const bool rigid = from.bone != kNone;
        return {deformer_for(rigid ? from.bone : own.node, own.morph_node, own.morph_target),
                (rigid ? from.bone_from_item : own.node_from_local) * term.value};
    }

    std::vector<Vec3> rest_positions(const WornSurface& piece) {
        std::vector<Vec3> positions(piece.surface->rest.size(), Vec3(0));
        for (std::uint32_t vertex = 0; vertex < positions.size(); ++vertex) {
            for (const WeightedTerm& term : piece.surface->terms_of(vertex)) {
                const auto [deformer, value] = figure_term(piece, term);
                positions[vertex] += Vec3(at_rest_[deformer] * value);
            }
        }
        return positions;
    }

    // From the joint of each region to that of the region above it. A bone that ends at the crown
    // or at a toe's tip has no region, so a piece that is too small there is not taken for a lid.
    void find_bones(const std::map<int, SkinMoments>& regions) {
        const auto is_joint = [this](int node) {
            return std::ranges::any_of(body_.skins, [node](const Skin& skin) {
                return std::ranges::count(skin.joints, node) != 0;
            });
        };
        for (const auto& entry : regions) {
            std::vector<std::array<Vec3, 2>> chain;
            for (int node = entry.first; is_joint(node) && body_.nodes[node].parent != kNone;) {
                const int parent = body_.nodes[node].parent;
                chain.push_back(
                    {Vec3(rest_.world_from_node[parent][3]), Vec3(rest_.world_from_node[node][3])});
                if (regions.contains(parent)) {
                    bones_.insert(bones_.end(), chain.begin(), chain.end());
                    break;
                }
                node = parent;
            }
        }
    }

    void add_face(FigureLayer& layer, const WornSurface& from, const Face& face, bool flip) {
        Triangle triangle = face.vertices;
        for (std::uint32_t& vertex : triangle) {
            if (numbers_[vertex] == kUnused) {
                for (const WeightedTerm& term : from.surface->terms_of(vertex)) {
                    terms_.push_back(figure_term(from, term));
                }
                numbers_[vertex] = add_vertex();
            }
            vertex = numbers_[vertex];
        }
        if (flip) {
            std::swap(triangle[1], triangle[2]);
        }
        layer.triangles.push_back(triangle);
        layer.sources.push_back(face.source);
    }

    [[nodiscard]] int heaviest_node_of(const Triangle& triangle) const {
        std::uint32_t heaviest = 0;
        double most = -1;
        for (const std::uint32_t vertex : triangle) {
            for (const WeightedTerm& candidate : made_.vertices.terms_of(vertex)) {
                double sum = 0;
                for (const std::uint32_t other : triangle) {
                    for (const auto& [deformer, value] : made_.vertices.terms_of(other)) {
                        sum += deformer == candidate.deformer ? value.w : 0;
                    }
                }
                if (sum > most) {
                    most = sum;
                    heaviest = candidate.deformer;
                }
            }
        }
        return made_.vertices.deformers[heaviest].node;
    }

    // An ear or a horn goes with its head, so that a helmet lies between it and its core.
    [[nodiscard]] std::vector<int> regions_with_outgrowths(const std::vector<double>& areas) const {
        std::vector<int> regions = regions_by_area(body_.nodes, areas);
        std::vector<double> of_region(areas.size());
        std::vector<double> below = areas;
        for (std::size_t node = areas.size(); node-- > 0;) {
            of_region[regions[node]] += areas[node];
            if (const int parent = body_.nodes[node].parent; parent != kNone) {
                below[parent] += below[node];
            }
        }
        for (int node = 0; node < std::ssize(areas); ++node) {
            const int parent = body_.nodes[node].parent;
            if (parent != kNone && (regions[node] != node ||
                                    below[node] < kLargestOutgrowth * of_region[regions[parent]])) {
                regions[node] = regions[parent];
            }
        }
        return regions;
    }

    void add_cores(FigureLayer& skin) {
        const std::vector<Vec3>& rest = made_.vertices.rest;
        std::vector<double> areas(body_.nodes.size());
        for (std::size_t at = 0; at < skin.triangles.size(); ++at) {
            made_.faces[at].bone = heaviest_node_of(skin.triangles[at]);
            areas[made_.faces[at].bone] += glm::length(area_normal(rest, skin.triangles[at]));
        }
        const std::vector<int> regions = regions_with_outgrowths(areas);
        std::map<int, SkinMoments> moments;
        for (std::size_t at = 0; at < skin.triangles.size(); ++at) {
            const auto [a, b, c] = skin.triangles[at];
            made_.faces[at].bone = regions[made_.faces[at].bone];
            moments[made_.faces[at].bone].add(rest[a], rest[b], rest[c]);
        }
        find_bones(moments);
        std::map<int, std::uint32_t> cores;
        for (const auto& [bone, region] : moments) {
            cores[bone] = vertex_count();
            const Mat4& world_from_bone = rest_.world_from_node[bone];
            const bool has_size = region.area > 0 && glm::determinant(world_from_bone) != 0;
            for (const Vec3& end : region.core()) {
                terms_.push_back(
                    {deformer_for(bone, kNone, 0),
                     has_size ? glm::inverse(world_from_bone) * Vec4(end, 1) : Vec4(0, 0, 0, 1)});
                add_vertex();
            }
        }
        for (std::size_t at = 0; at < skin.triangles.size(); ++at) {
            SkinFace& face = made_.faces[at];
            Triangle& triangle = skin.triangles[at];
            face.core = cores.at(face.bone);
            const Vec3 out = rest[triangle[0]] - (rest[face.core] + rest[face.core + 1]) / 2.0;
            if (face.sheet && glm::dot(area_normal(rest, triangle), out) < 0) {
                std::swap(triangle[1], triangle[2]);
            }
        }
    }

    // Puts the triangles, and `faces` with them, in the order of a tree.
    void finish_layer(FigureLayer layer, std::span<SkinFace> faces) {
        const TriangleTree order(made_.vertices.rest, layer.triangles);
        const auto reorder = [&order](auto values) {
            const std::vector given(values.begin(), values.end());
            for (std::uint32_t at = 0; at < given.size(); ++at) {
                values[at] = given[order.given_number(at)];
            }
        };
        reorder(std::span(layer.triangles));
        reorder(std::span(layer.sources));
        reorder(faces);
        layer.tree.emplace_back(made_.vertices.rest, layer.triangles);
        made_.layers.push_back(std::move(layer));
    }

    const Model& body_;
    Pose rest_;
    DressedFigure made_;
    std::vector<std::array<Vec3, 2>> bones_;
    std::map<std::tuple<int, int, int>, std::uint32_t> deformers_;
    std::vector<Mat4> at_rest_;           // By deformer.
    std::vector<std::uint32_t> numbers_;  // Of the vertices of the surface that is being added.
    std::vector<WeightedTerm> terms_;     // Of the next vertex.
};

}  // namespace

DressedFigure dress_figure(const Model& body, const RiggedSurface& skin,
                           std::span<const WornSurface> pieces) {
    FigureDresser dresser(body);
    dresser.add_skin(skin);
    std::vector<std::vector<Face>> lids;
    for (const WornSurface& piece : pieces) {
        lids.push_back(dresser.add_piece(piece));
    }
    for (std::size_t at = 0; at < pieces.size(); ++at) {
        if (!lids[at].empty()) {
            dresser.add_layer(pieces[at], lids[at]);
        }
    }
    DressedFigure figure = dresser.take();
    const Pose rest = rest_pose(body);
    for (std::size_t node = 0; node < body.nodes.size(); ++node) {
        figure.parents.push_back(body.nodes[node].parent);
        figure.joints.emplace_back(rest.world_from_node[node][3]);
    }
    return figure;
}

bool has_faces_to_dress(const RiggedSurface& surface, bool is_body) {
    return std::ranges::any_of(surface.shells, [is_body](const RiggedShell& shell) {
        return !is_body || !shell.is_cloth;
    });
}

PosedFigure::PosedFigure(const DressedFigure& figure)
    : figure_(figure),
      trees_(figure.layers.size()),
      is_posed_(figure.layers.size()),
      boxes_(figure.layers.size()) {}

void PosedFigure::set_pose(const Pose& pose) {
    matrices_.clear();
    for (const Deformer& deformer : figure_.vertices.deformers) {
        matrices_.emplace_back(world_from_deformer(deformer, pose));
    }
    is_posed_.assign(is_posed_.size(), false);
    for (std::size_t layer = 0; layer < boxes_.size(); ++layer) {
        boxes_[layer] = {};
        for (const auto& [deformer, box] : figure_.layers[layer].reaches) {
            const glm::dmat4x3& matrix = matrices_[deformer];
            const Vec3 centre = matrix * Vec4(box.centre(), 1);
            const Vec3 half = Mat3(glm::abs(matrix[0]), glm::abs(matrix[1]), glm::abs(matrix[2])) *
                                  box.size() / 2.0 +
                              kWeightRounding;
            boxes_[layer].add(centre - half);
            boxes_[layer].add(centre + half);
        }
    }
}

bool PosedFigure::may_meet(std::size_t layer, const Vec3& from, const Vec3& direction,
                           double length) const {
    const Box& box = boxes_[layer];
    if (box.empty()) {
        return true;
    }
    const Vec3 one = (box.min - from) / direction;
    const Vec3 other = (box.max - from) / direction;
    const Vec3 in = glm::min(one, other);
    const Vec3 out = glm::max(one, other);
    return !(std::max({0.0, in.x, in.y, in.z}) > std::min({length, out.x, out.y, out.z}));
}

Vec3 PosedFigure::position(std::uint32_t vertex) const {
    if (matrices_.empty()) {
        return figure_.vertices.rest[vertex];
    }
    Vec3 sum(0);
    for (const auto& [deformer, value] : figure_.vertices.terms_of(vertex)) {
        sum += matrices_[deformer] * value;
    }
    return sum;
}

const TriangleTree& PosedFigure::tree(std::size_t layer) {
    const FigureLayer& own = figure_.layers[layer];
    if (matrices_.empty()) {
        return own.tree.front();
    }
    if (!is_posed_[layer]) {
        positions_.resize(figure_.vertices.rest.size());
        for (std::uint32_t vertex = own.first_vertex; vertex < own.end_vertex; ++vertex) {
            positions_[vertex] = position(vertex);
        }
        if (trees_[layer].empty()) {
            trees_[layer] = own.tree;
        }
        trees_[layer].front().move_to(positions_, own.triangles);
        is_posed_[layer] = true;
    }
    return trees_[layer].front();
}

TreeTriangle PosedFigure::corners(std::size_t layer, std::uint32_t triangle) const {
    const auto [a, b, c] = figure_.layers[layer].triangles[triangle];
    if (is_posed_[layer]) {
        return {positions_[a], positions_[b], positions_[c]};
    }
    return {position(a), position(b), position(c)};
}

bool PosedFigure::has_vanished(std::size_t layer) const {
    const FigureLayer& own = figure_.layers[layer];
    Box box;
    for (std::uint32_t vertex = own.first_vertex; vertex < own.end_vertex; ++vertex) {
        box.add(is_posed_[layer] ? positions_[vertex] : position(vertex));
        if (box.longest_side() >= kVanishedSize) {
            return false;
        }
    }
    return true;
}

Vec3 PosedFigure::core_near(std::uint32_t face, const Vec3& point) const {
    const Vec3 from = position(figure_.faces[face].core);
    const Vec3 to = position(figure_.faces[face].core + 1);
    return glm::mix(from, to, nearest_fraction(from, to, point));
}

}  // namespace haft
