//! A BVH as text that can be tampered with.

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

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let row = |row: &Vec<f64>| row.iter().map(f64::to_string).collect::<Vec<_>>().join(" ");
        self.header
            .iter()
            .cloned()
            .chain(self.rows.iter().map(row))
            .collect::<Vec<_>>()
            .join("\n")
            .into()
    }
}

fn joint_of(line: &str) -> Option<&str> {
    line.strip_prefix("JOINT").or(line.strip_prefix("ROOT")).map(str::trim)
}
