#include "bake/guess/figure.h"

#include <algorithm>

#include "bake/guess/words.h"
#include "bake/pairing/lookup.h"

namespace haft::bake {
namespace {

bool is_weapon_name(const std::string& name) {
    return has_word(name,
                    {"sword",    "greatsword", "longsword", "katana", "dagger", "knife",  "axe",
                     "mace",     "hammer",     "club",      "spear",  "staff",  "wand",   "bow",
                     "crossbow", "gun",        "pistol",    "rifle",  "shield", "weapon", "torch"});
}

/// The one node that a mesh follows, or kNone where it bends.
int sole_carrier(const Model& model, const Primitive& primitive) {
    if (primitive.skin == kNone) {
        return primitive.node;
    }
    int carrier = kNone;
    for (const Influence& influence : primitive.influences) {
        const int joint = model.skins[primitive.skin].joints[influence.joint];
        if (influence.weight > 0) {
            if (carrier != kNone && carrier != joint) {
                return kNone;
            }
            carrier = joint;
        }
    }
    return carrier;
}

bool is_prop_mesh(const Model& model, const Primitive& primitive,
                  const std::vector<HandBones>& hands) {
    const std::string& name = model.nodes[primitive.node].name;
    if (primitive.mesh.triangles.empty() || sole_carrier(model, primitive) == kNone ||
        has_word(name, {"glove", "gauntlet", "ring", "bracelet", "bracer", "cuff", "nail"})) {
        return false;
    }
    return is_weapon_name(name) || std::ranges::any_of(hands, [&](const HandBones& hand) {
               // On a figure of rigid pieces, what is under the wrist may be the hand itself.
               const bool is_flesh =
                   model.skins.empty() &&
                   (primitive.node == hand.hand || is_under(model, hand.bone, primitive.node) ||
                    has_word(name, {"hand", "fist", "palm", "finger", "thumb", "index", "middle",
                                    "pinky", "mesh"}) ||
                    (model.nodes[primitive.node].parent == hand.hand &&
                     std::ranges::count(model.primitives, hand.hand, &Primitive::node) == 0));
               return primitive.skin == kNone && !is_flesh &&
                      is_under(model, primitive.node, hand.hand);
           });
}

/// Joints, slots and whatever a clip moves.
std::vector<bool> carrier_flags(const Model& model, const std::vector<HandBones>& hands) {
    std::vector<bool> carries = bone_flags(model);
    for (const HandBones& hand : hands) {
        carries[hand.hand] = true;
        carries[hand.bone] = true;
    }
    return carries;
}

void find_props(GuessedFigure& figure, const Model& model, const std::vector<HandBones>& hands) {
    const std::vector<bool> carries = carrier_flags(model, hands);
    const Pose rest = rest_pose(model);
    std::vector<Prop>& props = figure.props;
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        for (const Primitive& primitive : model.primitives) {
            if (primitive.node != node) {
                continue;
            }
            auto prop = std::ranges::find_if(
                props, [&](const Prop& known) { return is_under(model, node, known.node); });
            if (prop == props.end()) {
                int bone =
                    is_prop_mesh(model, primitive, hands) ? sole_carrier(model, primitive) : kNone;
                while (bone != kNone && !carries[bone]) {
                    bone = model.nodes[bone].parent;
                }
                if (bone == kNone) {
                    continue;
                }
                prop = props.insert(props.end(), {node, bone, {}});
            }
            append(prop->mesh, posed_mesh(model, primitive, rest));
            if (std::ranges::count(figure.prop_meshes, node) == 0) {
                figure.prop_meshes.push_back(node);
            }
        }
    }
}

/// Where the left fist is in the right hand's socket, through each clip.
std::vector<HandTrack> left_hand_tracks(const Model& model, const Pose& rest,
                                        const std::vector<GuessedHand>& hands) {
    constexpr int kSteps = 24;
    const auto socket = [&](const Pose& pose, const GuessedHand& hand) {
        const int bone = hand.bones.bone;
        return pose.world_from_node[bone] *
               scale_matrix(1.0 / axis_scales(rest.world_from_node[bone])) *
               outer_from_frame(hand.frame);
    };
    const std::vector<std::string> names = clip_names_to_type(model);
    std::vector<HandTrack> tracks;
    for (const Clip& clip : model.clips) {
        HandTrack& track = tracks.emplace_back(HandTrack{names[tracks.size()]});
        for (int step = 0; step <= kSteps; ++step) {
            const Pose pose =
                pose_at(model, clip, glm::mix(clip.start, clip.duration, 1.0 * step / kSteps));
            const Vec3 place = transform_point(
                glm::inverse(socket(pose, hands[0])) * socket(pose, hands[1]), hands[1].hole);
            track.places.push_back(place);
            if (!(glm::distance(place, track.places[0]) < 3 * hands[0].span)) {
                break;  // The hands part, so they share no haft.
            }
        }
    }
    return tracks;
}

}  // namespace

GuessedFigure guess_figure(const Model& model, bool any_limb) {
    const auto anatomy_of = [any_limb](const Model& body, const Flesh& flesh) {
        Anatomy anatomy = guess_anatomy(body, flesh);
        return anatomy.hands.empty() && any_limb ? anatomy_of_a_limb(body, flesh) : anatomy;
    };
    Flesh flesh = flesh_of(model);
    const Anatomy anatomy = anatomy_of(model, flesh);
    GuessedFigure figure;
    if (anatomy.hands.empty()) {
        return figure;
    }
    find_props(figure, model, anatomy.hands);
    Model bare = model;
    std::erase_if(bare.primitives, [&](const Primitive& primitive) {
        return std::ranges::count(figure.prop_meshes, primitive.node) > 0;
    });
    if (!figure.props.empty()) {
        flesh = flesh_of(bare);
    }
    for (const HandBones& bones : anatomy.hands) {
        if (std::optional<GuessedHand> hand = guess_hand(bare, flesh, bones, anatomy.axes[2])) {
            figure.hands.push_back(std::move(*hand));
        }
    }
    figure.stands = anatomy.head != kNone;
    figure.height = figure.stands ? flesh.height() : flesh.whole.longest_side();
    figure.mounts = guess_mounts(bare, flesh, anatomy);
    if (figure.hands.size() == 2) {
        figure.left_hand = left_hand_tracks(bare, flesh.rest, figure.hands);
    }
    return figure;
}

}  // namespace haft::bake
