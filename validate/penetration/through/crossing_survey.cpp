#include "validate/penetration/through/crossing_survey.h"

#include <algorithm>
#include <bit>

namespace haft::validate {
namespace {

// Where faces move further than this, so many pairs may cross that halving the time is cheaper.
constexpr float kLongestUsefulShift = 0.02F;

bool is_cap(const SkinTree& tree, FaceId face) {
    return (tree.block_of(face).caps >> face.block_lane & 1U) != 0;
}

}  // namespace

CrossingSurveyor::CrossingSurveyor(const CollisionPair& pair, const Kernels& kernels,
                                   FacePairs& pairs)
    : pair_(pair), kernels_(kernels), pairs_(pairs), found_(64) {}

std::vector<Suspect> CrossingSurveyor::whole_item() const {
    const SkinTree& tree = *pair_.sides[kItemSide].tree;
    std::vector<Suspect> suspects;
    for (const TreeShell& shell : tree.shells) {
        const TreeNode& root = tree.nodes[shell.root];
        if (!shell.is_cloth) {
            suspects.push_back(
                {{root.parent, static_cast<std::uint8_t>(root.lane_in_parent)}, true});
        }
    }
    return suspects;
}

Survey CrossingSurveyor::survey(int shell, std::span<const Suspect> suspects,
                                std::span<const std::uint8_t> wanted) {
    Sweep& other = *pairs_.interval().sides[kOtherSide];
    shell_ = &other.tree->shells[shell];
    wanted_ = wanted;
    const TreeNode& root = other.tree->nodes[shell_->root];
    shell_box_ = branch_box(kernels_.open(other, root.parent), root.lane_in_parent);
    for (const auto& [face, is_branch] : suspects) {
        if (is_branch) {
            visit_branch(face);
        } else {
            visit_face(face);
        }
    }
    return std::exchange(survey_, {});
}

bool CrossingSurveyor::is_wanted(int part) const {
    return part == kMixedLabels || std::ranges::any_of(shell_->labels, [&](int label) {
               return wanted_[pair_.contact(kItemSide, part, label)] != 0;
           });
}

void CrossingSurveyor::visit_branch(FaceId branch) {
    ++steps_;
    TimeInterval& interval = pairs_.interval();
    Sweep& item = *interval.sides[kItemSide];
    const SweptNode& node = kernels_.open(item, branch.node);
    const FloatBox box = branch_box(node, branch.lane);
    const Float3 gap = glm::max(box.min - shell_box_.max, shell_box_.min - box.max);
    MotionError motion;
    if (std::max({gap.x, gap.y, gap.z}) > 0 || !is_wanted(node.shape->label[branch.lane]) ||
        !kernels_.box_touches(*interval.sides[kOtherSide], shell_->root, box, motion)) {
        return;
    }
    const Float3 size = box.max - box.min;
    const float chord_error = motion.chord_error + node.chord_error[branch.lane];
    if (chord_error > kLongestUsefulShift ||
        (!interval.is_instant() && !std::has_single_bit(interval.segments) &&
         2 * motion.shift + 8 * chord_error > std::max({size.x, size.y, size.z}))) {
        survey_.suspects.push_back({branch, true});
        survey_.is_complete = false;
        return;
    }
    if ((node.shape->blocks >> branch.lane & 1U) == 0) {
        const int child = node.shape->child[branch.lane];
        for (unsigned left = item.tree->nodes[child].branches; left != 0; left &= left - 1) {
            visit_branch({child, static_cast<std::uint8_t>(std::countr_zero(left))});
        }
        return;
    }
    const float margin = node.chord_error[branch.lane];
    for (unsigned left = kernels_.faces_in(item, branch.node, branch.lane,
                                           {shell_box_.min - margin, shell_box_.max + margin});
         left != 0; left &= left - 1) {
        branch.block_lane = static_cast<std::uint8_t>(std::countr_zero(left));
        visit_face(branch);
    }
}

// A face that is wholly in a grip need not be tried against that grip's hand.
LabelFilter CrossingSurveyor::labels_for(int part, const SweptFace& face) {
    const LabelFilter of_part = &wanted_[pair_.contact(kItemSide, part, 0)];
    LabelFilter labels = of_part;
    for (int grip = 0; grip < std::ssize(pair_.grips); ++grip) {
        const PairGrip& held = pair_.grips[grip];
        float limit = 1e30F;
        for (const int label : shell_->labels) {
            if (held.is_hand[label] != 0 && of_part[label] != 0) {
                limit = std::min(limit,
                                 pair_.through_rules[pair_.contact(kItemSide, part, label)].limit);
            }
        }
        if (limit < 1e30F && pairs_.is_in_grip(face, grip, limit)) {
            outside_grips_.resize(held.is_hand.size());
            for (const int label : shell_->labels) {
                outside_grips_[label] = labels[label] & held.is_not_hand[label];
            }
            labels = outside_grips_.data();
        }
    }
    return labels;
}

void CrossingSurveyor::visit_face(FaceId face) {
    ++steps_;
    TimeInterval& interval = pairs_.interval();
    Sweep& item = *interval.sides[kItemSide];
    Sweep& other = *interval.sides[kOtherSide];
    const SweptFace swept = swept_face(kernels_, item, face);
    const LabelFilter labels = labels_for(item.tree->nodes[face.node].label[face.lane], swept);
    Prism prism;
    kernels_.make_prism(item, face, {{{0, 0}, {1, 0}, {0, 1}}}, prism);
    const auto find = [&](std::size_t most) {
        return kernels_.crossing_faces(other, shell_->root, prism, labels, found_.data(), most);
    };
    if (!interval.is_instant()) {
        if (find(1) == 0) {
            return;
        }
        if (!survey_.is_complete ||
            relative_shift(swept, swept_face(kernels_, other, found_[0])) > kLongestUsefulShift) {
            survey_.suspects.push_back({face});
            survey_.is_complete = false;
            return;
        }
    }
    std::size_t count = find(found_.size());
    for (; count == found_.size(); count = find(found_.size())) {
        found_.resize(4 * count);
    }
    const std::size_t before = survey_.pairs.size();
    for (const FaceId crossed : std::span(found_).first(count)) {
        if (is_cap(*other.tree, crossed)) {
            continue;
        }
        ++steps_;
        if (const int index = pairs_.index_of({face, crossed}); pairs_[index].crosses) {
            survey_.pairs.push_back(index);
            survey_.shift =
                std::max(survey_.shift, relative_shift(swept, pairs_[index].faces[kOtherSide]));
        }
    }
    if (survey_.pairs.size() > before) {
        survey_.suspects.push_back({face});
    }
}

}  // namespace haft::validate
