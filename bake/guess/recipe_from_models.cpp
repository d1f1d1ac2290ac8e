#include "bake/guess/recipe_from_models.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "asset/pairing/fit.h"
#include "asset/recipe/recipe.h"
#include "bake/guess/clip_files.h"
#include "bake/guess/placement.h"
#include "bake/pairing/borrowed_clips.h"
#include "bake/pairing/lookup.h"
#include "bake/seat/hollow.h"

namespace haft::bake {
namespace {

// In metres. A figure outside these was modelled in other units.
constexpr double kTallestFigure = 3;
constexpr double kShortestFigure = 0.25;

constexpr double kSlackOfFist = 0.3;
constexpr double kGapOfHeight = 0.03;
constexpr double kGroundOfHeight = 0.1;

struct GuessedBody {
    const OwnModel* own = nullptr;
    Model model;  ///< With its borrowed clips, and after its `unit`.
    GuessedFigure figure;
    double rescale = 1;
    std::vector<std::string> animations;
};

/// A name that is safe in a file name and a glob, and that no entry has yet.
template <typename Entry>
std::string unused_entry_name(std::string wanted, const std::vector<Entry>& entries) {
    std::ranges::replace_if(
        wanted,
        [](unsigned char letter) {
            return letter <= ' ' ||
                   std::string_view("/\\+*?[]:|\"<>").find(static_cast<char>(letter)) !=
                       std::string_view::npos;
        },
        '_');
    std::string name = wanted;
    for (int number = 2; index_named(entries, name) != kNone; ++number) {
        name = fmt::format("{}-{}", wanted, number);
    }
    return name;
}

/// As much of a bone's path as tells it from others of its name.
std::string unambiguous_bone(const Model& model, int bone) {
    std::string path = model.nodes[bone].name;
    for (int node = model.nodes[bone].parent;
         node != kNone && bones_named(model, path) != std::vector{bone};
         node = model.nodes[node].parent) {
        path.insert(0, model.nodes[node].name + "/");
    }
    return path;
}

Frame frame_of_matrix(const Mat4& matrix) {
    return {glm::normalize(Vec3(matrix[0])), glm::normalize(Vec3(matrix[1])), Vec3(matrix[3])};
}

void rescale_model(Model& model, double factor) {
    const auto rescale = [factor](std::vector<Vec3>& points) {
        std::ranges::for_each(points, [factor](Vec3& point) { point *= factor; });
    };
    for (Node& node : model.nodes) {
        node.rest.translation *= factor;
    }
    for (Primitive& primitive : model.primitives) {
        rescale(primitive.mesh.positions);
        std::ranges::for_each(primitive.morph_targets, rescale);
    }
    for (Skin& skin : model.skins) {
        for (Mat4& matrix : skin.joint_from_mesh) {
            matrix[3] *= Vec4(Vec3(factor), 1);
        }
    }
    for (Clip& clip : model.clips) {
        for (Channel& channel : clip.channels) {
            for (Vec4& value : channel.values) {
                value *= channel.property == Property::kTranslation ? factor : 1;
            }
        }
    }
}

/// What brings a figure to a person's height: a usual unit, if one does.
double rescale_for_height(double height) {
    for (const double unit : {0.01, 0.001, 0.1, 0.3048, 0.0254, 100.0, 10.0, 1000.0}) {
        if (height * unit > 1.35 && height * unit < 2.3) {
            return unit;
        }
    }
    const double step = std::pow(10.0, std::floor(std::log10(1.8 / height)) - 1);
    return std::round(1.8 / height / step) * step;
}

GuessedBody guess_body(std::span<const OwnModel> models, std::size_t at, bool as_it_is) {
    GuessedBody body{&models[at], models[at].model};
    // The hand may close only in clips from another file.
    Warnings repeated_by_the_check;
    for (const std::size_t file : clip_files_of(models, at)) {
        const OwnModel& donor = models[file];
        borrow_clips(body.model, donor.model, {donor.path, Where{donor.path}},
                     repeated_by_the_check);
        body.animations.push_back(donor.path);
    }
    body.figure = guess_figure(body.model);
    if (const double height = body.figure.height;
        !as_it_is && body.figure.stands && (height > kTallestFigure || height < kShortestFigure)) {
        body.rescale = rescale_for_height(height);
        rescale_model(body.model, body.rescale);
        body.figure = guess_figure(body.model);
    }
    return body;
}

FirstSocket socket_of_hand(const Model& model, const GuessedHand& hand) {
    return {.name = hand.bones.left ? "hand_l" : "hand_r",
            .bone = unambiguous_bone(model, hand.bones.bone),
            .hand = unambiguous_bone(model, hand.bones.hand),
            .bone_guess = hand.bones.named ? "" : "no bone is named as a hand, so an arm's end",
            .frame = hand.frame,
            .frame_guess = fmt::format("{}. The fist spans {:.3f} m", hand.frame_guess, hand.span)};
}

/// Adds the socket that a pairing needs, unless the body has it.
void add_mount(FirstBody& entry, const GuessedBody& body, const std::string& name) {
    const Mounts& mounts = body.figure.mounts;
    for (const auto& [known, mount, guess] :
         {std::tuple("head", mounts.head, "the middle of the head, with +y up and +z forward"),
          {"shoulders", mounts.shoulders, "between the shoulders, with +y up and +z forward"},
          {"shoulder_l", mounts.shoulder, "the top of the left arm, with +y up and +z forward"},
          {"back", mounts.back, ""},
          {"hip", mounts.hip, ""}}) {
        if (name == known && index_named(entry.sockets, name) == kNone) {
            entry.sockets.push_back({.name = name,
                                     .bone = unambiguous_bone(body.model, mount.bone),
                                     .frame = mount.frame,
                                     .frame_guess = guess,
                                     .offered = name == "back" || name == "hip"});
        }
    }
}

FirstPairing pairing_of(const FirstBody& entry, const GuessedBody& body, const std::string& socket,
                        const FirstItem& item) {
    FirstPairing pairing{entry.name, socket, item.name};
    pairing.worn = !item.worn_on.empty();
    for (const GuessedHand& hand : body.figure.hands) {
        for (const int digit : hand.bones.digits) {
            if (socket == (hand.bones.left ? "hand_l" : "hand_r") &&
                !is_under(body.model, digit, hand.bones.hand)) {
                pairing.touched_bones.push_back(unambiguous_bone(body.model, digit));
                pairing.touch_mm = std::ceil(kSlackOfFist * hand.span / kMillimetre);
            }
        }
    }
    return pairing;
}

const GuessedHand* hand_holding(const GuessedBody& body, const Prop& prop) {
    const auto hand = std::ranges::find_if(body.figure.hands, [&](const GuessedHand& known) {
        return is_under(body.model, prop.bone, known.bones.hand);
    });
    return hand == body.figure.hands.end() ? nullptr : &*hand;
}

Mat4 world_from_hand_socket(const Pose& rest, const GuessedHand& hand) {
    return world_from_unscaled_bone(rest, hand.bones.bone) * outer_from_frame(hand.frame);
}

/// A prop's item frame is its socket's frame at rest, so it hangs exactly where it did.
void add_prop_pairing(FirstRecipe& recipe, const GuessedBody& body, const Prop& prop,
                      bool as_it_is) {
    const Model& model = body.model;
    const Pose rest = rest_pose(model);
    const GuessedHand* hand = hand_holding(body, prop);
    const Mat4 world_from_bone = world_from_unscaled_bone(rest, prop.bone);
    const Mat4 world_from_socket =
        hand != nullptr ? world_from_hand_socket(rest, *hand) : world_from_bone;

    FirstBody& entry = recipe.bodies.back();
    const std::string bone = unambiguous_bone(model, prop.bone);
    auto socket = std::ranges::find(entry.sockets, bone, &FirstSocket::bone);
    if (socket == entry.sockets.end()) {
        socket = entry.sockets.insert(
            socket, {.name = unused_entry_name(model.nodes[prop.bone].name, entry.sockets),
                     .bone = bone,
                     .hand = hand != nullptr ? unambiguous_bone(model, hand->bones.hand) : "",
                     .frame = frame_of_matrix(glm::inverse(world_from_bone) * world_from_socket)});
    }
    FirstItem item{.name = unused_entry_name(model.nodes[prop.node].name, recipe.items),
                   .source = entry.source,
                   .node = model.nodes[prop.node].name,
                   .unit = entry.unit,
                   .frame = frame_of_matrix(world_from_socket),
                   .source_colors = body.own->has_its_textures};
    if (hand != nullptr) {
        // In its node's axes, it stands as it was modelled.
        const Mat4 node_from_world =
            glm::inverse(outer_from_frame(frame_of_matrix(rest.world_from_node[prop.node])));
        const Frame in_world =
            std::exchange(item.frame, frame_of_matrix(node_from_world * world_from_socket));
        guess_prop_grip(item, transformed(prop.mesh, node_from_world), hand->span);
        item.frame = in_world;
    }
    if (as_it_is) {
        item.parts.clear();
    }
    recipe.pairings.push_back(pairing_of(entry, body, socket->name, item));
    recipe.items.push_back(std::move(item));
}

FirstLimits limits_for(const GuessedFigure& figure) {
    double slack = 0;
    for (const GuessedHand& hand : figure.hands) {
        // A rig's own slot need not lie at the hole.
        slack = std::max({slack, kSlackOfFist * hand.span,
                          std::hypot(hand.hole.y, hand.hole.z) + kSlackOfFist * hand.span / 2});
    }
    const auto millimetres = [](double metres) {
        return std::max(std::round(metres / kMillimetre), 1.0);
    };
    return {millimetres(slack), millimetres(kGapOfHeight * figure.height),
            figure.stands ? millimetres(kGroundOfHeight * figure.height) : 0};
}

void add_guessed_body(FirstRecipe& recipe, const GuessedBody& body, bool as_it_is) {
    FirstBody entry{.name = unused_entry_name(name_of_model_file(body.own->path), recipe.bodies),
                    .source = body.own->path,
                    .animations = body.animations};
    if (body.rescale != 1) {
        entry.unit = body.rescale;
        entry.unit_guess =
            fmt::format("it is {:.3g} m tall in its file, and this makes it {:.3g} m",
                        body.figure.height / body.rescale, body.figure.height);
    }
    if (!as_it_is) {
        entry.limits = limits_for(body.figure);
    }
    for (const int node : body.figure.prop_meshes) {
        entry.props.push_back(body.model.nodes[node].name);
    }
    for (const GuessedHand& hand : body.figure.hands) {
        entry.sockets.push_back(socket_of_hand(body.model, hand));
    }
    recipe.bodies.push_back(std::move(entry));
    for (const Prop& prop : body.figure.props) {
        add_prop_pairing(recipe, body, prop, as_it_is);
    }
}

/// Packs often ship a weapon both loose and in a character's hand, and their characters share a
/// rig.
std::optional<AuthoredPlace> authored_place(const Mesh& mesh, const GuessedBody& holder,
                                            std::span<const GuessedBody> bodies) {
    std::optional<AuthoredPlace> place;
    const Box box = bounds(mesh.positions);
    for (const GuessedBody& body : bodies) {
        const Pose rest = rest_pose(body.model);
        const GuessedHand& first = body.figure.hands[0];
        const bool is_same_rig =
            &body == &holder || (first.bones.has_slot && holder.figure.hands[0].bones.has_slot &&
                                 std::abs(first.span / holder.figure.hands[0].span - 1) < 0.2);
        for (const Prop& prop : body.figure.props) {
            const GuessedHand* hand = hand_holding(body, prop);
            if (!is_same_rig || hand == nullptr ||
                prop.mesh.triangles.size() != mesh.triangles.size() || (place && !place->left)) {
                continue;
            }
            const Mat4 node_from_world =
                glm::inverse(outer_from_frame(frame_of_matrix(rest.world_from_node[prop.node])));
            const Box own = bounds(transformed(prop.mesh, node_from_world).positions);
            double size = own.longest_side() / box.longest_side();
            size = std::abs(size - 1) < 0.002 ? 1 : size;
            if (glm::distance(own.min, size * box.min) + glm::distance(own.max, size * box.max) <
                0.02 * own.longest_side()) {
                place = {hand->bones.left,
                         frame_of_matrix(node_from_world * world_from_hand_socket(rest, *hand)),
                         size};
                place->frame.origin /= size;
            }
        }
    }
    return place;
}

/// The fit that makes of one body's item another's, or nothing where it takes more than a new size
/// and a small move.
std::optional<FirstPairing> fitted(FirstPairing pairing, const Placement& made,
                                   const Placement& wanted) {
    const FirstItem& have = made.item;
    const FirstItem& want = wanted.item;
    if (have.worn_on != want.worn_on) {
        return std::nullopt;
    }
    if (pairing.worn) {
        const Fit fit = fit_of_piece(wanted.socket_from_worn * scale_matrix(Vec3(1 / have.size)));
        pairing.multiplier = fit.multiplier;
        pairing.nudge = fit.nudge;
        pairing.turn = fit.turn;
        pairing.fit_guess = "seated by its shape, as haft fit would seat it";
        return pairing;
    }
    const Vec3 shift =
        want.size * transform_point(glm::inverse(outer_from_frame(want.frame)), have.frame.origin);
    pairing.multiplier = want.size / have.size;
    const bool is_same_size = std::abs(pairing.multiplier - 1) < 0.02;
    const double grip = have.grip ? have.grip->radius / want.grip.value_or(*have.grip).radius : 1;
    if (glm::dot(have.frame.x, want.frame.x) < 0.999 ||
        glm::dot(have.frame.y, want.frame.y) < 0.999 || have.make_room != want.make_room ||
        std::abs(grip - 1) > 0.25 ||
        have.second_grip.value_or(FirstSecondGrip{}).clips !=
            want.second_grip.value_or(FirstSecondGrip{}).clips ||
        (!is_same_size && have.make_room) ||
        std::hypot(shift.y, shift.z) > std::max(0.1 * wanted.fist, 2 * kMillimetre)) {
        return std::nullopt;
    }
    pairing.multiplier = is_same_size ? 1 : pairing.multiplier;
    if (glm::length(shift) > 2 * kMillimetre) {
        pairing.nudge = {shift.z, shift.x, shift.y};
    }
    pairing.fit_guess = is_same_size ? "this fist sits elsewhere on it" : want.size_guess;
    return pairing;
}

Mesh surface_at_rest(const OwnModel& own) {
    Mesh mesh;
    const Pose rest = rest_pose(own.model);
    for (const Primitive& primitive : own.model.primitives) {
        append(mesh, {posed_positions(own.model, primitive, rest), primitive.mesh.triangles});
    }
    if (std::ranges::none_of(mesh.triangles, [&](const Triangle& triangle) {
            return glm::length(area_normal(mesh.positions, triangle)) > 0;
        })) {
        throw InputError(Where{own.path},
                         "this has no surface, and no clips for any of the bodies; leave it out");
    }
    return mesh;
}

/// A gun is often rigged, for its slide and its trigger.
bool is_rigged_weapon(const OwnModel& own) {
    const std::string name = name_of_model_file(own.path);
    return kind_named(name) <= ItemKind::kBook ||
           guess_grasp(surface_at_rest(own), name).muzzle.has_value();
}

/// A copy of a body's entry that is without its own hats. The first keeps them, so that what it
/// holds is still checked against them.
FirstBody& bareheaded(FirstRecipe& recipe, std::size_t at, const std::vector<std::string>& hats) {
    const auto known = std::ranges::find_if(recipe.bodies, [&](const FirstBody& one) {
        return one.source == recipe.bodies[at].source && !one.hats.empty();
    });
    if (known != recipe.bodies.end()) {
        return *known;
    }
    FirstBody bare = recipe.bodies[at];
    bare.name = unused_entry_name(bare.name + "-bareheaded", recipe.bodies);
    bare.hats = hats;
    return recipe.bodies.emplace_back(std::move(bare));
}

/// Bodies share an item where a fit makes up their difference. Otherwise each gets its own.
void add_loose_item(FirstRecipe& recipe, const OwnModel& own, std::span<const GuessedBody> bodies,
                    bool for_sprites) {
    const Mesh mesh = surface_at_rest(own);
    const std::string name = name_of_model_file(own.path);
    const Grasp grasp = guess_grasp(mesh, name);
    std::vector<Placement> made;
    const auto add = [&](Placement placed, const std::string& wanted_name) {
        placed.item.name = unused_entry_name(wanted_name, recipe.items);
        placed.item.source = own.path;
        placed.item.source_colors = own.has_its_textures;
        recipe.items.push_back(placed.item);
        made.push_back(std::move(placed));
    };
    if (bodies.empty()) {
        add(place_unheld(grasp, for_sprites), name);
    }
    for (std::size_t at = 0; at < bodies.size(); ++at) {
        const GuessedBody& body = bodies[at];
        const Placement wanted =
            place_item(grasp, {body.figure, body.rescale}, authored_place(mesh, body, bodies));
        const std::optional<Head>& head = body.figure.mounts.wearer.head;
        const bool on_head = head && wanted.socket == "head";
        FirstBody& entry =
            on_head && !head->hats.empty() ? bareheaded(recipe, at, head->hats) : recipe.bodies[at];
        for (std::size_t tried = 0;; ++tried) {
            if (tried == made.size()) {
                add(wanted, made.empty() ? name : name + "-" + entry.name);
            }
            const Placement& item = made[tried];
            if (auto pairing =
                    fitted(pairing_of(entry, body, wanted.socket, item.item), item, wanted)) {
                add_mount(entry, body, wanted.socket);
                if (on_head && grasp.helmet->is_solid()) {
                    pairing->touched_bones = {unambiguous_bone(body.model, head->bone)};
                    pairing->touch_mm = std::ceil(head->skull.longest_side() / 2 / kMillimetre);
                }
                recipe.pairings.push_back(*pairing);
                if (auto offer = carried(item, mesh, wanted.item.size, body.figure.mounts)) {
                    add_mount(entry, body, offer->socket);
                    offer->body = entry.name;
                    offer->item = item.item.name;
                    recipe.pairings.push_back(*offer);
                }
                break;
            }
        }
    }
}

/// Each body that has the bones of every garment wears them all.
void add_first_outfit(FirstRecipe& recipe, std::span<const OwnModel> garments,
                      std::span<const GuessedBody> bodies) {
    FirstOutfit& outfit = recipe.outfit;
    outfit.name = unused_entry_name("outfit", recipe.items);
    for (const OwnModel& own : garments) {
        outfit.pieces.push_back(
            {.name = unused_entry_name(name_of_model_file(own.path), outfit.pieces),
             .source = own.path,
             .source_colors = own.has_its_textures});
        outfit.most_triangles = std::max(outfit.most_triangles, triangles_of_model(own.model));
    }
    for (std::size_t at = 0; at < bodies.size() && !garments.empty(); ++at) {
        if (std::ranges::all_of(garments, [&](const OwnModel& own) {
                return is_garment_for(own.model, bodies[at].own->model);
            })) {
            recipe.pairings.push_back(
                {.body = recipe.bodies[at].name, .item = outfit.name, .worn = true});
        }
    }
}

}  // namespace

FirstRecipe recipe_from_models(std::span<const OwnModel> given, bool as_it_is, bool for_sprites) {
    std::vector<OwnModel> garments;
    std::vector<OwnModel> models;
    for (const OwnModel& own : given) {
        const auto wears = [&](const OwnModel& body) {
            return is_garment_for(own.model, body.model);
        };
        (std::ranges::any_of(given, wears) ? garments : models).push_back(own);
    }
    std::vector<GuessedBody> bodies;
    std::vector<const OwnModel*> others;
    for (std::size_t at = 0; at < models.size(); ++at) {
        if (repeats_a_body(models, at)) {
            continue;
        }
        if (GuessedBody body = guess_body(models, at, as_it_is); body.figure.hands.empty()) {
            others.push_back(&models[at]);
        } else {
            bodies.push_back(std::move(body));
        }
    }
    for (std::size_t at = 0; at < others.size() && bodies.empty(); ++at) {
        if (const Model& model = others[at]->model; !model.skins.empty() || !model.clips.empty()) {
            if (GuessedFigure figure = guess_figure(model, true);
                !figure.hands.empty() && !is_rigged_weapon(*others[at])) {
                bodies.push_back({others[at], model, std::move(figure)});
                std::erase(others, bodies.back().own);
            }
        }
    }
    FirstRecipe recipe;
    for (const GuessedBody& body : bodies) {
        add_guessed_body(recipe, body, as_it_is);
    }
    for (const OwnModel* own : others) {
        if (std::ranges::none_of(bodies, [&](const GuessedBody& body) {
                return std::ranges::count(body.animations, own->path) > 0;
            })) {
            add_loose_item(recipe, *own, bodies, for_sprites);
        }
    }
    add_first_outfit(recipe, garments, bodies);
    return recipe;
}

}  // namespace haft::bake
