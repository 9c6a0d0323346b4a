//! A BVH as text that can be tampered with.

use glam::{DMat3, DQuat, DVec3};
use stillpoint_motion::math::Turn;

#[derive(Clone)]
pub(crate) struct Bvh {
    /// Up to and including the frame time.
    header: Vec<String>,
    /// The joint and the channel of each column.
    columns: Vec<(String, String)>,
    pub(crate) rows: Vec<Vec<f64>>,
}

impl Bvh {
    pub(crate) fn parse(bytes: &[u8]) -> Self {
        let text = String::from_utf8_lossy(bytes);
        let lines: Vec<&str> =
            text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).collect();
        let end = lines.iter().position(|line| line.starts_with("Frame Time")).expect("a BVH") + 1;
        let (mut joint, mut columns) = ("", Vec::new());
        for line in &lines[..end] {
            joint = joint_of(line).unwrap_or(joint);
            let channels =
                line.strip_prefix("CHANNELS").unwrap_or_default().split_whitespace().skip(1);
            columns.extend(channels.map(|channel| (joint.into(), channel.into())));
        }
        let row = |line: &&str| {
            line.split_whitespace().map(|word| word.parse().expect("a number")).collect()
        };
        let header = lines[..end].iter().map(|&line| line.into()).collect();
        Self { header, columns, rows: lines[end..].iter().map(row).collect() }
    }

    pub(crate) fn column(&self, joint: &str, channel: &str) -> Option<usize> {
        self.columns.iter().position(|(own, kind)| own == joint && kind == channel)
    }

    /// The columns that turn `joint`, each with the index of its axis.
    pub(crate) fn turning(&self, joint: &str) -> Vec<(usize, usize)> {
        let axis = |channel: &str| {
            ["Xrotation", "Yrotation", "Zrotation"].iter().position(|own| *own == channel)
        };
        let own = self.columns.iter().enumerate().filter(|(_, (own, _))| own == joint);
        own.filter_map(|(column, (_, channel))| Some((column, axis(channel)?))).collect()
    }

    /// Turns `joint` on `row` about its own axes. None where it lacks a channel for that.
    pub(crate) fn turn(&mut self, joint: &str, row: usize, by: DQuat) -> Option<()> {
        let channels: [_; 3] = self.turning(joint).try_into().ok()?;
        let row = self.rows.get_mut(row)?;
        let [a, b, c] = channels
            .map(|(column, axis)| DQuat::about(DVec3::AXES[axis], row[column].to_radians()));
        let (matrix, [i, j, k]) =
            (DMat3::from_quat(a * b * c * by), channels.map(|(_, axis)| axis));
        let (at, sign) = (
            |row: usize, column: usize| matrix.col(column)[row],
            if (i + 1) % 3 == j { 1.0 } else { -1.0 },
        );
        let angles = [
            libm::atan2(-sign * at(j, k), at(k, k)),
            libm::asin((sign * at(i, k)).clamp(-1.0, 1.0)),
            libm::atan2(-sign * at(i, j), at(i, i)),
        ];
        channels
            .iter()
            .zip(angles)
            .for_each(|(&(column, _), angle)| row[column] = angle.to_degrees());
        Some(())
    }

    /// Makes the bone that ends at `joint` longer or shorter.
    pub(crate) fn scale_bone(&mut self, joint: &str, by: f64) {
        let start =
            self.header.iter().position(|line| joint_of(line) == Some(joint)).expect("the joint");
        let offset = self.header[start..]
            .iter_mut()
            .find(|line| line.starts_with("OFFSET"))
            .expect("an offset");
        let scaled = offset
            .split_whitespace()
            .skip(1)
            .map(|word| format!(" {}", word.parse::<f64>().expect("a number") * by));
        *offset = format!("OFFSET{}", scaled.collect::<String>());
        for column in ["Xposition", "Yposition", "Zposition"]
            .map(|channel| self.column(joint, channel))
            .into_iter()
            .flatten()
        {
            self.rows.iter_mut().for_each(|row| row[column] *= by);
        }
    }

    /// With four decimals, as exporters write.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let counted = |line: &String| match line.starts_with("Frames") {
            true => format!("Frames: {}", self.rows.len()),
            false => line.clone(),
        };
        let row = |row: &Vec<f64>| {
            Vec::from_iter(row.iter().map(|value| ((value * 1e4).round() / 1e4).to_string()))
                .join(" ")
        };
        Vec::from_iter(self.header.iter().map(counted).chain(self.rows.iter().map(row)))
            .join("\n")
            .into()
    }
}

fn joint_of(line: &str) -> Option<&str> {
    line.strip_prefix("JOINT").or(line.strip_prefix("ROOT")).map(str::trim)
}
