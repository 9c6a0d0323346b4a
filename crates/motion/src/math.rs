//! Small numeric helpers that give the same bits on every target.

use glam::{DMat3, DQuat, DVec3, DVec4};

/// The unit rotation nearest to `xyzw`; no rotation where it has no length.
pub fn unit_rotation(xyzw: DVec4) -> DQuat {
    xyzw.try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}

/// Turns from `from` to `to` at a steady rate, by the short arc.
pub fn slerp(from: DQuat, to: DQuat, share: f64) -> DQuat {
    let (from, to) = (DVec4::from(from), DVec4::from(to));
    let cosine = from.dot(to);
    let (to, cosine) = if cosine < 0.0 { (-to, -cosine) } else { (to, cosine) };
    // Under half a degree apart, the chord and the arc agree to a millionth of a degree.
    if cosine > 0.999_99 {
        return unit_rotation(from.lerp(to, share));
    }
    let angle = libm::acos(cosine);
    unit_rotation(from * libm::sin((1.0 - share) * angle) + to * libm::sin(share * angle))
}

/// The least rotation that points `from` along `to`; none where either has no length.
pub fn arc(from: DVec3, to: DVec3) -> DQuat {
    match (from.try_normalize(), to.try_normalize()) {
        (Some(from), Some(to)) => DQuat::from_rotation_arc(from, to),
        _ => DQuat::IDENTITY,
    }
}

/// Rises from 0 to 1 as `x` does, with no slope at either end.
pub fn smoothstep(x: f64) -> f64 {
    let x = x.clamp(0.0, 1.0);
    x * x * (3.0 - 2.0 * x)
}

/// The angle from `from` to `to`, as seen along `axis`, which must be of unit length.
pub fn angle_about(axis: DVec3, from: DVec3, to: DVec3) -> f64 {
    libm::atan2(from.cross(to).dot(axis), from.reject_from_normalized(axis).dot(to))
}

/// `vector` with its height dropped.
pub fn horizontal(vector: DVec3) -> DVec3 {
    DVec3::new(vector.x, 0.0, vector.z)
}

/// The rotation that takes +Y to `up` and +X as near to `left` as that allows.
pub fn frame_from_up_and_left(up: DVec3, left: DVec3) -> Option<DQuat> {
    let y = up.try_normalize()?;
    let x = left.reject_from_normalized(y).try_normalize()?;
    Some(DQuat::from_mat3(&DMat3::from_cols(x, y, x.cross(y))).normalize())
}

/// The mean of rotations that lie close together.
pub(crate) fn mean_rotation(rotations: impl Iterator<Item = DQuat>) -> DQuat {
    let add = |sum: DVec4, q: DVec4| if sum.dot(q) < 0.0 { sum - q } else { sum + q };
    unit_rotation(rotations.map(DVec4::from).fold(DVec4::ZERO, add))
}

/// The signed coordinate axis nearest to `direction`.
pub(crate) fn nearest_axis(direction: DVec3) -> DVec3 {
    let index = direction.abs().max_position();
    DVec3::AXES[index] * if direction[index] < 0.0 { -1.0 } else { 1.0 }
}

/// The nearest rotation made of quarter turns if one is within `limit_deg`, else `rotation`.
pub(crate) fn snap_to_axes(rotation: DQuat, limit_deg: f64) -> DQuat {
    frame_from_up_and_left(nearest_axis(rotation * DVec3::Y), nearest_axis(rotation * DVec3::X))
        .filter(|snapped| snapped.angle_between(rotation) <= limit_deg.to_radians())
        .unwrap_or(rotation)
}

/// The value that `share` of `values` lie below; 0 where there are none.
pub fn percentile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut sorted: Vec<f64> = values.collect();
    sorted.sort_by(f64::total_cmp);
    let index = (sorted.len().saturating_sub(1) as f64 * share).round() as usize;
    sorted.get(index).copied().unwrap_or(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slerp_takes_the_short_arc_between_opposite_hemispheres() {
        let halfway = slerp(DQuat::IDENTITY, -DQuat::from_rotation_z(0.2), 0.5);
        assert!(halfway.abs_diff_eq(DQuat::from_rotation_z(0.1), 1e-12));
    }

    #[test]
    fn degenerate_directions_give_no_rotation() {
        assert_eq!(arc(DVec3::ZERO, DVec3::X), DQuat::IDENTITY);
        assert_eq!(unit_rotation(DVec4::ZERO), DQuat::IDENTITY);
        assert_eq!(frame_from_up_and_left(DVec3::Y, DVec3::Y), None);
    }

    #[test]
    fn snaps_only_within_the_limit() {
        let quarter = DQuat::from_rotation_x(90f64.to_radians());
        let near = DQuat::from_rotation_x(80f64.to_radians());
        assert!(snap_to_axes(near, 15.0).abs_diff_eq(quarter, 1e-12));
        assert_eq!(snap_to_axes(near, 5.0), near);
    }
}
