use stillpoint_review::page;
use wasm_bindgen::prelude::*;

use crate::{
    library::Library,
    setup,
    viewport::{Screen, orbit_of},
};

/// A take's source, to be drawn while the take is still being opened.
#[wasm_bindgen]
pub struct EarlySource(page::EarlySource);

#[wasm_bindgen]
impl EarlySource {
    pub fn open(setup: &str, library: &Library) -> Result<Option<Self>, JsError> {
        Ok(page::EarlySource::open(&setup::parse(setup)?, &library.host)?.map(Self))
    }

    #[wasm_bindgen(getter, js_name = lastFrame)]
    pub fn last_frame(&self) -> f64 {
        self.0.last_frame() as f64
    }

    /// It takes the meshes off `screen`. False if the screen took no picture.
    pub fn draw(&self, screen: &mut Screen, frame: u32, width: u32, height: u32) -> bool {
        let pose = self.0.pose(frame.into());
        let (lineup, camera) = self.0.lineup(&pose);
        screen.undress();
        pose.unsound_node().is_none() && screen.0.draw(&lineup, &orbit_of(&camera), [width, height])
    }
}
