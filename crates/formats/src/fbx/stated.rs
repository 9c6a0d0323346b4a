//! What an FBX of ours states of itself, in a property of each take.

use stillpoint_motion::{Rate, Space};

/// It holds the rate that the take was baked at, as an exact fraction.
pub(crate) const PROPERTY: &str = "StillpointRate";

/// None for a take that we did not bake.
pub(super) fn rate(take: &ufbx::AnimStack) -> Option<Rate> {
    take.element.props.find_prop(PROPERTY)?.value_str.parse().ok()
}

/// A file of ours is in centimetres with Y up, and stands on the floor.
pub(super) fn space(scene: &ufbx::Scene) -> Option<Space> {
    // Another program may keep the property while it converts the scene.
    let is_as_written = scene.settings.axes.up == ufbx::CoordinateAxis::PositiveY
        && (scene.settings.unit_meters - 0.01).abs() < 1e-9;
    rate(scene.anim_stacks.first()?)?;
    is_as_written.then_some(Space { metres_per_unit: 0.01, ..Space::WORLD })
}
