#include "bake/seat/seating.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "bake/garment/garment_slips.h"
#include "bake/guess/grasp.h"
#include "bake/guess/words.h"
#include "bake/seat/helmet.h"
#include "bake/seat/pauldron.h"
#include "core/parallel.h"
#include "geometry/math/shear.h"

namespace haft::bake {
namespace {

/// A rigid piece on one body, at rest and in no state of wear.
struct PieceOnBody {
    int body = kNone;
    int item = kNone;
    const Socket* socket = nullptr;
    PieceFit fit;
    double gear_scale = 1;
    std::string name;  ///< All that the recipe calls it.
    /// Mirrored where its bone is, so that what follows need only turn it.
    Mesh mesh;
    Mat4 mirror{1};

    [[nodiscard]] Mat4 world_from_socket() const {
        return socket->world_from_bone * socket->bone_from_socket;
    }

    [[nodiscard]] Mat4 world_from_mesh() const {
        return world_from_socket() * socket_from_piece(fit.fit.value_or(Fit{})) *
               scale_matrix(Vec3(gear_scale)) * mirror;
    }

    [[nodiscard]] Mat4 socket_from_scaled(const Mat4& seat) const {
        return glm::inverse(world_from_socket()) * seat * mirror *
               scale_matrix(Vec3(1 / gear_scale));
    }
};

// A file or a set of many pieces is named for them all, so only the nearest name counts.
std::string name_of_piece(const Recipe& recipe, const ItemRecipe& item) {
    const std::string set = item.name.substr(0, item.name.find('/'));
    std::string name = recipe.gear[index_named(recipe.gear, set)].pieces.size() == 1 ? set : "";
    for (const Name& node : item.source.nodes) {
        name += " " + node.value;
    }
    return item.source.nodes.empty() ? name + " " + item.source.path.value.stem().string() : name;
}

/// Those of one body. Pieces with no area are left out.
std::vector<PieceOnBody> pieces_on_body(const Recipe& recipe, std::span<const PlannedPairing> plans,
                                        int body, const Holder& holder,
                                        std::span<const std::shared_ptr<const BakedItem>> items) {
    std::set<int> worn;
    for (const PlannedPairing& plan : plans) {
        if (plan.body == body) {
            std::ranges::copy(worn_items(recipe, plan), std::inserter(worn, worn.end()));
        }
    }
    std::vector<PieceOnBody> pieces;
    for (const int at : worn) {
        const ItemRecipe& item = recipe.items[at];
        const Mesh& mesh = items[at]->mesh;
        if (item.skinned || std::ranges::none_of(mesh.triangles, [&](const Triangle& corners) {
                return glm::length(area_normal(mesh.positions, corners)) > 0;
            })) {
            continue;
        }
        const int socket = index_named(holder.sockets, item.name.substr(item.name.find('/') + 1));
        PieceOnBody piece{body,
                          at,
                          &holder.sockets[socket],
                          piece_fit(recipe, body, at),
                          recipe.bodies[body].gear_scale,
                          name_of_piece(recipe, item)};
        piece.mirror[0][0] = glm::determinant(piece.world_from_socket()) < 0 ? -1 : 1;
        piece.mesh = transformed({mesh.positions, mesh.triangles}, piece.mirror);
        pieces.push_back(std::move(piece));
    }
    return pieces;
}

bool is_named_as_helmet(const PieceOnBody& piece) {
    const ItemKind kind = kind_named(piece.name + " " + piece.socket->name);
    return kind == ItemKind::kHelmet || kind == ItemKind::kHat;
}

/// Its hollow, if it is on the head and goes round it.
std::optional<Hollow> as_helmet(const PieceOnBody& piece) {
    if (has_word(piece.name + " " + piece.socket->name,
                 {"mask", "visor", "goggles", "glasses", "beard", "hair", "plume", "crest", "horn",
                  "horns", "ear", "ears", "earring", "jaw", "halo"}) &&
        !has_word(piece.name, {"helm", "helmet", "hat"})) {
        return std::nullopt;
    }
    Hollow hollow(piece.mesh);
    const bool is_solid_hat = is_named_as_helmet(piece) && hollow.is_solid() &&
                              hollow.radius > 0.1 * bounds(piece.mesh.positions).longest_side();
    return hollow.could_hold_a_head() || is_solid_hat ? std::optional(std::move(hollow))
                                                      : std::nullopt;
}

/// 0 for the right shoulder, 1 for the left, or kNone.
int shoulder_of(const PieceOnBody& piece, const Model& body, const Wearer& wearer) {
    const int bone = piece.socket->bone;
    for (int side = 0; side < 2 && wearer.shoulders; ++side) {
        const Shoulder& shoulder = wearer.shoulders->at(side);
        const bool is_named = side == 0 ? has_word(piece.socket->name, {"r", "right"})
                                        : has_word(piece.socket->name, {"l", "left"});
        if ((is_under(body, bone, shoulder.collar) && !is_under(body, bone, shoulder.forearm)) ||
            (bone == wearer.chest && is_named &&
             kind_named(piece.socket->name) == ItemKind::kPauldrons)) {
            return side;
        }
    }
    return kNone;
}

struct FoundSeat {
    Mat4 world_from_mesh{1};
    bool is_there = false;
    std::vector<Mat4> roomier;  ///< None so far off that a later run would seat it anew.
};

Mat4 grown_about(const Mat4& seat, const Vec3& middle, double growth) {
    return seat * translation_matrix(middle) * scale_matrix(Vec3(growth)) *
           translation_matrix(-middle);
}

std::optional<FoundSeat> seat_on_head(const PieceOnBody& piece, const Head& head) {
    const std::optional<Hollow> helmet = as_helmet(piece);
    if (!helmet) {
        return std::nullopt;
    }
    const Mat4 seat = seat_helmet(*helmet, helmet_axes(*helmet), head);
    const Mat4 present = glm::inverse(head.world_from_own) * piece.world_from_mesh();
    FoundSeat found{head.world_from_own * seat, helmet_sits_right(*helmet, head, present, seat)};
    for (const double growth : {1.03, 1.06, 1.09, 1.12}) {
        const Mat4 grown = grown_about(seat, helmet->middle, growth);
        // A nose or a chin is what most often shows.
        for (const double forward : {0.0, 0.025 * head.skull.size().z}) {
            found.roomier.push_back(head.world_from_own * translation_matrix({0, 0, forward}) *
                                    grown);
        }
    }
    return found;
}

std::optional<FoundSeat> seat_on_shoulder(const PieceOnBody& piece, const Model& body,
                                          const Wearer& wearer) {
    const int side = shoulder_of(piece, body, wearer);
    const bool on_trunk = wearer.shoulders && is_under(body, wearer.chest, piece.socket->bone);
    if (side == kNone && !on_trunk) {
        return std::nullopt;
    }
    const Pauldron plate = measure_pauldron(piece.mesh);
    // A parrot or a cannon may be named for the shoulder too.
    const bool is_named = kind_named(piece.name + " " + piece.socket->name) == ItemKind::kPauldrons;
    const bool is_plate = is_arched(plate) || has_part(piece.name, {"pauldron", "spaulder", "pad"});
    const bool is_one = is_named && is_plate && plate.is_pair == (side == kNone);
    if (!is_one || !(plate.reach > 0 && plate.box.size().y > 0)) {
        return std::nullopt;
    }
    const Mat4 seat = seat_pauldron(plate, wearer, side);
    FoundSeat found{seat, pauldron_sits_right(plate, wearer, side, piece.world_from_mesh(), seat)};
    const Vec3 middle(glm::inverse(plate.own_from_piece)[3]);
    const Vec3 up = glm::normalize(Vec3((seat * glm::inverse(plate.own_from_piece))[1]));
    for (const double lift : {0.1, 0.2, 0.3, 0.45, 0.6}) {
        found.roomier.push_back(translation_matrix(up * (lift * wearer.shoulders->front().radius)) *
                                grown_about(seat, middle, plate.is_pair ? 1 : 1 + lift / 2));
    }
    return found;
}

PieceSeat seat_of_piece(const PieceOnBody& piece, const Model& body, const Wearer& wearer) {
    PieceSeat seat{piece.body, piece.item};
    if (piece.fit.keep) {
        seat.seating = Seating::kKept;
        return seat;
    }
    seat.is_helmet = wearer.head && is_under(body, piece.socket->bone, wearer.head->bone);
    const std::optional<FoundSeat> found =
        seat.is_helmet ? seat_on_head(piece, *wearer.head) : seat_on_shoulder(piece, body, wearer);
    if (!found || piece.fit.key.empty()) {
        return seat;
    }
    const Mat4 fitted = piece.socket_from_scaled(found->world_from_mesh);
    // A bone with an uneven scale cannot carry a piece that is turned off its axes.
    if (shear_of(piece.socket->bone_from_socket * fitted) > 0.005) {
        return seat;
    }
    seat.fit = fit_of_piece(fitted);
    for (const Mat4& roomier : found->roomier) {
        seat.roomier.push_back(fit_of_piece(piece.socket_from_scaled(roomier)));
    }
    seat.has_that_fit =
        socket_from_piece(seat.fit) == socket_from_piece(piece.fit.fit.value_or(Fit{}));
    seat.seating = found->is_there || seat.has_that_fit ? Seating::kSitsRight : Seating::kMoves;
    if (seat.is_helmet) {
        seat.hats = wearer.head->hats;
    }
    return seat;
}

const char* fault_phrase(HelmetFault fault) {
    switch (fault) {
        case HelmetFault::kOff:
            return "does not touch";
        case HelmetFault::kTipped:
            return "lies on its side or upside down on";
        case HelmetFault::kSideways:
            return "faces sideways on";
        case HelmetFault::kBackward:
            return "faces backward on";
        default:
            return "is buried in";
    }
}

struct PieceSlip {
    Slip slip;
    bool is_buried = false;
    int bone = kNone;
};

Slip slip_of(const Recipe& recipe, const PieceOnBody& piece, const std::string& fault) {
    const std::string& item = recipe.items[piece.item].name;
    const std::string& wearer = recipe.bodies[piece.body].name;
    return {
        item, piece.socket->name,
        fmt::format(
            R"({} {} {}; run haft fit --write to seat it, or if that is meant, put {:?}: {{"keep": true}} under fits.pairings)",
            item, fault, wearer, wearer + "/" + item)};
}

// A pauldron in the air meets nothing, and so would pass.
bool is_floating_pauldron(const PieceOnBody& piece, const Model& body) {
    return !piece.fit.keep &&
           kind_named(piece.name + " " + piece.socket->name) == ItemKind::kPauldrons &&
           is_off_the_body(skin_at_rest(body), transformed(piece.mesh, piece.world_from_mesh()));
}

std::vector<PieceSlip> piece_slips(const Recipe& recipe, const Model& body,
                                   std::span<const PieceOnBody> pieces) {
    const Flesh flesh = flesh_of(body);
    const Anatomy anatomy = guess_anatomy(body, flesh);
    std::optional<Head> head;
    std::vector<PieceSlip> slips;
    for (const PieceOnBody& piece : pieces) {
        if (is_floating_pauldron(piece, body)) {
            slips.push_back({slip_of(recipe, piece, "does not touch")});
            continue;
        }
        const bool is_judged = !piece.fit.keep && is_under(body, piece.socket->bone, anatomy.head);
        const std::optional<Hollow> helmet = is_judged ? as_helmet(piece) : std::nullopt;
        if (helmet && !head) {
            head = measure_head(body, flesh, anatomy);
        }
        if (!helmet || !head) {
            continue;
        }
        const Mat4 placed = glm::inverse(head->world_from_own) * piece.world_from_mesh();
        const HelmetFault fault = helmet_fault(*helmet, *head, placed, is_named_as_helmet(piece));
        if (fault != HelmetFault::kNone) {
            slips.push_back(
                {slip_of(recipe, piece, fault_phrase(fault) + std::string(" the head of")),
                 fault == HelmetFault::kBuried, head->bone});
        }
    }
    return slips;
}

}  // namespace

std::vector<PieceSeat> seat_pieces(const Recipe& recipe, std::span<const PlannedPairing> plans,
                                   std::span<const Holder> holders,
                                   std::span<const std::shared_ptr<const BakedItem>> items) {
    std::vector<PieceSeat> seats;
    for (int at = 0; at < std::ssize(holders); ++at) {
        const std::vector<PieceOnBody> pieces =
            pieces_on_body(recipe, plans, at, holders[at], items);
        if (pieces.empty()) {
            continue;
        }
        const Model& body = holders[at].body->model;
        const Flesh flesh = flesh_of(body);
        const Wearer wearer = measure_wearer(body, flesh, guess_anatomy(body, flesh));
        const std::size_t first = seats.size();
        seats.resize(first + pieces.size());
        for_each_index(pieces.size(), [&](std::size_t piece) {
            seats[first + piece] = seat_of_piece(pieces[piece], body, wearer);
        });
    }
    return seats;
}

void add_piece_slips(const Recipe& recipe, std::span<const PlannedPairing> plans,
                     std::span<const Holder> holders,
                     std::span<const std::shared_ptr<const BakedItem>> items,
                     std::span<AssembledPairing> pairings) {
    std::vector<std::vector<PieceSlip>> slips(holders.size());
    for_each_index(holders.size(), [&](std::size_t at) {
        const auto pieces = pieces_on_body(recipe, plans, static_cast<int>(at), holders[at], items);
        if (!pieces.empty()) {
            slips[at] = piece_slips(recipe, holders[at].body->model, pieces);
        }
    });
    for (std::size_t at = 0; at < plans.size(); ++at) {
        Pairing& pairing = pairings[at].pairing;
        for (const PieceSlip& found : slips[plans[at].body]) {
            const auto worn = std::ranges::find_if(pairing.attachments, [&](const Attachment& one) {
                return one.item->name == found.slip.item;
            });
            // A touch on the head says how deep the helmet is meant to be.
            if (worn != pairing.attachments.end() &&
                !(found.is_buried &&
                  std::ranges::count(worn->touches, found.bone, &Touch::bone) > 0)) {
                pairing.slips.push_back(found.slip);
            }
        }
    }
}

}  // namespace haft::bake
