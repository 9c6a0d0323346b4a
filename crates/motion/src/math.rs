//! Small numeric helpers that give the same bits on every target.

use std::ops::Range;

use glam::{DMat3, DQuat, DVec2, DVec3, DVec4};

/// The unit rotation nearest to `xyzw`; no rotation where it has no length.
#[inline]
pub fn unit_rotation(xyzw: DVec4) -> DQuat {
    let square = xyzw.length_squared();
    // Keys and products are nearly there, and one step of Newton's method needs no root.
    if (square - 1.0).abs() < 4e-7 {
        return DQuat::from_vec4(xyzw * (1.5 - 0.5 * square));
    }
    xyzw.try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}

/// Rotations by an angle in radians, in place of glam's, which round as each platform does.
pub trait Turn: Sized {
    /// `axis` must be of unit length, or else zero, which gives no rotation.
    fn about(axis: DVec3, angle: f64) -> Self;

    fn about_x(angle: f64) -> Self {
        Self::about(DVec3::X, angle)
    }

    fn about_y(angle: f64) -> Self {
        Self::about(DVec3::Y, angle)
    }

    fn about_z(angle: f64) -> Self {
        Self::about(DVec3::Z, angle)
    }
}

impl Turn for DQuat {
    #[inline]
    fn about(axis: DVec3, angle: f64) -> Self {
        if angle == 0.0 || axis == DVec3::ZERO {
            return Self::IDENTITY;
        }
        let (sine, cosine) = libm::sincos(angle / 2.0);
        Self::from_vec4((axis * sine).extend(cosine))
    }
}

/// As `rotation * vector`, in fewer steps.
#[inline(always)]
pub(crate) fn turned(rotation: DQuat, vector: DVec3) -> DVec3 {
    let across = 2.0 * rotation.xyz().cross(vector);
    vector + across * rotation.w + rotation.xyz().cross(across)
}

/// The angle between two directions or two rotations, in place of glam's.
pub trait Angle {
    fn angle_from(self, other: Self) -> f64;
}

impl Angle for DVec3 {
    #[inline]
    fn angle_from(self, other: Self) -> f64 {
        libm::atan2(self.cross(other).length(), self.dot(other))
    }
}

impl Angle for DQuat {
    fn angle_from(self, other: Self) -> f64 {
        let turn = other.conjugate() * self;
        2.0 * libm::atan2(turn.xyz().length(), turn.w.abs())
    }
}

/// The axis of the short turn from `from` to `to`, as long as its angle. Both must be of unit length.
#[doc(hidden)]
#[inline]
pub fn turn_between(from: DQuat, to: DQuat) -> DVec3 {
    let turn = to * from.conjugate();
    let square = turn.xyz().length_squared();
    // Nearly all turns between frames are small enough for the arcsine's series.
    let per_sine = match square < 0.01 {
        true => 1.0 + square * (1.0 / 6.0 + square * (3.0 / 40.0)),
        false => libm::atan2(square.sqrt(), turn.w.abs()) / square.sqrt(),
    };
    turn.xyz() * (2.0 * per_sine).copysign(turn.w)
}

/// The turn about `axis` by as many radians as that is long.
#[doc(hidden)]
pub fn turn_of(axis: DVec3) -> DQuat {
    let (axis, angle) = axis.normalize_and_length();
    DQuat::about(axis, angle)
}

/// The outer product of `vector` with itself.
#[doc(hidden)]
#[inline]
pub fn outer(vector: DVec3) -> DMat3 {
    DMat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}

/// Each longest run of `indices` for which `holds`.
#[doc(hidden)]
pub fn runs(
    indices: Range<usize>,
    holds: impl Fn(usize) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let mut next = indices.start;
    std::iter::from_fn(move || {
        let start = (next..indices.end).find(|&at| holds(at))?;
        next = (start..indices.end).find(|&at| !holds(at)).unwrap_or(indices.end);
        Some(start..next)
    })
}

/// Turns from `from` to `to` at a steady rate, by the short arc. Both must be of unit length.
#[inline(always)]
pub fn slerp(from: DQuat, to: DQuat, share: f64) -> DQuat {
    let (from, to) = (DVec4::from(from), DVec4::from(to));
    let cosine = from.dot(to);
    let (to, cosine) = if cosine < 0.0 { (-to, -cosine) } else { (to, cosine) };
    if share == 1.0 {
        return DQuat::from_vec4(to);
    }
    let shares = DVec2::new(1.0 - share, share);
    let weights = match cosine > 0.99 && (0.0..1.0).contains(&share) {
        true => near_weights(shares, cosine),
        false => far_weights(shares, cosine),
    };
    unit_rotation(from * weights.x + to * weights.y)
}

/// sin(share * angle) / sin(angle), as a series in the cosine. Within 16 degrees of turn, which
/// nearly all neighbouring keys are, it is good to 12 digits.
#[inline]
fn near_weights(shares: DVec2, cosine: f64) -> DVec2 {
    let (squares, gap) = (shares * shares, cosine - 1.0);
    let term = |rest: DVec2, n: f64| {
        1.0 + rest * ((squares - n * n) * (gap * (1.0 / (n * (2.0 * n + 1.0)))))
    };
    shares * [4.0, 3.0, 2.0, 1.0].into_iter().fold(DVec2::ONE, term)
}

fn far_weights(shares: DVec2, cosine: f64) -> DVec2 {
    let angle = libm::atan2((1.0 - cosine * cosine).max(1e-30).sqrt(), cosine);
    (shares * angle).map(libm::sin) / angle
}

/// The least rotation that points `from` along `to`; none where either has no length.
#[inline(always)]
pub fn arc(from: DVec3, to: DVec3) -> DQuat {
    let lengths = (from.length_squared() * to.length_squared()).sqrt();
    let halfway = lengths + from.dot(to);
    if halfway > 1e-3 * lengths {
        // Its length is known, and need not be measured.
        DQuat::from_vec4(from.cross(to).extend(halfway) * (2.0 * lengths * halfway).sqrt().recip())
    } else if halfway > 1e-14 * lengths {
        unit_rotation(from.cross(to).extend(halfway))
    } else if lengths.is_normal() {
        DQuat::from_vec4(from.normalize().any_orthonormal_vector().extend(0.0))
    } else {
        DQuat::IDENTITY
    }
}

/// Rises from 0 to 1 as `x` does, with no slope at either end.
#[inline]
pub fn smoothstep(x: f64) -> f64 {
    let x = x.clamp(0.0, 1.0);
    x * x * (3.0 - 2.0 * x)
}

/// The angle from `from` to `to`, as seen along `axis`, which must be of unit length.
pub fn angle_about(axis: DVec3, from: DVec3, to: DVec3) -> f64 {
    libm::atan2(from.cross(to).dot(axis), from.reject_from_normalized(axis).dot(to))
}

/// `vector` with its height dropped.
#[inline]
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
#[doc(hidden)]
pub fn nearest_axis(direction: DVec3) -> DVec3 {
    let index = direction.abs().max_position();
    DVec3::AXES[index] * if direction[index] < 0.0 { -1.0 } else { 1.0 }
}

/// The nearest rotation made of quarter turns if one is within `limit_deg`, else `rotation`.
pub(crate) fn snap_to_axes(rotation: DQuat, limit_deg: f64) -> DQuat {
    frame_from_up_and_left(nearest_axis(rotation * DVec3::Y), nearest_axis(rotation * DVec3::X))
        .filter(|snapped| snapped.angle_from(rotation) <= limit_deg.to_radians())
        .unwrap_or(rotation)
}

/// The value that `share` of `values` lie below; 0 where there are none.
pub fn percentile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.collect();
    let index = (values.len().saturating_sub(1) as f64 * share).round() as usize;
    if index < values.len() { *values.select_nth_unstable_by(index, f64::total_cmp).1 } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slerp_takes_the_short_arc_between_opposite_hemispheres() {
        let halfway = slerp(DQuat::IDENTITY, -DQuat::about_z(0.2), 0.5);
        assert!(halfway.abs_diff_eq(DQuat::about_z(0.1), 1e-12));
    }

    #[test]
    fn slerp_turns_steadily_on_both_sides_of_the_limit_of_its_series() {
        let axis = DVec3::new(2.0, -1.0, 2.0) / 3.0;
        for degrees in [0.0, 0.01, 3.0, 16.0, 17.0, 179.0_f64] {
            for share in [0.0, 0.1, 0.5, 0.9, 1.0, 1.5] {
                let [to, wanted] =
                    [1.0, share].map(|share| DQuat::about(axis, share * degrees.to_radians()));
                assert!(
                    slerp(DQuat::IDENTITY, to, share).abs_diff_eq(wanted, 1e-12),
                    "{degrees} {share}"
                );
            }
        }
    }

    #[test]
    fn an_arc_joins_directions_of_any_length_and_opposite_ones() {
        for to in [DVec3::Y * 3.0, DVec3::X, DVec3::NEG_X * 0.5] {
            assert!((arc(DVec3::X * 2.0, to) * DVec3::X).abs_diff_eq(to.normalize(), 1e-12));
        }
    }

    #[test]
    fn degenerate_directions_give_no_rotation() {
        assert_eq!(arc(DVec3::ZERO, DVec3::X), DQuat::IDENTITY);
        assert_eq!(unit_rotation(DVec4::ZERO), DQuat::IDENTITY);
        assert_eq!(frame_from_up_and_left(DVec3::Y, DVec3::Y), None);
    }

    #[test]
    fn snaps_only_within_the_limit() {
        let quarter = DQuat::about_x(90f64.to_radians());
        let near = DQuat::about_x(80f64.to_radians());
        assert!(snap_to_axes(near, 15.0).abs_diff_eq(quarter, 1e-12));
        assert_eq!(snap_to_axes(near, 5.0), near);
    }
}
