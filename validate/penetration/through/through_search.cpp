#include "validate/penetration/through/through_search.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "validate/penetration/through/piercing.h"

namespace haft::validate {
namespace {

// An interval in which things move less than this is decided by one of its instants. For a held
// item that is within the slack of a pass. The other two are tests of shape, which a move this
// small does not take from plainly true to false.
constexpr float kNegligibleShift = 0.1e-3F;
constexpr float kPiercingStep = 4e-3F;
constexpr float kEnclosureStep = 20e-3F;

constexpr double kShortestStretch = 1e-9;
constexpr float kMoveRounding = 0.02e-3F;
constexpr int kStepsToOpen = 20;
constexpr float kAnyMove = std::numeric_limits<float>::infinity();

}  // namespace

ThroughSearch::ThroughSearch(const CollisionPair& pair, const Kernels& kernels, PoseCache& poses,
                             Precision precision)
    : pair_(pair),
      kernels_(kernels),
      poses_(poses),
      moves_(pair.through_rules, Goal::kFindings, precision),
      muted_(pair.through_rules.size()),
      wanted_(pair.through_rules.size()),
      pairs_(pair, kernels, poses),
      tracer_(pair, pairs_, muted_),
      finder_(pairs_, tracer_),
      surveyor_(pair, kernels, pairs_) {
    for (const ContactRule& rule : pair.through_rules) {
        greatest_limit_ = std::max(greatest_limit_, std::isinf(rule.limit) ? 0 : rule.limit);
    }
    const std::vector<Suspect> item = surveyor_.whole_item();
    for (const int side : {kOtherSide, kItemSide}) {
        const std::vector<TreeShell>& shells = pair.sides[side].tree->shells;
        for (int shell = 0; shell < std::ssize(shells); ++shell) {
            if (shells[shell].is_cloth) {
                continue;
            }
            if (side == kOtherSide) {
                everything_.crossed.push_back({shell, item});
            }
            // A bow that something encloses is found braced.
            if (!poses.has_draw() && shells[shell].is_wall && pair.sides[1 - side].is_held &&
                !pair.sides[1 - side].tree->extremes.empty()) {
                everything_.containers.push_back({side, shell});
            }
        }
    }
}

std::vector<TimeRange> ThroughSearch::search_window(const Timeline& timeline,
                                                    std::span<const Segment> segments,
                                                    const Thresholds& depths,
                                                    std::int64_t max_steps) {
    steps_left_ = max_steps;
    tried_.assign(pair_.sides[kOtherSide].tree->shells.size(), {});
    over_ = tried_;
    mute(depths, segments.front().first != segments.front().last);
    search_segments(0, static_cast<int>(segments.size()) - 1, everything_, 0);
    measure_sightings();
    moves_.close_window(timeline, segments);
    return std::exchange(undecided_, {});
}

// A part that is too deep in something has its finding already. It is still followed on the sheets
// of other pieces, such as a cape, which are a fault of their own. And one that is too deep in its
// hand is followed everywhere else, since a baseline may accept that in every pose. Where
// bones are told apart a baseline may accept any depth, so each hides only its own piece and
// region.
void ThroughSearch::mute(const Thresholds& depths, bool continuous) {
    const int labels = pair_.sides[kOtherSide].labels;
    std::ranges::fill(muted_, 0);
    buried_ = 0;
    for (int deep = 0; deep < std::ssize(muted_); ++deep) {
        SegmentSet over = depths.segments_over(deep);
        if (over == 0) {
            continue;
        }
        // On its way in and out, a part is over by its move just before it is by its depth.
        over |= continuous ? over << 1U | over >> 1U : 0;
        const ContactRule& found = pair_.rules[deep];
        buried_ |= found.with_hand ? 0 : over;
        const int first = deep - deep % labels;
        for (int contact = first; contact < first + labels; ++contact) {
            const ContactRule& rule = pair_.rules[contact];
            const bool is_same_fault =
                found.region == kNone ? !rule.with_sheet || rule.piece == found.piece
                                      : rule.piece == found.piece && rule.region == found.region;
            if (is_same_fault && (rule.with_hand || !found.with_hand)) {
                muted_[contact] |= over;
            }
        }
    }
}

void ThroughSearch::want(SegmentSet segments, bool skip_found) {
    for (int contact = 0; contact < std::ssize(wanted_); ++contact) {
        const SegmentSet decided =
            muted_[contact] | (skip_found ? moves_.segments_over(contact) : 0);
        wanted_[contact] =
            !std::isinf(pair_.through_rules[contact].limit) && (segments & ~decided) != 0 ? 1 : 0;
    }
}

bool ThroughSearch::has_steps_for(const TimeInterval& interval) {
    steps_left_ -= kStepsToOpen + tracer_.take_steps() + surveyor_.take_steps();
    if (steps_left_ < 0) {
        undecided_.push_back({interval.from->time, interval.to->time});
    }
    return steps_left_ >= 0;
}

void ThroughSearch::search_segments(int first, int last, const Pending& pending,
                                    std::size_t depth) {
    TimeInterval& interval = poses_.open_segments(first, last, depth);
    if (poses_.stays_hidden(interval) || !has_steps_for(interval)) {
        return;
    }
    if (interval.is_instant()) {
        witness(*interval.from, pending);
        return;
    }
    // One draw at which a contact is found is enough for a segment.
    const bool whole_draw = poses_.draw().to - poses_.draw().from == 1;
    Pending left = narrow(interval, pending, !whole_draw, interval.from);
    if (left.empty()) {
        return;
    }
    if (first == last) {
        witness(*interval.from, left);
        witness(*interval.to, left);
        search_within_segment(interval, left, depth);
        return;
    }
    // A draw that has a witness is not halved, so that the other segments get theirs from it.
    if (poses_.has_draw() && !is_partly_decided(interval.segments) &&
        std::ranges::none_of(left.crossed, [&](const ShellSuspects& crossed) {
            return !poses_.is_hidden(*interval.from) && witness_crossings(*interval.from, crossed);
        })) {
        if (const Pending loose = take_loose_by_draw(interval, left); !loose.empty()) {
            for_each_half_of_draw([&] { search_segments(first, last, loose, depth); });
        }
        if (left.empty()) {
            return;
        }
    }
    const int middle = (first + last) / 2;
    search_segments(first, middle, left, depth + 1);
    search_segments(middle + 1, last, left, depth + 1);
}

// Both ends of the interval have been tried.
void ThroughSearch::search_within_segment(TimeInterval& interval, const Pending& pending,
                                          std::size_t depth) {
    if (poses_.stays_hidden(interval) || !has_steps_for(interval)) {
        return;
    }
    Pending left = narrow(interval, pending, true, nullptr);
    if (!left.containers.empty() && poses_.greatest_move(interval) < 2 * kEnclosureStep) {
        left.containers.clear();
    }
    if (const Pending loose = take_loose_by_draw(interval, left); !loose.empty()) {
        for_each_half_of_draw([&] {
            witness(*interval.from, loose);
            witness(*interval.to, loose);
            search_within_segment(interval, loose, depth);
        });
    }
    if (left.empty()) {
        return;
    }
    if (interval.to->time - interval.from->time < kShortestStretch) {
        undecided_.push_back({interval.from->time, interval.to->time});
        return;
    }
    PoseSample& middle = poses_.open_middle(interval, depth);
    witness(middle, left);
    search_within_segment(poses_.open_between(*interval.from, middle, interval.segments, depth + 1),
                          left, depth + 1);
    search_within_segment(poses_.open_between(middle, *interval.to, interval.segments, depth + 1),
                          left, depth + 1);
}

// Whether a contact is muted or found in only some of the segments. No halving of a draw would
// clear it in those.
bool ThroughSearch::is_partly_decided(SegmentSet segments) const {
    for (int contact = 0; contact < std::ssize(muted_); ++contact) {
        const SegmentSet decided = (muted_[contact] | moves_.segments_over(contact)) & segments;
        if (decided != 0 && decided != segments) {
            return true;
        }
    }
    return false;
}

// Takes out the suspects that a bow's draw keeps from being decided, more than the time does.
ThroughSearch::Pending ThroughSearch::take_loose_by_draw(TimeInterval& interval,
                                                         Pending& pending) const {
    Pending loose;
    if (!poses_.has_draw()) {
        return loose;
    }
    Sweep& item = *interval.sides[kItemSide];
    Sweep& other = *interval.sides[kOtherSide];
    for (ShellSuspects& crossed : pending.crossed) {
        const auto error_of = [&](const Suspect& suspect) {
            return kernels_.open(item, suspect.face.node).chord_error[suspect.face.lane];
        };
        float greatest = 0;
        for (const Suspect& suspect : crossed.suspects) {
            greatest = std::max(greatest, error_of(suspect));
        }
        ShellSuspects taken{crossed.shell};
        std::erase_if(crossed.suspects, [&](const Suspect& suspect) {
            const float error = error_of(suspect);
            const Boxes& boxes = kernels_.open(item, suspect.face.node).boxes;
            MotionError motion;
            kernels_.box_touches(other, other.tree->shells[crossed.shell].root,
                                 {point_in(boxes.min, suspect.face.lane) - error,
                                  point_in(boxes.max, suspect.face.lane) + error},
                                 motion);
            // A survey's shift has twice each side's chord error in it.
            const float shift =
                std::max(motion.shift, crossed.shift - 2 * (greatest + motion.chord_error));
            if (!poses_.draw_is_looser(interval, {error, motion.chord_error}, shift)) {
                return false;
            }
            taken.suspects.push_back(suspect);
            return true;
        });
        if (!taken.suspects.empty()) {
            loose.crossed.push_back(std::move(taken));
        }
    }
    std::erase_if(pending.crossed,
                  [](const ShellSuspects& crossed) { return crossed.suspects.empty(); });
    return loose;
}

// What was seen in a pose sample holds for one draw only.
void ThroughSearch::for_each_half_of_draw(const std::function<void()>& search) {
    const auto set_draw = [this](const DrawRange& range) {
        steps_left_ -= tracer_.take_steps();
        measure_sightings();
        tried_.assign(tried_.size(), {});
        poses_.set_draw(range);
    };
    const DrawRange whole = poses_.draw();
    for (const DrawRange& half : whole.halves()) {
        set_draw(half);
        search();
    }
    set_draw(whole);
}

// Returns what cannot be proved clear over the whole interval. `within` is a pose sample of it that
// may stand for it where next to nothing moves, or null if one has been tried already.
ThroughSearch::Pending ThroughSearch::narrow(TimeInterval& interval, const Pending& pending,
                                             bool skip_found, PoseSample* within) {
    Pending left;
    const float negligible = pair_.sides[kItemSide].is_held ? kNegligibleShift : kPiercingStep;
    want(interval.segments, skip_found);
    for (const ShellSuspects& crossed : pending.crossed) {
        pairs_.start(interval);
        Survey survey = surveyor_.survey(crossed.shell, crossed.suspects, wanted_);
        if (survey.suspects.empty() || (survey.is_complete && is_proved_clear(survey))) {
            continue;
        }
        ShellSuspects remaining{crossed.shell, std::move(survey.suspects), survey.shift};
        if (survey.is_complete && survey.shift < negligible) {
            if (within == nullptr) {
                continue;
            }
            // A pose in which a contact is muted says nothing of those in which it is not.
            const bool alike = std::ranges::all_of(survey.pairs, [&](int pair) {
                return (muted_[pairs_[pair].contact] & interval.segments) == 0;
            });
            const bool clear =
                alike && !poses_.is_hidden(*within) && !witness_crossings(*within, remaining);
            want(interval.segments, skip_found);
            if (clear) {
                continue;
            }
        }
        left.crossed.push_back(std::move(remaining));
    }
    for (const Container& container : pending.containers) {
        if (may_enclose(kernels_, interval, container, greatest_limit_)) {
            left.containers.push_back(container);
        }
    }
    return left;
}

// A patch that reaches into contacts with a lower limit is followed again from those.
std::vector<std::vector<int>> ThroughSearch::patches_in(const Survey& survey) {
    std::vector<std::vector<int>> patches;
    std::vector<bool> taken(pairs_.size());
    for (const int seed : survey.pairs) {
        if (taken[seed]) {
            continue;
        }
        for (const int pair : patches.emplace_back(tracer_.patch_of(seed))) {
            if (pair < std::ssize(taken) && limit_of(pair) == limit_of(seed)) {
                taken[pair] = true;
            }
        }
    }
    return patches;
}

bool ThroughSearch::is_proved_clear(const Survey& survey) {
    if (!pair_.sides[kItemSide].is_held) {
        return !may_pierce(pairs_, survey.pairs);
    }
    return std::ranges::all_of(patches_in(survey), [this](const std::vector<int>& patch) {
        return finder_.is_plainly_within(patch, limit_of(patch.front()) + kLimitSlack);
    });
}

void ThroughSearch::witness(PoseSample& sample, const Pending& pending) {
    if (poses_.is_hidden(sample)) {
        return;
    }
    for (const ShellSuspects& crossed : pending.crossed) {
        witness_crossings(sample, crossed);
    }
    for (const Container& container : pending.containers) {
        witness_enclosure(sample, container);
    }
}

// Moves a little over the limit are looked at too, since refining one may bring it under.
bool ThroughSearch::is_over(std::span<const int> patch) {
    const float limit = limit_of(patch.front()) + kMoveRounding;
    return finder_.least(patch, limit, 1.5F * limit + kLimitSlack) > limit;
}

bool ThroughSearch::witness_crossings(PoseSample& sample, const ShellSuspects& crossed) {
    if (sample.index != kNone && tried_[crossed.shell][sample.index]) {
        return over_[crossed.shell][sample.index];
    }
    want(sample.instant.segments, false);
    pairs_.start(sample.instant);
    const Survey survey = surveyor_.survey(crossed.shell, crossed.suspects, wanted_);
    const std::size_t before = sightings_.size();
    if (pair_.sides[kItemSide].is_held) {
        for (const std::vector<int>& patch : patches_in(survey)) {
            if (is_over(patch)) {
                sight(sample, std::array{std::span(patch)});
            }
        }
    } else if (may_pierce(pairs_, survey.pairs)) {
        const std::vector<std::vector<int>> patches = patches_in(survey);
        for (const auto& [in, out] : find_piercings(kernels_, pairs_, patches, crossed.shell)) {
            const std::array both{std::span(patches[in]), std::span(patches[out])};
            if (is_over(patches[in]) && (in == out || is_over(patches[out]))) {
                sight(sample, std::span<const std::span<const int>>(both).first(in == out ? 1 : 2));
            }
        }
    }
    const bool found = sightings_.size() > before;
    if (sample.index != kNone) {
        tried_[crossed.shell][sample.index] = true;
        over_[crossed.shell][sample.index] = found;
        return found;
    }
    // A pose sample inside a segment is soon overwritten.
    for (; sightings_.size() > before; sightings_.pop_back()) {
        measure(sightings_.back());
    }
    return found;
}

// Marks the sample's segments at once, and leaves the costly measuring for later.
void ThroughSearch::sight(PoseSample& sample, std::span<const std::span<const int>> patches) {
    Sighting sighting{.sample = &sample};
    for (const std::span<const int> patch : patches) {
        sighting.seeds.push_back(pairs_[patch.front()].ids);
        for (const int index : patch) {
            const FacePair& pair = pairs_[index];
            if (limit_of(index) != limit_of(patch.front()) ||
                std::ranges::count(sighting.contacts, pair.contact, &ContactRecord::contact) != 0) {
                continue;
            }
            const Witness witness{.depth = limit_of(index) + kMoveRounding,
                                  .time = sample.time,
                                  .point = pairs_.line_of(index)[0],
                                  .probe = {.side = kItemSide, .face = pair.ids[kItemSide]},
                                  .nearest = pair.ids[kOtherSide],
                                  .draw = poses_.draw().pivot()};
            sighting.contacts.push_back({pair.contact, witness});
            moves_.record(pair.contact, sample.instant.segments, witness);
        }
    }
    sightings_.push_back(std::move(sighting));
}

void ThroughSearch::measure(const Sighting& sighting) {
    const SegmentSet segments = sighting.sample->instant.segments;
    float enough = kAnyMove;
    for (const ContactRecord& record : sighting.contacts) {
        enough = std::min(enough, moves_.improves_above(record.contact, segments));
    }
    pairs_.start(sighting.sample->instant);
    float move = kAnyMove;
    for (const FaceIds& seed : sighting.seeds) {
        move = std::min(move, finder_.least(tracer_.patch_of(pairs_.index_of(seed)), enough, move));
        if (move <= enough) {
            return;
        }
    }
    for (ContactRecord record : sighting.contacts) {
        record.worst.depth = move;
        moves_.record(record.contact, segments, record.worst);
    }
}

// From coarse to fine in time. A great move is then found early, and most others need only one
// direction tried to show that they are no greater.
void ThroughSearch::measure_sightings() {
    std::ranges::stable_sort(sightings_, std::greater(), [](const Sighting& sighting) {
        return std::countr_zero(static_cast<unsigned>(sighting.sample->index) + 1);
    });
    for (const Sighting& sighting : std::exchange(sightings_, {})) {
        measure(sighting);
    }
    static_cast<void>(tracer_.take_steps());  // Measuring decides nothing, so it is not rationed.
}

// The finding names the part at the item's first extreme, and the wall's face nearest its centre.
void ThroughSearch::witness_enclosure(PoseSample& sample, const Container& container) {
    if ((sample.instant.segments & ~buried_) == 0) {
        return;  // There is skin under the wall, and the item is in that.
    }
    const PairSide& walls = pair_.sides[container.side];
    const SkinTree& item = *pair_.sides[1 - container.side].tree;
    const TreeShell& shell = walls.tree->shells[container.shell];
    const FaceId face = item.extremes.front().face;
    const auto contact_with = [&](int label) {
        return pair_.contact(1 - container.side, item.nodes[face.node].label[face.lane], label);
    };
    want(sample.instant.segments, false);
    std::vector<std::uint8_t> labels(walls.labels);
    for (int label = 0; label < walls.labels; ++label) {
        // A glove may close round what it holds.
        const int contact = contact_with(label);
        labels[label] = wanted_[contact] != 0 && !pair_.rules[contact].with_hand ? 1 : 0;
    }
    float limit = kAnyMove;
    for (const int label : shell.labels) {
        if (labels[label] != 0) {
            limit = std::min(limit, pair_.through_rules[contact_with(label)].limit);
        }
    }
    const std::optional<Enclosure> found =
        std::isinf(limit)
            ? std::nullopt
            : find_enclosure(kernels_, sample.instant, container, labels.data(), limit);
    if (!found) {
        return;
    }
    const FaceId nearest = kernels_
                               .nearest(*sample.instant.sides[container.side], shell.root,
                                        found->centre, labels.data())
                               .face;
    const int contact = contact_with(walls.tree->nodes[nearest.node].label[nearest.lane]);
    if (found->move > pair_.through_rules[contact].limit) {
        moves_.record(contact, sample.instant.segments,
                      {found->move,
                       sample.time,
                       found->centre,
                       {.side = 1 - container.side, .face = face},
                       nearest});
    }
}

}  // namespace haft::validate
