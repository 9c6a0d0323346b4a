use stillpoint_motion::Node;

use super::{Motion, Words, after_comments, hierarchy, is_in, model_of};
use crate::{Loaded, Problem, check_size, decode_text, text::numbered_lines};

/// Reads a long BVH piece by piece, so that its text is never in memory whole.
///
/// It gives what [`read`](crate::read) would, or else nothing: at a fault, a cut row or UTF-16, the
/// caller reads the whole file, which says what is wrong and where.
pub struct BvhStream {
    nodes: Vec<Node>,
    motion: Motion,
    warnings: Vec<Problem>,
    /// What has come of a line that has not ended yet.
    unended: Vec<u8>,
}

fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// The whole lines of `bytes`, and the rest.
fn split_after_lines(bytes: &[u8]) -> (&[u8], &[u8]) {
    bytes.split_at(bytes.iter().rposition(is_line_end).map_or(0, |at| at + 1))
}

impl BvhStream {
    /// From the first piece of a file of `file_bytes`. It must reach past the frame time.
    pub fn begin(piece: &[u8], file_bytes: usize) -> Option<Self> {
        let (lines, unended) = split_after_lines(piece);
        let text = decode_text(lines);
        let is_wide = matches!(piece, [0xfe | 0xff, ..]);
        if is_wide || !is_in(&text) || check_size(file_bytes as u64).is_err() {
            return None;
        }
        let mut words = Words::new(after_comments(&text));
        let mut warnings = Vec::new();
        let (nodes, channels) = hierarchy::read(&mut words, &mut warnings).ok()?;
        let mut motion = Motion::begin(&mut words, &nodes, &channels, file_bytes).ok()?;
        motion.read_rows(&mut words).ok()?.is_none().then(|| Self {
            nodes,
            motion,
            warnings,
            unended: unended.to_vec(),
        })
    }

    pub fn read_on(mut self, piece: &[u8]) -> Option<Self> {
        let (lines, unended) = split_after_lines(piece);
        if let Some(end) = lines.iter().position(is_line_end) {
            let first = [&std::mem::take(&mut self.unended), &lines[..end]].concat();
            self.read_lines(&first)?;
            self.read_lines(&lines[end..])?;
        }
        self.unended.extend(unended);
        Some(self)
    }

    /// `file` names it in warnings.
    pub fn finish(mut self, file: &str) -> Option<Loaded> {
        let last = std::mem::take(&mut self.unended);
        self.read_lines(&last).filter(|()| self.motion.has_rows())?;
        let warnings = self.warnings.into_iter().chain(self.motion.miscount());
        let warnings = warnings.map(|warning| warning.in_file(file)).collect();
        Some(Loaded { model: model_of(self.nodes, self.motion).ok()?, warnings })
    }

    fn read_lines(&mut self, lines: &[u8]) -> Option<()> {
        // Any other byte could change how the names before it are decoded.
        let text = str::from_utf8(lines).ok().filter(|text| text.is_ascii())?;
        self.motion.read_rows(&mut Words::new(numbered_lines(text))).ok()?.is_none().then_some(())
    }
}
