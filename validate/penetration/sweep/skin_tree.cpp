#include "validate/penetration/sweep/skin_tree.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace haft::validate {
namespace {

struct BoxedFace {
    const Face* face = nullptr;
    int label = 0;
    std::uint32_t order = 0;
    FloatBox box{};
};

using FaceRun = std::span<BoxedFace>;

// What one deformer does to a branch.
struct DeformerExtent {
    std::uint32_t deformer = 0;
    Box box;
    double weight = 0;
};

using DeformerExtents = std::vector<DeformerExtent>;

bool has_one_label(FaceRun run) {
    return run.front().label == run.back().label;
}

// The expected cost of meeting a run: its box's surface times its faces.
float run_cost(FaceRun run) {
    FloatBox box = run.front().box;
    for (const BoxedFace& boxed : run) {
        box = {glm::min(box.min, boxed.box.min), glm::max(box.max, boxed.box.max)};
    }
    const Float3 size = box.max - box.min;
    return (size.x * size.y + size.y * size.z + size.z * size.x) * static_cast<float>(run.size());
}

// Reorders a run and returns where to cut it: between labels first, then at a multiple of `unit`
// near the middle of whichever axis gives the tightest halves.
std::size_t cut_run(FaceRun run, std::size_t unit) {
    if (!has_one_label(run)) {
        const int label = std::max(run[run.size() / 2].label, run.front().label + 1);
        return static_cast<std::size_t>(
            std::ranges::lower_bound(run, label, {}, &BoxedFace::label) - run.begin());
    }
    const std::size_t cut = (run.size() + unit - 1) / unit / 2 * unit;
    const auto order_along = [&](int axis) {
        std::ranges::nth_element(run, run.begin() + static_cast<std::ptrdiff_t>(cut), {},
                                 [axis](const BoxedFace& boxed) {
                                     return std::pair(boxed.box.min[axis] + boxed.box.max[axis],
                                                      boxed.order);
                                 });
        return run_cost(run.first(cut)) + run_cost(run.subspan(cut));
    };
    const std::array costs{order_along(0), order_along(1), order_along(2)};
    if (const auto axis = std::ranges::min_element(costs) - costs.begin(); axis != 2) {
        order_along(static_cast<int>(axis));
    }
    return cut;
}

std::vector<FaceRun> split_into_branches(FaceRun faces) {
    // A small node costs a query as much as a full one, so the lowest nodes are kept full.
    constexpr std::size_t kFullNode = std::size_t{kLanes} * kLanes;
    const std::size_t unit = faces.size() > kFullNode ? kFullNode : kLanes;
    const auto is_whole = [unit](FaceRun run) { return run.size() <= unit && has_one_label(run); };
    std::vector<FaceRun> runs{faces};
    while (runs.size() < kLanes) {
        const auto largest = std::ranges::max_element(runs, {}, [&](FaceRun run) {
            return std::tuple(!is_whole(run), !has_one_label(run), run.size());
        });
        if (is_whole(*largest)) {
            break;
        }
        const FaceRun run = *largest;
        const std::size_t cut = cut_run(run, unit);
        *largest = run.first(cut);
        runs.push_back(run.subspan(cut));
    }
    return runs;
}

// A wall's mean thickness is twice its volume over its area.
bool is_thin_wall(const RiggedSurface& surface, const RiggedShell& shell) {
    constexpr double kThickestWall = 0.02;
    double volume = 0;
    double area = 0;
    for (const Face& face : shell.faces) {
        const Vec3 normal = area_normal(surface.rest, face.vertices);
        volume += glm::dot(normal, surface.rest[face.vertices[0]]) / 6;
        area += glm::length(normal) / 2;
    }
    return !is_solid(shell.solidity) || 2 * std::abs(volume) < kThickestWall * area;
}

template <typename Visit>
void for_each_corner(const SkinTree& tree, const Visit& visit) {
    for (int node = 0; node < std::ssize(tree.nodes); ++node) {
        for (std::uint8_t lane = 0; lane < kLanes; ++lane) {
            if ((tree.nodes[node].blocks >> lane & 1U) == 0) {
                continue;
            }
            const TreeBlock& block = tree.block_of({node, lane});
            for (std::uint8_t face = 0; (block.faces >> face & 1U) != 0; ++face) {
                for (int corner = 0; corner < 3; ++corner) {
                    visit(FaceCorner{{node, lane, face}, corner}, block.vertices[face][corner]);
                }
            }
        }
    }
}

void list_faces_by_vertex(SkinTree& tree, std::size_t vertices) {
    tree.first_face.assign(vertices + 1, 0);
    for_each_corner(tree,
                    [&](const FaceCorner&, std::uint32_t vertex) { ++tree.first_face[vertex]; });
    std::partial_sum(tree.first_face.begin(), tree.first_face.end(), tree.first_face.begin());
    tree.vertex_faces.resize(tree.first_face.back());
    for_each_corner(tree, [&](const FaceCorner& at, std::uint32_t vertex) {
        tree.vertex_faces[--tree.first_face[vertex]] = at.face;
    });
}

void find_extremes(SkinTree& tree, std::span<const Vec3> rest) {
    std::array<double, 6> furthest{};
    furthest.fill(-kInfinity);
    for_each_corner(tree, [&](const FaceCorner& at, std::uint32_t vertex) {
        const TreeBlock& block = tree.block_of(at.face);
        if ((block.caps >> at.face.block_lane & 1U) != 0 || tree.shells[block.shell].is_cloth) {
            return;
        }
        tree.extremes.resize(furthest.size(), at);
        for (int end = 0; end < std::ssize(furthest); ++end) {
            const double along = end < 3 ? rest[vertex][end] : -rest[vertex][end - 3];
            if (along > furthest[end]) {
                furthest[end] = along;
                tree.extremes[end] = at;
            }
        }
    });
}

class TreeBuilder {
public:
    explicit TreeBuilder(const RiggedSurface& surface)
        : surface_(surface), slots_(surface.deformers.size(), kNone) {}

    SkinTree build(const std::function<int(const RiggedShell&, const Face&)>& label_of) {
        const std::span shells(surface_.shells);
        for (std::size_t first = 0; first < shells.size(); first += kLanes) {
            const int top = add_node(kNone, tree_.top_nodes++);
            std::vector<DeformerExtents> extents;
            for (const RiggedShell& shell :
                 shells.subspan(first, std::min<std::size_t>(kLanes, shells.size() - first))) {
                std::vector<BoxedFace> faces = boxed_faces(shell, label_of);
                const int lane = static_cast<int>(extents.size());
                tree_.shells.push_back({add_node(top, lane), shell.solidity, labels_in(faces),
                                        shell.is_cloth, is_thin_wall(surface_, shell)});
                link(top, lane, tree_.shells.back().root, faces);
                extents.push_back(fill_node(tree_.shells.back().root, faces));
            }
            add_branch_terms(top, extents);
        }
        tree_.surface = &surface_;
        tree_.laid_out = std::make_shared<std::vector<SkinTree::LaidOutTerms>>(tree_.blocks.size());
        list_faces_by_vertex(tree_, surface_.rest.size());
        find_extremes(tree_, surface_.rest);
        return std::move(tree_);
    }

private:
    std::vector<BoxedFace> boxed_faces(
        const RiggedShell& shell,
        const std::function<int(const RiggedShell&, const Face&)>& label_of) const {
        std::vector<BoxedFace> faces;
        faces.reserve(shell.faces.size());
        for (const Face& face : shell.faces) {
            Box box;
            for (const std::uint32_t vertex : face.vertices) {
                box.add(surface_.rest[vertex]);
            }
            faces.push_back({&face,
                             label_of(shell, face),
                             static_cast<std::uint32_t>(faces.size()),
                             {box.min, box.max}});
        }
        std::ranges::stable_sort(faces, {}, &BoxedFace::label);
        return faces;
    }

    static std::vector<int> labels_in(FaceRun faces) {
        std::vector<int> labels;
        for (const BoxedFace& boxed : faces) {
            if (labels.empty() || labels.back() != boxed.label) {
                labels.push_back(boxed.label);
            }
        }
        return labels;
    }

    int add_node(int parent, int lane) {
        tree_.nodes.push_back({.parent = parent, .lane_in_parent = lane});
        return static_cast<int>(tree_.nodes.size()) - 1;
    }

    void link(int node, int lane, int child, FaceRun faces) {
        tree_.nodes[node].branches |= 1U << lane;
        tree_.nodes[node].child[lane] = child;
        tree_.nodes[node].label[lane] = has_one_label(faces) ? faces.front().label : kMixedLabels;
    }

    DeformerExtents fill_node(int node, FaceRun faces) {
        std::vector<DeformerExtents> extents;
        for (const FaceRun run : split_into_branches(faces)) {
            const int lane = static_cast<int>(extents.size());
            if (run.size() <= kLanes && has_one_label(run)) {
                tree_.nodes[node].blocks |= 1U << lane;
                link(node, lane, static_cast<int>(tree_.blocks.size()), run);
                extents.push_back(add_block(run));
            } else {
                const int child = add_node(node, lane);
                link(node, lane, child, run);
                extents.push_back(fill_node(child, run));
            }
        }
        return add_branch_terms(node, extents);
    }

    DeformerExtents add_block(FaceRun run) {
        std::ranges::sort(run, {}, &BoxedFace::order);
        TreeBlock block{.faces = (1U << run.size()) - 1,
                        .shell = static_cast<int>(tree_.shells.size()) - 1};
        vertices_.clear();
        for (int lane = 0; lane < kLanes; ++lane) {
            const Face& face = *run[std::min<std::size_t>(lane, run.size() - 1)].face;
            block.sources[lane] = face.source;
            block.vertices[lane] = face.vertices;
            block.caps |= face.kind == FaceKind::kCap ? 1U << lane : 0;
            for (const std::uint32_t vertex : face.vertices) {
                if (std::ranges::find(vertices_, vertex) == vertices_.end()) {
                    vertices_.push_back(vertex);
                }
            }
        }
        tree_.blocks.push_back(block);
        for (const std::uint32_t vertex : vertices_) {
            for (const auto& [deformer, value] : surface_.terms_of(vertex)) {
                const Vec3 point = value.w > 0 ? Vec3(value) / value.w : Vec3(value);
                gather({deformer, {point, point}, value.w > 0 ? value.w : 1});
            }
        }
        return take_gathered();
    }

    void gather(const DeformerExtent& more) {
        int& slot = slots_[more.deformer];
        if (slot == kNone) {
            slot = static_cast<int>(gathered_.size());
            gathered_.push_back(more);
        }
        DeformerExtent& extent = gathered_[slot];
        extent.box = {glm::min(extent.box.min, more.box.min),
                      glm::max(extent.box.max, more.box.max)};
        extent.weight = std::max(extent.weight, more.weight);
    }

    DeformerExtents take_gathered() {
        DeformerExtents all = gathered_;
        for (const DeformerExtent& extent : all) {
            slots_[extent.deformer] = kNone;
        }
        gathered_.clear();
        return all;
    }

    // Records each branch's extents in `node`, and returns their union.
    DeformerExtents add_branch_terms(int node, const std::vector<DeformerExtents>& branches) {
        const std::size_t first = tree_.branch_terms.size();
        for (int lane = 0; lane < std::ssize(branches); ++lane) {
            for (DeformerExtent extent : branches[lane]) {
                const bool morph = surface_.deformers[extent.deformer].morph_node != kNone;
                if (morph) {
                    extent.box.add(Vec3(0));  // For the vertices that the target leaves alone.
                }
                if (slots_[extent.deformer] == kNone) {
                    tree_.branch_terms.push_back({.deformer = extent.deformer, .morph = morph});
                }
                gather(extent);
                BranchTerm& term = tree_.branch_terms[first + slots_[extent.deformer]];
                set_point(term.centre, lane, extent.box.centre());
                set_point(term.half, lane, extent.box.size() / 2.0);
                term.weight[lane] = std::max(static_cast<float>(extent.weight), 1e-30F);
            }
        }
        tree_.nodes[node].first_term = static_cast<std::uint32_t>(first);
        tree_.nodes[node].term_count = static_cast<std::uint32_t>(gathered_.size());
        return take_gathered();
    }

    const RiggedSurface& surface_;
    SkinTree tree_;
    std::vector<std::uint32_t> vertices_;  // Of the block that is being added.
    DeformerExtents gathered_;
    std::vector<int> slots_;  // By deformer, into `gathered_`.
};

// In the order of the deformers, so that a vertex sums to the same bits in every block.
std::vector<BlockTerm> lay_out_terms(const RiggedSurface& surface, const TreeBlock& block) {
    std::vector<std::uint32_t> deformers;
    for (const Triangle& face : block.vertices) {
        for (const std::uint32_t vertex : face) {
            for (const WeightedTerm& term : surface.terms_of(vertex)) {
                const auto at = std::ranges::lower_bound(deformers, term.deformer);
                if (at == deformers.end() || *at != term.deformer) {
                    deformers.insert(at, term.deformer);
                }
            }
        }
    }
    std::vector<BlockTerm> terms(deformers.size());
    for (int lane = 0; lane < kLanes; ++lane) {
        for (int corner = 0; corner < 3; ++corner) {
            for (const auto& [deformer, value] : surface.terms_of(block.vertices[lane][corner])) {
                BlockTerm& term =
                    terms[std::ranges::lower_bound(deformers, deformer) - deformers.begin()];
                term.deformer = deformer;
                set_point(term.point[corner], lane, Float3(value));
                term.weight[corner][lane] = static_cast<float>(value.w);
            }
        }
    }
    return terms;
}

}  // namespace

std::span<const BlockTerm> SkinTree::terms_of(const TreeBlock& block) const {
    LaidOutTerms& entry = (*laid_out)[&block - blocks.data()];
    std::call_once(entry.made, [&] { entry.terms = lay_out_terms(*surface, block); });
    return entry.terms;
}

SkinTree build_skin_tree(const RiggedSurface& surface,
                         const std::function<int(const RiggedShell&, const Face&)>& label_of) {
    return TreeBuilder(surface).build(label_of);
}

}  // namespace haft::validate
