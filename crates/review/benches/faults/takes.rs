//! The takes that faults are planted in, and the two halves that they fall into.

use glam::DVec3;
use rayon::prelude::*;
use stillpoint_motion::Body;
use stillpoint_review::{
    BakeFormat, File, Host, Input, Inspection, Layer, MemoryHost, Review, Setup,
    diagnosis::{Finding, Scan},
};

use crate::{
    bvh::Bvh,
    corpus::{Corpus, setup_of},
};

/// A longer take is cut to its middle, which keeps a run short.
const LONGEST_S: f64 = 12.0;

pub(crate) struct Take {
    pub(crate) file: File,
    pub(crate) bvh: Bvh,
    pub(crate) about: Inspection,
    pub(crate) body: Body,
    /// Of its major joints on each row, the hips first.
    pub(crate) places: Vec<Vec<DVec3>>,
    /// Of its source, before anything is planted.
    pub(crate) findings: Vec<Finding>,
}

/// With the correctors off, since they have no part in what the source is found to have.
pub(crate) fn open_plain(file: &File) -> Option<Review> {
    let mut setup = setup_of(&file.path, None, &[]);
    setup.switch_off("all").expect("`all` is known");
    Review::open(&setup, &MemoryHost::from_iter([file.clone()])).ok()
}

pub(crate) fn findings_of(review: &Review, layer: Layer) -> Vec<Finding> {
    Scan::of(review, layer).ranked_findings().into_iter().cloned().collect()
}

impl Take {
    /// Without any reference pose at its start, so that a wrong first frame can be planted.
    fn new(file: &File) -> Option<Self> {
        let (whole, mut bvh) = (open_plain(file)?, Bvh::parse(&file.bytes));
        let (first, most) = (
            Scan::of(&whole, Layer::Source).first_frame.0 as usize,
            (LONGEST_S * whole.inspect().fps) as usize,
        );
        bvh.rows.drain(..first.max(bvh.rows.len().saturating_sub(most) / 2));
        bvh.rows.truncate(most);
        let file = File::new(stillpoint_review::file_name(&file.path), bvh.to_bytes());
        let review = open_plain(&file)?;
        let (about, body, findings) =
            (review.inspect(), review.body()?.clone(), findings_of(&review, Layer::Source));
        let mut places = Vec::new();
        review.player().replay(0..=u64::MAX, |_, layers, _| {
            let major = body.roles().iter().filter(|(role, _)| role.is_major());
            places.push(major.map(|(_, node)| layers.source.position(node)).collect());
        });
        Some(Self { file, bvh, about, body, places, findings })
    }

    pub(crate) fn all_of(corpus: &Corpus, paths: &[String]) -> Vec<Self> {
        paths
            .par_iter()
            .filter_map(|path| Self::new(&corpus.read(&Input::at(path)).ok()?))
            .collect()
    }

    /// The one take that needs no corpus.
    pub(crate) fn demo() -> Self {
        let mut setup = Setup::demo();
        setup.switch_off("all").expect("`all` is known");
        let baked = Review::open(&setup, &MemoryHost::default())
            .and_then(|review| review.bake(BakeFormat::Bvh));
        Self::new(&File::new("routine.bvh", baked.expect("the demo bakes")))
            .expect("the demo is a humanoid")
    }
}
