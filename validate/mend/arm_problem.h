#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "validate/mend/arm_depth.h"
#include "validate/mend/constraint.h"
#include "validate/mend/intent.h"
#include "validate/penetration/check_job.h"

namespace haft::validate {

/// Where the proof found what the contacts missed, and how much more room to leave there.
struct ExtraRoom {
    const Attachment* item = nullptr;
    Vec3 point{0};  ///< In the item frame.
    double metres = 0;
};

/// A time at which the constraints can be measured.
struct TimeSample {
    double time = 0;
    bool active = false;  ///< Only these are solved for. The rest are tried on a solution.
    Pose before;          ///< Empty until it is first needed.
    std::vector<ExtraRoom> rooms;
};

/// All that a mend of one clip is given.
struct MendTask {
    const Pairing& pairing;
    const Playback& played;
    const MendLimits& limits;
    const Surfaces& surfaces;
    std::vector<Playback> stretches;  ///< Of `played`, that the pairing is used in.
    std::vector<Arm> arms;
    ClipIntent intent;

    [[nodiscard]] const Model& model() const { return pairing.body->model; }
    [[nodiscard]] bool is_there(const Attachment& attachment, double time) const;
};

/// Turns a clip's contacts and the animator's rules into constraints on a correction.
class ArmProblem {
public:
    ArmProblem(const MendTask& given, ArmDepth& arm_depth);

    const MendTask& task;
    const ArmFreedoms freedoms;
    std::deque<TimeSample> samples;  ///< In no order.
    std::int64_t work = 0;           ///< Poses measured so far. A crowded one counts for more.
    std::uint32_t draws = 0;         ///< Random turns drawn so far, which seeds the next.
    bool is_hopeless = false;        ///< There is a pose that no start could clear.
    bool is_tight = false;           ///< Contacts may then use all of the check's limit.

    /// The index of the sample at a time, which is added if there is none.
    int sample_at(double time);

    [[nodiscard]] std::vector<Constraint> measure(int index, const Turns& turns);

    /// Takes in a finding's pair of things, if they were left out, and the time of its worst depth.
    void attend_to(const Finding& finding);

    /// Asks for more room around a finding that the proof made in a solution's keys.
    void leave_room_at(const Finding& finding, const Clip& keys);

    /// Looks harder at a rule that the audit found broken.
    void tighten(Obstacle rule);

    /// Whether any turn moves the two sides of a finding against each other.
    [[nodiscard]] bool can_move(const Finding& finding);

private:
    struct Meeting {
        CheckJob job;
        std::unique_ptr<ContactQuery> query;  ///< Null while it is left out.
    };

    void open(Meeting& meeting) const;
    const Pose& pose_sample(TimeSample& sample, const Turns& turns);
    void add_move(Constraint& constraint, int node, const Vec3& point, const Vec3& direction) const;
    void add_turn(Constraint& constraint, int node, const Vec3& axis) const;
    [[nodiscard]] Constraint separating(const Contact& contact) const;
    [[nodiscard]] Constraint length_rule(Obstacle rule, double value, double slack) const;
    void keep_near(Obstacle rule, int node, const Vec3& point, int anchor_node, const Vec3& anchor,
                   double target, double tolerance);
    void pull_to(int node, const Vec3& point, int anchor_node, const Vec3& anchor, double strength);
    void pull_along(int node, const Vec3& line, int anchor_node, const Vec3& anchor,
                    double strength);
    void add_contacts(const TimeSample& sample, Meeting& meeting);
    void add_ground(const TimeSample& sample, const Meeting& meeting);
    void add_arm_depths(const TimeSample& sample, const Turns& turns);
    void add_joint_ranges(const TimeSample& sample);
    void add_intent(const TimeSample& sample);
    void add_hands(const TimeSample& sample);

    ArmDepth& arm_depth_;
    std::vector<Meeting> meetings_;
    double size_ = 1;  ///< Of the body, against a human.
    std::size_t arm_probes_ = 96;
    TurnedPose turned_;
    std::vector<Constraint> made_;
};

/// An arm or an item may go this much deeper into the body or the ground than it did.
constexpr double kDeeperTolerance = 4 * kMillimetre;

/// An elbow may bend to here, or as far as it did.
constexpr double kMostElbowBend = radians(150);

}  // namespace haft::validate
