//! Reads motion and character files into [`stillpoint_motion`]'s types, and writes clips.

mod bvh;
mod channels;
mod error;
mod fbx;
mod format;
mod gltf;
mod limits;
mod read;
mod research;
mod text;
mod texture;
mod write;

pub use bvh::BvhStream;
pub use channels::{Channels, read_channels};
#[doc(hidden)]
pub use channels::{Log, read_log};
pub use error::{Place, Problem};
pub use format::{FORMATS, Format, Writer, has_ending};
pub use limits::check_size;
pub use read::{Loaded, SideFiles, read};
pub use research::{holds_no_motion, is_array_archive, read_on_body_model};
pub use text::decode_text;
#[doc(hidden)]
pub use write::{Baking, Clips, Play, Saving, Written};
pub use write::{BvhWriter, ClipHeader, Delta, GlbWriter, NewTarget, add_morphs};
