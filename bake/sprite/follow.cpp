#include "bake/sprite/follow.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "asset/sprite/figure.h"
#include "core/parallel.h"
#include "geometry/math/quantile.h"

// Each frame is linked to its neighbours in its animations, and animations are linked by their most
// alike frames. A fist is then picked in each, at the least cost for the fists' looks and their
// moves together. This is the Viterbi algorithm, run as min-sum belief propagation since links
// loop.
namespace haft::bake {
namespace {

constexpr int kThumbnailSide = 10;
/// Thumbnails nearer than this show the same pose.
constexpr double kSamePose = 0.2;
constexpr double kCloseCall = 0.6;  // Between the costs of two fists.

struct FollowedTile {
    int tile = 0;
    Figure figure;
    std::vector<Rgba8> thumbnail;
    std::vector<FistCandidate> fists;
    bool fixed = false;  ///< It has one fist, which is known to be the hand.
    int like = kNone;
    bool starts = true;            ///< No frame before it in the order is linked to it.
    std::vector<double> leanings;  ///< By fist: the cost of its shoulder.
    std::vector<int> links;
    std::size_t chosen = 0;
    std::vector<double> costs;  ///< By fist: its whole cost when the choice was made.
};

/// One way of a link between two frames. Link n ^ 1 is the other way.
struct FollowLink {
    int to = 0;
    bool related = false;  ///< They play in turn, or show the same pose.
    std::vector<std::vector<double>>
        moves;                    ///< The cost, by this frame's fist and then the other's.
    std::vector<double> message;  ///< By the other's fist: what it costs on this side.
};

using TilePairs = std::set<std::pair<int, int>>;

/// Both ways round.
TilePairs tiles_played_in_turn(const Sprite& sprite) {
    TilePairs pairs;
    for (const Sequence& sequence : sprite.sequences) {
        const std::size_t count = sequence.steps.size();
        for (std::size_t step = 0; step < count; ++step) {
            const std::size_t next = step + 1 < count ? step + 1 : sequence.loop ? 0 : step;
            const SpriteFrame& from = sprite.frames[sequence.steps[step].frame];
            const SpriteFrame& to = sprite.frames[sequence.steps[next].frame];
            if (from.size() == 1 && to.size() == 1) {
                pairs.emplace(from[0].tile, to[0].tile);
                pairs.emplace(to[0].tile, from[0].tile);
            }
        }
    }
    return pairs;
}

std::vector<Rgba8> figure_thumbnail(const Tile& tile, const Figure& figure, double size) {
    std::vector<Rgba8> pixels;
    for (int y = 0; y < kThumbnailSide; ++y) {
        for (int x = 0; x < kThumbnailSide; ++x) {
            const Vec2 offset = ((Vec2(x, y) + 0.5) / double{kThumbnailSide} - 0.5) * size;
            pixels.push_back(pixel_or_clear(tile, nearest_tile_pixel(figure.centre + offset)));
        }
    }
    return pixels;
}

double pose_distance(const FollowedTile& a, const FollowedTile& b) {
    int unlike = 0;
    for (std::size_t at = 0; at < a.thumbnail.size(); ++at) {
        unlike += look_alike(a.thumbnail[at], b.thumbnail[at]) ? 0 : 1;
    }
    return static_cast<double>(unlike) / static_cast<double>(a.thumbnail.size());
}

class HandFollower {
public:
    HandFollower(const Sprite& sprite, const FigureStyle& style, std::vector<FollowedTile> nodes)
        : sprite_(sprite), style_(style), nodes_(std::move(nodes)) {}

    std::map<int, FollowedHand> follow() && {
        link_frames();
        for (const int node : order_) {
            if (nodes_[node].fixed && nodes_[node].like == kNone) {
                carry_from(node, false);
            }
        }
        favour_known_shoulders();
        choose_fists();
        std::map<int, FollowedHand> hands;
        note_doubts(hands);
        for (const int node : order_) {
            if (!nodes_[node].fixed) {
                fix(nodes_[node], nodes_[node].fists[nodes_[node].chosen]);
                carry_from(node, true);
            }
        }
        for (const FollowedTile& node : nodes_) {
            hands[node.tile].fist = node.fists[node.chosen];
            hands[node.tile].like = node.like;
            // A hand that may be the wrong one is no surer in a frame that repeats it.
            if (const auto like = hands.find(node.like);
                like != hands.end() && like->second.doubtful && like->second.rival) {
                hands[node.tile].doubtful = true;
                hands[node.tile].rival = like->second.rival;
            }
        }
        return hands;
    }

private:
    static void fix(FollowedTile& node, FistCandidate fist) {
        node.fists = {fist};
        node.chosen = 0;
        node.fixed = true;
    }

    [[nodiscard]] const Tile& tile_of(const FollowedTile& node) const {
        return sprite_.tiles[node.tile];
    }

    void link(int a, int b, bool related) {
        for (const auto& [from, to] : {std::pair(a, b), std::pair(b, a)}) {
            nodes_[from].links.push_back(static_cast<int>(links_.size()));
            links_.push_back({to, related});
        }
    }

    // Prim's algorithm finds the links between animations. A frame that none plays is left alone.
    void link_frames() {
        const TilePairs played = tiles_played_in_turn(sprite_);
        std::vector<std::pair<double, int>> nearest(nodes_.size(), {kInfinity, kNone});
        std::vector<int> waiting;
        for (int node = 0; node < std::ssize(nodes_); ++node) {
            const auto pair = played.lower_bound({nodes_[node].tile, 0});
            const bool plays = pair != played.end() && pair->first == nodes_[node].tile;
            (plays || nodes_[node].fixed ? waiting : order_).push_back(node);
        }
        while (!waiting.empty()) {
            const auto next =
                std::ranges::min_element(waiting, {}, [&](int one) { return nearest[one].first; });
            const int added = *next;
            waiting.erase(next);
            order_.push_back(added);
            const auto [distance, neighbour] = nearest[added];
            nodes_[added].starts = neighbour == kNone;
            if (neighbour != kNone && distance >= 0) {
                link(neighbour, added, distance < kSamePose);
            }
            for (const int other : waiting) {
                const bool beside = played.contains({nodes_[added].tile, nodes_[other].tile});
                if (beside) {
                    link(added, other, true);
                }
                nearest[other] =
                    std::min(nearest[other],
                             {beside ? -1 : pose_distance(nodes_[added], nodes_[other]), added});
            }
        }
    }

    /// Where `to` draws the hand of `from` again, if that is near `around`.
    [[nodiscard]] std::optional<Vec2> same_hand_in(const FollowedTile& from, const FollowedTile& to,
                                                   const Vec2& around) const {
        const Vec2 hand = from.fists[0].pixel;
        const TileWindow window{tile_of(from), nearest_tile_pixel(hand)};
        const int reach = std::max(2, static_cast<int>(style_.size / 16));
        const int radius = std::max(3, static_cast<int>(style_.size / 7));
        double least = 0.22;
        std::optional<Vec2> best;
        for (int y = -reach; y <= reach; ++y) {
            for (int x = -reach; x <= reach; ++x) {
                const glm::ivec2 pixel = nearest_tile_pixel(around) + glm::ivec2(x, y);
                if (is_one_of(pixel_or_clear(tile_of(to), pixel), style_.skin)) {
                    // The nearer wins a tie.
                    const double unlike = unlikeness(window, {tile_of(to), pixel}, radius, 0) +
                                          1e-4 * std::hypot(x, y);
                    if (unlike < least) {
                        least = unlike;
                        best = hand + Vec2(pixel - window.centre);
                    }
                }
            }
        }
        return best;
    }

    /// Gives a node's hand to its neighbours that draw it alike, and so on to theirs. Each is
    /// compared with the first, so that small changes cannot add up.
    void carry_from(int source, bool chosen) {
        for (std::vector<int> reached{source}; !reached.empty();) {
            const int last = reached.back();
            reached.pop_back();
            for (const int at : nodes_[last].links) {
                const int next = links_[at].to;
                FollowedTile& to = nodes_[next];
                if (to.fixed) {
                    continue;
                }
                const Vec2 around = !chosen
                                        ? moved_with_body(nodes_[last], to, nodes_[last].fists[0])
                                        : to.fists[to.chosen].pixel;
                if (const std::optional<Vec2> pixel = same_hand_in(nodes_[source], to, around)) {
                    fix(to, known_fist(tile_of(to), *pixel, style_));
                    to.like = nodes_[source].tile;
                    reached.push_back(next);
                }
            }
        }
    }

    static Vec2 moved_with_body(const FollowedTile& from, const FollowedTile& to,
                                const FistCandidate& fist) {
        return fist.pixel + to.figure.centre - from.figure.centre;
    }

    [[nodiscard]] std::vector<bool> fists_that_stay(const FollowedTile& from,
                                                    const FollowedTile& to) const {
        std::vector<bool> stays;
        for (const FistCandidate& fist : from.fists) {
            const TileWindow window{tile_of(from), nearest_tile_pixel(fist.pixel)};
            const glm::ivec2 moved = nearest_tile_pixel(moved_with_body(from, to, fist));
            stays.push_back(hand_stays(window, {tile_of(to), window.centre}, style_.size) ||
                            hand_stays(window, {tile_of(to), moved}, style_.size));
        }
        return stays;
    }

    [[nodiscard]] std::vector<std::vector<double>> move_costs(const FollowedTile& parent,
                                                              const FollowedTile& node,
                                                              bool related) const {
        const std::vector<bool> left_behind = fists_that_stay(parent, node);
        const std::vector<bool> was_there = fists_that_stay(node, parent);
        std::vector<std::vector<double>> costs(parent.fists.size());
        for (std::size_t from = 0; from < parent.fists.size(); ++from) {
            for (std::size_t to = 0; to < node.fists.size(); ++to) {
                const FistCandidate& a = parent.fists[from];
                const FistCandidate& b = node.fists[to];
                const double moved = glm::distance(moved_with_body(parent, node, a), b.pixel);
                double cost = (std::min(moved, 0.3 * style_.size) +
                               7 * glm::length((a.shoulder - b.shoulder) *
                                               Vec2(1, style_.upright ? 0.5 : 1))) /
                              style_.size;
                // The far hand is often in shadow.
                if (pixel_or_clear(tile_of(parent), nearest_tile_pixel(a.pixel)) !=
                    pixel_or_clear(tile_of(node), nearest_tile_pixel(b.pixel))) {
                    cost += 0.1;
                }
                if (moved > least_hand_jump(style_.size) / 2) {
                    const double swap = left_behind[from] && was_there[to] ? 1000 : 2;
                    cost += left_behind[from] || was_there[to] ? swap : 0;
                }
                costs[from].push_back(related ? cost : std::min(cost, 4.0) * 0.5);
            }
        }
        return costs;
    }

    /// In every frame, a fist costs more the further its shoulder is from that of a known hand.
    void favour_known_shoulders() {
        std::vector<double> known;
        for (const FollowedTile& node : nodes_) {
            if (node.fixed) {
                known.push_back(node.fists[0].shoulder.x);
            }
        }
        for (FollowedTile& node : nodes_) {
            for (const FistCandidate& fist : node.fists) {
                double least = known.empty() ? 0 : kInfinity;
                for (const double shoulder : known) {
                    least = std::min(least, std::abs(fist.shoulder.x - shoulder));
                }
                node.leanings.push_back(6 * least / style_.size);
            }
        }
    }

    /// Each fist's cost, with what the links other than `skipped` say of it.
    [[nodiscard]] std::vector<double> beliefs(const FollowedTile& node, int skipped) const {
        std::vector<double> costs(node.fists.size());
        for (std::size_t fist = 0; fist < costs.size(); ++fist) {
            costs[fist] = node.fists[fist].cost + node.leanings[fist];
            for (const int at : node.links) {
                costs[fist] += at == skipped ? 0 : links_[at ^ 1].message[fist];
            }
        }
        return costs;
    }

    void send_messages(const FollowedTile& node) {
        for (const int at : node.links) {
            FollowLink& out = links_[at];
            const std::vector<double> costs = beliefs(node, at);
            std::ranges::fill(out.message, kInfinity);
            for (std::size_t from = 0; from < costs.size(); ++from) {
                for (std::size_t to = 0; to < out.message.size(); ++to) {
                    out.message[to] = std::min(out.message[to], costs[from] + out.moves[from][to]);
                }
            }
            const double least = std::ranges::min(out.message);
            for (double& cost : out.message) {
                cost -= least;
            }
        }
    }

    void choose_fists() {
        for_each_index(links_.size(), [&](std::size_t at) {
            FollowLink& out = links_[at];
            out.moves = move_costs(nodes_[links_[at ^ 1].to], nodes_[out.to], out.related);
            out.message.resize(nodes_[out.to].fists.size());
        });
        for (int sweep = 0; sweep < 3; ++sweep) {
            for (const int at : order_) {
                send_messages(nodes_[at]);
            }
            for (std::size_t at = order_.size(); at-- > 0;) {
                send_messages(nodes_[order_[at]]);
            }
        }
        // Each choice replaces that frame's messages, so that later ones agree with it.
        for (const int at : order_) {
            FollowedTile& node = nodes_[at];
            node.costs = beliefs(node, kNone);
            node.chosen = std::ranges::min_element(node.costs) - node.costs.begin();
            for (const int out : node.links) {
                links_[out].message = links_[out].moves[node.chosen];
            }
        }
    }

    [[nodiscard]] double median_of_chosen(double FistCandidate::*measure) const {
        std::vector<double> values(nodes_.size());
        std::ranges::transform(nodes_, values.begin(), [&](const FollowedTile& node) {
            return node.fists[node.chosen].*measure;
        });
        return quantile_of(std::move(values), 0.5);
    }

    /// A plain fist that only just lost, though the chosen one is over two arms' lengths from the
    /// hand of a related frame and this one is well nearer.
    [[nodiscard]] std::optional<Vec2> nearer_fist(const FollowedTile& node) const {
        const FistCandidate& fist = node.fists[node.chosen];
        for (const int at : node.links) {
            const FollowedTile& from = nodes_[links_[at].to];
            const Vec2 was = moved_with_body(from, node, from.fists[from.chosen]);
            const double leap = glm::distance(was, fist.pixel);
            for (std::size_t other = 0; other < node.fists.size(); ++other) {
                if (links_[at].related && leap > 0.55 * style_.size &&
                    glm::distance(was, node.fists[other].pixel) < 0.75 * leap &&
                    node.fists[other].cost < fist.cost + kCloseCall / 2 &&
                    node.costs[other] < node.costs[node.chosen] + kCloseCall) {
                    return node.fists[other].pixel;
                }
            }
        }
        return std::nullopt;
    }

    void note_doubts(std::map<int, FollowedHand>& hands) const {
        const bool told = std::ranges::any_of(nodes_, &FollowedTile::fixed);
        const double usual_cost = median_of_chosen(&FistCandidate::cost);
        const double usual_radius = median_of_chosen(&FistCandidate::radius);
        for (const FollowedTile& node : nodes_) {
            const FistCandidate& fist = node.fists[node.chosen];
            const bool small = fist.radius < std::min(0.7 * usual_radius, usual_radius - 1);
            hands[node.tile].doubtful =
                !node.fixed && (small || fist.cost > std::min(usual_cost + 0.7, 1.8));
            if (const std::optional<Vec2> nearer = nearer_fist(node)) {
                hands[node.tile].doubtful = true;
                hands[node.tile].rival = nearer;
            }
            if (told || !node.starts) {
                continue;
            }
            for (const FistCandidate& other : node.fists) {
                if (&other != &fist && other.cost < fist.cost + 0.5 && !hands[node.tile].rival) {
                    hands[node.tile].rival = other.pixel;
                }
            }
        }
    }

    const Sprite& sprite_;
    const FigureStyle& style_;
    std::vector<FollowedTile> nodes_;
    std::vector<FollowLink> links_;
    std::vector<int> order_;  ///< Each frame comes after one that it is linked to.
};

}  // namespace

std::map<int, FollowedHand> follow_hand(const Sprite& sprite, const std::vector<int>& tiles,
                                        const std::map<int, Vec2>& known,
                                        const FigureStyle& style) {
    std::vector<FollowedTile> nodes(tiles.size());
    for_each_index(tiles.size(), [&](std::size_t at) {
        const Tile& tile = sprite.tiles[tiles[at]];
        FollowedTile& node = nodes[at];
        node.tile = tiles[at];
        node.figure = figure_of(tile);
        node.thumbnail = figure_thumbnail(tile, node.figure, style.size);
        node.fixed = known.contains(node.tile);
        node.fists = node.fixed ? std::vector{known_fist(tile, known.at(node.tile), style)}
                                : figure_fists(tile, style);
    });
    std::erase_if(nodes, [](const FollowedTile& node) { return node.fists.empty(); });
    std::map<int, FollowedHand> hands = HandFollower(sprite, style, nodes).follow();
    const TilePairs played = tiles_played_in_turn(sprite);
    const auto first = std::ranges::find(nodes, played.empty() ? kNone : played.begin()->first,
                                         &FollowedTile::tile);
    if (first == nodes.end() || std::ranges::any_of(nodes, &FollowedTile::fixed) ||
        hands.at(first->tile).doubtful) {
        return hands;
    }
    // With none known, the first frame's hand says which to follow, as a written grip would.
    const int tile = first->tile;
    const FollowedHand leader = hands.at(tile);
    first->fists = {leader.fist};
    first->fixed = true;
    hands = HandFollower(sprite, style, std::move(nodes)).follow();
    hands.at(tile).rival = leader.rival;
    return hands;
}

}  // namespace haft::bake
